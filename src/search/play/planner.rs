//! Choosing where to go next: what is worth most for the time that it is likely to take, deaths included.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::experience::Experience;
use super::hops::{Hop, HopEnd, HopMap};

/// Getting back to where a failed hop began.
const RETRY_S: f32 = 1.5;
/// So that what is near is not preferred out of all proportion.
const OVERHEAD_S: f32 = 2.0;
const RESET_S: f32 = 2.0;
const DANGER_OF_A_HAZARD: f32 = 0.8;
/// Worth is multiplied by up to this at random, so that outings at one time differ.
const MOST_WHIM: f32 = 1.5;

pub(super) struct HopPlanner<'a> {
    pub hops: &'a HopMap,
    pub experience: &'a Experience,
    pub changes: u64,
    /// For each landmark, the chance that touching it ends the life.
    pub dangers: &'a [f32],
    /// What a death would lose, beside the plan's own time.
    pub spent_s: f32,
}

pub(super) struct Itinerary {
    pub start: usize,
    pub hops: Vec<Hop>,
    pub end: HopEnd,
    /// Its worth for each second.
    pub merit: f32,
}

impl HopPlanner<'_> {
    pub(super) fn danger_of(&self, hop: &Hop) -> f32 {
        let of_a_hazard = if hop.crosses_a_hazard { DANGER_OF_A_HAZARD } else { 0.0 };
        let danger = hop.crossed.iter().map(|at| self.dangers[*at]).fold(of_a_hazard, f32::max);
        if danger > 0.0 && self.experience.has_made(hop) { 0.0 } else { danger }
    }

    fn seconds_after(&self, hop: &Hop, so_far_s: f32) -> f32 {
        let [win, death] = self.experience.odds_of(hop, self.changes);
        let danger = self.danger_of(hop);
        let win = win * (1.0 - danger);
        let lost_s = (death + danger).min(1.0) * (self.spent_s + so_far_s.min(120.0) + RESET_S);
        so_far_s + (hop.seconds + (1.0 - win) * RETRY_S + lost_s) / win.max(1e-3)
    }

    /// `starts` are points, each with the time that it takes to get there. Nothing is worth more than `most_worth`.
    pub(super) fn best(
        &self,
        starts: impl IntoIterator<Item = (usize, f32)>,
        worth_of: impl Fn(HopEnd) -> f32,
        most_worth: f32,
        random: &mut Rng,
    ) -> Option<Itinerary> {
        let mut seconds = vec![f32::INFINITY; self.hops.map.points.len()];
        let mut came_by: Vec<Option<&Hop>> = vec![None; seconds.len()];
        // Positive floats are in the order of their bits.
        let mut queue = BinaryHeap::new();
        for (point, start_s) in starts {
            seconds[point] = seconds[point].min(start_s);
            queue.push(Reverse((start_s.to_bits(), point)));
        }
        let mut best: Option<(f32, usize, Option<&Hop>)> = None;
        while let Some(Reverse((bits, point))) = queue.pop() {
            let here_s = f32::from_bits(bits);
            if best.is_some_and(|(merit, ..)| MOST_WHIM * most_worth / (here_s + OVERHEAD_S) < merit) {
                break;
            } else if here_s > seconds[point] {
                continue;
            }
            let mut consider = |worth: f32, after_s: f32, last| {
                let merit = worth * (1.0 + (MOST_WHIM - 1.0) * random.f32()) / (after_s + OVERHEAD_S);
                if merit > best.map_or(0.0, |(merit, ..)| merit) {
                    best = Some((merit, point, last));
                }
            };
            consider(worth_of(HopEnd::Point(point)), here_s, None);
            for hop in self.hops.from(point) {
                match hop.to {
                    HopEnd::Point(to) if seconds[to] > here_s => {
                        let after_s = self.seconds_after(hop, here_s);
                        if after_s < seconds[to] {
                            seconds[to] = after_s;
                            came_by[to] = Some(hop);
                            queue.push(Reverse((after_s.to_bits(), to)));
                        }
                    }
                    HopEnd::Landmark(_) if worth_of(hop.to) > 0.0 => {
                        consider(worth_of(hop.to), self.seconds_after(hop, here_s), Some(hop));
                    }
                    _ => {}
                }
            }
        }
        let (merit, point, last) = best?;
        let backwards = std::iter::successors(last.or(came_by[point]), |hop| came_by[hop.from]);
        let mut hops: Vec<Hop> = backwards.cloned().collect();
        hops.reverse();
        let start = hops.first().map_or(point, |hop| hop.from);
        Some(Itinerary { start, hops, end: last.map_or(HopEnd::Point(point), |hop| hop.to), merit })
    }
}
