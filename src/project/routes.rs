//! The routes that `check` has found in a game, which it replays before it searches.

use crate::files::versioned::Format;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cache::GameCache;
use super::godot::godot_project_of;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{self, Disk, Files};
use crate::level::MapFile;
use crate::search::reach::ArrivalSign;

const FORMAT: &str = "tileprobe-routes";
const ROUTES: Format = Format { noun: "file of routes", code: Code::WrongFileKind, version: 1 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownRoute {
    pub inputs: String,
    #[serde(default)]
    pub until: ArrivalSign,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RoutesFile {
    format: String,
    version: u32,
    /// By level, and then by target.
    levels: BTreeMap<String, BTreeMap<String, KnownRoute>>,
}

/// Those of one level.
pub(super) struct KnownRoutes {
    path: PathBuf,
    level: String,
    file: RoutesFile,
    /// The user named the file, so what goes wrong with it is told.
    is_named: bool,
}

impl RoutesFile {
    fn empty() -> Self {
        Self { format: FORMAT.to_owned(), version: ROUTES.version, levels: BTreeMap::new() }
    }

    fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::empty());
        }
        let text = Disk.read_text(path, &mut Vec::new())?;
        let file: Self = ROUTES.parse(&text).map_err(|error| error.in_file(path))?;
        if file.format != FORMAT {
            return Err(Diagnostic::new(Code::WrongFileKind, "this is no file of routes").in_file(path));
        }
        Ok(file)
    }
}

impl KnownRoutes {
    /// From the file that the user has named, or else from this user's cache.
    pub(super) fn of(level: &MapFile, named: Option<&Path>) -> Result<Self> {
        let path = match named {
            Some(path) => path.to_owned(),
            None => {
                let project = godot_project_of(level).unwrap_or_else(|| files::folder_of(level.path()));
                GameCache::of(&project)?.folder().join("routes.json")
            }
        };
        let file = match RoutesFile::read(&path) {
            Err(_) if named.is_none() => RoutesFile::empty(),
            read => read?,
        };
        let level = level.address.with_its_level(files::relative_to(level.path(), &files::folder_of(&path)));
        Ok(Self { path, level, file, is_named: named.is_some() })
    }

    pub(super) fn to(&self, target: &str) -> Option<&KnownRoute> {
        self.file.levels.get(&self.level)?.get(target)
    }

    pub(super) fn keep(&mut self, target: String, route: KnownRoute) -> Result<()> {
        self.file.levels.entry(self.level.clone()).or_default().insert(target, route);
        if !self.is_named {
            // What cannot be kept is only found again the next time.
            let _ = std::fs::create_dir_all(files::folder_of(&self.path));
        }
        let written = files::write_atomically(&self.path, files::versioned::to_text(&self.file).as_bytes());
        if self.is_named { written } else { Ok(()) }
    }
}
