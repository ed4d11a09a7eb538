//! The grid, and the colliders by kind.

use std::borrow::Cow;

use egui::{Align2, Color32, FontId, Mesh, Rect};
use glam::{IVec2, Vec2};

use super::art::paint_texture;
use super::canvas::{Canvas, MOST_CELLS_DRAWN};
use super::placed;
use crate::geom::{Aabb, CellRect, Shape, polygon};
use crate::map::Content;
use crate::physics::{CollisionLayer, Kind, Kinds, Piece, TileForm};
use crate::scene;
use crate::scene::Weight;
use crate::ui::pass::Pass;
use crate::ui::textures::draw_overview;
use crate::ui::textures::{Overview, add_patterned};
use crate::ui::theme;

/// A line has no inside, so its pattern goes on a band of this width along it.
const BAND_POINTS: f32 = 9.0;
pub(super) const MOST_PIECES_DRAWN: usize = 20_000;

pub(super) fn paint_grid(canvas: &Canvas, pass: &Pass<'_>) {
    let map = &pass.level().file.map;
    if map.cell_size().min_element() * canvas.lens.zoom < scene::LEAST_GRID_GAP {
        return;
    }
    let cells = CellRect::touching(&canvas.lens.area(), Vec2::ZERO, map.cell_size()).intersection(&map.cells);
    let area = canvas.lens.screen_rect(cells.in_pixels(Vec2::ZERO, map.cell_size()));
    let stroke = (1.0, theme::color32(scene::GRID_LINE));
    let corner = |cell: IVec2| canvas.lens.snapped(cell.as_vec2() * map.cell_size());
    for col in cells.min.x..=cells.max.x {
        canvas.painter.vline(corner(IVec2::new(col, 0)).x, area.y_range(), stroke);
    }
    for row in cells.min.y..=cells.max.y {
        canvas.painter.hline(area.x_range(), corner(IVec2::new(0, row)).y, stroke);
    }
}

pub(super) fn paint_cell_numbers(canvas: &Canvas, pass: &Pass<'_>) {
    let map = &pass.level().file.map;
    let cell_size = map.cell_size() * canvas.lens.zoom;
    if cell_size.x < scene::LEAST_NUMBERED_CELL || cell_size.y < 16.0 {
        return;
    }
    let cells = CellRect::touching(&canvas.lens.area(), Vec2::ZERO, map.cell_size()).intersection(&map.cells);
    let font = FontId::proportional(if cell_size.x < 80.0 { 9.5 } else { 12.0 });
    for row in cells.min.y..cells.max.y {
        for column in cells.min.x..cells.max.x {
            let corner = canvas.lens.snapped(IVec2::new(column, row).as_vec2() * map.cell_size());
            let color = theme::color32(scene::CELL_NUMBER);
            canvas.painter.text(
                corner + egui::vec2(4.0, 3.0),
                Align2::LEFT_TOP,
                format!("{column},{row}"),
                font.clone(),
                color,
            );
        }
    }
}

pub(super) fn paint_colliders(canvas: &Canvas, pass: &Pass<'_>) {
    let world = &pass.session().now().world;
    let mut fills = Kind::ALL.map(|kind| pass.document.textures.pattern_mesh(kind, Weight::Bold));
    let mut edges = Mesh::default();
    let mut pieces = Vec::new();
    for (index, layer) in world.surroundings().layers() {
        let cells = layer.cells_touching(&canvas.lens.area());
        if layer.cells.stored_in(cells) > MOST_CELLS_DRAWN / 2 {
            let color_of = |kinds: Kinds| {
                kinds
                    .iter()
                    .last()
                    .map_or(Color32::TRANSPARENT, |kind| theme::kind_color(kind).gamma_multiply(0.7))
            };
            let prepare = || {
                let terrain = world.terrain.clone();
                move || draw_overview(&terrain.layers[index].cells, color_of)
            };
            if let Some((texture, covered)) =
                pass.document.textures.overview(canvas.painter.ctx(), Overview::Colliders(index), prepare)
            {
                paint_texture(
                    canvas,
                    texture,
                    covered.in_pixels(layer.offset, layer.cell_size),
                    Color32::WHITE,
                );
            }
        } else {
            add_cells(canvas, layer, cells, &mut fills, &mut edges);
        }
        // A piece that the engine moves is wherever its fixture is.
        let is_in_place = |piece: &Piece| {
            !(piece.material.dynamic && pass.engine().is_some_and(|engine| engine.has_fixtures))
        };
        layer.drawn_pieces_near(&canvas.lens.area(), Kinds::ANY, |_, piece| {
            pieces.extend(world.surroundings().placed(piece).filter(|piece| is_in_place(piece)))
        });
    }
    pieces.truncate(MOST_PIECES_DRAWN);

    let as_solved = |piece: &Piece| (world.contact_model.shape_of)(piece, Kinds::ANY).map(Cow::into_owned);
    for piece in &pieces {
        if let Some(shape) = as_solved(piece) {
            add_shape(canvas, &shape, piece.kinds, &mut fills);
        }
    }
    if let Some(plan) = &pass.document.plan {
        for placed in placed(pass, plan).filter(|placed| plan.bodies[placed.index.0].is_dynamic) {
            add_shape(canvas, &placed.shape, placed.fixture.kinds, &mut fills);
        }
    }
    canvas.painter.extend(fills.into_iter().chain([edges]).map(egui::Shape::mesh));
    for piece in pieces {
        if let (Some(shape), Some(kind)) = (as_solved(&piece), piece.kinds.iter().last()) {
            let color = theme::kind_color(kind).gamma_multiply(if kind == Kind::Trigger { 0.5 } else { 1.0 });
            let cell_side = pass.level().file.map.cell_size().min_element() * canvas.lens.zoom;
            canvas.outline(&shape, scene::line_width(kind, cell_side).min(2.0), color);
        }
        let has_stand_in = matches!(piece.tile_form, TileForm::WholeCell(_));
        if as_solved(&piece).is_none_or(|shape| has_stand_in && shape != piece.shape) {
            for (a, b) in piece.shape.edges() {
                canvas.dashed(a, b, theme::IGNORED);
            }
        }
    }
}

pub(super) fn add_shape(canvas: &Canvas, shape: &Shape, kinds: Kinds, fills: &mut [Mesh]) {
    let outline = shape.outline();
    let band = |(a, b): (Vec2, Vec2)| {
        let across = (b - a).normalize_or_zero().perp() * BAND_POINTS / 2.0 / canvas.lens.zoom;
        vec![a - across, b - across, b + across, a + across]
    };
    let parts = if !shape.is_filled() {
        shape.edges().into_iter().map(band).collect()
    } else if polygon::is_convex(&outline) {
        vec![outline]
    } else {
        polygon::convex_pieces(&outline, 3)
    };
    for part in parts {
        let corners: Vec<_> = part.iter().map(|point| canvas.lens.screen(*point)).collect();
        for kind in kinds.iter() {
            add_patterned(&mut fills[kind as usize], &corners, canvas.lens.snapped(Vec2::ZERO));
        }
    }
}

fn add_cells(canvas: &Canvas, layer: &CollisionLayer, cells: CellRect, fills: &mut [Mesh], edges: &mut Mesh) {
    let origin = canvas.lens.snapped(Vec2::ZERO);
    let cell_side = layer.cell_size.min_element() * canvas.lens.zoom;
    for (cell, kinds) in layer.cells.filled_in(cells) {
        let rect = canvas.lens.screen_rect(layer.cell_bounds(cell));
        let on_screen = Aabb::new(Vec2::new(rect.min.x, rect.min.y), Vec2::new(rect.max.x, rect.max.y));
        for kind in kinds.iter() {
            let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
            add_patterned(&mut fills[kind as usize], &corners, origin);
            for side in scene::lined_sides(layer, cell, kind) {
                let strip = scene::side_strip(on_screen, side, scene::line_width(kind, cell_side));
                let strip = Rect::from_min_max(strip.min.to_array().into(), strip.max.to_array().into());
                edges.add_colored_rect(strip, theme::kind_color(kind));
            }
        }
    }
}

pub(super) fn paint_other_objects(canvas: &Canvas, pass: &Pass<'_>) {
    let level = pass.level();
    let map = &pass.level().file.map;
    for (index, layer) in
        map.layers.iter().enumerate().filter(|(index, _)| pass.view.shows_layer(level, *index))
    {
        let Content::Objects { objects, color, .. } = &layer.content else { continue };
        let idle = objects
            .iter()
            .zip(&level.rulings[index].objects)
            .filter(|(object, ruling)| ruling.kinds == Kinds::NONE && !object.has_art());
        for shape in idle
            .map(|(object, _)| map.object_outline(layer, object))
            .filter(|shape| canvas.sees(&shape.bounds()))
        {
            canvas.outline(&shape, 1.0, color.map_or(theme::ASLEEP, theme::color32));
        }
    }
}
