//! One pass over the menu bar and the panes.

use egui::{CentralPanel, Panel, Ui};

use super::App;
use super::opening::Loading;
use crate::ui::pane::Pane;
use crate::ui::pass::{Pass, Request};
use crate::ui::{dock, levels, menu, panels, widgets};

const MENU_HEIGHT: f32 = 24.0;

impl App {
    pub(super) fn lay_out(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let loading = self.loading.as_ref().map(Loading::status);
        let Some(document) = &self.document else {
            let waiting = CentralPanel::default_margins().show(ui, |ui| {
                let middle = egui::Rect::from_center_size(ui.max_rect().center(), egui::vec2(340.0, 60.0));
                if let Some(status) = loading {
                    widgets::progress(&mut ui.new_child(egui::UiBuilder::new().max_rect(middle)), status);
                }
                ui.take_available_space();
            });
            return self.notices.show(ui, waiting.response.rect, requests);
        };
        let (now, pointer) = ui.input(|input| (input.time, input.pointer.latest_pos()));
        self.view.is_pointer_stray = egui::Popup::is_any_open(ui.ctx())
            || pointer.is_some_and(|pointer| self.notices.was_just_at(pointer, now));
        // The window is cleared to the panels' colour. Not filling them again is felt under a software renderer.
        let unfilled = egui::Frame::side_top_panel(ui.style()).fill(egui::Color32::TRANSPARENT);
        let unsaved: Vec<_> = self.shelf.iter().filter(|(id, _)| **id != document.work_id).collect();
        let mut pass = Pass {
            document,
            view: &mut self.view,
            preferences: &mut self.preferences,
            unsaved: &unsaved,
            plays: self.plays.as_ref(),
            requests,
            has_neighbours: self.levels.is_some(),
            is_being_pictured: self.capture.is_some(),
        };
        Panel::top("menu").frame(unfilled).exact_size(MENU_HEIGHT).resizable(false).show(ui, |ui| match self
            .capture
            .as_ref()
            .and_then(|capture| capture.share_done())
        {
            Some(share) => menu::show_saving(ui, share),
            None => {
                let loading = loading.map(|(line, _)| line);
                menu::show(ui, &mut pass, self.levels.as_ref(), &self.layout.collapsed(), loading)
            }
        });
        self.dock_area = ui.available_rect_before_wrap();
        let area = if let Some(list) = self.levels.as_mut().filter(|list| list.is_shown) {
            let side = Panel::right("project settings").frame(unfilled).exact_size(314.0).resizable(false);
            side.show(ui, |ui| panels::show_settings_alone(ui, &mut pass));
            CentralPanel::default_margins().show(ui, |ui| levels::show(ui, list, &mut pass)).response.rect
        } else {
            CentralPanel::no_frame().show(ui, |ui| dock::show(ui, &mut self.layout, &mut pass));
            if !pass.view.is_showing(Pane::Frame) && !pass.view.hides_panels {
                pass.view.phase = None;
            }
            panels::show_rule_editor(ui.ctx(), &mut pass);
            pass.view.map_area.unwrap_or(self.dock_area)
        };
        self.palette.take_if(|palette| !palette.show(ui.ctx(), &mut pass, self.levels.as_ref()));
        if self.capture.is_none() {
            self.notices.show(ui, area, requests);
        } else {
            requests.clear();
        }
    }
}
