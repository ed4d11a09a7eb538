//! Whether Godot can cut a polygon into convex pieces. It clips the sharpest ear until none is left, and gives up if it finds none.

use glam::Vec2;

use crate::geom::polygon::{signed_area, turn};

/// The work grows with the square of this, and a longer outline is given the benefit of the doubt.
const MOST_CORNERS: usize = 600;

/// How sharp the corner is, if it can be cut off.
fn ear_at(ring: &[Vec2], at: usize, all: &[Vec2]) -> Option<f32> {
    let [before, tip, after] = [ring.len() - 1, 0, 1].map(|step| ring[(at + step) % ring.len()]);
    let is_inside = |point: &Vec2| {
        let sides = [(before, tip), (tip, after), (after, before)];
        ![before, tip, after].contains(point) && sides.iter().all(|(a, b)| turn(*a, *b, *point) >= 0.0)
    };
    let is_an_ear = turn(before, tip, after) > 0.0 && !all.iter().any(is_inside);
    is_an_ear.then(|| (before - tip).normalize_or_zero().dot((after - tip).normalize_or_zero()))
}

pub(super) fn can_be_decomposed(points: &[Vec2]) -> bool {
    let mut ring = points.to_vec();
    if signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    let all = ring.clone();
    let has_a_dent = (0..ring.len())
        .any(|at| turn(ring[at], ring[(at + 1) % ring.len()], ring[(at + 2) % ring.len()]) < 0.0);
    if !has_a_dent || ring.len() > MOST_CORNERS {
        return true;
    }
    let mut ears: Vec<Option<f32>> = (0..ring.len()).map(|at| ear_at(&ring, at, &all)).collect();
    while ring.len() > 3 {
        let sharpest =
            (0..ring.len()).rev().filter_map(|at| Some((at, ears[at]?))).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((at, _)) = sharpest else { return false };
        ring.remove(at);
        ears.remove(at);
        for neighbour in [at + ring.len() - 1, at].map(|own| own % ring.len()) {
            ears[neighbour] = ear_at(&ring, neighbour, &all);
        }
    }
    true
}
