//! The fixed things that bodies collide with.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::occupancy::Occupancy;
use super::{Kind, Kinds, Material, Piece, PieceSource, Ramp};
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
    /// Shared with each copy that has only other cells.
    shapes: Arc<IndexedPieces>,
    /// What occurs at all, so that most look-ups end at once.
    cell_kinds: Kinds,
    pub(super) piece_kinds: Kinds,
}

#[derive(Debug)]
struct IndexedPieces {
    pieces: Vec<Piece>,
    index: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
    occupancy: Occupancy,
}

impl IndexedPieces {
    fn of(pieces: Vec<Piece>) -> Self {
        let entry = |(at, piece): (usize, &Piece)| {
            let reach = piece.reach();
            GeomWithData::new(Rectangle::from_corners(reach.min.to_array(), reach.max.to_array()), at)
        };
        Self {
            occupancy: Occupancy::new(pieces.iter().map(|piece| (piece.reach(), piece.kinds))),
            index: RTree::bulk_load(pieces.iter().enumerate().map(entry).collect()),
            pieces,
        }
    }
}

fn kinds_among(pieces: &[Piece]) -> Kinds {
    pieces.iter().fold(Kinds::NONE, |all, piece| all.union(piece.kinds))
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
                    pieces.push(Piece::ramp(
                        ramp,
                        Kind::Slope.into(),
                        Material::default(),
                        PieceSource::Cell(at),
                    ));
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
            Piece::new(Shape::Rect(rect), kind.into(), None, Material::default(), PieceSource::Object(at))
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
        Self {
            name: name.to_owned(),
            offset,
            cell_size,
            cell_kinds: cells.values().iter().fold(Kinds::NONE, |all, kinds| all.union(*kinds)),
            piece_kinds: kinds_among(&pieces),
            shapes: Arc::new(IndexedPieces::of(pieces)),
            cells,
            material,
        }
    }

    /// The changes are as [`Grid::with`] takes them.
    pub(crate) fn change_cells(&mut self, changes: &[(IVec2, Kinds)]) {
        self.cells = self.cells.with(changes);
        self.cell_kinds = changes.iter().fold(self.cell_kinds, |all, (_, kinds)| all.union(*kinds));
    }

    pub(crate) fn set_pieces(&mut self, pieces: Vec<Piece>) {
        self.piece_kinds = kinds_among(&pieces);
        self.shapes = Arc::new(IndexedPieces::of(pieces));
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
        self.has_pieces_of(kinds) && self.shapes.occupancy.may_have(area, kinds)
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.shapes.pieces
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
        let _: ControlFlow<()> = self.shapes.index.locate_in_envelope_intersecting_int(envelope, |entry| {
            let piece = &self.shapes.pieces[entry.data];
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
        let shapes = (!self.shapes.pieces.is_empty()).then(|| self.shapes.index.root().envelope());
        let shapes = shapes.map(|envelope| Aabb::new(envelope.lower().into(), envelope.upper().into()));
        grid.into_iter().chain(shapes).reduce(|a, b| a.union(&b))
    }

    /// The box around everything of these kinds.
    pub(crate) fn extent_of(&self, kinds: Kinds) -> Option<Aabb> {
        let runs = self.has_cells_of(kinds).then(|| self.cells.runs_in(self.cells.bounds()));
        let rows = runs.into_iter().flatten().filter_map(|(first, run)| {
            let ends = [
                run.iter().position(|cell| cell.meets(kinds))?,
                run.iter().rposition(|cell| cell.meets(kinds))?,
            ];
            let [from, to] = ends.map(|step| first + IVec2::X * step as i32);
            Some(CellRect::spanning(from, to).in_pixels(self.offset, self.cell_size))
        });
        let pieces = self
            .shapes
            .pieces
            .iter()
            .filter(|piece| piece.kinds.meets(kinds))
            .map(|piece| piece.shape.bounds());
        rows.chain(pieces).reduce(|a, b| a.union(&b))
    }
}
