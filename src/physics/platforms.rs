//! The first part of a step: the platforms move, and take bodies with them.

use glam::Vec2;

use super::Presence;
use super::sliding::{Slider, against, free_share};
use super::{Axis, Body, Happening, Kinds, Mechanism, Obstacle, PlatformResponse, Ride, Side, Surroundings};
use crate::geom::{Aabb, Shape};

/// An engine that resolves overlaps itself may squeeze a body by this share of its size before it counts as crushed.
pub(crate) const SQUEEZE_SHARE: f32 = 0.2;

/// The level as one step begins, and as it ends.
#[derive(Clone, Copy)]
pub(crate) struct Shift<'a> {
    pub before: Surroundings<'a>,
    pub after: Surroundings<'a>,
    pub dt: f32,
}

/// A moving piece that is near a body, where the step leaves it.
pub(crate) struct NearPlatform<'a> {
    pub obstacle: Obstacle,
    pub shape: Shape,
    pub mechanism: &'a Mechanism,
    pub moved: Vec2,
}

impl<'a> Shift<'a> {
    /// How far a mechanism travels in the step.
    pub(crate) fn travel_of(&self, mechanism: &Mechanism) -> Vec2 {
        match &mechanism.course {
            Some(course) if !course.leaps_between(self.before.state.time_s, self.after.state.time_s) => {
                self.after.offset_of(mechanism) - self.before.offset_of(mechanism)
            }
            _ => Vec2::ZERO,
        }
    }

    /// The moving ground that touches `area` at any time in the step.
    pub(crate) fn platforms_near(&self, area: &Aabb) -> Vec<NearPlatform<'a>> {
        let mut platforms = Vec::new();
        for (layer, contents) in self.after.layers_near(area, Kinds::MOVING) {
            contents.drawn_pieces_near(area, Kinds::MOVING, |index, drawn| {
                let Some(mechanism) = drawn.mechanism.as_deref().filter(|it| it.is_present(self.after.state))
                else {
                    return;
                };
                let Some(piece) = self.after.placed(drawn).filter(|piece| piece.kinds.meets(Kinds::GROUND))
                else {
                    return;
                };
                let Some(shape) = (self.after.contact_model.shape_of)(&piece, Kinds::GROUND) else { return };
                let bounds = shape.bounds();
                let moved = self.travel_of(mechanism);
                if bounds.union(&bounds.translated(-moved)).touches(area) {
                    let obstacle =
                        Obstacle { layer, site: super::Site::Piece(index), kinds: piece.kinds, bounds };
                    platforms.push(NearPlatform { obstacle, shape: shape.into_owned(), mechanism, moved });
                }
            });
        }
        platforms
    }

    /// Carries and pushes a body. Under an engine with kinematic platforms it only works out the carry.
    pub(super) fn apply_to(&self, body: &mut Body) -> Ride {
        let mut ride = Ride::idle(*self.before.state, self.dt, body.position);
        let bounds = body.bounds();
        let reach = bounds.grown(self.before.touching_distance(&bounds));
        let is_near_a_mover = self.before.may_have_movers_in(&reach);
        let is_near = is_near_a_mover || self.before.may_have_pieces_in(&reach, Kinds::SURFACE);
        if is_near
            && body.is_grounded()
            && !body.passes_one_ways()
            && let Some(ground) = ground_under(body, self.before)
        {
            self.carry(body, &ground, &mut ride);
        } else if body.drift_px_s != 0.0 {
            self.drift(body, &mut ride);
        }
        if is_near
            && self.after.state.presence != Presence::None
            && self.after.terrain.kinds.meets(Kinds::MOVING)
        {
            self.push(body, &mut ride);
        }
        if ride.is_crushed {
            body.happenings.insert(Happening::Crushed);
        }
        ride
    }

    fn response(&self) -> PlatformResponse {
        self.after.contact_model.platforms
    }

    fn carry(&self, body: &mut Body, ground: &Obstacle, ride: &mut Ride) {
        let Some(mechanism) = self.before.mechanism_of(ground) else { return };
        let settings = self.after.settings;
        let travel = self.travel_of(mechanism);
        let conveyed = mechanism.conveyor_px_s.unwrap_or(0.0) * self.dt;
        ride.ground = ground.piece_id();
        ride.ground_velocity = (travel + Vec2::X * conveyed) / self.dt;
        if self.response() == PlatformResponse::IsKinematic {
            ride.carried = travel + Vec2::X * conveyed;
            return;
        }
        let slider = Slider::of(body, self.after, Some(mechanism.id));
        let mut corner = body.position;
        let sideways = travel.x + body.whole_steps_of(conveyed);
        if sideways != 0.0 {
            corner = slider.slide(corner, Axis::X, corner.x + sideways).corner;
        }
        let is_followed = if travel.y > 0.0 { settings.ride_down } else { settings.ride_up };
        if travel.y != 0.0 && (is_followed || !self.has_faults()) {
            let height = self.height_on(ground, body, travel.y).unwrap_or(corner.y + travel.y);
            corner = slider.slide(corner, Axis::Y, height).corner;
        }
        ride.carried = corner - body.position;
        body.shift_to(corner);
    }

    /// Whether the engine has the switches for the classic platform faults.
    fn has_faults(&self) -> bool {
        self.after.contact_model.has_platform_switches
    }

    /// Adding the platform's move to the body's would leave the feet a last bit above or inside a level top.
    fn height_on(&self, ground: &Obstacle, body: &Body, travel_y: f32) -> Option<f32> {
        let piece = self.after.placed(self.after.terrain.piece(ground.piece_id()?))?;
        let top = (self.after.contact_model.shape_of)(&piece, Kinds::GROUND)?.bounds().min.y;
        let bounds = body.bounds();
        let rests_on_it = (bounds.max.y + travel_y - top).abs() <= self.after.contact_margin(&bounds);
        (self.response().shoves() && rests_on_it).then(|| body.height_to_stand_on(top))
    }

    /// The sideways speed that it took from a platform lasts until it lands or meets a wall.
    fn drift(&self, body: &mut Body, ride: &mut Ride) {
        if body.is_grounded() || body.is_climbing {
            body.drift_px_s = 0.0;
            return;
        }
        let by = body.drift_px_s * self.dt;
        if self.response() == PlatformResponse::IsKinematic {
            ride.carried.x = by;
            return;
        }
        let slider = Slider::of(body, self.after, None);
        let to = body.position.x + body.whole_steps_of(by);
        let slid = slider.slide(body.position, Axis::X, to);
        if slid.is_blocked {
            body.drift_px_s = 0.0;
        }
        ride.carried = slid.corner - body.position;
        body.shift_to(slid.corner);
    }

    fn push(&self, body: &mut Body, ride: &mut Ride) {
        let start = body.position;
        // One platform may have carried it past another.
        let covered = body.bounds().union(&Aabb::from_min_size(ride.from, body.collider.size()));
        for platform in self.platforms_near(&covered.grown(self.after.touching_distance(&covered))) {
            let position = body.position;
            if !platform.obstacle.kinds.meets(Kinds::WALLS) {
                self.lift(body, &platform, ride);
            } else if self.response().shoves() {
                ride.is_crushed |=
                    self.shove(body, &platform, Axis::X, ride) | self.shove(body, &platform, Axis::Y, ride);
            } else {
                ride.is_crushed |= self.after.settings.crush && self.squeezes(body, &platform);
            }
            if body.position != position || (ride.is_crushed && ride.pusher.is_none()) {
                ride.pusher = platform.obstacle.piece_id();
            }
        }
        ride.pushed = body.position - start;
        // One platform may have pushed it into another that had its turn already.
        if ride.pushed != Vec2::ZERO
            && self.response().shoves()
            && self.after.settings.crush
            && self.after.settings.ride_up
        {
            ride.is_crushed |= !self.after.has_room_for(&body.bounds());
        }
    }

    /// A one-way platform that rises past the feet takes them with it, unless a ceiling is in the way.
    fn lift(&self, body: &mut Body, platform: &NearPlatform<'_>, ride: &Ride) {
        let faces_up =
            platform.obstacle.piece_id().is_some_and(|id| self.after.terrain.piece(id).side == Side::Top);
        let is_switched_off = self.has_faults() && !self.after.settings.ride_up;
        let is_the_engines = self.response() == PlatformResponse::IsKinematic;
        if platform.moved.y >= 0.0 || body.passes_one_ways() || !faces_up || is_switched_off || is_the_engines
        {
            return;
        }
        let bounds = body.bounds();
        let margin = self.after.contact_margin(&bounds);
        let columns = Aabb::new(bounds.min.with_y(f32::MIN), bounds.max.with_y(f32::MAX));
        let Some(top) = platform.shape.top_within(&columns) else { return };
        let feet_before = ride.from.y + bounds.size().y;
        if top < bounds.max.y && feet_before <= top - platform.moved.y + margin {
            let slider = Slider::of(body, self.after, Some(platform.mechanism.id));
            body.shift_to(slider.slide(body.position, Axis::Y, body.height_to_stand_on(top)).corner);
        }
    }

    /// Moves the body out of the way of one axis of a solid's move. Returns whether a wall left it no room.
    fn shove(&self, body: &mut Body, platform: &NearPlatform<'_>, axis: Axis, ride: &Ride) -> bool {
        let settings = self.after.settings;
        let along = axis.along();
        let travel = platform.moved[along];
        let is_forward = travel > 0.0;
        let is_switched_off = self.has_faults() && !settings.ride_up && axis == Axis::Y && !is_forward;
        if travel == 0.0 || is_switched_off {
            return false;
        }
        let bounds = body.bounds();
        let margin = self.after.contact_margin(&bounds);
        // The platform is at its end, so the body is moved the other way to ask about any earlier time.
        let yet_to_travel = if axis == Axis::X { platform.moved * Vec2::Y } else { Vec2::ZERO };
        let displaced = body.position - ride.from;
        let risen = if axis == Axis::X { displaced * Vec2::Y } else { Vec2::ZERO };
        let mut tested = bounds.shrunk(margin).translated(yet_to_travel - risen);
        tested.min[along] = bounds.min[along];
        tested.max[along] = bounds.max[along];
        let by: Vec2 = axis.pair(travel, 0.0);
        let displaced_along: Vec2 = axis.pair(displaced[along], 0.0);
        let at_the_start = tested.translated(by - displaced_along);
        let sweeps = settings.platform_sweep || !self.has_faults();
        let is_met = platform.shape.overlaps(&if sweeps { tested.union(&at_the_start) } else { tested });
        let was_ahead =
            (at_the_start.center()[along] > platform.obstacle.bounds.center()[along]) == is_forward;
        if !is_met || !was_ahead {
            return false;
        }
        let length = bounds.size()[along];
        let clear = match platform.shape.as_rect() {
            Some(rect) if axis == Axis::Y && !is_forward => body.height_to_stand_on(rect.min.y),
            Some(rect) => against(&rect.grown(body.clearance_px()), axis, !is_forward, length),
            None => {
                let closing = by - displaced_along;
                bounds.min[along]
                    + closing[along] * (1.0 - free_share(&platform.shape, &at_the_start, -closing))
            }
        };
        let clear_corner = axis.pair(clear, body.position[axis.across()]);
        if !settings.crush {
            body.shift_to(clear_corner);
            return false;
        }
        let slider = Slider::of(body, self.after, Some(platform.mechanism.id));
        let slid = slider.slide(body.position, axis, clear);
        body.shift_to(slid.corner);
        // Even a last bit of overlap would make the engine throw the body out of one or the other.
        slid.is_blocked && slid.corner[along] != clear
    }

    /// Whether the gap between the platform and a wall has become clearly too small for the body.
    fn squeezes(&self, body: &Body, platform: &NearPlatform<'_>) -> bool {
        let size = body.collider.size();
        let middle = body.bounds().center();
        [Axis::X, Axis::Y].into_iter().any(|axis| {
            let along = axis.along();
            let travel = platform.moved[along];
            let half: Vec2 = axis.pair(0.0, size[axis.across()] * SQUEEZE_SHARE);
            let line = Aabb::new(middle - half, middle + half);
            let ahead: Vec2 = axis.pair(size[along].copysign(travel), 0.0);
            if travel == 0.0 || !platform.shape.overlaps(&line.union(&line.translated(-ahead))) {
                return false;
            }
            let behind_share = free_share(&platform.shape, &line, -ahead);
            let room_needed =
                line.union(&line.translated(ahead * (1.0 - SQUEEZE_SHARE - behind_share).max(0.0)));
            let mut is_blocked = false;
            self.after.for_each_near(&room_needed, Kinds::WALLS, |wall, shape| {
                let is_another =
                    self.after.mechanism_of(&wall).is_none_or(|other| other.id != platform.mechanism.id);
                is_blocked |= is_another && shape.overlaps(&room_needed);
            });
            is_blocked
        })
    }
}

/// What a body stands on, if that moves, conveys or has a grip. Of several grounds, the one under most of its feet counts.
pub(crate) fn ground_under(body: &Body, around: Surroundings<'_>) -> Option<Obstacle> {
    let bounds = body.bounds();
    let reach = around.touching_distance(&bounds);
    let is_round = (around.contact_model.is_round)(body, around.settings);
    let sunk = if is_round { bounds.size().min_element() / 2.0 } else { reach };
    let sunk = sunk.max(bounds.size().min_element() * around.contact_model.sink_share);
    let soles = Aabb::new(bounds.min.with_y(bounds.max.y - sunk), bounds.max + Vec2::Y * reach);
    let mut plain_px = 0.0;
    let mut special_px = 0.0;
    let mut widest: Option<(f32, Obstacle)> = None;
    around.for_each_near(&soles, Kinds::GROUND, |obstacle, shape| {
        let width_px = obstacle.bounds.max.x.min(soles.max.x) - obstacle.bounds.min.x.max(soles.min.x);
        if width_px <= 0.0 || !is_a_floor_in(shape, &soles) {
            return;
        }
        if !obstacle.kinds.meets(Kinds::MOVING.union(Kinds::SURFACE)) {
            plain_px += width_px;
            return;
        }
        special_px += width_px;
        if widest.is_none_or(|(best_px, _)| width_px > best_px) {
            widest = Some((width_px, obstacle));
        }
    });
    if special_px >= plain_px { widest.map(|(_, ground)| ground) } else { None }
}

fn is_a_floor_in(shape: &Shape, soles: &Aabb) -> bool {
    match shape {
        Shape::Rect(rect) => (soles.min.y..=soles.max.y).contains(&rect.min.y),
        _ => shape.top_within(soles).is_some() && shape.overlaps(soles),
    }
}
