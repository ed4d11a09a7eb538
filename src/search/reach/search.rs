//! Exploring every cell that the body can get to, cheapest first.
//!
//! Each wave of states is expanded in parallel against a table that is only read, and its results are taken up
//! in a fixed order. So the outcome does not depend on the number of threads.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::cell::Grain;
use super::expansion::{COSTS, Candidate, FREEDOMS, Findings, SearchContext};
use super::graph::{CellRecord, Graph, Hit, SearchNode};
use super::ground::{Footing, Ground};
use super::lattice::{Lattice, Move, State};
use super::refinement::Refinement;
use super::timing::Timing;
use super::{Goal, Thoroughness};
use crate::diagnostic::Result;
use crate::search::arena::Arena;
use crate::task::Progress;

/// When to stop.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub most_states: usize,
    pub thoroughness: Thoroughness,
    pub ends_at_the_goals: bool,
    pub follows_glitches: bool,
    pub finds_traps: bool,
    /// All that takes fewer hazards is explored first, so that a route passes through as few as it can.
    pub puts_off_hazards: bool,
}

/// The findings of several batches, which are not copied into one.
type Wave = Vec<Vec<Candidate>>;

struct Search<'a> {
    context: SearchContext<'a>,
    bounds: Bounds,
    graph: Graph,
    /// By freedom, and then by cost. The freest go first, since they may leave the others nothing to do.
    waves: [VecDeque<Wave>; FREEDOMS],
    glitched: Wave,
    glitched_count: usize,
    /// How many goals were hit before any glitch was followed.
    clean_hits: usize,
    hurt: Wave,
    /// While flights are coarse, and are to be checked.
    refinement: Option<Refinement<'a>>,
}

/// A focused search of fewer states than this is made again exhaustively, within the second number.
const SMALL_SEARCH_STATES: usize = 20_000;
const MOST_STATES_OF_A_SECOND_LOOK: usize = 200_000;

pub(super) fn explore(
    arena: &Arena,
    lattice: &Lattice,
    goals: &[Goal],
    bounds: Bounds,
    progress: &Progress,
) -> Result<Graph> {
    let search = Search::finished(arena, lattice, goals, bounds, progress)?;
    let exhaustively = |most_states: usize| {
        let bounds = Bounds { thoroughness: Thoroughness::Exhaustive, most_states, ..bounds };
        Search::finished(arena, lattice, goals, bounds, progress).map(|search| search.graph)
    };
    if !bounds.is_refined(lattice) {
        return Ok(search.graph);
    }
    // Nothing bounds where a glitch may lead, so where glitches matter, every flight is tried.
    if search.context.first_grain == Grain::Coarse && search.has_gained_by_a_glitch() {
        drop(search);
        return exhaustively(bounds.most_states);
    }
    let first = search.graph;
    // Time multiplies an exhaustive search of lifts.
    let is_small =
        first.is_exhausted && first.nodes.len() < SMALL_SEARCH_STATES && lattice.timetable.is_empty();
    if bounds.thoroughness != Thoroughness::Usual || !is_small {
        return Ok(first);
    }
    let second = exhaustively(bounds.most_states.min(MOST_STATES_OF_A_SECOND_LOOK))?;
    let is_complete = second.is_exhausted || (bounds.ends_at_the_goals && second.goals_hit() == goals.len());
    Ok(if is_complete && second.goals_hit() >= first.goals_hit() { second } else { first })
}

impl Bounds {
    /// Whether flights begin coarsely, and are then flown again where they are in doubt.
    fn is_refined(self, lattice: &Lattice) -> bool {
        !matches!(self.thoroughness, Thoroughness::Sketch | Thoroughness::Exhaustive)
            && lattice.gains_by_a_coarse_pass()
    }
}

impl<'a> Search<'a> {
    fn finished(
        arena: &'a Arena,
        lattice: &'a Lattice,
        goals: &'a [Goal],
        bounds: Bounds,
        progress: &Progress,
    ) -> Result<Self> {
        let at_the_start = |goal: &Goal| {
            goal.is_met_by(&arena.player().bounds()).then_some(Hit { from: 0, made: Move::default() })
        };
        let is_refined = bounds.is_refined(lattice);
        let begins_coarsely = is_refined || bounds.thoroughness == Thoroughness::Sketch;
        let first_grain = if begins_coarsely { Grain::Coarse } else { Grain::Fine };
        let mut search = Self {
            context: SearchContext::new(arena, lattice, goals, bounds.puts_off_hazards, first_grain),
            bounds,
            graph: Graph { hits: goals.iter().map(at_the_start).collect(), ..Graph::default() },
            waves: Default::default(),
            glitched: Vec::new(),
            glitched_count: 0,
            clean_hits: 0,
            hurt: Vec::new(),
            refinement: is_refined.then(|| Refinement::new(arena, lattice)),
        };
        // From inside the pool, a wave is handed to the other threads with no wake-up of this one.
        rayon::scope(|_| search.run(progress))?;
        search.graph.has_coarse_flights = is_refined;
        Ok(search)
    }

    fn run(&mut self, progress: &Progress) -> Result<()> {
        let SearchContext { arena, lattice, .. } = self.context;
        let mut state = State { grain: self.context.first_grain, ..State::of(&arena.world) };
        if lattice.timetable.is_empty() {
            state.timing = Timing::at_rest(0.0);
        }
        let start = Candidate {
            state,
            cell: lattice.cell(&state),
            parent: 0,
            made: Move::default(),
            from_cell: None,
        };
        let mut next = Some(vec![vec![start]]);
        while let Some(wave) = next {
            let admitted: Vec<(u32, &State)> = wave
                .iter()
                .flatten()
                .filter_map(|candidate| Some((self.admit(candidate)?, &candidate.state)))
                .collect();
            progress.advance(admitted.len())?;
            let is_done = self.bounds.ends_at_the_goals && self.graph.hits.iter().all(Option::is_some);
            if is_done || self.graph.nodes.len() > self.bounds.most_states {
                return Ok(());
            }
            self.expand(&admitted)?;
            self.refine(progress)?;
            next = self.next_wave();
        }
        self.graph.is_exhausted = self.glitched_count <= self.bounds.most_states / 8;
        Ok(())
    }

    fn expand(&mut self, states: &[(u32, &State)]) -> Result<()> {
        let batches = states.par_chunks(self.context.arena.costs.batch_size).with_max_len(1);
        let by_batch: Vec<_> = batches.map(|states| self.context.expand(&self.graph, states)).collect();
        for findings in by_batch {
            self.take_up(findings?);
        }
        Ok(())
    }

    /// Once the waves have run out, flies again what is in doubt, until that gives a new wave or nothing is.
    fn refine(&mut self, progress: &Progress) -> Result<()> {
        while self.waves.iter().flatten().all(Vec::is_empty) {
            progress.advance(0)?;
            let is_done = self.bounds.ends_at_the_goals && self.graph.hits.iter().all(Option::is_some);
            let Some(refinement) = self.refinement.as_mut().filter(|_| !is_done) else { break };
            let retry = refinement.next(
                &self.graph,
                self.context.goals,
                self.context.doubts.as_ref(),
                self.bounds.finds_traps,
            );
            if retry.doubts.is_none() {
                self.refinement = None;
                self.context.first_grain = Grain::Fine;
            }
            self.context.doubts = retry.doubts;
            if retry.nodes.is_empty() {
                break;
            }
            self.expand(&retry.nodes.iter().map(|(node, state)| (*node, state)).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn has_gained_by_a_glitch(&self) -> bool {
        let Self { graph, context, .. } = self;
        let Some(clean) = graph.first_glitch_node.filter(|_| self.glitched_count > 0) else { return false };
        let ground = Ground::of_nodes(
            graph,
            None,
            context.arena.settings().body_size(),
            context.lattice.cell_px,
            |_| true,
        );
        let has_late_hit = graph.goals_hit() > self.clean_hits;
        has_late_hit || (clean < graph.nodes.len() && ground.has(Footing::NeedsGlitch))
    }

    fn next_wave(&mut self) -> Option<Wave> {
        if let Some(waves) = self.waves.iter_mut().rfind(|waves| waves.iter().any(|wave| !wave.is_empty())) {
            return waves.pop_front();
        }
        if !self.hurt.is_empty() {
            return Some(std::mem::take(&mut self.hurt));
        }
        self.refinement = None;
        let is_first_pass = self.graph.first_glitch_node.is_none();
        if is_first_pass {
            self.graph.first_glitch_node = Some(self.graph.nodes.len());
            self.clean_hits = self.graph.goals_hit();
        }
        (is_first_pass && self.bounds.follows_glitches).then(|| std::mem::take(&mut self.glitched))
    }

    fn take_up(&mut self, findings: Findings) {
        for (waves, by_cost) in self.waves.iter_mut().zip(findings.candidates) {
            waves.resize_with(COSTS, Vec::new);
            for (wave, candidates) in waves.iter_mut().zip(by_cost) {
                wave.extend((!candidates.is_empty()).then_some(candidates));
            }
        }
        self.hurt.extend((!findings.hurt.is_empty()).then_some(findings.hurt));
        // These wait until the end, so they get only a share of the memory.
        self.glitched_count += findings.glitched.len();
        if !findings.glitched.is_empty()
            && self.bounds.follows_glitches
            && self.glitched_count <= self.bounds.most_states / 8
        {
            self.glitched.push(findings.glitched);
        }
        self.graph.edges.extend(findings.edges);
        self.graph.exit_cells.extend(findings.exit_cells);
        for (goal, hit) in findings.hits {
            self.graph.hits[goal].get_or_insert(hit);
        }
    }

    /// Makes it a node, unless its cell has been explored from as good a state.
    fn admit(&mut self, candidate: &Candidate) -> Option<u32> {
        let Candidate { state, parent, made, .. } = candidate;
        let own = CellRecord {
            number: self.graph.cells.len() as u32,
            node: self.graph.nodes.len() as u32,
            apex: self.context.lattice.apex(&state.body),
            freedom: state.timing.freedom(),
        };
        let record = self.graph.cells.entry(candidate.cell).or_insert(own);
        let edge = candidate.from_cell.map(|from| [from, record.number]);
        if record.number != own.number && !self.context.improves_on(record, state) {
            let known = *record;
            let edge = edge.filter(|_| self.context.shares_the_ways_of(&self.graph, &known, state));
            self.graph.edges.extend(edge);
            return None;
        }
        self.graph.edges.extend(edge);
        record.node = own.node;
        record.apex = own.apex;
        record.freedom = record.freedom.max(own.freedom);
        let is_standing = state.body.is_grounded() && !state.by_lift.is_riding;
        self.graph.nodes.push(SearchNode {
            parent: *parent,
            made: *made,
            cell: record.number,
            position: state.body.position,
            is_standing,
            keys: state.keys,
        });
        if let Some(refinement) = &mut self.refinement {
            refinement.note(own.node, state);
        }
        Some(own.node)
    }
}
