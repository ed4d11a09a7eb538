//! What every private copy of a game is made with.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::cache::GameCache;
use crate::diagnostic::{Code, Diagnostic, Result};

/// A file's length, and when it was written.
pub(super) type Stamp = (u64, Option<SystemTime>);

pub(super) fn stamp_of(path: &Path) -> Stamp {
    path.metadata().map(|about| (about.len(), about.modified().ok())).unwrap_or_default()
}

pub(super) fn uncopied(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::new(Code::UnwritableFile, format!("cannot make a private copy: {error}")).in_file(path)
}

/// Links are followed, so that nothing in the copy leads back to the user's own files.
pub(super) fn files_below(top: &Path, is_wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = PathBuf> {
    let below = move |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
    // A broken or circular link is nothing that a game could load either.
    let entries = WalkDir::new(top)
        .follow_links(true)
        .into_iter()
        .filter_entry(move |entry| is_wanted(&below(entry.path())));
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(move |entry| below(entry.path()))
}

/// Two commands on one game take turns at its copy, for as long as this is held.
pub(super) fn lock_on(cache: &GameCache) -> Result<File> {
    let file = fs::create_dir_all(cache.folder().join("project"))
        .and_then(|()| File::create(cache.folder().join("lock")));
    file.and_then(|file| file.lock().map(|()| file)).map_err(|error| uncopied(cache.folder(), error))
}

/// Unlike a plain copy, it is writable whatever the original is.
pub(super) fn copy_writably(original: &Path, copy: &Path) -> io::Result<()> {
    io::copy(&mut File::open(original)?, &mut File::create(copy)?).map(drop)
}
