//! Mending a route that drifts from its plan when it is played for real, by holding some keys a little longer or shorter.

use glam::Vec2;

use crate::diagnostic::Result;
use crate::physics::Input;

/// How far back from where it strays a route is edited, and how far on each edit is tried.
const LEGS_BACK: usize = 8;
const LEGS_AHEAD: usize = 24;
const EDITS: [isize; 6] = [1, -1, 2, -2, 4, -4];
/// The last keys are held this much longer, since a route that drifts may arrive late.
const SPARE_FRAMES: usize = 12;

/// Keys that are held for a while.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub first: Input,
    pub later: Input,
    pub frames: usize,
    /// The corner that the plan ends it at.
    pub end: Option<Vec2>,
}

pub(super) struct Attempt {
    /// After each frame, up to the goal or the body's end.
    pub corners: Vec<Vec2>,
    pub reaches_the_goal: bool,
}

/// The first leg that ends away from its plan, and by how far.
#[derive(Clone, Copy)]
struct Stray {
    leg: usize,
    by_px: f32,
}

impl Stray {
    fn is_better_than(self, other: Self) -> bool {
        self.leg > other.leg || (self.leg == other.leg && self.by_px < 0.9 * other.by_px)
    }
}

pub(super) fn inputs_of(legs: &[Leg]) -> Vec<Input> {
    legs.iter()
        .flat_map(|leg| (0..leg.frames).map(|frame| if frame == 0 { leg.first } else { leg.later }))
        .collect()
}

pub(super) fn with_spare_frames(mut legs: Vec<Leg>) -> Vec<Leg> {
    if let Some(last) = legs.last_mut() {
        last.frames += SPARE_FRAMES;
    }
    legs
}

/// `play` runs inputs from the start. Gives inputs with which it reached the goal, if any are found in so many attempts.
pub(super) fn repaired(
    legs: Vec<Leg>,
    tolerance_px: f32,
    most_attempts: usize,
    mut play: impl FnMut(&[Input]) -> Result<Attempt>,
) -> Result<Option<Vec<Input>>> {
    let mut legs = with_spare_frames(legs);
    let mut attempts = 0;
    while attempts < most_attempts {
        let attempt = play(&inputs_of(&legs))?;
        attempts += 1;
        if attempt.reaches_the_goal {
            return Ok(Some(inputs_of(&legs)));
        }
        let stray = stray_of(&legs, &attempt, tolerance_px);
        let horizon = legs.len().min(stray.leg + LEGS_AHEAD);
        let mut best: Option<(Stray, usize, usize)> = None;
        'edits: for edit in EDITS {
            for leg in (stray.leg.saturating_sub(LEGS_BACK)..legs.len().min(stray.leg + 1)).rev() {
                let Some(frames) = legs[leg].frames.checked_add_signed(edit) else { continue };
                let mut edited = legs[..horizon].to_vec();
                edited[leg].frames = frames;
                give_up_the_ends(&mut edited[leg..stray.leg.min(horizon)]);
                let attempt = play(&inputs_of(&edited))?;
                attempts += 1;
                if attempt.reaches_the_goal {
                    return Ok(Some(inputs_of(&edited)));
                }
                let outcome = stray_of(&edited, &attempt, tolerance_px);
                if outcome.is_better_than(best.map_or(stray, |(best, ..)| best)) {
                    best = Some((outcome, leg, frames));
                }
                if outcome.leg == horizon && horizon < legs.len() {
                    break 'edits;
                }
            }
        }
        match (best, legs.get_mut(stray.leg)) {
            (Some((_, leg, frames)), _) => {
                legs[leg].frames = frames;
                give_up_the_ends(&mut legs[leg..stray.leg]);
            }
            // The body may yet come back to its plan, as it does against a wall.
            (None, Some(leg)) if stray.by_px.is_finite() => leg.end = None,
            (None, _) => break,
        }
    }
    Ok(None)
}

/// To land where it should, a jump may have to leave from somewhere else than was planned.
fn give_up_the_ends(legs: &mut [Leg]) {
    for leg in legs {
        leg.end = None;
    }
}

fn stray_of(legs: &[Leg], attempt: &Attempt, tolerance_px: f32) -> Stray {
    let mut frames = 0;
    for (index, leg) in legs.iter().enumerate() {
        frames += leg.frames;
        let Some((planned, frame)) = leg.end.zip(frames.checked_sub(1)) else { continue };
        let by_px = attempt.corners.get(frame).map_or(f32::INFINITY, |corner| corner.distance(planned));
        if by_px > tolerance_px {
            return Stray { leg: index, by_px };
        }
    }
    Stray { leg: legs.len(), by_px: 0.0 }
}
