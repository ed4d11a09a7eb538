//! The frames on show, and the replay that makes them again off the caller's thread. A newer replay cancels an older.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::scenario::Scenario;
use crate::diagnostic::{Diagnostic, Result};
use crate::fit::TraceReport;
use crate::judge::Episode;
use crate::judge::GlitchLog;
use crate::level::Level;
use crate::physics::{Input, Keys, Pair, Tuning, World};
use crate::project::change_in_words;
use crate::sim::{Event, Run, Take, Timeline};
use crate::source::{GoingBack, Source};
use crate::task::{Job, Progress};
use std::sync::Arc;

/// A longer replay that a drag has outdated is cut short.
const MOST_FRAMES_WORTH_FINISHING: usize = 3600;

pub(super) struct Frames {
    timeline: Timeline,
    glitches: GlitchLog,
    /// Set while the timeline shows a trace from the user's game, with the user's own run that waits behind it.
    trace: Option<(Arc<TraceReport>, Take)>,
    replay: Option<Replay>,
    /// Changes whenever a frame that was already recorded may have.
    revision: u64,
    /// What was asked of a game that failed before its end. Its keys are wanted again once the game is mended.
    unfinished: Option<Take>,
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
    /// The same, and what has become of it is put into words.
    HeldAgainst,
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
    /// The job is that of an earlier scenario, and this one waits for it to end.
    is_waiting_its_turn: bool,
}

struct Replayed {
    run: Run,
    glitches: GlitchLog,
    trace: Option<TraceReport>,
    remark: Option<String>,
    /// Why the run ended early, or is not the trace that was asked for.
    fault: Option<Diagnostic>,
}

/// What a replay leaves to be done once its frames are on show.
pub(super) struct Arrival {
    pub cursor: usize,
    pub replaced: Run,
    pub old_run: OldRun,
    pub remark: Option<String>,
    pub fault: Option<Diagnostic>,
}

impl Frames {
    pub(super) fn new(run: Run) -> Self {
        Self {
            glitches: GlitchLog::of(&run),
            timeline: run.into(),
            trace: None,
            replay: None,
            revision: 0,
            unfinished: None,
        }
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
            None => Scenario {
                source,
                take: self.unfinished.clone().unwrap_or_else(|| self.timeline.take()),
                trace: None,
            },
        }
    }

    /// After this frame and its events, as it was last asked for.
    pub(super) fn tuning_at(&self, frame: usize) -> Tuning {
        let asked = self.replay.as_ref().map(|replay| &replay.scenario.take).or(self.unfinished.as_ref());
        asked.map_or_else(|| self.timeline.tuning_at(frame), |take| take.tuning_at(frame))
    }

    pub(super) fn start_replay(&mut self, scenario: Scenario, cursor: Cursor, old_run: OldRun) {
        if old_run != OldRun::MidEdit {
            self.replay = None;
        }
        let superseded = self.replay.take();
        let old_run = superseded.as_ref().map_or(old_run, |replay| replay.old_run);
        // A drag asks far more often than a game can answer, and each replay under way would take a process.
        let under_way =
            if scenario.source.abilities().going_back == GoingBack::ByReplay { superseded } else { None };
        let is_waiting_its_turn = under_way.is_some();
        let job = match under_way {
            Some(replay) if scenario.take.script.frames() > MOST_FRAMES_WORTH_FINISHING => {
                replay.job.cancel();
                replay.job
            }
            Some(replay) => replay.job,
            None => self.job_for(scenario.clone(), cursor, old_run),
        };
        self.replay = Some(Replay { scenario, cursor, old_run, job, is_waiting_its_turn });
    }

    fn job_for(&self, scenario: Scenario, cursor: Cursor, old_run: OldRun) -> Job<Replayed> {
        let earlier = (old_run == OldRun::HeldAgainst)
            .then(|| (self.run().clone(), self.episodes().to_vec(), self.frame_for(cursor)));
        Job::spawn(move |progress| {
            let mut replayed = replay(&scenario, progress)?;
            replayed.remark = earlier.map(|(run, episodes, frame)| {
                change_in_words((&run, &episodes), (&replayed.run, replayed.glitches.episodes()), frame)
            });
            Ok(replayed)
        })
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
        let Replay { scenario, cursor, old_run, is_waiting_its_turn, .. } = self.replay.take()?;
        if !is_waiting_its_turn {
            return Some(result.map(|replayed| self.take_up(replayed, scenario.take, cursor, old_run)));
        }
        let whole = result.ok().filter(|replayed| replayed.fault.is_none());
        let arrival = whole.map(|replayed| self.take_up(replayed, scenario.take.clone(), cursor, old_run));
        self.start_replay(scenario, cursor, if arrival.is_some() { OldRun::MidEdit } else { old_run });
        arrival.map(Ok).or_else(|| self.finish_replay(patience))
    }

    fn take_up(&mut self, replayed: Replayed, take: Take, cursor: Cursor, old_run: OldRun) -> Arrival {
        let Replayed { run, glitches, trace, remark, fault } = replayed;
        let old_run = if self.trace.is_some() || trace.is_some() { OldRun::Dropped } else { old_run };
        let has_the_game_failed =
            run.source().abilities().going_back == GoingBack::ByReplay && fault.is_some();
        let replaced = std::mem::replace(&mut self.timeline, run.into()).into_run();
        self.glitches = glitches;
        self.unfinished = has_the_game_failed.then(|| take.clone());
        self.trace = trace.map(|report| (Arc::new(report), take));
        self.revision += 1;
        Arrival { cursor: self.frame_for(cursor), replaced, old_run, remark, fault }
    }

    /// Frame 0 alone, to which a game that plays elsewhere adds the rest.
    pub(super) fn begin_anew(&mut self, source: &Source, take: &Take) {
        let empty = Take { overrides: take.overrides.clone(), start: take.start, ..Take::default() };
        let run = Timeline::new(source, &empty, &Progress::default()).0.into_run();
        *self = Self { revision: self.revision + 1, ..Self::new(run) };
    }

    pub(super) fn add_played(&mut self, input: Input, world: &World, pairs_before: &[Pair]) -> Result<()> {
        self.timeline.add_played(input, world, pairs_before)?;
        self.glitches.catch_up(&self.timeline);
        Ok(())
    }

    pub(super) fn note(&mut self, frame: usize, event: Event) {
        self.timeline.note(frame, event);
    }

    pub(super) fn toggle_the_mark(&mut self, frame: usize) {
        if !self.timeline.take_off_a_mark(frame) {
            self.timeline.note(frame, Event::Mark);
        }
    }

    pub(super) fn show_on(&mut self, level: Arc<Level>) {
        if let Some(replay) = &mut self.replay {
            replay.scenario.source = replay.scenario.source.on(level.clone());
        }
        self.timeline.show_on(level);
    }

    pub(super) fn push(&mut self, input: Input) -> Result<()> {
        self.unfinished = None;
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
        self.replay.is_none()
            && self.unfinished.is_none()
            && (is_at_the_end || self.timeline.can_quickly_rerun_after(frame))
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
                return Ok(Replayed {
                    glitches: GlitchLog::of(&run),
                    run,
                    trace: Some(report),
                    remark: None,
                    fault,
                });
            }
            Err(error) => fault = Some(error.with_consequence("the trace was closed")),
        }
    }

    let (timeline, outcome) = Timeline::new(source, take, progress);
    progress.advance(0)?;
    source.get_ready();
    let run = timeline.into_run();
    Ok(Replayed {
        glitches: GlitchLog::of(&run),
        run,
        trace: None,
        remark: None,
        fault: fault.or(outcome.err()),
    })
}
