//! The frames on show, and the replay that makes them again off the caller's thread. A newer replay cancels an older.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::scenario::Scenario;
use crate::diagnostic::{Diagnostic, Result};
use crate::fit::TraceReport;
use crate::judge::Episode;
use crate::judge::GlitchLog;
use crate::physics::{Input, Keys};
use crate::sim::{Event, Run, Take, Timeline};
use crate::source::Source;
use crate::task::{Job, Progress};
use std::sync::Arc;

pub(super) struct Frames {
    timeline: Timeline,
    glitches: GlitchLog,
    /// Set while the timeline shows a trace from the user's game, with the user's own run that waits behind it.
    trace: Option<(Arc<TraceReport>, Take)>,
    replay: Option<Replay>,
    /// Changes whenever a frame that was already recorded may have.
    revision: u64,
}

/// Where the cursor goes once the frames are there.
#[derive(Clone, Copy)]
pub(super) enum Cursor {
    Frame(usize),
    Time(f64),
    /// The first thing that is wrong, or else the start.
    Trouble,
}

/// What becomes of the run that is replaced.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OldRun {
    Dropped,
    Ghost,
    /// The ghost stays the run from before the drag began.
    MidEdit,
    /// It stays in view beside a run of other keys.
    SetAside,
    /// It goes, and any ghost stays.
    BehindTheGhost,
}

struct Replay {
    scenario: Scenario,
    cursor: Cursor,
    old_run: OldRun,
    job: Job<Replayed>,
}

struct Replayed {
    run: Run,
    glitches: GlitchLog,
    trace: Option<TraceReport>,
    /// Why the run ended early, or is not the trace that was asked for.
    fault: Option<Diagnostic>,
}

/// What a replay leaves to be done once its frames are on show.
pub(super) struct Arrival {
    pub cursor: usize,
    pub replaced: Run,
    pub old_run: OldRun,
    pub fault: Option<Diagnostic>,
}

impl Frames {
    pub(super) fn new(run: Run) -> Self {
        Self { glitches: GlitchLog::of(&run), timeline: run.into(), trace: None, replay: None, revision: 0 }
    }

    pub(super) fn run(&self) -> &Run {
        &self.timeline
    }

    pub(super) fn episodes(&self) -> &[Episode] {
        self.glitches.episodes()
    }

    pub(super) fn trace(&self) -> Option<&TraceReport> {
        self.trace.as_ref().map(|(report, _)| &**report)
    }

    pub(super) fn shared_trace(&self) -> Option<Arc<TraceReport>> {
        self.trace.as_ref().map(|(report, _)| report.clone())
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    /// `Some` while the frames on show are older than what was asked for.
    pub(super) fn awaited(&self) -> Option<(&Scenario, &Progress)> {
        self.replay.as_ref().map(|replay| (&replay.scenario, replay.job.progress()))
    }

    /// What the user's keys are played in. That is no log, even while one is on show.
    pub(super) fn source(&self) -> Source {
        match (&self.replay, &self.trace) {
            (Some(replay), _) => replay.scenario.source.clone(),
            (None, Some(_)) => Source::model(self.timeline.level()),
            (None, None) => self.timeline.source().clone(),
        }
    }

    /// The last that was asked for, whether or not its frames are there yet.
    pub(super) fn scenario(&self) -> Scenario {
        if let Some(replay) = &self.replay {
            return replay.scenario.clone();
        }
        let source = self.source();
        match &self.trace {
            Some((report, take)) => {
                Scenario { source, take: take.clone(), trace: Some((report.trace.clone(), report.options)) }
            }
            None => Scenario { source, take: self.timeline.take(), trace: None },
        }
    }

    pub(super) fn start_replay(&mut self, scenario: Scenario, cursor: Cursor, old_run: OldRun) {
        let superseded = self.replay.take().map(|replay| replay.old_run);
        let old_run = superseded.filter(|_| old_run == OldRun::MidEdit).unwrap_or(old_run);
        let played = scenario.clone();
        let job = Job::spawn(move |progress| replay(&played, progress));
        self.replay = Some(Replay { scenario, cursor, old_run, job });
    }

    /// The user has moved the cursor meanwhile, so it stays there.
    pub(super) fn keep_cursor_at(&mut self, time_s: f64) {
        if let Some(replay) = &mut self.replay {
            replay.cursor = Cursor::Time(time_s);
        }
    }

    /// Takes up the replay if it ends within this time.
    pub(super) fn finish_replay(&mut self, patience: Duration) -> Option<Result<Arrival>> {
        let result = self.replay.as_ref()?.job.wait(patience)?;
        let Replay { scenario, cursor, old_run, .. } = self.replay.take()?;
        Some(result.map(|replayed| {
            let involves_a_trace = self.trace.is_some() || replayed.trace.is_some();
            let replaced = std::mem::replace(&mut self.timeline, replayed.run.into()).into_run();
            self.glitches = replayed.glitches;
            self.trace = replayed.trace.map(|report| (Arc::new(report), scenario.take));
            self.revision += 1;
            let old_run = if involves_a_trace { OldRun::Dropped } else { old_run };
            Arrival { cursor: self.frame_for(cursor), replaced, old_run, fault: replayed.fault }
        }))
    }

    pub(super) fn push(&mut self, input: Input) -> Result<()> {
        self.timeline.push_without_waiting(input)?;
        self.glitches.catch_up(&self.timeline);
        Ok(())
    }

    pub(super) fn awaits_a_frame(&self) -> bool {
        self.timeline.awaits_a_frame()
    }

    /// Returns whether a frame that was awaited has come within this time.
    pub(super) fn take_up_a_frame(&mut self, patience: Duration) -> Result<bool> {
        let has_come = self.timeline.take_up_a_frame(patience)?;
        self.glitches.catch_up(&self.timeline);
        Ok(has_come)
    }

    /// Otherwise an edit after this frame must go by way of a replay.
    pub(super) fn can_be_edited_after(&self, frame: usize) -> bool {
        let frame = frame.min(self.timeline.last());
        let is_at_the_end = frame == self.timeline.last() && !self.awaits_a_frame();
        self.replay.is_none() && (is_at_the_end || self.timeline.can_quickly_rerun_after(frame))
    }

    pub(super) fn truncate(&mut self, frame: usize) {
        self.timeline.truncate(frame);
        self.judge_again_after(frame);
    }

    pub(super) fn insert_event(&mut self, frame: usize, event: Event) -> Result<()> {
        let is_in_the_past = frame < self.timeline.last();
        let outcome = self.timeline.insert_event(frame, event);
        if is_in_the_past {
            self.judge_again_after(frame);
        }
        outcome
    }

    pub(super) fn set_key(&mut self, frames: RangeInclusive<usize>, key: Keys, is_held: bool) -> Result<()> {
        let before = frames.start().saturating_sub(1).min(self.timeline.last());
        let outcome = self.timeline.rerun_after(before, |frame, input| {
            let keys = if frames.contains(&frame) { input.keys.set(key, is_held) } else { input.keys };
            Input { keys, ..input }
        });
        self.judge_again_after(before);
        outcome
    }

    fn judge_again_after(&mut self, frame: usize) {
        self.glitches.redo_after(&self.timeline, frame);
        self.revision += 1;
    }

    fn frame_for(&self, cursor: Cursor) -> usize {
        match cursor {
            Cursor::Frame(frame) => frame,
            Cursor::Time(time_s) => self.timeline.frame_near(time_s),
            Cursor::Trouble => {
                let parting = self.trace().and_then(|report| report.first_difference);
                let first_glitch = self.episodes().first().map(|episode| episode.first);
                parting.into_iter().chain(first_glitch).min().unwrap_or(0)
            }
        }
    }
}

/// A trace that cannot be followed gives way to the user's own run, so that the change which led here is kept.
fn replay(scenario: &Scenario, progress: &Progress) -> Result<Replayed> {
    let Scenario { source, take, trace } = scenario;
    let source = &source.settled()?;
    progress.begin("Replaying", Some(take.script.frames()));
    let mut fault = None;
    if let Some((trace, options)) = trace {
        match TraceReport::new(
            &source.level,
            take.overrides_at(usize::MAX),
            trace.clone(),
            *options,
            progress,
        ) {
            Ok((report, run)) => {
                return Ok(Replayed { glitches: GlitchLog::of(&run), run, trace: Some(report), fault });
            }
            Err(error) => fault = Some(error.with_consequence("the trace was closed")),
        }
    }

    let (timeline, outcome) = Timeline::new(source, take, progress);
    progress.advance(0)?;
    let run = timeline.into_run();
    Ok(Replayed { glitches: GlitchLog::of(&run), run, trace: None, fault: fault.or(outcome.err()) })
}
