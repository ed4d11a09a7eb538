//! The fixed things that bodies collide with.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use glam::{IVec2, Vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::NamedKey;
use super::layer_index::LayerIndex;
use super::occupancy::Occupancy;
use super::{Kind, Kinds, Material, Mechanism, Piece, PieceId, Ramp, Source};
use crate::geom::{Aabb, CellRect, Grid, Patch, Shape};

/// A grid of cells and a set of shapes, which are switched on and off together.
#[derive(Clone, Debug)]
pub struct CollisionLayer {
    pub(crate) name: String,
    pub(crate) offset: Vec2,
    pub(crate) cell_size: Vec2,
    /// Whole cells only. A cell that has a shape of its own is among the pieces.
    pub(crate) cells: Grid<Kinds>,
    pub(crate) material: Material,
    pieces: Vec<Piece>,
    index: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
    occupancy: Occupancy,
    /// What occurs at all, so that most look-ups end at once.
    cell_kinds: Kinds,
    piece_kinds: Kinds,
}

impl CollisionLayer {
    /// A layer drawn in text, a character a cell: `#` solid, `-` one-way, `H` ladder, `^` hazard, and
    /// `/` and `\` for 45° slopes. Anything else is empty.
    pub fn from_rows(name: &str, cell_size: Vec2, rows: &[&str]) -> Self {
        let mut pieces = Vec::new();
        let mut patches = Vec::new();
        for (row, text) in (0..).zip(rows) {
            let kinds_of = |(col, mark)| match mark {
                '#' => Kind::Solid.into(),
                '-' => Kind::OneWay.into(),
                'H' => Kind::Ladder.into(),
                '^' => Kind::Hazard.into(),
                '/' | '\\' => {
                    let at = IVec2::new(col, row);
                    let (left, right) = if mark == '/' { (0.0, cell_size.y) } else { (cell_size.y, 0.0) };
                    let ramp =
                        Ramp::floor(CellRect::spanning(at, at).in_pixels(Vec2::ZERO, cell_size), left, right);
                    pieces.push(Piece::ramp(ramp, Kind::Slope.into(), Material::default(), Source::Cell(at)));
                    Kinds::NONE
                }
                _ => Kinds::NONE,
            };
            let values: Vec<Kinds> = (0..).zip(text.chars()).map(kinds_of).collect();
            patches.push(Patch { origin: IVec2::new(0, row), width: values.len(), values });
        }
        Self::new(name, Vec2::ZERO, cell_size, Grid::from_patches(patches), pieces, Material::default())
    }

    /// A layer of axis-aligned rectangles. Those that are not finite are left out.
    pub fn from_rects(name: &str, rects: impl IntoIterator<Item = (Aabb, Kind)>) -> Self {
        let piece = |(at, (rect, kind)): (usize, (Aabb, Kind))| {
            Piece::new(Shape::Rect(rect), kind.into(), None, Material::default(), Source::Object(at))
        };
        let pieces = rects
            .into_iter()
            .enumerate()
            .filter(|(_, (rect, _))| rect.size().is_finite())
            .map(piece)
            .collect();
        Self::new(name, Vec2::ZERO, Vec2::ONE, Grid::default(), pieces, Material::default())
    }

    /// The name it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn new(
        name: &str,
        offset: Vec2,
        cell_size: Vec2,
        cells: Grid<Kinds>,
        pieces: Vec<Piece>,
        material: Material,
    ) -> Self {
        let entry = |(at, piece): (usize, &Piece)| {
            let reach = piece.reach();
            GeomWithData::new(Rectangle::from_corners(reach.min.to_array(), reach.max.to_array()), at)
        };
        Self {
            name: name.to_owned(),
            offset,
            cell_size,
            cell_kinds: cells.values().iter().fold(Kinds::NONE, |all, kinds| all.union(*kinds)),
            piece_kinds: pieces.iter().fold(Kinds::NONE, |all, piece| all.union(piece.kinds)),
            occupancy: Occupancy::new(pieces.iter().map(|piece| (piece.reach(), piece.kinds))),
            index: RTree::bulk_load(pieces.iter().enumerate().map(entry).collect()),
            cells,
            pieces,
            material,
        }
    }

    #[inline]
    pub(crate) fn kinds(&self) -> Kinds {
        self.cell_kinds.union(self.piece_kinds)
    }

    #[inline]
    pub(crate) fn has_cells_of(&self, kinds: Kinds) -> bool {
        self.cell_kinds.meets(kinds)
    }

    #[inline]
    pub(crate) fn has_pieces_of(&self, kinds: Kinds) -> bool {
        self.piece_kinds.meets(kinds)
    }

    #[inline]
    pub(crate) fn may_have_pieces_in(&self, area: &Aabb, kinds: Kinds) -> bool {
        self.has_pieces_of(kinds) && self.occupancy.may_have(area, kinds)
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    #[inline]
    pub(crate) fn cell_bounds(&self, cell: IVec2) -> Aabb {
        CellRect::spanning(cell, cell).in_pixels(self.offset, self.cell_size)
    }

    #[inline]
    pub(crate) fn cells_touching(&self, area: &Aabb) -> CellRect {
        CellRect::touching(area, self.offset, self.cell_size)
    }

    /// Visits, as they were drawn, the pieces of these kinds that may ever touch `area`. The order depends only on the layer.
    #[inline]
    pub(crate) fn drawn_pieces_near<'a>(
        &'a self,
        area: &Aabb,
        kinds: Kinds,
        mut visit: impl FnMut(usize, &'a Piece),
    ) {
        if self.may_have_pieces_in(area, kinds) {
            self.search_pieces(area, kinds, &mut visit);
        }
    }

    #[inline(never)]
    fn search_pieces<'a>(&'a self, area: &Aabb, kinds: Kinds, visit: &mut impl FnMut(usize, &'a Piece)) {
        let envelope = AABB::from_corners(area.min.to_array(), area.max.to_array());
        let _: ControlFlow<()> = self.index.locate_in_envelope_intersecting_int(envelope, |entry| {
            let piece = &self.pieces[entry.data];
            if piece.kinds.meets(kinds) {
                visit(entry.data, piece);
            }
            ControlFlow::Continue(())
        });
    }

    /// The box around its grid and its shapes. Unlike [`Self::extent_of`], it reads no cell.
    pub(crate) fn bounds(&self) -> Option<Aabb> {
        let grid = Some(self.cells.bounds())
            .filter(|cells| cells.area() > 0)
            .map(|cells| cells.in_pixels(self.offset, self.cell_size));
        let shapes = (!self.pieces.is_empty()).then(|| self.index.root().envelope());
        let shapes = shapes.map(|envelope| Aabb::new(envelope.lower().into(), envelope.upper().into()));
        grid.into_iter().chain(shapes).reduce(|a, b| a.union(&b))
    }

    /// Rounding can put a point that is just outside a grid into its first or last cell.
    fn padded_bounds(&self) -> Aabb {
        let bounds = self.bounds().unwrap_or_default();
        bounds.grown(1.0 + 1e-5 * (bounds.magnitude() + self.offset.abs().max_element()))
    }

    /// The box around everything of these kinds.
    pub(crate) fn extent_of(&self, kinds: Kinds) -> Option<Aabb> {
        let rows = self.cells.runs_in(self.cells.bounds()).filter(|_| self.has_cells_of(kinds)).filter_map(
            |(first, run)| {
                let ends = [
                    run.iter().position(|cell| cell.meets(kinds))?,
                    run.iter().rposition(|cell| cell.meets(kinds))?,
                ];
                let [from, to] = ends.map(|step| first + IVec2::X * step as i32);
                Some(CellRect::spanning(from, to).in_pixels(self.offset, self.cell_size))
            },
        );
        let pieces =
            self.pieces.iter().filter(|piece| piece.kinds.meets(kinds)).map(|piece| piece.shape.bounds());
        rows.chain(pieces).reduce(|a, b| a.union(&b))
    }
}

/// A mechanism with all of its pieces, as they were drawn.
pub(crate) struct Device<'a> {
    pub layer: usize,
    /// The first of them.
    pub piece: &'a Piece,
    pub mechanism: &'a Mechanism,
    pub bounds: Aabb,
}

/// The collision layers of a level, in the order they are probed.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(crate) layers: Vec<CollisionLayer>,
    /// A body whose top is below this has fallen out of the level.
    pub(crate) bottom: f32,
    /// In a world, a body that is in none of these has left it.
    pub(crate) rooms: Option<RTree<Rectangle<[f32; 2]>>>,
    pub(super) index: LayerIndex,
    /// The layers whose cells can stop a move.
    pub(super) grids: Vec<usize>,
    /// Every layer, those with the largest cells first.
    pub(super) by_cell_size: Vec<usize>,
    pub(crate) kinds: Kinds,
    pub(crate) piece_kinds: Kinds,
}

impl Terrain {
    /// A terrain that ends below its lowest row or shape.
    pub fn new(layers: Vec<CollisionLayer>) -> Self {
        let rows = layers.iter().filter(|layer| layer.cells.bounds().area() > 0);
        let rows = rows.map(|layer| layer.cells.bounds().in_pixels(layer.offset, layer.cell_size));
        let shapes = layers.iter().filter_map(|layer| layer.extent_of(Kinds::COLLIDERS));
        let bottom = rows.chain(shapes).map(|extent| extent.max.y).reduce(f32::max).unwrap_or(f32::INFINITY);
        let kinds = layers.iter().fold(Kinds::NONE, |all, layer| all.union(layer.kinds()));
        let piece_kinds = layers.iter().fold(Kinds::NONE, |all, layer| all.union(layer.piece_kinds));
        let grids = (0..layers.len()).filter(|at| layers[*at].has_cells_of(Kinds::BLOCKERS)).collect();
        let cell_px = |at: &usize| layers[*at].cell_size.max_element();
        let mut by_cell_size: Vec<usize> = (0..layers.len()).collect();
        by_cell_size.sort_by(|a, b| cell_px(b).total_cmp(&cell_px(a)));
        let outlines: Vec<_> = layers.iter().map(|layer| (layer.kinds(), layer.padded_bounds())).collect();
        let index = LayerIndex::new(&outlines);
        Self { layers, bottom, rooms: None, index, grids, by_cell_size, kinds, piece_kinds }
    }

    /// With no rooms, nothing changes.
    pub(crate) fn confine_to(&mut self, rooms: impl Iterator<Item = Aabb>, headroom_px: f32) {
        let area = |room: Aabb| {
            Rectangle::from_corners((room.min - Vec2::Y * headroom_px).to_array(), room.max.to_array())
        };
        let areas: Vec<_> = rooms.map(area).collect();
        self.rooms = (!areas.is_empty()).then(|| RTree::bulk_load(areas));
    }

    /// Whether a body here has fallen out of the level, or left every room of a world.
    #[inline]
    pub(crate) fn has_lost(&self, body: &Aabb) -> bool {
        let is_outside = |rooms: &RTree<_>| {
            let envelope = AABB::from_corners(body.min.to_array(), body.max.to_array());
            rooms.locate_in_envelope_intersecting(envelope).next().is_none()
        };
        body.min.y > self.bottom || self.rooms.as_ref().is_some_and(is_outside)
    }

    pub(crate) fn piece(&self, id: PieceId) -> &Piece {
        &self.layers[id.layer as usize].pieces[id.index as usize]
    }

    pub(crate) fn has_mechanisms(&self) -> bool {
        self.kinds.meets(Kinds::MECHANISMS)
    }

    /// Each piece that has a mechanism, as it was drawn.
    pub(crate) fn mechanisms(&self) -> impl Iterator<Item = (PieceId, &Piece, &Mechanism)> {
        let layers =
            (0..).zip(&self.layers).filter(|(_, contents)| contents.has_pieces_of(Kinds::MECHANISMS));
        layers.flat_map(|(layer, contents)| {
            let pieces = (0..).zip(&contents.pieces);
            pieces.filter_map(move |(index, piece)| {
                Some((PieceId { layer, index }, piece, piece.mechanism.as_deref()?))
            })
        })
    }

    /// Each mechanism, once, in the order they were made.
    pub(crate) fn devices(&self) -> Vec<Device<'_>> {
        let mut devices: BTreeMap<u32, Device<'_>> = BTreeMap::new();
        for (id, piece, mechanism) in self.mechanisms() {
            let bounds = piece.shape.bounds();
            let device = devices.entry(mechanism.id).or_insert(Device {
                layer: id.layer as usize,
                piece,
                mechanism,
                bounds,
            });
            device.bounds = device.bounds.union(&bounds);
        }
        devices.into_values().collect()
    }

    /// Each key that can be taken, once.
    pub(crate) fn keys(&self) -> Vec<&NamedKey> {
        let mut keys: Vec<&NamedKey> =
            self.mechanisms().filter_map(|(.., mechanism)| mechanism.key.as_ref()).collect();
        keys.sort_by_key(|key| key.bit);
        keys.dedup_by_key(|key| key.bit);
        keys
    }

    /// Its layers. A layer's index here is what switches it on and off.
    pub fn layers(&self) -> &[CollisionLayer] {
        &self.layers
    }
}
