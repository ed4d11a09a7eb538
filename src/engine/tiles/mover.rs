//! One step of the tile solver. With every switch at its first value it is the classic rule, bit for bit.

use std::convert::Infallible;

use glam::Vec2;

use super::probe::Prober;
use super::ramps;
use super::resolved::Resolved;
use super::shortcut::{Shortcut, Switches};
use crate::geom::Aabb;
use crate::physics::settings::{AxisOrder, SpeedLimit};
use crate::physics::{
    Axis, Body, Happening, Motion, Mover, Operation, Sink, Support, Surroundings, limit_speed,
    rounding_slack, set_support,
};

/// No position goes past this, so that no finite speed can make one infinite.
const FARTHEST_PX: f32 = 1e12;

pub(crate) struct TileMover;

impl Mover for TileMover {
    type Error = Infallible;

    fn advance(
        &mut self,
        bodies: &mut [Body],
        around: Surroundings<'_>,
        dt: f32,
        motions: &mut Vec<Motion>,
        sink: &mut impl Sink,
    ) -> Result<(), Infallible> {
        let around = &around;
        macro_rules! advance_all {
            ($shortcut:expr) => {
                for (index, body) in bodies.iter_mut().enumerate().filter(|(_, body)| body.is_moved()) {
                    motions.push(advance_body(index, body, around, $shortcut, dt, sink));
                }
            };
        }
        let shortcut = if sink.is_listening() { None } else { Shortcut::new(around) };
        match shortcut {
            Some(quick) if quick.switches == Switches::CLASSIC => {
                advance_all!(Some(quick.with(Switches::CLASSIC)))
            }
            Some(quick) if quick.switches == Switches::ROBUST => {
                advance_all!(Some(quick.with(Switches::ROBUST)))
            }
            other => advance_all!(other),
        }
        Ok(())
    }
}

#[inline(always)]
fn advance_body(
    index: usize,
    body: &mut Body,
    around: &Surroundings<'_>,
    shortcut: Option<Shortcut<'_>>,
    dt: f32,
    sink: &mut impl Sink,
) -> Motion {
    let settings = around.settings;
    let weight = settings.gravity * body.gravity_factor() * body.mass;
    let before = body.velocity;
    let force = body.force + Vec2::new(0.0, weight);
    let acceleration = if body.mass == 1.0 {
        force
    } else {
        std::hint::cold_path();
        force / body.mass
    };
    body.velocity += acceleration * dt;
    sink.note(index, || Operation::Accelerated { acceleration, dt, before, after: body.velocity });
    if settings.speed_limit == SpeedLimit::BeforeMove {
        limit_speed(index, body, settings, sink);
    }

    let from = body.position;
    let intended = within_reach(body.velocity * dt);
    sink.note(index, || Operation::Intended {
        from: body.bounds(),
        velocity: body.velocity,
        dt,
        by: intended,
    });
    let size = body.collider.size();
    let passes_one_ways = body.passes_one_ways();
    if let Some(shortcut) = shortcut
        && let Some(resolved) = shortcut.resolve(from, size, intended)
    {
        commit(index, body, resolved, intended, around, sink);
    } else {
        probe_and_commit(index, body, intended, around, sink);
    }
    Motion {
        body: index as u32,
        from,
        size,
        intended,
        to: body.position,
        fall_after_a_stop: 0.0,
        was_pushed: false,
        passes_one_ways,
    }
}

#[inline(never)]
fn probe_and_commit(
    index: usize,
    body: &mut Body,
    intended: Vec2,
    around: &Surroundings<'_>,
    sink: &mut impl Sink,
) {
    let resolved = resolve(index, body, around, intended, sink);
    commit(index, body, resolved, intended, around, sink);
}

#[inline(always)]
fn commit(
    index: usize,
    body: &mut Body,
    mut resolved: Resolved,
    intended: Vec2,
    around: &Surroundings<'_>,
    sink: &mut impl Sink,
) {
    let settings = around.settings;
    if intended.y == 0.0 && resolved.support == Support::None {
        resolved.support = support_under(&Body { position: resolved.position, ..*body }, *around);
    }

    body.position = within_reach(resolved.position);
    if resolved.is_stopped[0] {
        body.velocity.x = 0.0;
        body.happenings.insert(Happening::HitWall);
    }
    if resolved.is_stopped[1] {
        body.velocity.y = 0.0;
        if intended.y < 0.0 {
            body.happenings.insert(Happening::HitCeiling);
        }
    }
    set_support(body, resolved.support);
    if let Some(level) = body.dropping_from
        && (resolved.support == Support::Solid
            || (body.bounds().max.y - level).abs() > 2.0 * rounding_slack(&body.bounds()))
    {
        body.dropping_from = None;
    }
    if settings.anchor_drift {
        let by = body.position - body.anchor_position();
        body.position += by;
        sink.note(index, || Operation::Drifted { by });
    }
    limit_speed(index, body, settings, sink);
}

/// A test and a branch, so that the usual case adds nothing to the step's chain of sums.
#[inline(always)]
fn within_reach(vector: Vec2) -> Vec2 {
    if vector.x.abs() + vector.y.abs() <= FARTHEST_PX {
        return vector;
    }
    std::hint::cold_path();
    vector.max(Vec2::splat(-FARTHEST_PX)).min(Vec2::splat(FARTHEST_PX))
}

fn resolve(
    index: usize,
    body: &Body,
    &around: &Surroundings<'_>,
    intended: Vec2,
    sink: &mut impl Sink,
) -> Resolved {
    let prober = &mut Prober::new(index, body, around, sink);
    let from = body.position;
    let path = body.bounds().union(&Aabb::from_min_size(from + intended, body.collider.size()));
    if ramps::any_near(around, &path.grown(intended.x.abs() + 1.0)) {
        return ramps::resolve(prober, body, intended);
    }
    let order = prober.around.settings.axis_order;
    let ((x, stop_x), (y, stop_y));
    if order == AxisOrder::YThenX {
        (y, stop_y) = along(prober, Axis::Y, from, intended.y);
        (x, stop_x) = along(prober, Axis::X, from.with_y(y), intended.x);
    } else {
        (x, stop_x) = along(prober, Axis::X, from, intended.x);
        (y, stop_y) = along(
            prober,
            Axis::Y,
            if order == AxisOrder::XThenY { from.with_x(x) } else { from },
            intended.y,
        );
    }
    let support = if intended.y > 0.0 { stop_y.unwrap_or_default() } else { Default::default() };
    Resolved { position: Vec2::new(x, y), is_stopped: [stop_x.is_some(), stop_y.is_some()], support }
}

/// Where the box ends on this axis, and what kind of ground stopped it if any did.
fn along(prober: &mut Prober<'_, impl Sink>, axis: Axis, from: Vec2, by: f32) -> (f32, Option<Support>) {
    let to = from[axis.along()] + by;
    match if by == 0.0 { None } else { prober.travel(axis, from, to, by > 0.0) } {
        Some(stop) => (stop.position, Some(stop.obstacle.support())),
        None => (to, None),
    }
}

#[inline(never)]
pub(super) fn support_under(body: &Body, around: Surroundings<'_>) -> Support {
    Prober::new(0, body, around, &mut ()).support_at(body.position)
}
