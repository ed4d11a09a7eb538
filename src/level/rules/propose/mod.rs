//! Rules proposed from a map's own evidence: first its names and marks, and then how its layers lie on each other.

mod by_name;
mod by_physics;
mod by_values;
mod draft;
mod ground;
mod job;
mod ledges;
mod leftovers;
mod ranked;
mod relief;
mod survey;
mod tracing;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use self::draft::Draft;
use self::ranked::Ranked;
use self::survey::LayerSurvey;
use super::marks::Rank;
use super::names::same;
use super::{AppliesTo, Doubt, Role, Rule};
use crate::diagnostic::quoted;
use crate::map::{Map, Marking, PackedTile, Room};

const MOST_LAYERS_WEIGHED: usize = 200;

#[derive(Clone, Default)]
pub(in crate::level) struct Proposal {
    /// Each rule with the reason for it, in the order they are tried.
    pub rules: Vec<(Rule, String)>,
    pub doubts: Vec<Doubt>,
}

impl Proposal {
    fn of((rules, doubts): (Ranked, Vec<Doubt>)) -> Self {
        Self { rules: ranked::in_order(rules), doubts }
    }

    /// Adds what was proposed for one map of a world, to hold for that map alone.
    fn add_for(&mut self, room: &Room, mut own: Self) {
        let readings = own.doubts.iter_mut().flat_map(|doubt| &mut doubt.readings);
        let of_readings =
            readings.flat_map(|reading| reading.rules.iter_mut().chain(&mut reading.exceptions));
        for rule in own.rules.iter_mut().map(|(rule, _)| rule).chain(of_readings) {
            rule.map = Some(room.name.clone());
        }
        for doubt in &mut own.doubts {
            doubt.message = format!("in {}, {}", quoted(&room.name), doubt.message);
        }
        self.rules.append(&mut own.rules);
        self.doubts.append(&mut own.doubts);
    }

    pub(in crate::level) fn bare_rules(&self) -> Vec<Rule> {
        self.rules.iter().map(|(rule, _)| rule.clone()).collect()
    }

    /// A recording's proposals if there are any, with today's reason for each that is still proposed.
    pub(in crate::level) fn as_recorded(&self, recorded: Option<&[Rule]>) -> Self {
        let Some(recorded) = recorded.filter(|recorded| *recorded != self.bare_rules()) else {
            return self.clone();
        };
        let reasons: BTreeMap<String, &str> =
            self.rules.iter().map(|(rule, why)| (ranked::identity_of(rule), why.as_str())).collect();
        let with_reason = |rule: &Rule| {
            let why = reasons.get(&ranked::identity_of(rule)).copied();
            (rule.clone(), why.unwrap_or("It was proposed when this run was recorded.").to_owned())
        };
        Self { rules: recorded.iter().map(with_reason).collect(), doubts: Vec::new() }
    }
}

pub(in crate::level) fn propose(map: &Map, censuses: &[BTreeMap<PackedTile, usize>]) -> Proposal {
    let surveys_of = |layers: Range<usize>| -> Vec<LayerSurvey<'_>> {
        let surveys = layers.map(|at| LayerSurvey::of(map, &map.layers[at], &censuses[at]));
        surveys.filter(|survey| survey.count > 0).collect()
    };
    let all_layers = 0..map.layers.len();
    match map.marking {
        Marking::Physics => Proposal::of(by_physics::propose(&surveys_of(all_layers))),
        Marking::Values if map.tilesets.iter().any(|tileset| tileset.is_of_values) => {
            Proposal::of(by_values::propose(&surveys_of(all_layers)))
        }
        _ if map.rooms.iter().all(|room| room.own_layers.is_none()) => by_convention(&surveys_of(all_layers)),
        _ => {
            let mut whole = Proposal::default();
            for room in &map.rooms {
                whole.add_for(room, by_convention(&surveys_of(room.own_layers.clone().unwrap_or_default())));
            }
            whole
        }
    }
}

fn by_convention(surveys: &[LayerSurvey<'_>]) -> Proposal {
    let mut draft =
        Draft::new(surveys, surveys.iter().map(|survey| by_name::verdict_on(survey, surveys)).collect());
    // Layers are weighed in pairs, which a map of this many has no time for.
    if surveys.len() <= MOST_LAYERS_WEIGHED {
        tracing::find_unnamed_tracings(&mut draft);
        tracing::set_art_aside(&mut draft);
        tracing::set_hazard_art_aside(&mut draft);
        ground::drop_what_buries(&mut draft);
    }
    ground::find_unnamed_ground(&mut draft);
    if surveys.len() <= MOST_LAYERS_WEIGHED {
        ground::add_to_scant_ground(&mut draft);
        ledges::find_ledges(&mut draft);
        leftovers::question_the_rest(&mut draft);
    }
    Proposal { rules: rules_of(&draft), doubts: draft.doubts }
}

fn rules_of(draft: &Draft<'_>) -> Vec<(Rule, String)> {
    let verdicts = draft.verdicts.iter().flatten();
    let mut ranked: Ranked =
        verdicts.map(|verdict| (verdict.rank, verdict.rule.clone(), verdict.why.clone())).collect();
    ranked.extend(draft.exceptions.iter().map(|(rule, why)| (Rank::Path, rule.clone(), why.clone())));
    add_ramp_rules(draft, &mut ranked);
    add_mark_rules(draft, &mut ranked);

    let object_layers = || draft.surveys.iter().filter(|survey| !survey.is_tiles());
    if object_layers().any(|survey| !survey.is_backdrop) {
        let except_layers = distinct_names(object_layers().filter(|survey| survey.is_backdrop));
        let rule =
            Rule { on: Some(AppliesTo::Objects), named: true, except_layers, ..Rule::new(Role::Trigger) };
        ranked.push((Rank::Rest, rule, "They are reported when touched, and never block.".to_owned()));
    }
    ranked::in_order(ranked)
}

fn add_ramp_rules(draft: &Draft<'_>, ranked: &mut Ranked) {
    for (_, survey) in draft
        .layers()
        .filter(|(at, survey)| survey.marked_solid > 0 && !survey.is_backdrop && draft.is_ground(*at))
    {
        for (tileset, ids) in &survey.ramps {
            let rule = Rule {
                tileset: Some(survey.map.tilesets[*tileset].name.clone()),
                ids: Some(ids.iter().copied().collect()),
                ..survey.rule(Role::Slope)
            };
            ranked.push((
                Rank::WholeLayer,
                rule,
                "They have ramp-shaped polygons, and lie among solid tiles.".to_owned(),
            ));
        }
    }
}

/// A solid tile on a backdrop beside a ground layer usually does not collide in the game.
fn add_mark_rules(draft: &Draft<'_>, ranked: &mut Ranked) {
    let is_wholly_ground = |at: usize| draft.kind_of(at) == Some(Role::Solid);
    let has_marked_tiles = |survey: &LayerSurvey<'_>| survey.is_tiles() && survey.marked_solid > 0;
    let has_ground = draft
        .layers()
        .any(|(at, survey)| is_wholly_ground(at) || (has_marked_tiles(survey) && !survey.is_backdrop));
    let has_marks_in_front = draft.surveys.iter().any(|survey| has_marked_tiles(survey) && !survey.is_behind);
    let is_scenery = |at: usize, survey: &LayerSurvey<'_>| {
        !is_wholly_ground(at)
            && survey.is_tiles()
            && survey.is_backdrop
            && (has_ground || (survey.is_behind && has_marks_in_front))
    };
    let are_platforms_the_ground = ledges::are_platforms_the_ground(draft);
    for (survey, (rank, rule)) in
        draft.surveys.iter().flat_map(|survey| survey.marks.iter().map(move |mark| (survey, mark)))
    {
        if are_platforms_the_ground
            && !survey.is_tiles()
            && rule.class.as_ref().is_some_and(|class| same(class, "platform"))
        {
            let why = "Little else is solid, so these are the ground, and not ledges.";
            ranked.push((Rank::Solid, Rule { kind: Role::Solid, ..rule.clone() }, why.to_owned()));
            continue;
        }
        let blocks = matches!(rule.kind, Role::Solid | Role::OneWay | Role::Slope);
        let scenery = draft.layers().filter(|(at, survey)| is_scenery(*at, survey)).map(|(_, survey)| survey);
        let except_layers = distinct_names(
            scenery.filter(|survey| blocks && survey.marks.iter().any(|(_, mark)| mark == rule)),
        );
        let mut why = match rule.kind {
            Role::NotSolid => "An explicit false wins over a solid layer.".to_owned(),
            Role::Decoration => "It is named as a path, which is not a collider.".to_owned(),
            _ => ranked::reason_for_a_mark(rule),
        };
        if !except_layers.is_empty() {
            why += " Backdrops beside a ground layer are left out.";
        }
        ranked.push((*rank, Rule { except_layers, ..rule.clone() }, why));
    }
}

fn distinct_names<'a>(surveys: impl Iterator<Item = &'a LayerSurvey<'a>>) -> Vec<String> {
    let names: BTreeSet<&String> = surveys.map(|survey| &survey.layer.name).collect();
    names.into_iter().cloned().collect()
}
