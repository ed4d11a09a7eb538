//! A level's things in the words and the coordinates of its own editor.

use glam::{IVec2, Vec2};

use super::Level;
use crate::diagnostic::quoted;
use crate::geom::CellRect;
use crate::map::{Room, Spot, TileRef};

impl Level {
    pub(crate) fn layer_name(&self, layer: usize) -> &str {
        (self.file.importer.words.layer)(&self.file.map.layers[layer])
    }

    /// With its flips.
    pub(crate) fn tile_in_words(&self, tile: TileRef) -> String {
        let words = (self.file.importer.words.tile)(&self.file.map, tile);
        let flips = [(tile.flips.diagonal, "D"), (tile.flips.horizontal, "H"), (tile.flips.vertical, "V")];
        let flips: Vec<&str> =
            flips.iter().filter(|(is_set, _)| *is_set).map(|(_, letter)| *letter).collect();
        if flips.is_empty() { words } else { format!("{words}, flipped {}", flips.join("+")) }
    }

    fn room_of(&self, layer: usize, point: Vec2) -> Option<&Room> {
        let map = &self.file.map;
        map.room_of(&map.layers[layer]).or_else(|| map.room_around(point))
    }

    /// ``layer `main` ``, and in a world, the room that has this point of it.
    pub(crate) fn layer_in_words(&self, layer: usize, point: Vec2) -> String {
        let words = format!("layer {}", quoted(self.layer_name(layer)));
        match self.room_of(layer, point) {
            Some(room) => format!("{words} of {}", quoted(&room.name)),
            None if self.file.map.rooms.len() > 1 => format!("{words}, outside every room"),
            None => words,
        }
    }

    /// `cell (3, 4)` or `cells (3, 4) to (6, 4)`, counted as the editor counts in that room.
    pub(crate) fn cells_in_words(&self, layer: usize, area: CellRect) -> String {
        let grid = &self.file.map.layers[layer];
        let room = self.room_of(layer, grid.cell_center(area.min)).filter(|room| room.own_layers.is_none());
        let first_of_the_room =
            room.map_or(IVec2::ZERO, |room| grid.cell_at(room.origin + grid.cell_size / 2.0));
        let first = area.min - first_of_the_room;
        let last = area.max - IVec2::ONE - first_of_the_room;
        if first == last {
            format!("cell ({}, {})", first.x, first.y)
        } else {
            format!("cells ({}, {}) to ({}, {})", first.x, first.y, last.x, last.y)
        }
    }

    /// ``object 12 `door` ``, or one of its shapes.
    pub(crate) fn object_in_words(&self, spot: Spot) -> String {
        let Some(object) = self.file.map.object_at(spot) else { return String::new() };
        if self.is_the_sketchs_layer(spot.layer()) {
            return "a sketched shape".to_owned();
        }
        let Spot::Object { shape: Some(shape), .. } = spot else { return object.label() };
        match object.parts.as_ref().and_then(|parts| parts.shape_headings.get(shape)) {
            Some(heading) => format!("shape {} of {}", quoted(&heading.name), object.label()),
            None => format!("shape {} of {}", shape + 1, object.label()),
        }
    }

    /// As the editor shows it. For one of an object's shapes or a sketched one, that is its top left.
    pub(crate) fn editors_position_of(&self, spot: Spot) -> Option<Vec2> {
        let map = &self.file.map;
        let bounds = map.bounds_of(spot)?;
        let object = map.object_at(spot)?;
        let room = self.room_of(spot.layer(), bounds.center());
        match spot {
            Spot::Object { shape: None, .. } if !self.is_the_sketchs_layer(spot.layer()) => {
                let pivot = object.parts.as_ref().map_or(Vec2::ZERO, |parts| parts.pivot);
                let origin =
                    room.filter(|room| room.own_layers.is_none()).map_or(Vec2::ZERO, |room| room.origin);
                Some(object.position + pivot * object.size - origin)
            }
            _ => Some(bounds.min - room.map_or(Vec2::ZERO, |room| room.origin)),
        }
    }
}
