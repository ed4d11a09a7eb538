//! The arcs of a running jump, with handles that move it and reshape it.

use egui::{CursorIcon, Id, Rect, Response, Role, Sense, Ui};
use glam::Vec2;

use super::Canvas;
use crate::geom::Aabb;
use crate::physics::settings::{Setting, Value, key};
use crate::session::Command;
use crate::ui::pane::Pane;
use crate::ui::pass::{Pass, Request};
use crate::ui::theme;
use crate::ui::widgets::named;

const HANDLE: f32 = 16.0;
const LEAST_APEX_S: f32 = 0.02;

/// The jump as it was when a handle was taken hold of, so that a drag goes on from there.
#[derive(Clone, Copy)]
struct HeldJump {
    feet: Vec2,
    height_px: f32,
    apex_s: f32,
    air_s: f32,
    run_speed: f32,
}

/// The feet, since they are what must clear a ledge.
fn top_of(arc: &[Aabb]) -> Vec2 {
    arc.iter().map(Aabb::bottom_center).min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default()
}

pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let tile = pass.level().file.map.cell_size();
    for (arc, side) in pass.document.jump.arcs.iter().zip([-1.0, 1.0]) {
        let (Some(first), Some(last)) = (arc.first(), arc.last()) else { continue };
        canvas.path(
            arc.iter().map(|body| canvas.lens.screen(body.bottom_center())).collect(),
            2.0,
            theme::ARC,
        );
        for body in [first, last] {
            canvas.frame(*body, 1.0, theme::ARC);
        }
        let top = top_of(arc);
        let height = format!("{:.2} tiles", (first.max.y - top.y) / tile.y);
        canvas.tag(top, egui::vec2(side * 14.0, -18.0), &height, theme::ARC);
    }
}

pub(super) fn show_handles(ui: &mut Ui, canvas: &Canvas, pass: &mut Pass<'_>) {
    if !pass.view.is_showing(Pane::Jump) || pass.shows_a_game() {
        return;
    }
    let session = pass.session();
    let settings = session.now().world.settings;
    let lab = &pass.document.jump;
    let arc = lab.arcs.get(1).map_or(&[][..], Vec::as_slice);
    let [height_tiles, apex_s] = lab.as_designed(session, pass.view);
    let feet = pass.view.arc_origin.unwrap_or(session.timeline().bodies(0)[0].bounds().bottom_center());
    let now = HeldJump {
        feet,
        height_px: height_tiles * pass.level().file.map.cell_size().y,
        apex_s,
        air_s: arc.len().max(2) as f32 / settings.rate,
        run_speed: settings.run_speed,
    };
    let dragged = |ui: &mut Ui, at: Vec2, name: &str, help: &str| {
        let response = handle(ui, canvas, at, name).on_hover_text(help);
        if response.drag_started() {
            ui.data_mut(|data| data.insert_temp(response.id, now));
        }
        if response.drag_delta() == egui::Vec2::ZERO {
            return None;
        }
        let by = response.total_drag_delta()?;
        let held: HeldJump = ui.data(|data| data.get_temp(response.id))?;
        Some((held, Vec2::new(by.x, by.y) / canvas.lens.zoom))
    };
    if let Some((held, by)) = dragged(ui, feet, "Take-off handle", "Drag it to where the jump begins") {
        pass.view.arc_origin = Some((held.feet + by).round());
        ui.ctx().request_repaint();
    }
    let Some(last) = arc.last() else { return };
    if let Some((held, by)) =
        dragged(ui, top_of(arc), "Apex handle", "Up for a higher jump, and along for a slower one")
    {
        let apex_s = (held.apex_s + by.x / held.run_speed.max(1.0)).max(LEAST_APEX_S);
        pass.view.camera.hold_at(session.cursor());
        pass.requests.push(Request::DesignJump(
            (held.height_px - by.y).round().max(1.0),
            (apex_s * 100.0).round() / 100.0,
        ));
    }
    if let Some((held, by)) =
        dragged(ui, last.bottom_center(), "Landing handle", "Along for a longer jump. It sets the run speed")
        && let Ok(setting) = Setting::named(key::run_speed)
    {
        pass.view.camera.hold_at(session.cursor());
        pass.send(Command::Set(
            setting,
            Some(Value::Number((held.run_speed + by.x / held.air_s).round().max(1.0))),
        ));
    }
}

fn handle(ui: &mut Ui, canvas: &Canvas, at: Vec2, name: &str) -> Response {
    let rect = Rect::from_center_size(canvas.lens.screen(at), egui::Vec2::splat(HANDLE));
    let response = named(ui.interact(rect, Id::unique(name), Sense::DRAG), Role::Button, name);
    let radius = if response.hovered() || response.dragged() { 7.0 } else { 5.0 };
    canvas.painter.circle(rect.center(), radius, theme::ARC, (1.5, egui::Color32::BLACK));
    response.on_hover_cursor(CursorIcon::Grab)
}
