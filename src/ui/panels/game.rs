//! The user's own game, and its settings as they were measured.

use egui::{Label, RichText, Ui};

use crate::diagnostic::quoted;
use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::checks::CheckTab;
use crate::ui::game::OwnGame;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{self, capitalized, card, fixed_label, hint, prose, section};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, game: &OwnGame) {
    let linked = game.measurement.as_ref().map(|measurement| &measurement.linked);
    card(ui, Some(theme::ACCENT), |ui| {
        ui.strong("Your game is the engine");
        if let Some(progress) = game.progress() {
            widgets::progress(ui, progress.status());
        }
        if let Some(linked) = linked {
            ui.add(Label::new(RichText::new(prose(&quoted(linked.game.label()))).small()).truncate());
            let about = &linked.game.greeting.about;
            if !about.is_empty() {
                hint(ui, format!("{}.", capitalized(about)));
            }
            if !linked.game.resets_exactly {
                hint(ui, "A reset does not replay exactly, so going back starts a new process.");
            }
        }
        ui.horizontal(|ui| {
            pass.action_button(ui, Action::RestartGame, Some("Reload"), false);
            pass.action_button(ui, Action::PlayOwnGame, Some("Change…"), false);
            pass.action_button(ui, Action::StopGame, Some("Stop"), false);
        });
    });
    let Some((measured, linked)) = game.measurement.as_ref().zip(linked) else { return };
    ui.horizontal(|ui| {
        pass.action_button(ui, Action::ShowHunt, None, false);
        pass.action_button(ui, Action::ShowReach, Some("Reach"), false);
    });

    section(ui, "The level, against the game");
    match (game.surveyed.progress(), game.surveyed.value(), game.surveyed.error()) {
        (Some(progress), ..) => widgets::progress(ui, progress.status()),
        (None, Some(survey), _) => {
            hint(ui, survey.in_words());
            if !survey.findings.is_empty() && ui.button("Show the differences").clicked() {
                pass.view.open_check(CheckTab::Problems);
                pass.view.camera.fit_map();
            }
        }
        (None, None, error) => {
            error.map(|error| ui.colored_label(ui.visuals().error_fg_color, prose(&error.message)));
        }
    }

    section(ui, "Measured");
    hint(ui, measured.in_words().join(" "));
    for (setting, value) in measured.settings().iter() {
        let is_open = measured.fit.is_recognised && measured.fit.unpinned.contains(&setting.key);
        ui.horizontal(|ui| {
            fixed_label(ui, 110.0, setting.label).on_hover_text(prose(setting.help));
            ui.strong(format!("{value} {}", setting.unit_symbol()));
            if is_open {
                hint(ui, "a guess").on_hover_text("The experiments would go the same with another value.");
            }
        });
    }
    let keep = ui
        .button("Stop, and tune from these")
        .on_hover_text("They become the settings, under tileprobe's own engine.");
    if keep.clicked() {
        pass.act(Action::StopGame);
        pass.send(Command::SetSeveral { changes: linked.measured.clone(), drag: None });
    }
}
