//! The window's frame: take input, step, lay out the panels, then apply what they asked for.

mod acting;
mod gaming;
mod opening;
mod pictures;
mod saving;
mod shelving;
mod visiting;

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Context, Panel, Ui, ViewportCommand};

use self::opening::{FIRST_DEMO, Loading};
use super::capture::Capture;
use super::conflicts::{ConflictDialog, Decision};
use super::dialogs::{PathDialog, Purpose};
use super::document::Document;
use super::follower::Follower;
use super::game_dialog::GameDialog;
use super::gamepad::Gamepad;
use super::keyboard::Keyboard;
use super::levels::{self, LevelList};
use super::note_dialog::NoteDialog;
use super::notices::{Notices, Topic};
use super::pass::{Pass, Request};
use super::preferences::Preferences;
use super::system_dialog::SystemDialog;
use super::view::{RightTab, View};
use super::watcher::Watcher;
use super::{controls, map, menu, panels, theme, timeline, widgets};
use crate::jump::design_jump;
use crate::physics::Keys;
use crate::project::{GameRequest, USUAL_PATIENCE};
use crate::project::{Options, Shelf};
use crate::session::Command;

pub(super) struct App {
    /// `None` only until the first level has loaded.
    pub document: Option<Document>,
    pub view: View,
    /// `None` for a level that is on its own.
    pub levels: Option<LevelList>,
    pub preferences: Preferences,
    pub shelf: Shelf,
    pub notices: Notices,
    pub loading: Option<Loading>,
    pub watcher: Option<Watcher>,
    pub follower: Option<Follower>,
    pub path_dialog: Option<PathDialog>,
    system_dialog: Option<SystemDialog>,
    pub conflict_dialog: Option<ConflictDialog>,
    note_dialog: Option<NoteDialog>,
    game_dialog: Option<GameDialog>,
    /// The game that the user last named in this sitting.
    last_game: Option<GameRequest>,
    /// See [`Session::patience`](crate::session::Session::patience).
    pub patience: Duration,
    pub uses_system_dialogs: bool,
    keyboard: Keyboard,
    pub gamepad: Option<Gamepad>,
    pub capture: Option<Capture>,
    /// Where the map was in the last pass.
    map_area: egui::Rect,
    shows_keys: bool,
    title: String,
    /// By the window's clock.
    last_backup_s: f64,
    /// The work may have changed since then, so the window must wake for the next.
    is_backup_owed: bool,
}

impl App {
    pub(super) fn new(
        context: &Context,
        storage: Option<&dyn eframe::Storage>,
        shelf: Shelf,
        file: Option<PathBuf>,
        options: Options,
    ) -> Self {
        theme::install(context);
        let mut app = Self {
            document: None,
            view: View::default(),
            levels: None,
            preferences: Preferences::load(storage),
            shelf,
            notices: Notices::default(),
            loading: None,
            watcher: None,
            follower: None,
            path_dialog: None,
            system_dialog: None,
            conflict_dialog: None,
            note_dialog: None,
            game_dialog: None,
            last_game: None,
            patience: Duration::MAX,
            uses_system_dialogs: true,
            keyboard: Keyboard::default(),
            gamepad: None,
            capture: None,
            map_area: egui::Rect::ZERO,
            shows_keys: false,
            title: String::new(),
            last_backup_s: 0.0,
            is_backup_owed: false,
        };
        app.shelve_work_of_the_first_release();
        app.open(context, file.unwrap_or_else(|| FIRST_DEMO.into()), options);
        app
    }

    pub(super) fn apply(&mut self, command: Command) {
        let Some(document) = &mut self.document else { return };
        if !matches!(command, Command::Tick { .. } | Command::EndEdit | Command::Pause) {
            self.notices.dismiss(Topic::Run);
        }
        let is_routine = matches!(command, Command::Tick { .. } | Command::EndEdit);
        self.is_backup_owed |=
            !is_routine || document.session.playback.is_playing() || document.session.is_busy();
        if matches!(command, Command::Play(_) | Command::Restart { .. }) {
            self.view.phase = None;
        }
        if matches!(command, Command::Show { .. }) {
            self.view.time.fit_the_next_run();
        }
        let file = document.session.level().file.clone();
        if let Err(error) = document.session.apply(command) {
            self.notices.report(Topic::Run, &error);
        }
        if !std::sync::Arc::ptr_eq(&file, &document.session.level().file) {
            self.view.forget_the_map();
        }
    }

    /// Starts and takes up the work that the view asks for.
    fn update_work(&mut self, context: &Context) {
        let Some(document) = &mut self.document else { return };
        let is_dragging = context.dragged_id().is_some();
        let route =
            document.checks.update(&document.session, &document.artwork, &mut self.view.wishes, is_dragging);
        if let Some(list) = &mut self.levels {
            list.update(context, document.session.project(), &document.session.level().file);
        }
        if self.view.right_tab == RightTab::Jump {
            document.jump.measure(document.session.model_settings());
        }
        document.jump.trace_arcs(&document.session, self.view.arc_origin);
        if let Some(command) = route {
            self.apply(command);
            self.refresh_document();
        }
    }

    fn design_jump(&mut self, height_px: f32, apex_time_s: f32) {
        let Some(session) = self.document.as_ref().map(|document| &document.session) else { return };
        let settings = session.now().world.settings;
        let tile_px = session.level().file.map.cell_size().y;
        match design_jump(&settings, height_px, apex_time_s) {
            Ok(changes) => {
                let designed = changes.applied_to(settings);
                self.view.designed_jump =
                    Some(([height_px / tile_px, apex_time_s], [designed.gravity, designed.jump_speed]));
                self.apply(Command::SetSeveral { changes, drag: Some("jump") });
            }
            Err(error) => self.notices.report(Topic::Run, &error),
        }
    }

    /// Shortcuts take effect before the panels are laid out, so that they show in this very frame.
    fn take_input(&mut self, context: &Context) -> Keys {
        let is_dialog_open = self.path_dialog.is_some()
            || self.system_dialog.is_some()
            || self.conflict_dialog.is_some()
            || self.note_dialog.is_some()
            || self.game_dialog.is_some()
            || self.shows_keys
            || self.view.rule_draft.is_some();
        let (mut keys, mut actions) = self.keyboard.read(context, is_dialog_open);
        let pad = self.gamepad.as_mut().map(Gamepad::read).unwrap_or_default();
        if let Some(name) = pad.connected {
            self.notices.mention(Topic::Gamepad, format!("{name} is connected. F1 lists its buttons."));
        }
        if self.capture.is_some() {
            if context.current_pass_index() == 0 {
                self.continue_capture(context);
            }
            return Keys::NONE;
        }
        // A pad reports to every program, so it may be playing the user's own game in another window.
        if !is_dialog_open && context.input(|input| input.focused) {
            keys = keys | pad.keys;
            actions.extend(pad.actions);
        }
        if self.is_showing_levels() {
            keys = Keys::NONE;
        }
        let (wall_s, dropped) = context.input(|input| {
            (input.stable_dt, input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        });
        if let Some(path) = dropped {
            self.open(context, path, Options::default());
        }
        if context.current_pass_index() == 0 {
            self.poll_files(context);
            self.poll_game();
            // Time stands still while a body is held by the mouse.
            if !std::mem::take(&mut self.view.is_holding_body) {
                self.apply(Command::Tick { wall_s, keys });
            }
        }
        for action in actions {
            self.act(context, action, keys);
            self.refresh_document();
        }
        // The pictures must be those of the map before anything is worked out from both.
        self.refresh_document();
        self.update_work(context);
        keys
    }

    fn lay_out(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let loading = self.loading.as_ref().map(Loading::status);
        let Some(document) = &mut self.document else {
            let waiting = CentralPanel::default_margins().show(ui, |ui| {
                let middle = egui::Rect::from_center_size(ui.max_rect().center(), egui::vec2(340.0, 60.0));
                if let Some(status) = loading {
                    widgets::progress(
                        &mut ui.new_child(egui::UiBuilder::new().max_rect(middle)),
                        status.clone(),
                    )
                }
                ui.take_available_space();
            });
            return self.notices.show(ui, waiting.response.rect, requests);
        };
        self.view.highlight = None;
        // The window is cleared to the panels' colour. Not filling them again is felt under a software renderer.
        let unfilled = egui::Frame::side_top_panel(ui.style()).fill(egui::Color32::TRANSPARENT);
        let unsaved: Vec<_> = self.shelf.iter().filter(|(id, _)| **id != document.work_id).collect();
        let mut pass = Pass {
            document,
            view: &mut self.view,
            preferences: &mut self.preferences,
            unsaved: &unsaved,
            requests,
            is_being_pictured: self.capture.is_some(),
        };
        Panel::top("menu")
            .frame(unfilled)
            .show(ui, |ui| menu::show(ui, &mut pass, self.levels.as_ref(), loading.map(|(line, _)| line)));
        let right_panel = Panel::right("body").frame(unfilled).default_size(294.0).size_range(290.0..=520.0);
        if let Some(list) = self.levels.as_mut().filter(|list| list.is_shown) {
            right_panel.show(ui, |ui| panels::show_settings_alone(ui, &mut pass));
            let table = CentralPanel::default_margins().show(ui, |ui| levels::show(ui, list, &mut pass));
            return self.notices.show(ui, table.response.rect, requests);
        }

        if !pass.view.hides_panels {
            let (height, heights) = timeline::heights(&pass, ui.ctx().content_rect().height());
            Panel::bottom(timeline::panel_name(&pass, ui.ctx().content_rect().height()))
                .frame(unfilled)
                .resizable(true)
                .default_size(height)
                .size_range(heights)
                .show(ui, |ui| timeline::show(ui, &mut pass));
            Panel::left("level")
                .frame(unfilled)
                .default_size(222.0)
                .size_range(220.0..=520.0)
                .show(ui, |ui| panels::show_left(ui, &mut pass));
            right_panel.show(ui, |ui| panels::show_right(ui, &mut pass));
        }
        let map_area = CentralPanel::no_frame().show(ui, |ui| map::show(ui, &mut pass)).response.rect;
        panels::show_rule_editor(ui.ctx(), &mut pass);
        self.map_area = map_area;
        if self.capture.is_none() {
            self.notices.show(ui, map_area, requests);
        } else {
            requests.clear();
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        let is_surveying = self.levels.as_ref().is_some_and(|list| list.rows.progress().is_some());
        is_surveying || self.document.as_ref().is_some_and(Document::is_busy)
    }

    fn refresh_document(&mut self) {
        if let Some(document) = &mut self.document {
            document.refresh();
        }
    }

    fn show_dialogs(&mut self, context: &Context) {
        self.shows_keys = self.shows_keys && controls::show(context);
        if let Some(mut dialog) = self.note_dialog.take() {
            match dialog.show(context) {
                Decision::Save => {
                    if let Some(document) = &mut self.document {
                        document.session.note = dialog.note;
                    }
                    self.ask_for_path(Purpose::SaveBundle(dialog.included), false);
                }
                Decision::Cancel => {}
                Decision::NotYet => self.note_dialog = Some(dialog),
            }
        }
        if let Some(mut dialog) = self.game_dialog.take() {
            let patience = self.last_game.as_ref().map_or(USUAL_PATIENCE, |last| last.patience);
            match dialog.show(context) {
                Decision::Save => self.start_game(dialog.request(patience)),
                Decision::Cancel => {}
                Decision::NotYet if dialog.wants_to_browse => self.ask_for_path(Purpose::ChooseGodot, false),
                Decision::NotYet => self.game_dialog = Some(dialog),
            }
        }
        if let Some(mut dialog) = self.conflict_dialog.take() {
            match dialog.show(context) {
                Decision::Save => self.save_project(context, dialog.path, dialog.choices),
                Decision::Cancel => {}
                Decision::NotYet => self.conflict_dialog = Some(dialog),
            }
        }
        self.show_path_dialogs(context);
    }

    fn update_title(&mut self, context: &Context) {
        let Some(session) = self.document.as_ref().map(|document| &document.session) else { return };
        let saving = self
            .capture
            .as_ref()
            .map(|capture| format!("Saving, {}% (Escape cancels) – ", capture.percent_done()));
        let title = format!(
            "{}{}{} – tileprobe",
            saving.unwrap_or_default(),
            session.level().file.full_name(),
            if session.project().has_unsaved_edits() { "*" } else { "" }
        );
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub(super) fn run_pass(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let mut requests = Vec::new();
        let keys = self.take_input(&context);
        self.lay_out(ui, &mut requests);
        self.show_dialogs(&context);

        // Work that ends from here on has not been drawn, so it needs one more pass as much as work that goes on.
        let was_busy = self.is_busy();
        let has_requests = !requests.is_empty();
        for request in requests {
            match request {
                Request::Command(command) => self.apply(*command),
                Request::Action(action) => self.act(&context, action, keys),
                Request::Open(path) => self.open(&context, path, Options::default()),
                Request::Visit(visit) => self.visit(visit),
                Request::Restore(id) => self.restore(id),
                Request::DiscardUnsavedWork => self.discard_unsaved_work(),
                Request::SaveConstants(language) => {
                    self.ask_for_path(Purpose::ExportConstants(language), false)
                }
                Request::CopyConstants(language) => self.copy_constants(&context, language),
                Request::LocateMap(recording) => self.ask_for_path(Purpose::LocateMap(recording), false),
                Request::DesignJump(height_px, apex_time_s) => self.design_jump(height_px, apex_time_s),
            }
        }
        if !context.input(|input| input.pointer.any_down()) {
            self.apply(Command::EndEdit);
        }
        self.update_title(&context);
        self.back_up_open_work(&context);
        if has_requests
            || self.capture.is_some()
            || self.document.as_ref().is_some_and(|document| document.session.playback.is_playing())
        {
            context.request_repaint();
        } else if was_busy || self.loading.is_some() {
            // Often enough to take up a result promptly, and seldom enough to leave the cores to the work.
            context.request_repaint_after_secs(0.05);
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, window: &mut eframe::Frame) {
        self.run_pass(ui);
        if let Some(dialog) = &mut self.system_dialog {
            dialog.open_over(window, ui.ctx());
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.preferences.store(storage);
    }

    fn on_exit(&mut self) {
        self.shelve_open_work();
    }
}
