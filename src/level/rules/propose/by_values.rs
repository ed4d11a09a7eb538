//! Layers of plain values, as LDtk has. Each value is read by its name, its group's and its layer's.

use super::claim::{BARELY, Claim, FOR_LEDGES, LAST_RESORT, LIKELY, NAMED, UNLIKELY, UNNAMED};
use super::layer_survey::LayerSurvey;
use super::ranked::Ranked;
use crate::level::rules::marks::{Rank, marks_on};
use crate::level::rules::names::{is_only, mentions};
use crate::level::rules::vocabulary::{self as words, names_a_hazard};
use crate::level::rules::{Role, Rule, Subject};
use crate::map::Tileset;

/// What a name says that a value is.
fn role_named(name: &str) -> Option<Role> {
    let has_any = |vocabularies: &[&[&str]]| vocabularies.iter().any(|words| mentions(name, words));
    let is_open = has_any(&[words::BACK_WORDS, words::FLUID_WORDS, words::NOT_COLLIDING_WORDS]);
    let roles = [
        (has_any(&[words::ONE_WAY_WORDS]), Role::OneWay),
        (has_any(&[words::LADDER_WORDS]), Role::Ladder),
        (names_a_hazard(name), Role::Hazard),
        (is_open || is_only(name, words::OPEN_VALUES, &[]), Role::Decoration),
        (has_any(&[words::COLLISION_WORDS, words::TERRAIN_WORDS, words::MATERIAL_WORDS]), Role::Solid),
    ];
    roles.into_iter().find(|(holds, _)| *holds).map(|(_, role)| role)
}

/// A value's class is its group's name, where it is in one.
fn role_of(value: &Subject<'_>) -> Option<Role> {
    let is_touched = |kind: &Role| matches!(kind, Role::Pickup | Role::Exit | Role::Spawn);
    let by_marks = || marks_on(value).into_iter().map(|(_, rule)| rule.kind).find(is_touched);
    role_named(value.name).or_else(|| role_named(value.class)).or_else(by_marks)
}

/// How well a layer of values is named for the ground. It goes by the project, so that every level agrees.
fn standing_of(tileset: &Tileset) -> u8 {
    let mut names = tileset.tiles.values().flat_map(|value| [&value.name, &value.class]);
    let is_for_others = mentions(&tileset.name, words::OTHERS_WORDS);
    match role_named(&tileset.name) {
        _ if mentions(&tileset.name, words::COLLISION_WORDS) && !is_for_others => 4,
        Some(Role::Solid) if !mentions(&tileset.name, &["pipe"]) => 3,
        None if names.any(|name| role_named(name) == Some(Role::Solid)) => 2,
        None => 1,
        Some(_) => 0,
    }
}

/// Adds a rule for each value that is plainly not solid, and gives a claim for each of the others.
pub(super) fn claims_of<'a>(survey: &'a LayerSurvey<'a>, ranked: &mut Ranked) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    let standings: Vec<u8> =
        survey.map.tilesets.iter().filter(|set| set.is_of_values).map(standing_of).collect();
    for subject in survey.things.iter().map(|thing| &thing.subject) {
        let Some(tile) = subject.tile else { continue };
        let tileset = &survey.map.tilesets[tile.tileset];
        let value = if subject.name.is_empty() { tile.id.to_string() } else { subject.name.to_owned() };
        let rule = |kind| Rule { value: Some(value.clone()), ..survey.rule(kind) };
        let is_special = |role: &Role| matches!(role, Role::OneWay | Role::Ladder | Role::Hazard);
        let own_role = role_of(subject);
        let named = match (own_role, role_named(&tileset.name).filter(is_special)) {
            (None | Some(Role::Solid), Some(role)) => Some((role, "The layer is named for it.")),
            (None | Some(Role::Solid), None) => None,
            (Some(Role::Decoration), _) => {
                Some((Role::Decoration, "It is named for something that does not block."))
            }
            (Some(_), _) if survey.is_behind => continue,
            (Some(role), _) => Some((role, "The value is named for it.")),
        };
        if let Some((kind, why)) = named {
            let rank = match kind {
                Role::Hazard => Rank::Hazard,
                Role::Spawn => Rank::Spawn(words::SPAWN_NAMES.len()),
                _ => Rank::Layer,
            };
            ranked.push((rank, rule(kind), why.to_owned()));
            continue;
        }
        let standing = standing_of(tileset);
        let is_the_ground = standing > 0 && standings.iter().all(|other| *other <= standing);
        let has_a_rival = standing == 1 && standings.iter().filter(|other| **other == 1).count() > 1;
        let is_the_usual_value = tileset.tiles.len() <= 1 || (subject.name.is_empty() && tile.id == 1);
        let (weight, why) = match own_role {
            _ if standing == 0 => (LAST_RESORT + BARELY, ""),
            Some(_) if is_the_ground => (NAMED, "The value is named for it."),
            None if is_the_ground && is_the_usual_value && !has_a_rival => {
                (NAMED, "It is the first value of the collision layer.")
            }
            None if is_the_ground => (BARELY, "It is on the collision layer."),
            _ if standing == 3 && mentions(&tileset.name, words::LEDGE_WORDS) => (LIKELY, FOR_LEDGES),
            Some(_) if standing > 1 => (-BARELY, ""),
            Some(_) => (UNLIKELY, ""),
            None => (UNNAMED, ""),
        };
        claims.push(Claim { rank: Rank::Layer, ..Claim::new(survey, rule(Role::Solid), weight, why) });
    }
    claims
}
