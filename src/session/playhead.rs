//! The frame at the cursor.

use super::frames::Frames;
use crate::physics::Operation;
use crate::sim::{Event, Moment};

pub(super) struct Playhead {
    /// Its level and settings are the latest that were asked for, even while its bodies await a replay.
    pub now: Moment,
    /// What happened inside that frame.
    pub operations: Vec<(usize, Operation)>,
    selected_body: usize,
}

impl Playhead {
    pub(super) fn new(frames: &Frames) -> Self {
        Self { now: frames.run().moment_at(0), operations: Vec::new(), selected_body: 0 }
    }

    pub(super) fn selected_body(&self) -> usize {
        self.selected_body
    }

    pub(super) fn select(&mut self, body: usize) {
        self.selected_body = body.min(self.now.world.bodies().len() - 1);
    }

    pub(super) fn seek(&mut self, frames: &Frames, frame: usize) {
        let frame = frame.min(frames.run().last());
        self.now = frames.run().moment_at(frame);
        self.operations = frames.run().operations(frame);
        self.select(self.selected_body);

        let Some((awaited, _)) = frames.awaited() else { return };
        if awaited.source != self.now.source {
            self.now.move_to(awaited.source.clone());
            self.operations.clear();
        }
        self.now.apply(&Event::Settings(awaited.overrides_at(frame).clone()));
    }
}
