//! A route, which is believed only once a replay from the start has reached its goal.

use super::Goal;
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::judge::Judge;
use crate::physics::{Body, GlitchKind, Happening};
use crate::search::arena::Arena;
use crate::sim::{Checkpoint, Script, Simulation, Take};
use crate::source::GoingBack;

/// Under Box2D a mark costs as much as dozens of frames.
const FRAMES_BETWEEN_MARKS: usize = 512;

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
        Replayer::new(arena).confirm(script, goal)
    }
}

/// Replays one script after another. Routes through a long level begin alike, and that part is played only once.
pub(super) struct Replayer<'a> {
    arena: &'a Arena,
    simulation: Simulation,
    last_script: Script,
    /// Along the last script.
    marks: Vec<Mark>,
}

struct Mark {
    checkpoint: Checkpoint,
    judge: Judge,
    glitch: Option<(GlitchKind, usize)>,
    /// All that the body covered since the mark before.
    covered: Aabb,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(arena: &'a Arena) -> Self {
        let simulation = arena.setup.simulation(&arena.source);
        Self { arena, simulation, last_script: Script::default(), marks: Vec::new() }
    }

    /// The outcome does not depend on what was replayed before.
    pub(super) fn confirm(&mut self, script: Script, goal: &Goal) -> Result<Option<Route>> {
        let arena = self.arena;
        let (mut judge, mut glitch) = self.go_back_for(&script, goal)?;
        let keeps_marks = arena.source.abilities().going_back == GoingBack::Quickly;
        let simulation = &mut self.simulation;
        let mut covered = simulation.player().bounds();
        let mut is_reached = goal.is_met_by(&covered);
        if !is_reached {
            simulation.foresee(&script);
        }
        self.last_script = script;
        for input in self.last_script.inputs().skip(simulation.frame) {
            if is_reached {
                break;
            }
            simulation.step(input)?;
            let glitches = judge.glitches_in(simulation.last_frame(input.keys));
            let helpful = glitches.iter().find(|glitch| glitch.motion.body == 0 && glitch.kind.opens_ways());
            glitch = glitch.or(helpful.map(|glitch| (glitch.kind, simulation.frame)));
            let player = simulation.player();
            is_reached = has_arrived(arena, goal, player);
            if arena.is_fatal_to(player) {
                break;
            }
            covered = covered.union(&player.bounds());
            if keeps_marks && simulation.frame.is_multiple_of(FRAMES_BETWEEN_MARKS) {
                self.marks.push(Mark {
                    checkpoint: simulation.checkpoint()?,
                    judge: judge.clone(),
                    glitch,
                    covered,
                });
                covered = player.bounds();
            }
        }
        Ok(is_reached.then(|| Route {
            take: arena.take(self.last_script.inputs().take(simulation.frame).collect()),
            end: simulation.player().bounds().center().round(),
            glitch,
            proof: Proof::OwnEngine,
        }))
    }

    /// Goes to the last mark that this script passes too, before it could have met its goal.
    fn go_back_for(&mut self, script: &Script, goal: &Goal) -> Result<(Judge, Option<(GlitchKind, usize)>)> {
        let shared = script.inputs().zip(self.last_script.inputs()).take_while(|(a, b)| a == b).count();
        let extent = goal.extent();
        let is_on_the_way = |mark: &&Mark| mark.checkpoint.frame <= shared && !mark.covered.touches(&extent);
        self.marks.truncate(self.marks.iter().take_while(is_on_the_way).count());
        if let Some(mark) = self.marks.last() {
            self.simulation.go_back_to(&mark.checkpoint)?;
            return Ok((mark.judge.clone(), mark.glitch));
        }
        self.simulation = self.arena.setup.simulation(&self.arena.source);
        Ok((Judge::of(&self.arena.source), None))
    }
}
