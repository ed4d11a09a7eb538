//! Making the whole run again, off the caller's thread. A newer request cancels an older one.

use std::sync::Arc;
use std::time::Duration;

use super::Session;
use super::companions::{Ghost, first_difference};
use crate::analysis::GlitchLog;
use crate::analysis::trace::{GameTrace, TraceOptions, TraceReport};
use crate::diagnostic::Result;
use crate::level::Level;
use crate::sim::{Run, Take, Timeline};
use crate::task::{Job, Progress};

/// A replay that takes less than this is shown in the very frame that asked for it.
const PATIENCE: Duration = Duration::from_millis(10);

/// Everything that the frames follow from.
#[derive(Clone)]
pub(super) struct Recipe {
    pub level: Arc<Level>,
    /// With a trace, only its settings count.
    pub take: Take,
    pub trace: Option<(Arc<GameTrace>, TraceOptions)>,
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
}

pub(super) struct Replay {
    pub recipe: Recipe,
    cursor: Cursor,
    old_run: OldRun,
    job: Job<Replayed>,
}

struct Replayed {
    run: Run,
    glitches: GlitchLog,
    trace: Option<TraceReport>,
    /// A step that failed ends the run early.
    outcome: Result<()>,
}

impl Recipe {
    fn play(&self, progress: &Progress) -> Result<Replayed> {
        progress.begin("Replaying", Some(self.take.script.frames()));
        let (run, trace, outcome) = match &self.trace {
            Some((trace, options)) => {
                let (report, run) =
                    TraceReport::new(&self.level, &self.take.overrides, trace.clone(), *options, progress)?;
                (run, Some(report), Ok(()))
            }
            None => {
                let (timeline, outcome) = Timeline::new(self.level.clone(), &self.take, progress);
                (timeline.into_run(), None, outcome)
            }
        };
        progress.advance(0)?;
        Ok(Replayed { glitches: GlitchLog::of(&run), run, trace, outcome })
    }
}

impl Session {
    /// That of the replay under way, if there is one.
    pub(super) fn recipe(&self) -> Recipe {
        match &self.replay {
            Some(replay) => replay.recipe.clone(),
            None => Recipe {
                level: self.level().clone(),
                take: self.timeline.take(),
                trace: self.trace.as_ref().map(|report| (report.trace.clone(), report.options)),
            },
        }
    }

    /// `Some` while the frames on show are older than the settings.
    pub(crate) fn replay_progress(&self) -> Option<&Progress> {
        self.replay.as_ref().map(|replay| replay.job.progress())
    }

    pub(super) fn start_replay(&mut self, recipe: Recipe, cursor: Cursor, old_run: OldRun) -> Result<()> {
        let superseded = self.replay.take().map(|replay| replay.old_run);
        let old_run = superseded.filter(|_| old_run == OldRun::MidEdit).unwrap_or(old_run);
        let job = Job::spawn({
            let recipe = recipe.clone();
            move |progress| recipe.play(progress)
        });
        self.replay = Some(Replay { recipe, cursor, old_run, job });
        self.seek(self.cursor());
        self.await_replay(PATIENCE)
    }

    /// The user has moved the cursor meanwhile, so it stays there.
    pub(super) fn keep_cursor(&mut self) {
        let now = Cursor::Time(self.now.time_s);
        self.replay.iter_mut().for_each(|replay| replay.cursor = now);
    }

    /// Takes up the replay if it ends within this time.
    pub(super) fn await_replay(&mut self, patience: Duration) -> Result<()> {
        let Some(result) = self.replay.as_ref().and_then(|replay| replay.job.wait(patience)) else {
            return Ok(());
        };
        let Some(Replay { cursor, old_run, .. }) = self.replay.take() else { return Ok(()) };
        let Replayed { run, glitches, trace, outcome } = result.inspect_err(|_| self.seek(self.cursor()))?;
        let old = std::mem::replace(&mut self.timeline, run.into()).into_run();
        let was_trace = std::mem::replace(&mut self.trace, trace).is_some();
        let earlier = match (old_run, self.ghost.take()) {
            (OldRun::Dropped, _) => None,
            _ if was_trace || self.trace.is_some() => None,
            (OldRun::MidEdit, Some(ghost)) => Some(ghost.run),
            _ => (old.last() > 0).then(|| Arc::new(old)),
        };
        // A ghost that lies exactly under the run would show nothing.
        self.ghost = earlier
            .and_then(|run| Some(Ghost { first_difference: first_difference(&self.timeline, &run)?, run }));
        self.glitches = glitches;
        let cursor = match cursor {
            Cursor::Frame(frame) => frame,
            Cursor::Time(time_s) => self.timeline.frame_near(time_s),
            Cursor::Trouble => {
                let parting = self.trace.as_ref().and_then(|report| report.first_difference);
                parting
                    .into_iter()
                    .chain(self.episodes().first().map(|episode| episode.first))
                    .min()
                    .unwrap_or(0)
            }
        };
        self.frames_changed(cursor);
        outcome
    }
}
