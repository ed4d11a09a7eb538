//! One life from the start of the level, played a few frames at a time, with a note of all that it meets.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;

use super::bearings::{Bearings, has_vanished};
use super::log::{LandmarkTouch, LifeEnding, LifeLog, PlaceVisit, SeenGlitch, gap_px};
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::judge::{Judge, LOST_S};
use crate::live::{FrameFacts, GameEvent, LiveWorld, ThingRole};
use crate::physics::{Body, GlitchKind, Happening, Input, Keys};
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
        let closest = vec![body; bearings.landmarks.len()];
        Ok(Self {
            arena,
            bearings,
            log: LifeLog { closest, last_footing: body.bottom_center(), ..LifeLog::default() },
            speed: Vec2::ZERO,
            keys: Keys::NONE,
            changes: 0,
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
        if let Some(facts) = facts.filter(|_| self.log.frames >= self.next_look) {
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
            let line = line.flatten().filter(|_| is_an_error);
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

    /// Returns whether there is one.
    fn note_an_ending(&mut self) -> bool {
        let body = *self.body();
        let is_put_back = body.happened(Happening::Teleported) && {
            let is_near = |at: Vec2| at.distance(body.position) < 1.0;
            self.facts().is_none()
                && (is_near(body.start) || is_near(self.arena.source.spawn(self.arena.settings())))
        };
        let longest_halt_s = if self.has_been_run { LONGEST_HALT_S } else { LONGEST_FIRST_HALT_S };
        let is_held =
            self.halted_s > longest_halt_s && self.unheeded.holds(Keys::LEFT | Keys::RIGHT | Keys::JUMP);
        if body.happened(Happening::Teleported) && !self.log.has_fallen_out {
            self.blame_a_touch();
        }
        if body.happened(Happening::FellOut) {
            self.log.has_fallen_out = true;
            self.log.ending = Some(LifeEnding::Fell);
        } else if is_held && self.has_been_run && !self.is_held_on_purpose() {
            self.log.ending = Some(LifeEnding::Stuck(self.log.last_frame_alive + 1));
        } else if self.arena.is_fatal_to(&body) || is_put_back || is_held {
            self.log.ending = Some(LifeEnding::Over);
            self.note_a_scene();
        }
        self.log.ending.is_some()
    }

    /// Whether an area, an enemy or a pause may be why the player does not move.
    fn is_held_on_purpose(&self) -> bool {
        let Some(facts) = self.facts() else { return false };
        let since = self.log.last_frame_alive.saturating_sub(self.frames_in(LONGEST_DELAY_S));
        let around = self.body().bounds().grown(2.0 * self.bearings.spacing_px);
        let mut near = facts.world.things_near(around);
        let has_met_something =
            self.log.touches.last().is_some_and(|touch| touch.frame >= since && !touch.has_vanished);
        self.log.is_paused
            || has_met_something
            || !facts.areas.is_empty()
            || facts.world.player().is_none()
            || near.any(|thing| thing.form.role == ThingRole::Actor)
    }

    fn note_a_scene(&mut self) {
        let Some(facts) = self.facts() else { return };
        let is_loaded = facts.events.iter().any(|event| matches!(event, GameEvent::Level { .. }));
        let has_a_player = facts.events.contains(&GameEvent::NewPlayer);
        if is_loaded
            && !self.arena.level().is_the_scene_of(facts)
            && !matches!(self.log.ending, Some(LifeEnding::Scene { .. }))
        {
            let name = facts.scene.to_string();
            self.log.ending = Some(LifeEnding::Scene { name, frame: self.log.frames, has_a_player });
        } else if let Some(LifeEnding::Scene { has_a_player: known, .. }) = &mut self.log.ending {
            *known |= has_a_player;
        }
    }

    /// The last that is still there, or else the last.
    fn blame_a_touch(&mut self) {
        let since = self.log.last_frame_alive.saturating_sub(self.frames_in(LONGEST_DELAY_S));
        let is_final = matches!(self.log.ending, Some(LifeEnding::Scene { .. })) && !self.log.has_fallen_out;
        let is_an_area = |touch: &&mut LandmarkTouch| self.bearings.landmarks[touch.landmark].thing.is_some();
        let recent = self.log.touches.iter_mut().filter(|touch| touch.frame >= since).filter(is_an_area);
        let culprit = recent
            .filter(|touch| is_final || !touch.has_vanished)
            .max_by_key(|touch| (!touch.has_vanished, touch.frame));
        if let Some(touch) = culprit {
            touch.is_blamed = true;
        }
    }

    fn look_at(&mut self, world: &LiveWorld) {
        let Some(first) = self.bearings.world.as_ref().filter(|_| world.player().is_some()) else { return };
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
        for (closest, landmark) in self.log.closest.iter_mut().zip(self.bearings.landmarks.iter()) {
            if gap_px(&body, &landmark.bounds) < gap_px(closest, &landmark.bounds) {
                *closest = body;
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

    /// Whether the game may yet load a scene, or give one a player.
    fn wants_to_see_the_end(&self) -> bool {
        let Some(facts) = self.facts() else { return false };
        match &self.log.ending {
            Some(LifeEnding::Scene { has_a_player, frame, .. }) => {
                !has_a_player && self.log.frames < frame + self.frames_in(0.5)
            }
            Some(LifeEnding::Over) => facts.world.player().is_none(),
            Some(LifeEnding::Fell) => true,
            _ => false,
        }
    }

    fn step_past_the_end(&mut self, input: Input) -> Result<()> {
        if self.wants_to_see_the_end() && self.step(input)? {
            let is_caught =
                self.body().happened(Happening::Ended) || !self.body().happened(Happening::FellOut);
            if self.log.ending == Some(LifeEnding::Fell) && is_caught {
                self.log.ending = Some(LifeEnding::Over);
            }
            self.note_a_scene();
        }
        Ok(())
    }

    /// Sees what the game makes of the ending, and gives all that the life came to.
    pub(super) fn finish(mut self, watches_a_fall: bool) -> Result<LifeLog> {
        let since = self.log.last_frame_alive.saturating_sub(self.frames_in(1.0));
        let has_met_something =
            self.log.touches.last().is_some_and(|touch| touch.frame >= since && !touch.has_vanished);
        let longest_s = match self.log.ending {
            Some(LifeEnding::Fell) if watches_a_fall => LOST_S + 0.1,
            Some(LifeEnding::Fell) if !has_met_something => 0.0,
            _ => LONGEST_DELAY_S,
        };
        self.instance.skim(true);
        let input = Input { dt: self.dt(), keys: Keys::NONE };
        let batch = self.frames_in(0.25);
        for frame in 0..(longest_s / input.dt).ceil() as usize {
            if !self.wants_to_see_the_end() || self.is_called_off.load(Relaxed) {
                break;
            } else if frame % batch == 0 {
                self.instance.foresee(&[(batch, input)]);
            }
            self.step_past_the_end(input)?;
        }
        match self.log.ending {
            Some(LifeEnding::Fell) if watches_a_fall && self.facts().is_some() => {
                self.log.ending = Some(LifeEnding::Lost)
            }
            Some(LifeEnding::Over | LifeEnding::Scene { .. })
                if has_met_something || !self.log.has_fallen_out =>
            {
                self.blame_a_touch()
            }
            _ => {}
        }
        Ok(self.log)
    }

    pub(super) fn bounds_of(&self, thing: u32) -> Option<Aabb> {
        Some(self.world()?.get(thing)?.bounds)
    }
}
