//! A session and its files: the settings file, recordings, exports and unsaved work.

use crate::task::Job;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Session;
use super::frames::{Cursor, OldRun};
use super::scenario::Scenario;
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::judge::write_csv_of;
use crate::physics::settings::Overrides;
use crate::physics::{Body, Keys};
use crate::project::recording_of_a_run;
use crate::project::{
    BundleContents, Config, Conflict, Constants, Language, Outputs, OutsideChange, PackedBundle, Saving,
    UnsavedWork, Version, WorkInHand,
};
use crate::sim::Run;
use crate::source::GoingBack;

impl Session {
    /// The settings as they were opened or last saved.
    pub(crate) fn saved_overrides(&self) -> &Overrides {
        self.origin.recorded_settings.as_ref().unwrap_or(&self.project.saved().settings)
    }

    pub(crate) fn unsaved_work(&self) -> Option<UnsavedWork> {
        self.work_in_hand().map(UnsavedWork::of)
    }

    /// Looking at a level is no work, and neither is opening it with options.
    pub(crate) fn work_in_hand(&self) -> Option<WorkInHand> {
        if !self.has_edited() && !self.origin.has_unsaved_run && !self.has_an_unsaved_sketch() {
            return None;
        }
        let source = self.source();
        // A person's play has its own file, and is far too long to write out each second.
        let take =
            if self.person.is_some() { self.take_with_only(self.tuning_at(usize::MAX)) } else { self.take() };
        let follows_project = self.origin.follows_project();
        Some(WorkInHand {
            source,
            take,
            note: self.note.clone(),
            project: self.project.clone(),
            follows_project,
        })
    }

    pub(crate) fn has_an_unsaved_sketch(&self) -> bool {
        let sketch = &self.level().sketch;
        !sketch.is_empty() && *sketch != self.origin.saved_sketch
    }

    /// Edits that came only from the command line are not the user's work.
    pub(crate) fn has_edited(&self) -> bool {
        self.project.has_unsaved_edits()
            && (self.can_undo() || self.can_redo() || self.origin.has_earlier_edits)
    }

    /// The edits go on in the next level, and this one keeps only its run, with the settings that it ran under.
    pub(crate) fn hand_edits_to(&mut self, next: &mut Self) {
        if self.project.has_unsaved_edits() {
            next.origin.has_earlier_edits = self.has_edited();
            self.origin.recorded_settings = Some(self.project.config().settings.clone());
            self.project = self.project.without_edits();
            let run = self.timeline();
            let was_played = (1..=run.last()).any(|frame| run.input(frame).keys != Keys::NONE);
            self.origin.has_unsaved_run &= was_played;
        }
    }

    /// For work that was brought back from an earlier sitting, and is still in no file.
    pub(crate) fn mark_restored(&mut self) {
        self.origin.has_earlier_edits = true;
        self.mark_unsaved();
    }

    /// `choices` answer the conflicts of an earlier call.
    pub(crate) fn save_project(&mut self, path: &Path, choices: &[(Conflict, Version)]) -> Result<Saving> {
        self.outputs().check_is_no_level_file(path)?;
        let before = self.project.config().clone();
        let saving = self.project.save(path, choices)?;
        self.take_up_changes_since(&before)?;
        Ok(saving)
    }

    /// Takes up changes to the settings file under the user's own edits. Gives any warnings, and whether anything changed.
    pub(crate) fn reload_project(&mut self) -> Result<(Vec<Diagnostic>, bool)> {
        let before = self.project.config().clone();
        let warnings = self.project.reload()?;
        self.take_up_changes_since(&before)?;
        Ok((warnings, before != *self.project.config()))
    }

    fn take_up_changes_since(&mut self, before: &Config) -> Result<()> {
        let after = self.project.config().clone();
        if after == *before {
            return Ok(());
        }
        let change = OutsideChange { before, after: &after };
        self.history.take_up(&change, self.origin.follows_project());
        if !self.origin.follows_project() {
            return Ok(());
        }

        let old = self.frames.scenario();
        let source = self.source().under_the_rules(after.rulebook.clone())?;
        let new =
            Scenario { source, take: change.applied_to_take(old.take.clone()), trace: old.trace.clone() };
        if new == old {
            Ok(())
        } else if self.is_retuning() && new.source == old.source {
            self.start_replay(new, Cursor::Time(self.now().time_s), OldRun::Ghost)
        } else {
            self.change_level(new, OldRun::Ghost)
        }
    }

    /// A recording may be saved over the one that was opened. With `judged`, it is a test of those frames.
    /// Packing a game's frames takes a while, so that is done in the background.
    pub(crate) fn save_recording(
        &mut self,
        path: PathBuf,
        judged: Option<RangeInclusive<usize>>,
    ) -> Result<Job<PathBuf>> {
        self.catch_up()?;
        let outputs = Outputs::new(self.level().file.clone(), &self.project);
        outputs.check(&path)?;
        let run = self.own_run()?.clone();
        let note = self.note.clone();
        if judged.is_none() {
            self.origin.has_unsaved_run = false;
            self.origin.saved_sketch = self.level().sketch.clone();
        }
        let judged = judged.unwrap_or(0..=run.last());
        Ok(Job::spawn(move |_| outputs.write_run(&path, &run, judged, &note).map(|()| path)))
    }

    /// For a run that could not be written after all.
    pub(crate) fn mark_unsaved(&mut self) {
        self.origin.saved_sketch = Default::default();
        self.origin.has_unsaved_run = true;
    }

    /// It opens at the cursor. Packing a large level takes a while, so that is done in the background.
    pub(crate) fn save_bundle(&mut self, path: PathBuf, included: BTreeSet<PathBuf>) -> Result<Job<PathBuf>> {
        self.catch_up()?;
        let outputs = self.outputs();
        outputs.check(&path)?;
        let run = self.own_run()?.clone();
        let note = self.note.clone();
        let level = self.level().drawn().clone();
        let cursor = self.cursor();
        Ok(Job::spawn(move |_| {
            let mut recording = recording_of_a_run(&run, None)?;
            recording.note = note;
            let contents = BundleContents::of(&level.file)?;
            let packed = PackedBundle::new(&level, recording, Some(cursor), &contents, &included)?;
            outputs.write(&path, &packed.bytes).map(|()| path)
        }))
    }

    pub(crate) fn export_frames(&mut self, path: &Path) -> Result<()> {
        self.catch_up()?;
        let mut text = Vec::new();
        write_csv_of(self.own_run()?, &mut text)?;
        self.outputs().write(path, &text)
    }

    /// With no `pixels_per_unit`, a unit is a tile.
    pub(crate) fn constants(&self, language: Language, pixels_per_unit: Option<f32>) -> String {
        let file = &self.level().file;
        let pixels_per_unit = pixels_per_unit.unwrap_or(file.map.cell_size().y);
        Constants { settings: &self.model_settings(), map_name: &file.name(), pixels_per_unit }
            .written_in(language)
    }

    pub(crate) fn export_box2d(&self, path: &Path) -> Result<()> {
        let now = self.now();
        let player = Body { position: now.player().start, ..*now.player() };
        self.outputs().write(path, self.level().export_box2d(&self.model_settings(), &player)?.as_bytes())
    }

    pub(crate) fn outputs(&self) -> Outputs {
        Outputs::new(self.level().file.clone(), &self.project)
            .sparing(self.origin.recording_path.as_deref(), "the recording")
            .sparing(self.game_trace().map(|report| report.trace.path.as_path()), "the trace")
    }

    /// What is saved must be what was last asked for. Only the user's game may take too long to wait for.
    fn catch_up(&mut self) -> Result<()> {
        let patience = match self.source().abilities().going_back {
            GoingBack::Quickly => Duration::MAX,
            GoingBack::ByReplay => self.patience,
        };
        self.await_replay(patience)?;
        if self.frames.awaited().is_some() {
            let message = "your game is still replaying the run; save it once that is done";
            return Err(Diagnostic::new(Code::UnwritableFile, message));
        }
        Ok(())
    }

    fn own_run(&self) -> Result<&Run> {
        if self.game_trace().is_some() {
            let message = "the timeline shows your game's trace, which is a file already; open its simulation to save that";
            return Err(Diagnostic::new(Code::ReadOnlyTrace, message).with_severity(Severity::Error));
        }
        Ok(self.timeline())
    }
}
