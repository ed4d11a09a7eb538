//! How far a flight could go at the very most, with nothing in its way.

use glam::Vec2;

use crate::analysis::arena::Arena;
use crate::analysis::reach::lattice::{Lattice, State};
use crate::geom::Aabb;
use crate::physics::{Body, Settings, is_beside_wall};

/// The sums are for smooth motion, and an engine moves in steps.
const SPARE_SHARE: f32 = 1.1;
const SPARE_CELLS: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Athlete<'a> {
    arena: &'a Arena,
    settings: Settings,
    /// The most speed that the ground can lend.
    lent_px_s: f32,
    spare_px: f32,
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

impl<'a> Athlete<'a> {
    pub(super) fn new(arena: &'a Arena, lattice: &Lattice) -> Self {
        let mut lent_px_s: f32 = 0.0;
        for (.., mechanism) in arena.level.terrain.mechanisms() {
            let own_px_s = mechanism.course.as_ref().map_or(0.0, |course| course.top_speed_px_s() as f32);
            lent_px_s = lent_px_s.max(own_px_s + mechanism.conveyor_px_s.unwrap_or(0.0).abs());
        }
        Self { arena, settings: *arena.settings(), lent_px_s, spare_px: SPARE_CELLS * lattice.cell_px }
    }

    /// From the ground, with every jump in the air.
    pub(super) fn highest_jump_px(&self) -> f32 {
        self.ascent(self.settings.jump_speed, true).height_px * (1.0 + self.settings.air_jumps)
            + self.spare_px
    }

    /// How far a body can rise once it has begun to fall.
    pub(super) fn regained_px(&self) -> f32 {
        let jumps = self.settings.air_jumps.ceil() + f32::from(self.keeps_moves_past_a_wall());
        SPARE_SHARE * jumps * self.ascent(self.settings.jump_speed, true).height_px + self.spare_px
    }

    pub(super) fn could_jump_off_a_wall(&self, body: &Body) -> bool {
        let is_on = |side| is_beside_wall(body, side, &self.arena.world.surroundings());
        self.settings.wall_jump_speed > 0.0 && (is_on(-1.0) || is_on(1.0))
    }

    /// If not, any body at a wall is as good as any other there, and a flight need only be followed as far as the wall.
    fn keeps_moves_past_a_wall(&self) -> bool {
        let settings = &self.settings;
        settings.wall_jump_speed > 0.0 && (settings.air_jumps > 0.0 || settings.dash_speed > 0.0)
    }

    pub(super) fn range_from(&self, state: &State) -> FlightRange {
        let settings = &self.settings;
        let body = &state.body;
        let has_footing = state.has_footing(settings);
        let lent_px_s = if has_footing { self.lent_px_s } else { 0.0 };
        let rising_px_s = -body.velocity.y;
        let first = if has_footing {
            self.ascent(rising_px_s.max(settings.jump_speed) + lent_px_s, true)
        } else {
            self.ascent(rising_px_s, body.was_jump_held)
        };
        let jumps_used = if has_footing { 0.0 } else { f32::from(body.assists.air_jumps_used()) };
        // The search goes on afresh from each wall, so one wall jump is enough to allow for.
        let wall_jumps =
            f32::from(self.keeps_moves_past_a_wall() || (!has_footing && self.could_jump_off_a_wall(body)));
        let jumps = (settings.air_jumps.ceil() - jumps_used).max(0.0) + wall_jumps;
        let later = self.ascent(settings.jump_speed, true);
        let dashes = if settings.dash_speed > 0.0 { settings.air_dashes.ceil() + 1.0 } else { 0.0 };
        let fall_limit = if settings.max_fall_speed > 0.0 { settings.max_fall_speed } else { f32::MAX };
        FlightRange {
            from_x: body.position.x,
            top_y: body.position.y
                - SPARE_SHARE * (first.height_px + jumps * later.height_px)
                - self.spare_px,
            aloft_s: first.time_s + jumps * later.time_s + (1.0 + jumps + dashes) * self.hang_s(),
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

    fn ascent(&self, speed: f32, may_be_held: bool) -> Ascent {
        if speed <= 0.0 {
            return Ascent::default();
        }
        let settings = &self.settings;
        let held_s = if may_be_held { settings.jump_hold_time } else { 0.0 };
        let coasting_px = speed * speed / (2.0 * settings.gravity);
        let hanging_px = settings.apex_speed * self.hang_s() / 4.0;
        Ascent {
            height_px: speed * held_s + coasting_px + hanging_px,
            time_s: held_s + speed / settings.gravity,
        }
    }

    /// What a lighter gravity at the apex adds to a flight.
    fn hang_s(&self) -> f32 {
        let settings = &self.settings;
        2.0 * settings.apex_speed / settings.gravity * (1.0 / settings.apex_gravity.clamp(1e-3, 1.0) - 1.0)
    }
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
