//! A game in its own window, a request at a time. It waits for each, so a breakpoint stops it on the very frame.

use super::connection::Connection;
use super::controls::keys_meant_by;
use super::pool::Game;
use super::protocol::{self, HeardInput, SteppedFrames};
use crate::diagnostic::Result;
use crate::physics::{Keys, RawInput, Tuning};
use crate::source::tunable::changes_for;

/// Some systems hold a program still for as long as its window is being dragged.
const PATIENCE_OF_A_WINDOW: u32 = 30;

impl Game {
    /// `None` if the person has closed it. `tuning` is given where it has changed.
    pub(super) fn take_a_turn(
        &self,
        connection: &Connection,
        runs_a_frame: bool,
        tuning: Option<&Tuning>,
    ) -> Result<Option<SteppedFrames>> {
        let tune = tuning.map(|tuning| changes_for(tuning, self.tunables())).transpose()?;
        connection.send(protocol::play(runs_a_frame, tune));
        let reply = match connection.receive("`play`", self.launch.patience * PATIENCE_OF_A_WINDOW) {
            Err(_) if connection.has_ended_well() => return Ok(None),
            reply => reply?,
        };
        let mut told = protocol::frames(&reply, runs_a_frame.into())
            .map_err(|(code, deed)| connection.failure(code, &deed))?;
        self.learn_of(told.tunables.take());
        Ok(Some(told))
    }
}

impl HeardInput {
    pub(super) fn into_raw(self) -> RawInput {
        let keys = self.actions.map_or(Keys::NONE, |actions| keys_meant_by(&self.control, &actions));
        RawInput { event: self.event.into(), control: self.control.into(), keys }
    }
}
