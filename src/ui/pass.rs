//! What a panel is given, and what it may ask for.

use super::view::Confirming;
use crate::geom::Aabb;
use crate::import::FilePlace;
use crate::judge::Cure;
use crate::level::sketch::{Brush, Sketch};
use crate::map::Spot;
use crate::sim::Take;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Color32, Stroke, StrokeKind, Ui, vec2};

use super::actions::Action;
use super::document::Document;
use super::preferences::Preferences;
use super::view::{Highlight, Selection, Tool, View};
use super::visit::Visit;
use super::widgets::{capitalized, named, prose, swatch_ground};
use crate::engine::{Engine, Profile};
use crate::level::Level;
use crate::level::rules::{Role, Rule, RuleEdit};
use crate::physics::Kind;
use crate::project::{Edit, Language, PlayFolder, UnsavedWork, WorkId};
use crate::scene::Weight;
use crate::search::hunt::Catch;
use crate::session::{Command, Session};

/// Panels change nothing but the view. egui may run a pass twice, so everything else waits for the pass to end.
pub(super) struct Pass<'a> {
    pub document: &'a Document,
    pub view: &'a mut View,
    pub preferences: &'a mut Preferences,
    /// What can be restored, the newest first.
    pub unsaved: &'a [(&'a WorkId, &'a UnsavedWork)],
    pub plays: Option<&'a PlayFolder>,
    pub requests: &'a mut Vec<Request>,
    /// Whether the level is one of a project's.
    pub has_neighbours: bool,
    /// This pass is saved as a picture, so controls and tooltips are left off the map.
    pub is_being_pictured: bool,
}

pub(super) enum Request {
    Command(Box<Command>),
    Action(Action),
    Open(PathBuf),
    Visit(Visit),
    /// The one that a person's play is in at the cursor.
    SearchTheLevel,
    Restore(WorkId),
    DiscardUnsavedWork,
    SaveConstants(Language),
    CopyConstants(Language),
    /// Of the recording at this path.
    LocateMap(PathBuf),
    /// What an earlier request is about to make.
    Select(Selection),
    /// In the user's editor.
    Edit(FilePlace),
    /// A height in pixels and a time to the apex.
    DesignJump(f32, f32),
}

impl<'a> Pass<'a> {
    pub(super) fn session(&self) -> &'a Session {
        &self.document.session
    }

    pub(super) fn level(&self) -> &'a Level {
        self.document.session.level()
    }

    /// What is sketched on. Its layers are the first of the level's.
    pub(super) fn drawn_level(&self) -> &'a Arc<Level> {
        self.document.session.level().drawn()
    }

    /// The engine of ours that the user's keys are played in.
    pub(super) fn engine(&self) -> Option<&'static Profile> {
        let session = self.session();
        session.source().engine(&session.now().world.settings).map(Engine::profile)
    }

    pub(super) fn send(&mut self, command: Command) {
        self.requests.push(Request::Command(Box::new(command)));
    }

    pub(super) fn act(&mut self, action: Action) {
        self.requests.push(Request::Action(action));
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.send(Command::Edit(edit));
    }

    /// Opens a catch of the hunt on its failing frame, with a little of what follows.
    pub(super) fn open_catch(&mut self, catch: &Catch) {
        let mut take = catch.take.clone();
        let cursor = catch.take.script.frames();
        if let Some(input) = catch.take.script.inputs().last() {
            take.script.push(20, input);
        }
        self.send(Command::Show { take, cursor, note: String::new() });
        self.view.select_catch(catch);
        let around =
            Aabb::new(catch.at, catch.at).grown(3.0 * self.session().now().world.settings.body_height);
        self.view.camera.close_in_on(around, cursor);
    }

    pub(super) fn apply(&mut self, cure: &Cure) {
        self.send(match cure.tuning.clone() {
            Some((name, value)) => Command::Tune { changes: vec![(name, Some(value))], from: 0 },
            None => Command::ReplayWith(cure.overrides.clone()),
        });
    }

    /// The user's own run stays in view behind it.
    pub(super) fn show_route(&mut self, take: &Take, note: String) {
        self.send(Command::Show { take: take.clone(), cursor: usize::MAX, note });
    }

    /// Inspects it, and brings it into view.
    pub(super) fn go_to(&mut self, selection: Selection) {
        let level = self.level();
        if !selection.is_in(level) {
            return;
        }
        let of_the_game = match (&selection, &self.session().now().world.facts) {
            (Selection::Thing(label), Some(facts)) => {
                facts.world.things().chain(facts.world.player()).find(|thing| thing.label() == *label)
            }
            _ => None,
        };
        if let Some(bounds) = of_the_game.map(|thing| thing.bounds).or_else(|| selection.bounds(level)) {
            self.view.camera.look_at(bounds.center());
        }
        self.view.inspect(selection);
    }

    pub(super) fn can_sketch(&self) -> bool {
        self.session().source().abilities().takes_a_sketch && self.session().play_stage().is_none()
    }

    /// Whether the frames are a game's, or are about to be.
    pub(super) fn shows_a_game(&self) -> bool {
        self.document.game.is_some() || self.session().shows_a_recording()
    }

    pub(super) fn sketch(&mut self, name: impl Into<String>, sketch: impl Into<Arc<Sketch>>) {
        let sketch = sketch.into();
        if sketch != self.level().sketch {
            self.view.camera.hold_at(self.session().cursor());
            self.send(Command::Sketch { sketch, name: name.into() });
        }
    }

    /// `level` may be as it was when a drag began.
    pub(super) fn place_object(&mut self, verb: &str, level: &Level, spot: Spot, bounds: Option<Aabb>) {
        self.sketch(
            format!("{verb} {}", level.object_in_words(spot)),
            level.with_object_placed(spot, bounds),
        );
    }

    pub(super) fn is_enabled(&self, action: Action) -> bool {
        let session = self.session();
        let is_recording = session.play_stage().is_some();
        let is_starting = self.document.game.as_ref().is_some_and(|game| game.progress().is_some());
        let can_record = self.document.home.is_some() && !is_recording && !is_starting;
        match action {
            Action::StopRecording => is_recording,
            Action::Record | Action::RecordLevel => can_record,
            Action::TakeOver => can_record && self.shows_a_game(),
            Action::RunGame | Action::PlayOwnGame | Action::RestartGame | Action::StopGame
                if is_recording =>
            {
                false
            }
            Action::CopyPatch | Action::SavePatch => {
                !session.source().tunables().is_empty() && !session.tuning_at(usize::MAX).is_empty()
            }
            Action::Undo => session.can_undo(),
            Action::Redo => session.can_redo(),
            Action::Pin => session.can_pin(),
            Action::RunGame => self.document.home.is_some(),
            Action::PlayOwnGame => self.level().file.is_on_disk(),
            Action::RestartGame | Action::StopGame => self.document.game.is_some(),
            Action::ShowLevels => self.has_neighbours || self.level().file.is_on_disk(),
            Action::NextLevel | Action::PreviousLevel => self.has_neighbours,
            Action::ExportBodies => self.engine().is_some_and(|engine| engine.has_fixtures),
            Action::ClearSketch | Action::CopySketch => !self.document.sketch_entries.is_empty(),
            Action::Delete => self.can_sketch() && self.view.selection.is_some(),
            _ => self.can_sketch() || !action.tool().is_some_and(Tool::sketches),
        }
    }

    /// Undo and redo say what they would take back or do again.
    pub(super) fn label_of(&self, action: Action) -> String {
        let history = self.session().history();
        let change = match action {
            Action::Undo => history.done().next_back(),
            Action::Redo => history.undone().next(),
            _ => None,
        };
        change.map_or_else(
            || action.label().to_owned(),
            |change| format!("{}: {}", action.label(), prose(change)),
        )
    }

    pub(super) fn confirm_collision(&mut self) {
        let matters = self.drawn_level().unsketched().matters();
        self.view.confirming = Some(Confirming { matters, ..Confirming::default() });
    }

    pub(super) fn edit_rules(&mut self, edit: RuleEdit) {
        self.edit(Edit::Rules(Box::new(edit)));
    }
}

impl Pass<'_> {
    /// A toolbar button whose text is the icon, or the action's label when there is none.
    pub(super) fn action_button(
        &mut self,
        ui: &mut Ui,
        action: Action,
        icon: Option<&str>,
        is_selected: bool,
    ) {
        let button =
            Button::new(icon.unwrap_or(action.label())).selected(is_selected).min_size(vec2(26.0, 20.0));
        let tip = format!("{}    {}\n{}", action.label(), action.shortcut_text(ui.ctx()), action.help());
        if named(ui.add(button), egui::Role::Button, action.label()).on_hover_text(tip).clicked() {
            self.act(action);
        }
    }

    pub(super) fn menu_item(&mut self, ui: &mut Ui, action: Action) {
        let label = self.label_of(action);
        let button = Button::new(&label).shortcut_text(action.shortcut_text(ui.ctx()));
        let response = ui.add_enabled(self.is_enabled(action), button);
        if named(response, egui::Role::Button, &label).on_hover_text(action.help()).clicked() {
            self.act(action);
        }
    }

    /// A submenu of kinds. Choosing one adds `rule` with that kind, ahead of every other rule.
    pub(super) fn kind_menu(&mut self, ui: &mut Ui, title: &str, rule: &Rule) {
        ui.menu_button(title, |ui| {
            for kind in Role::ALL.into_iter().filter(|role| *role != Role::NotSolid) {
                let choices: &[(&str, Option<[f32; 2]>)] = match kind {
                    Role::Slope => {
                        &[("Slope, rising", Some([0.0, 1.0])), ("Slope, falling", Some([1.0, 0.0]))]
                    }
                    _ => &[("", None)],
                };
                for (label, heights) in choices {
                    let label = if label.is_empty() { capitalized(kind.word()) } else { (*label).to_owned() };
                    let row = ui.horizontal(|ui| {
                        self.kind_swatch(ui, kind.kind());
                        ui.button(label)
                    });
                    let edit = RuleEdit::Add(Rule { kind, heights: *heights, ..rule.clone() });
                    if row.inner.clicked() {
                        self.edit_rules(edit);
                    } else if row.inner.hovered() {
                        self.view.next_highlight = Some(Highlight::Change(Box::new(edit)));
                    }
                }
            }
        });
    }

    /// Gives the one that is clicked.
    pub(super) fn brush_list(&self, ui: &mut Ui, now: Option<Brush>) -> Option<Brush> {
        let mut chosen = None;
        for brush in Brush::ALL {
            ui.horizontal(|ui| {
                self.kind_swatch(ui, Some(brush.kind()));
                if ui.selectable_label(now == Some(brush), capitalized(brush.word())).clicked() {
                    chosen = Some(brush);
                }
            });
        }
        chosen
    }

    pub(super) fn kind_swatch(&self, ui: &mut Ui, kind: Option<Kind>) {
        let rect = swatch_ground(ui);
        match kind {
            Some(kind) => self.document.textures.paint_kind(ui.painter(), rect, kind, Weight::Bold),
            None => {
                ui.painter().rect_stroke(rect, 2.0, Stroke::new(1.0, Color32::GRAY), StrokeKind::Inside);
            }
        }
    }
}
