//! Evidence that the reading does not explain.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::draft::{Draft, predicate, reading};
use super::job::LayerJob;
use super::ranked::readings_of;
use super::relief::{Tally, length_of, share_on_tiles, share_over};
use super::survey::LayerSurvey;
use crate::diagnostic::{Severity, counted, quoted};
use crate::level::rules::names::{flattened, mentions, unqualified};
use crate::level::rules::vocabulary::{GATE_WORDS, ORNAMENT_WORDS, SOLID_PROPERTIES};
use crate::level::rules::{Reading, Role, Rule, Subject, marks};
use crate::map::{Layer, PackedTile};

/// With more kinds of tile than this, a layer is art and not markers.
const MOST_MARKER_TILES: usize = 12;
const FEWEST_LOOSE_CELLS: usize = 10;
const MANY_TILE_OBJECTS: usize = 60;
const MANY_PICTURES: usize = 15;

pub(super) fn question_the_rest(draft: &mut Draft<'_>) {
    for (at, survey) in draft.layers() {
        let is_wholly_solid =
            draft.verdicts[at].as_ref().is_some_and(|verdict| verdict.rule == survey.rule(Role::Solid));
        let is_in_doubt = draft
            .doubts
            .iter()
            .any(|doubt| doubt.topics().any(|topic| topic.has_same_conditions(&survey.rule(Role::Solid))));
        match (survey.is_tiles(), draft.kind_of(at)) {
            _ if is_in_doubt => {}
            (_, Some(Role::Solid)) if are_bare_obstacles(survey) && is_beside_other_ground(draft, at) => {
                let message = format!(
                    "layer {} is taken as solid, though beside other ground obstacles are as often dangers",
                    survey.name()
                );
                draft.doubt_the_layer(
                    at,
                    Severity::Warning,
                    message,
                    &[Role::Solid, Role::Hazard, Role::Decoration],
                );
            }
            (true, _)
                if is_wholly_solid
                    && matches!(survey.job, LayerJob::Unknown | LayerJob::Obstacles | LayerJob::Terrain) =>
            {
                loose_tiles(draft, survey)
            }
            (true, _) if is_wholly_solid && survey.job == LayerJob::Collision => marker_tiles(draft, survey),
            (true, None) if survey.is_backdrop => ledges_on_a_backdrop(draft, at),
            (true, None) if survey.marked_solid > 0 => unknown_values(draft, survey),
            (true, None) => floating_tiles(draft, at),
            (false, Some(Role::Solid)) => {
                unlike_tile_objects(draft, at);
                gates(draft, survey);
            }
            (false, None) => bare_shapes(draft, at),
            _ => {}
        }
    }
}

fn are_bare_obstacles(survey: &LayerSurvey<'_>) -> bool {
    let has_bare_tiles = survey.census.keys().any(|packed| is_unmarked(survey, *packed));
    survey.job == LayerJob::Obstacles
        && (has_bare_tiles || survey.drawn_shapes().any(|(.., role)| role.is_none()))
}

/// A solid tile on a backdrop is there for its picture, but a ledge is often drawn behind the player on purpose.
fn ledges_on_a_backdrop(draft: &mut Draft<'_>, at: usize) {
    let survey = &draft.surveys[at];
    let ledges: Vec<&Rule> =
        survey.marks.iter().map(|(_, rule)| rule).filter(|rule| rule.kind == Role::OneWay).collect();
    if ledges.is_empty() || !is_beside_other_ground(draft, at) {
        return;
    }
    let reading = |kind| {
        let rules = ledges.iter().map(|rule| Rule {
            kind,
            layer: Some(survey.layer.name.clone()),
            ..(*rule).clone()
        });
        Reading { label: format!("Each {}", predicate(kind)), rules: rules.collect(), exceptions: Vec::new() }
    };
    let message = format!(
        "layer {} is taken as a backdrop, though some of its tiles are marked one-way",
        survey.name()
    );
    draft.doubt(Severity::Warning, message, vec![reading(Role::Decoration), reading(Role::OneWay)]);
}

fn is_beside_other_ground(draft: &Draft<'_>, at: usize) -> bool {
    (0..draft.surveys.len()).any(|other| other != at && draft.is_ground(other))
}

/// The readings in which these tiles are of each kind, and the rest of their layer is solid.
fn readings_of_tiles(
    survey: &LayerSurvey<'_>,
    tiles: &[PackedTile],
    kinds: &[Role],
) -> (String, Vec<Reading>) {
    let mut by_tileset: BTreeMap<usize, BTreeSet<u32>> = BTreeMap::new();
    for tile in tiles.iter().filter_map(|packed| survey.map.resolve(*packed)) {
        by_tileset.entry(tile.tileset).or_default().insert(tile.id);
    }
    let rules = |kind: Role| -> Vec<Rule> {
        let rule = |(tileset, ids): (&usize, &BTreeSet<u32>)| Rule {
            tileset: Some(survey.map.tilesets[*tileset].name.clone()),
            ids: Some(ids.iter().copied().collect()),
            ..survey.rule(kind)
        };
        by_tileset.iter().map(rule).collect()
    };
    let named: Vec<String> =
        rules(Role::Solid).into_iter().map(|rule| Rule { layer: None, ..rule }.conditions()).collect();
    let reading = |kind: &Role| Reading {
        label: format!("Each {}", predicate(*kind)),
        rules: rules(*kind),
        exceptions: Vec::new(),
    };
    (named.join(" and "), kinds.iter().map(reading).collect())
}

fn is_unmarked(survey: &LayerSurvey<'_>, packed: PackedTile) -> bool {
    survey.map.resolve(packed).is_some_and(|tile| {
        let subject = Subject::tile(survey.map, Some(survey.layer), tile);
        subject.shapes().is_empty() && marks::marks_on(&subject).is_empty()
    })
}

/// A game with one layer for everything tells ground from flowers and coins by tile ids, in its code.
fn loose_tiles(draft: &mut Draft<'_>, survey: &LayerSurvey<'_>) {
    let is_loose = |packed: PackedTile, tally: &Tally| {
        tally.loose.max(tally.standing) * 5 >= tally.cells * 4 && is_unmarked(survey, packed)
    };
    let loose: Vec<_> =
        survey.relief().by_tile.iter().filter(|(packed, tally)| is_loose(**packed, tally)).collect();
    let cells: usize = loose.iter().map(|(_, tally)| tally.cells).sum();
    if cells < FEWEST_LOOSE_CELLS || cells * 10 < survey.relief().tops.len() {
        return;
    }
    let tiles: Vec<PackedTile> = loose.iter().map(|(packed, _)| **packed).collect();
    let (named, readings) = readings_of_tiles(survey, &tiles, &[Role::Solid, Role::Decoration, Role::Hazard]);
    let message = format!(
        "all of layer {} is taken as solid, though some of it stands on the floor or alone, as ornaments and spikes do: {named}",
        survey.name()
    );
    draft.doubt(Severity::Warning, message, readings);
}

/// Nobody paints a layer that is never seen with several tiles unless they mean several things.
fn marker_tiles(draft: &mut Draft<'_>, survey: &LayerSurvey<'_>) {
    let tilesets: BTreeSet<usize> =
        survey.census.keys().filter_map(|packed| Some(survey.map.resolve(*packed)?.tileset)).collect();
    let is_of_markers = |tileset: &usize| {
        mentions(&survey.map.tilesets[*tileset].name, &["collision*", "collider*", "meta*", "colision*"])
    };
    let is_unseen = !survey.layer.visible || tilesets.iter().all(is_of_markers);
    if !is_unseen || survey.census.len() > MOST_MARKER_TILES || !survey.marks.is_empty() {
        return;
    }
    let mut tiles: Vec<PackedTile> =
        survey.census.keys().copied().filter(|packed| is_unmarked(survey, *packed)).collect();
    tiles.sort_by_key(|packed| survey.census[packed]);
    let commonest = tiles.pop().and_then(|packed| survey.map.resolve(packed));
    tiles.retain(|packed| {
        survey
            .map
            .resolve(*packed)
            .zip(commonest)
            .is_some_and(|(a, b)| (a.tileset, a.id) != (b.tileset, b.id))
    });
    let is_thin =
        |packed: &PackedTile| survey.relief().by_tile.get(packed).is_some_and(Tally::is_mostly_strips);
    let (thin, thick): (Vec<PackedTile>, Vec<PackedTile>) = tiles.into_iter().partition(is_thin);
    for (tiles, remark) in
        [(thin, ", and these lie in thin strips"), (thick, "")].iter().filter(|(tiles, _)| !tiles.is_empty())
    {
        let (named, readings) =
            readings_of_tiles(survey, tiles, &[Role::Solid, Role::OneWay, Role::Hazard, Role::Decoration]);
        let message = format!(
            "layer {} uses several markers that nothing explains{remark}; all are taken as solid, {named} too",
            survey.name()
        );
        draft.doubt(Severity::Warning, message, readings);
    }
}

/// `collision = 2` beside `collision = 1` means something, but only the game knows what.
fn unknown_values(draft: &mut Draft<'_>, survey: &LayerSurvey<'_>) {
    let mut cells: BTreeMap<(String, String), usize> = BTreeMap::new();
    for (packed, count) in survey.census {
        let Some(data) = survey.map.resolve(*packed).and_then(|tile| survey.map.tile_data(tile)) else {
            continue;
        };
        for (name, value) in flattened(&data.properties) {
            let text = value.to_string();
            let is_odd =
                value.as_number().map_or(value.as_flag().is_none(), |number| number != 0.0 && number != 1.0);
            let is_known = value.words().iter().any(|word| marks::is_marking_word(word));
            if SOLID_PROPERTIES.contains(&unqualified(&name).as_str()) && is_odd && !is_known {
                *cells.entry((name, text)).or_default() += count;
            }
        }
    }
    for ((name, value), count) in
        cells.into_iter().filter(|(_, count)| count * 2 < survey.marked_solid).take(MOST_MARKER_TILES)
    {
        let rule = Rule { property: Some(name.clone()), value: Some(value.clone()), ..Rule::default() };
        let message = format!(
            "{} on layer {} with {} are taken as solid, though that value may mean something else",
            counted(count, "cell"),
            survey.name(),
            quoted(&format!("{name} = {value}"))
        );
        draft.doubt(
            Severity::Warning,
            message,
            readings_of(&rule, &[Role::Solid, Role::OneWay, Role::Hazard, Role::Decoration]),
        );
    }
}

/// Strips in mid-air on a layer with no telling name, where the ground too is known only by its name.
fn floating_tiles(draft: &mut Draft<'_>, at: usize) {
    let survey = &draft.surveys[at];
    let ground: Vec<&LayerSurvey<'_>> =
        draft.layers().filter(|(other, _)| draft.is_ground(*other)).map(|(_, other)| other).collect();
    let is_named_only = !ground.is_empty()
        && ground
            .iter()
            .all(|other| other.is_tiles() && other.marked_solid == 0 && other.job != LayerJob::Collision);
    if survey.job != LayerJob::Unknown || mentions(&survey.layer.name, ORNAMENT_WORDS) || !is_named_only {
        return;
    }
    let step = Vec2::Y * survey.layer.cell_size.y;
    let touches = |other: &&LayerSurvey<'_>| {
        [step, Vec2::ZERO, -step].iter().any(|offset| share_over(survey.layer, other.layer, *offset) > 0.3)
    };
    if survey.count >= 4 && survey.relief().all.is_mostly_strips() && !ground.iter().any(touches) {
        let message = format!(
            "layer {} is strips in mid-air, as platforms are, but nothing says that it collides",
            survey.name()
        );
        draft.doubt_the_layer(at, Severity::Warning, message, &[Role::Decoration, Role::Solid, Role::OneWay]);
    }
}

/// Ground is built of a few pieces, and scenery of many.
fn unlike_tile_objects(draft: &mut Draft<'_>, at: usize) {
    let survey = &draft.surveys[at];
    let tiles: Vec<_> = survey.layer.objects().iter().filter_map(|object| object.tile()).collect();
    let pictures: BTreeSet<_> = tiles.iter().map(|tile| (tile.tileset, tile.id)).collect();
    if survey.job != LayerJob::Terrain
        || survey.marked_solid > 0
        || tiles.len() < MANY_TILE_OBJECTS
        || pictures.len() < MANY_PICTURES
    {
        return;
    }
    let evidence = format!(
        "layer {} holds {} of {}",
        survey.name(),
        counted(tiles.len(), "tile object"),
        counted(pictures.len(), "picture")
    );
    let all_solid = reading(&[(survey, Role::Solid)]);
    let none_solid = reading(&[(survey, Role::Decoration)]);
    if survey.shaped > 0 {
        let rule = Rule { has_shapes: true, ..survey.rule(Role::Solid) };
        draft.decide(at, rule, "Among so many unlike objects, those with collision shapes are the ground.");
    } else if is_beside_other_ground(draft, at) {
        draft.decide(
            at,
            survey.rule(Role::NotSolid),
            "So many unlike objects are scenery, beside other ground.",
        );
        draft.doubt(
            Severity::Warning,
            format!("{evidence}, which are taken as scenery"),
            vec![none_solid, all_solid],
        );
    } else {
        let message = format!("{evidence}, and all are taken as solid, though some are probably scenery");
        draft.doubt(Severity::Warning, message, vec![all_solid, none_solid]);
    }
}

/// Only the game knows when one is shut. Taken as open, it cuts nothing off from reach.
fn gates(draft: &mut Draft<'_>, survey: &LayerSurvey<'_>) {
    for rule in gate_rules(survey) {
        let reading = |kind| Reading {
            label: format!("It {}", predicate(kind)),
            rules: vec![Rule { kind, ..rule.clone() }],
            exceptions: Vec::new(),
        };
        let name = quoted(rule.name.as_deref().unwrap_or_default());
        let message = format!(
            "{name} on layer {} is named as a gate, which a game opens and shuts, so it is taken as open",
            survey.name()
        );
        draft.doubt(Severity::Note, message, vec![reading(Role::Decoration), reading(Role::Solid)]);
        draft.exceptions.push((rule, "It is named as a gate, among walls that have no names.".to_owned()));
    }
}

fn gate_rules(survey: &LayerSurvey<'_>) -> Vec<Rule> {
    let gates = survey
        .drawn_shapes()
        .filter(|(object, _, role)| role.is_none() && mentions(&object.name, GATE_WORDS));
    let names: Vec<&String> = gates.map(|(object, ..)| &object.name).collect();
    let are_exceptions = names.len() * 5 <= survey.count;
    let names: BTreeSet<&String> = names.into_iter().filter(|_| are_exceptions).collect();
    names.into_iter().map(|name| Rule { name: Some(name.clone()), ..survey.rule(Role::Decoration) }).collect()
}

/// Shapes were drawn for some purpose, and those that lie on tiles often to make them collide.
fn bare_shapes(draft: &mut Draft<'_>, at: usize) {
    let survey = &draft.surveys[at];
    let shapes = survey.bare_shapes();
    if survey.job != LayerJob::Unknown || survey.is_backdrop || shapes.is_empty() {
        return;
    }
    let is_in_play =
        |other: &&LayerSurvey<'_>| other.is_tiles() && !other.is_behind && !other.fills_the_map();
    let art: Vec<&Layer> = draft.surveys.iter().filter(is_in_play).map(|other| other.layer).collect();
    let ground_px = draft.all_ground_length_px();
    let lie_on_art = art.is_empty() || share_on_tiles(&shapes, &art) >= 0.6;
    let is_weighty =
        length_of(&shapes) * 8.0 >= ground_px && (ground_px == 0.0 || (lie_on_art && shapes.len() > 2));
    let is_wide = length_of(&shapes) > 1.5 * shapes.len() as f32 * survey.layer.cell_size.x;
    if is_weighty || is_wide {
        let severity = if is_weighty && is_wide { Severity::Warning } else { Severity::Note };
        let message = format!(
            "nothing explains the {} on layer {}, so they make no collider",
            counted(shapes.len(), "shape"),
            survey.name()
        );
        draft.doubt_the_layer(
            at,
            severity,
            message,
            &[Role::Decoration, Role::Solid, Role::OneWay, Role::Hazard],
        );
    }
}
