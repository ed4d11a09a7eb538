//! The properties of a node or a resource. A node has them from each scene that instances, inherits or edits it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use tscn::Value;

use super::text::{TextFile, as_text, items_of};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::import::limits;
use crate::map::{Citation, Color, PropertyValue};

/// Sections of files. A later one wins.
#[derive(Clone, Default)]
pub(super) struct GodotRecord(Vec<(Arc<TextFile>, usize)>);

/// A value, with the file that its references are private to.
#[derive(Clone, Copy)]
pub(super) struct StoredValue<'a> {
    pub file: &'a Arc<TextFile>,
    pub key: &'a str,
    pub value: &'a Value,
    pub line: usize,
}

impl GodotRecord {
    pub(super) fn of(file: &Arc<TextFile>, section: usize) -> Self {
        Self(vec![(file.clone(), section)])
    }

    pub(super) fn lay_over(&mut self, file: &Arc<TextFile>, section: usize) {
        self.0.push((file.clone(), section));
    }

    /// Two records of one resource have the same.
    pub(super) fn identity(&self) -> Option<(std::path::PathBuf, usize)> {
        self.0.last().map(|(file, section)| (file.path.clone(), *section))
    }

    /// A finding at its last heading.
    pub(super) fn finding(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        match self.0.last() {
            Some((file, section)) => file.finding(code, file.sections[*section].line, message),
            None => Diagnostic::new(code, message),
        }
    }

    /// Of its last heading.
    pub(super) fn heading(&self, name: &str) -> Option<Citation> {
        let (file, section) = self.0.last()?;
        Some(Citation {
            file: file.path.clone(),
            line: Some(file.sections[*section].line),
            name: name.to_owned(),
        })
    }

    /// Of the property, or else of the heading that leaves it at its default.
    pub(super) fn citation(&self, key: &str) -> Citation {
        self.get(key).map(StoredValue::citation).unwrap_or_else(|| {
            let file = self.identity().map(|(file, _)| file).unwrap_or_default();
            Citation { file, line: None, name: key.to_owned() }
        })
    }

    /// `None` where it is left out, or set back to nothing.
    pub(super) fn get(&self, key: &str) -> Option<StoredValue<'_>> {
        let stored = self.0.iter().rev().find_map(|(file, section)| {
            let (key, (value, line)) = file.sections[*section].properties.get_key_value(key)?;
            Some(StoredValue { file, key, value, line: *line })
        });
        stored.filter(|stored| !matches!(stored.value, Value::Ident(word) if word == "null"))
    }

    /// By key.
    pub(super) fn starting_with(&self, prefix: &str) -> Vec<StoredValue<'_>> {
        let mut all = BTreeMap::new();
        for (file, section) in &self.0 {
            let from_the_prefix = file.sections[*section].properties.range(prefix.to_owned()..);
            for (key, (value, line)) in from_the_prefix.take_while(|(key, _)| key.starts_with(prefix)) {
                all.insert(key, StoredValue { file, key, value, line: *line });
            }
        }
        all.into_values().collect()
    }

    /// Whether an animation in any of its files has a track for a property of this name.
    pub(super) fn has_a_track_of(&self, key: &str) -> bool {
        let sections = self.0.iter().flat_map(|(file, _)| &file.sections);
        let mut tracks =
            sections.flat_map(|section| &section.properties).filter(|(name, _)| name.starts_with("tracks/"));
        tracks.any(|(_, (value, _))| as_text(value).is_some_and(|path| path.rsplit(':').next() == Some(key)))
    }

    pub(super) fn number(&self, key: &str, default: f32) -> Result<f32> {
        self.get(key).map_or(Ok(default), StoredValue::number)
    }

    pub(super) fn whole(&self, key: &str, default: u32) -> Result<u32> {
        let whole = |stored: StoredValue<'_>| match *stored.value {
            Value::Num(number) if number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number) => {
                Ok(number as u32)
            }
            _ => Err(stored.expected("a whole number from 0 up")),
        };
        self.get(key).map_or(Ok(default), whole)
    }

    pub(super) fn flag(&self, key: &str, default: bool) -> Result<bool> {
        self.get(key).map_or(Ok(default), |stored| match stored.value {
            Value::Ident(word) if word == "true" || word == "false" => Ok(word == "true"),
            _ => Err(stored.expected("true or false")),
        })
    }

    pub(super) fn vec2(&self, key: &str, default: Vec2) -> Result<Vec2> {
        self.get(key).map_or(Ok(default), |stored| stored.numbers().map(Vec2::from))
    }

    pub(super) fn points(&self, key: &str) -> Result<Vec<Vec2>> {
        self.get(key).map_or(Ok(Vec::new()), StoredValue::points)
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        as_text(self.get(key)?.value)
    }

    /// White unless it is given.
    pub(super) fn color(&self, key: &str) -> Result<Color> {
        let parts: [f32; 4] = self.get(key).map_or(Ok([1.0; 4]), StoredValue::numbers)?;
        Ok(Color(parts.map(|part| (part * 255.0).round() as u8)))
    }
}

impl<'a> StoredValue<'a> {
    /// For a value within this one.
    pub(super) fn inner(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        items_of(self.value).iter().map(move |item| self.inner(item))
    }

    /// Of a dictionary.
    pub(super) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = match self.value {
            Value::Dict(entries) | Value::TypedDict { entries, .. } => &entries[..],
            _ => &[],
        };
        entries.iter().filter_map(move |(key, value)| Some((as_text(key)?, self.inner(value))))
    }

    pub(super) fn entry(self, key: &str) -> Option<Self> {
        self.entries().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub(super) fn citation(self) -> Citation {
        Citation { file: self.file.path.clone(), line: Some(self.line), name: self.key.to_owned() }
    }

    pub(super) fn finding(self, code: Code, message: impl Into<String>) -> Diagnostic {
        self.file.finding(code, self.line, message)
    }

    pub(super) fn expected(self, wanted: &str) -> Diagnostic {
        self.finding(Code::BadField, format!("{} should be {wanted}", quoted(self.key)))
    }

    pub(super) fn number(self) -> Result<f32> {
        match *self.value {
            Value::Num(number) if number.abs() <= limits::COORDINATE => Ok(number as f32),
            _ => Err(self.expected(&format!("made of numbers within ±{}", limits::COORDINATE))),
        }
    }

    pub(super) fn numbers<const COUNT: usize>(self) -> Result<[f32; COUNT]> {
        let numbers: Vec<f32> = self.items().map(Self::number).collect::<Result<_>>()?;
        numbers.try_into().map_err(|_| self.expected(&format!("{COUNT} numbers")))
    }

    pub(super) fn points(self) -> Result<Vec<Vec2>> {
        if !matches!(self.value, Value::Call { name, args } if name == "PackedVector2Array" && args.len().is_multiple_of(2))
        {
            return Err(self.expected("a PackedVector2Array, with an even count of numbers"));
        }
        if items_of(self.value).len() > 2 * limits::POINTS_PER_SHAPE {
            return Err(self.finding(
                Code::OverLimit,
                format!("a shape may have up to {} points", limits::POINTS_PER_SHAPE),
            ));
        }
        let numbers: Vec<f32> = self.items().map(Self::number).collect::<Result<_>>()?;
        Ok(numbers.as_chunks().0.iter().copied().map(Vec2::from).collect())
    }

    /// `None` unless it is a number, a switch or text.
    pub(super) fn as_property(self) -> Option<PropertyValue> {
        match self.value {
            Value::Num(number) => Some(PropertyValue::Number(*number)),
            Value::Ident(word) => word.parse().ok().map(PropertyValue::Bool),
            value => as_text(value)
                .filter(|text| !text.is_empty())
                .map(|text| PropertyValue::Text(text.to_owned())),
        }
    }
}
