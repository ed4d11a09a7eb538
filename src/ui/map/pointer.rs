//! What the mouse does on the map.

use egui::{CursorIcon, PointerButton, Response};
use glam::Vec2;

use super::gesture;
use super::{Canvas, bodies, fixtures, pins, tooltip};
use crate::geom::Aabb;
use crate::physics::Kinds;
use crate::search::hunt::Catch;
use crate::search::reach::Goal;
use crate::session::{Breakpoints, Command};
use crate::sim::{Event, Start};
use crate::ui::checks::CheckTab;
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::{Lens, Pick, RightTab};
use crate::ui::widgets::hint;

/// How near the pointer must be to a line, in points.
const REACH: f32 = 4.0;

enum Click<'a> {
    Open(&'a Catch),
    Route,
    Select(usize),
    Seek(usize),
    Inspect((usize, usize)),
    Place,
}

pub(super) fn handle(response: &Response, canvas: &Canvas, pass: &mut Pass<'_>) {
    let lens = canvas.lens;
    let arc_origin = response
        .hover_pos()
        .filter(|_| pass.view.right_tab == RightTab::Jump)
        .map(|pointer| lens.world(pointer));
    if std::mem::replace(&mut pass.view.arc_origin, arc_origin) != arc_origin {
        response.ctx.request_repaint();
    }
    if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
        pass.view.camera.pan(response.drag_delta());
        response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        response.ctx.request_repaint();
    }
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
        pass.view.menu_pick = Some(Pick::new(
            pass.level(),
            pass.session().now().world.surroundings(),
            pass.view,
            lens.world(pointer),
            REACH / lens.zoom,
        ));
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
    let Some(at) =
        response.interact_pointer_pos().or(response.hover_pos()).map(|pointer| lens.world(pointer))
    else {
        return;
    };
    let reach = REACH / lens.zoom;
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

    let click = click_at(pass, lens, at, reach);
    if response.dragged_by(PointerButton::Primary) || response.drag_stopped_by(PointerButton::Primary) {
        pass.view.is_holding_body = true;
        place(pass, at);
    } else if response.clicked() {
        pass.view.pin = None;
        pass.view.fixture = None;
        match click {
            Click::Select(body) => {
                pass.view.right_tab = RightTab::Inspector;
                pass.send(Command::Select(body));
            }
            Click::Seek(frame) => pass.send(Command::Seek(frame)),
            Click::Inspect(fixture) => {
                pass.view.fixture = Some(fixture);
                pass.view.right_tab = RightTab::Inspector;
            }
            Click::Open(catch) => pass.open_catch(catch),
            Click::Route => pass.view.wishes.route_to = Some(goal_at(pass, at, reach)),
            Click::Place => place(pass, at),
        }
    } else if !response.context_menu_opened() && response.ctx.input(|input| input.keys_down.is_empty()) {
        // While playing, a pointer that was merely left on the map should not cover it for good.
        let is_parked = pass.session().playback.is_playing()
            && response.ctx.input(|input| input.pointer.time_since_last_movement() > 4.0);
        // A tooltip would cover the very arcs that the pointer is there to show.
        if !is_parked && arc_origin.is_none() {
            response.clone().on_hover_ui_at_pointer(|ui| {
                tooltip::show(
                    &Pick::new(pass.level(), pass.session().now().world.surroundings(), pass.view, at, reach),
                    ui,
                    pass,
                );
                let deed = match click {
                    Click::Select(_) => "select this body".to_owned(),
                    Click::Seek(frame) => format!("go to frame {frame}"),
                    Click::Inspect(_) => "inspect this fixture".to_owned(),
                    Click::Open(catch) => format!("open this {}", catch.kind.key()),
                    Click::Route => "find a route here".to_owned(),
                    Click::Place => "place the body".to_owned(),
                };
                hint(ui, format!("Click to {deed}. Right-click for more."));
            });
        }
    }
}

/// A pickup or an exit, or else the point. A click on the ground itself means standing on it.
fn goal_at(pass: &Pass<'_>, at: Vec2, reach: f32) -> Goal {
    let known = pass.document.checks.explored().value.into_iter().flat_map(|explored| &explored.reach.goals);
    let world = &pass.session().now().world;
    let depth = Aabb::new(at - Vec2::Y * pass.level().file.map.cell_size().y, at).grown(0.01);
    let is_in_ground =
        world.surroundings().first_overlap(&Aabb::new(at, at).grown(0.01), Kinds::GROUND).is_some();
    let surface = world.surroundings().ground_within(&depth).filter(|_| is_in_ground);
    let point = surface.map_or(at, |(top, _)| at.with_y(top - world.settings.body_height / 4.0));
    known
        .map(|(goal, _)| goal)
        .find(|goal| goal.bounds().grown(reach).contains(at))
        .cloned()
        .unwrap_or_else(|| Goal::point(point.round()))
}

fn click_at<'a>(pass: &Pass<'a>, lens: Lens, at: Vec2, reach: f32) -> Click<'a> {
    if let Some(catch) = pins::catch_at(pass, lens, lens.screen(at)) {
        return Click::Open(catch);
    } else if pass.view.is_checking(CheckTab::Reach) && pass.view.wishes.wants_reach {
        return Click::Route;
    }
    let session = pass.session();
    let body = session.now().world.bodies().iter().rposition(|body| body.bounds().contains(at));
    let trail = bodies::trail(session)
        .filter(|_| !session.playback.is_playing() && pass.preferences.shows(Overlay::Trail));
    let near = trail
        .map(|(frame, center, _)| (frame, center.distance(at)))
        .filter(|(_, distance)| *distance <= 2.0 * reach);
    let frame = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(frame, _)| frame);
    let fixture = || fixtures::at(pass, at, reach).filter(|_| pass.preferences.shows(Overlay::Fixtures));
    body.map(Click::Select)
        .or(frame.map(Click::Seek))
        .or_else(|| fixture().map(Click::Inspect))
        .unwrap_or(Click::Place)
}

fn place(pass: &mut Pass<'_>, center: Vec2) {
    let session = pass.session();
    let body = &session.now().world.bodies()[session.selected_body()];
    let at = (center - body.collider.size() / 2.0).round();
    if Start::is_in_reach(at) && (at, Vec2::ZERO) != (body.position, body.velocity) {
        // Otherwise the view would chase the body that is chasing the pointer.
        pass.view.camera.hold_on(Aabb::from_min_size(at, body.collider.size()));
        pass.send(Command::Record(Event::Place { body: session.selected_body(), at }));
    }
}

fn draw_region(response: &Response, canvas: &Canvas, at: Vec2, pass: &mut Pass<'_>) {
    response.ctx.set_cursor_icon(CursorIcon::Crosshair);
    let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
    if let Some(origin) = pressed_at
        .filter(|_| response.dragged_by(PointerButton::Primary))
        .map(|origin| canvas.lens.world(origin))
    {
        let region = Aabb::new(origin.min(at), origin.max(at));
        canvas.frame(region, 1.5, theme::GLITCH);
        pass.send(Command::SetBreakpoints(Breakpoints {
            region: Some(region),
            ..pass.session().playback.breakpoints.clone()
        }));
    }
    pass.view.is_drawing_region = !response.drag_stopped_by(PointerButton::Primary) && !response.clicked();
}
