//! Which ladders and walls a search has had hold of.

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2};

use rustc_hash::FxHashSet;

use super::flood::Flood;

/// A body vouches for this many points of a ladder each way.
const LADDER_POINTS: i32 = 4;
/// It vouches for a wall only below itself, where it can slide to.
const SLIDE_POINTS: i32 = 6;
/// The flood's body is narrower than the real one, and notes a wall from a step away.
const WALL_POINTS: i32 = 2;

/// On the flood's grid.
pub(super) struct Holds {
    step_px: f32,
    climbed: FxHashSet<IVec2>,
    jumped_from: FxHashSet<IVec2>,
}

impl Holds {
    pub(super) fn new(step_px: f32) -> Self {
        Self { step_px, climbed: FxHashSet::default(), jumped_from: FxHashSet::default() }
    }

    pub(super) fn note_a_climb(&mut self, corner: Vec2) {
        self.climbed.insert(self.point_at(corner));
    }

    /// For a body that could jump from where it is. Returns whether none has been there before.
    pub(super) fn note_a_take_off(&mut self, corner: Vec2) -> bool {
        self.jumped_from.insert(self.point_at(corner))
    }

    /// The corners of a body at the ladders that none has climbed.
    pub(super) fn other_ladders_in(&self, flood: &Flood<'_>) -> impl Iterator<Item = Vec2> {
        flood
            .ladders
            .iter()
            .filter(|point| !has_near(&self.climbed, **point, LADDER_POINTS, -LADDER_POINTS..=LADDER_POINTS))
            .map(|point| point.as_vec2() * self.step_px)
    }

    /// The corners of a body at the walls that none has been at.
    pub(super) fn other_walls_in(&self, flood: &Flood<'_>) -> impl Iterator<Item = Vec2> {
        // Right under a ceiling there may be room only for the flood's smaller body.
        flood
            .walls
            .iter()
            .filter(|point| !flood.is_blocked_at(point.saturating_sub(IVec2::Y)))
            .filter(|point| !has_near(&self.jumped_from, **point, WALL_POINTS, -SLIDE_POINTS..=0))
            .map(|point| point.as_vec2() * self.step_px)
    }

    /// Never higher than the corner.
    fn point_at(&self, corner: Vec2) -> IVec2 {
        let steps = corner / self.step_px;
        Vec2::new(steps.x.round(), steps.y.ceil()).as_ivec2()
    }
}

fn has_near(points: &FxHashSet<IVec2>, point: IVec2, aside: i32, rows: RangeInclusive<i32>) -> bool {
    let mut offsets = rows.flat_map(|y| (-aside..=aside).map(move |x| IVec2::new(x, y)));
    offsets.any(|by| points.contains(&point.saturating_add(by)))
}
