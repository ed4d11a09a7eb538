//! A level as it was drawn, in any editor: layers with their own grids, tiles, objects and properties.

mod artwork;
mod filters;
mod image;
mod layer;
mod object;
mod placement;
mod properties;
mod room;
mod spot;
mod stated;
mod tile;
mod tileset;
mod travel;

use glam::{IVec2, Vec2};

pub(crate) use self::image::{Color, Image, ImageId, TileArt};
pub(crate) use artwork::Artwork;
pub(crate) use filters::{FilterRole, FilterRow, FilterTable};
pub(crate) use layer::{Content, ImageLayer, Layer};
pub(crate) use object::{Geometry, Object, Parts, Picture, Text};
pub(crate) use properties::{Properties, PropertyValue, inherit};
pub(crate) use room::Room;
pub(crate) use spot::Spot;
pub(crate) use stated::{Citation, Marking, StatedSetting, fact};
pub(crate) use tile::{Flips, PackedTile, TileRef, census};
pub(crate) use tileset::{AnimationFrame, AtlasGrid, Sheet, TileData, Tileset};
pub(crate) use travel::Travel;

use crate::geom::{Aabb, CellRect};

/// A map with everything it refers to. It does not record which format it came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Map {
    pub orientation: Orientation,
    pub render_order: RenderOrder,
    /// The declared size, or for an infinite map the extent of its chunks.
    pub cells: CellRect,
    pub is_infinite: bool,
    /// The main grid, which `cells` counts in and unset lengths are scaled to. Each layer has its own.
    pub tile_size: IVec2,
    pub background: Option<Color>,
    pub parallax_origin: Vec2,
    pub properties: Properties,
    pub tilesets: Vec<Tileset>,
    /// Back to front.
    pub layers: Vec<Layer>,
    pub images: Vec<Image>,
    /// Empty unless it is a world.
    pub rooms: Vec<Room>,
    pub marking: Marking,
    /// The built-in preset of the engine that the files are for.
    pub engine_preset: Option<&'static str>,
    pub stated_settings: Vec<StatedSetting>,
    /// Empty unless its engine has layers and masks.
    pub filters: FilterTable,
    /// A script may put the player somewhere else than its files do.
    pub may_move_its_spawn: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Orientation {
    #[default]
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
    Oblique,
}

impl Orientation {
    pub(crate) const NAMES: [(&str, Self); 5] = [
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

    /// Makes it the fewest cells that cover `area`.
    pub(crate) fn cover(&mut self, area: Aabb) {
        let cell_size = self.cell_size();
        let min = (area.min / cell_size).floor().as_ivec2();
        let max = (area.max / cell_size).ceil().as_ivec2().max(min.saturating_add(IVec2::ONE));
        self.cells = CellRect { min, max };
    }

    /// The room that has this layer to itself.
    pub(crate) fn room_of(&self, layer: &Layer) -> Option<&Room> {
        self.rooms.get(layer.room?)
    }

    pub(crate) fn room_around(&self, point: Vec2) -> Option<&Room> {
        self.rooms.iter().find(|room| room.bounds.contains(point))
    }

    /// The extent of the map or, in a world, of the room that this layer is drawn for.
    pub(crate) fn bounds_around(&self, layer: &Layer) -> Aabb {
        self.room_of(layer).map_or(self.bounds(), |room| room.bounds)
    }

    /// That extent, in the cells of this layer.
    pub(crate) fn cells_on(&self, layer: &Layer) -> CellRect {
        if let Some(room) = self.room_of(layer) {
            let in_cells = |point: Vec2| ((point - layer.offset) / layer.cell_size).round().as_ivec2();
            return CellRect { min: in_cells(room.bounds.min), max: in_cells(room.bounds.max) };
        }
        let cells_per_main_cell = self.tile_size.as_dvec2() / layer.cell_size.as_dvec2();
        CellRect {
            min: (self.cells.min.as_dvec2() * cells_per_main_cell).floor().as_ivec2(),
            max: (self.cells.max.as_dvec2() * cells_per_main_cell).ceil().as_ivec2(),
        }
    }

    /// `None` for an empty cell, or a number below every tileset's.
    pub(crate) fn resolve(&self, packed: PackedTile) -> Option<TileRef> {
        let first_numbers =
            self.tilesets.iter().enumerate().filter_map(|(at, set)| Some((at, set.first_number?)));
        let tile = TileRef::decode(packed, first_numbers)?;
        match &self.tilesets[tile.tileset].ids_by_number {
            Some(ids) => Some(TileRef { id: *ids.get(tile.id as usize)?, ..tile }),
            None => Some(tile),
        }
    }

    pub(crate) fn tile_data(&self, tile: TileRef) -> Option<&TileData> {
        self.tilesets[tile.tileset].tiles.get(&tile.id)
    }
}
