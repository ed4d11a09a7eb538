//! A route, which is believed only once a replay from the start has reached its goal.

use super::arena::Arena;
use super::goal::Goal;
use crate::diagnostic::{Code, Result};
use crate::judge::Judge;
use crate::physics::{GlitchKind, Keys};
use crate::sim::{Script, Simulation, Take};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    /// It ends on the frame that reaches the goal.
    pub take: Take,
    /// The middle of the body on that frame.
    pub end: glam::Vec2,
    /// The first glitch that it goes through, and its frame.
    pub glitch: Option<(GlitchKind, usize)>,
}

/// One that could be what gets the player through, in the frame that has just been run with these keys.
pub(super) fn helpful_glitch(
    judge: &mut Judge,
    simulation: &Simulation,
    keys: Keys,
) -> Option<(GlitchKind, usize)> {
    let glitches = judge.glitches_in(simulation.last_frame(keys));
    let helpful = glitches.iter().find(|glitch| glitch.motion.body == 0 && glitch.kind.opens_ways());
    helpful.map(|glitch| (glitch.kind, simulation.frame))
}

impl Route {
    /// As far as the simulation has played the script.
    pub(super) fn up_to_now(
        arena: &Arena,
        script: &Script,
        simulation: &Simulation,
        glitch: Option<(GlitchKind, usize)>,
    ) -> Self {
        let take = arena.take(script.inputs().take(simulation.frame).collect());
        Self { take, end: simulation.player().bounds().center().round(), glitch }
    }

    /// Replays the script. A hazard or a fall ends it.
    pub(crate) fn confirmed(arena: &Arena, script: &Script, goal: &Goal) -> Result<Option<Self>> {
        Ok(Self::each_along(arena, script, &[goal])?.pop().flatten())
    }

    /// The same for several goals in one replay.
    pub(super) fn each_along(arena: &Arena, script: &Script, goals: &[&Goal]) -> Result<Vec<Option<Self>>> {
        let mut simulation = arena.setup.simulation(&arena.source);
        let is_at_the_start =
            |goal: &Goal| !goal.is_told_of() && goal.is_met_by(&simulation.player().bounds());
        let at_once =
            |goal: &&Goal| is_at_the_start(goal).then(|| Self::up_to_now(arena, script, &simulation, None));
        let mut routes: Vec<Option<Self>> = goals.iter().map(at_once).collect();
        // A game may take its player away some time before it loads the next level.
        let waits_for_a_scene = goals.iter().any(|goal| goal.sign.scene.is_some());
        let mut judge = Judge::of(&arena.source);
        let mut glitch = None;
        simulation.foresee(script);
        for input in script.inputs() {
            if routes.iter().all(Option::is_some) {
                break;
            }
            match simulation.step(input) {
                // That is for a hunt to report.
                Err(error) if error.kind == Code::GameCrashed => break,
                stepped => stepped?,
            }
            glitch = glitch.or(helpful_glitch(&mut judge, &simulation, input.keys));
            for (route, goal) in routes.iter_mut().zip(goals).filter(|(route, _)| route.is_none()) {
                let is_reached = goal.is_reached_in(simulation.world(), arena);
                *route = is_reached.then(|| Self::up_to_now(arena, script, &simulation, glitch));
            }
            if arena.is_fatal_to(simulation.player()) && !waits_for_a_scene {
                break;
            }
        }
        Ok(routes)
    }
}
