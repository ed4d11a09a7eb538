//! What a source of levels must say about itself, and what it is asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Files, ScriptFacts, has_extension};
use crate::map::{Layer, Map, Spot, TileRef};

/// A level is a file, and a name within it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LevelAddress {
    pub file: PathBuf,
    /// `None` for the file's only level, or for all of its first world.
    pub name: Option<String>,
    /// The editor's own project file, in place of the one that would be found.
    pub editor_project: Option<PathBuf>,
}

impl LevelAddress {
    pub(crate) fn of(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Adds `#NAME` to some name for the file, if a level of it is meant.
    pub(crate) fn with_its_level(&self, file: String) -> String {
        match &self.name {
            Some(name) => format!("{file}#{name}"),
            None => file,
        }
    }
}

/// A level that a file holds or lists.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListedLevel {
    /// As `--level` takes it.
    pub name: String,
    pub address: LevelAddress,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Level,
    /// It is entered from its neighbours in a world, so it needs no spawn, and may have no floor.
    Room,
    World,
}

impl ListedLevel {
    /// For a file that is one level.
    pub(crate) fn of(file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, address: LevelAddress::of(file), scope: Scope::Level }
    }
}

pub(crate) struct Imported {
    pub map: Map,
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that the map was read from or looked for, itself included.
    pub sources: BTreeSet<PathBuf>,
    /// A CRC-32 of the map's text and that of the files it refers to, whatever their line ends.
    pub fingerprint: u32,
}

/// As much of a level's files as its reading used.
#[derive(Default)]
pub(crate) struct Extract {
    /// The top of the editor's project, if the level is in one.
    pub project_folder: Option<PathBuf>,
    /// The editor's own files, some of them cut down.
    pub texts: BTreeMap<PathBuf, Vec<u8>>,
    pub pictures: BTreeMap<PathBuf, Vec<u8>>,
    /// Files that were read and hold source code, none of which is in `texts`.
    pub source_code: BTreeSet<PathBuf>,
    /// Scripts that the level names. They must seem to be there, and may be empty.
    pub named_scripts: BTreeSet<PathBuf>,
    pub script_facts: ScriptFacts,
    /// That of the whole files.
    pub fingerprint: u32,
}

impl Extract {
    /// A map can name any file on the disk, so one that failed to be read is taken only if `is_its_own` says so.
    pub(super) fn of(
        files: &dyn Files,
        imported: &Imported,
        is_its_own: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let mut extract = Self { fingerprint: imported.fingerprint, ..Self::default() };
        let mut others: BTreeSet<&PathBuf> = imported.sources.iter().collect();
        for image in &imported.map.images {
            let Some(path) = &image.path else { continue };
            others.remove(path);
            extract.pictures.extend(image.file.as_ref().map(|(_, bytes)| (path.clone(), bytes.to_vec())));
        }
        let faults = imported.diagnostics.iter().filter(|fault| fault.kind == Code::BrokenFile);
        let broken: BTreeSet<&PathBuf> = faults.filter_map(|fault| fault.file.as_ref()).collect();
        for path in others {
            if files.exists(path) && (!broken.contains(path) || is_its_own(path)) {
                extract.texts.insert(path.clone(), files.read_bytes(path)?.into_owned());
            }
        }
        Ok(extract)
    }
}

pub(crate) struct Importer {
    pub editor: &'static str,

    pub level_extensions: &'static [&'static str],
    /// Those of its other files, such as tilesets.
    pub other_extensions: &'static [&'static str],
    /// Those of files that only list levels, and so open at the first.
    pub index_extensions: &'static [&'static str],
    /// Other programs use these too, so the two functions below must look inside.
    pub shared_extensions: &'static [&'static str],
    /// It must say yes to a level that is cut short, so that a check reports it.
    pub looks_like_a_level: fn(&dyn Files, &Path) -> bool,
    pub looks_like_its_own: fn(&dyn Files, &Path) -> bool,
    /// It is empty for a file of the editor's that turns out to be no level.
    pub list: fn(&dyn Files, &Path) -> Result<Vec<ListedLevel>>,
    /// The file that lists the levels of the project that this file is in.
    pub project_file: fn(&dyn Files, &Path) -> Option<PathBuf>,
    /// Whether a search of this folder should pass over this file below it.
    pub is_passed_over: fn(&dyn Files, &Path, &Path) -> bool,
    /// Only a fault in the level's own file is an error. One in a file that it refers to is a warning.
    pub load: fn(&dyn Files, &LevelAddress) -> Result<Imported>,
    /// Reads the level again, to learn what of its files a bundle needs.
    pub extract: fn(&dyn Files, &LevelAddress) -> Result<Extract>,
    pub words: EditorWords,
    /// Where a thing of the map that it loaded is written. It may read the files again.
    pub locate: fn(&dyn Files, &LevelAddress, &Map, Spot) -> Option<FilePlace>,
}

/// What an editor calls things.
pub(crate) struct EditorWords {
    pub tile: fn(&Map, TileRef) -> String,
    /// The editor's layer that this was made from.
    pub layer: fn(&Layer) -> &str,
    /// What an object's position is, once that is measured from its room.
    pub position: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FilePlace {
    pub file: PathBuf,
    pub line: Option<usize>,
}

impl Importer {
    pub(super) fn holds_levels(&self, files: &dyn Files, path: &Path) -> bool {
        has_extension(path, self.level_extensions)
            || has_extension(path, self.index_extensions)
            || (has_extension(path, self.shared_extensions) && (self.looks_like_a_level)(files, path))
    }

    pub(super) fn owns(&self, files: &dyn Files, path: &Path) -> bool {
        has_extension(path, self.level_extensions)
            || has_extension(path, self.other_extensions)
            || has_extension(path, self.index_extensions)
            || (has_extension(path, self.shared_extensions) && (self.looks_like_its_own)(files, path))
    }
}
