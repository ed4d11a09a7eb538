//! The layers of one level or of many, gathered into a map. Levels whose grids are in step share their layers.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::entities::{EntitySite, PointGrid, object_of, properties_of};
use super::project::{LdtkProject, checksum_of};
use super::schema::{LayerData, LayerType, LevelData};
use super::tilesets::LdtkTilesets;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files;
use crate::geom::Grid;
use crate::import::intake::Intake;
use crate::import::limits;
use crate::map::{
    Color, Content, Flips, Geometry, Layer, Map, Marking, Object, PackedTile, Parts, Picture, TileArt,
    TileRef,
};

/// More tiles than this in one cell become objects.
const MOST_STACKED: u8 = 6;

/// No identifier of LDtk's has a space.
const ART_SUFFIX: &str = " art";

pub(super) fn editors_name_of(layer: &Layer) -> &str {
    layer.name.strip_suffix(ART_SUFFIX).unwrap_or(&layer.name)
}

/// One of LDtk's layers can become several, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LayerPart {
    Values,
    /// By how many tiles are under them.
    Tiles(u8),
    /// Tiles that are off the grid, or see-through.
    LooseTiles,
    Entities,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LayerKey {
    /// From the back.
    depth: usize,
    part: LayerPart,
    name: String,
    grid_size: u32,
    /// Where its grid starts, within a cell.
    phase: [i32; 2],
}

struct GatheredLayer {
    header: Layer,
    cells: Vec<(IVec2, PackedTile)>,
    objects: Vec<Object>,
}

/// One level's layer, and where it is.
struct LayerSite<'a> {
    data: &'a LayerData,
    depth: usize,
    origin: IVec2,
}

impl LayerSite<'_> {
    fn first_cell(&self) -> IVec2 {
        self.origin.div_euclid(IVec2::splat(self.data.grid_size as i32))
    }
}

pub(super) struct Builder<'a> {
    pub intake: Intake<'a>,
    pub path: &'a Path,
    project: &'a LdtkProject,
    tilesets: LdtkTilesets<'a>,
    layers: BTreeMap<LayerKey, GatheredLayer>,
    backgrounds: Vec<Object>,
    map: Map,
    cell_count: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn new(intake: Intake<'a>, project: &'a LdtkProject, path: &'a Path) -> Self {
        let tilesets = LdtkTilesets::new(&project.definitions, path);
        Self {
            intake,
            path,
            project,
            tilesets,
            layers: BTreeMap::new(),
            backgrounds: Vec::new(),
            map: Map::default(),
            cell_count: 0,
        }
    }

    pub(super) fn add(&mut self, level: &LevelData, origin: IVec2, is_in_a_world: bool) -> Result<()> {
        let layers = level.layer_instances.as_ref().ok_or_else(|| {
            Diagnostic::new(Code::BadField, "it has no `layerInstances`").in_level(&level.identifier)
        })?;
        let in_layer = |error: Diagnostic, data: &LayerData| {
            error.in_level(&level.identifier).narrowed_to(format!("layer {}", quoted(&data.identifier)))
        };
        for data in layers {
            check_extent(data).map_err(|error| in_layer(error, data))?;
        }
        for number in [checksum_of(level), origin.x as u32, origin.y as u32] {
            self.intake.checksum.update(&number.to_le_bytes());
        }
        self.map.background =
            self.map.background.or(level.background_color.as_deref().and_then(Color::parse));
        if !is_in_a_world {
            let grid = PointGrid { origin: Vec2::ZERO, cell_px: self.project.default_grid_size as f32 };
            self.map.properties = properties_of(&level.field_instances, grid);
        }
        self.add_background(level, origin.as_vec2());
        for (depth, data) in layers.iter().rev().enumerate() {
            let site = LayerSite { data, depth, origin: origin + IVec2::new(data.offset_x, data.offset_y) };
            let added = match data.layer_type {
                LayerType::IntGrid => self.add_values(&site).and_then(|()| self.add_tiles(&site)),
                LayerType::Tiles | LayerType::AutoLayer => self.add_tiles(&site),
                LayerType::Entities => self.add_entities(&site, level, is_in_a_world),
                LayerType::Unknown => {
                    let finding = Diagnostic::new(
                        Code::UnknownLayerType,
                        "this kind of layer is not known, so it is left out",
                    );
                    self.intake.warn(in_layer(finding, data).in_file(self.path));
                    Ok(())
                }
            };
            added.map_err(|error| in_layer(error, data))?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> (Map, Intake<'a>) {
        let Self { mut map, layers, backgrounds, tilesets, project, .. } = self;
        let fullest = |wanted: LayerPart| {
            layers.iter().filter(|(key, _)| key.part == wanted).max_by_key(|(_, layer)| layer.cells.len())
        };
        let main = fullest(LayerPart::Values).or(fullest(LayerPart::Tiles(0)));
        let side = main.map_or(project.default_grid_size, |(key, _)| key.grid_size);
        map.tile_size = IVec2::splat(side.clamp(1, limits::TILE_SIDE as u32) as i32);
        map.marking = Marking::Values;
        map.tilesets = tilesets.numbering.tilesets;
        if !backgrounds.is_empty() {
            map.layers.push(Layer::new(
                "Background image",
                map.cell_size(),
                Content::of_objects(backgrounds),
            ));
        }
        for (key, GatheredLayer { header, cells, objects }) in layers {
            let content = match key.part {
                LayerPart::Values | LayerPart::Tiles(_) => Content::Tiles(Grid::from_cells(&cells)),
                LayerPart::LooseTiles | LayerPart::Entities => Content::of_objects(objects),
            };
            map.layers.push(Layer { content, ..header });
        }
        (map, self.intake)
    }

    fn layer(&mut self, site: &LayerSite<'_>, part: LayerPart) -> &mut GatheredLayer {
        let data = site.data;
        let is_on_a_grid = matches!(part, LayerPart::Values | LayerPart::Tiles(_));
        let phase = if is_on_a_grid {
            site.origin.rem_euclid(IVec2::splat(data.grid_size as i32))
        } else {
            IVec2::ZERO
        };
        // A rule for an IntGrid layer is about its values, and must not take in its art.
        let is_art_of_values = data.layer_type == LayerType::IntGrid && part != LayerPart::Values;
        let name = if is_art_of_values {
            format!("{}{ART_SUFFIX}", data.identifier)
        } else {
            data.identifier.clone()
        };
        let key = LayerKey {
            depth: site.depth,
            part,
            name: name.clone(),
            grid_size: data.grid_size,
            phase: phase.to_array(),
        };
        let parallax = self
            .tilesets
            .definition_of(data)
            .map_or(Vec2::ZERO, |layer| Vec2::new(layer.parallax_factor_x, layer.parallax_factor_y));
        self.layers.entry(key).or_insert_with(|| {
            let header = Layer {
                offset: phase.as_vec2(),
                visible: data.visible.unwrap_or(true),
                opacity: data.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
                parallax: Vec2::ONE - parallax.clamp(Vec2::NEG_ONE, Vec2::ONE),
                ..Layer::new(name, Vec2::splat(data.grid_size as f32), Content::of_objects(Vec::new()))
            };
            GatheredLayer { header, cells: Vec::new(), objects: Vec::new() }
        })
    }

    fn count_cells(&mut self, more: usize) -> Result<()> {
        self.cell_count += more;
        if self.cell_count > limits::LISTED_CELLS {
            return Err(Diagnostic::new(
                Code::OverLimit,
                format!("there are more than {} filled cells in all", limits::LISTED_CELLS),
            ));
        }
        Ok(())
    }

    fn add_values(&mut self, site: &LayerSite<'_>) -> Result<()> {
        let data = site.data;
        let tileset = self.tilesets.for_values(&mut self.intake, data)?;
        let dense = (0..).zip(data.int_grid_csv.iter().flatten().copied());
        let sparse = if data.int_grid_csv.is_some() { None } else { data.int_grid.as_ref() };
        let sparse =
            sparse.into_iter().flatten().map(|cell| (cell.coord_id, cell.v.saturating_add(1).max(0) as u32));
        let mut cells = Vec::new();
        for (index, value) in dense.chain(sparse).filter(|(_, value)| *value != 0) {
            self.count_cells(1)?;
            let cell = UVec2::new(index % data.columns, index / data.columns).as_ivec2();
            let packed =
                self.tilesets.numbering.packed(TileRef { tileset, id: value, flips: Flips::default() })?;
            cells.push((site.first_cell() + cell, packed));
        }
        let layer = self.layer(site, LayerPart::Values);
        // As in LDtk, its colours show only where no tiles stand for them.
        layer.header.visible &= data.auto_layer_tiles.is_empty();
        layer.cells.append(&mut cells);
        Ok(())
    }

    fn add_tiles(&mut self, site: &LayerSite<'_>) -> Result<()> {
        let data = site.data;
        let count = data.auto_layer_tiles.len() + data.grid_tiles.len();
        if count == 0 {
            return Ok(());
        }
        self.count_cells(count)?;
        let tileset = self.tilesets.for_tiles(&mut self.intake, data)?;
        let cell_px = data.grid_size as f32;
        let mut heights = FxHashMap::<IVec2, u8>::default();
        for placed in data.auto_layer_tiles.iter().chain(&data.grid_tiles) {
            let corner = Vec2::from(placed.px);
            if f64::from(corner.abs().max_element()) > limits::COORDINATE {
                return Err(Diagnostic::new(Code::BadTileData, "a tile's position is out of range"));
            }
            let flips =
                Flips { horizontal: placed.flips & 1 != 0, vertical: placed.flips & 2 != 0, diagonal: false };
            let tile = TileRef { tileset, id: placed.id, flips };
            let cell = (corner / cell_px).round().as_ivec2();
            let opacity = placed.opacity.unwrap_or(1.0).clamp(0.0, 1.0);
            let height = heights.entry(cell).or_default();
            if cell.as_vec2() * cell_px == corner && opacity == 1.0 && *height < MOST_STACKED {
                let packed = self.tilesets.numbering.packed(tile)?;
                self.layer(site, LayerPart::Tiles(*height)).cells.push((site.first_cell() + cell, packed));
                *height += 1;
            } else {
                let size = self.tilesets.numbering.tilesets[tileset].tile_size.as_vec2();
                let position = site.origin.as_vec2() + corner + Vec2::Y * cell_px;
                let object = Object {
                    position,
                    size,
                    opacity,
                    geometry: Geometry::Tile(Some(tile)),
                    ..Object::default()
                };
                self.layer(site, LayerPart::LooseTiles).objects.push(object);
            }
        }
        Ok(())
    }

    fn add_entities(&mut self, site: &LayerSite<'_>, level: &LevelData, is_in_a_world: bool) -> Result<()> {
        let grid = PointGrid { origin: site.origin.as_vec2(), cell_px: site.data.grid_size as f32 };
        let entity_site = EntitySite { grid, level_name: &level.identifier, is_in_a_world };
        let mut objects = Vec::new();
        for entity in &site.data.entity_instances {
            let definition = self
                .project
                .definitions
                .entities
                .iter()
                .find(|definition| Some(definition.uid) == entity.def_uid);
            let image =
                entity.tile.as_ref().and_then(|tile| self.tilesets.image(&mut self.intake, tile.tileset_uid));
            let object = object_of(entity, definition, image, &entity_site)?;
            self.count_cells(object.pictures().len())?;
            objects.push(object);
        }
        self.layer(site, LayerPart::Entities).objects.append(&mut objects);
        Ok(())
    }

    fn add_background(&mut self, level: &LevelData, origin: Vec2) {
        let Some((written, position)) = level.bg_rel_path.as_ref().zip(level.background_position.as_ref())
        else {
            return;
        };
        let [x, y, width, height] =
            position.crop_rect.map(|number| number.clamp(0.0, limits::IMAGE_SIDE as f32));
        let locate = |finding: Diagnostic| finding.in_file(self.path).in_level(&level.identifier);
        let found = files::find(self.intake.files, self.path, written);
        let image = self.intake.image(&found, written, UVec2::ZERO, locate);
        let art =
            TileArt { image, origin: Vec2::new(x, y).as_uvec2(), size: Vec2::new(width, height).as_uvec2() };
        let reach = Vec2::splat(limits::COORDINATE as f32);
        let size = (Vec2::new(width, height) * Vec2::from(position.scale)).clamp(Vec2::ZERO, reach);
        let picture =
            Picture { art: Some(art), size, object_from_picture: Affine2::IDENTITY, tint: Color::WHITE };
        let parts = Parts {
            label: format!("the background of {}", quoted(&level.identifier)),
            pictures: vec![picture],
            ..Parts::default()
        };
        let position = origin + Vec2::from(position.top_left_px).clamp(-reach, reach);
        self.backgrounds.push(Object { position, size, parts: Some(Arc::new(parts)), ..Object::default() });
    }
}

fn check_extent(data: &LayerData) -> Result<()> {
    if !(1..=limits::TILE_SIDE).contains(&data.grid_size.into()) {
        return Err(Diagnostic::new(
            Code::BadField,
            format!("`__gridSize` is {}, and must be from 1 to {}", data.grid_size, limits::TILE_SIDE),
        ));
    }
    if f64::from(data.offset_x.unsigned_abs().max(data.offset_y.unsigned_abs())) > limits::COORDINATE {
        return Err(Diagnostic::new(Code::BadField, "its offset is out of range"));
    }
    if data.layer_type != LayerType::IntGrid {
        return Ok(());
    }
    let extent = format!("{}×{} cells", data.columns, data.rows);
    let cells = u64::from(data.columns) * u64::from(data.rows);
    if cells > limits::LAYER_CELLS {
        return Err(Diagnostic::new(
            Code::OverLimit,
            format!("it is {extent}, and the limit is {} cells", limits::LAYER_CELLS),
        ));
    }
    let message = match (&data.int_grid_csv, &data.int_grid) {
        (Some(values), _) if values.len() as u64 != cells => {
            format!("`intGridCsv` has {} values, and {extent} need {cells}", values.len())
        }
        (None, Some(sparse)) if sparse.iter().any(|cell| u64::from(cell.coord_id) >= cells) => {
            format!("`intGrid` has a cell outside its {extent}")
        }
        (None, None) => "it has no `intGridCsv`".to_owned(),
        _ => return Ok(()),
    };
    Err(Diagnostic::new(Code::BadTileData, message))
}
