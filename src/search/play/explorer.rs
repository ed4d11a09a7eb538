//! All that a search has found, and the next outing that follows from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;

use super::archive::{KeptWay, WayArchive};
use super::bearings::Bearings;
use super::experience::{Experience, Lesson};
use super::floors::FloorMap;
use super::hops::{Gait, HopMap};
use super::life::LONGEST_DELAY_S;
use super::log::{LifeEnding, LifeLog, gap_px};
use super::outing::{Outing, WorldState, state_for};
use super::planner::HopPlanner;
use super::scenery::{LiftTracks, Scenery};
use super::worth::{Appraisal, OutingKind};
use crate::geom::Aabb;
use crate::live::LiveWorld;
use crate::search::arena::Arena;

const MOST_STATES: usize = 24;
/// A place that the body was in so soon before its end is no place to go on from.
const DOOMED_S: f32 = 0.5;
const LONGEST_OUTING_S: f32 = 45.0;
const SHARE_OF_WANDERING: f32 = 0.08;
const JUMPS_FOR_A_GAIT: usize = 8;
const MOST_TRIES_AT_GATHERING: u32 = 10;

/// A life that touched something, with the frame of its first touch of each landmark.
pub(super) struct TouchingLife {
    pub way: KeptWay,
    pub touches: BTreeMap<usize, usize>,
}

/// A change of scene.
#[derive(Clone)]
pub(super) struct Departure {
    pub scene: String,
    pub has_a_player: bool,
    /// The landmark that was touched just before.
    pub by: Option<usize>,
    pub at: Vec2,
    pub way: KeptWay,
}

#[derive(Default)]
struct Haul {
    way: KeptWay,
    taken: usize,
    tries: u32,
}

pub(in crate::search) struct Explorer {
    pub(in crate::search) arena: Arena,
    /// That the game has played, going back included.
    pub(in crate::search) frames: usize,
    pub(super) bearings: Arc<Bearings>,
    pub(super) states: Vec<WorldState>,
    pub(super) experience: Experience,
    pub(super) archive: WayArchive,
    pub(super) is_asked_for: Arc<[bool]>,
    /// By cell, feet that have stood there.
    pub(super) ground: BTreeMap<[i32; 2], Vec2>,
    pub(super) lives: Vec<TouchingLife>,
    pub(super) departures: Vec<Departure>,
    /// For each landmark, the body when it was nearest.
    pub(super) closest: Vec<Aabb>,
    /// How many frames had been played when it last found anything.
    pub(super) last_find: usize,
    pub(super) random: Rng,
    sceneries: Vec<Arc<Scenery>>,
    haul: Haul,
    last_fruitful_state: usize,
    jumps: Vec<[f32; 3]>,
}

impl Explorer {
    pub(super) fn new(arena: Arena, bearings: Bearings, seed: u64) -> Self {
        let count = bearings.landmarks.len();
        let mut explorer = Self {
            frames: 0,
            states: Vec::new(),
            experience: Experience::new(bearings.spacing_px, count),
            archive: WayArchive::new(bearings.spacing_px),
            is_asked_for: vec![false; count].into(),
            ground: BTreeMap::new(),
            lives: Vec::new(),
            departures: Vec::new(),
            closest: vec![arena.player().bounds(); count],
            last_find: 0,
            random: Rng::with_seed(seed),
            sceneries: Vec::new(),
            haul: Haul::default(),
            last_fruitful_state: 0,
            jumps: Vec::new(),
            bearings: Arc::new(bearings),
            arena,
        };
        let bearings = explorer.bearings.clone();
        explorer.add_a_state(0, bearings.world.as_ref(), &LiftTracks::default());
        explorer
    }

    fn add_a_state(&mut self, changes: u64, world: Option<&LiveWorld>, tracks: &LiftTracks) {
        let mut lifts = tracks.clone();
        lifts.0.extend(self.bearings.lifts.0.clone());
        let scenery = match world {
            Some(world) => Scenery::of_a_world(world, lifts, &self.arena),
            None => Scenery::of_the_level(&self.arena),
        };
        let (scenery, hops) = match self.sceneries.iter().position(|known| **known == scenery) {
            Some(at) => (self.sceneries[at].clone(), self.states[at].hops.clone()),
            None => {
                let map = Arc::new(FloorMap::new(&scenery, self.arena.player().bounds().size()));
                (
                    Arc::new(scenery),
                    Arc::new(HopMap::new(map, self.bearings.gait, self.bearings.landmarks.clone())),
                )
            }
        };
        self.sceneries.push(scenery);
        self.states.push(WorldState { changes, hops });
    }

    pub(super) fn frames_in(&self, seconds: f32) -> usize {
        (seconds / self.arena.settings().frame_time()) as usize
    }

    /// From the spawn, with no aim.
    pub(super) fn plain_outing(&mut self, kind: OutingKind) -> Outing {
        Outing {
            kind,
            seed: self.random.u64(..),
            from: None,
            way: KeptWay::default(),
            is_guided: false,
            first_aim: None,
            merit: 0.0,
            most_new_frames: self.frames_in(LONGEST_OUTING_S),
            bearings: self.bearings.clone(),
            states: self.states.clone(),
            experience: self.experience.clone(),
            is_asked_for: self.is_asked_for.clone(),
        }
    }

    pub(super) fn next_to_explore(&mut self, may_gather: bool) -> Outing {
        if self.ground.is_empty() {
            return self.plain_outing(OutingKind::Explore);
        }
        let is_slowing = self.frames > self.last_find + self.frames_in(30.0);
        let gathers = may_gather && self.haul.taken > 0;
        if gathers && self.random.f32() < if is_slowing { 0.25 } else { 0.0 } {
            self.haul.tries += 1;
            // What it has may have led it where the rest cannot be got from.
            let way =
                if self.haul.tries.is_multiple_of(5) { KeptWay::default() } else { self.haul.way.clone() };
            return Outing { way, ..self.plain_outing(OutingKind::Gather) };
        }
        let wanders = self.random.f32() < SHARE_OF_WANDERING * if is_slowing { 3.0 } else { 1.0 };
        let aimed = if wanders { None } else { self.aimed_outing(OutingKind::Explore) };
        aimed.unwrap_or_else(|| self.wandering_outing(OutingKind::Wander))
    }

    pub(super) fn wandering_outing(&mut self, kind: OutingKind) -> Outing {
        let from = self.archive.least_explored(
            &mut self.random,
            |(_, is_in_the_air, _), _| if *is_in_the_air { 0.2 } else { 1.0 },
        );
        let way = from.map(|key| self.archive.choose(key)).unwrap_or_default();
        Outing { from, way, merit: f32::INFINITY, ..self.plain_outing(kind) }
    }

    /// Every kept place is a start, at the cost of its way. So a way that wandered is left where hops would be quicker.
    pub(super) fn aimed_outing(&mut self, kind: OutingKind) -> Option<Outing> {
        let appraisal =
            Appraisal::new(kind, &self.bearings.landmarks, &self.is_asked_for, &self.experience, &[]);
        let count = self.states.len();
        let mut states = vec![self.last_fruitful_state, count - 1, self.random.usize(..count)];
        states.sort_unstable();
        states.dedup();
        let dt = self.arena.settings().frame_time();
        let plans = states.into_iter().filter_map(|state| {
            let WorldState { changes, hops } = &self.states[state];
            let mut starts = BTreeMap::new();
            for (key, place) in self.archive.on_the_ground(state) {
                let Some(point) = hops.map.point_under(place.feet) else { continue };
                let known = starts.entry(point).or_insert((place.way.frames, key));
                *known = (place.way.frames, key).min(*known);
            }
            let planner = HopPlanner {
                hops,
                experience: &self.experience,
                changes: *changes,
                dangers: &appraisal.dangers,
                spent_s: 0.0,
            };
            let costs = starts.iter().map(|(point, (frames, _))| (*point, *frames as f32 * dt));
            let worth_of = |end| appraisal.of(end, &hops.map, &self.experience);
            let plan = planner.best(costs, worth_of, appraisal.most(), &mut self.random)?;
            Some((starts[&plan.start].1, plan))
        });
        let (from, plan) = plans.max_by(|a, b| a.1.merit.total_cmp(&b.1.merit))?;
        let way = self.archive.choose(from);
        Some(Outing {
            from: Some(from),
            way,
            first_aim: Some(plan.end),
            merit: plan.merit,
            ..self.plain_outing(kind)
        })
    }

    pub(super) fn learn_from(&mut self, outing: Option<&Outing>, log: &LifeLog) {
        self.frames += log.frames;
        for lesson in &log.lessons {
            self.experience.learn(lesson);
        }
        for (changes, world) in &log.worlds {
            if self.states.len() < MOST_STATES && self.states.iter().all(|state| state.changes != *changes) {
                self.add_a_state(*changes, Some(world), &log.tracks);
            }
        }
        let way = KeptWay { script: Arc::new(log.script.clone()), frames: log.frames };
        let is_brief = log.ending.is_some() && log.last_frame_alive < log.replayed + self.frames_in(1.0);
        if is_brief && let Some(key) = outing.and_then(|outing| outing.from) {
            self.archive.strike(key, log.replayed);
        }
        // A route is for the usual frame rate.
        let usual_dt = self.arena.settings().frame_time();
        let usual_frames = log.script.inputs().take_while(|input| input.dt == usual_dt).count();
        let last_frame =
            log.fatal_touch.map_or(log.last_frame_alive + 1, |touch| touch.frame).min(usual_frames);
        self.learn_of_the_touches(log, &way, last_frame);
        self.learn_of_the_places(log, &way, last_frame);
        self.learn_of_the_jumps(log);
    }

    fn learn_of_the_touches(&mut self, log: &LifeLog, way: &KeptWay, last_frame: usize) {
        let scene = match &log.ending {
            Some(LifeEnding::Scene { name, frame, has_a_player }) => Some((name, *frame, *has_a_player)),
            _ => None,
        };
        let delay = self.frames_in(LONGEST_DELAY_S);
        let mut first_touches = BTreeMap::new();
        for touch in log.touches.iter().filter(|touch| touch.frame <= last_frame) {
            first_touches.entry(touch.landmark).or_insert(touch.frame);
            let tally = &mut self.experience.touches[touch.landmark];
            if touch.frame <= log.replayed && !touch.is_blamed {
                continue;
            } else if tally.touches == 0 {
                self.last_find = self.frames;
            }
            tally.touches += 1;
            tally.vanished += u32::from(touch.has_vanished);
            let is_the_last = log
                .fatal_touch
                .is_some_and(|fatal| (fatal.landmark, fatal.frame) == (touch.landmark, touch.frame));
            let scene = if is_the_last && !log.has_fallen_out { scene } else { None };
            match scene {
                Some((name, _, has_a_player)) => tally.scene = Some((name.clone(), has_a_player)),
                None if touch.is_blamed => tally.deaths += 1,
                None => {
                    tally.survived +=
                        u32::from(touch.has_vanished || touch.frame + delay <= log.last_frame_alive)
                }
            }
            tally.deaths += u32::from(scene.is_some() && !touch.has_vanished);
        }
        if first_touches.values().any(|frame| *frame > log.replayed) {
            self.lives.push(TouchingLife { way: way.clone(), touches: first_touches });
        }
        let Some((name, frame, has_a_player)) = scene else { return };
        if log.has_fallen_out {
            self.experience.scenes_after_a_fall.insert(name.clone());
            return;
        }
        let by = log.fatal_touch.map(|touch| touch.landmark);
        let way = KeptWay { frames: frame, ..way.clone() };
        let departure = Departure { scene: name.clone(), has_a_player, by, at: log.last_footing, way };
        match self.departures.iter_mut().find(|known| (&known.scene, known.by) == (name, by)) {
            Some(known) if frame < known.way.frames => *known = departure,
            Some(_) => {}
            None => self.departures.push(departure),
        }
    }

    fn learn_of_the_places(&mut self, log: &LifeLog, way: &KeptWay, last_frame: usize) {
        for ((known, (frame, seen)), landmark) in
            self.closest.iter_mut().zip(&log.closest).zip(self.bearings.landmarks.iter())
        {
            if *frame <= last_frame && gap_px(seen, &landmark.bounds) < gap_px(known, &landmark.bounds) {
                *known = *seen;
            }
        }
        let visits = &log.visits[..log.visits.partition_point(|visit| visit.frame <= last_frame)];
        let last_footing = visits.iter().rfind(|visit| visit.is_grounded).map_or(0, |visit| visit.frame);
        let last_safe_frame = match log.ending {
            Some(LifeEnding::Stuck(since)) => since,
            Some(_) => last_frame
                .saturating_sub(self.frames_in(DOOMED_S))
                .min(last_footing + self.frames_in(self.bearings.gait.air_s)),
            None => last_frame,
        };
        let mut last_safe_footing = None;
        for visit in visits {
            let state = state_for(visit.changes, &self.states);
            if visit.is_grounded {
                if !self.experience.has_stood_at(visit.feet) {
                    self.last_find = self.frames;
                    self.last_fruitful_state = state;
                }
                self.experience.learn(&Lesson::Stood(visit.feet));
                let cell = (2.0 * visit.feet / self.bearings.spacing_px).round().as_ivec2();
                if !self.states[state].hops.map.is_only_a_lifts_place(visit.feet) {
                    self.ground.entry(cell.to_array()).or_insert(visit.feet);
                }
            }
            if visit.frame <= last_safe_frame {
                self.archive.offer(
                    state,
                    visit.feet,
                    visit.is_grounded,
                    KeptWay { frames: visit.frame, ..way.clone() },
                );
                last_safe_footing = if visit.is_grounded { Some(visit.frame) } else { last_safe_footing };
            }
        }
        let taken =
            log.touches.iter().filter(|touch| touch.has_vanished && Some(touch.frame) <= last_safe_footing);
        let (count, last_taken) = (taken.clone().count(), taken.map(|touch| touch.frame).max().unwrap_or(0));
        let rest = visits.iter().find(|visit| visit.is_grounded && visit.frame >= last_taken);
        if let Some(rest) = rest
            && count > self.haul.taken
        {
            self.last_find = self.frames;
            self.haul = Haul { way: KeptWay { frames: rest.frame, ..way.clone() }, taken: count, tries: 0 };
        }
    }

    pub(super) fn is_gathering(&self) -> bool {
        self.haul.taken > 0 && self.haul.tries < MOST_TRIES_AT_GATHERING
    }

    /// The first jump may have met a ceiling, and the first run a wall.
    fn learn_of_the_jumps(&mut self, log: &LifeLog) {
        self.jumps.extend(&log.jumps);
        if self.jumps.len() < JUMPS_FOR_A_GAIT {
            return;
        }
        let jumps = std::mem::take(&mut self.jumps);
        let [jump_px, rise_s, run_px_s] = [0, 1, 2].map(|figure| {
            let mut values: Vec<f32> = jumps.iter().map(|jump| jump[figure]).collect();
            values.sort_by(f32::total_cmp);
            values[values.len() / 2]
        });
        let old = self.bearings.gait;
        let (jump_px, air_s) =
            if jump_px > 1.2 * old.jump_px { (jump_px, 2.0 * rise_s) } else { (old.jump_px, old.air_s) };
        let gait = Gait {
            jump_px,
            air_s,
            run_px_s: if run_px_s > 1.2 * old.run_px_s { run_px_s } else { old.run_px_s },
        };
        if gait != old {
            Arc::make_mut(&mut self.bearings).gait = gait;
            for state in &mut self.states {
                state.hops =
                    Arc::new(HopMap::new(state.hops.map.clone(), gait, self.bearings.landmarks.clone()));
            }
        }
    }
}
