//! The note that goes with a bundle, and the files that go only if they are ticked.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use egui::{Context, Id, Modal, ScrollArea, TextEdit, Ui};

use super::conflicts::Decision;
use super::widgets::{hint, progress, prose};
use crate::files;
use crate::project::BundleContents;
use crate::session::Session;
use crate::task::{Derived, Progress};

pub(super) struct NoteDialog {
    pub note: String,
    pub included: BTreeSet<PathBuf>,
    frame: usize,
    /// The level is read again to find them.
    contents: Derived<(), BundleContents>,
}

impl NoteDialog {
    pub(super) fn new(session: &Session) -> Self {
        let file = session.level().unsketched().file.clone();
        let mut contents = Derived::default();
        contents.ask((), |()| move |_: &Progress| BundleContents::of(&file));
        Self { note: session.note.clone(), included: BTreeSet::new(), frame: session.cursor(), contents }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.contents.progress().is_some()
    }

    pub(super) fn show(&mut self, context: &Context) -> Decision {
        self.contents.poll(Duration::ZERO);
        let modal = Modal::new(Id::unique("note")).show(context, |ui| {
            ui.set_width(440.0);
            ui.heading("Send to a team-mate");
            let frame = self.frame;
            hint(ui, format!("One file holds this run with its settings and rules, the map, and its tilesets and pictures. It opens at frame {frame}."));
            ui.add_space(4.0);
            let label = ui.label("Note");
            let editor = TextEdit::multiline(&mut self.note).hint_text("What should they look at?").desired_rows(4).desired_width(f32::INFINITY);
            let field = ScrollArea::vertical().max_height(160.0).show(ui, |ui| ui.add(editor)).inner.labelled_by(label.id);
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            ui.add_space(4.0);
            if let Some(error) = self.contents.error() {
                ui.colored_label(ui.visuals().error_fg_color, prose(&error.to_string()));
            } else if self.is_busy() {
                progress(ui, ("Finding the level's files".to_owned(), None));
            } else if self.contents.value().is_some_and(|contents| !contents.held_back.is_empty()) {
                ui.label("Sent only if you tick them");
                ScrollArea::vertical().id_salt("held back").max_height(160.0).auto_shrink([false, true]).show(ui, |ui| self.show_held_back(ui));
                ui.add_space(4.0);
            }
            Decision::from_buttons(ui, "Save the bundle…")
        });
        if modal.should_close() { Decision::Cancel } else { modal.inner }
    }

    fn show_held_back(&mut self, ui: &mut Ui) {
        let Some(contents) = self.contents.value() else { return };
        for (path, why) in &contents.held_back {
            let label = format!("{} ({})", files::relative_to(path, &contents.project_folder), why.reason());
            let mut is_ticked = self.included.remove(path);
            ui.checkbox(&mut is_ticked, label);
            if is_ticked {
                self.included.insert(path.clone());
            }
        }
    }
}
