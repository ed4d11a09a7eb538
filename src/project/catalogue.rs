//! The levels of a folder, or of a file that holds or lists several.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, Result, Severity, counted};
use crate::files::{self, RememberingDisk, Walk};
use crate::import::{self, LevelAddress, ListedLevel, Scope};
use crate::level::Demo;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Catalogue {
    /// The folder or the file that was listed.
    pub source: PathBuf,
    pub levels: Vec<ListedLevel>,
    /// About files that were passed over and that the user may miss.
    pub remarks: Vec<Diagnostic>,
}

impl Catalogue {
    pub(crate) fn of(disk: &RememberingDisk, source: &Path) -> Result<Self> {
        if source.is_dir() {
            return Ok(Self::of_a_folder(disk, source));
        }
        if let Some(demo) = Demo::at(source)? {
            return Ok(Self { source: source.to_owned(), levels: demo.levels()?, remarks: Vec::new() });
        }
        let mut catalogue =
            Self { source: source.to_owned(), levels: import::levels_in(disk, source)?, remarks: Vec::new() };
        if import::is_an_index(source) {
            // Its levels were found by a search of its folder.
            catalogue.remarks = Walk::of(source.parent().unwrap_or(Path::new(""))).faults;
            keep_each_once(&mut catalogue.levels);
        }
        Ok(catalogue)
    }

    /// Of the file, or of the editor's project that it is in. `None` where there is only the one level.
    pub(crate) fn around(disk: &RememberingDisk, file: &Path) -> Option<Self> {
        let source = import::index_around(disk, file).unwrap_or_else(|| file.to_owned());
        Self::of(disk, &source).ok().filter(|catalogue| catalogue.levels.len() > 1)
    }

    /// The folder that it is of, or that its file is in.
    pub(crate) fn folder(&self) -> PathBuf {
        if self.source.is_dir() { files::absolute(&self.source) } else { files::folder_of(&self.source) }
    }

    pub(crate) fn place_of(&self, address: &LevelAddress) -> Option<usize> {
        let file = files::absolute(&address.file);
        let may_be_it = |level: &ListedLevel| {
            level.address.name == address.name && level.address.file.file_name() == file.file_name()
        };
        self.levels.iter().position(|level| may_be_it(level) && files::absolute(&level.address.file) == file)
    }

    /// The level of this name, or else the first.
    pub(crate) fn chosen(&self, name: Option<&str>) -> Result<&ListedLevel> {
        let empty = || {
            self.remarks.first().map_or("there is no level in it".to_owned(), |remark| remark.message.clone())
        };
        let level = name
            .map_or_else(|| self.levels.first().ok_or_else(empty), |name| import::named(&self.levels, name));
        level.map_err(|message| Diagnostic::new(Code::UnreadableFile, message).in_file(&self.source))
    }

    fn of_a_folder(disk: &RememberingDisk, folder: &Path) -> Self {
        let Walk { files: mut paths, faults: mut remarks } = Walk::of(folder);
        paths.sort_by(|a, b| files::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        let list = |path: &PathBuf| {
            let is_wanted = import::holds_levels(disk, path)
                && !(import::importer_for(disk, path).is_passed_over)(disk, folder, path);
            if is_wanted { import::levels_in(disk, path) } else { Ok(Vec::new()) }
        };
        let lists: Vec<_> = paths.par_iter().map(list).collect();
        let mut levels = Vec::new();
        let mut too_old = Vec::new();
        for (path, list) in paths.iter().zip(lists) {
            match list {
                Ok(list) => levels.extend(list),
                Err(fault) if fault.kind == Code::OldGodot => too_old.push(fault),
                // Opening it says what is wrong.
                Err(_) => levels.push(ListedLevel::of(path)),
            }
        }
        // A world lists maps that are files of the folder too.
        let rooms: BTreeSet<_> =
            levels.iter().filter(|level| level.scope == Scope::Room).map(identity).collect();
        keep_each_once(&mut levels);
        for level in &mut levels {
            level.name = level.address.with_its_level(files::relative_to(&level.address.file, folder));
            if rooms.contains(&identity(level)) {
                level.scope = Scope::Room;
            }
        }
        let remark = too_old.first().map(|first| {
            first
                .clone()
                .with_severity(Severity::Note)
                .with_consequence(&format!("{} passed over", counted(too_old.len(), "such scene")))
        });
        // A level that cannot be read says so itself, when it is opened.
        remarks.retain(|fault| levels.iter().all(|level| fault.file.as_ref() != Some(&level.address.file)));
        remarks.extend(remark);
        Self { source: folder.to_owned(), levels, remarks }
    }
}

/// The same for a level by any link.
fn identity(level: &ListedLevel) -> (PathBuf, Option<String>) {
    let file = &level.address.file;
    (file.canonicalize().unwrap_or_else(|_| files::absolute(file)), level.address.name.clone())
}

/// A level is kept under its own name rather than a link's, since its paths are written from where it is.
fn keep_each_once(levels: &mut Vec<ListedLevel>) {
    let is_a_link = |level: &ListedLevel| level.address.file.is_symlink();
    let named: BTreeSet<_> = levels.iter().filter(|level| !is_a_link(level)).map(identity).collect();
    levels.retain(|level| !is_a_link(level) || !named.contains(&identity(level)));
    let mut seen = BTreeSet::new();
    levels.retain(|level| seen.insert(identity(level)));
}
