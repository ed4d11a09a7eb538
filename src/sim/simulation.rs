//! A level being played. The window and the command line both step this.

use std::collections::VecDeque;
use std::sync::Arc;

use super::event::{Event, due_after};
use super::moment::Moment;
use super::script::Script;
use crate::diagnostic::Result;
use crate::engine;
use crate::frame::Frame;
use crate::physics::settings::Overrides;
use crate::physics::{Body, Input, Keys, PersonsTurn, Tuning, World};
use crate::source::{GoingBack, Instance, Snapshot, Source};

pub(crate) struct Simulation {
    source: Source,
    instance: Instance,
    overrides: Overrides,
    /// Each is applied as the next step begins, so no caller can forget one.
    events: Arc<Vec<(usize, Event)>>,
    /// What will be stepped, and has not yet been foreseen by the instance.
    coming: VecDeque<(usize, Input)>,
    foreseen_to: usize,
    /// How many frames have run.
    pub frame: usize,
    pub time_s: f64,
}

/// A frame that a simulation can go back to exactly.
pub(crate) struct Checkpoint {
    snapshot: Snapshot,
    overrides: Overrides,
    pub frame: usize,
    time_s: f64,
}

impl Simulation {
    /// Goes on from a moment whose own events have yet to happen, with no hidden state.
    pub(super) fn new(moment: Moment, events: Arc<Vec<(usize, Event)>>) -> Self {
        let Moment { source, world, overrides, frame, time_s } = moment;
        let instance = Instance::new(&source, world);
        Self {
            source,
            instance,
            overrides,
            events,
            coming: VecDeque::new(),
            foreseen_to: frame,
            frame,
            time_s,
        }
    }

    pub(crate) fn world(&self) -> &World {
        &self.instance.world
    }

    pub(crate) fn player(&self) -> &Body {
        self.instance.player()
    }

    /// The frame that has just been run with these keys.
    pub(crate) fn last_frame(&self, keys: Keys) -> Frame<'_> {
        self.instance.last_frame(keys)
    }

    pub(super) fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    /// Those before this frame must be as they were.
    pub(super) fn set_events(&mut self, events: Arc<Vec<(usize, Event)>>) {
        self.events = events;
    }

    /// Says that this script will be stepped next.
    pub(crate) fn foresee(&mut self, script: &Script) {
        if self.source.abilities().going_back == GoingBack::ByReplay {
            self.coming = script.stretches().iter().copied().collect();
            self.foreseen_to = self.frame;
        }
    }

    /// Another program must not run ahead of an event that it has yet to be told of.
    #[cold]
    fn foresee_to_the_next_event(&mut self) {
        let later = &self.events[self.events.partition_point(|(at, _)| *at <= self.frame)..];
        let next_event = later.first().map_or(usize::MAX, |(at, _)| *at);
        let mut stretches = Vec::new();
        self.foreseen_to = self.frame;
        while self.foreseen_to < next_event
            && let Some((frames, input)) = self.coming.pop_front()
        {
            let taken = frames.min(next_event - self.foreseen_to);
            if taken < frames {
                self.coming.push_front((frames - taken, input));
            }
            stretches.push((taken, input));
            self.foreseen_to += taken;
        }
        self.instance.foresee(&stretches);
    }

    pub(crate) fn step(&mut self, input: Input) -> Result<()> {
        for event in due_after(self.frame, &self.events) {
            let before = self.instance.world.settings;
            event.apply(&self.source, &mut self.instance.world, &mut self.overrides);
            if !engine::carries_on(&before, &self.instance.world.settings) {
                self.instance.reset();
            }
        }
        if !self.coming.is_empty() && self.frame >= self.foreseen_to {
            self.foresee_to_the_next_event();
        }
        if let Err(error) = self.instance.step(input) {
            return Err(error
                .in_file(self.source.level.file.path())
                .in_place(format!("frame {}", self.frame + 1)));
        }
        self.frame += 1;
        self.time_s += f64::from(input.dt);
        Ok(())
    }

    /// For a game in its own window, from the end of its events on. `tuning` is in force from the next frame.
    pub(crate) fn let_a_person_play(&mut self, runs_a_frame: bool, tuning: &Tuning) -> Result<PersonsTurn> {
        let world = &mut self.instance.world;
        world.directions_mut().tuning.clone_from(tuning);
        let dt = world.settings.frame_time();
        let turn = self.instance.let_a_person_play(runs_a_frame.then_some(dt))?;
        if turn.frame.is_some() {
            self.frame += 1;
            self.time_s += f64::from(dt);
        }
        Ok(turn)
    }

    /// The frame from which a replay gives the engine's hidden state again; `None` if it has none.
    pub(super) fn hidden_since(&self) -> Option<usize> {
        self.instance.hidden_frames().map(|frames| self.frame - frames)
    }

    pub(crate) fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Checkpoint {
            snapshot: self.instance.snapshot()?,
            overrides: self.overrides.clone(),
            frame: self.frame,
            time_s: self.time_s,
        })
    }

    pub(super) fn checkpoint_kb(&self) -> usize {
        self.instance.snapshot_kb()
    }

    pub(crate) fn go_back_to(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.overrides.clone_from(&checkpoint.overrides);
        self.coming.clear();
        self.frame = checkpoint.frame;
        self.time_s = checkpoint.time_s;
        self.instance.restore(&checkpoint.snapshot)
    }
}
