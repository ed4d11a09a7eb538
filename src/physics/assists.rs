//! What makes the platformer controller feel forgiving. Every assist is off by default, and each only sets the
//! body's velocity, gravity or position before the step, so they work alike under every engine.

use glam::Vec2;

use super::assist_state::{Assists, Countdown};
use super::{Body, Happening, Keys, Kinds, Settings, Surroundings};
use crate::geom::{Aabb, just_before};

/// The sideways speed under acceleration and braking, or `None` where the plain rule applies.
#[inline(always)]
pub(super) fn eased_speed(body: &mut Body, direction: f32, dt: f32, settings: &Settings) -> Option<f32> {
    let vx = body.velocity.x;
    if body.assists.steering_lock.tick(dt) && !body.is_grounded() {
        return Some(vx);
    }
    let rate = match (direction != 0.0, body.is_grounded() || body.is_climbing) {
        (true, true) => settings.ground_acceleration,
        (true, false) => settings.air_acceleration,
        (false, true) => settings.ground_braking,
        (false, false) => settings.air_braking,
    };
    let wanted = direction * settings.run_speed;
    let most = rate * dt;
    (rate > 0.0).then(|| if (wanted - vx).abs() <= most { wanted } else { vx + most.copysign(wanted - vx) })
}

/// Decides whether the body jumps in this step, by a press or through an assist.
#[inline(always)]
pub(super) fn takes_off(body: &mut Body, is_pressed: bool, dt: f32, around: &Surroundings<'_>) -> bool {
    let settings = around.settings;
    let has_footing = body.is_grounded() || body.is_climbing;
    let is_buffered = body.assists.buffer.tick(dt);
    let is_in_coyote_time = body.assists.coyote.tick(dt) && body.dropping_from.is_none();
    if has_footing {
        body.assists.coyote = Countdown(settings.coyote_time);
        body.assists.air_jumps_used = 0;
    }
    if !is_pressed && !is_buffered {
        return false;
    }
    answer_press(body, is_pressed, is_in_coyote_time, around)
}

#[inline(never)]
fn answer_press(
    body: &mut Body,
    is_pressed: bool,
    is_in_coyote_time: bool,
    around: &Surroundings<'_>,
) -> bool {
    let settings = around.settings;
    let has_footing = body.is_grounded() || body.is_climbing;
    let assist = match wall_to_jump_off(body, around) {
        _ if has_footing => None,
        _ if is_in_coyote_time => Some(Happening::CoyoteJump),
        Some(side) => {
            body.velocity.x = -side * settings.wall_jump_speed;
            body.assists.steering_lock = Countdown(settings.wall_jump_lock);
            Some(Happening::WallJump)
        }
        None if is_pressed && f32::from(body.assists.air_jumps_used) < settings.air_jumps => {
            body.assists.air_jumps_used = body.assists.air_jumps_used.saturating_add(1);
            Some(Happening::AirJump)
        }
        None => {
            if is_pressed {
                body.assists.buffer = Countdown(settings.jump_buffer);
            }
            return false;
        }
    };
    body.happenings.extend(assist);
    if !is_pressed {
        body.happenings.insert(Happening::BufferedJump);
    }
    let hold = Countdown(settings.jump_hold_time);
    let spent = Countdown::default();
    body.assists = Assists { coyote: spent, buffer: spent, hold, is_jumping: true, ..body.assists };
    true
}

/// Variable height: holding the key keeps the speed up, and letting go cuts it.
#[inline(always)]
pub(super) fn shape_jump(body: &mut Body, keys: Keys, dt: f32, settings: &Settings) {
    body.assists.is_jumping &= body.velocity.y < 0.0 && !body.is_climbing;
    if !body.assists.is_jumping {
        return;
    }
    if !keys.holds(Keys::JUMP) {
        body.assists.is_jumping = false;
        if settings.jump_cut < 1.0 {
            body.velocity.y *= settings.jump_cut;
            body.happenings.insert(Happening::JumpCut);
        }
    } else if body.assists.hold.tick(dt) {
        body.velocity.y = body.velocity.y.min(-settings.jump_speed);
    }
}

/// Whether [`shape_fall`] or [`correct_corner`] can do anything.
pub(super) fn shapes_flight(settings: &Settings) -> bool {
    [settings.apex_gravity, settings.fall_gravity] != [1.0; 2]
        || [settings.wall_slide_speed, settings.max_fall_speed, settings.corner_correction] != [0.0; 3]
}

/// Sets this step's share of gravity, and holds a fall to its limit.
pub(super) fn shape_fall(body: &mut Body, direction: f32, dt: f32, around: &Surroundings<'_>) {
    let settings = around.settings;
    if body.is_grounded() || body.is_climbing {
        return;
    }
    if settings.apex_gravity != 1.0 && body.velocity.y.abs() < settings.apex_speed {
        body.gravity_share = settings.apex_gravity;
        body.happenings.insert(Happening::ApexHang);
    } else if body.velocity.y > 0.0 {
        body.gravity_share = settings.fall_gravity;
    }
    let falling_px_s = body.velocity.y + settings.gravity * body.gravity_factor() * dt;
    // No limit holds back a rise, and looking for a wall is slow.
    if falling_px_s <= 0.0 {
        return;
    }
    let is_sliding =
        settings.wall_slide_speed > 0.0 && direction != 0.0 && is_beside_wall(body, direction, around);
    let (limit, assist) = if is_sliding {
        (settings.wall_slide_speed, Happening::WallSlide)
    } else {
        (settings.max_fall_speed, Happening::FallLimited)
    };
    if limit > 0.0 && falling_px_s > limit {
        body.velocity.y = limit;
        body.gravity_share = 0.0;
        body.happenings.insert(assist);
    }
}

/// Slides a rising body round a ceiling's corner that it would only just hit.
pub(super) fn correct_corner(body: &mut Body, dt: f32, around: &Surroundings<'_>) {
    let limit = around.settings.corner_correction;
    if limit == 0.0 || body.velocity.y >= 0.0 {
        return;
    }
    let bounds = body.bounds();
    let stride = body.velocity * dt;
    let margin = around.contact_margin(&bounds);
    let path = Aabb::new(bounds.min + Vec2::Y * stride.y, bounds.max).shrunk(margin);
    let Some(ceiling) = around.first_overlap(&path, Kinds::WALLS).map(|ceiling| ceiling.bounds) else {
        return;
    };
    let is_clear = |shift: &f32| {
        // Never against the run, which would carry the body straight back under.
        shift.abs() <= limit
            && shift * stride.x >= 0.0
            && around.first_overlap(&path.translated(Vec2::X * *shift), Kinds::WALLS).is_none()
    };
    let shifts = [ceiling.min.x - bounds.max.x, ceiling.max.x - bounds.min.x].into_iter().filter(is_clear);
    if let Some(shift) = shifts.min_by(|a, b| a.abs().total_cmp(&b.abs())) {
        let size = body.collider.size();
        body.position.x = if shift < 0.0 { just_before(ceiling.min.x, size.x) } else { ceiling.max.x };
        let reach = around.contact_model.reach_in_margins;
        if reach > 1.0 {
            // A corner within the engine's reach would still deflect the body.
            body.position.x += (reach * margin).copysign(shift);
        }
        body.happenings.insert(Happening::CornerCorrected);
    }
}

/// The side of a wall that the body could jump off, the left first.
pub(crate) fn wall_to_jump_off(body: &Body, around: &Surroundings<'_>) -> Option<f32> {
    let has_wall_jumps = around.settings.wall_jump_speed > 0.0;
    [-1.0, 1.0].into_iter().find(|side| has_wall_jumps && is_beside_wall(body, *side, around))
}

/// `side` is −1 for the left and 1 for the right.
fn is_beside_wall(body: &Body, side: f32, around: &Surroundings<'_>) -> bool {
    let margin = around.contact_margin(&body.bounds());
    around
        .first_overlap(&body.bounds().shrunk(margin).translated(Vec2::X * side * 3.0 * margin), Kinds::WALLS)
        .is_some()
}
