//! A run as the lines that ask a game for it.

use std::sync::Arc;

use glam::Vec2;

use super::controls::Bindings;
use super::hands::{Hands, StepInput};
use super::protocol::{self, ResetRequest};
use crate::diagnostic::Result;
use crate::physics::{Directions, Input, Keys, RawInput, Tuning};
use crate::source::entrance::Entrance;
use crate::source::tunable::{Tunable, changes_for};

/// No more frames than this are asked for at once, so that a slow game answers within its time limit.
const MOST_FRAMES_ASKED: usize = 120;

/// Some stretches of input, with a reset before them if there is a placing.
#[derive(Default)]
pub(super) struct RunRequest {
    pub placing: Option<Placing>,
    pub stretches: Vec<(usize, Input)>,
    pub wanted: Told,
    /// The game may leave out whatever a search has no use for.
    pub skims: bool,
    /// Each is given before the stretch of that index.
    pub directions: Vec<(usize, Arc<Directions>)>,
    /// As the frames before have left these.
    pub hands: Hands,
    pub tuning: Tuning,
}

/// Where a reset puts the body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placing {
    Spawn,
    At(Vec2),
}

/// How much of a run is to be told. Each costs the game more than the last.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Told {
    PlayersBox,
    #[default]
    Facts,
    FactsAndMoves,
}

impl RunRequest {
    /// Each of `directions` comes before the input of that index, and they are in order.
    pub(super) fn of(inputs: &[Input], directions: &[(usize, Arc<Directions>)]) -> Self {
        let mut request = Self::default();
        let mut directions = directions.iter().peekable();
        // A reset with no frames after it still takes its tuning from there.
        request.directions.extend(directions.next_if(|_| inputs.is_empty()).cloned());
        for (at, input) in inputs.iter().enumerate() {
            let due = directions.next_if(|(before, _)| *before == at);
            request.directions.extend(due.map(|(_, due)| (request.stretches.len(), due.clone())));
            match request.stretches.last_mut() {
                Some((frames, last)) if due.is_none() && last == input && *frames < MOST_FRAMES_ASKED => {
                    *frames += 1
                }
                _ => request.stretches.push((1, *input)),
            }
        }
        request
    }

    /// `bindings` are `None` for a game that takes only the six keys.
    pub(super) fn lines(
        &self,
        reset: Option<ResetRequest<'_>>,
        bindings: Option<&Bindings>,
        tunables: &[Tunable],
    ) -> Result<String> {
        let mut directions = self.directions.iter().peekable();
        let mut hands = self.hands.clone();
        let mut tuning = &self.tuning;
        let mut lines = String::new();
        if let Some(reset) = reset {
            if let Some((0, first)) = directions.peek() {
                tuning = &first.tuning;
            }
            lines += &protocol::line(&ResetRequest { tune: changes_for(tuning, tunables)?, ..reset });
        }
        for (at, (frames, input)) in self.stretches.iter().enumerate() {
            let due = directions.next_if(|(before, _)| *before == at).map(|(_, due)| due);
            let mut tune = None;
            if let Some(due) = due.filter(|due| due.tuning != *tuning) {
                tuning = &due.tuning;
                tune = Some(changes_for(tuning, tunables)?);
            }
            let step = match bindings {
                Some(bindings) => hands.next(input.keys, due.map_or(&[], |due| &due.input), bindings),
                None => StepInput {
                    keys: input.keys.names().map(str::to_owned).collect(),
                    ..StepInput::default()
                },
            };
            lines += &protocol::step(*frames, input.dt, step, tune, self.skims);
        }
        Ok(lines)
    }
}

/// As `hello` has them: each a count of frames, and what is given before those.
pub(super) fn opening_steps<'a>(entrance: &'a Entrance, bindings: &Bindings) -> Vec<(usize, StepInput<'a>)> {
    let frames = entrance.steps.iter().flat_map(|(frames, keys)| std::iter::repeat_n(*keys, *frames));
    let mut input = entrance.input.iter().peekable();
    let mut hands = Hands::default();
    let mut steps: Vec<(usize, StepInput<'a>)> = Vec::new();
    let mut last_keys: Option<Keys> = None;
    for (frame, keys) in frames.enumerate() {
        let due: &[RawInput] = input.next_if(|(after, _)| *after <= frame).map_or(&[], |(_, due)| due);
        match steps.last_mut() {
            Some((count, _)) if due.is_empty() && last_keys == Some(keys) => *count += 1,
            _ => steps.push((1, hands.next(keys, due, bindings))),
        }
        last_keys = Some(keys);
    }
    steps
}
