//! What changed the player's position or velocity within a frame.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{ScriptLine, quoted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlayerMove {
    pub by: MovedBy,
    /// The platform, the parent, the animation's player, or what a tween acts on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub node: String,
    /// The line that did it, and then those that it was called from. For a tween, those that started it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<ScriptLine>,
    /// Of the player's origin, before and after. `None` if it stayed the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<[Vec2; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub velocity: Option<[Vec2; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum MovedBy {
    Line,
    /// The engine's own move, which a line asked for, and which stops at walls.
    Slide,
    Tween,
    Animation,
    Platform,
    /// A node that the player is a child of.
    Parent,
    /// The engine's step of a rigid body.
    Physics,
    Unknown,
}

impl PlayerMove {
    pub(crate) fn displacement(&self) -> Vec2 {
        self.position.map_or(Vec2::ZERO, |[from, to]| to - from)
    }

    /// The line that made this very change.
    pub(crate) fn line(&self) -> Option<&ScriptLine> {
        if matches!(self.by, MovedBy::Line | MovedBy::Slide) { self.lines.first() } else { None }
    }

    /// Whether the engine looked for walls on the way.
    pub(crate) fn is_tested(&self) -> bool {
        matches!(self.by, MovedBy::Slide | MovedBy::Platform | MovedBy::Physics)
    }

    /// As it follows "by": `player.gd:21, called from player.gd:18`, or ``the animation of `Intro` ``.
    pub(crate) fn mover_in_words(&self) -> String {
        let node = quoted(&self.node);
        match (self.by, &self.lines[..]) {
            (MovedBy::Line | MovedBy::Slide, [line, caller, ..]) => format!("{line}, called from {caller}"),
            (MovedBy::Line | MovedBy::Slide, [line]) => line.to_string(),
            (MovedBy::Line, []) => "a line of a script".to_owned(),
            (MovedBy::Slide, []) => "the engine's own move".to_owned(),
            (MovedBy::Tween, [line, ..]) => format!("a tween of {node} that {line} started"),
            (MovedBy::Tween, []) => format!("a tween of {node}"),
            (MovedBy::Animation, _) => format!("an animation that {node} plays"),
            (MovedBy::Platform, _) if self.node.is_empty() => "the platform that it stood on".to_owned(),
            (MovedBy::Platform, _) => format!("the platform {node}"),
            (MovedBy::Parent, _) => format!("a move of its parent {node}"),
            (MovedBy::Physics, _) => "the engine's step of a rigid body".to_owned(),
            (MovedBy::Unknown, _) => "code that could not be hooked".to_owned(),
        }
    }
}
