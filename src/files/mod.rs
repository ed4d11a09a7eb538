//! Reading and writing files. Reads go through [`Files`], so demos and tests load from memory.

pub(crate) mod archive;
mod memo;
mod paths;
mod text;
pub(crate) mod versioned;
mod walk;

use crate::diagnostic::Severity;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

pub(crate) use memo::{RememberingDisk, remembered};
pub(crate) use paths::{
    Found, absolute, collapse, find, folder_of, has_extension, natural_order, relative_to,
};
pub(crate) use text::decode_text;
pub(crate) use walk::Walk;

use crate::diagnostic::{Code, Diagnostic, Result};

/// A 4096×4096 layer written as `<tile>` elements, the wordiest form, takes a third of this.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;

const HEAD_BYTES: usize = 1024;

/// What was worked out from scripts, by the node and the question.
pub(crate) type ScriptFacts = BTreeMap<String, serde_json::Value>;

pub(crate) trait Files {
    fn read(&self, path: &Path) -> io::Result<Cow<'static, [u8]>>;

    fn exists(&self, path: &Path) -> bool;

    /// The names in a folder, sorted; none if it cannot be listed.
    fn list(&self, folder: &Path) -> Vec<String>;

    /// Every file in a folder and below it, sorted. Links are followed, and hidden files are left out.
    fn files_below(&self, folder: &Path) -> Vec<PathBuf>;

    /// The folder that holds `file`, then each folder above it.
    fn folders_above(&self, file: &Path) -> Vec<PathBuf>;

    fn memory(&self) -> Option<&RememberingDisk> {
        None
    }

    /// Where there are these, they stand in for every script.
    fn script_facts(&self) -> Option<&ScriptFacts> {
        None
    }

    fn read_bytes(&self, path: &Path) -> Result<Cow<'static, [u8]>> {
        self.read(path).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => "no such file".to_owned(),
                _ => format!("cannot read the file: {error}"),
            };
            Diagnostic::new(Code::UnreadableFile, cause).in_file(path)
        })
    }

    /// Its first few lines, to tell what it is. It is empty if the file cannot be read.
    fn head(&self, path: &Path) -> String {
        let bytes = self.read(path).unwrap_or_default();
        decode_text(&bytes[..bytes.len().min(HEAD_BYTES)], encoding_rs::UTF_8).0.into_owned()
    }

    /// A warning about bad bytes is added to `warnings`.
    fn read_text(&self, path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<String> {
        let bytes = self.read_bytes(path)?;
        let (text, warning) = decode_text(&bytes, encoding_rs::UTF_8);
        warnings.extend(warning.map(|warning| warning.in_file(path)));
        unless_git_has_left_it(&text).map_err(|fault| fault.in_file(path))?;
        Ok(text.into_owned())
    }
}

/// A pointer or a conflict would otherwise be a puzzling syntax error, or worse, a file with nothing in it.
fn unless_git_has_left_it(text: &str) -> Result<()> {
    if text.starts_with("version https://git-lfs") {
        return Err(Diagnostic::new(
            Code::BrokenFile,
            "this is a Git LFS pointer, and not the file itself; run `git lfs pull`",
        )
        .with_severity(Severity::Error));
    }
    let is_at_a_lines_start = |at: &usize| *at == 0 || text.as_bytes()[at - 1] == b'\n';
    let Some(at) = memchr::memmem::find_iter(text.as_bytes(), "<<<<<<< ").find(is_at_a_lines_start) else {
        return Ok(());
    };
    let conflict = Diagnostic::new(Code::BrokenFile, "it has a merge conflict; resolve that first")
        .with_severity(Severity::Error);
    Err(conflict.on_line(text[..at].matches('\n').count() + 1))
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        // Checked first, because opening a pipe or a device can block for ever.
        let metadata = std::fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other(if metadata.is_dir() {
                "it is a folder"
            } else {
                "it is not a regular file"
            }));
        }
        if metadata.len() > MAX_FILE_BYTES {
            let size_mib = metadata.len() >> 20;
            return Err(io::Error::other(format!(
                "it is {size_mib} MiB, and the limit is {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        std::fs::read(path).map(Cow::Owned)
    }

    fn head(&self, path: &Path) -> String {
        let mut bytes = Vec::new();
        // Only a file is opened, since opening a pipe can block for ever.
        if let Some(Ok(file)) = path.is_file().then(|| std::fs::File::open(path)) {
            let _ = file.take(HEAD_BYTES as u64).read_to_end(&mut bytes);
        }
        decode_text(&bytes, encoding_rs::UTF_8).0.into_owned()
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        Walk::of(folder).files
    }

    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        absolute(file).ancestors().skip(1).map(Path::to_owned).collect()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Memory {
    files: BTreeMap<PathBuf, Cow<'static, [u8]>>,
    pub script_facts: Option<ScriptFacts>,
}

impl Memory {
    pub(crate) fn with(mut self, path: impl Into<PathBuf>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        self.files.insert(path.into(), bytes.into());
        self
    }

    fn at_or_below(&self, path: &Path) -> impl Iterator<Item = &PathBuf> {
        let from_there = self.files.range(path.to_owned()..).map(|(file, _)| file);
        from_there.take_while(move |file| file.starts_with(path))
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        self.files.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.at_or_below(path).next().is_some()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let inside = self
            .at_or_below(folder)
            .filter_map(|file| file.strip_prefix(folder).ok()?.iter().next()?.to_str());
        let mut names: Vec<String> = inside.map(str::to_owned).collect();
        names.dedup();
        names
    }

    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        self.at_or_below(folder).cloned().collect()
    }

    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        file.ancestors().skip(1).map(Path::to_owned).collect()
    }

    fn script_facts(&self) -> Option<&ScriptFacts> {
        self.script_facts.as_ref()
    }
}

/// Replaces the file in one step, so that a crash or a reader never meets half of it.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // Following a link keeps it a link.
        let target = std::fs::canonicalize(path).unwrap_or_else(|_| absolute(path));
        let existing = std::fs::metadata(&target).ok();
        match &existing {
            Some(metadata) if !metadata.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            Some(metadata) if metadata.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            _ => {}
        }
        let draft = draft_beside(&target, bytes)?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| unwritable(path, &error))
}

/// Makes the file in one step, unless that name is taken. Returns whether it did.
pub(crate) fn write_if_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    let write = || draft_beside(path, bytes)?.persist_noclobber(path).map_err(|error| error.error);
    match write() {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(unwritable(path, &error)),
    }
}

fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    // A plain `create_new` gives the usual permissions, where a temporary file is private.
    let mut draft = tempfile::Builder::new()
        .prefix(".tileprobe-")
        .make_in(folder_of(path), |path| std::fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::new(Code::UnwritableFile, format!("cannot write the file: {cause}")).in_file(path)
}
