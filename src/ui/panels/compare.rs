//! Other runs beside this one, and the way in to a trace from the user's game.

use egui::{Align, Button, Layout, RichText, Ui};

use super::trace;
use crate::diagnostic::counted;
use crate::session::{Command, Companion, CompanionId, Comparison, first_difference};
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{self, color_sample, hint, icon_button, labelled, prose, section};

const COMPARISONS: [(Comparison, &str, &str); 3] = [
    (Comparison::Rates, "30, 60 and 144 Hz", "The same keys at the same times, at three frame rates."),
    (
        Comparison::Switches,
        "Classic and robust",
        "The tile solver with its faults and without them. Your other settings stay.",
    ),
    (Comparison::Solvers, "Every engine", "The same keys and settings under each solver."),
];

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    if let Some(report) = session.game_trace() {
        return trace::show(ui, pass, report);
    }
    if let Some(progress) = session.trace_progress() {
        return widgets::progress(ui, progress.status());
    }
    ui.strong("Replay this run with");
    ui.horizontal_wrapped(|ui| {
        for (comparison, label, help) in COMPARISONS {
            let is_on = session.comparison() == Some(comparison);
            if ui.add(Button::new(label).selected(is_on)).on_hover_text(help).clicked() {
                pass.send(Command::Compare((!is_on).then_some(comparison)));
            }
        }
    });
    session
        .comparison_fault()
        .map(|error| ui.colored_label(ui.visuals().error_fg_color, prose(&error.message)));

    section(ui, "Runs on the map");
    let companions: Vec<_> = session.companions().collect();
    for companion in &companions {
        row(ui, pass, companion);
    }
    if companions.is_empty() {
        hint(
            ui,
            "Play, pause, and change a setting: the old run stays as a ghost. Pin up to four to keep them.",
        );
    }
    ui.add_enabled_ui(session.can_pin(), |ui| pass.action_button(ui, Action::Pin, None, false));

    section(ui, "Your own game");
    hint(
        ui,
        "Log one row a frame, as CSV or JSON Lines. Only x and y are needed; with the keys, the simulation shows where your game parts from it.",
    );
    ui.add(
        egui::Label::new(RichText::new("frame,x,y,left,right,jump\n1,96.0,141.0,0,1,0").monospace())
            .selectable(true),
    );
    ui.horizontal(|ui| {
        pass.action_button(ui, Action::OpenTrace, None, false);
        ui.add_enabled_ui(pass.level().file.is_on_disk(), |ui| {
            pass.action_button(ui, Action::PlayOwnGame, None, false)
        });
    });
}

fn row(ui: &mut Ui, pass: &mut Pass<'_>, companion: &Companion<'_>) {
    ui.horizontal(|ui| {
        color_sample(ui, theme::companion_color(companion.id));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !matches!(companion.id, CompanionId::Compared(_))
                && icon_button(ui, "✖", &format!("Remove {}", companion.label)).clicked()
            {
                pass.send(Command::Hide(companion.id));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(companion.label).truncate())
            });
        });
    });
    ui.horizontal(|ui| {
        ui.add_space(24.0);
        match first_difference(pass.session().timeline(), companion.run) {
            Some(frame) => {
                let link = ui.link(RichText::new(format!("Differs from frame {frame}")).small());
                if labelled(link, &format!("{} differs from frame {frame}", companion.label)).clicked() {
                    pass.send(Command::Seek(frame));
                }
            }
            None => {
                hint(ui, "The same path");
            }
        }
        companion.glitches.map(|count| hint(ui, counted(count, "glitch")));
    });
}
