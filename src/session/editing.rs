//! Changing the settings, the rules, the level and the keys of a run, and taking a change back.

use super::history::UndoStep;
use crate::level::sketch::Sketch;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Session;
use super::command::SettingChange;
use super::companions::CompanionId;
use super::frames::{Cursor, OldRun};
use super::naming;
use super::scenario::Scenario;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::fit::{GameTrace, TraceOptions};
use crate::level::MapFile;
use crate::physics::Input;
use crate::physics::settings::{Overrides, SETTINGS, Setting, key};
use crate::physics::{Body, Keys};
use crate::project::Edit;
use crate::sim::{BodySpec, Event, Script, Start, Take};
use crate::source::{Source, Takes};

impl Session {
    /// Whether a change of settings would now redraw the whole run, and not take effect from this frame.
    pub(crate) fn is_retuning(&self) -> bool {
        self.person.is_none() && (!self.playback.is_playing() || self.game_trace().is_some())
    }

    /// Changes the run and the project. `edit` names the control, so that one drag is one undo step.
    pub(super) fn tune(&mut self, edit: Option<&'static str>, changes: &[SettingChange]) -> Result<()> {
        self.tune_as(&naming::of_settings(changes), edit, changes)
    }

    pub(super) fn tune_as(
        &mut self,
        name: &str,
        edit: Option<&'static str>,
        changes: &[SettingChange],
    ) -> Result<()> {
        let change = |overrides: &mut Overrides| {
            for (setting, value) in changes {
                overrides.set(setting, *value);
            }
        };
        if !self.is_retuning() {
            self.await_replay(self.patience)?;
        }
        let old_run = self.remember(name, edit);
        change(&mut self.project.config_mut().settings);
        if !self.is_retuning() {
            let mut overrides = self.now().overrides.clone();
            change(&mut overrides);
            return self.insert_event(Event::Settings(overrides));
        }

        let scenario = self.frames.scenario();
        let last_settings = |take: &Take| scenario.source.settings_with(take.overrides_at(usize::MAX));
        let mut take = scenario.take.clone().with_edited_settings(change);
        let new = last_settings(&take);
        if new.rate != last_settings(&scenario.take).rate {
            // From the keys as they were before the drag, so that rounding does not build up.
            let before = self.history.steps().next().map_or(&scenario.take, |step| &step.take);
            let old = scenario.source.settings_with(&before.overrides);
            take = before
                .clone()
                .with_edited_settings(change)
                .retimed(new.frame_time(), old.dt_cap.max(old.frame_time()));
        }
        self.start_replay(Scenario { take, ..scenario }, Cursor::Time(self.now().time_s), old_run)
    }

    /// Whatever the run has set at any frame.
    pub(super) fn reset_settings(&mut self) -> Result<()> {
        let take = self.frames.scenario().take;
        let frames = || take.events.iter().map(|(frame, _)| *frame);
        let is_set = |setting: &&Setting| {
            take.overrides.get(setting).is_some()
                || frames().any(|frame| take.overrides_at(frame).get(setting).is_some())
        };
        let changes: Vec<SettingChange> =
            SETTINGS.iter().filter(is_set).map(|setting| (setting, None)).collect();
        self.tune(None, &changes)
    }

    /// The rest of the run is about to go, and a change of settings that was recorded in it goes too.
    pub(super) fn take_back_settings_other_than(&mut self, kept: &Overrides) {
        let take = self.frames.scenario().take;
        let fallback =
            if self.origin.follows_project() { kept } else { &self.project.saved().settings }.clone();
        // A route through hazards and a trace's simulation set this for themselves.
        for setting in SETTINGS.iter().filter(|setting| setting.key != key::respawn) {
            if take.overrides_at(usize::MAX).get(setting) != kept.get(setting) {
                self.project.config_mut().settings.set(setting, fallback.get(setting));
            }
        }
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<()> {
        let Edit::Rules(rule_edit) = edit else {
            self.history.push(naming::of_edit(edit), None, self.present());
            self.project.config_mut().apply(edit);
            return Ok(());
        };
        let mut rulebook = self.level().rulebook.clone();
        rulebook.apply(rule_edit);
        let source = self.source().under_the_rules(rulebook)?;
        let old_run = self.remember(naming::of_edit(edit), Some("rules"));
        self.project.config_mut().apply(edit);
        self.change_level(Scenario { source, ..self.frames.scenario() }, old_run)
    }

    /// The run is played again from where it began, which is the spawn's new place if that has moved.
    pub(super) fn sketch(&mut self, sketch: Arc<Sketch>, name: &str) -> Result<()> {
        if !self.source().abilities().takes_a_sketch {
            let message =
                "These frames are of the level as your game had it, and it cannot be sketched on here.";
            return Err(Diagnostic::new(Code::ReadOnlyTrace, message));
        }
        if sketch == self.level().sketch {
            return Ok(());
        }
        let source = self.source().on(self.level().with_sketch(sketch)?);
        if self.playback.is_playing() {
            self.playback.pause();
        }
        let old_run = self.remember(name, Some("sketch"));
        self.start_replay(
            Scenario { source, ..self.frames.scenario() },
            Cursor::Frame(self.cursor()),
            old_run,
        )
    }

    /// Events that would come after its end go with the frames that they followed.
    pub(super) fn set_script(&mut self, script: Script) -> Result<()> {
        self.playback.pause();
        let old_run = self.remember("Edit the keys", None);
        let mut scenario = self.frames.scenario();
        let kept = scenario.take.overrides_at(script.frames()).clone();
        self.take_back_settings_other_than(&kept);
        scenario.take.events.retain(|(frame, _)| *frame <= script.frames());
        scenario.take.script = script;
        self.start_replay(scenario, Cursor::Frame(self.cursor()), old_run)
    }

    /// Takes the map as it now is on disk, and keeps the body, the settings and the run. A file that is
    /// newly broken is taken to be half written, and then the last good level stays.
    pub(crate) fn reload_map(
        &mut self,
        file: Arc<MapFile>,
        image_faults: &[Diagnostic],
        old_image_faults: &[Diagnostic],
    ) -> Result<()> {
        let old_faults = || self.level().file.diagnostics.iter().chain(old_image_faults);
        let was_there =
            |fault: &Diagnostic| old_faults().any(|old| old.kind == fault.kind && old.file == fault.file);
        let mut faults = file.diagnostics.iter().chain(image_faults);
        if let Some(fault) = faults.find(|fault| fault.kind == Code::BrokenFile && !was_there(fault)) {
            return Err(fault.clone().without_consequence());
        }
        let source = self.source().on(Arc::new(self.level().with_file(file)?));
        self.history.take_up_the_files_of(source.level.drawn());
        if source.first_facts().is_some() {
            // Such frames do not rest on the files. A game that runs is started again on them.
            self.show_on(source.level);
            return Ok(());
        }
        self.change_level(Scenario { source, ..self.frames.scenario() }, OldRun::Ghost)
    }

    /// Replays the run on another level. Where the user is playing, or has no keys to replay, a body that
    /// ends up elsewhere is put back by a recorded teleport.
    pub(super) fn change_level(&mut self, mut scenario: Scenario, old_run: OldRun) -> Result<()> {
        let cursor = self.cursor();
        let bodies = self.now().world.bodies().to_vec();
        let has_keys = scenario.take.script.inputs().any(|input| input.keys != Keys::NONE);
        // The keys were played from where the body began, even if the spawn has moved since.
        let [old, new] =
            [&self.source(), &scenario.source].map(|source| *scenario.take.beginning(source).player());
        if has_keys && old.bounds().bottom_center() != new.bounds().bottom_center() {
            let teleport =
                Event::Teleport { body: 0, at: on_the_feet_of(&old, &new), velocity: old.velocity };
            let events = &mut scenario.take.events;
            events.insert(events.partition_point(|(frame, _)| *frame == 0), (0, teleport));
        }
        let is_trace = scenario.trace.is_some();
        self.start_replay(scenario, Cursor::Frame(cursor), if has_keys { old_run } else { OldRun::Dropped })?;
        if is_trace || (self.is_retuning() && has_keys) {
            return Ok(());
        }

        self.await_replay(self.patience)?;
        if self.is_behind() || self.source().abilities().takes < Takes::Changes {
            return Ok(());
        }
        for (index, old) in bodies.iter().enumerate() {
            let Some(new) = self.now().world.bodies().get(index) else { continue };
            let at = on_the_feet_of(old, new);
            if (new.position, new.velocity) != (at, old.velocity) {
                self.companions.hide(CompanionId::Ghost);
                self.insert_event(Event::Teleport { body: index, at, velocity: old.velocity })?;
            }
        }
        Ok(())
    }

    /// At the cursor.
    pub(super) fn insert_event(&mut self, event: Event) -> Result<()> {
        let cursor = self.cursor();
        if cursor < self.timeline().last() {
            self.companions.hide(CompanionId::Ghost);
        }
        if !self.frames.can_be_edited_after(cursor) {
            let mut scenario = self.frames.scenario();
            scenario.take.insert_event(cursor, event);
            return self.start_replay(scenario, Cursor::Frame(cursor), OldRun::Dropped);
        }
        let outcome = self.frames.insert_event(cursor, event);
        self.seek(cursor);
        outcome
    }

    pub(super) fn set_key(&mut self, frames: RangeInclusive<usize>, key: Keys, is_held: bool) -> Result<()> {
        if self.frames.can_be_edited_after(frames.start().saturating_sub(1)) {
            let outcome = self.frames.set_key(frames, key, is_held);
            self.seek(self.cursor());
            return outcome;
        }
        let mut scenario = self.frames.scenario();
        let edited = (1..).zip(scenario.take.script.inputs()).map(|(frame, input)| {
            let keys = if frames.contains(&frame) { input.keys.set(key, is_held) } else { input.keys };
            Input { keys, ..input }
        });
        scenario.take.script = edited.collect();
        self.start_replay(scenario, Cursor::Frame(self.cursor()), OldRun::Dropped)?;
        self.await_replay(self.patience)
    }

    /// No frames yet, with the settings, the bodies and the layers as they are now, each body at its start.
    pub(crate) fn fresh_take(&self, at_spawn: bool) -> Take {
        let level = self.level();
        let world = &self.now().world;
        let was_placed =
            self.timeline().events().iter().any(|(frame, event)| {
                *frame <= self.cursor() && matches!(event, Event::Place { body: 0, .. })
            });
        let start = if at_spawn || self.game_trace().is_some() {
            Start::default()
        } else if was_placed {
            Start { at: Some(self.now().player().start), ..Start::default() }
        } else {
            let first = self.timeline().start;
            Start { at: first.at.map(|_| self.now().player().start), ..first }
        };
        let layers = world.layers_off.iter().map(|index| Event::Layer {
            index: *index,
            name: level.terrain.layers[*index].name.clone(),
            collides: false,
        });
        let player = BodySpec::of(self.now().player());
        let player = (player
            != BodySpec::of(&self.source().player(&world.settings, Some(self.now().player().start))))
        .then_some(Event::Configure { body: 0, spec: player });
        let others =
            world.bodies()[1..].iter().map(|body| Event::Add { at: body.start, spec: BodySpec::of(body) });
        let tuning = Some(self.tuning_at(usize::MAX)).filter(|tuning| !tuning.is_empty()).map(Event::Tune);
        let events = layers.chain(player).chain(others).chain(tuning).map(|event| (0, event)).collect();
        Take { overrides: self.now().overrides.clone(), start, events, ..Take::default() }
    }

    pub(super) fn restart(&mut self, at_spawn: bool) -> Result<()> {
        self.remember("Restart", None);
        if self.shows_a_recording() {
            return self.leave_the_recording();
        }
        self.show_take(self.fresh_take(at_spawn), 0, OldRun::Dropped)?;
        self.origin.has_unsaved_run = !self.timeline().events().is_empty();
        if self.playback.is_playing() {
            self.playback.await_a_key();
        }
        Ok(())
    }

    /// The user's own run stays on the map, through any number of these.
    pub(super) fn put_on_show(&mut self, take: Take, cursor: usize) -> Result<()> {
        let has_keys = self.frames.scenario().take.script.inputs().any(|input| input.keys != Keys::NONE);
        let old_run = if self.origin.is_on_show {
            OldRun::BehindTheGhost
        } else if has_keys {
            OldRun::SetAside
        } else {
            OldRun::Dropped
        };
        let before = UndoStep { ghost: self.companions.ghost(), ..self.present() };
        self.history.push("Show another run", None, before);
        self.origin.has_unsaved_run = true;
        self.origin.is_on_show = true;
        self.show_take(take, cursor, old_run)
    }

    /// Puts another run on the timeline.
    pub(super) fn show_take(&mut self, take: Take, cursor: usize, old_run: OldRun) -> Result<()> {
        self.take_back_settings_other_than(take.overrides_at(usize::MAX));
        self.note.clear();
        let scenario = Scenario { source: self.source(), take, trace: None };
        self.start_replay(scenario, Cursor::Frame(cursor), old_run)?;
        self.await_replay(self.patience)
    }

    pub(super) fn show_trace(&mut self, trace: Arc<GameTrace>, options: TraceOptions) -> Result<()> {
        let old = self.frames.scenario();
        let shown_with =
            old.trace.as_ref().filter(|(shown, _)| shown.path == trace.path).map(|(_, options)| *options);
        if shown_with.is_none() {
            self.remember("Open a trace", None);
            self.playback.pause();
            self.note.clear();
        }
        // A file that is still being written is followed, unless the user has gone back to look.
        let cursor = match shown_with {
            Some(old) if old == options && self.cursor() == self.timeline().last() => {
                Cursor::Frame(usize::MAX)
            }
            Some(old) if old == options => Cursor::Frame(self.cursor()),
            _ => Cursor::Trouble,
        };
        let source = Source::model(&old.source.level);
        self.start_replay(Scenario { source, trace: Some((trace, options)), ..old }, cursor, OldRun::Dropped)
    }
}

/// The spawn object may have been resized, and then it is the feet that stay.
fn on_the_feet_of(old: &Body, new: &Body) -> glam::Vec2 {
    old.position + (old.collider.size() - new.collider.size()) * glam::Vec2::new(0.5, 1.0)
}
