//! The jump designer: a height and a time in, gravity and jump speed out, and what was measured.

use std::ops::RangeInclusive;

use egui::{Align, DragValue, Layout, RichText, Slider, SliderClamping, Ui, vec2};

use super::settings;
use crate::jump::JumpFigures;
use crate::physics::settings::SETTINGS;
use crate::ui::pass::{Pass, Request};
use crate::ui::widgets::{fixed_label, hint, labelled, prose, section};

const NAME_WIDTH: f32 = 78.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    settings::mode_banner(ui, pass);
    let current = pass.session().now().world.settings;
    let tile = pass.level().file.map.cell_size();
    let measured = &pass.document.jump.figures;
    let figures = measured.value().map_or(&[][..], Vec::as_slice);
    let here = figures
        .iter()
        .find(|(rate, _)| *rate == current.rate)
        .map(|(_, figures)| *figures)
        .unwrap_or_default();
    // What was asked for stays in the fields for as long as it is what the settings hold.
    let asked = pass
        .view
        .designed_jump
        .filter(|(_, gave)| *gave == [current.gravity, current.jump_speed])
        .map(|(asked, _)| asked);
    let hundredths = |value: f32| (value * 100.0).round_ties_even() / 100.0;
    let old = asked.unwrap_or([
        here.height_px.map_or(4.0, |height| hundredths(height / tile.y)),
        here.apex_time_s.map_or(0.4, hundredths),
    ]);
    let [mut height, mut time] = old;
    wish(ui, "Jump height", &mut height, 0.5..=10.0, 0.25, " tiles");
    wish(ui, "Time to apex", &mut time, 0.1..=1.0, 0.01, " s");
    if [height, time] != old {
        pass.requests.push(Request::DesignJump(height * tile.y, time));
    }
    hint(ui, format!("These set the two below, so that the jump clears that height at {} Hz.", current.rate));
    ui.add_space(2.0);
    for setting in SETTINGS.iter().filter(|setting| ["gravity", "jump_speed"].contains(&setting.key)) {
        settings::row(ui, pass, setting);
    }

    section(ui, "Measured in the simulation");
    measured.error().map(|error| ui.colored_label(ui.visuals().error_fg_color, prose(&error.message)));
    let width = ((ui.available_width() - NAME_WIDTH) / figures.len().max(1) as f32
        - ui.spacing().item_spacing.x)
        .floor();
    let mut row = |name: &str, help: &str, cell: &dyn Fn(f32, &JumpFigures) -> [Option<String>; 2]| {
        ui.horizontal_top(|ui| {
            fixed_label(ui, NAME_WIDTH, name).on_hover_text(help);
            for (rate, figures) in figures {
                let [first, second] = cell(*rate, figures);
                ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Max), |ui| {
                    ui.set_width(width);
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let first = RichText::new(first.as_deref().unwrap_or("none"))
                        .size(if figures_fit(width) { 12.0 } else { 10.0 });
                    ui.add(
                        egui::Label::new(if *rate == current.rate { first.strong() } else { first }).extend(),
                    );
                    second.map(|second| {
                        ui.add(egui::Label::new(RichText::new(second).size(10.0).weak()).extend())
                    });
                });
            }
        });
    };
    let length = |px: Option<f32>, tile_px: f32| {
        [px.map(|px| format!("{px:.2} px")), px.map(|px| format!("{:.2} tiles", px / tile_px))]
    };
    let time = |seconds: Option<f32>| [seconds.map(|seconds| format!("{seconds:.3} s")), None];
    row("", "", &|rate, _| [Some(format!("{rate} Hz")), None]);
    row("Height", "With jump held.", &|_, figures| length(figures.height_px, tile.y));
    row("To the apex", "From take-off to the top.", &|_, figures| time(figures.apex_time_s));
    row("Air time", "From take-off to landing on level ground.", &|_, figures| time(figures.air_time_s));
    row(
        "Widest gap",
        "Between two ledges of one height, from top speed and the last frame that can jump.",
        &|_, figures| length(figures.widest_gap_px, tile.x),
    );
    row("Stopping", "From top speed on the ground, with no key held.", &|_, figures| {
        length(figures.stopping_px, tile.x)
    });
    ui.add_space(4.0);
    hint(ui, "Rest the pointer on the map to see a running jump from there.");
}

fn figures_fit(width: f32) -> bool {
    width >= 54.0
}

fn wish(ui: &mut Ui, name: &str, value: &mut f32, usual: RangeInclusive<f32>, step: f64, unit: &str) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        fixed_label(ui, settings::LABEL_WIDTH, name);
        ui.spacing_mut().slider_width = settings::control_width(ui) - settings::VALUE_WIDTH - 4.0;
        let least = usual.start() / 5.0;
        let most = usual.end() * 10.0;
        let mut dragged = *value;
        let slider =
            ui.add(Slider::new(&mut dragged, usual).show_value(false).clamping(SliderClamping::Never));
        if labelled(slider, &format!("{name} slider")).changed() {
            *value = ((f64::from(dragged) / step).round() * step) as f32;
        }
        let typed = DragValue::new(value)
            .range(least..=most)
            .clamp_existing_to_range(false)
            .speed(step / 4.0)
            .max_decimals(3)
            .suffix(unit)
            .update_while_editing(false);
        labelled(ui.add_sized(vec2(settings::VALUE_WIDTH, ui.spacing().interact_size.y), typed), name);
    });
}
