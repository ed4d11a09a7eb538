//! How a game is started.

use super::habits::Sorts;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::diagnostic::Result;
use crate::files;
use crate::level::Level;
use crate::level::sketch::{SceneEdit, Sketch};
use crate::source::entrance::Entrance;
use crate::source::tunable::{ToldTunable, Tunable};

type Locator = dyn Fn(Vec<ToldTunable>) -> Vec<Tunable> + Send + Sync;

const HOME_VARIABLES: &[&str] =
    if cfg!(target_os = "macos") { &["HOME"] } else { &["XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA"] };

/// It is made only from what the user has typed, and is never read from a file or written to one.
#[derive(Clone, Default)]
pub(crate) struct Launch {
    /// What a message calls it.
    pub label: String,
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    /// Where it runs, if not where tileprobe does.
    pub folder: Option<PathBuf>,
    /// These are for a game that lists its bodies, and is told the rest.
    pub player: Option<String>,
    pub chosen_keys: BTreeMap<String, String>,
    pub sorts: Sorts,
    /// It tells a world in which nothing stops the player, so its ground is somewhere that cannot be seen.
    pub hides_its_world: bool,
    /// Its frames take about two to this power times as long as Godot's, so a search is given as many times fewer.
    pub slowness: u32,
    /// Each process then saves into a folder of its own, which goes when it does.
    pub has_its_own_home: bool,
    pub is_offline: bool,
    /// The path that the game is told to play, and the level's name where that file has several.
    pub level: (PathBuf, Option<String>),
    /// How long one reply may take.
    pub patience: Duration,
    pub entrance: Entrance,
    /// The folder that the game names its scenes from, if it does not take their full paths.
    pub project: Option<PathBuf>,
    pub sketch: Arc<Sketch>,
    /// The same as the game is given it. `None` for an empty one.
    pub sketched_scene: Option<SketchedScene>,
    /// What cannot be done with this game, as sentences.
    pub limits: Vec<String>,
    /// The text of each, by the name that the game gives it.
    pub scripts: Arc<BTreeMap<String, String>>,
    /// Finds the game's numbers in its files. Without it, none can be tuned.
    pub locator: Option<Arc<Locator>>,
    /// In place of `arguments`, those that start it in its own window, if it can be.
    pub arguments_with_a_window: Option<Vec<OsString>>,
}

#[derive(Clone, Serialize)]
pub(crate) struct SketchedScene {
    scene: String,
    edits: Vec<SceneEdit>,
}

impl Launch {
    /// `level` is as its files and its sketch have it.
    pub(crate) fn under_the_sketch_of(self, level: &Level) -> Result<Self> {
        if level.sketch.is_empty() {
            return Ok(Self { sketch: Arc::default(), sketched_scene: None, ..self });
        }
        let path = level.file.path();
        let scene = match &self.project {
            Some(folder) => format!("res://{}", files::relative_to(path, folder)),
            None => files::absolute(path).to_string_lossy().into_owned(),
        };
        let sketched_scene = Some(SketchedScene { scene, edits: level.scene_edits()? });
        Ok(Self { sketch: level.sketch.clone(), sketched_scene, ..self })
    }

    /// A line for the system's shell.
    pub(crate) fn of_a_line(line: &str, level: (PathBuf, Option<String>), patience: Duration) -> Self {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        Self {
            label: line.to_owned(),
            program: shell.into(),
            arguments: vec![flag.into(), line.into()],
            level,
            patience,
            ..Self::default()
        }
    }

    pub(super) fn command(&self, home: Option<&Path>) -> Command {
        let mut command = Command::new(&self.program);
        command.env("TILEPROBE", "1");
        command.envs(self.environment.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        if let Some(home) = home {
            command.envs(HOME_VARIABLES.iter().chain(&["TILEPROBE_HOME"]).map(|name| (name, home)));
        }
        // Windows' shell does its own unquoting, and would not undo the usual quoting.
        #[cfg(windows)]
        if self.program == "cmd" {
            for argument in &self.arguments {
                std::os::windows::process::CommandExt::raw_arg(&mut command, argument);
            }
            return command;
        }
        command.args(&self.arguments);
        command
    }
}
