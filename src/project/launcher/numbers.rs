//! Where a script has one of the game's own numbers, from the line that its launcher tells.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::source::{ToldTunable, Tunable, WrittenNumber};

static ASSIGNED_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[^=]*=\s*(-?\d*\.?\d+)\s*(?:[,;#]|--|$)").expect("it is a pattern"));

/// One that is not plainly written there is left out, since no patch could change it.
pub(super) fn located(scripts: &BTreeMap<String, String>, told: Vec<ToldTunable>) -> Vec<Tunable> {
    let locate = |told: ToldTunable| {
        let text = scripts.get(&told.script)?;
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(told.line?.checked_sub(1)?).map(str::len).sum();
        let number = ASSIGNED_NUMBER.captures(lines.next()?)?.get(1)?;
        let bytes = start + number.start()..start + number.end();
        let written = WrittenNumber {
            file: told.script.clone(),
            text: text.as_str().into(),
            bytes,
            around: Default::default(),
        };
        Some(Tunable { told, written, readers: Vec::new() })
    };
    told.into_iter().filter_map(locate).collect()
}
