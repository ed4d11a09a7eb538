//! How near the body came to what it did not reach.

use glam::Vec2;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::diagnostic::short_pair;
use crate::geom::Aabb;
use crate::search::goal::Goal;
use crate::search::reach::graph::Graph;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Approach {
    pub body: Aabb,
    /// From the body's box to the target's.
    pub gap: Vec2,
}

impl Approach {
    pub(super) fn between(body: Aabb, target: Aabb) -> Self {
        let ahead = (target.min - body.max).max(Vec2::ZERO);
        let behind = (target.max - body.min).min(Vec2::ZERO);
        Self { body, gap: ahead + behind }
    }

    /// `12 px below it, at (40, 96)`.
    pub(crate) fn in_words(&self) -> String {
        let side = |gap: f32, before: &str, after: &str| {
            (gap != 0.0)
                .then(|| format!("{} px {}", gap.abs().ceil(), if gap > 0.0 { before } else { after }))
        };
        let sides = [side(self.gap.x, "left of", "right of"), side(self.gap.y, "above", "below")];
        let sides: Vec<String> = sides.into_iter().flatten().collect();
        let offset = if sides.is_empty() { "beside".to_owned() } else { sides.join(" and ") };
        format!("{offset} it, at {}", short_pair(self.body.center().round()))
    }
}

/// For each goal, the nearest state that takes no glitch to get to.
pub(super) fn closest(graph: &Graph, size: Vec2, goals: &[Goal]) -> Vec<Approach> {
    let clean = graph.clean_nodes();
    // Many states share a place, and differ only in speed.
    let mut seen = FxHashSet::default();
    let corners = clean.iter().map(|node| node.position);
    let corners: Vec<Vec2> = corners.filter(|corner| seen.insert(corner.round().as_ivec2())).collect();
    let nearest = |goal: &Goal| {
        let target = goal.extent();
        let approaches =
            corners.iter().map(|corner| Approach::between(Aabb::from_min_size(*corner, size), target));
        let nearest = approaches.min_by(|a, b| a.gap.length_squared().total_cmp(&b.gap.length_squared()));
        nearest.expect("a search has at least its start")
    };
    goals.par_iter().map(nearest).collect()
}
