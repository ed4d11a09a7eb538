//! The user's own rules, and how they combine with the proposed ones.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Subject;
use super::names::{plain, same};
use super::{Category, Rule};
use crate::diagnostic::{Code, Diagnostic, Severity, counted, quoted};
use crate::map::{Map, Room};

/// Proposals are never stored, so one settings file can serve maps whose layers differ.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rulebook {
    /// These come before every proposal.
    pub rules: Vec<Rule>,
    pub changes: Vec<Change>,
    /// By layer name.
    pub categories: BTreeMap<String, Category>,
}

/// A proposal that the user has changed or, with no `now`, removed. A changed one keeps its place in the order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    pub proposed: Rule,
    pub now: Option<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    User(Box<Rule>),
    /// The rule as it was proposed.
    Proposed(Box<Rule>),
}

/// It names rules by what they are and not by their place, so it still holds once the rulebook has changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RuleEdit {
    Add(Rule),
    /// Ahead of the rest, and in this order.
    AddAll(Vec<Rule>),
    /// `None` removes it.
    Replace(Origin, Option<Rule>),
    TryEarlier(Rule),
    RestoreProposals,
    /// Only the values that are given, for the layer of this name.
    SetInCategory(String, Category),
    ResetCategory(String),
}

/// A rule in force on one map.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ActiveRule {
    pub rule: Rule,
    pub why: String,
    pub origin: Origin,
    /// In a world, the one room that it is for.
    pub room: Option<usize>,
    pub cells: usize,
    pub objects: usize,
}

impl ActiveRule {
    /// Whether the subject is in the room that the rule is for.
    pub(crate) fn reaches(&self, subject: &Subject<'_>) -> bool {
        self.room.is_none() || subject.layer.is_none_or(|layer| layer.room == self.room)
    }

    /// It is the user's own, or a proposal that they have changed.
    pub(crate) fn is_the_users(&self) -> bool {
        !matches!(&self.origin, Origin::Proposed(proposed) if **proposed == self.rule)
    }

    /// Says so if the user's own rule matches nothing. It may be meant for another map that shares the
    /// settings file, so that is a warning only when a name in it looks misspelt.
    pub(crate) fn idleness(&self, map: &Map) -> Option<Diagnostic> {
        if self.cells + self.objects > 0 || !matches!(self.origin, Origin::User(_)) {
            return None;
        }
        let near_miss = |wanted: &Option<String>, known: Vec<&String>| {
            let wanted = wanted.as_ref().filter(|wanted| !known.iter().any(|name| same(name, wanted)))?;
            known
                .into_iter()
                .find(|name| is_a_slip_from(&plain(name), &plain(wanted)))
                .map(|name| quoted(name))
        };
        let layer = near_miss(&self.rule.layer, map.layers.iter().map(|layer| &layer.name).collect());
        let message = format!("the rule for {} matches nothing in this map", self.rule.conditions());
        Some(
            match layer
                .or_else(|| near_miss(&self.rule.tileset, map.tilesets.iter().map(|set| &set.name).collect()))
            {
                Some(name) => {
                    Diagnostic::new(Code::IdleRule, format!("{message}; the nearest name is {name}"))
                }
                None => Diagnostic::new(Code::IdleRule, message).with_severity(Severity::Note),
            },
        )
    }

    /// A proposal that earlier rules leave nothing to do is not worth the user's attention.
    pub(crate) fn is_worth_showing(&self) -> bool {
        self.cells + self.objects > 0 || self.is_the_users()
    }
}

/// A name with a word or a number more is rather another layer, which some levels lack.
fn is_a_slip_from(name: &str, wanted: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let is_near = strsim::normalized_damerau_levenshtein(name, wanted) >= 0.7;
    is_near && strsim::damerau_levenshtein(name, wanted) <= 2 && letters(name) != letters(wanted)
}

impl Rulebook {
    pub(crate) fn in_force(
        &self,
        map_name: &str,
        map: &Map,
        proposals: &[(Rule, String)],
    ) -> Vec<ActiveRule> {
        let own = self
            .rules
            .iter()
            .map(|rule| (rule.clone(), "Your own rule.", Origin::User(Box::new(rule.clone()))));
        let proposed = proposals.iter().filter_map(|(rule, why)| {
            let origin = Origin::Proposed(Box::new(rule.clone()));
            // A change that was made to a map alone holds for it in its world too.
            let is_of_it = |change: &&Change| {
                change.proposed == *rule || change.proposed == Rule { map: None, ..rule.clone() }
            };
            match self.changes.iter().find(is_of_it) {
                Some(change) => {
                    let now = change.now.clone()?;
                    let map = now.map.clone().or(rule.map.clone());
                    Some((Rule { map, ..now }, "A proposal that you changed.", origin))
                }
                None => Some((rule.clone(), why.as_str(), origin)),
            }
        });
        let in_each_room = |(rule, why, origin): (Rule, &str, Origin)| {
            let rooms = rooms_for(&rule, &origin, map_name, map);
            let active = ActiveRule { rule, why: why.to_owned(), origin, room: None, cells: 0, objects: 0 };
            rooms.into_iter().map(move |room| ActiveRule { room, ..active.clone() })
        };
        own.chain(proposed).flat_map(in_each_room).collect()
    }

    pub(crate) fn apply(&mut self, edit: &RuleEdit) {
        match edit {
            RuleEdit::Add(rule) => self.add(rule.clone()),
            RuleEdit::AddAll(rules) => {
                for rule in rules.iter().rev() {
                    self.add(rule.clone());
                }
            }
            RuleEdit::Replace(origin, now) => self.replace(origin, now.clone()),
            RuleEdit::TryEarlier(moved) => {
                if let Some(at @ 1..) = self.rules.iter().position(|rule| rule == moved) {
                    self.rules.swap(at - 1, at);
                }
            }
            RuleEdit::RestoreProposals => self.changes.clear(),
            RuleEdit::SetInCategory(layer, values) => {
                let category = self.categories.entry(layer.clone()).or_default();
                *category = values.or(*category);
            }
            RuleEdit::ResetCategory(layer) => {
                self.categories.remove(layer);
            }
        }
    }

    /// Puts a rule first, in place of any that picks out the same things.
    pub(crate) fn add(&mut self, rule: Rule) {
        self.rules.retain(|old| !old.has_same_conditions(&rule));
        self.rules.insert(0, rule);
    }

    /// `None` removes it.
    pub(crate) fn replace(&mut self, origin: &Origin, now: Option<Rule>) {
        match origin {
            Origin::User(old) => match (self.rules.iter().position(|rule| rule == &**old), now) {
                (Some(at), Some(now)) => self.rules[at] = now,
                (Some(at), None) => {
                    self.rules.remove(at);
                }
                (None, Some(now)) => self.add(now),
                (None, None) => {}
            },
            Origin::Proposed(proposed) => {
                self.changes.retain(|change| change.proposed != **proposed);
                if now.as_ref() != Some(proposed) {
                    self.changes.push(Change { proposed: (**proposed).clone(), now });
                }
            }
        }
    }
}

/// `None` stands for the whole map. A proposal is for one room, and the user's rule for every room of the file that it names.
fn rooms_for(rule: &Rule, origin: &Origin, map_name: &str, map: &Map) -> Vec<Option<usize>> {
    let Some(name) = &rule.map else { return vec![None] };
    let is_meant = |room: &Room| match (&room.file, origin) {
        (None, _) => false,
        (Some(file), Origin::User(_)) => file.ends_with(name) || room.name == *name,
        (Some(_), Origin::Proposed(_)) => room.name == *name,
    };
    let meant = map.rooms.iter().enumerate().filter(|(_, room)| is_meant(room));
    let rooms: Vec<Option<usize>> = meant.map(|(at, _)| Some(at)).collect();
    if rooms.is_empty() && name == map_name { vec![None] } else { rooms }
}

/// `341 cells and 2 objects`.
pub(crate) fn matched(cells: usize, objects: usize) -> String {
    match (cells, objects) {
        (0, 0) => "no match".to_owned(),
        (_, 0) => counted(cells, "cell"),
        (0, _) => counted(objects, "object"),
        _ => format!("{} and {}", counted(cells, "cell"), counted(objects, "object")),
    }
}

#[cfg(test)]
mod tests {
    use super::is_a_slip_from;

    #[test]
    fn a_name_with_a_word_or_a_number_more_is_no_slip() {
        assert!(is_a_slip_from("ground", "gruond"));
        assert!(!is_a_slip_from("platformcollisions", "platformcollisionsart"));
        assert!(!is_a_slip_from("walls1", "walls2"));
    }
}
