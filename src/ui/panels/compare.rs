//! Other runs beside this one, and the way in to a trace from the user's game.

use egui::{Button, RichText, Sides, TextEdit, Ui};

use super::trace;
use crate::diagnostic::counted;
use crate::physics::settings::SETTINGS;
use crate::session::{Command, Companion, CompanionId, Comparison, Divergence};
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
    let pin = |ui: &mut Ui| {
        ui.add_enabled_ui(session.can_pin(), |ui| pass.action_button(ui, Action::Pin, None, false))
    };
    Sides::new().show(ui, |ui| ui.strong("Runs on the map"), pin);
    let companions: Vec<_> = session.companions().collect();
    for companion in &companions {
        ui.push_id(format!("{:?}", companion.id), |ui| {
            widgets::card(ui, None, |ui| run_card(ui, pass, companion))
        });
    }
    if companions.is_empty() {
        hint(
            ui,
            "Play, pause, and change a setting: the old run stays as a ghost. Pin up to four to keep them.",
        );
    }

    if pass.shows_a_game() {
        return;
    }
    section(ui, "Replay this run with");
    ui.horizontal_wrapped(|ui| {
        for (comparison, label, help) in COMPARISONS {
            let is_on = session.comparison() == Some(comparison);
            if ui.add(Button::new(label).selected(is_on)).on_hover_text(help).clicked() {
                pass.send(Command::Compare((!is_on).then_some(comparison)));
            }
        }
    });
    if let Some(error) = session.comparison_fault() {
        ui.colored_label(ui.visuals().error_fg_color, prose(&error.message));
    }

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

fn run_card(ui: &mut Ui, pass: &mut Pass<'_>, companion: &Companion<'_>) {
    let label = companion.label;
    let slot = if let CompanionId::Pin(slot) = companion.id { Some(slot) } else { None };
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut name = label.to_owned();
    let title = |ui: &mut Ui| {
        color_sample(ui, theme::companion_color(companion.id));
        match slot {
            Some(slot) => labelled(
                ui.add(TextEdit::singleline(&mut name).char_limit(40)),
                &format!("Name of pin {}", slot + 1),
            ),
            None => ui.add(egui::Label::new(label).truncate()),
        }
    };
    let buttons = |ui: &mut Ui| {
        if !matches!(companion.id, CompanionId::Compared(_))
            && icon_button(ui, "✖", &format!("Remove {label}")).clicked()
        {
            pass.send(Command::Hide(companion.id));
        }
        if let Some(slot) = slot
            && companion.run.source().entrance() == pass.session().timeline().source().entrance()
        {
            let button = labelled(ui.button("Go back"), &format!("Return to {label}"));
            if button.on_hover_text("Goes back to its keys, settings, rules and sketch.").clicked() {
                pass.send(Command::ReturnToPin(slot));
            }
        }
    };
    Sides::new().shrink_left().show(ui, title, buttons);
    if let Some(slot) = slot
        && name != label
    {
        pass.send(Command::NamePin(slot, name));
    }
    match Divergence::of(pass.session().timeline(), companion.run) {
        Some(parting) => {
            let link = ui.link(RichText::new(parting.in_words()).small());
            if labelled(link, &format!("{label} differs from frame {}", parting.frame)).clicked() {
                pass.send(Command::Seek(parting.frame));
            }
        }
        None => drop(hint(ui, "The same path")),
    }
    if let Some(count) = companion.glitches {
        hint(ui, counted(count, "glitch"));
    }
    if !matches!(companion.id, CompanionId::Compared(_) | CompanionId::Simulation) {
        differences(ui, pass, companion);
    }
}

fn differences(ui: &mut Ui, pass: &Pass<'_>, companion: &Companion<'_>) {
    let [then, now] =
        [companion.run, pass.session().timeline()].map(|run| run.surroundings(run.last()).settings);
    for setting in SETTINGS.iter().filter(|setting| setting.get(then) != setting.get(now)) {
        let values = format!(
            "{}: {}, now {} {}",
            setting.label,
            setting.get(then),
            setting.get(now),
            setting.unit_symbol()
        );
        ui.label(RichText::new(values.trim_end()).small());
    }
    let [then, now] = [companion.run, pass.session().timeline()].map(|run| run.tuning_at(run.last()));
    for tunable in pass.session().source().tunables() {
        let [then, now] = [&then, &now].map(|tuning| *tuning.get(tunable.name()).unwrap_or(&tunable.value()));
        if then != now {
            ui.label(RichText::new(format!("{}: {then}, now {now}", tunable.name())).small());
        }
    }
    let level = companion.run.level();
    for (differs, words) in [
        (level.sketch != pass.level().sketch, "Its sketch differs"),
        (level.rulebook != pass.level().rulebook, "Its rules differ"),
    ] {
        if differs {
            ui.label(RichText::new(words).small());
        }
    }
}
