//! Signs that not all of what was taken as the ground is ground. What a game decides in its code shows only so.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::claim::Claim;
use super::job::LayerJob;
use super::layer_survey::{LayerSurvey, Surveyed};
use crate::diagnostic::quoted;
use crate::level::rules::marks::is_marking_word;
use crate::level::rules::names::{mentions, property};
use crate::level::rules::vocabulary::{COLLISION_WORDS, GATE_WORDS, TERRAIN_WORDS};
use crate::level::rules::{Doubt, Role, Rule};
use crate::map::PackedTile;

/// With more kinds of tile than this, a layer is art and not markers.
const MOST_MARKER_TILES: usize = 12;
const MOST_CELLS_COMPARED: usize = 50_000;

pub(super) fn doubts_within(claim: &Claim<'_>) -> Vec<Doubt> {
    let survey = claim.survey;
    if claim.is_a_mark() {
        return odd_values(claim);
    }
    if !survey.is_tiles() {
        return odd_classes(claim);
    }
    let is_whole = claim.rule == survey.rule(Role::Solid);
    let (things, remark) = match survey.job {
        _ if !is_whole => return Vec::new(),
        LayerJob::Flagged => return Vec::new(),
        LayerJob::Collision => (markers(survey), "are markers of their own, which nothing explains"),
        _ if has_boxes_on_some_tiles(survey) => {
            (survey.things.iter().filter(is_bare).collect(), "have no collision shapes, where others have")
        }
        _ if survey.things.iter().filter(has_data).map(|thing| thing.count).sum::<usize>() * 2
            > survey.count =>
        {
            (
                survey.things.iter().filter(is_bare).filter(|thing| !has_data(thing)).collect(),
                "have no properties, where most have",
            )
        }
        _ => (loose_tiles(survey), "stand on the floor or alone, as ornaments and spikes do"),
    };
    let doubt = |rule: Rule| {
        let reason = format!("{} are taken as solid, though they {remark}", rule.conditions());
        Doubt::new(rule, reason)
    };
    survey.rules_by_id(Role::Solid, things.into_iter()).into_iter().map(doubt).collect()
}

fn is_bare(thing: &&Surveyed<'_>) -> bool {
    thing.role.is_none() && thing.subject.shapes().is_empty()
}

fn has_data(thing: &&Surveyed<'_>) -> bool {
    thing.role.is_none() && !thing.subject.properties.is_empty()
}

/// Among shapes that have no class, one that has is something else, and only the game knows what.
fn odd_classes(claim: &Claim<'_>) -> Vec<Doubt> {
    let unmarked =
        claim.survey.things.iter().filter(|thing| thing.role.is_none() && claim.rule.matches(&thing.subject));
    let classes: BTreeSet<&str> = unmarked.map(|thing| thing.subject.class).collect();
    let is_odd = |class: &&&str| !class.is_empty() && !mentions(class, TERRAIN_WORDS) && classes.contains("");
    let doubt = |class: &&str| {
        let about = Rule { class: Some((*class).to_owned()), ..claim.topic() };
        let reason =
            format!("{} are taken as solid, though their class may mean something else", about.conditions());
        Doubt::new(about, reason)
    };
    classes.iter().filter(is_odd).take(MOST_MARKER_TILES).map(doubt).collect()
}

/// A ramp needs a shape in any game, but a box only in one that goes by shapes.
fn has_boxes_on_some_tiles(survey: &LayerSurvey<'_>) -> bool {
    let has_a_box =
        |thing: &&Surveyed<'_>| thing.subject.shapes().iter().any(|drawn| drawn.shape().as_rect().is_some());
    let boxed = survey.things.iter().filter(|thing| thing.role.is_none()).filter(has_a_box);
    boxed.map(|thing| thing.count).sum::<usize>() * 7 > survey.count
}

/// Nobody paints a layer that is never seen with several tiles unless they mean several things.
fn markers<'a>(survey: &'a LayerSurvey<'a>) -> Vec<&'a Surveyed<'a>> {
    let tile_of = |thing: &Surveyed<'_>| thing.subject.tile.map(|tile| (tile.tileset, tile.id));
    let is_a_marker = |(tileset, _): (usize, u32)| {
        let name = &survey.map.tilesets[tileset].name;
        mentions(name, COLLISION_WORDS) || mentions(name, &["meta*"])
    };
    let is_unseen = !survey.layer.visible || survey.things.iter().filter_map(tile_of).all(is_a_marker);
    if !is_unseen || survey.things.len() > MOST_MARKER_TILES || !survey.marks.is_empty() {
        return Vec::new();
    }
    let bare = survey.things.iter().filter(is_bare);
    let commonest = bare.clone().max_by_key(|thing| thing.count).and_then(tile_of);
    bare.filter(|thing| tile_of(thing) != commonest).collect()
}

/// A game with one layer for everything tells ground from flowers and coins by tile ids.
fn loose_tiles<'a>(survey: &'a LayerSurvey<'a>) -> Vec<&'a Surveyed<'a>> {
    let Some(grid) = survey.layer.tiles() else { return Vec::new() };
    let at = |cell: IVec2, step: IVec2| grid.get(cell.wrapping_add(step));
    let cells = || grid.filled().take(MOST_CELLS_COMPARED);
    let tops: Vec<_> = cells().filter(|(cell, _)| at(*cell, IVec2::NEG_Y) == PackedTile::EMPTY).collect();
    let all = tally(cells());
    let on_top = tally(tops.iter().copied());
    let share = |of: &BTreeMap<PackedTile, f32>, tile| of.get(&tile).map_or(0.0, |count| count / all[&tile]);
    let is_loose = |(cell, tile): &(IVec2, PackedTile)| {
        let under = at(*cell, IVec2::Y);
        let is_alone = [IVec2::X, IVec2::NEG_X].into_iter().all(|step| at(*cell, step) == PackedTile::EMPTY);
        is_alone || (under != *tile && share(&on_top, under) >= 0.4)
    };
    let loose = tally(tops.iter().copied().filter(is_loose));
    let is_mostly_loose = |thing: &&Surveyed<'_>| thing.packed.is_some_and(|tile| share(&loose, tile) >= 0.8);
    let things: Vec<_> = survey.things.iter().filter(is_bare).filter(is_mostly_loose).collect();
    let count: usize = things.iter().map(|thing| thing.count).sum();
    if count >= 10 && count * 10 >= tops.len() { things } else { Vec::new() }
}

fn tally(cells: impl Iterator<Item = (IVec2, PackedTile)>) -> BTreeMap<PackedTile, f32> {
    let mut counts = BTreeMap::new();
    for (_, tile) in cells {
        *counts.entry(tile).or_default() += 1.0;
    }
    counts
}

/// `collision = 2` beside `collision = 1` means something, but only the game knows what.
fn odd_values(claim: &Claim<'_>) -> Vec<Doubt> {
    if claim.rule.value.is_some() {
        return Vec::new();
    }
    let Some(name) = claim.rule.property.as_ref() else {
        return Vec::new();
    };
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for thing in claim.survey.things.iter().filter(|thing| thing.role == Some(Role::Solid)) {
        let Some(value) = property(thing.subject.properties, name) else { continue };
        let is_odd = value.as_number().map_or(value.as_flag().is_none(), |number| number != 1.0);
        if is_odd && !value.words().iter().any(|word| is_marking_word(word)) {
            *counts.entry(value.to_string()).or_default() += thing.count;
        }
    }
    let rare = counts.into_iter().filter(|(_, count)| count * 2 < claim.survey.marked_solid);
    let doubt = |(value, _): (String, usize)| {
        let reason = format!(
            "{} is taken as solid, though it may mean something else",
            quoted(&format!("{name} = {value}"))
        );
        Doubt::new(Rule { value: Some(value), ..claim.topic() }, reason)
    };
    rare.take(MOST_MARKER_TILES).map(doubt).collect()
}

/// Only the game knows when one is shut. Taken as open, it cuts nothing off from reach.
pub(super) fn gates_on(survey: &LayerSurvey<'_>) -> Vec<Rule> {
    let is_a_gate = |thing: &&Surveyed<'_>| thing.role.is_none() && mentions(thing.subject.name, GATE_WORDS);
    let gates: Vec<_> =
        survey.things.iter().filter(is_a_gate).filter(|thing| thing.is_a_drawn_shape()).collect();
    let rule = |gate: &&Surveyed<'_>| Rule {
        name: Some(gate.subject.name.to_owned()),
        ..survey.rule(Role::Decoration)
    };
    if gates.len() * 5 <= survey.count { gates.iter().map(rule).collect() } else { Vec::new() }
}
