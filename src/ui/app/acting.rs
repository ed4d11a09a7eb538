//! What each menu item and shortcut does.

use egui::{Context, ViewportCommand};

use super::App;
use crate::physics::Keys;
use crate::scene::MapStyle;
use crate::session::{Command, Direction};
use crate::ui::actions::Action;
use crate::ui::checks::CheckTab;
use crate::ui::dialogs::Purpose;
use crate::ui::note_dialog::NoteDialog;
use crate::ui::notices::Topic;
use crate::ui::view::RightTab;

impl App {
    pub(super) fn act(&mut self, context: &Context, action: Action, keys: Keys) {
        let is_about_the_project = matches!(
            action,
            Action::Open
                | Action::OpenFolder
                | Action::OpenPath
                | Action::SaveSettings
                | Action::Undo
                | Action::Redo
                | Action::ShowLevels
                | Action::ShowKeys
                | Action::Quit
        );
        if !is_about_the_project {
            self.show_levels(false);
        }
        match action {
            Action::ShowLevels => self.toggle_levels(context),
            Action::RunGame => self.run_the_game(),
            Action::PlayOwnGame => self.ask_for_a_game(),
            Action::RestartGame => self.restart_game(),
            Action::StopGame => self.stop_game(),
            Action::NextLevel => self.visit_neighbour(1),
            Action::PreviousLevel => self.visit_neighbour(-1),
            Action::OpenFolder => self.ask_for_path(Purpose::OpenFolder, false),
            Action::Open | Action::OpenPath => self.ask_for_path(Purpose::Open, action == Action::OpenPath),
            Action::OpenTrace => self.ask_for_path(Purpose::OpenTrace, false),
            Action::ShowProblems => self.view.open_check(CheckTab::Problems),
            Action::ShowReach => {
                self.view.open_check(CheckTab::Reach);
                self.view.wishes.wants_reach = true;
                self.view.camera.fit_map();
            }
            Action::ShowHunt => {
                self.view.open_check(CheckTab::Hunt);
                self.view.wishes.hunt_seed.get_or_insert(0);
                self.view.camera.fit_map();
            }
            Action::ShowJump => {
                self.view.right_tab = RightTab::Jump;
                self.view.hides_panels = false;
            }
            Action::SaveSettings => {
                match self.document.as_ref().and_then(|document| document.session.project().path()) {
                    Some(path) => self.save_project(context, path, Vec::new()),
                    None => self.ask_for_path(Purpose::SaveSettings, false),
                }
            }
            Action::SaveRecording => self.ask_for_path(Purpose::SaveRecording, false),
            Action::SaveBundle => {
                self.apply(Command::Pause);
                match self.document.as_ref().map(|document| NoteDialog::new(&document.session)).transpose() {
                    Ok(dialog) => self.note_dialog = dialog,
                    Err(error) => self.notices.report(Topic::Save, &error),
                }
            }
            Action::SavePicture | Action::SaveAnimation => {
                self.apply(Command::Pause);
                let purpose =
                    if action == Action::SavePicture { Purpose::SavePicture } else { Purpose::SaveAnimation };
                self.ask_for_path(purpose, false);
            }
            Action::NextStyle => {
                self.preferences.map_style = match self.preferences.map_style {
                    MapStyle::Art => MapStyle::Dimmed,
                    MapStyle::Dimmed => MapStyle::Collision,
                    MapStyle::Collision => MapStyle::Art,
                };
            }
            Action::EnlargePlots => {
                self.view.time.is_enlarged ^= true;
                self.view.hides_panels = false;
            }
            Action::ExportFrames => self.ask_for_path(Purpose::ExportFrames, false),
            Action::ExportBodies => self.ask_for_path(Purpose::ExportBodies, false),
            Action::Quit => context.send_viewport_cmd(ViewportCommand::Close),
            Action::Follow => self.view.camera.toggle_following(),
            Action::Fit => self.view.camera.fit_map(),
            Action::TogglePanels => self.view.hides_panels ^= true,
            Action::ShowKeys => {
                // The same key closes the list, so this press must not reach it.
                context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::F1));
                self.shows_keys = true;
            }
            _ => {
                if let Some(command) = self.command_for(action, keys) {
                    self.apply(command);
                }
            }
        }
    }

    fn command_for(&mut self, action: Action, keys: Keys) -> Option<Command> {
        let document = self.document.as_ref()?;
        let session = &document.session;
        let view = &mut self.view;
        let cursor = session.cursor();
        Some(match action {
            Action::Pin => Command::Pin,
            Action::Undo => Command::Undo,
            Action::Redo => Command::Redo,
            Action::PlayPause if session.playback.is_playing() => Command::Pause,
            Action::PlayPause => Command::Play(Direction::Forwards),
            Action::PlayBackwards if session.playback.direction == Some(Direction::Backwards) => {
                Command::Pause
            }
            Action::PlayBackwards => Command::Play(Direction::Backwards),
            Action::Step => Command::Step(keys),
            Action::StepBack => Command::Seek(cursor.saturating_sub(1)),
            Action::GoToStart => Command::Seek(0),
            Action::GoToEnd => Command::Seek(usize::MAX),
            Action::Restart | Action::RestartAtSpawn => {
                Command::Restart { at_spawn: action == Action::RestartAtSpawn }
            }
            Action::Hitch => Command::Hitch(keys),
            Action::NextMarker => {
                Command::Seek(view.time.marked_frames(session).filter(|frame| *frame > cursor).min()?)
            }
            Action::PreviousMarker => {
                Command::Seek(view.time.marked_frames(session).filter(|frame| *frame < cursor).max()?)
            }
            Action::NextGlitch => {
                let episode = session
                    .episodes()
                    .iter()
                    .find(|episode| episode.first > cursor)
                    .or(session.episodes().first())?;
                view.right_tab = RightTab::Frame;
                Command::Seek(episode.first)
            }
            Action::NextPhase | Action::PreviousPhase => {
                view.right_tab = RightTab::Frame;
                // Past either end of a frame, go on into its neighbour.
                let (phase, command) = match (
                    view.phase.map(|phase| phase.min(document.phases.len().saturating_sub(1))),
                    action,
                ) {
                    (None, _) => (0, Command::Pause),
                    (Some(phase), Action::NextPhase) if phase + 1 < document.phases.len() => {
                        (phase + 1, Command::Pause)
                    }
                    (Some(_), Action::NextPhase) => (0, Command::Step(keys)),
                    (Some(0), _) => (usize::MAX, Command::Seek(cursor.saturating_sub(1))),
                    (Some(phase), _) => (phase - 1, Command::Pause),
                };
                view.phase = Some(phase);
                command
            }
            _ => return None,
        })
    }
}
