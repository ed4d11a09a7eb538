//! Where this user's Godot is. It is kept with their own preferences, so that no project can name it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[cfg(not(test))]
use dirs::config_dir;

use crate::files;
#[cfg(test)]
use crate::testing::user_folder as config_dir;

const KEY: &str = "godot";
const USUAL_NAMES: [&str; 5] =
    ["godot", "godot4", "Godot", "org.godotengine.Godot", "/Applications/Godot.app/Contents/MacOS/Godot"];

fn file() -> Option<PathBuf> {
    Some(config_dir()?.join("tileprobe").join("programs.json"))
}

fn chosen_programs() -> BTreeMap<String, PathBuf> {
    let bytes = file().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// The one that they chose before, or else the one on `PATH`.
pub(crate) fn found_godot() -> Option<String> {
    let chosen = chosen_programs().remove(KEY);
    let mut candidates = chosen.into_iter().chain(USUAL_NAMES.map(PathBuf::from));
    candidates.find(|program| which::which(program).is_ok())?.to_str().map(str::to_owned)
}

/// If it cannot be kept, they are only asked again.
pub(crate) fn remember_godot(program: &Path) {
    let mut programs = chosen_programs();
    let is_new = programs.insert(KEY.to_owned(), program.to_owned()).as_deref() != Some(program);
    if let Some((file, bytes)) = file().zip(serde_json::to_vec_pretty(&programs).ok()).filter(|_| is_new) {
        let _ = std::fs::create_dir_all(files::folder_of(&file));
        let _ = files::write_atomically(&file, &bytes);
    }
}
