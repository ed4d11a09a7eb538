//! What the window remembers from one start to the next.

use super::text_editor::TextEditor;
use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::overlay::Overlay;
use crate::project::UnsavedWork;
use crate::scene::MapStyle;

const STORAGE_KEY: &str = "preferences";
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Snap {
    #[default]
    Cell,
    HalfCell,
    Pixel,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// The newest first.
    pub recent: Vec<PathBuf>,
    /// Overlays that are not as they are by default.
    toggled_overlays: BTreeSet<String>,
    pub map_style: MapStyle,
    pub plots_position: bool,
    pub plots_frame_time: bool,
    pub plots_up_as_positive: bool,
    pub pictures_have_panels: bool,
    pub snap: Snap,
    /// `None` for the first that is installed.
    pub editor: Option<TextEditor>,
    /// The folders whose engine has been asked about.
    pub asked_for_an_engine: BTreeSet<String>,
    /// The folders whose collision the user does not care to confirm.
    pub put_off_guesses: BTreeSet<String>,
    /// Kept unread, so that a layout which cannot be read costs no other preference.
    pub layout: serde_json::Value,
    /// Where the first release kept it, the newest first. It is moved to the shelf at the start.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsaved: Vec<UnsavedWork>,
}

impl Preferences {
    pub(super) fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        let stored = storage.and_then(|storage| storage.get_string(STORAGE_KEY));
        let mut preferences: Self =
            stored.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        // The first release had a checkbox for the collision, where there is now the choice of style.
        if preferences.toggled_overlays.remove("Colliders") {
            preferences.map_style = MapStyle::Art;
        }
        preferences
    }

    pub(super) fn store(&self, storage: &mut dyn eframe::Storage) {
        if let Ok(text) = serde_json::to_string(self) {
            storage.set_string(STORAGE_KEY, text);
        }
    }

    pub(super) fn shows(&self, overlay: Overlay) -> bool {
        overlay.is_on_by_default() != self.toggled_overlays.contains(overlay.name())
    }

    pub(super) fn toggle(&mut self, overlay: Overlay) {
        if !self.toggled_overlays.remove(overlay.name()) {
            self.toggled_overlays.insert(overlay.name().to_owned());
        }
    }

    pub(super) fn add_recent(&mut self, path: PathBuf) {
        // A path that is not Unicode cannot be stored, and would stop everything else from being stored too.
        if path.to_str().is_some() {
            self.recent.retain(|old| *old != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}
