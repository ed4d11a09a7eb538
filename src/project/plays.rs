//! The folder that the window records a person's play into, so that no name need be asked for first.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{self, Disk, Files};
use crate::sim::EXTENSION;

pub(crate) struct PlayFolder(pub PathBuf);

impl PlayFolder {
    /// An empty file, numbered on from the game's earlier ones.
    pub(crate) fn new_file_for(&self, project: &Path) -> Result<PathBuf> {
        std::fs::create_dir_all(&self.0).map_err(|error| {
            Diagnostic::new(Code::UnwritableFile, format!("cannot make the folder: {error}")).in_file(&self.0)
        })?;
        let game = files::absolute(project).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let number_of = |name: &String| {
            name.strip_prefix(&game)?.strip_prefix('-')?.split('.').next()?.parse::<u32>().ok()
        };
        let mut number = u64::from(Disk.list(&self.0).iter().filter_map(number_of).max().unwrap_or(0));
        // Another window may take a name first.
        loop {
            number += 1;
            let path = self.0.join(format!("{game}-{number:03}.{EXTENSION}"));
            if files::write_if_new(&path, &[])? {
                return Ok(path);
            }
        }
    }

    /// The newest first.
    pub(crate) fn plays(&self) -> Vec<PathBuf> {
        let written = |path: PathBuf| {
            let about = path.metadata().ok().filter(|about| about.len() > 0)?;
            files::has_extension(&path, &[EXTENSION]).then_some((Reverse(about.modified().ok()), path))
        };
        let mut plays: Vec<_> =
            Disk.list(&self.0).into_iter().filter_map(|name| written(self.0.join(name))).collect();
        plays.sort();
        plays.into_iter().map(|(_, path)| path).collect()
    }
}
