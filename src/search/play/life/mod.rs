//! One life from the start of the level, played a few frames at a time, with a note of all that it meets.

mod ending;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;

use super::bearings::{Bearings, has_vanished};
use super::log::{LandmarkTouch, LifeEnding, LifeLog, PlaceVisit, SeenGlitch, gap_px};
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::judge::Judge;
use crate::live::{FrameFacts, GameEvent, LiveWorld};
use crate::physics::{Body, GlitchKind, Input, Keys};
use crate::search::arena::Arena;
use crate::source::Instance;

/// A death or a door takes its time, with a fade or a tune.
pub(super) const LONGEST_DELAY_S: f32 = 3.0;
const LONGEST_HALT_S: f32 = 2.5;
const DOUBTFUL_HALT_S: f32 = 0.3;
const LEAST_SPEED_PX_S: f32 = 0.5;

/// A level may begin with a countdown.
const LONGEST_FIRST_HALT_S: f32 = 12.0;
const BETWEEN_LOOKS_S: f32 = 0.1;
const MOST_WORLDS: usize = 8;

pub(super) struct PlayedLife<'a> {
    pub arena: &'a Arena,
    pub bearings: &'a Bearings,
    pub log: LifeLog,
    /// In the last frame, by where it went.
    pub speed: Vec2,
    pub keys: Keys,
    pub changes: u64,
    /// For each landmark, the chance that touching it ends the life.
    pub dangers: Vec<f32>,
    /// For how long the game has not run the player, or keys have not moved it.
    pub halted_s: f32,
    /// Those that have been held meanwhile.
    unheeded: Keys,
    instance: Instance,
    judge: Option<Judge>,
    /// The search has no more use for it.
    is_called_off: &'a AtomicBool,
    /// Of the landmarks, by node.
    areas: BTreeMap<&'a str, Vec<usize>>,
    /// Those that no game tells of, and that it has yet to touch.
    untold: Vec<usize>,
    has_been_run: bool,
    next_look: usize,
}

impl<'a> PlayedLife<'a> {
    pub(super) fn begin(
        arena: &'a Arena,
        bearings: &'a Bearings,
        is_called_off: &'a AtomicBool,
    ) -> Result<Self> {
        let mut instance = arena.instance_for_trials()?;
        instance.skim(true);
        let mut areas: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let mut untold = Vec::new();
        for (at, landmark) in bearings.landmarks.iter().enumerate() {
            match landmark.goal.sign.areas.first() {
                Some(node) => areas.entry(node).or_default().push(at),
                None => untold.push(at),
            }
        }
        let body = arena.player().bounds();
        let closest = vec![(0, body); bearings.landmarks.len()];
        Ok(Self {
            arena,
            bearings,
            log: LifeLog { closest, last_footing: body.bottom_center(), ..LifeLog::default() },
            speed: Vec2::ZERO,
            keys: Keys::NONE,
            changes: 0,
            dangers: vec![0.0; bearings.landmarks.len()],
            halted_s: 0.0,
            unheeded: Keys::NONE,
            instance,
            judge: None,
            is_called_off,
            areas,
            untold,
            has_been_run: false,
            next_look: 0,
        })
    }

    pub(super) fn body(&self) -> &Body {
        self.instance.player()
    }

    pub(super) fn feet(&self) -> Vec2 {
        self.body().bounds().bottom_center()
    }

    pub(super) fn facts(&self) -> Option<&FrameFacts> {
        self.instance.world.facts.as_deref()
    }

    pub(super) fn world(&self) -> Option<&LiveWorld> {
        self.facts().map(|facts| &facts.world)
    }

    pub(super) fn dt(&self) -> f32 {
        self.arena.settings().frame_time()
    }

    pub(super) fn time_s(&self) -> f32 {
        self.log.frames as f32 * self.dt()
    }

    pub(super) fn frames_in(&self, seconds: f32) -> usize {
        ((seconds / self.dt()).round() as usize).max(1)
    }

    pub(super) fn is_over(&self) -> bool {
        self.log.ending.is_some() || self.is_called_off.load(Relaxed)
    }

    pub(super) fn has_touched(&self, landmark: usize, since_frame: usize) -> bool {
        let mut recent = self.log.touches.iter().rev().take_while(|touch| touch.frame >= since_frame);
        recent.any(|touch| touch.landmark == landmark)
    }

    /// From now on every frame is told in full, and judged.
    pub(super) fn judge_from_here(&mut self) -> Result<()> {
        self.instance.skim(false);
        // The world has some catching up to do, which must not be taken for a move.
        self.hold(self.keys, 1)?;
        self.judge = Some(Judge::of(&self.arena.source));
        Ok(())
    }

    pub(super) fn hold(&mut self, keys: Keys, frames: usize) -> Result<()> {
        self.play(&[(frames, Input { dt: self.dt(), keys })])
    }

    /// A player that has died may only lie there. It returns once the player has moved, or has been given up.
    pub(super) fn make_sure_that_it_lives(&mut self) -> Result<()> {
        let until_s =
            self.time_s() + 1.2 * if self.has_been_run { LONGEST_HALT_S } else { LONGEST_FIRST_HALT_S };
        for keys in [Keys::LEFT, Keys::RIGHT, Keys::JUMP].into_iter().cycle() {
            if self.halted_s < DOUBTFUL_HALT_S || self.is_over() || self.time_s() > until_s {
                break;
            }
            self.hold_for(keys, 0.1)?;
        }
        Ok(())
    }

    pub(super) fn hold_for(&mut self, keys: Keys, seconds: f32) -> Result<()> {
        self.hold(keys, self.frames_in(seconds))
    }

    /// It stops where the life does.
    pub(super) fn play(&mut self, stretches: &[(usize, Input)]) -> Result<()> {
        if self.is_over() || stretches.iter().all(|(frames, _)| *frames == 0) {
            return Ok(());
        }
        self.instance.foresee(stretches);
        let mut inputs = stretches.iter().flat_map(|(frames, input)| std::iter::repeat_n(*input, *frames));
        while !self.is_over() {
            let Some(input) = inputs.next() else { return Ok(()) };
            let before = self.body().position;
            if self.step(input)? {
                self.speed = (self.body().position - before) / input.dt;
                self.observe(input);
            }
        }
        // It is not known which of the frames that were asked for together was the one that failed.
        if matches!(self.log.ending, Some(LifeEnding::Failed(_))) {
            for input in inputs.by_ref() {
                self.log.script.push(1, input);
                self.log.frames += 1;
            }
        }
        // The game may have played these already, and cannot take them back but by a replay.
        if self.log.ending.is_some() && self.wants_to_see_the_end() {
            for input in inputs.take(self.frames_in(LONGEST_DELAY_S)) {
                self.step_past_the_end(input)?;
            }
        }
        Ok(())
    }

    /// Returns whether the game played it.
    fn step(&mut self, input: Input) -> Result<bool> {
        self.log.script.push(1, input);
        self.log.frames += 1;
        self.keys = input.keys;
        match self.instance.step(input) {
            Ok(_) => Ok(true),
            Err(error) if error.kind.is_a_games_failure() => {
                self.log.ending = Some(LifeEnding::Failed(error));
                Ok(false)
            }
            Err(error) => Err(error.in_file(self.arena.level().file.path())),
        }
    }

    fn observe(&mut self, input: Input) {
        let facts = self.instance.world.facts.clone();
        let is_new = self.log.frames > self.log.replayed;
        self.note_the_touches(facts.as_deref());
        self.log.judged += usize::from(self.judge.is_some());
        if is_new {
            self.note_the_glitches(input, facts.as_deref());
        }
        for event in facts.iter().flat_map(|facts| &facts.events) {
            self.log.is_paused =
                *event == GameEvent::Pause || (self.log.is_paused && *event != GameEvent::Resume);
        }
        let every_way = Keys::LEFT | Keys::RIGHT | Keys::JUMP;
        let is_idle = facts.as_ref().is_some_and(|facts| facts.is_idle);
        let has_moved = self.speed.length() > LEAST_SPEED_PX_S;
        if has_moved {
            (self.halted_s, self.unheeded) = (0.0, Keys::NONE);
            self.has_been_run |= input.keys != Keys::NONE;
        } else if is_idle || input.keys != Keys::NONE {
            self.halted_s += input.dt;
            self.unheeded = self.unheeded | if is_idle { every_way } else { input.keys };
        }
        if self.note_an_ending() {
            return;
        }
        if let Some(facts) = facts
            && self.log.frames >= self.next_look
        {
            self.next_look = self.log.frames + self.frames_in(BETWEEN_LOOKS_S);
            self.look_at(&facts.world);
        }
        if has_moved {
            self.log.last_frame_alive = self.log.frames;
        }
        if self.body().is_grounded() {
            self.log.last_footing = self.feet();
        }
        if is_new && (has_moved || !is_idle) {
            self.note_the_place();
        }
    }

    fn note_the_touches(&mut self, facts: Option<&FrameFacts>) {
        let landmarks = &self.bearings.landmarks;
        let body = *self.body();
        let is_touched = |at: &mut usize| {
            let is_near = landmarks[*at].bounds.touches(&body.bounds().grown(4.0 * self.bearings.spacing_px));
            is_near && landmarks[*at].goal.is_touched_by(&body, self.arena)
        };
        let mut touched: Vec<usize> = self.untold.extract_if(.., is_touched).collect();
        for node in facts.iter().flat_map(|facts| &facts.entered) {
            let distance = |at: &&usize| gap_px(&landmarks[**at].bounds, &body.bounds());
            let sharing = self.areas.get(node.as_str()).into_iter().flatten();
            touched.extend(sharing.min_by(|a, b| distance(a).total_cmp(&distance(b))));
        }
        let frame = self.log.frames;
        let touch = |landmark| LandmarkTouch { landmark, frame, has_vanished: false, is_blamed: false };
        self.log.touches.extend(touched.into_iter().map(touch));
    }

    fn note_the_glitches(&mut self, input: Input, facts: Option<&FrameFacts>) {
        let line = facts.and_then(|facts| facts.errors.first()).map(|error| error.line);
        let frame = self.instance.last_frame(input.keys);
        let glitches = match &mut self.judge {
            Some(judge) => judge.glitches_in(frame),
            None if line.is_some() => Judge::of(&self.arena.source).glitches_in(frame),
            None => return,
        };
        for glitch in glitches {
            let is_an_error = glitch.kind == GlitchKind::ScriptError;
            let line = if is_an_error { line.flatten() } else { None };
            // One fault is often the cause of the next.
            let is_a_sequel = self.log.glitches.last().is_some_and(|last| {
                let is_recent = last.frame + self.frames_in(0.5) > self.log.frames;
                if is_an_error {
                    last.line == line && last.glitch.kind == glitch.kind
                } else {
                    is_recent && last.line.is_none()
                }
            });
            if !is_a_sequel && (is_an_error || self.judge.is_some()) {
                self.log.glitches.push(SeenGlitch { glitch, frame: self.log.frames, line });
            }
        }
    }

    fn look_at(&mut self, world: &LiveWorld) {
        if world.player().is_none() {
            return;
        }
        let Some(first) = self.bearings.world.as_ref() else { return };
        let since = self.log.frames.saturating_sub(self.frames_in(LONGEST_DELAY_S));
        for touch in self.log.touches.iter_mut().rev().take_while(|touch| touch.frame >= since) {
            let before = self.bearings.landmarks[touch.landmark].thing.and_then(|id| first.get(id));
            touch.has_vanished |= before.is_some_and(|before| has_vanished(before, world.get(before.id)));
        }
        self.changes = self.bearings.changes_in(world, &mut self.log.tracks);
        let has_room = self.log.worlds.len() < MOST_WORLDS;
        match self.log.worlds.iter_mut().find(|(changes, _)| *changes == self.changes) {
            Some((_, known)) => known.clone_from(world),
            None if has_room && self.log.frames > self.log.replayed => {
                self.log.worlds.push((self.changes, world.clone()))
            }
            None => {}
        }
    }

    fn note_the_place(&mut self) {
        let body = self.body().bounds();
        for ((frame, closest), landmark) in self.log.closest.iter_mut().zip(self.bearings.landmarks.iter()) {
            if gap_px(&body, &landmark.bounds) < gap_px(closest, &landmark.bounds) {
                (*frame, *closest) = (self.log.frames, body);
            }
        }
        let visit = PlaceVisit {
            frame: self.log.frames,
            feet: body.bottom_center(),
            is_grounded: self.body().is_grounded(),
            changes: self.changes,
        };
        let apart_px = self.bearings.spacing_px * if visit.is_grounded { 0.4 } else { 1.0 };
        let is_as_before = self.log.visits.last().is_some_and(|last| {
            (last.is_grounded, last.changes) == (visit.is_grounded, visit.changes)
                && last.feet.distance(visit.feet) < apart_px
        });
        if !is_as_before {
            self.log.visits.push(visit);
        }
    }

    pub(super) fn bounds_of(&self, thing: u32) -> Option<Aabb> {
        Some(self.world()?.get(thing)?.bounds)
    }
}
