//! How the open level is being looked at. None of it changes a result.

mod camera;
mod pick;
mod time;

use glam::Vec2;

pub(super) use camera::{Camera, Lens};
pub(super) use pick::{Pick, Picked};
pub(super) use time::{TimeAxis, TimeView};

use super::checks::{CheckTab, Wishes};
use crate::fit::TraceOptions;
use crate::geom::Aabb;
use crate::level::Level;
use crate::level::rules::{Origin, Rule};
use crate::physics::GlitchKind;
use crate::search::hunt::Catch;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum LeftTab {
    #[default]
    Layers,
    Rules,
    Tiles,
    Check,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum RightTab {
    #[default]
    Settings,
    Jump,
    Compare,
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

/// A mechanism that waits for the pointer to say where it goes.
pub(super) struct Gesture {
    pub rule: Rule,
    /// Where the thing is in the editor.
    pub drawn: Aabb,
    pub aim: Aim,
}

pub(super) enum Aim {
    /// Its corners so far.
    Path(Vec<Vec2>),
    Destination,
}

/// How the question about a map in doubt stands.
#[derive(Default)]
pub(super) struct Question {
    pub has_been_shown: bool,
    pub is_put_off: bool,
    /// The message of a doubt that the user has asked to answer.
    pub asked_for: Option<String>,
    /// The reading that the pointer is on.
    pub hovered: Option<usize>,
}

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
    pub gesture: Option<Gesture>,
    /// What was under the pointer when the map's menu opened.
    pub menu_pick: Option<Pick>,
    pub rule_draft: Option<RuleDraft>,
    pub tileset: usize,
    /// The two ends of the run of tile ids that is selected in the tileset view.
    pub tile_selection: Option<(u32, u32)>,
    pub wishes: Wishes,
    pub question: Question,
    pub trace_options: TraceOptions,
    /// The last jump that was asked for, as tiles and seconds, with the gravity and jump speed that it gave.
    pub designed_jump: Option<([f32; 2], [f32; 2])>,
    /// Where the pointer rests on the map, while the jump is being designed.
    pub arc_origin: Option<Vec2>,
    pub preset_name: String,
    /// For Unity's constants. `None` for one tile.
    pub pixels_per_unit: Option<f32>,
    /// The glitch whose pin and card are picked out.
    selected_catch: Option<(GlitchKind, Vec2)>,
    /// Its card has yet to be scrolled to.
    pub reveals_the_selected_catch: bool,
}

impl View {
    /// These point into the map, and would point astray in one that was saved anew.
    pub(super) fn forget_the_map(&mut self) {
        self.fixture = None;
        self.menu_pick = None;
        self.gesture = None;
        self.highlight = None;
    }

    pub(super) fn open_check(&mut self, tab: CheckTab) {
        self.left_tab = LeftTab::Check;
        self.wishes.tab = tab;
        self.hides_panels = false;
    }

    /// Whether the map shows this check, and a click on the map is for it.
    pub(super) fn is_checking(&self, tab: CheckTab) -> bool {
        (self.left_tab, self.wishes.tab) == (LeftTab::Check, tab)
    }

    pub(super) fn select(&mut self, catch: &Catch) {
        self.selected_catch = Some((catch.kind, catch.at));
        self.reveals_the_selected_catch = true;
    }

    pub(super) fn has_selected(&self, catch: &Catch) -> bool {
        self.selected_catch == Some((catch.kind, catch.at))
    }

    /// Brings a place into view, and rings it.
    pub(super) fn point_at(&mut self, at: Vec2) {
        self.camera.look_at(at);
        self.pin = Some(at);
    }

    pub(super) fn shows_layer(&self, level: &Level, index: usize) -> bool {
        let layer = &level.file.map.layers[index];
        layer.visible != self.flipped_layers.iter().any(|(at, name)| *at == index && *name == layer.name)
    }

    pub(super) fn toggle_layer(&mut self, level: &Level, index: usize) {
        let entry = (index, level.file.map.layers[index].name.clone());
        match self.flipped_layers.iter().position(|old| *old == entry) {
            Some(at) => {
                self.flipped_layers.remove(at);
            }
            None => self.flipped_layers.push(entry),
        }
    }
}
