//! What a search is after, and so what each place and landmark is worth to it.

use super::experience::Experience;
use super::floors::FloorMap;
use super::hops::HopEnd;
use super::landmarks::{Landmark, TouchEffect};
use super::log::LandmarkTouch;
use crate::physics::Kind;

/// Ground that has not been stood on is worth 1.
const OF_A_TARGET: f32 = 5.0;
const OF_WHAT_WAS_ASKED_FOR: f32 = 25.0;
/// One of a sort that kills may yet be something else.
const OF_A_LIKELY_HAZARD: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OutingKind {
    /// For ground and landmarks that are new to the search.
    Explore,
    /// For all that can be taken in one life, since the way out may need it.
    Gather,
    /// For the places where collision goes wrong, with every frame judged.
    Poke,
    /// Any keys at first.
    Wander,
}

pub(super) struct Appraisal {
    kind: OutingKind,
    /// For each landmark.
    worths: Vec<f32>,
    pub dangers: Vec<f32>,
    pub effects: Vec<TouchEffect>,
}

impl Appraisal {
    /// `touches` are those of the life so far, and `is_asked_for` has an item for each landmark.
    pub(super) fn new(
        kind: OutingKind,
        landmarks: &[Landmark],
        is_asked_for: &[bool],
        experience: &Experience,
        touches: &[LandmarkTouch],
    ) -> Self {
        let effects = experience.effects_of(landmarks);
        let mut last_touches = vec![None; landmarks.len()];
        for touch in touches {
            last_touches[touch.landmark] = Some(touch);
        }
        let last_taken = touches.iter().rev().find(|touch| touch.has_vanished).map_or(0, |touch| touch.frame);
        let worth_of = |at: usize| {
            let landmark = &landmarks[at];
            let tally = &experience.touches[at];
            let is_a_likely_hazard = effects[at] == TouchEffect::Hazard
                || (effects[at] == TouchEffect::Unknown && landmark.goal.kind == Some(Kind::Hazard));
            let could_be_a_lock =
                effects[at] == TouchEffect::Harmless && landmark.is_rare && landmark.thing.is_some();
            match last_touches[at] {
                // Whatever has been taken since may have unlocked it.
                Some(touch) if could_be_a_lock && kind == OutingKind::Gather && touch.frame < last_taken => {
                    0.3
                }
                Some(_) => 0.0,
                None if tally.touches == 0 && is_asked_for[at] => OF_WHAT_WAS_ASKED_FOR,
                None if tally.touches == 0 && effects[at] == TouchEffect::Hazard => OF_A_LIKELY_HAZARD,
                None if tally.touches == 0 && is_a_likely_hazard => 0.2,
                None if tally.touches == 0 => OF_A_TARGET,
                None if is_a_likely_hazard || effects[at] == TouchEffect::Exit => 0.0,
                None if kind == OutingKind::Gather && effects[at] == TouchEffect::Pickup => OF_A_TARGET,
                None if kind == OutingKind::Gather && could_be_a_lock => 1.0,
                // It was last seen too briefly to tell what it does.
                None if effects[at] == TouchEffect::Unknown && landmark.thing.is_some() => {
                    2.0 / tally.touches as f32
                }
                None if kind == OutingKind::Poke => {
                    2.0 / (1 + experience.pokes_at(landmark.bounds.center())).pow(2) as f32
                }
                None if could_be_a_lock && last_taken > 0 => 1.0 / tally.touches as f32,
                None => 0.0,
            }
        };
        let danger_of = |at: usize| {
            let tally = &experience.touches[at];
            match (effects[at], landmarks[at].goal.kind) {
                (TouchEffect::Hazard | TouchEffect::Exit, _) => 0.9,
                (TouchEffect::Unknown, Some(Kind::Hazard)) => 0.7,
                (TouchEffect::Unknown, _) if landmarks[at].moves => 0.3,
                (_, Some(Kind::Exit)) if landmarks[at].thing.is_none() && tally.touches > 0 => 0.5,
                (TouchEffect::Harmless, Some(Kind::Hazard)) => 0.3,
                _ => tally.deaths as f32 / (1 + tally.deaths + tally.survived) as f32,
            }
        };
        let all = 0..landmarks.len();
        Self {
            kind,
            worths: all.clone().map(worth_of).collect(),
            dangers: all.map(danger_of).collect(),
            effects,
        }
    }

    pub(super) fn most(&self) -> f32 {
        self.worths.iter().copied().fold(3.0, f32::max)
    }

    pub(super) fn of(&self, end: HopEnd, map: &FloorMap, experience: &Experience) -> f32 {
        let point = match end {
            HopEnd::Landmark(at) => return self.worths[at],
            HopEnd::Point(point) => point,
        };
        let feet = map.points[point].feet;
        let is_on_a_lift = map.floor_of(point).lift.is_some();
        match (self.kind, experience.has_stood_at(feet)) {
            (OutingKind::Poke, true) if is_suspect(map, point) => {
                3.0 / (1 + experience.pokes_at(feet)).pow(2) as f32
            }
            (OutingKind::Poke, true) => 0.5 / (1 + experience.pokes_at(feet)).pow(2) as f32,
            (_, true) => 0.0,
            (_, false) if is_on_a_lift => 0.3,
            (_, false) => 1.0,
        }
    }
}

/// A corner, a seam, the edge of a one-way floor, or a lift.
pub(super) fn is_suspect(map: &FloorMap, point: usize) -> bool {
    map.points[point].is_at_a_seam || map.end_at(point, 1.0) != 0.0
}
