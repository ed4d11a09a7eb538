//! Rules that have yet to be put in order.

use std::collections::BTreeSet;

use super::draft::predicate;
use crate::level::rules::marks::Rank;
use crate::level::rules::{Reading, Role, Rule};

/// Each with the reason for it.
pub(super) type Ranked = Vec<(Rank, Rule, String)>;

pub(super) fn in_order(mut ranked: Ranked) -> Vec<(Rule, String)> {
    ranked.sort_by_key(|(rank, ..)| *rank);
    let mut seen = BTreeSet::new();
    ranked.retain(|(_, rule, _)| seen.insert(identity_of(rule)));
    ranked.into_iter().map(|(_, rule, why)| (rule, why)).collect()
}

/// The same for equal rules. A rule holds floats, and so cannot be a key itself.
pub(super) fn identity_of(rule: &Rule) -> String {
    serde_json::to_string(rule).unwrap_or_default()
}

pub(super) fn reason_for_a_mark(rule: &Rule) -> String {
    format!(
        "That {} is a usual mark for {}.",
        if rule.property.is_some() { "property" } else { "word" },
        rule.kind.word()
    )
}

/// One reading for each kind that the things in this rule might be.
pub(super) fn readings_of(rule: &Rule, kinds: &[Role]) -> Vec<Reading> {
    let reading = |kind: &Role| Reading {
        label: format!("Each {}", predicate(*kind)),
        rules: vec![Rule { kind: *kind, ..rule.clone() }],
        exceptions: Vec::new(),
    };
    kinds.iter().map(reading).collect()
}
