//! How a hop is tried. Styles are drawn at random, and those that work are tried again elsewhere.

use fastrand::Rng;

use super::hops::{Hop, HopKind, HopMap};
use crate::physics::Keys;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HopStyle {
    pub wait_s: f32,
    pub run_up_px: f32,
    /// Beyond its point, the way that it goes.
    pub takeoff_px: f32,
    /// 0 for a walk off the edge.
    pub jump_s: f32,
    pub steer_after_s: f32,
    /// It stops steering this long before it would get there.
    pub lead_s: f32,
    pub tricks: Tricks,
}

/// What it does beside running and jumping once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tricks {
    /// It jumps again each time that it has been falling for so long.
    pub air_jump_s: Option<f32>,
    /// It jumps at each wall, and then steers away for so long. With infinity, it goes on to the wall opposite.
    pub wall_jump_s: Option<f32>,
    /// Throughout, as for a ladder or a sprint.
    pub held: Keys,
    /// Once, so long after it takes off.
    pub tapped: Option<(Keys, f32)>,
}

pub(super) fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * random.f32()
}

impl Tricks {
    /// `actions` are the game's own.
    pub(super) fn random(random: &mut Rng, hop: &Hop, air_s: f32, actions: &[Keys]) -> Self {
        let is_tall = matches!(hop.kind, HopKind::Leap(_, true));
        let action = |random: &mut Rng| match random.choice(actions) {
            Some(action) if random.bool() => *action,
            _ => Keys::DASH,
        };
        let mut tricks = Self::default();
        if random.f32() < 0.6 {
            tricks.air_jump_s = Some(if is_tall { 0.0 } else { between(random, 0.0, air_s / 2.0) });
        }
        if random.f32() < if is_tall { 0.6 } else { 0.2 } {
            tricks.wall_jump_s = Some([0.0, between(random, 0.0, 0.25), f32::INFINITY][random.usize(..3)]);
        }
        if random.f32() < 0.3 {
            tricks.held = if is_tall && random.f32() < 0.7 { Keys::UP } else { action(random) };
        }
        if random.f32() < if is_tall { 0.25 } else { 0.5 } {
            tricks.tapped = Some((action(random), between(random, 0.2, 0.8) * air_s));
        }
        tricks
    }
}

impl HopStyle {
    /// The more often the hop has failed, the more it varies.
    pub(super) fn random(random: &mut Rng, hop: &Hop, hops: &HopMap, failures: u32) -> Self {
        let gait = hops.gait;
        let size = hops.map.size;
        let feet = hops.map.points[hop.from].feet;
        let oddness = (0.25 * failures as f32).min(0.6);
        let is_odd = |random: &mut Rng| random.f32() < oddness;
        let is_long = hop.stretch > 0.6;
        let side = (hop.via_x.unwrap_or(hop.aim.x) - feet.x).signum();
        let is_at_an_edge = hops.map.end_at(hop.from, side) == side;

        let fall_s = gait.air_s / 2.0 * ((hop.aim.y - feet.y).max(0.0) / gait.jump_px).sqrt();
        let can_walk_off = is_at_an_edge
            && hop.rise_px < 1.0
            && (hop.aim.x - feet.x).abs() < 0.7 * gait.run_px_s * fall_s + size.x;
        let jump_s = match random.f32() {
            _ if hop.kind == HopKind::DropThrough => [0.0, 0.1][random.usize(..2)],
            _ if can_walk_off && hop.aim.y > feet.y && !is_odd(random) => 0.0,
            _ if is_odd(random) && !hop.kind.is_hard() => between(random, 0.02, gait.air_s / 2.0),
            ..0.1 if failures > 0 => 3.0 * gait.air_s,
            _ => 0.52 * gait.air_s,
        };
        let takeoff_px = match (is_at_an_edge, is_long) {
            _ if is_odd(random) => between(random, -hops.map.spacing_px(), 0.7 * size.x),
            (true, true) => between(random, 0.1, 0.5) * size.x,
            _ => 0.0,
        };
        let held = if hop.kind == HopKind::DropThrough { Keys::DOWN } else { Keys::NONE };
        Self {
            wait_s: if is_odd(random) { between(random, 0.0, 1.5) } else { 0.0 },
            run_up_px: if is_long || is_odd(random) {
                between(random, 0.15, 0.6) * gait.run_px_s
            } else {
                0.0
            },
            takeoff_px,
            jump_s,
            steer_after_s: if is_odd(random) && !is_long {
                between(random, 0.0, gait.air_s / 2.0)
            } else {
                0.0
            },
            lead_s: if is_odd(random) { between(random, 0.0, 0.3) } else { 0.06 },
            tricks: Tricks { held, ..Tricks::default() },
        }
    }
}
