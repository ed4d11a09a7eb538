//! The window's frame: take input, step, lay out the panels, then apply what they asked for.

mod acting;
mod gaming;
mod laying_out;
mod opening;
mod pictures;
mod saving;
mod shelving;
mod visiting;

use crate::diagnostic::Severity;
use crate::level::sketch::Sketch;
use crate::task::Job;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::{Context, Ui, ViewportCommand};

use self::opening::{FIRST_DEMO, Loading};
use super::capture::Capture;
use super::conflicts::{ConflictDialog, Decision};
use super::dialogs::{PathDialog, Purpose};
use super::dock::DockLayout;
use super::document::Document;
use super::follower::Follower;
use super::game::Sequel;
use super::game_dialog::GameDialog;
use super::gamepad::Gamepad;
use super::help::Help;
use super::keyboard::Keyboard;
use super::levels::LevelList;
use super::note_dialog::NoteDialog;
use super::notices::{Notices, Topic};
use super::palette::Palette;
use super::pane::Pane;
use super::pass::Request;
use super::preferences::Preferences;
use super::system_dialog::SystemDialog;
use super::text_editor::TextEditor;
use super::theme;
use super::view::View;
use super::watcher::Watcher;
use crate::jump::design_jump;
use crate::physics::Keys;
use crate::project::{GameRequest, USUAL_PATIENCE};
use crate::project::{Options, PlayFolder, Shelf, WorkId};
use crate::session::Command;
use crate::source::Entrance;

pub(super) struct App {
    /// `None` only until the first level has loaded.
    pub document: Option<Document>,
    pub view: View,
    /// `None` for a level that is on its own.
    pub levels: Option<LevelList>,
    pub preferences: Preferences,
    pub shelf: Shelf,
    /// Of the levels that were left in this sitting, by path, each with the work on the shelf that holds it too.
    left_sketches: BTreeMap<String, (WorkId, Arc<Sketch>)>,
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
    /// What the next game is started for, once the user has said where its program is.
    wanted_start: Option<(Entrance, Sequel)>,
    pub plays: Option<PlayFolder>,
    /// See [`Session::patience`](crate::session::Session::patience).
    pub patience: Duration,
    pub uses_system_dialogs: bool,
    keyboard: Keyboard,
    pub gamepad: Option<Gamepad>,
    pub capture: Option<Capture>,
    files_being_saved: Vec<Job<PathBuf>>,
    pub layout: DockLayout,
    /// All below the menu bar, in the last pass.
    dock_area: egui::Rect,
    help: Option<Help>,
    palette: Option<Palette>,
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
        let preferences = Preferences::load(storage);
        let mut app = Self {
            document: None,
            view: View::default(),
            levels: None,
            layout: DockLayout::restored(&preferences.layout),
            preferences,
            shelf,
            left_sketches: BTreeMap::new(),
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
            wanted_start: None,
            plays: None,
            patience: Duration::MAX,
            uses_system_dialogs: true,
            keyboard: Keyboard::default(),
            gamepad: None,
            capture: None,
            files_being_saved: Vec::new(),
            dock_area: egui::Rect::ZERO,
            help: None,
            palette: None,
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
        if matches!(command, Command::Tune { .. } | Command::Sketch { .. } | Command::Restart { .. }) {
            self.notices.dismiss(Topic::Recording);
        }
        if matches!(command, Command::Show { .. }) {
            self.view.time.fit_the_next_run();
        }
        let file = document.session.level().drawn().unsketched().file.clone();
        if let Err(error) = document.session.apply(command) {
            self.notices.report(Topic::Run, &error);
        }
        if !Arc::ptr_eq(&file, &document.session.level().drawn().unsketched().file) {
            self.view.forget_the_map();
        }
        self.view
            .selection
            .take_if(|selection| !selection.is_in(selection.level_in(document.session.level())));
        if self.view.tunes_from > document.session.timeline().last() {
            self.view.tunes_from = 0;
        }
        self.view.menu_pick.take_if(|pick| {
            pick.spots.iter().any(|spot| document.session.level().file.map.outline_of(*spot).is_none())
        });
    }

    /// Starts and takes up the work that the view asks for.
    fn update_work(&mut self, context: &Context) {
        let Some(document) = &mut self.document else { return };
        let is_dragging = context.dragged_id().is_some();
        if !document.is_starting_its_game() {
            document.checks.update(&document.session, &document.artwork, &mut self.view.wishes, is_dragging);
        }
        if let Some(list) = &mut self.levels {
            list.update(context, document.session.project(), &document.session.level().file);
        }
        document.follow(&self.view);
        let session = &document.session;
        let is_designing =
            self.view.is_showing(Pane::Jump) && !session.source().abilities().has_its_own_world;
        if is_designing {
            document.jump.measure(session.model_settings());
            document.jump.measure_before(session, self.view.baseline);
        }
        if self.view.ruler.is_some() {
            document.jump.measure_the_range(session);
        }
        document.jump.poll();
        let feet = self.view.arc_origin.unwrap_or(session.timeline().bodies(0)[0].bounds().bottom_center());
        document.jump.trace_arcs(session, is_designing.then_some(feet));
        if self.view.is_showing(Pane::Jump) && !is_dragging {
            document.game_jump.ask(session);
        }
        if let Some(command) = document.game_jump.poll(self.view.tunes_from) {
            self.apply(command);
        }
    }

    fn tell_the_remarks(&mut self) {
        let Some(session) = self.document.as_mut().map(|document| &mut document.session) else { return };
        if !session.remarks.is_empty() && !session.is_behind() {
            self.notices.post(
                Topic::Recording,
                Severity::Note,
                std::mem::take(&mut session.remarks).join(" "),
            );
        }
    }

    fn design_jump(&mut self, height_px: f32, apex_time_s: f32) {
        let Some(document) = &mut self.document else { return };
        if document.game.is_some() {
            return document.game_jump.wish_for([height_px, apex_time_s]);
        }
        let session = &document.session;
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
            || self.help.is_some()
            || self.palette.is_some()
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
        if self.is_showing_levels() || self.document.as_ref().is_some_and(Document::awaits_its_game) {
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
            self.poll_game(context);
            self.tell_the_remarks();
            self.await_the_files(Duration::ZERO);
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

    pub(super) fn is_busy(&self) -> bool {
        let is_surveying = self.levels.as_ref().is_some_and(|list| list.rows.progress().is_some());
        is_surveying
            || !self.files_being_saved.is_empty()
            || self.note_dialog.as_ref().is_some_and(NoteDialog::is_busy)
            || self.document.as_ref().is_some_and(Document::is_busy)
    }

    fn refresh_document(&mut self) {
        if let Some(document) = &mut self.document {
            document.refresh();
            self.view.settle_the_phase(&document.phases);
        }
    }

    fn show_dialogs(&mut self, context: &Context) {
        self.help.take_if(|help| !help.show(context));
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
                Decision::Cancel => self.wanted_start = None,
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
        let title = format!(
            "{}{} – tileprobe",
            session.level().file.full_name(),
            if session.project().has_unsaved_edits() || session.has_an_unsaved_sketch() { "*" } else { "" }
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
                Request::SearchTheLevel => self.search_the_level(),
                Request::Restore(id) => self.restore(id),
                Request::DiscardUnsavedWork => self.discard_unsaved_work(),
                Request::SaveConstants(language) => {
                    self.ask_for_path(Purpose::ExportConstants(language), false)
                }
                Request::CopyConstants(language) => self.copy_constants(&context, language),
                Request::LocateMap(recording) => self.ask_for_path(Purpose::LocateMap(recording), false),
                Request::Select(selection) => {
                    if self
                        .document
                        .as_ref()
                        .is_some_and(|document| selection.is_in(document.session.level()))
                    {
                        self.view.set_selection(selection);
                    }
                }
                Request::Edit(place) => {
                    if let Err(error) =
                        self.preferences.editor.clone().unwrap_or_else(TextEditor::usual).open(&place)
                    {
                        self.notices.report(Topic::Open, &error);
                    }
                }
                Request::DesignJump(height_px, apex_time_s) => self.design_jump(height_px, apex_time_s),
            }
        }
        if !context.input(|input| input.pointer.any_down()) {
            self.apply(Command::EndEdit);
        }
        self.update_title(&context);
        self.back_up_open_work(&context);
        let has_another_highlight = self.view.highlight != self.view.next_highlight;
        self.view.highlight = self.view.next_highlight.take();
        if has_requests
            || has_another_highlight
            || self.view.has_reveals()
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
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.follow_a_person(context);
    }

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
        self.preferences.layout = self.layout.stored();
        self.preferences.store(storage);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.await_the_files(Duration::MAX);
        self.shelve_open_work();
        if let Some(document) = &mut self.document {
            document.session.hang_up_on_the_person();
        }
    }
}
