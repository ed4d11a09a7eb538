//! What a panel is given, and what it may ask for.

use std::path::PathBuf;

use egui::{Button, Color32, Stroke, StrokeKind, Ui, vec2};

use super::actions::Action;
use super::document::Document;
use super::preferences::Preferences;
use super::view::{RightTab, View};
use super::visit::Visit;
use super::widgets::{capitalized, named, swatch_ground};
use crate::engine::{Engine, Profile};
use crate::level::Level;
use crate::level::rules::{Role, Rule, RuleEdit};
use crate::physics::Kind;
use crate::project::{Edit, Language, UnsavedWork, WorkId};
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
    pub requests: &'a mut Vec<Request>,
    /// This pass is saved as a picture, so controls and tooltips are left off the map.
    pub is_being_pictured: bool,
}

pub(super) enum Request {
    Command(Box<Command>),
    Action(Action),
    Open(PathBuf),
    Visit(Visit),
    Restore(WorkId),
    DiscardUnsavedWork,
    SaveConstants(Language),
    CopyConstants(Language),
    /// Of the recording at this path.
    LocateMap(PathBuf),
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
        self.view.select(catch);
        self.view.right_tab = RightTab::Frame;
        self.view.camera.close_in_on(catch.at);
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

    pub(super) fn menu_item(&mut self, ui: &mut Ui, action: Action, is_enabled: bool) {
        let shortcut = action.shortcut_text(ui.ctx());
        let response = ui.add_enabled(is_enabled, Button::new(action.label()).shortcut_text(shortcut));
        if named(response, egui::Role::Button, action.label()).on_hover_text(action.help()).clicked() {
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
                        ui.button(label).clicked()
                    });
                    if row.inner {
                        self.edit_rules(RuleEdit::Add(Rule { kind, heights: *heights, ..rule.clone() }));
                    }
                }
            }
        });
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
