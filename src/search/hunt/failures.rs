//! Keys that crash or hang the user's game.

use super::trial::Trial;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::finding::Finding;
use crate::physics::{Input, Keys};
use crate::search::arena::Arena;
use crate::sim::Take;
use crate::task::Progress;

/// Each one that fails costs a new process.
const MOST_REPLAYS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameFailure {
    pub diagnostic: Diagnostic,
    pub take: Take,
}

/// Whether each replay of it takes the whole time limit.
pub(super) fn is_slow(failure: &Diagnostic) -> bool {
    matches!(failure.kind, Code::GameHangs | Code::GameFloods)
}

impl GameFailure {
    /// `None` if it does not fail in the same way again.
    pub(super) fn shrunk(
        mut trial: Trial,
        kind: Code,
        arena: &Arena,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let failure_of = |trial: &Trial| {
            progress.advance(0)?;
            Ok::<_, Diagnostic>(trial.play_from_the_start(arena).err().filter(|error| error.kind == kind))
        };
        let Some(mut diagnostic) = failure_of(&trial)? else { return Ok(None) };
        let mut replays_left = if is_slow(&diagnostic) { 0 } else { MOST_REPLAYS };
        let mut simplify = |trial: &mut Trial, inputs: Vec<Input>| {
            let simpler = Trial { start: trial.start, inputs };
            let failure = if replays_left > 0 { failure_of(&simpler)? } else { None };
            replays_left = replays_left.saturating_sub(1);
            let Some(failure) = failure else { return Ok::<_, Diagnostic>(false) };
            diagnostic = failure;
            *trial = simpler;
            Ok(true)
        };

        // A game answers for many frames at once, so the frame that fails is found by halving.
        let cut_short =
            |trial: &mut Trial, simplify: &mut dyn FnMut(&mut Trial, Vec<Input>) -> Result<bool>| {
                let mut survives = 0;
                while trial.inputs.len() > survives + 1 {
                    let frames = survives.midpoint(trial.inputs.len());
                    if !simplify(trial, trial.inputs[..frames].to_vec())? {
                        survives = frames;
                    }
                }
                Ok::<_, Diagnostic>(())
            };
        cut_short(&mut trial, &mut simplify)?;
        for (_, key) in Keys::NAMED {
            if trial.inputs.iter().any(|input| input.keys.holds(key)) {
                let without =
                    trial.inputs.iter().map(|input| Input { keys: input.keys.set(key, false), ..*input });
                let without = without.collect();
                simplify(&mut trial, without)?;
            }
        }
        let mut first = 0;
        while let Some(stretch) = trial.inputs[first..].chunk_by(|a, b| a == b).next().map(<[_]>::len) {
            let without = [&trial.inputs[..first], &trial.inputs[first + stretch..]].concat();
            if without.is_empty() || !simplify(&mut trial, without)? {
                first += stretch;
            }
        }
        cut_short(&mut trial, &mut simplify)?;
        Ok(Some(Self { diagnostic: diagnostic.at(trial.start), take: trial.take(arena) }))
    }

    pub(crate) fn finding(&self, arena: &Arena) -> Finding {
        Finding {
            frame: Some(self.take.script.frames() as i64),
            inputs: Some(self.take.script.to_text(arena.settings().frame_time())),
            start: self.take.start.at,
            ..self.diagnostic.clone().in_place("").into()
        }
    }
}
