//! Walking on slopes. A frictionless box slides down them and flies off their crests, so the controller steers
//! it along the ground. It only ever sets a velocity and a force: Box2D still does the moving.

use glam::Vec2;

use crate::geom::Aabb;
use crate::physics::settings::BodyShape;
use crate::physics::{Body, Collider, Happening, Kinds, STEEPEST_GROUND, Support, Surroundings};

pub(super) fn is_walking(body: &Body) -> bool {
    body.is_controlled
        && body.is_grounded()
        && !body.is_climbing
        && body.dropping_from.is_none()
        && !body.happened(Happening::Jumped)
}

/// The strip under the body once it has moved `by` sideways, reaching this far above and below its feet.
fn soles(body: &Body, by: f32, above: f32, below: f32) -> Aabb {
    let bounds = body.bounds().translated(Vec2::X * by);
    Aabb::new(Vec2::new(bounds.min.x, bounds.max.y - above), Vec2::new(bounds.max.x, bounds.max.y + below))
}

/// Aims a walking body at the ground ahead, and returns the force that keeps gravity from sliding it.
/// A round body has no one corner to aim, so it follows the plane that it is on.
pub(super) fn follow_ground(body: &mut Body, is_on_plane: bool, dt: f32, around: Surroundings<'_>) -> Vec2 {
    let is_box = matches!(body.collider, Collider::Box(_)) && around.settings.body_shape == BodyShape::Box;
    let stride = body.velocity.x * dt;
    let margin = around.contact_margin(&body.bounds());
    let rise = stride.abs() * STEEPEST_GROUND + margin;
    // A contact lasts a whole step, so going over a crest the body can be a stride late in starting down.
    let ahead = soles(body, stride, rise, 2.0 * rise);
    let is_slanted =
        || body.ground_slope != 0.0 || around.has_slant_in(&ahead.union(&soles(body, 0.0, rise, rise)));
    let ground = around.ground_within(&ahead);
    let slanted_ground = if ground.is_some() && is_box && is_slanted() { ground } else { None };
    match slanted_ground {
        // Correcting Box2D's own resting overlap would make a standing body creep uphill.
        Some((ground, _)) if stride == 0.0 && (ground - body.bounds().max.y).abs() < margin => {
            body.velocity.y = 0.0
        }
        Some((ground, _)) => body.velocity.y = (ground - body.bounds().max.y) / dt,
        None if is_on_plane && body.ground_slope != 0.0 => {
            body.velocity.y = body.velocity.x * body.ground_slope
        }
        None => {}
    }
    let weight = Vec2::Y * around.settings.gravity * body.mass * body.gravity_factor();
    -weight.project_onto(Vec2::new(1.0, body.ground_slope))
}

/// For a walking body that Box2D found no ground for. Box2D makes contacts before it moves, so it does not
/// yet know of ground that was reached in this step.
pub(super) fn support_after_a_stride(
    body: &mut Body,
    was_on_slope: bool,
    around: Surroundings<'_>,
) -> Support {
    let reach = 4.0 * around.contact_margin(&body.bounds());
    let underfoot = soles(body, 0.0, reach.max(body.collider.size().y / 4.0), reach);
    let mut ground = around.ground_within(&underfoot);
    if ground.is_some() && !was_on_slope && !around.has_slant_in(&underfoot) {
        ground = None;
    }
    if was_on_slope && ground.is_none() {
        // The climb's upward speed would throw the body off the crest.
        body.velocity.y = body.velocity.y.max(0.0);
    }
    ground.map_or(Support::None, |(_, ground)| ground.support())
}

pub(super) fn support_at_rest(body: &Body, around: Surroundings<'_>) -> Support {
    let bounds = body.bounds();
    let margin = around.contact_margin(&bounds);
    let soles = Aabb::new(
        Vec2::new(bounds.min.x + margin, bounds.max.y - margin),
        bounds.max + Vec2::new(-margin, margin),
    );
    around.ground_within(&soles).map_or(Support::None, |(_, ground)| ground.support())
}

pub(super) fn is_beside_a_wall(body: &Body, around: Surroundings<'_>) -> bool {
    let bounds = body.bounds();
    let reach = Vec2::X * around.contact_model.reach_in_margins * around.contact_margin(&bounds);
    around.first_overlap(&Aabb::new(bounds.min - reach, bounds.max + reach), Kinds::WALLS).is_some()
}
