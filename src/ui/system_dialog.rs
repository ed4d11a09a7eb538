//! The system's own file dialog. It must not block the event loop, which macOS ends a program for.

use std::path::PathBuf;
use std::pin::Pin;
use std::time::Duration;

use egui::{Context, Id, Modal};
use rfd::{AsyncFileDialog, FileHandle};

use super::dialogs::{Answer, Purpose};
use crate::task::Job;

pub(super) struct SystemDialog {
    pub purpose: Purpose,
    pub suggestion: PathBuf,
    /// `None` until it has been opened.
    job: Option<Job<SystemAnswer>>,
}

pub(super) enum SystemAnswer {
    Given(Answer),
    /// There is no such dialog here, or the user would rather type.
    TypeInstead,
}

impl SystemDialog {
    pub(super) fn new(purpose: Purpose, suggestion: PathBuf) -> Self {
        Self { purpose, suggestion, job: None }
    }

    /// Only the first call does anything.
    pub(super) fn open_over(&mut self, window: &eframe::Frame, context: &Context) {
        if self.job.is_some() {
            return;
        }
        let choice = self.ask(AsyncFileDialog::new().set_parent(window));
        let context = context.clone();
        self.job = Some(Job::spawn(move |_| {
            let answer = match pollster::block_on(choice) {
                Some(file) => SystemAnswer::Given(Answer::Path(file.path().to_owned())),
                #[cfg(target_os = "linux")]
                None if !desktop_has_a_dialog() => SystemAnswer::TypeInstead,
                None => SystemAnswer::Given(Answer::Cancelled),
            };
            context.request_repaint_after_secs(0.05);
            Ok(answer)
        }));
    }

    fn ask(&self, dialog: AsyncFileDialog) -> Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> {
        let mut dialog = dialog.set_title(self.purpose.title());
        if let Some((name, extensions)) = self.purpose.filter() {
            dialog = dialog.add_filter(name, &extensions);
        }
        if !self.purpose.is_reading() {
            let name = self.suggestion.file_name().unwrap_or_default().to_string_lossy();
            let folder = crate::files::folder_of(&self.suggestion);
            return Box::pin(dialog.set_directory(folder).set_file_name(name).save_file());
        }
        let dialog = dialog.set_directory(&self.suggestion);
        match self.purpose {
            Purpose::OpenFolder => Box::pin(dialog.pick_folder()),
            // macOS merges the filters, and takes `*` for an extension.
            _ if cfg!(target_os = "macos") => Box::pin(dialog.pick_file()),
            _ => Box::pin(dialog.add_filter("All files", &["*"]).pick_file()),
        }
    }

    /// Says what the window is waiting for, since the dialog may have opened behind it or not at all.
    pub(super) fn show(&self, context: &Context) -> SystemAnswer {
        if let Some(answer) = self.job.as_ref().and_then(|job| job.wait(Duration::ZERO)) {
            return answer.unwrap_or(SystemAnswer::TypeInstead);
        }
        let modal = Modal::new(Id::unique("system dialog")).show(context, |ui| {
            ui.heading(self.purpose.title());
            ui.label("Choose in the file dialog.");
            ui.add_space(4.0);
            ui.horizontal(|ui| [ui.button("Type a path instead").clicked(), ui.button("Cancel").clicked()])
                .inner
        });
        match modal.inner {
            [true, _] => SystemAnswer::TypeInstead,
            [_, true] => SystemAnswer::Given(Answer::Cancelled),
            _ => SystemAnswer::Given(Answer::None),
        }
    }
}

/// `rfd` asks the desktop portal and then `zenity`, and where there is neither it answers as if the user had cancelled.
#[cfg(target_os = "linux")]
fn desktop_has_a_dialog() -> bool {
    use std::process::Command;

    let mut ask_the_portal = Command::new("dbus-send");
    ask_the_portal.args([
        "--print-reply",
        "--dest=org.freedesktop.portal.Desktop",
        "/org/freedesktop/portal/desktop",
    ]);
    ask_the_portal.args([
        "org.freedesktop.DBus.Properties.Get",
        "string:org.freedesktop.portal.FileChooser",
        "string:version",
    ]);
    ask_the_portal.output().is_ok_and(|answer| answer.status.success()) || which::which("zenity").is_ok()
}
