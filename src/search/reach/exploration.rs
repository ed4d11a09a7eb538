//! From goals to verdicts under a model: a first search, and a second for whatever that leaves open.
//!
//! Two searches come to a cell from slightly different places, so each can make a frame-perfect jump that the other
//! does not. A goal is therefore missed only if both miss it. Neither is steered by what was asked for, only ended by
//! it, so a goal's verdict is the same whichever others are asked about with it.

use super::graph::{Graph, Hit};
use super::ground::{self, Footing, Ground};
use super::lattice::Lattice;
use super::mender::{Mender, legs_to};
use super::search::{self, Bounds, Flights};
use super::targets::Targets;
use super::{
    Extent, Goal, Reach, ReachOptions, ReachRequest, Route, SearchMethod, SoFar, Softlock, Verdict, softlock,
};
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::physics::Kind;
use crate::search::arena::Arena;
use crate::task::Progress;

/// Trying every flight is quick after a search of fewer states than this, and in a room of about a screen.
const SMALL_SEARCH_STATES: usize = 20_000;
const SMALL_ROOM_TILES: f32 = 1024.0;

/// What a search over a model's states explored.
pub(super) struct StateSearch {
    pub lattice: Lattice,
    /// That of the search whose traps are given.
    pub graph: Graph,
    /// Of all its searches.
    pub states: usize,
    pub is_exhausted: bool,
}

struct Exploration {
    arena: Arena,
    ground: Ground,
    goals: Vec<(Goal, Verdict)>,
    softlocks: Vec<Softlock>,
    options: ReachOptions,
    lattice: Lattice,
    graph: Graph,
    states: usize,
    is_exhausted: bool,
}

pub(super) fn over_the_states(request: ReachRequest<'_>, progress: &Progress) -> Result<Reach> {
    let ReachRequest { goals, arena, options, extent, show } = request;
    let lattice = Lattice::new(&arena, options.detail);
    let targets = Targets::beside_those_of(arena.level(), goals.clone());
    let bounds = Bounds {
        most_states: options.most_states(&arena),
        flights: options.first_flights(&lattice),
        ends_at_the_targets: extent == Extent::UpToTheGoals,
        follows_glitches: true,
        finds_traps: true,
        puts_off_hazards: false,
    };
    progress.begin("Exploring states", None);
    let graph = search::explore(&arena, &lattice, &targets, bounds, progress)?;
    let verdicts = verdicts(&targets, &lattice, &graph, Mender::within(&arena, options, progress))?;
    let mut found = Exploration {
        ground: Ground::empty(lattice.cell_px),
        softlocks: Vec::new(),
        goals: goals.into_iter().zip(verdicts).collect(),
        states: graph.nodes.len(),
        is_exhausted: graph.is_exhausted,
        arena,
        options,
        lattice,
        graph,
    };
    found.map_the_ground(extent, progress)?;
    if let Some(second) = found.second_search(&targets, bounds) {
        if let Some(show) = show {
            let goals = found.goals.iter().map(|(goal, verdict)| (goal.clone(), verdict.is_fair()));
            show(SoFar::new(&found.ground, goals, &found.arena));
        }
        found.search_again(second, extent, progress)?;
    }
    let Exploration { arena, ground, goals, softlocks, options, lattice, graph, states, is_exhausted } =
        found;
    let method = SearchMethod::OverStates(Box::new(StateSearch { lattice, graph, states, is_exhausted }));
    Ok(Reach { arena, ground, goals, softlocks, options, method })
}

impl Exploration {
    fn missed(&self) -> impl Iterator<Item = &(Goal, Verdict)> {
        self.goals.iter().filter(|(_, verdict)| !verdict.is_fair())
    }

    /// What the first search calls for.
    fn second_search(&self, targets: &Targets, first: Bounds) -> Option<Bounds> {
        let graph = &self.graph;
        // Then there is only one way to search, or the first has ended at its goals or used up the budget.
        let is_cut_short = graph.first_glitch_node.is_none() && graph.nodes.len() > first.most_states;
        if !self.lattice.gains_by_a_coarse_pass() || is_cut_short {
            return None;
        }
        let flights = if first.flights == Flights::Fine { Flights::Refined } else { Flights::Fine };
        // Nothing bounds where a glitch may lead.
        let mut hits = targets.steering_among(&graph.hits).iter().flatten();
        let has_gained_by_a_glitch =
            hits.any(|hit| graph.took_a_glitch(hit.from)) || self.ground.has(Footing::NeedsGlitch);
        let has_a_dead_end = self.ground.has(Footing::Trapped) || !self.softlocks.is_empty();
        let is_everywhere = !first.ends_at_the_targets;
        let wants_finer_ground = is_everywhere
            && flights == Flights::Fine
            && (has_gained_by_a_glitch || has_a_dead_end || self.is_small());
        // The traps of any ground that it adds are known only at its end, which a refined search soon gets to.
        let goes_to_its_end = wants_finer_ground || (is_everywhere && flights == Flights::Refined);
        let is_called_for = wants_finer_ground || self.missed().next().is_some();
        is_called_for.then_some(Bounds { flights, ends_at_the_targets: !goes_to_its_end, ..first })
    }

    fn is_small(&self) -> bool {
        let level = self.arena.level();
        let tiles = (level.file.map.bounds().size() / (16.0 * level.scale)).element_product();
        // Time multiplies the flights of a level with lifts.
        let has_few_states =
            self.graph.nodes.len() < SMALL_SEARCH_STATES && self.lattice.timetable.is_empty();
        has_few_states || tiles <= SMALL_ROOM_TILES
    }

    fn search_again(&mut self, bounds: Bounds, extent: Extent, progress: &Progress) -> Result<()> {
        let open: Vec<Goal> = self.missed().map(|(goal, _)| goal.clone()).collect();
        let all = self.goals.len();
        let stage = match open.len() {
            0 => "Trying every flight".to_owned(),
            open => format!("{}/{all} found. Full search", all - open),
        };
        progress.begin(stage, None);
        let targets = Targets::beside_those_of(self.arena.level(), open);
        let graph = search::explore(&self.arena, &self.lattice, &targets, bounds, progress)?;
        let mender = Mender::within(&self.arena, self.options, progress);
        let seconds = verdicts(&targets, &self.lattice, &graph, mender)?;
        let firsts = self.goals.iter_mut().map(|(_, verdict)| verdict).filter(|verdict| !verdict.is_fair());
        let has_tried_all_that_is_fair = graph.first_glitch_node.is_some();
        for (first, second) in firsts.zip(seconds) {
            let stands = match (&*first, &second) {
                (_, second) if second.is_fair() => false,
                (Verdict::Found(_), _) => has_tried_all_that_is_fair,
                (_, second) => *second == Verdict::Exhausted,
            };
            if !stands {
                *first = second;
            }
        }
        self.states += graph.nodes.len();
        let has_ended_at_its_goals =
            bounds.ends_at_the_targets && targets.asked_among(&graph.hits).iter().all(Option::is_some);
        self.is_exhausted &= graph.is_exhausted || has_ended_at_its_goals;

        // The traps are those of a whole search that knows the most exits, and then of the finer.
        let merit = |graph: &Graph| {
            let hit = targets.steering().iter().zip(&graph.hits).filter(|(_, hit)| hit.is_some());
            let exits = hit.filter(|(goal, _)| goal.kind == Some(Kind::Exit)).count();
            (graph.first_glitch_node.is_some(), exits)
        };
        let is_the_better = match bounds.flights {
            Flights::Fine => merit(&graph) >= merit(&self.graph),
            _ => merit(&graph) > merit(&self.graph),
        };
        let other_ground = if is_the_better {
            self.graph = graph;
            let first_ground = self.ground.clone();
            self.map_the_ground(extent, progress)?;
            first_ground
        } else {
            self.ground_of(&graph, ground::ways_out_of_a_whole(&graph, self.lattice.cell_px).as_deref())
        };
        self.ground.add_what_it_lacks_of(&other_ground);
        Ok(())
    }

    fn map_the_ground(&mut self, extent: Extent, progress: &Progress) -> Result<()> {
        let ways_out = match extent {
            Extent::Everywhere => ground::ways_out_of_a_whole(&self.graph, self.lattice.cell_px),
            Extent::UpToTheGoals => None,
        };
        self.ground = self.ground_of(&self.graph, ways_out.as_deref());
        if let Some(ways_out) = ways_out {
            let mender = Mender::within(&self.arena, self.options, progress);
            self.softlocks = softlock::softlocks(&self.lattice, &self.graph, &ways_out, mender)?;
        }
        self.graph.keep_only_the_nodes();
        Ok(())
    }

    fn ground_of(&self, graph: &Graph, ways_out: Option<&[u32]>) -> Ground {
        Ground::of_nodes(graph, ways_out, self.arena.settings().body_size(), self.lattice.cell_px, |_| true)
    }
}

impl StateSearch {
    /// From what was explored, if that passed the goal with no glitch.
    pub(super) fn route_past(&self, goal: &Goal, mender: Mender<'_>) -> Result<Option<Route>> {
        let size = mender.arena.settings().body_size();
        // A search does not look for goals while the body comes to rest.
        let passing = self.graph.clean_nodes().iter().position(|node| {
            !node.made.ends_at_rest && goal.is_met_by(&Aabb::from_min_size(node.position, size))
        });
        let Some(node) = passing else { return Ok(None) };
        let route = mender.route_along(legs_to(Hit::at(node), &self.lattice, &self.graph), goal)?;
        Ok(route.filter(|route| route.glitch.is_none()))
    }
}

/// For each target that was asked for.
fn verdicts(targets: &Targets, lattice: &Lattice, graph: &Graph, mender: Mender<'_>) -> Result<Vec<Verdict>> {
    let goals = targets.asked_among(&targets.all);
    let hits = targets.asked_among(&graph.hits);
    mender.progress.begin("Replaying routes", Some(hits.iter().flatten().count()));
    let verdict = |(route, hit): (Option<Route>, &Option<Hit>)| match route {
        Some(route) => Verdict::Found(route),
        None if hit.is_none() && graph.is_exhausted => Verdict::Exhausted,
        None => Verdict::OutOfBudget,
    };
    Ok(mender.routes_to(goals, hits, lattice, graph)?.into_iter().zip(hits).map(verdict).collect())
}
