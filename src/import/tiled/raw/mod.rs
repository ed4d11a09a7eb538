//! The raw form that every format fills: a tree in the JSON format's vocabulary.
//!
//! XML has no types, so scalars convert on demand. That also forgives `"16"` for 16 in JSON.

mod csv;
mod exports;
mod field;
mod json;
mod lua;
mod xml;

use std::cell::RefCell;

pub(super) use field::Field;
pub(super) use lua::is_lua;
pub(super) use xml::declared_encoding;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::import::limits;
use crate::import::value_count::ValueCount;

pub(super) struct RawFile {
    root: Node,
    passed_over: RefCell<Vec<Diagnostic>>,
}

impl RawFile {
    /// The warnings from what has been read of it so far.
    pub(super) fn take_warnings(&self) -> Vec<Diagnostic> {
        self.passed_over.take()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Absent,
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Table),
    /// Tile data, kept at four bytes a cell. Its layer takes it out, since a copy of so much would be felt.
    Gids(RefCell<Vec<u32>>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Table {
    pub entries: Vec<(String, Node)>,
    /// Where an XML element or a Lua table starts; 0 in JSON, whose places are field paths.
    pub line: u32,
}

impl Table {
    fn set(&mut self, key: &str, value: Node) {
        self.entries.push((key.to_owned(), value));
    }

    fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|(name, _)| name == key)
    }

    fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.entries.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    fn tables_in(&mut self, key: &str) -> impl Iterator<Item = &mut Self> {
        let items = match self.get_mut(key) {
            Some(Node::List(items)) => items.as_mut_slice(),
            _ => &mut [],
        };
        items.iter_mut().filter_map(|item| if let Node::Table(table) = item { Some(table) } else { None })
    }

    fn take(&mut self, key: &str) -> Option<Node> {
        let at = self.entries.iter().position(|(name, _)| name == key)?;
        Some(self.entries.remove(at).1)
    }

    fn push(&mut self, key: &str, item: Node) {
        match self.entries.iter_mut().find(|(name, value)| name == key && matches!(value, Node::List(_))) {
            Some((_, Node::List(items))) => items.push(item),
            _ => self.set(key, Node::List(vec![item])),
        }
    }
}

/// Picks the parser by what the text looks like, since extensions are often wrong or `.json` or `.xml`.
pub(super) fn parse(text: &str) -> Result<RawFile> {
    Ok(RawFile { root: parse_tree(text)?, passed_over: RefCell::default() })
}

fn parse_tree(text: &str) -> Result<Node> {
    match text.trim_start().chars().next() {
        Some('<') => ValueCount::reading(|values| xml::parse(text, values)),
        Some('{' | '[') => ValueCount::reading(|values| json::parse(text, values)),
        None => Err(Diagnostic::new(Code::BadSyntax, "the file is empty")),
        Some(_) if lua::is_lua(text) => {
            let mut root = ValueCount::reading(|values| lua::parse(text, values))?;
            exports::translate_lua(&mut root);
            Ok(root)
        }
        Some(_) if let Some(json) = exports::json_in_javascript(text) => parse_tree(&json),
        Some(_) => {
            let message = "this is not JSON, XML, or a Lua or JavaScript export, so it is not a Tiled file";
            Err(Diagnostic::new(Code::BadSyntax, message).on_line(1))
        }
    }
}

fn too_many_values() -> String {
    format!("more than {} values outside tile data", limits::VALUES)
}
