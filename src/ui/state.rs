//! What a panel is given, and what it may ask for.

use std::path::PathBuf;

use glam::Vec2;

use super::actions::Action;
use super::document::Document;
use super::map::{Camera, Pick};
use super::preferences::Preferences;
use super::timeline::TimeView;
use crate::level::Level;
use crate::level::rules::{Origin, Rule, Rulebook};
use crate::session::{Command, Session};

/// Panels change nothing but the view. egui may run a pass twice, so everything else waits for the pass to end.
pub(super) struct Pass<'a> {
    pub document: &'a Document,
    pub view: &'a mut View,
    pub preferences: &'a mut Preferences,
    pub requests: &'a mut Vec<Request>,
}

pub(super) enum Request {
    Command(Command),
    Action(Action),
    Open(PathBuf),
    /// An index into the unsaved work.
    Restore(usize),
}

impl<'a> Pass<'a> {
    pub(super) fn session(&self) -> &'a Session {
        &self.document.session
    }

    pub(super) fn level(&self) -> &'a Level {
        self.document.session.level()
    }

    pub(super) fn send(&mut self, command: Command) {
        self.requests.push(Request::Command(command));
    }

    pub(super) fn act(&mut self, action: Action) {
        self.requests.push(Request::Action(action));
    }

    pub(super) fn edit_rules(&mut self, edit: impl FnOnce(&mut Rulebook)) {
        let mut rulebook = self.level().config.rulebook.clone();
        edit(&mut rulebook);
        self.send(Command::SetRulebook(rulebook));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum LeftTab {
    #[default]
    Layers,
    Rules,
    Tiles,
    Problems,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum RightTab {
    #[default]
    Settings,
    Inspector,
    Frame,
}

/// What a panel wants picked out on the map while the pointer is on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Highlight {
    Rule(usize),
    Tile { tileset: usize, id: u32 },
}

pub(super) struct RuleDraft {
    /// `None` for a new rule.
    pub origin: Option<Origin>,
    pub rule: Rule,
    /// The ids as typed, which may not parse yet.
    pub ids: String,
}

/// How the open level is being looked at. None of it changes a result.
#[derive(Default)]
pub(super) struct View {
    pub camera: Camera,
    pub time: TimeView,
    /// Layers whose visibility the user has turned around, by index and name.
    flipped_layers: Vec<(usize, String)>,
    pub left_tab: LeftTab,
    pub right_tab: RightTab,
    pub hides_panels: bool,
    pub highlight: Option<Highlight>,
    /// A place that a problem pointed to.
    pub pin: Option<Vec2>,
    /// The phase of the frame that is being stepped through.
    pub phase: Option<usize>,
    /// A planned body and one of its fixtures.
    pub fixture: Option<(usize, usize)>,
    pub is_holding_body: bool,
    /// The next drag on the map draws the breakpoint region.
    pub is_drawing_region: bool,
    /// What was under the pointer when the map's menu opened.
    pub menu_pick: Option<Pick>,
    pub rule_draft: Option<RuleDraft>,
    pub tileset: usize,
    /// The two ends of the run of tile ids that is selected in the tileset view.
    pub tile_selection: Option<(u32, u32)>,
}

impl View {
    pub(super) fn shows_layer(&self, level: &Level, index: usize) -> bool {
        let layer = &level.file.map.layers[index];
        layer.visible != self.flipped_layers.iter().any(|(at, name)| *at == index && *name == layer.name)
    }

    pub(super) fn toggle_layer(&mut self, level: &Level, index: usize) {
        let entry = (index, level.file.map.layers[index].name.clone());
        match self.flipped_layers.iter().position(|old| *old == entry) {
            Some(at) => drop(self.flipped_layers.remove(at)),
            None => self.flipped_layers.push(entry),
        }
    }
}
