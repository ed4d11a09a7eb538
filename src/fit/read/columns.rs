//! What a log's column names stand for.

use super::fault;
use crate::diagnostic::{Result, quoted};
use crate::physics::Keys;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Frame,
    Time,
    TimeMs,
    Dt,
    DtMs,
    /// With the index of the axis.
    Position(usize),
    Velocity(usize),
    Key(Keys),
    Teleport,
}

/// Games name their actions so, as in `move_left`, `ui_right` and `jumpHeld`. `wall_left` is no key.
const KEY_PREFIXES: [&str; 12] =
    ["", "move", "ui", "key", "keys", "input", "btn", "button", "walk", "go", "player", "p1"];
const KEY_SUFFIXES: [&str; 8] = ["", "key", "held", "pressed", "down", "isdown", "button", "input"];
const OTHER_WORDS_FOR_JUMP: [&str; 2] = ["accept", "space"];

/// Letter case, punctuation and a unit such as `(px)` do not matter.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Column {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match plain(name).as_str() {
            "frame" | "tick" => Self::Frame,
            "time" | "t" | "times" => Self::Time,
            "timems" => Self::TimeMs,
            "dt" | "delta" | "deltatime" | "dts" => Self::Dt,
            "dtms" | "deltams" | "deltatimems" => Self::DtMs,
            "x" | "posx" | "positionx" => Self::Position(0),
            "y" | "posy" | "positiony" => Self::Position(1),
            "vx" | "velx" | "velocityx" => Self::Velocity(0),
            "vy" | "vely" | "velocityy" => Self::Velocity(1),
            "teleport" => Self::Teleport,
            other => match Keys::NAMED.iter().find(|(name, _)| *name == other) {
                Some((_, key)) => Self::Key(*key),
                None => return Self::named(name.split_once(['(', '['])?.0),
            },
        })
    }

    fn of_an_action(name: &str) -> Option<Self> {
        let name = plain(name);
        let rests = KEY_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
        let mut stems = rests.flat_map(|rest| KEY_SUFFIXES.iter().filter_map(|end| rest.strip_suffix(end)));
        stems.find_map(|stem| {
            let word = if OTHER_WORDS_FOR_JUMP.contains(&stem) { "jump" } else { stem };
            Keys::NAMED.iter().find(|(name, _)| *name == word).map(|(_, key)| Self::Key(*key))
        })
    }

    pub(super) fn is_a_number(self) -> bool {
        !matches!(self, Self::Key(_) | Self::Teleport)
    }
}

pub(super) fn has_position<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    let columns: Vec<Column> = names.into_iter().filter_map(Column::named).collect();
    columns.contains(&Column::Position(0)) && columns.contains(&Column::Position(1))
}

/// The names that stand for something, by index and in order. An action counts only for a key that has no column yet.
pub(super) fn known_among(names: &[&str], line: usize) -> Result<Vec<(usize, Column)>> {
    let mut known: Vec<(usize, Column)> = Vec::new();
    for (at, name) in names.iter().enumerate() {
        let Some(column) = Column::named(name) else { continue };
        if let Some((first, _)) = known.iter().find(|(_, other)| *other == column) {
            let twins = format!("{} and {} name the same column", quoted(names[*first]), quoted(name));
            return Err(fault(line, twins));
        }
        known.push((at, column));
    }
    for (at, name) in names.iter().enumerate() {
        let is_new = |column: &Column| known.iter().all(|(_, other)| other != column);
        if let Some(column) = Column::of_an_action(name).filter(is_new) {
            known.push((at, column));
        }
    }
    known.sort_by_key(|(at, _)| *at);
    Ok(known)
}
