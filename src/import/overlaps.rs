//! Rooms that cover the same ground.

use crate::diagnostic::{Code, Diagnostic, Severity, quoted, short};
use crate::geom::Aabb;
use crate::map::Map;

const MOST_TOLD: usize = 100;

/// Each pair of indices whose areas overlap, from left to right.
pub(super) fn overlapping_pairs(areas: &[Aabb]) -> impl Iterator<Item = (usize, usize)> + '_ {
    let mut order: Vec<usize> = (0..areas.len()).collect();
    order.sort_by(|a, b| areas[*a].min.x.total_cmp(&areas[*b].min.x));
    (0..order.len()).flat_map(move |at| {
        let first = order[at];
        let within_its_columns =
            order[at + 1..].iter().take_while(|other| areas[**other].min.x < areas[first].max.x);
        let others = within_its_columns.filter(|other| areas[**other].overlaps(&areas[first]));
        others.map(|other| (first.min(*other), first.max(*other))).collect::<Vec<_>>()
    })
}

pub(super) fn findings(map: &Map) -> Vec<Diagnostic> {
    let areas: Vec<Aabb> = map.rooms.iter().map(|room| room.bounds).collect();
    let finding = |(a, b): (usize, usize)| {
        let shared = Aabb::new(areas[a].min.max(areas[b].min), areas[a].max.min(areas[b].max));
        let message = format!(
            "the rooms {} and {} overlap by {}×{} px, and there the colliders of both apply",
            quoted(&map.rooms[a].name),
            quoted(&map.rooms[b].name),
            short(shared.size().x),
            short(shared.size().y),
        );
        // Neighbours often share their outermost cells on purpose.
        let is_a_seam = shared.size().cmple(map.cell_size()).any();
        let severity = if is_a_seam { Severity::Note } else { Severity::Warning };
        Diagnostic::new(Code::RoomsOverlap, message).with_severity(severity).at(shared.center())
    };
    overlapping_pairs(&areas).take(MOST_TOLD).map(finding).collect()
}
