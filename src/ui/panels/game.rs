//! The user's own game, and its settings as they were measured.

use egui::{Label, RichText, Ui};

use crate::diagnostic::{quoted, short};
use crate::lint::comparison_in_words;
use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::checks::CheckTab;
use crate::ui::game::OwnGame;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{self, capitalized, card, fixed_label, hint, prose, section};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, game: &OwnGame) {
    let linked = game.running.as_ref().map(|running| &running.measurement.linked);
    card(ui, Some(theme::ACCENT), |ui| {
        ui.strong("Your game is the engine");
        if let Some(progress) = game.progress() {
            widgets::progress(ui, progress.status());
        }
        if let Some(linked) = linked {
            ui.add(Label::new(RichText::new(prose(&quoted(linked.game.label()))).small()).truncate());
            let about = &linked.game.about();
            if !about.is_empty() {
                hint(ui, format!("{}.", capitalized(about)));
            }
            for limit in linked.game.limits() {
                hint(ui, limit);
            }
            if !linked.game.habits.resets_exactly {
                hint(ui, "A reset does not replay exactly, so going back starts a new process.");
            }
        }
        ui.horizontal(|ui| {
            pass.action_button(ui, Action::RestartGame, Some("Reload"), false);
            pass.action_button(ui, Action::PlayOwnGame, Some("Change…"), false);
            pass.action_button(ui, Action::StopGame, Some("Stop"), false);
        });
    });
    let Some(running) = &game.running else { return };
    let measured = &running.measurement.measured;
    ui.horizontal(|ui| {
        pass.action_button(ui, Action::ShowHunt, None, false);
        pass.action_button(ui, Action::ShowReach, Some("Reach"), false);
    });

    section(ui, "The level, against the game");
    hint(ui, comparison_in_words(&running.level, &running.differences));
    if !running.differences.is_empty() && ui.button("Show the differences").clicked() {
        pass.view.open_check(CheckTab::Problems);
        pass.view.camera.fit_map();
    }

    section(ui, "Measured");
    hint(ui, measured.sentences.join(" "));
    for (setting, value) in measured.pinned.iter() {
        ui.horizontal(|ui| {
            fixed_label(ui, 110.0, setting.label).on_hover_text(prose(setting.help));
            let value = value.to_string();
            ui.strong(format!("{} {}", value.parse().map_or(value.clone(), short), setting.unit_symbol()));
        });
    }
    let keep = ui
        .button("Stop, and tune from these")
        .on_hover_text("They become the settings, under tileprobe's own engine.");
    if keep.clicked() {
        pass.act(Action::StopGame);
        pass.send(Command::SetSeveral { changes: measured.model.clone(), drag: None });
    }
}
