//! The two plain searches that ours is benchmarked against, on the same lives and the same measure of ground.

use super::campaigns::PlayLimits;
use super::explorer::Explorer;
use super::life::PlayedLife;
use super::pilot::key_towards;
use super::worth::OutingKind;
use crate::diagnostic::Result;
use crate::physics::Keys;
use crate::search::arena::Arena;
use crate::task::Progress;

const BURST_S: f32 = 2.0;
const LONGEST_LIFE_S: f32 = 60.0;

/// A way to explore a game.
#[derive(Clone, Copy, PartialEq)]
pub enum Rival {
    /// That of `reach`.
    Ours,
    /// It goes back to the least chosen cell, ground first, and plays one burst of left, right and jump.
    GoExplore,
    /// The same bursts, one after another from the spawn.
    RandomPlay,
}

/// After each life: the frames so far, and the cells of ground that have been stood on.
pub(crate) fn coverage_curve(
    arena: Arena,
    contender: Rival,
    most_frames: usize,
) -> Result<Vec<(usize, usize)>> {
    let progress = Progress::default();
    let mut explorer = Explorer::begin(arena.clone(), &[], 0, &mut |_, _| {}, &progress)?;
    let mut curve = Vec::new();
    if contender == Rival::Ours {
        let limits = PlayLimits { most_frames, goals: &[] };
        explorer.explore(
            &limits,
            &mut |explorer, _| curve.push((explorer.frames, explorer.ground.len())),
            &progress,
        )?;
        return Ok(curve);
    }
    // They need no drill, so they are not charged for it.
    explorer.frames = 0;
    let (bearings, is_called_off) = (explorer.bearings.clone(), false.into());
    while explorer.frames < most_frames {
        let outing = explorer.wandering_outing(OutingKind::Wander);
        let mut life = PlayedLife::begin(&arena, &bearings, &is_called_off)?;
        if contender == Rival::GoExplore {
            life.log.replayed = outing.way.frames;
            life.play(outing.way.to_script().stretches())?;
        }
        let until_s = life.time_s() + if contender == Rival::GoExplore { BURST_S } else { LONGEST_LIFE_S };
        while life.time_s() < until_s && !life.is_over() {
            let random = &mut explorer.random;
            let keys =
                key_towards([-1.0, 1.0, -1.0, 1.0, 0.0][random.usize(..5)]).set(Keys::JUMP, random.bool());
            life.hold_for(keys, 0.05 + 0.55 * random.f32())?;
        }
        explorer.learn_from(Some(&outing), &life.finish(false)?);
        curve.push((explorer.frames, explorer.ground.len()));
    }
    Ok(curve)
}
