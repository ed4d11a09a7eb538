//! What `check`, `hunt` and `compare` report.

mod folding;

use std::collections::BTreeSet;
use std::fmt;

use glam::Vec2;
use serde::Serialize;

pub(crate) use folding::{folded, without_floods};

use crate::diagnostic::{Basis, Diagnostic, Severity, counted, short_pair};

const MOST_REPEATS_PLACED: usize = 4;

/// A diagnostic, with what it takes to mend it or see it again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    pub diagnostic: Diagnostic,
    /// Of a file that has several.
    pub level: Option<String>,
    pub remedy: Option<String>,
    pub frame: Option<i64>,
    /// An input script, and the top-left corner that it starts from.
    pub inputs: Option<String>,
    pub start: Option<Vec2>,
    /// A rule that would mend it.
    pub rule: Option<crate::level::rules::Rule>,
    /// For a finding about movement.
    pub basis: Option<Basis>,
    /// Others like it, which are folded into it.
    pub repeats: Vec<Diagnostic>,
}

impl Finding {
    pub(crate) fn is_a_guess(&self) -> bool {
        self.basis.as_ref().is_some_and(Basis::is_a_guess)
    }

    /// A guess is worded as likely, and fails no check.
    pub(crate) fn rest_on(&mut self, basis: Basis) {
        self.diagnostic.message = basis.hedged(&self.diagnostic.message);
        if basis.is_a_guess() {
            self.diagnostic.severity = Severity::Note;
        }
        self.basis = Some(basis);
    }

    /// Gives it the remedy that its code has, and the severity that it has in a check.
    pub(crate) fn complete(&mut self, editor: &str) {
        let code = self.diagnostic.kind;
        if self.remedy.is_none() {
            self.remedy = code.remedy(editor);
        }
        if code.fails_a_check() && !self.is_a_guess() {
            self.diagnostic.severity = Severity::Error;
        }
    }

    /// `3 more like it, in 2 other levels`, or `2 more like it, at (8, 24), (40, 24)`.
    pub(crate) fn repeats_in_words(&self) -> Option<String> {
        if self.repeats.is_empty() {
            return None;
        }
        let count = format!("{} more like it", self.repeats.len());
        let files = self.repeats.iter().map(|repeat| &repeat.file);
        let other_files: BTreeSet<_> = files.filter(|file| **file != self.diagnostic.file).collect();
        if !other_files.is_empty() {
            return Some(format!("{count}, in {}", counted(other_files.len(), "other level")));
        }
        let positions = self.repeats.iter().filter_map(|repeat| repeat.at).take(MOST_REPEATS_PLACED);
        let positions: Vec<String> = positions.map(|at| short_pair(at.round())).collect();
        let ellipsis = if self.repeats.len() > positions.len() { ", …" } else { "" };
        Some(if positions.is_empty() {
            count
        } else {
            format!("{count}, at {}{ellipsis}", positions.join(", "))
        })
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            level: None,
            remedy: None,
            frame: None,
            inputs: None,
            start: None,
            rule: None,
            basis: None,
            repeats: Vec::new(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.diagnostic.severity, self.diagnostic.code, self.diagnostic)?;
        self.repeats_in_words().iter().try_for_each(|repeats| write!(f, "\n  and {repeats}"))?;
        self.basis.iter().try_for_each(|basis| write!(f, "\n  basis: {}", basis.in_words()))?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "\n  remedy: {remedy}"))?;
        let start = self.start.map(|start| format!("--at {},{} ", start.x, start.y)).unwrap_or_default();
        self.inputs.iter().try_for_each(|inputs| write!(f, "\n  replay: {start}--inputs '{inputs}'"))
    }
}

impl Serialize for Finding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        fn optional<M: SerializeMap>(
            map: &mut M,
            key: &str,
            value: Option<impl Serialize>,
        ) -> Result<(), M::Error> {
            value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
        }
        let Diagnostic { code, severity, file, place, at, message, .. } = &self.diagnostic;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", code)?;
        map.serialize_entry("severity", &severity.to_string())?;
        map.serialize_entry("message", message)?;
        self.basis.iter().try_for_each(|basis| basis.write_into(&mut map))?;
        optional(&mut map, "file", file.as_ref().map(|file| file.to_string_lossy()))?;
        optional(&mut map, "level", self.level.as_ref())?;
        optional(&mut map, "place", place.as_ref())?;
        optional(&mut map, "at", *at)?;
        optional(&mut map, "script", self.diagnostic.script.as_ref())?;
        optional(&mut map, "remedy", self.remedy.as_ref())?;
        optional(&mut map, "frame", self.frame)?;
        optional(&mut map, "start", self.start)?;
        optional(&mut map, "inputs", self.inputs.as_ref())?;
        let repeats: Vec<Self> = self.repeats.iter().cloned().map(Self::from).collect();
        optional(&mut map, "repeats", (!repeats.is_empty()).then_some(repeats))?;
        map.end()
    }
}
