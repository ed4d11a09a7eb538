//! One life of a search: back to a known place, and on from there for as long as that pays.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;

use super::archive::{KeptWay, PlaceKey};
use super::bearings::Bearings;
use super::drill::settle;
use super::experience::{Experience, Lesson};
use super::hops::{HopEnd, HopKind, HopMap};
use super::landmarks::TouchEffect;
use super::life::{LONGEST_DELAY_S, PlayedLife};
use super::log::{LifeEnding, LifeLog};
use super::pilot::Pilot;
use super::planner::{HopPlanner, Itinerary};
use super::style::between;
use super::worth::{Appraisal, OutingKind};
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::judge::{could_be_a_trap, escape_attempt};
use crate::physics::Keys;
use crate::search::arena::Arena;

const TRIES_AT_THE_FIRST_AIM: usize = 3;
/// Before a hunt asks whether it can get out.
const SUSPICIOUS_STAY_S: f32 = 8.0;
const SHARE_OF_FLAILING: f32 = 0.06;

/// A set of changes to the world, with the map of it.
#[derive(Clone)]
pub(super) struct WorldState {
    pub changes: u64,
    pub hops: Arc<HopMap>,
}

/// It holds all that it depends on, so it plays the same on any thread at any time.
pub(super) struct Outing {
    pub kind: OutingKind,
    pub seed: u64,
    pub from: Option<PlaceKey>,
    pub way: KeptWay,
    /// Its way is the user's, and so is new to the search.
    pub is_guided: bool,
    pub first_aim: Option<HopEnd>,
    /// Of the best plan that begins with going back. It goes on while its own plans are better.
    pub merit: f32,
    pub most_new_frames: usize,
    pub bearings: Arc<Bearings>,
    pub states: Vec<WorldState>,
    pub experience: Experience,
    pub is_asked_for: Arc<[bool]>,
}

/// The one with these very changes, or else the one that has most of them and no others.
pub(super) fn state_for(changes: u64, states: &[WorldState]) -> usize {
    let within = (0..states.len()).filter(|at| states[*at].changes & !changes == 0);
    within.max_by_key(|at| states[*at].changes.count_ones()).unwrap_or(0)
}

struct Roamer<'a> {
    outing: &'a Outing,
    pilot: Pilot<'a>,
    /// How many of the life's visits have been learnt from.
    visits_seen: usize,
    last_gain_s: f32,
    /// All that the body has covered since this frame.
    confinement: (Aabb, usize),
}

impl Outing {
    pub(super) fn play(&self, arena: &Arena, is_called_off: &AtomicBool) -> Result<LifeLog> {
        let mut life = PlayedLife::begin(arena, &self.bearings, is_called_off)?;
        life.log.replayed = if self.is_guided { 0 } else { self.way.frames };
        life.play(self.way.to_script().stretches())?;
        if self.way.frames == 0 {
            settle(&mut life)?;
        }
        if self.kind == OutingKind::Poke {
            life.judge_from_here()?;
        }
        let mut roamer = Roamer {
            outing: self,
            visits_seen: 0,
            last_gain_s: life.time_s(),
            confinement: (life.body().bounds(), life.log.frames),
            pilot: Pilot {
                life,
                hops: &self.states[0].hops,
                experience: self.experience.clone(),
                random: Rng::with_seed(self.seed),
            },
        };
        roamer.roam()?;
        let pilot = &mut roamer.pilot;
        let footing = pilot.life.log.last_footing;
        let has_fallen = pilot.life.log.ending == Some(LifeEnding::Fell);
        let watches =
            has_fallen && self.kind == OutingKind::Poke && !pilot.experience.has_watched_a_fall_from(footing);
        if watches {
            pilot.learn(Lesson::Fell(footing));
        }
        roamer.pilot.life.finish(watches)
    }
}

impl Roamer<'_> {
    fn roam(&mut self) -> Result<()> {
        let outing = self.outing;
        let went_back_s = self.pilot.life.time_s();
        let mut first_aim = outing.first_aim.map(|aim| (aim, TRIES_AT_THE_FIRST_AIM));
        if outing.kind == OutingKind::Wander {
            self.flail(3.0)?;
        }
        while !self.pilot.life.is_over()
            && self.pilot.life.log.frames < outing.way.frames + outing.most_new_frames
        {
            let began = self.pilot.life.log.frames;
            let appraisal = self.take_stock();
            self.pilot.land()?;
            let plan = self.plan(&appraisal, first_aim.map(|(aim, _)| aim));
            let barren_s = self.pilot.life.time_s() - self.last_gain_s;
            let is_poor =
                first_aim.is_none() && plan.as_ref().is_none_or(|plan| plan.merit < 0.5 * outing.merit);
            if barren_s > if is_poor { (0.5 * went_back_s).max(3.0) } else { (2.0 * went_back_s).max(20.0) } {
                break;
            }
            let is_in_the_mood = self.pilot.random.f32() < if is_poor { 0.3 } else { SHARE_OF_FLAILING };
            let has_arrived = match plan {
                Some(plan) if first_aim.is_some() || !is_in_the_mood => self.pursue(plan, &appraisal)?,
                _ => self.flail(1.5).map(|()| false)?,
            };
            first_aim = first_aim
                .filter(|(_, tries)| !has_arrived && *tries > 1)
                .map(|(aim, tries)| (aim, tries - 1));
            self.pilot.life.make_sure_that_it_lives()?;
            self.pilot.life.hold(Keys::NONE, usize::from(self.pilot.life.log.frames == began))?;
            if outing.kind == OutingKind::Poke {
                self.look_out_for_a_trap()?;
            }
        }
        self.see_what_comes_of_the_last_touch()
    }

    /// Learns from the frames since it last did.
    fn take_stock(&mut self) -> Appraisal {
        let outing = self.outing;
        let pilot = &mut self.pilot;
        pilot.hops = &outing.states[state_for(pilot.life.changes, &outing.states)].hops;
        let log = &pilot.life.log;
        for visit in log.visits[self.visits_seen..].iter().filter(|visit| visit.is_grounded) {
            if !pilot.experience.has_stood_at(visit.feet) {
                self.last_gain_s = pilot.life.time_s();
                pilot.experience.learn(&Lesson::Stood(visit.feet));
            }
        }
        self.visits_seen = log.visits.len();
        let appraisal = Appraisal::new(
            outing.kind,
            &outing.bearings.landmarks,
            &outing.is_asked_for,
            &pilot.experience,
            &log.touches,
        );
        pilot.life.dangers.clone_from(&appraisal.dangers);
        appraisal
    }

    fn plan(&mut self, appraisal: &Appraisal, only: Option<HopEnd>) -> Option<Itinerary> {
        let pilot = &mut self.pilot;
        let start = pilot.point()?;
        let planner = HopPlanner {
            hops: pilot.hops,
            experience: &pilot.experience,
            changes: pilot.life.changes,
            dangers: &appraisal.dangers,
            spent_s: pilot.life.time_s().min(30.0),
        };
        let map = &planner.hops.map;
        let worth_of = |end: HopEnd| match only {
            Some(aim) => f32::from(aim == end),
            None => appraisal.of(end, map, planner.experience),
        };
        let most = if only.is_some() { 1.0 } else { appraisal.most() };
        let mut plan = planner.best([(start, 0.0)], worth_of, most, &mut pilot.random)?;
        // It might as well go on along new ground, and save itself a plan for each step.
        while let HopEnd::Point(end) = plan.end {
            let is_new = |to: HopEnd| matches!(to, HopEnd::Point(to) if !planner.experience.has_stood_at(map.points[to].feet));
            let onward = planner.hops.from(end).iter().find(|hop| {
                let is_onward = plan.hops.iter().rev().take(1).all(|last| HopEnd::Point(last.from) != hop.to);
                hop.kind == HopKind::Walk && is_onward && is_new(hop.to) && planner.danger_of(hop) == 0.0
            });
            let has_a_lunge = planner.hops.from(end).iter().any(|hop| {
                matches!(hop.to, HopEnd::Landmark(_))
                    && hop.stretch < 0.2
                    && !hop.kind.is_hard()
                    && appraisal.of(hop.to, map, planner.experience) > 1.0
            });
            if has_a_lunge || self.outing.kind == OutingKind::Poke {
                break;
            }
            let Some(onward) = onward else {
                break;
            };
            plan.end = onward.to;
            plan.hops.push(onward.clone());
        }
        Some(plan)
    }

    /// Returns whether it got there.
    fn pursue(&mut self, plan: Itinerary, appraisal: &Appraisal) -> Result<bool> {
        let pilot = &mut self.pilot;
        if !pilot.follow(&plan.hops)? {
            return Ok(false);
        }
        let place = match plan.end {
            HopEnd::Point(point) => {
                let feet = pilot.map().points[point].feet;
                pilot.learn(Lesson::Stood(feet));
                feet
            }
            HopEnd::Landmark(at) => {
                self.last_gain_s = pilot.life.time_s();
                let landmark = &self.outing.bearings.landmarks[at];
                if landmark.thing.is_some() && appraisal.effects[at] <= TouchEffect::Harmless {
                    self.try_to_use(at, appraisal.effects[at])?;
                }
                landmark.bounds.center()
            }
        };
        if self.outing.kind == OutingKind::Poke {
            self.pilot.learn(Lesson::Poked(place));
            self.last_gain_s = self.pilot.life.time_s();
            self.pilot.try_an_action_on_the_wall()?;
            self.flail(1.6)?;
        }
        Ok(true)
    }

    /// A door or a lever may wait for a key press, and an exit for its fade.
    fn try_to_use(&mut self, landmark: usize, effect: TouchEffect) -> Result<()> {
        let pilot = &mut self.pilot;
        let began_s = pilot.life.time_s();
        let bounds = self.outing.bearings.landmarks[landmark].bounds;
        pilot.land()?;
        let x = pilot.life.feet().x;
        let is_small = bounds.size().x < 4.0 * pilot.map().size.x;
        let is_over_its_floor = pilot.point().is_some_and(|point| {
            let floor = pilot.map().floor_of(point).bounds;
            (floor.min.x..=floor.max.x).contains(&bounds.center().x)
        });
        pilot.stay_at(if is_small && is_over_its_floor { bounds.center().x } else { x }, 0.25)?;
        let is_gone = |pilot: &Pilot<'_>| {
            pilot.life.log.touches.iter().any(|touch| touch.landmark == landmark && touch.has_vanished)
        };
        for action in self.outing.bearings.actions.iter().chain(&[Keys::UP, Keys::DOWN]) {
            if !is_gone(pilot) {
                pilot.life.hold_for(*action, 0.1)?;
                pilot.life.hold_for(Keys::NONE, 0.1)?;
            }
        }
        if effect == TouchEffect::Unknown && !is_gone(pilot) {
            pilot.stay_at(pilot.life.feet().x, began_s + 1.5 - pilot.life.time_s())?;
        }
        Ok(())
    }

    fn see_what_comes_of_the_last_touch(&mut self) -> Result<()> {
        let effects = self.take_stock().effects;
        let life = &self.pilot.life;
        let is_unknown =
            |at: usize| effects[at] == TouchEffect::Unknown && life.bearings.landmarks[at].thing.is_some();
        let last = life.log.touches.iter().rfind(|touch| is_unknown(touch.landmark));
        let left_s =
            last.map_or(0.0, |touch| touch.frame as f32 * life.dt() + LONGEST_DELAY_S + 0.1 - life.time_s());
        self.pilot.stay_at(self.pilot.life.feet().x, left_s)?;
        if left_s > 0.0 {
            self.pilot.life.hold_for(Keys::JUMP, 0.35)?;
        }
        self.pilot.life.make_sure_that_it_lives()
    }

    fn flail(&mut self, longest_s: f32) -> Result<()> {
        let pilot = &mut self.pilot;
        let usual_s = pilot.life.dt();
        let longest_frame_s = pilot.life.arena.settings().dt_cap.min(1.0);
        let tries_slow_frames =
            self.outing.kind == OutingKind::Poke && longest_frame_s > usual_s && pilot.random.bool();
        // Whole milliseconds make a script that is easy to read.
        let slow_s = ((between(&mut pilot.random, usual_s, 1.3 * longest_frame_s) * 1e3).ceil() / 1e3)
            .min(longest_frame_s);
        let seconds = between(&mut pilot.random, 0.3, 1.0) * longest_s;
        pilot.flail(seconds, if tries_slow_frames { slow_s } else { usual_s })
    }

    /// A body that has long been in one small place tries all that it knows, and then all that a player would.
    fn look_out_for_a_trap(&mut self) -> Result<()> {
        if !self.is_still_confined() {
            return Ok(());
        }
        let stay_s = (self.pilot.life.log.frames - self.confinement.1) as f32 * self.pilot.life.dt();
        let is_walled_in = stay_s > 1.0 && self.pilot.point().is_some() && self.way_out().is_none();
        if stay_s < SUSPICIOUS_STAY_S && !is_walled_in {
            return Ok(());
        }
        for _ in 0..12 {
            match self.way_out() {
                Some(plan) => drop(self.pilot.follow(&plan.hops)?),
                None => self.flail(1.0)?,
            }
            self.pilot.land()?;
            if !self.is_still_confined() {
                return Ok(());
            }
        }
        let life = &mut self.pilot.life;
        life.play(escape_attempt(life.dt()).stretches())?;
        let (covered, since) = self.confinement;
        let holds_the_start = covered.touches(&life.arena.player().bounds());
        if self.is_still_confined() {
            self.pilot.life.log.ending =
                Some(if holds_the_start { LifeEnding::Over } else { LifeEnding::Stuck(since) });
        }
        Ok(())
    }

    fn way_out(&mut self) -> Option<Itinerary> {
        let appraisal = self.take_stock();
        let pilot = &mut self.pilot;
        let map = pilot.map();
        let is_outside = |end| match end {
            HopEnd::Point(point) => !could_be_a_trap(
                &self.confinement.0.union(&map.body_at(map.points[point].feet)),
                pilot.life.body(),
            ),
            HopEnd::Landmark(at) => {
                appraisal.effects[at] >= TouchEffect::Exit && appraisal.effects[at] != TouchEffect::Pickup
            }
        };
        let dangers = vec![0.0; appraisal.dangers.len()];
        let planner = HopPlanner {
            hops: pilot.hops,
            experience: &pilot.experience,
            changes: 0,
            dangers: &dangers,
            spent_s: 0.0,
        };
        planner.best(
            pilot.point().map(|point| (point, 0.0)),
            |end| f32::from(is_outside(end)),
            1.0,
            &mut pilot.random,
        )
    }

    fn is_still_confined(&mut self) -> bool {
        let life = &self.pilot.life;
        let since = self.confinement.1;
        let mut covered = life.body().bounds();
        let mut first = life.log.frames;
        for visit in life.log.visits.iter().rev().take_while(|visit| visit.frame >= since) {
            let wider = covered.union(&self.pilot.map().body_at(visit.feet));
            if !could_be_a_trap(&wider, life.body()) {
                self.confinement = (covered, first);
                return false;
            }
            (covered, first) = (wider, visit.frame);
        }
        self.confinement.0 = covered;
        !life.is_over()
    }
}
