//! The phases of one frame, each with its probes as a table.

use egui::{Align, Grid, RichText, Ui};

use crate::diagnostic::{counted, short};
use crate::engine::{Phase, ProbeRow};
use crate::ui::pass::Pass;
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

fn contents(ui: &mut Ui, pass: &Pass<'_>, phase: &Phase) {
    ui.label(RichText::new(&phase.name).small().weak());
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
