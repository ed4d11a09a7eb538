//! What a game said of one frame.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{LiveWorld, PlayerMove};
use crate::diagnostic::{Code, Diagnostic, ScriptLine, escaped, quoted, short, short_pair};
use crate::geom::Shape;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FrameFacts {
    pub world: LiveWorld,
    pub world_before: LiveWorld,
    /// The level that the game is in, by its own name for it.
    pub scene: Arc<str>,
    /// The engine's moves of the player, where the game can tell them from its scripts' own.
    pub slides: Vec<SeenSlide>,
    /// Each change of the player's position or velocity, in order, where the game can tell what made it.
    pub moves: Vec<PlayerMove>,
    pub contacts: Vec<SeenContact>,
    pub casts: Vec<Cast>,
    /// The nodes of the areas that have the player, or a part of it.
    pub areas: Arc<Vec<String>>,
    /// Those that it came into in this frame. One may be gone by the frame's end.
    pub entered: Vec<String>,
    /// In the order in which they were first told.
    pub variables: Arc<Vec<(Arc<str>, Variable)>>,
    pub events: Vec<GameEvent>,
    pub errors: Vec<ScriptFault>,
    /// The game did not run the player's physics, as in a pause, a death or a cutscene.
    pub is_idle: bool,
    /// If a life ended in this frame, how.
    pub ending: Option<String>,
}

/// Of the player's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeenSlide {
    pub from: Vec2,
    pub asked: Vec2,
    pub to: Vec2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeenContact {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thing: Option<u32>,
    pub with: String,
    pub at: Vec2,
    /// Towards the player.
    pub normal: Vec2,
    #[serde(default)]
    pub depth: f32,
}

/// A ray, or a shape that is swept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cast {
    pub node: String,
    pub from: Vec2,
    pub to: Vec2,
    /// Where it begins, in the world.
    pub shape: Option<Shape>,
    pub hit: Option<CastHit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CastHit {
    pub with: String,
    pub at: Vec2,
    pub normal: Vec2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Variable {
    Nothing,
    Flag(bool),
    Number(f64),
    Pair(Vec2),
    Text(Box<str>),
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("null"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) => f.write_str(&short(*number as f32)),
            Self::Pair(pair) => f.write_str(&short_pair(*pair)),
            Self::Text(text) => f.write_str(text),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(crate) enum GameEvent {
    /// It may be the same one, loaded again.
    Level {
        name: String,
    },
    NoPlayer,
    NewPlayer,
    Pause,
    Resume,
    TimeScale {
        scale: f32,
    },
    Quit,
}

impl GameEvent {
    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::Level { name } => format!("the game loaded {}", quoted(name.trim_start_matches("res://"))),
            Self::NoPlayer => "the game removed the player".to_owned(),
            Self::NewPlayer => "the game made a new player".to_owned(),
            Self::Pause => "the game paused".to_owned(),
            Self::Resume => "the game went on".to_owned(),
            Self::TimeScale { scale } => format!("the game set its time scale to {}", short(*scale)),
            Self::Quit => "the game quit".to_owned(),
        }
    }
}

/// An error that the game's own code raised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScriptFault {
    /// From the top of the project.
    pub file: String,
    #[serde(default)]
    pub line: Option<usize>,
    pub message: String,
    /// The game runs without that script.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncompiled: bool,
}

impl ScriptFault {
    pub(crate) fn is_on_the_line_of(&self, other: &Self) -> bool {
        (&self.file, self.line) == (&other.file, other.line)
    }

    pub(crate) fn script_line(&self) -> ScriptLine {
        ScriptLine { file: self.file.clone(), line: self.line }
    }

    pub(crate) fn diagnostic(&self) -> Diagnostic {
        let deed = if self.uncompiled { "does not compile" } else { "raises an error" };
        let message =
            format!("{} {deed}: {}", self.script_line(), escaped(self.message.trim_end_matches('.'), &[]));
        Diagnostic::new(Code::ScriptError, message).in_script(&self.file, self.line)
    }
}

impl FrameFacts {
    pub(crate) fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|(own, _)| &**own == name).map(|(_, value)| value)
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.variables.iter().map(|(name, _)| name)
    }

    pub(crate) fn set_variable(&mut self, name: Arc<str>, value: Variable) {
        let variables = Arc::make_mut(&mut self.variables);
        match variables.iter_mut().find(|(own, _)| *own == name) {
            Some((_, old)) => *old = value,
            None => variables.push((name, value)),
        }
    }

    /// Those that have the player, and those that it came into and that are gone. In order of name.
    pub(crate) fn areas_touched(&self) -> Vec<&str> {
        let mut areas: Vec<&str> = self.areas.iter().chain(&self.entered).map(String::as_str).collect();
        areas.sort_unstable();
        areas.dedup();
        areas
    }

    /// How far the player's origin went. `None` unless the same player was there at both ends of the frame.
    pub(crate) fn player_move(&self) -> Option<Vec2> {
        let (before, after) = self.world_before.player().zip(self.world.player())?;
        (before.id == after.id).then(|| after.origin() - before.origin())
    }
}
