//! XML to the raw tree, in one streaming pass. Each element is rewritten in the JSON format's words as it closes.

use encoding_rs::Encoding;
use quick_xml::encoding::DecodingReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Node, Table, too_many_values};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::import::limits;
use crate::import::value_count::ValueCount;

#[derive(Default)]
struct Element {
    tag: String,
    table: Table,
    text: String,
    /// From `<tile gid>` children.
    gids: Vec<u32>,
}

struct Parser<'a> {
    open: Vec<Element>,
    root: Option<Element>,
    values: &'a ValueCount,
    line: u32,
}

/// What the XML declaration says, or UTF-8 where there is none.
pub(in crate::import::tiled) fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    const LONGEST_DECLARATION: usize = 256;
    let mut reader = Reader::from_reader(DecodingReader::new(&bytes[..bytes.len().min(LONGEST_DECLARATION)]));
    if let Ok(Event::Decl(declaration)) = reader.read_event_into(&mut Vec::new())
        && let Some(declared) = declaration.encoder()
    {
        // Some writers declare UTF-16 and save UTF-8. Real UTF-16 was needed to read this far, and stays.
        reader.get_mut().set_encoding(declared.output_encoding());
    }
    reader.get_ref().encoding()
}

pub(super) fn parse(text: &str, values: &ValueCount) -> Result<Node> {
    let mut reader = Reader::from_str(text);
    let mut parser = Parser { open: Vec::new(), root: None, values, line: 1 };
    let mut counted_to = 0;
    loop {
        let position = (reader.buffer_position() as usize).min(text.len());
        parser.line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..position]).count() as u32;
        counted_to = position;
        let outcome = match reader.read_event() {
            Ok(Event::Eof) => break,
            Ok(Event::Text(content))
                if parser.take_csv(
                    &content,
                    text.get(reader.buffer_position() as usize..).unwrap_or_default(),
                ) =>
            {
                Ok(())
            }
            Ok(event) => parser.take(event),
            Err(error) => Err(not_xml(error)),
        };
        outcome.map_err(|error| error.on_line(parser.line as usize))?;
    }
    let ends_early = |cause: String| Diagnostic::new(Code::BadSyntax, cause).on_line(parser.line as usize);
    if let Some(element) = parser.open.last() {
        return Err(ends_early(format!("the file ends too early: <{}> is never closed", element.tag)));
    }
    let Some(mut root) = parser.root.take() else {
        return Err(ends_early("the file holds no XML element".into()));
    };
    root.table.take("type");
    root.table.set("type", Node::Text(root.tag));
    Ok(Node::Table(root.table))
}

fn not_xml(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadSyntax, format!("not valid XML: {cause}"))
}

impl Parser<'_> {
    fn take(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Empty(start) if self.take_cell(&start)? => {}
            Event::Start(start) => {
                self.take_cell(&start)?;
                self.open(&start)?;
            }
            Event::Empty(start) => {
                self.open(&start)?;
                self.close();
            }
            Event::End(_) => self.close(),
            Event::Text(text) => self.add_text(&text.xml10_content()),
            Event::CData(text) => self.add_text(&text.xml10_content()),
            Event::GeneralRef(name) => {
                self.add_text(&quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(not_xml)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the whole of a layer's CSV as gids, with no copy of its text. `rest` is what follows in the file.
    fn take_csv(&mut self, text: &str, rest: &str) -> bool {
        let is_csv = |data: &&mut Element| {
            data.tag == "data"
                && (data.text.is_empty() && data.gids.is_empty() && rest.starts_with("</"))
                && data.table.entries.iter().any(|(key, value)| {
                    key == "encoding" && matches!(value, Node::Text(name) if name == "csv")
                })
        };
        let Some(data) = self.open.last_mut().filter(is_csv) else { return false };
        data.gids = super::csv::gids(text.as_bytes()).unwrap_or_default();
        !data.gids.is_empty()
    }

    fn add_text(&mut self, text: &str) {
        if let Some(element) = self.open.last_mut() {
            element.text.push_str(text);
        }
    }

    /// Takes a `<tile>` of layer data without making a node of it, since there can be millions.
    fn take_cell(&mut self, start: &BytesStart<'_>) -> Result<bool> {
        let Some(data) =
            self.open.last_mut().filter(|parent| matches!(parent.tag.as_str(), "data" | "chunk"))
        else {
            return Ok(false);
        };
        if start.name().0 != "tile" {
            return Ok(false);
        }
        if data.gids.len() as u64 >= limits::LAYER_CELLS {
            return Err(Diagnostic::new(
                Code::OverLimit,
                format!("more than {} cells in one layer", limits::LAYER_CELLS),
            ));
        }
        let gid = start.try_get_attribute("gid").map_err(not_xml)?.map_or(Ok(0), |gid| {
            let wrong = || Diagnostic::new(Code::BadField, format!("{} is not a gid", quoted(&gid.value)));
            gid.value.trim().parse().map_err(|_| wrong())
        })?;
        data.gids.push(gid);
        data.text.clear();
        Ok(true)
    }

    fn open(&mut self, start: &BytesStart<'_>) -> Result<()> {
        if self.root.is_some() {
            return Err(not_xml("there is a second top-level element"));
        }
        if self.open.len() >= limits::NESTING {
            return Err(Diagnostic::new(
                Code::OverLimit,
                format!("nested more than {} levels deep", limits::NESTING),
            ));
        }
        let is_cell =
            start.name().0 == "tile" && self.open.last().is_some_and(|parent| !parent.gids.is_empty());
        let count = |values: usize| {
            let is_allowed = is_cell || self.values.add(values);
            if is_allowed { Ok(()) } else { Err(Diagnostic::new(Code::OverLimit, too_many_values())) }
        };
        count(1)?;
        let mut table = Table { entries: Vec::new(), line: self.line };
        for attribute in start.attributes() {
            let attribute = attribute.map_err(not_xml)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(not_xml)?;
            count(1)?;
            if self.values.keeps() {
                table.set(attribute.key.0, Node::Text(value.into_owned()));
            }
        }
        table.entries.shrink_to_fit();
        self.open.push(Element {
            tag: start.local_name().into_inner().to_owned(),
            table,
            ..Element::default()
        });
        Ok(())
    }

    fn close(&mut self) {
        let Some(child) = self.open.pop() else { return };
        match self.open.last_mut() {
            Some(parent) if self.values.keeps() => attach(parent, child),
            Some(_) => {}
            None => self.root = Some(child),
        }
    }
}

/// Puts a finished element where the JSON format would have it. Unknown elements are skipped, as in Tiled.
fn attach(parent: &mut Element, child: Element) {
    let Element { tag, mut table, text, gids } = child;
    let into = &mut parent.table;
    let mut rename = |table: &mut Table, from: &str, to: &str| {
        if let Some(value) = table.take(from) {
            into.set(to, value);
        }
    };
    match (parent.tag.as_str(), tag.as_str()) {
        ("property" | "item", "properties") => rename(&mut table, "items", "members"),
        (_, "properties") => rename(&mut table, "items", "properties"),
        ("properties" | "objecttype", "property") | ("property" | "item", "item") => {
            // Multi-line strings are element text.
            if !text.is_empty() && !table.has("value") {
                table.set("value", Node::Text(text));
            }
            into.push(if parent.tag == "objecttype" { "properties" } else { "items" }, Node::Table(table));
        }
        ("objecttypes", "objecttype") => into.push("items", Node::Table(table)),
        ("map", "tileset") => into.push("tilesets", Node::Table(table)),
        ("map" | "group", "editorsettings") => {}
        ("map" | "group", _) => {
            table.take("type");
            if tag == "imagelayer" && !table.has("offsetx") {
                for (old, new) in [("x", "offsetx"), ("y", "offsety")] {
                    if let Some(value) = table.take(old) {
                        table.set(new, value);
                    }
                }
            }
            table.set("type", Node::Text(if tag == "layer" { "tilelayer".into() } else { tag }));
            into.push("layers", Node::Table(table));
        }
        (_, "data") => {
            for key in ["encoding", "compression", "chunks"] {
                rename(&mut table, key, key);
            }
            into.set("data", cell_data(text, gids));
        }
        ("data", "chunk") => {
            table.set("data", cell_data(text, gids));
            into.push("chunks", Node::Table(table));
        }
        (_, "image") => {
            let keys = [("source", "image"), ("width", "imagewidth"), ("height", "imageheight")];
            for (from, to) in keys.into_iter().chain([("trans", "transparentcolor"), ("data", "imagedata")]) {
                rename(&mut table, from, to);
            }
        }
        ("tileset", "tile") => into.push("tiles", Node::Table(table)),
        ("tile", "animation") => rename(&mut table, "frames", "animation"),
        ("animation", "frame") => into.push("frames", Node::Table(table)),
        ("objectgroup", "object") => into.push("objects", Node::Table(table)),
        ("object", "ellipse" | "capsule" | "point") => into.set(&tag, Node::Bool(true)),
        ("object", "polygon" | "polyline") => {
            into.set(&tag, table.take("points").unwrap_or(Node::List(Vec::new())))
        }
        ("object", "text") => {
            table.set("text", Node::Text(text));
            into.set("text", Node::Table(table));
        }
        ("tileset", "tileoffset") | ("tile", "objectgroup") | ("template", "tileset" | "object") => {
            into.set(&tag, Node::Table(table));
        }
        _ => {}
    }
}

fn cell_data(text: String, gids: Vec<u32>) -> Node {
    if gids.is_empty() { Node::Text(text) } else { Node::Gids(gids.into()) }
}
