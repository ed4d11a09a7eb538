//! Sliding a box along one axis until something stops it. Platforms move bodies this way under any engine.

use glam::Vec2;

use super::Body;
use super::{Axis, Kinds, Obstacle, STEEPEST_GROUND, Surroundings};
use crate::geom::{Aabb, Shape, just_before};

/// Enough to place a body within a thousandth of the move.
const BISECTIONS: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Slider<'a> {
    around: Surroundings<'a>,
    size: Vec2,
    clearance_px: f32,
    /// The id of the mechanism that does the moving, whose own pieces are not in the way.
    mover: Option<u32>,
}

pub(super) struct Slid {
    pub corner: Vec2,
    pub is_blocked: bool,
}

/// How much of `by` a box can go before it overlaps the shape. The box is clear of it at the start.
pub(super) fn free_share(shape: &Shape, from: &Aabb, by: Vec2) -> f32 {
    let mut free = 0.0_f32;
    let mut blocked = 1.0;
    for _ in 0..BISECTIONS {
        let share = free.midpoint(blocked);
        if shape.overlaps(&from.union(&from.translated(by * share))) {
            blocked = share;
        } else {
            free = share;
        }
    }
    free
}

/// The corner, along one axis, of a box of this length that lies against the near face of `bounds`.
pub(super) fn against(bounds: &Aabb, axis: Axis, is_forward: bool, length: f32) -> f32 {
    let along = axis.along();
    if is_forward { just_before(bounds.min[along], length) } else { bounds.max[along] }
}

impl<'a> Slider<'a> {
    pub(super) fn of(body: &Body, around: Surroundings<'a>, mover: Option<u32>) -> Self {
        Self { around, size: body.collider.size(), clearance_px: body.clearance_px(), mover }
    }

    /// Sideways, it goes up any slope that could be walked.
    pub(super) fn slide(self, from: Vec2, axis: Axis, to: f32) -> Slid {
        let target: Vec2 = axis.pair(to, from[axis.across()]);
        let Some((stop, is_on_a_slant)) = self.first_stop(from, axis, target) else {
            return Slid { corner: target, is_blocked: false };
        };
        if is_on_a_slant
            && axis == Axis::X
            && let Some(corner) = self.up_the_slope(from, target)
        {
            return Slid { corner, is_blocked: false };
        }
        Slid { corner: axis.pair(stop, from[axis.across()]), is_blocked: true }
    }

    fn first_stop(self, from: Vec2, axis: Axis, target: Vec2) -> Option<(f32, bool)> {
        let along = axis.along();
        let by = target - from;
        let is_forward = by[along] > 0.0;
        let bounds = Aabb::from_min_size(from, self.size);
        let margin = self.around.contact_margin(&bounds);
        let core = bounds.shrunk(margin);
        let mut swept = core.union(&core.translated(by));
        if is_forward {
            swept.max[along] = target[along] + self.size[along];
        } else {
            swept.min[along] = target[along];
        }
        let kinds = if axis == Axis::Y && is_forward { Kinds::GROUND } else { Kinds::WALLS };
        let mut nearest: Option<(f32, bool)> = None;
        self.around.for_each_near(&swept, kinds, |obstacle, shape| {
            if self.is_the_mover(&obstacle) || !shape.overlaps(&swept) || shape.overlaps(&core) {
                return;
            }
            let stop = match shape.as_rect() {
                Some(rect) => against(&rect.grown(self.clearance_px), axis, is_forward, self.size[along]),
                None => from[along] + by[along] * free_share(shape, &core, by) - margin.copysign(by[along]),
            };
            // A body that already rests within the margin is not sent back.
            let stop = if is_forward { stop.max(from[along]) } else { stop.min(from[along]) };
            if nearest.is_none_or(|(best, _)| (stop < best) == is_forward) {
                nearest = Some((stop, shape.as_rect().is_none()));
            }
        });
        nearest
    }

    fn is_the_mover(self, obstacle: &Obstacle) -> bool {
        self.mover.is_some() && self.around.mechanism_of(obstacle).map(|mechanism| mechanism.id) == self.mover
    }

    fn up_the_slope(self, from: Vec2, target: Vec2) -> Option<Vec2> {
        let bounds = Aabb::from_min_size(target, self.size);
        let rise = (target.x - from.x).abs() * STEEPEST_GROUND + self.around.contact_margin(&bounds);
        let soles = Aabb::new(bounds.min.with_y(bounds.max.y - rise), bounds.max);
        let (ground, _) = self.around.ground_within(&soles)?;
        let corner = target.with_y(just_before(ground, self.size.y));
        self.around.has_room_for(&Aabb::from_min_size(corner, self.size)).then_some(corner)
    }
}
