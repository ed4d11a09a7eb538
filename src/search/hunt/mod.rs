//! Playing a level at random to make its source glitch or fail.

mod by_play;
mod causes;
mod confirm;
mod failures;
mod feeding;
mod groups;
mod lifts;
mod plan;
mod shrink;
#[cfg(test)]
mod tests;
mod trial;

use glam::Vec2;
use rayon::prelude::*;

pub(crate) use causes::SharedCause;
pub(crate) use failures::GameFailure;

use self::confirm::{Confirmation, confirm};
use self::feeding::play_trials;
use self::groups::SamePlace;
use self::plan::TrialPlan;
use self::trial::{Sighting, Trial, place_of};
use super::arena::Arena;
use super::play::Coverage;
use crate::diagnostic::{Basis, Code, Diagnostic, Result, Severity, counted};
use crate::finding::Finding;
use crate::judge::{Diagnosis, Episode, GlitchLog, diagnose};
use crate::physics::GlitchKind;
use crate::sim::{Take, Timeline};
use crate::task::Progress;

/// Where each replay is another program's work.
const MOST_PLACES_SHRUNK: usize = 12;
/// At 16 px tiles, glitches this near each other are in one place.
const NEAR_PX: f32 = 24.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HuntOptions {
    pub seed: u64,
    /// `None` for a number in proportion to the ground that the body can reach.
    pub trials: Option<usize>,
    /// The most frames that a game is to play.
    pub budget: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Hunt {
    pub basis: Basis,
    /// From left to right.
    pub catches: Vec<Catch>,
    /// The same glitches by cause, the worst first.
    pub causes: Vec<SharedCause>,
    pub trials: usize,
    /// There were too many places to keep them all.
    pub is_cut_short: bool,
    /// Only in the user's own game.
    pub coverage: Option<Coverage>,
    /// In the user's own game: the keys that crash or hang it, or lead to a dead end.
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
    let mut hunt = Hunt {
        basis: arena.basis.clone(),
        catches: Vec::new(),
        causes: Vec::new(),
        trials: 0,
        is_cut_short: false,
        coverage: None,
        failures: Vec::new(),
        remarks: Vec::new(),
    };
    let afresh = &Arena::new(&arena.source.afresh(), arena.setup.clone())?;
    if arena.is_played() {
        let mut played = by_play::play(arena, options, progress)?;
        hunt.trials = played.trials;
        hunt.coverage = Some(played.coverage);
        hunt.is_cut_short = played.groups.keep_the_likeliest(MOST_PLACES_SHRUNK) || played.was_stopped;
        hunt.confirm_each(
            &played.groups.all,
            |sighting| played.trial_of(sighting, arena),
            [arena, afresh],
            progress,
        )?;
        hunt.shrink_failures(played.failures, arena, afresh, progress)?;
    } else {
        let plan = TrialPlan::new(arena, options.seed, progress)?;
        hunt.trials = options.trials.unwrap_or(plan.usual_trials());
        progress.begin("Playing", Some(hunt.trials));
        let groups = play_trials(arena, &plan, hunt.trials, progress)?;
        hunt.is_cut_short = groups.has_overflowed;
        hunt.confirm_each(&groups.all, |sighting| plan.trial(sighting.trial), [arena, afresh], progress)?;
    }
    hunt.causes = causes::by_cause(&hunt.catches);
    Ok(hunt)
}

fn near_px(arena: &Arena) -> f32 {
    NEAR_PX * arena.level().scale
}

impl Hunt {
    fn confirm_each(
        &mut self,
        groups: &[SamePlace],
        trial_of: impl Fn(&Sighting) -> Trial + Sync,
        [arena, afresh]: [&Arena; 2],
        progress: &Progress,
    ) -> Result<()> {
        progress.begin("Shrinking", Some(groups.len()));
        let confirm =
            |group| progress.advance(1).and_then(|()| confirm(group, &trial_of, [arena, afresh], progress));
        let mut caught = Vec::new();
        let mut not_repeated = 0;
        for confirmation in groups.par_iter().with_max_len(1).map(confirm).collect::<Result<Vec<_>>>()? {
            match confirmation {
                Confirmation::Caught(catch) => caught.push(*catch),
                Confirmation::Mismatch(mismatch) => {
                    if self.remarks.iter().all(|known| known.message != mismatch.message) {
                        self.remarks.push(mismatch);
                    }
                }
                Confirmation::NotRepeated => not_repeated += 1,
            }
        }
        self.catches = without_twins(caught, near_px(arena));

        // Under our own engines, such a glitch came of what one trial left for the next, and is nobody's fault.
        if not_repeated > 0 && arena.source.abilities().has_its_own_world {
            let message = format!(
                "{} did not happen again with the same keys, and so is left out",
                counted(not_repeated, "glitch")
            );
            self.remarks
                .push(Diagnostic::new(Code::GameUnrepeatable, message).with_severity(Severity::Warning));
        }
        Ok(())
    }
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
    fn new(arena: &Arena, take: Take, kind: GlitchKind, times: usize) -> Result<Option<Self>> {
        let (timeline, outcome) = Timeline::new(&arena.source, &take, &Progress::default());
        outcome?;
        let log = GlitchLog::of(&timeline);
        let longest_s = take.script.inputs().map(|input| input.dt).fold(0.0, f32::max);
        let mut episodes = log.episodes().iter().filter(|episode| episode.glitch.motion.body == 0);
        // In a game, the way there may pass others.
        let is_at_the_end =
            |episode: &&Episode| episode.glitch.kind == kind && episode.last == timeline.last();
        let episode = if arena.is_played() { episodes.find(is_at_the_end) } else { episodes.next() };
        Ok(episode.map(|episode| Self {
            kind: episode.glitch.kind,

            at: place_of(&episode.glitch),
            diagnosis: diagnose(&timeline, log.episodes(), episode),
            slow_frame_s: Some(longest_s).filter(|dt| *dt > arena.settings().frame_time()),
            take,
            times,
        }))
    }

    pub(crate) fn finding(&self, arena: &Arena) -> Finding {
        let mut diagnostic =
            self.diagnosis.diagnostic(self.kind.code()).in_file(arena.level().file.path()).at(self.at);
        diagnostic.message = arena.basis.hedged(&diagnostic.message);
        Finding {
            basis: Some(arena.basis.clone()),
            remedy: self.diagnosis.cures.first().map(|cure| cure.label.clone()),
            frame: Some(self.take.script.frames() as i64),
            inputs: Some(self.take.script.to_text(arena.settings().frame_time())),
            start: self.take.start.at,
            ..diagnostic.into()
        }
    }
}
