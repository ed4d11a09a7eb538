//! Several maps made into one. Each keeps its own layers, so that it reads in the world as it does alone.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec2;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::geom::Grid;
use crate::import::limits;
use crate::import::numbering::Numbering;
use crate::map::{Content, Geometry, Image, ImageId, Layer, Map, PackedTile, Room, TileRef, Tileset, census};

#[derive(Default)]
pub(super) struct Joiner {
    world: Map,
    numbering: Numbering,
    cells: u64,
    image_pixels: u64,
    rooms_by_file_name: BTreeMap<String, usize>,
}

/// Where a room's tilesets and images are in the world.
struct Renumbering {
    tilesets: Vec<usize>,
    images: Vec<ImageId>,
}

impl Joiner {
    pub(super) fn add(&mut self, file: &Path, origin: Vec2, mut map: Map) -> Result<()> {
        if self.world.rooms.is_empty() {
            self.world.tile_size = map.tile_size;
            self.world.background = map.background;
            self.world.render_order = map.render_order;
        }
        let images: Vec<ImageId> = map.images.iter().map(|image| self.add_image(image)).collect();
        let tilesets =
            map.tilesets.iter().map(|tileset| self.add_tileset(tileset, &images)).collect::<Result<_>>()?;
        let renumbering = Renumbering { tilesets, images };
        let first_layer = self.world.layers.len();
        for layer in std::mem::take(&mut map.layers) {
            let content = self.renumbered(layer.content, &map, &renumbering)?;
            let room = Some(self.world.rooms.len());
            self.world.layers.push(Layer { content, offset: layer.offset + origin, room, ..layer });
        }
        let file_name = &*file.file_name().unwrap_or_default().to_string_lossy();
        let namesakes = self.rooms_by_file_name.entry(file_name.to_owned()).or_default();
        *namesakes += 1;
        self.world.rooms.push(Room {
            name: if *namesakes == 1 { file_name.to_owned() } else { format!("{file_name} ({namesakes})") },
            file: Some(file.to_owned()),
            origin,
            bounds: map.bounds().translated(origin),
            own_layers: Some(first_layer..self.world.layers.len()),
        });
        Ok(())
    }

    /// `None` if no map was added.
    pub(super) fn finish(mut self) -> Option<Map> {
        let area = self.world.rooms.iter().map(|room| room.bounds).reduce(|a, b| a.union(&b))?;
        self.world.cover(area);
        Some(Map { tilesets: self.numbering.tilesets, ..self.world })
    }

    fn add_image(&mut self, image: &Image) -> ImageId {
        let is_same = |known: &Image| {
            known.path.is_some() && (&known.path, known.transparent) == (&image.path, image.transparent)
        };
        ImageId(self.world.images.iter().position(is_same).unwrap_or_else(|| {
            self.image_pixels += image.size.as_u64vec2().element_product();
            let file = if self.image_pixels <= limits::ALL_IMAGE_PIXELS { image.file.clone() } else { None };
            self.world.images.push(Image { file, ..image.clone() });
            self.world.images.len() - 1
        }))
    }

    fn add_tileset(&mut self, tileset: &Tileset, images: &[ImageId]) -> Result<usize> {
        let mut tileset = tileset.clone();
        if let Some(sheet) = &mut tileset.sheet {
            sheet.image = images[sheet.image.0];
        }
        for art in tileset.tiles.values_mut().filter_map(|tile| tile.art.as_mut()) {
            art.image = images[art.image.0];
        }
        for (index, known) in self.numbering.tilesets.iter().enumerate() {
            if known.name == tileset.name {
                tileset.first_number = known.first_number;
                tileset.ids_by_number.clone_from(&known.ids_by_number);
                if *known == tileset {
                    return Ok(index);
                }
            }
        }
        self.numbering.add(tileset)
    }

    fn renumbered(&mut self, mut content: Content, map: &Map, renumbering: &Renumbering) -> Result<Content> {
        match &mut content {
            Content::Tiles(grid) => *grid = self.renumbered_cells(grid, map, renumbering)?,
            Content::Image(layer) => layer.image = layer.image.map(|image| renumbering.images[image.0]),
            Content::Objects { objects, .. } => {
                for object in objects {
                    if let Geometry::Tile(Some(tile)) = &mut object.geometry {
                        tile.tileset = renumbering.tilesets[tile.tileset];
                    }
                }
            }
        }
        Ok(content)
    }

    fn renumbered_cells(
        &mut self,
        grid: &Grid<PackedTile>,
        map: &Map,
        renumbering: &Renumbering,
    ) -> Result<Grid<PackedTile>> {
        self.cells += grid.values().len() as u64;
        if self.cells > limits::MAP_CELLS {
            return Err(Diagnostic::new(
                Code::OverLimit,
                format!("the world has more than {} cells in all", limits::MAP_CELLS),
            ));
        }
        let mut new_numbers = BTreeMap::new();
        for (packed, tile) in
            census(grid).into_keys().filter_map(|packed| Some((packed, map.resolve(packed)?)))
        {
            new_numbers.insert(
                packed,
                self.numbering.packed(TileRef { tileset: renumbering.tilesets[tile.tileset], ..tile })?,
            );
        }
        Ok(grid.map(|packed| new_numbers.get(&packed).copied().unwrap_or_default()))
    }
}
