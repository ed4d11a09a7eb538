//! A route, which is believed only once a replay from the start has reached its goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Goal;
use super::cell::Cell;
use super::graph::{Graph, Hit};
use super::lattice::{Lattice, Move, State};
use super::repair::{self, Attempt};
use crate::diagnostic::Result;
use crate::judge::Judge;
use crate::physics::GlitchKind;
use crate::physics::Input;
use crate::physics::{Body, Happening};
use crate::search::arena::Arena;
use crate::sim::{Script, Take};
use crate::source::{Instance, Snapshot};
use crate::task::Progress;

/// Mending gives up after this many states, or when the snapshots that it holds come to about 200 MB.
const MOST_MENDING_STATES: usize = 4000;
const SNAPSHOT_KB: usize = 200_000;
const MOVES_PER_SNAPSHOT: usize = 12;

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

fn has_arrived(arena: &Arena, goal: &Goal, body: &Body) -> bool {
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

    pub(super) fn to(
        hit: Hit,
        goal: &Goal,
        arena: &Arena,
        lattice: &Lattice,
        graph: &Graph,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let script_of = |moves: Vec<Move>| moves.into_iter().flat_map(|made| lattice.inputs(made)).collect();
        let legs = lattice.legs_of(&graph.moves_to(hit));
        let mut route = Self::confirmed(arena, repair::inputs_of(&legs).into_iter().collect(), goal)?;
        // A wait of whole laps is not a whole number of frames.
        if route.is_none() && !lattice.timetable.is_empty() {
            let play = |inputs: &[Input]| progress.advance(0).and_then(|()| attempt(arena, inputs, goal));
            if let Some(inputs) = repair::repaired(legs, lattice.cell_px, arena.costs.most_replays, play)? {
                route = Self::confirmed(arena, inputs.into_iter().collect(), goal)?;
            }
        }
        if route.is_none()
            && arena.engine().profile().has_hidden_state
            && let Some(moves) = mended(hit, goal, arena, lattice, graph, progress)?
        {
            route = Self::confirmed(arena, script_of(moves), goal)?;
        }
        Ok(route)
    }
}

pub(super) fn attempt(arena: &Arena, inputs: &[Input], goal: &Goal) -> Result<Attempt> {
    let mut attempt = Attempt { corners: Vec::new(), reaches_the_goal: false };
    arena.take(inputs.iter().copied().collect()).play(&arena.source, |simulation, _| {
        let player = simulation.player();
        attempt.reaches_the_goal = has_arrived(arena, goal, player);
        if arena.is_fatal_to(player) {
            return Ok(false);
        }
        attempt.corners.push(player.position);
        Ok(!attempt.reaches_the_goal)
    })?;
    Ok(attempt)
}

/// A state of the real simulation: its moves from the start, and a snapshot after some of them.
#[derive(Clone)]
struct Lead {
    moves: Vec<Move>,
    snapshot: (Rc<Snapshot>, usize),
}

/// Hidden state makes a replay drift from the search. This searches again in the real simulation,
/// always going on from the state that the graph says is nearest to the goal.
fn mended(
    hit: Hit,
    goal: &Goal,
    arena: &Arena,
    lattice: &Lattice,
    graph: &Graph,
    progress: &Progress,
) -> Result<Option<Vec<Move>>> {
    let moves_left = graph.moves_left([graph.nodes[hit.from as usize].cell]);
    let estimate = |cell: Cell| {
        let near = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]].map(|[x, y]| cell.moved_by([x, y]));
        near.iter().find_map(|cell| Some(moves_left[graph.cells.get(cell)?.number as usize]))
    };
    // The first frame starts the engine, so that going back never has to.
    let mut instance = Instance::new(&arena.source, arena.setup.beginning(&arena.source).world);
    let first = Move { frames: 1, ..Move::default() };
    for input in lattice.inputs(first) {
        instance.step(input)?;
    }
    let mut leads = vec![Some(Lead { moves: vec![first], snapshot: (Rc::new(instance.snapshot()?), 1) })];
    let mut queue = BinaryHeap::from([(Reverse(moves_left[0]), 0)]);
    let mut seen = FxHashSet::default();
    let mut judge = Judge::of(&arena.source);
    let mut path = Vec::new();
    let mut snapshots_left = SNAPSHOT_KB / instance.snapshot_kb();

    for _ in 0..MOST_MENDING_STATES {
        progress.advance(0)?;
        let Some((Reverse(left), index)) = queue.pop() else { break };
        let Some(mut lead) = leads[index].take() else { continue };
        instance.restore(&lead.snapshot.0)?;
        for input in lead.moves[lead.snapshot.1..].iter().flat_map(|made| lattice.inputs(*made)) {
            instance.step(input)?;
        }
        let here = Rc::new(instance.snapshot()?);
        let from = State::of(&instance.world);
        if lead.moves.len() >= lead.snapshot.1 + MOVES_PER_SNAPSHOT && snapshots_left > 0 {
            lead.snapshot = (here.clone(), lead.moves.len());
            snapshots_left -= 1;
        }
        for keys in lattice.choices(&from.body, &arena.world) {
            instance.restore(&here)?;
            let outcome = lattice.make_move(arena, &mut instance, &mut judge, &from, keys, &mut path)?;
            let moves = [&lead.moves[..], &[outcome.made]].concat();
            if path.iter().any(|bounds| goal.is_met_by(bounds)) {
                return Ok(Some(moves));
            }
            if let Some(cell) =
                outcome.end.map(|state| lattice.cell(&state)).filter(|cell| seen.insert(*cell))
            {
                queue.push((Reverse(estimate(cell).unwrap_or(left.saturating_add(1))), leads.len()));
                leads.push(Some(Lead { moves, snapshot: lead.snapshot.clone() }));
            }
        }
    }
    Ok(None)
}
