//! One of the game's own numbers, and where its files have it.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic, Result, quoted, unknown_word};
use crate::physics::Tuning;

/// As its adapter lists it, which is given it back with each change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ToldTunable {
    /// `SPEED`, or `Jump.height` for one of a child or a resource.
    pub name: String,
    pub value: f64,
    #[serde(rename = "whole")]
    pub is_whole: bool,
    pub kind: TunableKind,
    pub member: String,
    /// The script that declares it.
    pub script: String,
    /// Its line there, from a game that knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The player's script, which tells it from other bodies.
    pub player: String,
    /// The node that has it, from the player.
    node: String,
    /// The variable of that node which holds the resource that has it.
    resource: String,
    /// That resource's file, or `FILE::ID` for one that is inside another.
    pub stored: String,
    /// Each scene that may give it a value, with its node's path there. The first that does wins.
    pub scenes: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TunableKind {
    #[default]
    Constant,
    Export,
    Variable,
    /// Of the engine's own body.
    Property,
    /// Of the project.
    Setting,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tunable {
    pub told: ToldTunable,
    pub written: WrittenNumber,
    /// The other scripts that may use it, or a constant that is worked out from it.
    pub readers: Vec<String>,
}

/// The place of a number in the text of a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WrittenNumber {
    /// From the top of the project.
    pub file: String,
    pub text: Arc<str>,
    /// Empty for one that is at its default, and so is not written yet.
    pub bytes: Range<usize>,
    /// What would then be written before and after it.
    pub around: [String; 2],
}

#[derive(Serialize)]
pub(super) struct NumberChange<'a> {
    #[serde(flatten)]
    told: &'a ToldTunable,
    to: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    literal: Option<LiteralChange>,
    readers: &'a [String],
}

/// In a script, by line and characters.
#[derive(Serialize)]
struct LiteralChange {
    line: usize,
    from: usize,
    to: usize,
    text: String,
}

impl WrittenNumber {
    pub(crate) fn line(&self) -> usize {
        self.text[..self.bytes.start].matches('\n').count() + 1
    }
}

impl Tunable {
    pub(crate) fn name(&self) -> &str {
        &self.told.name
    }

    /// The editor shows this one in degrees, and keeps it in radians.
    pub(crate) fn is_an_angle(&self) -> bool {
        self.told.kind == TunableKind::Property && self.told.member == "floor_max_angle"
    }

    /// As the files have it, in the unit that the editor shows.
    pub(crate) fn value(&self) -> f64 {
        match self.told.kind {
            _ if self.is_an_angle() => (self.told.value.to_degrees() * 1e3).round() / 1e3,
            // The engine keeps these in 32 bits, and 0.08 is what was meant.
            TunableKind::Property => decimal_of(self.told.value as f32),
            _ => self.told.value,
        }
    }

    fn as_kept(&self, value: f64) -> f64 {
        if self.is_an_angle() { decimal_of(value.to_radians() as f32) } else { value }
    }

    /// How its file would have this value.
    pub(crate) fn literal(&self, value: f64) -> String {
        let is_written_whole =
            self.told.line.is_some() && !self.written.text[self.written.bytes.clone()].contains('.');
        if self.told.is_whole || is_written_whole {
            format!("{value}")
        } else {
            format!("{:?}", self.as_kept(value))
        }
    }

    fn change_to(&self, value: f64) -> Result<NumberChange<'_>> {
        if self.told.is_whole && value.fract() != 0.0 {
            let message =
                format!("{} is a whole number in your game, and cannot be {value}", quoted(self.name()));
            return Err(Diagnostic::new(Code::BadSetting, message));
        }
        let WrittenNumber { file, text, bytes, .. } = &self.written;
        let literal = (*file == self.told.script).then(|| {
            let line_start = text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
            let column = |at: usize| text[line_start..at].trim_start_matches('\u{feff}').chars().count();
            LiteralChange {
                line: self.written.line(),
                from: column(bytes.start),
                to: column(bytes.end),
                text: self.literal(value),
            }
        });
        Ok(NumberChange { told: &self.told, to: self.as_kept(value), literal, readers: &self.readers })
    }
}

/// The number with the same shortest digits.
pub(crate) fn decimal_of(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

pub(crate) fn tunable_named<'a>(tunables: &'a [Tunable], name: &str) -> Result<&'a Tunable> {
    let unknown = || {
        Diagnostic::new(
            Code::BadSetting,
            unknown_word("number of the game", name, tunables.iter().map(Tunable::name)),
        )
    };
    tunables.iter().find(|own| own.name() == name).ok_or_else(unknown)
}

pub(super) fn changes_for<'a>(tuning: &Tuning, tunables: &'a [Tunable]) -> Result<Vec<NumberChange<'a>>> {
    tuning.iter().map(|(name, value)| tunable_named(tunables, name)?.change_to(*value)).collect()
}
