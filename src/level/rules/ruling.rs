//! What the rules, taken in order, make of one subject.

use rustc_hash::FxHashMap;

use super::names::plain;
use super::{ActiveRule, Role, Subject};
use crate::physics::Mechanism;
use crate::physics::{Kind, Kinds};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ruling {
    pub kinds: Kinds,
    /// The rule that settled it.
    pub deciding: Option<usize>,
    /// Every rule that had an effect.
    pub applied: Vec<usize>,
    pub mechanism: Option<Arc<Mechanism>>,
    /// It is the line that something travels along.
    pub is_a_path: bool,
    /// It seems to move or to act in a way that is not understood, so the game may not have it where the map does.
    pub is_unread: bool,
}

impl Ruling {
    /// Whether a rule of the user's had a say in what it is.
    pub(crate) fn is_the_users(&self, rules: &[ActiveRule]) -> bool {
        self.applied
            .iter()
            .any(|rule| rules[*rule].is_the_users() && rules[*rule].rule.kind != Role::Unchanged)
    }
}

/// Ten thousand coins may each have a name, and so a rule, of their own. None is tried on the others.
pub(crate) struct RuleIndex {
    /// Those that ask for no name and no class.
    general: Vec<usize>,
    by_plain_word: FxHashMap<String, Vec<usize>>,
}

impl RuleIndex {
    pub(crate) fn of(rules: &[ActiveRule]) -> Self {
        let mut index = Self { general: Vec::new(), by_plain_word: FxHashMap::default() };
        for (at, active) in rules.iter().enumerate() {
            match active.rule.name.as_ref().or(active.rule.class.as_ref()) {
                Some(word) => index.by_plain_word.entry(plain(word)).or_default().push(at),
                None => index.general.push(at),
            }
        }
        index
    }

    /// The rules that may match, in their order.
    pub(crate) fn candidates(&self, subject: &Subject<'_>) -> Vec<usize> {
        let words = subject.classes().chain([subject.name]);
        let by_word = words.filter_map(|word| self.by_plain_word.get(&plain(word))).flatten();
        let mut candidates: Vec<usize> = self.general.iter().chain(by_word).copied().collect();
        candidates.sort();
        candidates.dedup();
        candidates
    }
}

/// The first match decides, with two exceptions that let the search go on: `hazard` adds to whatever else a
/// thing is, and `not_solid` only bars later rules from making it solid. With `specific_only`, layer-wide rules are passed over.
pub(crate) fn ruling_on(
    rules: &[ActiveRule],
    candidates: impl IntoIterator<Item = usize>,
    subject: &Subject<'_>,
    specific_only: bool,
) -> Ruling {
    let mut ruling = Ruling::default();
    let mut may_be_solid = true;
    for index in candidates.into_iter().filter(|index| rules[*index].reaches(subject)) {
        let rule = &rules[index].rule;
        let is_hazard = ruling.kinds.has(Kind::Hazard);
        let is_open = match (rule.kind, ruling.deciding) {
            (Role::Hazard, _) => {
                !is_hazard && ruling.deciding.is_none_or(|_| ruling.kinds.meets(Kinds::COLLIDERS))
            }
            (Role::Unchanged, _) | (_, Some(_)) => false,
            (Role::NotSolid, None) => may_be_solid,
            // The most specific evidence wins: spikes on a solid layer are spikes, unless they are marked solid too.
            (Role::Solid, None) => may_be_solid && (!is_hazard || rule.is_specific()),
            (Role::OneWay | Role::Slope | Role::Ladder, None) => !is_hazard || rule.is_specific(),
            (_, None) => !is_hazard,
        };
        if !is_open || (specific_only && !rule.is_specific()) || !rule.matches(subject) {
            continue;
        }
        ruling.applied.push(index);
        ruling.kinds = rule.kind.kind().map_or(ruling.kinds, |kind| ruling.kinds.with(kind));
        match rule.kind {
            Role::Hazard => {}
            Role::NotSolid => may_be_solid = false,
            _ => ruling.deciding = Some(index),
        }
    }
    ruling
}
