//! Keys that crash or hang the user's game, or lead its player to a dead end.

use glam::Vec2;

use super::shrink::{Shown, Shrinker, Wanted};
use super::trial::Trial;
use super::{Hunt, near_px};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, short_pair};
use crate::finding::Finding;
use crate::search::arena::Arena;
use crate::search::play::{Explorer, LifeEnding, LifeLog};
use crate::sim::Take;
use crate::task::Progress;

/// Of each code.
const MOST_FAILURES_SHRUNK: usize = 3;
/// In the distance at which two glitches are in one place.
const APART: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameFailure {
    pub diagnostic: Diagnostic,
    pub take: Take,
}

struct SeenFailure {
    trial: Trial,
    wanted: Wanted,
    /// For a crash or a hang.
    diagnostic: Option<Diagnostic>,
    is_at_an_open_end: bool,
}

#[derive(Default)]
pub(super) struct SeenFailures {
    all: Vec<SeenFailure>,
    /// The game has ended a life for a fall, or for something at the bottom of the level.
    catches_falls: bool,
}

impl SeenFailure {
    /// Failures that end on the same line are taken for one, and so are dead ends that are near each other.
    fn is_like(&self, other: &Self, apart_px: f32) -> bool {
        let last_line = |seen: &Self| seen.diagnostic.as_ref()?.message.lines().last().map(str::to_owned);
        match (self.wanted, other.wanted) {
            (Wanted::DeadEnd(code, at), Wanted::DeadEnd(theirs, there)) => {
                code == theirs && at.distance(there) < apart_px
            }
            (wanted, theirs) => wanted.code() == theirs.code() && last_line(self) == last_line(other),
        }
    }
}

impl SeenFailures {
    pub(super) fn note(&mut self, explorer: &Explorer, log: &LifeLog) {
        let arena = &explorer.arena;
        self.catches_falls |=
            log.has_fallen_out && matches!(log.ending, Some(LifeEnding::Over | LifeEnding::Scene { .. }));
        self.catches_falls |= explorer.has_died_at_the_bottom(log);
        let (wanted, frames, diagnostic) = match &log.ending {
            Some(LifeEnding::Failed(failure)) => {
                (Wanted::Failure(failure.kind), log.frames, Some(failure.clone()))
            }
            Some(LifeEnding::Lost) => {
                (Wanted::DeadEnd(Code::OutOfLevel, log.last_footing), log.last_frame_alive + 1, None)
            }
            Some(LifeEnding::Stuck(frame)) => (Wanted::DeadEnd(Code::Stuck, log.last_footing), *frame, None),
            _ => return,
        };
        let is_at_an_open_end =
            log.ending == Some(LifeEnding::Lost) && explorer.is_at_an_open_end(log.last_footing);
        let seen = SeenFailure {
            trial: Trial::from_the_start(arena, &log.script, frames),
            wanted,
            diagnostic,
            is_at_an_open_end,
        };
        match self.all.iter_mut().find(|known| known.is_like(&seen, APART * near_px(arena))) {
            Some(known) if frames < known.trial.inputs.len() => *known = seen,
            Some(_) => {}
            None => self.all.push(seen),
        }
    }
}

impl Hunt {
    pub(super) fn shrink_failures(
        &mut self,
        seen: SeenFailures,
        arena: &Arena,
        afresh: &Arena,
        progress: &Progress,
    ) -> Result<()> {
        let mut codes = Vec::new();
        for SeenFailure { trial, wanted, diagnostic, is_at_an_open_end } in seen.all {
            progress.advance(0)?;
            if let Wanted::DeadEnd(_, at) = wanted
                && is_at_an_open_end
                && !seen.catches_falls
            {
                self.remarks.push(open_end(at).in_file(arena.level().file.path()));
                continue;
            } else if codes.iter().filter(|code| **code == wanted.code()).count() == MOST_FAILURES_SHRUNK {
                continue;
            }
            codes.push(wanted.code());
            let shrunk = Shrinker::new(arena, wanted, progress).shrink(trial)?;
            // A crash has ended its process already.
            let repeated = match shrunk {
                Some(shown) if diagnostic.is_none() => {
                    Shrinker::new(afresh, wanted, progress).replay(shown.trial)?
                }
                shrunk => shrunk,
            };
            match repeated {
                Some(Shown { trial, failure: Some(again), .. }) => {
                    let at = again.at.unwrap_or(trial.start);
                    let diagnostic = again.at(at).in_file(arena.level().file.path());
                    self.failures.push(GameFailure {
                        diagnostic,
                        take: trial.to_the_end(wanted.code(), arena).take(arena),
                    });
                }
                _ => self.remarks.extend(diagnostic.map(once_only)),
            }
        }
        Ok(())
    }
}

/// A level that catches no fall at all is likelier unfinished than faulty.
fn open_end(at: Vec2) -> Diagnostic {
    let message = format!(
        "the level is open past {}, and nothing catches a player that falls there",
        short_pair(at.round())
    );
    Diagnostic::new(Code::OutOfLevel, message).with_severity(Severity::Note).at(at)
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
