//! Sharing trials among the threads. A game's process is sent its next few ahead, so that it plays while the last is judged.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::groups::Groups;
use super::plan::TrialPlan;
use super::trial::{Sighting, Trial};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::ComingRun;
use crate::search::arena::Arena;
use crate::source::{GoingBack, Instance};
use crate::task::Progress;

/// The hunt ends with the trial that brings it to so many, since each costs a new process.
const MOST_FAILURES: usize = 48;
const MOST_TRIALS_AHEAD: usize = 64;
/// Trials are grouped after each round of about this many, so memory does not grow with their number.
const ROUND: usize = 8192;

/// It is the same however many threads played them.
pub(super) struct PlayedTrials {
    pub count: usize,
    pub groups: Groups,
    /// In the order of the trials.
    pub failures: Vec<(usize, Diagnostic)>,
}

struct Feeder<'a> {
    arena: &'a Arena,
    plan: &'a TrialPlan<'a>,
    progress: &'a Progress,
    next: AtomicUsize,
    round_end: usize,
    /// Failures bring it forward. Every trial before it is played.
    end: AtomicUsize,
    failures: Mutex<Vec<(usize, Diagnostic)>>,
}

pub(super) fn play_trials(
    arena: &Arena,
    plan: &TrialPlan<'_>,
    wanted: usize,
    progress: &Progress,
) -> Result<PlayedTrials> {
    let failures = Mutex::default();
    let mut feeder =
        Feeder { arena, plan, progress, next: 0.into(), round_end: 0, end: wanted.into(), failures };
    let mut groups = Groups::new(super::near_px(arena));
    while feeder.round_end < feeder.end.load(Relaxed) {
        feeder.next = feeder.round_end.into();
        feeder.round_end += ROUND.next_multiple_of(arena.costs.batch_size);
        let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let seen: Vec<_> = threads.map(|_| feeder.feed_one_thread()).collect::<Result<_>>()?;
        let mut sightings: Vec<Sighting> = seen.into_iter().flatten().collect();
        sightings.retain(|sighting| sighting.trial < feeder.end.load(Relaxed));
        sightings.sort_by_key(|sighting| sighting.trial);
        for sighting in sightings {
            groups.add(sighting);
        }
    }
    let count = feeder.end.into_inner();
    let mut failures = feeder.failures.into_inner().unwrap_or_else(PoisonError::into_inner);
    failures.retain(|(number, _)| *number < count);
    Ok(PlayedTrials { count, groups, failures })
}

impl Feeder<'_> {
    fn feed_one_thread(&self) -> Result<Vec<Sighting>> {
        let going_back = self.arena.source.abilities().going_back;
        let mut instance = self.arena.instance_for_trials()?;
        let mut coming = VecDeque::new();
        let mut sightings = Vec::new();
        loop {
            match going_back {
                GoingBack::ByReplay => self.send_ahead(&mut coming, &mut instance),
                GoingBack::Quickly if coming.is_empty() => {
                    self.take_more(self.arena.costs.batch_size, &mut coming);
                    // Whichever thread plays a batch, no hidden state of another is in it.
                    instance = self.arena.instance_for_trials()?;
                }
                GoingBack::Quickly => {}
            }
            let next = coming.pop_front().filter(|(number, _)| *number < self.end.load(Relaxed));
            let Some((number, trial)) = next else { return Ok(sightings) };
            self.progress.advance(1)?;
            match trial.sighting(number, self.arena, &mut instance) {
                Ok(sighting) => sightings.extend(sighting),
                Err(error) if error.kind.is_a_games_failure() => self.note_failure(number, error),
                Err(error) => return Err(error.in_file(self.arena.level().file.path())),
            }
        }
    }

    /// Several at a time, since each sending wakes a thread. Fewer near the end, so that the processes finish together.
    fn send_ahead(&self, coming: &mut VecDeque<(usize, Trial)>, instance: &mut Instance) {
        let left = self.end_of_this_round().saturating_sub(self.next.load(Relaxed));
        let count = (left / (4 * rayon::current_num_threads())).clamp(1, MOST_TRIALS_AHEAD / 2);
        if coming.len() <= count {
            self.take_more(count, coming);
        }
        let runs = coming.iter().map(|(_, trial)| ComingRun { start: trial.start, inputs: &trial.inputs });
        instance.foresee_runs(&runs.collect::<Vec<_>>());
    }

    fn take_more(&self, count: usize, coming: &mut VecDeque<(usize, Trial)>) {
        let first = self.next.fetch_add(count, Relaxed);
        let numbers = first..self.end_of_this_round().min(first + count);
        coming.extend(numbers.map(|number| (number, self.plan.trial(number))));
    }

    fn end_of_this_round(&self) -> usize {
        self.round_end.min(self.end.load(Relaxed))
    }

    fn note_failure(&self, number: usize, failure: Diagnostic) {
        if failure.kind.takes_the_time_limit() {
            self.end.fetch_min(number + 1, Relaxed);
        }
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        failures.push((number, failure.in_file(self.arena.level().file.path())));
        failures.sort_by_key(|(number, _)| *number);
        if let Some((last, _)) = failures.get(MOST_FAILURES - 1) {
            self.end.fetch_min(last + 1, Relaxed);
        }
    }
}
