//! Hunting the user's own game. Its model says where to look, and only the game says what is there.

use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::failures::GameFailure;
use super::feeding::{PlayedTrials, play_trials};
use super::groups::{Groups, SamePlace};
use super::shrink::Shrinker;
use super::trial::Trial;
use super::{Catch, Hunt, HuntOptions, NEAR_PX, causes, spots_in, spread_over, without_twins};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, counted, short_pair};
use crate::fit::game::mismatch_behind;
use crate::geom::Aabb;
use crate::level::LinkedGame;
use crate::physics::Kinds;
use crate::physics::settings::Overrides;
use crate::search::arena::Arena;
use crate::task::Progress;

const MOST_FAILURES_SHRUNK: usize = 3;
const MOST_PLACES_SHRUNK: usize = 24;
const MOST_TRIALS_OF_THE_MODEL: usize = 20_000;

/// Where the trials come from.
struct TrialSource<'a> {
    arena: &'a Arena,
    seed: u64,
    /// What makes the model glitch.
    suspects: Vec<Trial>,
    spots: Vec<Vec2>,
    /// Those by a wall, a ledge or a slope.
    likely_spots: Vec<Vec2>,
}

enum Confirmation {
    Caught(Box<Catch>),
    Mismatch(Diagnostic),
    NotRepeated,
}

pub(super) fn hunt_in_game(arena: &Arena, options: HuntOptions, progress: &Progress) -> Result<Hunt> {
    let source = TrialSource::new(arena, options.seed, progress)?;
    let wanted = options.trials_for(arena, source.spots.len());
    let near_px = NEAR_PX * arena.level.scale;

    progress.begin("Playing your game", Some(wanted));
    let PlayedTrials { count, sightings, failures } =
        play_trials(arena, &|number| source.trial(number), wanted, progress)?;
    let mut hunt = Hunt { trials: count, ..Hunt::default() };
    let mut groups = Groups::new(near_px);
    for sighting in sightings {
        groups.add(sighting);
    }

    groups
        .all
        .sort_by_key(|group| (group.best[0].is_slow, std::cmp::Reverse(group.times), group.best[0].trial));
    hunt.is_cut_short =
        groups.has_overflowed || groups.all.len() > MOST_PLACES_SHRUNK || hunt.trials < wanted;
    groups.all.truncate(MOST_PLACES_SHRUNK);
    progress.begin("Shrinking", Some(groups.all.len()));
    let afresh = in_new_processes(arena)?;
    let confirm =
        |group: &SamePlace| progress.advance(1).and_then(|()| source.confirm(group, near_px, &afresh));
    let mut not_repeated = 0;
    for confirmation in groups.all.par_iter().with_max_len(1).map(confirm).collect::<Result<Vec<_>>>()? {
        match confirmation {
            Confirmation::Caught(catch) => hunt.catches.push(*catch),
            Confirmation::Mismatch(mismatch) => {
                if hunt.remarks.iter().all(|known| known.message != mismatch.message) {
                    hunt.remarks.push(mismatch);
                }
            }
            Confirmation::NotRepeated => not_repeated += 1,
        }
    }
    hunt.catches = without_twins(hunt.catches, near_px);
    hunt.causes = causes::by_cause(&hunt.catches);

    // Failures that end on the same line are taken for one.
    let last_line =
        |failure: &Diagnostic| (failure.kind.name(), failure.message.lines().last().map(str::to_owned));
    let mut known = Vec::new();
    for (number, failure) in failures {
        if known.len() < MOST_FAILURES_SHRUNK && !known.contains(&last_line(&failure)) {
            known.push(last_line(&failure));
            match GameFailure::shrunk(source.trial(number), failure.kind, arena, progress)? {
                Some(failure) => hunt.failures.push(failure),
                None => hunt.remarks.push(once_only(failure)),
            }
        }
    }
    if not_repeated > 0 {
        let message = format!(
            "{} did not happen again with the same keys, and so is left out",
            counted(not_repeated, "glitch")
        );
        hunt.remarks.push(Diagnostic::new(Code::GameUnrepeatable, message).with_severity(Severity::Warning));
    }
    Ok(hunt)
}

fn crowded(arena: &Arena, start: Vec2) -> Diagnostic {
    let message = format!(
        "in the game something, such as an enemy, shoves a body that is put at {}, so bursts from there are left out",
        short_pair(start.round())
    );
    Diagnostic::new(Code::MissingInMap, message)
        .with_severity(Severity::Note)
        .in_file(arena.level.file.path())
        .at(start)
}

fn once_only(failure: Diagnostic) -> Diagnostic {
    let message = format!("once, and not again with the same keys, {}", failure.message);
    Diagnostic { message, ..failure }.with_severity(Severity::Warning).in_place("")
}

/// A finding is saved to be replayed by a process that has played nothing else.
fn in_new_processes(arena: &Arena) -> Result<Arena> {
    let afresh =
        |linked: &LinkedGame| LinkedGame { game: Arc::new(linked.game.afresh()), ..linked.clone() }.level();
    let level =
        arena.level.game.as_ref().map_or_else(|| arena.level.clone(), |linked| Arc::new(afresh(linked)));
    Arena::new(level, arena.setup.clone())
}

impl<'a> TrialSource<'a> {
    fn new(arena: &'a Arena, seed: u64, progress: &Progress) -> Result<Self> {
        let (level, setup) = arena.setup.clone().modelled(&arena.level);
        let mut same_frames = Overrides::default();
        same_frames.parse("dt_cap", &arena.settings().dt_cap.to_string())?;
        let model = Arena::new(level, setup.with(&same_frames))?;
        let spots = spots_in(&model, progress)?;
        let trials = HuntOptions::default().trials_for(&model, spots.len()).min(MOST_TRIALS_OF_THE_MODEL);
        let caught = super::hunt(&model, HuntOptions { seed, trials: Some(trials) }, progress)?.catches;
        let suspects = caught.iter().filter_map(|catch| {
            // The game may be a frame or two later.
            let tail = std::iter::repeat_n(catch.take.script.inputs().last()?, 4);
            Some(Trial {
                start: catch.take.start.at?,
                inputs: catch.take.script.inputs().chain(tail).collect(),
            })
        });

        let around = model.world.surroundings();
        let size = model.settings().body_size();
        let is_likely = |corner: &&Vec2| {
            let body = Aabb::from_min_size(**corner, size);
            let near = Aabb::new(body.min - 2.0 * size, body.max + Vec2::new(2.0 * size.x, -1.0));
            let has_no_floor = |side: f32| {
                around
                    .first_overlap(&body.translated(Vec2::new(side * 2.0 * size.x, 2.0)), Kinds::GROUND)
                    .is_none()
            };
            around.first_overlap(&near, Kinds::GROUND).is_some() || has_no_floor(1.0) || has_no_floor(-1.0)
        };
        let likely_spots = spots.iter().filter(is_likely).copied().collect();
        Ok(Self { arena, seed, suspects: suspects.collect(), spots, likely_spots })
    }

    /// At most every other trial is a suspect, so that a faulty model cannot use them all up.
    fn trial(&self, number: usize) -> Trial {
        if let Some(suspect) = self.suspects.get(number / 2).filter(|_| number % 2 == 1) {
            return suspect.clone();
        }
        let is_aimed = !number.is_multiple_of(3) && !self.likely_spots.is_empty();
        let spots = if is_aimed { &self.likely_spots } else { &self.spots };
        Trial::random(self.arena, spread_over(spots, number), self.seed, number)
    }

    fn confirm(&self, group: &SamePlace, near_px: f32, afresh: &Arena) -> Result<Confirmation> {
        let mut unconfirmed = Confirmation::NotRepeated;
        for sighting in &group.best {
            let trial = self.trial(sighting.trial);
            let Some(glitch) = trial.play_from_the_start(self.arena)?.0 else { continue };
            if let Some(mismatch) = mismatch_behind(&self.arena.level, &glitch)? {
                return Ok(Confirmation::Mismatch(mismatch));
            }
            if trial.begins_crowded(self.arena)? {
                unconfirmed = Confirmation::Mismatch(crowded(self.arena, trial.start));
                continue;
            }
            let Some(shrunk) = Shrinker::new(self.arena, sighting.signature, near_px).shrink(trial)? else {
                continue;
            };
            if let Some(catch) = Catch::new(afresh, shrunk.take(afresh), group.times)? {
                return Ok(Confirmation::Caught(Box::new(catch)));
            }
        }
        Ok(unconfirmed)
    }
}
