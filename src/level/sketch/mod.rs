//! What the user has drawn over a level, to see what a change would do. Their files are never written.
//!
//! A sketch names layers, tiles and objects as their editor does, and not by index, so it outlasts a reload.

mod editing;
mod laying;
mod listing;
mod names;
mod objects;
mod queries;
mod scene_edits;
#[cfg(test)]
mod tests;
mod written;

use std::collections::BTreeMap;

use glam::IVec2;
use serde::{Deserialize, Serialize};

pub(crate) use listing::SketchEntry;
pub(crate) use scene_edits::SceneEdit;

use self::names::{LayerName, ObjectName, TileName};
use crate::geom::{Aabb, Shape};
use crate::physics::{Kind, Material, Piece, PieceSource, Ramp};

/// It is laid over the level anew at each stroke, which must stay quick.
pub(crate) const MOST_CELLS: usize = 50_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sketch {
    /// By row and column.
    cells: BTreeMap<LayerName, BTreeMap<[i32; 2], Paint>>,
    /// The bounds that each now has when the level begins, which an animation may decide. `None` for one that is removed.
    objects: BTreeMap<ObjectName, Option<Aabb>>,
    shapes: Vec<(Brush, Aabb)>,
}

/// What a cell now holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Paint {
    Nothing,
    /// A tile that its layer has elsewhere, with its art.
    Tile(TileName),
    /// Under whatever art it has.
    #[serde(untagged)]
    Kind(Brush),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Brush {
    #[default]
    Solid,
    OneWay,
    SlopeRising,
    SlopeFalling,
    Ladder,
    Hazard,
    Pickup,
    Exit,
}

impl Brush {
    pub(crate) const ALL: [Self; 8] = [
        Self::Solid,
        Self::OneWay,
        Self::SlopeRising,
        Self::SlopeFalling,
        Self::Ladder,
        Self::Hazard,
        Self::Pickup,
        Self::Exit,
    ];

    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Solid => Kind::Solid,
            Self::OneWay => Kind::OneWay,
            Self::SlopeRising | Self::SlopeFalling => Kind::Slope,
            Self::Ladder => Kind::Ladder,
            Self::Hazard => Kind::Hazard,
            Self::Pickup => Kind::Pickup,
            Self::Exit => Kind::Exit,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::SlopeRising => "rising slope",
            Self::SlopeFalling => "falling slope",
            _ => self.kind().word(),
        }
    }

    pub(crate) fn shape_in(self, bounds: Aabb) -> Shape {
        self.ramp_in(bounds).map_or(Shape::Rect(bounds), |ramp| ramp.shape())
    }

    fn ramp_in(self, bounds: Aabb) -> Option<Ramp> {
        match self {
            Self::SlopeRising => Some(Ramp::floor(bounds, 0.0, bounds.size().y)),
            Self::SlopeFalling => Some(Ramp::floor(bounds, bounds.size().y, 0.0)),
            _ => None,
        }
    }

    fn piece_in(self, bounds: Aabb, material: Material, source: PieceSource) -> Piece {
        match self.ramp_in(bounds) {
            Some(ramp) => Piece::ramp(ramp, self.kind().into(), material, source),
            None => Piece::new(Shape::Rect(bounds), self.kind().into(), None, material, source),
        }
    }
}

impl Sketch {
    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.objects.is_empty() && self.shapes.is_empty()
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.cells.values().map(BTreeMap::len).sum()
    }
}

fn cell_of([row, column]: [i32; 2]) -> IVec2 {
    IVec2::new(column, row)
}
