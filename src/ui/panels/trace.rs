//! What a trace from the user's game showed, and how its numbers are read.

use egui::{Button, ComboBox, DragValue, RichText, Ui};

use crate::diagnostic::{counted, short};
use crate::fit::{Fit, TraceOptions, TraceReport};
use crate::physics::settings::Overrides;
use crate::physics::{Anchor, Choice};
use crate::session::{Command, CompanionId};
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, card, facts, fixed_label, hint, labelled, prose, section};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, report: &TraceReport) {
    let session = pass.session();
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if labelled(ui.button("Close"), "Close the trace")
                .on_hover_text("Back to the run that you played here.")
                .clicked()
            {
                pass.send(Command::CloseTrace);
            }
            ui.weak(counted(report.frames(), "frame")).on_hover_text("The file is followed as it grows.");
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(report.trace.name()).strong()).truncate())
            });
        });
    });
    for warning in report.warnings() {
        let text = format!("{}: {}.", warning.place.as_deref().unwrap_or("the file"), warning.message);
        ui.label(RichText::new(prose(&capitalized(&text))).small().color(ui.visuals().warn_fg_color));
    }
    let mut options = report.options;
    if let Some(likelier) = report.likelier_options {
        card(ui, Some(ui.visuals().warn_fg_color), |ui| {
            ui.label("As it is read, the body hardly ever stands on this map's ground.");
            let label = format!(
                "Read it as the {}, y {}",
                likelier.point.word(),
                if likelier.y_up { "up" } else { "down" }
            );
            if ui.add(Button::new(label).wrap()).clicked() {
                options = likelier;
            }
        });
    } else {
        verdict(ui, pass, report);
    }
    if !session.episodes().is_empty() {
        pass.action_button(
            ui,
            Action::NextGlitch,
            Some(&format!("Explain the game's {}", counted(session.episodes().len(), "glitch"))),
            false,
        );
    }
    section(ui, "How the log is read");
    reading(ui, &mut options, report);
    if options != report.options {
        pass.view.trace_options = options;
        pass.send(Command::ShowTrace(report.trace.clone(), options));
    }
}

fn verdict(ui: &mut Ui, pass: &mut Pass<'_>, report: &TraceReport) {
    let Some(simulation) = &report.simulation else {
        hint(
            ui,
            "The log has no keys, so it is only judged. With columns such as left, right and jump it is simulated too.",
        );
        return;
    };
    let parting = report.first_difference.zip(report.difference(pass.session().timeline()));
    card(
        ui,
        Some(if parting.is_some() { theme::GLITCH } else { theme::companion_color(CompanionId::Simulation) }),
        |ui| {
            match parting {
                Some((frame, difference)) => {
                    if ui
                        .link(RichText::new(format!("They part at {}", report.place_of(frame))).strong())
                        .clicked()
                    {
                        pass.send(Command::Seek(frame));
                    }
                    ui.label(format!("{}.", capitalized(&difference)));
                    ui.label(format!("{}.", capitalized(&report.advice())));
                }
                None => {
                    ui.label(format!(
                        "The simulation matches every frame, within {} px.",
                        short(report.epsilon_px)
                    ));
                }
            }
            let fit = report.fit.as_ref().filter(|fit| !fit.changes.is_empty());
            if fit.is_some() {
                for (at, sentence) in report.recognition().into_iter().enumerate() {
                    if at == 0 {
                        ui.strong(sentence)
                    } else {
                        hint(ui, sentence)
                    };
                }
            }
            if report.uses_the_fit
                && let Some(fit) = fit
            {
                facts(ui, fit.settings.iter().map(|(setting, value)| (setting.label, value.to_string())));
            }
            ui.horizontal_wrapped(|ui| {
                if let Some((label, changes)) = fit.and_then(|fit| offer_of(fit, report.frames()))
                    && ui.button(label).on_hover_text(format!("Sets {changes}.")).clicked()
                {
                    pass.send(Command::SetSeveral { changes: changes.clone(), drag: None });
                }
                if ui
                    .button("Open the simulation")
                    .on_hover_text(
                        "Puts it on the timeline, to step inside its frames. Undo comes back here.",
                    )
                    .clicked()
                {
                    let note = format!("The simulation of {}.", report.trace.name());
                    pass.send(Command::Show {
                        take: simulation.take(),
                        cursor: pass.session().cursor(),
                        note,
                    });
                }
            });
        },
    );
}

/// A fit that leaves the log early has a size and switches that nothing bears out.
fn offer_of(fit: &Fit, frames: usize) -> Option<(&'static str, &Overrides)> {
    if fit.is_recognised {
        Some(("Use those settings", &fit.changes))
    } else if 2 * fit.matched_frames >= frames {
        Some(("Use the closest", &fit.changes))
    } else {
        (!fit.measured.is_empty()).then_some(("Use the log's speeds", &fit.measured))
    }
}

fn reading(ui: &mut Ui, options: &mut TraceOptions, report: &TraceReport) {
    let mut row = |name: &str, help: &str, control: &mut dyn FnMut(&mut Ui) -> egui::Response| {
        ui.horizontal(|ui| {
            fixed_label(ui, 92.0, name).on_hover_text(help);
            labelled(control(ui), name).on_hover_text(help);
        });
    };
    row("Logged point", "The point of the body that x and y are.", &mut |ui| {
        let choices = |ui: &mut Ui| {
            for anchor in Anchor::ALL {
                options.is_point_given |=
                    ui.selectable_value(&mut options.point, *anchor, anchor.word()).clicked();
            }
        };
        ComboBox::from_id_salt("point")
            .selected_text(report.options.point.word())
            .show_ui(ui, choices)
            .response
    });
    row("y points up", "Then 0 is the bottom of the map.", &mut |ui| {
        ui.add(egui::Checkbox::without_text(&mut options.y_up))
    });
    row("Scale", "Map pixels for each unit in the log.", &mut |ui| {
        ui.add(
            DragValue::new(&mut options.scale)
                .range(1e-3..=1e4)
                .clamp_existing_to_range(false)
                .speed(0.05)
                .suffix(" px a unit")
                .update_while_editing(false),
        )
    });
    row(
        "Epsilon",
        "How far the game and the simulation may differ. It starts at enough for the log's rounding.",
        &mut |ui| {
            let mut epsilon = report.epsilon_px;
            let response = ui.add(
                DragValue::new(&mut epsilon)
                    .range(0.0..=1e4)
                    .speed(0.01)
                    .max_decimals(4)
                    .suffix(" px")
                    .update_while_editing(false),
            );
            if response.changed() {
                options.epsilon_px = Some(epsilon);
            }
            response
        },
    );
}
