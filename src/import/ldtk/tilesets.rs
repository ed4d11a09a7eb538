//! Tilesets, and the values of an IntGrid layer as tiles.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{UVec2, Vec2};

use super::entities::from_json;
use super::schema::{Definitions, LayerData, LayerDefinition, TilesetDefinition};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files;
use crate::import::intake::Intake;
use crate::import::numbering::Numbering;
use crate::map::{Color, ImageId, PropertyValue, Sheet, TileArt, TileData, Tileset};

const SWATCH_SIDE: u32 = 16;
const MOST_SWATCHES: usize = 256;

pub(super) struct LdtkTilesets<'a> {
    pub numbering: Numbering,
    definitions: &'a Definitions,
    project_path: &'a Path,
    /// By the tileset and the layer that uses it, since the layer says where a tile sits in its cell.
    of_tiles: BTreeMap<(Option<i64>, [u32; 2]), usize>,
    of_values: BTreeMap<String, usize>,
    images: BTreeMap<i64, ImageId>,
}

impl<'a> LdtkTilesets<'a> {
    pub(super) fn new(definitions: &'a Definitions, project_path: &'a Path) -> Self {
        Self {
            numbering: Numbering::default(),
            definitions,
            project_path,
            of_tiles: BTreeMap::new(),
            of_values: BTreeMap::new(),
            images: BTreeMap::new(),
        }
    }

    pub(super) fn definition_of(&self, layer: &LayerData) -> Option<&'a LayerDefinition> {
        self.definitions.layers.iter().find(|definition| Some(definition.uid) == layer.layer_def_uid)
    }

    fn tileset(&self, uid: Option<i64>) -> Option<&'a TilesetDefinition> {
        self.definitions.tilesets.iter().find(|definition| Some(definition.uid) == uid)
    }

    /// `None` if the project has no such tileset.
    pub(super) fn image(&mut self, intake: &mut Intake<'_>, uid: i64) -> Option<ImageId> {
        let definition = self.tileset(Some(uid))?;
        let size = UVec2::new(definition.px_wid.into(), definition.px_hei.into());
        let locate =
            |finding: Diagnostic| finding.in_file(self.project_path).in_tileset(&definition.identifier);
        Some(*self.images.entry(uid).or_insert_with(|| match &definition.rel_path {
            Some(written) => {
                intake.image(&files::find(intake.files, self.project_path, written), written, size, locate)
            }
            None => intake.absent_image(size),
        }))
    }

    pub(super) fn for_tiles(&mut self, intake: &mut Intake<'_>, layer: &LayerData) -> Result<usize> {
        let definition = self.tileset(layer.tileset_uid);
        let side = definition.map_or(layer.grid_size, |definition| definition.tile_grid_size.max(1).into());
        let pivot = self
            .definition_of(layer)
            .map_or(Vec2::ZERO, |layer| Vec2::new(layer.tile_pivot_x, layer.tile_pivot_y));
        // A tile is placed by its bottom left, and LDtk places it by the layer's pivot.
        let excess = side as f32 - layer.grid_size as f32;
        let tile_offset = (Vec2::Y - pivot.clamp(Vec2::ZERO, Vec2::ONE)) * excess + 0.0;
        let key = (layer.tileset_uid, tile_offset.to_array().map(f32::to_bits));
        if let Some(known) = self.of_tiles.get(&key) {
            return Ok(*known);
        }
        let mut tileset = Tileset {
            name: layer.identifier.clone(),
            tile_size: UVec2::splat(side),
            tile_offset,
            object_anchor: Vec2::Y,
            ..Tileset::default()
        };
        match definition.zip(layer.tileset_uid.and_then(|uid| self.image(intake, uid))) {
            Some((definition, image)) => describe(&mut tileset, definition, image),
            None => {
                tileset.is_missing = true;
                let finding = Diagnostic::new(
                    Code::MissingTileset,
                    "its tileset is not in the project; placeholders are drawn",
                );
                intake.warn(
                    finding
                        .in_file(self.project_path)
                        .in_place(format!("layer {}", quoted(&layer.identifier))),
                );
            }
        }
        let index = self.numbering.add(tileset)?;
        self.of_tiles.insert(key, index);
        Ok(index)
    }

    pub(super) fn for_values(&mut self, intake: &mut Intake<'_>, layer: &LayerData) -> Result<usize> {
        if let Some(known) = self.of_values.get(&layer.identifier) {
            return Ok(*known);
        }
        let mut tiles = BTreeMap::new();
        let values = self.definition_of(layer).map_or(&[][..], |definition| &definition.int_grid_values);
        let groups =
            self.definition_of(layer).map_or(&[][..], |definition| &definition.int_grid_values_groups);
        for (place, value) in (1..).zip(values) {
            let color = if tiles.len() < MOST_SWATCHES {
                value.color.as_deref().and_then(Color::parse)
            } else {
                None
            };
            let art = color.map(|color| TileArt {
                image: intake.swatch(color, SWATCH_SIDE),
                origin: UVec2::ZERO,
                size: UVec2::splat(SWATCH_SIDE),
            });
            let name = value.identifier.clone().unwrap_or_default();
            let group = groups.iter().find(|group| Some(group.uid) == value.group_uid);
            let class = group.and_then(|group| group.identifier.clone()).unwrap_or_else(|| name.clone());
            tiles.insert(value.value.unwrap_or(place), TileData { class, name, art, ..TileData::default() });
        }
        let index = self.numbering.add(Tileset {
            name: layer.identifier.clone(),
            tile_size: UVec2::splat(SWATCH_SIDE),
            is_drawn_at_grid_size: true,
            is_of_values: true,
            tiles,
            ..Tileset::default()
        })?;
        self.of_values.insert(layer.identifier.clone(), index);
        Ok(index)
    }
}

fn describe(tileset: &mut Tileset, definition: &TilesetDefinition, image: ImageId) {
    let margin = u32::from(definition.padding);
    let spacing = u32::from(definition.spacing);
    // LDtk counts a column that the image only partly holds.
    let count =
        |side_px: u16| u32::from(side_px).saturating_sub(2 * margin).div_ceil(tileset.tile_size.x + spacing);
    let grid = UVec2::new(count(definition.px_wid), count(definition.px_hei));
    tileset.name.clone_from(&definition.identifier);
    tileset.sheet = Some(Sheet { image, margin, spacing, grid });
    let mut tags = BTreeMap::<u32, Vec<String>>::new();
    for tag in &definition.enum_tags {
        for id in &tag.tile_ids {
            tags.entry(*id).or_default().push(tag.enum_value_id.clone());
        }
    }
    for custom in &definition.custom_data {
        let properties = &mut tileset.tiles.entry(custom.tile_id).or_default().properties;
        match serde_json::from_str(&custom.data).ok().as_ref().and_then(from_json) {
            Some(PropertyValue::Class(members)) => *properties = members,
            _ => {
                properties.insert("data".to_owned(), PropertyValue::Text(custom.data.clone()));
            }
        }
    }
    for (id, names) in tags {
        tileset
            .tiles
            .entry(id)
            .or_default()
            .properties
            .insert("tag".to_owned(), PropertyValue::Enum { names, number: None });
    }
}
