//! What the tile solver makes of shapes that are not cells, upright rectangles or ramps.

use crate::diagnostic::{Code, Diagnostic};
use crate::physics::{Kinds, Piece, PieceSource, Terrain, TileForm};

/// Whether the ground is mostly beyond the tile solver. A level whose ground is objects was made for a physics
/// engine, so there less is enough: leaving such a shape out would open a hole.
pub(super) fn is_mostly_beyond_it(terrain: &Terrain) -> bool {
    // All in cells, so that a long line stands for as much ground as it covers.
    let mut beyond = 0.0;
    let mut of_objects = 0.0;
    let mut of_tiles = 0.0;
    for layer in &terrain.layers {
        for piece in layer.pieces().iter().filter(|piece| piece.kinds.meets(Kinds::GROUND)) {
            let length = (piece.shape.bounds().size() / layer.cell_size).max_element().max(1.0);
            *if matches!(piece.source, PieceSource::Cell(_)) { &mut of_tiles } else { &mut of_objects } +=
                length;
            if piece.material.dynamic || matches!(piece.tile_form, TileForm::Ignored | TileForm::WholeCell(_))
            {
                beyond += length;
            }
        }
    }
    if beyond == 0.0 {
        return false;
    }
    let cells = terrain.layers.iter().flat_map(|layer| layer.cells.values());
    of_tiles += cells.filter(|kinds| kinds.meets(Kinds::GROUND)).count() as f32;
    let share = beyond / (of_objects + of_tiles);
    share > 0.5 || (of_objects > of_tiles && share > 0.25) || of_tiles == 0.0
}

pub(super) fn remark_on(piece: &Piece) -> Option<Diagnostic> {
    let noun = piece.shape.noun();
    if piece.is_ignored_by_tiles() {
        Some(Diagnostic::new(
            Code::IgnoredShape,
            format!("this {noun} is ignored by the tile solver; solver=box2d takes it"),
        ))
    } else if matches!(piece.tile_form, TileForm::WholeCell(_)) {
        let message = format!(
            "this tile's {noun} is ignored by the tile solver, which takes its whole cell instead; solver=box2d takes the shape"
        );
        Some(Diagnostic::new(Code::IgnoredShape, message))
    } else {
        (piece.material.dynamic && piece.kinds.meets(Kinds::GROUND)).then(|| {
            Diagnostic::new(
                Code::IgnoredDynamic,
                "is dynamic, but the tile solver holds it still; solver=box2d lets it move",
            )
        })
    }
}
