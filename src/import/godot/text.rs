//! A scene or a resource in Godot's text format, with the line of everything in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tscn::{Document, SectionKind, Value};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::import::limits;

pub(super) struct TextFile {
    pub path: PathBuf,
    pub sections: Vec<TextSection>,
    /// By whether it is external, and by its id.
    resources: BTreeMap<(bool, String), usize>,
}

pub(super) struct TextSection {
    pub kind: SectionKind,
    pub line: usize,
    heading: Vec<(String, Value)>,
    /// Each with its line.
    pub properties: BTreeMap<String, (Value, usize)>,
}

impl TextSection {
    pub(super) fn attribute(&self, name: &str) -> Option<&Value> {
        self.heading.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        as_text(self.attribute(name)?)
    }
}

pub(super) fn as_text(value: &Value) -> Option<&str> {
    match value {
        Value::Str(text) | Value::Name(text) => Some(text),
        Value::Call { name, args } if name == "NodePath" || name == "StringName" => as_text(args.first()?),
        _ => None,
    }
}

/// The items of any kind of array, or the arguments of a constructor.
pub(super) fn items_of(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) | Value::TypedArray { items, .. } | Value::Call { args: items, .. } => items,
        _ => &[],
    }
}

/// The first releases of Godot 4 wrote ids as numbers.
pub(super) fn as_id(value: &Value) -> Option<String> {
    match value {
        Value::Num(number) => Some(number.to_string()),
        _ => as_text(value).map(str::to_owned),
    }
}

pub(super) fn binary_file() -> Diagnostic {
    let message = "this is in Godot's binary format, which is not read; in Godot, save it as .tscn or .tres";
    Diagnostic::new(Code::WrongFileKind, message)
}

pub(super) fn made_by_godot_3() -> Diagnostic {
    let message = "this is from Godot 3 or earlier, and only Godot 4 is read; convert the project in Godot 4, and save its scenes there";
    Diagnostic::new(Code::OldGodot, message)
}

impl TextFile {
    pub(super) fn parse(text: &str, path: &Path) -> Result<Self> {
        let document = parse_document(text).map_err(|error| error.in_file(path))?;
        let lines_in = |parts: &[&str]| parts.iter().map(|part| part.matches('\n').count()).sum::<usize>();
        let mut line = 1 + lines_in(&[&document.lead]);
        let mut file = Self { path: path.to_owned(), sections: Vec::new(), resources: BTreeMap::new() };
        for written in document.sections {
            let mut section =
                TextSection { kind: written.kind, line, heading: Vec::new(), properties: BTreeMap::new() };
            line += lines_in(&[&written.open_sep, &written.close_sep]);
            for field in written.fields {
                line += lines_in(&[&field.sep_before, &field.sep_eq, &field.sep_val, &field.value_raw]);
                section.heading.push((field.name, field.value));
            }
            for property in written.props {
                line += lines_in(&[&property.lead]);
                section.properties.insert(property.key, (property.value, line));
                line += lines_in(&[&property.sep_eq, &property.sep_val, &property.value_raw]);
            }
            line += lines_in(&[&written.trailing]);
            if let Some(id) = section.attribute("id").and_then(as_id) {
                file.resources.insert((section.kind == SectionKind::ExtResource, id), file.sections.len());
            }
            file.sections.push(section);
        }
        Ok(file)
    }

    /// The index of the section that declares it.
    pub(super) fn resource(&self, is_external: bool, id: String) -> Option<usize> {
        self.resources.get(&(is_external, id)).copied()
    }

    pub(super) fn finding(&self, code: Code, line: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).in_file(&self.path).on_line(line)
    }
}

fn parse_document(text: &str) -> Result<Document> {
    if text.starts_with("RSRC") || text.starts_with("RSCC") {
        return Err(binary_file());
    }
    let header = text.lines().find(|line| line.starts_with("[gd_")).unwrap_or_default();
    let format = header.split([' ', ']']).find_map(|part| part.strip_prefix("format=")?.parse::<u32>().ok());
    match format {
        Some(..=2) => return Err(made_by_godot_3().in_place("format")),
        Some(format @ 5..) => {
            let message = format!("this is format {format}, from a newer Godot; formats 3 and 4 are read");
            return Err(Diagnostic::new(Code::NewerVersion, message).in_place("format"));
        }
        _ => {}
    }
    // Each value follows one of these, and they are counted before any memory is taken.
    if memchr::memchr3_iter(b',', b'=', b'[', text.as_bytes()).count() > limits::VALUES {
        return Err(Diagnostic::new(
            Code::OverLimit,
            format!("the file has more than {} values", limits::VALUES),
        ));
    }
    Document::parse(text).map_err(|error| {
        let message = format!("not a Godot scene or resource: {}", error.kind);
        Diagnostic::new(Code::BadSyntax, message)
            .on_line(error.line)
            .narrowed_to(format!("column {}", error.column))
    })
}
