use glam::{IVec2, Vec2};

use super::{Color, Gid, Image, Layer, Properties, TileData, TileRef, Tileset};
use crate::geom::{Aabb, CellRect};

/// A map with everything it refers to. It does not record which format it came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Map {
    pub orientation: Orientation,
    pub render_order: RenderOrder,
    /// The declared size, or for an infinite map the extent of its chunks.
    pub cells: CellRect,
    pub is_infinite: bool,
    pub tile_size: IVec2,
    pub background: Option<Color>,
    pub parallax_origin: Vec2,
    pub properties: Properties,
    pub tilesets: Vec<Tileset>,
    /// Back to front.
    pub layers: Vec<Layer>,
    pub images: Vec<Image>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
    Oblique,
}

impl Orientation {
    pub(super) const NAMES: [(&str, Self); 5] = [
        ("orthogonal", Self::Orthogonal),
        ("isometric", Self::Isometric),
        ("staggered", Self::Staggered),
        ("hexagonal", Self::Hexagonal),
        ("oblique", Self::Oblique),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// The order in which cells are painted, which shows where tiles overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RenderOrder {
    pub leftwards: bool,
    pub upwards: bool,
}

impl Map {
    pub(crate) fn cell_size(&self) -> Vec2 {
        self.tile_size.as_vec2()
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.cells.in_pixels(Vec2::ZERO, self.cell_size())
    }

    /// `None` for an empty cell, or a gid below every tileset.
    pub(crate) fn resolve(&self, gid: Gid) -> Option<TileRef> {
        let first_gids = self.tilesets.iter().enumerate().filter_map(|(at, set)| Some((at, set.first_gid?)));
        TileRef::decode(gid, first_gids)
    }

    pub(crate) fn tile_data(&self, tile: TileRef) -> Option<&TileData> {
        self.tilesets[tile.tileset].tiles.get(&tile.id)
    }
}
