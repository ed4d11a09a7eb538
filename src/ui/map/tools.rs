//! What each tool makes of a click, of the start of a drag, and of the pointer at rest.

use crate::ui::pane::Pane;
use egui::{CursorIcon, Modifiers, Response};
use glam::{IVec2, Vec2};

use super::{Canvas, bodies, dragging, fixtures, live, marks, pins, tooltip};
use crate::geom::Aabb;
use crate::map::Spot;
use crate::physics::Kinds;
use crate::search::hunt::Catch;
use crate::search::reach::Goal;
use crate::session::Command;
use crate::ui::checks::CheckTab;
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::{DragDeed, Lens, MapDrag, Pick, Selection, Tool};
use crate::ui::widgets::hint;

/// How near the pointer must be to a line, in points.
const REACH: f32 = 4.0;
/// While playing, a pointer that was merely left on the map does not cover it for longer.
const PARKED_S: f32 = 4.0;

/// What lies over the level, and takes a click before it does.
enum Overlaid<'a> {
    Catch(&'a Catch),
    Body(usize),
    Trail(usize),
}

pub(super) fn pick_at(pass: &Pass<'_>, lens: Lens, at: Vec2) -> Pick {
    Pick::new(pass.level(), pass.session().now().world.surroundings(), pass.view, at, REACH / lens.zoom)
}

fn pick_of_the_files(pass: &Pass<'_>, lens: Lens, at: Vec2) -> Pick {
    Pick::new(pass.drawn_level(), pass.session().now().world.surroundings(), pass.view, at, REACH / lens.zoom)
}

fn tool_of(pass: &Pass<'_>) -> Tool {
    if pass.view.tool.sketches() && !pass.can_sketch() { Tool::Select } else { pass.view.tool }
}

fn overlaid_at<'a>(pass: &Pass<'a>, lens: Lens, at: Vec2) -> Option<Overlaid<'a>> {
    let session = pass.session();
    let body = session.now().world.bodies().iter().rposition(|body| body.bounds().contains(at));
    let has_a_trail = !session.playback.is_playing() && pass.preferences.shows(Overlay::Trail);
    let trail = has_a_trail.then(|| bodies::trail(session));
    let distances = trail.into_iter().flatten().map(|(frame, center, _)| (frame, center.distance(at)));
    let nearest = distances
        .filter(|(_, distance)| distance * lens.zoom <= 1.5 * REACH)
        .min_by(|a, b| a.1.total_cmp(&b.1));
    let catch = pins::catch_at(pass, lens, lens.screen(at));
    catch
        .map(Overlaid::Catch)
        .or(body.map(Overlaid::Body))
        .or(nearest.map(|(frame, _)| Overlaid::Trail(frame)))
}

pub(super) fn click(pass: &mut Pass<'_>, canvas: &Canvas, at: Vec2, modifiers: Modifiers) {
    let lens = canvas.lens;
    match (tool_of(pass), overlaid_at(pass, lens, at)) {
        (Tool::Select | Tool::Route, Some(Overlaid::Catch(catch))) => {
            pass.open_catch(catch);
            pass.view.reveal(Pane::Frame);
        }
        (Tool::Select, Some(Overlaid::Trail(frame))) => pass.send(Command::Seek(frame)),
        (Tool::Select, Some(Overlaid::Body(body))) => select(pass, lens, at, Some(body)),
        (Tool::Select, None) => select(pass, lens, at, None),
        (Tool::Route, _) => {
            pass.view.wishes.route_to = Some(goal_at(pass, at, REACH / lens.zoom));
            pass.view.wishes.wants_reach = true;
            pass.view.open_check(CheckTab::Reach);
        }
        (Tool::Ruler, _) => pass.view.ruler = None,
        _ => {
            if let Some(mut drag) = begin_drag(pass, lens, at, modifiers) {
                dragging::follow(&mut drag, at, modifiers, canvas, pass);
            }
        }
    }
}

/// Another click in the same place goes on to what is behind.
fn select(pass: &mut Pass<'_>, lens: Lens, at: Vec2, body: Option<usize>) {
    let facts = pass.session().now().world.facts.as_deref();
    let things = facts
        .into_iter()
        .flat_map(|facts| live::things_at(facts, at))
        .map(|(thing, _)| Selection::Thing(thing.label()));
    let spots = pick_of_the_files(pass, lens, at).spots.into_iter().map(Selection::of);
    let all: Vec<Selection> = body.map(|_| Selection::Body).into_iter().chain(things).chain(spots).collect();
    let is_another_body = body.is_some_and(|body| body != pass.session().selected_body());
    let last = all.iter().position(|own| Some(own) == pass.view.selection.as_ref() && !is_another_body);
    match all.get(last.map_or(0, |last| (last + 1) % all.len())) {
        Some(selection) => pass.view.inspect(selection.clone()),
        None => pass.view.selection = None,
    }
    let is_the_body = pass.view.selection == Some(Selection::Body);
    pass.view.fixture = if is_the_body { None } else { fixtures::at(pass, at, REACH / lens.zoom) };
    if is_the_body && let Some(body) = body {
        pass.send(Command::Select(body));
    }
}

/// The layer that a brush or an eraser works on at this point.
fn layer_to_paint(pass: &Pass<'_>, pick: &Pick) -> Option<usize> {
    let level = pass.drawn_level();
    let of_a_cell =
        pick.spots.iter().find(|spot| matches!(spot, Spot::Cell { .. }) && level.matters_at(**spot));
    of_a_cell.map(|spot| spot.layer()).or_else(|| level.ground_layer_at(pick.at))
}

/// What a drag from here would do with what is already selected.
fn deed_on_the_selection(pass: &Pass<'_>, lens: Lens, at: Vec2) -> Option<DragDeed> {
    let selection = pass.view.selection.as_ref()?;
    let bounds = selection.bounds(pass.drawn_level())?;
    match *selection {
        Selection::Cells { layer, area } => {
            (area.area() > 1 && bounds.contains(at)).then_some(DragDeed::MoveCells { layer, area })
        }
        Selection::Object(spot) => {
            let is_near =
                |(_, handle): &(IVec2, Vec2)| (*handle - at).abs().max_element() * lens.zoom <= REACH + 1.0;
            let grip = marks::handles_of(bounds, lens.zoom).find(is_near).map(|(grip, _)| grip);
            let is_on_it = pick_of_the_files(pass, lens, at).spots.contains(&spot);
            Some(DragDeed::PlaceObject { spot, bounds, grip: grip.or(is_on_it.then_some(IVec2::ZERO))? })
        }
        _ => None,
    }
}

fn deed_of_selecting(pass: &Pass<'_>, lens: Lens, pick: &Pick, modifiers: Modifiers) -> Option<DragDeed> {
    let level = pass.drawn_level();
    let marquee = || layer_to_paint(pass, pick).map(|layer| DragDeed::SelectCells { layer });
    let on_what_matters = || match pick.that_matters(level)? {
        Spot::Cell { layer, cell } => {
            Some(DragDeed::MoveCells { layer, area: level.ledge_around(layer, cell)? })
        }
        spot => {
            Some(DragDeed::PlaceObject { spot, bounds: level.file.map.bounds_of(spot)?, grip: IVec2::ZERO })
        }
    };
    match (pass.can_sketch(), modifiers.shift) {
        (false, _) => None,
        (true, true) => marquee(),
        (true, false) => deed_on_the_selection(pass, lens, pick.at).or_else(on_what_matters).or_else(marquee),
    }
}

pub(super) fn begin_drag(
    pass: &mut Pass<'_>,
    lens: Lens,
    from: Vec2,
    modifiers: Modifiers,
) -> Option<MapDrag> {
    let level = pass.drawn_level();
    let pick = pick_of_the_files(pass, lens, from);
    let on_cells = |layer| {
        if modifiers.shift { DragDeed::FillCells { layer } } else { DragDeed::Stroke { layer, last: from } }
    };
    let deed = match tool_of(pass) {
        Tool::Select => deed_of_selecting(pass, lens, &pick, modifiers)?,
        Tool::Place => DragDeed::PlaceBody,
        Tool::Eraser
            if let Some(spot @ Spot::Object { .. }) =
                pick.that_matters(level).filter(|spot| !level.is_the_spawn(*spot)) =>
        {
            pass.place_object("Remove", level, spot, None);
            pass.view.selection = None;
            return None;
        }
        Tool::Eraser => on_cells(layer_to_paint(pass, &pick)?),
        // A level of shapes alone has no cells to paint.
        Tool::Brush => layer_to_paint(pass, &pick).map_or(DragDeed::AddShape, on_cells),
        Tool::Shape => DragDeed::AddShape,
        Tool::Ruler => DragDeed::Measure,
        Tool::Route => return None,
    };
    match deed {
        DragDeed::MoveCells { layer, area } => pass.view.set_selection(Selection::Cells { layer, area }),
        DragDeed::PlaceObject { spot, .. } => pass.view.set_selection(Selection::Object(spot)),
        _ => {}
    }
    Some(MapDrag { level: level.clone(), from, deed, stroke: Default::default() })
}

pub(super) fn hover(response: &Response, canvas: &Canvas, at: Vec2, pass: &Pass<'_>) {
    let lens = canvas.lens;
    let pick = pick_of_the_files(pass, lens, at);
    let tool = tool_of(pass);
    if tool != Tool::Select {
        response.ctx.set_cursor_icon(CursorIcon::Crosshair);
        if let Some(layer) = layer_to_paint(pass, &pick)
            && matches!(tool, Tool::Brush | Tool::Eraser)
        {
            let layer = &pass.drawn_level().file.map.layers[layer];
            canvas.frame(layer.cell_bounds(layer.cell_at(at)), 1.5, theme::SKETCH);
        }
        return;
    }
    if let Some(deed) = deed_on_the_selection(pass, lens, at)
        && pass.can_sketch()
    {
        response.ctx.set_cursor_icon(match deed {
            DragDeed::PlaceObject { grip: IVec2 { x: 0, y: -1 | 1 }, .. } => CursorIcon::ResizeVertical,
            DragDeed::PlaceObject { grip: IVec2 { x: -1 | 1, y: 0 }, .. } => CursorIcon::ResizeHorizontal,
            DragDeed::PlaceObject { grip, .. } if grip.x * grip.y > 0 => CursorIcon::ResizeNwSe,
            DragDeed::PlaceObject { grip, .. } if grip.x * grip.y < 0 => CursorIcon::ResizeNeSw,
            _ => CursorIcon::Move,
        });
        return;
    }
    let is_in_the_way = response.ctx.input(|input| {
        !input.keys_down.is_empty()
            || (pass.session().playback.is_playing() && input.pointer.time_since_last_movement() > PARKED_S)
    });
    let deed = match overlaid_at(pass, lens, at) {
        _ if is_in_the_way => return,
        Some(Overlaid::Catch(catch)) => format!("Click to open this {}.", catch.kind.key()),
        Some(Overlaid::Trail(frame)) => format!("Click to go to frame {frame}."),
        Some(Overlaid::Body(_)) => "Click to inspect this body.".to_owned(),
        None => return tooltip::show(response, &pick, pass),
    };
    response.clone().on_hover_ui_at_pointer(|ui| drop(hint(ui, deed)));
}

/// A pickup or an exit, or else the point. A click on the ground itself means standing on it.
fn goal_at(pass: &Pass<'_>, at: Vec2, reach: f32) -> Goal {
    let known = pass.document.checks.explored().value.into_iter().flat_map(|explored| &explored.reach.goals);
    let world = &pass.session().now().world;
    let depth = Aabb::new(at - Vec2::Y * pass.level().file.map.cell_size().y, at).grown(0.01);
    let is_in_ground =
        world.surroundings().first_overlap(&Aabb::new(at, at).grown(0.01), Kinds::GROUND).is_some();
    let surface = if is_in_ground { world.surroundings().ground_within(&depth) } else { None };
    let point = surface.map_or(at, |(top, _)| at.with_y(top - world.settings.body_height / 4.0));
    known
        .map(|(goal, _)| goal)
        .find(|goal| goal.bounds().grown(reach).contains(at))
        .cloned()
        .unwrap_or_else(|| Goal::point(point.round()))
}
