//! How a log may have begun. Its first row is after a frame, and may hold neither velocity nor footing.

use glam::Vec2;

use crate::engine;
use crate::geom::Aabb;
use crate::physics::{Keys, Kinds, Settings, Surroundings};
use crate::sim::Start;
use crate::source::LoggedFrame;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Beginning {
    pub start: Start,
    /// A position and velocity to impose after the first frame.
    pub placed: Option<(Vec2, Vec2)>,
}

/// The likeliest first. `move_from_rest` is what the first frame does to a body at rest.
pub(super) fn beginnings(
    samples: &[LoggedFrame],
    move_from_rest: Vec2,
    rounding_px: f32,
    around: Surroundings<'_>,
) -> Vec<Beginning> {
    let settings = around.settings;
    let first = &samples[0];
    let dt = first.input.dt;
    let keys = first.input.keys;
    let direction = f32::from(keys.holds(Keys::RIGHT)) - f32::from(keys.holds(Keys::LEFT));
    let fall = Vec2::Y * settings.gravity * dt;
    let running = Vec2::X * direction * settings.run_speed;
    let leap = running + fall - Vec2::Y * if keys.holds(Keys::JUMP) { settings.jump_speed } else { 0.0 };
    let seen = if first.velocity.contains(&None) { first_velocities(samples, settings) } else { Vec::new() };

    let start_at =
        |corner: Vec2| Start { at: Some(unrounded(corner, rounding_px, around)), ..Start::default() };
    let mut beginnings = vec![Beginning { start: start_at(first.position - move_from_rest), placed: None }];
    for guess in [running, running + fall, leap].into_iter().chain(seen) {
        let velocity: Vec2 = [0, 1].map(|axis| first.velocity[axis].unwrap_or(guess[axis])).into();
        let start = start_at(first.position - velocity * dt);
        let places = [Some(first.position), Some(unrounded(first.position, rounding_px, around)), None];
        for beginning in places.map(|place| Beginning { start, placed: place.map(|at| (at, velocity)) }) {
            if !beginnings.contains(&beginning) {
                beginnings.push(beginning);
            }
        }
    }
    beginnings.push(Beginning { start: Start::default(), placed: None });
    beginnings
}

/// Rounding, or the engine's margin, may leave a body just inside a wall or just above the floor that it stood on.
pub(super) fn unrounded(corner: Vec2, rounding_px: f32, around: Surroundings<'_>) -> Vec2 {
    let size = around.settings.body_size();
    let reach = rounding_px.max(1e-3).max(engine::of(around.settings.solver).profile().fidelity_px);
    let bounds = Aabb::from_min_size(corner, size);
    let inner = bounds.shrunk(reach);
    let soles = Aabb::new(Vec2::new(inner.min.x, inner.max.y), Vec2::new(inner.max.x, bounds.max.y + reach));
    let y = around.ground_within(&soles).map_or(corner.y, |(top, _)| top - size.y);
    let x = match around.first_overlap(
        &Aabb::new(inner.min.with_x(bounds.min.x), inner.max.with_x(bounds.max.x)),
        Kinds::WALLS,
    ) {
        Some(wall) if wall.bounds.min.x >= inner.max.x => wall.bounds.min.x - size.x,
        Some(wall) if wall.bounds.max.x <= inner.min.x => wall.bounds.max.x,
        _ => corner.x,
    };
    Vec2::new(x, y)
}

/// Under semi-implicit Euler, y after these frames is `speed * time + gravity * weight`.
fn time_and_weight(frames: &[LoggedFrame]) -> (f64, f64) {
    frames.iter().fold((0.0, 0.0), |(time, weight), sample| {
        let dt = f64::from(sample.input.dt);
        (time + dt, weight + (time + dt) * dt)
    })
}

/// What the velocity may have been after the first row. A longer look ahead is less upset by rounding, and more
/// likely to have met a wall, so several are given: each as measured, and as the nearest that a jump or a fall has.
fn first_velocities(samples: &[LoggedFrame], settings: &Settings) -> Vec<Vec2> {
    let first = &samples[0];
    let mut velocities = Vec::new();
    for ahead in [16, 6, 1].into_iter().filter_map(|frames| samples.get(1..=frames)) {
        let moved = ahead[ahead.len() - 1].position - first.position;
        let (time, weight) = time_and_weight(ahead);
        let vy = ((f64::from(moved.y) - f64::from(settings.gravity) * weight) / time) as f32;
        let coasting = ahead.iter().take_while(|sample| {
            !sample.input.keys.holds(Keys::LEFT) && !sample.input.keys.holds(Keys::RIGHT)
        });
        let (frames, _, coasted_s) = coasting.fold((0, 1.0, 0.0), |(frames, kept, sum), sample| {
            let kept = kept * libm::powf(settings.friction, sample.input.dt * 60.0);
            (frames + 1, kept, sum + kept * sample.input.dt)
        });
        let vx =
            if coasted_s > 0.0 { (samples[frames].position.x - first.position.x) / coasted_s } else { 0.0 };
        let gain = settings.gravity * ahead[0].input.dt;
        let nearest = |from: f32| from + ((vy - from) / gain).round() * gain;
        velocities.extend([nearest(-settings.jump_speed), nearest(0.0), vy].map(|vy| Vec2::new(vx, vy)));
    }
    velocities.retain(|velocity| velocity.is_finite());
    velocities
}
