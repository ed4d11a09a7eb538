//! Convex outlines against each other. Two points are a segment.

use glam::Vec2;

use super::{Aabb, polygon};

/// The least push that would part `still` from `moving` as that is swept along `by`. It is 0 if they never overlap.
pub(crate) fn depth_along(moving: &[Vec2], by: Vec2, still: &[Vec2]) -> f32 {
    let Some(origin) = moving.first() else { return 0.0 };
    let edges = polygon::edges(moving).chain(polygon::edges(still)).map(|(a, b)| b - a);
    let axes = edges.chain([by]).filter_map(|edge| edge.perp().try_normalize());
    let depth_on = |axis: Vec2| {
        // From a point nearby, so that a level far from the origin loses no digits.
        let span = |points: &[Vec2]| {
            let along = points.iter().map(|point| (*point - *origin).dot(axis));
            along.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)))
        };
        let (low, high) = span(moving);
        let (other_low, other_high) = span(still);
        let travel = by.dot(axis);
        (high + travel.max(0.0) - other_low).min(other_high - low - travel.min(0.0))
    };
    axes.map(depth_on).reduce(f32::min).unwrap_or(0.0).max(0.0)
}

/// The height of the outline's top over this x, and how far that drops for each pixel to the right.
pub(crate) fn top_at(outline: &[Vec2], x: f32) -> Option<(f32, f32)> {
    let spanning =
        polygon::edges(outline).filter(|(a, b)| a.x != b.x && (a.x.min(b.x)..=a.x.max(b.x)).contains(&x));
    let tops = spanning.map(|(a, b)| {
        let slope = (b.y - a.y) / (b.x - a.x);
        (a.y + slope * (x - a.x), slope)
    });
    tops.min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(crate) fn clipped(outline: &[Vec2], area: &Aabb) -> Vec<Vec2> {
    let mut points = outline.to_vec();
    for (axis, edge, inwards) in
        [(0, area.min.x, 1.0), (0, area.max.x, -1.0), (1, area.min.y, 1.0), (1, area.max.y, -1.0)]
    {
        let is_inside = |point: Vec2| (point[axis] - edge) * inwards >= 0.0;
        let mut kept = Vec::new();
        for (a, b) in polygon::edges(&points) {
            kept.extend(is_inside(a).then_some(a));
            if is_inside(a) != is_inside(b) {
                let mut crossing = a + (b - a) * (edge - a[axis]) / (b[axis] - a[axis]);
                crossing[axis] = edge;
                kept.push(crossing);
            }
        }
        points = kept;
    }
    points
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    const SQUARE: Aabb = Aabb::new(Vec2::ZERO, Vec2::splat(10.0));
    const RAMP: [Vec2; 3] = [vec2(0.0, 0.0), vec2(20.0, 10.0), vec2(0.0, 10.0)];

    #[test]
    fn a_depth_is_the_least_push_and_a_sweep_meets_what_neither_end_does() {
        let at = |x: f32, y: f32| SQUARE.translated(vec2(x, y)).corners();
        assert_eq!(depth_along(&at(7.0, 1.0), Vec2::ZERO, &SQUARE.corners()), 3.0);
        assert_eq!(depth_along(&at(10.0, 0.0), Vec2::ZERO, &SQUARE.corners()), 0.0);
        assert_eq!(depth_along(&at(14.0, -4.0), Vec2::ZERO, &RAMP), 0.0);
        let wall = [vec2(20.0, -50.0), vec2(20.0, 50.0)];
        assert_eq!([9.0, 30.0].map(|by| depth_along(&at(0.0, 0.0), Vec2::X * by, &wall)), [0.0, 20.0]);
    }

    #[test]
    fn a_ramp_has_a_top_and_can_be_clipped() {
        assert_eq!((top_at(&RAMP, 8.0), top_at(&RAMP, 21.0)), (Some((4.0, 0.5)), None));
        assert_eq!(polygon::signed_area(&clipped(&RAMP, &SQUARE)).abs(), 75.0);
    }
}
