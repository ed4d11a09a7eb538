//! For a map with layers of plain values. Those are the collision, and its tiles are art unless they are tagged.

use super::by_name::verdict_on;
use super::job::LayerJob;
use super::ranked::{Ranked, readings_of, reason_for_a_mark};
use super::survey::LayerSurvey;
use crate::diagnostic::{Severity, quoted};
use crate::level::rules::marks::{Rank, marks_on};
use crate::level::rules::names::{is_only, mentions};
use crate::level::rules::vocabulary::{self as words, names_a_hazard};
use crate::level::rules::{AppliesTo, Doubt, Role, Rule, Subject};
use crate::map::{TileRef, Tileset};

/// A layer of values, with the tileset that names them.
struct ValueLayer<'a> {
    survey: &'a LayerSurvey<'a>,
    tileset: &'a Tileset,
}

pub(super) fn propose(surveys: &[LayerSurvey<'_>]) -> (Ranked, Vec<Doubt>) {
    let mut ranked = Ranked::new();
    let mut doubts = Vec::new();
    let mut value_layers = Vec::new();
    for survey in surveys {
        let first_tile = survey.census.keys().find_map(|packed| survey.map.resolve(*packed));
        match first_tile
            .map(|TileRef { tileset, .. }| &survey.map.tilesets[tileset])
            .filter(|tileset| tileset.is_of_values)
        {
            Some(tileset) => value_layers.push(ValueLayer { survey, tileset }),
            None => add_marks(survey, surveys, &mut ranked),
        }
    }
    for layer in &value_layers {
        layer.propose(&mut ranked, &mut doubts);
    }
    let rest = Rule { on: Some(AppliesTo::Objects), named: true, ..Rule::new(Role::Trigger) };
    let art_layers = surveys.iter().filter(|survey| {
        !survey.is_tiles() && survey.layer.objects().iter().all(|object| object.class.is_empty())
    });
    let except_layers = art_layers.map(|survey| survey.layer.name.clone()).collect();
    ranked.push((
        Rank::Rest,
        Rule { except_layers, ..rest },
        "They are reported when touched, and never block.".to_owned(),
    ));
    // Levels whose grids are out of step have a layer each, and would each raise the same doubt.
    doubts.sort_by(|a, b| a.message.cmp(&b.message));
    doubts.dedup();
    (ranked, doubts)
}

fn add_marks(survey: &LayerSurvey<'_>, all: &[LayerSurvey<'_>], ranked: &mut Ranked) {
    let is_art = survey.is_tiles() || survey.layer.objects().iter().all(|object| object.class.is_empty());
    let speaks_for_its_art = matches!(survey.job, LayerJob::Hazard | LayerJob::Ladder | LayerJob::OneWay)
        && !survey.layer.name.ends_with(" art");
    if let Some(verdict) = verdict_on(survey, all).filter(|_| !is_art || speaks_for_its_art) {
        ranked.push((verdict.rank, verdict.rule, verdict.why));
    }
    if !(is_art && survey.is_backdrop) {
        ranked.extend(survey.marks.iter().map(|(rank, rule)| (*rank, rule.clone(), reason_for_a_mark(rule))));
    }
}

/// What a value's name says that it is.
fn role_named(name: &str) -> Option<Role> {
    Some(if mentions(name, words::ONE_WAY_WORDS) {
        Role::OneWay
    } else if mentions(name, words::LADDER_WORDS) {
        Role::Ladder
    } else if names_a_hazard(name) {
        Role::Hazard
    } else if [words::BACK_WORDS, words::FLUID_WORDS, words::NOT_COLLIDING_WORDS]
        .iter()
        .any(|words| mentions(name, words))
        || is_only(name, words::OPEN_VALUES, &[])
    {
        Role::Decoration
    } else if [words::COLLISION_WORDS, words::TERRAIN_WORDS, words::MATERIAL_WORDS]
        .iter()
        .any(|words| mentions(name, words))
    {
        Role::Solid
    } else {
        return None;
    })
}

/// How strongly a project's layer of values claims to be the ground. It goes by the project, so that every level agrees.
fn claim_of(tileset: &Tileset) -> u8 {
    let has_solid_values = tileset.tiles.values().any(|value| role_named(&value.name) == Some(Role::Solid));
    match role_named(&tileset.name) {
        _ if mentions(&tileset.name, words::COLLISION_WORDS)
            && !mentions(&tileset.name, words::OTHERS_WORDS) =>
        {
            3
        }
        Some(Role::Solid) if !mentions(&tileset.name, &["pipe"]) => 2,
        None if has_solid_values => 2,
        None => 1,
        Some(_) => 0,
    }
}

impl ValueLayer<'_> {
    fn propose(&self, ranked: &mut Ranked, doubts: &mut Vec<Doubt>) {
        let survey = self.survey;
        let claims = || survey.map.tilesets.iter().filter(|tileset| tileset.is_of_values).map(claim_of);
        let claim = claim_of(self.tileset);
        let is_ground = claim > 0 && Some(claim) == claims().max();
        let is_a_guess = is_ground && claim == 1 && claims().filter(|other| *other == 1).count() > 1;
        let layer_role = role_named(&self.tileset.name)
            .filter(|role| matches!(role, Role::OneWay | Role::Ladder | Role::Hazard));
        for tile in survey.census.keys().filter_map(|packed| survey.map.resolve(*packed)) {
            let subject = Subject::tile(survey.map, Some(survey.layer), tile);
            let name = subject.name;
            let rule = |kind| Rule {
                value: Some(if name.is_empty() { tile.id.to_string() } else { name.to_owned() }),
                ..survey.rule(kind)
            };
            let by_marks = || {
                marks_on(&subject)
                    .into_iter()
                    .map(|(_, rule)| rule.kind)
                    .find(|kind| matches!(kind, Role::Pickup | Role::Exit | Role::Spawn))
            };
            let own_role = role_named(name).or_else(by_marks);
            let is_a_platform = mentions(name, words::LEDGE_WORDS)
                && own_role.is_none_or(|role| role == Role::Solid)
                && self.tileset.tiles.len() > 1;
            let (kind, why, is_in_doubt) = match (own_role, layer_role) {
                (None | Some(Role::Solid), Some(role)) => (role, "The layer is named for it.", false),
                _ if is_a_platform && is_ground => {
                    (Role::OneWay, "Beside other ground, a platform is usually one-way.", true)
                }
                (Some(Role::Solid), _) if !is_ground => {
                    (Role::Decoration, "Another layer is the collision.", claim > 1)
                }
                (Some(Role::Decoration), _) => {
                    (Role::Decoration, "The value is named for something that does not block.", false)
                }
                (Some(_), _) if survey.is_backdrop => continue,
                (Some(role), _) => (role, "The value is named for it.", false),
                (None, _) if !is_ground => continue,
                (None, _) if self.tileset.tiles.len() <= 1 => {
                    (Role::Solid, "It is the only value of the collision layer.", is_a_guess)
                }
                (None, _) => (
                    Role::Solid,
                    "A guess: it is on the collision layer.",
                    is_a_guess || !name.is_empty() || tile.id != 1,
                ),
            };
            let rank = match kind {
                Role::Hazard => Rank::Hazard,
                Role::Spawn => Rank::Spawn(words::SPAWN_NAMES.len()),
                _ => Rank::Layer,
            };
            ranked.push((rank, rule(kind), why.to_owned()));
            if is_in_doubt {
                doubts.push(self.doubt(&rule(kind)));
            }
        }
    }

    fn doubt(&self, rule: &Rule) -> Doubt {
        let message = format!(
            "only the game knows what value {} of layer {} means, and it is taken as {}",
            quoted(rule.value.as_deref().unwrap_or_default()),
            self.survey.name(),
            rule.kind.word(),
        );
        let others = [Role::Solid, Role::OneWay, Role::Hazard, Role::Ladder, Role::Decoration]
            .into_iter()
            .filter(|kind| *kind != rule.kind);
        let kinds: Vec<Role> = [rule.kind].into_iter().chain(others).collect();
        Doubt {
            message,
            severity: Severity::Warning,
            is_about_all_the_ground: false,
            readings: readings_of(rule, &kinds),
        }
    }
}
