//! A finding about a file or a level: what, where and why.

use std::fmt;
use std::path::{Path, PathBuf};

use glam::Vec2;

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
}

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    pub(crate) fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self { code, severity, file: None, place: None, at: None, message: message.into() }
    }

    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub(crate) fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    /// Names the file, unless a more exact one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn in_place(self, place: impl Into<String>) -> Self {
        Self { place: Some(place.into()).filter(|place| !place.is_empty()), ..self }
    }

    pub(crate) fn at(self, at: Vec2) -> Self {
        Self { at: Some(at), ..self }
    }

    /// A JSON syntax error, with its line as the place.
    pub(crate) fn from_json(code: &'static str, error: &serde_json::Error) -> Self {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        let message = match error.classify() {
            serde_json::error::Category::Eof => format!("the file ends too early ({cause})"),
            serde_json::error::Category::Syntax => format!("not valid JSON: {cause}"),
            _ => cause.to_owned(),
        };
        Self::error(code, message).in_place(format!("line {}, column {}", error.line(), error.column()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Says that `word` is not one of `known`, and which it is nearest to.
pub(crate) fn unknown_word<'a>(noun: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lower = word.to_lowercase();
    let likeness = |name: &str| {
        strsim::jaro_winkler(&lower, name) + strsim::normalized_damerau_levenshtein(&lower, name)
    };
    match known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("unknown {noun} {}; the nearest is `{nearest}`", quoted(word)),
        None => format!("unknown {noun} {}", quoted(word)),
    }
}

/// Text from a user's file, made safe and short enough for one line of a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;
    let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// `1 cell`, `2 cells`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// A number for a sentence: at most three decimals, and no trailing zeros.
pub(crate) fn short(value: f32) -> String {
    let text = format!("{value:.3}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

pub(crate) fn short_pair(value: Vec2) -> String {
    format!("({}, {})", short(value.x), short(value.y))
}
