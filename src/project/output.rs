//! Writing what a command makes, but never over what it was made from, or over a file of another kind.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use super::config::FILE_NAME;
use super::game_runs::{recording_of, recording_of_a_stretch};
use super::output_kind::OutputKind;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Disk, Files};
use crate::level::MapFile;
use crate::sim::{EXTENSION, Recording, Run, Take};
use crate::source::Source;
use crate::{files, import};

/// Every output goes through this, which knows the files that were read.
#[derive(Clone)]
pub(crate) struct Outputs {
    map: Arc<MapFile>,
    /// Each with what it is, as a phrase.
    inputs: Vec<(PathBuf, &'static str)>,
}

impl Outputs {
    pub(crate) fn new(map: Arc<MapFile>, project: &Project) -> Self {
        let outputs = Self { map: map.clone(), inputs: Vec::new() };
        outputs
            .sparing(project.file().as_deref(), "the settings file")
            .sparing(map.bundle.as_deref(), "the bundle")
    }

    /// Adds an input, if there is one.
    pub(crate) fn sparing(mut self, path: Option<&Path>, what: &'static str) -> Self {
        self.inputs.extend(path.map(|path| (path.to_owned(), what)));
        self
    }

    /// For failing before long work, and not after it.
    pub(crate) fn check(&self, path: &Path) -> Result<()> {
        self.replaced_at(path).map(drop)
    }

    /// The earlier output that is there, if any.
    fn replaced_at(&self, path: &Path) -> Result<Option<OutputKind>> {
        self.check_is_no_level_file(path)?;
        let input = self.inputs.iter().find(|(input, _)| is_same_file(input, path));
        if let Some((_, what)) = input {
            return Err(refusal(path, &format!("this is {what} that is being read")));
        }
        let names = [path.to_owned(), path.canonicalize().unwrap_or_default()];
        if names.iter().filter_map(|path| path.file_name()).any(|name| name.eq_ignore_ascii_case(FILE_NAME)) {
            return Err(refusal(path, "that name is kept for the settings file"));
        }
        // An empty file, such as `mktemp` makes, has nothing to lose.
        if !path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Ok(None);
        }
        match OutputKind::of(&Disk.read_bytes(path)?) {
            None => Err(refusal(path, "this file is not one that tileprobe made, so it is not replaced")),
            earlier => Ok(earlier),
        }
    }

    pub(crate) fn check_is_no_level_file(&self, path: &Path) -> Result<()> {
        let is_source =
            self.map.is_on_disk() && self.map.sources.iter().any(|source| is_same_file(source, path));
        let owner = match path.canonicalize() {
            _ if is_source => Some(self.map.importer),
            Ok(existing) => import::owner_of(&Disk, &existing),
            Err(_) => None,
        };
        owner.map_or(Ok(()), |owner| {
            Err(refusal(
                path,
                &format!("this is one of your {} files, which are never written", owner.editor),
            ))
        })
    }

    pub(crate) fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        match self.replaced_at(path)? {
            Some(earlier) if Some(earlier) != OutputKind::of(bytes) => {
                let cause = format!("this is {}, and is replaced only by another", earlier.noun());
                Err(refusal(path, &cause))
            }
            _ => files::write_atomically(path, bytes),
        }
    }

    pub(crate) fn write_recording(
        &self,
        path: &Path,
        source: &Source,
        take: &Take,
        note: &str,
    ) -> Result<()> {
        Recording::refuse_if_newer(&Disk, path)?;
        self.write(path, recording_text(source, take, note, &files::folder_of(path))?.as_bytes())
    }

    /// Only `frames` are judged when it is replayed.
    pub(crate) fn write_run(
        &self,
        path: &Path,
        run: &Run,
        frames: RangeInclusive<usize>,
        note: &str,
    ) -> Result<()> {
        Recording::refuse_if_newer(&Disk, path)?;
        let recording = recording_of_a_stretch(run, frames, Some(&files::folder_of(path)))?;
        self.write(path, with_note(recording, note).as_bytes())
    }

    /// Adds recordings to a folder, as `MAP-NUMBER-LABEL`, each given as its label, take and note. They are numbered
    /// on from those that are there, and one that is there already is not written again.
    pub(crate) fn add_recordings<'a>(
        &self,
        folder: &Path,
        source: &Source,
        runs: impl Iterator<Item = (&'a str, &'a Take, &'a str)>,
    ) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|error| {
            Diagnostic::new(Code::UnwritableFile, format!("cannot make the folder: {error}")).in_file(folder)
        })?;
        let stem = self.map.path().file_stem().unwrap_or_default().to_string_lossy();
        let mut saved = SavedRecordings::default();
        for (label, take, note) in runs {
            let text = recording_text(source, take, note, folder)?;
            // Another hunt may be saving here too, and may take a name first.
            loop {
                saved.look_again(folder, &stem);
                if saved.texts.contains(&text) {
                    break;
                }
                saved.last_number += 1;
                let name = format!("{stem}-{:03}-{label}.{EXTENSION}", saved.last_number);
                if files::write_if_new(&folder.join(name), text.as_bytes())? {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// The numbered recordings of one map in a folder.
#[derive(Default)]
struct SavedRecordings {
    names: BTreeSet<String>,
    texts: BTreeSet<String>,
    last_number: u64,
}

impl SavedRecordings {
    fn look_again(&mut self, folder: &Path, stem: &str) {
        let prefix = format!("{}-", stem.to_lowercase());
        for name in Disk.list(folder).into_iter().filter(|name| self.names.insert(name.clone())) {
            let number = name
                .to_lowercase()
                .strip_prefix(&prefix)
                .and_then(|rest| rest.split('-').next()?.parse::<u32>().ok());
            if let Some(number) = number {
                self.last_number = self.last_number.max(number.into());
                self.texts.extend(Disk.read_text(&folder.join(name), &mut Vec::new()));
            }
        }
    }
}

fn recording_text(source: &Source, take: &Take, note: &str, folder: &Path) -> Result<String> {
    Ok(with_note(recording_of(source, take, Some(folder))?, note))
}

fn with_note(mut recording: Recording, note: &str) -> String {
    note.clone_into(&mut recording.note);
    recording.to_text()
}

fn refusal(path: &Path, cause: &str) -> Diagnostic {
    Diagnostic::new(Code::ProtectedFile, format!("{cause}; choose another name")).in_file(path)
}

/// By any link, and in any letter case: two such names are one file once the project is on Windows or macOS.
fn is_same_file(input: &Path, output: &Path) -> bool {
    let folded = |path: &Path| {
        let folder = files::folder_of(path);
        let in_real_folder =
            folder.canonicalize().unwrap_or(folder).join(path.file_name().unwrap_or_default());
        in_real_folder.to_string_lossy().to_lowercase()
    };
    // Only files are opened to be compared, since opening a pipe can block for ever.
    let is_linked = || output.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    input.is_file() && (folded(input) == folded(output) || is_linked())
}
