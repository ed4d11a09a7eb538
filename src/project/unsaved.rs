//! Work that was left without being saved. Each piece is a file of its own, so two windows never replace each other's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::settings_file::Project;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;
use crate::files::{Disk, Files};
use crate::sim::{Recording, Take};
use crate::source::Source;
use crate::task::Job;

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
    #[serde(default)]
    pub has_a_sketch: bool,
}

/// Unsaved work before it is put into words, which takes longer.
#[derive(Clone, PartialEq)]
pub(crate) struct WorkInHand {
    pub source: Source,
    pub take: Take,
    pub note: String,
    pub project: Project,
    pub follows_project: bool,
}

impl UnsavedWork {
    /// Restoring starts no game, so the run is kept for our own engines.
    pub(crate) fn of(work: WorkInHand) -> Self {
        let WorkInHand { source, take, note, project, follows_project } = work;
        let mut recording = Recording::unplayed(&source, &take);
        recording.note = note;
        Self {
            map: source.level.drawn().file.full_path(),
            frames: take.script.frames(),
            recording: recording.to_text(),
            project: Some(project.with_full_path()),
            follows_project,
            has_a_sketch: !source.level.sketch.is_empty(),
        }
    }

    pub(crate) fn is_only_a_sketch(&self) -> bool {
        self.frames == 0 && self.project.as_ref().is_some_and(|project| !project.has_unsaved_edits())
    }

    pub(crate) fn has_edits(&self) -> bool {
        self.has_a_sketch || self.project.as_ref().is_none_or(Project::has_unsaved_edits)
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
    /// What was last backed up.
    backed_up: Option<(WorkId, WorkInHand)>,
    writing: Option<Job<()>>,
}

impl Shelf {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        let mut shelf = Self { folder, kept: BTreeMap::new(), backed_up: None, writing: None };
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

    /// Writes open work on another thread, if it has changed. Call it once [`Self::backup_outcome`] has come.
    pub(crate) fn back_up(&mut self, id: &WorkId, work: WorkInHand) {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(&id.0)) else { return };
        if self.backed_up.as_ref().is_none_or(|(last_id, last)| last_id != id || *last != work) {
            self.backed_up = Some((id.clone(), work.clone()));
            self.writing = Some(Job::spawn(move |_| write(&path, &UnsavedWork::of(work))));
        }
    }

    /// `None` while a backup is still being written. A fault is given once.
    pub(crate) fn backup_outcome(&mut self, patience: Duration) -> Option<Result<()>> {
        let outcome = self.writing.as_ref().map_or(Some(Ok(())), |job| job.wait(patience))?;
        self.writing = None;
        Some(outcome)
    }

    /// A backup that came late would undo what is done to its file next.
    fn end_the_backup(&mut self) {
        self.backup_outcome(Duration::MAX);
        self.backed_up = None;
    }

    /// If it cannot be written, it is still kept for as long as the program runs.
    pub(crate) fn put(&mut self, id: &WorkId, work: UnsavedWork) -> Result<()> {
        self.end_the_backup();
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
        self.end_the_backup();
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
