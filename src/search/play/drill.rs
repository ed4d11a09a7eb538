//! The first few lives of a search: how the player runs and jumps, what the other keys do, and what moves unasked.

use std::sync::atomic::AtomicBool;

use glam::Vec2;
use rayon::prelude::*;

use super::bearings::Bearings;
use super::hops::Gait;
use super::life::PlayedLife;
use super::log::{LifeEnding, LifeLog};
use super::pilot::{TICK_S, key_towards};
use crate::diagnostic::Result;
use crate::physics::{Happening, Keys};
use crate::search::arena::Arena;

/// Long enough for most lifts to go one way.
const WATCH_S: f32 = 8.0;
const LONGEST_SETTLING_S: f32 = 12.0;
const MOST_ACTIONS: usize = 10;

static NEVER: AtomicBool = AtomicBool::new(false);

/// How far some fixed keys take the player.
#[derive(Clone, Copy, Default)]
pub(super) struct Feats {
    pub jump_px: f32,
    pub rise_s: f32,
    /// With a second press at the top.
    pub double_jump_px: f32,
    pub run_px_s: f32,
}

/// Until the player is on the ground, and the game runs it.
pub(super) fn settle(life: &mut PlayedLife<'_>) -> Result<()> {
    let until_s = life.time_s() + LONGEST_SETTLING_S;
    life.hold(Keys::NONE, 2)?;
    let is_idle = |life: &PlayedLife<'_>| life.facts().is_some_and(|facts| facts.is_idle);
    while (!life.body().is_grounded() || is_idle(life)) && !life.is_over() && life.time_s() < until_s {
        let is_adrift = !is_idle(life) && life.speed == Vec2::ZERO && life.time_s() > 4.0;
        if is_adrift {
            break;
        }
        life.hold_for(Keys::NONE, TICK_S)?;
    }
    Ok(())
}

fn settled<'a>(arena: &'a Arena, bearings: &'a Bearings) -> Result<PlayedLife<'a>> {
    let mut life = PlayedLife::begin(arena, bearings, &NEVER)?;
    settle(&mut life)?;
    Ok(life)
}

/// Holds jump until the player stops rising. Gives how long that took.
fn rise(life: &mut PlayedLife<'_>) -> Result<f32> {
    let began_s = life.time_s();
    let mut has_risen = false;
    while !life.is_over() && life.time_s() < began_s + if has_risen { 2.0 } else { 0.3 } {
        life.hold(Keys::JUMP, 2)?;
        if has_risen && life.speed.y >= 0.0 {
            break;
        }
        has_risen |= life.speed.y < 0.0;
    }
    Ok(life.time_s() - began_s)
}

/// It jumps where it stands, and then runs this way.
pub(super) fn feats_of(arena: &Arena, bearings: &Bearings, side: f32) -> Result<(Feats, LifeLog)> {
    let mut life = settled(arena, bearings)?;
    life.hold_for(Keys::NONE, 0.2)?;
    let floor_y = life.feet().y;
    let mut feats = Feats { rise_s: rise(&mut life)?, ..Feats::default() };
    feats.jump_px = floor_y - life.feet().y;
    life.hold(Keys::NONE, 2)?;
    rise(&mut life)?;
    feats.double_jump_px = (floor_y - life.feet().y).max(feats.jump_px);
    settle(&mut life)?;
    for _ in 0..8 {
        life.hold_for(key_towards(side), 0.1)?;
        if !life.is_over() && !life.body().happened(Happening::Teleported) {
            feats.run_px_s = feats.run_px_s.max(life.speed.x * side);
        }
    }
    Ok((feats, life.finish(false)?))
}

/// Where a jump or a run did nothing, the guess stands.
pub(super) fn gait_of(feats: Feats, guess: Gait, body_px: f32) -> Gait {
    let has_jumped = feats.jump_px > body_px / 4.0;
    Gait {
        jump_px: if has_jumped { feats.jump_px } else { guess.jump_px },
        air_s: if has_jumped { (2.0 * feats.rise_s - 0.04).max(0.1) } else { guess.air_s },
        run_px_s: if feats.run_px_s > body_px / 2.0 { feats.run_px_s } else { guess.run_px_s },
    }
}

/// Whether it leaves the game running, and the player where it was.
fn is_harmless(action: Keys, arena: &Arena, bearings: &Bearings) -> Result<(bool, LifeLog)> {
    let mut life = settled(arena, bearings)?;
    life.hold_for(action, 0.1)?;
    life.hold_for(Keys::NONE, 0.5)?;
    let was_paused = life.log.is_paused;
    life.hold_for(Keys::NONE, 1.0)?;
    let is_halted = life.halted_s > 1.2;
    let log = life.finish(false)?;
    Ok((!was_paused && !is_halted && matches!(log.ending, None | Some(LifeEnding::Fell)), log))
}

/// Fills in the gait, the actions and the lifts. Gives the lives that it took.
pub(super) fn take_bearings(arena: &Arena, bearings: &mut Bearings) -> Result<Vec<LifeLog>> {
    let known = &*bearings;
    let watch = || {
        let mut life = PlayedLife::begin(arena, known, &NEVER)?;
        let mut roamers = vec![false; known.landmarks.len()];
        for _ in 0..if known.world.is_some() { 2 * WATCH_S as usize } else { 0 } {
            life.hold_for(Keys::NONE, 0.5)?;
            if !life.is_over() {
                for (roams, landmark) in roamers.iter_mut().zip(known.landmarks.iter()) {
                    let now = landmark
                        .thing
                        .and_then(|id| life.bounds_of(id))
                        .filter(|now| now.size() != Vec2::ZERO);
                    *roams |= now.is_some_and(|now| {
                        now.center().distance(landmark.bounds.center()) > 1.5 * known.spacing_px
                    });
                }
            }
        }
        Ok((roamers, life.finish(false)?))
    };
    let run = |side: &f32| feats_of(arena, known, *side);
    let (watched, runs): (Result<_>, Result<Vec<_>>) =
        rayon::join(watch, || [1.0, -1.0].par_iter().map(run).collect());
    let (roamers, idle) = watched?;
    let (feats, mut logs): (Vec<Feats>, Vec<LifeLog>) = runs?.into_iter().unzip();
    let actions = arena.source.other_controls().into_iter().filter_map(|name| Keys::NONE.with_other(&name));
    let actions: Vec<Keys> = actions.take(MOST_ACTIONS).collect();
    let tried: Vec<(bool, LifeLog)> =
        actions.par_iter().map(|action| is_harmless(*action, arena, known)).collect::<Result<_>>()?;

    let fastest = Feats { run_px_s: feats[0].run_px_s.max(feats[1].run_px_s), ..feats[0] };
    bearings.gait = gait_of(fastest, bearings.gait, bearings.spacing_px);
    bearings.lifts = idle.tracks.clone();
    let mut landmarks = bearings.landmarks.to_vec();
    for (landmark, roams) in landmarks.iter_mut().zip(roamers) {
        landmark.moves |= roams;
    }
    bearings.landmarks = landmarks.into();
    for (action, (is_harmless, log)) in actions.into_iter().zip(tried) {
        bearings.actions.extend(is_harmless.then_some(action));
        // A key that skips the level, or starts it again, says nothing of what is in it.
        logs.push(LifeLog {
            ending: log.ending.clone().filter(|ending| matches!(ending, LifeEnding::Failed(_))),
            ..log
        });
    }
    logs.push(idle);
    // They could not yet tell a lift from a door.
    for log in &mut logs {
        log.visits.clear();
        log.worlds.clear();
    }
    Ok(logs)
}
