//! Which solver a level gets when nobody has chosen.

use crate::physics::{Kinds, Source, Terrain, TileForm};

/// Whether the ground is mostly beyond the tile solver. A level whose ground is objects was made for a physics
/// engine, so there less is enough: leaving such a shape out would open a hole.
pub(super) fn needs_box2d(terrain: &Terrain) -> bool {
    // All in cells, so that a long line stands for as much ground as it covers.
    let (mut beyond, mut of_objects, mut of_tiles) = (0.0, 0.0, 0.0);
    for layer in &terrain.layers {
        for piece in layer.pieces().iter().filter(|piece| piece.kinds.meets(Kinds::GROUND)) {
            let length = (piece.shape.bounds().size() / layer.cell_size).max_element().max(1.0);
            *if matches!(piece.source, Source::Cell(_)) { &mut of_tiles } else { &mut of_objects } += length;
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
