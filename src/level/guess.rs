//! Whether what collides was stated or only guessed, and what is said of a guess.

use super::Level;
use super::questions::subjects;
use super::rules::names::same;
use super::rules::{ActiveRule, Doubt, Role, Rulebook, Ruling, Subject};
use super::{MapFile, rules::Proposal};
use crate::diagnostic::{Code, Diagnostic, Severity, counted};
use crate::map::Marking;
use crate::physics::Kinds;

const MOST_TOLD: usize = 2;

impl MapFile {
    /// Once the user has said what is solid here, nothing is taken for want of ground.
    pub(super) fn proposal_beside(&self, rulebook: &Rulebook) -> Proposal {
        if !self.proposal.has_stopgaps() {
            return self.proposal.clone();
        }
        let map = &self.map;
        let own = rulebook.in_force(&self.name(), map, &[]);
        let is_solid = |subject: Subject<'_>| {
            let first = own.iter().find(|active| active.reaches(&subject) && active.rule.matches(&subject));
            first.is_some_and(|active| active.rule.kind == Role::Solid)
        };
        let has_ground = map.layers.iter().zip(&self.censuses).any(|(layer, census)| {
            let tiles = census.keys().filter_map(|packed| map.resolve(*packed));
            let objects = layer.objects().iter().map(|object| Subject::object(map, layer, object));
            tiles.map(|tile| Subject::tile(map, Some(layer), tile)).chain(objects).any(is_solid)
        });
        if has_ground { self.proposal.without_stopgaps() } else { self.proposal.clone() }
    }
}

impl Level {
    fn rulings(&self) -> impl Iterator<Item = (Subject<'_>, &Ruling)> {
        let layers = self.file.map.layers.iter().zip(&self.rulings);
        let all = layers.flat_map(|(layer, rulings)| subjects(&self.file.map, layer, rulings));
        all.map(|(subject, ruling, _)| (subject, ruling))
    }

    /// Whether some of the things in doubt have no rule of the user's, and have not turned out to be mechanisms.
    pub(super) fn is_open(&self, doubt: &Doubt) -> bool {
        let is_changed =
            self.rulebook.changes.iter().any(|change| change.proposed.has_same_conditions(&doubt.about));
        let is_settled = |ruling: &Ruling| {
            ruling.is_the_users(&self.rules) || ruling.is_a_path || ruling.mechanism.is_some()
        };
        !is_changed
            && self.rulings().any(|(subject, ruling)| !is_settled(ruling) && doubt.about.speaks_for(&subject))
    }

    /// The proposals that make something ground.
    fn guessed_rules(&self) -> Vec<&ActiveRule> {
        let ground = self.rulings().filter(|(_, ruling)| ruling.kinds.meets(Kinds::GROUND));
        let mut deciding: Vec<usize> = ground.filter_map(|(_, ruling)| ruling.deciding).collect();
        deciding.sort_unstable();
        deciding.dedup();
        let mut rules: Vec<&ActiveRule> = deciding.into_iter().map(|at| &self.rules[at]).collect();
        rules.retain(|active| !active.is_the_users());
        rules.sort_by_key(|active| std::cmp::Reverse(active.cells + active.objects));
        rules
    }

    /// A `solid` property says what it means, and beside it so does one for a ledge or a slope.
    fn is_stated_by_properties(guessed: &[&ActiveRule]) -> bool {
        let is_the_property =
            |active: &&ActiveRule| active.rule.property.as_ref().is_some_and(|name| same(name, "solid"));
        let is_plain = |active: &&ActiveRule| {
            is_the_property(active) || (active.rule.kind != Role::Solid && active.rule.property.is_some())
        };
        guessed.iter().any(is_the_property) && guessed.iter().all(is_plain)
    }

    /// `None` where the user's rules, a running game, the engine's own files or a `solid` property say what collides.
    pub(super) fn word_of_a_guess(&self) -> Option<Diagnostic> {
        let is_known = self.file.underlay.is_some()
            || self.file.demo.is_some()
            || self.file.map.marking == Marking::Physics;
        let guessed = if is_known { Vec::new() } else { self.guessed_rules() };
        let is_stated = guessed.is_empty() || Self::is_stated_by_properties(&guessed);
        let mut clauses: Vec<String> = self.doubts.iter().map(|doubt| doubt.reason.clone()).collect();
        if clauses.is_empty() && is_stated {
            return None;
        }
        if clauses.is_empty() {
            let clause =
                |active: &&ActiveRule| format!("{} as {}", active.rule.conditions(), active.rule.kind.word());
            clauses = guessed.iter().map(clause).collect();
            clauses[0].insert_str(0, "it takes ");
        }
        let untold = clauses.len().saturating_sub(MOST_TOLD);
        clauses.truncate(MOST_TOLD);
        clauses.extend((untold > 0).then(|| format!("and {}", counted(untold, "other"))));
        let severity =
            if self.doubts.iter().all(|doubt| doubt.is_slight) { Severity::Note } else { Severity::Warning };
        let message = format!("what collides is a guess: {}", clauses.join("; "));
        Some(Diagnostic::new(Code::GuessedCollision, message).with_severity(severity))
    }

    pub(crate) fn guess(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|remark| remark.kind == Code::GuessedCollision)
    }

    /// In an engine's own files, all that is left open is whether an enemy blocks.
    pub(crate) fn is_to_be_confirmed(&self) -> bool {
        self.guess().is_some() && self.file.map.marking != Marking::Physics
    }
}
