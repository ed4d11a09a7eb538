//! Keys to velocity. The same code drives every engine.

use glam::Vec2;

use super::settings::{Controller, JumpOn};
use super::{Body, Happening, Keys, Settings, Support, Surroundings, assists, dash};
use crate::geom::Aabb;

/// Below this many pixels a second, braking ends in a stop and not in ever smaller numbers.
const STANDSTILL: f32 = 1e-3;

/// What the vertical keys did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VerticalMove {
    None,
    Jump,
    DropThrough,
    Climb,
    /// A dash holds it level.
    Dash,
}

/// `shapes_flight` is [`assists::shapes_flight`], asked once for all the bodies.
#[inline(always)]
pub(super) fn control(
    body: &mut Body,
    keys: Keys,
    dt: f32,
    shapes_flight: bool,
    around: &Surroundings<'_>,
) -> VerticalMove {
    let settings = around.settings;
    if settings.dash_speed > 0.0 && dash::takes_over(body, keys, dt, settings) {
        return VerticalMove::Dash;
    }
    let is_classic = settings.controller == Controller::Classic;
    let direction = f32::from(keys.holds(Keys::RIGHT)) - f32::from(keys.holds(Keys::LEFT));
    body.velocity.x = if is_classic {
        classic_run(body.velocity.x, keys, settings)
    } else {
        run(body, direction, dt, settings)
    };

    let repeats = settings.jump_on == JumpOn::Hold && body.is_grounded();
    let is_new_jump = keys.holds(Keys::JUMP) && (!body.was_jump_held || repeats);
    body.was_jump_held = keys.holds(Keys::JUMP);
    let vertical_move = if is_new_jump && keys.holds(Keys::DOWN) && body.support == Support::OneWay {
        body.dropping_from = Some(body.bounds().max.y);
        body.assists = Default::default();
        VerticalMove::DropThrough
    } else if (is_classic && is_new_jump)
        || (!is_classic && assists::takes_off(body, is_new_jump, dt, around))
    {
        body.velocity.y = -settings.jump_speed;
        body.is_climbing = false;
        body.happenings.insert(Happening::Jumped);
        VerticalMove::Jump
    } else if (body.is_climbing || keys.holds(Keys::UP) != keys.holds(Keys::DOWN))
        && climb(body, keys, dt, around)
    {
        VerticalMove::Climb
    } else {
        VerticalMove::None
    };
    if !is_classic {
        if vertical_move != VerticalMove::Jump {
            assists::shape_jump(body, keys, dt, settings);
        }
        if shapes_flight {
            assists::shape_fall(body, direction, dt, around);
            assists::correct_corner(body, dt, around);
        }
    }
    vertical_move
}

/// The second rule undoes part of the first, so left is slower than right. That is the classic fault.
#[inline]
fn classic_run(vx: f32, keys: Keys, settings: &Settings) -> f32 {
    let vx = if keys.holds(Keys::LEFT) { -settings.run_speed } else { vx * settings.friction };
    if keys.holds(Keys::RIGHT) { settings.run_speed } else { vx * settings.friction }
}

#[inline]
fn run(body: &mut Body, direction: f32, dt: f32, settings: &Settings) -> f32 {
    match assists::eased_speed(body, direction, dt, settings) {
        Some(vx) => vx,
        None if direction != 0.0 => direction * settings.run_speed,
        None if body.velocity.x.abs() < STANDSTILL => 0.0,
        None => body.velocity.x * libm::powf(settings.friction, dt * 60.0),
    }
}

/// Takes hold of a ladder, moves along it or lets go. Returns whether the body is on one.
#[inline(never)]
fn climb(body: &mut Body, keys: Keys, dt: f32, around: &Surroundings<'_>) -> bool {
    let up = keys.holds(Keys::UP);
    let down = keys.holds(Keys::DOWN);
    let speed = around.settings.climb_speed;
    let bounds = body.bounds();
    let margin = around.contact_margin(&bounds);
    let inner = bounds.shrunk(margin);
    let is_descending = down && !up;
    // Reaching just below the feet finds the ladder whose top the body stands on.
    let reach = Aabb::new(inner.min, inner.max + Vec2::Y * if is_descending { 3.0 * margin } else { 0.0 });
    let is_at_ladder = around.ladder_top_in(&reach).is_some();
    let is_at_foot = body.support == Support::Solid && (down || !up);
    // Without this, a jump from a ladder with up still held would end at once.
    let is_leaping = !body.is_climbing && body.velocity.y < -speed;

    let was_climbing = std::mem::replace(&mut body.is_climbing, is_at_ladder && !is_at_foot && !is_leaping);
    if !body.is_climbing {
        if was_climbing {
            body.velocity.y = body.velocity.y.max(0.0);
        }
        return false;
    }
    body.velocity.y = if is_descending {
        speed
    } else if up && !down {
        // Slowing for the last step leaves the feet on the ladder's top, with no hop.
        let ahead = Aabb::new(inner.min - Vec2::Y * speed * dt, inner.max);
        -around.ladder_top_in(&ahead).map_or(speed, |top| speed.min((bounds.max.y - top) / dt))
    } else {
        0.0
    };
    true
}
