//! Making a plan's hops, with an eye on the body after every few frames.

use fastrand::Rng;
use glam::Vec2;

use super::experience::{Experience, Lesson};
use super::floors::FloorMap;
use super::hops::{Hop, HopEnd, HopKind, HopMap};
use super::life::PlayedLife;
use super::style::{HopStyle, Tricks, between};
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::live::{Thing, ThingRole};
use crate::physics::Keys;

/// Each look costs the game about as much as a frame.
pub(super) const TICK_S: f32 = 1.0 / 15.0;
const LONGEST_WAIT_FOR_A_LIFT_S: f32 = 14.0;
const BLOCKED_S: f32 = 0.25;
const MOST_TRIES_AT_A_BLOCK: usize = 3;

pub(super) struct Pilot<'a> {
    pub life: PlayedLife<'a>,
    pub hops: &'a HopMap,
    pub experience: Experience,
    pub random: Rng,
}

pub(super) fn key_towards(side: f32) -> Keys {
    match side {
        ..0.0 => Keys::LEFT,
        0.0 => Keys::NONE,
        _ => Keys::RIGHT,
    }
}

impl<'a> Pilot<'a> {
    pub(super) fn map(&self) -> &'a FloorMap {
        &self.hops.map
    }

    pub(super) fn learn(&mut self, lesson: Lesson) {
        self.experience.learn(&lesson);
        self.life.log.lessons.push(lesson);
    }

    /// Where it stands, on a lift too.
    pub(super) fn point(&self) -> Option<usize> {
        let map = self.map();
        let feet = self.life.feet();
        let on_a_lift = map.floors.iter().rev().take_while(|floor| floor.lift.is_some()).find_map(|floor| {
            let lift = self.life.bounds_of(floor.lift?.0)?;
            let top = lift.center().with_y(lift.min.y);
            let is_on_it = (feet.x - top.x).abs() < (lift.size().x + map.size.x) / 2.0
                && (feet.y - top.y).abs() < map.size.y / 2.0;
            let distance = |point: &usize| map.points[*point].feet.distance(top);
            if !is_on_it {
                return None;
            }
            floor.points.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        });
        if self.life.body().is_grounded() { map.point_under(feet).or(on_a_lift) } else { None }
    }

    /// The middle of the top of the lift that this point is of, as it is now.
    pub(super) fn lift_at(&self, point: usize) -> Option<Vec2> {
        let lift = self.life.bounds_of(self.map().floor_of(point).lift?.0)?;
        Some(lift.center().with_y(lift.min.y))
    }

    /// The key that brings the feet to rest at `x`.
    pub(super) fn steering_to(&self, x: f32, lead_s: f32) -> f32 {
        let gap_px = x - self.life.feet().x - self.life.speed.x * lead_s;
        let near_px = (0.2 * self.map().size.x).max(0.3 * self.hops.gait.run_px_s * TICK_S);
        if gap_px.abs() < near_px { 0.0 } else { gap_px.signum() }
    }

    /// Returns whether it made them all.
    pub(super) fn follow(&mut self, hops: &[Hop]) -> Result<bool> {
        for leg in hops.split_inclusive(|hop| hop.kind != HopKind::Walk) {
            let last = &leg[leg.len() - 1];
            let began = self.life.log.frames;
            let style = self.style_for(last);
            let is_there = self.approach(last, &style)?;
            let (hop, has_won) = match last.kind {
                _ if matches!(last.to, HopEnd::Landmark(at) if self.life.has_touched(at, began)) => {
                    (last, true)
                }
                _ if !is_there => (self.walk_that_failed(leg), false),
                HopKind::Walk => (last, matches!(last.to, HopEnd::Point(_))),
                _ => {
                    self.fly(last, &style)?;
                    (last, self.has_made(last, began))
                }
            };
            let has_died = !has_won && self.life.log.ending.is_some();
            self.learn(Lesson::Tried {
                key: hop.key,
                kind: hop.kind,
                style,
                changes: self.life.changes,
                has_won,
                has_died,
            });
            if !has_won || self.life.is_over() {
                return Ok(has_won);
            }
        }
        Ok(true)
    }

    /// A jump at what is in the way may end on top of it, and the walk beneath that was never begun.
    fn last_footing_on(&self, floor: usize) -> Vec2 {
        let map = self.map();
        let log = &self.life.log;
        let earlier = log.visits.iter().rev().filter(|visit| visit.is_grounded).map(|visit| visit.feet);
        let is_on_it =
            |feet: &Vec2| map.point_under(*feet).is_some_and(|point| map.points[point].floor == floor);
        [log.last_footing].into_iter().chain(earlier).find(is_on_it).unwrap_or(log.last_footing)
    }

    fn walk_that_failed<'h>(&self, leg: &'h [Hop]) -> &'h Hop {
        let footing = self.last_footing_on(self.map().points[leg[0].from].floor);
        let distance = |hop: &&Hop| (self.map().points[hop.from].feet.x + hop.aim.x - 2.0 * footing.x).abs();
        let walks = leg.iter().filter(|hop| hop.kind == HopKind::Walk);
        let last = &leg[leg.len() - 1];
        let is_at_the_takeoff =
            (self.map().points[last.from].feet.x - footing.x).abs() < self.map().spacing_px();
        if is_at_the_takeoff {
            return last;
        }
        walks.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(last)
    }

    fn has_made(&self, hop: &Hop, began: usize) -> bool {
        let map = self.map();
        match hop.to {
            HopEnd::Landmark(at) => self.life.has_touched(at, began),
            HopEnd::Point(_) if self.life.is_over() => false,
            HopEnd::Point(to) => self.point().is_some_and(|point| {
                let is_a_skip = map.points[hop.from].floor == map.points[to].floor;
                map.points[point].floor == map.points[to].floor
                    && (!is_a_skip || point.abs_diff(to) < hop.from.abs_diff(to))
            }),
        }
    }

    fn style_for(&mut self, hop: &Hop) -> HopStyle {
        let (failures, proven) = self.experience.past_of(hop);
        let random = &mut self.random;
        if let Some(proven) = proven
            && random.f32() < 0.8
        {
            // What it once waited for is likely to be elsewhere now.
            let wait_s = if failures > 1 && random.bool() { between(random, 0.0, 1.5) } else { 0.0 };
            return HopStyle { wait_s, ..proven };
        }
        let mut style = HopStyle::random(random, hop, self.hops, failures);
        let takes_a_trick =
            matches!(hop.kind, HopKind::Leap(2.., _)) || random.f32() < (0.2 * failures as f32).min(0.5);
        if takes_a_trick && hop.kind != HopKind::Walk {
            let known = self.experience.trick_for(hop, random);
            let held = style.tricks.held;
            style.tricks = match known {
                Some(known) if random.f32() < 0.7 => known,
                _ => Tricks::random(random, hop, self.hops.gait.air_s, &self.life.bearings.actions),
            };
            style.tricks.held = style.tricks.held | held;
        }
        style
    }

    /// Goes along its floor to the end of a walk, or to where a leap takes off.
    fn approach(&mut self, last: &Hop, style: &HopStyle) -> Result<bool> {
        let map = self.map();
        let floor = map.floor_of(last.from);
        let from = map.points[last.from].feet;
        let side = (last.via_x.unwrap_or(last.aim.x) - from.x).signum();
        if let Some((_, half_width)) = floor.lift {
            let stop = if last.kind == HopKind::Walk { last.aim } else { from };
            let has_come = self.wait_for_a_lift(last.from, stop, None)?;
            let edge_x = self.life.feet().x + side * (half_width - 0.3 * map.size.x);
            let goes_to_the_edge = last.kind != HopKind::Walk && last.stretch > 0.3;
            return Ok(
                has_come && (!goes_to_the_edge || self.walk_to(edge_x, Keys::NONE)? || !self.life.is_over())
            );
        }
        if last.kind == HopKind::Walk {
            let is_an_end = matches!(last.to, HopEnd::Point(to) if map.end_at(to, 1.0) != 0.0);
            let is_there = self.walk_to(
                last.aim.x - if is_an_end { side * 0.4 * map.spacing_px() } else { 0.0 },
                Keys::NONE,
            )?;
            if matches!(last.to, HopEnd::Landmark(_)) {
                self.life.hold(Keys::NONE, 2)?;
            }
            return Ok(is_there);
        }
        let takeoff_x = from.x + side * style.takeoff_px;
        let on_the_floor = |x: f32| x.clamp(floor.bounds.min.x, floor.bounds.max.x);
        let lift = if let HopEnd::Point(to) = last.to { map.floor_of(to).lift.map(|_| to) } else { None };
        let is_short_of_room = (takeoff_x - self.life.feet().x) * side < style.run_up_px;
        let has_speed = self.life.speed.x * side > 0.8 * self.hops.gait.run_px_s;
        if lift.is_some() || style.wait_s > 0.0 || (is_short_of_room && !has_speed && style.run_up_px > 0.0) {
            let back_px =
                if lift.is_some() { style.run_up_px.min(2.0 * map.size.x) } else { style.run_up_px };
            let mark_x = on_the_floor(takeoff_x - side * back_px.max(0.5 * map.size.x));
            let way_back = self.life.body().bounds().union(&map.body_at(from.with_x(mark_x)));
            let is_safe = !is_short_of_room || self.is_safe_in(way_back);
            let mark_x = if is_safe { mark_x } else { self.life.feet().x };
            if !self.walk_to(mark_x, Keys::NONE)? {
                return Ok(false);
            }
            self.stay_at(mark_x, style.wait_s)?;
            if let Some(to) = lift
                && !self.wait_for_a_lift(to, last.aim, Some(mark_x))?
            {
                return Ok(false);
            }
        }
        // It is past the mark already, and turning back would cost its speed.
        let past_px = (self.life.feet().x - takeoff_x) * side;
        if last.stretch > 0.2 && (0.0..map.spacing_px()).contains(&past_px) {
            return Ok(true);
        }
        let sprint = style.tricks.held.set(Keys::UP | Keys::DOWN, false);
        let is_there = self.walk_to(takeoff_x, sprint)?;
        // Many games let a player jump a moment after the edge.
        Ok(is_there || (!self.life.is_over() && (self.life.feet() - from).abs().cmplt(map.size * 1.2).all()))
    }

    pub(super) fn is_safe_at(&self, feet: Vec2) -> bool {
        self.is_safe_in(self.map().body_at(feet))
    }

    fn is_safe_in(&self, swept: Aabb) -> bool {
        let mut landmarks = self.life.bearings.landmarks.iter().zip(&self.life.dangers);
        !self.map().hazards.meets(&swept)
            && !landmarks.any(|(landmark, danger)| {
                *danger > 0.5
                    && !landmark.moves
                    && landmark.bounds.touches(&swept)
                    && landmark.goal.is_met_by(&swept)
            })
    }

    pub(super) fn stay_at(&mut self, x: f32, seconds: f32) -> Result<()> {
        let until_s = self.life.time_s() + seconds;
        while self.life.time_s() < until_s && !self.life.is_over() {
            self.keep_still_at(x)?;
        }
        Ok(())
    }

    fn keep_still_at(&mut self, x: f32) -> Result<()> {
        let side = self.steering_to(x, 0.15);
        if self.life.body().is_grounded() && self.threat_from(0.0) {
            return self.life.hold_for(Keys::JUMP, 0.4 * self.hops.gait.air_s);
        }
        self.life.hold_for(key_towards(side), if side == 0.0 { 1.5 * TICK_S } else { TICK_S / 2.0 })
    }

    /// Until it is at this stop. It stays at `mark_x` meanwhile, or else in the middle of the lift.
    fn wait_for_a_lift(&mut self, point: usize, stop: Vec2, mark_x: Option<f32>) -> Result<bool> {
        let began_s = self.life.time_s();
        let near_px = between(&mut self.random, 1.0, 2.0) * self.map().spacing_px();
        // It boards so as to land when the lift is there.
        let lead_s = if mark_x.is_some() { self.hops.gait.air_s } else { 0.0 };
        let mut seen: Vec<(f32, Vec2)> = Vec::new();
        while !self.life.is_over() && self.life.time_s() < began_s + LONGEST_WAIT_FOR_A_LIFT_S {
            let Some(top) = self.lift_at(point) else { break };
            let now_s = self.life.time_s();
            let speed = seen
                .iter()
                .rfind(|(at_s, _)| now_s - at_s > 0.2)
                .map(|(at_s, then)| (top - *then) / (now_s - at_s));
            seen.push((now_s, top));
            let track = self.map().floor_of(point).bounds;
            let ahead = speed
                .or((lead_s == 0.0).then_some(Vec2::ZERO))
                .map(|speed| (top + speed * lead_s).clamp(track.min, track.max));
            if ahead.is_some_and(|ahead| ahead.distance(stop) <= near_px) {
                return Ok(true);
            } else if mark_x.is_none() && self.life.feet().y > top.y + 2.0 * self.map().size.y {
                break;
            }
            match mark_x {
                Some(x) => self.keep_still_at(x)?,
                None if (top.x - self.life.feet().x).abs() < 0.7 * self.map().size.x => {
                    self.life.hold_for(Keys::NONE, TICK_S)?
                }
                None => self.life.hold_for(key_towards(top.x - self.life.feet().x), TICK_S / 2.0)?,
            }
        }
        Ok(false)
    }

    /// Whether an enemy, or a hazard that moves, is about to meet a body that goes this way.
    fn threat_from(&mut self, side: f32) -> bool {
        let warning_px = between(&mut self.random, 0.12, 0.35) * self.hops.gait.run_px_s;
        let Some(world) = self.life.world() else { return false };
        let body = self.life.body().bounds();
        let [behind_px, ahead_px] = if side == 0.0 { [0.6 * warning_px; 2] } else { [0.0, warning_px] };
        let [left_px, right_px] = if side < 0.0 { [ahead_px, behind_px] } else { [behind_px, ahead_px] };
        let zone = Aabb::new(body.min - Vec2::X * left_px, body.max + Vec2::X * right_px);
        let landmarks = &self.life.bearings.landmarks;
        let is_a_threat = |thing: &Thing| match thing.form.role {
            _ if thing.form.shapes.is_empty() || thing.bounds.size().x > 5.0 * body.size().max_element() => {
                false
            }
            ThingRole::Actor => true,
            ThingRole::Area => match landmarks.iter().position(|landmark| landmark.thing == Some(thing.id)) {
                Some(at) => landmarks[at].moves && self.life.dangers[at] > 0.2,
                // Such as a bullet.
                None => self.life.bearings.world.as_ref().is_some_and(|first| first.get(thing.id).is_none()),
            },
            _ => false,
        };
        world.things_near(zone.shrunk(1.0)).any(is_a_threat)
    }

    /// It does not slow down. Returns whether it got there, on the floor that it began on.
    pub(super) fn walk_to(&mut self, x: f32, held: Keys) -> Result<bool> {
        let gait = self.hops.gait;
        let size = self.map().size;
        let side = (x - self.life.feet().x).signum();
        let lowest_y =
            self.point().map_or(self.life.feet().y, |point| self.map().floor_of(point).bounds.max.y);
        let floor = self.point().map(|point| self.map().points[point].floor);
        let until_s = self.life.time_s() + 1.5 + 3.0 * (x - self.life.feet().x).abs() / gait.run_px_s;
        let mut blocked_s = 0.0;
        let mut tries = 0;
        let mut is_dodging = false;
        while !self.life.is_over() && self.life.time_s() < until_s {
            let left_px = (x - self.life.feet().x) * side;
            let is_grounded = self.life.body().is_grounded();
            let speed = (self.life.speed.x * side).max(gait.run_px_s);
            let is_elsewhere =
                self.point().is_some_and(|point| Some(self.map().points[point].floor) != floor);
            is_dodging &= !is_grounded;
            if self.life.feet().y > lowest_y + size.y / 2.0 || is_elsewhere || tries > MOST_TRIES_AT_A_BLOCK {
                return Ok(false);
            } else if !is_dodging
                && (left_px < 0.5 * speed * self.life.dt() || (blocked_s > 0.1 && left_px < 0.7 * size.x))
            {
                return Ok(true);
            }
            let onwards = key_towards(side) | held;
            if is_dodging {
                self.life.hold_for(key_towards(self.steering_to(x, 0.1)), TICK_S)?;
            } else if is_grounded && (blocked_s > BLOCKED_S || self.threat_from(side)) {
                let action = match self.random.choice(&self.life.bearings.actions) {
                    Some(action) if tries > 0 || self.random.f32() < 0.3 => *action,
                    _ => Keys::default(),
                };
                tries += usize::from(blocked_s > BLOCKED_S);
                self.life.hold(onwards | action, 1)?;
                self.life
                    .hold_for(onwards | Keys::JUMP, (0.4 * gait.air_s).min(left_px / speed).max(TICK_S))?;
                is_dodging = true;
                blocked_s = 0.0;
            } else {
                let seconds = (left_px / speed).min(2.0 * TICK_S);
                self.life.hold_for(onwards, seconds)?;
                let has_stopped = self.life.speed.x * side < 0.03 * gait.run_px_s
                    && self.life.speed.x * side > -0.03 * gait.run_px_s;
                blocked_s = if has_stopped { blocked_s + seconds.max(self.life.dt()) } else { 0.0 };
            }
        }
        Ok(false)
    }
}
