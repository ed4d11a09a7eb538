//! What acts on a body that touches it: springs, keys and teleports.

use glam::Vec2;

use super::{Body, Happening, KeyRing, Keys, Kinds, Obstacle, Support, Surroundings, Teleport};
use crate::geom::{Aabb, Shape, just_before};

/// Springs the body and adds to `ring`. Returns the corner that a teleport sends it to.
pub(super) fn touch(
    body: &mut Body,
    keys: Keys,
    ring: &mut KeyRing,
    around: Surroundings<'_>,
) -> Option<Vec2> {
    let bounds = body.bounds();
    let outer = bounds.grown(around.touching_distance(&bounds));
    let mut spring_px_s: Option<f32> = None;
    let mut teleport = None;
    around.for_each_near(&outer, Kinds::ACTS_ON_TOUCH, |obstacle, shape| {
        let Some(mechanism) = around.mechanism_of(&obstacle) else { return };
        if !is_touched(&obstacle, shape, body, around) {
            return;
        }
        // A solid spring would otherwise hold a body against its underside.
        let is_overhead = obstacle.kinds.meets(Kinds::WALLS) && obstacle.bounds.max.y <= bounds.center().y;
        if !is_overhead && let Some(speed) = mechanism.spring_px_s {
            spring_px_s = Some(spring_px_s.map_or(speed, |other| other.max(speed)));
        }
        if let Some(key) = mechanism.key.as_ref().filter(|key| body.is_controlled && !ring.holds(key)) {
            *ring = ring.with(key);
            body.happenings.insert(Happening::TookKey);
        }
        let is_unlocked = mechanism.gate.as_ref().is_none_or(|key| ring.holds(key));
        let is_asked_for = |link: &Teleport| !link.needs_up || (body.is_controlled && keys.holds(Keys::UP));
        teleport = teleport.or(mechanism.teleport.filter(|link| is_unlocked && is_asked_for(link)));
    });
    if let Some(speed) = spring_px_s {
        spring(body, speed);
    }
    // A body that has just arrived stands in the way back, which it must leave first.
    let was_in_one = std::mem::replace(&mut body.is_in_a_teleport, teleport.is_some());
    if was_in_one {
        return None;
    }
    teleport.map(|link| corner_with_feet_at(link.feet, bounds.size(), around))
}

/// What blocks can never be overlapped, so for that touching is enough.
fn is_touched(obstacle: &Obstacle, shape: &Shape, body: &Body, around: Surroundings<'_>) -> bool {
    let bounds = body.bounds();
    let reach = around.touching_distance(&bounds);
    if obstacle.kinds.meets(Kinds::WALLS) {
        shape.overlaps(&bounds.grown(reach))
    } else if obstacle.kinds.meets(Kinds::GROUND) {
        let soles = Aabb::new(bounds.min.with_y(bounds.max.y - reach), bounds.max + Vec2::Y * reach);
        body.is_grounded() && shape.overlaps(&soles)
    } else {
        shape.overlaps(&bounds)
    }
}

fn spring(body: &mut Body, speed_px_s: f32) {
    body.velocity.y = -speed_px_s;
    body.support = Support::None;
    body.is_climbing = false;
    body.is_sprung = true;
    body.assists = Default::default();
    body.dash.refill();
    body.happenings.insert(Happening::Sprung);
}

/// A door is often drawn a little way into its floor.
fn corner_with_feet_at(feet: Vec2, size: Vec2, around: Surroundings<'_>) -> Vec2 {
    let corner = feet - size * Vec2::new(0.5, 1.0);
    let bounds = Aabb::from_min_size(corner, size);
    let inner = bounds.shrunk(around.contact_margin(&bounds));
    let legs = Aabb::new(inner.min.with_y(inner.center().y), inner.max.with_y(bounds.max.y));
    around.ground_within(&legs).map_or(corner, |(top, _)| corner.with_y(just_before(top, size.y)))
}
