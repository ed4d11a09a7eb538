//! GDScript and C#, read as text for the names and numbers at their top level. Nothing is ever run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::files::has_extension;

pub(super) struct SourceCode {
    pub path: PathBuf,
    first_line: usize,
    /// With no comments.
    lines: Vec<String>,
}

/// A constant or a variable of the class, with what it starts as.
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub expression: &'a str,
    pub is_a_float: bool,
    pub line: usize,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests use every pattern")
}

static GDSCRIPT_DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:@.*\s|static\s+)?(?:const|var)\s+(?<name>\w+)\s*(?::\s*(?<type>[\w.]*)\s*)?=\s*(?<value>[^;]*?)\s*(?:;.*|:\s*|:\s*(?:set|get)\b.*)?$",
    )
});

static CSHARP_DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\s*(?:\[.*\]\s*|(?:public|private|protected|internal|static|readonly|const)\s+)+(?<type>float|double|int)\s+(?<name>\w+)\s*(?:\{[^}]*\}\s*)?=\s*(?<value>[^;>]*);",
    )
});

/// The name that follows a keyword at the start of a line, as in `class_name Player`.
pub(super) fn word_after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let mut top_lines = text.lines().filter(|line| line.starts_with(['c', 'e', '@']));
    top_lines.find_map(|line| line.split_whitespace().skip_while(|word| *word != keyword).nth(1))
}

impl SourceCode {
    pub(super) fn new(text: &str, path: &Path, first_line: usize) -> Self {
        let comment = if has_extension(path, &["cs"]) { " //" } else { "#" };
        let code_of = |line: &str| {
            let is_all_comment = line.trim_start().starts_with(comment.trim_start());
            if is_all_comment { "" } else { line.split(comment).next().unwrap_or_default().trim_end() }
                .to_owned()
        };
        Self { path: path.to_owned(), first_line, lines: text.lines().map(code_of).collect() }
    }

    /// Each with its number.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (self.first_line..).zip(self.lines.iter().map(String::as_str))
    }

    pub(super) fn has(&self, text: &str) -> bool {
        self.lines.iter().any(|line| line.contains(text))
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = Declaration<'_>> {
        let pattern =
            if has_extension(&self.path, &["cs"]) { &CSHARP_DECLARATION } else { &GDSCRIPT_DECLARATION };
        self.lines().filter_map(move |(line, text)| {
            let parts = pattern.captures(text)?;
            Some(Declaration {
                name: parts.name("name")?.as_str(),
                expression: parts.name("value")?.as_str(),
                is_a_float: parts
                    .name("type")
                    .is_some_and(|name| matches!(name.as_str(), "float" | "double")),
                line,
            })
        })
    }

    /// A class's name, or a path in quotes.
    pub(super) fn base(&self) -> Option<&str> {
        if has_extension(&self.path, &["cs"]) {
            let heading = self.lines.iter().find(|line| line.contains("class "))?;
            return heading.split_once(':')?.1.split([',', '{']).next().map(str::trim);
        }
        self.lines.iter().find_map(|line| word_after(line, "extends"))
    }
}
