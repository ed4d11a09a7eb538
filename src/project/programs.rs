//! Where this user's Godot, LÖVE, Python and browser are. That is kept with their own preferences, so that no project can name one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[cfg(not(test))]
use dirs::config_dir;

use super::home::GameEngine;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files;
#[cfg(test)]
use crate::testing::user_folder as config_dir;

fn usual_names(engine: GameEngine) -> &'static [&'static str] {
    match engine {
        GameEngine::Godot => {
            &["godot", "godot4", "Godot", "org.godotengine.Godot", "/Applications/Godot.app"]
        }
        GameEngine::Love => &["lovec", "love", "/Applications/love.app", "C:/Program Files/LOVE/lovec.exe"],
        GameEngine::Pygame if cfg!(windows) => &["python", "py"],
        GameEngine::Pygame => &["python3", "python"],
        GameEngine::Phaser => &[
            "chromium",
            "chromium-browser",
            "google-chrome",
            "microsoft-edge",
            "/Applications/Google Chrome.app",
            "C:/Program Files/Google/Chrome/Application/chrome.exe",
            "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
        ],
    }
}

fn file() -> Option<PathBuf> {
    Some(config_dir()?.join("tileprobe").join("programs.json"))
}

fn chosen_programs() -> BTreeMap<String, PathBuf> {
    let bytes = file().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// On macOS, what the user sees and chooses is a folder.
fn located(program: &Path) -> Option<PathBuf> {
    let in_a_bundle = || Some(program.join("Contents/MacOS").read_dir().ok()?.flatten().next()?.path());
    which::which(program).ok().or_else(in_a_bundle).map(|found| files::absolute(&found))
}

/// The one that they chose before, or else the one on `PATH`.
pub(crate) fn found_program(engine: GameEngine) -> Option<String> {
    let chosen = chosen_programs().remove(engine.option());
    let mut candidates = chosen.into_iter().chain(usual_names(engine).iter().map(PathBuf::from));
    candidates.find(|program| located(program).is_some())?.to_str().map(str::to_owned)
}

/// What the user calls it, and its full path.
pub(super) fn program_for(engine: GameEngine, given: Option<&str>) -> Result<(String, PathBuf)> {
    let [name, option] = [engine.program_name(), engine.option()];
    let unstarted = |message: String| Diagnostic::new(Code::GameUnstarted, message);
    let label = given.map(str::to_owned).or_else(|| found_program(engine)).ok_or_else(|| {
        unstarted(format!(
            "no {name} has been chosen before, and there is none on PATH; install it, or give --{option} PROGRAM once"
        ))
    })?;
    let missing = format!(
        "cannot start {}: there is no such program; install {name}, or give its path",
        quoted(&label)
    );
    let path = located(Path::new(&label)).ok_or_else(|| unstarted(missing))?;
    Ok((label, path))
}

/// If it cannot be kept, they are only asked again.
pub(super) fn remember_program(engine: GameEngine, program: &Path) {
    let mut programs = chosen_programs();
    let is_new = programs.insert(engine.option().to_owned(), program.to_owned()).as_deref() != Some(program);
    if is_new && let Some((file, bytes)) = file().zip(serde_json::to_vec_pretty(&programs).ok()) {
        let _ = std::fs::create_dir_all(files::folder_of(&file));
        let _ = files::write_atomically(&file, &bytes);
    }
}
