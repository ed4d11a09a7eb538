//! A `TileSet`'s atlases, each as a tileset.

use crate::map::PropertyValue;
use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{Affine2, UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::cells::MapCell;
use super::facts::{Blocking, add_tags};
use super::loader::Loader;
use super::pictures::texture;
use super::record::{GodotRecord, StoredValue};
use super::shapes::filled;
use crate::diagnostic::{Code, Result, quoted};
use crate::import::limits;
use crate::import::numbering::Numbering;
use crate::map::{AtlasGrid, Citation, Flips, Map, Properties, TileArt, TileData, TileRef, Tileset};

/// A tile's id is its alternative, row and column, three digits each: 1002003 is alternative 1 of tile (3, 2).
const IDS_PER_ROW: u32 = 1000;

pub(super) fn tile_in_words(map: &Map, tile: TileRef) -> String {
    let column = tile.id % IDS_PER_ROW;
    let row = tile.id / IDS_PER_ROW % IDS_PER_ROW;
    let place = format!("atlas coords ({column}, {row}) of {}", quoted(&map.tilesets[tile.tileset].name));
    match tile.id / (IDS_PER_ROW * IDS_PER_ROW) {
        0 => place,
        alternative => format!("{place}, alternative {alternative}"),
    }
}

/// One `TileSet`, as one layer uses it.
pub(super) struct UsedTileSet {
    record: GodotRecord,
    pub tile_size: Vec2,
    /// The bits that block the player. It is 0 on a layer whose collision is off.
    mask: u32,
    /// By source. `None` for one that is no atlas.
    atlases: FxHashMap<u16, Option<usize>>,
}

impl UsedTileSet {
    pub(super) fn new(record: GodotRecord, mask: u32) -> Result<Self> {
        if record.whole("tile_shape", 0)? != 0 {
            return Err(record.finding(
                Code::NotOrthogonal,
                "this TileSet's tiles are isometric, half-offset or hexagonal, and physics needs square ones",
            ));
        }
        let tile_size = record.vec2("tile_size", Vec2::splat(16.0))?.round();
        if tile_size.min_element() < 1.0 || tile_size.max_element() > limits::TILE_SIDE as f32 {
            return Err(record
                .finding(Code::BadField, format!("`tile_size` must be from 1 to {}", limits::TILE_SIDE)));
        }
        Ok(Self { record, tile_size, mask, atlases: FxHashMap::default() })
    }
}

struct Atlas {
    record: GodotRecord,
    image: Option<TileArt>,
    /// The flips of each tile's own picture. `None` for a tile that the atlas does not have.
    picture_flips: FxHashMap<u32, Option<Flips>>,
}

type AtlasKey = (Option<(PathBuf, usize)>, u16, u32);

#[derive(Default)]
pub(super) struct Atlases {
    pub numbering: Numbering,
    /// Each one-way margin of the tiles that are used.
    pub one_way_margins: Vec<(f32, Citation)>,
    /// In the order of the tilesets.
    all: Vec<Atlas>,
    by_source: BTreeMap<AtlasKey, usize>,
}

impl Atlases {
    /// `None` where the cell is empty to Godot, or holds a scene.
    pub(super) fn tile(
        &mut self,
        loader: &mut Loader<'_>,
        set: &mut UsedTileSet,
        cell: &MapCell,
    ) -> Result<Option<TileRef>> {
        if !set.atlases.contains_key(&cell.source) {
            let added = self.atlas(loader, set, cell.source);
            set.atlases.insert(cell.source, loader.tolerate(added, "its tiles are left out")?.flatten());
        }
        let [column, row] = cell.atlas.map(u32::from);
        if cell.atlas == [u16::MAX; 2] {
            return Ok(None);
        }
        let Some(tileset) = set.atlases[&cell.source] else {
            return Ok(None);
        };
        let atlas = &mut self.all[tileset];
        if column.max(row) >= IDS_PER_ROW {
            return Err(atlas.record.finding(Code::OverLimit, format!("a cell holds tile ({column}, {row}), and an atlas may have up to {IDS_PER_ROW} columns and rows")));
        }
        let id = (u32::from(cell.alternative) * IDS_PER_ROW + row) * IDS_PER_ROW + column;
        if !atlas.picture_flips.contains_key(&id) {
            let read = read_tile(loader, set, atlas, cell, &mut self.one_way_margins);
            let read = loader.tolerate(read, "the tile is left out")?.flatten();
            atlas.picture_flips.insert(id, read.as_ref().map(|(_, flips)| *flips));
            self.numbering.tilesets[tileset].tiles.extend(read.map(|(data, _)| (id, data)));
        }
        Ok(atlas.picture_flips[&id].map(|own| TileRef { tileset, id, flips: cell.flips.after(own) }))
    }

    fn atlas(&mut self, loader: &mut Loader<'_>, set: &UsedTileSet, source: u16) -> Result<Option<usize>> {
        let key = (set.record.identity(), source, set.mask);
        if let Some(known) = self.by_source.get(&key) {
            return Ok(Some(*known));
        }
        let Some(stored) = set.record.get(&format!("sources/{source}")) else { return Ok(None) };
        let resource = loader.resource(stored)?;
        if resource.type_name != "TileSetAtlasSource" {
            return Ok(None);
        }
        let record = resource.record;
        let image = record.get("texture").map(|stored| texture(loader, stored)).transpose();
        let image = loader.tolerate(image, "placeholders are drawn")?.flatten().flatten();
        let image_name = image.and_then(|art| {
            Some(loader.intake.images[art.image.0].path.as_ref()?.file_stem()?.to_string_lossy().into_owned())
        });
        let name = record
            .text("resource_name")
            .map(str::to_owned)
            .or(image_name)
            .unwrap_or_else(|| format!("source {source}"));
        let index = self.numbering.add(Tileset {
            name,
            tile_size: set.tile_size.as_uvec2(),
            is_centred: true,
            atlas: grid_of(&record, image).ok().flatten(),
            ..Tileset::default()
        })?;
        self.all.push(Atlas { record, image, picture_flips: FxHashMap::default() });
        self.by_source.insert(key, index);
        Ok(Some(index))
    }
}

fn read_tile(
    loader: &Loader<'_>,
    set: &UsedTileSet,
    atlas: &Atlas,
    cell: &MapCell,
    margins: &mut Vec<(f32, Citation)>,
) -> Result<Option<(TileData, Flips)>> {
    let record = &atlas.record;
    let prefix = format!("{}:{}/{}", cell.atlas[0], cell.atlas[1], cell.alternative);
    let key = |name: &str| format!("{prefix}/{name}");
    if record.get(&prefix).is_none() && record.starting_with(&key("")).is_empty() {
        return Ok(None);
    }
    let flips = Flips {
        horizontal: record.flag(&key("flip_h"), false)?,
        vertical: record.flag(&key("flip_v"), false)?,
        diagonal: record.flag(&key("transpose"), false)?,
    };
    let art = art_of(atlas, cell)?;
    let size = art.map_or(set.tile_size, |art| art.size.as_vec2());
    // A tile is placed with these flips too, and they must turn only its picture.
    let unflip = flips.matrix().transpose();
    let offset = unflip * -record.vec2(&key("texture_origin"), Vec2::ZERO)?;
    let tile_from_cell = Affine2::from_mat2_translation(unflip, size / 2.0 - offset);
    let mut blocking = Vec::new();
    let mut others = Vec::new();
    let mut all_bits = 0;
    let mut conveyed_px_s = 0.0;
    for stored in record.starting_with(&key("physics_layer_")) {
        let Some(polygon) = stored.key.strip_suffix("/points") else { continue };
        let physics_layer = polygon[prefix.len() + 1..].split('/').next().unwrap_or_default();
        // Polygons outlive a physics layer that has been deleted.
        let Some(bits) = set
            .record
            .get(&format!("{physics_layer}/collision_layer"))
            .map(|layer| set.record.whole(layer.key, 1))
            .transpose()?
        else {
            continue;
        };
        let points = stored.points()?;
        if points.len() < 3 || set.mask == 0 {
            continue;
        }
        all_bits |= bits;
        let shape = filled(points).transformed(&tile_from_cell);
        let is_one_way = record.flag(&format!("{polygon}/one_way"), false)?;
        if bits & set.mask == 0 {
            others.push((shape, None));
            continue;
        }
        let velocity = record.vec2(&key(&format!("{physics_layer}/linear_velocity")), Vec2::ZERO)?;
        conveyed_px_s = if velocity.x == 0.0 { conveyed_px_s } else { velocity.x };
        if is_one_way {
            let margin_key = format!("{polygon}/one_way_margin");
            margins.push((
                record.number(&margin_key, 1.0)?,
                Citation { name: "one_way_margin".to_owned(), ..record.citation(&margin_key) },
            ));
        }
        blocking.push((shape, is_one_way.then_some("top")));
    }
    let mut properties = custom_data(set, record, &key("custom_data_"));
    if conveyed_px_s != 0.0 {
        properties.insert("conveyor".to_owned(), PropertyValue::Number(conveyed_px_s.into()));
    }
    add_tags(&mut properties, loader.project().layer_names(all_bits));
    let shapes = if blocking.is_empty() {
        Blocking::No.describe(others, &mut properties)
    } else {
        Blocking::Yes.describe(blocking, &mut properties)
    };
    let atlas_coords = (cell.alternative == 0).then(|| UVec2::from(cell.atlas.map(u32::from)));
    Ok(Some((TileData { art, atlas_coords, offset, shapes, properties, ..TileData::default() }, flips)))
}

fn pair_of(atlas: &GodotRecord, key: &str, default: f32) -> Result<UVec2> {
    Ok(atlas.vec2(key, Vec2::splat(default))?.as_uvec2().min(UVec2::splat(limits::IMAGE_SIDE)))
}

fn grid_of(atlas: &GodotRecord, image: Option<TileArt>) -> Result<Option<AtlasGrid>> {
    let region = pair_of(atlas, "texture_region_size", 16.0)?.max(UVec2::ONE);
    let separation = pair_of(atlas, "separation", 0.0)?;
    let margins = pair_of(atlas, "margins", 0.0)?;
    let step = region + separation;
    Ok(image.map(|whole| AtlasGrid {
        first: TileArt { image: whole.image, origin: whole.origin + margins, size: region },
        step,
        grid: (whole.size.saturating_sub(margins) + separation) / step,
    }))
}

fn art_of(atlas: &Atlas, cell: &MapCell) -> Result<Option<TileArt>> {
    let grid = grid_of(&atlas.record, atlas.image)?;
    let key = format!("{}:{}/size_in_atlas", cell.atlas[0], cell.atlas[1]);
    let cells = pair_of(&atlas.record, &key, 1.0)?.max(UVec2::ONE);
    Ok(grid.map(|grid| TileArt {
        size: (grid.first.size + grid.step * (cells - 1)).min(UVec2::splat(limits::IMAGE_SIDE)),
        ..grid.art_at(UVec2::from(cell.atlas.map(u32::from)))
    }))
}

fn custom_data(set: &UsedTileSet, atlas: &GodotRecord, prefix: &str) -> Properties {
    let property = |stored: StoredValue<'_>| {
        let name = set.record.text(&format!("custom_data_layer_{}/name", &stored.key[prefix.len()..]))?;
        Some((name.to_owned(), stored.as_property()?))
    };
    atlas.starting_with(prefix).into_iter().filter_map(property).collect()
}
