//! Which layers each kind of thing is on, and which it looks at.

use std::collections::BTreeMap;

use crate::diagnostic::{listed, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FilterRole {
    Player,
    FreeBody,
    Area,
    Ground,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FilterRow {
    /// Of the first of its things.
    pub name: String,
    pub role: FilterRole,
    pub layer_bits: u32,
    pub mask_bits: u32,
    pub count: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FilterTable {
    /// The player comes first.
    pub rows: Vec<FilterRow>,
    /// By number, from 1.
    pub names: BTreeMap<u32, String>,
}

impl FilterTable {
    /// Things that differ only in the numbers in their names share a row.
    pub(crate) fn new(things: impl Iterator<Item = FilterRow>, names: BTreeMap<u32, String>) -> Self {
        let mut rows = BTreeMap::new();
        for thing in things {
            let stem: String = thing.name.chars().filter(|c| c.is_alphabetic()).collect();
            let key = (thing.role, stem, thing.layer_bits, thing.mask_bits);
            rows.entry(key).and_modify(|row: &mut FilterRow| row.count += 1).or_insert(thing);
        }
        Self { rows: rows.into_values().collect(), names }
    }

    pub(crate) fn numbers_in(bits: u32) -> impl Iterator<Item = u32> {
        (1..=32).filter(move |number| bits & (1 << (number - 1)) != 0)
    }

    /// As ``layer 2 (`World`)`` or `layers 1 and 3`.
    pub(crate) fn layers_in_words(names: &BTreeMap<u32, String>, bits: u32) -> String {
        let in_words = |number: u32| match names.get(&number) {
            Some(name) => format!("{number} ({})", quoted(name)),
            None => number.to_string(),
        };
        let layers: Vec<String> = Self::numbers_in(bits).map(in_words).collect();
        match &layers[..] {
            [] => "no layer".to_owned(),
            [only] => format!("layer {only}"),
            _ => format!("layers {}", listed(&layers)),
        }
    }

    /// A sentence for each of the two that could be stopped by the other or notice it, with whether it is.
    pub(crate) fn verdicts(&self, a: &FilterRow, b: &FilterRow) -> Vec<(bool, String)> {
        let verdicts: Vec<_> =
            [(a, b), (b, a)].into_iter().filter_map(|(own, other)| self.verdict(own, other)).collect();
        let are_both_ground = (false, "Neither moves by itself, so neither is ever stopped.".to_owned());
        if verdicts.is_empty() { vec![are_both_ground] } else { verdicts }
    }

    fn verdict(&self, own: &FilterRow, other: &FilterRow) -> Option<(bool, String)> {
        let [name, others_name] = [own, other].map(|row| quoted(&row.name));
        let [does, does_not] = match (own.role, other.role) {
            (FilterRole::Ground, _) | (FilterRole::Player | FilterRole::FreeBody, FilterRole::Area) => {
                return None;
            }
            (FilterRole::Area, _) => ["notices", "does not notice"],
            _ => ["is stopped by", "goes through"],
        };
        let in_words = |bits| Self::layers_in_words(&self.names, bits);
        let shared = own.mask_bits & other.layer_bits;
        Some(match (shared, other.layer_bits) {
            (0, 0) => (false, format!("{name} {does_not} {others_name}, which is on no layer.")),
            (0, layers) => (
                false,
                format!(
                    "{name} {does_not} {others_name}: its mask has {}, and that is on {}. Add that to its mask.",
                    in_words(own.mask_bits),
                    in_words(layers)
                ),
            ),
            _ => (true, format!("{name} {does} {others_name}, by {}.", in_words(shared))),
        })
    }
}
