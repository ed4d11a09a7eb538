//! Sharing trials among a game's processes. Each is sent its next few ahead, so that it plays while the last is judged.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::failures::is_slow;
use super::trial::{Sighting, Trial};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::ComingRun;
use crate::search::arena::Arena;
use crate::task::Progress;

/// The hunt ends with the trial that brings it to so many, since each costs a new process.
const MOST_FAILURES: usize = 48;
const MOST_TRIALS_AHEAD: usize = 64;

/// Each is in the order of the trials, and the same however many processes played them.
pub(super) struct PlayedTrials {
    pub count: usize,
    pub sightings: Vec<Sighting>,
    pub failures: Vec<(usize, Diagnostic)>,
}

struct Feeder<'a> {
    arena: &'a Arena,
    trial: &'a (dyn Fn(usize) -> Trial + Sync),
    progress: &'a Progress,
    next: AtomicUsize,
    /// Failures bring it forward. Every trial before it is played.
    end: AtomicUsize,
    failures: Mutex<Vec<(usize, Diagnostic)>>,
}

pub(super) fn play_trials(
    arena: &Arena,
    trial: &(dyn Fn(usize) -> Trial + Sync),
    wanted: usize,
    progress: &Progress,
) -> Result<PlayedTrials> {
    let feeder =
        Feeder { arena, trial, progress, next: 0.into(), end: wanted.into(), failures: Mutex::default() };
    let processes = 0..rayon::current_num_threads();
    let seen: Vec<_> =
        processes.into_par_iter().with_max_len(1).map(|_| feeder.feed_one()).collect::<Result<_>>()?;
    let count = feeder.end.into_inner();
    let mut sightings: Vec<Sighting> = seen.into_iter().flatten().collect();
    sightings.retain(|sighting| sighting.trial < count);
    sightings.sort_by_key(|sighting| sighting.trial);
    let mut failures = feeder.failures.into_inner().unwrap_or_else(PoisonError::into_inner);
    failures.retain(|(number, _)| *number < count);
    Ok(PlayedTrials { count, sightings, failures })
}

impl Feeder<'_> {
    fn feed_one(&self) -> Result<Vec<Sighting>> {
        let mut instance = self.arena.instance_for_trials()?;
        let mut coming = VecDeque::new();
        let mut sightings = Vec::new();
        loop {
            self.top_up(&mut coming);
            let runs =
                coming.iter().map(|(_, trial)| ComingRun { start: trial.start, inputs: &trial.inputs });
            instance.foresee_runs(&runs.collect::<Vec<_>>());
            let next = coming.pop_front().filter(|(number, _)| *number < self.end.load(Relaxed));
            let Some((number, trial)) = next else { return Ok(sightings) };
            self.progress.advance(1)?;
            match trial.sighting(number, self.arena, &mut instance) {
                Ok(sighting) => sightings.extend(sighting),
                Err(error) if error.kind.is_a_games_failure() => self.note_failure(number, error),
                Err(error) => return Err(error.in_file(self.arena.level.file.path())),
            }
        }
    }

    /// Several at a time, since each sending wakes a thread. Fewer near the end, so that the processes finish together.
    fn top_up(&self, coming: &mut VecDeque<(usize, Trial)>) {
        let end = self.end.load(Relaxed);
        let left = end.saturating_sub(self.next.load(Relaxed));
        let batch = (left / (4 * rayon::current_num_threads())).clamp(1, MOST_TRIALS_AHEAD / 2);
        if coming.len() <= batch {
            let first = self.next.fetch_add(batch, Relaxed);
            coming.extend((first..end.min(first + batch)).map(|number| (number, (self.trial)(number))));
        }
    }

    fn note_failure(&self, number: usize, failure: Diagnostic) {
        if is_slow(&failure) {
            self.end.fetch_min(number + 1, Relaxed);
        }
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        failures.push((number, failure.in_file(self.arena.level.file.path())));
        failures.sort_by_key(|(number, _)| *number);
        if let Some((last, _)) = failures.get(MOST_FAILURES - 1) {
            self.end.fetch_min(last + 1, Relaxed);
        }
    }
}
