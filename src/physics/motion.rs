//! One step of one body as seen from outside, and the ways in which it can be wrong.

use glam::Vec2;

use crate::diagnostic::Code;

/// One step or substep of one body, as the glitch judge sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    pub body: u32,
    pub from: Vec2,
    pub size: Vec2,
    pub intended: Vec2,
    pub to: Vec2,
    /// How far a body that is stopped as the step begins can fall in the rest of it. Zero if a stop ends the step.
    pub fall_after_a_stop: f32,
    /// The engine pushed it: out of an overlap, off a slant, or with a one-sided edge or another body.
    pub was_pushed: bool,
    /// It was climbing or dropping through, so no one-way platform was meant to stop it.
    pub passes_one_ways: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum GlitchKind {
    Embed,
    Tunnel,
    Snag,
    Pop,
    Jitter,
    /// A falling lift went on without its rider.
    LeftBehind,
    /// A rising lift came up through the feet.
    Sink,
    /// It ran off a slope that it should have followed down.
    LostFloor,
    /// The game's own code raised an error.
    ScriptError,
}

impl GlitchKind {
    pub(crate) fn key(self) -> &'static str {
        self.code().name()
    }

    pub(crate) fn code(self) -> Code {
        match self {
            Self::Embed => Code::Embed,
            Self::Tunnel => Code::Tunnel,
            Self::Snag => Code::Snag,
            Self::Pop => Code::Pop,
            Self::Jitter => Code::Jitter,
            Self::LeftBehind => Code::LeftBehind,
            Self::Sink => Code::Sink,
            Self::LostFloor => Code::LostFloor,
            Self::ScriptError => Code::ScriptError,
        }
    }

    /// Whether it can take a body somewhere that it could not otherwise go.
    pub(crate) fn opens_ways(self) -> bool {
        matches!(self, Self::Embed | Self::Tunnel | Self::Pop | Self::Sink)
    }
}
