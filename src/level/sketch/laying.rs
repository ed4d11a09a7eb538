//! Laying a sketch over a level. The level's grids are shared, so the cost does not follow their size.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::{Brush, Paint, Sketch, cell_of, objects};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::geom::{Aabb, Grid};
use crate::level::build::{self, CellForm};
use crate::level::rules::Ruling;
use crate::level::spawn::Spawn;
use crate::level::{Level, MapFile, Rulings};
use crate::map::{Content, Layer, Object, PackedTile, Parts, Spot};
use crate::physics::{CollisionLayer, Kinds, Material, Piece, PieceSource, Terrain};

const LAYER_OF_SHAPES: &str = "Sketch";

/// A level while a sketch is being laid over it.
struct Laying<'a> {
    base: &'a Level,
    file: MapFile,
    layers: Vec<CollisionLayer>,
    rulings: Vec<Rulings>,
    spawn: Spawn,
}

impl Level {
    pub(crate) fn unsketched(&self) -> &Self {
        self.under_the_sketch.as_deref().unwrap_or(self)
    }

    /// The same, to keep.
    pub(crate) fn as_in_the_files(self: &Arc<Self>) -> &Arc<Self> {
        self.under_the_sketch.as_ref().unwrap_or(self)
    }

    /// For a level that has no sketch yet.
    pub(crate) fn under(self, sketch: Arc<Sketch>) -> Result<Self> {
        if sketch.is_empty() {
            return Ok(self);
        }
        laid_over(&Arc::new(self), sketch)
    }

    /// In place of the one that it has.
    pub(crate) fn with_sketch(self: &Arc<Self>, sketch: Arc<Sketch>) -> Result<Arc<Self>> {
        if sketch == self.sketch {
            Ok(self.clone())
        } else if let Some(underlay) = &self.file.underlay {
            underlay.drawn.with_sketch(sketch)?.in_the_world_of(underlay).map(Arc::new)
        } else if sketch.is_empty() {
            Ok(self.as_in_the_files().clone())
        } else {
            laid_over(self.as_in_the_files(), sketch).map(Arc::new)
        }
    }

    /// The layer that holds the shapes which the sketch has added.
    pub(crate) fn is_the_sketchs_layer(&self, layer: usize) -> bool {
        layer >= self.unsketched().file.map.layers.len()
    }

    pub(crate) fn is_removed(&self, object: &Object) -> bool {
        self.under_the_sketch.is_some() && objects::is_blank(object)
    }

    /// The tile and the colliders that this paint gives a cell. `None` if it names a tile that has gone.
    pub(super) fn painted(
        &self,
        layer: usize,
        cell: IVec2,
        paint: &Paint,
    ) -> Option<(PackedTile, Cow<'_, CellForm>)> {
        let grid = &self.file.map.layers[layer];
        Some(match paint {
            Paint::Nothing => (PackedTile::EMPTY, Cow::default()),
            Paint::Tile(name) => {
                let packed = name.packed_in(self, layer)?;
                (packed, self.form_of(layer, packed))
            }
            Paint::Kind(brush) => {
                let material = self.terrain.layers[layer].material;
                (grid.tiles()?.get(cell), Cow::Owned(brush.form(grid.cell_size, material)))
            }
        })
    }

    pub(super) fn form_of(&self, layer: usize, packed: PackedTile) -> Cow<'_, CellForm> {
        self.rulings[layer].forms.get(&packed).map(Cow::Borrowed).unwrap_or_default()
    }
}

impl Brush {
    fn form(self, cell_size: Vec2, material: Material) -> CellForm {
        let kinds = Kinds::from(self.kind());
        let cell = Aabb::new(Vec2::ZERO, cell_size);
        if kinds.meets(Kinds::TRIGGERS) || self.ramp_in(cell).is_some() {
            CellForm {
                whole: Kinds::NONE,
                pieces: vec![self.piece_in(cell, material, PieceSource::Cell(IVec2::ZERO))],
            }
        } else {
            CellForm { whole: kinds, pieces: Vec::new() }
        }
    }
}

fn laid_over(base: &Arc<Level>, sketch: Arc<Sketch>) -> Result<Level> {
    if let Some(fault) = sketch.fault() {
        return Err(Diagnostic::new(Code::OverLimit, fault));
    }
    let mut laying = Laying {
        base,
        file: MapFile::clone(&base.file),
        layers: base.terrain.layers.clone(),
        rulings: base.rulings.clone(),
        spawn: base.spawn.clone(),
    };
    if !sketch.objects.is_empty() {
        laying.place_objects(&sketch)?;
    }
    for (name, cells) in &sketch.cells {
        if let Some(layer) = name.index_in(&base.file.map) {
            laying.paint(layer, cells);
        }
    }
    if !sketch.shapes.is_empty() {
        laying.add_shapes(&sketch.shapes);
    }
    let mut terrain = Terrain::new(laying.layers);
    terrain.bottom = if terrain.bottom.is_finite() {
        terrain.bottom.max(base.terrain.bottom)
    } else {
        base.terrain.bottom
    };
    terrain.rooms.clone_from(&base.terrain.rooms);
    Ok(Level {
        file: Arc::new(laying.file),
        terrain: Arc::new(terrain),
        rulings: laying.rulings,
        spawn: laying.spawn,
        engine_cache: Arc::default(),
        sketch,
        under_the_sketch: Some(base.clone()),
        rulebook: base.rulebook.clone(),
        recorded_proposals: base.recorded_proposals.clone(),
        rules: base.rules.clone(),
        doubts: base.doubts.clone(),
        stated: base.stated.clone(),
        diagnostics: base.diagnostics.clone(),
        ..**base
    })
}

impl Laying<'_> {
    /// The objects are ruled on anew, so that a door leads to where its target now is.
    fn place_objects(&mut self, sketch: &Sketch) -> Result<()> {
        let mut spots = Vec::new();
        for (name, bounds) in &sketch.objects {
            let Some(spot) = name.spot_in(&self.base.file.map) else { continue };
            objects::place(
                &mut self.file.map,
                spot,
                bounds.map(|bounds| objects::as_drawn(&self.base.file.map, spot, bounds)),
            );
            spots.push(spot);
        }
        let base = self.base;
        let built = build::build(&self.file, &base.rulebook, &mut base.rules.clone(), Some(base))?;
        self.layers = built.layers;
        self.rulings = built.rulings;
        for spot in spots {
            let Spot::Object { layer, index, .. } = spot else { continue };
            if self.file.map.object_at(spot).is_some_and(objects::is_blank) {
                self.rulings[layer].objects[index] = Ruling::default();
                let mut pieces = self.layers[layer].pieces().to_vec();
                pieces.retain(|piece| piece.source != PieceSource::Object(index));
                self.layers[layer].set_pieces(pieces);
            } else if base.is_the_spawn(spot) {
                self.spawn =
                    Spawn::marked(&self.file.map, &self.rulings, &base.rules).unwrap_or(base.spawn.clone());
            }
        }
        Ok(())
    }

    fn paint(&mut self, index: usize, cells: &BTreeMap<[i32; 2], Paint>) {
        let base = self.base;
        let layer = &base.file.map.layers[index];
        let Some(old_tiles) = layer.tiles() else { return };
        let mut tiles = Vec::new();
        let mut wholes = Vec::new();
        let mut new_pieces = Vec::new();
        let mut has_other_pieces = false;
        for (cell, paint) in cells.iter().map(|(place, paint)| (cell_of(*place), paint)) {
            let Some((packed, form)) = base.painted(index, cell, paint) else { continue };
            // Their mechanisms may have been made anew with the objects.
            let form = match paint {
                Paint::Tile(_) => self.rulings[index].forms.get(&packed).map_or(form, Cow::Borrowed),
                _ => form,
            };
            has_other_pieces |=
                !form.pieces.is_empty() || !base.form_of(index, old_tiles.get(cell)).pieces.is_empty();
            tiles.extend((packed != old_tiles.get(cell)).then_some((cell, packed)));
            wholes.extend((form.whole != self.layers[index].cells.get(cell)).then_some((cell, form.whole)));
            new_pieces.extend(form.pieces_at(layer, cell));
        }
        self.file.map.layers[index].content = Content::Tiles(old_tiles.with(&tiles));
        self.layers[index].change_cells(&wholes);
        if has_other_pieces {
            let place_of = |piece: &Piece| match piece.source {
                PieceSource::Cell(cell) => [cell.y, cell.x],
                PieceSource::Object(_) => [i32::MAX; 2],
            };
            let kept =
                self.layers[index].pieces().iter().filter(|piece| !cells.contains_key(&place_of(piece)));
            new_pieces.extend(kept.cloned());
            // As they would be read from the file, so that ties fall the same way.
            new_pieces.sort_by_key(place_of);
            self.layers[index].set_pieces(new_pieces);
        }
    }

    fn add_shapes(&mut self, shapes: &[(Brush, Aabb)]) {
        let mut objects = Vec::new();
        let mut rulings = Rulings::default();
        let mut pieces = Vec::new();
        for (index, &(brush, bounds)) in shapes.iter().enumerate() {
            let parts =
                Parts { label: format!("sketched {} {}", brush.word(), index + 1), ..Parts::default() };
            let shape = brush.shape_in(bounds.translated(-bounds.min));
            objects.push(Object {
                position: bounds.min,
                parts: Some(Arc::new(parts)),
                ..Object::of_shape(shape)
            });
            rulings.objects.push(Ruling { kinds: brush.kind().into(), ..Ruling::default() });
            pieces.push(brush.piece_in(bounds, Material::default(), PieceSource::Object(index)));
        }
        let cell_size = self.file.map.cell_size();
        self.file.map.layers.push(Layer::new(LAYER_OF_SHAPES, cell_size, Content::of_objects(objects)));
        self.file.censuses.push(BTreeMap::new());
        self.rulings.push(rulings);
        let material = Material::default();
        self.layers.push(CollisionLayer::new(
            LAYER_OF_SHAPES,
            Vec2::ZERO,
            cell_size,
            Grid::default(),
            pieces,
            material,
        ));
    }
}
