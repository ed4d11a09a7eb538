//! How far a flight could go at the very most, with nothing in its way.

use glam::Vec2;

use crate::geom::Aabb;
use crate::jump::jump_height;
use crate::physics::{Body, Settings, wall_to_jump_off};
use crate::search::arena::Arena;
use crate::search::reach::lattice::{Lattice, State};

/// The sums are for smooth motion, and an engine moves in steps.
const SPARE_SHARE: f32 = 1.1;
const SPARE_CELLS: f32 = 3.0;
/// Less, since an engine's steps show in a measured jump.
const SPARE_CELLS_ABOVE: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct JumpLimits<'a> {
    arena: &'a Arena,
    settings: Settings,
    /// The most speed that the ground can lend.
    lent_px_s: f32,
    spare_px: f32,
    spare_above_px: f32,
    /// A whole jump, from where it stands or in the air.
    jump: Ascent,
}

/// It is about the body's top-left corner.
pub(super) struct FlightRange {
    from_x: f32,
    pub top_y: f32,
    /// The time that is not spent falling.
    aloft_s: f32,
    /// Each jump or dash in the air begins a fall afresh.
    falls: f32,
    fall_gravity: f32,
    most_fall_px_s: f32,
    sideways_px_s: f32,
    extra_px: f32,
}

#[derive(Clone, Copy, Default)]
struct Ascent {
    height_px: f32,
    time_s: f32,
}

impl<'a> JumpLimits<'a> {
    pub(super) fn new(arena: &'a Arena, lattice: &Lattice) -> Self {
        let mut lent_px_s: f32 = 0.0;
        for (.., mechanism) in arena.level().terrain.mechanisms() {
            let own_px_s = mechanism.course.as_ref().map_or(0.0, |course| course.top_speed_px_s() as f32);
            lent_px_s = lent_px_s.max(own_px_s + mechanism.conveyor_px_s.unwrap_or(0.0).abs());
        }
        let settings = *arena.settings();
        let mut jump = ascent(&settings, settings.jump_speed, settings.jump_hold_time);
        if let Ok(Some(measured_px)) = jump_height(&settings) {
            // A jump in the air may begin a frame sooner or later against gravity.
            jump.height_px = jump.height_px.min(measured_px + settings.jump_speed * settings.frame_time());
        }
        Self {
            arena,
            settings,
            lent_px_s,
            spare_px: SPARE_CELLS * lattice.cell_px,
            spare_above_px: SPARE_CELLS_ABOVE * lattice.cell_px,
            jump,
        }
    }

    /// From the ground, with every jump in the air.
    pub(super) fn highest_jump_px(&self) -> f32 {
        self.jump.height_px * (1.0 + self.settings.air_jumps) + self.spare_px
    }

    /// How far a body can rise once it has begun to fall.
    pub(super) fn regained_px(&self) -> f32 {
        let jumps = self.settings.air_jumps.ceil() + f32::from(self.keeps_moves_past_a_wall());
        jumps * self.jump.height_px + self.spare_above_px
    }

    pub(super) fn could_jump_off_a_wall(&self, body: &Body) -> bool {
        wall_to_jump_off(body, &self.arena.world.surroundings()).is_some()
    }

    /// If not, any body at a wall is as good as any other there, and a flight need only be followed as far as the wall.
    fn keeps_moves_past_a_wall(&self) -> bool {
        let settings = &self.settings;
        settings.wall_jump_speed > 0.0 && (settings.air_jumps > 0.0 || settings.dash_speed > 0.0)
    }

    pub(super) fn range_from(&self, state: &State) -> FlightRange {
        let has_footing = state.has_footing(&self.settings);
        // The search goes on afresh from each wall, so one wall jump is enough to allow for.
        let has_a_wall_jump =
            self.keeps_moves_past_a_wall() || (!has_footing && self.could_jump_off_a_wall(&state.body));
        self.range_of(&state.body, has_footing, has_a_wall_jump)
    }

    /// For a body that has every move left.
    pub(super) fn range_off_a_wall(&self, corner: Vec2) -> FlightRange {
        self.range_of(&Body::player(corner, self.settings.body_size()), false, true)
    }

    fn range_of(&self, body: &Body, has_footing: bool, has_a_wall_jump: bool) -> FlightRange {
        let settings = &self.settings;
        let lent_px_s = if has_footing { self.lent_px_s } else { 0.0 };
        let rising_px_s = -body.velocity.y;
        let first = if !has_footing {
            ascent(settings, rising_px_s, body.assists.hold_left_s())
        } else if lent_px_s > 0.0 || rising_px_s > settings.jump_speed {
            ascent(settings, rising_px_s.max(settings.jump_speed) + lent_px_s, settings.jump_hold_time)
        } else {
            self.jump
        };
        let jumps_used = if has_footing { 0.0 } else { f32::from(body.assists.air_jumps_used()) };
        let wall_jumps = f32::from(has_a_wall_jump);
        let jumps = (settings.air_jumps.ceil() - jumps_used).max(0.0) + wall_jumps;
        let dashes = if settings.dash_speed > 0.0 { settings.air_dashes.ceil() + 1.0 } else { 0.0 };
        let fall_limit = if settings.max_fall_speed > 0.0 { settings.max_fall_speed } else { f32::MAX };
        FlightRange {
            from_x: body.position.x,
            top_y: body.position.y - first.height_px - jumps * self.jump.height_px - self.spare_above_px,
            aloft_s: first.time_s + jumps * self.jump.time_s + (1.0 + jumps + dashes) * hang_s(settings),
            falls: 1.0 + jumps + dashes,
            fall_gravity: settings.gravity * settings.fall_gravity.clamp(1e-3, 1.0),
            most_fall_px_s: fall_limit.min(settings.max_speed).max(1e-3),
            sideways_px_s: settings
                .run_speed
                .max(wall_jumps * settings.wall_jump_speed)
                .max(body.velocity.x.abs())
                + body.drift_px_s.abs()
                + lent_px_s,
            extra_px: dashes * settings.dash_speed * settings.dash_time
                + settings.corner_correction
                + self.spare_px,
        }
    }
}

/// From this upward speed, with the key keeping the jump's speed up for `held_s`.
fn ascent(settings: &Settings, speed: f32, held_s: f32) -> Ascent {
    if speed <= 0.0 {
        return Ascent::default();
    }
    let speed = if held_s > 0.0 { speed.max(settings.jump_speed) } else { speed };
    let coasting_px = speed * speed / (2.0 * settings.gravity);
    let hanging_px = settings.apex_speed * hang_s(settings) / 4.0;
    Ascent {
        height_px: SPARE_SHARE * (speed * held_s + coasting_px + hanging_px),
        time_s: held_s + speed / settings.gravity,
    }
}

/// What a lighter gravity at the apex adds to a flight.
fn hang_s(settings: &Settings) -> f32 {
    2.0 * settings.apex_speed / settings.gravity * (1.0 / settings.apex_gravity.clamp(1e-3, 1.0) - 1.0)
}

impl FlightRange {
    /// All that it may get to down to this height. `None` if it cannot get so high.
    pub(super) fn down_to(&self, y: f32) -> Option<Aabb> {
        let drop_px = y - self.top_y;
        if drop_px < 0.0 {
            return None;
        }
        let falling_s = (2.0 * drop_px * self.falls / self.fall_gravity).sqrt();
        // At its limit a fall takes the whole drop at that speed, and half the time of getting up to it.
        let to_the_limit_s = self.falls * self.most_fall_px_s / self.fall_gravity;
        let limited_s = drop_px / self.most_fall_px_s + to_the_limit_s / 2.0;
        let down_s = if falling_s < to_the_limit_s { falling_s } else { limited_s };
        let aside_px = SPARE_SHARE * self.sideways_px_s * (self.aloft_s + down_s) + self.extra_px;
        Some(Aabb::new(Vec2::new(self.from_x - aside_px, self.top_y), Vec2::new(self.from_x + aside_px, y)))
    }
}
