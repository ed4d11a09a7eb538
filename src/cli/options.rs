//! The options that several commands share, and how their values are read.

use crate::source::Entrance;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::Vec2;

use super::output::report;
use crate::diagnostic::{Code, Diagnostic, Result, quoted, unknown_word};
use crate::files::{Disk, Files};
use crate::fit::TraceOptions;
use crate::physics::settings::{Overrides, key};
use crate::physics::{Anchor, Choice, Keys, Tuning};
use crate::project::{GameChoices, GameCommand, GameEngine, GameRequest, Options, USUAL_PATIENCE};
use crate::search::reach::Thoroughness;
use crate::search::reach::{Destination, ReachOptions};
use crate::sim::{Recording, Script, Start};

#[derive(Args)]
#[command(next_help_heading = "Map options")]
pub(super) struct MapOptions {
    /// One level of a file that has several, in its own coordinates; `info` lists them
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// A settings file [default: the tileprobe.json beside or above the map]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// A set of settings, repeatable: classic, robust, tight, floaty, heavy, godot, phaser, bump, pixel, or one of your own
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// One setting, repeatable; wins over presets, which win over the file. game.NAME is one of your game's own numbers
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The body's top-left corner at the start
    #[arg(long, value_name = "X,Y", value_parser = position, allow_hyphen_values = true)]
    at: Option<Vec2>,
    /// The body's size
    #[arg(long, value_name = "W,H", value_parser = pair, allow_hyphen_values = true)]
    size: Option<Vec2>,
    /// The body's speed at the start, in pixels a second
    #[arg(long, value_name = "VX,VY", value_parser = pair, allow_hyphen_values = true)]
    velocity: Option<Vec2>,
    /// Frames a second [default: 60]
    #[arg(long, value_name = "HZ", allow_hyphen_values = true)]
    rate: Option<String>,
    /// The Tiled project whose class defaults apply [default: the one beside or above the map]
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// For a recording: where its map is now
    #[arg(long = "map", value_name = "FILE")]
    recorded_map: Option<PathBuf>,
}

impl MapOptions {
    pub(super) fn has_rate(&self) -> bool {
        self.rate.is_some()
    }

    pub(super) fn resolve(&self) -> Result<Options> {
        let from = |flag: &'static str| move |error: Diagnostic| error.in_file(Path::new(flag));
        let mut overrides = Overrides::default();

        let mut tuning = Tuning::new();
        for assignment in &self.set {
            let malformed = || {
                Diagnostic::new(Code::BadOption, format!("expected KEY=VALUE, found {}", quoted(assignment)))
            };
            assignment
                .split_once('=')
                .ok_or_else(malformed)
                .and_then(|(key, value)| match key.trim().strip_prefix("game.") {
                    Some(name) => {
                        tuning.insert(name.to_owned(), number_of_the_game(key, value)?);
                        Ok(())
                    }
                    None => overrides.parse(key, value),
                })
                .map_err(from("--set"))?;
        }
        for (key, side) in
            self.size.iter().flat_map(|size| [(key::body_width, size.x), (key::body_height, size.y)])
        {
            overrides.parse(key, &side.to_string()).map_err(from("--size"))?;
        }
        self.rate.iter().try_for_each(|rate| overrides.parse(key::rate, rate)).map_err(from("--rate"))?;
        Ok(Options {
            level: self.level.clone(),
            settings_file: self.settings.clone(),
            editor_project: self.project.clone(),
            recorded_map: self.recorded_map.clone(),
            presets: self.preset.clone(),
            overrides,
            tuning,
            at: self.at,
            velocity: self.velocity,
            ..Options::default()
        })
    }
}

fn number_of_the_game(key: &str, value: &str) -> Result<f64> {
    let wrong = || {
        Diagnostic::new(Code::BadSetting, format!("{} takes a number, not {}", quoted(key), quoted(value)))
    };
    value.trim().parse().ok().filter(|number: &f64| number.abs() < 1e15).ok_or_else(wrong)
}

#[derive(Args)]
#[command(next_help_heading = "Trace options")]
pub(super) struct TraceArguments {
    /// The point of the body that the game logs [default: top-left, or center or bottom if an engine then follows the log]
    #[arg(long, value_name = "POINT", value_parser = anchor())]
    point: Option<Anchor>,
    /// Map pixels for each unit in the log
    #[arg(long, value_name = "N", default_value = "1", value_parser = |text: &str| within(text, 1e-6, 1e6), allow_hyphen_values = true)]
    scale: f32,
    /// The log's y points up
    #[arg(long)]
    y_up: bool,
    /// The map pixel that the log calls 0,0 [default: the top left, or with --y-up the bottom left]
    #[arg(long, value_name = "X,Y", value_parser = position, allow_hyphen_values = true)]
    origin: Option<Vec2>,
    /// How many pixels the game and the simulation may differ by [default: enough for the log's rounding]
    #[arg(long, value_name = "PX", value_parser = |text: &str| within(text, 0.0, 1e9), allow_hyphen_values = true)]
    epsilon: Option<f32>,
}

impl TraceArguments {
    pub(super) fn resolve(&self) -> TraceOptions {
        TraceOptions {
            point: self.point.unwrap_or(Anchor::TopLeft),
            is_point_given: self.point.is_some(),
            is_dt_exact: false,
            scale: self.scale,
            y_up: self.y_up,
            origin: self.origin,
            epsilon_px: self.epsilon,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search options")]
pub(super) struct SearchArguments {
    /// The most states in one search, at about 130 bytes each [default: 3000000, or 600000 under Box2D]; with a game, the most frames [default: 250000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=200_000_000))]
    budget: Option<u32>,
    /// The resolution: 2 halves the cells and the time between changes of key
    #[arg(long, value_name = "N", default_value = "1", value_parser = |text: &str| within(text, 0.25, 16.0), allow_hyphen_values = true)]
    detail: f32,
    /// Let routes go through hazards, for a game in which they only cost health
    #[arg(long)]
    ignore_hazards: bool,
    /// Try every flight at the full resolution, even where no target is missed
    #[arg(long)]
    exhaustive: bool,
    /// With a game, the same seed and budget give the same result
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

impl SearchArguments {
    pub(super) fn resolve(&self) -> Result<ReachOptions> {
        self.threads.apply()?;
        Ok(ReachOptions {
            detail: self.detail,
            budget: self.budget.map(|states| states as usize),
            ignores_hazards: self.ignore_hazards,
            seed: self.seed,
            thoroughness: if self.exhaustive { Thoroughness::Exhaustive } else { Thoroughness::Usual },
        })
    }
}

#[derive(Args)]
pub(super) struct Threads {
    /// How many threads to use; the result does not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    threads: Option<u8>,
}

impl Threads {
    pub(super) fn apply(&self) -> Result<()> {
        let started = self
            .threads
            .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global());
        started.transpose().map(drop).map_err(|error| {
            Diagnostic::new(Code::BadOption, error.to_string()).in_file(Path::new("--threads"))
        })
    }
}

fn anchor() -> impl TypedValueParser<Value = Anchor> {
    PossibleValuesParser::new(Anchor::WORDS).map(|word| {
        Anchor::ALL.iter().copied().find(|anchor| anchor.word() == word).unwrap_or(Anchor::TopLeft)
    })
}

/// Two numbers are a point, and anything else is a name.
pub(super) fn destination(text: &str) -> Result<Destination, String> {
    let is_numeric = text.contains(',') && text.split(',').any(|part| part.trim().parse::<f32>().is_ok());
    if is_numeric { position(text).map(Destination::Point) } else { Ok(Destination::Named(text.to_owned())) }
}

fn within(text: &str, least: f32, most: f32) -> Result<f32, String> {
    finite(text)
        .filter(|number| (least..=most).contains(number))
        .ok_or_else(|| format!("expected a number from {least} to {most}"))
}

fn finite(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}

fn pair(text: &str) -> Result<Vec2, String> {
    let numbers = text.split_once(',').and_then(|(x, y)| finite(x).zip(finite(y)));
    numbers
        .map(Vec2::from)
        .ok_or_else(|| "expected two finite numbers and a comma, such as 16,-8.5".to_owned())
}

fn position(text: &str) -> Result<Vec2, String> {
    Some(pair(text)?)
        .filter(|at| Start::is_in_reach(*at))
        .ok_or_else(|| format!("a position must be within ±{:e} px", Start::FARTHEST_PX))
}

pub(super) fn positive(text: &str) -> Result<f32, String> {
    finite(text).filter(|number| *number > 0.0).ok_or_else(|| "expected a number above 0".to_owned())
}

#[derive(Args)]
#[command(next_help_heading = "Your own game")]
pub(super) struct GameArguments {
    /// Play in the game that this shell command starts; `tileprobe adapter` prints the file that it needs
    #[arg(long, value_name = "COMMAND", group = "a_game", allow_hyphen_values = true)]
    game: Option<String>,
    /// Play a Godot 4 scene in a private copy of its project, with this Godot
    #[arg(long, value_name = "PROGRAM", group = "a_game")]
    godot: Option<String>,
    /// Play the LÖVE 11 game in this folder, with this LÖVE
    #[arg(long, value_name = "PROGRAM", group = "a_game")]
    love: Option<String>,
    /// Play this pygame script, with this Python
    #[arg(long, value_name = "PROGRAM", group = "a_game")]
    python: Option<String>,
    /// Play the built Phaser game of this index.html, in this Chromium, Chrome or Edge
    #[arg(long, value_name = "PROGRAM", group = "a_game")]
    browser: Option<String>,
    /// Whichever of those fits, with the program that you chose before, or else the one on PATH
    #[arg(long, group = "a_game")]
    live: bool,
    /// What is played first after each reset, such as the way through a menu: a script, @FILE or a recording
    #[arg(long, value_name = "SCRIPT|RECORDING", requires = "a_game")]
    start: Option<String>,
    /// Let the game reach the network, though it is played thousands of times
    #[arg(long, requires = "a_game", conflicts_with = "game")]
    allow_network: bool,
    /// The player's body by name; in Godot also a node's path, or a res:// scene to add [default: found by trying]
    #[arg(
        long,
        visible_alias = "godot-player",
        value_name = "NAME",
        requires = "a_game",
        conflicts_with = "game"
    )]
    player: Option<String>,
    /// The input action or the key for left, right, up, down, jump or dash, repeatable [default: found by trying]
    #[arg(long, visible_alias = "godot-action", value_name = "KEY=NAME", requires = "a_game", conflicts_with = "game", value_parser = action)]
    key: Vec<String>,
    /// How long the game may take over one reply, and half as long as it may take to start [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "a_game", value_parser = |text: &str| within(text, 0.05, 3600.0))]
    game_timeout: Option<f32>,
}

fn action(text: &str) -> Result<String, String> {
    let (key, _) = text.split_once('=').ok_or("expected KEY=NAME, such as jump=ui_up")?;
    let keys = Keys::NAMED.map(|(name, _)| name);
    if keys.contains(&key) {
        Ok(text.to_owned())
    } else {
        Err(format!(
            "{}; an input script presses any other action as `action:NAME`",
            unknown_word("key", key, keys)
        ))
    }
}

impl GameArguments {
    fn command(&self) -> Option<GameCommand> {
        let programs = [
            (GameEngine::Godot, &self.godot),
            (GameEngine::Love, &self.love),
            (GameEngine::Pygame, &self.python),
            (GameEngine::Phaser, &self.browser),
        ];
        let (engine, program) =
            programs.into_iter().find_map(|(engine, given)| Some((engine, given.clone()?))).unzip();
        if engine.is_none() && !self.live {
            return self.game.clone().map(GameCommand::Line);
        }
        Some(GameCommand::Engine(GameChoices {
            engine,
            program,
            player: self.player.clone(),
            actions: self.key.clone(),
            allows_network: self.allow_network,
        }))
    }

    fn entrance(&self) -> Result<Entrance> {
        let Some(start) = &self.start else { return Ok(Entrance::default()) };
        let path = Path::new(start);
        if !path.is_file() {
            return Ok(read_script(start, "--start", 1.0)?.as_an_entrance());
        }
        let recording =
            Recording::parse(&Disk.read_text(path, &mut Vec::new())?).map_err(|error| error.in_file(path))?;
        report(recording.damage().map(|damage| damage.in_file(path)).iter());
        recording.entrance_to_its_end().map_err(|error| error.in_file(path))
    }

    pub(super) fn with(&self, options: &MapOptions) -> Result<Options> {
        let patience = self.game_timeout.map_or(USUAL_PATIENCE, Duration::from_secs_f32);
        let entrance = self.entrance()?;
        let game = self.command().map(|command| GameRequest::new(command, patience, entrance));
        Ok(Options { game, ..options.resolve()? })
    }
}

/// `flag` is the option that it was given to.
pub(super) fn read_script(argument: &str, flag: &str, frame_time: f32) -> Result<Script> {
    let file = argument.strip_prefix('@').map(Path::new);
    let mut warnings = Vec::new();
    let text = match file {
        Some(path) => Disk.read_text(path, &mut warnings)?,
        None => argument.to_owned(),
    };
    report(&warnings);
    let script = match text.trim() {
        "" => Err(Diagnostic::new(
            Code::BadScript,
            "the script is empty; `60` would be sixty frames with no keys",
        )),
        _ => Script::parse(&text, frame_time),
    };
    script.map_err(|error| error.in_file(file.unwrap_or(Path::new(flag))))
}
