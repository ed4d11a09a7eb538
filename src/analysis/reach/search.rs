//! Exploring every cell that the body can get to, cheapest first.
//!
//! Each wave of states is expanded in parallel against a table that is only read, and its results are taken up
//! in a fixed order. So the outcome does not depend on the number of threads.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::Goal;
use super::expansion::{COSTS, Candidate, FREEDOMS, Harvest, Quest};
use super::graph::{CellRecord, Graph, Hit, SearchNode};
use super::lattice::{Lattice, Move, State};
use super::timing::Timing;
use crate::analysis::arena::Arena;
use crate::diagnostic::Result;
use crate::task::Progress;

/// When to stop.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub most_states: usize,
    pub ends_at_the_goals: bool,
    pub follows_glitches: bool,
    /// All that takes fewer hazards is explored first, so that a route passes through as few as it can.
    pub puts_off_hazards: bool,
}

/// The harvests of several batches, which are not copied into one.
type Wave = Vec<Vec<Candidate>>;

struct Search<'a> {
    quest: Quest<'a>,
    bounds: Bounds,
    graph: Graph,
    /// By freedom, and then by cost. The freest go first, since they may leave the others nothing to do.
    waves: [VecDeque<Wave>; FREEDOMS],
    glitched: Wave,
    glitched_count: usize,
    hurt: Wave,
}

pub(super) fn explore(
    arena: &Arena,
    lattice: &Lattice,
    goals: &[Goal],
    bounds: Bounds,
    progress: &Progress,
) -> Result<Graph> {
    let at_the_start = |goal: &Goal| {
        goal.is_met_by(&arena.player().bounds()).then_some(Hit { from: 0, made: Move::default() })
    };
    let mut search = Search {
        quest: Quest::new(arena, lattice, goals, bounds.puts_off_hazards),
        bounds,
        graph: Graph { hits: goals.iter().map(at_the_start).collect(), ..Graph::default() },
        waves: Default::default(),
        glitched: Vec::new(),
        glitched_count: 0,
        hurt: Vec::new(),
    };
    // From inside the pool, a wave is handed to the other threads with no wake-up of this one.
    rayon::scope(|_| search.run(progress))?;
    Ok(search.graph)
}

impl Search<'_> {
    fn run(&mut self, progress: &Progress) -> Result<()> {
        let Quest { arena, lattice, .. } = self.quest;
        let mut state = State::of(&arena.world);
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
            let first = self.graph.nodes.len();
            let admitted: Vec<&State> = wave
                .iter()
                .flatten()
                .filter(|candidate| self.admit(candidate))
                .map(|candidate| &candidate.state)
                .collect();
            progress.advance(admitted.len())?;
            let is_done = self.bounds.ends_at_the_goals && self.graph.hits.iter().all(Option::is_some);
            if is_done || self.graph.nodes.len() > self.bounds.most_states {
                return Ok(());
            }
            let batch = arena.costs.batch_size;
            let batches = admitted.par_chunks(batch).with_max_len(1).enumerate();
            let harvests: Vec<_> = batches
                .map(|(at, states)| self.quest.expand(&self.graph, first + at * batch, states))
                .collect();
            for harvest in harvests {
                self.take_up(harvest?);
            }
            next = self.next_wave();
        }
        self.graph.is_exhausted = self.glitched_count <= self.bounds.most_states / 8;
        Ok(())
    }

    fn next_wave(&mut self) -> Option<Wave> {
        if let Some(waves) = self.waves.iter_mut().rfind(|waves| waves.iter().any(|wave| !wave.is_empty())) {
            return waves.pop_front();
        }
        if !self.hurt.is_empty() {
            return Some(std::mem::take(&mut self.hurt));
        }
        let is_first_pass = self.graph.first_glitch_node.is_none();
        self.graph.first_glitch_node.get_or_insert(self.graph.nodes.len());
        (is_first_pass && self.bounds.follows_glitches).then(|| std::mem::take(&mut self.glitched))
    }

    fn take_up(&mut self, harvest: Harvest) {
        for (waves, by_cost) in self.waves.iter_mut().zip(harvest.candidates) {
            waves.resize_with(COSTS, Vec::new);
            for (wave, candidates) in waves.iter_mut().zip(by_cost) {
                wave.extend((!candidates.is_empty()).then_some(candidates));
            }
        }
        self.hurt.extend((!harvest.hurt.is_empty()).then_some(harvest.hurt));
        // These wait until the end, so they get only a share of the memory.
        self.glitched_count += harvest.glitched.len();
        if !harvest.glitched.is_empty()
            && self.bounds.follows_glitches
            && self.glitched_count <= self.bounds.most_states / 8
        {
            self.glitched.push(harvest.glitched);
        }
        self.graph.edges.extend(harvest.edges);
        self.graph.exit_cells.extend(harvest.exit_cells);
        for (goal, hit) in harvest.hits {
            self.graph.hits[goal].get_or_insert(hit);
        }
    }

    /// Makes it a node, unless its cell has been explored from as good a state.
    fn admit(&mut self, candidate: &Candidate) -> bool {
        let Candidate { state, parent, made, .. } = candidate;
        let own = CellRecord {
            number: self.graph.cells.len() as u32,
            apex: self.quest.lattice.apex(&state.body),
            freedom: state.timing.freedom(),
        };
        let record = self.graph.cells.entry(candidate.cell).or_insert(own);
        self.graph.edges.extend(candidate.from_cell.map(|from| [from, record.number]));
        if record.number != own.number && !self.quest.improves_on(record, state) {
            return false;
        }
        record.apex = own.apex;
        record.freedom = record.freedom.max(own.freedom);
        let is_standing = state.body.is_grounded() && !state.bearing.is_riding;
        self.graph.nodes.push(SearchNode {
            parent: *parent,
            made: *made,
            cell: record.number,
            position: state.body.position,
            is_standing,
            keys: state.keys,
        });
        true
    }
}
