//! Lines to chains. Everything here is in metres with y up, where a chain blocks from the right of its direction.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{Geometry, LINEAR_SLOP_M, PlannedBody};
use crate::geom::polygon;
use crate::physics::Side;
use crate::physics::piece::STEEPEST_GROUND;

/// Chains that block only from `side`, whichever way the line was drawn. Of a closed outline, only the edges
/// that face that way are kept.
pub(super) fn one_sided(points: &[Vec2], is_closed: bool, side: Side) -> Vec<Geometry> {
    let facing = match side {
        Side::Top | Side::Both => Vec2::Y,
        Side::Bottom => Vec2::NEG_Y,
        Side::Left => Vec2::NEG_X,
        Side::Right => Vec2::X,
    };
    let forwards = facing.perp();
    let mut runs: Vec<Vec<Vec2>> = Vec::new();
    if is_closed {
        let mut outline = points.to_vec();
        if polygon::signed_area(&outline) < 0.0 {
            outline.reverse();
        }
        let faces =
            |(a, b): &(Vec2, Vec2)| (*b - *a).dot(forwards) * STEEPEST_GROUND >= (*b - *a).dot(facing).abs();
        // Starting after an edge that is left out keeps a run from being cut where the list wraps.
        let start = polygon::edges(&outline).position(|edge| !faces(&edge)).unwrap_or(0);
        outline.rotate_left(start);
        for (a, b) in polygon::edges(&outline).filter(faces) {
            match runs.last_mut().filter(|run| run.last() == Some(&a)) {
                Some(run) => run.push(b),
                None => runs.push(vec![a, b]),
            }
        }
    } else {
        let progress = |run: &[Vec2]| (run[run.len() - 1] - run[0]).dot(forwards);
        for pair in points.windows(2) {
            match runs.last_mut().filter(|run| progress(run) * progress(pair) >= 0.0) {
                Some(run) => run.push(pair[1]),
                None => runs.push(pair.to_vec()),
            }
        }
        runs.iter_mut().filter(|run| progress(run) < 0.0).for_each(|run| run.reverse());
    }
    runs.iter().filter(|run| run[0] != run[1]).map(|run| with_ghosts(run)).collect()
}

/// Box2D makes no segment between an open chain's outer two points, so each end is carried straight on.
fn with_ghosts(run: &[Vec2]) -> Geometry {
    let beyond = |end: Vec2, inner: Vec2| end + (end - inner).normalize() * 0.5;
    let last = run.len() - 1;
    let points = [&[beyond(run[0], run[1])], run, &[beyond(run[last], run[last - 1])]].concat();
    Geometry::Chain { points, is_loop: false }
}

/// Chains that block from both sides. An open line becomes one loop that goes out and back, so its ends are caps.
pub(super) fn two_sided(points: &[Vec2], is_closed: bool) -> Vec<Geometry> {
    let backwards = || points.iter().rev().copied();
    let loops = match points.len() {
        0 | 1 => Vec::new(),
        3.. if is_closed => vec![points.to_vec(), backwards().collect()],
        count => vec![points.iter().copied().chain(backwards().skip(1).take(count - 2)).collect()],
    };
    loops.into_iter().filter_map(closed_loop).collect()
}

/// Box2D wants at least four points in a loop, so the longest edges are halved until there are.
pub(super) fn closed_loop(mut points: Vec<Vec2>) -> Option<Geometry> {
    while points.len() < 4 {
        let length = |(a, b): (Vec2, Vec2)| a.distance(b);
        let (at, (a, b)) =
            polygon::edges(&points).enumerate().max_by(|p, q| length(p.1).total_cmp(&length(q.1)))?;
        if a.distance(b) < 3.0 * LINEAR_SLOP_M {
            return None;
        }
        points.insert(at + 1, (a + b) / 2.0);
    }
    Some(Geometry::Chain { points, is_loop: true })
}

/// Where one open chain ends on the start of another, each takes its ghost from the other, so the joint is smooth.
pub(super) fn join_ghosts(bodies: &mut [PlannedBody]) {
    let key = |point: Vec2| (point / LINEAR_SLOP_M).round().as_ivec2().to_array();
    let (mut after, mut before) = (BTreeMap::new(), BTreeMap::new());
    for_each_open_chain(bodies, |origin, points| {
        let last = points.len() - 1;
        after.insert(key(origin + points[1]), points[2] - points[1]);
        before.insert(key(origin + points[last - 1]), points[last - 2] - points[last - 1]);
    });
    for_each_open_chain(bodies, |origin, points| {
        let last = points.len() - 1;
        if let Some(step) = before.get(&key(origin + points[1])) {
            points[0] = points[1] + *step;
        }
        if let Some(step) = after.get(&key(origin + points[last - 1])) {
            points[last] = points[last - 1] + *step;
        }
    });
}

fn for_each_open_chain(bodies: &mut [PlannedBody], mut visit: impl FnMut(Vec2, &mut [Vec2])) {
    for body in bodies {
        for fixture in &mut body.fixtures {
            if let Geometry::Chain { points, is_loop: false } = &mut fixture.geometry {
                visit(body.position, points);
            }
        }
    }
}
