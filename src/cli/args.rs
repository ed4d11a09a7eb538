//! The commands and their options.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, ValueEnum};
use glam::Vec2;

use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::physics::settings::{Overrides, Preset};
use crate::session::Options;
use crate::sim::Start;

const EXAMPLES: &str = "Examples:
  tileprobe                                  the window, on the built-in demo
  tileprobe level.tmx                        the window, on your level
  tileprobe info level.tmx                   what collides, and why
  tileprobe run level.tmx --inputs '30 right; 12 right jump; 20'
  tileprobe render level.tmx -o level.png --overlay collision

Exit status: 0 for success, 1 for a recording that no longer replays, 2 when the command could not run.";

/// A debugger for 2D platformer collision on Tiled maps.
#[derive(Parser)]
#[command(name = "tileprobe", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A map or a recording to open in the window; `demo:workshop` and `gallery:corner` are built in
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub options: MapOptions,
    #[command(subcommand)]
    pub command: Option<Subcommand>,
}

#[derive(clap::Subcommand)]
pub(super) enum Subcommand {
    /// Print the layers, the collision rules in force, counts, the spawn and warnings
    Info {
        map: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// List every colliding cell and shape
        #[arg(long)]
        colliders: bool,
        #[command(flatten)]
        options: MapOptions,
    },
    /// Simulate a map or replay a recording, and print each frame as CSV
    Run {
        /// A map or a recording
        file: PathBuf,
        /// Steps such as `30 right; 12 right jump; 1 dt=0.5`, or @FILE [default: 120 frames with no keys]
        #[arg(long, value_name = "SCRIPT", allow_hyphen_values = true)]
        inputs: Option<String>,
        /// Also save the run as a recording
        #[arg(long, value_name = "RECORDING")]
        save: Option<PathBuf>,
        #[command(flatten)]
        options: MapOptions,
    },
    /// Draw the whole map to a PNG, with no display or GPU
    Render(RenderArguments),
    /// Print the level's Box2D bodies as JSON, in metres with y up
    Export {
        map: PathBuf,
        /// Write to this file instead
        #[arg(short, long, value_name = "OUT.json")]
        output: Option<PathBuf>,
        #[command(flatten)]
        options: MapOptions,
    },
}

#[derive(Args)]
pub(super) struct RenderArguments {
    pub map: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// What to draw over the map
    #[arg(long)]
    pub overlay: Option<Overlay>,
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
    pub options: MapOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Overlay {
    Collision,
}

#[derive(Args)]
#[command(next_help_heading = "Map options")]
pub(super) struct MapOptions {
    /// A settings file [default: the tileprobe.json beside or above the map]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// A bundle of settings, repeatable: classic, robust, tight, floaty or heavy
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// One setting, repeatable; wins over presets, which win over the file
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
}

impl MapOptions {
    pub(super) fn has_rate(&self) -> bool {
        self.rate.is_some()
    }

    pub(super) fn resolve(&self) -> Result<Options> {
        let from = |flag: &'static str| move |error: Diagnostic| error.in_file(Path::new(flag));
        let mut overrides = Overrides::default();
        for name in &self.preset {
            overrides.extend(&Preset::named(name).map_err(from("--preset"))?.overrides());
        }
        for assignment in &self.set {
            let malformed = || {
                Diagnostic::error("bad-option", format!("expected KEY=VALUE, found {}", quoted(assignment)))
            };
            assignment
                .split_once('=')
                .ok_or_else(malformed)
                .and_then(|(key, value)| overrides.parse(key, value))
                .map_err(from("--set"))?;
        }
        for (key, side) in self.size.iter().flat_map(|size| [("body_width", size.x), ("body_height", size.y)])
        {
            overrides.parse(key, &side.to_string()).map_err(from("--size"))?;
        }
        self.rate.iter().try_for_each(|rate| overrides.parse("rate", rate)).map_err(from("--rate"))?;
        let (settings_file, project) = (self.settings.clone(), self.project.clone());
        Ok(Options {
            settings_file,
            project,
            overrides,
            at: self.at,
            velocity: self.velocity,
            forgives_settings_file: false,
        })
    }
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

fn positive(text: &str) -> Result<f32, String> {
    finite(text).filter(|number| *number > 0.0).ok_or_else(|| "expected a number above 0".to_owned())
}
