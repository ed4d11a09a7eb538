//! A log's samples as a run, which is played and judged like any other.

use std::sync::Arc;

use super::matching::Matcher;
use crate::diagnostic::Result;
use crate::judge::Judge;
use crate::level::Level;
use crate::physics::settings::{Overrides, key};
use crate::sim::{Run, Start, Take, Timeline};
use crate::source::{KnownStep, Log, LoggedFrame, Source};
use crate::task::Progress;

/// With no model to say what is usual, a game may rest or sink this far without a glitch.
const UNMODELLED_BLUR_PX: f32 = 1.0;

/// The simulation of a recognised engine, with whether each of its steps is the game's too.
#[derive(Clone, Copy)]
pub(super) struct Agreement<'a> {
    pub simulation: &'a Run,
    pub agrees: &'a [bool],
}

pub(super) fn frames(
    level: &Arc<Level>,
    mut overrides: Overrides,
    matcher: &Matcher<'_>,
    has_keys: bool,
    agreement: Option<Agreement<'_>>,
    progress: &Progress,
) -> Result<Run> {
    let mut blur_px = matcher.rounding_px;
    if agreement.is_none() {
        // The game may jump again for as long as the key is held, and under a low ceiling that would look like jitter.
        overrides.parse(key::jump_on, "hold")?;
        if has_keys {
            blur_px = blur_px.max(UNMODELLED_BLUR_PX);
        }
    }
    let logged = |(at, sample): (usize, &LoggedFrame)| LoggedFrame {
        known: agreement.and_then(|agreement| agreement.step_into(at + 1)),
        ..*sample
    };
    let log = Log { frames: matcher.samples.iter().enumerate().map(logged).collect(), has_keys, blur_px };
    let take = Take {
        overrides,
        start: Start { at: Some(log.frames[0].position), ..Start::default() },
        script: log.frames.iter().map(|frame| frame.input).collect(),
        events: Vec::new(),
    };
    let (timeline, outcome) = Timeline::new(&Source::log(level, log), &take, &progress.of_a_part());
    outcome.map(|()| timeline.into_run())
}

impl Agreement<'_> {
    fn step_into(self, frame: usize) -> Option<KnownStep> {
        if self.agrees.get(frame - 1) != Some(&true) {
            return None;
        }
        self.simulation.read_frame(frame, |simulated| {
            let glitches = Judge::of(self.simulation.source()).glitches_in(simulated);
            let thwarted = glitches.iter().find(|glitch| glitch.axis.is_some());
            Some(KnownStep {
                thwarted_intent: thwarted.map(|glitch| glitch.motion.intended),
                passes_one_ways: simulated.motions.iter().any(|motion| motion.passes_one_ways),
                carried: simulated.rides.iter().map(|ride| ride.carried + ride.pushed).sum(),
                level_after: *simulated.around.state,
            })
        })
    }
}
