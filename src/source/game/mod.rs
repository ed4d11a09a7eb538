//! The user's own game. It is another program, driven over its standard input and output.

mod casting;
mod connection;
mod controls;
mod detail;
mod habits;
mod hands;
mod launch;
mod motion;
mod pacing;
mod pool;
mod protocol;
mod requests;
mod sorting;
mod stepper;
mod trying;
mod window;

use crate::level::sketch::Sketch;
use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;

pub(crate) use connection::run_to_its_end;
pub(crate) use habits::Habits;
pub(crate) use habits::Sorts;
pub(crate) use launch::Launch;
pub(crate) use pool::{Game, Greeted};

#[cfg(fuzzing)]
pub(crate) use self::protocol::facts_in;
use self::requests::Told;
pub(crate) use self::sorting::Push;
use self::stepper::GameStepper;
use super::entrance::Entrance;
use super::origin::{Abilities, FrameOrigin, GoingBack, Takes};
use super::tunable::Tunable;
use crate::diagnostic::{Code, Diagnostic, Result, ScriptLine, Severity};
use crate::engine::{Cache, Engine, Props, SearchCosts, SharedStepper};
use crate::level::{Level, Measured};
use crate::live::FrameFacts;
use crate::physics::settings::{BodyShape, Overrides};
use crate::physics::{ContactModel, PlatformResponse, Settings, Support, World};

/// So much of an irregular body's box, on each side, may be empty.
const IRREGULAR_SHARE: f32 = 0.35;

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

pub(super) static CONTACT_MODEL: ContactModel = ContactModel {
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
    /// Those that it raises with no key pressed.
    pub(crate) fn script_errors(&self) -> impl Iterator<Item = Diagnostic> {
        self.game.errors().map(|error| error.diagnostic().with_severity(Severity::Warning))
    }
}

impl FrameOrigin for LinkedGame {
    fn abilities(&self) -> Abilities {
        let greeting = &self.game.greeting;
        Abilities {
            going_back: GoingBack::ByReplay,
            takes: Takes::Keys,
            has_its_own_world: true,
            takes_a_sketch: greeting.can("sketch"),
            blur_px: if greeting.irregular && self.game.first_facts.is_none() {
                IRREGULAR_SHARE * greeting.size.min_element()
            } else {
                0.0
            },
        }
    }

    fn engine(&self, _: &Settings) -> Option<&'static dyn Engine> {
        None
    }

    fn start(&self, _: &World, _: &Cache, props: Props) -> Result<SharedStepper> {
        // A search's trials are many, and what they find is played again to be explained.
        let wanted = if props == Props::Held { Told::Facts } else { Told::FactsAndMoves };
        Ok(Rc::new(RefCell::new(GameStepper::new(self.game.clone(), wanted))))
    }

    fn text_of(&self, place: &ScriptLine) -> Option<&str> {
        self.game.text_of(place)
    }

    fn stand_in(&self) -> Option<&Overrides> {
        Some(&self.measured)
    }

    fn is_followed_by_its_stand_in(&self) -> bool {
        self.is_followed
    }

    fn assumptions(&self, level: &Level, _: &Overrides) -> Vec<String> {
        let mut clauses = level.unmodelled(&level.settings_with(&self.measured), &Measured::MOVES);
        if !self.is_followed {
            clauses.insert(0, Measured::UNFOLLOWED.to_owned());
        }
        clauses
    }

    fn entrance(&self) -> Option<&Entrance> {
        Some(self.game.entrance())
    }

    fn tunables(&self) -> &[Tunable] {
        self.game.tunables()
    }

    fn other_controls(&self) -> Vec<String> {
        self.game.other_controls()
    }

    fn get_ready(&self) {
        self.game.get_ready();
    }

    fn first_facts(&self) -> Option<Arc<FrameFacts>> {
        self.game.first_facts.clone()
    }

    fn afresh(&self) -> Option<Arc<dyn FrameOrigin>> {
        Some(Arc::new(Self { game: Arc::new(self.game.afresh()), ..self.clone() }))
    }

    fn with_a_window(&self) -> Option<Arc<dyn FrameOrigin>> {
        Some(Arc::new(Self { game: Arc::new(self.game.with_a_window()?), ..self.clone() }))
    }

    fn sketch(&self) -> Option<&Arc<Sketch>> {
        Some(&self.game.launch.sketch)
    }

    fn under_the_sketch_of(&self, level: &Arc<Level>) -> Result<Option<(Arc<Level>, Arc<dyn FrameOrigin>)>> {
        let game = self.game.under_the_sketch_of(level.drawn())?;
        let level = match &game.built_world {
            Some(world) if !game.entrance().is_by_hand => {
                Arc::new(level.in_world(&game.greeting.level, world, &game.habits.moving)?)
            }
            _ => level.clone(),
        };
        Ok(Some((level, Arc::new(Self { game: Arc::new(game), ..self.clone() }))))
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
        if self.game.entrance().is_by_hand {
            let message = "a search begins at a level, and a person's play at the start of the game; open the level itself";
            return Err(Diagnostic::new(Code::BadOption, message));
        }
        Ok(SearchCosts {
            most_states: self.game.affordable(250_000),
            trials_per_spot: 3,
            most_trials: self.game.affordable(800),
            most_replays: self.game.affordable(100),
            batch_size: 1,
        })
    }

    fn diagnostics(&self, level: &Level, settings: &Settings) -> Vec<Diagnostic> {
        if self.game.entrance().is_by_hand {
            return self.script_errors().collect();
        }
        let mut of_the_files = level.diagnostics_of_the_files(settings, &Measured::MOVES);
        of_the_files.retain(|said| self.game.first_facts.is_none() || !said.kind.is_about_a_model());
        of_the_files.retain(|said| said.kind != Code::NoSpawn);
        self.script_errors().chain(of_the_files).collect()
    }
}
