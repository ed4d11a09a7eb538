//! The menu bar.

use std::path::Path;

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{Align, Layout, MenuBar, PopupCloseBehavior, RichText, Ui};

use super::actions::Action;
use super::engines::EngineChoice;
use super::levels::LevelList;
use super::pane::Pane;
use super::pass::{Pass, Request};
use super::text_editor;
use super::widgets::labelled;
use crate::diagnostic::{Severity, counted};
use crate::engine;
use crate::level::DEMOS;
use crate::physics::Settings;
use crate::physics::settings::key;
use crate::project::{GALLERY, PlayFolder, SAMPLE_GAME};

/// `collapsed` has a pane of each group that is collapsed.
pub(super) fn show(
    ui: &mut Ui,
    pass: &mut Pass<'_>,
    levels: Option<&LevelList>,
    collapsed: &[Pane],
    loading: Option<String>,
) {
    use Action::*;
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file_menu(ui, pass));
        ui.menu_button("Edit", |ui| {
            let tools = Action::TOOLS.map(|(action, _)| action);
            items(
                ui,
                pass,
                &[&[Undo, Redo, ShowHistory], &tools, &[Delete, ClearSketch, CopySketch], &[ShowPalette]],
            );
            let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            SubMenuButton::new("Open files with")
                .config(stays_open)
                .ui(ui, |ui| text_editor::menu(ui, &mut pass.preferences.editor));
        });
        ui.menu_button("Run", |ui| {
            let groups: [&[Action]; 4] = [
                &[PlayPause, PlayBackwards, Step, StepBack],
                &[NextPhase, PreviousPhase],
                &[Mark, NextMarker, PreviousMarker, NextGlitch, GoToStart, GoToEnd],
                &[Restart, RestartAtSpawn, Hitch],
            ];
            items(ui, pass, &groups);
            let mut is_on = pass.session().playback.uses_real_time;
            if ui.checkbox(&mut is_on, RealTime.label()).on_hover_text(RealTime.help()).changed() {
                pass.act(RealTime);
            }
        });
        ui.menu_button("Game", |ui| {
            let groups: [&[Action]; 3] = [
                &[Record, RecordLevel, TakeOver, StopRecording],
                &[RunGame, PlayOwnGame, RestartGame, StopGame],
                &[CopyPatch, SavePatch],
            ];
            items(ui, pass, &groups);
        });
        ui.menu_button("Tools", |ui| {
            items(ui, pass, &[&[ShowProblems, ShowReach, ShowHunt, ShowJump, OpenTrace, Pin]]);
        });
        ui.menu_button("View", |ui| view_menu(ui, pass));
        ui.menu_button("Help", |ui| {
            items(ui, pass, &[&[ShowManual, ShowKeys]]);
            ui.menu_button("Glitch gallery", |ui| {
                for exhibit in GALLERY {
                    if ui.button(exhibit.title).clicked() {
                        pass.requests.push(Request::Open(format!("gallery:{}", exhibit.name).into()));
                    }
                }
            });
            ui.separator();
            pass.menu_item(ui, ShowVersion);
        });
        if let Some(list) = levels {
            level_switcher(ui, pass, list);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for pane in collapsed {
                let button = egui::Button::new(format!("Show {} panel", pane.title()))
                    .fill(ui.visuals().faint_bg_color);
                if labelled(ui.add(button), &format!("Expand {}", pane.title())).clicked() {
                    pass.view.reveal(*pane);
                }
            }
            status(ui, pass, loading);
        });
    });
}

/// In place of the menus, which do nothing meanwhile.
pub(super) fn show_saving(ui: &mut Ui, share: f32) {
    let text = format!("Saving the GIF, {:.0}%. Escape cancels", share * 100.0);
    ui.add(egui::ProgressBar::new(share).text(text).corner_radius(3));
}

fn items(ui: &mut Ui, pass: &mut Pass<'_>, groups: &[&[Action]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for action in *group {
            pass.menu_item(ui, *action);
        }
    }
}

fn view_menu(ui: &mut Ui, pass: &mut Pass<'_>) {
    use Action::*;
    items(
        ui,
        pass,
        &[
            &[ShowLevels, NextLevel, PreviousLevel],
            &[NextStyle, Follow, Fit],
            &[EnlargePlots, TogglePanels, ResetLayout],
        ],
    );
    ui.menu_button("Panels", |ui| {
        for pane in Pane::panels() {
            if ui.button(pane.title()).clicked() {
                pass.view.reveal(pane);
            }
        }
    });
    ui.separator();
    let mut theme = ui.ctx().options(|options| options.theme_preference);
    for (choice, label) in super::theme::THEMES {
        if ui.radio_value(&mut theme, choice, label).clicked() {
            ui.ctx().set_theme(theme);
        }
    }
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
    items(ui, pass, &[&[Action::Open, Action::OpenFolder, Action::OpenPath, Action::OpenTrace]]);
    ui.add_enabled_ui(!pass.preferences.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &pass.preferences.recent {
                if ui.button(name_of(path)).on_hover_text(path.display().to_string()).clicked() {
                    pass.requests.push(Request::Open(path.clone()));
                }
            }
        });
    });
    ui.menu_button("Open a recorded play", |ui| {
        let plays = pass.plays.map(PlayFolder::plays).unwrap_or_default();
        if plays.is_empty() {
            ui.weak("None yet. Game › Record my game makes one.");
        }
        egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for path in plays {
                if ui.button(name_of(&path)).on_hover_text(path.display().to_string()).clicked() {
                    pass.requests.push(Request::Open(path));
                }
            }
        });
    });
    ui.menu_button("Open a demo", |ui| {
        if ui.button("Dash (a Godot game with a bug to find)").clicked() {
            pass.requests.push(Request::Open(SAMPLE_GAME.into()));
        }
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
                    let edits = match (work.has_a_sketch, work.has_edits()) {
                        (true, _) => " and a sketch",
                        (false, true) => " and edits",
                        (false, false) => "",
                    };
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
    items(
        ui,
        pass,
        &[&[Action::SaveSettings, Action::SaveRecording, Action::SaveTest, Action::ExportFrames]],
    );
    if pass.is_enabled(Action::ExportBodies) {
        pass.menu_item(ui, Action::ExportBodies);
    }
    ui.menu_button("Export settings as", |ui| super::panels::constants_menu(ui, pass));
    ui.separator();
    items(ui, pass, &[&[Action::SaveBundle, Action::SavePicture, Action::SaveAnimation]]);
    ui.checkbox(&mut pass.preferences.pictures_have_panels, "Pictures include the panels");
    ui.separator();
    pass.menu_item(ui, Action::Quit);
}

/// Laid out from the right.
fn status(ui: &mut Ui, pass: &mut Pass<'_>, loading: Option<String>) {
    let level = pass.level();
    let now = pass.session().now();
    let solver = now.world.settings.solver;
    let is_set = now.overrides.iter().any(|(setting, _)| setting.key == key::solver);
    let usual = Settings::default().solver;
    let own = EngineChoice::of(&now.world.settings);
    let label = pass.engine().map_or("Your game", |engine| own.map_or(engine.label, |choice| choice.label));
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
