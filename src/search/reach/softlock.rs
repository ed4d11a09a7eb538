//! Places that are a dead end only for a body that has left a key behind.

use std::collections::BTreeSet;

use super::graph::{Graph, Hit};
use super::ground::{self, Footing, Ground};
use super::lattice::Lattice;
use super::mender::{Mender, legs_to};
use super::{Goal, Route};
use crate::diagnostic::{Result, quoted};
use crate::geom::Aabb;
use crate::physics::KeyRing;

const MOST_RINGS: usize = 40;

#[derive(Debug, PartialEq)]
pub(crate) struct Softlock {
    /// Around the ground that it is stuck on.
    pub area: Aabb,
    /// With these, it would not be.
    pub missing_keys: Vec<String>,
    /// Into it.
    pub route: Option<Route>,
}

impl Softlock {
    /// ``without the key `red` ``.
    pub(crate) fn condition(&self) -> String {
        let names: Vec<String> = self.missing_keys.iter().map(|name| quoted(name)).collect();
        format!("without the {} {}", if names.len() == 1 { "key" } else { "keys" }, names.join(" and "))
    }
}

pub(super) fn softlocks(
    lattice: &Lattice,
    graph: &Graph,
    ways_out: &[u32],
    mender: Mender<'_>,
) -> Result<Vec<Softlock>> {
    let arena = mender.arena;
    let keys = arena.level().terrain.keys();
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let size = arena.settings().body_size();
    let rings: BTreeSet<(u32, KeyRing)> =
        graph.nodes.iter().map(|node| (node.keys.count(), node.keys)).collect();
    let ground_with = |ring: KeyRing| {
        Ground::of_nodes(graph, Some(ways_out), size, lattice.cell_px, |node| node.keys == ring)
    };
    let grounds: Vec<(KeyRing, Ground)> =
        rings.iter().take(MOST_RINGS).map(|(_, ring)| (*ring, ground_with(*ring))).collect();
    let mut found: Vec<Softlock> = Vec::new();
    for ((ring, without), (fuller, with)) in
        grounds.iter().flat_map(|poorer| grounds.iter().map(move |richer| (poorer, richer)))
    {
        let lacking = keys.iter().filter(|key| fuller.holds(key) && !ring.holds(key));
        let missing_keys: Vec<String> = lacking.map(|key| key.name.clone()).collect();
        if missing_keys.is_empty() {
            continue;
        }
        for area in ground::places(&without.traps_not_in(with), 16.0 * lattice.cell_px) {
            if found.iter().any(|known| known.area.grown(size.x).touches(&area)) {
                continue;
            }
            let is_stuck_there = |at: &usize| {
                let node = &graph.nodes[*at];
                let feet = ground::feet_of(node.position, size);
                node.is_standing
                    && node.keys == *ring
                    && area.grown(1.0).contains(feet)
                    && without.best_near(feet) == Some(Footing::Trapped)
            };
            let Some(node) = (0..graph.nodes.len()).find(is_stuck_there) else { continue };
            let goal = Goal::point(graph.nodes[node].position + size / 2.0);
            let route = mender.route_along(legs_to(Hit::at(node), lattice, graph), &goal)?;
            found.push(Softlock { area, missing_keys: missing_keys.clone(), route });
        }
    }
    Ok(found)
}
