//! From where a glitch was met to a short run that shows it again, or to why it does not count.

use super::Catch;
use super::groups::SamePlace;
use super::shrink::{Shrinker, Wanted};
use super::trial::{Sighting, Trial};
use crate::diagnostic::{Diagnostic, Result};
use crate::fit::game::mismatch_behind;
use crate::search::arena::Arena;
use crate::task::Progress;

pub(super) enum Confirmation {
    Caught(Box<Catch>),
    /// The source's own world is not the level there.
    Mismatch(Diagnostic),
    NotRepeated,
}

/// A finding is saved to be replayed from nothing, so it is `afresh` that must show it.
pub(super) fn confirm(
    group: &SamePlace,
    trial_of: &(impl Fn(&Sighting) -> Trial + Sync),
    [arena, afresh]: [&Arena; 2],
    progress: &Progress,
) -> Result<Confirmation> {
    for sighting in &group.best {
        let trial = trial_of(sighting);
        if let Some(mismatch) = mismatch_in(&trial, sighting, arena)? {
            return Ok(Confirmation::Mismatch(mismatch));
        }
        let Some(shrunk) =
            Shrinker::new(arena, Wanted::Glitch(sighting.signature), progress).shrink(trial)?
        else {
            continue;
        };
        if let Some(catch) =
            Catch::new(afresh, shrunk.trial.take(afresh), sighting.signature.kind, group.times)?
        {
            return Ok(Confirmation::Caught(Box::new(catch)));
        }
    }
    Ok(Confirmation::NotRepeated)
}

fn mismatch_in(trial: &Trial, sighting: &Sighting, arena: &Arena) -> Result<Option<Diagnostic>> {
    if !arena.source.abilities().has_its_own_world || arena.world.facts.is_some() {
        return Ok(None);
    }
    match trial
        .play_to_a_glitch(arena, |glitch, line| {
            sighting.signature.is_of(glitch, line, super::near_px(arena))
        })?
        .0
    {
        Some(glitch) => mismatch_behind(&arena.source, &glitch),
        None => Ok(None),
    }
}
