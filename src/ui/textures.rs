//! What the GPU holds for the open level.

use std::cell::RefCell;
use std::collections::BTreeMap;

use egui::{
    Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, Stroke, StrokeKind, TextureFilter,
    TextureHandle, TextureId, TextureOptions,
};
use glam::{IVec2, Vec2};

use crate::geom::{CellRect, Grid};
use crate::level::Level;
use crate::map::{Artwork, Color, ImageId, Map, TileArt};
use crate::physics::Kind;
use crate::scene::{PATTERN_SIDE, Weight, pattern_pixel};
use crate::ui::theme;
use std::sync::{Arc, OnceLock};

const PLACEHOLDER_SIDE: usize = 32;
const MINIATURE_SIDE: f32 = 320.0;
const LARGEST_OVERVIEW: i32 = 2048;
/// Crisp when enlarged, and smooth when reduced.
const ART: TextureOptions = TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };

/// Which picture of a layer an overview is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Overview {
    Art(usize),
    Colliders(usize),
    /// Of the whole level, for the minimap.
    Miniature,
}

/// The texture and the cells that it covers, once they are ready.
type PendingOverview = Arc<OnceLock<(TextureHandle, CellRect)>>;

pub(super) struct Textures {
    images: Vec<Option<(TextureHandle, Vec2)>>,
    placeholder: TextureHandle,
    /// By weight, then by kind.
    patterns: [[TextureHandle; Kind::ALL.len()]; 2],
    /// Made in the background when first needed.
    overviews: RefCell<BTreeMap<Overview, PendingOverview>>,
    /// They are shown until their successors are ready.
    outdated: BTreeMap<Overview, PendingOverview>,
}

fn generated(side: usize, pixel: impl Fn(usize, usize) -> Color32) -> ColorImage {
    ColorImage::new([side; 2], (0..side * side).map(|at| pixel(at % side, at / side)).collect())
}

impl Textures {
    pub(super) fn upload(context: &Context, map: &Map, artwork: &Artwork) -> Self {
        let largest = context.input(|input| input.max_texture_side) as u32;
        let upload = |index| {
            let image = artwork.image(ImageId(index))?;
            let (width, height) = image.dimensions();
            let reduced = (width.max(height) > largest)
                .then(|| image::imageops::thumbnail(image, width.min(largest), height.min(largest)));
            let shown = reduced.as_ref().unwrap_or(image);
            let pixels =
                ColorImage::from_rgba_unmultiplied([shown.width() as usize, shown.height() as usize], shown);
            (width.min(height) > 0).then(|| {
                (context.load_texture("map image", pixels, ART), Vec2::new(width as f32, height as f32))
            })
        };
        let fraction = |at: usize| (at as f32 + 0.5) / PLACEHOLDER_SIDE as f32;
        let placeholder = generated(PLACEHOLDER_SIDE, |x, y| {
            theme::color32(Color(Artwork::placeholder(fraction(x), fraction(y)).0))
        });
        let pattern = |kind, weight| {
            generated(PATTERN_SIDE as usize, |x, y| {
                theme::color32(pattern_pixel(kind, weight, x as u32, y as u32))
            })
        };
        Self {
            images: (0..map.images.len()).map(upload).collect(),
            placeholder: context.load_texture("placeholder", placeholder, ART),
            patterns: [Weight::Faint, Weight::Bold].map(|weight| {
                Kind::ALL.map(|kind| {
                    context.load_texture("pattern", pattern(kind, weight), TextureOptions::NEAREST_REPEAT)
                })
            }),
            outdated: BTreeMap::new(),
            overviews: RefCell::default(),
        }
    }

    /// The texture and the part of it that show this art, or the placeholder.
    pub(super) fn of(&self, art: Option<TileArt>) -> (TextureId, Rect) {
        let found = art.and_then(|art| Some((art, self.images.get(art.image.0)?.as_ref()?)));
        let Some((art, (texture, size))) = found else {
            return (self.placeholder.id(), Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)));
        };
        let uv = |texel: glam::UVec2| Pos2::from((texel.as_vec2() / *size).to_array());
        (texture.id(), Rect::from_min_max(uv(art.origin), uv(art.origin + art.size)))
    }

    /// A mesh to fill with the kind's pattern, through [`add_patterned`].
    pub(super) fn pattern_mesh(&self, kind: Kind, weight: Weight) -> Mesh {
        Mesh::with_texture(self.patterns[weight as usize][kind as usize].id())
    }

    pub(super) fn paint_kind(&self, painter: &Painter, rect: Rect, kind: Kind, weight: Weight) {
        let mut mesh = self.pattern_mesh(kind, weight);
        add_patterned(
            &mut mesh,
            &[rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()],
            rect.min,
        );
        painter.add(mesh);
        painter.rect_stroke(rect, 0.0, Stroke::new(1.0, theme::kind_color(kind)), StrokeKind::Inside);
    }

    pub(super) fn forget_overviews(&mut self) {
        let overviews = std::mem::take(self.overviews.get_mut());
        self.outdated.extend(overviews.into_iter().filter(|(_, overview)| overview.get().is_some()));
    }

    pub(super) fn miniature(&self, context: &Context, level: &Level) -> Option<TextureId> {
        let prepare = || {
            let area = level.file.map.bounds();
            let size = (area.size() / area.size().max_element() * MINIATURE_SIDE)
                .ceil()
                .as_uvec2()
                .max(glam::UVec2::ONE);
            let terrain = level.terrain.clone();
            let cells = level.file.map.cells;
            move || {
                let image = crate::scene::miniature(&terrain, area, size);
                (ColorImage::from_rgba_unmultiplied([size.x as usize, size.y as usize], &image), cells)
            }
        };
        self.overview(context, Overview::Miniature, prepare).map(|(texture, _)| texture)
    }

    /// A layer's overview, with the cells that it covers. `None` until the work that `prepare` gives has drawn it.
    pub(super) fn overview<Work>(
        &self,
        context: &Context,
        which: Overview,
        prepare: impl FnOnce() -> Work,
    ) -> Option<(TextureId, CellRect)>
    where
        Work: FnOnce() -> (ColorImage, CellRect) + Send + 'static,
    {
        let mut overviews = self.overviews.borrow_mut();
        let pending = overviews.entry(which).or_insert_with(|| {
            let pending = PendingOverview::default();
            let ready = pending.clone();
            let context = context.clone();
            let draw = prepare();
            std::thread::spawn(move || {
                let (image, cells) = draw();
                ready.get_or_init(|| (context.load_texture("overview", image, ART), cells));
                context.request_repaint();
            });
            pending
        });
        let ready = pending.get().or_else(|| self.outdated.get(&which)?.get());
        ready.map(|(texture, cells)| (texture.id(), *cells))
    }
}

/// A layer at one texel a cell or coarser, for when too many cells are in view to draw each, with the cells that it covers.
pub(super) fn draw_overview<T: Copy + Default + PartialEq>(
    grid: &Grid<T>,
    mut color_of: impl FnMut(T) -> Color32,
) -> (ColorImage, CellRect) {
    let bounds = grid.bounds();
    let step = (bounds.size() - 1) / LARGEST_OVERVIEW + 1;
    let size = (bounds.size() - 1) / step + IVec2::ONE;
    let mut pixels = vec![Color32::TRANSPARENT; size.element_product() as usize];
    for (cell, value) in grid.filled() {
        let at = (cell - bounds.min) / step;
        let pixel = &mut pixels[(at.y * size.x + at.x) as usize];
        if *pixel == Color32::TRANSPARENT {
            *pixel = color_of(value);
        }
    }
    let image = ColorImage::new([size.x as usize, size.y as usize], pixels);
    (image, CellRect { min: bounds.min, max: bounds.min + size * step })
}

/// Adds a convex polygon. The pattern is fixed to `origin`, so that it moves with the map.
pub(super) fn add_patterned(mesh: &mut Mesh, corners: &[Pos2], origin: Pos2) {
    let first = mesh.vertices.len() as u32;
    let origin = Pos2::new(origin.x % PATTERN_SIDE as f32, origin.y % PATTERN_SIDE as f32);
    let vertex = |pos: &Pos2| egui::epaint::Vertex {
        pos: *pos,
        uv: ((*pos - origin) / PATTERN_SIDE as f32).to_pos2(),
        color: Color32::WHITE,
    };
    mesh.vertices.extend(corners.iter().map(vertex));
    for at in 2..corners.len() as u32 {
        mesh.add_triangle(first, first + at - 1, first + at);
    }
}
