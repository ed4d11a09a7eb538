//! The whole map drawn into an image, with no display or GPU. Blending rounds as Qt does, so that tile
//! layers come out exactly as Tiled draws them.

mod collision;
mod digits;

use glam::{Affine2, UVec2, Vec2};
use image::{Rgba, RgbaImage};

use super::{BACKDROP, MapStyle, Sprite, VEIL, Viewport, for_each_sprite};
use crate::diagnostic::{Code, Diagnostic, Result, unknown_word};
use crate::geom::{Aabb, CellRect};
use crate::level::Level;
use crate::map::{Artwork, Color, Layer, Map};

/// 1 GiB of pixels.
const MOST_PIXELS: f64 = (1 << 28) as f64;

pub(crate) struct RenderOptions {
    pub scale: f32,
    /// These layers or groups, even if hidden. With none, the visible layers.
    pub layers: Vec<String>,
    pub style: MapStyle,
    /// Faint collision over the art as it is.
    pub has_collision_overlay: bool,
    pub has_background: bool,
}

pub(crate) fn render(level: &Level, artwork: &Artwork, options: &RenderOptions) -> Result<RgbaImage> {
    let map = &level.file.map;
    let names = |layer: &'_ Layer| layer.groups.iter().chain([&layer.name]).cloned().collect::<Vec<_>>();
    let known: Vec<String> = map.layers.iter().flat_map(names).collect();
    if let Some(unknown) = options.layers.iter().find(|name| !known.contains(name)) {
        return Err(Diagnostic::new(
            Code::BadOption,
            unknown_word("layer", unknown, known.iter().map(String::as_str)),
        )
        .in_file(level.file.path()));
    }
    let is_named = |layer: &Layer| names(layer).iter().any(|name| options.layers.contains(name));

    let area = picture_area(map);
    let size = (area.size().as_dvec2() * f64::from(options.scale)).round().max(glam::DVec2::ONE);
    if size.element_product() > MOST_PIXELS {
        let message = format!(
            "the picture would be {}×{}, and the limit is {MOST_PIXELS} pixels; give a smaller --scale",
            size.x, size.y
        );
        return Err(Diagnostic::new(Code::OverLimit, message).in_file(level.file.path()));
    }
    let background = match options.style {
        MapStyle::Art if options.has_background => map.background.map_or([0; 4], |color| color.0),
        MapStyle::Art => [0; 4],
        MapStyle::Dimmed => map.background.map_or(BACKDROP.0, |color| composited(color.0, 255, BACKDROP.0)),
        MapStyle::Collision => BACKDROP.0,
    };
    let mut canvas = Raster {
        image: RgbaImage::from_pixel(size.x as u32, size.y as u32, Rgba(background)),
        image_from_world: Affine2::from_scale(Vec2::splat(options.scale))
            * Affine2::from_translation(-area.min),
    };
    let view = Viewport { area, has_parallax: false, time_ms: None };
    for (layer, census) in map.layers.iter().zip(&level.file.censuses) {
        let is_shown = is_named(layer) || (options.layers.is_empty() && layer.visible);
        if is_shown && options.style != MapStyle::Collision {
            for_each_sprite(map, layer, census, &view, |sprite| canvas.sprite(&sprite, artwork));
        }
    }
    if options.style != MapStyle::Art {
        canvas.fill(Aabb::new(Vec2::ZERO, size.as_vec2()), VEIL);
        canvas.bold_collision(&level.terrain);
    } else if options.has_collision_overlay {
        canvas.faint_collision(&level.terrain);
    }
    if options.style == MapStyle::Collision {
        canvas.grid(map, area);
    }
    Ok(canvas.image)
}

/// Tiled leaves an infinite map's empty 16×16 blocks out of its picture, even where a larger chunk holds them.
fn picture_area(map: &Map) -> Aabb {
    if !map.is_infinite {
        return map.cells.in_pixels(Vec2::ZERO, map.cell_size());
    }
    let filled = map.layers.iter().filter_map(Layer::tiles).flat_map(|grid| grid.filled());
    let blocks = filled.map(|(cell, _)| CellRect::spanning(cell & !15, cell | 15)).reduce(|a, b| a.union(&b));
    blocks.map_or(map.cells, |blocks| blocks.intersection(&map.cells)).in_pixels(Vec2::ZERO, map.cell_size())
}

struct Raster {
    image: RgbaImage,
    image_from_world: Affine2,
}

impl Raster {
    /// The pixels whose centres may be in `area`, which is in the image's own space.
    fn pixels_in(&self, area: Aabb) -> impl Iterator<Item = (UVec2, Vec2)> + use<> {
        let size = UVec2::from(self.image.dimensions());
        let first = (area.min - 0.5).floor().as_uvec2().min(size);
        let end = (area.max + 0.5).ceil().as_uvec2().min(size);
        (first.y..end.y).flat_map(move |y| {
            (first.x..end.x).map(move |x| (UVec2::new(x, y), UVec2::new(x, y).as_vec2() + 0.5))
        })
    }

    fn sprite(&mut self, sprite: &Sprite, artwork: &Artwork) {
        let image_from_sprite = self.image_from_world * sprite.world_from_sprite;
        if image_from_sprite.matrix2.determinant() == 0.0 {
            return;
        }
        let source = sprite.art.and_then(|art| Some((art, artwork.image(art.image)?)));
        let texels = source.map_or(sprite.size, |(art, _)| art.size.as_vec2());
        let texel_from_offset =
            glam::Mat2::from_diagonal(texels / sprite.size) * image_from_sprite.matrix2.inverse();
        let coverage = (((sprite.opacity * 256.0) as u32 * 255) >> 8) as u8;
        for (pixel, center) in
            self.pixels_in(Aabb::new(Vec2::ZERO, sprite.size).transformed(&image_from_sprite))
        {
            // A centre exactly on a boundary goes to the texel before it, so a half-pixel offset rounds up.
            let at = texel_from_offset * (center - image_from_sprite.translation - 1.0 / 1024.0);
            if !Aabb::new(Vec2::ZERO, texels).contains(at) {
                continue;
            }
            let color = match source {
                Some((art, image)) => {
                    image.get_pixel_checked(art.origin.x + at.x as u32, art.origin.y + at.y as u32).copied()
                }
                None => Some(Artwork::placeholder(at.x / texels.x, at.y / texels.y)),
            };
            if let Some(color) = color {
                self.blend(pixel, Color(color.0).times(sprite.tint), coverage);
            }
        }
    }

    /// `area` is in the image's own space.
    fn fill(&mut self, area: Aabb, color: Color) {
        for (pixel, _) in self.pixels_in(area).filter(|(_, center)| area.contains(*center)) {
            self.blend(pixel, color, 255);
        }
    }

    fn blend(&mut self, pixel: UVec2, Color(source): Color, coverage: u8) {
        let under = self.image.get_pixel_mut(pixel.x, pixel.y);
        match (source[3], coverage) {
            (0, _) | (_, 0) => {}
            (255, 255) => under.0 = source,
            _ => under.0 = composited(source, coverage, under.0),
        }
    }
}

/// Qt keeps a source premultiplied in eight bits, and then blends it onto a plain picture at full precision.
fn composited(source: [u8; 4], coverage: u8, under: [u8; 4]) -> [u8; 4] {
    let premultiplied = |part: u8| {
        let product = u32::from(part) * u32::from(source[3]);
        f64::from((product + (product >> 8) + 0x80) >> 8)
    };
    let coverage = f64::from(coverage) / 255.0;
    let over_alpha = f64::from(source[3]) / 255.0 * coverage;
    let under_alpha = f64::from(under[3]) / 255.0 * (1.0 - over_alpha);
    let alpha = over_alpha + under_alpha;
    let part =
        |at: usize| (premultiplied(source[at]) * coverage + f64::from(under[at]) * under_alpha) / alpha;
    [part(0), part(1), part(2), alpha * 255.0].map(|value| (value - 1e-6).round() as u8)
}
