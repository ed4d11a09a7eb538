//! Seconds, and frames below them.

use egui::{Align2, FontId, Painter, Rect, Ui, pos2, vec2};

use super::ticks;
use crate::session::Session;
use crate::ui::view::TimeAxis;

const LEAST_LABEL_GAP: f64 = 70.0;
/// Each frame gets a tick of its own once they are this far apart.
const LEAST_FRAME_GAP: f64 = 5.0;

/// The plots' grid has a line at each multiple of this.
pub(super) fn step_s(axis: &TimeAxis) -> f64 {
    ticks::round_step(axis.span_s * LEAST_LABEL_GAP / f64::from(axis.xs.span()).max(LEAST_LABEL_GAP))
}

pub(super) fn paint(ui: &Ui, session: &Session, axis: &TimeAxis, ruler: Rect) {
    let painter = ui.painter_at(ruler);
    let (seconds, frames) = ruler.split_top_bottom_at_fraction(0.5);
    gutter_label(ui, seconds, "seconds");
    gutter_label(ui, frames, "frames");
    let end_s = axis.start_s + axis.span_s;
    let step_s = step_s(axis);
    for time_s in ticks::multiples(step_s, [axis.start_s, end_s]) {
        tick(ui, &painter, seconds, axis.x_of(time_s), &ticks::label(time_s, step_s));
    }

    // Frames differ in length, so each is placed by its own time. Those to come are taken to be of the usual length.
    let run = session.timeline();
    let usual_s = f64::from(session.now().world.settings.frame_time());
    let last_s = run.time_s(run.last());
    let time_of = |frame: f64| {
        run.time_s((frame as usize).min(run.last())) + (frame - run.last() as f64).max(0.0) * usual_s
    };
    let frame_at = |time_s: f64| run.frame_near(time_s) as f64 + (time_s - last_s).max(0.0) / usual_s;
    let shown = [frame_at(axis.start_s), frame_at(end_s)];
    let frame_gap = f64::from(ruler.width()) / (shown[1] - shown[0]).max(1.0);
    if frame_gap >= LEAST_FRAME_GAP {
        for frame in ticks::multiples(1.0, shown) {
            let color = ui.visuals().weak_text_color().gamma_multiply(0.4);
            painter.vline(axis.x_of(time_of(frame)), frames.max.y - 2.0..=frames.max.y, (1.0, color));
        }
    }
    let step = ticks::round_step((LEAST_LABEL_GAP / frame_gap).max(1.0));
    let mut last_x = f32::NEG_INFINITY;
    for frame in ticks::multiples(step, shown) {
        let x = axis.x_of(time_of(frame));
        if x - last_x >= LEAST_LABEL_GAP as f32 / 2.0 {
            tick(ui, &painter, frames, x, &format!("{frame:.0}"));
            last_x = x;
        }
    }
}

fn tick(ui: &Ui, painter: &Painter, row: Rect, x: f32, label: &str) {
    let color = ui.visuals().weak_text_color();
    painter.vline(x, row.y_range().shrink(1.0), (1.0, color.gamma_multiply(0.55)));
    painter.text(
        pos2(x + 4.0, row.center().y - 0.5),
        Align2::LEFT_CENTER,
        label,
        FontId::proportional(10.0),
        color,
    );
}

pub(super) fn gutter_label(ui: &Ui, row: Rect, text: &str) {
    let color = ui.visuals().weak_text_color();
    ui.painter().text(
        row.left_center() - vec2(6.0, 0.5),
        Align2::RIGHT_CENTER,
        text,
        FontId::proportional(9.5),
        color,
    );
}
