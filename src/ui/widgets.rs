//! Small pieces that several panels share.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Button, Color32, PopupCloseBehavior, Rect, Response, RichText, Sense, Stroke, Ui, WidgetInfo, vec2,
};

use super::theme;
use crate::diagnostic::Basis;

pub(super) const FACT_NAME_WIDTH: f32 = 72.0;
pub(super) const SWATCH: egui::Vec2 = vec2(18.0, 14.0);

/// Gives a widget that shows only an icon or a value the name that screen readers and tests know it by.
pub(super) fn named(response: Response, kind: egui::Role, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), name));
    response
}

/// Names a widget, and leaves the rest of what it reports as it is.
pub(super) fn labelled(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

pub(super) fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let padding = std::mem::take(&mut ui.spacing_mut().button_padding);
    let response = ui.add(Button::new(icon).frame_when_inactive(false).min_size(vec2(20.0, 18.0)));
    ui.spacing_mut().button_padding = padding;
    named(response, egui::Role::Button, name).on_hover_text(name)
}

/// A dark patch to draw a legend's sample on.
pub(super) fn swatch_ground(ui: &mut Ui) -> Rect {
    let (rect, _) = ui.allocate_exact_size(SWATCH, Sense::hover());
    ui.painter().rect_filled(rect, 2.0, theme::CANVAS);
    rect
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title).strong());
}

pub(super) fn hint(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap())
}

pub(super) fn card<R>(
    ui: &mut Ui,
    edge: Option<Color32>,
    contents: impl FnOnce(&mut Ui) -> R,
) -> egui::InnerResponse<R> {
    let frame = egui::Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(4).inner_margin(6);
    frame.stroke(Stroke::new(1.0, edge.unwrap_or(Color32::TRANSPARENT))).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    })
}

/// One line under an answer, which for a guess opens on what was assumed.
pub(super) fn basis_line(ui: &mut Ui, basis: &Basis) {
    let Basis::Guess(assumptions) = basis else {
        hint(ui, format!("Basis: {}", basis.in_words()));
        return;
    };
    let heading = RichText::new("A guess: your game may differ").small().color(theme::TRAPPED);
    egui::CollapsingHeader::new(heading).show_unindented(ui, |ui| {
        for assumption in assumptions {
            hint(ui, format!("• {}.", prose(&capitalized(assumption))));
        }
        hint(ui, "To be sure, set those or try it in your own game.");
    });
}

/// A line, and under it a bar. Where the end is not known, a piece of the bar goes to and fro.
pub(super) fn progress(ui: &mut Ui, (line, share): (String, Option<f32>)) {
    ui.add(egui::Label::new(RichText::new(line).weak()).truncate());
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 4.0), Sense::hover());
    let swing = (ui.input(|input| input.time) * 2.5).sin() as f32 * 0.375 + 0.375;
    let [from, to] = share
        .map_or([swing, swing + 0.25], |share| [0.0, share])
        .map(|share| rect.min.x + rect.width() * share);
    ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.inactive.bg_fill);
    ui.painter().rect_filled(Rect::from_x_y_ranges(from..=to, rect.y_range()), 2.0, theme::ACCENT);
}

/// A card that can be clicked as a whole, under any buttons that are in it.
pub(super) fn clickable_card(
    ui: &mut Ui,
    name: &str,
    edge: Option<Color32>,
    contents: impl FnOnce(&mut Ui),
) -> bool {
    let scope = ui.scope_builder(egui::UiBuilder::new().sense(Sense::CLICK), |ui| {
        let edge = edge.or(ui.response().hovered().then(|| ui.visuals().widgets.hovered.bg_stroke.color));
        card(ui, edge, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            contents(ui);
        });
    });
    named(scope.response, egui::Role::Button, name).on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

/// A short stroke in a colour that is used on the map.
pub(super) fn color_sample(ui: &mut Ui, color: Color32) {
    let rect = swatch_ground(ui);
    ui.painter().hline(rect.x_range().shrink(2.0), rect.center().y, (3.0, color));
}

/// Names on the left and their values on the right.
pub(super) fn facts<'a>(ui: &mut Ui, rows: impl IntoIterator<Item = (&'a str, String)>) {
    for (name, value) in rows {
        ui.horizontal_top(|ui| {
            fixed_label(ui, FACT_NAME_WIDTH, RichText::new(name).weak());
            ui.add(egui::Label::new(value).wrap().selectable(true));
        });
    }
}

/// A label in a column of its own, cut short if need be.
pub(super) fn fixed_label(ui: &mut Ui, width: f32, text: impl Into<egui::WidgetText>) -> Response {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let column = ui.allocate_ui_with_layout(vec2(width, 15.0), layout, |ui| {
        ui.set_min_width(width);
        ui.add(egui::Label::new(text).truncate())
    });
    column.inner
}

pub(super) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// Messages mark names with backticks, as in a terminal. In the window they become quotes.
pub(super) fn prose(text: &str) -> String {
    let mut is_open = false;
    let quote = |c| {
        is_open ^= c == '`';
        match (c, is_open) {
            ('`', true) => '“',
            ('`', false) => '”',
            _ => c,
        }
    };
    text.chars().map(quote).collect()
}

/// A menu that stays open while its switches are used.
pub(super) fn popup(ui: &mut Ui, label: &str, is_active: bool, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(Button::new(label).selected(is_active).min_size(egui::vec2(0.0, 20.0)))
        .config(config)
        .ui(ui, contents);
}

/// With no animation, which would lag behind a run that is being stepped through.
pub(super) fn scroll_into_view(ui: &Ui, rect: Rect, align: Option<egui::Align>) {
    ui.scroll_to_rect_animation(rect, align, egui::style::ScrollAnimation::none());
    ui.ctx().request_repaint();
}
