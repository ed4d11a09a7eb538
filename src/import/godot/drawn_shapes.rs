//! Shapes that Godot does not collide with as they are drawn.

use glam::{Affine2, Vec2};

use super::decomposition::can_be_decomposed;
use super::loader::Resource;
use super::node::SceneNode;
use crate::diagnostic::{Code, Diagnostic, quoted, short, short_pair};
use crate::geom::{Shape, polygon};

/// A dent that is shallower than this is only the editor's rounding.
const LEAST_DENT_PX: f32 = 1.0;
/// The cosine between a shape's axes, past which a box is plainly no box.
const LEAST_SKEW: f32 = 0.05;

/// The shape that Godot really collides with, in its holder's space, and what there is to say of that. `path` names the holder.
pub(super) fn as_godot_collides(
    drawn: Shape,
    holder: &SceneNode,
    resource: Option<&Resource>,
    world_from_holder: Affine2,
    path: impl Fn() -> String,
) -> (Option<Shape>, Option<Diagnostic>) {
    let in_the_world = |point: Vec2| world_from_holder.transform_point2(point);
    let finding = |code, key: &str, at: Vec2, message: String| {
        let stored = resource.and_then(|own| own.record.get(key)).or(holder.record.get(key));
        Some(
            stored
                .map_or_else(
                    || holder.record.finding(code, &message),
                    |stored| stored.finding(code, &message),
                )
                .at(in_the_world(at)),
        )
    };
    let axes =
        [world_from_holder.matrix2.x_axis, world_from_holder.matrix2.y_axis].map(Vec2::normalize_or_zero);
    match (&drawn, resource.map(|own| own.type_name.as_str())) {
        (Shape::Polygon(points), None) if !can_be_decomposed(points) => {
            let crossing = polygon::self_crossing(points);
            let at = crossing.unwrap_or(points[0]);
            let flaw = if crossing.is_some() { "crosses itself" } else { "doubles back on itself" };
            let message = format!(
                "the `polygon` of {} {flaw} near {}, so Godot cannot decompose it and gives it no collision at all; move the points there apart, or set `build_mode` to Segments",
                quoted(&path()),
                short_pair(in_the_world(at).round())
            );
            (None, finding(Code::BrokenPolygon, "polygon", at, message))
        }
        (Shape::Polygon(points), Some(_)) if !polygon::is_convex(points) => {
            let hull = polygon::hull_of(points);
            let depth_of = |point: &Vec2| {
                polygon::edges(&hull)
                    .map(|(a, b)| polygon::distance_to_segment(*point, a, b))
                    .fold(f32::MAX, f32::min)
            };
            let deepest =
                points.iter().max_by(|a, b| depth_of(a).total_cmp(&depth_of(b))).copied().unwrap_or_default();
            if depth_of(&deepest) < LEAST_DENT_PX {
                return (Some(drawn), None);
            }
            let message = format!(
                "the `points` of {} are concave, and a ConvexPolygonShape2D collides as if the dent of {} px were filled; use a CollisionPolygon2D",
                quoted(&path()),
                short(depth_of(&deepest).round())
            );
            (Some(Shape::Polygon(hull)), finding(Code::ConcavePoints, "points", deepest, message))
        }
        (_, Some("RectangleShape2D")) if axes[0].dot(axes[1]).abs() > LEAST_SKEW => {
            let message = format!(
                "the rectangle {} is turned under an uneven `scale`, or skewed, so Godot does not collide where it is drawn; set the scales to (1, 1) and change its `size`, or use a CollisionPolygon2D",
                quoted(&path())
            );
            let finding = finding(Code::UnsupportedScale, "rotation", Vec2::ZERO, message);
            (Some(drawn), finding)
        }
        _ => (Some(drawn), None),
    }
}
