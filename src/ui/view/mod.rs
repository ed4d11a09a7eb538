//! How the open level is being looked at. None of it changes a result.

mod camera;
mod pick;
mod selection;
mod time;

use crate::judge::Episode;
use crate::level::Matter;
use crate::level::rules::Role;
use std::collections::BTreeMap;
use std::collections::{BTreeSet, HashSet};

use glam::Vec2;

pub(super) use camera::{Camera, Lens};
pub(super) use pick::Pick;
pub(super) use selection::{DragDeed, MapDrag, Selection, Tool};
pub(super) use time::{TimeAxis, TimeView};

use super::checks::{CheckTab, Wishes};
use super::pane::Pane;
use crate::engine::Phase;
use crate::fit::TraceOptions;
use crate::geom::Aabb;
use crate::level::Level;
use crate::level::rules::{Origin, Rule, RuleEdit};
use crate::level::sketch::Brush;
use crate::physics::GlitchKind;
use crate::physics::settings::Setting;
use crate::search::hunt::Catch;

/// What a panel wants picked out on the map while the pointer is on it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Highlight {
    Rule(usize),
    Tile {
        tileset: usize,
        id: u32,
    },
    /// What this would change.
    Change(Box<RuleEdit>),
    Places(Vec<Aabb>),
}

/// The settings that the jump's figures are held against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Yardstick {
    #[default]
    LastChange,
    Saved,
    Pin(usize),
}

/// Keys that are being typed, and are not in the run yet.
#[derive(Default)]
pub(super) struct InputsDraft {
    pub frame: Option<(usize, String)>,
    pub script: Option<String>,
    pub fault: Option<String>,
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

/// The sheet on which what collides is confirmed.
#[derive(Default)]
pub(super) struct Confirming {
    pub matters: Vec<Matter>,
    /// By matter, the kinds that the user has put right.
    pub changed: BTreeMap<usize, Role>,
    pub hovered: Option<usize>,
    pub has_been_shown: bool,
}

#[derive(Default)]
pub(super) struct View {
    pub camera: Camera,
    pub time: TimeView,
    /// Layers whose visibility the user has turned around, by index and name.
    flipped_layers: Vec<(usize, String)>,
    pub shown_panes: BTreeSet<Pane>,
    /// To bring to the front in the next pass.
    reveals: Vec<Pane>,
    pub hides_panels: bool,
    pub map_area: Option<egui::Rect>,
    pub selection: Option<Selection>,
    /// The panes that have yet to scroll to it.
    behind_the_selection: BTreeSet<Pane>,
    pub tool: Tool,
    pub brush: Brush,
    pub drag: Option<MapDrag>,
    /// Something else has just been under the pointer, so a press now is not meant for the map.
    pub is_pointer_stray: bool,
    /// The same, as it was at the last press.
    pub is_press_stray: bool,
    pub ruler: Option<[Vec2; 2]>,
    pub tree_search: String,
    /// The rows of the tree that are not as they are by default, open or shut.
    pub toggled_rows: HashSet<egui::Id>,
    /// Its row has yet to be scrolled to.
    pub sought_setting: Option<&'static Setting>,
    pub inputs: InputsDraft,
    pub baseline: Yardstick,
    pub shows_quiet_phases: bool,
    /// Of the tileset view, over what fits.
    pub tile_zoom_steps: i32,
    /// As the panels asked in the last pass, and as they ask in this one. The map may be drawn before them.
    pub highlight: Option<Highlight>,
    pub next_highlight: Option<Highlight>,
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
    /// The rows of the table of layers and masks that the user has chosen.
    pub compared_filters: [Option<usize>; 2],
    pub rule_draft: Option<RuleDraft>,
    pub tileset: usize,
    /// The two ends of the run of tile ids that is selected in the tileset view.
    pub tile_selection: Option<(u32, u32)>,
    pub wishes: Wishes,
    pub confirming: Option<Confirming>,
    pub has_offered_to_confirm: bool,
    pub trace_options: TraceOptions,
    /// The last jump that was asked for, as tiles and seconds, with the gravity and jump speed that it gave.
    pub designed_jump: Option<([f32; 2], [f32; 2])>,
    /// Where the jump's arcs begin, once that has been dragged away from the player.
    pub arc_origin: Option<Vec2>,
    /// The frame from which a change of a game's own numbers is played.
    pub tunes_from: usize,
    pub tunable_search: String,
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
        self.next_highlight = None;
        self.selection = None;
        self.drag = None;
    }

    pub(super) fn reveal(&mut self, pane: Pane) {
        self.reveals.push(pane);
        self.shown_panes.insert(pane);
        self.hides_panels = false;
    }

    pub(super) fn take_reveals(&mut self) -> Vec<Pane> {
        std::mem::take(&mut self.reveals)
    }

    pub(super) fn has_reveals(&self) -> bool {
        !self.reveals.is_empty()
    }

    pub(super) fn is_showing(&self, pane: Pane) -> bool {
        self.shown_panes.contains(&pane)
    }

    /// Opens the tab, and begins its work.
    pub(super) fn ask_for(&mut self, tab: CheckTab) {
        self.open_check(tab);
        self.wishes.wants_reach |= tab == CheckTab::Reach;
        self.wishes.hunt_seed = self.wishes.hunt_seed.or((tab == CheckTab::Hunt).then_some(0));
    }

    pub(super) fn open_check(&mut self, tab: CheckTab) {
        self.wishes.tab = tab;
        self.reveal(Pane::Check);
    }

    /// Whether the map shows this check. A search stays on it behind other panes, so that a sketch can be held against it.
    pub(super) fn is_checking(&self, tab: CheckTab) -> bool {
        self.wishes.tab == tab && (tab != CheckTab::Problems || self.is_showing(Pane::Check))
    }

    pub(super) fn set_selection(&mut self, selection: Selection) {
        self.selection = Some(selection);
        self.fixture = None;
        self.behind_the_selection = [Pane::Level, Pane::Rules, Pane::Tiles].into();
    }

    /// Selects it, and brings the inspector to the front.
    pub(super) fn inspect(&mut self, selection: Selection) {
        self.set_selection(selection);
        if !self.hides_panels {
            self.reveal(Pane::Inspector);
        }
    }

    /// True once for each pane and selection.
    pub(super) fn catches_up(&mut self, pane: Pane) -> bool {
        self.behind_the_selection.remove(&pane)
    }

    pub(super) fn lists(&self, phase: &Phase) -> bool {
        self.shows_quiet_phases || !phase.is_quiet
    }

    /// Moves on from a phase that is folded away, or that this frame does not have.
    pub(super) fn settle_the_phase(&mut self, phases: &[Phase]) {
        if phases.is_empty() {
            return;
        }
        let Some(wanted) = self.phase else { return };
        let is_listed = |at: &usize| self.lists(&phases[*at]);
        self.phase = (wanted..phases.len()).find(is_listed).or((0..phases.len()).rfind(is_listed));
    }

    /// Zooms to where the glitch begins, and shows its frame.
    pub(super) fn explain(&mut self, episode: &Episode) {
        let motion = episode.glitch.motion;
        let [start, end] = [motion.from, motion.to].map(|corner| Aabb::from_min_size(corner, motion.size));
        self.camera.close_in_on(start.union(&end).grown(1.5 * motion.size.max_element()), episode.first);
        self.reveal(Pane::Frame);
    }

    pub(super) fn select_catch(&mut self, catch: &Catch) {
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
