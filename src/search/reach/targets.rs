//! The goals that a search looks out for.

use super::Goal;
use crate::level::Level;

pub(super) struct Targets {
    /// Those that steer the search come first, and those that were asked for last.
    pub all: Vec<Goal>,
    /// Flights are refined towards these, and an exit among them is a way out of a trap.
    steering: usize,
    first_asked: usize,
}

impl Targets {
    /// The search is steered by the very goals that were asked for.
    pub(super) fn only(goals: Vec<Goal>) -> Self {
        Self { steering: goals.len(), first_asked: 0, all: goals }
    }

    /// The search is steered by the level's own pickups and exits, so it is the same whatever is asked for.
    pub(super) fn beside_those_of(level: &Level, asked: Vec<Goal>) -> Self {
        let mut all = Goal::pickups_and_exits(level);
        let steering = all.len();
        all.extend(asked);
        Self { all, steering, first_asked: steering }
    }

    pub(super) fn steering(&self) -> &[Goal] {
        self.steering_among(&self.all)
    }

    /// `each` has an item for every target.
    pub(super) fn steering_among<'a, T>(&self, each: &'a [T]) -> &'a [T] {
        &each[..self.steering]
    }

    pub(super) fn asked_among<'a, T>(&self, each: &'a [T]) -> &'a [T] {
        &each[self.first_asked..]
    }
}
