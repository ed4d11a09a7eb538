//! The phases of one frame, each with its probes as a table.

use egui::{Align, CursorIcon, Frame, Grid, Label, RichText, Sense, Ui};

use crate::diagnostic::{ScriptLine, counted, short};
use crate::engine::{Phase, ProbeRow};
use crate::ui::pass::{Pass, Request};
use crate::ui::theme;
use crate::ui::widgets::{clickable_card, prose, scroll_into_view};

const MOST_LISTED: usize = 400;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let phases = &pass.document.phases;
    let scrolled_to = ui.scope_id().with("scrolled to");
    let here = (pass.session().cursor(), pass.view.phase);
    let has_moved = ui.data(|data| data.get_temp(scrolled_to)) != Some(here);
    ui.data_mut(|data| data.insert_temp(scrolled_to, here));
    let listed: Vec<usize> =
        (0..phases.len()).filter(|at| pass.view.lists(&phases[*at])).take(MOST_LISTED).collect();
    for index in listed {
        let phase = &phases[index];
        let is_current = pass.view.phase == Some(index);
        let name = format!("Phase: {}", phase.name);
        let shown = ui.push_id(index, |ui| {
            clickable_card(ui, &name, is_current.then_some(theme::ACCENT), |ui| contents(ui, pass, phase))
        });
        if shown.inner {
            pass.view.phase = (!is_current).then_some(index);
        }
        if is_current && has_moved {
            scroll_into_view(ui, shown.response.rect, Some(Align::Center));
        }
    }
    let quiet = phases.iter().filter(|phase| phase.is_quiet).count();
    if quiet > 0 {
        let label = format!("Show {} in which nothing happened", counted(quiet, "phase"));
        ui.checkbox(&mut pass.view.shows_quiet_phases, RichText::new(label).small());
    }
}

/// A click opens it in the user's editor.
pub(super) fn code_line(ui: &mut Ui, pass: &mut Pass<'_>, line: &ScriptLine, text: Option<&str>) {
    let Some(text) = text else { return };
    let frame = Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(3).inner_margin(4);
    let label = Label::new(RichText::new(text).monospace().size(11.0).strong()).wrap().sense(Sense::CLICK);
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(label)
    });
    let Some(place) = pass.document.place_of(line) else { return };
    let link = shown.inner.on_hover_cursor(CursorIcon::PointingHand);
    if link.on_hover_text(format!("Open {line} in your editor")).clicked() {
        pass.requests.push(Request::Edit(place));
    }
}

fn contents(ui: &mut Ui, pass: &mut Pass<'_>, phase: &Phase) {
    ui.label(RichText::new(prose(&phase.name)).small().weak());
    if let Some((line, text)) = &phase.code {
        code_line(ui, pass, line, text.as_deref());
    }
    for sentence in &phase.sentences {
        ui.label(prose(sentence));
    }
    let layers = phase.probes.chunk_by(|a, b| a.layer == b.layer);
    let is_of_several_layers = layers.clone().count() > 1;
    for (at, probes) in layers.enumerate() {
        if is_of_several_layers {
            ui.label(
                RichText::new(format!("On {}", pass.level().layer_name(probes[0].layer))).small().weak(),
            );
        }
        Grid::new(at)
            .spacing([10.0, 1.0])
            .min_row_height(0.0)
            .min_col_width(0.0)
            .show(ui, |ui| probe_table(ui, probes));
    }
}

fn probe_table(ui: &mut Ui, probes: &[ProbeRow]) {
    for title in ["Corner", "x", "y", "Cell", ""] {
        ui.label(RichText::new(title).small().weak());
    }
    ui.end_row();
    for probe in probes {
        let cell = probe.cell.map(|cell| format!("{}, {}", cell.x, cell.y)).unwrap_or_default();
        for text in [probe.corner.clone(), short(probe.at.x), short(probe.at.y), cell] {
            ui.label(RichText::new(text).small());
        }
        let (word, color) = if probe.is_hit {
            ("hit", ui.visuals().error_fg_color)
        } else {
            ("free", ui.visuals().weak_text_color())
        };
        ui.label(RichText::new(word).small().color(color));
        ui.end_row();
    }
}
