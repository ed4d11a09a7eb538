//! What an engine says about itself, and what it does while it runs.

use crate::diagnostic::Code;
use crate::physics::PersonsTurn;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::cache::Cache;
use super::phase::{BodyFrame, Phase};
use super::plan::{Plan, Remark};
use crate::diagnostic::{Diagnostic, Result};
use crate::physics::{Body, ContactModel, GlitchKind, Input, Motion, Operation, Settings, Terrain, World};

/// The judge, the searches and the panels ask an engine these questions, and never which one it is.
pub(crate) trait Engine: Sync {
    fn profile(&self) -> &'static Profile;

    fn contact_model(&self) -> &'static ContactModel;

    /// Whether it takes enough of this terrain to be the level's default.
    fn suits(&self, _terrain: &Terrain) -> bool {
        true
    }

    /// The bodies that it makes of the terrain, if it does not use the terrain's own cells and pieces.
    fn plan(&self, _terrain: &Terrain, _settings: &Settings, _cache: &Cache) -> Result<Option<Arc<Plan>>> {
        Ok(None)
    }

    /// Each piece that it splits, approximates or leaves out.
    fn remarks(&self, terrain: &Terrain, settings: &Settings, cache: &Cache) -> Result<Vec<Remark>>;

    /// Says so if it will not do as these settings ask.
    fn caveat(&self, _settings: &Settings) -> Option<Diagnostic> {
        None
    }

    /// Begins on the world as it stands. Whatever the stepper hides must follow from that and the steps since.
    fn start(&self, world: &World, cache: &Cache, props: Props) -> Result<SharedStepper>;

    /// Whether its props and hidden state outlast this change of settings.
    fn carries_on(&self, _old: &Settings, _new: &Settings) -> bool {
        true
    }

    /// What a search must tell apart beyond position, velocity and footing. It must fit in eleven bits.
    fn search_key(&self, body: &Body, settings: &Settings) -> u16 {
        body.assists.phase(settings)
    }

    fn search_costs(&self, plan: Option<&Plan>) -> SearchCosts;

    /// What it does to each body in the frame that begins from this world, as far as that can be had again.
    fn operations(&self, before: World, input: Input) -> Vec<(usize, Operation)>;

    fn phases(&self, frame: &BodyFrame<'_>) -> Vec<Phase>;

    /// The changes of setting that could mend this kind of glitch, the likeliest first.
    fn cures(&self, kind: GlitchKind) -> &'static [(&'static str, &'static str)];

    /// Cures whose values follow from the bad step, after those of [`Self::cures`].
    fn measured_cures(
        &self,
        _kind: GlitchKind,
        _motion: &Motion,
        _dt: f32,
        _settings: &Settings,
    ) -> Vec<(&'static str, f32)> {
        Vec::new()
    }

    /// Why the step went wrong, given the key of the cure that a replay has shown to mend it.
    fn cause(&self, cure_key: &str, motion: &Motion, dt: f32, settings: &Settings) -> Option<String>;
}

pub(crate) struct Profile {
    /// As a heading has it.
    pub label: &'static str,
    /// As it stands in a sentence.
    pub name: &'static str,
    /// The settings that it uses beyond those that all engines share.
    pub own_settings: &'static [&'static str],
    /// A frame does not hold all that the next depends on, so going back takes a snapshot or a replay.
    pub has_hidden_state: bool,
    pub has_probes: bool,
    /// In the real engine a slow frame becomes more steps and never a longer one.
    pub has_fixed_step: bool,
    /// Its bodies stand on whole pixels.
    pub has_whole_pixels: bool,
    /// How closely the model follows the real engine, where that is not to the last bit.
    pub fidelity_px: f32,
    /// Its own names for settings.
    pub terms: &'static [Term],
    /// It has a plan, heeds materials, and moves the level's dynamic pieces.
    pub has_fixtures: bool,
    /// A preset to try where no one change mends a glitch, and the cause if it does.
    pub last_resort: Option<(&'static str, &'static str)>,
    /// The likely cause of a glitch that nothing mends.
    pub unmended_cause: Option<&'static str>,
}

pub(crate) struct Term {
    pub key: &'static str,
    pub name: &'static str,
    /// What the setting's value is multiplied by, such as −1 for a jump velocity that points up.
    pub factor: f32,
}

impl Term {
    pub(super) const fn new(key: &'static str, name: &'static str) -> Self {
        Self { key, name, factor: 1.0 }
    }

    pub(super) const fn times(self, factor: f32) -> Self {
        Self { factor, ..self }
    }
}

impl Profile {
    pub(crate) fn term(&self, key: &str) -> Option<&'static Term> {
        self.terms.iter().find(|term| term.key == key)
    }
}

/// What a search may spend, which follows from how fast the engine steps.
#[derive(Clone, Copy)]
pub(crate) struct SearchCosts {
    /// For a source that is played and not put from state to state, frames.
    pub most_states: usize,
    /// For a hunt: from each spot that the body can stand on, and in all.
    pub trials_per_spot: usize,
    pub most_trials: usize,
    /// For shrinking one finding.
    pub most_replays: usize,
    /// How many trials share one instance. It never depends on the threads, and so neither does hidden state.
    pub batch_size: usize,
}

impl SearchCosts {
    /// In proportion to the ground that the body can reach.
    pub(crate) fn trials_for(&self, spots: usize) -> usize {
        (spots.max(32) * self.trials_per_spot).min(self.most_trials)
    }
}

/// What becomes of the level's dynamic pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Props {
    Free,
    /// So that one trial of a search cannot move them for the next.
    Held,
}

/// A snapshot keeps its stepper alive, and so can always be gone back to.
pub(crate) type SharedStepper = Rc<RefCell<dyn Stepper>>;

/// An engine, a game or a log at work. The defaults suit one that hides no state.
pub(crate) trait Stepper {
    /// Runs one frame, the controller included.
    fn step(&mut self, world: &mut World, input: Input) -> Result<()>;

    /// These stretches of input are likely to come next, so another program can ask for many frames at once.
    fn foresee(&mut self, _inputs: &[(usize, Input)]) {}

    /// From now on its facts may lack contacts, casts and variables, and its world may be a few frames old. No frame changes.
    fn skim(&mut self, _skims: bool) {}

    /// For a game in its own window. It runs a frame of `dt` with what the person does there, or with none it stands still.
    fn let_a_person_play(&mut self, _world: &mut World, _dt: Option<f32>) -> Result<PersonsTurn> {
        Err(Diagnostic::new(Code::BadOption, "only a Godot game can be played in its own window"))
    }

    /// Whether it can go on with this world. If not, another is started.
    fn fits(&self, _world: &World) -> bool {
        true
    }

    /// The player has been given another body's whole state, and not merely moved.
    fn player_was_replaced(&mut self, _player: &Body) {}

    /// Its hidden state, which only this stepper is given back.
    fn save(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }

    fn load(&mut self, _saved: &dyn Any) -> Result<()> {
        Ok(())
    }

    /// About how much memory [`Self::save`] takes.
    fn saved_kb(&self) -> usize {
        1
    }
}
