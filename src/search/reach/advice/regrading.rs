//! The smallest change of ground that was found to reach a goal, as a sketch. A search proves each plan.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::earthworks::{Earthwork, MOST_CHANGES, Planner};
use crate::diagnostic::{Result, counted};
use crate::geom::Aabb;
use crate::level::Level;
use crate::level::sketch::{Brush, Sketch};
use crate::physics::{Kind, Kinds, PieceSource};
use crate::search::Arena;
use crate::search::reach::lattice::Lattice;
use crate::search::reach::mender::Mender;
use crate::search::reach::search::{self, Bounds};
use crate::search::reach::targets::Targets;
use crate::search::reach::{Goal, Ground, Reach, Route};
use crate::task::Progress;

const MOST_PLANS_A_GOAL: usize = 8;
/// The shares of a search's budget that all the proofs may use, and that any one may.
const BUDGET_SHARE_IN_ALL: usize = 2;
const BUDGET_SHARE_OF_ONE: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GroundChange {
    /// The level's own, with the change in it.
    pub sketch: Arc<Sketch>,
    /// What it adds to that, as the user would do it in their editor.
    pub steps: Vec<String>,
    pub places: Vec<Aabb>,
    pub route: Route,
    works: Vec<Earthwork>,
}

impl GroundChange {
    /// `fill 1 cell and clear 2 cells`.
    pub(crate) fn in_words(&self) -> String {
        let filled = self.works.iter().filter(|work| matches!(work, Earthwork::Fill(_))).count();
        let deeds = [("fill", filled), ("clear", self.works.len() - filled)];
        let deeds = deeds.iter().filter(|(_, count)| *count > 0);
        deeds
            .map(|(verb, count)| format!("{verb} {}", counted(*count, "cell")))
            .collect::<Vec<_>>()
            .join(" and ")
    }
}

pub(super) struct Regrading<'a> {
    reach: &'a Reach,
    progress: &'a Progress,
    states_left: usize,
    /// Those that have reached earlier goals, which often reach the next one too.
    proved: Vec<Vec<Earthwork>>,
    pub ran_out_of_budget: bool,
}

/// A search of the level with some works done.
struct GroundTrial {
    arena: Arena,
    ground: Ground,
    route: Option<Route>,
}

impl<'a> Regrading<'a> {
    pub(super) fn new(reach: &'a Reach, progress: &'a Progress) -> Self {
        let states_left = reach.options.most_states(&reach.arena) / BUDGET_SHARE_IN_ALL;
        Self { reach, progress, states_left, proved: Vec::new(), ran_out_of_budget: false }
    }

    pub(super) fn change_for(&mut self, goal: &Goal) -> Result<Option<GroundChange>> {
        // Nothing is smaller than one cell.
        for works in self.proved.clone().into_iter().filter(|works| works.len() == 1).take(2) {
            if let Some(GroundTrial { arena, route: Some(route), .. }) = self.search_with(&works, goal)? {
                return Ok(Some(self.change(works, &arena, route)));
            }
        }
        if self.states_left == 0 {
            self.ran_out_of_budget = true;
            return Ok(None);
        }
        let mut works: Vec<Earthwork> = Vec::new();
        let mut banned = BTreeSet::new();
        let mut latest =
            GroundTrial { arena: self.reach.arena.clone(), ground: self.reach.ground.clone(), route: None };
        for _ in 0..MOST_PLANS_A_GOAL {
            let feet: Vec<Vec2> = latest.ground.feet().collect();
            let mut planner = Planner::new(&latest.arena, banned.clone())?;
            let Some(plan) = planner.plan(&feet, goal.extent(), self.progress)? else { break };
            let tried = [works.clone(), plan.clone()].concat();
            if tried.len() > MOST_CHANGES {
                break;
            }
            let Some(proof) = self.search_with(&tried, goal)? else { break };
            if let Some(route) = proof.route {
                return self.without_what_is_needless(tried, proof.arena, route, goal).map(Some);
            }
            if !proof.ground.not_in(&latest.ground).is_empty() {
                works = tried;
                latest = proof;
                banned.extend(plan.into_iter().map(Earthwork::undoing));
            } else {
                banned.extend(plan.first());
            }
        }
        Ok(None)
    }

    fn without_what_is_needless(
        &mut self,
        mut works: Vec<Earthwork>,
        mut arena: Arena,
        mut route: Route,
        goal: &Goal,
    ) -> Result<GroundChange> {
        for work in works.clone() {
            let fewer: Vec<Earthwork> = works.iter().copied().filter(|other| *other != work).collect();
            if !fewer.is_empty()
                && let Some(GroundTrial { arena: changed, route: Some(found), .. }) =
                    self.search_with(&fewer, goal)?
            {
                works = fewer;
                arena = changed;
                route = found;
            }
        }
        self.proved.insert(0, works.clone());
        Ok(self.change(works, &arena, route))
    }

    fn change(&self, works: Vec<Earthwork>, arena: &Arena, route: Route) -> GroundChange {
        let known = self.reach.arena.level().sketch_entries();
        let mut entries = arena.level().sketch_entries();
        entries.retain(|entry| !known.contains(entry));
        GroundChange {
            sketch: arena.level().sketch.clone(),
            places: entries.iter().map(|entry| entry.bounds()).collect(),
            steps: entries.into_iter().map(|entry| entry.words).collect(),
            route,
            works,
        }
    }

    /// `None` once the budget is spent.
    fn search_with(&mut self, works: &[Earthwork], goal: &Goal) -> Result<Option<GroundTrial>> {
        if self.states_left == 0 {
            self.ran_out_of_budget = true;
            return Ok(None);
        }
        let Reach { arena, options, .. } = self.reach;
        let mut level = arena.level().clone();
        for work in works {
            level = work.done_to(level, arena)?;
        }
        let arena = options.arena(&arena.source.on(level), arena.setup.clone())?;
        let lattice = Lattice::new(&arena, options.detail);
        let most_states = options.most_states(&arena) / BUDGET_SHARE_OF_ONE;
        let bounds = Bounds::up_to_the_targets(options.first_flights(&lattice), most_states);
        let targets = Targets::only(vec![goal.clone()]);
        let graph = search::explore(&arena, &lattice, &targets, bounds, self.progress)?;
        self.states_left = self.states_left.saturating_sub(graph.nodes.len());
        self.ran_out_of_budget |= graph.nodes.len() > most_states;
        let mender = Mender::within(&arena, *options, self.progress);
        let route = mender.routes_to(&targets.all, &graph.hits, &lattice, &graph)?.remove(0);
        let ground = Ground::of_nodes(&graph, None, arena.settings().body_size(), lattice.cell_px, |_| true);
        Ok(Some(GroundTrial { ground, route: route.filter(|route| route.glitch.is_none()), arena }))
    }
}

impl Earthwork {
    fn undoing(self) -> Self {
        match self {
            Self::Fill(cell) => Self::Clear(cell),
            Self::Clear(cell) => Self::Fill(cell),
        }
    }

    /// `arena` is that of the level before any work.
    fn done_to(self, mut level: Arc<Level>, arena: &Arena) -> Result<Arc<Level>> {
        let (Self::Fill(cell) | Self::Clear(cell)) = self;
        let cell_px = level.file.map.cell_size();
        let area = Aabb::from_min_size(IVec2::from(cell).as_vec2() * cell_px, cell_px);
        if let Self::Fill(_) = self {
            let sketch = match level.ground_layer_at(area.center()) {
                Some(layer) => {
                    let cell = level.file.map.layers[layer].cell_at(area.center());
                    level.with_cells_painted(layer, [cell], Some(Brush::Solid))
                }
                None => level.with_a_shape(None, Brush::Solid, area),
            };
            return level.with_sketch(Arc::new(sketch));
        }
        let inner = area.shrunk(cell_px.min_element() / 8.0);
        let mut cells = Vec::new();
        arena.world.surroundings().for_each_near(
            &inner,
            Kinds::WALLS.with(Kind::Hazard),
            |obstacle, shape| {
                if let PieceSource::Cell(cell) = obstacle.source(&arena.level().terrain) {
                    cells.extend(shape.overlaps(&inner).then_some((obstacle.layer, cell)));
                }
            },
        );
        for (layer, cell) in cells {
            level = level.with_sketch(Arc::new(level.with_cells_painted(layer, [cell], None)))?;
        }
        Ok(level)
    }
}
