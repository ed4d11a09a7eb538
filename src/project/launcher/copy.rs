//! A private copy of a LÖVE or pygame game, with our launcher beside it. A page is only read, and needs none.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parts;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{self, has_extension};
use crate::project::cache::{GameCache, hash_of};
use crate::project::copying::{Stamp, copy_writably, files_below, lock_on, stamp_of, uncopied};
use crate::project::home::{GameEngine, GameHome};
use crate::task::Progress;

const MOST_FILES: usize = 50_000;
const MOST_GB: u64 = 4;
/// A longer script is a bundle or a map, and no line of it is worth showing.
const LONGEST_SCRIPT_BYTES: u64 = 300_000;
const MANIFEST: &str = "launcher's manifest";

pub(super) struct LauncherCopy {
    pub cache: GameCache,
    /// It changes with any file of the game.
    pub fingerprint: u64,
    /// By path from the top of the game.
    pub scripts: Arc<BTreeMap<String, String>>,
}

/// Tools keep their own files among a game's, and so does tileprobe.
fn is_the_games(top: &Path, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_a_tools = name.starts_with('.') || ["node_modules", "__pycache__"].contains(&&*name);
    let is_ours = name == "tileprobe.json" || has_extension(path, &["tileprobe", "tileprobe-bundle"]);
    name.is_empty() || !(is_a_tools || is_ours || top.join(path).join("pyvenv.cfg").exists())
}

impl LauncherCopy {
    pub(super) fn in_step_with(home: &GameHome, progress: &Progress) -> Result<Self> {
        progress.begin("Copying the game", None);
        let top = &home.folder;
        let cache = GameCache::of(top)?;
        let paths =
            files_below(top, |path| is_the_games(top, path) && !top.join(path).starts_with(cache.folder()));
        let stamps: BTreeMap<PathBuf, Stamp> =
            paths.take(MOST_FILES + 1).map(|path| (path.clone(), stamp_of(&top.join(path)))).collect();
        if stamps.len() > MOST_FILES || stamps.values().map(|(bytes, _)| bytes).sum::<u64>() > MOST_GB << 30 {
            let message = format!(
                "a game may have {MOST_FILES} files and {MOST_GB} GB; give this one a folder of its own"
            );
            return Err(Diagnostic::new(Code::OverLimit, message).in_file(top));
        }
        let is_a_script = |(path, (bytes, _)): &(&PathBuf, &Stamp)| {
            has_extension(path, home.engine.script_extensions()) && *bytes <= LONGEST_SCRIPT_BYTES
        };
        let text_of = |(path, _): (&PathBuf, _)| {
            Some((files::relative_to(&top.join(path), top), fs::read_to_string(top.join(path)).ok()?))
        };
        let copy = Self {
            fingerprint: hash_of((&stamps, parts::LOVE, parts::PYGAME, parts::BROWSER)),
            scripts: Arc::new(stamps.iter().filter(is_a_script).filter_map(text_of).collect()),
            cache,
        };
        let _lock = lock_on(&copy.cache)?;
        copy.cache.make_room();
        if home.engine != GameEngine::Phaser {
            copy.bring_up_to_date(home, &stamps, progress)?;
        }
        Ok(copy)
    }

    pub(super) fn root(&self) -> PathBuf {
        self.cache.folder().join("project")
    }

    fn bring_up_to_date(
        &self,
        home: &GameHome,
        stamps: &BTreeMap<PathBuf, Stamp>,
        progress: &Progress,
    ) -> Result<()> {
        let root = self.root();
        let is_love = home.engine == GameEngine::Love;
        // LÖVE runs conf.lua first, so ours takes its place.
        let place_of = |path: &Path| {
            root.join(if is_love && path == "conf.lua" { Path::new("tileprobe/game_conf.lua") } else { path })
        };
        let our_place = |name: &str| match name {
            "conf.lua" => root.join(name),
            _ if is_love => root.join("tileprobe").join(name),
            _ => self.cache.folder().join("tileprobe_pygame").join(name),
        };
        let ours = if is_love { parts::LOVE } else { parts::PYGAME };
        let write = |path: &Path, fill: &dyn Fn(&Path) -> std::io::Result<()>| {
            fs::create_dir_all(files::folder_of(path))
                .and_then(|()| fill(path))
                .map_err(|error| uncopied(path, error))
        };

        // By place in the copy, the stamps of the original and of the copy, which the game may have written to.
        let old: BTreeMap<PathBuf, [Stamp; 2]> = self.cache.recall(&MANIFEST, || 0).unwrap_or_default();
        let mut manifest = BTreeMap::new();
        for (path, stamp) in stamps {
            let place = place_of(path);
            if old.get(&place) != Some(&[*stamp, stamp_of(&place)]) {
                progress.advance(1)?;
                write(&place, &|place| copy_writably(&home.folder.join(path), place))?;
            }
            manifest.insert(place.clone(), [*stamp, stamp_of(&place)]);
        }
        for (name, text) in ours {
            let place = our_place(name);
            if fs::read(&place).ok().as_deref() != Some(text.as_bytes()) {
                write(&place, &|place| fs::write(place, text))?;
            }
            manifest.insert(place, Default::default());
        }
        for stray in files_below(&root, |_| true)
            .map(|path| root.join(path))
            .filter(|path| !manifest.contains_key(path))
        {
            fs::remove_file(&stray).map_err(|error| uncopied(&stray, error))?;
        }
        self.cache.keep(&MANIFEST, 0, &manifest);
        Ok(())
    }
}
