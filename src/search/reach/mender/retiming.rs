//! Bringing a route back to its plan by holding some keys a little longer or shorter.

use super::attempts::{Attempts, PlayedLegs};
use super::legs::Leg;
use crate::diagnostic::Result;

/// How far back from where it strays a route is edited, and how far on each edit is tried.
const LEGS_BACK: usize = 8;
const LEGS_AHEAD: usize = 24;
const EDITS: [isize; 6] = [1, -1, 2, -2, 4, -4];

/// The first leg that ends away from its plan, and by how far.
#[derive(Clone, Copy)]
struct Stray {
    leg: usize,
    by_px: f32,
}

impl Stray {
    fn of(legs: &[Leg], attempt: &PlayedLegs, tolerance_px: f32) -> Self {
        let mut drifts =
            attempt.drifts_px(legs).enumerate().filter_map(|(leg, px)| Some(Self { leg, by_px: px? }));
        drifts.find(|drift| drift.by_px > tolerance_px).unwrap_or(Self { leg: legs.len(), by_px: 0.0 })
    }

    fn is_better_than(self, other: Self) -> bool {
        self.leg > other.leg || (self.leg == other.leg && self.by_px < 0.9 * other.by_px)
    }
}

/// Returns whether the legs reach the goal. If not, they are left as far along as they were brought.
pub(super) fn retime(
    legs: &mut Vec<Leg>,
    attempts: &mut Attempts<'_>,
    tolerance_px: f32,
    most_attempts: usize,
) -> Result<bool> {
    let mut made = 0;
    while made < most_attempts {
        let attempt = attempts.play(legs, 0)?;
        made += 1;
        if attempt.reaches_the_goal {
            return Ok(true);
        }
        let stray = Stray::of(legs, &attempt, tolerance_px);
        let earliest = stray.leg.saturating_sub(LEGS_BACK);
        let horizon = legs.len().min(stray.leg + LEGS_AHEAD);
        let mut best: Option<(Stray, Vec<Leg>)> = None;
        'edits: for edit in EDITS {
            for leg in (earliest..legs.len().min(stray.leg + 1)).rev() {
                let Some(frames) = legs[leg].frames.checked_add_signed(edit) else { continue };
                let mut edited = legs[..horizon].to_vec();
                edited[leg].frames = frames;
                // To land where it should, a jump may have to leave from somewhere else than was planned.
                for earlier in &mut edited[leg..stray.leg] {
                    earlier.end = None;
                }
                let attempt = attempts.play(&edited, earliest)?;
                made += 1;
                if attempt.reaches_the_goal {
                    *legs = edited;
                    return Ok(true);
                }
                let outcome = Stray::of(&edited, &attempt, tolerance_px);
                if outcome.is_better_than(best.as_ref().map_or(stray, |(best, _)| *best)) {
                    best = Some((outcome, edited));
                }
                if outcome.leg == horizon && horizon < legs.len() {
                    break 'edits;
                }
            }
        }
        match (best, legs.get_mut(stray.leg)) {
            (Some((_, edited)), _) => legs[..horizon].copy_from_slice(&edited),
            // The body may yet come back to its plan, as it does against a wall.
            (None, Some(leg)) if stray.by_px.is_finite() => leg.end = None,
            (None, _) => break,
        }
    }
    Ok(false)
}
