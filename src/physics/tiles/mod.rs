//! The axis-separated tile solver. With every switch at its first value it is the classic rule, bit for bit.

mod probe;
mod ramps;

use std::convert::Infallible;

use glam::Vec2;

pub(super) use self::probe::just_before;

use self::probe::{Prober, Stop};
use super::settings::{AxisOrder, SpeedLimit};
use super::surroundings::rounding_slack;
use super::world::{Solver, limit_speed, set_support};
use super::{Axis, Body, Happening, Kinds, Motion, Obstacle, Sink, Support, Surroundings, Trace};
use crate::geom::Aabb;

/// No position goes past this, so that no finite speed can make one infinite.
const FARTHEST_PX: f32 = 1e12;

pub(crate) struct TileSolver;

impl Solver for TileSolver {
    type Error = Infallible;

    fn advance(
        &mut self,
        bodies: &mut [Body],
        around: Surroundings<'_>,
        dt: f32,
        motions: &mut Vec<Motion>,
        sink: &mut impl Sink,
    ) -> Result<(), Infallible> {
        for (index, body) in bodies.iter_mut().enumerate().filter(|(_, body)| body.is_moved()) {
            motions.push(advance_body(index, body, around, dt, sink));
        }
        Ok(())
    }
}

#[inline]
fn advance_body(
    index: usize,
    body: &mut Body,
    around: Surroundings<'_>,
    dt: f32,
    sink: &mut impl Sink,
) -> Motion {
    let settings = around.settings;
    let weight = settings.gravity * body.gravity_factor() * body.mass;
    let (before, acceleration) = (body.velocity, (body.force + Vec2::new(0.0, weight)) / body.mass);
    body.velocity += acceleration * dt;
    sink.note(index, || Trace::Accelerated { acceleration, dt, before, after: body.velocity });
    if settings.speed_limit == SpeedLimit::BeforeMove {
        limit_speed(index, body, settings, sink);
    }

    let within_reach = |vector: Vec2| vector.max(Vec2::splat(-FARTHEST_PX)).min(Vec2::splat(FARTHEST_PX));
    let (from, intended) = (body.position, within_reach(body.velocity * dt));
    sink.note(index, || Trace::Intended { from: body.bounds(), velocity: body.velocity, dt, by: intended });
    let outcome = resolve(&mut Prober::new(index, body, around, sink), body, intended);

    body.position = within_reach(outcome.position);
    if outcome.x.is_some() {
        body.velocity.x = 0.0;
        body.happenings.add(Happening::HitWall);
    }
    if outcome.y.is_some() {
        body.velocity.y = 0.0;
        if intended.y < 0.0 {
            body.happenings.add(Happening::HitCeiling);
        }
    }
    set_support(body, outcome.support);
    let bounds = body.bounds();
    let has_left = |level: &mut f32| {
        (bounds.max.y - *level).abs() > 2.0 * rounding_slack(&bounds) || outcome.support == Support::Solid
    };
    body.dropping_from.take_if(has_left);
    if settings.anchor_drift {
        let by = body.position - body.anchor_position();
        body.position += by;
        sink.note(index, || Trace::Drifted { by });
    }
    limit_speed(index, body, settings, sink);
    Motion {
        body: index as u32,
        from,
        size: body.collider.size(),
        intended,
        to: body.position,
        was_pushed: false,
    }
}

struct Outcome {
    position: Vec2,
    x: Option<Stop>,
    y: Option<Stop>,
    support: Support,
}

#[inline]
fn resolve(prober: &mut Prober<'_, impl Sink>, body: &Body, intended: Vec2) -> Outcome {
    let from = body.position;
    let target = from + intended;
    let path = body.bounds().union(&Aabb::from_min_size(target, body.collider.size()));
    let mut outcome = if ramps::any_near(prober.around, &path.grown(intended.x.abs() + 1.0)) {
        ramps::resolve(prober, body, intended)
    } else {
        let order = prober.around.settings.axis_order;
        let mut travel = |axis: Axis, from: Vec2| {
            let (to, by) = (target[axis.along()], intended[axis.along()]);
            let stop = if by == 0.0 { None } else { prober.travel(axis, from, to, by > 0.0) };
            (stop.map_or(to, |stop| stop.position), stop)
        };
        let ((x, stop_x), (y, stop_y)) = match order {
            AxisOrder::Independent => (travel(Axis::X, from), travel(Axis::Y, from)),
            AxisOrder::XThenY => {
                let first = travel(Axis::X, from);
                (first, travel(Axis::Y, from.with_x(first.0)))
            }
            AxisOrder::YThenX => {
                let first = travel(Axis::Y, from);
                (travel(Axis::X, from.with_y(first.0)), first)
            }
        };
        let floor = stop_y.filter(|_| intended.y > 0.0);
        let support = floor.map_or(Support::None, |floor| support_from(&floor.obstacle));
        Outcome { position: Vec2::new(x, y), x: stop_x, y: stop_y, support }
    };
    if intended.y == 0.0 && outcome.support == Support::None {
        outcome.support = prober.support_at(outcome.position);
    }
    outcome
}

pub(super) fn support_under(body: &Body, around: Surroundings<'_>) -> Support {
    Prober::new(0, body, around, &mut ()).support_at(body.position)
}

pub(super) fn support_from(ground: &Obstacle) -> Support {
    if ground.kinds.meets(Kinds::WALLS) { Support::Solid } else { Support::OneWay }
}
