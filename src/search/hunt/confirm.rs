//! From where a glitch was met to a short run that shows it again, or to why it does not count.

use glam::Vec2;

use super::Catch;
use super::groups::SamePlace;
use super::plan::TrialPlan;
use super::shrink::{Shrinker, Wanted};
use super::trial::Trial;
use crate::diagnostic::{Code, Diagnostic, Result, Severity, short_pair};
use crate::fit::game::mismatch_behind;
use crate::search::arena::Arena;

pub(super) enum Confirmation {
    Caught(Box<Catch>),
    /// The source's own world is not the level there.
    Mismatch(Diagnostic),
    /// It came of where we put the body.
    BadStart,
    NotRepeated,
}

/// A finding is saved to be replayed from nothing, so it is `afresh` that must show it.
pub(super) fn confirm(
    group: &SamePlace,
    plan: &TrialPlan<'_>,
    arena: &Arena,
    afresh: &Arena,
) -> Result<Confirmation> {
    let mut unconfirmed = Confirmation::NotRepeated;
    for sighting in &group.best {
        let trial = plan.trial(sighting.trial);
        if let Some(mismatch) = mismatch_in(&trial, arena)? {
            return Ok(Confirmation::Mismatch(mismatch));
        }
        if trial.begins_crowded(arena)? {
            unconfirmed = match arena.world.facts {
                Some(_) => Confirmation::BadStart,
                None => Confirmation::Mismatch(crowded(arena, trial.start)),
            };
            continue;
        }
        let Some(shrunk) = Shrinker::new(arena, Wanted::Glitch(sighting.signature)).shrink(trial)? else {
            continue;
        };
        if let Some(catch) = Catch::new(afresh, shrunk.trial.take(afresh), group.times)? {
            return Ok(Confirmation::Caught(Box::new(catch)));
        }
    }
    Ok(unconfirmed)
}

fn mismatch_in(trial: &Trial, arena: &Arena) -> Result<Option<Diagnostic>> {
    if !arena.source.abilities().has_its_own_world || arena.world.facts.is_some() {
        return Ok(None);
    }
    match trial.play_to_a_glitch(arena)?.0 {
        Some(glitch) => mismatch_behind(&arena.source, &glitch),
        None => Ok(None),
    }
}

fn crowded(arena: &Arena, start: Vec2) -> Diagnostic {
    let message = format!(
        "in the game something, such as an enemy, shoves a body that is put at {}, so bursts from there are left out",
        short_pair(start.round())
    );
    Diagnostic::new(Code::MissingInMap, message)
        .with_severity(Severity::Note)
        .in_file(arena.level().file.path())
        .at(start)
}
