//! The levels that are built into the program, as the same files that are under `assets/`.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Result, unknown_word};
use crate::files::Files;
use crate::files::Memory;
use crate::import::{self, ListedLevel};
use crate::map::{Citation, StatedSetting};
use crate::physics::settings::{Overrides, Setting, Value};

/// On the command line and in a recording, `demo:meadow` names a demo.
const PREFIX: &str = "demo:";

#[derive(Debug, PartialEq)]
pub(crate) struct Demo {
    pub name: &'static str,
    /// For the menu; `None` for a level of the glitch gallery, which is opened through its recording.
    pub title: Option<&'static str>,
    pub(super) file: &'static str,
    /// The file that lists it among other levels.
    project: Option<&'static str>,
}

const fn single(name: &'static str, title: Option<&'static str>, file: &'static str) -> Demo {
    Demo { name, title, file, project: None }
}

const fn listed(
    name: &'static str,
    title: Option<&'static str>,
    file: &'static str,
    project: &'static str,
) -> Demo {
    Demo { name, title, file, project: Some(project) }
}

const RIDGE: &str = "demo/ridge/project.godot";
const CAVERNS: &str = "demo/caverns.ldtk";
const KEEP: &str = "demo/keep/keep.world";

pub(crate) static DEMOS: &[Demo] = &[
    single("meadow", Some("Meadow (tile solver)"), "demo/meadow.tmj"),
    single("workshop", Some("Workshop (Box2D)"), "demo/workshop.tmx"),
    listed("ridge", Some("Ridge (Godot project)"), "demo/ridge/levels/foothills.tscn", RIDGE),
    listed("ridge-summit", None, "demo/ridge/levels/summit.tscn", RIDGE),
    listed("caverns", Some("Caverns (LDtk world)"), CAVERNS, CAVERNS),
    listed("keep", Some("Keep (world of maps)"), KEEP, KEEP),
    listed("keep-gate", None, "demo/keep/gate.tmj", KEEP),
    listed("keep-hall", None, "demo/keep/tower_0_0.tmj", KEEP),
    listed("keep-roof", None, "demo/keep/tower_0_1.tmj", KEEP),
    single("mill", Some("Mill (lifts, doors, a key and a dash)"), "demo/mill/mill.tmj"),
    single("corner", None, "gallery/corner.tmj"),
    single("ledge", None, "gallery/ledge.tmj"),
    single("thin-floor", None, "gallery/thin-floor.tmj"),
    single("platforms", None, "gallery/platforms.tmj"),
    single("room", None, "gallery/room.tmj"),
    single("far-away", None, "gallery/far-away.tmj"),
    single("falling-lift", None, "gallery/falling-lift.tmj"),
    single("rising-lift", None, "gallery/rising-lift.tmj"),
    single("press", None, "gallery/press.tmj"),
    single("fast-platform", None, "gallery/fast-platform.tmj"),
];

macro_rules! embedded {
    ($($path:literal),+ $(,)?) => {
        Memory::default()$(.with($path, include_bytes!(concat!("../../assets/", $path)).as_slice()))+
    };
}

pub(crate) fn built_in_files() -> Memory {
    embedded![
        "demo/meadow.tmj",
        "demo/terrain.tsj",
        "demo/terrain.png",
        "demo/props.tsj",
        "demo/props.png",
        "demo/sky.png",
        "demo/mountains.png",
        "demo/forest.png",
        "demo/workshop.tmx",
        "demo/workshop.tsx",
        "demo/workshop.png",
        "demo/workshop-terrain.png",
        "demo/ridge/project.godot",
        "demo/ridge/levels/foothills.tscn",
        "demo/ridge/levels/summit.tscn",
        "demo/ridge/level.tscn",
        "demo/ridge/player.tscn",
        "demo/ridge/player.gd",
        "demo/ridge/gem.tscn",
        "demo/ridge/spikes.tscn",
        "demo/ridge/flag.tscn",
        "demo/ridge/terrain.tres",
        "demo/ridge/terrain.png",
        "demo/ridge/props.png",
        "demo/ridge/mountains.png",
        "demo/caverns.ldtk",
        "demo/keep/keep.world",
        "demo/keep/gate.tmj",
        "demo/keep/tower_0_0.tmj",
        "demo/keep/tower_0_1.tmj",
        "demo/mill/mill.tmj",
        "demo/mill/parts.tsj",
        "demo/mill/parts.png",
        "demo/mill/tileprobe.json",
        "gallery/falling-lift.tmj",
        "gallery/rising-lift.tmj",
        "gallery/press.tmj",
        "gallery/fast-platform.tmj",
        "gallery/corner.tmj",
        "gallery/ledge.tmj",
        "gallery/thin-floor.tmj",
        "gallery/platforms.tmj",
        "gallery/room.tmj",
        "gallery/far-away.tmj",
    ]
}

impl Demo {
    /// The demo that this path names, if it has the prefix.
    pub(crate) fn at(path: &Path) -> Result<Option<&'static Self>> {
        path.to_str().and_then(|path| path.strip_prefix(PREFIX)).map(Self::named).transpose()
    }

    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let unknown = || {
            Diagnostic::new(
                Code::UnreadableFile,
                unknown_word("demo", name, DEMOS.iter().map(|demo| demo.name)),
            )
        };
        DEMOS.iter().find(|demo| demo.name == name).ok_or_else(unknown)
    }

    pub(super) fn of_file(path: &Path) -> Option<&'static Self> {
        DEMOS.iter().find(|demo| Path::new(demo.file) == path)
    }

    pub(super) fn listing(&self) -> &'static str {
        self.project.unwrap_or(self.file)
    }

    /// Those of the settings file beside it, which a built-in level has no project to read.
    pub(super) fn settings(&self) -> Vec<StatedSetting> {
        #[derive(serde::Deserialize)]
        struct DemoSettings {
            settings: Overrides,
        }
        let file = Path::new(self.file).with_file_name("tileprobe.json");
        let Ok(text) = built_in_files().read_text(&file, &mut Vec::new()) else { return Vec::new() };
        let DemoSettings { settings } = serde_json::from_str(&text).expect("a test opens every demo");
        let stated = |(setting, value): (&Setting, Value)| StatedSetting {
            key: setting.key,
            value: value.to_string(),
            citation: Citation { file: file.clone(), line: None, name: setting.key.to_owned() },
        };
        settings.iter().map(stated).collect()
    }

    /// The levels of its project, at their `demo:` addresses.
    pub(crate) fn levels(&self) -> Result<Vec<ListedLevel>> {
        let mut levels = import::levels_in(&built_in_files(), Path::new(self.listing()))?;
        for level in &mut levels {
            level.address.file = Self::of_file(&level.address.file).unwrap_or(self).address().into();
        }
        Ok(levels)
    }

    pub(crate) fn address(&self) -> String {
        format!("{PREFIX}{}", self.name)
    }
}
