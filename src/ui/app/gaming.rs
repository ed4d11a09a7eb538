//! Starting, recording and stopping the user's own game.

use std::time::Duration;

use egui::Context;

use super::App;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::project::{
    GameChoices, GameCommand, GameRequest, Options, USUAL_PATIENCE, WorkId, found_program,
    frame_worth_seeing, level_of_the_scene_at,
};
use crate::session::Command;
use crate::source::Entrance;
use crate::source::{GoingBack, Source};
use crate::task::Progress;
use crate::ui::actions::Action;
use crate::ui::game::{OwnGame, Sequel};
use crate::ui::game_dialog::GameDialog;
use crate::ui::notices::Topic;
use crate::ui::pane::Pane;
use crate::ui::widgets::capitalized;

impl App {
    pub(super) fn ask_for_a_game(&mut self) {
        self.apply(Command::Pause);
        let engine = self.document.as_ref().map(|document| document.home.as_ref().map(|home| home.engine));
        self.game_dialog = engine.map(|engine| GameDialog::new(engine, self.last_game.as_ref()));
    }

    /// With the program that was last used or is found, or else asks where it is.
    pub(super) fn run_the_game(&mut self) {
        let last = self.running_game().filter(|last| matches!(last.command, GameCommand::Engine(_)));
        let home = self.document.as_ref().and_then(|document| document.home.as_ref());
        match (last, home.and_then(|home| found_program(home.engine))) {
            (Some(last), _) => self.start_game(last),
            (None, Some(program)) => self.run_with(program),
            (None, None) => self.ask_for_a_game(),
        }
    }

    pub(super) fn run_with(&mut self, program: String) {
        let choices = GameChoices { program: Some(program), ..GameChoices::default() };
        self.start_game(GameRequest::new(GameCommand::Engine(choices), USUAL_PATIENCE, Default::default()));
    }

    pub(super) fn record(&mut self, action: Action) {
        let Some(document) = &self.document else { return };
        let session = &document.session;
        if session.play_stage().is_some() {
            return;
        }
        let Some(project) = document.home.as_ref() else {
            return;
        };
        let by_hand =
            |scene| (Entrance { scene, is_by_hand: true, ..Entrance::default() }, Sequel::Record(None));
        self.wanted_start = Some(match action {
            Action::Record => by_hand(project.main_scene()),
            Action::RecordLevel => by_hand(None),
            _ if !session.source().abilities().has_its_own_world => return,
            _ => (session.entrance().clone(), Sequel::Record(Some(session.cursor()))),
        });
        self.apply(Command::Pause);
        self.run_the_game();
    }

    /// Unless the request has keys to play first, the game begins as it last did for this run.
    pub(super) fn start_game(&mut self, request: GameRequest) {
        let Some(document) = &self.document else { return };
        let last = document.session.entrance();
        let entrance = match &request.command {
            _ if !request.entrance.steps.is_empty() => Entrance {
                scene: request.entrance.scene.clone().or(last.scene.clone()),
                ..request.entrance.clone()
            },
            GameCommand::Engine(_) if document.game.is_none() || last.is_by_hand => last.clone(),
            _ => Entrance::default(),
        };
        let (entrance, sequel) = self.wanted_start.take().unwrap_or((entrance, Sequel::MeasureAndReplay));
        self.last_game = Some(request.clone());
        self.launch(request, entrance, sequel);
        self.view.reveal(Pane::Settings);
    }

    /// Only if it is running.
    pub(super) fn restart_game(&mut self, sequel: Sequel) {
        if let Some((request, document)) = self.running_game().zip(self.document.as_ref()) {
            self.launch(request, document.session.entrance().clone(), sequel);
        }
    }

    fn launch(&mut self, request: GameRequest, entrance: Entrance, sequel: Sequel) {
        let Some(document) =
            self.document.as_mut().filter(|document| document.session.play_stage().is_none())
        else {
            return;
        };
        let running = document.game.take().and_then(|game| game.running);
        document.game = Some(OwnGame::start(request, entrance, sequel, &document.session, running));
        self.notices.dismiss(Topic::Game);
    }

    pub(super) fn running_game(&self) -> Option<GameRequest> {
        Some(self.document.as_ref()?.game.as_ref()?.request.clone())
    }

    /// A person's play means nothing under our own engines, so its file is shown.
    pub(super) fn stop_game(&mut self, context: &Context) {
        let Some(document) = &mut self.document else { return };
        let session = &document.session;
        document.game = None;
        let recording = if session.entrance().is_by_hand { session.recording_path() } else { None };
        match recording.map(ToOwned::to_owned) {
            _ if session.source().abilities().going_back == GoingBack::Quickly => {}
            Some(path) => self.open(context, path, Options::default()),
            None => {
                let model = Source::model(session.level().drawn());
                self.apply(Command::PlayOn(model));
            }
        }
    }

    pub(super) fn poll_game(&mut self, context: &Context) {
        self.follow_the_scene(context);
        let Some(document) = &mut self.document else { return };
        let Some(game) = &mut document.game else { return };
        match game.poll() {
            Some(Ok((source, sequel))) => {
                if let Some(warning) = game.running.as_ref().and_then(|running| running.warning.as_ref()) {
                    self.notices.report(Topic::Game, warning);
                }
                self.notices.dismiss(Topic::Recording);
                let shown = &document.session.level().file;
                if shown.is_a_game && shown.underlay.is_none() {
                    self.view.camera = Default::default();
                }
                match sequel {
                    Sequel::Record(from) => self.begin_recording(source, from),
                    _ => self.apply(Command::PlayOn(source)),
                }
                self.watch_the_shown_level(context);
            }
            Some(Err(error)) => self.notices.post(Topic::Game, Severity::Error, capitalized(&error.message)),
            // It has not started, or a trace has taken its place.
            None if !game.is_busy()
                && document.session.source().abilities().going_back == GoingBack::Quickly =>
            {
                document.game = None
            }
            None => {}
        }
    }

    fn begin_recording(&mut self, source: Source, from: Option<usize>) {
        if from.is_none() {
            self.set_the_run_aside();
        }
        let Some(document) = &mut self.document else { return };
        let no_folder =
            || Diagnostic::new(Code::UnwritableFile, "there is no folder for your data to record into");
        let folder = self.plays.as_ref().zip(document.home.as_ref()).ok_or_else(no_folder);
        match folder.and_then(|(plays, project)| plays.new_file_for(&project.folder)) {
            Ok(path) => document.session.let_a_person_play(source, from, path),
            Err(error) => self.notices.report(Topic::Game, &error),
        }
        self.view.time = Default::default();
        self.view.tunes_from = 0;
        self.view.wishes = Default::default();
        self.view.camera = Default::default();
    }

    /// It stays among the unsaved work.
    fn set_the_run_aside(&mut self) {
        let has_a_run = self.document.as_ref().is_some_and(|document| document.session.timeline().last() > 0);
        if has_a_run
            && self.shelve_open_work()
            && let Some(document) = &mut self.document
        {
            document.work_id = WorkId::now();
        }
    }

    /// This goes on while the game's own window hides ours.
    pub(super) fn follow_a_person(&mut self, context: &Context) {
        let Some(document) =
            self.document.as_mut().filter(|document| document.session.play_stage().is_some())
        else {
            return;
        };
        context.request_repaint_after_secs(0.03);
        let session = &mut document.session;
        if let Err(error) = session.follow_the_person() {
            self.notices.post(Topic::Game, Severity::Error, capitalized(&error.message));
        }
        if session.play_stage().is_some() {
            return;
        }
        let frame = frame_worth_seeing(session.timeline(), session.episodes());
        let has_something_to_see =
            !session.episodes().is_empty() || session.timeline().marks().next().is_some();
        self.view.time.show_all(session);
        if has_something_to_see {
            self.view.reveal(Pane::Frame);
            self.apply(Command::Seek(frame));
        }
    }

    /// A person's play goes from scene to scene, and the art goes with the cursor. A sketch keeps its own scene on show.
    fn follow_the_scene(&mut self, context: &Context) {
        let Some(document) = &mut self.document else { return };
        let session = &mut document.session;
        let level = session.level();
        let is_free = session.entrance().is_by_hand && level.sketch.is_empty() && !session.is_behind();
        let facts =
            session.now().world.facts.as_ref().filter(|facts| is_free && !level.is_the_scene_of(facts));
        let Some(scene) = facts.map(|facts| facts.scene.clone()) else {
            return document.next_scene = Default::default();
        };
        if document.next_scene.key() != Some(&scene)
            && let Some(read) = level_of_the_scene_at(session.timeline(), session.cursor())
        {
            document.next_scene.ask(scene.clone(), |_| move |_: &Progress| read());
        }
        if document.next_scene.poll(Duration::ZERO)
            && document.next_scene.key() == Some(&scene)
            && let Some(Some(level)) = document.next_scene.value()
        {
            session.show_on(level.clone());
            self.view.forget_the_map();
            self.view.camera = Default::default();
            self.watch_the_shown_level(context);
        }
    }

    fn watch_the_shown_level(&mut self, context: &Context) {
        let Some(file) = self.document.as_ref().map(|document| document.session.level().file.clone()) else {
            return;
        };
        if let Some(list) = &mut self.levels {
            list.find(&file);
        }
        self.watch(context, &file);
    }
}
