//! One key's presses, which can be drawn, moved, stretched and removed.

use std::ops::RangeInclusive;

use egui::{Color32, CursorIcon, Id, PointerButton, Rect, Role, Sense, Ui};

use crate::physics::Keys;
use crate::session::{Command, Session};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::TimeAxis;
use crate::ui::widgets::{capitalized, hint, named};

/// In points, on either side of a press's end.
const END_REACH: f32 = 4.0;

/// What the pointer has taken hold of.
#[derive(Clone)]
struct LaneGrip {
    frame: usize,
    /// `None` between presses, where a drag draws a new one.
    press: Option<RangeInclusive<usize>>,
    holds_the_start: bool,
    holds_the_end: bool,
}

impl LaneGrip {
    fn at(session: &Session, axis: &TimeAxis, presses: &[RangeInclusive<usize>], x: f32) -> Self {
        let xs_of = |press: &RangeInclusive<usize>| axis.xs_of_frames(session, *press.start(), *press.end());
        let under = presses.iter().find(|press| xs_of(press).contains(x));
        let press = under.or_else(|| presses.iter().find(|press| xs_of(press).expand(END_REACH).contains(x)));
        // The middle of a narrow press moves it.
        let middle = press.map(xs_of).map(|xs| xs.shrink(END_REACH.min(xs.span() / 4.0)));
        Self {
            frame: axis.frame_under(session, x).max(1),
            press: press.cloned(),
            holds_the_start: middle.is_some_and(|middle| x <= middle.max),
            holds_the_end: middle.is_some_and(|middle| x >= middle.min),
        }
    }

    /// The press once the pointer is at this frame.
    fn dragged_to(&self, frame: usize, last_frame: usize) -> RangeInclusive<usize> {
        let Some((start, end)) = self.press.clone().map(RangeInclusive::into_inner) else {
            return self.frame.min(frame)..=self.frame.max(frame);
        };
        let moved = |own: usize| (own + frame).saturating_sub(self.frame);
        match (self.holds_the_start, self.holds_the_end) {
            (true, false) => moved(start).clamp(1, end)..=end,
            (false, true) => start..=moved(end).clamp(start, last_frame),
            _ => {
                let first = moved(start).clamp(1, last_frame - (end - start));
                first..=first + end - start
            }
        }
    }
}

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, axis: &TimeAxis, lane: Rect, name: &str, key: Keys) {
    let session = pass.session();
    let run = session.timeline();
    let painter = ui.painter_at(lane);
    let paint = |press: &RangeInclusive<usize>, color: Color32| {
        let xs = axis.xs_of_frames(session, *press.start(), *press.end());
        painter.rect_filled(Rect::from_x_y_ranges(xs, lane.y_range().shrink(1.0)), 2.0, color);
        xs
    };
    let idle_presses = &pass.document.idle_presses;
    let idle = |press: &RangeInclusive<usize>| {
        idle_presses.iter().find(|idle| idle.key == key && idle.frames.contains(press.start()))
    };
    painter.rect_filled(lane, 0.0, ui.visuals().extreme_bg_color);
    for press in &run.presses(key, axis.frames(session)) {
        let xs = paint(press, if idle(press).is_some() { theme::TRAPPED } else { theme::ACCENT });
        if idle(press).is_some() {
            let at = egui::pos2(xs.min - 2.0, lane.center().y);
            painter.text(
                at,
                egui::Align2::RIGHT_CENTER,
                "✖",
                egui::FontId::proportional(9.0),
                theme::TRAPPED,
            );
        }
    }

    let id = Id::unique(("lane", name));
    let response = named(
        ui.interact(lane, id, Sense::CLICK | Sense::DRAG),
        Role::Canvas,
        &format!("{} lane", capitalized(name)),
    );
    if run.last() == 0 {
        return;
    }
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
        return;
    };
    // A press may begin and end out of view.
    let grip_at = |x: f32| LaneGrip::at(session, axis, &run.presses(key, 1..=run.last()), x);
    if let Some(origin) = ui.input(|input| input.pointer.press_origin())
        && response.drag_started_by(PointerButton::Primary)
    {
        ui.data_mut(|data| data.insert_temp(id, grip_at(origin.x)));
        pass.send(Command::Pause);
    }
    let is_dropped = response.drag_stopped_by(PointerButton::Primary);
    let held = if is_dropped || response.dragged_by(PointerButton::Primary) {
        ui.data(|data| data.get_temp::<LaneGrip>(id))
    } else {
        None
    };
    let grip = held.clone().unwrap_or_else(|| grip_at(pointer.x));
    let mut set = |frames, is_held| pass.send(Command::SetKey { frames, key, is_held });
    if held.is_some() {
        let new = grip.dragged_to(axis.frame_under(session, pointer.x).max(1), run.last());
        if let Some(old) = &grip.press {
            paint(old, ui.visuals().faint_bg_color);
        }
        paint(&new, theme::HIGHLIGHT);
        if is_dropped && grip.press.as_ref() != Some(&new) {
            if let Some(old) = grip.press.clone() {
                set(old, false);
            }
            set(new, true);
        }
    } else if response.clicked() {
        set(grip.frame..=grip.frame, !run.input(grip.frame).keys.holds(key));
    } else if let Some(press) = grip.press.clone()
        && response.secondary_clicked()
    {
        set(press, false);
    }
    ui.ctx().set_cursor_icon(match (grip.holds_the_start, grip.holds_the_end) {
        (true, true) => CursorIcon::Grab,
        (false, false) => CursorIcon::Cell,
        _ => CursorIcon::ResizeHorizontal,
    });
    response.on_hover_ui_at_pointer(|ui| match &grip.press {
        Some(press) => {
            ui.strong(format!("{}, frames {} to {}", capitalized(name), press.start(), press.end()));
            if let Some(idle) = idle(press) {
                ui.colored_label(ui.visuals().warn_fg_color, format!("{}.", idle.in_words()));
            }
            hint(ui, "Drag it to move it, or an end to stretch it. Right-click to remove it.");
        }
        None => drop(hint(ui, format!("Click or drag to press {name}. The rest of the run follows."))),
    });
}
