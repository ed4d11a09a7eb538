//! The panes in their tabs, which the user can drag, split and collapse.

mod layout;

use egui::{Color32, CursorIcon, Stroke, Ui, UiBuilder, Visuals, WidgetText, vec2};
use egui_tiles::{Behavior, EditAction, SimplificationOptions, TabState, Tabs, TileId, Tiles, UiResponse};

pub(super) use layout::DockLayout;

use super::pane::Pane;
use super::pass::Pass;
use super::{map, panels, timeline, widgets};

struct Dock<'p, 'a> {
    pass: &'p mut Pass<'a>,
    map: Option<TileId>,
    to_hide: Option<TileId>,
    has_dropped: bool,
}

pub(super) fn show(ui: &mut Ui, layout: &mut DockLayout, pass: &mut Pass<'_>) {
    layout.fitted_to(ui.available_size());
    for pane in pass.view.take_reveals() {
        layout.reveal(pane);
    }
    layout.enlarge_the_timeline(pass.view.time.is_enlarged);
    if pass.view.hides_panels {
        pass.view.shown_panes = [Pane::Map].into();
        return map::show(ui, pass);
    }
    pass.view.shown_panes = layout.shown();
    let tree = layout.fitted_to(ui.available_size());
    let mut dock = Dock { pass, map: tree.tiles.find_pane(&Pane::Map), to_hide: None, has_dropped: false };
    tree.ui(&mut dock, ui);
    if let Some(tile) = dock.to_hide {
        tree.set_visible(tile, false);
    }
    if dock.has_dropped {
        layout.make_room_after_a_drop();
    }
    if layout.shown() != pass.view.shown_panes {
        ui.ctx().request_repaint();
    }
}

impl Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        if *pane == Pane::Map {
            map::show(ui, self.pass);
            return UiResponse::None;
        }
        // Nothing that a pane holds can make it larger.
        let mut inside = ui.new_child(UiBuilder::new().max_rect(ui.max_rect().shrink2(vec2(8.0, 5.0))));
        inside.shrink_clip_rect(ui.max_rect());
        match pane {
            Pane::Timeline => timeline::show(&mut inside, self.pass),
            _ => panels::show(&mut inside, self.pass, *pane),
        }
        UiResponse::None
    }

    fn on_edit(&mut self, action: EditAction) {
        self.has_dropped |= action == EditAction::TileDropped;
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        pane.title().into()
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<Pane>, tile: TileId) -> WidgetText {
        tiles.get_pane(&tile).map_or("Panels", |pane| pane.title()).into()
    }

    fn is_tab_closable(&self, tiles: &Tiles<Pane>, tile: TileId) -> bool {
        tiles.get_pane(&tile) == Some(&Pane::History)
    }

    fn on_tab_close(&mut self, _: &mut Tiles<Pane>, tile: TileId) -> bool {
        self.to_hide = Some(tile);
        false
    }

    /// The transport is in the timeline's bar, so it stays in view beside the table of inputs.
    fn tab_bar_trailing_ui(&mut self, tiles: &Tiles<Pane>, ui: &mut Ui, group: TileId, tabs: &Tabs) {
        let holds_the_timeline =
            tiles.find_pane(&Pane::Timeline).is_some_and(|tile| tabs.children.contains(&tile));
        if holds_the_timeline && let Some(rect) = tiles.rect(group) {
            let room = ui.available_rect_before_wrap().with_max_x(rect.max.x - 28.0);
            let room = room.with_min_x((room.min.x + 10.0).min(room.max.x));
            timeline::show_transport(&mut ui.new_child(UiBuilder::new().max_rect(room)), self.pass);
        }
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        group: TileId,
        tabs: &Tabs,
        _: &mut f32,
    ) {
        let Some(pane) = tabs.active.and_then(|tile| tiles.get_pane(&tile)) else { return };
        let holds_the_map = self.map.is_some_and(|map| tabs.children.contains(&map));
        if !holds_the_map && widgets::icon_button(ui, "−", &format!("Collapse {}", pane.title())).clicked()
        {
            self.to_hide = Some(group);
        }
    }

    fn is_tab_bar_visible(&self, _: TileId, tabs: &Tabs) -> bool {
        tabs.children.iter().any(|tile| Some(*tile) != self.map)
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    /// The transport's buttons must stand out from it.
    fn tab_bar_color(&self, visuals: &Visuals) -> Color32 {
        if visuals.dark_mode { visuals.extreme_bg_color } else { Color32::from_gray(205) }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        26.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        5.5
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn tab_hover_cursor_icon(&self) -> CursorIcon {
        CursorIcon::Default
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, visuals: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { visuals.strong_text_color() } else { visuals.weak_text_color() }
    }
}
