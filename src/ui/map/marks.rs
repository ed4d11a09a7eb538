//! The sketch, the selection, and whatever a panel is pointing at.

use std::collections::BTreeSet;

use egui::{Color32, Mesh, Rect, StrokeKind};
use glam::{IVec2, Vec2};

use super::canvas::{Canvas, MOST_CELLS_DRAWN};
use crate::geom::{Aabb, Shape};
use crate::level::rules::Ruling;
use crate::map::{PackedTile, Spot, TileRef};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::{Highlight, Selection, Tool};
use crate::ui::widgets::capitalized;

const MOST_MARKED: usize = 4000;
/// In points. On anything smaller, handles would leave nothing to move it by.
const LEAST_SIDE_WITH_HANDLES: f32 = 14.0;

pub(super) fn paint_sketch(canvas: &Canvas, pass: &Pass<'_>) {
    let is_seen = |area: &Aabb| canvas.sees(area);
    let entries =
        pass.document.sketch_entries.iter().filter(|entry| entry.was.iter().chain(&entry.now).any(is_seen));
    for entry in entries.take(MOST_MARKED) {
        if let Some(was) = entry.was {
            // Art of another layer may still be there.
            canvas.fill(was, Color32::from_black_alpha(if entry.now.is_some() { 40 } else { 120 }));
            for (a, b) in Shape::Rect(was).edges() {
                canvas.dashed(a, b, theme::SKETCH);
            }
        }
        if let Some(now) = entry.now {
            canvas.fill(now, theme::SKETCH.gamma_multiply(0.16));
            canvas.frame(now, 1.5, theme::SKETCH);
        }
        if let (Some(was), Some(now)) = (entry.was, entry.now) {
            canvas.arrow(was.center(), now.center() - was.center(), theme::SKETCH);
        }
    }
}

/// Each with the edges that it holds.
pub(super) fn handles_of(bounds: Aabb, zoom: f32) -> impl Iterator<Item = (IVec2, Vec2)> {
    let has_room = (bounds.size() * zoom).cmpge(Vec2::splat(LEAST_SIDE_WITH_HANDLES));
    let grips = (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)));
    // A thin one can still be made longer.
    let is_offered = move |grip: &IVec2| {
        *grip != IVec2::ZERO && (grip.x == 0 || has_room.x) && (grip.y == 0 || has_room.y)
    };
    grips.filter(is_offered).map(move |grip| (grip, bounds.center() + grip.as_vec2() * bounds.size() / 2.0))
}

pub(super) fn paint_selection(canvas: &Canvas, pass: &Pass<'_>) {
    let level = pass.drawn_level();
    let world = &pass.session().now().world;
    let outlined = |shape: &Shape| {
        canvas.outline(shape, 4.0, theme::SHADOW);
        canvas.outline(shape, 2.0, theme::HIGHLIGHT);
    };
    match &pass.view.selection {
        None | Some(Selection::Layer(_)) => {}
        Some(Selection::Body) => {
            let body = world.bodies()[pass.session().selected_body()].bounds();
            canvas.frame(body.grown(3.0 / canvas.lens.zoom), 1.5, theme::HIGHLIGHT);
        }
        Some(Selection::Thing(label)) => {
            let things = world.facts.iter().flat_map(|facts| facts.world.things_near(canvas.lens.area()));
            for thing in things.filter(|thing| thing.label() == *label) {
                canvas.frame(thing.bounds.grown(2.0 / canvas.lens.zoom), 2.0, theme::HIGHLIGHT);
            }
        }
        Some(selection) => {
            let Some(bounds) = selection.bounds(level) else { return };
            let outline = match selection {
                Selection::Object(spot) => level.file.map.outline_of(*spot),
                _ => None,
            };
            outlined(outline.as_ref().unwrap_or(&Shape::Rect(bounds)));
            if let Some(mechanism) = selection.ruling(level).and_then(|ruling| ruling.mechanism.as_deref()) {
                canvas.frame(
                    bounds.translated(world.surroundings().offset_of(mechanism)),
                    1.0,
                    theme::HIGHLIGHT,
                );
            }
            let has_handles = outline.is_some() && pass.can_sketch() && pass.view.tool == Tool::Select;
            if has_handles {
                for (_, at) in handles_of(bounds, canvas.lens.zoom) {
                    let square = Rect::from_center_size(canvas.lens.snapped(at), egui::Vec2::splat(6.0));
                    canvas.painter.rect(
                        square,
                        1.0,
                        Color32::WHITE,
                        (1.0, Color32::BLACK),
                        StrokeKind::Outside,
                    );
                }
            }
        }
    }
}

pub(super) fn paint_highlight(canvas: &Canvas, pass: &Pass<'_>, highlight: &Highlight) {
    let level = pass.level();
    let map = &level.file.map;
    if let Highlight::Places(places) = highlight {
        for place in places {
            canvas.fill(*place, theme::HIGHLIGHT.gamma_multiply(0.4));
            canvas.frame(place.grown(2.0 / canvas.lens.zoom), 2.0, theme::HIGHLIGHT);
        }
        return;
    }
    let effect = pass.document.rule_effect.as_ref().map(|(_, effect)| effect);
    let is_meant = |ruling: &Ruling, tile: Option<TileRef>| match *highlight {
        Highlight::Rule(rule) => ruling.applied.contains(&rule),
        Highlight::Tile { tileset, id } => tile.is_some_and(|tile| (tile.tileset, tile.id) == (tileset, id)),
        _ => false,
    };
    canvas.painter.rect_filled(canvas.lens.rect, 0.0, Color32::from_black_alpha(110));
    for (index, (layer, rulings)) in map.layers.iter().zip(&level.rulings).enumerate() {
        let changes =
            |packed: PackedTile| effect.is_some_and(|effect| effect.tiles.contains(&(index, packed)));
        let meant = rulings
            .tiles
            .iter()
            .filter(|(packed, ruling)| changes(**packed) || is_meant(ruling, map.resolve(**packed)));
        let tiles: BTreeSet<PackedTile> = meant.map(|(packed, _)| *packed).collect();
        let seen = layer.cells_touching(&canvas.lens.area());
        let grid = if tiles.is_empty() { None } else { layer.tiles() };
        let cells = grid.into_iter().flat_map(|grid| grid.filled_in(seen));
        let mut mesh = Mesh::default();
        for (cell, _) in cells
            .take(16 * MOST_CELLS_DRAWN)
            .filter(|(_, packed)| tiles.contains(packed))
            .take(2 * MOST_CELLS_DRAWN)
        {
            let rect = canvas.lens.screen_rect(layer.cell_bounds(cell));
            mesh.add_colored_rect(
                rect.expand(if rect.width() > 4.0 { -0.5 } else { 0.5 }),
                theme::HIGHLIGHT.gamma_multiply(0.55),
            );
        }
        canvas.painter.add(mesh);
        for (at, (object, ruling)) in layer.objects().iter().zip(&rulings.objects).enumerate() {
            let changes = effect.is_some_and(|effect| effect.objects.contains(&(index, at)));
            let spot = Spot::Object { layer: index, index: at, shape: None };
            if let Some(outline) =
                (changes || is_meant(ruling, object.tile())).then(|| map.outline_of(spot)).flatten()
            {
                canvas.outline(&outline, 2.5, theme::HIGHLIGHT);
            }
        }
    }
    if let Some(effect) = effect {
        let bottom = canvas.lens.world(canvas.lens.rect.center_bottom() - egui::vec2(0.0, 70.0));
        canvas.tag(bottom, egui::Vec2::ZERO, &capitalized(&effect.in_words()), theme::HIGHLIGHT);
    }
}
