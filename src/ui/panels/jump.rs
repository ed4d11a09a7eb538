//! The jump designer: a height and a time in, gravity and jump speed out, and what was measured before and after.

use egui::{CollapsingHeader, ComboBox, Grid, RichText, Sides, Ui, vec2};

use super::setting_row::{self, number_field};
use super::settings;
use crate::jump::JumpFigures;
use crate::physics::settings::{SETTINGS, key};
use crate::session::CompanionId;
use crate::ui::pass::{Pass, Request};
use crate::ui::slider::{SliderRange, slider};
use crate::ui::view::Yardstick;
use crate::ui::widgets::{self, capitalized, hint, labelled, prose, section};

/// A figure's name, what it means, and its value. Lengths come with the axis of the tile that they are measured in.
type FigureRow = (&'static str, &'static str, fn(&JumpFigures) -> Option<f32>, Option<usize>);

const ROWS: [FigureRow; 5] = [
    ("Height", "With jump held.", |figures| figures.height_px, Some(1)),
    ("To the apex", "From take-off to the top.", |figures| figures.apex_time_s, None),
    ("Air time", "From take-off to landing on level ground.", |figures| figures.air_time_s, None),
    (
        "Widest gap",
        "Between two ledges of one height, from top speed and the last frame that can jump.",
        |figures| figures.widest_gap_px,
        Some(0),
    ),
    ("Stopping", "From top speed on the ground, with no key held.", |figures| figures.stopping_px, Some(0)),
];

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    settings::mode_banner(ui, pass);
    let tile = pass.level().file.map.cell_size();
    let old = pass.document.jump.as_designed(pass.session(), pass.view);
    let [mut height, mut time] = old;
    wish(ui, "Jump height", &mut height, [0.5, 10.0], "tiles");
    wish(ui, "Time to apex", &mut time, [0.1, 1.0], "s");
    if [height, time] != old {
        pass.requests.push(Request::DesignJump(height * tile.y, time));
    }
    let lab = &pass.document.jump;
    if let Some(error) = lab.figures.error() {
        ui.colored_label(ui.visuals().error_fg_color, prose(&error.message));
    }
    Sides::new().show(ui, |ui| ui.strong("Measured, against"), |ui| baseline_choice(ui, pass));
    let columns = [("Before".to_owned(), lab.before.value().copied()), ("Now".to_owned(), lab.now())];
    table(ui, "before and after", &ROWS, &columns, tile, true);
    hint(ui, "On the map, drag the arc by its foot, its top or its end.");
    section(ui, "What these set");
    for setting in SETTINGS
        .iter()
        .filter(|setting| [key::gravity, key::jump_speed, key::run_speed].contains(&setting.key))
    {
        setting_row::show(ui, pass, setting);
    }
    CollapsingHeader::new("At each frame rate").show_unindented(ui, |ui| {
        let by_rate = lab.figures.value().into_iter().flatten();
        let columns: Vec<_> = by_rate.map(|(rate, figures)| (format!("{rate} Hz"), Some(*figures))).collect();
        table(ui, "rates", &ROWS, &columns, tile, false);
    });
}

pub(super) fn show_in_the_game(ui: &mut Ui, pass: &mut Pass<'_>) {
    if pass.session().source().tunables().is_empty() {
        hint(ui, "The jump is designed by trying your game's own numbers, and it has told of none.");
        return;
    }
    let lab = &pass.document.game_jump;
    let tile = pass.level().file.map.cell_size();
    let [in_the_files, now] = lab.figures.value().map_or([None; 2], |both| both.map(Some));
    if let Some([height_px, time_s]) = lab.wish.or_else(|| Some([now?.height_px?, now?.apex_time_s?])) {
        let old = [height_px / tile.y, time_s].map(|value| (value * 100.0).round() / 100.0);
        let [mut height, mut time] = old;
        wish(ui, "Jump height", &mut height, [0.5, 10.0], "tiles");
        wish(ui, "Time to apex", &mut time, [0.1, 1.0], "s");
        if [height, time] != old {
            pass.requests.push(Request::DesignJump(height * tile.y, time));
        }
    }
    match lab.progress() {
        Some(progress) => widgets::progress(ui, progress.status()),
        None if lab.is_busy() => widgets::progress(ui, ("Jumping in your game".to_owned(), None)),
        None => {
            drop(hint(ui, "Let go of a slider, and your game's own numbers are tried until it jumps so."))
        }
    }
    for error in lab.refusal.iter().chain(lab.figures.error()) {
        ui.colored_label(ui.visuals().error_fg_color, prose(&format!("{}.", capitalized(&error.message))));
    }
    section(ui, "Measured in your game");
    let columns = [("In your files".to_owned(), in_the_files), ("Now".to_owned(), now)];
    table(ui, "files and now", &ROWS[..3], &columns, tile, true);
    super::tunables::show_the_changed(ui, pass);
}

fn baseline_choice(ui: &mut Ui, pass: &mut Pass<'_>) {
    let pins = pass.session().companions().filter_map(|companion| match companion.id {
        CompanionId::Pin(slot) => Some((Yardstick::Pin(slot), companion.label)),
        _ => None,
    });
    let usual = [(Yardstick::LastChange, "the last change"), (Yardstick::Saved, "the saved settings")];
    let choices: Vec<_> = usual.into_iter().chain(pins).collect();
    let baseline = &mut pass.view.baseline;
    let (own, chosen) = *choices.iter().find(|(choice, _)| choice == baseline).unwrap_or(&usual[0]);
    *baseline = own;
    let combo =
        ComboBox::from_id_salt("baseline").width(140.0).truncate().selected_text(chosen).show_ui(ui, |ui| {
            for (choice, label) in &choices {
                ui.selectable_value(baseline, *choice, *label);
            }
        });
    labelled(combo.response, "Measured against");
}

/// Of the last column, what differs from the first is picked out.
fn table(
    ui: &mut Ui,
    id: &str,
    rows: &[FigureRow],
    columns: &[(String, Option<JumpFigures>)],
    tile: glam::Vec2,
    has_tiles: bool,
) {
    let grid = Grid::new(id)
        .striped(true)
        .spacing([10.0, 2.0])
        .min_row_height(0.0)
        .min_col_width(if has_tiles { 56.0 } else { 0.0 });
    grid.show(ui, |ui| {
        ui.label("");
        for (title, _) in columns {
            ui.label(RichText::new(title).small().weak());
        }
        ui.end_row();
        for &(name, help, figure, axis) in rows {
            // A column for each rate leaves no room for a unit in every cell.
            let unit = if axis.is_some() && !has_tiles { ", px" } else { "" };
            ui.label(RichText::new(format!("{name}{unit}")).small()).on_hover_text(help);
            let first = columns.first().and_then(|(_, figures)| figures.as_ref()).map(figure);
            for (_, figures) in columns {
                let value = figures.as_ref().map(figure);
                let words = match (value, axis) {
                    (None, _) => "–".to_owned(),
                    (Some(None), _) => "none".to_owned(),
                    (Some(Some(seconds)), None) => format!("{seconds:.3} s"),
                    (Some(Some(px)), Some(axis)) if has_tiles => {
                        format!("{px:.1} px, {:.2} tiles", px / tile[axis])
                    }
                    (Some(Some(px)), Some(_)) => format!("{px:.2}"),
                };
                let text = RichText::new(words).small();
                ui.label(if first.is_some() && value != first {
                    text.color(ui.visuals().warn_fg_color)
                } else {
                    text
                });
            }
            ui.end_row();
        }
    });
}

fn wish(ui: &mut Ui, name: &str, value: &mut f32, usual: [f32; 2], unit: &str) {
    let old = *value;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 1.0);
        let field = |ui: &mut Ui| labelled(number_field(ui, value, usual[1] / 400.0, unit, None), name);
        Sides::new().show(ui, |ui| ui.label(name), field);
        slider(ui, name, value, SliderRange { ends: usual, is_logarithmic: false, least_step: 0.0 });
    });
    if *value != old {
        *value = if value.is_nan() { old } else { value.clamp(usual[0] / 5.0, usual[1] * 10.0) };
    }
}
