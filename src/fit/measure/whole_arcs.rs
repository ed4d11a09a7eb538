//! Gravity and jump speed together, from the jumps of a body that moves in whole pixels.
//!
//! Its remainder is hidden, but is never over half a pixel. So under the true numbers, the differences between a jump as
//! it is worked out and as it was logged all lie within one pixel of each other.

use super::track::{Stride, Track};
use crate::physics::Keys;

const MOST_JUMPS: usize = 40;
const MOST_FRAMES_OF_A_JUMP: usize = 120;
/// Numbers within this share of the rough ones are tried.
const REACH: f64 = 0.3;
const MOST_VALUES_EACH: f64 = 250.0;

/// The pairs of gravity and a jump's first upward speed that explain the most frames. `first_frames_share` is how much of
/// a frame's gravity slows the first frame of a jump.
pub(in crate::fit) fn whole_arcs(
    track: &Track,
    rough_gravity: f64,
    first_frames_share: f64,
) -> Vec<[f64; 2]> {
    let jumps = jumps(&track.strides);
    let Some(longest) = jumps.iter().max_by_key(|jump| jump.len()).filter(|jump| jump.len() >= 4) else {
        return Vec::new();
    };
    let time_s: f64 = longest[..4].iter().map(|stride| stride.dt).sum();
    let rise_px: f64 = longest[..4].iter().map(|stride| -stride.by.y).sum();
    let rough_speed = rise_px / time_s + rough_gravity * time_s / 2.0;
    let mut most_frames = 1;
    let mut pairs = Vec::new();
    for gravity in values_near(rough_gravity, 5.0) {
        for speed in values_near(rough_speed, 1.0) {
            let explained = |jump: &&[Stride]| frames_explained(jump, gravity, speed, first_frames_share);
            let frames: usize = jumps.iter().map(explained).sum();
            if frames > most_frames {
                most_frames = frames;
                pairs.clear();
            }
            if frames == most_frames {
                pairs.push([gravity, speed]);
            }
        }
    }
    pairs
}

fn values_near(value: f64, least_step: f64) -> impl Iterator<Item = f64> {
    let step = least_step * (2.0 * REACH * value / least_step / MOST_VALUES_EACH).ceil().max(1.0);
    let first = (value * (1.0 - REACH) / step).floor().max(1.0) as u64;
    let last = (value * (1.0 + REACH) / step).ceil() as u64;
    (first..=last).map(move |steps| steps as f64 * step)
}

/// Each from its take-off, for as long as it touches nothing.
fn jumps(strides: &[Stride]) -> Vec<&[Stride]> {
    let takes_off = |at: &usize| {
        strides[at - 1].is_on_ground && strides[*at].by.y < 0.0 && strides[*at].keys.holds(Keys::JUMP)
    };
    let is_free = |stride: &&Stride| !stride.is_on_ground && !stride.is_under_ceiling && !stride.is_unfit;
    let flight = |at: usize| {
        let length = strides[at..].iter().take(MOST_FRAMES_OF_A_JUMP).take_while(is_free).count();
        &strides[at..at + length]
    };
    (1..strides.len()).filter(takes_off).map(flight).take(MOST_JUMPS).collect()
}

fn frames_explained(jump: &[Stride], gravity: f64, speed: f64, first_frames_share: f64) -> usize {
    let mut velocity = -speed;
    let mut remainder = 0.0_f64;
    let mut least = 0.0_f64;
    let mut most = 0.0_f64;
    for (at, stride) in jump.iter().enumerate() {
        let share = if at == 0 { first_frames_share } else { 1.0 };
        velocity += share * gravity * stride.dt;
        remainder += velocity * stride.dt - stride.by.y;
        least = least.min(remainder);
        most = most.max(remainder);
        if most - least > 1.001 {
            return at;
        }
    }
    jump.len()
}
