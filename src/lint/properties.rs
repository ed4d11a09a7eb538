//! Marks that were meant and are not taken, because of a slip in a name or a value.

use std::collections::{BTreeMap, BTreeSet};

use super::{LintInput, and_more, tally};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::finding::Finding;
use crate::level::place_of;
use crate::level::rules::ActiveRule;
use crate::level::rules::marks::{flag_properties, is_marking_word};
use crate::level::rules::names::plain;
use crate::map::PropertyValue;
use crate::map::{PackedTile, Properties};
use crate::physics::PieceSource;

const OTHER_PROPERTIES: [&str; 6] = ["slope", "friction", "restitution", "density", "sensor", "bodytype"];
const CLASSES: [&str; 7] = ["solid", "ladder", "hazard", "platform", "oneway", "collision", "player"];
/// Real words that are one slip away from a mark.
const INNOCENT: [&str; 15] = [
    "scope", "slop", "sloped", "slopes", "locked", "blocker", "locking", "leader", "adder", "layer",
    "players", "fiction", "spice", "spire", "played",
];

/// A type that is used more often than this is a habit, which the game evidently takes.
const MOST_SLIPS: usize = 12;

/// A tile, an object or a layer.
struct Owner<'a> {
    class: &'a str,
    properties: &'a Properties,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    Tile { tileset: usize, id: u32 },
    Object { layer: usize, index: usize },
    Layer(usize),
}

pub(super) fn misspelt_and_mistyped(survey: &LintInput<'_>) -> Vec<Finding> {
    let map = &survey.level.file.map;
    let tiles = map.tilesets.iter().enumerate().flat_map(|(tileset, set)| {
        set.tiles.iter().map(move |(id, tile)| Owner {
            class: &tile.class,
            properties: &tile.properties,
            place: Place::Tile { tileset, id: *id },
        })
    });
    let layers = map.layers.iter().enumerate().flat_map(|(at, layer)| {
        let objects = layer.objects().iter().enumerate().map(move |(index, object)| Owner {
            class: &object.class,
            properties: &object.properties,
            place: Place::Object { layer: at, index },
        });
        objects.chain([Owner { class: "", properties: &layer.properties, place: Place::Layer(at) }])
    });
    let owners: Vec<Owner<'_>> = tiles.chain(layers).collect();
    let in_rules = survey.level.rules.iter().filter_map(|active| active.rule.property.as_deref()).map(plain);
    let known: BTreeSet<String> =
        flag_properties().chain(OTHER_PROPERTIES).map(str::to_owned).chain(in_rules).collect();
    let all = || owners.iter().flat_map(|owner| owner.properties.iter());
    let mut lead_of_bools: BTreeMap<String, i64> = BTreeMap::new();
    for (name, value) in all() {
        *lead_of_bools.entry(plain(name)).or_default() += match value {
            PropertyValue::Bool(_) => 1,
            _ => -1,
        }
    }
    let as_bools: BTreeSet<String> =
        lead_of_bools.into_iter().filter(|(_, lead)| *lead >= 0).map(|(name, _)| name).collect();

    let mut nearest: BTreeMap<&str, Option<String>> = BTreeMap::new();
    let mut slips = Vec::new();
    for owner in &owners {
        let mut add = |code, message: String| slips.push((code, message, owner.place));
        for (name, value) in owner.properties {
            match nearest.entry(name).or_insert_with(|| near_miss(name, known.iter().map(String::as_str))) {
                Some(meant) => add(
                    Code::MisspeltProperty,
                    format!("the property {} means nothing, and is one slip from `{meant}`", quoted(name)),
                ),
                None => {
                    if let Some(message) = wrong_type(name, value, &as_bools) {
                        add(Code::MistypedProperty, message);
                    }
                }
            }
        }
        if let Some(meant) = Some(owner.class)
            .filter(|class| !class.is_empty() && !is_marking_word(class))
            .and_then(|class| near_miss(class, CLASSES))
        {
            add(
                Code::MisspeltProperty,
                format!("the class {} means nothing, and is one slip from `{meant}`", quoted(owner.class)),
            );
        }
    }
    let finding = |((code, message, place), count): ((_, String, Place), usize)| {
        located(Diagnostic::new(code, message + &and_more(count)), survey, place).into()
    };
    let is_a_habit = |((code, ..), count): &((Code, String, Place), usize)| {
        *code == Code::MistypedProperty && *count > MOST_SLIPS
    };
    tally(slips, |a, b| a.1 == b.1).into_iter().filter(|slip| !is_a_habit(slip)).map(finding).collect()
}

/// A flag on a tileset itself, where it was probably meant for the tile that was thought to be selected.
pub(super) fn misplaced_flags(survey: &LintInput<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    for tileset in &survey.level.file.map.tilesets {
        let is_ruled = |active: &ActiveRule| {
            active.rule.tileset.as_ref() == Some(&tileset.name) && active.rule.ids.is_none()
        };
        if survey.level.rules.iter().any(is_ruled) {
            continue;
        }
        for (name, value) in &tileset.properties {
            let is_a_flag = flag_properties().any(|flag| flag == plain(name))
                || near_miss(name, flag_properties()).is_some();
            if is_a_flag && value.as_flag() == Some(true) {
                let message = format!(
                    "{} is set on the tileset itself and not on a tile, so it marks nothing",
                    quoted(name)
                );
                found.push(Diagnostic::new(Code::MisplacedFlag, message).in_tileset(&tileset.name).into());
            }
        }
    }
    found
}

/// The known word that this one is a slip of, if it is not known itself.
fn near_miss<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let word = plain(word);
    let (distance, meant) =
        known.into_iter().map(|known| (strsim::damerau_levenshtein(&word, known), known)).min()?;
    let is_numbered = word.trim_end_matches(|c: char| c.is_ascii_digit()) == meant;
    let is_slip = distance == 1 || (distance == 2 && meant.len() >= 10);
    (is_slip && meant.len() >= 5 && !is_numbered && !INNOCENT.contains(&word.as_str()))
        .then(|| meant.to_owned())
}

fn wrong_type(name: &str, value: &PropertyValue, as_bools: &BTreeSet<String>) -> Option<String> {
    let key = Some(plain(name)).filter(|key| flag_properties().any(|flag| flag == key))?;
    let name = quoted(name);
    let text = value.to_string();
    match (value, value.as_flag()) {
        (PropertyValue::Bool(_), _) => None,
        (PropertyValue::Text(_), None)
            if as_bools.contains(&key)
                || near_miss(&text, ["false"]).is_some()
                || strsim::damerau_levenshtein(&text, "true") == 1 =>
        {
            (!is_marking_word(&text)).then(|| {
                format!("{name} is {}, which is neither true nor false, and is taken as true", quoted(&text))
            })
        }
        (_, Some(_)) if as_bools.contains(&key) => {
            let kind = if matches!(value, PropertyValue::Text(_)) { "string" } else { "number" };
            Some(format!(
                "{name} is the {kind} {} here and a bool elsewhere; a game that asks for a bool will miss it",
                quoted(&text)
            ))
        }
        _ => None,
    }
}

/// A tile's place on the map is its first use.
fn located(slip: Diagnostic, survey: &LintInput<'_>, place: Place) -> Diagnostic {
    let file = &survey.level.file;
    let map = &survey.level.file.map;
    match place {
        Place::Layer(layer) => slip.in_place(format!("layer {}", quoted(&map.layers[layer].name))),
        Place::Object { layer, index } => {
            let layer = &map.layers[layer];
            let middle = map.object_outline(layer, &layer.objects()[index]).bounds().center();
            slip.in_place(place_of(layer, PieceSource::Object(index))).at(middle)
        }
        Place::Tile { tileset, id } => {
            let is_it = |packed: &&PackedTile| {
                map.resolve(**packed).is_some_and(|tile| (tile.tileset, tile.id) == (tileset, id))
            };
            let first_use = map.layers.iter().zip(&file.censuses).find_map(|(layer, census)| {
                let packed = census.keys().find(is_it)?;
                let (cell, _) = layer.tiles()?.filled().find(|(_, found)| found == packed)?;
                Some(layer.cell_center(cell))
            });
            let slip = slip.in_tileset(&map.tilesets[tileset].name).narrowed_to(format!("tile {id}"));
            Diagnostic { at: first_use, ..slip }
        }
    }
}
