//! Keys that crash or hang the user's game.

use super::Hunt;
use super::plan::TrialPlan;
use super::shrink::{Shown, Shrinker, Wanted};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::finding::Finding;
use crate::search::arena::Arena;
use crate::sim::Take;
use crate::task::Progress;

const MOST_FAILURES_SHRUNK: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameFailure {
    pub diagnostic: Diagnostic,
    pub take: Take,
}

impl Hunt {
    /// Failures that end on the same line are taken for one.
    pub(super) fn shrink_failures(
        &mut self,
        failures: Vec<(usize, Diagnostic)>,
        plan: &TrialPlan<'_>,
        arena: &Arena,
        progress: &Progress,
    ) -> Result<()> {
        let mut known = Vec::new();
        for (number, failure) in failures {
            let likeness = (failure.kind, failure.message.lines().last().map(str::to_owned));
            if known.len() == MOST_FAILURES_SHRUNK || known.contains(&likeness) {
                continue;
            }
            known.push(likeness);
            progress.advance(0)?;
            match Shrinker::new(arena, Wanted::Failure(failure.kind)).shrink(plan.trial(number))? {
                Some(Shown { trial, failure: Some(again), .. }) => {
                    self.failures
                        .push(GameFailure { diagnostic: again.at(trial.start), take: trial.take(arena) });
                }
                _ => self.remarks.push(once_only(failure)),
            }
        }
        Ok(())
    }
}

fn once_only(failure: Diagnostic) -> Diagnostic {
    let message = format!("once, and not again with the same keys, {}", failure.message);
    Diagnostic { message, ..failure }.with_severity(Severity::Warning).in_place("")
}

impl GameFailure {
    pub(crate) fn finding(&self, arena: &Arena) -> Finding {
        Finding {
            basis: Some(arena.basis.clone()),
            frame: Some(self.take.script.frames() as i64),
            inputs: Some(self.take.script.to_text(arena.settings().frame_time())),
            start: self.take.start.at,
            ..self.diagnostic.clone().in_place("").into()
        }
    }
}
