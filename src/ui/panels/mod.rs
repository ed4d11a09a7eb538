//! The panes beside and below the map.

mod body;
mod categories;
mod compare;
mod constants;
mod facts;
mod filters;
mod fixture;
mod frame;
mod game;
mod history;
mod hunt;
mod inputs;
mod inspector;
mod jump;
mod misses;
mod phases;
mod presets;
mod problems;
mod reach;
mod route;
mod rule_editor;
mod rules;
mod setting_row;
mod settings;
mod sketch;
mod tilesets;
mod trace;
mod tree;
mod tunables;

use super::actions::Action;
use crate::task::Progress;
use crate::ui::widgets::hint;
use egui::{ScrollArea, Ui};

pub(super) use constants::constants_menu;
pub(super) use rule_editor::show as show_rule_editor;
pub(super) use settings::lists_setting;

use super::checks::{CheckTab, WorkStatus};
use super::pane::Pane;
use super::pass::{Pass, Request};
use super::widgets;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, pane: Pane) {
    match pane {
        Pane::Settings | Pane::Jump if pass.document.game.is_none() && pass.session().shows_a_recording() => {
            scrolling(ui, pane, |ui| game::show_a_recording(ui, pass))
        }
        Pane::Settings if let Some(own) = &pass.document.game => {
            if pass.is_enabled(Action::CopyPatch) {
                footer(ui, "patch", |ui| tunables::footer(ui, pass));
            }
            scrolling(ui, pane, |ui| game::show(ui, pass, own))
        }
        Pane::Jump if pass.document.game.is_some() => {
            scrolling(ui, pane, |ui| jump::show_in_the_game(ui, pass))
        }
        Pane::Settings => {
            settings::mode_banner(ui, pass);
            settings_with_footer(ui, pass);
        }
        Pane::Level => tree::show(ui, pass),
        Pane::Jump => scrolling(ui, pane, |ui| jump::show(ui, pass)),
        Pane::Rules => scrolling(ui, pane, |ui| rules::show(ui, pass)),
        Pane::Tiles => tilesets::show(ui, pass),
        Pane::Inspector => scrolling(ui, pane, |ui| inspector::show(ui, pass)),
        Pane::Frame => frame::show(ui, pass),
        Pane::Check => show_checks(ui, pass),
        Pane::Sketch => sketch::show(ui, pass),
        Pane::Compare => scrolling(ui, pane, |ui| compare::show(ui, pass)),
        Pane::Inputs => inputs::show(ui, pass),
        Pane::History => scrolling(ui, pane, |ui| history::show(ui, pass)),
        Pane::Map | Pane::Timeline => {}
    }
}

fn scrolling(ui: &mut Ui, id: impl std::hash::Hash + std::fmt::Debug, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, contents);
}

fn show_checks(ui: &mut Ui, pass: &mut Pass<'_>) {
    let choices =
        [(CheckTab::Problems, "Problems"), (CheckTab::Reach, "Reach"), (CheckTab::Hunt, "Glitches")];
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 1.0);
    ui.columns(choices.len(), |columns| {
        for (ui, (tab, label)) in columns.iter_mut().zip(choices) {
            let button = egui::Button::new(label)
                .selected(pass.view.wishes.tab == tab)
                .wrap_mode(egui::TextWrapMode::Extend);
            if ui.add_sized([ui.available_width(), 20.0], button).clicked() {
                pass.view.wishes.tab = tab;
            }
        }
    });
    ui.spacing_mut().item_spacing.x = spacing;
    ui.add_space(4.0);
    match pass.view.wishes.tab {
        CheckTab::Problems => scrolling(ui, "problems", |ui| problems::show(ui, pass)),
        _ if pass.session().entrance().is_by_hand => offer_the_level_itself(ui, pass),
        CheckTab::Reach => scrolling(ui, "reach", |ui| reach::show(ui, pass)),
        CheckTab::Hunt => scrolling(ui, "hunt", |ui| hunt::show(ui, pass)),
    }
}

/// The progress of a piece of work, or why it failed.
fn show_status<T>(ui: &mut Ui, status: &WorkStatus<'_, T>) {
    match (status.progress, status.error) {
        (Some(progress), _) => widgets::progress(ui, progress.status()),
        (None, Some(error)) => {
            ui.colored_label(ui.visuals().error_fg_color, widgets::prose(&error.message));
        }
        (None, None) => {}
    }
}

/// Beside the table of levels.
pub(super) fn show_settings_alone(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.add_space(8.0);
    ui.strong("Settings of the project");
    ui.separator();
    if pass.shows_a_game() {
        hint(ui, "Stop your game to try the model's settings on every level.");
        return;
    }
    settings_with_footer(ui, pass);
}

fn settings_with_footer(ui: &mut Ui, pass: &mut Pass<'_>) {
    footer(ui, "settings footer", |ui| settings::footer(ui, pass));
    scrolling(ui, "settings", |ui| settings::show(ui, pass));
}

fn footer(ui: &mut Ui, id: &'static str, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::NONE.inner_margin(egui::Margin { top: 5, bottom: 3, ..Default::default() });
    egui::Panel::bottom(id).frame(frame).resizable(false).show(ui, contents);
}

/// For a search of a game, which has something to give at any time.
fn stop_button(ui: &mut Ui, progress: &Progress) {
    let button = ui.add_enabled(!progress.must_wrap_up(), egui::Button::new("Stop here"));
    if button.on_hover_text("Ends the search, and shows what it has found.").clicked() {
        progress.wrap_up();
    }
}

fn offer_the_level_itself(ui: &mut Ui, pass: &mut Pass<'_>) {
    hint(
        ui,
        "Your play began at the start of the game, and a search begins at a level. It goes on from wherever you got to in this one.",
    );
    let is_over = pass.session().play_stage().is_none();
    if ui.add_enabled(is_over, egui::Button::new("Search this level")).clicked() {
        pass.requests.push(Request::SearchTheLevel);
    }
}
