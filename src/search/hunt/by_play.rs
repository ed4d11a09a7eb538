//! Hunting a source that can only be played. Every life begins at the start, so nothing is found where no player could be.

use std::sync::Arc;

use super::failures::SeenFailures;
use super::groups::Groups;
use super::trial::{LENGTH_S, Sighting, Signature, Trial, place_of};
use super::{HuntOptions, near_px};
use crate::diagnostic::Result;
use crate::search::arena::Arena;
use crate::search::play::{Coverage, Explorer, LifeLog, PlayEnd, PlayLimits};
use crate::sim::Script;
use crate::task::Progress;

/// Getting about the level may take so many frames for each that is judged.
const EXPLORING_FOR_EACH_JUDGED: f32 = 1.5;
const GOING_BACK_FOR_EACH_JUDGED: usize = 3;

pub(super) struct PlayedHunt {
    pub groups: Groups,
    pub failures: SeenFailures,
    pub coverage: Coverage,
    /// The frames that were judged, in bursts.
    pub trials: usize,
    pub was_stopped: bool,
    /// A sighting's trial is the number of one of these.
    lives: Vec<Arc<Script>>,
}

impl PlayedHunt {
    pub(super) fn trial_of(&self, sighting: &Sighting, arena: &Arena) -> Trial {
        Trial::from_the_start(arena, &self.lives[sighting.trial], sighting.frames)
    }
}

pub(super) fn play(arena: &Arena, options: HuntOptions, progress: &Progress) -> Result<PlayedHunt> {
    let usual_dt = arena.settings().frame_time();
    let frames_a_trial = (LENGTH_S / usual_dt).ceil() as usize;
    let mut groups = Groups::new(near_px(arena));
    let mut failures = SeenFailures::default();
    let mut lives = Vec::new();
    let mut judged = 0;
    let mut watcher = |explorer: &Explorer, log: &LifeLog| {
        judged += log.judged;
        failures.note(explorer, log);
        for seen in &log.glitches {
            groups.add(Sighting {
                is_slow: log.script.inputs().take(seen.frame).any(|input| input.dt != usual_dt),
                frames: seen.frame,
                trial: lives.len(),
                signature: Signature {
                    kind: seen.glitch.kind,
                    at: place_of(&seen.glitch),
                    cause: None,
                    line: seen.line,
                },
            });
        }
        lives.extend((!log.glitches.is_empty()).then(|| Arc::new(log.script.clone())));
    };
    let mut explorer = Explorer::begin(arena.clone(), &[], options.seed, &mut watcher, progress)?;
    let most_trials = options.trials.unwrap_or(arena.costs.most_trials);
    let to_explore = ((most_trials * frames_a_trial) as f32 * EXPLORING_FOR_EACH_JUDGED) as usize;
    let most_frames = options.budget.map_or(to_explore, |budget| budget / 2);
    let mut end = explorer.explore(&PlayLimits { most_frames, goals: &[] }, &mut watcher, progress)?;
    if end != PlayEnd::Stopped {
        let to_judge =
            frames_a_trial * options.trials.unwrap_or(arena.costs.trials_for(explorer.feet().count() / 2));
        let most_frames =
            options.budget.unwrap_or(explorer.frames + (1 + GOING_BACK_FOR_EACH_JUDGED) * to_judge);
        let to_judge =
            if options.trials.is_none() && options.budget.is_some() { most_frames } else { to_judge };
        end = explorer.poke(to_judge, most_frames, &mut watcher, progress)?;
    }
    let trials = options.trials.unwrap_or(usize::MAX).min(judged / frames_a_trial);
    Ok(PlayedHunt {
        groups,
        failures,
        coverage: explorer.coverage(),
        trials,
        was_stopped: end == PlayEnd::Stopped,
        lives,
    })
}
