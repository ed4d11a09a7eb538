//! Transport, lanes and plots, on one time axis and one cursor.

mod chart;
mod facts;
mod key_lane;
mod lanes;
mod plots;
mod readout;
mod ruler;
mod ticks;
mod transport;

use egui::{Rect, Ui, vec2};

use super::pass::Pass;
use super::theme;

pub(super) use transport::show as show_transport;

#[cfg(test)]
pub(super) use chart::extremes;

/// Room on the left for the names of lanes and the values of plots.
const GUTTER: f32 = 48.0;

const RANGE_ROW: f32 = 22.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let (area, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
    let (area, range_row) = area.split_top_bottom_at_y(
        area.max.y - if pass.view.time.range(pass.session()).is_some() { RANGE_ROW } else { 0.0 },
    );
    readout::show_range(&mut ui.new_child(egui::UiBuilder::new().max_rect(range_row)), pass);
    let track = area.with_min_x(area.min.x + GUTTER);
    let session = pass.session();
    let axis = pass.view.time.update(ui, track, session);

    let lanes = lanes::show(ui, pass, &axis, track);
    facts::show(ui, pass, &axis, track.with_min_y(lanes.max.y));
    let lanes = lanes.with_max_y(lanes.max.y + facts::height(pass));
    let plots = track.with_min_y(lanes.max.y);
    let plot_rects = plots::show(ui, pass, &axis, plots.with_min_y(plots.min.y + 2.0));
    // Nothing is drawn across the lines of numbers between the plots.
    let rows: Vec<Rect> = [lanes].into_iter().chain(plot_rects).collect();

    let painter = ui.painter_at(track.expand2(vec2(5.0, 0.0)));
    let measured = pass.view.time.range(session).map(|frames| frames.into_inner());
    for (frames, color) in
        [(session.playback.looped, theme::ACCENT), (measured, ui.visuals().text_color().gamma_multiply(0.7))]
    {
        let Some((first, last)) = frames else { continue };
        let xs = axis.x_of_frame(session, first)..=axis.x_of_frame(session, last);
        for row in &rows {
            painter.rect_filled(
                Rect::from_x_y_ranges(xs.clone(), row.y_range()),
                0.0,
                color.gamma_multiply(0.14),
            );
        }
    }
    if let Some(frame) = session.first_difference().filter(|frame| *frame <= session.timeline().last()) {
        let x = axis.x_of_frame(session, frame);
        let color = ui.visuals().warn_fg_color;
        for row in &rows {
            let ends = [egui::pos2(x, row.min.y), egui::pos2(x, row.max.y)];
            painter.extend(egui::Shape::dashed_line(&ends, (1.0, color), 4.0, 3.0));
        }
        painter.text(
            egui::pos2(x + 4.0, plots.max.y - 4.0),
            egui::Align2::LEFT_BOTTOM,
            "differs",
            egui::FontId::proportional(10.0),
            color,
        );
    }
    let x = axis.x_of_frame(session, session.cursor());
    let color = ui.visuals().strong_text_color();
    for row in &rows {
        painter.vline(x, row.y_range(), (1.0, color));
    }
    let top = egui::pos2(x, track.min.y);
    painter.add(egui::Shape::convex_polygon(
        vec![top - vec2(4.5, 0.0), top + vec2(4.5, 0.0), top + vec2(0.0, 7.0)],
        color,
        egui::Stroke::NONE,
    ));
}
