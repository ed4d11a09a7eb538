//! A finding about a file or a level: what, where and why.

mod basis;
mod code;
mod words;

use std::fmt;
use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};

use glam::Vec2;

pub(crate) use basis::Basis;
pub(crate) use code::Code;
pub(crate) use words::{counted, escaped, listed, quoted, short, short_pair, short_size, unknown_word};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// A choice was made for the user.
    Note,
    /// Work went on, but something is missing or approximate.
    Warning,
    /// Work could not go on.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// An error, warning or note. It prints as `file: place: message`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// A stable name for the kind of finding, such as `missing-image`.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The file it is about.
    pub file: Option<PathBuf>,
    /// The line, field or object within that file.
    pub place: Option<String>,
    /// The position in the level, in pixels.
    pub at: Option<Vec2>,
    /// The cause, and the remedy where there is one.
    pub message: String,
    /// What `code` is the name of.
    pub(crate) kind: Code,
    /// What `place` begins by naming.
    pub(crate) place_kind: PlaceKind,
    pub(crate) line: Option<NonZeroU32>,
    /// How much of the message is the cause, where it goes on to say what was done about it.
    pub(crate) cause_bytes: Option<NonZeroU16>,
    pub(crate) unread_move: Option<UnreadMove>,
    /// The line of the game's own code that is behind it.
    pub(crate) script: Option<Box<ScriptLine>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) struct ScriptLine {
    /// From the top of the project.
    pub file: String,
    pub line: Option<usize>,
}

/// `player.gd:21`.
impl fmt::Display for ScriptLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escaped(&self.file, &[]))?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlaceKind {
    Line,
    Tileset,
    Level,
    Other,
}

/// A move that a game's code has. What is said of it holds until its setting is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UnreadMove {
    Dash,
    AirJump,
    WallJump,
}

impl UnreadMove {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Dash => "a dash",
            Self::AirJump => "a jump in mid-air",
            Self::WallJump => "a wall jump",
        }
    }

    pub(crate) fn setting(self) -> &'static str {
        match self {
            Self::Dash => "dash_speed",
            Self::AirJump => "air_jumps",
            Self::WallJump => "wall_jump_speed",
        }
    }
}

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    /// At the code's usual severity.
    pub(crate) fn new(kind: Code, message: impl Into<String>) -> Self {
        Self {
            code: kind.name(),
            severity: kind.severity(),
            file: None,
            place: None,
            at: None,
            message: message.into(),
            kind,
            place_kind: PlaceKind::Other,
            line: None,
            cause_bytes: None,
            unread_move: None,
            script: None,
        }
    }

    pub(crate) fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// The same message under another code, at that code's usual severity.
    pub(crate) fn recoded(self, kind: Code) -> Self {
        Self { code: kind.name(), severity: kind.severity(), kind, ..self }
    }

    /// Adds what was done about it, such as "a placeholder is drawn".
    pub(crate) fn with_consequence(self, consequence: &str) -> Self {
        let message = format!("{}; {consequence}", self.message);
        Self { message, cause_bytes: self.message.len().try_into().ok().and_then(NonZeroU16::new), ..self }
    }

    pub(crate) fn without_consequence(self) -> Self {
        let cause = self.cause_bytes.and_then(|bytes| self.message.get(..bytes.get().into()));
        Self { message: cause.unwrap_or(&self.message).to_owned(), cause_bytes: None, ..self }
    }

    /// Names the file, unless a more exact one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn in_place(self, place: impl Into<String>) -> Self {
        let place = Some(place.into()).filter(|place| !place.is_empty());
        Self { place, place_kind: PlaceKind::Other, line: None, ..self }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        let number = line.try_into().ok().and_then(NonZeroU32::new);
        Self { place_kind: PlaceKind::Line, line: number, ..self.in_place(format!("line {line}")) }
    }

    pub(crate) fn in_tileset(self, name: &str) -> Self {
        Self { place_kind: PlaceKind::Tileset, ..self.in_place(format!("tileset {}", quoted(name))) }
    }

    pub(crate) fn in_level(self, name: &str) -> Self {
        Self { place_kind: PlaceKind::Level, ..self.in_place(format!("level {}", quoted(name))) }
    }

    /// Makes the place more exact, as with a column.
    pub(crate) fn narrowed_to(self, part: impl fmt::Display) -> Self {
        let place = self.place.map_or_else(|| part.to_string(), |place| format!("{place}, {part}"));
        Self { place: Some(place), ..self }
    }

    pub(crate) fn in_script(self, file: &str, line: Option<usize>) -> Self {
        Self { script: Some(Box::new(ScriptLine { file: file.to_owned(), line })), ..self }
    }

    pub(crate) fn at(self, at: Vec2) -> Self {
        Self { at: Some(at), ..self }
    }

    /// A JSON syntax error, with its line as the place.
    pub(crate) fn from_json(code: Code, error: &serde_json::Error) -> Self {
        let message = match error.classify() {
            serde_json::error::Category::Eof => format!("the file ends too early ({error})"),
            serde_json::error::Category::Syntax => format!("not valid JSON: {error}"),
            _ => error.to_string(),
        };
        Self::new(code, message).on_line(error.line())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", escaped(&file.to_string_lossy(), &[]))?;
        }
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}
