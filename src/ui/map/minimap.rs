//! The whole level in a corner of the map, while the view shows only a small part of it.

use egui::{Align2, Color32, Pos2, Rect, Role, Sense, StrokeKind, Ui, vec2};

use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::view::Lens;
use crate::ui::{theme, widgets};

/// It shows once the level is this many views wide or high.
const LEAST_VIEWS: f32 = 2.0;
/// Each of these is a share of the map's room, up to a size in points.
const WIDTH: (f32, f32) = (0.32, 230.0);
const HEIGHT: (f32, f32) = (0.24, 120.0);
/// The readout is below it, and in a narrow window reaches this corner.
const MARGIN: egui::Vec2 = vec2(11.0, 38.0);

pub(super) fn show(ui: &mut Ui, lens: Lens, pass: &mut Pass<'_>) {
    let bounds = pass.level().file.map.bounds();
    let is_large = (bounds.size() / lens.area().size()).max_element() >= LEAST_VIEWS;
    if !is_large || !pass.preferences.shows(Overlay::Minimap) {
        return;
    }
    let room =
        glam::vec2((lens.rect.width() * WIDTH.0).min(WIDTH.1), (lens.rect.height() * HEIGHT.0).min(HEIGHT.1));
    let zoom = (room / bounds.size()).min_element();
    let size = bounds.size() * zoom;
    let rect =
        Align2::RIGHT_BOTTOM.anchor_size(lens.rect.max - MARGIN, vec2(size.x, size.y).max(vec2(14.0, 14.0)));
    let small = Lens { rect, center: bounds.center(), zoom, ..lens };

    let ground = rect.expand(3.0);
    let painter = ui.painter_at(ground.expand(1.0));
    painter.rect(
        ground,
        3.0,
        theme::CANVAS.gamma_multiply(0.92),
        (1.0, Color32::from_gray(85)),
        StrokeKind::Inside,
    );
    if let Some(texture) = pass.document.textures.miniature(ui.ctx(), pass.level()) {
        let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        painter.image(texture, small.screen_rect(bounds), whole, Color32::WHITE.gamma_multiply(0.8));
    }
    let seen = small.screen_rect(lens.area());
    let seen = Rect::from_center_size(seen.center(), seen.size().max(vec2(5.0, 5.0))).intersect(ground);
    painter.rect(seen, 1.0, Color32::from_white_alpha(22), (1.0, Color32::WHITE), StrokeKind::Inside);
    let body = pass.session().now().world.bodies()[pass.session().selected_body()].bounds();
    painter.circle(small.screen(body.center()), 2.5, Color32::WHITE, (1.0, Color32::BLACK));

    let response = ui.interact(ground, egui::Id::unique("minimap"), Sense::CLICK | Sense::DRAG);
    let response =
        widgets::named(response, Role::Canvas, "Minimap").on_hover_cursor(egui::CursorIcon::PointingHand);
    if let Some(pointer) = response.interact_pointer_pos() {
        pass.view.camera.look_at(small.world(rect.clamp(pointer)));
        ui.ctx().request_repaint();
    }
}
