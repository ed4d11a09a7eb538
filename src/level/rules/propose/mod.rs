//! Rules proposed from a map's own evidence. Names and marks say what may be the ground, and of those
//! readings the one is taken under which the level can best be played.

mod by_name;
mod by_physics;
mod by_values;
mod claim;
mod job;
mod layer_survey;
mod oddities;
mod playtest;
mod ranked;
mod reading;
mod sections;
mod tracing;

use std::collections::BTreeMap;
use std::ops::Range;

use self::layer_survey::LayerSurvey;
use super::{Doubt, Rule};
use crate::diagnostic::quoted;
use crate::map::{Map, Marking, PackedTile, Room};

#[derive(Clone, Default)]
pub(in crate::level) struct Proposal {
    /// Each rule with the reason for it, in the order they are tried.
    pub rules: Vec<(Rule, String)>,
    pub doubts: Vec<Doubt>,
    /// What was taken, or nearly taken, as the ground only because there was no other.
    stopgaps: Vec<Rule>,
}

impl Proposal {
    /// Adds what was proposed for one map of a world, to hold for that map alone.
    fn add_for(&mut self, room: &Room, mut own: Self) {
        let topics = own.doubts.iter_mut().map(|doubt| &mut doubt.about);
        for rule in own.rules.iter_mut().map(|(rule, _)| rule).chain(topics).chain(&mut own.stopgaps) {
            rule.map = Some(room.name.clone());
        }
        for doubt in &mut own.doubts {
            doubt.reason = format!("in {}, {}", quoted(&room.name), doubt.reason);
        }
        self.rules.append(&mut own.rules);
        self.doubts.append(&mut own.doubts);
        self.stopgaps.append(&mut own.stopgaps);
    }

    pub(in crate::level) fn bare_rules(&self) -> Vec<Rule> {
        self.rules.iter().map(|(rule, _)| rule.clone()).collect()
    }

    pub(in crate::level) fn has_stopgaps(&self) -> bool {
        !self.stopgaps.is_empty()
    }

    /// For a map whose ground the user has named.
    pub(in crate::level) fn without_stopgaps(&self) -> Self {
        let mut rest = self.clone();
        rest.rules.retain(|(rule, _)| !self.stopgaps.contains(rule));
        rest.doubts.retain(|doubt| !self.stopgaps.contains(&doubt.about));
        rest
    }

    /// A recording's proposals if there are any, with today's reason for each that is still proposed.
    pub(in crate::level) fn or_recorded(self, recorded: Option<&[Rule]>) -> Self {
        let Some(recorded) = recorded.filter(|recorded| *recorded != self.bare_rules()) else { return self };
        let reasons: BTreeMap<String, &str> =
            self.rules.iter().map(|(rule, why)| (ranked::identity_of(rule), why.as_str())).collect();
        let with_reason = |rule: &Rule| {
            let why = reasons.get(&ranked::identity_of(rule)).copied();
            (rule.clone(), why.unwrap_or("It was proposed when this run was recorded.").to_owned())
        };
        Self { rules: recorded.iter().map(with_reason).collect(), ..Self::default() }
    }
}

pub(in crate::level) fn propose(map: &Map, censuses: &[BTreeMap<PackedTile, usize>]) -> Proposal {
    let surveys_of = |layers: Range<usize>| -> Vec<LayerSurvey<'_>> {
        let surveys = layers.map(|at| LayerSurvey::of(map, &map.layers[at], &censuses[at]));
        surveys.filter(|survey| survey.count > 0).collect()
    };
    let all_layers = 0..map.layers.len();
    if map.marking == Marking::Physics {
        return by_physics::propose(&surveys_of(all_layers));
    }
    if map.rooms.iter().all(|room| room.own_layers.is_none()) {
        return reading::propose(&surveys_of(all_layers));
    }
    let mut whole = Proposal::default();
    for room in &map.rooms {
        whole.add_for(room, reading::propose(&surveys_of(room.own_layers.clone().unwrap_or_default())));
    }
    whole
}
