//! A place in the raw tree, with typed reads whose errors say where they are.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use glam::Vec2;

use super::{Node, RawFile};
use crate::diagnostic::{Code, Diagnostic, Result, quoted, unknown_word};
use crate::import::limits;
use crate::map::Color;

#[derive(Clone, Copy)]
enum PathPart<'a> {
    Root,
    Key(&'a str),
    Index(usize),
}

/// An absent field reads as [`Node::Absent`], so optional reads chain without checks.
#[derive(Clone, Copy)]
pub(in crate::import::tiled) struct Field<'a> {
    pub node: &'a Node,
    parent: Option<&'a Field<'a>>,
    step: PathPart<'a>,
    /// Warnings about values that Tiled itself opens, and that are read as if they were not there.
    passed_over: &'a RefCell<Vec<Diagnostic>>,
}

impl<'a> Field<'a> {
    pub(in crate::import::tiled) fn root(document: &'a RawFile) -> Self {
        Self { node: &document.root, parent: None, step: PathPart::Root, passed_over: &document.passed_over }
    }

    fn child<'b>(&'b self, node: &'b Node, step: PathPart<'b>) -> Field<'b> {
        Field { node, parent: Some(self), step, passed_over: self.passed_over }
    }

    pub(in crate::import::tiled) fn get<'b>(&'b self, key: &'b str) -> Field<'b> {
        let found = match self.node {
            Node::Table(table) => table.entries.iter().rev().find(|(name, _)| name == key),
            _ => None,
        };
        self.child(found.map_or(&Node::Absent, |(_, node)| node), PathPart::Key(key))
    }

    pub(in crate::import::tiled) fn is_present(&self) -> bool {
        !matches!(self.node, Node::Absent | Node::Null)
    }

    pub(in crate::import::tiled) fn is_table(&self) -> bool {
        matches!(self.node, Node::Table(_))
    }

    pub(in crate::import::tiled) fn items(&self) -> Result<impl Iterator<Item = Field<'_>>> {
        let items = match self.node {
            Node::List(items) => items.as_slice(),
            Node::Absent | Node::Null => &[],
            // Lua and PHP write an empty list as an empty object.
            Node::Table(table) if table.entries.is_empty() => &[],
            _ => return Err(self.expected("a list")),
        };
        Ok(items.iter().enumerate().map(|(at, node)| self.child(node, PathPart::Index(at))))
    }

    /// The items of a list that must all be tables.
    pub(in crate::import::tiled) fn tables(&self) -> Result<Vec<Field<'_>>> {
        self.items()?
            .map(|item| if item.is_table() { Ok(item) } else { Err(item.expected("an object")) })
            .collect()
    }

    pub(in crate::import::tiled) fn entries(&self) -> impl Iterator<Item = (&str, Field<'_>)> {
        let entries = if let Node::Table(table) = self.node { table.entries.as_slice() } else { &[] };
        entries.iter().map(|(key, node)| (key.as_str(), self.child(node, PathPart::Key(key))))
    }

    /// Empty when absent.
    pub(in crate::import::tiled) fn text(&self) -> Result<String> {
        match self.node {
            Node::Absent | Node::Null => Ok(String::new()),
            Node::Text(text) => Ok(text.clone()),
            Node::Number(number) => Ok(number.to_string()),
            _ => Err(self.expected("text")),
        }
    }

    pub(in crate::import::tiled) fn number(&self) -> Result<Option<f64>> {
        let number = match self.node {
            Node::Absent | Node::Null => return Ok(None),
            Node::Number(number) => Some(*number),
            Node::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.is_finite()).map(Some).ok_or_else(|| self.expected("a finite number"))
    }

    /// A coordinate, length or factor.
    pub(in crate::import::tiled) fn float(&self) -> Result<Option<f32>> {
        if self.is_not_a_number() {
            self.pass_over("a number");
            return Ok(None);
        }
        self.number()?.map(|number| self.within_reach(number)).transpose()
    }

    /// Tiled writes `nan`, and JSON writers put `null` in its place.
    pub(in crate::import::tiled) fn is_not_a_number(&self) -> bool {
        match self.node {
            Node::Null => true,
            Node::Number(number) => number.is_nan(),
            Node::Text(text) => text.trim().parse().is_ok_and(f64::is_nan),
            _ => false,
        }
    }

    pub(in crate::import::tiled) fn pass_over(&self, wanted: &str) {
        self.warn(self.expected(wanted).with_consequence("it is read as if it were not there"));
    }

    pub(in crate::import::tiled) fn warn(&self, fault: Diagnostic) {
        const MOST_WARNINGS: usize = 200;
        let mut warnings = self.passed_over.borrow_mut();
        let warning = fault.recoded(Code::BadValue);
        if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub(in crate::import::tiled) fn within_reach(&self, number: f64) -> Result<f32> {
        if number.abs() <= limits::COORDINATE {
            Ok(number as f32)
        } else {
            Err(self.finding(Code::OverLimit, format!("{number:e} is outside ±{:e}", limits::COORDINATE)))
        }
    }

    pub(in crate::import::tiled) fn vec2(&self, x: &str, y: &str, default: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.get(x).float()?.unwrap_or(default), self.get(y).float()?.unwrap_or(default)))
    }

    pub(in crate::import::tiled) fn int(&self, range: RangeInclusive<i64>) -> Result<Option<i64>> {
        match self.number()? {
            Some(number) if number.fract() != 0.0 || !range.contains(&(number as i64)) => {
                Err(self.expected(&format!("a whole number from {} to {}", range.start(), range.end())))
            }
            number => Ok(number.map(|number| number as i64)),
        }
    }

    pub(in crate::import::tiled) fn uint(&self) -> Result<Option<u32>> {
        Ok(self.int(0..=u32::MAX.into())?.map(|number| number as u32))
    }

    pub(in crate::import::tiled) fn flag(&self) -> Result<Option<bool>> {
        match self.node {
            Node::Absent | Node::Null => Ok(None),
            Node::Bool(flag) => Ok(Some(*flag)),
            Node::Number(number) => Ok(Some(*number != 0.0)),
            Node::Text(text) => match text.trim().to_lowercase().as_str() {
                "1" | "true" => Ok(Some(true)),
                "0" | "false" => Ok(Some(false)),
                _ => Err(self.expected("true or false")),
            },
            _ => Err(self.expected("true or false")),
        }
    }

    pub(in crate::import::tiled) fn color(&self) -> Result<Option<Color>> {
        let text = self.text()?;
        let color = Color::parse(&text);
        if color.is_none() && !text.is_empty() {
            self.pass_over("a colour such as #RRGGBB");
        }
        Ok(color)
    }

    /// One of the named choices; the first when absent.
    pub(in crate::import::tiled) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found =
            choices.iter().find(|(name, _)| text.is_empty() || name.eq_ignore_ascii_case(text.trim()));
        let unknown = || {
            self.finding(Code::BadField, unknown_word("value", &text, choices.iter().map(|(name, _)| *name)))
        };
        found.map(|(_, value)| *value).ok_or_else(unknown)
    }

    /// The same, for a choice that changes only the picture and so is no reason to refuse a map.
    pub(in crate::import::tiled) fn choice_of_looks<T: Copy>(&self, choices: &[(&str, T)]) -> T {
        self.choice(choices).unwrap_or_else(|error| {
            self.warn(error.with_consequence(&format!("`{}` is used", choices[0].0)));
            choices[0].1
        })
    }

    pub(in crate::import::tiled) fn missing(&self) -> Diagnostic {
        self.finding(Code::BadField, "this required field is missing")
    }

    pub(in crate::import::tiled) fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.node {
            Node::Absent => "nothing".to_owned(),
            Node::Null => "null".to_owned(),
            Node::Bool(flag) => flag.to_string(),
            Node::Number(number) if number.abs() >= 1e15 => format!("{number:e}"),
            Node::Number(number) => number.to_string(),
            Node::Text(text) => quoted(text),
            Node::List(_) | Node::Gids(_) => "a list".to_owned(),
            Node::Table(_) => "an object".to_owned(),
        };
        self.finding(Code::BadField, format!("expected {wanted}, found {found}"))
    }

    pub(in crate::import::tiled) fn finding(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        let finding = Diagnostic::new(code, message);
        match self.line_and_path() {
            (None, path) => finding.in_place(path),
            (Some(line), path) if path.is_empty() => finding.on_line(line),
            (Some(line), path) => finding.on_line(line).narrowed_to(path),
        }
    }

    pub(in crate::import::tiled) fn line(&self) -> Option<usize> {
        self.line_and_path().0
    }

    /// JSON has only a path, such as `layers[2].width`. XML has an element's line, and the path from there.
    fn line_and_path(&self) -> (Option<usize>, String) {
        if let Node::Table(table) = self.node
            && table.line > 0
        {
            return (Some(table.line as usize), String::new());
        }
        let (line, before) = self.parent.map(Field::line_and_path).unwrap_or_default();
        let path = match self.step {
            PathPart::Root => before,
            PathPart::Index(index) => format!("{before}[{index}]"),
            PathPart::Key(key) if before.is_empty() => key.to_owned(),
            PathPart::Key(key) => format!("{before}.{key}"),
        };
        (line, path)
    }
}
