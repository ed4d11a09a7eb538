//! What is where in a level, with its sketch.

use glam::IVec2;

use super::names::{LayerName, ObjectName, TileName};
use super::{Brush, Paint};
use crate::geom::CellRect;
use crate::level::Level;
use crate::level::rules::Role;
use crate::map::{PackedTile, Spot};
use crate::physics::Kinds;

impl Level {
    /// Where the next shape that is added will be.
    pub(crate) fn spot_of_a_new_shape(&self) -> Spot {
        Spot::Object {
            layer: self.unsketched().file.map.layers.len(),
            index: self.sketch.shapes.len(),
            shape: None,
        }
    }

    /// The same cell or object in another reading of the level's files.
    pub(crate) fn same_spot_in(&self, other: &Self, spot: Spot) -> Option<Spot> {
        let [own, theirs] = [self, other].map(|level| &level.unsketched().file.map);
        match spot {
            Spot::Cell { layer, cell } => {
                Some(Spot::Cell { layer: LayerName::of(own, layer).index_in(theirs)?, cell })
            }
            _ => ObjectName::of(own, spot)?.spot_in(theirs),
        }
    }

    /// What the sketch has made this cell or shape.
    pub(crate) fn brush_at(&self, spot: Spot) -> Option<Brush> {
        match spot {
            Spot::Cell { layer, cell } => match self.paint_at(layer, cell) {
                Paint::Kind(brush) => Some(brush),
                _ => None,
            },
            _ => Some(self.sketch.shapes[self.sketched_shape_at(spot)?].0),
        }
    }

    /// Those of the cell's colliders.
    pub(crate) fn kinds_of_cell(&self, layer: usize, cell: IVec2) -> Kinds {
        let of_its_tile =
            || self.rulings[layer].tiles.get(&self.tile_at(layer, cell)).map(|ruling| ruling.kinds);
        let painted = self.brush_at(Spot::Cell { layer, cell }).map(|brush| brush.kind().into());
        painted.or_else(of_its_tile).unwrap_or_default()
    }

    pub(crate) fn kinds_at(&self, spot: Spot) -> Kinds {
        match spot {
            Spot::Layer(layer) => self.terrain.layers[layer].kinds(),
            Spot::Cell { layer, cell } => self.kinds_of_cell(layer, cell),
            Spot::Object { layer, index, .. } => self.rulings[layer].objects[index].kinds,
        }
    }

    /// Whether it is more than decoration.
    pub(crate) fn matters_at(&self, spot: Spot) -> bool {
        self.kinds_at(spot) != Kinds::NONE || self.is_the_spawn(spot)
    }

    /// The box around the cells that hang together with this one, unless they are too many to be one ledge.
    pub(crate) fn ledge_around(&self, layer: usize, cell: IVec2) -> Option<CellRect> {
        const MOST_CELLS_OF_A_LEDGE: usize = 80;
        let family_of = |cell: IVec2| match self.kinds_of_cell(layer, cell) {
            kinds if kinds.meets(Kinds::WALLS) => Kinds::WALLS,
            kinds => kinds,
        };
        let mut cells = vec![cell];
        for at in 0..=MOST_CELLS_OF_A_LEDGE {
            let Some(&from) = cells.get(at) else {
                return cells.iter().map(|cell| CellRect::spanning(*cell, *cell)).reduce(|a, b| a.union(&b));
            };
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| from + step) {
                if !cells.contains(&next) && family_of(next) == family_of(cell) {
                    cells.push(next);
                }
            }
        }
        None
    }

    /// The layer of tiles that is most likely the ground around this point.
    pub(crate) fn ground_layer_at(&self, point: glam::Vec2) -> Option<usize> {
        let map = &self.file.map;
        let ground_cells = |index: &usize| {
            let is_ground = |packed: &PackedTile| {
                self.rulings[*index].tiles.get(packed).is_some_and(|ruling| ruling.kinds.meets(Kinds::GROUND))
            };
            let counts = self.file.censuses[*index].iter().filter(|(packed, _)| is_ground(packed));
            counts.map(|(_, count)| count).sum::<usize>()
        };
        let is_here = |index: &usize| map.bounds_around(&map.layers[*index]).contains(point);
        (0..map.layers.len())
            .filter(|index| ground_cells(index) > 0)
            .max_by_key(|index| (is_here(index), ground_cells(index)))
    }

    pub(crate) fn is_the_spawn(&self, spot: Spot) -> bool {
        let Spot::Object { layer, index, .. } = spot else { return false };
        let deciding = self.rulings.get(layer).and_then(|rulings| rulings.objects.get(index)?.deciding);
        deciding.is_some_and(|rule| self.rules[rule].rule.kind == Role::Spawn)
    }

    pub(crate) fn tile_at(&self, layer: usize, cell: IVec2) -> PackedTile {
        self.file.map.layers[layer].tiles().map_or(PackedTile::EMPTY, |tiles| tiles.get(cell))
    }

    pub(super) fn sketched_shape_at(&self, spot: Spot) -> Option<usize> {
        let Spot::Object { layer, index, .. } = spot else { return None };
        (self.is_the_sketchs_layer(layer) && index < self.sketch.shapes.len()).then_some(index)
    }

    pub(super) fn paint_at(&self, layer: usize, cell: IVec2) -> Paint {
        let map = &self.file.map;
        let mut of_the_layer = self.sketch.cells.iter().filter(|(name, _)| name.index_in(map) == Some(layer));
        let sketched = of_the_layer.find_map(|(_, cells)| cells.get(&[cell.y, cell.x]).cloned());
        sketched
            .or_else(|| TileName::of(map, self.tile_at(layer, cell)).map(Paint::Tile))
            .unwrap_or(Paint::Nothing)
    }
}
