//! Which game a file belongs to, and what the user has said about starting it.

use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files::{self, Disk, has_extension};
use crate::import;
use crate::level::MapFile;

/// A level is looked at no deeper than this within its game.
const DEEPEST_LEVEL: usize = 5;
/// What stands on either side of a part of a path in a script.
const PATH_BREAKS: [&str; 3] = ["/", "'", "\""];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum GameEngine {
    #[default]
    Godot,
    Love,
    Phaser,
    Pygame,
}

/// What the user has said about their game.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub(crate) struct GameChoices {
    /// Both are `None` for whichever fits the game, with the program that this user chose before.
    pub engine: Option<GameEngine>,
    pub program: Option<String>,
    /// A body's name, or in Godot a node's path or a scene to add.
    pub player: Option<String>,
    /// Each as `jump=NAME`.
    pub actions: Vec<String>,
    pub allows_network: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameHome {
    pub engine: GameEngine,
    /// All that the game needs is within it.
    pub folder: PathBuf,
    /// The file that starts it, from there.
    pub entry: String,
}

impl GameEngine {
    const WITH_A_LAUNCHER: [Self; 3] = [Self::Love, Self::Phaser, Self::Pygame];

    /// What plays it.
    pub(crate) fn program_name(self) -> &'static str {
        match self {
            Self::Godot => "Godot",
            Self::Love => "LÖVE",
            Self::Phaser => "Chromium",
            Self::Pygame => "Python",
        }
    }

    /// Without its dashes.
    pub(crate) fn option(self) -> &'static str {
        match self {
            Self::Godot => "godot",
            Self::Love => "love",
            Self::Phaser => "browser",
            Self::Pygame => "python",
        }
    }

    /// The likeliest first. A page beside a build is only its source.
    fn usual_entries(self) -> &'static [&'static str] {
        match self {
            Self::Godot => &["project.godot"],
            Self::Love => &["main.lua"],
            Self::Phaser => &["dist/index.html", "build/index.html", "index.html"],
            Self::Pygame => &["main.py"],
        }
    }

    /// Of the game that this file starts. Godot's is a level, and so is none.
    pub(crate) fn started_by(path: &Path) -> Option<Self> {
        let kinds = [
            (path.ends_with("main.lua"), Self::Love),
            (has_extension(path, &["html", "htm"]), Self::Phaser),
            (has_extension(path, &["py", "pyw"]), Self::Pygame),
        ];
        kinds.into_iter().find(|(is_it, _)| *is_it).map(|(_, engine)| engine)
    }

    pub(super) fn script_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Godot => &["gd"],
            Self::Love => &["lua"],
            Self::Phaser => &["js", "mjs", "html"],
            Self::Pygame => &["py", "pyw"],
        }
    }
}

/// The file that starts the game in this folder.
pub(super) fn entry_in(folder: &Path, wanted: Option<GameEngine>) -> Option<PathBuf> {
    let engines =
        GameEngine::WITH_A_LAUNCHER.into_iter().filter(|own| wanted.is_none_or(|wanted| wanted == *own));
    engines.flat_map(GameEngine::usual_entries).map(|name| folder.join(name)).find(|path| path.is_file())
}

/// Whether a name from a recording or a game stays within the folder that it is joined to.
pub(super) fn is_within(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

impl GameHome {
    /// `started_at` is the entry that a run of it had.
    pub(crate) fn around(
        file: &MapFile,
        wanted: Option<GameEngine>,
        started_at: Option<&str>,
    ) -> Option<Self> {
        if !file.is_on_disk() {
            return None;
        }
        if file.importer.editor == "Godot" {
            let folder = files::folder_of(&import::index_around(&Disk, file.path())?);
            return Some(Self { engine: GameEngine::Godot, folder, entry: "project.godot".to_owned() });
        }
        let path = files::absolute(file.path());
        let mut folders = path.ancestors().skip(1).take(DEEPEST_LEVEL);
        let recorded = started_at.map(Path::new).filter(|entry| is_within(entry));
        let recorded = recorded
            .and_then(|entry| folders.clone().map(|folder| folder.join(entry)).find(|own| own.is_file()));
        let own = GameEngine::started_by(&path).map(|_| path.clone());
        let entry = own.or(recorded).or_else(|| folders.find_map(|folder| entry_in(folder, wanted)))?;
        let engine = GameEngine::started_by(&entry)?;
        let folder = top_above(&entry, engine);
        Some(Self { engine, entry: files::relative_to(&entry, &folder), folder })
    }

    /// Where a person's play begins, as the game names it.
    pub(crate) fn main_scene(&self) -> Option<String> {
        if self.engine != GameEngine::Godot {
            return Some(self.entry.clone());
        }
        let scene = import::main_scene_of(&Disk, &self.folder.join(&self.entry))?;
        Some(format!("res://{}", files::relative_to(&scene, &self.folder)))
    }

    /// A recording may name any file, so only a script of the game is given.
    pub(crate) fn script_called(&self, name: &str) -> Option<PathBuf> {
        let path = Path::new(name);
        (is_within(path) && has_extension(path, self.engine.script_extensions()))
            .then(|| self.folder.join(path))
    }
}

/// A script in `code` or a page in `game` often loads what is beside that folder.
fn top_above(entry: &Path, engine: GameEngine) -> PathBuf {
    let own = files::folder_of(entry);
    if engine == GameEngine::Love {
        return own;
    }
    let Some(parent) = own.parent() else { return own };
    let near = WalkDir::new(&own).max_depth(2).into_iter().flatten().map(DirEntry::into_path);
    let scripts = near.filter(|path| has_extension(path, engine.script_extensions()));
    let text: String = scripts.filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    let is_spelt = |starts: &[&str], name: &str| {
        let follows =
            |start: &&str| PATH_BREAKS.iter().any(|end| text.contains(&format!("{start}{name}{end}")));
        starts.iter().any(follows)
    };
    let is_loaded_from = |name: &str| {
        let is_named_from_below = is_spelt(&["../", "..', '", "..\", \""], name);
        // It may be run from above. Any word may name a folder by chance, so something in that must be named too.
        let is_named_from_above = engine == GameEngine::Pygame
            && is_spelt(&["./", "'", "\""], name)
            && names_in(&parent.join(name)).any(|inner| is_spelt(&PATH_BREAKS, &inner));
        is_named_from_below || is_named_from_above
    };
    let is_only_beside_it = |name: &String| {
        let folder = parent.join(name);
        folder.is_dir() && folder != own && !own.join(name).exists()
    };
    let needs_the_parent = names_in(parent).filter(is_only_beside_it).any(|name| is_loaded_from(&name));
    if needs_the_parent { parent.to_owned() } else { own }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_above_is_the_games_only_if_something_is_loaded_from_it() {
        let top = tempfile::tempdir().unwrap();
        let [code, data] = ["code", "data"].map(|name| top.path().join(name));
        for folder in [&code, &data] {
            std::fs::create_dir(folder).unwrap();
        }
        std::fs::write(data.join("hero.png"), "").unwrap();
        for (script, expected) in [
            ("load(f'../data/{name}.png')", top.path()),
            ("load(join('..', 'data', name))", top.path()),
            ("load('./data/hero.png')", top.path()),
            ("load(join('data', 'hero.png'))", top.path()),
            ("reply['data']", &code),
            ("save('data/scores.txt')", &code),
        ] {
            let entry = code.join("main.py");
            std::fs::write(&entry, script).unwrap();
            assert_eq!(top_above(&entry, GameEngine::Pygame), expected, "{script}");
        }
    }
}
