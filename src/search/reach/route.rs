//! A route, which is believed only once a replay from the start has reached its goal.

use super::Goal;
use crate::diagnostic::Result;
use crate::judge::Judge;
use crate::physics::{Body, GlitchKind, Happening};
use crate::search::arena::Arena;
use crate::sim::{Script, Take};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    /// It ends on the frame that reaches the goal.
    pub take: Take,
    /// The middle of the body on that frame.
    pub end: glam::Vec2,
    /// The first glitch that it goes through, and its frame.
    pub glitch: Option<(GlitchKind, usize)>,
    pub proof: Proof,
}

/// What a route was replayed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    OwnEngine,
    UsersGame,
    /// The user's game, once its keys had been changed from the model's.
    UsersGameAfterRepair,
    /// The model of the user's game, which itself did not follow it.
    ModelAlone,
}

impl Proof {
    /// Whether the user's game has followed it, if there is one.
    pub(crate) fn is_confirmed(self) -> Option<bool> {
        (self != Self::OwnEngine).then_some(self != Self::ModelAlone)
    }
}

pub(super) fn has_arrived(arena: &Arena, goal: &Goal, body: &Body) -> bool {
    if body.happened(Happening::Ended) && goal.may_end_the_level() {
        // A game notices a touch a frame or two late, or early by the stride that it did not report.
        let stride_px = body.velocity.length() * arena.settings().frame_time();
        return goal.is_met_by(&body.bounds().grown(stride_px + 1.0));
    }
    !arena.is_fatal_to(body) && goal.is_met_by(&body.bounds())
}

impl Route {
    /// Replays the script. A hazard or a fall ends it.
    pub(crate) fn confirmed(arena: &Arena, script: Script, goal: &Goal) -> Result<Option<Self>> {
        let mut judge = Judge::of(&arena.source);
        let mut glitch = None;
        let mut is_reached = goal.is_met_by(&arena.player().bounds());
        let take = arena.take(if is_reached { Script::default() } else { script });
        let end = take.play(&arena.source, |simulation, input| {
            let glitches = judge.glitches_in(simulation.last_frame(input.keys));
            let helpful = glitches.iter().find(|glitch| glitch.motion.body == 0 && glitch.kind.opens_ways());
            glitch = glitch.or(helpful.map(|glitch| (glitch.kind, simulation.frame)));
            let player = simulation.player();
            is_reached = has_arrived(arena, goal, player);
            Ok(!is_reached && !arena.is_fatal_to(player))
        })?;
        Ok(is_reached.then(|| Self {
            take: arena.take(take.script.inputs().take(end.frame).collect()),
            end: end.player().bounds().center().round(),
            glitch,
            proof: Proof::OwnEngine,
        }))
    }
}
