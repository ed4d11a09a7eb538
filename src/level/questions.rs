//! What is said of a reading once the rules have been applied: the doubts that are still open, and marks that came to nothing.

use super::build::Rulings;
use super::rules::marks::is_marked_to_collide;
use super::rules::{ActiveRule, Doubt, Origin, Role, Rulebook, Ruling, Subject, matched};
use super::{MapFile, place_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::map::{Layer, Map, Marking, PackedTile};
use crate::physics::{Kinds, PieceSource};

/// Each kind of tile and each object on a layer, with its ruling and, for a tile, how it is packed.
fn subjects<'a>(
    map: &'a Map,
    layer: &'a Layer,
    rulings: &'a Rulings,
) -> impl Iterator<Item = (Subject<'a>, &'a Ruling, Option<PackedTile>)> {
    let tiles = rulings.tiles.iter().filter_map(move |(packed, ruling)| {
        Some((Subject::tile(map, Some(layer), map.resolve(*packed)?), ruling, Some(*packed)))
    });
    let objects = layer.objects().iter().zip(&rulings.objects);
    tiles.chain(objects.map(move |(object, ruling)| (Subject::object(map, layer, object), ruling, None)))
}

fn is_the_users(rules: &[ActiveRule], ruling: &Ruling) -> bool {
    ruling.applied.iter().any(|rule| rules[*rule].is_the_users() && rules[*rule].rule.kind != Role::Unchanged)
}

/// Whether the user has a rule for any of the things in doubt, or has removed the proposal for them.
pub(super) fn is_answered(
    doubt: &Doubt,
    map: &Map,
    rulings: &[Rulings],
    rules: &[ActiveRule],
    rulebook: &Rulebook,
) -> bool {
    let is_removed = rulebook
        .changes
        .iter()
        .any(|change| doubt.topics().any(|topic| topic.has_same_conditions(&change.proposed)));
    let mut all = map.layers.iter().zip(rulings).flat_map(|(layer, rulings)| subjects(map, layer, rulings));
    let says_what_is_solid = |active: &ActiveRule| {
        matches!(active.origin, Origin::User(_))
            && active.rule.kind == Role::Solid
            && active.cells + active.objects > 0
    };
    is_removed
        || is_all_mechanisms(doubt, map, rulings)
        || (doubt.is_about_all_the_ground && rules.iter().any(says_what_is_solid))
        || all.any(|(subject, ruling, _)| {
            is_the_users(rules, ruling) && doubt.topics().any(|topic| topic.matches(&subject))
        })
}

/// Whether the unnamed shapes in doubt have all turned out to be platforms and their paths.
fn is_all_mechanisms(doubt: &Doubt, map: &Map, rulings: &[Rulings]) -> bool {
    let all = map.layers.iter().zip(rulings).flat_map(|(layer, rulings)| subjects(map, layer, rulings));
    let is_unnamed = |subject: &Subject<'_>| subject.name.is_empty() && subject.class.is_empty();
    let in_doubt =
        all.filter(|(subject, ..)| is_unnamed(subject) && doubt.topics().any(|topic| topic.matches(subject)));
    let in_doubt: Vec<&Ruling> = in_doubt.map(|(_, ruling, _)| ruling).collect();
    let is_a_mechanism = |ruling: &&Ruling| ruling.is_a_path || ruling.mechanism.is_some();
    let is_about_what_is_left_out =
        doubt.topics().next().is_some_and(|reading| reading.kind == Role::Decoration);
    is_about_what_is_left_out
        && in_doubt.iter().any(is_a_mechanism)
        && in_doubt.iter().all(|ruling| is_a_mechanism(ruling) || ruling.kinds != Kinds::NONE)
}

/// For each layer, whatever has a collision shape or mark and gets no collider, unless the user has said so.
pub(super) fn unused_collision(file: &MapFile, rulings: &[Rulings], rules: &[ActiveRule]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // There, shapes outside the player's mask are for other bodies, and on purpose.
    if file.map.marking == Marking::Physics {
        return found;
    }
    for ((layer, rulings), census) in file.map.layers.iter().zip(rulings).zip(&file.censuses) {
        let is_unused = |subject: &Subject<'_>, ruling: &Ruling| {
            let is_left_out =
                ruling.kinds == Kinds::NONE && ruling.deciding.is_none() && !is_the_users(rules, ruling);
            // What a hazard rule took and made nothing of has been told already.
            let was_taken = ruling.applied.iter().any(|rule| rules[*rule].rule.kind.kind().is_some());
            is_left_out && !was_taken && is_marked_to_collide(subject).unwrap_or(!subject.shapes().is_empty())
        };
        let unused: Vec<_> = subjects(&file.map, layer, rulings)
            .enumerate()
            .filter(|(_, (subject, ruling, _))| is_unused(subject, ruling))
            .collect();
        let Some((index, (_, _, packed))) = unused.first() else { continue };
        let cells: usize = unused.iter().filter_map(|(_, (.., packed))| census.get(&(*packed)?)).sum();
        let first_cell =
            layer.tiles().and_then(|grid| grid.filled().find(|(_, found)| Some(*found) == *packed));
        let (source, at, count) = match first_cell {
            Some((cell, _)) => (PieceSource::Cell(cell), layer.cell_center(cell), matched(cells, 0)),
            None => (
                PieceSource::Object(*index),
                layer.objects()[*index].position + layer.offset,
                matched(0, unused.len()),
            ),
        };
        let message = format!("it has a collision shape or mark, and no rule gives it a collider ({count})");
        found.push(Diagnostic::new(Code::UnusedCollision, message).in_place(place_of(layer, source)).at(at));
    }
    found
}
