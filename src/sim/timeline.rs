//! A run that can go on, be cut short and be edited.

use std::sync::Arc;
use std::time::Duration;

use super::continuation::Continuation;
use super::event::insert_after;
use super::simulation::Checkpoint;
use super::{Event, Moment, Run, Simulation, Take};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::level::Level;
use crate::physics::{Input, Pair, World};
use crate::source::{GoingBack, Source};
use crate::task::Progress;

/// When there are more checkpoints than this, every other one goes.
const MOST_CHECKPOINTS: usize = 24;
/// A checkpoint may hold the whole level, so a large one gets fewer.
const CHECKPOINTS_KB: usize = 12_000;
const FIRST_CHECKPOINT_GAP: usize = 128;
/// The slowest of our engines runs so many frames in a small part of a second.
const MOST_FRAMES_AT_ONCE: usize = 600;

pub(crate) struct Timeline {
    run: Run,
    /// At the last frame, unless `is_live_stale`.
    live: Simulation,
    is_live_stale: bool,
    /// In order of frame. Only an engine with hidden state needs any.
    checkpoints: Vec<Checkpoint>,
    checkpoint_gap: usize,
    /// In place of `live`, once that would have been too slow.
    continuation: Option<Continuation>,
}

impl std::ops::Deref for Timeline {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}

impl From<Run> for Timeline {
    fn from(run: Run) -> Self {
        Self {
            live: Simulation::new(run.before_events(0), run.events.clone()),
            is_live_stale: run.last() > 0,
            run,
            checkpoints: Vec::new(),
            checkpoint_gap: FIRST_CHECKPOINT_GAP,
            continuation: None,
        }
    }
}

impl Timeline {
    /// Plays the take. If a step fails or the work is cancelled, the timeline ends there and the cause comes back with it.
    pub(crate) fn new(source: &Source, take: &Take, progress: &Progress) -> (Self, Result<()>) {
        let start = Moment::starting(source, take.overrides.clone(), take.start);
        let mut timeline = Self::from(Run::starting_as(&start, take.start, take.events.clone()));
        timeline.live.foresee(&take.script);
        let outcome = take.script.inputs().try_for_each(|input| {
            progress.advance(1)?;
            timeline.push(input)
        });
        (timeline, outcome)
    }

    pub(crate) fn into_run(self) -> Run {
        self.run
    }

    /// Runs one more frame.
    pub(crate) fn push(&mut self, input: Input) -> Result<()> {
        self.refuse_if_full()?;
        self.continuation = None;
        self.revive()?;
        let pairs_before = if self.last() == 0 { Vec::new() } else { self.live.world().pairs().to_vec() };
        self.step_live(input)?;
        self.run.add_frame(
            input,
            self.live.world(),
            self.live.overrides(),
            self.live.hidden_since(),
            &pairs_before,
        );
        Ok(())
    }

    /// Adds a frame that a game has played elsewhere.
    pub(crate) fn add_played(&mut self, input: Input, world: &World, pairs_before: &[Pair]) -> Result<()> {
        self.refuse_if_full()?;
        self.is_live_stale = true;
        let overrides = self.live.overrides();
        self.run.add_frame(input, world, overrides, Some(0), pairs_before);
        Ok(())
    }

    /// For an event that changes no frame that is there already.
    pub(crate) fn note(&mut self, frame: usize, event: Event) {
        self.edit_events(|events| insert_after(frame, event, events));
    }

    /// Returns whether the frame had one.
    pub(crate) fn take_off_a_mark(&mut self, frame: usize) -> bool {
        let count = self.events().len();
        self.edit_events(|events| events.retain(|own| *own != (frame, Event::Mark)));
        self.events().len() < count
    }

    /// See [`Run::show_on`].
    pub(crate) fn show_on(&mut self, level: Arc<Level>) {
        self.run.show_on(level);
    }

    fn refuse_if_full(&self) -> Result<()> {
        let message = "the timeline is full; save the recording and restart";
        if self.is_full() { Err(Diagnostic::new(Code::OverLimit, message)) } else { Ok(()) }
    }

    /// Runs one more frame, on another thread if that would be slow. Then [`Self::take_up_a_frame`] adds it.
    pub(crate) fn push_without_waiting(&mut self, input: Input) -> Result<()> {
        if self.continuation.is_none() && self.can_quickly_rerun_after(self.last()) {
            return self.push(input);
        }
        self.refuse_if_full()?;
        self.is_live_stale = true;
        self.continuation.get_or_insert_with(|| Continuation::of(&self.run)).ask(input, &self.run);
        Ok(())
    }

    pub(crate) fn awaits_a_frame(&self) -> bool {
        self.continuation.as_ref().is_some_and(Continuation::is_waiting)
    }

    /// Returns whether a frame that was awaited has come within this time.
    pub(crate) fn take_up_a_frame(&mut self, patience: Duration) -> Result<bool> {
        let Some(continuation) = self.continuation.as_mut().filter(|continuation| continuation.is_waiting())
        else {
            return Ok(false);
        };
        continuation.take_up(&mut self.run, patience).inspect_err(|_| self.continuation = None)
    }

    /// Whether bringing the engine to this frame, and running those after it again, can be waited for.
    pub(crate) fn can_quickly_rerun_after(&self, frame: usize) -> bool {
        let checkpoint =
            self.checkpoints.iter().map(|checkpoint| checkpoint.frame).rfind(|kept| *kept <= frame);
        let is_live = frame == self.last() && !self.is_live_stale;
        let from = if is_live { frame } else { self.replayable_from_at(frame).max(checkpoint.unwrap_or(0)) };
        self.source().abilities().going_back == GoingBack::Quickly
            && self.last() - from <= MOST_FRAMES_AT_ONCE
    }

    /// Drops every frame after this one, and their events.
    pub(crate) fn truncate(&mut self, frame: usize) {
        self.edit_events(|events| events.retain(|(at, _)| *at <= frame));
        self.drop_frames_after(frame);
    }

    /// Adds an event after a frame. Later frames are run again with the same keys.
    pub(crate) fn insert_event(&mut self, frame: usize, event: Event) -> Result<()> {
        self.note(frame, event);
        self.rerun_after(frame, |_, input| input)
    }

    /// Runs the frames after this one again, with each frame's input as `edit` gives it.
    pub(crate) fn rerun_after(&mut self, frame: usize, edit: impl Fn(usize, Input) -> Input) -> Result<()> {
        let inputs: Vec<Input> = (frame + 1..=self.last()).map(|at| edit(at, self.input(at))).collect();
        self.drop_frames_after(frame);
        inputs.into_iter().try_for_each(|input| self.push(input))
    }

    fn drop_frames_after(&mut self, frame: usize) {
        if frame < self.last() || self.awaits_a_frame() {
            self.continuation = None;
        }
        self.is_live_stale |= self.run.drop_frames_after(frame);
        self.checkpoints.retain(|checkpoint| checkpoint.frame <= frame);
    }

    fn edit_events(&mut self, edit: impl FnOnce(&mut Vec<(usize, Event)>)) {
        // Otherwise all of them would be copied for each edit.
        self.live.set_events(Arc::default());
        edit(Arc::make_mut(&mut self.run.events));
        self.live.set_events(self.run.events.clone());
    }

    /// Brings the live simulation to the last frame. Hidden state is never rewound by writing positions
    /// back: the engine goes to a checkpoint, or starts again, and replays from there.
    fn revive(&mut self) -> Result<()> {
        if !self.is_live_stale {
            return Ok(());
        }
        let from = self.replayable_from();
        match self.checkpoints.last().filter(|checkpoint| checkpoint.frame > from) {
            Some(checkpoint) => self.live.go_back_to(checkpoint)?,
            None => self.live = Simulation::new(self.before_events(from), self.run.events.clone()),
        }
        self.live.foresee(&(self.live.frame + 1..=self.last()).map(|frame| self.input(frame)).collect());
        while self.live.frame < self.last() {
            self.step_live(self.input(self.live.frame + 1))?;
        }
        self.is_live_stale = false;
        Ok(())
    }

    fn step_live(&mut self, input: Input) -> Result<()> {
        self.live.step(input).inspect_err(|_| self.is_live_stale = true)?;
        let Some(hidden_since) = self.live.hidden_since() else { return Ok(()) };
        let frame = self.live.frame;
        if hidden_since + 1 == frame {
            self.checkpoints.clear();
            self.checkpoint_gap = FIRST_CHECKPOINT_GAP;
        }
        if frame.is_multiple_of(self.checkpoint_gap) {
            self.checkpoints.push(self.live.checkpoint()?);
            if self.checkpoints.len()
                > (CHECKPOINTS_KB / self.live.checkpoint_kb()).clamp(1, MOST_CHECKPOINTS)
            {
                self.checkpoint_gap *= 2;
                self.checkpoints.retain(|checkpoint| checkpoint.frame.is_multiple_of(self.checkpoint_gap));
            }
        }
        Ok(())
    }
}
