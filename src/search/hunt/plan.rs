//! Which trials a hunt of a model plays.

use glam::Vec2;

use super::lifts;
use super::trial::Trial;
use crate::diagnostic::Result;
use crate::search::arena::Arena;
use crate::search::reach;
use crate::task::Progress;

pub(super) struct TrialPlan<'a> {
    arena: &'a Arena,
    seed: u64,
    /// The body's corner wherever it can stand.
    spots: Vec<Vec2>,
}

impl<'a> TrialPlan<'a> {
    pub(super) fn new(arena: &'a Arena, seed: u64, progress: &Progress) -> Result<Self> {
        progress.begin("Finding the ground", None);
        let ground = reach::rough_ground(arena, progress)?;
        let corners = ground.feet().map(|feet| feet - arena.settings().body_size() * Vec2::new(0.5, 1.0));
        let mut spots: Vec<Vec2> = corners.filter(|corner| arena.is_fair_start(*corner)).collect();
        spots.push(arena.player().position);
        spots.extend(lifts::spots_on_lifts(arena));
        Ok(Self { arena, seed, spots })
    }

    pub(super) fn usual_trials(&self) -> usize {
        self.arena.costs.trials_for(self.spots.len())
    }

    pub(super) fn trial(&self, number: usize) -> Trial {
        // A prime stride spreads even a few trials over all the spots.
        let spot = self.spots[(number as u64 * 1_000_003 % self.spots.len() as u64) as usize];
        Trial::random(self.arena, spot, self.seed, number)
    }
}
