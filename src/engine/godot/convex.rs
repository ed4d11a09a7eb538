//! Convex shapes, and how two of them meet, by separating axes.

use glam::{Vec2, Vec4};

use crate::geom::{Aabb, polygon};

/// An edge faces a direction if its normal is this near to it.
const FACING: f32 = 0.99998;
pub(super) const EPSILON: f32 = 1e-5;
/// A body that is within this of facing a corner counts as facing it, since rounding may favour its axis.
const CORNER_SLACK_PX: f32 = 0.5;

/// The points within `radius` of a point, a segment or a convex polygon.
#[derive(Clone)]
pub(super) struct Convex {
    corners: Vec<Vec2>,
    /// Outward, one for each edge.
    normals: Vec<Vec2>,
    /// The normals, less each that is another's opposite, which parts two shapes by just as much.
    axes: Vec<Vec2>,
    /// For each corner, the directions in which its two edges would go on past it.
    beyond_corners: Vec<[Vec2; 2]>,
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
        let normals: Vec<Vec2> =
            polygon::edges(&corners).map(|(a, b)| (a - b).perp().normalize_or_zero()).collect();
        let mut axes = Vec::new();
        for normal in &normals {
            if !has_axis(&axes, *normal) {
                axes.push(*normal);
            }
        }
        let bounds =
            Aabb::around(corners.iter().copied()).unwrap_or(Aabb::new(Vec2::ZERO, Vec2::ZERO)).grown(radius);
        let edges_before = normals.iter().cycle().skip(normals.len().saturating_sub(1));
        let beyond_corners =
            edges_before.zip(&normals).map(|(before, after)| [before.perp(), -after.perp()]).collect();
        Self { corners, normals, axes, beyond_corners, radius, bounds }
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
            axes: self.axes.clone(),
            beyond_corners: self.beyond_corners.clone(),
            radius: self.radius,
            bounds: self.bounds.translated(by),
        }
    }

    /// Where it begins and ends along each of four axes.
    #[inline]
    fn spans(&self, xs: Vec4, ys: Vec4) -> (Vec4, Vec4) {
        let mut low = Vec4::INFINITY;
        let mut high = Vec4::NEG_INFINITY;
        for corner in &self.corners {
            let along = corner.x * xs + corner.y * ys;
            low = low.min(along);
            high = high.max(along);
        }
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
        let mut parting = Parting::new(self, piece);
        let heading = self.sweep.normalize_or_zero();
        parting.try_along(heading)?;
        parting.try_along(heading.perp())?;
        for axis in &self.shape.axes {
            parting.try_along(*axis)?;
        }
        for axis in piece.axes.iter().filter(|axis| !has_axis(&self.shape.axes, **axis)) {
            parting.try_along(*axis)?;
        }
        // Round corners need an axis towards each corner of the piece.
        if self.margin + self.shape.radius + piece.radius > 0.0 && self.faces_a_corner_of(piece) {
            let places = [self.at, self.at + self.sweep];
            for at in &places[..if heading == Vec2::ZERO { 1 } else { 2 }] {
                for corner in &piece.corners {
                    let own = self.shape.corners.iter().map(|own| *at + *own - *corner);
                    let nearest = own.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
                    parting.try_along(nearest.normalize_or_zero())?;
                }
            }
        }
        parting.settle()?;
        Some(parting.direction)
    }

    /// A corner is nearest only to what lies beyond both of its edges, which a body on a long floor never does.
    fn faces_a_corner_of(&self, piece: &Convex) -> bool {
        let middle = self.at + self.sweep / 2.0;
        let half = self.shape.bounds.max - self.shape.radius + self.sweep.abs() / 2.0;
        let is_beyond =
            |corner: Vec2, way: Vec2| (middle - corner).dot(way) + half.dot(way.abs()) > -CORNER_SLACK_PX;
        let mut corners = piece.corners.iter().zip(&piece.beyond_corners);
        corners.any(|(corner, ways)| ways.iter().all(|way| is_beyond(*corner, *way)))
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
                    if (on_piece - on_body).dot(push) >= EPSILON { pair(on_body, on_piece) } else { None }
                })
            }
        };
        pairs.into_iter().flatten()
    }
}

fn has_axis(axes: &[Vec2], axis: Vec2) -> bool {
    axes.iter().any(|other| *other == axis || *other == -axis)
}

/// The least push along the axes tried so far. They are worked out four at a time, which costs no more than one.
struct Parting<'a> {
    body: &'a Posed<'a>,
    piece: &'a Convex,
    waiting: [Vec2; 4],
    waiting_count: usize,
    depth: f32,
    direction: Vec2,
}

impl<'a> Parting<'a> {
    fn new(body: &'a Posed<'a>, piece: &'a Convex) -> Self {
        Self {
            body,
            piece,
            waiting: [Vec2::ZERO; 4],
            waiting_count: 0,
            depth: f32::INFINITY,
            direction: Vec2::ZERO,
        }
    }

    /// `None` once the two are known to be apart.
    #[inline(always)]
    fn try_along(&mut self, axis: Vec2) -> Option<()> {
        if axis != Vec2::ZERO {
            self.waiting[self.waiting_count] = axis;
            self.waiting_count += 1;
        }
        if self.waiting_count == self.waiting.len() { self.settle() } else { Some(()) }
    }

    fn settle(&mut self) -> Option<()> {
        let count = std::mem::take(&mut self.waiting_count);
        if count == 0 {
            return Some(());
        }
        let Posed { shape, at, margin, sweep } = *self.body;
        let xs = Vec4::from(self.waiting.map(|axis| axis.x));
        let ys = Vec4::from(self.waiting.map(|axis| axis.y));
        let (low, high) = shape.spans(xs, ys);
        let (piece_low, piece_high) = self.piece.spans(xs, ys);
        let middle = at.x * xs + at.y * ys;
        let swept = sweep.x * xs + sweep.y * ys;
        let forwards = (piece_high - (middle + low + swept.min(Vec4::ZERO) - margin)).to_array();
        let backwards = (middle + high + swept.max(Vec4::ZERO) + margin - piece_low).to_array();
        for (lane, axis) in self.waiting.into_iter().enumerate().take(count) {
            let (depth, direction) = if forwards[lane] < backwards[lane] {
                (forwards[lane], axis)
            } else {
                (backwards[lane], -axis)
            };
            if depth < 0.0 || depth.is_nan() {
                return None;
            }
            if depth < self.depth {
                self.depth = depth;
                self.direction = direction;
            }
        }
        Some(())
    }
}
