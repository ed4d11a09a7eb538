//! What is at a point of the map.

use glam::{IVec2, Vec2};

use super::View;
use crate::geom::Aabb;
use crate::level::Level;
use crate::level::rules::Ruling;
use crate::map::PackedTile;
use crate::physics::Kinds;
use crate::physics::Surroundings;

const MOST_SHOWN: usize = 4;

#[derive(Clone)]
pub(in crate::ui) struct Pick {
    pub at: Vec2,
    /// Front to back, each with its layer.
    pub things: Vec<(usize, Picked)>,
}

#[derive(Clone, Copy)]
pub(in crate::ui) enum Picked {
    Tile(IVec2, PackedTile),
    Object(usize),
}

impl Pick {
    /// Hidden layers count only where they collide.
    pub(in crate::ui) fn new(
        level: &Level,
        around: Surroundings<'_>,
        view: &View,
        at: Vec2,
        reach: f32,
    ) -> Self {
        let map = &level.file.map;
        let mut things = Vec::new();
        for (index, layer) in map.layers.iter().enumerate().rev() {
            if !view.shows_layer(level, index) && level.terrain.layers[index].kinds() == Kinds::NONE {
                continue;
            }
            let rulings = &level.rulings[index];
            let offset_of = |ruling: &Ruling| {
                ruling.mechanism.as_deref().map_or(Vec2::ZERO, |mechanism| around.offset_of(mechanism))
            };
            let mut offsets: Vec<Vec2> = rulings
                .tiles
                .values()
                .map(offset_of)
                .filter(|offset| *offset != Vec2::ZERO)
                .chain([Vec2::ZERO])
                .collect();
            offsets.dedup();
            let tile_moved_by = |offset: Vec2| {
                let cell = layer.cell_at(at - offset);
                let packed = layer.tiles()?.get(cell);
                let is_there = packed != PackedTile::EMPTY
                    && rulings.tiles.get(&packed).map_or(Vec2::ZERO, offset_of) == offset;
                is_there.then_some((index, Picked::Tile(cell, packed)))
            };
            things.extend(offsets.into_iter().find_map(tile_moved_by));
            let near = Aabb::new(at, at).grown(reach);
            let objects = layer.objects().iter().zip(&rulings.objects).enumerate().rev().filter(
                |(_, (object, ruling))| {
                    layer.parallax == Vec2::ONE
                        && map.object_outline(layer, object).overlaps(&near.translated(-offset_of(ruling)))
                },
            );
            things.extend(objects.map(|(object, _)| (index, Picked::Object(object))));
        }
        things.truncate(MOST_SHOWN);
        Self { at, things }
    }
}
