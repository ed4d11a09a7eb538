//! Playing one version of a route after another.

use glam::Vec2;

use super::legs::Leg;
use crate::diagnostic::Result;
use crate::physics::{Input, LevelState};
use crate::search::arena::Arena;
use crate::search::reach::Goal;
use crate::source::{Instance, Snapshot};
use crate::task::Progress;

pub(super) struct PlayedLegs {
    /// After each frame, up to the goal or the body's end.
    pub corners: Vec<Vec2>,
    pub reaches_the_goal: bool,
    pub level_at_the_end: LevelState,
}

impl PlayedLegs {
    /// For each leg, how far from its plan it ended. It is infinite if the body did not live so long.
    pub(super) fn drifts_px(&self, legs: &[Leg]) -> impl Iterator<Item = Option<f32>> {
        let mut frames = 0;
        legs.iter().map(move |leg| {
            frames += leg.frames;
            let corner = self.corners.get(frames.checked_sub(1)?);
            leg.end.map(|planned| corner.map_or(f32::INFINITY, |corner| corner.distance(planned)))
        })
    }
}

/// Where some keys have led.
struct SavedLegs {
    keys: Vec<(usize, Input)>,
    corners: Vec<Vec2>,
    snapshot: Snapshot,
}

pub(super) struct Attempts<'a> {
    arena: &'a Arena,
    goal: &'a Goal,
    progress: &'a Progress,
    instance: Instance,
    /// The start, and then at most one more.
    checkpoints: Vec<SavedLegs>,
}

impl<'a> Attempts<'a> {
    pub(super) fn new(arena: &'a Arena, goal: &'a Goal, progress: &'a Progress) -> Result<Self> {
        let instance = Instance::new(&arena.source, arena.setup.beginning(&arena.source).world);
        let start = SavedLegs { keys: Vec::new(), corners: Vec::new(), snapshot: instance.snapshot()? };
        Ok(Self { arena, goal, progress, instance, checkpoints: vec![start] })
    }

    /// The first `settled` legs are likely to be the same next time, and are then not played again.
    pub(super) fn play(&mut self, legs: &[Leg], settled: usize) -> Result<PlayedLegs> {
        self.progress.advance(0)?;
        let keys: Vec<(usize, Input)> = legs.iter().map(|leg| (leg.frames, leg.input)).collect();
        self.checkpoints.retain(|checkpoint| keys.starts_with(&checkpoint.keys));
        let from = &self.checkpoints[self.checkpoints.len() - 1];
        let mut corners = from.corners.clone();
        let first = from.keys.len();
        self.instance.restore(&from.snapshot)?;
        let reaches_the_goal = self.play_on(&keys, first, settled, &mut corners)?;
        Ok(PlayedLegs { corners, reaches_the_goal, level_at_the_end: self.instance.world.state })
    }

    fn play_on(
        &mut self,
        keys: &[(usize, Input)],
        first: usize,
        settled: usize,
        corners: &mut Vec<Vec2>,
    ) -> Result<bool> {
        for (at, &(frames, input)) in keys.iter().enumerate().skip(first) {
            if at == settled && at > first {
                let snapshot = self.instance.snapshot()?;
                self.checkpoints.truncate(1);
                self.checkpoints.push(SavedLegs {
                    keys: keys[..at].to_vec(),
                    corners: corners.clone(),
                    snapshot,
                });
            }
            for _ in 0..frames {
                let player = self.instance.step(input)?;
                if self.goal.is_touched_by(player, self.arena) {
                    return Ok(true);
                }
                if self.arena.is_fatal_to(player) {
                    return Ok(false);
                }
                corners.push(player.position);
            }
        }
        Ok(false)
    }
}
