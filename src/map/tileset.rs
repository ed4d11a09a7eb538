use std::collections::BTreeMap;

use glam::{UVec2, Vec2};

use super::{ImageId, Object, Properties, TileArt};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tileset {
    pub name: String,
    /// The number that its first tile has in the map. `None` if no cell can hold its tiles.
    pub first_number: Option<u32>,
    /// Where ids are too far apart to be counted from that number: the id that each number stands for.
    pub ids_by_number: Option<Vec<u32>>,
    pub tile_size: UVec2,
    /// `None` for a collection of images.
    pub sheet: Option<Sheet>,
    pub atlas: Option<AtlasGrid>,
    pub tile_offset: Vec2,
    /// The point of a tile object that sits at its position, as fractions of its size.
    pub object_anchor: Vec2,
    pub is_drawn_at_grid_size: bool,
    /// Each tile is centred on a cell of `tile_size`, and is scaled as its layer's cells are.
    pub is_centred: bool,
    /// Its tiles are plain values, each with its value for an id.
    pub is_of_values: bool,
    pub keeps_aspect: bool,
    /// The file could not be read. Its numbers stay reserved, and draw as placeholders.
    pub is_missing: bool,
    pub properties: Properties,
    pub tiles: BTreeMap<u32, TileData>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sheet {
    pub image: ImageId,
    pub margin: u32,
    pub spacing: u32,
    /// Columns and rows, worked out from the image. Zero if its size is unknown.
    pub grid: UVec2,
}

/// A picture from which tiles are cut one by one. Only those that the map uses are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AtlasGrid {
    pub first: TileArt,
    pub step: UVec2,
    pub grid: UVec2,
}

impl AtlasGrid {
    pub(crate) fn art_at(&self, coords: UVec2) -> TileArt {
        TileArt { origin: self.first.origin + coords * self.step, ..self.first }
    }
}

/// What a tileset says about one tile, beyond its place on a sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TileData {
    pub name: String,
    pub class: String,
    pub properties: Properties,
    /// In a collection, the tile's own picture.
    pub art: Option<TileArt>,
    pub atlas_coords: Option<UVec2>,
    /// From the middle of its cell to the middle of a centred tile.
    pub offset: Vec2,
    pub shapes: Vec<Object>,
    pub animation: Vec<AnimationFrame>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AnimationFrame {
    pub tile_id: u32,
    pub duration_ms: u32,
}

impl Tileset {
    /// `None` if the id names no tile.
    pub(crate) fn art(&self, id: u32) -> Option<TileArt> {
        let Some(sheet) = self.sheet else { return self.tiles.get(&id)?.art };
        (id < sheet.grid.element_product()).then(|| {
            let cell = UVec2::new(id % sheet.grid.x, id / sheet.grid.x);
            TileArt {
                image: sheet.image,
                origin: cell * (self.tile_size + sheet.spacing) + sheet.margin,
                size: self.tile_size,
            }
        })
    }

    /// The tile's size, which is also the space its collision shapes are drawn in.
    pub(crate) fn size_of(&self, id: u32) -> Vec2 {
        self.art(id).map_or(self.tile_size, |art| art.size).max(UVec2::ONE).as_vec2()
    }

    /// The tile that shows in place of `id` at this time.
    pub(crate) fn animated(&self, id: u32, time_ms: u64) -> u32 {
        let frames = self.tiles.get(&id).map_or(&[][..], |tile| &tile.animation);
        let period: u64 = frames.iter().map(|frame| u64::from(frame.duration_ms)).sum();
        // A frame of no duration stops the animation there.
        let loops = period > 0 && frames.iter().all(|frame| frame.duration_ms > 0);
        let mut left = if loops { time_ms % period } else { time_ms };
        for frame in frames {
            if frame.duration_ms == 0 || left < u64::from(frame.duration_ms) {
                return frame.tile_id;
            }
            left -= u64::from(frame.duration_ms);
        }
        id
    }
}
