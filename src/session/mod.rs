//! One level being played. [`Session::apply`] is the one place where commands take effect.

mod command;
mod companions;
mod editing;
mod frames;
mod gaming;
mod history;
mod naming;
mod person;
mod playback;
mod playhead;
mod playing;
mod saving;
mod scenario;
#[cfg(test)]
mod tests;
mod undoing;

use crate::level::sketch::Sketch;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use command::Command;
pub(crate) use companions::{Companion, CompanionId, Comparison, Divergence};
pub(crate) use person::PlayStage;
pub(crate) use playback::{Direction, Playback};
pub(crate) use scenario::Scenario;

use self::command::SettingChange;
use self::companions::Companions;
use self::frames::{Cursor, Frames, OldRun};
use self::history::History;
use self::person::PersonsPlay;
use self::playhead::Playhead;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::fit::TraceReport;
use crate::judge::Diagnosis;
use crate::judge::Episode;
use crate::level::Level;
use crate::physics::settings::Overrides;
use crate::physics::{Operation, Settings};
use crate::project::{Opened, Project};
use crate::sim::{Event, Moment, Run};
use crate::source::Entrance;
use crate::source::{Source, Takes};
use crate::task::Progress;

/// A replay that takes less than this is shown in the very frame that asked for it.
const PATIENCE: Duration = Duration::from_millis(10);

pub(crate) struct Session {
    project: Project,
    origin: RunOrigin,
    frames: Frames,
    playhead: Playhead,
    pub playback: Playback,
    companions: Companions,
    history: History,
    /// How long a command waits for frames that it builds on, before it is put off until they are there.
    pub patience: Duration,
    put_off: Vec<Command>,
    /// Set while the frames come from a game that is being played in its own window.
    person: Option<PersonsPlay>,
    /// News for the user, which is theirs to take.
    pub remarks: Vec<String>,
    /// What the run on the timeline says about itself.
    pub note: String,
}

/// Where the run came from, and whether it has left that behind.
struct RunOrigin {
    recording_path: Option<PathBuf>,
    /// Set for a recording, whose settings and rules are its own and not the project's.
    recorded_settings: Option<Overrides>,
    has_earlier_edits: bool,
    has_unsaved_run: bool,
    /// That of the recording that was opened or last saved.
    saved_sketch: Arc<Sketch>,
    /// The run is a route or a finding that was put on the timeline, with no key of the user's.
    is_on_show: bool,
    /// How the game that last played it got to frame 0.
    entrance: Entrance,
}

impl RunOrigin {
    fn follows_project(&self) -> bool {
        self.recorded_settings.is_none()
    }
}

impl Session {
    /// `run` is the opened take, played.
    pub(crate) fn new(opened: Opened, run: Run) -> Self {
        let playback = Playback::new(run.last() == 0);
        let frames = Frames::new(run);
        Self {
            origin: RunOrigin {
                recording_path: opened.recording_path,
                recorded_settings: (!opened.follows_project).then(|| opened.take.overrides_at(0).clone()),
                has_earlier_edits: false,
                has_unsaved_run: false,
                saved_sketch: opened.level.sketch.clone(),
                is_on_show: false,
                entrance: opened.recording.as_ref().and_then(|own| own.entrance().ok()).unwrap_or_default(),
            },
            project: opened.project,
            playhead: Playhead::new(&frames),
            frames,
            playback,
            companions: Companions::default(),
            history: History::default(),
            patience: Duration::MAX,
            put_off: Vec::new(),
            person: None,
            remarks: Vec::new(),
            note: opened.recording.map(|recording| recording.note).unwrap_or_default(),
        }
    }

    pub(crate) fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn follows_project(&self) -> bool {
        self.origin.follows_project()
    }

    /// With every edit so far, even while the frames await their replay.
    pub(crate) fn level(&self) -> &Arc<Level> {
        &self.playhead.now.source.level
    }

    /// What the user's keys are played in.
    pub(crate) fn source(&self) -> Source {
        self.frames.source()
    }

    /// At the cursor, as our own engines can run them.
    pub(crate) fn model_settings(&self) -> Settings {
        self.source().model_settings_with(&self.now().overrides)
    }

    pub(crate) fn timeline(&self) -> &Run {
        self.frames.run()
    }

    pub(crate) fn now(&self) -> &Moment {
        &self.playhead.now
    }

    pub(crate) fn cursor(&self) -> usize {
        self.playhead.now.frame
    }

    pub(crate) fn selected_body(&self) -> usize {
        self.playhead.selected_body()
    }

    pub(crate) fn operations(&self) -> &[(usize, Operation)] {
        &self.playhead.operations
    }

    pub(crate) fn episodes(&self) -> &[Episode] {
        self.frames.episodes()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.frames.revision()
    }

    pub(crate) fn game_trace(&self) -> Option<&TraceReport> {
        self.frames.trace()
    }

    /// `Some` while a game's trace is still being held against the level.
    pub(crate) fn trace_progress(&self) -> Option<&Progress> {
        let (scenario, progress) = self.frames.awaited()?;
        scenario.trace.is_some().then_some(progress)
    }

    /// `Some` while the frames on show are older than the settings or the level.
    pub(crate) fn replay_progress(&self) -> Option<&Progress> {
        self.frames.awaited().map(|(_, progress)| progress)
    }

    /// Whether a replay, or a new frame, has been asked for and is not there yet.
    pub(crate) fn is_behind(&self) -> bool {
        self.frames.awaited().is_some() || self.frames.awaits_a_frame()
    }

    /// Whether work in the background has yet to be taken up by a tick.
    pub(crate) fn is_busy(&self) -> bool {
        self.is_behind() || self.companions.is_busy() || !self.put_off.is_empty()
    }

    /// Back to front.
    pub(crate) fn companions(&self) -> impl Iterator<Item = Companion<'_>> {
        self.companions.iter(&self.frames)
    }

    /// From the ghost, or for a trace, from the simulation.
    pub(crate) fn parting(&self) -> Option<Divergence> {
        self.companions.parting()
    }

    pub(crate) fn first_difference(&self) -> Option<usize> {
        self.parting().map(|parting| parting.frame)
    }

    pub(crate) fn comparison(&self) -> Option<Comparison> {
        self.companions.comparison()
    }

    /// Why the comparison could not be run.
    pub(crate) fn comparison_fault(&self) -> Option<&Diagnostic> {
        self.companions.comparison_fault()
    }

    pub(crate) fn can_pin(&self) -> bool {
        self.companions.can_pin(self.timeline())
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.history.done().next().is_some()
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.history.undone().next().is_some()
    }

    /// The latest that differ from the present ones.
    pub(crate) fn earlier_settings(&self) -> Option<Settings> {
        let source = self.source();
        let present = self.model_settings();
        let settings_of =
            |step: &history::UndoStep| source.model_settings_with(step.take.overrides_at(step.cursor));
        self.history.steps().map(settings_of).find(|settings| *settings != present)
    }

    /// Explains the run's glitches from a copy of it, so that it can be done on another thread.
    pub(crate) fn diagnoser(&self) -> impl Fn(&Episode) -> Diagnosis + Send + use<> {
        let run = Run::clone(self.timeline());
        let episodes = self.episodes().to_vec();
        let trace = self.frames.shared_trace();
        move |episode| match &trace {
            Some(report) => report.diagnose(&run, episode),
            None => crate::judge::diagnose(&run, &episodes, episode),
        }
    }

    /// On an error the session stays usable, and is paused.
    pub(crate) fn apply(&mut self, command: Command) -> Result<()> {
        let patience = if command.needs_the_frames() { self.patience } else { Duration::ZERO };
        // A replay that ends badly just now is no reason to lose this command.
        let mut outcome = self.await_replay(patience).and(self.take_up_a_frame(patience));
        if matches!(
            command,
            Command::Pause | Command::Show { .. } | Command::Undo | Command::Redo | Command::GoToChange(_)
        ) {
            self.put_off.retain(|waiting| !matches!(waiting, Command::Play(_) | Command::Step(_)));
        }
        for command in std::mem::take(&mut self.put_off).into_iter().chain([command]) {
            if !command.needs_the_frames() || !self.is_behind() {
                outcome = outcome.and(self.carry_out(command));
            } else if self.put_off.last() != Some(&command) {
                self.put_off.push(command);
            }
        }
        self.update_comparison(Duration::ZERO);
        outcome.inspect_err(|_| self.playback.pause())
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        let all_of = |changes: Overrides| -> Vec<SettingChange> {
            changes.iter().map(|(setting, value)| (setting, Some(value))).collect()
        };
        let Some(command) = self.pass_on_to_the_game(command)? else { return Ok(()) };
        match command {
            Command::Hitch(_) | Command::Record(_) | Command::SetKey { .. } | Command::SetScript(_)
                if self.timeline().source().abilities().takes == Takes::Nothing =>
            {
                let message = "These frames are your game's, and cannot be changed. Restart to play.";
                return Err(Diagnostic::new(Code::ReadOnlyTrace, message));
            }
            Command::Record(event) if event.needs() > self.source().abilities().takes => {
                let message =
                    "Your game can only be told where to begin. Stop it to change bodies and layers.";
                return Err(Diagnostic::new(Code::ReadOnlyTrace, message));
            }
            Command::PlayOn(source) => self.play_on(source)?,
            Command::Play(direction) => self.playback.play(direction),
            Command::Pause => self.playback.pause(),
            Command::Tick { wall_s, keys } => self.tick(wall_s, keys)?,
            Command::Step(keys) => self.step(keys)?,
            Command::Hitch(keys) => self.hitch(keys)?,
            Command::Seek(frame) => {
                self.playback.pause();
                self.seek(frame);
                self.frames.keep_cursor_at(self.now().time_s);
            }
            Command::SetSpeed(speed) => self.playback.speed = speed,
            Command::UseRealTime(is_on) => self.playback.uses_real_time = is_on,
            Command::Loop(range) => self.playback.looped = range.filter(|(first, last)| first < last),
            Command::SetBreakpoints(breakpoints) => {
                self.playback.breakpoints = breakpoints;
                self.recheck_the_breakpoint();
            }
            Command::Select(body) => self.playhead.select(body),
            Command::Restart { at_spawn } => self.restart(at_spawn)?,
            Command::Set(setting, value) => self.tune(Some(setting.key), &[(setting, value)])?,
            Command::SetSeveral { changes, drag } => self.tune(drag, &all_of(changes))?,
            Command::Choose { name, changes } => self.tune_as(&name, None, &changes)?,
            Command::ResetSettings => self.reset_settings()?,
            Command::Tune { changes, from } => self.tune_the_game(&changes, from)?,
            Command::Mark => {
                self.remember("Drop a marker", None);
                self.frames.toggle_the_mark(self.cursor());
            }
            Command::ReplayWith(changes) => {
                self.playback.pause();
                self.tune(None, &all_of(changes))?;
            }
            Command::Record(event) => {
                let is_new_body = matches!(event, Event::Add { .. });
                self.remember(
                    naming::of_event(&event),
                    matches!(event, Event::Place { .. } | Event::Configure { .. }).then_some("body"),
                );
                self.insert_event(event)?;
                if is_new_body {
                    self.playhead.select(usize::MAX);
                }
            }
            Command::SetKey { frames, key, is_held } => {
                self.remember("Edit the keys", Some("keys"));
                self.playback.pause();
                self.companions.hide(CompanionId::Ghost);
                self.set_key(frames, key, is_held)?;
            }
            Command::SetScript(script) => self.set_script(script)?,
            Command::Sketch { sketch, name } => self.sketch(sketch, &name)?,
            Command::Edit(edit) => self.edit(&edit)?,
            Command::Show { take, cursor, note } => {
                self.playback.pause();
                self.put_on_show(take, cursor)?;
                self.note = note;
            }
            Command::ShowTrace(trace, options) => self.show_trace(trace, options)?,
            Command::CloseTrace => {
                self.remember("Close the trace", None);
                self.show_take(self.frames.scenario().take, usize::MAX, OldRun::Dropped)?;
            }
            Command::Pin => self.companions.pin(&self.frames),
            Command::NamePin(slot, name) => self.companions.name_pin(slot, name),
            Command::ReturnToPin(slot) => self.return_to_pin(slot)?,
            Command::Hide(id) => self.companions.hide(id),
            Command::Compare(comparison) => {
                self.playback.pause();
                self.companions.compare(comparison);
            }
            Command::EndEdit => self.history.end_edit(),
            Command::Undo => self.go_to_change(self.history.done_count().saturating_sub(1))?,
            Command::Redo => self.go_to_change(self.history.done_count() + 1)?,
            Command::GoToChange(done) => self.go_to_change(done)?,
        }
        Ok(())
    }

    fn seek(&mut self, frame: usize) {
        let last_frame = self.timeline().last();
        self.playback.looped.take_if(|(_, last)| *last > last_frame);
        self.playhead.seek(&self.frames, frame);
        self.recheck_the_breakpoint();
    }

    fn start_replay(&mut self, scenario: Scenario, cursor: Cursor, old_run: OldRun) -> Result<()> {
        self.frames.start_replay(scenario, cursor, old_run);
        self.seek(self.cursor());
        self.await_replay(PATIENCE)
    }

    /// Takes up the replay if it ends within this time.
    fn await_replay(&mut self, patience: Duration) -> Result<()> {
        while let Some(result) = self.frames.finish_replay(patience) {
            let arrival = result.inspect_err(|_| self.seek(self.cursor()))?;
            self.companions.run_was_replaced(arrival.replaced, arrival.old_run, &self.frames);
            self.seek(arrival.cursor);
            self.remarks.extend(arrival.remark);
            arrival.fault.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn update_comparison(&mut self, patience: Duration) {
        let is_growing = self.playback.is_playing() && self.cursor() == self.timeline().last();
        self.companions.update_comparison(&self.frames, is_growing, patience);
    }
}
