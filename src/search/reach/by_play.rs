//! From goals to verdicts in a source that can only be played.

use super::approach::Approach;
use super::ground::Ground;
use super::{Extent, Reach, ReachRequest, SearchMethod, SoFar, Verdict};
use crate::diagnostic::Result;
use crate::search::goal::Goal;
use crate::search::play::{Explorer, PlayEnd, PlayLimits, PlayedTarget};
use crate::task::Progress;

pub(super) struct PlaySearch {
    pub explorer: Explorer,
    pub end: PlayEnd,
}

fn ground_of(explorer: &Explorer) -> Ground {
    Ground::of_feet(explorer.feet(), explorer.cell_px())
}

/// In the whole of a level, what the game's areas do decides which of them are targets.
fn targets_of(explorer: &Explorer, goals: &[Goal], extent: Extent) -> Vec<PlayedTarget> {
    let is_of_an_area =
        |goal: &&Goal| extent == Extent::Everywhere && goal.kind.is_some() && goal.is_told_of();
    let asked = goals.iter().filter(|goal| !is_of_an_area(goal)).map(|goal| explorer.target_for(goal));
    let found = if extent == Extent::Everywhere { explorer.targets() } else { Vec::new() };
    found.into_iter().chain(asked).collect()
}

pub(super) fn by_play(request: ReachRequest<'_>, progress: &Progress) -> Result<Reach> {
    let ReachRequest { goals, arena, options, extent, show } = request;
    let mut watcher = |explorer: &Explorer, _: &_| {
        if let Some(show) = show {
            let targets = targets_of(explorer, &goals, extent).into_iter();
            show(SoFar::new(
                &ground_of(explorer),
                targets.map(|target| (target.goal, target.is_touched)),
                &explorer.arena,
            ));
        }
    };
    let mut explorer = Explorer::begin(arena.clone(), &goals, options.seed, &mut watcher, progress)?;
    let limits = PlayLimits {
        most_frames: options.most_states(&arena),
        goals: if extent == Extent::UpToTheGoals { &goals } else { &[] },
    };
    let end = explorer.explore(&limits, &mut watcher, progress)?;
    let targets = targets_of(&explorer, &goals, extent);
    let routes = explorer.routes_to(&targets, progress)?;
    let with_its_verdict = |(target, route): (PlayedTarget, Option<_>)| {
        let closest = target.closest.map(|(body, place)| Approach::between(body, place));
        (target.goal, route.map_or(Verdict::Unreached { frames: explorer.frames, closest }, Verdict::Found))
    };
    Ok(Reach {
        arena,
        ground: ground_of(&explorer),
        goals: targets.into_iter().zip(routes).map(with_its_verdict).collect(),
        softlocks: Vec::new(),
        options,
        method: SearchMethod::ByPlay(Box::new(PlaySearch { explorer, end })),
    })
}
