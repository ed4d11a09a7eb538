//! Work that was left without being saved. Each piece is a file of its own, so two windows never replace each other's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::settings_file::Project;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;
use crate::files::{Disk, Files};
use crate::level::Level;
use crate::sim::{Recording, Script, Take};

/// Older ones go, unless they hold edits to a settings file.
const MOST_PLAIN_RUNS: usize = 8;

/// A run, with the edits that went with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnsavedWork {
    /// The map's full path, or its `demo:` address.
    pub map: String,
    pub frames: usize,
    pub recording: String,
    /// `None` in work from the first release, whose edits are only in its recording.
    #[serde(default)]
    pub(super) project: Option<Project>,
    #[serde(default)]
    pub(super) follows_project: bool,
}

impl UnsavedWork {
    pub(crate) fn new(
        level: &Arc<Level>,
        take: &Take,
        note: &str,
        project: &Project,
        follows_project: bool,
    ) -> Result<Self> {
        // The edits must be kept even where an engine refuses the run.
        let unplayed = || Take { script: Script::default(), ..take.clone() };
        let mut recording =
            Recording::new(level, take, None).or_else(|_| Recording::new(level, &unplayed(), None))?;
        note.clone_into(&mut recording.note);
        Ok(Self {
            map: level.file.full_path(),
            frames: recording.take()?.script.frames(),
            recording: recording.to_text(),
            project: Some(project.clone().with_full_path()),
            follows_project,
        })
    }

    pub(crate) fn has_edits(&self) -> bool {
        self.project.as_ref().is_none_or(Project::has_unsaved_edits)
    }
}

/// Later ones sort after earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WorkId(String);

impl WorkId {
    pub(crate) fn now() -> Self {
        let nanoseconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        Self(format!("{nanoseconds:020}-{:08x}.json", fastrand::u32(..)))
    }
}

pub(crate) struct Shelf {
    /// Without one, work is kept only for as long as the program runs.
    folder: Option<PathBuf>,
    kept: BTreeMap<WorkId, UnsavedWork>,
}

impl Shelf {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        let mut shelf = Self { folder, kept: BTreeMap::new() };
        shelf.look_again();
        shelf
    }

    /// Takes up what other windows have left.
    pub(crate) fn look_again(&mut self) {
        let Some(folder) = &self.folder else { return };
        for name in Disk.list(folder).into_iter().filter(|name| name.ends_with(".json")) {
            let text = Disk.read_text(&folder.join(&name), &mut Vec::new());
            if let Some(work) = text.ok().and_then(|text| serde_json::from_str(&text).ok()) {
                self.kept.insert(WorkId(name), work);
            }
        }
    }

    /// The newest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&WorkId, &UnsavedWork)> {
        self.kept.iter().rev()
    }

    pub(crate) fn get(&self, id: &WorkId) -> Option<&UnsavedWork> {
        self.kept.get(id)
    }

    /// If it cannot be written, it is still kept for as long as the program runs.
    pub(crate) fn put(&mut self, id: &WorkId, work: UnsavedWork) -> Result<()> {
        let written = self.folder.as_ref().map_or(Ok(()), |folder| write(&folder.join(&id.0), &work));
        let is_twin =
            |(other, old): &(&WorkId, &UnsavedWork)| *other != id && **old == work && written.is_ok();
        let mut surplus: Vec<WorkId> = self.iter().filter(is_twin).map(|(id, _)| id.clone()).collect();
        self.kept.insert(id.clone(), work);
        surplus.extend(
            self.iter().filter(|(_, work)| !work.has_edits()).skip(MOST_PLAIN_RUNS).map(|(id, _)| id.clone()),
        );
        for id in &surplus {
            self.remove(id);
        }
        written
    }

    pub(crate) fn remove(&mut self, id: &WorkId) {
        self.kept.remove(id);
        if let Some(folder) = &self.folder {
            // A file that stays is only offered once more.
            let _ = std::fs::remove_file(folder.join(&id.0));
        }
    }
}

fn write(path: &Path, work: &UnsavedWork) -> Result<()> {
    let failure = |cause: String| {
        Diagnostic::new(Code::UnwritableFile, format!("cannot keep the unsaved work: {cause}")).in_file(path)
    };
    std::fs::create_dir_all(files::folder_of(path)).map_err(|error| failure(error.to_string()))?;
    files::write_atomically(path, &serde_json::to_vec(work).map_err(|error| failure(error.to_string()))?)
}
