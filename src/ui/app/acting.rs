//! What each menu item and shortcut does.

use crate::ui::dock::DockLayout;
use crate::ui::game::Sequel;
use crate::ui::help::Help;
use crate::ui::palette::Palette;
use crate::ui::view::{Selection, Tool};
use crate::ui::widgets::capitalized;
use egui::{Context, ViewportCommand};
use std::sync::Arc;

use super::App;
use crate::physics::Keys;
use crate::scene::MapStyle;
use crate::session::{Command, Direction};
use crate::ui::actions::Action;
use crate::ui::checks::CheckTab;
use crate::ui::dialogs::Purpose;
use crate::ui::note_dialog::NoteDialog;
use crate::ui::notices::Topic;
use crate::ui::pane::Pane;

impl App {
    pub(in crate::ui) fn act(&mut self, context: &Context, action: Action, keys: Keys) {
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
                | Action::ShowManual
                | Action::ShowVersion
                | Action::ShowPalette
                | Action::Quit
        );
        if !is_about_the_project {
            self.show_levels(false);
        }
        match action {
            Action::ShowLevels => self.toggle_levels(context),
            Action::RunGame => self.run_the_game(),
            Action::PlayOwnGame => self.ask_for_a_game(),
            Action::RestartGame => self.restart_game(Sequel::MeasureAndReplay),
            Action::StopGame => self.stop_game(context),
            Action::Record | Action::RecordLevel | Action::TakeOver => self.record(action),
            Action::StopRecording => {
                if let Some(document) = &mut self.document {
                    document.session.end_the_persons_play();
                }
            }
            Action::CopyPatch => self.copy_the_patch(context),
            Action::SavePatch => self.ask_for_path(Purpose::SavePatch, false),
            Action::SaveTest => self.ask_for_path(Purpose::SaveTest, false),
            Action::NextLevel => self.visit_neighbour(1),
            Action::PreviousLevel => self.visit_neighbour(-1),
            Action::OpenFolder => self.ask_for_path(Purpose::OpenFolder, false),
            Action::Open | Action::OpenPath => self.ask_for_path(Purpose::Open, action == Action::OpenPath),
            Action::OpenTrace => self.ask_for_path(Purpose::OpenTrace, false),
            Action::ShowProblems => self.view.open_check(CheckTab::Problems),
            Action::ShowReach | Action::UseRoute => {
                self.view.open_check(CheckTab::Reach);
                self.view.tool = Tool::Route;
                if !std::mem::replace(&mut self.view.wishes.wants_reach, true) || action == Action::ShowReach
                {
                    self.view.camera.fit_map(0.0);
                }
            }
            _ if let Some(tool) = action.tool() => self.view.tool = tool,
            Action::Deselect if self.view.gesture.is_some() || self.view.drag.is_some() => {}
            Action::Deselect => {
                self.view.selection = None;
                self.view.fixture = None;
                self.view.ruler = None;
                self.view.tool = Tool::Select;
            }
            Action::CopySketch => {
                let entries = self.document.iter().flat_map(|document| &document.sketch_entries);
                context.copy_text(entries.map(|entry| capitalized(&entry.words) + "\n").collect());
                self.notices.mention(Topic::Save, "Copied the sketch as a list.");
            }
            Action::ShowHistory => self.view.reveal(Pane::History),
            Action::ShowPalette => self.palette = Some(Palette::default()),
            Action::ResetLayout => {
                self.layout = DockLayout::default();
                self.view.hides_panels = false;
                self.view.time.is_enlarged = false;
            }
            Action::ShowHunt => {
                self.view.open_check(CheckTab::Hunt);
                self.view.wishes.hunt_seed.get_or_insert(0);
                self.view.camera.fit_map(0.0);
            }
            Action::ShowJump => {
                self.view.reveal(Pane::Jump);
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
                self.note_dialog = self.document.as_ref().map(|document| NoteDialog::new(&document.session));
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
                self.view.reveal(Pane::Timeline);
            }
            Action::ExportFrames => self.ask_for_path(Purpose::ExportFrames, false),
            Action::ExportBodies => self.ask_for_path(Purpose::ExportBodies, false),
            Action::Quit => context.send_viewport_cmd(ViewportCommand::Close),
            Action::Follow => self.view.camera.toggle_following(),
            Action::Fit => self.view.camera.fit_map(0.0),
            Action::TogglePanels => self.view.hides_panels ^= true,
            Action::ShowKeys | Action::ShowManual | Action::ShowVersion => {
                // The same key closes the list, so this press must not reach it.
                context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::F1));
                self.help = Some(Help::opened_by(action));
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
            Action::Mark => Command::Mark,
            Action::RealTime => Command::UseRealTime(!session.playback.uses_real_time),
            Action::ClearSketch => {
                Command::Sketch { sketch: Arc::default(), name: "Clear the sketch".to_owned() }
            }
            Action::Delete => {
                let level = session.level().drawn();
                let (name, sketch) = match *view.selection.as_ref()? {
                    Selection::Cells { layer, area } => {
                        ("Erase cells".to_owned(), level.with_cells_painted(layer, area.cells(), None))
                    }
                    Selection::Object(spot) if !level.is_the_spawn(spot) => (
                        format!("Remove {}", level.object_in_words(spot)),
                        level.with_object_placed(spot, None),
                    ),
                    _ => return None,
                };
                view.selection = None;
                view.camera.hold_at(cursor);
                Command::Sketch { sketch: Arc::new(sketch), name }
            }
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
                view.explain(episode);
                Command::Seek(episode.first)
            }
            Action::NextPhase | Action::PreviousPhase => {
                view.reveal(Pane::Frame);
                let is_listed = |at: &usize| view.lists(&document.phases[*at]);
                let count = document.phases.len();
                // Past either end of a frame, go on into its neighbour.
                let (phase, command) = match (view.phase, action) {
                    (None, _) => (0, Command::Pause),
                    (Some(phase), Action::NextPhase) => {
                        match (phase.saturating_add(1)..count).find(is_listed) {
                            Some(next) => (next, Command::Pause),
                            None => (0, Command::Step(keys)),
                        }
                    }
                    (Some(phase), _) => match (0..phase.min(count)).rfind(is_listed) {
                        Some(last) => (last, Command::Pause),
                        None => (usize::MAX, Command::Seek(cursor.saturating_sub(1))),
                    },
                };
                view.phase = Some(phase);
                command
            }
            _ => return None,
        })
    }
}
