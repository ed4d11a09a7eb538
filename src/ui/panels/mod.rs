//! The side panels: the level on the left, and the body on the right.

mod categories;
mod fixture;
mod frame;
mod inspector;
mod layers;
mod magnifier;
mod problems;
mod rule_editor;
mod rules;
mod settings;
mod tilesets;

use egui::{ScrollArea, Ui};

pub(super) use rule_editor::show as show_rule_editor;

use super::state::{LeftTab, Pass, RightTab};

fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, choices: &[(T, &str)]) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        choices.iter().for_each(|(tab, label)| drop(ui.selectable_value(current, *tab, *label)));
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
        (LeftTab::Problems, "Problems"),
    ];
    tabs(ui, &mut pass.view.left_tab, &choices);
    match pass.view.left_tab {
        LeftTab::Layers => scrolling(ui, "layers", |ui| layers::show(ui, pass)),
        LeftTab::Rules => scrolling(ui, "rules", |ui| rules::show(ui, pass)),
        LeftTab::Tiles => tilesets::show(ui, pass),
        LeftTab::Problems => scrolling(ui, "problems", |ui| problems::show(ui, pass)),
    }
}

pub(super) fn show_right(ui: &mut Ui, pass: &mut Pass<'_>) {
    let choices = [
        (RightTab::Settings, "Settings"),
        (RightTab::Inspector, "Inspector"),
        (RightTab::Frame, "Inside the frame"),
    ];
    tabs(ui, &mut pass.view.right_tab, &choices);
    match pass.view.right_tab {
        RightTab::Settings => scrolling(ui, "settings", |ui| settings::show(ui, pass)),
        RightTab::Inspector => scrolling(ui, "inspector", |ui| inspector::show(ui, pass)),
        RightTab::Frame => frame::show(ui, pass),
    }
    if pass.view.right_tab != RightTab::Frame {
        pass.view.phase = None;
    }
}
