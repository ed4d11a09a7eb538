//! How much earlier or later each jump of a route could be pressed.

use serde::Serialize;

use super::{Goal, Route};
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::physics::{Body, Happening, Input, Keys, Surroundings};
use crate::search::arena::Arena;
use crate::sim::Simulation;
use crate::task::Progress;

/// A jump with this much slack either way needs no timing, so no more is tried.
const WINDOW_S: f32 = 0.25;

/// The keys of the flight are kept, and the run-up is cut or drawn out. The jump still works if it lands on
/// the same floor, or for the last one, if it still reaches the goal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct JumpSlack {
    pub frame: usize,
    /// The body's top-left corner as it leaves.
    pub at: glam::Vec2,
    pub earlier: usize,
    pub later: usize,
    /// It worked at the last shift that was tried, so the true slack is larger.
    pub is_open_ended: bool,
}

impl JumpSlack {
    pub(crate) fn in_words(&self) -> String {
        match (self.earlier + self.later, self.is_open_ended) {
            (0, _) => "frame-perfect".to_owned(),
            (frames, true) => format!("{frames}+ frames of slack"),
            (frames, false) => format!(
                "{} of slack (−{}, +{})",
                crate::diagnostic::counted(frames, "frame"),
                self.earlier,
                self.later
            ),
        }
    }
}

pub(super) fn slack_of(
    route: &Route,
    goal: &Goal,
    arena: &Arena,
    progress: &Progress,
) -> Result<Vec<JumpSlack>> {
    let inputs: Vec<Input> = route.take.script.inputs().collect();
    let mut bodies = vec![arena.player()];
    route.take.play(&arena.source, |simulation, _| {
        bodies.push(*simulation.player());
        Ok(true)
    })?;
    let window = (WINDOW_S * arena.settings().rate).clamp(1.0, 60.0) as usize;
    let has_footing = |body: &Body| body.is_grounded() || body.is_climbing();
    let without_jump = |input: Input| Input { keys: input.keys.set(Keys::JUMP, false), ..input };
    let mut simulation = route.take.simulation(&arena.source);
    let mut jumps = Vec::<JumpSlack>::new();

    for frame in (1..bodies.len()).filter(|frame| bodies[*frame].happened(Happening::Jumped)) {
        progress.advance(0)?;
        let base = (frame - 1).saturating_sub(window).max(jumps.last().map_or(0, |jump| jump.frame));
        inputs[simulation.frame..base].iter().try_for_each(|input| simulation.step(*input))?;
        let checkpoint = simulation.checkpoint()?;
        let landing = (frame..bodies.len()).find(|frame| has_footing(&bodies[*frame]));
        let flight = &inputs[frame - 1..landing.unwrap_or(inputs.len())];
        let waiting = without_jump(inputs[frame.saturating_sub(2)]);
        let mut works = |run_up: usize| -> Result<bool> {
            simulation.go_back_to(&checkpoint)?;
            let mut lead_in =
                inputs[base..frame - 1].iter().copied().chain(std::iter::repeat(waiting)).take(run_up);
            lead_in.try_for_each(|input| simulation.step(input))?;
            let falling = std::iter::repeat_n(without_jump(flight[flight.len() - 1]), 4 * window);
            flies_as_well(
                arena,
                &mut simulation,
                flight.iter().copied().chain(falling),
                landing.map(|frame| &bodies[frame]),
                goal,
            )
        };
        let run_up = frame - 1 - base;
        let mut shifts_that_work = |run_ups: &mut dyn Iterator<Item = usize>| -> Result<usize> {
            run_ups
                .map(&mut works)
                .take_while(|outcome| *outcome != Ok(false))
                .try_fold(0, |count, outcome| outcome.map(|_| count + 1))
        };
        let earlier = shifts_that_work(&mut (0..run_up).rev())?;
        let later = shifts_that_work(&mut (run_up + 1..=run_up + window))?;
        simulation.go_back_to(&checkpoint)?;
        jumps.push(JumpSlack {
            frame,
            at: bodies[frame - 1].position,
            earlier,
            later,
            is_open_ended: earlier.max(later) == window,
        });
    }
    Ok(jumps)
}

fn flies_as_well(
    arena: &Arena,
    simulation: &mut Simulation,
    inputs: impl Iterator<Item = Input>,
    landing: Option<&Body>,
    goal: &Goal,
) -> Result<bool> {
    for (at, input) in inputs.enumerate() {
        simulation.step(input)?;
        let body = simulation.player();
        if arena.is_fatal_to(body) || (at == 0 && !body.happened(Happening::Jumped)) {
            break;
        } else if goal.is_met_by(&body.bounds()) {
            return Ok(true);
        } else if body.is_grounded() || body.is_climbing() {
            let is_as_good = |wanted: &Body| {
                (wanted.is_climbing() && body.is_climbing())
                    || is_one_floor(body.bounds(), wanted.bounds(), simulation.world().surroundings())
            };
            return Ok(landing.is_some_and(is_as_good));
        }
    }
    Ok(false)
}

/// Whether there is ground all the way from one standing body to the other, with no wall between.
fn is_one_floor(mut from: Aabb, to: Aabb, around: Surroundings<'_>) -> bool {
    let stride = from.size().x / 4.0;
    for _ in 0..1000 {
        let by = (to.min.x - from.min.x).clamp(-stride, stride);
        if by.abs() < stride {
            return (to.max.y - from.max.y).abs() <= 2.0 * stride;
        }
        from = from.translated(glam::Vec2::X * by);
        let soles =
            Aabb::new(from.min.with_y(from.max.y - 2.0 * stride), from.max + glam::Vec2::Y * 2.0 * stride);
        let Some((top, _)) = around.ground_within(&soles).filter(|(top, _)| *top > soles.min.y) else {
            return false;
        };
        from = from.translated(glam::Vec2::Y * (top - from.max.y));
    }
    false
}
