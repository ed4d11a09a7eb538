//! The user's own game. It is another program, driven over its standard input and output.

mod connection;
mod launch;
mod pacing;
mod pool;
mod protocol;
mod stepper;

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;

pub(crate) use connection::run_to_its_end;
pub(crate) use launch::Launch;
pub(crate) use pool::Game;

use self::stepper::GameStepper;
use super::origin::{Abilities, GoingBack, Origin, Takes};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::engine::{Cache, Engine, Props, SearchCosts, SharedStepper};
use crate::level::Level;
use crate::physics::settings::{BodyShape, Overrides};
use crate::physics::{ContactModel, PlatformResponse, Settings, Support, World};

/// So much of an irregular body's box, on each side, may be empty.
const IRREGULAR_SHARE: f32 = 0.35;
/// Measuring a game finds these, whatever its scripts were read to say.
const MEASURED_MOVES: [&str; 2] = ["air_jumps", "dash_speed"];

/// A running game, with what has been learnt of it.
#[derive(Clone)]
pub(crate) struct LinkedGame {
    pub game: Arc<Game>,
    /// The engine and the settings that come nearest to the game.
    pub measured: Overrides,
    /// Whether that model followed the game through its experiments.
    pub is_followed: bool,
    /// What a hunt may try, on a game whose frames can be of any length.
    pub longest_frame_s: f32,
}

static CONTACT_MODEL: ContactModel = ContactModel {
    // Enough for any engine's margin, and for a game that rounds what it reports to whole pixels.
    slop_px: |_| 0.51,
    tolerance_px: |_| 0.0,
    reach_in_margins: 3.0,
    sink_share: 0.0,
    moves_both_axes_at_once: false,
    is_round: |_, settings| settings.body_shape == BodyShape::Capsule,
    // Only the game knows where its crates have been pushed to.
    shape_of: |piece, _| (!piece.material.dynamic).then_some(Cow::Borrowed(&piece.shape)),
    support_at_rest: |_, _| Support::None,
    platforms: PlatformResponse::IsRecoveredFrom,
    has_platform_switches: false,
    may_cut_into_slopes: true,
};

impl LinkedGame {
    pub(crate) fn script_errors(&self) -> impl Iterator<Item = Diagnostic> {
        self.game.greeting.broken_scripts.iter().map(|script| {
            let message = format!("your game could not compile {}, and runs without it", quoted(script));
            Diagnostic::new(Code::ScriptError, message)
        })
    }
}

impl Origin for LinkedGame {
    fn abilities(&self) -> Abilities {
        let greeting = &self.game.greeting;
        Abilities {
            going_back: GoingBack::ByReplay,
            takes: Takes::Keys,
            has_its_own_world: true,
            blur_px: if greeting.irregular { IRREGULAR_SHARE * greeting.size.min_element() } else { 0.0 },
        }
    }

    fn engine(&self, _: &Settings) -> Option<&'static dyn Engine> {
        None
    }

    fn start(&self, _: &World, _: &Cache, _: Props) -> Result<SharedStepper> {
        Ok(Rc::new(RefCell::new(GameStepper::new(self.game.clone()))))
    }

    fn stand_in(&self) -> Option<&Overrides> {
        Some(&self.measured)
    }

    fn assumptions(&self, level: &Level, _: &Overrides) -> Vec<String> {
        let mut clauses = level.unmodelled(&level.settings_with(&self.measured), &MEASURED_MOVES);
        if !self.is_followed {
            clauses.insert(0, "the model that was searched does not move quite as your game does".to_owned());
        }
        clauses
    }

    fn afresh(&self) -> Option<Arc<dyn Origin>> {
        Some(Arc::new(Self { game: Arc::new(self.game.afresh()), ..self.clone() }))
    }

    /// The game owns them all, so nothing that the user sets has a say.
    fn settings_with(&self, level: &Level, _: &Overrides) -> Settings {
        let model = level.settings_with(&self.measured);
        let longest_s = if self.game.greeting.any_dt { self.longest_frame_s } else { 0.0 };
        Settings { dt_cap: longest_s.max(model.frame_time()), ..model }
    }

    fn spawn(&self, _: &Level, _: &Settings) -> Vec2 {
        self.game.spawn
    }

    fn contact_model(&self, _: &Settings) -> &'static ContactModel {
        &CONTACT_MODEL
    }

    fn search_costs(&self, _: &Level, _: &Settings) -> Result<SearchCosts> {
        Ok(SearchCosts {
            most_states: 0,
            trials_per_spot: 6,
            most_trials: self.game.affordable(2000),
            most_replays: self.game.affordable(100),
            batch_size: 1,
        })
    }

    fn diagnostics(&self, level: &Level, settings: &Settings) -> Vec<Diagnostic> {
        self.script_errors().chain(level.diagnostics_of_the_files(settings, &MEASURED_MOVES)).collect()
    }
}
