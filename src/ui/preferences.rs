//! What the window remembers from one start to the next.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::map::Overlay;

const STORAGE_KEY: &str = "preferences";
const MOST_RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// The newest first.
    pub recent: Vec<PathBuf>,
    /// Overlays that are not as they are by default.
    toggled_overlays: BTreeSet<Overlay>,
    pub plots_position: bool,
    pub plots_frame_time: bool,
    /// The newest first.
    pub unsaved: Vec<UnsavedWork>,
}

/// A run, with its settings and rules, that was closed without being saved.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct UnsavedWork {
    /// The map's full path, or its `demo:` address.
    pub map: String,
    pub frames: usize,
    pub recording: String,
}

impl Preferences {
    pub(super) fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        storage
            .and_then(|storage| serde_json::from_str(&storage.get_string(STORAGE_KEY)?).ok())
            .unwrap_or_default()
    }

    pub(super) fn store(&self, storage: &mut dyn eframe::Storage) {
        if let Ok(text) = serde_json::to_string(self) {
            storage.set_string(STORAGE_KEY, text);
        }
    }

    pub(super) fn shows(&self, overlay: Overlay) -> bool {
        overlay.is_on_by_default() != self.toggled_overlays.contains(&overlay)
    }

    pub(super) fn toggle(&mut self, overlay: Overlay) {
        if !self.toggled_overlays.remove(&overlay) {
            self.toggled_overlays.insert(overlay);
        }
    }

    pub(super) fn add_recent(&mut self, path: PathBuf) {
        // A path that is not Unicode cannot be stored, and would stop everything else from being stored too.
        if path.to_str().is_some() {
            put_first(&mut self.recent, path);
        }
    }

    pub(super) fn keep_unsaved(&mut self, work: UnsavedWork) {
        put_first(&mut self.unsaved, work);
    }
}

fn put_first<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.retain(|old| *old != item);
    list.insert(0, item);
    list.truncate(MOST_RECENT);
}
