//! A tile node's layers, as layers of the map.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::atlases::{Atlases, UsedTileSet};
use super::cells::{CellLayer, layers_of};
use super::loader::Loader;
use super::poses::Pose;
use super::shapes::side_facing;
use super::tree::Tree;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::geom::{Aabb, Grid, Shape};
use crate::import::limits;
use crate::map::{Color, Content, Layer, Object, Parts, Picture, PropertyValue, TileRef, Tileset, fact};

pub(super) struct TileReader {
    pub atlases: Atlases,
    pub player_mask: u32,
    pub cells_read: usize,
}

impl TileReader {
    /// Each with its `z_index`.
    pub(super) fn layers(
        &mut self,
        loader: &mut Loader<'_>,
        tree: &Tree,
        index: usize,
        pose: &Pose,
    ) -> Result<Vec<(i32, Layer)>> {
        let node = &tree.nodes[index];
        let mut cell_layers = layers_of(node)?;
        cell_layers.retain(|layer| !layer.cells.is_empty());
        if cell_layers.is_empty() {
            return Ok(Vec::new());
        }
        let Some(stored) = node.record.get("tile_set") else {
            return Ok(Vec::new());
        };
        let as_a_tileset = |fault: Diagnostic| {
            if fault.kind == Code::MissingFile { fault.recoded(Code::MissingTileset) } else { fault }
        };
        let tile_set = loader.resource(stored).map_err(as_a_tileset)?.record;
        let mut layers = Vec::new();
        for cell_layer in cell_layers {
            self.cells_read += cell_layer.cells.len();
            if self.cells_read > limits::LISTED_CELLS {
                return Err(node.record.finding(
                    Code::OverLimit,
                    format!("the scene has more than {} cells in all", limits::LISTED_CELLS),
                ));
            }
            let mut set =
                UsedTileSet::new(tile_set.clone(), if cell_layer.collides { self.player_mask } else { 0 })?;
            let mut layer = self.layer(loader, &mut set, &cell_layer, pose)?;
            if f64::from(layer.cell_size.max_element()) * f64::from(i16::MAX) > 100.0 * limits::COORDINATE {
                return Err(node.record.finding(Code::BadField, "at this scale the tiles are out of range"));
            }
            layer.groups = tree.path_of(index).split('/').map(str::to_owned).collect();
            layer.name = if cell_layer.name.is_empty() {
                layer.groups.pop().unwrap_or_default()
            } else {
                cell_layer.name
            };
            layer.visible = pose.is_visible && cell_layer.is_enabled;
            layer.heading = node.record.heading(&node.name);
            layer.parallax = pose.parallax;
            layer.tint = pose.tint.times(cell_layer.tint).times(node.record.color("self_modulate")?);
            layers.push((pose.z_index.saturating_add(cell_layer.z_index), layer));
        }
        Ok(layers)
    }

    fn layer(
        &mut self,
        loader: &mut Loader<'_>,
        set: &mut UsedTileSet,
        cells: &CellLayer,
        pose: &Pose,
    ) -> Result<Layer> {
        let axes = pose.world_from_node.matrix2;
        let scale = Vec2::new(axes.x_axis.x, axes.y_axis.y);
        let is_a_grid =
            axes.x_axis.y == 0.0 && axes.y_axis.x == 0.0 && (scale * set.tile_size).min_element() >= 0.25;
        let mut packed_cells = Vec::new();
        let mut objects = Vec::new();
        for cell in &cells.cells {
            let Some(tile) = self.atlases.tile(loader, set, cell)? else { continue };
            if is_a_grid {
                packed_cells.push((cell.at, self.atlases.numbering.packed(tile)?));
            } else if objects.len() == limits::NODES {
                return Err(Diagnostic::new(
                    Code::OverLimit,
                    format!("a turned or mirrored layer may have up to {} cells", limits::NODES),
                ));
            } else {
                let position =
                    pose.world_from_node.transform_point2((cell.at.as_vec2() + 0.5) * set.tile_size);
                let object = turned_tile(
                    &self.atlases.numbering.tilesets[tile.tileset],
                    tile,
                    axes,
                    format!("cell ({}, {})", cell.at.x, cell.at.y),
                );
                objects.push(Object { position, ..object });
            }
        }
        if !is_a_grid {
            return Ok(Layer::new("", set.tile_size, Content::of_objects(objects)));
        }
        let layer = Layer::new("", scale * set.tile_size, Content::Tiles(Grid::from_cells(&packed_cells)));
        Ok(Layer { offset: pose.world_from_node.translation, ..layer })
    }
}

/// A tile of a layer that is turned or mirrored, and so is on no grid. It is measured from the middle of its cell.
fn turned_tile(tileset: &Tileset, tile: TileRef, axes: glam::Mat2, place: String) -> Object {
    let data = tileset.tiles.get(&tile.id).cloned().unwrap_or_default();
    let size = tileset.size_of(tile.id);
    let object_from_tile =
        Affine2::from_mat2(axes * tile.flips.matrix()) * Affine2::from_translation(data.offset - size / 2.0);
    let turned = |mut object: Object| {
        if let Some(side) = object.properties.get_mut(fact::ONE_WAY) {
            *side = PropertyValue::Text(side_facing(-axes.y_axis).to_owned());
        }
        object
    };
    let shapes = data.shapes.into_iter().map(|shape| {
        turned(Object {
            properties: shape.properties.clone(),
            ..Object::of_shape(shape.shape().transformed(&object_from_tile))
        })
    });
    let picture = Picture { art: data.art, size, object_from_picture: object_from_tile, tint: Color::WHITE };
    let parts = Parts {
        label: format!("{place} of {}", quoted(&tileset.name)),
        shapes: shapes.collect(),
        pictures: vec![picture],
        ..Parts::default()
    };
    let outline = Shape::Rect(Aabb::new(Vec2::ZERO, size)).transformed(&object_from_tile);
    turned(Object { properties: data.properties, parts: Some(Arc::new(parts)), ..Object::of_shape(outline) })
}
