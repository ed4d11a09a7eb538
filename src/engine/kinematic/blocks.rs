//! The terrain as an engine that knows only upright boxes has it.

use std::borrow::Cow;

use glam::{DVec2, IVec2, Vec2};

use crate::diagnostic::{Code, Diagnostic};
use crate::geom::{Aabb, Shape};
use crate::physics::carry::as_typed;
use crate::physics::{Body, Kind, Kinds, Obstacle, Piece, PieceSource, Site, Surroundings, TileForm};

#[derive(Clone, Copy)]
pub(in crate::engine) struct Block {
    pub obstacle: Obstacle,
    pub is_one_way: bool,
    /// Set if it fills a cell.
    pub cell: Option<IVec2>,
}

impl Block {
    /// Its least and greatest corners.
    pub(in crate::engine) fn wide_corners(&self) -> [DVec2; 2] {
        let bounds = self.obstacle.bounds;
        [bounds.min, bounds.max].map(|corner| DVec2::from(corner.to_array().map(as_typed)))
    }
}

/// Replaces `blocks` with those near `area` that can stop this body. The top of a ladder is one-way.
pub(in crate::engine) fn find_blocks(
    around: Surroundings<'_>,
    body: &Body,
    area: &Aabb,
    blocks: &mut Vec<Block>,
) {
    blocks.clear();
    around.for_each_near(area, Kinds::BLOCKERS, |obstacle, _| {
        let is_one_way = !obstacle.kinds.meets(Kinds::WALLS);
        let is_a_top = || obstacle.kinds.has(Kind::OneWay) || around.is_ladder_top(&obstacle.bounds);
        if is_one_way && (body.passes_one_ways() || !is_a_top()) {
            return;
        }
        let layer = &around.terrain.layers[obstacle.layer];
        let cell = match obstacle.site {
            Site::Cell(cell) => Some(cell),
            Site::Piece(index) => match layer.pieces()[index].source {
                PieceSource::Cell(cell) if layer.cell_bounds(cell) == obstacle.bounds => Some(cell),
                _ => None,
            },
        };
        blocks.push(Block { obstacle, is_one_way, cell });
    });
}

/// A ramp is its whole cell, and a level line is a pixel thick.
pub(in crate::engine) fn box_shape_of(piece: &Piece, wanted: Kinds) -> Option<Cow<'_, Shape>> {
    let bounds = match piece.tile_form {
        _ if !piece.kinds.meets(Kinds::GROUND) => return Some(Cow::Borrowed(&piece.shape)),
        TileForm::Rect(rect) if rect.size().y == 0.0 => Aabb::new(rect.min, rect.max + Vec2::Y),
        TileForm::Rect(rect) | TileForm::WholeCell(rect) => rect,
        TileForm::Ramp(ramp) => ramp.cell,
        TileForm::Ignored => return (!wanted.meets(Kinds::GROUND)).then_some(Cow::Borrowed(&piece.shape)),
    };
    Some(Cow::Owned(Shape::Rect(bounds)))
}

pub(in crate::engine) fn remark_on_boxes(piece: &Piece, engine: &str) -> Option<Diagnostic> {
    let noun = piece.shape.noun();
    let (code, message) = match piece.tile_form {
        _ if !piece.kinds.meets(Kinds::GROUND) => return None,
        TileForm::Ignored => {
            (Code::IgnoredShape, format!("{engine} has only boxes, so this {noun} is ignored"))
        }
        TileForm::Ramp(_) | TileForm::WholeCell(_) => {
            (Code::IgnoredShape, format!("{engine} has only boxes, so this tile's {noun} is its whole cell"))
        }
        TileForm::Rect(_) if piece.material.dynamic => {
            (Code::IgnoredDynamic, format!("is dynamic, but under {engine} it is held still"))
        }
        TileForm::Rect(_) => return None,
    };
    Some(Diagnostic::new(code, message))
}
