//! The pictures that one layer shows in a view, in paint order.

use std::collections::BTreeMap;

use glam::{Affine2, IVec2, UVec2, Vec2};

use crate::geom::{Aabb, CellRect, Grid};
use crate::map::Geometry;
use crate::map::{Color, Content, ImageLayer, Layer, Map, Object, PackedTile, TileArt, TileRef};

/// More copies of a repeated image than this are too small to see.
const MOST_REPEATS: i64 = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    /// What can be seen, in world pixels.
    pub area: Aabb,
    pub has_parallax: bool,
    /// For animations. With `None`, each animated tile shows itself and not a frame.
    pub time_ms: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprite {
    /// `None` for a tile that does not exist.
    pub art: Option<TileArt>,
    /// The rectangle from the origin to here is what `world_from_sprite` places.
    pub size: Vec2,
    pub world_from_sprite: Affine2,
    pub tint: Color,
    pub opacity: f32,
    /// Its index on the layer, if it is an object.
    pub object: Option<usize>,
    /// What its cell holds, if it is a cell.
    pub tile: Option<PackedTile>,
}

impl Viewport {
    /// How far parallax moves a layer.
    pub(crate) fn shift(&self, map: &Map, layer: &Layer) -> Vec2 {
        if self.has_parallax {
            (Vec2::ONE - layer.parallax) * (self.area.center() - map.parallax_origin)
        } else {
            Vec2::ZERO
        }
    }
}

pub(crate) fn for_each_sprite(
    map: &Map,
    layer: &Layer,
    census: &BTreeMap<PackedTile, usize>,
    view: &Viewport,
    mut draw: impl FnMut(Sprite),
) {
    let shift = view.shift(map, layer);
    let area = view.area.translated(-shift);
    let mut draw = |mut sprite: Sprite| {
        sprite.world_from_sprite.translation += shift;
        draw(sprite);
    };
    match &layer.content {
        Content::Tiles(grid) => tile_layer(map, layer, grid, census, &Viewport { area, ..*view }, &mut draw),
        Content::Image(image) => image_layer(map, layer, image, &area, &mut draw),
        Content::Objects { objects, drawn_top_down, .. } => {
            let mut sprites = Vec::new();
            for (index, object) in objects.iter().enumerate().filter(|(_, object)| object.visible) {
                for sprite in object_sprites(map, layer, object, view.time_ms)
                    .filter(|sprite| sprite.bounds().overlaps(&area))
                {
                    sprites.push((object.position.y, Sprite { object: Some(index), ..sprite }));
                }
            }
            if *drawn_top_down {
                sprites.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            for (_, sprite) in sprites {
                draw(sprite);
            }
        }
    }
}

impl Sprite {
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::new(Vec2::ZERO, self.size).transformed(&self.world_from_sprite)
    }

    fn new(layer: &Layer, art: Option<TileArt>, size: Vec2, world_from_sprite: Affine2) -> Self {
        Self {
            art,
            size,
            world_from_sprite,
            tint: layer.tint,
            opacity: layer.opacity,
            object: None,
            tile: None,
        }
    }
}

/// An animation's frame is fitted to the size of the tile that it stands in for.
fn of_tile(
    map: &Map,
    layer: &Layer,
    tile: TileRef,
    time_ms: Option<u64>,
    world_from_tile: Affine2,
) -> Sprite {
    let tileset = &map.tilesets[tile.tileset];
    let shown = time_ms.map_or(tile.id, |time_ms| tileset.animated(tile.id, time_ms));
    Sprite::new(layer, tileset.art(shown), tileset.size_of(tile.id), world_from_tile)
}

/// A tile's picture in the cell at the origin, before the layer's offset.
pub(crate) fn tile_sprite(map: &Map, layer: &Layer, packed: PackedTile, time_ms: Option<u64>) -> Sprite {
    match map.resolve(packed) {
        Some(tile) => of_tile(map, layer, tile, time_ms, map.cell_from_tile(layer, tile)),
        None => Sprite::new(layer, None, layer.cell_size, Affine2::IDENTITY),
    }
}

/// Its tile, or its own pictures.
pub(crate) fn object_sprites<'a>(
    map: &'a Map,
    layer: &'a Layer,
    object: &'a Object,
    time_ms: Option<u64>,
) -> impl Iterator<Item = Sprite> + 'a {
    let pictures = object.pictures().iter().map(move |picture| {
        let world_from_picture = map.world_from_shapes(layer, object) * picture.object_from_picture;
        let sprite = Sprite::new(layer, picture.art, picture.size, world_from_picture);
        Sprite { tint: sprite.tint.times(picture.tint), ..sprite }
    });
    tile_object_sprite(map, layer, object, time_ms).into_iter().chain(pictures)
}

fn tile_object_sprite(map: &Map, layer: &Layer, object: &Object, time_ms: Option<u64>) -> Option<Sprite> {
    let sprite = match object.geometry {
        Geometry::Tile(Some(tile)) => {
            of_tile(map, layer, tile, time_ms, map.world_from_tile_object(layer, object, tile))
        }
        Geometry::Tile(None) => {
            let bounds = map.object_outline(layer, object).bounds();
            Sprite::new(
                layer,
                None,
                bounds.size().max(map.cell_size()),
                Affine2::from_translation(bounds.min),
            )
        }
        _ => return None,
    };
    Some(Sprite { opacity: sprite.opacity * object.opacity, ..sprite })
}

fn tile_layer(
    map: &Map,
    layer: &Layer,
    grid: &Grid<PackedTile>,
    census: &BTreeMap<PackedTile, usize>,
    view: &Viewport,
    draw: &mut impl FnMut(Sprite),
) {
    let sprites: BTreeMap<PackedTile, Sprite> =
        census.keys().map(|packed| (*packed, tile_sprite(map, layer, *packed, view.time_ms))).collect();
    // Oversized and offset tiles reach into the view from cells outside it.
    let Some(reach) = sprites.values().map(Sprite::bounds).reduce(|a, b| a.union(&b)) else { return };
    let origins = Aabb::new(view.area.min - reach.max, view.area.max - reach.min);
    let cells = layer.cells_touching(&origins);

    let mut draw_cell = |(cell, packed): (IVec2, PackedTile)| {
        let mut sprite = Sprite { tile: Some(packed), ..sprites[&packed] };
        sprite.world_from_sprite.translation += layer.cell_origin(cell);
        draw(sprite);
    };
    let order = map.render_order;
    if !order.leftwards && !order.upwards {
        return grid.filled_in(cells).for_each(draw_cell);
    }
    let mut filled: Vec<_> = grid.filled_in(cells).collect();
    filled.sort_by_key(|(cell, _)| {
        (if order.upwards { -cell.y } else { cell.y }, if order.leftwards { -cell.x } else { cell.x })
    });
    filled.into_iter().for_each(&mut draw_cell);
}

fn image_layer(map: &Map, layer: &Layer, content: &ImageLayer, area: &Aabb, draw: &mut impl FnMut(Sprite)) {
    let Some(image) = content.image else { return };
    let size = Some(map.images[image.0].size)
        .filter(|size| size.min_element() > 0)
        .unwrap_or(map.tile_size.as_uvec2() * 4);
    let seen = CellRect::touching(area, layer.offset, size.as_vec2());
    let first = IVec2::select(content.repeat, seen.min, IVec2::ZERO);
    let end = IVec2::select(content.repeat, seen.max, IVec2::ONE);
    if (end - first).as_i64vec2().element_product() > MOST_REPEATS {
        return;
    }
    for copy in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| IVec2::new(x, y))) {
        let art = TileArt { image, origin: UVec2::ZERO, size };
        draw(Sprite::new(
            layer,
            Some(art),
            size.as_vec2(),
            Affine2::from_translation(layer.offset + copy.as_vec2() * size.as_vec2()),
        ));
    }
}
