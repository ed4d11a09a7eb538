//! Asking for a path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Context, Id, Modal, TextEdit};

use crate::import::IMPORTERS;
use crate::project::{BUNDLE_EXTENSION, FILE_NAME, Language};
use crate::sim::EXTENSION;

pub(super) const TRACE_EXTENSIONS: [&str; 6] = ["csv", "tsv", "jsonl", "ndjson", "log", "txt"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Open,
    OpenFolder,
    OpenTrace,
    ChooseGodot,
    SaveSettings,
    SaveRecording,
    SaveTest,
    SavePatch,
    /// The map of the recording at this path.
    LocateMap(PathBuf),
    /// With these of the files that are held back.
    SaveBundle(BTreeSet<PathBuf>),
    SavePicture,
    SaveAnimation,
    ExportFrames,
    ExportBodies,
    ExportConstants(Language),
}

impl Purpose {
    pub(super) fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a map or a recording",
            Self::OpenFolder => "Open a folder of levels",
            Self::ChooseGodot => "Choose your Godot program",
            Self::OpenTrace => "Open a trace from your game",
            Self::ExportConstants(_) => "Save the settings as constants",
            Self::SaveSettings => "Save settings and rules",
            Self::SaveRecording => "Save recording",
            Self::SaveTest => "Save as a test",
            Self::SavePatch => "Save the patch",
            Self::LocateMap(_) => "Open the map of this recording",
            Self::SaveBundle(_) => "Save the bundle",
            Self::SavePicture => "Save the view as a PNG",
            Self::SaveAnimation => "Save a GIF",
            Self::ExportFrames => "Export frames as CSV",
            Self::ExportBodies => "Export Box2D bodies",
        }
    }

    pub(super) fn is_reading(&self) -> bool {
        matches!(
            self,
            Self::Open | Self::OpenFolder | Self::OpenTrace | Self::ChooseGodot | Self::LocateMap(_)
        )
    }

    /// What kind of file it is for, and its extensions. A file that is saved gets the first.
    pub(super) fn filter(&self) -> Option<(&'static str, Vec<&'static str>)> {
        Some(match self {
            Self::OpenFolder | Self::ChooseGodot => return None,
            Self::Open | Self::LocateMap(_) => {
                let of_levels = IMPORTERS.iter().flat_map(|importer| {
                    [importer.level_extensions, importer.index_extensions, importer.shared_extensions]
                });
                (
                    "Levels and recordings",
                    of_levels.flatten().copied().chain([EXTENSION, BUNDLE_EXTENSION]).collect(),
                )
            }
            Self::OpenTrace => ("Logs", TRACE_EXTENSIONS.to_vec()),
            Self::SaveSettings | Self::ExportBodies => ("JSON", vec!["json"]),
            Self::SaveRecording | Self::SaveTest => ("Recording", vec![EXTENSION]),
            Self::SavePatch => ("Patch", vec!["patch"]),
            Self::SaveBundle(_) => ("Bundle", vec![BUNDLE_EXTENSION]),
            Self::SavePicture => ("PNG picture", vec!["png"]),
            Self::SaveAnimation => ("GIF animation", vec!["gif"]),
            Self::ExportFrames => ("CSV table", vec!["csv"]),
            Self::ExportConstants(language) => {
                (language.label(), language.file_name().rsplit('.').take(1).collect())
            }
        })
    }

    /// Adds the extension to the name of a new file that lacks it.
    pub(super) fn completed(&self, path: PathBuf) -> PathBuf {
        if self.is_reading() || path.exists() {
            return path;
        }
        match self.filter() {
            Some((_, extensions)) if !crate::files::has_extension(&path, &extensions) => {
                path.with_added_extension(extensions[0])
            }
            _ => path,
        }
    }

    /// Where to suggest, given the map that is open.
    pub(super) fn suggestion(&self, map: &Path) -> PathBuf {
        match self {
            Self::Open | Self::OpenFolder | Self::OpenTrace | Self::ChooseGodot => map.with_file_name(""),
            Self::ExportConstants(language) => map.with_file_name(language.file_name()),
            Self::SaveSettings => map.with_file_name(FILE_NAME),
            Self::LocateMap(recording) => crate::files::folder_of(recording),
            Self::SaveBundle(_) => map.with_extension(BUNDLE_EXTENSION),
            Self::SavePicture => map.with_extension("view.png"),
            Self::SaveAnimation => map.with_extension("run.gif"),
            Self::SaveRecording => map.with_extension(EXTENSION),
            Self::SaveTest => map.with_extension(format!("test.{EXTENSION}")),
            Self::SavePatch => map.with_file_name("tuning.patch"),
            Self::ExportFrames => map.with_extension("csv"),
            Self::ExportBodies => map.with_extension("box2d.json"),
        }
    }
}

pub(super) enum Answer {
    Path(PathBuf),
    Cancelled,
    /// The user is still choosing.
    None,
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
            let path = self.purpose.completed(typed_path(&self.text));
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
    let text = text.trim().trim_matches(['"', '\'']);
    if let Some(address) = text.strip_prefix("file://") {
        let path = address.strip_prefix("localhost").unwrap_or(address);
        // A drive's letter has a slash before it.
        let path = if cfg!(windows) { path.trim_start_matches('/') } else { path };
        return percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned().into();
    }
    text.strip_prefix("~/")
        .zip(std::env::home_dir())
        .map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_address_is_decoded() {
        let (address, path) = if cfg!(windows) {
            ("file:///C:/My%20game/h%C3%B6hle.tmx", r"C:\My game\höhle.tmx")
        } else {
            ("file://localhost/My%20game/h%C3%B6hle.tmx", "/My game/höhle.tmx")
        };
        assert_eq!(typed_path(address), Path::new(path));
        assert_eq!(typed_path(" \"100%20.tmx\" "), Path::new("100%20.tmx"));
    }

    #[test]
    fn a_saved_file_gets_its_extension_once() {
        let saved = |name: &str| Purpose::SavePicture.completed(name.into());
        assert_eq!(
            ["bug", "bug.v2", "bug.PNG"].map(saved),
            ["bug.png", "bug.v2.png", "bug.PNG"].map(PathBuf::from)
        );
        assert_eq!(Purpose::Open.completed("levels".into()), Path::new("levels"));
    }
}
