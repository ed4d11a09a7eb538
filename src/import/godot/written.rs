//! Where a scene or a resource gives a property its value.

use std::path::Path;

use tscn::SectionKind;

use super::text::{TextFile, TextSection};

#[derive(Clone, Copy)]
pub(crate) enum PropertyHolder<'a> {
    /// By its path from the scene's root, which is `.`.
    Node(&'a str),
    /// By its id.
    SubResource(&'a str),
    /// That which the file is of.
    Resource,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PropertyLine {
    At(usize),
    /// It is not written, and would come after this line.
    After(usize),
}

fn path_of(node: &TextSection) -> String {
    let name = node.text("name").unwrap_or_default();
    match node.text("parent") {
        None => ".".to_owned(),
        Some(".") => name.to_owned(),
        Some(parent) => format!("{parent}/{name}"),
    }
}

/// `None` unless the text has that holder.
pub(crate) fn line_of_a_property(text: &str, holder: PropertyHolder<'_>, name: &str) -> Option<PropertyLine> {
    let file = TextFile::parse(text.trim_start_matches('\u{feff}'), Path::new("")).ok()?;
    let section = match holder {
        PropertyHolder::Node(path) => {
            file.sections.iter().find(|section| section.kind == SectionKind::Node && path_of(section) == path)
        }
        PropertyHolder::SubResource(id) => file.sections.get(file.resource(false, id.to_owned())?),
        PropertyHolder::Resource => {
            file.sections.iter().find(|section| section.kind == SectionKind::Resource)
        }
    }?;
    Some(
        section
            .properties
            .get(name)
            .map_or(PropertyLine::After(section.line), |(_, line)| PropertyLine::At(*line)),
    )
}
