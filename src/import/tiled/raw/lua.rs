//! A Lua table of plain values to the raw tree. It is read as data: nothing in it is ever run.
//!
//! The crates for this build a whole tree before a limit can apply, at many times the memory for tile data.

use super::{Node, Table, too_many_values};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::import::limits;
use crate::import::value_count::ValueCount;

struct LuaParser<'a> {
    rest: &'a str,
    line: u32,
    values: &'a ValueCount,
}

pub(in crate::import::tiled) fn is_lua(text: &str) -> bool {
    ["return", "--"].iter().any(|start| text.trim_start().starts_with(start))
}

pub(super) fn parse(text: &str, values: &ValueCount) -> Result<Node> {
    let mut parser = LuaParser { rest: text, line: 1, values };
    parser.file().map_err(|error| error.on_line(parser.line as usize))
}

fn over_limit(message: String) -> Diagnostic {
    Diagnostic::new(Code::OverLimit, message)
}

impl<'a> LuaParser<'a> {
    fn file(&mut self) -> Result<Node> {
        self.require("return")?;
        let root = self.value(0, false)?;
        self.eat(";");
        self.skip_blanks();
        if self.rest.is_empty() { Ok(root) } else { Err(self.unexpected("the end of the file")) }
    }

    fn value(&mut self, depth: usize, is_tile_data: bool) -> Result<Node> {
        if self.eat("{") {
            return self.table(depth + 1, is_tile_data);
        }
        if self.rest.starts_with(['"', '\'']) {
            return self.string().map(Node::Text);
        }
        let word = self.peek_while(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+'));
        let node = match word {
            "true" => Node::Bool(true),
            "false" => Node::Bool(false),
            "nil" => Node::Absent,
            _ => Node::Number(word.parse().map_err(|_| self.unexpected("a number, a string or a table"))?),
        };
        self.advance(word.len());
        Ok(node)
    }

    fn table(&mut self, depth: usize, is_tile_data: bool) -> Result<Node> {
        if depth > limits::NESTING {
            return Err(over_limit(format!("nested more than {} levels deep", limits::NESTING)));
        }
        let mut table = Table { entries: Vec::new(), line: self.line };
        let mut items = Vec::new();
        let mut gids = Vec::new();
        while !self.eat("}") {
            let key = self.key()?;
            let value = self.value(depth, key.as_deref() == Some("data"))?;
            match (key, value) {
                (None, Node::Number(gid))
                    if is_tile_data && items.is_empty() && f64::from(gid as u32) == gid =>
                {
                    if gids.len() as u64 >= limits::LAYER_CELLS {
                        return Err(over_limit(format!(
                            "more than {} cells in one layer",
                            limits::LAYER_CELLS
                        )));
                    }
                    gids.push(gid as u32);
                }
                _ if !self.values.add(1) => return Err(over_limit(too_many_values())),
                _ if !self.values.keeps() => {}
                (Some(key), value) => table.entries.push((key, value)),
                (None, value) => items.push(value),
            }
            if !self.eat(",") && !self.eat(";") && !self.rest.starts_with('}') {
                return Err(self.unexpected("`,` or `}`"));
            }
        }
        match (gids.is_empty(), items.is_empty(), table.entries.is_empty()) {
            (true, true, _) => Ok(Node::Table(table)),
            (true, false, true) => Ok(Node::List(items)),
            (false, true, true) => Ok(Node::Gids(gids.into())),
            (false, ..) => Err(Diagnostic::new(
                Code::BadTileData,
                "the data that ends here holds something that is not a gid",
            )),
            (true, ..) => Err(Diagnostic::new(
                Code::BadSyntax,
                "the table that ends here has both named and unnamed values",
            )),
        }
    }

    /// `name =` or `["name"] =`, if one is next.
    fn key(&mut self) -> Result<Option<String>> {
        if self.eat("[") {
            self.skip_blanks();
            let key = self.string()?;
            self.require("]")?;
            self.require("=")?;
            return Ok(Some(key));
        }
        let name = self.peek_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if name.is_empty() || !self.rest[name.len()..].trim_start().starts_with('=') {
            return Ok(None);
        }
        self.advance(name.len());
        self.require("=")?;
        Ok(Some(name.to_owned()))
    }

    fn string(&mut self) -> Result<String> {
        let mut characters = self.rest.char_indices();
        let Some((_, quote @ ('"' | '\''))) = characters.next() else {
            return Err(self.unexpected("a string"));
        };
        let mut text = String::new();
        while let Some((at, character)) = characters.next() {
            if character == quote {
                self.advance(at + 1);
                return Ok(text);
            }
            let escaped = if character == '\\' { characters.next() } else { None };
            match escaped.map(|(_, escaped)| escaped) {
                None => text.push(character),
                Some('n') => text.push('\n'),
                Some('r') => text.push('\r'),
                Some('t') => text.push('\t'),
                Some(same @ ('\\' | '"' | '\'')) => text.push(same),
                // Tiled writes no other escape, but its old versions left the backslashes of a path bare.
                Some(other) => text.extend(['\\', other]),
            }
        }
        Err(Diagnostic::new(Code::BadSyntax, "the file ends too early: this string is never closed"))
    }

    fn skip_blanks(&mut self) {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            let Some(comment) = self.rest.strip_prefix("--") else { return };
            let end = if comment.starts_with("[[") { "]]" } else { "\n" };
            self.advance(self.rest.find(end).map_or(self.rest.len(), |at| at + end.len()));
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks();
        let is_next = self.rest.starts_with(token);
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    fn require(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn peek_while(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        &self.rest[..self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len())]
    }

    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.matches('\n').count() as u32;
        self.rest = rest;
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let message = match self.rest.lines().next() {
            None => format!("the file ends too early: expected {wanted}"),
            Some(found) => format!(
                "expected {wanted}, found {}; a Lua map is read as data, and never run",
                quoted(found)
            ),
        };
        Diagnostic::new(Code::BadSyntax, message)
    }
}
