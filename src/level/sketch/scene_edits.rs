//! A sketch as changes to the nodes of a scene, which a running game makes as it loads that.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use serde::Serialize;

use super::names::ObjectName;
use super::objects::as_drawn;
use super::{Brush, Paint, cell_of};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::geom::Aabb;
use crate::level::Level;
use crate::map::{Layer, PackedTile, Spot};
use crate::physics::{Kind, Kinds};

/// Each node is named by its path from the scene's root.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "edit", rename_all = "lowercase")]
pub(crate) enum SceneEdit {
    /// They get the tile that the files have at `like`, or none.
    Cells {
        node: String,
        cells: Vec<IVec2>,
        like: Option<IVec2>,
    },
    Remove {
        node: String,
    },
    /// Each box is its two corners. An animation would undo a move of the node itself, so then its children go.
    Place {
        node: String,
        from: [Vec2; 2],
        to: [Vec2; 2],
        is_animated: bool,
    },
    /// A body on the same layers as `ground`, or with none, an area.
    Add {
        name: String,
        points: Vec<Vec2>,
        ground: Option<String>,
        is_one_way: bool,
    },
}

fn path_of(layer: &Layer) -> String {
    layer.groups.iter().chain([&layer.name]).map(String::as_str).collect::<Vec<_>>().join("/")
}

impl Level {
    pub(crate) fn scene_edits(&self) -> Result<Vec<SceneEdit>> {
        let base = self.unsketched();
        let mut edits = Vec::new();
        for (name, cells) in &self.sketch.cells {
            if let Some(layer) = name.index_in(&base.file.map) {
                edits.extend(base.edits_of_cells(layer, cells));
            }
        }
        for (name, bounds) in &self.sketch.objects {
            edits.extend(base.edit_of_an_object(name, *bounds)?);
        }
        let shapes = self.sketch.shapes.iter().zip(1..);
        edits.extend(
            shapes.map(|((brush, bounds), number)| base.addition(*brush, *bounds, &number.to_string())),
        );
        Ok(edits)
    }

    fn edits_of_cells(&self, layer: usize, cells: &BTreeMap<[i32; 2], Paint>) -> Vec<SceneEdit> {
        let grid = &self.file.map.layers[layer];
        let mut by_tile: BTreeMap<Option<PackedTile>, Vec<IVec2>> = BTreeMap::new();
        let mut additions = Vec::new();
        for (place, paint) in cells {
            let cell = cell_of(*place);
            let tile = match paint {
                Paint::Nothing => None,
                Paint::Tile(name) => name.packed_in(self, layer),
                Paint::Kind(brush) => self.commonest_tile_like(*brush, layer),
            };
            by_tile.entry(tile).or_default().push(cell);
            if let (Paint::Kind(brush), None) = (paint, tile) {
                additions.push(self.addition(
                    *brush,
                    grid.cell_bounds(cell),
                    &format!("{} {}", cell.x, cell.y),
                ));
            }
        }
        let cell_with = |tile: PackedTile| Some(grid.tiles()?.filled().find(|(_, own)| *own == tile)?.0);
        let painted = by_tile.into_iter().map(|(tile, cells)| SceneEdit::Cells {
            node: path_of(grid),
            cells,
            like: tile.and_then(cell_with),
        });
        painted.chain(additions).collect()
    }

    /// The game joins a tile to its neighbours, as it will once the user has painted one.
    fn commonest_tile_like(&self, brush: Brush, layer: usize) -> Option<PackedTile> {
        let fills_its_cell = |packed: &PackedTile| self.form_of(layer, *packed).whole == brush.kind().into();
        let alike = self.file.censuses[layer].iter().filter(|(packed, _)| fills_its_cell(packed));
        alike.max_by_key(|(_, count)| **count).map(|(packed, _)| *packed)
    }

    fn edit_of_an_object(&self, name: &ObjectName, bounds: Option<Aabb>) -> Result<Option<SceneEdit>> {
        let map = &self.file.map;
        let Some((spot, from)) = name.spot_in(map).and_then(|spot| Some((spot, map.bounds_of(spot)?))) else {
            return Ok(None);
        };
        let parts = map.object_at(spot).and_then(|object| object.parts.as_deref());
        let Some((parts, own)) = parts.and_then(|parts| Some((parts, parts.node.as_ref()?))) else {
            let message = format!("{} is no node, so your game cannot change it", self.object_in_words(spot));
            return Err(Diagnostic::new(Code::BadOption, message));
        };
        let to = bounds.map(|bounds| as_drawn(map, spot, bounds));
        let is_resized = to.is_some_and(|to| !to.size().abs_diff_eq(from.size(), 1e-3));
        let is_animated = parts.travel.is_some() && to.is_some() && name.shape.is_none();
        let node = match (name.shape.and_then(|shape| parts.shape_headings.get(shape)), &parts.instance) {
            (Some(shape), _) => format!("{own}/{}", shape.name),
            (None, Some(instance)) if !is_resized && !is_animated => instance.clone(),
            (None, _) => own.clone(),
        };
        Ok(Some(match to {
            Some(to) => {
                SceneEdit::Place { node, from: [from.min, from.max], to: [to.min, to.max], is_animated }
            }
            None => SceneEdit::Remove { node },
        }))
    }

    fn addition(&self, brush: Brush, bounds: Aabb, suffix: &str) -> SceneEdit {
        let is_ground = Kinds::GROUND.has(brush.kind());
        SceneEdit::Add {
            name: format!("Sketched {} {suffix}", brush.word()),
            points: brush.shape_in(bounds).outline().to_vec(),
            ground: is_ground.then(|| self.node_of_the_ground(bounds.center()).unwrap_or_default()),
            is_one_way: brush.kind() == Kind::OneWay,
        }
    }

    fn node_of_the_ground(&self, near: Vec2) -> Option<String> {
        let map = &self.file.map;
        if let Some(layer) = self.ground_layer_at(near) {
            return Some(path_of(&map.layers[layer]));
        }
        let spots = map.layers.iter().enumerate().flat_map(|(layer, own)| {
            (0..own.objects().len()).map(move |index| Spot::Object { layer, index, shape: None })
        });
        let mut solid = spots.filter(|spot| self.kinds_at(*spot).meets(Kinds::WALLS));
        solid.find_map(|spot| map.object_at(spot)?.parts.as_ref()?.node.clone())
    }
}
