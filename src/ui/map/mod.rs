//! The map in the middle of the window.

mod arcs;
mod art;
mod bodies;
mod canvas;
mod card;
mod colliders;
mod companions;
mod confirming;
mod dragging;
mod engine_question;
mod findings;
mod fixtures;
mod gesture;
mod heads_up;
mod legend;
mod live;
mod magnifier;
mod marks;
mod mechanism_menu;
mod mechanisms;
mod minimap;
mod operations;
mod pins;
mod pointer;
mod rooms;
mod ruler;
mod shown_body;
mod toolbar;
mod tools;
mod tooltip;

use egui::{Role, Sense, Ui};

use canvas::Canvas;
pub(super) use fixtures::placed;
pub(super) use live::describe_thing;
pub(super) use tooltip::{kind_words, layer_rule, property_list};

use super::overlay::Overlay;
use super::pass::Pass;
use super::{theme, widgets};
use crate::scene::MapStyle;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let response = widgets::named(response, Role::Canvas, "Map");
    let map = &pass.level().file.map;
    let session = pass.session();
    let followed = session.now().world.bodies()[session.selected_body()].bounds();
    pass.view.map_area = Some(rect);
    pass.view.camera.follow(
        followed,
        session.cursor(),
        session.playback.is_playing() && !session.playback.awaits_a_key,
    );
    let lens =
        pass.view.camera.update(rect, ui.pixels_per_point(), map.bounds(), followed, map.cell_size().y);
    let canvas = Canvas { painter: ui.painter_at(rect), lens };
    // The map fills its own bounds, so only what is around them needs a fill.
    let inside = lens.screen_rect(map.bounds());
    let left = rect.with_max_x(inside.min.x);
    let right = rect.with_min_x(inside.max.x);
    for outside in [left, right, rect.with_max_y(inside.min.y), rect.with_min_y(inside.max.y)] {
        canvas.painter.rect_filled(outside.intersect(rect), 0.0, theme::CANVAS);
    }
    paint(&canvas, pass);
    if !pass.is_being_pictured {
        pointer::handle(&response, &canvas, pass);
        arcs::show_handles(ui, &canvas, pass);
    }
    if !magnifier::show(ui, rect, pass) {
        minimap::show(ui, lens, pass);
    }
    heads_up::show(ui, rect, pass);
    if !confirming::show(ui, rect, pass) {
        engine_question::show(ui, rect, pass);
    }
}

fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let session = pass.session();
    let shows = |overlay| pass.preferences.shows(overlay);
    let style = pass.preferences.map_style;
    art::paint(canvas, pass);
    if shows(Overlay::Objects) {
        colliders::paint_other_objects(canvas, pass);
    }
    let facts = session.now().world.facts.as_deref();
    match facts {
        _ if style == MapStyle::Art => {}
        Some(facts) => live::paint_world(canvas, pass, facts),
        None => colliders::paint_colliders(canvas, pass),
    }
    if shows(Overlay::Grid) || style == MapStyle::Collision {
        colliders::paint_grid(canvas, pass);
    }
    if style == MapStyle::Collision {
        colliders::paint_cell_numbers(canvas, pass);
    }
    if let Some(plan) = pass.document.plan.as_ref()
        && style != MapStyle::Art
    {
        fixtures::paint(canvas, pass, plan);
    }
    if shows(Overlay::Mechanisms) && facts.is_none() {
        mechanisms::paint(canvas, pass);
    }
    art::paint_player_over_the_veil(canvas, pass);
    marks::paint_sketch(canvas, pass);
    if let Some(highlight) = &pass.view.highlight {
        marks::paint_highlight(canvas, pass, highlight);
    }
    if let Some(region) = session.playback.breakpoints.region {
        canvas.fill(region, theme::GLITCH.gamma_multiply(0.12));
        canvas.frame(region, 1.5, theme::GLITCH);
    }
    rooms::paint(canvas, &pass.level().file.map);
    confirming::paint(canvas, pass);
    findings::paint(canvas, pass);
    companions::paint_runs(canvas, session);
    arcs::paint(canvas, pass);
    if shows(Overlay::Trail) {
        bodies::paint_trail(canvas, session);
    }
    if shows(Overlay::Pairs) && facts.is_none() {
        bodies::paint_pairs(canvas, session);
    }
    if shows(Overlay::Glitches) {
        bodies::paint_glitches(canvas, pass);
    }
    bodies::paint_measured_range(canvas, pass);
    companions::paint_first_difference(canvas, session);
    if !shown_body::is_within_the_frame(pass) {
        bodies::paint_bodies(canvas, pass);
    }
    pins::paint(canvas, pass);
    operations::paint(canvas, pass);
    if let Some(facts) = facts {
        if shows(Overlay::Bodies) {
            live::paint_player(canvas, pass, facts);
        }
        live::paint_probes(canvas, pass, facts);
    } else if shows(Overlay::Contacts) {
        fixtures::paint_contacts(canvas, pass);
    }
    if !pass.is_being_pictured {
        marks::paint_selection(canvas, pass);
    }
    ruler::paint(canvas, pass);
    if let Some(pin) = pass.view.pin {
        for radius in [10.0, 16.0] {
            canvas.ring(pin, radius, theme::HIGHLIGHT);
        }
    }
}

#[cfg(test)]
pub(super) use pins::LABEL_OFFSET;
