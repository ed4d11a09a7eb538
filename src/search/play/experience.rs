//! What play has shown so far. Each outing has a copy, and what it learns is then added to the search's own.

use crate::physics::Kind;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use glam::{IVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hops::{Hop, HopKind};
use super::landmarks::{Landmark, TouchEffect, TouchTally};
use super::style::{HopStyle, Tricks};

/// The chance that a leap of each grade works, until some have been tried.
const FIRST_ODDS: [f32; 5] = [0.85, 0.55, 0.15, 0.06, 0.04];
/// How many tries a belief about a kind of hop, and about one hop, is worth.
const WEIGHT_OF_A_KIND: f32 = 8.0;
const WEIGHT_OF_A_HOP: f32 = 1.5;
const SURE_DEATHS: u32 = 4;
const MOST_TRICKS_KEPT: usize = 24;

#[derive(Clone, Default)]
struct HopTally {
    tries: u32,
    wins: u32,
    deaths: u32,
    /// The last that worked.
    style: Option<HopStyle>,
    /// Every change of the world that it has been tried with.
    changes: u64,
}

#[derive(Clone)]
pub(super) enum Lesson {
    Tried {
        key: [IVec2; 2],
        kind: HopKind,
        style: HopStyle,
        changes: u64,
        has_won: bool,
        has_died: bool,
    },
    Stood(Vec2),
    Poked(Vec2),
    /// A fall out of the level from here has been watched to its end.
    Fell(Vec2),
}

#[derive(Clone)]
pub(super) struct Experience {
    cell_px: f32,
    /// The cells in and around which the feet have been on the ground.
    stood: FxHashSet<IVec2>,
    pokes: FxHashMap<IVec2, u32>,
    falls: FxHashSet<i32>,
    hops: FxHashMap<[IVec2; 2], HopTally>,
    /// The wins and the tries of hops that had not been made before.
    kinds: FxHashMap<HopKind, [u32; 2]>,
    /// Those that made a hard hop.
    tricks: Vec<(HopKind, Tricks)>,
    /// One for each landmark.
    pub touches: Vec<TouchTally>,
    /// The game loads these when the player is lost, so they are not the next level.
    pub scenes_after_a_fall: BTreeSet<String>,
}

impl Experience {
    pub(super) fn new(spacing_px: f32, landmarks: usize) -> Self {
        Self {
            cell_px: spacing_px / 2.0,
            stood: FxHashSet::default(),
            pokes: FxHashMap::default(),
            falls: FxHashSet::default(),
            hops: FxHashMap::default(),
            kinds: FxHashMap::default(),
            tricks: Vec::new(),
            touches: vec![TouchTally::default(); landmarks],
            scenes_after_a_fall: BTreeSet::new(),
        }
    }

    fn cell_of(&self, at: Vec2) -> IVec2 {
        (at / self.cell_px).floor().as_ivec2()
    }

    pub(super) fn has_stood_at(&self, feet: Vec2) -> bool {
        self.stood.contains(&self.cell_of(feet))
    }

    pub(super) fn pokes_at(&self, feet: Vec2) -> u32 {
        self.pokes.get(&self.cell_of(feet)).copied().unwrap_or(0)
    }

    pub(super) fn has_watched_a_fall_from(&self, feet: Vec2) -> bool {
        self.falls.contains(&(self.cell_of(feet).x / 16))
    }

    pub(super) fn learn(&mut self, lesson: &Lesson) {
        let around =
            |middle: IVec2| (-1..=1).flat_map(move |x| (-1..=1).map(move |y| middle + IVec2::new(x, y)));
        match *lesson {
            Lesson::Stood(feet) => self.stood.extend(around(self.cell_of(feet))),
            Lesson::Poked(feet) => {
                for cell in around(self.cell_of(feet)) {
                    *self.pokes.entry(cell).or_default() += 1;
                }
            }
            Lesson::Fell(feet) => drop(self.falls.insert(self.cell_of(feet).x / 16)),
            Lesson::Tried { key, kind, style, changes, has_won, has_died } => {
                let tally = self.hops.entry(key).or_default();
                if tally.wins == 0 {
                    let of_the_kind = self.kinds.entry(kind).or_default();
                    of_the_kind[0] += u32::from(has_won);
                    of_the_kind[1] += u32::from(has_won || tally.tries < 3);
                    tally.tries = tally.tries_with(changes);
                    self.tricks.extend((has_won && kind.is_hard()).then_some((kind, style.tricks)));
                    self.tricks.drain(..self.tricks.len().saturating_sub(MOST_TRICKS_KEPT));
                }
                tally.tries += 1;
                tally.wins += u32::from(has_won);
                tally.deaths += u32::from(has_died);
                tally.changes |= changes;
                tally.style = if has_won { Some(style) } else { tally.style };
            }
        }
    }

    /// For a game whose numbers have been changed.
    pub(super) fn forget_the_hops(&mut self) {
        self.hops.clear();
        self.kinds.clear();
    }

    /// The chance that it works, and that it kills.
    pub(super) fn odds_of(&self, hop: &Hop, changes: u64) -> [f32; 2] {
        let first = match hop.kind {
            HopKind::Walk => 0.97,
            HopKind::Leap(grade, _) => FIRST_ODDS[grade],
            HopKind::DropThrough => 0.3,
        };
        let [wins, tries] = match self.kinds.get(&hop.kind) {
            Some(counts) if hop.kind != HopKind::Walk => *counts,
            _ => [0, 0],
        };
        let usual = (WEIGHT_OF_A_KIND * first + wins as f32) / (WEIGHT_OF_A_KIND + tries as f32);
        let usual = usual.max(first / 3.0);
        let usual_death = 0.2 * (1.0 - usual);
        let Some(tally) = self.hops.get(&hop.key) else { return [usual, usual_death] };
        let tries = WEIGHT_OF_A_HOP + tally.tries_with(changes) as f32;
        let win = (WEIGHT_OF_A_HOP * usual + tally.wins as f32) / tries;
        [win, ((WEIGHT_OF_A_HOP * usual_death + tally.deaths as f32) / tries).min(1.0 - win)]
    }

    pub(super) fn has_made(&self, hop: &Hop) -> bool {
        self.hops.get(&hop.key).is_some_and(|tally| tally.wins > 0)
    }

    /// How often it has failed, and a style that has worked.
    pub(super) fn past_of(&self, hop: &Hop) -> (u32, Option<HopStyle>) {
        self.hops.get(&hop.key).map_or((0, None), |tally| (tally.tries - tally.wins, tally.style))
    }

    /// One that has made a hop which was hard in the same way.
    pub(super) fn trick_for(&self, hop: &Hop, random: &mut Rng) -> Option<Tricks> {
        let is_alike = |kind: HopKind| match (kind, hop.kind) {
            (HopKind::Leap(grade, is_tall), HopKind::Leap(wanted, must_be_tall)) => {
                is_tall == must_be_tall && grade + 1 >= wanted
            }
            (kind, wanted) => kind == wanted,
        };
        let alike: Vec<Tricks> =
            self.tricks.iter().filter(|(kind, _)| is_alike(*kind)).map(|(_, tricks)| *tricks).collect();
        random.choice(alike)
    }

    /// What each landmark did or, failing that, what others of its sort did.
    pub(super) fn effects_of(&self, landmarks: &[Landmark]) -> Vec<TouchEffect> {
        let own: Vec<TouchEffect> = landmarks
            .iter()
            .zip(&self.touches)
            .map(|(landmark, tally)| landmark.effect(tally, &self.scenes_after_a_fall))
            .collect();
        let mut votes: BTreeMap<(usize, TouchEffect), usize> = BTreeMap::new();
        for (landmark, effect) in
            landmarks.iter().zip(&own).filter(|(_, effect)| **effect != TouchEffect::Unknown)
        {
            *votes.entry((landmark.sort, *effect)).or_default() += 1;
        }
        let best_known = |at: usize| {
            let Landmark { sort, goal, .. } = &landmarks[at];
            let of_the_sort = votes.range((*sort, TouchEffect::Unknown)..=(*sort, TouchEffect::Hazard));
            let usual = of_the_sort.max_by_key(|(_, count)| **count).map(|((_, effect), _)| *effect);
            let is_named_a_target = matches!(goal.kind, Some(Kind::Pickup | Kind::Exit));
            match (own[at], usual) {
                // It is not left out of the targets for what another did.
                (TouchEffect::Unknown, Some(TouchEffect::Hazard)) if is_named_a_target => {
                    TouchEffect::Unknown
                }
                (TouchEffect::Unknown, Some(usual)) => usual,
                // A coin beside an enemy may have been blamed for what that did.
                (TouchEffect::Hazard, Some(TouchEffect::Pickup)) if self.touches[at].deaths < SURE_DEATHS => {
                    TouchEffect::Pickup
                }
                (own, _) => own,
            }
        };
        (0..landmarks.len()).map(best_known).collect()
    }
}

impl HopTally {
    /// A key or a new power may be all that it lacked.
    fn tries_with(&self, changes: u64) -> u32 {
        if self.wins == 0 && changes & !self.changes != 0 { self.tries / 3 } else { self.tries }
    }
}
