//! The line above a plot: its legend, with every run's values at the crosshair or the cursor. And the measured range.

use egui::{Align, Button, Label, Layout, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use super::chart::{Chart, PlottedRun};
use crate::diagnostic::counted;
use crate::session::Command;
use crate::sim::span::SpanFigures;
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::widgets::{labelled, named};

const ROW: f32 = 18.0;
/// A run's name is cut to this.
const LONGEST_NAME: f32 = 130.0;
const SERIES_WIDTH: f32 = 102.0;

/// Lays it out at the top of `room`, and returns where it ends.
pub(super) fn show(
    ui: &mut Ui,
    pass: &mut Pass<'_>,
    chart: &Chart,
    runs: &[PlottedRun<'_>],
    room: Rect,
    is_first: bool,
) -> f32 {
    let row = Rect::from_min_size(room.min, vec2(room.width(), ROW));
    let mut controls = row_in(ui, row, Layout::right_to_left(Align::Center), (&chart.name, 0));
    if is_first {
        plot_controls(&mut controls, pass);
    }
    if pass.view.time.value_ranges.contains_key(&chart.name) {
        let fit = labelled(controls.small_button("Fit values"), &format!("Fit the values of {}", chart.name));
        if fit.clicked() {
            pass.view.time.value_ranges.remove(&chart.name);
        }
    }

    let session = pass.session();
    let time_s = pass.view.time.pointed_s.unwrap_or(session.now().time_s);
    let mut legend = row_in(
        ui,
        row.with_max_x(controls.min_rect().min.x - 6.0),
        Layout::left_to_right(Align::Center),
        (&chart.name, 1),
    );
    let title =
        if chart.unit.is_empty() { chart.name.clone() } else { format!("{}, {}", chart.name, chart.unit) };
    legend.label(RichText::new(title).small().strong());
    let frame =
        runs[0].frame_at(time_s).map_or_else(|| format!("{time_s:.2} s"), |frame| format!("frame {frame}"));
    legend.label(RichText::new(format!("at {frame:<11}")).monospace().size(10.5).weak());
    let mut row = row;
    for (index, plotted) in runs.iter().enumerate() {
        let name = legend.painter().layout_no_wrap(
            plotted.label.to_owned(),
            egui::FontId::proportional(11.0),
            egui::Color32::WHITE,
        );
        let width = name.size().x.min(LONGEST_NAME) + SERIES_WIDTH * chart.series.len() as f32;
        if index > 0 && legend.available_width() < width {
            row = row.translate(vec2(0.0, ROW - 3.0));
            legend = row_in(
                ui,
                row.with_min_x(room.min.x + super::GUTTER),
                Layout::left_to_right(Align::Center),
                (&chart.name, 1 + index),
            );
        }
        if runs.len() > 1 {
            let name_size = vec2(name.size().x.min(LONGEST_NAME) + 1.0, ROW);
            legend.add_sized(name_size, Label::new(RichText::new(plotted.label).small()).truncate());
        }
        run_values(&mut legend, chart, plotted, session.selected_body(), time_s);
    }
    row.max.y
}

fn row_in(ui: &mut Ui, rect: Rect, layout: Layout, id: (&str, usize)) -> Ui {
    let mut row = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout).id_salt(id));
    row.spacing_mut().item_spacing.x = 5.0;
    row.spacing_mut().interact_size.y = ROW - 2.0;
    row
}

fn run_values(ui: &mut Ui, chart: &Chart, plotted: &PlottedRun<'_>, body: usize, time_s: f64) {
    for (index, series) in chart.series.iter().enumerate() {
        let (sample, _) = ui.allocate_exact_size(vec2(13.0, ROW), Sense::hover());
        let ends = [sample.left_center(), sample.right_center()];
        let dash = if plotted.is_dashed(series) { 3.0 } else { sample.width() };
        ui.painter().extend(egui::Shape::dashed_line(&ends, (2.0, plotted.color_of(index)), dash, 2.0));

        let value = plotted.frame_at(time_s).and_then(|frame| chart.value(plotted.run, body, series, frame));
        let number = value.map_or_else(|| "–".to_owned(), |value| format!("{value:.2}"));
        let text = RichText::new(format!("{} {number:<8}", series.name())).monospace().size(10.5);
        named(ui.label(text), egui::Role::Label, &format!("{}: {} {number}", plotted.label, series.name()));
    }
}

/// Laid out from the right.
fn plot_controls(ui: &mut Ui, pass: &mut Pass<'_>) {
    let small = |text: &str| Button::new(RichText::new(text).small()).small();
    let enlarge = Action::EnlargePlots;
    let help = format!("{} ({})", enlarge.label(), enlarge.shortcut_text(ui.ctx()));
    if labelled(ui.add(small("Enlarge").selected(pass.view.time.is_enlarged)), enlarge.label())
        .on_hover_text(help)
        .clicked()
    {
        pass.act(enlarge);
    }
    let is_up_positive = &mut pass.preferences.plots_up_as_positive;
    let sign = labelled(ui.add(small("Up is +").selected(*is_up_positive)), "Up is positive");
    if sign
        .on_hover_text(
            "The map's y points down. This turns y and vy over in the plots, so that a jump goes up.",
        )
        .clicked()
    {
        *is_up_positive ^= true;
        pass.view.time.value_ranges.clear();
    }
}

/// A row of its own, shown only while there is a range.
pub(super) fn show_range(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let Some(frames) = pass.view.time.range(session) else { return };
    let (first, last) = frames.clone().into_inner();
    let Some(figures) = SpanFigures::of(session.timeline(), session.selected_body(), frames) else { return };
    let cell = pass.level().file.map.cell_size();
    let length = |px: f32, cell_px: f32| format!("{px:.1} px, {:.2} tiles", px / cell_px);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if labelled(ui.small_button("Clear"), "Clear the range").clicked() {
            pass.view.time.measured = None;
        }
        if labelled(ui.small_button("Save GIF…"), "Save the range as a GIF").clicked() {
            pass.act(Action::SaveAnimation);
        }
        let test = labelled(ui.small_button("Save test…"), "Save the range as a test");
        if test.on_hover_text(Action::SaveTest.help()).clicked() {
            pass.act(Action::SaveTest);
        }
        if labelled(ui.small_button("Loop"), "Loop the range").clicked() {
            pass.send(Command::Loop(Some((first, last))));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let rise = if figures.rise_px < 0.0 { "lower" } else { "higher" };
            let facts = [
                ("Time", format!("{:.3} s, {}", figures.time_s, counted(figures.frames, "frame"))),
                ("Distance", length(figures.distance_px.abs(), cell.x)),
                ("Height", length(figures.height_px, cell.y)),
                ("Ends", format!("{:.1} px {rise}", figures.rise_px.abs())),
            ];
            for (name, value) in facts {
                ui.weak(name);
                ui.add(Label::new(RichText::new(value).strong()).truncate());
                ui.add_space(6.0);
            }
        });
    });
}
