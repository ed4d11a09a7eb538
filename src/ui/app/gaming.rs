//! Starting and stopping the user's own game.

use super::App;
use crate::diagnostic::Severity;
use crate::project::{GameCommand, GameRequest, GodotChoices, USUAL_PATIENCE, found_godot};
use crate::session::Command;
use crate::source::Source;
use crate::ui::game::OwnGame;
use crate::ui::game_dialog::GameDialog;
use crate::ui::notices::Topic;
use crate::ui::pane::Pane;
use crate::ui::widgets::capitalized;

impl App {
    pub(super) fn ask_for_a_game(&mut self) {
        self.apply(Command::Pause);
        let level = self.document.as_ref().map(|document| document.session.level());
        self.game_dialog = level.map(|level| GameDialog::new(level, self.last_game.as_ref()));
    }

    /// With the Godot that is found, or else asks where it is.
    pub(super) fn run_the_game(&mut self) {
        match found_godot() {
            Some(program) => self.run_with(program),
            None => self.ask_for_a_game(),
        }
    }

    pub(super) fn run_with(&mut self, program: String) {
        let choices = GodotChoices { program, ..GodotChoices::default() };
        self.start_game(GameRequest::new(GameCommand::Godot(choices), USUAL_PATIENCE, Default::default()));
    }

    pub(super) fn start_game(&mut self, request: GameRequest) {
        let Some(document) = &mut self.document else { return };
        let session = &document.session;
        document.game =
            Some(OwnGame::start(&request, session.level().clone(), session.now().overrides.clone()));
        self.last_game = Some(request);
        self.view.reveal(Pane::Settings);
        self.notices.dismiss(Topic::Game);
    }

    /// Only if it is running.
    pub(super) fn restart_game(&mut self) {
        if let Some(request) = self.running_game() {
            self.start_game(request);
        }
    }

    pub(super) fn running_game(&self) -> Option<GameRequest> {
        Some(self.document.as_ref()?.game.as_ref()?.request.clone())
    }

    pub(super) fn stop_game(&mut self) {
        let Some(document) = &mut self.document else { return };
        document.game = None;
        let model = Source::model(document.session.level().drawn());
        if document.session.source() != model {
            self.apply(Command::PlayOn(model));
        }
    }

    pub(super) fn poll_game(&mut self) {
        let Some(document) = &mut self.document else { return };
        let Some(game) = &mut document.game else { return };
        match game.poll() {
            Ok(Some(source)) => {
                if let Some(warning) =
                    game.running.as_ref().and_then(|running| running.measurement.warnings.first())
                {
                    self.notices.report(Topic::Game, warning);
                }
                self.notices.dismiss(Topic::Recording);
                self.apply(Command::PlayOn(source));
            }
            // A trace has taken its place.
            Ok(None) if game.progress().is_none() && document.session.source().stand_in().is_none() => {
                document.game = None
            }
            Ok(None) => {}
            Err(error) => {
                self.notices.post(Topic::Game, Severity::Error, capitalized(&error.message));
                self.stop_game();
            }
        }
    }
}
