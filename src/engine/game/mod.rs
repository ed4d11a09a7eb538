//! The user's own game as an engine. It is another program, driven over its standard input and output.

mod connection;
mod launch;
mod pacing;
mod pool;
mod protocol;
mod reading;
mod stepper;

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use connection::run_to_its_end;
pub(crate) use launch::Launch;
pub(crate) use pool::Game;

use self::stepper::GameStepper;
use super::cache::Cache;
use super::interface::{Engine, Profile, Props, SearchCosts, SharedStepper};
use super::phase::{BodyFrame, Phase};
use super::plan::{Plan, Remark};
use crate::diagnostic::{Code, Diagnostic, Result, short_pair};
use crate::physics::settings::BodyShape;
use crate::physics::{
    ContactModel, GlitchKind, Happening, Input, Motion, Operation, PlatformResponse, Settings, Support,
    Terrain, World,
};

pub(super) static ENGINE: GameEngine = GameEngine;

pub(super) struct GameEngine;

static PROFILE: Profile = Profile {
    label: "Your game",
    name: "your game",
    own_settings: &[],
    has_hidden_state: true,
    runs_outside: true,
    has_probes: false,
    has_fixed_step: false,
    has_whole_pixels: false,
    fidelity_px: 0.0,
    terms: &[],
    has_fixtures: false,
    last_resort: None,
    unmended_cause: None,
};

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

impl Engine for GameEngine {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn contact_model(&self) -> &'static ContactModel {
        &CONTACT_MODEL
    }

    fn remarks(&self, _: &Terrain, _: &Settings, _: &Cache) -> Result<Vec<Remark>> {
        Ok(Vec::new())
    }

    fn start(&self, _: &World, cache: &Cache, _: Props) -> Result<SharedStepper> {
        let no_game = || Err(Diagnostic::new(Code::GameUnstarted, "no game has been started on this level"));
        let game = cache.get_or_build(|_: &Game| true, no_game)?;
        Ok(Rc::new(RefCell::new(GameStepper::new(game))))
    }

    fn search_costs(&self, _: Option<&Plan>) -> SearchCosts {
        SearchCosts {
            most_states: 0,
            trials_per_spot: 6,
            most_trials: 2000,
            most_replays: 100,
            batch_size: 1,
        }
    }

    fn operations(&self, _: World, _: Input) -> Vec<(usize, Operation)> {
        Vec::new()
    }

    fn phases(&self, frame: &BodyFrame<'_>) -> Vec<Phase> {
        let Some(motion) = frame.motions.first() else { return Vec::new() };
        let body = frame.after;
        let sentence = if body.happened(Happening::Ended) {
            "It says that the body died or left the level. The next frame begins the level again.".to_owned()
        } else {
            format!(
                "It moves the body {} px to {}, and reports a velocity of {} px/s, {}. How it did so cannot be seen from outside.",
                short_pair(motion.to - motion.from),
                short_pair(motion.to),
                short_pair(body.velocity),
                if body.is_grounded() { "on the ground" } else { "in the air" }
            )
        };
        vec![Phase::new("Your game", vec![sentence])]
    }

    fn cures(&self, _: GlitchKind) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn cause(&self, _: &str, _: &Motion, _: f32, _: &Settings) -> Option<String> {
        None
    }
}
