//! The user's own game: how it is run, its own numbers, and what was measured in it.

use egui::{CollapsingHeader, Sides, Ui};

use super::tunables;
use crate::diagnostic::{quoted, short};
use crate::level::Measured;
use crate::lint::comparison_in_words;
use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::checks::CheckTab;
use crate::ui::game::{OwnGame, RunningGame};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{self, capitalized, card, fixed_label, hint, prose, section};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, game: &OwnGame) {
    card(ui, Some(theme::ACCENT), |ui| {
        if pass.session().play_stage().is_some() {
            ui.strong("Your game is being recorded");
            hint(ui, "In either window, F8 drops a marker, F9 pauses and F10 steps.");
            return;
        }
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            pass.action_button(ui, Action::StopGame, Some("Stop"), false);
            pass.action_button(ui, Action::RestartGame, Some("Reload"), false);
        };
        Sides::new().shrink_left().truncate().show(ui, |ui| ui.strong("Your game is the engine"), buttons);
        if let Some(progress) = game.progress() {
            widgets::progress(ui, progress.status());
        }
        for limit in game.running.iter().flat_map(|running| running.linked.game.limits()) {
            hint(ui, limit);
        }
    });
    let Some(running) = &game.running else { return };
    let has_numbers = !pass.session().source().tunables().is_empty();
    tunables::show(ui, pass);
    CollapsingHeader::new("What has been learnt of it")
        .default_open(!has_numbers)
        .show_unindented(ui, |ui| findings(ui, pass, running));
}

fn findings(ui: &mut Ui, pass: &mut Pass<'_>, running: &RunningGame) {
    let game = &running.linked.game;
    let about = Some(game.about()).filter(|about| !about.is_empty());
    let about = about.map(|about| format!(" {}.", capitalized(&about))).unwrap_or_default();
    hint(ui, prose(&format!("It is started by {}.{about}", quoted(game.label()))));
    pass.action_button(ui, Action::PlayOwnGame, Some("Change…"), false);
    if game.entrance().is_by_hand {
        return;
    }
    if !game.habits.resets_exactly {
        hint(ui, "A reset does not replay exactly, so going back starts a new process.");
    }
    section(ui, "The level, against the game");
    hint(ui, comparison_in_words(&running.level, &running.differences));
    if !running.differences.is_empty() && ui.button("Show the differences").clicked() {
        pass.view.open_check(CheckTab::Problems);
        pass.view.camera.fit_map(0.0);
    }
    section(ui, "Measured");
    match &running.measured {
        Some(measured) => measurements(ui, pass, measured),
        None if pass.level().file.is_a_game => {
            hint(ui, "“tileprobe fit” measures its speeds.");
        }
        None => pass.action_button(ui, Action::RestartGame, Some("Measure it again"), false),
    }
}

fn measurements(ui: &mut Ui, pass: &mut Pass<'_>, measured: &Measured) {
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

pub(super) fn show_a_recording(ui: &mut Ui, pass: &mut Pass<'_>) {
    card(ui, Some(theme::ACCENT), |ui| {
        ui.strong("These frames were recorded in a game");
        hint(
            ui,
            "You can step through them as they are. With the game, you can also replay them, retune it and take over.",
        );
        let action =
            [Action::RunGame, Action::PlayOwnGame].into_iter().find(|action| pass.is_enabled(*action));
        match action {
            Some(action) => pass.action_button(ui, action, Some("Replay them in my game"), false),
            None => {
                drop(hint(ui, "To do so, open this from the command line with --map and the scene's path."))
            }
        }
    });
}
