//! A whole level in a small picture.

use egui::ColorImage;
use glam::{UVec2, Vec2};
use image::imageops;

use crate::level::Level;
use crate::map::{Artwork, ImageId};
use crate::scene::{MapStyle, RenderOptions, miniature, render};

pub(super) const SIZE: Vec2 = Vec2::new(124.0, 60.0);
/// Pixels for each point of the table.
const DENSITY: f32 = 2.0;
/// It is drawn this much larger and then reduced, so that fine art does not turn to noise.
const OVERSAMPLING: f32 = 2.0;

/// Its art, or its colliders where the art is not there to be drawn.
pub(super) fn thumbnail(level: &Level, artwork: &Artwork) -> ColorImage {
    let map = &level.file.map;
    let scale = (SIZE * DENSITY / map.bounds().size().max(Vec2::ONE)).min_element();
    let size = (map.bounds().size() * scale).round().as_uvec2().max(UVec2::ONE);
    let decoded = (0..map.images.len()).filter(|index| artwork.image(ImageId(*index)).is_some()).count();
    let is_tile_art_missing =
        map.tilesets.iter().filter_map(|set| set.sheet).any(|sheet| artwork.image(sheet.image).is_none());
    let options = RenderOptions {
        scale: scale * OVERSAMPLING,
        layers: Vec::new(),
        style: MapStyle::Art,
        has_collision_overlay: false,
        has_background: true,
    };
    let has_art = 2 * decoded > map.images.len() && !is_tile_art_missing;
    let image = match has_art.then(|| render(level, artwork, &options)) {
        Some(Ok(art)) => imageops::thumbnail(&art, size.x, size.y),
        _ => miniature(&level.terrain, map.bounds(), size),
    };
    ColorImage::from_rgba_unmultiplied([size.x as usize, size.y as usize], &image)
}
