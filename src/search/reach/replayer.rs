//! Confirming many routes of a source that goes back quickly.

use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::judge::Judge;
use crate::physics::GlitchKind;
use crate::search::arena::Arena;
use crate::search::goal::Goal;
use crate::search::route::{Route, helpful_glitch};
use crate::sim::{Checkpoint, Script, Simulation};

/// Under Box2D a mark costs as much as dozens of frames.
const FRAMES_BETWEEN_MARKS: usize = 512;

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
        let simulation = &mut self.simulation;
        let mut covered = simulation.player().bounds();
        let mut is_reached = goal.is_met_by(&covered);
        self.last_script = script;
        for input in self.last_script.inputs().skip(simulation.frame) {
            if is_reached {
                break;
            }
            simulation.step(input)?;
            glitch = glitch.or(helpful_glitch(&mut judge, simulation, input.keys));
            let player = simulation.player();
            is_reached = goal.is_touched_by(player, arena);
            if arena.is_fatal_to(player) {
                break;
            }
            covered = covered.union(&player.bounds());
            if simulation.frame.is_multiple_of(FRAMES_BETWEEN_MARKS) {
                self.marks.push(Mark {
                    checkpoint: simulation.checkpoint()?,
                    judge: judge.clone(),
                    glitch,
                    covered,
                });
                covered = player.bounds();
            }
        }
        Ok(is_reached.then(|| Route::up_to_now(arena, &self.last_script, simulation, glitch)))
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
