//! The list of overlays, with samples that make it a legend.

use crate::ui::pass::Pass;
use egui::{Rect, Ui};
use glam::{Vec2, vec2};

use super::Canvas;
use crate::geom::Aabb;
use crate::ui::overlay::Overlay;
use crate::ui::view::Lens;
use crate::ui::{theme, widgets};

pub(super) fn show_overlays(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let engine = pass.engine();
    for &overlay in Overlay::ALL.iter().filter(|overlay| overlay.applies_to(engine)) {
        ui.horizontal(|ui| {
            paint_sample(overlay, ui);
            if ui
                .checkbox(&mut pass.preferences.shows(overlay), overlay.label())
                .on_hover_text(overlay.help())
                .changed()
            {
                pass.preferences.toggle(overlay);
            }
        });
    }
}

/// Drawn with the same strokes as on the map.
fn paint_sample(overlay: Overlay, ui: &mut Ui) {
    let rect: Rect = widgets::swatch_ground(ui);
    let canvas = Canvas {
        painter: ui.painter_at(rect),
        lens: Lens { rect, center: Vec2::ZERO, zoom: 1.0, pixels_per_point: ui.pixels_per_point() },
    };
    let square = |x: f32, half: f32| Aabb::new(vec2(x - half, -half), vec2(x + half, half));
    let line =
        |a: Vec2, b: Vec2, color| canvas.path(vec![canvas.lens.screen(a), canvas.lens.screen(b)], 1.0, color);
    let fixture = theme::kind_color(crate::physics::Kind::Solid);
    match overlay {
        Overlay::Minimap => {
            canvas.frame(Aabb::new(vec2(-8.0, -5.0), vec2(8.0, 5.0)), 1.0, theme::ASLEEP);
            canvas.frame(square(-2.0, 3.0), 1.0, theme::BODY);
        }
        Overlay::Grid => {
            for axis in [Vec2::X, Vec2::Y] {
                line(axis * -9.0, axis * 9.0, theme::ASLEEP);
            }
        }
        Overlay::Objects => canvas.frame(square(0.0, 5.0), 1.0, theme::ASLEEP),
        Overlay::Mechanisms => {
            canvas.dashed(vec2(-6.0, 0.0), vec2(6.0, 0.0), theme::MECHANISM);
            canvas.dot(vec2(6.0, 0.0), 2.5, theme::MECHANISM);
        }
        Overlay::Bodies => {
            canvas.frame(square(0.0, 6.0), 1.0, theme::BODY);
            canvas.dot(Vec2::ZERO, 2.0, theme::BODY);
        }
        Overlay::Probes | Overlay::Contacts => {
            for x in [-4.0, 4.0] {
                canvas.small_probe(vec2(x, 0.0), x < 0.0);
            }
        }
        Overlay::Casts => {
            line(vec2(-7.0, 0.0), vec2(4.0, 0.0), theme::BODY);
            canvas.small_probe(vec2(4.0, 0.0), true);
        }
        Overlay::LookedAt => canvas.fill(square(0.0, 5.0), theme::BODY.gamma_multiply(0.4)),
        Overlay::TrialBoxes => {
            for (x, color) in [(-3.0, theme::TRIAL_X), (3.0, theme::TRIAL_Y)] {
                canvas.frame(square(x, 4.5), 1.0, color);
            }
        }
        Overlay::Fixtures => canvas.frame(square(0.0, 5.0), 1.5, fixture),
        Overlay::SplitLines => canvas.dashed(vec2(-7.0, 5.0), vec2(7.0, -5.0), fixture.gamma_multiply(0.6)),
        Overlay::SolidSides => {
            line(vec2(-7.0, 3.0), vec2(7.0, 3.0), fixture);
            for x in [-4.0, 4.0] {
                line(vec2(x, 3.0), vec2(x, -3.0), fixture);
            }
        }
        Overlay::Ghosts => canvas.ring(Vec2::ZERO, 3.0, theme::ASLEEP),
        Overlay::Sleeping => canvas.fill(square(0.0, 5.0), theme::ASLEEP.gamma_multiply(0.6)),
        Overlay::Intended => canvas.arrow(vec2(-7.0, 0.0), vec2(14.0, 0.0), theme::INTENDED),
        Overlay::Velocity => canvas.arrow(vec2(-7.0, 0.0), vec2(14.0, 0.0), theme::VELOCITY),
        Overlay::Trail => line(vec2(-7.0, 4.0), vec2(7.0, -4.0), theme::TRAIL),
        Overlay::Pairs => canvas.frame(square(0.0, 5.0), 2.0, theme::PAIR),
        Overlay::Glitches => canvas.ring(Vec2::ZERO, 5.0, theme::GLITCH),
    }
}
