//! A close-up of one probe, near enough to see a tolerance of a thousandth of a pixel.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, StrokeKind, Ui, vec2};

use super::operations::paint_each;
use super::{Canvas, shown_body};
use crate::diagnostic::short_pair;
use crate::geom::{Aabb, Shape};
use crate::physics::{Kinds, Operation};
use crate::scene::Weight;
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::Lens;
use crate::ui::widgets::named;

const SIZE: egui::Vec2 = vec2(240.0, 140.0);
/// The readout is below it.
const MARGIN: egui::Vec2 = vec2(9.0, 36.0);
const SPAN_PX: [f32; 2] = [0.002, 64.0];

/// In a corner of the map, if the phase has a point worth magnifying. Returns whether it has.
pub(super) fn show(ui: &mut Ui, map_rect: Rect, pass: &Pass<'_>) -> bool {
    let session = pass.session();
    let phases = &pass.document.phases;
    let Some((phase, center)) =
        shown_body::current_phase(pass).and_then(|phase| Some((phase, phases[phase].focus?)))
    else {
        return false;
    };
    let around = session.timeline().surroundings(session.cursor());
    let id = egui::Id::unique("magnifier");
    let usual_px = (around.glitch_margin(&Aabb::new(center, center)) * 0.8).max(0.008);
    let mut span_px: f32 = ui.data(|data| data.get_temp(id)).unwrap_or(usual_px);
    let rect = Align2::RIGHT_BOTTOM.anchor_size(map_rect.max - MARGIN, SIZE.min(map_rect.size() / 2.0));
    let response = named(ui.interact(rect, id, Sense::CLICK | Sense::DRAG), Role::Canvas, "Close-up");
    let scrolled = ui.input(|input| input.smooth_scroll_delta().y);
    if response.on_hover_text("Scroll to magnify more or less").hovered() && scrolled != 0.0 {
        span_px = (span_px / (scrolled / 120.0).exp()).clamp(SPAN_PX[0], SPAN_PX[1]);
        ui.data_mut(|data| data.insert_temp(id, span_px));
    }

    let canvas = Canvas {
        painter: ui.painter_at(rect),
        lens: Lens { rect, center, zoom: rect.width() / span_px, pixels_per_point: ui.pixels_per_point() },
    };
    canvas.painter.rect_filled(rect, 3.0, theme::CANVAS);
    around.for_each_near(&canvas.lens.area(), Kinds::COLLIDERS, |obstacle, shape| {
        for kind in obstacle.kinds.iter() {
            match shape {
                Shape::Rect(bounds) => pass.document.textures.paint_kind(
                    &canvas.painter,
                    canvas.lens.screen_rect(*bounds),
                    kind,
                    Weight::Bold,
                ),
                _ => canvas.outline(shape, 1.5, theme::kind_color(kind)),
            }
        }
    });
    let shown = phases[phase.saturating_sub(usize::from(phases[phase].follows_on))..=phase]
        .iter()
        .flat_map(|phase| &phase.operations);
    for operation in shown.clone() {
        if let Operation::Trial { bounds, .. } = operation {
            canvas.fill(*bounds, Color32::from_white_alpha(22));
        }
    }
    paint_each(&canvas, around.terrain, shown, |overlay| overlay != Overlay::LookedAt);
    for contact in session.now().world.dynamics.contacts.iter() {
        canvas.frame(
            session
                .now()
                .world
                .bodies()
                .get(contact.body as usize)
                .map_or_else(Aabb::default, |body| body.bounds()),
            1.0,
            theme::BODY,
        );
        canvas.probe(contact.point, contact.impulse > 0.0);
    }

    let bar_px = 10_f32.powi((span_px / 3.0).log10().floor() as i32);
    let foot = rect.left_bottom() + vec2(8.0, -8.0);
    canvas.painter.line_segment([foot, foot + vec2(bar_px * canvas.lens.zoom, 0.0)], (2.0, Color32::WHITE));
    let font = FontId::proportional(11.0);
    canvas.painter.text(
        foot - vec2(0.0, 3.0),
        Align2::LEFT_BOTTOM,
        format!("{bar_px} px"),
        font.clone(),
        Color32::WHITE,
    );
    canvas.painter.text(
        rect.right_top() + vec2(-6.0, 4.0),
        Align2::RIGHT_TOP,
        short_pair(center),
        font,
        Color32::WHITE,
    );
    canvas.painter.rect_stroke(rect, 3.0, (1.0, Color32::from_gray(150)), StrokeKind::Inside);
    true
}
