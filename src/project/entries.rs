//! What a settings file asks of `check`: places that must stay in reach, and findings to leave out.

use std::path::Path;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic, unknown_word};
use crate::import::LevelAddress;
use crate::search::reach::Destination;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RequiredTarget {
    /// The map's file name, or the end of its path, and `#NAME` for one level of it. Without it, the target is one of every map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    pub to: Destination,
    /// A script that got there before. While it still does, no search is needed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<String>,
}

impl RequiredTarget {
    pub(crate) fn is_same_place_as(&self, other: &Self) -> bool {
        self.map == other.map && self.to == other.to
    }
}

/// It matches a finding that meets every condition that it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, remote = "Self", expecting = "a code, or an object with a `code`")]
pub(crate) struct Silence {
    pub code: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Vec2>,
}

impl Silence {
    pub(crate) fn covers(&self, map: &LevelAddress, finding: &Diagnostic) -> bool {
        self.code == finding.code
            && self.map.as_deref().is_none_or(|name| is_about(name, map) || is_the_file(name, &map.file))
            && self.at.is_none_or(|at| finding.at.is_some_and(|found| found.distance(at) < 1.0))
    }
}

/// Whether an entry that names this map means the level at `address`.
pub(crate) fn is_about(named: &str, address: &LevelAddress) -> bool {
    let file = match &address.name {
        Some(level) => named.strip_suffix(level.as_str()).and_then(|rest| rest.strip_suffix('#')),
        None => Some(named),
    };
    file.is_some_and(|file| is_the_file(file, &address.file))
}

fn is_the_file(named: &str, path: &Path) -> bool {
    let has_its_name =
        path.file_name().is_some_and(|name| named.as_bytes().ends_with(name.as_encoded_bytes()));
    has_its_name && crate::files::absolute(path).ends_with(named.replace('\\', "/").trim_start_matches("./"))
}

/// A bare code is short for an object with only that code.
impl Serialize for Silence {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.map, self.at) {
            (None, None) => serializer.serialize_str(&self.code),
            _ => Self::serialize(self, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Silence {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(code) => Ok(Self { code, map: None, at: None }),
            other => Self::deserialize(other).map_err(serde::de::Error::custom),
        }
    }
}

/// A misspelt code would silence nothing, and say nothing.
pub(crate) fn unknown_codes(silence: &[Silence]) -> impl Iterator<Item = Diagnostic> {
    let unknown = silence.iter().enumerate().filter(|(_, entry)| Code::named(&entry.code).is_none());
    unknown.map(|(at, entry)| {
        let message = unknown_word("code", &entry.code, Code::ALL.iter().map(|code| code.name()));
        Diagnostic::new(Code::UnknownSilence, message).in_place(format!("silence[{at}]"))
    })
}
