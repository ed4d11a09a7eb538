//! The ways in which a platform can wrong a body.

use glam::Vec2;

use crate::geom::Aabb;
use crate::physics::{
    GlitchKind, Kinds, Motion, NearPlatform, Obstacle, Ride, SQUEEZE_SHARE, Shift, Side, Surroundings,
};

pub(super) struct JudgedRide<'a> {
    motion: &'a Motion,
    ride: &'a Ride,
    /// As the step left the level.
    around: Surroundings<'a>,
    platforms: Vec<NearPlatform<'a>>,
    margin: f32,
    /// The body before the platforms moved, after they had, and after its own move.
    before: Aabb,
    ridden: Aabb,
    end: Aabb,
}

impl<'a> JudgedRide<'a> {
    pub(super) fn new(motion: &'a Motion, ride: &'a Ride, around: Surroundings<'a>, blur_px: f32) -> Self {
        let before = Aabb::from_min_size(ride.from, motion.size);
        let ridden = Aabb::from_min_size(motion.from, motion.size);
        let end = Aabb::from_min_size(motion.to, motion.size);
        let covered = before.union(&ridden).union(&end);
        let margin = around.glitch_margin(&covered).max(around.touching_distance(&covered)) + blur_px;
        let shift =
            Shift { before: Surroundings { state: &ride.before, ..around }, after: around, dt: ride.dt };
        Self {
            motion,
            ride,
            around,
            platforms: shift.platforms_near(&covered.grown(margin)),
            margin,
            before,
            ridden,
            end,
        }
    }

    pub(super) fn fault(&self) -> Option<(GlitchKind, Obstacle)> {
        if let Some(wall) = self.wall_pushed_into() {
            return Some((GlitchKind::Embed, wall));
        }
        self.platforms.iter().find_map(|platform| {
            let kind = if self.sinks_into(platform) {
                GlitchKind::Sink
            } else if self.is_left_behind_by(platform) {
                GlitchKind::LeftBehind
            } else if self.is_passed_through_by(platform) {
                GlitchKind::Tunnel
            } else {
                return None;
            };
            Some((kind, platform.obstacle))
        })
    }

    /// An engine that works a body out of a platform over several steps has it this deep in something meanwhile.
    pub(super) fn leeway_px(&self) -> f32 {
        if self.shoves() {
            return 0.0;
        }
        let fastest_px = self.platforms.iter().map(|platform| platform.moved.length()).fold(0.0, f32::max);
        let has_a_solid = self.platforms.iter().any(|platform| platform.obstacle.kinds.meets(Kinds::WALLS));
        let squeeze_px = if has_a_solid { SQUEEZE_SHARE * self.motion.size.min_element() } else { 0.0 };
        fastest_px + squeeze_px
    }

    fn shoves(&self) -> bool {
        self.around.contact_model.platforms.shoves()
    }

    fn wall_pushed_into(&self) -> Option<Obstacle> {
        if self.ride.pushed == Vec2::ZERO {
            return None;
        }
        let wall = self.around.first_overlap(&self.ridden.shrunk(self.margin), Kinds::WALLS)?;
        (wall.piece_id().is_none() || wall.piece_id() != self.ride.pusher).then_some(wall)
    }

    /// How far the feet of this box are below the platform's top. `None` if the box is beside it.
    fn depth_in(&self, platform: &NearPlatform<'_>, body: &Aabb) -> Option<f32> {
        let core = body.shrunk(self.margin);
        let columns = Aabb::new(core.min.with_y(f32::MIN), core.max.with_y(f32::MAX));
        Some(body.max.y - platform.shape.top_within(&columns)?)
    }

    fn sinks_into(&self, platform: &NearPlatform<'_>) -> bool {
        let faces_up =
            platform.obstacle.piece_id().is_some_and(|id| self.around.terrain.piece(id).side == Side::Top);
        if platform.moved.y >= 0.0 || self.motion.passes_one_ways || self.ride.takes_off || !faces_up {
            return false;
        }
        let was_above = self
            .depth_in(platform, &self.before.translated(platform.moved))
            .is_some_and(|depth| depth <= self.margin);
        let lifted = if self.shoves() { &self.ridden } else { &self.end };
        let sunk_px = self.motion.size.min_element() * self.around.contact_model.sink_share;
        let is_inside = self
            .depth_in(platform, lifted)
            .is_some_and(|depth| depth > self.margin + self.leeway_px() + sunk_px);
        was_above && is_inside && !self.has_beside(lifted, Vec2::NEG_Y, Kinds::WALLS)
    }

    fn is_left_behind_by(&self, platform: &NearPlatform<'_>) -> bool {
        let was_ridden = self.ride.ground.is_some() && self.ride.ground == platform.obstacle.piece_id();
        if !was_ridden || platform.moved.y <= 0.0 || self.ride.takes_off || self.motion.intended.y < 0.0 {
            return false;
        }
        let is_above = |body: &Aabb| self.depth_in(platform, body).is_some_and(|depth| depth < -self.margin);
        // A body that walks down a slant, or off a round end, leaves it by its own doing.
        let is_level = platform.shape.as_rect().is_some() || platform.obstacle.bounds.size().y == 0.0;
        let is_held_up = |body: &Aabb| self.has_beside(body, Vec2::Y, Kinds::BLOCKERS);
        is_level
            && is_above(&self.ridden)
            && is_above(&self.end)
            && !is_held_up(&self.ridden)
            && !is_held_up(&self.end)
    }

    /// Seen from the platform, the body crossed it by both L-shaped paths, and neither end is in it.
    fn is_passed_through_by(&self, platform: &NearPlatform<'_>) -> bool {
        let from = self.before.translated(platform.moved).shrunk(self.margin);
        let to = self.ridden.shrunk(self.margin);
        let by = to.min - from.min;
        if !platform.obstacle.kinds.meets(Kinds::WALLS) || by.abs().cmplt(from.size()).all() {
            return false;
        }
        let is_crossed_by_way_of = |corner: Aabb| {
            platform.shape.overlaps(&from.union(&corner)) || platform.shape.overlaps(&corner.union(&to))
        };
        let is_clear_at_both_ends = !platform.shape.overlaps(&from) && !platform.shape.overlaps(&to);
        is_clear_at_both_ends
            && [Vec2::X, Vec2::Y].iter().all(|axis| is_crossed_by_way_of(from.translated(by * *axis)))
    }

    /// Whether something of these kinds lies against the top or the bottom of the box.
    fn has_beside(&self, body: &Aabb, direction: Vec2, kinds: Kinds) -> bool {
        let face = if direction.y < 0.0 { body.min.y } else { body.max.y };
        let slab = Aabb::new(body.min.with_y(face - self.margin), body.max.with_y(face + self.margin));
        self.around.first_overlap(&slab, kinds).is_some()
    }
}
