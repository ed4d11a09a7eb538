//! Convex shapes, and how two of them meet, by separating axes.

use glam::Vec2;

use crate::geom::{Aabb, polygon};

/// An edge faces a direction if its normal is this near to it.
const FACING: f32 = 0.99998;
pub(super) const EPSILON: f32 = 1e-5;

/// The points within `radius` of a point, a segment or a convex polygon.
#[derive(Clone)]
pub(super) struct Convex {
    corners: Vec<Vec2>,
    /// Outward, one for each edge.
    normals: Vec<Vec2>,
    radius: f32,
    pub bounds: Aabb,
}

/// The body's shape, which is given about its middle, in some place, grown by a margin and swept along a vector.
#[derive(Clone, Copy)]
pub(super) struct Posed<'a> {
    pub shape: &'a Convex,
    pub at: Vec2,
    pub margin: f32,
    pub sweep: Vec2,
}

/// A point of the body that is inside a piece, and the nearest point of that piece's surface.
#[derive(Clone, Copy)]
pub(super) struct ContactPair {
    pub on_body: Vec2,
    pub on_piece: Vec2,
}

impl Convex {
    /// A polygon runs clockwise on screen.
    pub(super) fn new(corners: Vec<Vec2>, radius: f32) -> Self {
        let normals = polygon::edges(&corners).map(|(a, b)| (a - b).perp().normalize_or_zero()).collect();
        let bounds =
            Aabb::around(corners.iter().copied()).unwrap_or(Aabb::new(Vec2::ZERO, Vec2::ZERO)).grown(radius);
        Self { corners, normals, radius, bounds }
    }

    pub(super) fn rectangle(size: Vec2) -> Self {
        Self::new(Aabb::new(-size / 2.0, size / 2.0).corners().into(), 0.0)
    }

    /// It lies along its longer side, and with equal sides is a circle.
    pub(super) fn capsule(size: Vec2) -> Self {
        let radius = size.min_element() / 2.0;
        let end = size / 2.0 - radius;
        Self::new(if end == Vec2::ZERO { vec![end] } else { vec![-end, end] }, radius)
    }

    pub(super) fn translated(&self, by: Vec2) -> Self {
        let corners = self.corners.iter().map(|corner| *corner + by).collect();
        Self {
            corners,
            normals: self.normals.clone(),
            radius: self.radius,
            bounds: self.bounds.translated(by),
        }
    }

    fn span(&self, axis: Vec2) -> (f32, f32) {
        let along = self.corners.iter().map(|corner| corner.dot(axis));
        let (low, high) =
            along.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        (low - self.radius, high + self.radius)
    }

    /// The edge that faces this direction, or else the farthest point twice.
    fn support(&self, direction: Vec2) -> [Vec2; 2] {
        let facing = self.normals.iter().position(|normal| normal.dot(direction) > FACING);
        let ends = facing.map(|edge| [self.corners[edge], self.corners[(edge + 1) % self.corners.len()]]);
        let farthest = || {
            self.corners
                .iter()
                .copied()
                .max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
                .unwrap_or_default()
        };
        ends.unwrap_or_else(|| [farthest(); 2]).map(|point| point + direction * self.radius)
    }
}

impl Posed<'_> {
    pub(super) fn bounds(&self) -> Aabb {
        let start = self.shape.bounds.translated(self.at).grown(self.margin);
        start.union(&start.translated(self.sweep))
    }

    /// The direction of the least push that parts the body from the piece. `None` if they do not even touch.
    pub(super) fn least_push(&self, piece: &Convex) -> Option<Vec2> {
        let mut least = (f32::INFINITY, Vec2::ZERO);
        let mut touches_along = |axis: Vec2| {
            if axis == Vec2::ZERO {
                return true;
            }
            let (low, high) = self.shape.span(axis);
            let middle = self.at.dot(axis);
            let swept = self.sweep.dot(axis);
            let (piece_low, piece_high) = piece.span(axis);
            let forwards = piece_high - (middle + low + swept.min(0.0) - self.margin);
            let backwards = middle + high + swept.max(0.0) + self.margin - piece_low;
            let push = if forwards < backwards { (forwards, axis) } else { (backwards, -axis) };
            if push.0 < least.0 {
                least = push;
            }
            push.0 >= 0.0
        };
        let heading = self.sweep.normalize_or_zero();
        let mut faces = [heading, heading.perp()]
            .into_iter()
            .chain(self.shape.normals.iter().chain(&piece.normals).copied());
        if !faces.all(&mut touches_along) {
            return None;
        }
        // Round corners need an axis towards each corner of the piece.
        if self.margin + self.shape.radius + piece.radius > 0.0 {
            let places = [self.at, self.at + self.sweep];
            for at in &places[..if heading == Vec2::ZERO { 1 } else { 2 }] {
                for corner in &piece.corners {
                    let own = self.shape.corners.iter().map(|own| *at + *own - *corner);
                    let nearest = own.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
                    if !touches_along(nearest.normalize_or_zero()) {
                        return None;
                    }
                }
            }
        }
        Some(least.1)
    }

    /// Two where edges meet, and one at a corner. The sweep is not heeded.
    pub(super) fn contacts(&self, piece: &Convex, push: Vec2) -> impl Iterator<Item = ContactPair> + use<> {
        let own = self.shape.support(-push).map(|point| self.at + point - push * self.margin);
        let other = piece.support(push);
        let onto = |point: Vec2, [a, b]: [Vec2; 2]| a + (point - a).project_onto(b - a);
        let pair = |on_body, on_piece| Some(ContactPair { on_body, on_piece });
        let pairs = match (own[0] == own[1], other[0] == other[1]) {
            (true, true) => [pair(own[0], other[0]), None],
            (true, false) => [pair(own[0], onto(own[0], other)), None],
            (false, true) => [pair(onto(other[0], own), other[0]), None],
            (false, false) => {
                let mut ends = [(own[0], true), (own[1], true), (other[0], false), (other[1], false)];
                ends.sort_by(|a, b| a.0.perp_dot(push).total_cmp(&b.0.perp_dot(push)));
                [ends[1], ends[2]].map(|(point, is_own)| {
                    let level_with = |target: Vec2| point + push * (target - point).dot(push);
                    let (on_body, on_piece) =
                        if is_own { (point, level_with(other[0])) } else { (level_with(own[0]), point) };
                    pair(on_body, on_piece).filter(|_| (on_piece - on_body).dot(push) >= EPSILON)
                })
            }
        };
        pairs.into_iter().flatten()
    }
}
