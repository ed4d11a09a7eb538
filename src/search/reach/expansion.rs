//! Every move from a batch of states, tried against a graph that is only read.

use std::ops::ControlFlow;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::Goal;
use super::cell::{Cell, Grain};
use super::graph::{CellRecord, Graph, Hit};
use super::lattice::{Lattice, Move, MoveResult, State, is_at_rest};
use super::meetings::Meetings;
use super::refinement::Doubts;
use super::timing::Timing;
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::judge::Judge;
use crate::physics::{Happening, Keys, Kind};
use crate::search::arena::Arena;
use crate::source::Instance;

/// Each move costs 1. With these on top, a route walks where it can and keeps its direction.
const JUMP_COST: usize = 2;
const TURN_COST: usize = 1;
pub(super) const COSTS: usize = JUMP_COST + TURN_COST + 1;
pub(super) const FREEDOMS: usize = Timing::MOST_FREEDOM as usize + 1;

pub(super) struct Candidate {
    pub state: State,
    pub cell: Cell,
    pub parent: u32,
    pub made: Move,
    /// The cell that it came from, unless that was through a glitch.
    pub from_cell: Option<u32>,
}

/// What one batch of states led to.
#[derive(Default)]
pub(super) struct Findings {
    /// By their freedom, and then by how much more they cost than the least that a move can.
    pub candidates: [[Vec<Candidate>; COSTS]; FREEDOMS],
    pub glitched: Vec<Candidate>,
    pub hurt: Vec<Candidate>,
    pub edges: Vec<[u32; 2]>,
    pub exit_cells: Vec<u32>,
    pub hits: Vec<(usize, Hit)>,
}

/// What does not change during a search.
pub(super) struct SearchContext<'a> {
    pub arena: &'a Arena,
    pub lattice: &'a Lattice,
    pub goals: &'a [Goal],
    goal_index: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
    puts_off_hazards: bool,
    /// That of a flight from new ground.
    pub first_grain: Grain,
    pub doubts: Option<Doubts<'a>>,
}

struct Expansion<'a> {
    context: &'a SearchContext<'a>,
    graph: &'a Graph,
    instance: Instance,
    judge: Judge,
    meetings: Meetings<'a>,
    path: Vec<Aabb>,
    findings: Findings,
}

impl<'a> SearchContext<'a> {
    pub(super) fn new(
        arena: &'a Arena,
        lattice: &'a Lattice,
        goals: &'a [Goal],
        puts_off_hazards: bool,
        first_grain: Grain,
    ) -> Self {
        let entry = |(at, goal): (usize, &Goal)| {
            GeomWithData::new(
                Rectangle::from_corners(goal.extent().min.to_array(), goal.extent().max.to_array()),
                at,
            )
        };
        Self {
            arena,
            lattice,
            goals,
            goal_index: RTree::bulk_load(goals.iter().enumerate().map(entry).collect()),
            puts_off_hazards,
            first_grain,
            doubts: None,
        }
    }

    /// Whether a cell that has been explored is worth exploring again from this state.
    #[inline]
    pub(super) fn improves_on(&self, record: &CellRecord, state: &State) -> bool {
        state.timing.freedom() > record.freedom
            || (!self.lattice.is_coarse(state) && self.lattice.beats(&state.body, record.apex))
    }

    /// Whether the ways out of a cell are this state's too. A coarse cell is too wide to take that for granted.
    #[inline]
    pub(super) fn shares_the_ways_of(&self, graph: &Graph, record: &CellRecord, state: &State) -> bool {
        !self.lattice.is_coarse(state)
            || self.lattice.keeps_up_with(
                &state.body,
                graph.nodes[record.node as usize].position,
                record.apex,
            )
    }

    /// The grain that a move has led to.
    #[inline]
    fn grain_of(&self, state: &State) -> Grain {
        let is_beyond_doubt = || !self.doubts.as_ref().is_some_and(|doubts| doubts.concern(state));
        match state.grain {
            _ if state.has_footing(self.arena.settings()) => self.first_grain,
            Grain::FineNearDoubts(_) if is_beyond_doubt() => Grain::Coarse,
            grain => grain,
        }
    }

    /// Each state comes with its node.
    pub(super) fn expand(&self, graph: &Graph, states: &[(u32, &State)]) -> Result<Findings> {
        let mut expansion = Expansion {
            context: self,
            graph,
            instance: self.arena.instance_for_trials()?,
            judge: Judge::of(&self.arena.source),
            meetings: Meetings::new(&self.lattice.timetable, self.arena),
            path: Vec::new(),
            findings: Findings::default(),
        };
        for &(parent, from) in states {
            for keys in self.lattice.choices(&from.body, &self.arena.world) {
                expansion.try_keys(parent, from, keys)?;
            }
            if from.timing.freedom() < Timing::MOST_FREEDOM {
                expansion.try_resting(parent, from)?;
            }
        }
        Ok(expansion.findings)
    }
}

impl<'a> Expansion<'a> {
    #[inline]
    fn put(&mut self, from: &State) {
        self.instance.put_player(from.body, self.context.lattice.timetable.level_for(from.timing, from.keys));
    }

    #[inline]
    fn make_move(&mut self, from: &State, keys: Keys) -> Result<MoveResult> {
        self.put(from);
        self.context.lattice.make_move(
            self.context.arena,
            &mut self.instance,
            &mut self.judge,
            from,
            keys,
            &mut self.path,
        )
    }

    fn try_keys(&mut self, parent: u32, from: &State, keys: Keys) -> Result<()> {
        let timetable = &self.context.lattice.timetable;
        let mut outcome = self.make_move(from, keys)?;
        if timetable.is_empty() || !from.timing.is_open() {
            self.take_up(parent, from, &outcome, 0);
            return Ok(());
        }
        self.meetings.find(from.timing, from.body.bounds(), &self.path);
        let clear = Timing { open_waits: self.meetings.clear_waits, ..from.timing };
        let mut waits: Vec<u16> =
            self.meetings.boardings.iter().map(|boarding| boarding.wait_frames).collect();
        if clear.is_open() {
            if let Some(end) = &mut outcome.end {
                end.timing.open_waits = clear.open_waits;
            }
            self.take_up(parent, from, &outcome, timetable.shortest_wait(clear));
        } else if waits.is_empty() {
            // It may only brush a lift, and that is for the engine to say.
            waits.push(timetable.shortest_wait(from.timing));
        }
        for wait_frames in waits {
            let from = State { timing: timetable.after_waiting(from.timing, wait_frames), ..*from };
            let outcome = self.make_move(&from, keys)?;
            self.take_up(parent, &from, &outcome, wait_frames);
        }
        Ok(())
    }

    /// Standing still where that is safe for ever makes the time a free choice again.
    fn try_resting(&mut self, parent: u32, from: &State) -> Result<()> {
        let SearchContext { arena, lattice, .. } = *self.context;
        let timetable = &lattice.timetable;
        let ridden = if from.by_lift.is_riding { from.by_lift.lift } else { None };
        let is_worth_trying = match ridden {
            Some(lift) => {
                from.body.happened(Happening::Landed)
                    && !from.timing.is_open()
                    && timetable.at_rest_on(lift, 0.0).is_some()
            }
            None => from.body.is_grounded() && !self.meetings.is_swept(&from.body.bounds()),
        };
        if !is_worth_trying && parent > 0 {
            return Ok(());
        }
        let wait_frames = timetable.shortest_wait(from.timing);
        let from = State { timing: timetable.after_waiting(from.timing, wait_frames), ..*from };
        self.put(&from);
        let Some((mut rest, frames)) = lattice.come_to_rest(arena, &mut self.instance, &from)? else {
            return Ok(());
        };
        let time_s = rest.timing.time_s;
        rest.timing = match rest.by_lift.lift.map(|lift| timetable.at_rest_on(lift, time_s)) {
            None if !self.meetings.is_swept(&rest.body.bounds()) => Timing::at_rest(time_s),
            Some(Some(timing)) => timing,
            _ => return Ok(()),
        };
        // Trying a lap is slow, and a rest that adds no state needs none.
        if rest.timing.home.is_some() && self.as_good_as(lattice.cell(&rest), &rest).is_none() {
            let lap_frames = timetable.waits_of(rest.timing)[1];
            if !lattice.lasts_a_lap(arena, &mut self.instance, &rest, lap_frames)? {
                return Ok(());
            }
        }
        let made = Move { frames, ends_at_rest: true, ..Move::default() };
        self.path.clear();
        self.take_up(
            parent,
            &from,
            &MoveResult { made, end: Some(rest), has_glitch: false, enters_a_hazard: false },
            wait_frames,
        );
        Ok(())
    }

    /// `wait_frames` is a wait after which the move goes as it did.
    #[inline]
    fn take_up(&mut self, parent: u32, from: &State, outcome: &MoveResult, wait_frames: u16) {
        let node = &self.graph.nodes[parent as usize];
        let keys = outcome.made.keys;
        let is_first_pass = self.graph.first_glitch_node.is_none();
        let is_put_off = outcome.has_glitch && is_first_pass;
        let made = Move { wait_frames, ..outcome.made };
        if !is_put_off {
            self.note_goals(Hit { from: parent, made });
        }
        let Some(mut state) = outcome.end else { return };
        state.grain = self.context.grain_of(&state);
        let is_turn = keys.set(Keys::JUMP, false) != node.made.keys.set(Keys::JUMP, false);
        let is_press = keys.holds(Keys::JUMP) && !from.body.was_jump_held;
        // A lift has an edge at every stage of its trip, and keeping all their jumps apart would multiply them.
        let is_launch = is_press
            && !from.by_lift.is_riding
            && (from.is_at_edge
                || (keys == Keys::JUMP && is_at_rest(&from.body) && state.grain != Grain::Coarse));
        let is_flight_over = state.body.is_grounded()
            || state.body.is_climbing()
            || state.body.velocity.y > self.context.arena.settings().jump_speed;
        let has_changed_keys = is_turn || is_press || from.body.was_jump_held != state.body.was_jump_held;
        let has_turned_coarse = state.grain == Grain::Coarse && from.grain != Grain::Coarse;
        state.launch = if is_flight_over || has_turned_coarse {
            0
        } else if is_launch {
            node.cell + 1
        } else if has_changed_keys {
            0
        } else {
            from.launch
        };
        let cell = self.context.lattice.cell(&state);
        let from_cell = (is_first_pass && !is_put_off).then_some(node.cell);
        if let Some(known) = self.as_good_as(cell, &state) {
            if let Some(from) = from_cell
                && self.context.shares_the_ways_of(self.graph, known, &state)
            {
                self.findings.edges.push([from, known.number]);
            }
            return;
        }
        let extra_cost =
            JUMP_COST * usize::from(is_press || keys.holds(Keys::DASH)) + TURN_COST * usize::from(is_turn);
        let list = if is_put_off {
            &mut self.findings.glitched
        } else if outcome.enters_a_hazard && self.context.puts_off_hazards {
            &mut self.findings.hurt
        } else {
            &mut self.findings.candidates[usize::from(state.timing.freedom())][extra_cost]
        };
        list.push(Candidate { state, cell, parent, made, from_cell });
    }

    /// An explored cell that can do all that this state can.
    #[inline]
    fn as_good_as(&self, cell: Cell, state: &State) -> Option<&'a CellRecord> {
        let unbeaten = |cell: &Cell| {
            self.graph.cells.get(cell).filter(|record| !self.context.improves_on(record, state))
        };
        let at_any_time = || {
            let is_flying_from_a_lift = cell.lift != 0 && !state.by_lift.is_riding;
            is_flying_from_a_lift
                .then(|| unbeaten(&Cell { lift: 0, ..cell }))?
                .filter(|record| record.freedom == Timing::MOST_FREEDOM)
        };
        unbeaten(&cell).or_else(at_any_time)
    }

    fn note_goals(&mut self, whole: Hit) {
        let Self { context, graph, path, findings, .. } = self;
        let Some(swept) = path.iter().copied().reduce(|a, b| a.union(&b)) else { return };
        let envelope = AABB::from_corners(swept.min.to_array(), swept.max.to_array());
        let _: ControlFlow<()> = context.goal_index.locate_in_envelope_intersecting_int(envelope, |entry| {
            let goal = &context.goals[entry.data];
            let is_new = graph.hits[entry.data].is_none();
            let is_an_exit = goal.kind == Some(Kind::Exit);
            if (is_new || is_an_exit)
                && let Some(frame) = path.iter().position(|bounds| goal.is_met_by(bounds))
            {
                let made = Move { frames: frame as u16 + 1, ..whole.made };
                findings.hits.extend(is_new.then_some((entry.data, Hit { made, ..whole })));
                findings.exit_cells.extend(is_an_exit.then(|| graph.nodes[whole.from as usize].cell));
            }
            ControlFlow::Continue(())
        });
    }
}
