//! Ways to damage a file at random, for the tests of every reader.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;

use crate::files::{Disk, Files, Memory};

pub(super) const NUMBERS: [&str; 14] = [
    "0",
    "-1",
    "1",
    "0.0001",
    "7.5",
    "360",
    "32768",
    "99999999",
    "-99999999",
    "4294967295",
    "1e38",
    "1e999",
    "NaN",
    "\"\"",
];

/// Puts `replacement` in place of one of the numbers in `text`.
pub(super) fn with_number(text: &str, which: Index, replacement: &str) -> String {
    let starts: Vec<usize> = (1..text.len())
        .filter(|at| {
            text.as_bytes()[*at].is_ascii_digit() && !text.as_bytes()[at - 1].is_ascii_alphanumeric()
        })
        .collect();
    if starts.is_empty() {
        return text.to_owned();
    }
    let start = *which.get(&starts);
    let length = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    [&text[..start], replacement, &text[start + length..]].concat()
}

#[derive(Clone, Debug)]
pub(super) enum Damage {
    Numbers(Vec<(Index, &'static str)>),
    Splice { at: Index, removed: usize, added: Vec<u8> },
    LineGone(Index),
    LineMoved { from: Index, to: Index },
    Cut(Index),
}

impl Damage {
    pub(super) fn any() -> impl Strategy<Value = Self> {
        let numbers = prop::collection::vec((any::<Index>(), prop::sample::select(&NUMBERS[..])), 1..4);
        let splice = (any::<Index>(), 0..80_usize, prop::collection::vec(any::<u8>(), 0..3));
        prop_oneof![
            4 => numbers.prop_map(Self::Numbers),
            1 => splice.prop_map(|(at, removed, added)| Self::Splice { at, removed, added }),
            1 => any::<Index>().prop_map(Self::LineGone),
            1 => any::<(Index, Index)>().prop_map(|(from, to)| Self::LineMoved { from, to }),
            1 => any::<Index>().prop_map(Self::Cut),
        ]
    }

    /// The demos' files, with one of them damaged.
    pub(super) fn done_to(&self, name: &str) -> Memory {
        let text = std::fs::read_to_string(Path::new("assets/demo").join(name)).unwrap();
        demo_files().with(name, self.applied_to(&text))
    }

    fn applied_to(&self, text: &str) -> Vec<u8> {
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        match self {
            Self::Numbers(changes) => changes
                .iter()
                .fold(text.to_owned(), |text, (which, number)| with_number(&text, *which, number))
                .into(),
            Self::Splice { at, removed, added } => {
                let at = at.index(text.len());
                [&text.as_bytes()[..at], added, &text.as_bytes()[(at + removed).min(text.len())..]].concat()
            }
            Self::LineGone(which) => {
                lines.remove(which.index(lines.len()));
                lines.concat().into()
            }
            Self::LineMoved { from, to } => {
                let line = lines.remove(from.index(lines.len()));
                lines.insert(to.index(lines.len() + 1), line);
                lines.concat().into()
            }
            Self::Cut(end) => text.as_bytes()[..end.index(text.len())].to_vec(),
        }
    }
}

/// By their paths below `assets/demo`.
pub(super) fn demo_files() -> Memory {
    let folder = Path::new("assets/demo");
    let with = |files: Memory, path: std::path::PathBuf| {
        files.with(path.strip_prefix(folder).unwrap(), std::fs::read(&path).unwrap())
    };
    Disk.files_below(folder).into_iter().fold(Memory::default(), with)
}
