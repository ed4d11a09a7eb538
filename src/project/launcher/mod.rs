//! Starting the user's LÖVE, pygame or Phaser game, unedited, under a launcher of ours.

mod browser;
mod copy;
mod numbers;
mod parts;

use crate::source::Entrance;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use browser::serve_a_browser;

use self::copy::LauncherCopy;
use super::home::{GameChoices, GameEngine, GameHome};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::live::{LiveWorld, ThingRole};
use crate::source::game::{Game, Greeted, Habits, Launch, Sorts};
use crate::task::Progress;

const PYTHON_START: &str =
    "import sys; sys.path.insert(1, sys.argv.pop(1)); from tileprobe_pygame.start import main; main()";
/// A person's play begins at a menu, where nothing can be tried.
const USUAL_PLAYER: &str = "player";
const LAST_MET: &str = "acquaintance";
const UNSEEN_WORLD: &str =
    "What stops its player cannot be seen, so its level's file and the experiments serve.";

/// What trying a game has shown.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Acquaintance {
    player: String,
    sorts: Sorts,
    hides_its_world: bool,
    habits: Option<Habits>,
}

/// `launch` has all that is the same for any engine.
pub(super) fn start(
    home: &GameHome,
    choices: &GameChoices,
    launch: Launch,
    progress: &Progress,
) -> Result<Game> {
    let copy = LauncherCopy::in_step_with(home, progress)?;
    let launch = completed(launch, home, &copy, choices)?;
    if !launch.entrance.is_by_hand {
        return start_at_a_level(&launch, &copy, choices, progress);
    }
    let last_met = || copy.cache.recall::<Acquaintance>(&LAST_MET, || 0);
    if last_met().is_none() {
        let entrance = Entrance { is_by_hand: false, ..launch.entrance.clone() };
        // This fails at a menu, and the player is then known by its name.
        let _ = start_at_a_level(&Launch { entrance, ..launch.clone() }, &copy, choices, progress);
    }
    progress.begin("Starting the game", None);
    let last =
        last_met().unwrap_or_else(|| Acquaintance { player: USUAL_PLAYER.to_owned(), ..Default::default() });
    Acquaintance { player: choices.player.clone().unwrap_or(last.player), habits: None, ..last }
        .start(&launch)
}

fn start_at_a_level(
    launch: &Launch,
    copy: &LauncherCopy,
    choices: &GameChoices,
    progress: &Progress,
) -> Result<Game> {
    progress.begin("Starting the game", None);
    let name = (LAST_MET, format!("{:?}", launch.entrance), choices);
    if let Some(known) = copy.cache.recall::<Acquaintance>(&name, || copy.fingerprint) {
        return known.start(launch);
    }
    progress.begin("Looking for the player", None);
    let player = choices.player.clone().map_or_else(|| Greeted::by(launch.clone())?.find_the_player(), Ok)?;
    let mut known = Acquaintance { player, ..Acquaintance::default() };
    progress.begin("Trying the game's keys", None);
    let mut game = known.start(launch)?;
    if game.greeting.can("world") {
        progress.begin("Trying what stops the player", None);
        known.sorts = game.sort_what_is_in_doubt()?;
        if !known.sorts.is_empty() {
            game = known.start(launch)?;
        }
    }
    let has_ground = |world: &LiveWorld| world.things().any(|thing| thing.form.role == ThingRole::Ground);
    known.hides_its_world = !game.built_world.as_ref().is_some_and(has_ground);
    if known.hides_its_world {
        game = known.start(launch)?;
    }
    known.habits = Some(game.habits.clone());
    copy.cache.keep(&name, copy.fingerprint, &known);
    copy.cache.keep(&LAST_MET, 0, &known);
    Ok(game)
}

impl Acquaintance {
    fn start(&self, launch: &Launch) -> Result<Game> {
        let Self { player, sorts, hides_its_world, habits } = self.clone();
        let limits = Vec::from_iter(hides_its_world.then(|| UNSEEN_WORLD.to_owned()));
        let launch = Launch { player: Some(player), sorts, hides_its_world, limits, ..launch.clone() };
        Game::start(Greeted::by(launch)?, habits)
    }
}

fn completed(
    mut launch: Launch,
    home: &GameHome,
    copy: &LauncherCopy,
    choices: &GameChoices,
) -> Result<Launch> {
    let is_offline = !choices.allows_network;
    launch.environment.extend(is_offline.then(|| ("TILEPROBE_OFFLINE", "1".into())));
    // The browser must reach our server, and is held back from all else in its own way.
    launch.is_offline = is_offline && home.engine != GameEngine::Phaser;
    launch.has_its_own_home = true;
    let entry = Path::new(&home.entry);
    let arguments: Vec<OsString> = match home.engine {
        GameEngine::Phaser => {
            let own = std::env::current_exe()
                .map_err(|error| Diagnostic::new(Code::GameUnstarted, error.to_string()))?;
            launch.slowness = 1;
            let browser = std::mem::replace(&mut launch.program, own.into());
            vec!["serve-a-browser".into(), browser, home.folder.clone().into(), entry.into()]
        }
        GameEngine::Pygame => {
            launch.slowness = 2;
            // The order of a set depends on it.
            launch.environment.push(("PYTHONHASHSEED", "0".into()));
            vec![
                "-c".into(),
                PYTHON_START.into(),
                copy.cache.folder().into(),
                copy.root().into(),
                entry.into(),
            ]
        }
        GameEngine::Love | GameEngine::Godot => {
            launch.folder = Some(copy.root());
            vec![copy.root().into()]
        }
    };
    let scripts = copy.scripts.clone();
    let chosen_keys = choices.actions.iter().filter_map(|action| {
        let (key, name) = action.split_once('=')?;
        Some((key.to_owned(), format!("key:{}", name.trim_start_matches("key:"))))
    });
    Ok(Launch {
        arguments_with_a_window: Some(arguments.clone()),
        arguments,
        chosen_keys: chosen_keys.collect(),
        project: Some(home.folder.clone()),
        scripts: scripts.clone(),
        locator: Some(Arc::new(move |told| numbers::located(&scripts, told))),
        ..launch
    })
}
