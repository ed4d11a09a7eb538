//! A level, its settings and its timeline. [`Session::apply`] is the one place where commands take effect.

mod breakpoint;
mod command;
mod csv;
mod gallery;
mod open;
mod playback;
mod saving;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use breakpoint::{Breakpoints, Quantity};
pub(crate) use command::Command;
pub(crate) use csv::write_csv;
pub(crate) use gallery::GALLERY;
pub(crate) use open::{Opened, Options, open, open_map_file};
pub(crate) use playback::{Direction, Playback};

use crate::analysis::{Episode, GlitchLog};
use crate::diagnostic::{Diagnostic, Result};
use crate::level::{Config, Level, MapFile};
use crate::physics::{Keys, Trace};
use crate::sim::{BodySpec, Event, Simulation, Start, Take, Timeline};

const MOST_UNDO_STEPS: usize = 100;

/// Enough to bring a session back to how it was.
struct Snapshot {
    take: Take,
    rulebook: crate::level::rules::Rulebook,
    cursor: usize,
}

pub(crate) struct Session {
    timeline: Timeline,
    glitches: GlitchLog,
    /// The state at the cursor, and what happened inside that frame.
    now: Simulation,
    traces: Vec<(usize, Trace)>,
    pub playback: Playback,
    pub breakpoints: Breakpoints,
    pub selected_body: usize,
    undo: Vec<Snapshot>,
    redo: Vec<Snapshot>,
    /// What the last undo step was for. More of the same, as in a drag, joins that step.
    open_edit: Option<&'static str>,
    /// Changes whenever a frame that was already recorded may have.
    revision: u64,
    config_path: Option<PathBuf>,
    saved_config: Config,
    has_unsaved_run: bool,
    /// What the recording that this came from says about itself.
    pub note: String,
}

impl Session {
    /// A fault while replaying the take comes back beside the session, which then ends at that frame.
    pub(crate) fn new(opened: Opened) -> (Self, Result<()>) {
        let (timeline, outcome) = Timeline::new(opened.level, &opened.take);
        let mut session = Self {
            now: timeline.state_at(0),
            playback: Playback::new(timeline.last() == 0),
            timeline,
            glitches: GlitchLog::default(),
            traces: Vec::new(),
            breakpoints: Breakpoints::default(),
            selected_body: 0,
            undo: Vec::new(),
            redo: Vec::new(),
            open_edit: None,
            revision: 0,
            config_path: opened.config_path,
            saved_config: Config::default(),
            has_unsaved_run: false,
            note: opened.recording.map(|recording| recording.note).unwrap_or_default(),
        };
        session.glitches.catch_up(&session.timeline);
        session.saved_config = session.config();
        (session, outcome)
    }

    pub(crate) fn level(&self) -> &Arc<Level> {
        self.timeline.level()
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(crate) fn now(&self) -> &Simulation {
        &self.now
    }

    pub(crate) fn cursor(&self) -> usize {
        self.now.frame
    }

    pub(crate) fn traces(&self) -> &[(usize, Trace)] {
        &self.traces
    }

    pub(crate) fn episodes(&self) -> &[Episode] {
        self.glitches.episodes()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// On an error the session stays usable, and is paused.
    pub(crate) fn apply(&mut self, command: Command) -> Result<()> {
        self.carry_out(command).inspect_err(|_| self.playback.pause())
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Play(direction) => self.playback.play(direction),
            Command::Pause => self.playback.pause(),
            Command::Tick { wall_s, keys } => self.tick(wall_s, keys)?,
            Command::Step(keys) => self.step(keys)?,
            Command::Hitch(keys) => self.hitch(keys)?,
            Command::Seek(frame) => {
                self.playback.pause();
                self.seek(frame);
            }
            Command::SetSpeed(speed) => self.playback.speed = speed,
            Command::UseRealTime(is_on) => self.playback.uses_real_time = is_on,
            Command::Loop(range) => self.playback.looped = range.filter(|(first, last)| first < last),
            Command::SetBreakpoints(breakpoints) => self.breakpoints = breakpoints,
            Command::Select(body) => self.selected_body = body.min(self.now.world.bodies().len() - 1),
            Command::Restart { at_spawn } => self.restart(at_spawn)?,
            Command::Set(setting, value) => {
                let mut overrides = self.now.overrides.clone();
                overrides.set(setting, value);
                self.record(Event::Settings(overrides), Some(setting.key))?;
            }
            Command::Record(event) => {
                let is_new_body = matches!(event, Event::Add { .. });
                let drag = matches!(event, Event::Place { .. } | Event::Configure { .. }).then_some("body");
                self.record(event, drag)?;
                if is_new_body {
                    self.selected_body = self.now.world.bodies().len() - 1;
                }
            }
            Command::SetKey { frames, key, is_held } => self.set_key(frames, key, is_held)?,
            Command::ReplayWith(overrides) => {
                self.remember(None);
                self.replay(self.level().clone(), &self.timeline.take().with(&overrides), self.cursor())?;
            }
            Command::SetRulebook(rulebook) => {
                let level = Level::new(self.level().file.clone(), Config { rulebook, ..Config::default() })?;
                self.remember(Some("rules"));
                self.change_level(Arc::new(level))?;
            }
            Command::EndEdit => self.open_edit = None,
            Command::Undo => self.go_back(|session| (&mut session.undo, &mut session.redo))?,
            Command::Redo => self.go_back(|session| (&mut session.redo, &mut session.undo))?,
        }
        Ok(())
    }

    /// Takes the map as it now is on disk, and keeps the body, the settings and the run. A file that is
    /// newly broken is taken to be half written, and then the last good level stays.
    pub(crate) fn reload(
        &mut self,
        file: MapFile,
        image_faults: &[Diagnostic],
        old_image_faults: &[Diagnostic],
    ) -> Result<()> {
        let old_faults = || self.level().file.diagnostics.iter().chain(old_image_faults);
        let was_there =
            |fault: &Diagnostic| old_faults().any(|old| (old.code, &old.file) == (fault.code, &fault.file));
        if let Some(fault) = file
            .diagnostics
            .iter()
            .chain(image_faults)
            .find(|fault| fault.code == "broken-file" && !was_there(fault))
        {
            let cause = fault.message.rsplit_once("; ").map_or(fault.message.as_str(), |(cause, _)| cause);
            return Err(Diagnostic { message: cause.to_owned(), ..fault.clone() });
        }
        self.change_level(Arc::new(Level::new(Arc::new(file), self.level().config.clone())?))
    }

    fn seek(&mut self, frame: usize) {
        let frame = frame.min(self.timeline.last());
        self.now = self.timeline.state_at(frame);
        self.traces = self.timeline.trace(frame);
        self.selected_body = self.selected_body.min(self.now.world.bodies().len() - 1);
    }

    /// After the frames past `frame` have changed.
    fn refresh(&mut self, frame: usize, cursor: usize) {
        self.glitches.redo_after(&self.timeline, frame);
        self.playback.looped.take_if(|(_, last)| *last > self.timeline.last());
        self.revision += 1;
        self.seek(cursor);
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            take: self.timeline.take(),
            rulebook: self.level().config.rulebook.clone(),
            cursor: self.cursor(),
        }
    }

    fn remember(&mut self, edit: Option<&'static str>) {
        if edit.is_none() || edit != self.open_edit {
            self.undo.push(self.snapshot());
            self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDO_STEPS));
        }
        self.open_edit = edit;
        self.redo.clear();
        self.has_unsaved_run = true;
    }

    fn go_back(&mut self, stacks: fn(&mut Self) -> (&mut Vec<Snapshot>, &mut Vec<Snapshot>)) -> Result<()> {
        let present = self.snapshot();
        let (from, to) = stacks(self);
        let Some(Snapshot { take, rulebook, cursor }) = from.pop() else { return Ok(()) };
        to.push(present);
        self.open_edit = None;
        self.playback.pause();
        let level = match rulebook == self.level().config.rulebook {
            true => self.level().clone(),
            false => {
                Arc::new(Level::new(self.level().file.clone(), Config { rulebook, ..Config::default() })?)
            }
        };
        self.replay(level, &take, cursor)
    }

    fn replay(&mut self, level: Arc<Level>, take: &Take, cursor: usize) -> Result<()> {
        let outcome;
        (self.timeline, outcome) = Timeline::new(level, take);
        self.refresh(0, cursor);
        outcome
    }

    /// Replays the run on another level. A body that ends up elsewhere is put back by a recorded teleport.
    fn change_level(&mut self, level: Arc<Level>) -> Result<()> {
        let (cursor, bodies) = (self.cursor(), self.now.world.bodies().to_vec());
        self.replay(level, &self.timeline.take(), cursor)?;
        for (index, old) in bodies.iter().enumerate() {
            let Some(new) = self.now.world.bodies().get(index) else { continue };
            // The spawn object may have been resized, and then it is the feet that stay.
            let at = old.position + (old.collider.size() - new.collider.size()) * glam::Vec2::new(0.5, 1.0);
            if (new.position, new.velocity) != (at, old.velocity) {
                let outcome = self
                    .timeline
                    .insert_event(cursor, Event::Teleport { body: index, at, velocity: old.velocity });
                self.refresh(cursor, cursor);
                outcome?;
            }
        }
        Ok(())
    }

    fn record(&mut self, event: Event, edit: Option<&'static str>) -> Result<()> {
        self.remember(edit);
        let cursor = self.cursor();
        if let (Event::Settings(overrides), 0) = (&event, cursor) {
            return self.replay(
                self.level().clone(),
                &Take { overrides: overrides.clone(), ..self.timeline.take() },
                0,
            );
        }
        let is_in_the_past = cursor < self.timeline.last();
        let outcome = self.timeline.insert_event(cursor, event);
        if is_in_the_past {
            self.refresh(cursor, cursor)
        } else {
            self.seek(cursor)
        }
        outcome
    }

    fn set_key(&mut self, frames: RangeInclusive<usize>, key: Keys, is_held: bool) -> Result<()> {
        self.remember(Some("keys"));
        self.playback.pause();
        let before = frames.start().saturating_sub(1).min(self.timeline.last());
        let outcome = self.timeline.rerun_after(before, |frame, mut input| {
            input.keys = if frames.contains(&frame) { input.keys.set(key, is_held) } else { input.keys };
            input
        });
        self.refresh(before, self.cursor());
        outcome
    }

    /// A new run with the settings, the bodies and the layers as they are now, each body at its start.
    fn restart(&mut self, at_spawn: bool) -> Result<()> {
        self.remember(None);
        let (level, world) = (self.level().clone(), &self.now.world);
        let was_placed =
            self.timeline.events().iter().any(|(frame, event)| {
                *frame <= self.cursor() && matches!(event, Event::Place { body: 0, .. })
            });
        let start = match (at_spawn, was_placed) {
            (true, _) => Start::default(),
            (false, true) => Start { at: Some(self.now.player().start), ..Start::default() },
            (false, false) => {
                let first = self.timeline.take().start;
                Start { at: first.at.map(|_| self.now.player().start), ..first }
            }
        };
        let layers = world.layers_off.iter().map(|index| Event::Layer {
            index: *index,
            name: level.terrain.layers[*index].name.clone(),
            collides: false,
        });
        let player = BodySpec::of(self.now.player());
        let player = (player != BodySpec::of(&level.player(&world.settings, Some(self.now.player().start))))
            .then_some(Event::Configure { body: 0, spec: player });
        let others =
            world.bodies()[1..].iter().map(|body| Event::Add { at: body.start, spec: BodySpec::of(body) });
        let events = layers.chain(player).chain(others).map(|event| (0, event)).collect();
        let take = Take { overrides: self.now.overrides.clone(), start, events, ..Take::default() };
        self.has_unsaved_run = !take.events.is_empty();
        self.note.clear();
        self.replay(level, &take, 0)
    }
}
