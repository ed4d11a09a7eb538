//! Playing a run on from its end on another thread, where catching up or a step would stall the caller.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use super::event::Event;
use super::run::Run;
use super::script::Script;
use super::simulation::Simulation;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::physics::settings::Overrides;
use crate::physics::{Input, Pair, World};
use crate::task::Job;

type Events = Arc<Vec<(usize, Event)>>;

/// One frame is asked for at a time. Dropping it stops the thread.
pub(super) struct Continuation {
    requests: Sender<(Input, Events)>,
    frames: Receiver<Result<NewFrame>>,
    is_waiting: bool,
    _worker: Job<()>,
}

struct NewFrame {
    input: Input,
    world: World,
    overrides: Overrides,
    hidden_since: Option<usize>,
    pairs_before: Vec<Pair>,
}

impl Continuation {
    pub(super) fn of(run: &Run) -> Self {
        let from = run.replayable_from();
        let start = run.before_events(from);
        let events = run.events.clone();
        let past: Script = (from + 1..=run.last()).map(|frame| run.input(frame)).collect();
        let (requests, asked) = channel::<(Input, Events)>();
        let (answers, frames) = channel();

        let worker = Job::spawn(move |progress| {
            let mut simulation = Simulation::new(start, events);
            simulation.foresee(&past);
            let mut outcome =
                past.inputs().try_for_each(|input| progress.advance(1).and_then(|()| simulation.step(input)));
            for (input, events) in asked {
                simulation.set_events(events);
                let pairs_before =
                    if simulation.frame == 0 { Vec::new() } else { simulation.world().pairs().to_vec() };
                outcome = outcome.and_then(|()| simulation.step(input));
                let frame = outcome.clone().map(|()| NewFrame {
                    input,
                    world: simulation.world().clone(),
                    overrides: simulation.overrides().clone(),
                    hidden_since: simulation.hidden_since(),
                    pairs_before,
                });
                if answers.send(frame).is_err() {
                    break;
                }
            }
            Ok(())
        });
        Self { requests, frames, is_waiting: false, _worker: worker }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub(super) fn ask(&mut self, input: Input, run: &Run) {
        // A thread that has gone shows when its frame is taken up.
        let _ = self.requests.send((input, run.events.clone()));
        self.is_waiting = true;
    }

    /// Adds the frame that was asked for, if it comes within this time. Returns whether it did.
    pub(super) fn take_up(&mut self, run: &mut Run, patience: Duration) -> Result<bool> {
        let frame = match self.frames.recv_timeout(patience) {
            Ok(frame) => frame?,
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Diagnostic::new(Code::Internal, "work in the background stopped unexpectedly"));
            }
        };
        self.is_waiting = false;
        run.add_frame(frame.input, &frame.world, &frame.overrides, frame.hidden_since, &frame.pairs_before);
        Ok(true)
    }
}
