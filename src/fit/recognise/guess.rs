//! A set of settings that might be the game's, and how well it follows the log.

use rayon::prelude::*;

use crate::diagnostic::Result;
use crate::fit::matching::HeldLog;
use crate::physics::Settings;
use crate::physics::settings::Overrides;
use crate::source::LoggedFrame;

/// Settings by key, with their values as `--set` takes them.
pub(super) type Move = Vec<(&'static str, String)>;

pub(super) fn change(key: &'static str, value: impl ToString) -> Move {
    vec![(key, value.to_string())]
}

/// A value that is out of range is no guess, and is left out.
pub(super) fn with(overrides: &Overrides, changes: &Move) -> Overrides {
    let mut overrides = overrides.clone();
    for (key, value) in changes {
        let _ = overrides.parse(key, value);
    }
    overrides
}

#[derive(Clone)]
pub(super) struct Guess {
    pub overrides: Overrides,
    pub settings: Settings,
    pub matched_frames: usize,
    pub followed_frames: usize,
    pub partings: usize,
    pub leaps: usize,
    pub error_px: f32,
    pub matched_error_px: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Scorer<'a> {
    pub log: HeldLog<'a>,
    pub frames: usize,
    /// Errors that differ by less than this are the same.
    pub noise_px: f32,
    /// Whether the log is picked up again after a difference.
    pub picks_up: bool,
    /// Whether the body may be moving in whole pixels, as far as the log's rounding shows.
    pub has_whole_moves: bool,
}

/// Each difference costs this many of the frames that are followed, so that picking up is no way to match.
const FRAMES_A_PARTING_COSTS: usize = 20;

impl Guess {
    pub(super) fn worth(&self) -> isize {
        self.followed_frames as isize - (FRAMES_A_PARTING_COSTS * self.partings.saturating_sub(1)) as isize
    }
}

impl<'a> Scorer<'a> {
    pub(super) fn of(log: HeldLog<'a>, given: &Overrides) -> Result<Self> {
        let matcher = log.under(given)?;
        let noise_px = 1e-6 + matcher.rounding_px.min(1.0) / 100.0;
        let is_whole = |[before, now]: &[LoggedFrame; 2]| {
            let moved = now.position - before.position;
            let is_travelled = !now.is_teleport && before.line.is_some() && now.line.is_some();
            !is_travelled || (moved - moved.round()).abs().max_element() <= matcher.rounding_px + 0.01
        };
        let has_whole_moves = matcher.samples.array_windows().all(is_whole);
        Ok(Self { log, frames: matcher.samples.len(), noise_px, picks_up: false, has_whole_moves })
    }
    /// `None` if the engine cannot run under them.
    pub(super) fn score(&self, mut overrides: Overrides) -> Result<Option<Guess>> {
        overrides.extend(&self.log.trace.known);
        self.log.progress.advance(0)?;
        let matcher = self.log.under(&overrides)?;
        let following = matcher
            .follow_quickly()
            .and_then(|first| if self.picks_up { matcher.picked_up(first) } else { Ok(first) });
        Ok(following.ok().map(|following| Guess {
            settings: self.log.level.settings_with(&overrides),
            overrides,
            matched_frames: following.matched_frames,
            followed_frames: following.followed_frames,
            partings: following.partings.len(),
            leaps: following.leaps,
            error_px: following.error_px,
            matched_error_px: following.matched_error_px,
        }))
    }

    pub(super) fn is_whole(&self, guess: &Guess) -> bool {
        guess.matched_frames == self.frames
    }

    pub(super) fn is_better(&self, guess: &Guess, than: &Guess) -> bool {
        guess.worth() > than.worth()
            || (guess.worth() == than.worth() && guess.error_px < than.error_px * 0.95 - self.noise_px)
    }

    /// Each move that changes anything, made from `guess`, in order.
    pub(super) fn after_each(&self, guess: &Guess, moves: &[Move]) -> Result<Vec<Guess>> {
        let mut candidates: Vec<Overrides> = Vec::new();
        for overrides in moves.iter().map(|changes| with(&guess.overrides, changes)) {
            if self.log.level.settings_with(&overrides) != guess.settings && !candidates.contains(&overrides)
            {
                candidates.push(overrides);
            }
        }
        let scored: Vec<_> =
            candidates.into_par_iter().map(|overrides| self.score(overrides)).collect::<Result<_>>()?;
        Ok(scored.into_iter().flatten().collect())
    }

    /// Makes the best of the moves, the earliest of equals, and says whether any was better.
    pub(super) fn improve(&self, guess: &mut Guess, moves: &[Move]) -> Result<bool> {
        let mut has_improved = false;
        for other in self.after_each(guess, moves)? {
            if self.is_better(&other, guess) {
                *guess = other;
                has_improved = true;
            }
        }
        Ok(has_improved)
    }
}
