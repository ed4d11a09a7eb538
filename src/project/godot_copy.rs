//! A private copy of a Godot project, since Godot writes into any project that it imports.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use walkdir::WalkDir;

use super::adapter::Adapter;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{self, Disk};
use crate::import;
use crate::level::Level;
use crate::physics::settings::Setting;
use crate::process::PrivateFolder;
use crate::source::game::{Launch, run_to_its_end};
use crate::task::Progress;

const LONGEST_IMPORT: Duration = Duration::from_secs(900);
const SCRIPT: &str = "tileprobe_adapter.gd";
/// Replies must be printed at once, and the game must not touch the player's real saves.
const OVERRIDES: &str = r#"
[application]
run/disable_stdout=false
run/flush_stdout_on_print=true
run/flush_stdout_on_print.debug=true
run/max_fps=0
config/use_custom_user_dir=true
config/custom_user_dir_name="tileprobe-sandbox"

[debug]
gdscript/warnings/enable=false
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
"#;

/// What the user has said about their Godot game.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GodotChoices {
    pub program: String,
    /// A node's name or path, or a scene to add.
    pub player: Option<String>,
    /// Each as `jump=NAME`.
    pub actions: Vec<String>,
}

pub(super) struct GodotCopy {
    pub original: PathBuf,
    folder: Arc<PrivateFolder>,
}

/// The folder of the project that the level is a scene of.
pub(super) fn project_of(level: &Level) -> Result<PathBuf> {
    let scene = level.file.path();
    let index = import::index_around(&Disk, scene).filter(|_| level.file.importer.editor == "Godot");
    let message = "--godot needs a scene with a project.godot above it; for any other game, give --game";
    let index = index.ok_or_else(|| Diagnostic::new(Code::BadOption, message).in_file(scene))?;
    Ok(files::folder_of(&index))
}

impl GodotCopy {
    pub(super) fn new(original: PathBuf, program: &str, progress: &Progress) -> Result<Self> {
        progress.begin("Copying the project", None);
        let folder = Arc::new(PrivateFolder::new().map_err(|error| uncopied(&original, error))?);
        let copy = Self { original, folder };
        copy.copy_the_files(progress)?;

        progress.begin("Importing the copy", None);
        run_to_its_end(
            &copy.launch(program, ["--import".into()], LONGEST_IMPORT),
            "importing the project",
            progress,
        )?;
        let overrides = copy.root().join("override.cfg");
        let own = std::fs::read(&overrides).unwrap_or_default();
        files::write_atomically(&overrides, &[&own, OVERRIDES.as_bytes()].concat())?;
        files::write_atomically(&copy.root().join(SCRIPT), Adapter::Godot.text().as_bytes())?;
        Ok(copy)
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    /// Links are followed, so that nothing in the copy leads back to the user's own files.
    fn copy_the_files(&self, progress: &Progress) -> Result<()> {
        let is_needed = |path: &Path| !path.ends_with(".git") && !path.starts_with(self.folder.path());
        let entries = WalkDir::new(&self.original).follow_links(true).into_iter();
        // A broken or circular link is nothing that Godot could load either.
        for entry in entries.filter_entry(|entry| is_needed(entry.path())).flatten() {
            progress.advance(1)?;
            let target = self.in_the_copy(entry.path());
            let copied = match entry.file_type() {
                kind if kind.is_dir() => std::fs::create_dir_all(target),
                // Unlike a plain copy, this is writable whatever the original is.
                kind if kind.is_file() => std::fs::File::open(entry.path())
                    .and_then(|mut source| std::io::copy(&mut source, &mut std::fs::File::create(target)?))
                    .map(drop),
                _ => Ok(()),
            };
            copied.map_err(|error| uncopied(entry.path(), error))?;
        }
        Ok(())
    }

    fn in_the_copy(&self, path: &Path) -> PathBuf {
        self.root().join(path.strip_prefix(&self.original).unwrap_or(Path::new("")))
    }

    fn resource_path(&self, path: &Path) -> String {
        format!("res://{}", files::relative_to(path, &self.original))
    }

    fn launch(&self, program: &str, more: impl IntoIterator<Item = OsString>, patience: Duration) -> Launch {
        let home = self.folder.path().join("home");
        let own = ["--headless".into(), "--path".into(), self.root().into()];
        Launch {
            label: program.to_owned(),
            program: program.into(),
            arguments: own.into_iter().chain(more).collect(),
            environment: ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA"]
                .map(|name| (name, home.clone()))
                .into(),
            level: (PathBuf::new(), None),
            patience,
            _folder: Some(self.folder.clone()),
        }
    }

    pub(super) fn launch_on(&self, level: &Level, choices: &GodotChoices, patience: Duration) -> Launch {
        let rate = level.defaults.rate.round().to_string();
        let mut arguments =
            ["--fixed-fps", &rate, "--script", &format!("res://{SCRIPT}"), "--"].map(String::from).to_vec();
        arguments.extend(choices.actions.iter().cloned());
        arguments.extend(choices.player.iter().map(|player| format!("player={player}")));

        // For a level that has no player of its own: the scene that ours was read from, at our spawn.
        let shape = Setting::named("body_width").ok().and_then(|setting| level.citation_of(setting));
        let scene = shape.map(|shape| &shape.file).filter(|file| *file != level.file.path());
        let scene = scene.filter(|file| files::has_extension(file, &["tscn"]));
        arguments.extend(scene.map(|scene| format!("spare-player={}", self.resource_path(scene))));
        let spawn = level.start(&level.defaults).0;
        arguments.push(format!("spawn={},{}", spawn.x, spawn.y));

        let launch = self.launch(&choices.program, arguments.into_iter().map(OsString::from), patience);
        Launch { level: (self.resource_path(level.file.path()).into(), None), ..launch }
    }
}

fn uncopied(path: &Path, error: std::io::Error) -> Diagnostic {
    Diagnostic::new(Code::UnwritableFile, format!("cannot make a private copy: {error}")).in_file(path)
}
