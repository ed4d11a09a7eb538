//! Starting the user's own game on a level.

use super::scenes::{level_loaded_by, level_of_a_scene};
use crate::live::LiveWorld;
use crate::sim::{PlayedInGame, Take};
use crate::source::Source;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::cache::{GameCache, hash_of};
use super::godot::{GodotProject, godot_project_of, movement_fingerprint};
use super::home::{GameChoices, GameEngine, GameHome};
use super::launcher;
use super::programs::{program_for, remember_program};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted};
use crate::files;
use crate::fit::game::{Measurement, measure};
use crate::level::{Level, MapFile, Measured};
use crate::physics::settings::{Overrides, key};
use crate::physics::{Kinds, Settings};
use crate::process::locked;
use crate::source::Entrance;
use crate::source::game::{Game, Greeted, Launch, LinkedGame};
use crate::task::Progress;

pub(crate) const USUAL_PATIENCE: Duration = Duration::from_secs(10);
/// A check of many levels keeps no more games running than this.
const MOST_GAMES_KEPT: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GameCommand {
    /// For the system's shell.
    Line(String),
    /// Under a launcher of ours, with no edit to it.
    Engine(GameChoices),
}

/// It has no way to be read from a file, or written to one: a command is only ever what the user has typed.
#[derive(Clone)]
pub(crate) struct GameRequest {
    pub command: GameCommand,
    pub patience: Duration,
    pub entrance: Entrance,
    started: Arc<Mutex<StartedGames>>,
}

#[derive(Default)]
struct StartedGames {
    project: Option<GodotProject>,
    by_level: BTreeMap<String, Arc<Game>>,
}

impl std::fmt::Debug for GameRequest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.command.fmt(f)
    }
}

/// A game that has begun, and the level in its world.
#[derive(Clone)]
pub(crate) struct StartedGame {
    pub level: Arc<Level>,
    pub linked: Arc<LinkedGame>,
}

impl GameRequest {
    pub(crate) fn new(command: GameCommand, patience: Duration, entrance: Entrance) -> Self {
        Self { command, patience, entrance, started: Arc::default() }
    }

    /// With nothing measured but what the game says of itself. `given` are the user's settings.
    pub(crate) fn start(
        &self,
        level: &Arc<Level>,
        given: &Overrides,
        progress: &Progress,
    ) -> Result<StartedGame> {
        let opened = level.drawn();
        let game = self.game_on(opened, progress).map_err(|error| error.in_file(opened.file.path()))?;
        let is_by_hand = self.entrance.is_by_hand;
        let scene = &game.greeting.level;
        let level = match &game.built_world {
            // Its frames, and not its start, say which scene is on show.
            Some(_) if is_by_hand && level.file.underlay.is_some() => level.clone(),
            Some(world) => Arc::new(match level_of_a_scene(opened, game.entrance(), scene, world) {
                Some(drawn) if Arc::ptr_eq(&drawn, opened) => {
                    opened.in_world(scene, world, &game.habits.moving)?
                }
                _ if is_by_hand => opened.in_world("", &LiveWorld::default(), &[])?,
                Some(_) if !opened.sketch.is_empty() => {
                    let message = format!(
                        "the sketch is of this scene, and the game goes on to {}; clear the sketch first",
                        quoted(scene)
                    );
                    return Err(Diagnostic::new(Code::BadOption, message).in_file(opened.file.path()));
                }
                drawn => drawn.as_ref().unwrap_or(opened).in_world(scene, world, &game.habits.moving)?,
            }),
            None => level_loaded_by(opened, game.entrance(), &game.greeting.files),
        };
        if level.file.is_a_game && level.file.underlay.is_none() && !is_by_hand {
            let message = "what stops its player cannot be seen, and it loads no level file that can be read; open the file of its first level instead";
            return Err(Diagnostic::new(Code::NoCollision, message)
                .with_severity(Severity::Error)
                .in_file(opened.file.path()));
        }
        if !level.terrain.kinds.meets(Kinds::GROUND) && !is_by_hand {
            let whose = if game.built_world.is_some() {
                "the running game"
            } else {
                "the level's files, and the game does not tell its world"
            };
            let message =
                format!("nothing stops the player in {whose}, so there is nothing to judge it against");
            return Err(Diagnostic::new(Code::NoCollision, message)
                .with_severity(Severity::Error)
                .in_file(opened.file.path()));
        }
        let greeting = &game.greeting;
        let mut measured = given.clone();
        measured.extend(&greeting.known_settings()?);
        if !greeting.any_dt || !given.has_any(&[key::rate]) {
            measured.parse(key::rate, &greeting.rate.to_string())?;
        }
        if greeting.round {
            measured.parse(key::body_shape, "capsule")?;
        }
        // An engine's preset takes the cap away, which does not mean that frames take seconds.
        let longest_frame_s = Some(level.settings_with(given).dt_cap).filter(|cap| *cap <= 1.0);
        let longest_frame_s = longest_frame_s.unwrap_or(Settings::default().dt_cap);
        Ok(StartedGame {
            level,
            linked: Arc::new(LinkedGame { game, measured, is_followed: false, longest_frame_s }),
        })
    }

    fn game_on(&self, level: &Level, progress: &Progress) -> Result<Arc<Game>> {
        let file = &level.file;
        if !file.is_on_disk() {
            let message = "a game can play only a level that is on disk; for a bundle, say where with --map";
            return Err(Diagnostic::new(Code::BadOption, message));
        }
        let mut started = locked(&self.started);
        let key = format!(
            "{} {:x}",
            file.full_path(),
            hash_of(format!("{:?}", (PlayedInGame::entered_by(&self.entrance), &level.sketch)))
        );
        if let Some(game) = started.by_level.get(&key) {
            return Ok(game.clone());
        }
        let entrance = self.entrance.clone();
        let game = match &self.command {
            GameCommand::Line(line) => {
                let address = (files::absolute(file.path()), file.address.name.clone());
                let launch = Launch { entrance, ..Launch::of_a_line(line, address, self.patience) };
                progress.begin("Starting the game", None);
                Game::start(Greeted::by(launch.under_the_sketch_of(level)?)?, None)?
            }
            GameCommand::Engine(choices) => {
                let home = home_for(file, choices, &entrance)?;
                let (label, program) = program_for(home.engine, choices.program.as_deref())?;
                let choices = &GameChoices { engine: None, program: Some(label.clone()), ..choices.clone() };
                let game = if home.engine == GameEngine::Godot {
                    let project =
                        match started.project.take().filter(|project| project.folder() == home.folder) {
                            Some(project) => project,
                            None => GodotProject::prepare(home.folder, program.clone(), choices, progress)?,
                        };
                    progress.begin("Starting the game", None);
                    self.in_godot(started.project.insert(project), level, choices, &key)?
                } else {
                    let entrance = Entrance { scene: home.main_scene(), ..entrance };
                    let launch = Launch {
                        label,
                        program: program.clone().into(),
                        patience: self.patience,
                        entrance,
                        ..Launch::default()
                    };
                    launcher::start(&home, choices, launch.under_the_sketch_of(level)?, progress)?
                };
                remember_program(home.engine, &program);
                game
            }
        };
        if started.by_level.len() >= MOST_GAMES_KEPT {
            started.by_level.pop_first();
        }
        Ok(started.by_level.entry(key).or_insert(Arc::new(game)).clone())
    }

    /// `key` tells this start of it from others.
    fn in_godot(
        &self,
        project: &GodotProject,
        level: &Level,
        choices: &GameChoices,
        key: &str,
    ) -> Result<Game> {
        let scene = self.entrance.scene.clone().unwrap_or_else(|| project.resource_path(level.file.path()));
        let entrance = Entrance { scene: Some(scene), ..self.entrance.clone() };
        let launch = Launch { entrance, ..project.launch_on(level, choices, self.patience) };
        let launch = launch.under_the_sketch_of(level)?;
        let (cache, fingerprint) = project.cache();
        let name = ("habits", key, choices);
        let mut greeted = Greeted::by(launch.clone())?;
        if project.unhook_what_did_not_compile(greeted.errors())? {
            greeted = Greeted::by(launch)?;
        }
        let game = Game::start(greeted, cache.recall(&name, || fingerprint))?;
        cache.keep(&name, fingerprint, &game.habits);
        Ok(game)
    }
}

fn home_for(file: &MapFile, choices: &GameChoices, entrance: &Entrance) -> Result<GameHome> {
    let home = GameHome::around(file, choices.engine, entrance.scene.as_deref());
    let need = match choices.engine {
        Some(GameEngine::Godot) => "--godot needs a scene with a project.godot above it",
        Some(GameEngine::Love) => "--love needs the folder of the game's main.lua",
        Some(GameEngine::Phaser) => "--browser needs the built game's index.html",
        Some(GameEngine::Pygame) => "--python needs the game's script",
        None => "no project.godot, main.lua, index.html or main.py is beside or above this",
    };
    let unfit = || Diagnostic::new(Code::BadOption, format!("{need}; for any other game, give --game"));
    home.filter(|home| choices.engine.is_none_or(|engine| engine == home.engine)).ok_or_else(unfit)
}

fn store_of(file: &MapFile) -> Option<(GameCache, impl std::hash::Hash, impl FnOnce() -> u64)> {
    let project = godot_project_of(file)?;
    let cache = GameCache::of(&project).ok()?;
    Some((cache, ("measured", file.full_path()), move || {
        hash_of(movement_fingerprint(Path::new(&project), file))
    }))
}

/// What was measured in the game on this level, unless anything that it depends on has changed since.
pub(super) fn recall_what_was_measured(file: &MapFile) -> Option<Measured> {
    let (cache, name, dependencies) = store_of(file)?;
    cache.recall(&name, dependencies)
}

impl StartedGame {
    /// A game tells its numbers once it has a player, which a person's play may take a while to get to.
    pub(crate) fn get_ready_to_tune(&self, take: &Take, progress: &Progress) -> Result<()> {
        let game = &self.linked.game;
        let mut untuned = take.clone();
        let is_tuned = !untuned.drop_tunings(|_| true).is_empty();
        if is_tuned && game.entrance().is_by_hand && game.tunables().is_empty() {
            let source = Source::game(&self.level, &self.linked);
            untuned.play(&source, |_, _| progress.advance(0).map(|()| game.tunables().is_empty()))?;
        }
        Ok(())
    }

    /// Plays the experiments, and keeps what they show.
    pub(crate) fn measure(&self, progress: &Progress) -> Result<Measurement> {
        let measurement = measure(&self.level, &self.linked, progress)?;
        let store = if measurement.warnings.is_empty() { store_of(&self.level.drawn().file) } else { None };
        if let Some((cache, name, dependencies)) = store {
            cache.keep(&name, dependencies(), &measurement.measured);
        }
        Ok(measurement)
    }

    pub(crate) fn earlier_measurement(&self) -> Option<Measurement> {
        Some(Measurement::of(recall_what_was_measured(&self.level.drawn().file)?, &self.linked))
    }

    pub(crate) fn measurement(&self, progress: &Progress) -> Result<Measurement> {
        self.earlier_measurement().map_or_else(|| self.measure(progress), Ok)
    }
}
