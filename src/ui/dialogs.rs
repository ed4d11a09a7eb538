//! Asking for a path.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Context, Id, Modal, TextEdit};

use crate::import::IMPORTERS;
use crate::project::{BUNDLE_EXTENSION, FILE_NAME, Language};
use crate::sim::EXTENSION;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Open,
    OpenFolder,
    OpenTrace,
    SaveSettings,
    SaveRecording,
    /// The map of the recording at this path.
    LocateMap(PathBuf),
    SaveBundle,
    SavePicture,
    SaveAnimation,
    ExportFrames,
    ExportBodies,
    ExportConstants(Language),
}

impl Purpose {
    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a map or a recording",
            Self::OpenFolder => "Open a folder of levels",
            Self::OpenTrace => "Open a trace from your game",
            Self::ExportConstants(_) => "Save the settings as constants",
            Self::SaveSettings => "Save settings and rules",
            Self::SaveRecording => "Save recording",
            Self::LocateMap(_) => "Open the map of this recording",
            Self::SaveBundle => "Save the bundle",
            Self::SavePicture => "Save the view as a PNG",
            Self::SaveAnimation => "Save a GIF",
            Self::ExportFrames => "Export frames as CSV",
            Self::ExportBodies => "Export Box2D bodies",
        }
    }

    fn is_reading(&self) -> bool {
        matches!(self, Self::Open | Self::OpenFolder | Self::OpenTrace | Self::LocateMap(_))
    }

    /// Where to suggest, given the map that is open.
    pub(super) fn suggestion(&self, map: &Path) -> PathBuf {
        match self {
            Self::Open | Self::OpenFolder | Self::OpenTrace => map.with_file_name(""),
            Self::ExportConstants(language) => map.with_file_name(language.file_name()),
            Self::SaveSettings => map.with_file_name(FILE_NAME),
            Self::LocateMap(recording) => crate::files::folder_of(recording),
            Self::SaveBundle => map.with_extension(BUNDLE_EXTENSION),
            Self::SavePicture => map.with_extension("view.png"),
            Self::SaveAnimation => map.with_extension("run.gif"),
            Self::SaveRecording => map.with_extension(EXTENSION),
            Self::ExportFrames => map.with_extension("csv"),
            Self::ExportBodies => map.with_extension("box2d.json"),
        }
    }
}

pub(super) enum Answer {
    Path(PathBuf),
    Cancelled,
    /// For the system's dialog: there is none. For ours: the user is still typing.
    None,
}

pub(super) fn ask_the_system(purpose: &Purpose, suggestion: &Path) -> Answer {
    let folder = if purpose.is_reading() { suggestion } else { suggestion.parent().unwrap_or(suggestion) };
    let dialog = rfd::FileDialog::new().set_title(purpose.title()).set_directory(folder);
    let of_levels = IMPORTERS.iter().flat_map(|importer| {
        [importer.level_extensions, importer.index_extensions, importer.shared_extensions]
    });
    let extensions: Vec<&str> = of_levels.flatten().copied().chain([EXTENSION, BUNDLE_EXTENSION]).collect();
    let asked = Instant::now();
    let path = match purpose {
        Purpose::Open | Purpose::LocateMap(_) => {
            dialog.add_filter("Maps and recordings", &extensions).add_filter("All files", &["*"]).pick_file()
        }
        Purpose::OpenFolder => dialog.pick_folder(),
        Purpose::OpenTrace => dialog.pick_file(),
        _ => dialog.set_file_name(suggestion.file_name().unwrap_or_default().to_string_lossy()).save_file(),
    };
    match path {
        Some(path) => Answer::Path(path),
        // With no desktop portal the dialog returns at once, which nobody could do by pressing Cancel.
        None if asked.elapsed() < Duration::from_millis(400) => Answer::None,
        None => Answer::Cancelled,
    }
}

pub(super) struct PathDialog {
    pub purpose: Purpose,
    text: String,
}

impl PathDialog {
    pub(super) fn new(purpose: Purpose, suggestion: &Path) -> Self {
        let text = if purpose.is_reading() { String::new() } else { suggestion.display().to_string() };
        Self { purpose, text }
    }

    pub(super) fn show(&mut self, context: &Context) -> Answer {
        let modal = Modal::new(Id::unique("path")).show(context, |ui| {
            ui.set_width(520.0);
            ui.heading(self.purpose.title());
            ui.add_space(4.0);
            let label = ui.label("Path");
            let field = ui
                .add(
                    TextEdit::singleline(&mut self.text)
                        .hint_text(match self.purpose {
                            Purpose::OpenTrace => "logs/player.csv",
                            Purpose::LocateMap(_) => "The level that it was recorded on",
                            _ => "A level, a folder or a recording",
                        })
                        .desired_width(f32::INFINITY),
                )
                .labelled_by(label.id);
            let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
                field.request_focus();
            }
            let path = typed_path(&self.text);
            let verb = match self.purpose {
                _ if self.purpose.is_reading() => "Open",
                _ if path.exists() => "Replace",
                _ => "Save",
            };
            ui.add_space(4.0);
            let buttons =
                ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
            match buttons {
                (_, true) => Answer::Cancelled,
                (is_clicked, _) if (is_clicked || is_entered) && !self.text.trim().is_empty() => {
                    Answer::Path(path)
                }
                _ => Answer::None,
            }
        });
        if modal.should_close() { Answer::Cancelled } else { modal.inner }
    }
}

/// A path as people paste it: in quotes, as a `file://` address, or from their home folder.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']).trim_start_matches("file://");
    text.strip_prefix("~/")
        .zip(std::env::home_dir())
        .map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}
