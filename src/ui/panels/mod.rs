//! The side panels: the level on the left, and the body on the right.

mod categories;
mod compare;
mod constants;
mod facts;
mod fixture;
mod frame;
mod game;
mod hunt;
mod inspector;
mod jump;
mod layers;
mod magnifier;
mod misses;
mod presets;
mod problems;
mod reach;
mod rule_editor;
mod rules;
mod settings;
mod tilesets;
mod trace;

use egui::{ScrollArea, Ui};

pub(super) use constants::constants_menu;
pub(super) use rule_editor::show as show_rule_editor;

use super::checks::{CheckTab, WorkStatus};
use super::pass::Pass;
use super::view::{LeftTab, RightTab};
use super::widgets;

fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, choices: &[(T, &str)]) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for (tab, label) in choices {
            ui.selectable_value(current, *tab, *label);
        }
    });
    ui.separator();
}

fn scrolling(ui: &mut Ui, id: impl std::hash::Hash + std::fmt::Debug, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, contents);
}

pub(super) fn show_left(ui: &mut Ui, pass: &mut Pass<'_>) {
    let choices = [
        (LeftTab::Layers, "Layers"),
        (LeftTab::Rules, "Rules"),
        (LeftTab::Tiles, "Tiles"),
        (LeftTab::Check, "Check"),
    ];
    tabs(ui, &mut pass.view.left_tab, &choices);
    match pass.view.left_tab {
        LeftTab::Layers => scrolling(ui, "layers", |ui| layers::show(ui, pass)),
        LeftTab::Rules => scrolling(ui, "rules", |ui| rules::show(ui, pass)),
        LeftTab::Tiles => tilesets::show(ui, pass),
        LeftTab::Check => show_checks(ui, pass),
    }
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
    settings_with_footer(ui, pass);
}

fn settings_with_footer(ui: &mut Ui, pass: &mut Pass<'_>) {
    let frame = egui::Frame::NONE.inner_margin(egui::Margin { top: 5, bottom: 3, ..Default::default() });
    egui::Panel::bottom("settings footer")
        .frame(frame)
        .resizable(false)
        .show(ui, |ui| settings::footer(ui, pass));
    scrolling(ui, "settings", |ui| settings::show(ui, pass));
}

pub(super) fn show_right(ui: &mut Ui, pass: &mut Pass<'_>) {
    let choices = [
        (RightTab::Settings, "Settings"),
        (RightTab::Jump, "Jump"),
        (RightTab::Compare, "Compare"),
        (RightTab::Inspector, "Body"),
        (RightTab::Frame, "Frame"),
    ];
    tabs(ui, &mut pass.view.right_tab, &choices);
    match pass.view.right_tab {
        RightTab::Settings | RightTab::Jump if let Some(own) = &pass.document.game => {
            scrolling(ui, "game", |ui| game::show(ui, pass, own))
        }
        RightTab::Settings => {
            settings::mode_banner(ui, pass);
            settings_with_footer(ui, pass);
        }
        RightTab::Jump => scrolling(ui, "jump", |ui| jump::show(ui, pass)),
        RightTab::Compare => scrolling(ui, "compare", |ui| compare::show(ui, pass)),
        RightTab::Inspector => scrolling(ui, "inspector", |ui| inspector::show(ui, pass)),
        RightTab::Frame => frame::show(ui, pass),
    }
    if pass.view.right_tab != RightTab::Frame {
        pass.view.phase = None;
    }
}
