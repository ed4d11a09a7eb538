//! Rules that have yet to be put in order, and those that marks give whatever the ground is.

use std::collections::BTreeSet;

use glam::Vec2;

use super::layer_survey::{LayerSurvey, Surveyed};
use crate::geom::Aabb;
use crate::level::ramp::as_ramp;
use crate::level::rules::marks::Rank;
use crate::level::rules::{AppliesTo, Role, Rule};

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
    match rule.kind {
        Role::NotSolid => "An explicit false wins over a solid layer.".to_owned(),
        Role::Decoration => "It is named as a path, which is not a collider.".to_owned(),
        kind if rule.property.is_some() => format!("That property is a usual mark for {}.", kind.word()),
        kind => format!("That word is a usual mark for {}.", kind.word()),
    }
}

/// For all marks but those of solidity and those that `is_claimed`, and last for the objects that have none.
pub(super) fn of_other_marks(
    surveys: &[LayerSurvey<'_>],
    is_in_play: impl Fn(&LayerSurvey<'_>) -> bool,
    is_claimed: impl Fn(&Rule) -> bool,
) -> Ranked {
    let names_where = |holds: &dyn Fn(&LayerSurvey<'_>) -> bool| {
        let names: BTreeSet<&String> =
            surveys.iter().filter(|survey| holds(survey)).map(|survey| &survey.layer.name).collect();
        names.into_iter().cloned().collect::<Vec<String>>()
    };
    let mut ranked = Ranked::new();
    for (rank, rule) in
        surveys.iter().flat_map(|survey| &survey.marks).filter(|(_, rule)| rule.kind != Role::Solid)
    {
        let has_it = |survey: &LayerSurvey<'_>| survey.marks.iter().any(|(_, mark)| mark == rule);
        let except_layers = match rule.kind {
            Role::OneWay if is_claimed(rule) => continue,
            Role::OneWay | Role::Slope => {
                names_where(&|survey| survey.is_tiles() && !is_in_play(survey) && has_it(survey))
            }
            Role::Spawn => names_where(&|survey| survey.is_for_others() && has_it(survey)),
            _ => Vec::new(),
        };
        ranked.push((*rank, Rule { except_layers, ..rule.clone() }, reason_for_a_mark(rule)));
    }
    // Beside values, an object with no class is a loose tile of the art.
    let has_values = surveys.iter().any(LayerSurvey::is_of_values);
    let is_art = |survey: &LayerSurvey<'_>| {
        survey.is_backdrop || (has_values && survey.things.iter().all(|thing| thing.subject.class.is_empty()))
    };
    if surveys.iter().any(|survey| !survey.is_tiles() && !is_art(survey)) {
        let except_layers = names_where(&|survey| !survey.is_tiles() && is_art(survey));
        let rule =
            Rule { on: Some(AppliesTo::Objects), named: true, except_layers, ..Rule::new(Role::Trigger) };
        ranked.push((Rank::Rest, rule, "They are reported when touched, and never block.".to_owned()));
    }
    ranked
}

/// For a layer that has tiles marked solid.
pub(super) fn of_ramps(survey: &LayerSurvey<'_>) -> Ranked {
    let cell = Aabb::new(Vec2::ZERO, survey.layer.cell_size);
    let is_a_ramp = |thing: &&Surveyed<'_>| {
        if thing.packed.is_none() || thing.role.is_some() {
            return false;
        }
        let Some(tile) = thing.subject.tile else {
            return false;
        };
        let cell_from_tile = survey.map.cell_from_tile(survey.layer, tile);
        thing
            .subject
            .shapes()
            .iter()
            .any(|drawn| as_ramp(&drawn.shape().transformed(&cell_from_tile), cell, true).is_some())
    };
    let rules = survey.rules_by_id(Role::Slope, survey.things.iter().filter(is_a_ramp));
    let why = "They have ramp-shaped polygons, and lie among solid tiles.";
    rules.into_iter().map(|rule| (Rank::WholeLayer, rule, why.to_owned())).collect()
}
