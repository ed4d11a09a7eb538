//! The body's size, from where it stands and where walls stop it.

use glam::Vec2;

use super::votes::{Estimate, gathered};
use crate::geom::Aabb;
use crate::physics::{Anchor, Keys, Kinds, Surroundings};
use crate::source::LoggedFrame;

/// No body is longer than this many of its level's cells.
const MOST_CELLS: f32 = 8.0;
const WAIST_SHARE: f32 = 0.2;

/// Each includes any margin at which the engine rests a body.
pub(in crate::fit) struct MeasuredSize {
    /// The likeliest first.
    pub widths: Vec<Estimate>,
    pub heights: Vec<Estimate>,
    /// The widest that nearly every row has room for.
    pub widest: f32,
}

struct Ruler<'a> {
    /// The logged point in each row.
    points: Vec<Vec2>,
    samples: &'a [LoggedFrame],
    /// Where that point is on the body.
    anchor: Vec2,
    rounding_px: f32,
    longest_px: f32,
    around: Surroundings<'a>,
}

impl MeasuredSize {
    pub(in crate::fit) fn of(
        samples: &[LoggedFrame],
        point: Anchor,
        rounding_px: f32,
        around: Surroundings<'_>,
    ) -> Self {
        let mut size = around.settings.body_size();
        let cell_px = around.layers().map(|(_, layer)| layer.cell_size.max_element()).fold(16.0, f32::max);
        let ruler = Ruler {
            points: samples.iter().map(|sample| sample.position + size * point.fraction()).collect(),
            samples,
            anchor: point.fraction(),
            rounding_px,
            longest_px: (MOST_CELLS * cell_px).max(2.0 * size.max_element()),
            around,
        };
        // Each is measured along a strip as wide as the other, so a narrow guess comes first.
        size = size.min(Vec2::splat(cell_px / 4.0));
        let mut measured = Self { widths: Vec::new(), heights: Vec::new(), widest: ruler.longest_px };
        for _ in 0..2 {
            measured.heights = ruler.lengths(1, size);
            let is_likely = |height: &Estimate| !ruler.begins_buried(size.with_y(height.value as f32));
            // A fit would take a buried height for the sake of one frame more, and never get back from it.
            if measured.heights.iter().any(is_likely) {
                measured.heights.retain(is_likely);
            }
            size.y = measured.heights.first().map_or(size.y, |height| height.value as f32);
            measured.widest = ruler.widest(size, 1.0);
            measured.widths = ruler.lengths(0, size);
            // A round body has its full width only at its waist.
            let room = ruler.widest(size, WAIST_SHARE);
            measured.widths.retain(|width| width.value as f32 <= room + rounding_px + 0.2);
            size.x = measured
                .widths
                .first()
                .map_or(around.settings.body_width.min(measured.widest), |width| width.value as f32);
        }
        measured
    }
}

/// Whether a body is so far into a wall that no error in its size or shape explains it.
pub(in crate::fit) fn is_buried(body: Aabb, around: Surroundings<'_>) -> bool {
    let rim = body.size() * 0.2;
    around.first_overlap(&Aabb::new(body.min + rim, body.max - rim), Kinds::WALLS).is_some()
}

impl Ruler<'_> {
    /// The length on this axis that would put a side of the body against the nearest face. `sign` chooses the side.
    /// `breadth` is the share of that side which is looked along.
    fn length_to_a_face(&self, at: usize, axis: usize, sign: f32, size: Vec2, breadth: f32) -> Option<f32> {
        let share = if sign > 0.0 { 1.0 - self.anchor[axis] } else { self.anchor[axis] };
        let point = self.points[at];
        let corner = point - size * self.anchor + size * (1.0 - breadth) / 2.0;
        let mut strip = Aabb::from_min_size(corner, size * breadth).shrunk(self.rounding_px.min(0.5) + 0.15);
        let [near, far] = [0.5, self.longest_px].map(|reach| point[axis] + sign * reach);
        strip.min[axis] = near.min(far);
        strip.max[axis] = near.max(far);
        let mut nearest = None;
        let is_downward = axis == 1 && sign > 0.0;
        let kinds = if is_downward { Kinds::GROUND } else { Kinds::WALLS };
        self.around.for_each_near(&strip, kinds, |obstacle, shape| {
            let face = if sign > 0.0 { obstacle.bounds.min[axis] } else { obstacle.bounds.max[axis] };
            let distance = (face - point[axis]) * sign;
            if shape.as_rect().is_some()
                && obstacle.bounds.touches(&strip)
                && distance >= 0.5
                && nearest.is_none_or(|least| distance < least)
            {
                nearest = Some(distance);
            }
        });
        if is_downward {
            let top = self.around.ground_within(&strip).map(|(top, _)| top - point.y);
            nearest = top.filter(|top| nearest.is_none_or(|least| *top < least)).or(nearest);
        }
        if share > 0.0 { nearest.map(|distance| distance / share) } else { None }
    }

    fn is_still(&self, at: usize, axis: usize) -> bool {
        (self.points[at][axis] - self.points[at - 1][axis]).abs() < 0.005
    }

    fn step(&self, at: usize, axis: usize, sign: f32) -> f32 {
        (self.points[at][axis] - self.points[at - 1][axis]) * sign
    }

    /// Whether a move toward this side was cut short in this very frame, as by a wall in mid-air or a ceiling.
    fn has_bumped(&self, at: usize, axis: usize, sign: f32) -> bool {
        // In whole pixels, a slow body stands still on some frames with nothing in its way.
        let least_step_px = 1.0 + self.rounding_px;
        if at + 1 == self.points.len() || self.step(at - 1, axis, sign) < least_step_px {
            return false;
        }
        let key = if sign > 0.0 { Keys::RIGHT } else { Keys::LEFT };
        let is_meant_to_go_on = match axis {
            0 => self.samples[at - 1..=at + 1].iter().all(|sample| sample.input.keys.holds(key)),
            _ => sign < 0.0 && self.step(at - 1, axis, sign) > 1.5,
        };
        is_meant_to_go_on && self.step(at, axis, sign) >= 0.0 && self.step(at + 1, axis, sign) < 0.005
    }

    /// Whether the body seems to rest against a face on this side.
    fn is_stopped(&self, at: usize, axis: usize, sign: f32) -> bool {
        let key = if sign > 0.0 { Keys::RIGHT } else { Keys::LEFT };
        let is_pushing = |at: usize| {
            self.samples[at].input.keys.holds(key)
                && !self.samples[at].input.keys.holds(Keys::LEFT | Keys::RIGHT)
        };
        let came_fast = (self.points[at - 2][axis] - self.points[at.saturating_sub(4)][axis]) * sign > 1.0;
        // A body that stops as soon as the key is let go shows no wall.
        let was_coasting = at > 2
            && self.step(at - 2, axis, sign) > 0.0
            && self.samples[at - 3..=at].iter().all(|sample| sample.input.keys == Keys::NONE);
        let has_cause = match axis {
            0 => (at - 2..=at).all(is_pushing) || (came_fast && was_coasting),
            _ => sign > 0.0,
        };
        has_cause && self.is_still(at, axis) && self.is_still(at - 1, axis)
    }

    /// On a slope, the gap under a body's box depends on its shape and width. A one-way platform may pass through it.
    fn trust_in_height(&self, at: usize, height: f32) -> f64 {
        let size = Vec2::new(self.around.settings.body_width, height);
        let bounds = Aabb::from_min_size(self.points[at] - size * self.anchor, size);
        let is_on_solid = self.around.first_overlap(&bounds.grown(0.5), Kinds::WALLS).is_some();
        match (self.around.has_slant_in(&bounds.grown(0.5)), is_on_solid) {
            (true, _) => 0.02,
            (false, false) => 0.2,
            (false, true) => 1.0,
        }
    }

    fn lengths(&self, axis: usize, size: Vec2) -> Vec<Estimate> {
        let doubt = f64::from(self.rounding_px / 2.0 + 0.01);
        let mut readings: Vec<(Estimate, f64)> = Vec::new();
        for (at, sign) in (2..self.points.len()).flat_map(|at| [(at, 1.0), (at, -1.0)]) {
            let Some(length) = (self.is_stopped(at, axis, sign) || self.has_bumped(at, axis, sign))
                .then(|| self.length_to_a_face(at, axis, sign, size, 1.0))
                .flatten()
            else {
                continue;
            };
            let trust = if axis == 1 { self.trust_in_height(at, length) } else { 1.0 };
            match readings.last_mut().filter(|(last, _)| (last.value - f64::from(length)).abs() < 1e-3) {
                Some((_, weight)) => *weight += trust,
                None => readings.push((Estimate { value: length.into(), doubt }, trust)),
            }
        }
        gathered(readings).into_iter().map(|length| Estimate { doubt, ..length }).collect()
    }

    /// A size that puts the first row well inside a wall is unlikely, however often the body seems to stand with it.
    fn begins_buried(&self, size: Vec2) -> bool {
        is_buried(Aabb::from_min_size(self.points[0] - size * self.anchor, size), self.around)
    }

    /// For this share of the body's height, about its middle.
    fn widest(&self, size: Vec2, share: f32) -> f32 {
        let room = |at: usize| {
            [1.0, -1.0]
                .into_iter()
                .filter_map(|sign| self.length_to_a_face(at, 0, sign, size, share))
                .fold(self.longest_px, f32::min)
        };
        let mut rooms: Vec<f32> = (0..self.points.len()).map(room).collect();
        rooms.sort_by(f32::total_cmp);
        // A few rows may be truly inside a wall.
        rooms[rooms.len() / 50]
    }
}
