//! Remembering how a session was, and going back to that.

use super::Session;
use super::frames::{Cursor, OldRun};
use super::history::UndoStep;
use super::scenario::Scenario;
use crate::diagnostic::{Result, quoted};
use crate::source::{Source, Takes};

impl Session {
    pub(super) fn present(&self) -> UndoStep {
        let Scenario { source, take, trace } = self.frames.scenario();
        UndoStep {
            take,
            trace,
            rulebook: source.level.rulebook.clone(),
            sketch: source.level.sketch.clone(),
            sketched_scene: (source.level.file.underlay.is_some() && !source.level.sketch.is_empty())
                .then(|| source.level.clone()),
            recorded: self.shows_a_recording().then_some(source),
            config: self.project.config().clone(),
            cursor: self.cursor(),
            ghost: None,
        }
    }

    /// Call it before a change to the run. It says what that change makes of the present one.
    pub(super) fn remember(&mut self, name: &str, edit: Option<&'static str>) -> OldRun {
        self.origin.has_unsaved_run = true;
        self.origin.is_on_show = false;
        if self.history.join(name, edit) {
            return OldRun::MidEdit;
        }
        self.history.push(name, edit, self.present());
        OldRun::Ghost
    }

    pub(super) fn go_to_change(&mut self, done: usize) -> Result<()> {
        let present = self.present();
        self.history.go_to(done, present).map_or(Ok(()), |step| self.go_back_to(step))
    }

    pub(super) fn return_to_pin(&mut self, slot: usize) -> Result<()> {
        let Some((name, run)) = self.companions.pinned(slot) else { return Ok(()) };
        let name = format!("Return to {}", quoted(name));
        let mut step = UndoStep {
            take: run.take(),
            trace: None,
            rulebook: run.level().rulebook.clone(),
            sketch: run.level().sketch.clone(),
            ..self.present()
        };
        step.config.settings.clone_from(step.take.overrides_at(usize::MAX));
        if step.rulebook != self.level().rulebook {
            step.config.rulebook.clone_from(&step.rulebook);
        }
        self.remember(&name, None);
        self.go_back_to(step)
    }

    fn go_back_to(&mut self, step: UndoStep) -> Result<()> {
        let UndoStep { take, trace, rulebook, sketch, sketched_scene, recorded, config, cursor, ghost } =
            step;
        let present = self.source();
        let mut source = match (present.abilities().takes, recorded) {
            (Takes::Changes, Some(recorded)) => recorded,
            (Takes::Nothing, None) => Source::model(present.level.drawn()),
            _ => present,
        };
        if let Some(scene) = sketched_scene.filter(|scene| scene.file.path() != source.level.file.path()) {
            source = source.on(if source.first_facts().is_some() { scene } else { scene.drawn().clone() });
        }
        if let Some(entrance) = source.entrance() {
            self.origin.entrance = entrance.clone();
        }
        let source = source.under_the_rules(rulebook)?;
        let source = source.on(source.level.with_sketch(sketch)?);
        // A ghost is for seeing what a setting did, and says nothing about other keys.
        let has_the_same_keys = take.script == self.frames.scenario().take.script;
        let old_run = match ghost {
            Some(ghost) => {
                self.companions.bring_back(ghost);
                OldRun::BehindTheGhost
            }
            None if has_the_same_keys => OldRun::Ghost,
            None => OldRun::Dropped,
        };
        if !has_the_same_keys {
            self.note.clear();
        }
        self.origin.is_on_show = false;
        *self.project.config_mut() = config;
        if !self.playback.awaits_a_key || take.script.frames() > 0 {
            self.playback.pause();
        }
        let replayed = self.start_replay(Scenario { source, take, trace }, Cursor::Frame(cursor), old_run);
        // An edit that hid an outside change may just have gone. A fault in the file was reported when it was made.
        let _ = self.reload_project();
        replayed
    }
}
