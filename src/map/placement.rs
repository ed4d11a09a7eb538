//! The one formula that places a tile, used for its pixels and for its collision shapes alike.

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles};

use super::{Layer, Map, Object, TileRef};
use crate::geom::{Aabb, Shape};

impl Map {
    /// From a point measured from the tile's top left to one measured from its cell's top left.
    pub(crate) fn cell_from_tile(&self, layer: &Layer, tile: TileRef) -> Affine2 {
        let tileset = &self.tilesets[tile.tileset];
        if tileset.is_centred {
            let scale = Mat2::from_diagonal(layer.cell_size / tileset.tile_size.as_vec2());
            let offset = self.tile_data(tile).map_or(Vec2::ZERO, |data| data.offset);
            return Affine2::from_mat2_translation(scale * tile.flips.matrix(), layer.cell_size / 2.0)
                * Affine2::from_translation(offset - tileset.size_of(tile.id) / 2.0);
        }
        let draw_size =
            if tileset.is_drawn_at_grid_size { layer.cell_size } else { tileset.size_of(tile.id) };
        self.place(tile, draw_size, Vec2::new(0.0, layer.cell_size.y))
    }

    /// From a point measured from the tile's top left to the world, for a tile object.
    pub(crate) fn world_from_tile_object(&self, layer: &Layer, object: &Object, tile: TileRef) -> Affine2 {
        let anchor = self.tilesets[tile.tileset].object_anchor;
        let bottom_left = Vec2::new(-anchor.x, 1.0 - anchor.y) * object.size;
        Affine2::from_translation(layer.offset)
            * object.parent_from_object()
            * self.place(tile, object.size, bottom_left)
    }

    /// From the space that the object's collision shapes are drawn in.
    pub(crate) fn world_from_shapes(&self, layer: &Layer, object: &Object) -> Affine2 {
        match object.tile() {
            Some(tile) => self.world_from_tile_object(layer, object, tile),
            None => Affine2::from_translation(layer.offset) * object.parent_from_object(),
        }
    }

    /// What the object covers in the world: its shape, or a tile object's whole picture.
    pub(crate) fn object_outline(&self, layer: &Layer, object: &Object) -> Shape {
        match object.tile() {
            Some(tile) => Shape::Rect(Aabb::new(Vec2::ZERO, self.tilesets[tile.tileset].size_of(tile.id)))
                .transformed(&self.world_from_tile_object(layer, object, tile)),
            None => object.shape().transformed(&Affine2::from_translation(layer.offset)),
        }
    }

    fn place(&self, tile: TileRef, mut draw_size: Vec2, bottom_left: Vec2) -> Affine2 {
        let tileset = &self.tilesets[tile.tileset];
        let size = tileset.size_of(tile.id);
        let mut scale = draw_size / size;
        if tileset.keeps_aspect {
            scale = Vec2::splat(scale.min_element());
        }
        let mut linear = Mat2::from_diagonal(scale);
        if tile.flips.diagonal {
            linear = Mat2::from_cols(Vec2::Y, Vec2::X) * linear;
            draw_size = draw_size.yx();
        }
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        linear =
            Mat2::from_diagonal(Vec2::new(sign(tile.flips.horizontal), sign(tile.flips.vertical))) * linear;
        // The tile offset is scaled but never flipped.
        let center = bottom_left + Vec2::new(draw_size.x, -draw_size.y) / 2.0 + tileset.tile_offset * scale;
        Affine2::from_mat2_translation(linear, center - linear * (size / 2.0))
    }
}
