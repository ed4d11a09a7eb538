//! Which flights of a coarse search are to be flown again, finely.
//!
//! Assists and lifts multiply the states in the air, and nearly all of those lead to ground that is known. So flights are
//! first told apart coarsely. Then only those that might get to something new, or out of a trap, are looked at closely.

mod doubts;
mod flood;
mod holds;
mod range;

use std::collections::BTreeMap;

use glam::Vec2;

pub(super) use doubts::Doubts;

use self::flood::Flood;
use self::holds::Holds;
use self::range::{FlightRange, JumpLimits};
use super::Goal;
use super::cell::Grain;
use super::graph::Graph;
use super::ground::{self, Footing, Ground};
use super::lattice::{Lattice, State};
use crate::geom::Aabb;
use crate::physics::{Happening, KeyRing};
use crate::search::arena::Arena;

/// A flood that is larger than this would cost more than it saves.
const MOST_POINTS_A_STATE: usize = 50;
const FEWEST_POINTS: usize = 200_000;

/// A state that a flight can begin from.
struct TakeOff {
    node: u32,
    state: State,
    /// How its flights were last flown.
    grain: Grain,
}

pub(super) struct Refinement<'a> {
    arena: &'a Arena,
    lattice: &'a Lattice,
    jump_limits: JumpLimits<'a>,
    flood: Flood<'a>,
    take_offs: Vec<TakeOff>,
    /// How many of them the flood has begun from.
    flooded: usize,
    round: u8,
    holds: Holds,
}

/// What a search is to do next.
pub(super) struct Retry<'a> {
    /// Nodes to expand again, each with the grain to do it at.
    pub nodes: Vec<(u32, State)>,
    /// `None` if all is in doubt, so that the rest of the search is to be fine.
    pub doubts: Option<Doubts<'a>>,
}

impl<'a> Refinement<'a> {
    pub(super) fn new(arena: &'a Arena, lattice: &'a Lattice) -> Self {
        let jump_limits = JumpLimits::new(arena, lattice);
        let flood = Flood::new(arena, lattice.cell_px, jump_limits.regained_px());
        Self {
            arena,
            lattice,
            jump_limits,
            flood,
            take_offs: Vec::new(),
            flooded: 0,
            round: 0,
            holds: Holds::new(lattice.cell_px),
        }
    }

    pub(super) fn note(&mut self, node: u32, state: &State) {
        let body = &state.body;
        let has_footing = state.has_footing(self.arena.settings());
        let is_at_a_wall = !has_footing && self.jump_limits.could_jump_off_a_wall(body);
        if body.is_climbing() {
            self.holds.note_a_climb(body.position);
        }
        let is_new_place = (has_footing || is_at_a_wall) && self.holds.note_a_take_off(body.position);
        let is_new_wall_jump = is_at_a_wall && (is_new_place || state.grain == Grain::Coarse);
        let is_thrown = body.happened(Happening::Teleported) || body.is_sprung;
        if node == 0 || has_footing || is_new_wall_jump || is_thrown {
            self.take_offs.push(TakeOff { node, state: *state, grain: Grain::Coarse });
        }
    }

    /// Every flight that has yet to be flown finely.
    fn of_everything(&mut self) -> Retry<'a> {
        Retry { nodes: self.retry(Grain::Fine, |_| true), doubts: None }
    }

    /// `earlier` are the doubts of the last retry. With no nodes, nothing is left to try.
    pub(super) fn next(
        &mut self,
        graph: &Graph,
        goals: &[Goal],
        earlier: Option<&Doubts<'_>>,
        finds_traps: bool,
    ) -> Retry<'a> {
        let Some(flooded) = self.spread_the_flood(graph) else { return self.of_everything() };
        let mut areas = self.footholds_not_reached(graph);
        let walls: Vec<Vec2> = self.holds.other_walls_in(&self.flood).collect();
        let size = self.arena.settings().body_size();
        let touching = |area: Aabb| Aabb::new(area.min - size, area.max);
        let missed = goals.iter().zip(&graph.hits).filter(|(_, hit)| hit.is_none());
        areas.extend(missed.map(|(goal, _)| touching(goal.extent())));
        areas.extend(self.lifts_not_ridden().into_iter().map(touching));

        // A key can be fetched from anywhere.
        let is_all_reached = areas.is_empty() && walls.is_empty();
        if !self.arena.level().terrain.keys().is_empty() && !is_all_reached {
            return self.of_everything();
        }
        areas.extend(self.springs_and_teleports().map(touching));
        self.add_the_walls_that_lead_on(&mut areas, walls, flooded);
        if areas.iter().any(|area| earlier.is_none_or(|doubts| !doubts.has(area))) {
            self.round += 1;
        }
        if self.round > Grain::MOST_ROUNDS {
            return self.of_everything();
        }
        let doubts = Doubts::new(self.jump_limits, &areas);
        let mut nodes =
            self.retry(Grain::FineNearDoubts(self.round), |take_off| doubts.concern(&take_off.state));
        if nodes.is_empty() && finds_traps {
            nodes = self.out_of_traps(graph);
        }
        Retry { nodes, doubts: Some(doubts) }
    }

    fn retry(&mut self, grain: Grain, is_wanted: impl Fn(&TakeOff) -> bool) -> Vec<(u32, State)> {
        let mut nodes = Vec::new();
        for take_off in &mut self.take_offs {
            if take_off.grain != grain && take_off.grain != Grain::Fine && is_wanted(take_off) {
                take_off.grain = grain;
                nodes.push((take_off.node, State { grain, ..take_off.state }));
            }
        }
        nodes
    }

    /// Goes on from the new take-offs, and from every wall that it comes to. Returns the bounds that it kept to, or
    /// `None` if there is too much open space to look through.
    fn spread_the_flood(&mut self, graph: &Graph) -> Option<Aabb> {
        let explored = Aabb::around(graph.nodes.iter().map(|node| node.position))?;
        let bounds = explored.grown(self.jump_limits.highest_jump_px());
        let most_points = FEWEST_POINTS + MOST_POINTS_A_STATE * graph.nodes.len();
        let mut starts: Vec<(Vec2, f32)> = self.take_offs[self.flooded..]
            .iter()
            .map(|take_off| {
                (take_off.state.body.position, self.jump_limits.range_from(&take_off.state).top_y)
            })
            .collect();
        self.flooded = self.take_offs.len();
        loop {
            let known_walls = self.flood.walls.len();
            if !self.flood.spread(starts.drain(..), bounds, most_points) {
                return None;
            }
            let corners =
                self.flood.walls[known_walls..].iter().map(|point| point.as_vec2() * self.lattice.cell_px);
            starts.extend(corners.map(|corner| (corner, self.jump_limits.range_off_a_wall(corner).top_y)));
            if starts.is_empty() {
                return Some(bounds);
            }
        }
    }

    fn footholds_not_reached(&self, graph: &Graph) -> Vec<Aabb> {
        let size = self.arena.settings().body_size();
        let ground = Ground::of_nodes(graph, None, size, self.lattice.cell_px, |_| true);
        let is_unvisited = |corner: &&Vec2| ground.best_near(ground::feet_of(**corner, size)).is_none();
        let stands = self.flood.stands.iter().filter(is_unvisited);
        let ladders = self.holds.other_ladders_in(&self.flood);
        stands.copied().chain(ladders).map(|corner| Aabb::new(corner, corner)).collect()
    }

    /// A wall is worth getting to only if jumps from it might lead to one of `areas`, or to where the flood has not been.
    fn add_the_walls_that_lead_on(&self, areas: &mut Vec<Aabb>, mut walls: Vec<Vec2>, flooded: Aabb) {
        let limits = self.arena.limits;
        let leaves_the_flood = |range: &FlightRange| {
            let corners = range.down_to(limits.max.y).into_iter().flat_map(|area| [area.min, area.max]);
            corners.into_iter().any(|corner| !flooded.contains(corner.clamp(limits.min, limits.max)))
        };
        let mut known = 0;
        loop {
            let doubts = Doubts::new(self.jump_limits, &areas[known..]);
            known = areas.len();
            let leads_on = |corner: &mut Vec2| {
                let range = self.jump_limits.range_off_a_wall(*corner);
                doubts.are_within(&range) || leaves_the_flood(&range)
            };
            areas.extend(walls.extract_if(.., leads_on).map(|corner| Aabb::new(corner, corner)));
            if areas.len() == known {
                return;
            }
        }
    }

    fn lifts_not_ridden(&self) -> Vec<Aabb> {
        let positions = self.take_offs.iter().map(|take_off| take_off.state.by_lift);
        self.lattice.timetable.sweeps_not_ridden(positions)
    }

    /// Just how a body meets one decides where it gets to, so they are always in doubt.
    fn springs_and_teleports(&self) -> impl Iterator<Item = Aabb> {
        self.arena.level().terrain.mechanisms().filter_map(|(_, piece, mechanism)| {
            let bounds = piece.shape.bounds();
            let sweep = mechanism.course.as_ref().map_or(bounds, |course| course.sweep_of(&bounds));
            (mechanism.spring_px_s.is_some() || mechanism.teleport.is_some()).then_some(sweep)
        })
    }

    fn out_of_traps(&mut self, graph: &Graph) -> Vec<(u32, State)> {
        let cell_px = self.lattice.cell_px;
        let size = self.arena.settings().body_size();
        let Some(ways_out) = ground::ways_out(graph, graph.nodes.len(), cell_px) else { return Vec::new() };
        let mut grounds: BTreeMap<KeyRing, Ground> = BTreeMap::new();
        for keys in self.take_offs.iter().map(|take_off| take_off.state.keys) {
            let with_these_keys =
                || Ground::of_nodes(graph, Some(&ways_out), size, cell_px, |node| node.keys == keys);
            grounds.entry(keys).or_insert_with(with_these_keys);
        }
        if !grounds.values().any(|ground| ground.has(Footing::Trapped)) {
            return Vec::new();
        }
        self.retry(Grain::Fine, |take_off| {
            ways_out[graph.nodes[take_off.node as usize].cell as usize] == u32::MAX
        })
    }
}
