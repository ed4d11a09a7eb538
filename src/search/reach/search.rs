//! Exploring every cell that the body can get to, cheapest first.
//!
//! Each wave of states is expanded in parallel against a table that is only read, and its results are taken up
//! in a fixed order. So the outcome does not depend on the number of threads.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::Goal;
use super::cell::Grain;
use super::expansion::{COSTS, Candidate, FREEDOMS, Findings, SearchContext};
use super::graph::{CellRecord, Graph, Hit, SearchNode};
use super::lattice::{Lattice, Move, State};
use super::refinement::Refinement;
use super::targets::Targets;
use super::timing::Timing;
use crate::diagnostic::Result;
use crate::physics::Happening;
use crate::search::arena::Arena;
use crate::task::Progress;

/// How closely flights are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flights {
    Coarse,
    /// Coarsely, and then finely where they might get to something new. The lattice must gain by a coarse pass.
    Refined,
    Fine,
}

/// What to try, and when to stop.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub most_states: usize,
    pub flights: Flights,
    /// Those that were asked for.
    pub ends_at_the_targets: bool,
    pub follows_glitches: bool,
    pub finds_traps: bool,
    /// All that takes fewer hazards is explored first, so that a route passes through as few as it can.
    pub puts_off_hazards: bool,
}

/// The findings of several batches, which are not copied into one.
type Wave = Vec<Vec<Candidate>>;

struct Search<'a> {
    context: SearchContext<'a>,
    targets: &'a Targets,
    bounds: Bounds,
    graph: Graph,
    /// By freedom, and then by cost. The freest go first, since they may leave the others nothing to do.
    waves: [VecDeque<Wave>; FREEDOMS],
    glitched: Wave,
    glitched_count: usize,
    hurt: Wave,
    /// While flights are coarse, and are to be checked.
    refinement: Option<Refinement<'a>>,
}

impl Bounds {
    /// For fair routes, and nothing else.
    pub(super) fn up_to_the_targets(flights: Flights, most_states: usize) -> Self {
        Self {
            most_states,
            flights,
            ends_at_the_targets: true,
            follows_glitches: false,
            finds_traps: false,
            puts_off_hazards: false,
        }
    }
}

pub(super) fn explore(
    arena: &Arena,
    lattice: &Lattice,
    targets: &Targets,
    bounds: Bounds,
    progress: &Progress,
) -> Result<Graph> {
    let at_the_start = |goal: &Goal| goal.is_met_by(&arena.player().bounds()).then_some(Hit::at(0));
    let first_grain = if bounds.flights == Flights::Fine { Grain::Fine } else { Grain::Coarse };
    let mut search = Search {
        context: SearchContext::new(arena, lattice, &targets.all, bounds.puts_off_hazards, first_grain),
        targets,
        bounds,
        graph: Graph { hits: targets.all.iter().map(at_the_start).collect(), ..Graph::default() },
        waves: Default::default(),
        glitched: Vec::new(),
        glitched_count: 0,
        hurt: Vec::new(),
        refinement: (bounds.flights == Flights::Refined).then(|| Refinement::new(arena, lattice)),
    };
    // From inside the pool, a wave is handed to the other threads with no wake-up of this one.
    rayon::scope(|_| search.run(progress))?;
    Ok(search.graph)
}

impl Search<'_> {
    fn is_done(&self) -> bool {
        self.bounds.ends_at_the_targets
            && self.targets.asked_among(&self.graph.hits).iter().all(Option::is_some)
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
            if self.is_done() || self.graph.nodes.len() > self.bounds.most_states {
                return Ok(());
            }
            self.expand(&admitted)?;
            self.refine(progress)?;
            if self.is_done() {
                return Ok(());
            }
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
        while self.waves.iter().flatten().all(Vec::is_empty) && !self.is_done() {
            progress.advance(0)?;
            let Some(refinement) = &mut self.refinement else { break };
            let retry = refinement.next(
                &self.graph,
                self.targets.steering(),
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
            if let Some(edge) = edge
                && self.context.shares_the_ways_of(&self.graph, &known, state)
            {
                self.graph.edges.push(edge);
            }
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
            has_landed: state.body.happened(Happening::Landed),
            keys: state.keys,
        });
        if let Some(refinement) = &mut self.refinement {
            refinement.note(own.node, state);
        }
        Some(own.node)
    }
}
