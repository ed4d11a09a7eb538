//! Getting trials onto the lifts, and in their way at every part of their trips.

use glam::Vec2;

use crate::geom::{Aabb, just_before};
use crate::physics::Kinds;
use crate::search::arena::Arena;

const SPOTS_ON_A_LIFT: usize = 8;
const MOST_LIFTS: usize = 200;
const LONGEST_WAIT_S: f64 = 30.0;

/// Corners of a body that stands on a lift as the level begins.
pub(super) fn spots_on_lifts(arena: &Arena) -> Vec<Vec2> {
    let around = arena.world.surroundings();
    let size = arena.settings().body_size();
    let lifts = around
        .terrain
        .mechanisms()
        .filter(|(_, piece, _)| piece.kinds.meets(Kinds::MOVING) && piece.kinds.meets(Kinds::GROUND));
    let tops = lifts.filter_map(|(_, piece, _)| Some(around.placed(piece)?.shape.bounds())).take(MOST_LIFTS);
    let spots = tops.flat_map(|bounds| {
        let x_of =
            move |spot: usize| bounds.min.x + bounds.size().x * (spot as f32 + 0.5) / SPOTS_ON_A_LIFT as f32;
        (0..SPOTS_ON_A_LIFT).map(move |spot| {
            Vec2::new((x_of(spot) - size.x / 2.0).round(), just_before(bounds.min.y, size.y))
        })
    });
    spots.filter(|corner| arena.is_fair_start(*corner)).collect()
}

/// The longest period of the lifts that come near a body here, or 0.
pub(super) fn period_near_s(arena: &Arena, body: Aabb) -> f32 {
    let mut period_s = 0.0_f64;
    for (_, layer) in arena.world.surroundings().layers_with(Kinds::MOVING) {
        layer.drawn_pieces_near(&body.grown(4.0 * body.size().max_element()), Kinds::MOVING, |_, piece| {
            period_s = piece.course().map_or(period_s, |course| course.duration_s().max(period_s));
        });
    }
    period_s.min(LONGEST_WAIT_S) as f32
}
