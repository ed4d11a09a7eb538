use std::collections::BTreeMap;

use glam::{UVec2, Vec2};

use super::objects::GidTable;
use super::properties::class_of;
use super::properties::{own_properties, read_properties};
use super::{FileKind, Reader, rule_maps};
use crate::diagnostic::{Code, Result, quoted};
use crate::files;
use crate::import::limits;
use crate::import::tiled::raw::Field;
use crate::map::{AnimationFrame, Sheet, TileArt, TileData, Tileset, inherit};

const BOTTOM_LEFT: Vec2 = Vec2::new(0.0, 1.0);
const ANCHORS: [(&str, Vec2); 10] = [
    ("unspecified", BOTTOM_LEFT),
    ("topleft", Vec2::new(0.0, 0.0)),
    ("top", Vec2::new(0.5, 0.0)),
    ("topright", Vec2::new(1.0, 0.0)),
    ("left", Vec2::new(0.0, 0.5)),
    ("center", Vec2::new(0.5, 0.5)),
    ("right", Vec2::new(1.0, 0.5)),
    ("bottomleft", BOTTOM_LEFT),
    ("bottom", Vec2::new(0.5, 1.0)),
    ("bottomright", Vec2::new(1.0, 1.0)),
];

impl Reader<'_> {
    pub(super) fn read_map_tileset(&mut self, entry: &Field<'_>) -> Result<()> {
        let first_gid = entry.get("firstgid");
        let only_possible = self.map.tilesets.is_empty().then_some(1);
        let first_gid =
            first_gid.int(1..=0x0FFF_FFFF)?.or(only_possible).ok_or_else(|| first_gid.missing())? as u32;
        let tileset = if entry.get("source").text()?.is_empty() {
            self.read_tileset(entry)?
        } else {
            // A game may ship only the Lua export of a tileset.
            let exported = entry.get("exportfilename");
            let source = entry.get("source");
            let is_only_exported =
                exported.is_present() && !files::find(self.files, &self.file, &source.text()?).exists;
            let index = self.external_tileset(if is_only_exported { &exported } else { &source })?;
            if self.map.tilesets[index].first_number.is_none() {
                self.map.tilesets[index].first_number = Some(first_gid);
                return Ok(());
            }
            self.map.tilesets[index].clone()
        };
        self.map.tilesets.push(Tileset { first_number: Some(first_gid), ..tileset });
        Ok(())
    }

    /// The index of the tileset in this file, which is read once however often it is named.
    pub(super) fn external_tileset(&mut self, source: &Field<'_>) -> Result<usize> {
        const FALLBACK: &str = "its tiles are drawn as placeholders and have no properties";
        let found = self.find(source)?;
        if let Some(index) = self.tileset_files.get(&found.path) {
            return Ok(*index);
        }
        let tileset = if found.exists {
            self.read_other(&found.path, FileKind::Tileset, FALLBACK, Self::read_tileset)
        } else if rule_maps::is_built_in(&source.text()?) {
            None
        } else {
            let message = format!("the tileset {} is missing; {FALLBACK}", quoted(&source.text()?));
            self.warn(source.finding(Code::MissingTileset, message));
            None
        };
        self.map.tilesets.push(tileset.unwrap_or_else(|| Tileset {
            name: found.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            tile_size: self.map.tile_size.as_uvec2(),
            object_anchor: BOTTOM_LEFT,
            is_missing: true,
            ..Tileset::default()
        }));
        self.tileset_files.insert(found.path, self.map.tilesets.len() - 1);
        Ok(self.map.tilesets.len() - 1)
    }

    fn read_tileset(&mut self, field: &Field<'_>) -> Result<Tileset> {
        let image = self.read_image(field, field.get("transparentcolor").color()?)?;
        let length = |key: &str, least: i64, default: i32| -> Result<u32> {
            Ok(field.get(key).int(least..=limits::TILE_SIDE)?.unwrap_or(default.into()) as u32)
        };
        // An empty collection is saved with a tile size of zero.
        let least = i64::from(image.is_some());
        let tile_size = UVec2::new(
            length("tilewidth", least, self.map.tile_size.x)?,
            length("tileheight", least, self.map.tile_size.y)?,
        );
        let margin = length("margin", 0, 0)?;
        let spacing = length("spacing", 0, 0)?;
        let sheet = image.map(|image| {
            let usable = (self.map.images[image.0].size + spacing).saturating_sub(UVec2::splat(margin));
            Sheet { image, margin, spacing, grid: usable / (tile_size + spacing) }
        });
        let name = field.get("name").text()?;
        if let (Some(sheet), Some(columns @ 1..)) = (sheet, field.get("columns").uint()?)
            && sheet.grid.x != columns
            && self.map.images[sheet.image.0].file.is_some()
        {
            let message = format!(
                "tileset {} was saved with {columns} columns but its image now has {}, so tiles may have shifted",
                quoted(&name),
                sheet.grid.x
            );
            self.warn(field.get("columns").finding(Code::StaleTileset, message));
        }
        Ok(Tileset {
            atlas: None,
            name,
            first_number: None,
            ids_by_number: None,
            is_centred: false,
            is_of_values: false,
            tile_size,
            sheet,
            tile_offset: field.get("tileoffset").vec2("x", "y", 0.0)?,
            object_anchor: field.get("objectalignment").choice(&ANCHORS)?,
            is_drawn_at_grid_size: field.get("tilerendersize").choice(&[("tile", false), ("grid", true)])?,
            keeps_aspect: field
                .get("fillmode")
                .choice(&[("stretch", false), ("preserve-aspect-fit", true)])?,
            is_missing: false,
            properties: self.properties_with_class(field, &field.get("class").text()?, "tileset")?,
            tiles: self.read_tiles(field, tile_size)?,
        })
    }

    /// This comes after the objects, since one that has a class of its own takes nothing from its tile's.
    pub(super) fn add_tile_class_defaults(&mut self, place: &Field<'_>) -> Result<()> {
        let mut tilesets = std::mem::take(&mut self.map.tilesets);
        for tile in tilesets.iter_mut().flat_map(|tileset| tileset.tiles.values_mut()) {
            self.add_class_defaults(place, &mut tile.properties, &tile.class, "tile")?;
        }
        self.map.tilesets = tilesets;
        Ok(())
    }

    fn read_tiles(&mut self, tileset: &Field<'_>, tile_size: UVec2) -> Result<BTreeMap<u32, TileData>> {
        let key_as_id = |key: &str, field: &Field<'_>| {
            key.parse::<u32>()
                .map_err(|_| field.finding(Code::BadField, format!("{} is not a tile id", quoted(key))))
        };
        let mut tiles = BTreeMap::new();
        let list = tileset.get("tiles");
        if list.is_table() {
            for (key, tile) in list.entries() {
                tiles.insert(key_as_id(key, &tile)?, self.read_tile(&tile, tile_size)?);
            }
        } else {
            for tile in list.tables()? {
                let id = tile.get("id");
                tiles.insert(id.uint()?.ok_or_else(|| id.missing())?, self.read_tile(&tile, tile_size)?);
            }
        }
        // Before Tiled 1.2, JSON kept tile properties apart from the tiles.
        let old_types = tileset.get("tilepropertytypes");
        for (key, properties) in tileset.get("tileproperties").entries() {
            let tile: &mut TileData = tiles.entry(key_as_id(key, &properties)?).or_default();
            tile.properties.extend(read_properties(&properties, &old_types.get(key), &self.types)?);
        }

        tiles.retain(|_, tile| *tile != TileData::default());
        Ok(tiles)
    }

    fn read_tile(&mut self, tile: &Field<'_>, tile_size: UVec2) -> Result<TileData> {
        let group = tile.get("objectgroup");
        let mut properties = own_properties(tile, &self.types)?;
        // Before Tiled 1.1, a tile's properties could sit on its shapes' group.
        inherit(&mut properties, &own_properties(&group, &self.types)?);
        let frame = |frame: &Field<'_>| {
            let tile_id = frame.get("tileid").uint()?.unwrap_or(0);
            Ok(AnimationFrame { tile_id, duration_ms: frame.get("duration").uint()?.unwrap_or(0) })
        };

        Ok(TileData {
            atlas_coords: None,
            name: String::new(),
            offset: glam::Vec2::ZERO,
            class: class_of(tile)?,
            properties,
            art: self.read_tile_art(tile, tile_size)?,
            shapes: self.read_objects(&group.get("objects"), GidTable::None)?,
            animation: tile.get("animation").tables()?.iter().map(frame).collect::<Result<_>>()?,
        })
    }

    fn read_tile_art(&mut self, tile: &Field<'_>, tile_size: UVec2) -> Result<Option<TileArt>> {
        let Some(image) = self.read_image(tile, None)? else { return Ok(None) };
        let whole =
            Some(self.map.images[image.0].size).filter(|size| size.min_element() > 0).unwrap_or(tile_size);
        let length =
            |key| tile.get(key).int(0..=limits::IMAGE_SIDE.into()).map(|length| length.unwrap_or(0) as u32);
        let origin = UVec2::new(length("x")?, length("y")?);
        let size = UVec2::new(length("width")?, length("height")?);
        Ok(Some(TileArt { image, origin, size: if size.min_element() > 0 { size } else { whole } }))
    }
}
