use std::path::Path;

use egui::{Align, Layout, MenuBar, RichText, ThemePreference, Ui};

use super::actions::Action;
use super::levels::LevelList;
use super::pass::{Pass, Request};
use crate::diagnostic::{Severity, counted};
use crate::engine;
use crate::level::DEMOS;
use crate::physics::Settings;
use crate::project::GALLERY;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, levels: Option<&LevelList>, loading: Option<String>) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file_menu(ui, pass));
        ui.menu_button("Edit", |ui| {
            pass.menu_item(ui, Action::Undo, pass.session().can_undo());
            pass.menu_item(ui, Action::Redo, pass.session().can_redo());
        });
        ui.menu_button("Run", |ui| {
            use Action::*;
            let groups: [&[Action]; 4] = [
                &[PlayPause, PlayBackwards, Step, StepBack],
                &[NextPhase, PreviousPhase],
                &[NextMarker, PreviousMarker, NextGlitch, GoToStart, GoToEnd],
                &[Restart, RestartAtSpawn, Hitch],
            ];
            for (index, group) in groups.into_iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for action in group {
                    pass.menu_item(ui, *action, true);
                }
            }
        });
        ui.menu_button("Tools", |ui| {
            use Action::*;
            for action in [ShowProblems, ShowReach, ShowHunt, ShowJump, OpenTrace] {
                pass.menu_item(ui, action, true);
            }
            pass.menu_item(ui, Pin, pass.session().can_pin());
            ui.separator();
            pass.menu_item(ui, RunGame, pass.document.is_of_a_godot_project);
            pass.menu_item(ui, PlayOwnGame, pass.level().file.is_on_disk());
        });
        ui.menu_button("View", |ui| {
            pass.menu_item(ui, Action::ShowLevels, levels.is_some() || pass.level().file.is_on_disk());
            pass.menu_item(ui, Action::NextLevel, levels.is_some());
            pass.menu_item(ui, Action::PreviousLevel, levels.is_some());
            ui.separator();
            for action in
                [Action::NextStyle, Action::Follow, Action::Fit, Action::EnlargePlots, Action::TogglePanels]
            {
                pass.menu_item(ui, action, true);
            }
            ui.separator();
            let mut theme = ui.ctx().options(|options| options.theme_preference);
            for (choice, label) in [
                (ThemePreference::System, "Theme of the system"),
                (ThemePreference::Dark, "Dark theme"),
                (ThemePreference::Light, "Light theme"),
            ] {
                if ui.radio_value(&mut theme, choice, label).clicked() {
                    ui.ctx().set_theme(theme);
                }
            }
        });
        ui.menu_button("Glitch gallery", |ui| {
            for exhibit in GALLERY {
                if ui.button(exhibit.title).clicked() {
                    pass.requests.push(Request::Open(format!("gallery:{}", exhibit.name).into()));
                }
            }
        });
        ui.menu_button("Help", |ui| pass.menu_item(ui, Action::ShowKeys, true));
        if let Some(list) = levels {
            level_switcher(ui, pass, list);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| status(ui, pass, loading));
    });
}

fn level_switcher(ui: &mut Ui, pass: &mut Pass<'_>, list: &LevelList) {
    ui.separator();
    let label = list.position_in_words();
    ui.scope(|ui| {
        // A menu bar's buttons have no fill, and these must be seen to be buttons.
        ui.set_style(ui.ctx().global_style());
        ui.spacing_mut().item_spacing.x = 2.0;
        pass.action_button(ui, Action::PreviousLevel, Some("⏴"), false);
        pass.action_button(ui, Action::ShowLevels, Some(&format!("☰ {label}")), list.is_shown);
        pass.action_button(ui, Action::NextLevel, Some("⏵"), false);
    });
}

fn file_menu(ui: &mut Ui, pass: &mut Pass<'_>) {
    let name_of = |path: &Path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    pass.menu_item(ui, Action::Open, true);
    pass.menu_item(ui, Action::OpenFolder, true);
    pass.menu_item(ui, Action::OpenPath, true);
    pass.menu_item(ui, Action::OpenTrace, true);
    ui.add_enabled_ui(!pass.preferences.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &pass.preferences.recent {
                if ui.button(name_of(path)).on_hover_text(path.display().to_string()).clicked() {
                    pass.requests.push(Request::Open(path.clone()));
                }
            }
        });
    });
    ui.menu_button("Open a demo", |ui| {
        for demo in DEMOS {
            if demo.title.is_some_and(|title| ui.button(title).clicked()) {
                pass.requests.push(Request::Open(demo.address().into()));
            }
        }
    });
    ui.add_enabled_ui(!pass.unsaved.is_empty(), |ui| {
        ui.menu_button("Restore unsaved work", |ui| {
            egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                for &(id, work) in pass.unsaved {
                    let edits = if work.has_edits() { " and edits" } else { "" };
                    let label = format!(
                        "{}, {}{edits}",
                        name_of(Path::new(&work.map)),
                        counted(work.frames, "frame")
                    );
                    if ui.button(label).on_hover_text(&work.map).clicked() {
                        pass.requests.push(Request::Restore(id.clone()));
                    }
                }
            });
            ui.separator();
            if ui.button("Discard all of it").clicked() {
                pass.requests.push(Request::DiscardUnsavedWork);
            }
        });
    });
    ui.separator();
    for action in [Action::SaveSettings, Action::SaveRecording, Action::ExportFrames, Action::ExportBodies] {
        pass.menu_item(ui, action, true);
    }
    ui.menu_button("Export settings as", |ui| super::panels::constants_menu(ui, pass));
    ui.separator();
    for action in [Action::SaveBundle, Action::SavePicture, Action::SaveAnimation] {
        pass.menu_item(ui, action, true);
    }
    ui.checkbox(&mut pass.preferences.pictures_have_panels, "Pictures include the panels");
    ui.separator();
    pass.menu_item(ui, Action::Quit, true);
}

/// Laid out from the right.
fn status(ui: &mut Ui, pass: &mut Pass<'_>, loading: Option<String>) {
    let level = pass.level();
    let now = pass.session().now();
    let solver = now.world.settings.solver;
    let is_set = now.overrides.iter().any(|(setting, _)| setting.key == "solver");
    let usual = Settings::default().solver;
    let label = pass.engine().map_or("Your game", |engine| engine.label);
    if solver == usual || is_set || pass.engine().is_none() || level.file.map.engine_preset.is_some() {
        ui.weak(label);
    } else {
        let usual_name = engine::of(usual).profile().name;
        ui.weak(format!("{label}, chosen because this level has shapes that {usual_name} cannot take"));
    }
    ui.separator();
    ui.label(level.file.full_name()).on_hover_text(level.file.full_path());
    let warnings = pass
        .document
        .folded_problems(false)
        .iter()
        .filter(|problem| problem.diagnostic.severity > Severity::Note)
        .count();
    // The demos have the classic faults on purpose, and should not greet anyone with a warning.
    if warnings > 0
        && level.file.demo.is_none()
        && ui
            .button(
                RichText::new(format!("⚠ {}", counted(warnings, "problem")))
                    .color(ui.visuals().warn_fg_color),
            )
            .clicked()
    {
        pass.act(Action::ShowProblems);
    }
    if let Some(line) = loading {
        ui.label(line);
        ui.spinner();
    }
}
