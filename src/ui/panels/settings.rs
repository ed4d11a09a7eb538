//! The settings, in their groups.

use egui::{CollapsingHeader, RichText, Ui};

use super::{presets, setting_row};
use crate::engine;
use crate::physics::Kinds;
use crate::physics::settings::{Group, SETTINGS, Setting, key};
use crate::session::{Command, CompanionId};
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{hint, popup, section};

/// What the running engine or the level has no use for takes no room.
pub(in crate::ui) fn lists_setting(pass: &Pass<'_>, setting: &Setting) -> bool {
    let solver = pass.session().now().world.settings.solver;
    match setting.group {
        _ if pass.shows_a_game() || setting.key == key::solver => false,
        Group::Engine | Group::Switches => engine::uses(solver, setting.key),
        Group::Platforms => pass.level().terrain.kinds.meets(Kinds::MOVING.union(Kinds::SURFACE)),
        _ => true,
    }
}

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let listed = |pass: &Pass<'_>, group| -> Vec<&'static Setting> {
        SETTINGS.iter().filter(|setting| setting.group == group && lists_setting(pass, setting)).collect()
    };
    let rows = |ui: &mut Ui, pass: &mut Pass<'_>, group| {
        for setting in listed(pass, group) {
            setting_row::show(ui, pass, setting);
        }
    };
    presets::show(ui, pass);
    rows(ui, pass, Group::World);
    rows(ui, pass, Group::Solver);
    section(ui, "Movement");
    rows(ui, pass, Group::Movement);
    if let Some(note) = pass.level().scale_note() {
        hint(ui, note);
    }
    let engine = engine::of(pass.session().now().world.settings.solver).profile();
    for (title, group) in [
        (engine.label, Group::Engine),
        ("Collision method", Group::Switches),
        ("Assists", Group::Assists),
        ("Dash", Group::Dash),
        ("Platforms", Group::Platforms),
        ("Player", Group::Player),
    ] {
        let settings = listed(pass, group);
        if settings.is_empty() {
            continue;
        }
        // A group that only the running engine has is what its user came for.
        let is_the_engines = settings.iter().all(|setting| engine.own_settings.contains(&setting.key));
        let is_open =
            is_the_engines || settings.iter().any(|setting| pass.level().citation_of(setting).is_some());
        let is_sought = pass.view.sought_setting.is_some_and(|sought| sought.group == group);
        CollapsingHeader::new(title)
            .id_salt((title, is_open))
            .default_open(is_open)
            .open(is_sought.then_some(true))
            .show_unindented(ui, |ui| rows(ui, pass, group));
    }
}

/// It stays in view however far the rows are scrolled.
pub(super) fn footer(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.horizontal(|ui| {
        let is_changed = pass.session().project().has_unsaved_edits();
        ui.add_enabled_ui(is_changed, |ui| pass.action_button(ui, Action::SaveSettings, Some("Save"), false));
        if ui
            .add_enabled(!pass.session().now().overrides.is_empty(), egui::Button::new("Reset all"))
            .clicked()
        {
            pass.send(Command::ResetSettings);
        }
        popup(ui, "Export", false, |ui| super::constants_menu(ui, pass));
        popup(ui, "New preset…", false, |ui| presets::new_preset(ui, pass));
    });
}

/// Says which of the two things a change will do.
pub(super) fn mode_banner(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let (color, state, effect) = match (session.game_trace(), session.is_retuning()) {
        (Some(_), _) => {
            (theme::companion_color(CompanionId::Simulation), "Trace", "a change redraws the simulation")
        }
        (None, true) => (theme::ACCENT, "Paused", "a change redraws the whole run"),
        (None, false) => (theme::GLITCH, "Playing", "a change is recorded from this frame"),
    };
    let frame = egui::Frame::new()
        .fill(color.gamma_multiply(0.16))
        .corner_radius(4)
        .inner_margin(egui::Margin::symmetric(6, 3));
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(RichText::new(format!("{state}: {effect}")).small()).truncate());
    });
    ui.add_space(2.0);
}
