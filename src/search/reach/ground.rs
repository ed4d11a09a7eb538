//! Where the body can stand, and where it can never get back from.

use std::collections::BTreeMap;

use glam::Vec2;

use super::graph::{Graph, SearchNode};
use crate::geom::Aabb;

/// Two searches sample the same floor at different points, so spots this many cells apart count as one place.
const NEAR_CELLS: i32 = 3;

/// The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Footing {
    Free,
    /// From here the body can neither get back to the start nor reach an exit.
    Trapped,
    NeedsGlitch,
}

/// A level stretch of ground, by the middle of the body's feet.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Stand {
    pub x: [f32; 2],
    pub y: f32,
    pub footing: Footing,
}

#[derive(Clone)]
pub(crate) struct Ground {
    pub cell_px: f32,
    /// The feet in each cell, by row and then column.
    spots: BTreeMap<[i32; 2], (Vec2, Footing)>,
}

/// For each cell, the fewest moves to the start or an exit. The first `clean` nodes are those that take no glitch.
pub(super) fn ways_out(graph: &Graph, clean: usize, cell_px: f32) -> Option<Vec<u32>> {
    let standing = || graph.nodes.iter().enumerate().filter(|(_, node)| node.is_standing);

    let (_, home) = standing().next()?;
    let at_home =
        standing().filter(|(at, node)| *at < clean && node.position.distance(home.position) <= 2.0 * cell_px);
    Some(graph.moves_left(at_home.map(|(_, node)| node.cell).chain(graph.exit_cells.iter().copied())))
}

/// A trap is known to be one only when every way has been tried.
pub(super) fn ways_out_of_a_whole(graph: &Graph, cell_px: f32) -> Option<Vec<u32>> {
    ways_out(graph, graph.first_glitch_node?, cell_px)
}

pub(super) fn feet_of(corner: Vec2, size: Vec2) -> Vec2 {
    corner + size * Vec2::new(0.5, 1.0)
}

impl Ground {
    pub(super) fn empty(cell_px: f32) -> Self {
        Self { cell_px, spots: BTreeMap::new() }
    }

    pub(super) fn of_feet(feet: impl Iterator<Item = Vec2>, cell_px: f32) -> Self {
        let mut ground = Self::empty(cell_px);
        ground.spots = feet.map(|feet| (ground.key(feet), (feet, Footing::Free))).collect();
        ground
    }

    /// Of the nodes that `is_counted` accepts. `ways_out` is from [`ways_out`].
    pub(super) fn of_nodes(
        graph: &Graph,
        ways_out: Option<&[u32]>,
        size: Vec2,
        cell_px: f32,
        is_counted: impl Fn(&SearchNode) -> bool,
    ) -> Self {
        let standing =
            graph.nodes.iter().enumerate().filter(|(_, node)| node.is_standing && is_counted(node));
        let mut ground = Self::empty(cell_px);
        for (at, node) in standing {
            let footing = match ways_out {
                _ if graph.first_glitch_node.is_some_and(|first| at >= first) => Footing::NeedsGlitch,
                Some(moves_left) if moves_left[node.cell as usize] == u32::MAX => Footing::Trapped,
                _ => Footing::Free,
            };
            let feet = feet_of(node.position, size);
            let spot = ground.spots.entry(ground.key(feet)).or_insert((feet, footing));
            spot.1 = spot.1.min(footing);
        }
        // A body that is already sliding off an edge is doomed, but its place is no trap.
        let best_nearby: Vec<_> = ground
            .spots
            .values()
            .map(|(feet, footing)| ground.best_near(*feet).unwrap_or(*footing))
            .collect();
        for (spot, footing) in ground.spots.values_mut().zip(best_nearby) {
            spot.1 = footing;
        }
        ground
    }

    /// `other` is from another search of the same level.
    pub(super) fn add_what_it_lacks_of(&mut self, other: &Self) {
        let is_lacking = |feet: Vec2, footing: Footing| match self.best_near(feet) {
            Some(known) => known == Footing::NeedsGlitch && footing < known,
            None => true,
        };
        let lacking: Vec<_> =
            other.spots.iter().filter(|(_, (feet, footing))| is_lacking(*feet, *footing)).collect();
        self.spots.extend(lacking);
    }

    fn key(&self, feet: Vec2) -> [i32; 2] {
        [feet.y, feet.x].map(|value| (value / self.cell_px).round().clamp(-1e9, 1e9) as i32)
    }

    pub(super) fn best_near(&self, feet: Vec2) -> Option<Footing> {
        let [row, col] = self.key(feet);
        let rows = (row + 1 - NEAR_CELLS..row + NEAR_CELLS)
            .flat_map(|row| self.spots.range([row, col - NEAR_CELLS]..=[row, col + NEAR_CELLS]));
        rows.map(|(_, (_, footing))| *footing).min()
    }

    /// The middle of the feet at each spot that takes no glitch to get to.
    pub(crate) fn feet(&self) -> impl Iterator<Item = Vec2> {
        self.spots.values().filter(|(_, footing)| *footing != Footing::NeedsGlitch).map(|(feet, _)| *feet)
    }

    pub(super) fn has(&self, wanted: Footing) -> bool {
        self.spots.values().any(|(_, footing)| *footing == wanted)
    }

    pub(crate) fn stands(&self) -> Vec<Stand> {
        self.joined(self.spots.values().copied())
    }

    /// What is a trap here, and is none in `other`.
    pub(super) fn traps_not_in(&self, other: &Self) -> Vec<Stand> {
        let in_other = |feet: Vec2| match other.spots.get(&other.key(feet)) {
            Some((_, footing)) => Some(*footing),
            None => other.best_near(feet),
        };
        let is_one = |(feet, footing): &(Vec2, Footing)| {
            *footing == Footing::Trapped && in_other(*feet) == Some(Footing::Free)
        };
        self.joined(self.spots.values().copied().filter(is_one))
    }

    /// What can be stood on here with no glitch, and not in `other`.
    pub(crate) fn not_in(&self, other: &Self) -> Vec<Stand> {
        let is_missing =
            |feet: &Vec2| other.best_near(*feet).is_none_or(|footing| footing == Footing::NeedsGlitch);
        self.joined(self.feet().filter(is_missing).map(|feet| (feet, Footing::Free)))
    }

    fn joined(&self, spots: impl Iterator<Item = (Vec2, Footing)>) -> Vec<Stand> {
        let mut stands: Vec<Stand> = Vec::new();
        for (feet, footing) in spots {
            let goes_on = |last: &&mut Stand| {
                last.footing == footing
                    && (last.y - feet.y).abs() < self.cell_px / 8.0
                    && (0.0..=NEAR_CELLS as f32 * self.cell_px).contains(&(feet.x - last.x[1]))
            };
            match stands.last_mut().filter(goes_on) {
                Some(last) => last.x[1] = feet.x,
                None => stands.push(Stand { x: [feet.x; 2], y: feet.y, footing }),
            }
        }
        stands
    }
}

impl Stand {
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::new(Vec2::new(self.x[0], self.y), Vec2::new(self.x[1], self.y))
    }
}

/// Gathers stands that are within `gap` of one another into places, in reading order.
pub(crate) fn places<'a>(stands: impl IntoIterator<Item = &'a Stand>, gap: f32) -> Vec<Aabb> {
    let mut places: Vec<Aabb> = Vec::new();
    for stand in stands {
        let mut joined = stand.bounds();
        while let Some(at) = places.iter().position(|place| place.grown(gap).touches(&joined)) {
            joined = joined.union(&places.swap_remove(at));
        }
        places.push(joined);
    }
    places.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(a.min.y.total_cmp(&b.min.y)));
    places
}
