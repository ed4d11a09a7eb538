//! Sharing a model's trials among the threads.

use rayon::prelude::*;

use super::groups::Groups;
use super::plan::TrialPlan;
use super::trial::Sighting;
use crate::diagnostic::Result;
use crate::search::arena::Arena;
use crate::task::Progress;

/// Trials are grouped after each round of about this many, so memory does not grow with their number.
const ROUND: usize = 8192;

/// It is the same however many threads played them.
pub(super) fn play_trials(
    arena: &Arena,
    plan: &TrialPlan<'_>,
    wanted: usize,
    progress: &Progress,
) -> Result<Groups> {
    let batch_size = arena.costs.batch_size;
    // Whichever thread plays a batch, no hidden state of another is in it.
    let play_a_batch = |first: usize| {
        let mut instance = arena.instance_for_trials()?;
        let mut sightings = Vec::new();
        for number in first..wanted.min(first + batch_size) {
            progress.advance(1)?;
            let sighting = plan.trial(number).sighting(number, arena, &mut instance);
            sightings.extend(sighting.map_err(|error| error.in_file(arena.level().file.path()))?);
        }
        Ok(sightings)
    };
    let mut groups = Groups::new(super::near_px(arena));
    let round = ROUND.next_multiple_of(batch_size);
    for first in (0..wanted).step_by(round) {
        let batches = (first..wanted.min(first + round)).into_par_iter().step_by(batch_size).with_max_len(1);
        let seen: Vec<Vec<Sighting>> = batches.map(play_a_batch).collect::<Result<_>>()?;
        for sighting in seen.into_iter().flatten() {
            groups.add(sighting);
        }
    }
    Ok(groups)
}
