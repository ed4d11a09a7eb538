//! What is at a point of the map.

use glam::Vec2;

use super::View;
use crate::geom::Aabb;
use crate::level::Level;
use crate::level::rules::Ruling;
use crate::map::{PackedTile, Spot};
use crate::physics::{Kinds, Surroundings};

const MOST_SHOWN: usize = 4;

#[derive(Clone)]
pub(in crate::ui) struct Pick {
    pub at: Vec2,
    /// What collides comes first, and otherwise they are front to back.
    pub spots: Vec<Spot>,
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
        let offset_of = |ruling: &Ruling| {
            ruling.mechanism.as_deref().map_or(Vec2::ZERO, |mechanism| around.offset_of(mechanism))
        };
        let mut spots = Vec::new();
        for (layer, contents) in map.layers.iter().enumerate().rev() {
            if !view.shows_layer(level, layer) && level.terrain.layers[layer].kinds() == Kinds::NONE {
                continue;
            }
            let rulings = &level.rulings[layer];
            let moved = rulings.tiles.values().map(offset_of).filter(|offset| *offset != Vec2::ZERO);
            let cell_moved_by = |offset: Vec2| {
                let cell = contents.cell_at(at - offset);
                let packed = contents.tiles()?.get(cell);
                let spot = Spot::Cell { layer, cell };
                let is_there = match level.brush_at(spot) {
                    Some(_) => offset == Vec2::ZERO,
                    None => {
                        packed != PackedTile::EMPTY
                            && rulings.tiles.get(&packed).map_or(Vec2::ZERO, offset_of) == offset
                    }
                };
                is_there.then_some(spot)
            };
            spots.extend(moved.chain([Vec2::ZERO]).find_map(cell_moved_by));
            if contents.parallax != Vec2::ONE {
                continue;
            }
            for (index, (object, ruling)) in contents.objects().iter().zip(&rulings.objects).enumerate().rev()
            {
                let near = Aabb::new(at, at).grown(reach).translated(-offset_of(ruling));
                let is_under =
                    |spot: &Spot| map.outline_of(*spot).is_some_and(|outline| outline.overlaps(&near));
                let of = |shape| Spot::Object { layer, index, shape };
                let shapes = object.own_shapes().len();
                let part = if shapes > 1 {
                    (0..shapes).rev().map(|shape| of(Some(shape))).find(is_under)
                } else {
                    None
                };
                let whole =
                    Some(of(None)).filter(|whole| if shapes > 1 { part.is_some() } else { is_under(whole) });
                // An instance's shapes belong to the scene that it shares with others.
                let both = if map.instance_at(of(None)).is_some() { [whole, part] } else { [part, whole] };
                if !level.is_removed(object) {
                    spots.extend(both.into_iter().flatten());
                }
            }
        }
        spots.sort_by_key(|spot| !level.matters_at(*spot));
        spots.truncate(MOST_SHOWN);
        Self { at, spots }
    }

    /// The first, unless it is only decoration.
    pub(in crate::ui) fn that_matters(&self, level: &Level) -> Option<Spot> {
        self.spots.first().copied().filter(|spot| level.matters_at(*spot))
    }
}
