//! The plots: their axes, grid and lines, and what the mouse does on them.

use egui::{
    Align2, CursorIcon, FontId, PointerButton, Rect, Response, Role, Sense, Ui, UiBuilder, pos2, vec2,
};
use egui_plot::{HLine, Line, LineStyle, Plot, PlotBounds, PlotUi, Span, VLine};

use super::chart::{Chart, PlottedRun, extremes};
use super::{GUTTER, readout, ruler, ticks};
use crate::session::{Command, Session};
use crate::sim::MarkerKind;
use crate::ui::pass::Pass;
use crate::ui::view::TimeAxis;
use crate::ui::widgets::named;

const LEAST_TICK_GAP: f64 = 17.0;
/// Velocity is what is tuned against, so it gets this many times the room of each other plot.
const VELOCITY_SHARE: f32 = 1.6;

/// Between a value and the screen, for one pass.
#[derive(Clone, Copy)]
struct ValueAxis {
    rect: Rect,
    range: [f64; 2],
}

impl ValueAxis {
    fn y_of(&self, value: f64) -> f32 {
        let [low, high] = self.range;
        self.rect.max.y - ((value - low) / (high - low)) as f32 * self.rect.height()
    }

    fn step(&self) -> f64 {
        ticks::round_step(
            (self.range[1] - self.range[0]) * LEAST_TICK_GAP / f64::from(self.rect.height().max(1.0)),
        )
    }
}

/// Returns where each plot is.
pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, axis: &TimeAxis, area: Rect) -> Vec<Rect> {
    let session = pass.session();
    let charts = Chart::shown(pass.preferences, &pass.view.time, &session.now().world.settings);
    let runs = PlottedRun::all(session);
    let pointer = if ui.rect_contains_pointer(area) && !pass.is_being_pictured {
        ui.ctx().pointer_hover_pos()
    } else {
        None
    };
    let pointed_s = pointer.map(|pointer| axis.time_at(pointer.x));

    let share = area.height() / (VELOCITY_SHARE + charts.len() as f32 - 1.0);
    let mut top = area.min.y;
    let mut rects = Vec::new();
    for (index, chart) in charts.iter().enumerate() {
        let bottom = top + share * if index == 0 { VELOCITY_SHARE } else { 1.0 };
        let room = Rect::from_x_y_ranges(area.min.x - GUTTER..=area.max.x, top..=bottom);
        let heading_bottom = readout::show(ui, pass, chart, &runs, room, index == 0);
        let rect = Rect::from_x_y_ranges(
            area.x_range(),
            heading_bottom + 1.0..=(bottom - 3.0).max(heading_bottom + 9.0),
        );
        let values = paint_chart(ui, pass, chart, &runs, axis, rect);
        zoom_values(ui, pass, chart, values);

        let response = ui.interact(rect, ui.scope_id().with(&chart.name), Sense::CLICK | Sense::DRAG);
        let response = named(response, Role::Canvas, &format!("{} plot", chart.name));
        seek_or_measure(ui, pass, axis, &response.on_hover_cursor(CursorIcon::Crosshair));
        if let Some(time_s) = pointed_s {
            paint_crosshair(ui, session, chart, &runs, axis, values, time_s);
        }
        rects.push(rect);
        top = bottom;
    }
    if std::mem::replace(&mut pass.view.time.pointed_s, pointed_s) != pointed_s {
        ui.ctx().request_repaint();
    }
    rects
}

/// A click seeks and a drag measures. With shift, a drag marks a loop.
fn seek_or_measure(ui: &Ui, pass: &mut Pass<'_>, axis: &TimeAxis, response: &Response) {
    let session = pass.session();
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let frame = axis.frame_near(session, pointer.x);
    if response.clicked() {
        pass.send(Command::Seek(frame));
    }
    let origin = if response.dragged_by(PointerButton::Primary) {
        ui.input(|input| input.pointer.press_origin())
    } else {
        None
    };
    let Some(origin) = origin.map(|origin| axis.frame_near(session, origin.x)) else { return };
    let frames = Some((origin.min(frame), origin.max(frame)));
    if ui.input(|input| input.modifiers.shift) {
        pass.send(Command::Loop(frames));
    } else {
        pass.view.time.measured = frames;
        pass.send(Command::Pause);
    }
}

/// On the numbers at the left, the wheel zooms, a drag pans and a double click fits again.
fn zoom_values(ui: &Ui, pass: &mut Pass<'_>, chart: &Chart, values: ValueAxis) {
    let rect = Rect::from_x_y_ranges(values.rect.min.x - GUTTER..=values.rect.min.x, values.rect.y_range());
    let response = ui.interact(rect, ui.scope_id().with((&chart.name, "axis")), Sense::CLICK | Sense::DRAG);
    let response = named(response, Role::Canvas, &format!("{} axis", chart.name))
        .on_hover_cursor(CursorIcon::ResizeVertical)
        .on_hover_text("The wheel zooms the values, a drag pans them, and a double click fits them.");
    let [low, high] = values.range;
    let per_point = (high - low) / f64::from(rect.height().max(1.0));
    let mut range = values.range.map(|value| value + f64::from(response.drag_delta().y) * per_point);
    let factor =
        ui.input(|input| f64::from(input.zoom_delta() * (input.smooth_scroll_delta().y / 250.0).exp()));
    if let Some(pointer) = response.hover_pos()
        && factor != 1.0
    {
        let anchor = low + f64::from(rect.max.y - pointer.y) * per_point;
        let factor = factor.clamp((high - low) / 1e10, (high - low) / 1e-3);
        range = range.map(|value| anchor + (value - anchor) / factor);
    }
    if response.double_clicked() {
        pass.view.time.value_ranges.remove(&chart.name);
    } else if range != values.range {
        pass.view.time.value_ranges.insert(chart.name.clone(), range);
        ui.ctx().request_repaint();
    }
}

fn paint_chart(
    ui: &mut Ui,
    pass: &Pass<'_>,
    chart: &Chart,
    runs: &[PlottedRun<'_>],
    axis: &TimeAxis,
    rect: Rect,
) -> ValueAxis {
    let session = pass.session();
    let mut lines = Vec::new();
    let mut reached = chart.anchors.clone();
    // The run on the timeline is drawn last, over the others.
    for plotted in runs.iter().rev() {
        for (index, series) in chart.series.iter().enumerate() {
            let point = |frame| {
                Some([
                    plotted.run.time_s(frame),
                    chart.value(plotted.run, session.selected_body(), series, frame)?.into(),
                ])
            };
            let points = extremes(
                axis.frames_of(plotted.run).filter_map(point),
                axis.span_s / f64::from(rect.width().max(1.0)),
            );
            reached.extend(points.iter().map(|point| point[1]));
            let style = if plotted.is_dashed(series) { LineStyle::dashed_dense() } else { LineStyle::Solid };
            let width = if plotted.is_companion() { 1.25 } else { 2.0 };
            lines.push(Line::new("", points).color(plotted.color_of(index)).width(width).style(style));
        }
    }
    let low = reached.iter().copied().reduce(f64::min).unwrap_or(0.0);
    let high = reached.iter().copied().reduce(f64::max).unwrap_or(0.0);
    // A variable may be a timer that never gets to 1.
    let pad = if chart.unit.is_empty() && high > low {
        (high - low) * 0.08
    } else {
        ((high - low) * 0.08).max(1.0)
    };
    let zoomed = pass.view.time.value_ranges.get(&chart.name).copied();
    let values = ValueAxis { rect, range: zoomed.unwrap_or([low - pad, high + pad]) };

    let visuals = ui.visuals().clone();
    let plot = Plot::new(&chart.name).min_size(vec2(1.0, 1.0)).width(rect.width()).height(rect.height());
    // The axes are painted here and not by the plot, so that it lines up with the lanes above.
    let plot = plot.show_axes(false).show_grid(false).show_x(false).show_y(false).sense(Sense::hover());
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    plot.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), |plot| {
        let end_s = axis.start_s + axis.span_s;
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [axis.start_s, values.range[0]],
            [end_s, values.range[1]],
        ));
        let grid = visuals.weak_text_color().gamma_multiply(0.2);
        for time_s in ticks::multiples(ruler::step_s(axis), [axis.start_s, end_s]) {
            plot.vline(VLine::new("", time_s).color(grid));
        }
        for value in ticks::multiples(values.step(), values.range) {
            plot.hline(HLine::new("", value).color(if value == 0.0 {
                visuals.weak_text_color().gamma_multiply(0.7)
            } else {
                grid
            }));
        }
        for limit in chart.limit.iter().flat_map(|(limit, _)| [*limit, -*limit]) {
            plot.hline(
                HLine::new("", limit)
                    .color(visuals.warn_fg_color.gamma_multiply(0.6))
                    .style(LineStyle::dashed_loose()),
            );
        }
        shade_skipped_frames(plot, session, axis, visuals.warn_fg_color);
        for line in lines {
            plot.line(line);
        }
    });
    paint_value_labels(ui, chart, values);
    values
}

fn shade_skipped_frames(plot: &mut PlotUi<'_>, session: &Session, axis: &TimeAxis, color: egui::Color32) {
    let run = session.timeline();
    let shown = axis.frames(session);
    let markers =
        run.markers().iter().filter(|marker| marker.kind == MarkerKind::Skipped && marker.body == 0);
    let skipped: Vec<usize> =
        markers.map(|marker| marker.frame as usize).filter(|frame| shown.contains(frame)).collect();
    for frames in skipped.chunk_by(|a, b| a + 1 == *b).take(500) {
        let times = run.time_s(frames[0] - 1)..=run.time_s(frames[frames.len() - 1]);
        let is_wide = axis.x_of(*times.end()) - axis.x_of(*times.start()) > 44.0;
        let span = Span::new(if is_wide { "skipped" } else { "" }, times);
        plot.span(span.fill(color.gamma_multiply(0.18)).border((1.0, color.gamma_multiply(0.5))));
    }
}

fn paint_value_labels(ui: &Ui, chart: &Chart, values: ValueAxis) {
    let rect = values.rect;
    let font = FontId::proportional(10.0);
    let step = values.step();
    for value in ticks::multiples(step, values.range) {
        let y = values.y_of(value).min(rect.max.y - 3.0).max(rect.min.y + 3.0);
        let color = ui.visuals().weak_text_color();
        ui.painter().text(
            pos2(rect.min.x - 6.0, y),
            Align2::RIGHT_CENTER,
            ticks::label(value, step),
            font.clone(),
            color,
        );
    }
    let Some((limit, name)) = chart.limit else { return };
    for y in [limit, -limit]
        .map(|limit| values.y_of(limit.into()))
        .into_iter()
        .filter(|y| rect.y_range().contains(*y))
    {
        let (align, offset) =
            if y < rect.center().y { (Align2::RIGHT_TOP, 1.0) } else { (Align2::RIGHT_BOTTOM, -1.0) };
        ui.painter().text(
            pos2(rect.max.x - 5.0, y + offset),
            align,
            name,
            font.clone(),
            ui.visuals().warn_fg_color,
        );
    }
}

/// A line and a dot on each curve. The numbers are in the heading, where they cover nothing.
fn paint_crosshair(
    ui: &Ui,
    session: &Session,
    chart: &Chart,
    runs: &[PlottedRun<'_>],
    axis: &TimeAxis,
    values: ValueAxis,
    time_s: f64,
) {
    let painter = ui.painter_at(values.rect);
    let own = &runs[0];
    let x = axis.x_of(own.frame_at(time_s).map_or(time_s, |frame| own.run.time_s(frame)));
    painter.vline(x, values.rect.y_range(), (1.0, ui.visuals().text_color().gamma_multiply(0.6)));
    for plotted in runs.iter().rev() {
        let Some(frame) = plotted.frame_at(time_s) else { continue };
        for (index, series) in chart.series.iter().enumerate() {
            if let Some(value) = chart.value(plotted.run, session.selected_body(), series, frame) {
                let at = pos2(axis.x_of(plotted.run.time_s(frame)), values.y_of(value.into()));
                painter.circle(at, 3.5, plotted.color_of(index), (1.0, ui.visuals().extreme_bg_color));
            }
        }
    }
}
