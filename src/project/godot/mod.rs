//! Starting the user's Godot game, unedited.

mod copy;
mod hooks;
mod locating;
#[cfg(test)]
mod tests;

#[cfg(fuzzing)]
pub(crate) use self::hooks::hooked_alone;

use super::home::{GameChoices, GameHome};
use crate::live::ScriptFault;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::copy::{ADAPTER, GodotCopy};
use super::cache::{GameCache, hash_of};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;
use crate::level::{Level, MapFile};
use crate::physics::settings::{Setting, key};
use crate::source::game::{Launch, run_to_its_end};
use crate::task::Progress;

const LONGEST_IMPORT: Duration = Duration::from_secs(900);

/// The folder of the Godot project that this is a scene of.
pub(super) fn godot_project_of(file: &MapFile) -> Option<PathBuf> {
    (file.importer.editor == "Godot").then(|| Some(GameHome::around(file, None, None)?.folder)).flatten()
}

/// It changes with whatever can change how the player moves, and not as tiles are painted or things are dragged.
pub(super) fn movement_fingerprint(project: &Path, file: &MapFile) -> u64 {
    let is_code = |path: &PathBuf| files::has_extension(path, &["gd", "cs", "godot"]);
    let code = files::Walk::of(project).files.into_iter().filter(is_code);
    let scenes = file.sources.iter().filter(|path| files::has_extension(path, &["tscn", "tres"])).cloned();
    let is_of_the_layout = |line: &&str| {
        let key = line.split_once(" = ").map_or("", |(key, _)| key);
        key == "position" || key == "tile_map_data" || key.ends_with("/tile_data")
    };
    let hashes = code.chain(scenes).map(|path| {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        hash_of(Vec::from_iter(text.lines().filter(|line| !is_of_the_layout(line))))
    });
    hash_of(hashes.collect::<BTreeSet<_>>())
}

/// A project, ready to be played.
pub(super) struct GodotProject {
    copy: GodotCopy,
    program: PathBuf,
}

impl GodotProject {
    pub(super) fn prepare(
        folder: PathBuf,
        program: PathBuf,
        choices: &GameChoices,
        progress: &Progress,
    ) -> Result<Self> {
        let import = |copy: &GodotCopy| {
            let with =
                |option: &str| launch(copy, &program, choices, vec![option.to_owned()], LONGEST_IMPORT);
            vet_the_version(&run_to_its_end(&with("--version"), "telling its version", progress)?)?;
            run_to_its_end(&with("--import"), "importing the project", progress).map(drop)
        };
        Ok(Self { copy: GodotCopy::in_step_with(folder, &program, import, progress)?, program })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.copy.original
    }

    /// Where what is learnt of it is kept, and what that depends on.
    pub(super) fn cache(&self) -> (&GameCache, u64) {
        (&self.copy.cache, self.copy.fingerprint)
    }

    /// Returns whether a script that did not compile may do so now, with fewer hooks.
    pub(super) fn unhook_what_did_not_compile(&self, errors: &[ScriptFault]) -> Result<bool> {
        self.copy.unhook(errors.iter().filter(|error| error.uncompiled).map(|error| error.file.as_str()))
    }

    pub(super) fn resource_path(&self, path: &Path) -> String {
        format!("res://{}", files::relative_to(path, self.folder()))
    }

    pub(super) fn launch_on(&self, level: &Level, choices: &GameChoices, patience: Duration) -> Launch {
        let rate = level.defaults.rate.round().to_string();
        let mut arguments =
            ["--fixed-fps", &rate, "--script", &format!("res://{ADAPTER}"), "--"].map(String::from).to_vec();
        arguments.extend(choices.actions.iter().cloned());
        arguments.extend(choices.player.iter().map(|player| format!("player={player}")));
        arguments.extend((!choices.allows_network).then(|| "offline".to_owned()));

        // For a level that has no player of its own: the scene that ours was read from, at our spawn.
        let shape = Setting::named(key::body_width).ok().and_then(|setting| level.citation_of(setting));
        let scene = shape.map(|shape| &shape.file).filter(|file| *file != level.file.path());
        let scene = scene.filter(|file| files::has_extension(file, &["tscn"]));
        arguments.extend(scene.map(|scene| format!("spare-player={}", self.resource_path(scene))));
        let spawn = level.start(&level.defaults).0;
        arguments.push(format!("spawn={},{}", spawn.x, spawn.y));

        let folder = self.folder().to_owned();
        let scripts = self.copy.scripts.clone();
        let headless = launch(&self.copy, &self.program, choices, arguments, patience);
        // The game's own clock sets the pace, which a screen's must not hold back.
        let with_a_window =
            ["--disable-vsync".into()].into_iter().chain(headless.arguments[1..].iter().cloned());
        Launch {
            locator: Some(Arc::new(move |told| locating::located(folder.clone(), scripts.clone(), told))),
            arguments_with_a_window: Some(with_a_window.collect()),
            level: (self.resource_path(level.file.path()).into(), None),
            project: Some(self.folder().to_owned()),
            limits: self.limits(choices),
            scripts: self.copy.scripts.clone(),
            ..headless
        }
    }

    fn limits(&self, choices: &GameChoices) -> Vec<String> {
        let network = if cfg!(target_os = "linux") || choices.allows_network {
            ""
        } else {
            ", its network calls are not held back,"
        };
        let csharp = format!(
            "Its C# runs only in the .NET Godot, as your editor last built it. Its errors are not told{network} and its clock and random numbers are its own."
        );
        let native = format!(
            "It has a native extension. What that saves or unlocks is not held back{network} and its clock and random numbers are its own."
        );
        [(self.copy.has_csharp, csharp), (self.copy.has_native_code, native)]
            .into_iter()
            .filter_map(|(applies, limit)| applies.then_some(limit))
            .collect()
    }
}

/// An older Godot could not even compile the adapter, and would say so in a page of errors.
fn vet_the_version(printed: &[String]) -> Result<()> {
    let version_in = |line: &String| {
        let mut numbers = line.split('.').map(str::parse::<u32>);
        numbers.next()?.ok().zip(numbers.next()?.ok())
    };
    match printed.iter().find_map(version_in) {
        Some((major, minor)) if (major, minor) < (4, 3) => Err(Diagnostic::new(
            Code::GameUnstarted,
            format!("this is Godot {major}.{minor}, and playing a game takes 4.3 or later"),
        )),
        _ => Ok(()),
    }
}

fn launch(
    copy: &GodotCopy,
    program: &Path,
    choices: &GameChoices,
    more: Vec<String>,
    patience: Duration,
) -> Launch {
    let own = ["--headless".into(), "--path".into(), copy.root().into()];
    Launch {
        label: choices.program.clone().unwrap_or_default(),
        program: program.into(),
        arguments: own.into_iter().chain(more.into_iter().map(OsString::from)).collect(),
        has_its_own_home: true,
        is_offline: !choices.allows_network,
        patience,
        ..Launch::default()
    }
}
