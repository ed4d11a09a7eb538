//! Starting the user's own game on a level.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::godot_copy::{self, GodotChoices, GodotCopy};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;
use crate::level::Level;
use crate::physics::Settings;
use crate::physics::settings::Overrides;
use crate::source::game::{Game, Launch, LinkedGame};
use crate::task::Progress;

pub(crate) const USUAL_PATIENCE: Duration = Duration::from_secs(10);
/// A check of many levels keeps no more games running than this.
const MOST_GAMES_KEPT: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GameCommand {
    /// For the system's shell.
    Line(String),
    Godot(GodotChoices),
}

/// It has no way to be read from a file, or written to one: a command is only ever what the user has typed.
#[derive(Clone)]
pub(crate) struct GameRequest {
    pub command: GameCommand,
    pub patience: Duration,
    started: Arc<Mutex<StartedGames>>,
}

#[derive(Default)]
struct StartedGames {
    copy: Option<GodotCopy>,
    by_level: BTreeMap<String, Arc<Game>>,
}

impl std::fmt::Debug for GameRequest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.command.fmt(f)
    }
}

impl GameRequest {
    pub(crate) fn new(command: GameCommand, patience: Duration) -> Self {
        Self { command, patience, started: Arc::default() }
    }

    /// With nothing measured but what the game says of itself. `given` are the user's settings.
    pub(crate) fn link(
        &self,
        level: &Arc<Level>,
        given: &Overrides,
        progress: &Progress,
    ) -> Result<Arc<LinkedGame>> {
        let game = self.game_on(level, progress).map_err(|error| error.in_file(level.file.path()))?;
        let greeting = &game.greeting;
        let mut measured = given.clone();
        measured.parse("body_width", &greeting.size.x.to_string())?;
        measured.parse("body_height", &greeting.size.y.to_string())?;
        if !greeting.any_dt || !given.has_any(&["rate"]) {
            measured.parse("rate", &greeting.rate.to_string())?;
        }
        if greeting.round {
            measured.parse("body_shape", "capsule")?;
        }
        // An engine's preset takes the cap away, which does not mean that frames take seconds.
        let longest_frame_s = Some(level.settings_with(given).dt_cap).filter(|cap| *cap <= 1.0);
        let longest_frame_s = longest_frame_s.unwrap_or(Settings::default().dt_cap);
        Ok(Arc::new(LinkedGame { game, measured, is_followed: false, longest_frame_s }))
    }

    fn game_on(&self, level: &Level, progress: &Progress) -> Result<Arc<Game>> {
        let file = &level.file;
        if !file.is_on_disk() {
            let message = "a game can play only a level that is on disk; for a bundle, say where with --map";
            return Err(Diagnostic::new(Code::BadOption, message));
        }
        let mut started = self.started.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(game) = started.by_level.get(&file.full_path()) {
            return Ok(game.clone());
        }
        let launch = match &self.command {
            GameCommand::Line(line) => Launch::of_a_line(
                line,
                (files::absolute(file.path()), file.address.name.clone()),
                self.patience,
            ),
            GameCommand::Godot(choices) => {
                let project = godot_copy::project_of(level)?;
                let copy = match started.copy.take().filter(|copy| copy.original == project) {
                    Some(copy) => copy,
                    None => GodotCopy::new(project, &choices.program, progress)?,
                };
                started.copy.insert(copy).launch_on(level, choices, self.patience)
            }
        };
        progress.begin("Starting the game", None);
        let game = Arc::new(Game::start(launch)?);
        if started.by_level.len() >= MOST_GAMES_KEPT {
            started.by_level.pop_first();
        }
        started.by_level.insert(file.full_path(), game.clone());
        Ok(game)
    }
}
