//! As much of LDtk's JSON as is used. Fields come and go between its versions, so few are required.
//!
//! A level's fingerprint is taken from these as they serialise, so that an edit to one level is no change to the next.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk project")]
pub(super) struct ProjectFile {
    pub defs: Definitions,
    #[serde(default, deserialize_with = "or_default")]
    pub levels: Vec<LevelData>,
    pub world_layout: Option<WorldLayout>,
    #[serde(default, deserialize_with = "or_default")]
    pub worlds: Vec<WorldData>,
    pub default_grid_size: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a world")]
pub(super) struct WorldData {
    pub identifier: String,
    pub levels: Vec<LevelData>,
    pub world_layout: Option<WorldLayout>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(super) enum WorldLayout {
    Free,
    GridVania,
    LinearHorizontal,
    LinearVertical,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "the project's definitions")]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<TilesetDefinition>,
    #[serde(default, skip_serializing)]
    pub entities: Vec<EntityDefinition>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "a layer's definition")]
pub(super) struct LayerDefinition {
    pub uid: i64,
    #[serde(default, deserialize_with = "or_default")]
    pub int_grid_values: Vec<ValueDefinition>,
    #[serde(default, deserialize_with = "or_default", skip_serializing)]
    pub int_grid_values_groups: Vec<ValueGroup>,
    #[serde(default, skip_serializing)]
    pub tile_pivot_x: f32,
    #[serde(default, skip_serializing)]
    pub tile_pivot_y: f32,
    #[serde(default, skip_serializing)]
    pub parallax_factor_x: f32,
    #[serde(default, skip_serializing)]
    pub parallax_factor_y: f32,
}

#[derive(Deserialize)]
#[serde(expecting = "a group of IntGrid values")]
pub(super) struct ValueGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "an IntGrid value")]
pub(super) struct ValueDefinition {
    /// Old files number them by their place.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    #[serde(skip_serializing)]
    pub group_uid: Option<i64>,
    #[serde(skip_serializing)]
    pub color: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "a tileset")]
pub(super) struct TilesetDefinition {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    #[serde(default)]
    pub px_wid: u16,
    #[serde(default)]
    pub px_hei: u16,
    pub tile_grid_size: u16,
    #[serde(default)]
    pub spacing: u16,
    #[serde(default)]
    pub padding: u16,
    #[serde(default, deserialize_with = "or_default")]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default, deserialize_with = "or_default")]
    pub custom_data: Vec<CustomData>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "an enum tag")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "a tile's custom data")]
pub(super) struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an entity's definition")]
pub(super) struct EntityDefinition {
    pub uid: i64,
    #[serde(default)]
    pub width: f32,
    #[serde(default)]
    pub height: f32,
    #[serde(default, deserialize_with = "or_default")]
    pub tags: Vec<String>,
    pub tile_render_mode: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "a level")]
pub(super) struct LevelData {
    pub identifier: String,
    #[serde(default, skip_serializing)]
    pub world_x: i32,
    #[serde(default, skip_serializing)]
    pub world_y: i32,
    #[serde(default, skip_serializing)]
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(rename = "__bgColor", skip_serializing)]
    pub background_color: Option<String>,
    #[serde(skip_serializing)]
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos", skip_serializing)]
    pub background_position: Option<BackgroundPosition>,
    pub external_rel_path: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub field_instances: Vec<FieldData>,
    /// The topmost first. `None` if the level is in a file of its own.
    pub layer_instances: Option<Vec<LayerData>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a background's position")]
pub(super) struct BackgroundPosition {
    pub top_left_px: [f32; 2],
    pub scale: [f32; 2],
    pub crop_rect: [f32; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
pub(super) enum LayerType {
    IntGrid,
    Entities,
    Tiles,
    AutoLayer,
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "a layer")]
pub(super) struct LayerData {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub layer_type: LayerType,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_uid: Option<i64>,
    pub layer_def_uid: Option<i64>,
    #[serde(skip_serializing)]
    pub visible: Option<bool>,
    pub int_grid_csv: Option<Vec<u32>>,
    /// What came before `intGridCsv`.
    pub int_grid: Option<Vec<SparseValue>>,
    #[serde(default, deserialize_with = "or_default")]
    pub auto_layer_tiles: Vec<PlacedTile>,
    #[serde(default, deserialize_with = "or_default")]
    pub grid_tiles: Vec<PlacedTile>,
    #[serde(default, deserialize_with = "or_default")]
    pub entity_instances: Vec<EntityData>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "an IntGrid cell")]
pub(super) struct SparseValue {
    pub coord_id: u32,
    /// One less than the value.
    pub v: i32,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a tile")]
pub(super) struct PlacedTile {
    pub px: [f32; 2],
    #[serde(rename = "t")]
    pub id: u32,
    #[serde(rename = "f", default)]
    pub flips: u8,
    #[serde(rename = "a")]
    pub opacity: Option<f32>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "an entity")]
pub(super) struct EntityData {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    pub iid: Option<String>,
    pub def_uid: Option<i64>,
    /// Where its pivot is.
    pub px: [f32; 2],
    #[serde(rename = "__pivot", default)]
    pub pivot: [f32; 2],
    pub width: Option<f32>,
    pub height: Option<f32>,
    #[serde(rename = "__tile", skip_serializing)]
    pub tile: Option<TileRectangle>,
    #[serde(default, deserialize_with = "or_default")]
    pub field_instances: Vec<FieldData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a rectangle of a tileset")]
pub(super) struct TileRectangle {
    pub tileset_uid: i64,
    /// What came before the four below.
    pub src_rect: Option<[u16; 4]>,
    #[serde(default)]
    pub x: u16,
    #[serde(default)]
    pub y: u16,
    #[serde(default)]
    pub w: u16,
    #[serde(default)]
    pub h: u16,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a field")]
pub(super) struct FieldData {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type", default)]
    pub field_type: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}

/// Takes `null` for an empty list.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
