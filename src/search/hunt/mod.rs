//! Playing a level at random to make the solver glitch.

mod causes;
mod failures;
mod feeding;
mod groups;
mod in_game;
mod lifts;
mod shrink;
#[cfg(test)]
mod tests;
mod trial;

use glam::Vec2;
use rayon::prelude::*;

pub(crate) use causes::SharedCause;
pub(crate) use failures::GameFailure;

use self::groups::{Groups, SamePlace};
use self::shrink::Shrinker;
use self::trial::{Trial, place_of};

use super::arena::Arena;
use crate::diagnostic::{Diagnostic, Result};
use crate::finding::Finding;
use crate::judge::Diagnosis;
use crate::judge::GlitchLog;
use crate::judge::diagnose;
use crate::physics::GlitchKind;
use crate::search::reach;
use crate::sim::{Take, Timeline};
use crate::task::Progress;

/// Trials are grouped after each round of this many, so memory does not grow with their number.
const ROUND: usize = 8192;
/// At 16 px tiles, glitches this near each other are in one place.
const NEAR_PX: f32 = 24.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HuntOptions {
    pub seed: u64,
    /// `None` for a number in proportion to the ground that the body can reach.
    pub trials: Option<usize>,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Hunt {
    /// From left to right.
    pub catches: Vec<Catch>,
    /// The same glitches by cause, the worst first.
    pub causes: Vec<SharedCause>,
    pub trials: usize,
    /// There were too many places to keep them all.
    pub is_cut_short: bool,
    /// In the user's own game: the keys that crash or hang it.
    pub failures: Vec<GameFailure>,
    /// In the user's own game: what looked like a glitch, and was a difference from the map or did not happen again.
    pub remarks: Vec<Diagnostic>,
}

/// One place and cause, with the shortest run found that shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Catch {
    pub kind: GlitchKind,
    pub at: Vec2,
    /// It ends on the failing frame.
    pub take: Take,

    pub diagnosis: Diagnosis,
    /// How many trials met it.
    pub times: usize,
    /// Its longest frame, where that is longer than usual.
    pub slow_frame_s: Option<f32>,
}

pub(crate) fn hunt(arena: &Arena, options: HuntOptions, progress: &Progress) -> Result<Hunt> {
    if arena.level.game.is_some() {
        return in_game::hunt_in_game(arena, options, progress);
    }
    let spots = spots_in(arena, progress)?;

    let trials = options.trials_for(arena, spots.len());
    let trial = |number: usize| Trial::random(arena, spread_over(&spots, number), options.seed, number);
    let near_px = NEAR_PX * arena.level.scale;

    progress.begin("Playing", Some(trials));
    let mut groups = Groups::new(near_px);
    for first in (0..trials).step_by(ROUND) {
        let numbers: Vec<usize> = (first..trials.min(first + ROUND)).collect();
        let play = |numbers: &[usize]| {
            progress.advance(numbers.len())?;
            let mut instance = arena.instance_for_trials()?;
            let mut met = Vec::new();
            for number in numbers {
                met.extend(trial(*number).sighting(*number, arena, &mut instance)?);
            }
            Ok(met)
        };
        let met = numbers.par_chunks(arena.costs.batch_size).map(play).collect::<Result<Vec<_>>>()?;
        for sighting in met.into_iter().flatten() {
            groups.add(sighting);
        }
    }

    progress.begin("Shrinking", Some(groups.all.len()));
    let catch = |group: &SamePlace| {
        progress.advance(1)?;
        for sighting in &group.best {
            if let Some(shrunk) =
                Shrinker::new(arena, sighting.signature, near_px).shrink(trial(sighting.trial))?
            {
                return Catch::new(arena, shrunk.take(arena), group.times);
            }
        }
        Ok(None)
    };
    let caught = groups.all.par_iter().with_max_len(1).map(catch).collect::<Result<Vec<_>>>()?;
    let catches = without_twins(caught.into_iter().flatten().collect(), near_px);
    Ok(Hunt {
        causes: causes::by_cause(&catches),
        catches,
        trials,
        is_cut_short: groups.has_overflowed,
        ..Hunt::default()
    })
}

impl HuntOptions {
    fn trials_for(&self, arena: &Arena, spots: usize) -> usize {
        self.trials.unwrap_or((spots.max(32) * arena.costs.trials_per_spot).min(arena.costs.most_trials))
    }
}

/// The body's corner wherever it can stand.
fn spots_in(arena: &Arena, progress: &Progress) -> Result<Vec<Vec2>> {
    progress.begin("Finding the ground", None);
    let ground = reach::rough_ground(arena, progress)?;
    let corners = ground.feet().map(|feet| feet - arena.settings().body_size() * Vec2::new(0.5, 1.0));
    let mut spots: Vec<Vec2> = corners.filter(|corner| arena.is_fair_start(*corner)).collect();
    spots.push(arena.player().position);
    spots.extend(lifts::spots_on_lifts(arena));
    Ok(spots)
}

/// A prime stride spreads even a few trials over all the spots.
fn spread_over(spots: &[Vec2], number: usize) -> Vec2 {
    spots[(number as u64 * 1_000_003 % spots.len() as u64) as usize]
}

/// Shrinking can bring two groups to the same glitch.
fn without_twins(mut caught: Vec<Catch>, near_px: f32) -> Vec<Catch> {
    let cure = |catch: &Catch| catch.diagnosis.cures.first().map(|cure| cure.label.clone());
    caught.sort_by_key(|catch| (catch.slow_frame_s.is_some(), catch.take.script.frames()));
    let mut kept: Vec<Catch> = Vec::new();
    for catch in caught {
        match kept.iter_mut().find(|old| {
            old.kind == catch.kind && old.at.distance(catch.at) <= near_px / 3.0 && cure(old) == cure(&catch)
        }) {
            Some(old) => old.times += catch.times,
            None => kept.push(catch),
        }
    }
    kept.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.at.y.total_cmp(&b.at.y)));
    kept
}

impl Catch {
    fn new(arena: &Arena, take: Take, times: usize) -> Result<Option<Self>> {
        let (timeline, outcome) = Timeline::new(arena.level.clone(), &take, &Progress::default());
        outcome?;
        let log = GlitchLog::of(&timeline);
        let longest_s = take.script.inputs().map(|input| input.dt).fold(0.0, f32::max);
        Ok(log.episodes().iter().find(|episode| episode.glitch.motion.body == 0).map(|episode| Self {
            kind: episode.glitch.kind,

            at: place_of(&episode.glitch),
            diagnosis: diagnose(&timeline, log.episodes(), episode),
            slow_frame_s: Some(longest_s).filter(|dt| *dt > arena.settings().frame_time()),
            take,
            times,
        }))
    }

    pub(crate) fn finding(&self, arena: &Arena) -> Finding {
        let Diagnosis { what, cause, cures } = &self.diagnosis;
        let diagnostic = Diagnostic::new(self.kind.code(), format!("{what} {cause}"))
            .in_file(arena.level.file.path())
            .at(self.at);
        Finding {
            remedy: cures.first().map(|cure| cure.label.clone()),
            frame: Some(self.take.script.frames() as i64),
            inputs: Some(self.take.script.to_text(arena.settings().frame_time())),
            start: self.take.start.at,
            ..diagnostic.into()
        }
    }
}
