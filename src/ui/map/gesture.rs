//! Dragging out a path, or pointing at where a teleport leads.

use egui::{CursorIcon, Key, PointerButton, Response};
use glam::Vec2;

use super::Canvas;
use crate::diagnostic::short_pair;
use crate::level::rules::{Reference, Rule, RuleEdit};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::{Aim, Gesture, Pick};

/// In points. Within this, a leg is level or upright, and a path that ends at its start is a loop.
const SNAP: f32 = 8.0;
/// Of the run speed.
const SPEED_SHARE: f32 = 0.5;

pub(super) fn hint(gesture: &Gesture) -> &'static str {
    match gesture.aim {
        Aim::Path(_) => "Drag it to where it goes. Hold Shift to add a corner. Escape cancels",
        Aim::Destination => "Click where it leads. Escape cancels",
    }
}

/// Gives the gesture back unless it is over.
pub(super) fn follow(
    mut gesture: Gesture,
    response: &Response,
    canvas: &Canvas,
    pass: &mut Pass<'_>,
) -> Option<Gesture> {
    if response.ctx.input(|input| input.key_pressed(Key::Escape)) {
        return None;
    }
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
        return Some(gesture);
    };
    response.ctx.set_cursor_icon(CursorIcon::Crosshair);
    let at = canvas.lens.world(pointer);
    let is_released = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
    let from = gesture.drawn.center();
    let Aim::Path(corners) = &mut gesture.aim else {
        canvas.dashed(from, at, theme::LINK);
        if !is_released {
            return Some(gesture);
        }
        let teleport = Some(destination_at(at, &gesture.rule, canvas, pass));
        pass.edit_rules(RuleEdit::Add(Rule { teleport, ..gesture.rule }));
        return None;
    };
    let offset = snapped(at - from, corners.last().copied().unwrap_or_default(), SNAP / canvas.lens.zoom);
    let points: Vec<_> = [Vec2::ZERO]
        .iter()
        .chain(&*corners)
        .chain([&offset])
        .map(|offset| canvas.lens.screen(from + *offset))
        .collect();
    canvas.dashed_path(&points, 2.0, theme::MECHANISM);
    canvas.frame(gesture.drawn.translated(offset), 1.5, theme::MECHANISM);
    canvas.tag(
        gesture.drawn.bottom_center() + offset,
        egui::vec2(0.0, 14.0),
        &short_pair(offset),
        theme::MECHANISM,
    );
    if !is_released || (offset == Vec2::ZERO && corners.is_empty()) {
        return Some(gesture);
    }
    corners.push(offset);
    if response.ctx.input(|input| input.modifiers.shift) && offset != Vec2::ZERO {
        return Some(gesture);
    }
    let usual_px_s = (SPEED_SHARE * pass.session().now().world.settings.run_speed).round();
    let speed = gesture.rule.speed.filter(|speed| *speed > 0.0).or(Some(usual_px_s));
    pass.edit_rules(RuleEdit::Add(match corners[..] {
        [by] => Rule { move_x: Some(by.x), move_y: Some(by.y), path: None, speed, ..gesture.rule },
        _ => Rule {
            move_x: None,
            move_y: None,
            path: Some(Reference::Points(corners.clone())),
            speed,
            ..gesture.rule
        },
    }));
    None
}

fn snapped(offset: Vec2, last: Vec2, reach: f32) -> Vec2 {
    if offset.length() < reach {
        return Vec2::ZERO;
    }
    Vec2::select((offset - last).abs().cmplt(Vec2::splat(reach)), last, offset.round())
}

/// An object where there is one, so that the link follows it when it is moved in the editor.
fn destination_at(at: Vec2, rule: &Rule, canvas: &Canvas, pass: &Pass<'_>) -> Reference {
    let level = pass.level();
    let map = &level.file.map;
    let own_room =
        map.rooms.iter().position(|room| room.own_layers.is_some() && Some(&room.name) == rule.map.as_ref());
    let pick =
        Pick::new(level, pass.session().now().world.surroundings(), pass.view, at, 2.0 / canvas.lens.zoom);
    let object_id = pick.spots.iter().find_map(|spot| {
        let object = map.object_at(*spot)?;
        let is_a_spot = object.size.max_element() <= 4.0 * map.cell_size().y
            && !level.kinds_at(*spot).meets(crate::physics::Kinds::GROUND);
        let is_in_the_file = object.id != 0 && !level.is_the_sketchs_layer(spot.layer());
        (is_a_spot && is_in_the_file && map.layers[spot.layer()].room == own_room).then_some(object.id)
    });
    let origin = own_room.map_or(Vec2::ZERO, |room| map.rooms[room].origin);
    object_id.map_or(Reference::Point((at - origin).round()), Reference::Id)
}
