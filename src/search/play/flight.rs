//! What the pilot does in the air.

use glam::Vec2;

use super::hops::{Hop, HopEnd, HopKind};
use super::pilot::{Pilot, TICK_S, key_towards};
use super::style::{HopStyle, between};
use crate::diagnostic::Result;
use crate::physics::{Input, Keys};

const LONGEST_FLIGHT_S: f32 = 10.0;
/// Without getting any higher. A climb, or a run of wall jumps, may go on for as long as it gains.
const LONGEST_STRUGGLE_S: f32 = 1.5;
const TAP_S: f32 = 0.1;

/// All times are from the takeoff.
struct AirTrip {
    takeoff: Vec2,
    jumps_until_s: f32,
    falling_s: f32,
    /// The wall that it is making for, if it jumps off walls.
    wall_side: f32,
    leaves_the_wall_until_s: f32,
    highest_y: f32,
    highest_s: f32,
    is_plain: bool,
    steering: f32,
}

impl Pilot<'_> {
    pub(super) fn fly(&mut self, hop: &Hop, style: &HopStyle) -> Result<()> {
        let gait = self.hops.gait;
        if self.life.keys.holds(Keys::JUMP) {
            self.life.hold(self.life.keys.set(Keys::JUMP, false), 1)?;
        }
        if hop.kind == HopKind::DropThrough {
            self.life.hold_for(Keys::DOWN, TICK_S)?;
        }
        let (began, began_s, takeoff) = (self.life.log.frames, self.life.time_s(), self.life.feet());
        let run_px_s = self.life.speed.x.abs();
        let mut flight = AirTrip {
            takeoff,
            jumps_until_s: style.jump_s,
            falling_s: 0.0,
            wall_side: self.side_of_a_wall(hop),
            leaves_the_wall_until_s: 0.0,
            highest_y: takeoff.y,
            highest_s: 0.0,
            is_plain: style.jump_s >= gait.air_s / 2.0 && self.life.body().is_grounded(),
            steering: 0.0,
        };
        let mut has_left = false;
        loop {
            let now_s = self.life.time_s() - began_s;
            has_left |= !self.life.body().is_grounded();
            if self.life.feet().y < flight.highest_y - 0.5 {
                (flight.highest_y, flight.highest_s) = (self.life.feet().y, now_s);
            }
            let is_down = self.life.body().is_grounded() && (has_left || now_s > flight.highest_s + 0.6);
            let has_touched = matches!(hop.to, HopEnd::Landmark(at) if self.life.has_touched(at, began));
            let is_hanging = now_s > flight.highest_s + LONGEST_STRUGGLE_S + hop.seconds;
            if is_down || has_touched || is_hanging || now_s > LONGEST_FLIGHT_S || self.life.is_over() {
                break;
            }
            self.fly_a_tick(hop, style, &mut flight, now_s)?;
        }
        let top = takeoff.with_y(flight.highest_y - 0.3 * self.map().size.y);
        let has_come_down = self.life.feet().y > flight.highest_y + 1.0;
        if flight.is_plain && has_come_down && self.map().is_clear(takeoff, top) && flight.highest_s > 0.0 {
            self.life.log.jumps.push([takeoff.y - flight.highest_y, flight.highest_s, run_px_s]);
        }
        Ok(())
    }

    fn side_of_a_wall(&mut self, hop: &Hop) -> f32 {
        let feet = self.life.feet() - Vec2::Y * self.hops.gait.jump_px / 2.0;
        let side = (hop.aim.x - feet.x).signum();
        let has_a_wall =
            |side: f32| !self.map().is_clear(feet, feet + Vec2::X * side * self.hops.gait.length_px() * 0.7);
        if !has_a_wall(side) && has_a_wall(-side) { -side } else { side }
    }

    fn fly_a_tick(&mut self, hop: &Hop, style: &HopStyle, flight: &mut AirTrip, now_s: f32) -> Result<()> {
        let gait = self.hops.gait;
        let tricks = style.tricks;
        let feet = self.life.feet();
        let aim = self.aim_of(hop);
        let is_airborne = !self.life.body().is_grounded();
        let is_short =
            feet.y > aim.y - 0.1 * self.map().size.y || (aim.x - feet.x).abs() > 1.5 * self.map().size.x;
        let is_at_a_wall =
            is_airborne && flight.steering != 0.0 && self.life.speed.x.abs() < 0.05 * gait.run_px_s;
        let is_rising = self.life.speed.y < -0.5 * gait.jump_px / gait.air_s;
        flight.falling_s =
            if is_airborne && !is_rising && now_s > TICK_S { flight.falling_s + TICK_S } else { 0.0 };

        let off_a_wall = if is_at_a_wall && !is_rising && now_s > flight.leaves_the_wall_until_s {
            tricks.wall_jump_s
        } else {
            None
        };
        let is_due = tricks.air_jump_s.is_some_and(|delay_s| flight.falling_s > delay_s)
            && now_s >= flight.jumps_until_s.min(gait.air_s);
        if is_short && (off_a_wall.is_some() || is_due) {
            self.life
                .hold(self.life.keys.set(Keys::JUMP, false), usize::from(self.life.keys.holds(Keys::JUMP)))?;
            self.life.hold(self.life.keys | Keys::JUMP, 1)?;
            flight.jumps_until_s = now_s + 0.45 * gait.air_s;
            flight.falling_s = -TICK_S;
            flight.is_plain = false;
            if let Some(away_s) = off_a_wall {
                flight.wall_side = if away_s.is_finite() { flight.steering } else { -flight.steering };
                flight.leaves_the_wall_until_s = now_s + if away_s.is_finite() { away_s } else { 0.0 };
            }
        }

        flight.steering = match tricks.wall_jump_s {
            Some(_) if now_s < flight.leaves_the_wall_until_s => -flight.wall_side,
            Some(_) if feet.y > aim.y + 0.3 * self.map().size.y && hop.rise_px > gait.jump_px => {
                flight.wall_side
            }
            _ if now_s < style.steer_after_s => 0.0,
            _ => self.steering_in_the_air(hop, aim, flight.takeoff, style.lead_s),
        };
        let mut keys =
            (key_towards(flight.steering) | tricks.held).set(Keys::JUMP, now_s < flight.jumps_until_s);
        if let Some((tapped, _)) = tricks.tapped.filter(|(_, at_s)| (*at_s..at_s + TAP_S).contains(&now_s)) {
            keys = tapped | keys;
        }
        flight.is_plain &= tricks.tapped.is_none() && tricks.held == Keys::NONE;
        let to_the_aim_s =
            ((aim.x - feet.x).abs() / self.life.speed.x.abs().max(1.0) - style.lead_s).max(TICK_S / 2.0);
        let to_the_release_s = if keys.holds(Keys::JUMP) { flight.jumps_until_s - now_s } else { TICK_S };
        let is_steering = flight.steering != 0.0;
        self.life
            .hold_for(keys, TICK_S.min(to_the_release_s).min(if is_steering { to_the_aim_s } else { TICK_S }))
    }

    /// A little way onto its floor, or wherever its lift is now.
    fn aim_of(&self, hop: &Hop) -> Vec2 {
        let HopEnd::Point(to) = hop.to else { return hop.aim };
        let floor = self.map().floor_of(to).bounds;
        let margin_px = (0.6 * self.map().size.x).min(floor.size().x / 2.0);
        let inner_x = hop.aim.x.max(floor.min.x + margin_px).min(floor.max.x - margin_px);
        self.lift_at(to).unwrap_or(hop.aim.with_x(inner_x))
    }

    fn steering_in_the_air(&self, hop: &Hop, aim: Vec2, takeoff: Vec2, lead_s: f32) -> f32 {
        let map = self.map();
        let feet = self.life.feet();
        if let Some(x) = hop.via_x {
            let is_past = if aim.y < takeoff.y {
                feet.y < aim.y + 0.2 * map.size.y
            } else {
                map.is_clear(feet, aim.with_y(feet.y)) && feet.y > takeoff.y + map.size.y
            };
            let outwards =
                if self.life.body().is_grounded() { (x - takeoff.x).signum() * map.size.x } else { 0.0 };
            if !is_past {
                return self.steering_to(x + outwards, lead_s);
            }
        }
        // It has yet to walk off the edge.
        if self.life.body().is_grounded() && aim.y > feet.y && hop.kind != HopKind::DropThrough {
            return map.end_at(hop.from, (aim.x - feet.x).signum());
        }
        let side = self.steering_to(aim.x, lead_s);
        let ahead = feet + Vec2::X * side * (0.3 * map.size.x + self.life.speed.x.abs() * 1.5 * TICK_S);
        let is_an_overhang =
            feet.y > aim.y && map.is_clear(ahead, ahead) && !map.is_clear(ahead, ahead.with_y(aim.y));
        let is_rising = self.life.speed.y <= 0.0;
        if is_an_overhang && is_rising && (aim.x - ahead.x).abs() < 2.5 * map.size.x { 0.0 } else { side }
    }

    /// Steers to ground that it could come down on, and new ground if there is any.
    pub(super) fn land(&mut self) -> Result<()> {
        let map = self.map();
        let gait = self.hops.gait;
        let until_s = self.life.time_s() + 3.0;
        let whim = between(&mut self.random, 0.0, 2.0);
        while !self.life.body().is_grounded() && !self.life.is_over() && self.life.time_s() < until_s {
            let (feet, speed) = (self.life.feet(), self.life.speed);
            let gravity = 8.0 * gait.jump_px / gait.air_s.powi(2);
            let cost_of = |point: usize| {
                let to = map.points[point].feet;
                let fall_s = ((speed.y.powi(2) + 2.0 * gravity * (to.y - feet.y)).sqrt() - speed.y) / gravity;
                let strain = (to.x - feet.x - 0.3 * speed.x * fall_s).abs() / (gait.run_px_s * fall_s);
                let is_open = fall_s > 0.0 && strain < 0.7 && map.is_clear(to, to.with_y(feet.y.min(to.y)));
                let novelty = if self.experience.has_stood_at(to) { 0.0 } else { whim };
                is_open.then(|| strain + fall_s - novelty + if self.is_safe_at(to) { 0.0 } else { 5.0 })
            };
            let costs = map
                .points_around(feet.x, 1.5 * gait.length_px())
                .filter_map(|point| Some((cost_of(point)?, point)));
            let best = costs.min_by(|a, b| a.0.total_cmp(&b.0));
            let side = best.map_or(speed.x, |(_, point)| self.steering_to(map.points[point].feet.x, 0.08));
            let keys = key_towards(side).set(Keys::JUMP, self.life.keys.holds(Keys::JUMP) && speed.y < 0.0);
            self.life.hold_for(keys, TICK_S)?;
        }
        Ok(())
    }

    /// Where it stands at a wall, it presses into that with an action, with jump or without.
    /// Chance alone seldom has a dash or a drop begin just there.
    pub(super) fn try_an_action_on_the_wall(&mut self) -> Result<()> {
        let feet = self.life.feet();
        let map = self.map();
        let has_a_wall = |side: &f32| !map.is_clear(feet, feet + Vec2::X * *side * map.size.x);
        let Some(side) = [1.0, -1.0].into_iter().find(has_a_wall) else { return Ok(()) };
        let actions = [&[Keys::UP, Keys::DOWN, Keys::DASH][..], &self.life.bearings.actions].concat();
        let action = self.random.choice(actions).unwrap_or_default();
        let towards = key_towards(side);
        self.life.hold_for(towards, TAP_S)?;
        self.life.hold_for((towards | action).set(Keys::JUMP, self.random.bool()), 2.0 * TAP_S)
    }

    /// A few stretches of any keys, mostly one way. It finds the moves that no hop has.
    pub(super) fn flail(&mut self, seconds: f32, dt: f32) -> Result<()> {
        let onwards = if self.random.bool() { 1.0 } else { -1.0 };
        let mut stretches = Vec::new();
        let mut frames_left = (seconds / dt).ceil() as usize;
        while frames_left > 0 {
            let random = &mut self.random;
            let steering = key_towards([onwards, onwards, onwards, -onwards, 0.0][random.usize(..5)]);
            let action = random.choice(&self.life.bearings.actions).copied().unwrap_or(Keys::DASH);
            let other = [Keys::UP, Keys::DOWN, Keys::DASH, action, action].get(random.usize(..12)).copied();
            let keys = (steering | other.unwrap_or_default()).set(Keys::JUMP, random.f32() < 0.45);
            let frames = ((between(random, 0.02, 0.5) / dt).ceil() as usize).min(frames_left);
            stretches.push((frames, Input { dt, keys }));
            frames_left -= frames;
        }
        self.life.play(&stretches)
    }
}
