//! The note that goes with a bundle, and the files that go only if they are ticked.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Context, Id, Modal, ScrollArea, TextEdit, Ui};

use super::conflicts::Decision;
use super::widgets::hint;
use crate::diagnostic::Result;
use crate::files;
use crate::project::BundleContents;
use crate::session::Session;

pub(super) struct NoteDialog {
    pub note: String,
    pub included: BTreeSet<PathBuf>,
    frame: usize,
    contents: BundleContents,
}

impl NoteDialog {
    pub(super) fn new(session: &Session) -> Result<Self> {
        let contents = BundleContents::of(&session.level().file)?;
        Ok(Self { note: session.note.clone(), included: BTreeSet::new(), frame: session.cursor(), contents })
    }

    pub(super) fn show(&mut self, context: &Context) -> Decision {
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
            if !self.contents.held_back.is_empty() {
                ui.label("Sent only if you tick them");
                ScrollArea::vertical().id_salt("held back").max_height(160.0).auto_shrink([false, true]).show(ui, |ui| self.show_held_back(ui));
                ui.add_space(4.0);
            }
            Decision::from_buttons(ui, "Save the bundle…")
        });
        if modal.should_close() { Decision::Cancel } else { modal.inner }
    }

    fn show_held_back(&mut self, ui: &mut Ui) {
        for (path, why) in &self.contents.held_back {
            let label =
                format!("{} ({})", files::relative_to(path, &self.contents.project_folder), why.reason());
            let mut is_ticked = self.included.remove(path);
            ui.checkbox(&mut is_ticked, label);
            if is_ticked {
                self.included.insert(path.clone());
            }
        }
    }
}
