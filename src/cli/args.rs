//! The commands.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};

use super::options::{
    GameArguments, MapOptions, SearchArguments, Threads, TraceArguments, destination, positive,
};
use crate::project::{Adapter, Language};
use crate::scene::MapStyle;
use crate::search::reach::Destination;

const EXAMPLES: &str = "Examples:
  tileprobe                            the window, on the built-in demo
  tileprobe level.tmx                  the window, on your level
  tileprobe game/                      the window, on every level of your game
  tileprobe check levels/              lint every map and replay every recording
  tileprobe reach level.tmx            what can be reached, and what cannot
  tileprobe hunt level.tmx             search for glitches
  tileprobe hunt a.tscn --godot godot  search your real game for them
  tileprobe record game/ --live -o f   play your real game, and record it
  tileprobe compare level.tmx log.csv  hold your game's log against the map

`tileprobe COMMAND --help` has more. Every command also takes a demo as its map: demo:meadow, demo:workshop,
demo:ridge (Godot), demo:caverns (LDtk), demo:keep (a Tiled world) or demo:dash (a Godot game with a bug to find).
Exit status: 0 for success, 1 for findings, 2 when the command could not run.";

/// A debugger for 2D platformer collision on Tiled, Godot and LDtk levels.
#[derive(Parser)]
#[command(name = "tileprobe", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A level, a folder of them or a recording, to open in the window; `demo:workshop` and `gallery:corner` are built in
    pub file: Option<PathBuf>,
    /// A trace from your game to open on the map, and to follow as it is written
    #[arg(long, value_name = "TRACE")]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub options: MapOptions,
    #[command(flatten)]
    pub trace_options: TraceArguments,
    #[command(flatten)]
    pub game: GameArguments,
    #[command(subcommand)]
    pub command: Option<Subcommand>,
}

#[derive(clap::Subcommand)]
pub(super) enum Subcommand {
    /// Print the layers, the collision rules in force, counts, the spawn and warnings
    #[command(after_help = "Examples:
  tileprobe info level.tmx
  tileprobe info level.tmx --json --colliders")]
    Info {
        map: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// List every colliding cell and shape
        #[arg(long)]
        colliders: bool,
        #[command(flatten)]
        game: GameArguments,
        #[command(flatten)]
        options: MapOptions,
    },
    /// Simulate a map or replay a recording, and print each frame as CSV
    #[command(after_help = "Examples:
  tileprobe run level.tmx --inputs '30 right; 12 right jump; 20'
  tileprobe run level.tmx --preset robust --rate 144 --inputs @moves.txt --save run.tileprobe
  tileprobe run run.tileprobe")]
    Run {
        /// A map or a recording
        file: PathBuf,
        /// Steps such as `30 right; 12 right jump; 1 dt=0.5`, or @FILE [default: 120 frames with no keys]
        #[arg(long, value_name = "SCRIPT", allow_hyphen_values = true)]
        inputs: Option<String>,
        /// Also save the run as a recording
        #[arg(long, value_name = "RECORDING")]
        save: Option<PathBuf>,
        /// Add a column for each key, so that `compare` can simulate the output
        #[arg(long)]
        keys: bool,
        /// Add a column for one of the player's script variables; may be repeated
        #[arg(long, value_name = "NAME")]
        watch: Vec<String>,
        #[command(flatten)]
        game: GameArguments,
        #[command(flatten)]
        options: MapOptions,
    },
    /// Start your game in its own window, and record it as you play
    #[command(after_help = "Examples:
  tileprobe record game/ --godot godot -o play.tileprobe
  tileprobe record level.tscn --live -o play.tileprobe --break-on glitch --break-on 'health<1'
  tileprobe record play.tileprobe --from 600 --live -o again.tileprobe")]
    Record(RecordArguments),
    /// Print one frame of a recording in full: what moved the player, its contacts, areas and variables
    #[command(after_help = "Examples:
  tileprobe frame play.tileprobe 212
  tileprobe frame play.tileprobe 212 --json")]
    Frame(FrameArguments),
    /// Draw the whole map to a PNG, with no display or GPU
    #[command(after_help = "Examples:
  tileprobe render level.tmx -o level.png --view dimmed
  tileprobe render level.tmx -o cells.png --view collision --scale 3
  tileprobe render level.tmx -o ground.png --layers ground --scale 2")]
    Render(RenderArguments),
    /// Hold a trace from your own game against the map, and against the simulation of its keys
    #[command(after_help = "Examples:
  tileprobe compare level.tmx log.csv
  tileprobe compare level.tmx log.jsonl --point center --y-up --scale 16 --epsilon 0.5")]
    Compare(CompareArguments),
    /// Lint maps, replay recordings, and check that the targets in tileprobe.json can be reached
    #[command(after_help = "Examples:
  tileprobe check levels/
  tileprobe check levels/ runs/ --fail-on warning --json
  tileprobe check glitches/ --godot godot
  tileprobe check . --format github
  tileprobe check . --format junit > report.xml")]
    Check(CheckArguments),
    /// Find where the body can get to, and how
    #[command(after_help = "Examples:
  tileprobe reach level.tmx
  tileprobe reach level.tmx --to exit --save route.tileprobe
  tileprobe reach level.tmx --to 640,96 --rate 144 --json
  tileprobe reach level.tmx --set gravity=1200 --diff")]
    Reach(ReachArguments),
    /// Search for inputs that make the solver glitch
    #[command(after_help = "Examples:
  tileprobe hunt level.tmx
  tileprobe hunt level.tmx --preset robust --seed 7 --save glitches/
  tileprobe hunt level.tscn --godot godot --save glitches/
  tileprobe hunt level.tmx --game 'love .'")]
    Hunt(HuntArguments),
    /// Play experiments in your own game, to find its engine and settings, and where it differs from the map
    #[command(after_help = "Examples:
  tileprobe fit level.tscn --godot godot
  tileprobe fit level.tmx --game 'love .' --json")]
    Fit(FitArguments),
    /// Say what a finding means and what to do about it, or list them all
    #[command(after_help = "Examples:
  tileprobe explain guessed-collision")]
    Explain {
        /// The word in a finding's brackets
        code: Option<String>,
    },
    /// Print an adapter to add to a game that is to be played with --game
    #[command(after_help = "Examples:
  tileprobe adapter love > tileprobe.lua
  tileprobe adapter python > tileprobe_adapter.py")]
    Adapter { engine: Adapter },
    #[command(hide = true)]
    ServeABrowser { program: PathBuf, root: PathBuf, page: String },
    /// Print the settings as constants for your game
    #[command(after_help = "Examples:
  tileprobe settings level.tmx --format rust
  tileprobe settings level.tmx --preset tight --format csharp -o Movement.cs")]
    Settings {
        map: PathBuf,
        /// The language to write
        #[arg(long, default_value = "json")]
        format: Language,
        /// For `--format unity`, as in your sprites' import settings [default: the height of a tile]
        #[arg(long, value_name = "N", value_parser = positive, allow_hyphen_values = true)]
        pixels_per_unit: Option<f32>,
        /// Write to this file instead
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        options: MapOptions,
    },
    /// Print the level's Box2D bodies as JSON, in metres with y up
    #[command(after_help = "Examples:
  tileprobe export level.tmx --set pixels_per_metre=32 -o bodies.json")]
    Export {
        map: PathBuf,
        /// Write to this file instead
        #[arg(short, long, value_name = "OUT.json")]
        output: Option<PathBuf>,
        #[command(flatten)]
        options: MapOptions,
    },
    /// Pack a recording with every file that it needs, to open on another machine
    #[command(after_help = "Examples:
  tileprobe bundle bug.tileprobe -o bug.tileprobe-bundle --frame 212 --note 'It clips the corner here'
  tileprobe bug.tileprobe-bundle")]
    Bundle(BundleArguments),
    /// Print a shell's completion script
    #[command(after_help = "Examples:
  tileprobe completions bash > ~/.local/share/bash-completion/completions/tileprobe
  tileprobe completions fish > ~/.config/fish/completions/tileprobe.fish")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct RecordArguments {
    /// A project, to begin at its main scene; a scene; or a recording to take over
    pub path: PathBuf,
    /// The recording to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The frame of a recording to take over from [default: its last]
    #[arg(long, value_name = "N")]
    pub from: Option<usize>,
    /// Pause on `glitch`, on `error`, or on a variable: `state=fall`, `health<1`, or a name for any change; may be repeated
    #[arg(long, value_name = "CONDITION")]
    pub break_on: Vec<String>,
    #[command(flatten)]
    pub game: GameArguments,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Args)]
pub(super) struct FrameArguments {
    /// A recording or a bundle
    pub file: PathBuf,
    /// Its number, as `run` prints it
    pub frame: usize,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub game: GameArguments,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Args)]
pub(super) struct CompareArguments {
    pub map: PathBuf,
    /// CSV or JSON Lines with x and y, and perhaps frame, time, dt, vx, vy, the keys and teleport
    pub trace: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub trace_options: TraceArguments,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Args)]
pub(super) struct CheckArguments {
    /// Maps, recordings, or folders of them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// How to print the findings
    #[arg(long, default_value = "text", conflicts_with = "json")]
    pub format: ReportFormat,
    /// The least that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    pub fail_on: FailOn,
    /// With a game, keep the routes that are found in this file, and replay them first [default: this user's cache]
    #[arg(long, value_name = "FILE")]
    pub routes: Option<PathBuf>,
    #[command(flatten)]
    pub game: GameArguments,

    #[command(flatten)]
    pub search: SearchArguments,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum FailOn {
    Error,
    Warning,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// JUnit XML, with a test for each level and recording
    Junit,
}

#[derive(Args)]
pub(super) struct ReachArguments {
    pub map: PathBuf,
    /// Find a route to a point, or to an object by its name or class
    #[arg(long, value_name = "X,Y|NAME", value_parser = destination, allow_hyphen_values = true)]
    pub to: Option<Destination>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Save the route as a recording
    #[arg(long, value_name = "RECORDING", requires = "to")]
    pub save: Option<PathBuf>,
    /// Also list what --preset, --set, --size and --rate make unreachable and reachable
    #[arg(long, conflicts_with = "to")]
    pub diff: bool,
    /// Do not look for the changes that would reach what was missed
    #[arg(long)]
    pub no_advice: bool,
    /// With a game, begin from the play in this recording; may be repeated
    #[arg(long, value_name = "RECORDING")]
    pub from: Vec<PathBuf>,
    #[command(flatten)]
    pub game: GameArguments,

    #[command(flatten)]
    pub search: SearchArguments,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Args)]
pub(super) struct HuntArguments {
    pub map: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// The same seed gives the same findings
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// Save each finding as a recording in this folder
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// How many bursts of play to try [default: in proportion to the ground that can be reached]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub trials: Option<u32>,
    /// With a game, the most frames that it plays
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(1..=200_000_000))]
    pub budget: Option<u32>,
    /// With a game, begin from the play in this recording; may be repeated
    #[arg(long, value_name = "RECORDING")]
    pub from: Vec<PathBuf>,
    #[command(flatten)]
    pub game: GameArguments,

    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Args)]
pub(super) struct BundleArguments {
    pub recording: PathBuf,
    /// The bundle to write, usually named *.tileprobe-bundle
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Text that the window shows [default: the recording's own]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// The frame to open at [default: the first glitch]
    #[arg(long, value_name = "N")]
    pub frame: Option<usize>,
    /// Also send this file that is held back, or all such in this folder; may be repeated
    #[arg(long, value_name = "PATH")]
    pub include: Vec<PathBuf>,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Args)]
pub(super) struct RenderArguments {
    pub map: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// How much of the art to show, and how much of the collision
    #[arg(long, default_value = "art")]
    pub view: MapStyle,
    /// What to draw faintly over the art as it is
    #[arg(long, conflicts_with = "view")]
    pub overlay: Option<FaintOverlay>,
    /// Only these layers or groups, even if they are hidden
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub layers: Vec<String>,
    /// Output pixels for each map pixel
    #[arg(long, value_name = "N", default_value = "1", value_parser = positive, allow_hyphen_values = true)]
    pub scale: f32,
    /// Fill with the map's background colour, where it would be transparent
    #[arg(long)]
    pub background: bool,
    #[command(flatten)]
    pub game: GameArguments,
    #[command(flatten)]
    pub options: MapOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum FaintOverlay {
    Collision,
}

#[derive(Args)]

pub(super) struct FitArguments {
    pub map: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub game: GameArguments,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub options: MapOptions,
}
