//! What a change to the rules would do, before it is made.

use std::collections::BTreeSet;

use super::Level;
use super::rules::{ActiveRule, Role, RuleEdit, RuleIndex, Subject, matched, ruling_on};
use crate::map::PackedTile;

#[derive(Default)]
pub(crate) struct RuleEffect {
    /// Each with its layer.
    pub tiles: BTreeSet<(usize, PackedTile)>,
    pub objects: BTreeSet<(usize, usize)>,
    pub cells: usize,
}

impl RuleEffect {
    pub(crate) fn in_words(&self) -> String {
        match (self.cells, self.objects.len()) {
            (0, 0) => "it would change nothing in this level".to_owned(),
            (cells, objects) => format!("it would change {}", matched(cells, objects)),
        }
    }
}

impl Level {
    pub(crate) fn effect_of(&self, edit: &RuleEdit) -> RuleEffect {
        let file = &self.unsketched().file;
        let map = &file.map;
        let mut rulebook = self.rulebook.clone();
        rulebook.apply(edit);
        let proposal = file.proposal_beside(&rulebook).or_recorded(self.recorded_proposals.as_deref());
        let new_rules = rulebook.in_force(&file.name(), map, &proposal.rules);
        let both = [&self.rules, &new_rules].map(|rules| {
            let giving: Vec<&ActiveRule> =
                rules.iter().filter(|active| active.rule.gives_a_mechanism()).collect();
            (rules, RuleIndex::of(rules), giving)
        });
        let changes = |subject: Subject<'_>| {
            let [before, after] = both.each_ref().map(|(rules, index, giving)| {
                let ruling = ruling_on(rules, index.candidates(&subject), &subject, false);
                let form =
                    ruling.deciding.map(|at| &rules[at].rule).filter(|rule| rule.kind.kind().is_some());
                let acting =
                    giving.iter().filter(|active| active.reaches(&subject) && active.rule.matches(&subject));
                let deeds: Vec<_> = acting.map(|active| active.rule.mechanism_values()).collect();
                let is_the_spawn = ruling.deciding.is_some_and(|at| rules[at].rule.kind == Role::Spawn);
                (
                    ruling.kinds,
                    form.and_then(|rule| rule.heights),
                    form.and_then(|rule| rule.side),
                    is_the_spawn,
                    deeds,
                )
            });
            before != after
        };
        let mut effect = RuleEffect::default();
        for (index, (layer, census)) in map.layers.iter().zip(&file.censuses).enumerate() {
            for (packed, count) in census {
                if map.resolve(*packed).is_some_and(|tile| changes(Subject::tile(map, Some(layer), tile))) {
                    effect.tiles.insert((index, *packed));
                    effect.cells += count;
                }
            }
            let objects = layer.objects().iter().enumerate();
            let changed = objects.filter(|(_, object)| changes(Subject::object(map, layer, object)));
            effect.objects.extend(changed.map(|(at, _)| (index, at)));
        }
        effect
    }
}
