//! Keeping the open level's unsaved work, and offering it again.

use std::sync::Arc;
use std::time::Duration;

use egui::Context;

use super::App;
use crate::diagnostic::{Severity, counted};
use crate::project::WorkId;
use crate::session::{Command, Session};
use crate::ui::document::Document;
use crate::ui::notices::Topic;

/// A crash loses no more than this.
const BETWEEN_BACKUPS_S: f64 = 1.0;

impl App {
    /// Call it at the end of each pass. What a pass has changed is backed up even if no other follows by itself.
    pub(super) fn back_up_open_work(&mut self, context: &Context) {
        let Some(document) = &self.document else { return };
        let now_s = context.input(|input| input.time);
        let wait_s = self.last_backup_s + BETWEEN_BACKUPS_S - now_s;
        if wait_s > 0.0 {
            if self.is_backup_owed {
                context.request_repaint_after_secs(wait_s as f32);
            }
            return;
        }
        match self.shelf.backup_outcome(Duration::ZERO) {
            None => return context.request_repaint_after_secs(0.05),
            Some(Err(error)) => self.notices.report(Topic::Save, &error),
            Some(Ok(())) => {}
        }
        self.last_backup_s = now_s;
        self.is_backup_owed = false;
        match document.session.work_in_hand() {
            Some(work) => self.shelf.back_up(&document.work_id, work),
            None => self.shelf.remove(&document.work_id),
        }
    }

    /// Returns whether the shelf now holds all of it.
    pub(super) fn shelve_open_work(&mut self) -> bool {
        let Some(document) = &self.document else { return true };
        let Some(work) = document.session.unsaved_work() else {
            self.shelf.remove(&document.work_id);
            return true;
        };
        self.shelf
            .put(&document.work_id, work)
            .inspect_err(|error| self.notices.report(Topic::Save, error))
            .is_ok()
    }

    /// Unsaved edits that the next level has too go on there. Any others are kept, and the user is told.
    pub(super) fn leave_the_level_for(&mut self, next: &mut Session) {
        let Some(Document { session, work_id, .. }) = &mut self.document else { return };
        let name = session.level().file.full_name();
        let path = session.level().file.full_path();
        self.left_sketches.remove(&path);
        if session.has_an_unsaved_sketch() {
            self.left_sketches.insert(path, (work_id.clone(), session.level().sketch.clone()));
            self.notices
                .mention(Topic::Save, format!("Your sketch stays with {name}, for when you come back."));
        }
        let [own, theirs] = [session.project(), next.project()];
        if own.is_the_same_as(theirs) && own.config() == theirs.config() && next.follows_project() {
            session.hand_edits_to(next);
        } else if session.has_edited() {
            let text = format!("Your unsaved changes stay with {name}, under File › Restore unsaved work.");
            self.notices.post(Topic::Save, Severity::Note, text);
        }
        self.shelve_open_work();
    }

    pub(super) fn bring_back_the_sketch(&mut self) {
        let Some(level) = self.document.as_ref().map(|document| document.session.level()) else { return };
        let Some((id, sketch)) = self.left_sketches.remove(&level.file.full_path()) else { return };
        let Some(work) = self.shelf.get(&id) else { return };
        let holds_no_more = work.is_only_a_sketch();
        let sketch = Arc::new(sketch.less_what_is_in(level));
        self.apply(Command::Sketch { sketch: sketch.clone(), name: "Bring back the sketch".to_owned() });
        let is_back =
            self.document.as_ref().is_some_and(|document| document.session.level().sketch == sketch);
        if holds_no_more && is_back && self.shelve_open_work() {
            self.shelf.remove(&id);
        }
    }

    /// Whatever cannot be written stays among the preferences.
    pub(super) fn shelve_work_of_the_first_release(&mut self) {
        for work in std::mem::take(&mut self.preferences.unsaved).into_iter().rev() {
            if self.shelf.put(&WorkId::now(), work.clone()).is_err() {
                self.preferences.unsaved.insert(0, work);
            }
        }
    }

    pub(super) fn offer_unsaved_work(&mut self) {
        let Some(document) = &self.document else { return };
        let map = document.session.level().file.full_path();
        self.shelf.look_again();
        let on_this_map = || self.shelf.iter().filter(|(_, work)| work.map == map);
        // Edits matter more than a later run that has none.
        let Some((id, work)) = on_this_map().find(|(_, work)| work.has_edits()).or(on_this_map().next())
        else {
            return;
        };
        let edits = if work.has_a_sketch {
            "your sketch, any other edits, and "
        } else if work.has_edits() {
            "your edits to the settings and rules, and "
        } else {
            ""
        };
        let text = format!(
            "Unsaved work on this level was kept: {edits}a run of {}.",
            counted(work.frames, "frame")
        );
        self.notices.post(Topic::Unsaved(id.clone()), Severity::Note, text);
    }

    pub(super) fn discard_unsaved_work(&mut self) {
        let ids: Vec<WorkId> = self.shelf.iter().map(|(id, _)| id.clone()).collect();
        for id in ids {
            self.shelf.remove(&id);
            self.notices.dismiss(Topic::Unsaved(id));
        }
    }
}
