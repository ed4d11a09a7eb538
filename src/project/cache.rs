//! What is kept for this user about their games, outside any project. All of it can be made again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

#[cfg(not(test))]
use dirs::cache_dir;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;
#[cfg(test)]
use crate::testing::user_folder as cache_dir;

/// Each holds a whole copy of a project.
const MOST_PROJECTS: usize = 12;

pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), value).hash(&mut hasher);
    hasher.finish()
}

/// The folder of one project.
#[derive(Clone)]
pub(super) struct GameCache(PathBuf);

impl GameCache {
    pub(super) fn of(project: &Path) -> Result<Self> {
        let no_folder =
            || Diagnostic::new(Code::UnwritableFile, "this user has no cache folder for a private copy");
        let games = cache_dir().ok_or_else(no_folder)?.join("tileprobe").join("games");
        Ok(Self(games.join(format!("{:016x}", hash_of(files::absolute(project))))))
    }

    pub(super) fn folder(&self) -> &Path {
        &self.0
    }

    fn file(&self, name: &impl Hash) -> PathBuf {
        self.0.join(format!("{:016x}.json", hash_of(name)))
    }

    /// `None` unless it was kept with these very dependencies, which are worked out only if it was kept at all.
    pub(super) fn recall<T: DeserializeOwned>(
        &self,
        name: &impl Hash,
        dependencies: impl FnOnce() -> u64,
    ) -> Option<T> {
        let (kept_with, value): (u64, T) =
            serde_json::from_slice(&std::fs::read(self.file(name)).ok()?).ok()?;
        (kept_with == dependencies()).then_some(value)
    }

    /// What cannot be kept is only found again the next time.
    pub(super) fn keep(&self, name: &impl Hash, dependencies: u64, value: &impl Serialize) {
        if let Ok(bytes) = serde_json::to_vec(&(dependencies, value)) {
            let _ = files::write_atomically(&self.file(name), &bytes);
        }
    }

    /// Removes the projects that were used longest ago.
    pub(super) fn make_room(&self) {
        let folders = self.0.parent().and_then(|games| games.read_dir().ok()).into_iter().flatten().flatten();
        let mut others: Vec<_> =
            folders.map(|entry| entry.path()).filter(|folder| *folder != self.0).collect();
        others.sort_by_cached_key(|folder| {
            std::cmp::Reverse(folder.metadata().and_then(|about| about.modified()).ok())
        });
        for folder in others.iter().skip(MOST_PROJECTS - 1) {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}
