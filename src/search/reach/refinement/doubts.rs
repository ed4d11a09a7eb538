//! The places that a coarse search did not get to, and that a fine one might.

use rstar::primitives::Rectangle;
use rstar::{AABB, RTree};

use super::range::{FlightRange, JumpLimits};
use crate::geom::Aabb;
use crate::search::reach::lattice::State;

/// Each is an area that the body's corner would have to get into.
pub(in crate::search::reach) struct Doubts<'a> {
    jump_limits: JumpLimits<'a>,
    areas: RTree<Rectangle<[f32; 2]>>,
    lowest_y: f32,
}

impl<'a> Doubts<'a> {
    pub(super) fn new(jump_limits: JumpLimits<'a>, areas: &[Aabb]) -> Self {
        let rectangles = areas.iter().map(rectangle_of).collect();
        let lowest_y = areas.iter().map(|area| area.max.y).fold(f32::MIN, f32::max);
        Self { jump_limits, areas: RTree::bulk_load(rectangles), lowest_y }
    }

    pub(super) fn has(&self, area: &Aabb) -> bool {
        self.areas.contains(&rectangle_of(area))
    }

    /// Whether a flight from this state might get to one.
    pub(in crate::search::reach) fn concern(&self, state: &State) -> bool {
        self.are_within(&self.jump_limits.range_from(state))
    }

    pub(super) fn are_within(&self, range: &FlightRange) -> bool {
        let Some(widest) = range.down_to(self.lowest_y) else { return false };
        let envelope = AABB::from_corners(widest.min.to_array(), widest.max.to_array());
        self.areas.locate_in_envelope_intersecting(envelope).any(|rectangle| {
            let area = Aabb::new(rectangle.lower().into(), rectangle.upper().into());
            range.down_to(area.max.y).is_some_and(|covered| covered.touches(&area))
        })
    }
}

fn rectangle_of(area: &Aabb) -> Rectangle<[f32; 2]> {
    Rectangle::from_corners(area.min.to_array(), area.max.to_array())
}
