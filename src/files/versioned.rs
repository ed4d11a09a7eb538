//! Our own JSON files: the version is checked first, since a newer file may have keys that are unknown here.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Code, Diagnostic, Result};

pub(crate) struct Format {
    pub noun: &'static str,
    pub code: Code,
    /// The newest version that this program reads, and the one that it writes.
    pub version: u32,
}

impl Format {
    pub(crate) fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T> {
        let described = |error| Diagnostic::from_json(self.code, &error);
        let outline: serde_json::Value = serde_json::from_str(text).map_err(described)?;
        if !outline.is_object() {
            return Err(Diagnostic::new(self.code, format!("this is not a tileprobe {}", self.noun)));
        }
        if let Some(version) = outline["version"].as_u64().filter(|version| *version > self.version.into()) {
            let message = format!(
                "this {} is version {version}, from a newer tileprobe; this one reads up to version {}",
                self.noun, self.version
            );
            return Err(Diagnostic::new(Code::NewerVersion, message).in_place("version"));
        }
        serde_json::from_str(text).map_err(described)
    }
}

/// Indented, with each short list of numbers kept on one line.
pub(crate) fn to_text(value: &impl Serialize) -> String {
    let pretty = serde_json::to_string_pretty(value).unwrap_or_default();
    let mut text = String::with_capacity(pretty.len());
    let mut is_in_numbers = false;
    for line in pretty.lines() {
        let item = line.trim_start();
        let is_number = item.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        if is_number && (is_in_numbers || text.ends_with('[')) {
            text += if is_in_numbers { " " } else { "" };
            text += item;
            is_in_numbers = true;
        } else if std::mem::take(&mut is_in_numbers) && item.starts_with(']') {
            text += item;
        } else {
            text += if text.is_empty() { "" } else { "\n" };
            text += line;
        }
    }
    text + "\n"
}
