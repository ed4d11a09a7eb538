//! What the mouse does on the map, whichever tool it is.

use egui::{CursorIcon, PointerButton, Response};
use glam::Vec2;

use super::{Canvas, dragging, gesture, tools, tooltip};
use crate::geom::Aabb;
use crate::judge::Breakpoints;
use crate::session::Command;
use crate::ui::pass::Pass;
use crate::ui::theme;

/// In points. A press this near the edge was meant for the line between two panes.
const EDGE: f32 = 6.0;

pub(super) fn handle(response: &Response, canvas: &Canvas, pass: &mut Pass<'_>) {
    let lens = canvas.lens;
    if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
        pass.view.camera.pan(response.drag_delta());
        response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        response.ctx.request_repaint();
    }
    if let Some(pointer) = response.interact_pointer_pos()
        && response.secondary_clicked()
    {
        pass.view.menu_pick = Some(tools::pick_at(pass, lens, lens.world(pointer)));
    }
    response.context_menu(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if let Some(pick) = pass.view.menu_pick.clone() {
            tooltip::menu(&pick, ui, pass);
        }
    });
    let was_in_a_gesture = pass.view.gesture.is_some();
    if let Some(begun) = pass.view.gesture.take() {
        pass.view.gesture = gesture::follow(begun, response, canvas, pass);
    }
    let drag = pass.view.drag.take();
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let at = lens.world(pointer);
    let factor =
        response.ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 250.0).exp());
    if response.hovered() && factor != 1.0 {
        pass.view.camera.zoom_at(at, factor);
        response.ctx.request_repaint();
    }
    if was_in_a_gesture {
        return;
    }
    if pass.view.is_drawing_region {
        return draw_region(response, canvas, at, pass);
    }
    let (is_pressed, origin, modifiers) = response
        .ctx
        .input(|input| (input.pointer.primary_pressed(), input.pointer.press_origin(), input.modifiers));
    let origin = origin.unwrap_or(pointer);
    if is_pressed {
        pass.view.is_press_stray = pass.view.is_pointer_stray || !lens.rect.shrink(EDGE).contains(origin);
    }
    let is_meant = !pass.view.is_press_stray;
    let begins = response.drag_started_by(PointerButton::Primary) && is_meant;
    if let Some(mut drag) = drag
        .or_else(|| begins.then(|| tools::begin_drag(pass, lens, lens.world(origin), modifiers)).flatten())
    {
        dragging::follow(&mut drag, at, modifiers, canvas, pass);
        pass.view.drag = response.dragged_by(PointerButton::Primary).then_some(drag);
        response.ctx.request_repaint();
    } else if response.clicked() && is_meant {
        pass.view.pin = None;
        tools::click(pass, canvas, at, modifiers);
        response.ctx.request_repaint();
    } else if !response.context_menu_opened() && response.hovered() {
        tools::hover(response, canvas, at, pass);
    }
}

fn draw_region(response: &Response, canvas: &Canvas, at: Vec2, pass: &mut Pass<'_>) {
    response.ctx.set_cursor_icon(CursorIcon::Crosshair);
    let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
    if response.dragged_by(PointerButton::Primary)
        && let Some(pressed_at) = pressed_at
    {
        let origin = canvas.lens.world(pressed_at);
        let region = Aabb::new(origin.min(at), origin.max(at));
        canvas.frame(region, 1.5, theme::GLITCH);
        pass.send(Command::SetBreakpoints(Breakpoints {
            region: Some(region),
            ..pass.session().playback.breakpoints.clone()
        }));
    }
    pass.view.is_drawing_region = !response.drag_stopped_by(PointerButton::Primary) && !response.clicked();
}
