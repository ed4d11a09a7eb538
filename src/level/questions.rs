//! Marks of collision that came to nothing once the rules were applied.

use super::build::Rulings;
use super::rules::marks::is_meant_to_collide;
use super::rules::{ActiveRule, Ruling, Subject, matched};
use super::{MapFile, place_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::map::{Layer, Map, Marking, PackedTile};
use crate::physics::{Kinds, PieceSource};

/// Each kind of tile and each object on a layer, with its ruling and, for a tile, how it is packed.
pub(super) fn subjects<'a>(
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
                ruling.kinds == Kinds::NONE && ruling.deciding.is_none() && !ruling.is_the_users(rules);
            // What a hazard rule took and made nothing of has been told already.
            let was_taken = ruling.applied.iter().any(|rule| rules[*rule].rule.kind.kind().is_some());
            is_left_out && !was_taken && is_meant_to_collide(subject)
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
