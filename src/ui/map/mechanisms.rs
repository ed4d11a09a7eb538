//! The paths of what moves, the links between doors, and a sign on whatever else does something.

use glam::Vec2;

use super::Canvas;
use crate::geom::{Aabb, Course};
use crate::physics::{Device, Kinds, Mechanism, Surroundings};
use crate::scene::MapStyle;
use crate::ui::pass::Pass;
use crate::ui::theme;

/// On screen. Smaller things get no sign, which would hide them.
const LEAST_SIGNED_SIZE: f32 = 12.0;
const MOST_PATH_POINTS: usize = 300;

pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let world = &pass.session().now().world;
    let around = world.surroundings();
    if pass.preferences.map_style == MapStyle::Art {
        return;
    }
    let devices = around.terrain.devices().into_iter().filter(|device| world.is_layer_enabled(device.layer));
    for Device { mechanism, bounds, .. } in devices {
        let now = bounds.translated(around.offset_of(mechanism));
        if let Some(course) =
            mechanism.course.as_ref().filter(|course| canvas.sees(&course.sweep_of(&bounds)))
        {
            paint_course(canvas, course, bounds);
        }
        if let Some(teleport) = mechanism.teleport {
            paint_link(canvas, now.center(), teleport.feet - Vec2::Y * world.settings.body_height / 2.0);
        }
        if canvas.sees(&now) && now.size().max_element() * canvas.lens.zoom >= LEAST_SIGNED_SIZE {
            paint_key_sign(canvas, mechanism, now, around);
        }
    }
    for (_, layer) in around.layers() {
        around.pieces_near(
            layer,
            &canvas.lens.area(),
            Kinds::SURFACE.union(Kinds::ACTS_ON_TOUCH),
            |index, piece| {
                if let Some(mechanism) = &layer.pieces()[index].mechanism {
                    paint_surface_sign(canvas, mechanism, piece.shape.bounds());
                }
            },
        );
    }
}

fn paint_course(canvas: &Canvas, course: &Course, drawn: Aabb) {
    let mut offsets: Vec<Vec2> = course.offsets().collect();
    offsets.dedup();
    // Dashes that are drawn there and back would fill each other's gaps.
    let goes_back = offsets.iter().eq(offsets.iter().rev());
    if goes_back {
        offsets.truncate(offsets.len().div_ceil(2));
    }
    let step = offsets.len().div_ceil(MOST_PATH_POINTS);
    let shown = offsets.iter().step_by(step).chain(offsets.last());
    let points: Vec<_> = shown.map(|offset| canvas.lens.screen(drawn.center() + *offset)).collect();
    canvas.dashed_path(&points, 1.5, theme::MECHANISM);
    let farthest_from = |from: Vec2| {
        offsets.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from)
    };
    let far_end = farthest_from(offsets[0]);
    for end in [far_end, farthest_from(far_end)] {
        canvas.frame(drawn.translated(end), 1.0, theme::MECHANISM.gamma_multiply(0.4));
        canvas.dot(drawn.center() + end, 2.5, theme::MECHANISM);
    }
}

fn paint_link(canvas: &Canvas, from: Vec2, to: Vec2) {
    if !canvas.sees(&Aabb::new(from.min(to), from.max(to))) {
        return;
    }
    let tip = (to - from).clamp_length_max(14.0 / canvas.lens.zoom);
    canvas.dashed_path(
        &[from, to - tip].map(|end| canvas.lens.screen(end)),
        1.0,
        theme::LINK.gamma_multiply(0.7),
    );
    canvas.arrow(to - tip, tip, theme::LINK);
}

fn paint_key_sign(canvas: &Canvas, mechanism: &Mechanism, bounds: Aabb, around: Surroundings<'_>) {
    let (key, glyph) = match (&mechanism.key, &mechanism.gate) {
        (Some(key), _) => (key, if around.state.keys.holds(key) { "✔" } else { "🔑" }),
        (_, Some(key)) => (key, if around.state.keys.holds(key) { "🔓" } else { "🔒" }),
        _ => return,
    };
    let top = bounds.center().with_y(bounds.min.y);
    canvas.tag(top, egui::vec2(0.0, -10.0), &format!("{glyph} {}", key.name), theme::MECHANISM);
}

fn paint_surface_sign(canvas: &Canvas, mechanism: &Mechanism, bounds: Aabb) {
    let zoom = canvas.lens.zoom;
    if bounds.size().x * zoom < LEAST_SIGNED_SIZE {
        return;
    }
    let top = bounds.center().with_y(bounds.min.y);
    let length = (bounds.size().x * 0.7).min(22.0 / zoom);
    let inside = top + Vec2::Y * (bounds.size().y / 2.0).min(8.0 / zoom);
    if mechanism.spring_px_s.is_some() {
        canvas.arrow(top, Vec2::NEG_Y * 1.5 * length, theme::MECHANISM);
    }
    if let Some(speed) = mechanism.conveyor_px_s {
        let by = Vec2::X * length.copysign(speed);
        canvas.arrow(inside - by / 2.0, by, theme::MECHANISM);
    } else if mechanism.grip.is_some() {
        let wave = [-0.5, -0.25, 0.0, 0.25, 0.5].into_iter().zip([1.0, -1.0, 1.0, -1.0, 1.0]);
        canvas.path(
            wave.map(|(x, y)| canvas.lens.screen(inside + Vec2::new(x * length, y * 1.5 / zoom))).collect(),
            1.5,
            theme::MECHANISM,
        );
    }
}
