//! The one thing that is selected, which every panel follows, and the tool that the pointer is.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::geom::{Aabb, CellRect};
use crate::level::Level;
use crate::level::rules::Ruling;
use crate::map::{Spot, TileRef};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::ui) enum Selection {
    Layer(usize),
    Cells {
        layer: usize,
        area: CellRect,
    },
    Object(Spot),
    /// The session knows which.
    Body,
    /// Of a running game, by its label. A level that is loaded again has the same nodes and other things.
    Thing(String),
}

impl Selection {
    pub(in crate::ui) fn of(spot: Spot) -> Self {
        match spot {
            Spot::Layer(layer) => Self::Layer(layer),
            Spot::Cell { layer, cell } => Self::Cells { layer, area: CellRect::spanning(cell, cell) },
            Spot::Object { .. } => Self::Object(spot),
        }
    }

    /// Under a game's world, a cell or an object is one of the files'.
    pub(in crate::ui) fn level_in<'a>(&self, level: &'a Arc<Level>) -> &'a Level {
        if matches!(self, Self::Cells { .. } | Self::Object(_)) { level.drawn() } else { level }
    }

    /// Of several cells, the first that holds a tile. Of a game's thing, the object that the files have for it.
    pub(in crate::ui) fn spot(&self, level: &Level) -> Option<Spot> {
        match *self {
            Self::Layer(layer) => Some(Spot::Layer(layer)),
            Self::Cells { layer, area } => {
                let first = level.file.map.layers[layer].tiles()?.filled_in(area).next();
                Some(Spot::Cell { layer, cell: first.map_or(area.min, |(cell, _)| cell) })
            }
            Self::Object(spot) => Some(spot),
            Self::Body => None,
            Self::Thing(ref label) => {
                let mut drawn = level.file.underlay.as_ref()?.things_drawn.iter();
                let (&(layer, index), _) = drawn.find(|(_, thing)| thing.label() == *label)?;
                Some(Spot::Object { layer, index, shape: None })
            }
        }
    }

    /// Once the level's files have been read again.
    pub(in crate::ui) fn carried_over(self, old: &Level, new: &Level) -> Option<Self> {
        let carried = match self {
            Self::Layer(_) => return None,
            Self::Cells { layer, area } => Self::Cells {
                layer: old.same_spot_in(new, Spot::Cell { layer, cell: area.min })?.layer(),
                area,
            },
            Self::Object(spot) => Self::Object(old.same_spot_in(new, spot)?),
            Self::Body | Self::Thing(_) => self,
        };
        carried.is_in(new).then_some(carried)
    }

    /// An undo can take away what is selected.
    pub(in crate::ui) fn is_in(&self, level: &Level) -> bool {
        let map = &level.file.map;
        match *self {
            Self::Layer(layer) => layer < map.layers.len(),
            Self::Cells { layer, .. } => map.layers.get(layer).is_some_and(|layer| layer.tiles().is_some()),
            Self::Object(spot) => {
                map.outline_of(spot).is_some()
                    && map.object_at(spot).is_some_and(|object| !level.is_removed(object))
            }
            Self::Body => true,
            Self::Thing(_) => level.file.underlay.is_some(),
        }
    }

    /// As it is drawn in the editor.
    pub(in crate::ui) fn bounds(&self, level: &Level) -> Option<Aabb> {
        let map = &level.file.map;
        match *self {
            Self::Cells { layer, area } => {
                Some(area.in_pixels(map.layers[layer].offset, map.layers[layer].cell_size))
            }
            _ => map.bounds_of(self.spot(level)?),
        }
    }

    pub(in crate::ui) fn tile(&self, level: &Level) -> Option<TileRef> {
        match self.spot(level)? {
            Spot::Cell { layer, cell } => level.file.map.resolve(level.tile_at(layer, cell)),
            spot => level.file.map.object_at(spot)?.tile(),
        }
    }

    /// `None` for what the sketch has painted, which no rule decides.
    pub(in crate::ui) fn ruling<'a>(&self, level: &'a Level) -> Option<&'a Ruling> {
        match self.spot(level)? {
            spot if level.brush_at(spot).is_some() => None,
            Spot::Layer(_) => None,
            Spot::Cell { layer, cell } => level.rulings[layer].tiles.get(&level.tile_at(layer, cell)),
            Spot::Object { layer, index, .. } => level.rulings[layer].objects.get(index),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::ui) enum Tool {
    #[default]
    Select,
    Place,
    Brush,
    Eraser,
    Shape,
    Ruler,
    Route,
}

impl Tool {
    pub(in crate::ui) fn sketches(self) -> bool {
        matches!(self, Self::Brush | Self::Eraser | Self::Shape)
    }
}

/// A drag on the map that is under way.
pub(in crate::ui) struct MapDrag {
    /// As it was when the drag began.
    pub level: Arc<Level>,
    pub from: Vec2,
    pub deed: DragDeed,
    /// The cells that a stroke has gone over.
    pub stroke: BTreeSet<[i32; 2]>,
}

#[derive(Clone, Copy)]
pub(in crate::ui) enum DragDeed {
    SelectCells {
        layer: usize,
    },
    MoveCells {
        layer: usize,
        area: CellRect,
    },
    /// `grip` is −1, 0 or 1 on each axis, for the edges that are held. With none held, it is moved.
    PlaceObject {
        spot: Spot,
        bounds: Aabb,
        grip: IVec2,
    },
    Stroke {
        layer: usize,
        last: Vec2,
    },
    FillCells {
        layer: usize,
    },
    AddShape,
    Measure,
    PlaceBody,
}
