//! Asking for a path, and saving or exporting to it.

use std::path::PathBuf;
use std::time::Duration;

use egui::Context;

use super::App;
use crate::files;
use crate::project::{Conflict, Language, Options, Saving, Version};
use crate::ui::conflicts::ConflictDialog;
use crate::ui::dialogs::{Answer, PathDialog, Purpose};
use crate::ui::notices::Topic;
use crate::ui::system_dialog::{SystemAnswer, SystemDialog};

impl App {
    /// Asks with the system's dialog, or with our own where there is none or the user prefers to type.
    pub(super) fn ask_for_path(&mut self, purpose: Purpose, prefers_typing: bool) {
        let file = self.document.as_ref().map(|document| &document.session.level().file);
        let map = file.map_or_else(
            || "level".into(),
            |file| if file.demo.is_some() { file.name().into() } else { file.holder().to_owned() },
        );
        let suggestion = purpose.suggestion(&files::absolute(&map));
        if prefers_typing || !self.uses_system_dialogs {
            self.path_dialog = Some(PathDialog::new(purpose, &suggestion));
        } else {
            self.system_dialog = Some(SystemDialog::new(purpose, suggestion));
        }
    }

    pub(super) fn show_path_dialogs(&mut self, context: &Context) {
        if let Some(dialog) = self.system_dialog.take() {
            match dialog.show(context) {
                SystemAnswer::Given(Answer::Path(path)) => {
                    self.use_chosen_path(context, dialog.purpose, path)
                }
                SystemAnswer::Given(Answer::Cancelled) => {}
                SystemAnswer::Given(Answer::None) => self.system_dialog = Some(dialog),
                SystemAnswer::TypeInstead => {
                    self.path_dialog = Some(PathDialog::new(dialog.purpose, &dialog.suggestion))
                }
            }
        }
        let Some(mut dialog) = self.path_dialog.take() else { return };
        match dialog.show(context) {
            Answer::Path(path) => self.use_path(context, dialog.purpose, path),
            Answer::Cancelled => {}
            Answer::None => self.path_dialog = Some(dialog),
        }
    }

    fn use_chosen_path(&mut self, context: &Context, purpose: Purpose, chosen: PathBuf) {
        let path = purpose.completed(chosen.clone());
        if path != chosen && path.exists() {
            // The system's dialog has not asked about replacing this one.
            self.path_dialog = Some(PathDialog::new(purpose, &path));
        } else {
            self.use_path(context, purpose, path);
        }
    }

    pub(super) fn save_project(
        &mut self,
        context: &Context,
        path: PathBuf,
        mut choices: Vec<(Conflict, Version)>,
    ) {
        let Some(document) = &mut self.document else { return };
        let session = &mut document.session;
        let watched = session.project().path();
        match session.save_project(&path, &choices) {
            Ok(Saving::Written(path)) => {
                self.notices.mention(Topic::Save, format!("Saved {}.", path.display()))
            }
            Ok(Saving::NothingNew(path)) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let advice = if session.follows_project() {
                    ""
                } else {
                    " The recording's own settings stay with it."
                };
                self.notices.mention(Topic::Save, format!("There is no change to save to {name}.{advice}"));
            }
            Ok(Saving::Conflicts(conflicts)) => {
                choices.retain(|(old, _)| conflicts.iter().all(|new| new.what != old.what));
                choices.extend(conflicts.into_iter().map(|conflict| (conflict, Version::Mine)));
                self.conflict_dialog = Some(ConflictDialog { path, choices });
            }
            Err(error) => self.notices.report(Topic::Save, &error),
        }
        if session.project().path() != watched {
            let file = session.level().file.clone();
            self.watch(context, &file);
        }
    }

    pub(super) fn copy_constants(&mut self, context: &Context, language: Language) {
        if let Some(document) = &self.document {
            context.copy_text(document.session.constants(language, self.view.pixels_per_unit));
            self.notices
                .mention(Topic::Save, format!("Copied the settings as {} constants.", language.label()));
        }
    }

    pub(super) fn copy_the_patch(&mut self, context: &Context) {
        match self.document.as_ref().map(|document| document.session.patch()) {
            Some(Ok(patch)) => {
                context.copy_text(patch);
                self.notices.mention(Topic::Save, "Copied the patch. Your files are as they were.");
            }
            Some(Err(error)) => self.notices.report(Topic::Save, &error),
            None => {}
        }
    }

    pub(super) fn await_the_files(&mut self, patience: Duration) {
        self.files_being_saved.retain(|job| {
            match job.wait(patience) {
                None => return true,
                Some(Ok(path)) => self.notices.mention(Topic::Save, format!("Saved {}.", path.display())),
                Some(Err(error)) => {
                    self.notices.report(Topic::Save, &error);
                    if let Some(document) = &mut self.document {
                        document.session.mark_unsaved();
                    }
                }
            }
            false
        });
    }

    pub(super) fn use_path(&mut self, context: &Context, purpose: Purpose, path: PathBuf) {
        let outcome = match (purpose, self.document.as_mut().map(|document| &mut document.session)) {
            (Purpose::Open | Purpose::OpenFolder, _) => return self.open(context, path, Options::default()),
            (Purpose::ChooseGodot, _) => return self.run_with(path.to_string_lossy().into_owned()),
            (Purpose::OpenTrace, _) => return self.follow(context, path),
            (Purpose::LocateMap(recording), _) => {
                return self.open(
                    context,
                    recording,
                    Options { recorded_map: Some(path), ..Options::default() },
                );
            }
            (_, None) => return,
            (purpose @ (Purpose::SavePicture | Purpose::SaveAnimation), _) => {
                match self.start_capture(path.clone(), purpose == Purpose::SaveAnimation) {
                    Ok(()) => return,
                    Err(error) => Err(error),
                }
            }
            (Purpose::SaveBundle(included), Some(session)) => {
                match session.save_bundle(path.clone(), included) {
                    Ok(job) => return self.files_being_saved.push(job),
                    Err(error) => Err(error),
                }
            }
            (Purpose::SaveSettings, _) => return self.save_project(context, path, Vec::new()),
            (purpose @ (Purpose::SaveRecording | Purpose::SaveTest), Some(session)) => {
                let judged = if purpose == Purpose::SaveTest { self.view.time.range(session) } else { None };
                match session.save_recording(path.clone(), judged) {
                    Ok(job) => return self.files_being_saved.push(job),
                    Err(error) => Err(error),
                }
            }
            (Purpose::SavePatch, Some(session)) => {
                session.patch().and_then(|patch| session.outputs().write(&path, patch.as_bytes()))
            }
            (Purpose::ExportFrames, Some(session)) => session.export_frames(&path),
            (Purpose::ExportConstants(language), Some(session)) => session
                .outputs()
                .write(&path, session.constants(language, self.view.pixels_per_unit).as_bytes()),
            (Purpose::ExportBodies, Some(session)) => session.export_box2d(&path),
        };
        match outcome {
            Ok(()) => self.notices.mention(Topic::Save, format!("Saved {}.", path.display())),
            Err(error) => self.notices.report(Topic::Save, &error),
        }
    }
}
