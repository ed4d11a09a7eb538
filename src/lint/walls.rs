//! The level's walls as rectangles, and measuring across them.

use glam::{IVec2, Vec2};

use super::LintInput;
use crate::geom::Aabb;
use crate::level::place_of;
use crate::physics::{Kind, Kinds, PieceSource};

/// How far outside a face to look for what is next to it.
pub(super) const NEXT_TO_PX: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Wall {
    pub layer: usize,
    pub source: PieceSource,
    pub bounds: Aabb,
}

impl LintInput<'_> {
    /// Solid cells and rectangles that stay where they are, less the cells that are buried in others.
    pub(super) fn walls(&self) -> impl Iterator<Item = Wall> {
        let walls = self.around.layers().flat_map(|(index, layer)| {
            let is_solid = |cell: IVec2| layer.cells.get(cell).has(Kind::Solid);
            let cells = layer.cells.filled().filter(move |(cell, kinds)| {
                kinds.has(Kind::Solid)
                    && ![IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                        .iter()
                        .all(|step| is_solid(*cell + *step))
            });
            let cells = cells.map(move |(cell, _)| Wall {
                layer: index,
                source: PieceSource::Cell(cell),
                bounds: layer.cell_bounds(cell),
            });
            let pieces = layer.pieces().iter().filter(|piece| {
                piece.kinds.has(Kind::Solid) && !piece.material.dynamic && !piece.kinds.meets(Kinds::CHANGING)
            });
            cells.chain(pieces.filter_map(move |piece| {
                Some(Wall { layer: index, source: piece.source, bounds: piece.shape.as_rect()? })
            }))
        });
        walls.take_while(|_| self.goes_on())
    }

    pub(super) fn name_of(&self, wall: &Wall) -> String {
        place_of(&self.level.file.map.layers[wall.layer], wall.source)
    }

    /// How thick the solid is that begins at this wall's near face, if that face is open and it is under `limit`.
    pub(super) fn thickness(&self, wall: &Wall, axis: usize, limit: f32) -> Option<f32> {
        let near = wall.bounds.min[axis];
        let mut far = wall.bounds.max[axis];
        if far - near >= limit || self.is_wall(wall.point_at(axis, near - NEXT_TO_PX)) {
            return None;
        }
        while let Some(next) = self.at_point(wall.point_at(axis, far + NEXT_TO_PX), Kinds::WALLS) {
            far = Some(next.bounds.max[axis]).filter(|next| *next > far && next - near < limit)?;
        }
        Some(far - near)
    }
}

impl Wall {
    /// The point on its middle line that has this coordinate on the axis.
    pub(super) fn point_at(&self, axis: usize, coordinate: f32) -> Vec2 {
        let mut point = self.bounds.center();
        point[axis] = coordinate;
        point
    }
}
