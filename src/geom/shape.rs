//! The shapes that a level is drawn with, and how they behave under an affine map.

use std::f64::consts::{PI, TAU};

use glam::{Affine2, Vec2};

use super::{Aabb, polygon};

/// How far a polygon may stray from the curve it stands for, in pixels.
const CURVE_ERROR_PX: f32 = 0.25;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    Point(Vec2),
    Rect(Aabb),
    Polygon(Vec<Vec2>),
    /// `center + u·cos t + v·sin t`. Keeping both axes lets an ellipse be turned and stretched exactly.
    Ellipse {
        center: Vec2,
        u: Vec2,
        v: Vec2,
    },
    /// The segment from `a` to `b`, swept by the ellipse with axes `u` (along it) and `v`.
    Capsule {
        a: Vec2,
        b: Vec2,
        u: Vec2,
        v: Vec2,
    },
    /// A closed line does not repeat its first point.
    Line {
        points: Vec<Vec2>,
        closed: bool,
    },
}

impl Shape {
    /// Every point and axis that it is given by.
    pub(crate) fn vectors_mut(&mut self) -> Vec<&mut Vec2> {
        match self {
            Self::Point(point) => vec![point],
            Self::Rect(Aabb { min, max }) => vec![min, max],
            Self::Polygon(points) | Self::Line { points, .. } => points.iter_mut().collect(),
            Self::Ellipse { center, u, v } => vec![center, u, v],
            Self::Capsule { a, b, u, v } => vec![a, b, u, v],
        }
    }

    pub(crate) fn ellipse_in(bounds: Aabb) -> Self {
        let half = bounds.size() / 2.0;
        Self::Ellipse { center: bounds.center(), u: Vec2::X * half.x, v: Vec2::Y * half.y }
    }

    pub(crate) fn capsule_in(bounds: Aabb) -> Self {
        let half = bounds.size() / 2.0;
        if half.x == half.y {
            return Self::ellipse_in(bounds);
        }
        let along = if half.x > half.y { Vec2::X } else { Vec2::Y };
        let reach = along * (half.max_element() - half.min_element());
        let u = along * half.min_element();
        Self::Capsule { a: bounds.center() - reach, b: bounds.center() + reach, u, v: u.perp() }
    }

    /// A polyline is closed when it ends where it began.
    pub(crate) fn polyline(points: &[Vec2]) -> Self {
        let closed = matches!(points, [first, _, _, .., last] if first.distance(*last) < 0.01);
        Self::Line { points: points[..points.len() - usize::from(closed)].to_vec(), closed }
    }

    pub(crate) fn transformed(&self, map: &Affine2) -> Self {
        let point = |point: &Vec2| map.transform_point2(*point);
        let vector = |vector: &Vec2| map.transform_vector2(*vector);
        let x = map.matrix2.x_axis;
        let y = map.matrix2.y_axis;
        let keeps_axes = (x.y == 0.0 && y.x == 0.0) || (x.x == 0.0 && y.y == 0.0);
        match self {
            Self::Point(at) => Self::Point(point(at)),
            Self::Rect(rect) if keeps_axes => Self::Rect(rect.transformed(map)),
            Self::Rect(rect) => Self::Polygon(rect.corners().iter().map(point).collect()),
            Self::Polygon(points) => Self::Polygon(points.iter().map(point).collect()),
            Self::Ellipse { center, u, v } => {
                Self::Ellipse { center: point(center), u: vector(u), v: vector(v) }
            }
            Self::Capsule { a, b, u, v } => {
                Self::Capsule { a: point(a), b: point(b), u: vector(u), v: vector(v) }
            }
            Self::Line { points, closed } => {
                Self::Line { points: points.iter().map(point).collect(), closed: *closed }
            }
        }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let swept = |a: Vec2, b: Vec2, u: Vec2, v: Vec2| {
            let reach = (u * u + v * v).map(f32::sqrt);
            Aabb::new(a.min(b) - reach, a.max(b) + reach)
        };
        match self {
            Self::Point(at) => Aabb::new(*at, *at),
            Self::Rect(rect) => *rect,
            Self::Polygon(points) | Self::Line { points, .. } => {
                Aabb::around(points.iter().copied()).unwrap_or_default()
            }
            Self::Ellipse { center, u, v } => swept(*center, *center, *u, *v),
            Self::Capsule { a, b, u, v } => swept(*a, *b, *u, *v),
        }
    }

    /// The radius, if this is a circle or a capsule with round ends.
    pub(crate) fn round_radius(&self) -> Option<f32> {
        let (Self::Ellipse { u, v, .. } | Self::Capsule { u, v, .. }) = self else { return None };
        let radius = (u.length() + v.length()) / 2.0;
        let is_round =
            (u.length() - v.length()).abs() <= radius * 1e-3 && u.dot(*v).abs() <= radius * radius * 1e-3;
        is_round.then_some(radius)
    }

    /// The points around the shape, or along a line. Curves become short straight edges.
    pub(crate) fn outline(&self) -> Vec<Vec2> {
        match self {
            Self::Point(at) => vec![*at],
            Self::Rect(rect) => rect.corners().to_vec(),
            Self::Polygon(points) | Self::Line { points, .. } => points.clone(),
            Self::Ellipse { center, u, v } => {
                let steps = curve_steps(*u, *v);
                (0..steps)
                    .map(|step| *center + on_ellipse(*u, *v, TAU * f64::from(step) / f64::from(steps)))
                    .collect()
            }
            Self::Capsule { a, b, u, v } => {
                let steps = curve_steps(*u, *v) / 2;
                let cap = (0..=steps)
                    .map(|step| on_ellipse(*u, *v, PI * (f64::from(step) / f64::from(steps) - 0.5)));
                cap.clone().map(|offset| *b + offset).chain(cap.map(|offset| *a - offset)).collect()
            }
        }
    }

    pub(crate) fn is_filled(&self) -> bool {
        !matches!(self, Self::Point(_) | Self::Line { .. })
    }

    pub(crate) fn is_open_line(&self) -> bool {
        matches!(self, Self::Line { closed: false, .. })
    }

    pub(crate) fn edges(&self) -> Vec<(Vec2, Vec2)> {
        let outline = self.outline();
        polygon::edges(&outline)
            .take(outline.len().saturating_sub(usize::from(self.is_open_line())))
            .collect()
    }

    /// Whether the shape reaches into the open interior of `area`.
    #[inline]
    pub(crate) fn overlaps(&self, area: &Aabb) -> bool {
        match self {
            Self::Point(at) => area.contains(*at),
            Self::Rect(rect) => rect.overlaps(area),
            _ => {
                self.edges().iter().any(|(a, b)| area.is_crossed_by(*a, *b))
                    || (self.is_filled() && polygon::contains(&self.outline(), area.center()))
            }
        }
    }

    /// The highest point of the shape's edges within the columns of `area`, if it is within its rows.
    pub(crate) fn top_within(&self, area: &Aabb) -> Option<f32> {
        let top_of = |(a, b): (Vec2, Vec2)| {
            let (left, right) = if a.x <= b.x { (a, b) } else { (b, a) };
            let from = left.x.max(area.min.x);
            let to = right.x.min(area.max.x);
            let y_at = |x: f32| left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x);
            (from < to).then(|| y_at(from).min(y_at(to)))
        };
        self.edges()
            .into_iter()
            .filter_map(top_of)
            .filter(|y| (area.min.y..=area.max.y).contains(y))
            .reduce(f32::min)
    }

    /// The shape as a box, if it is one, however it was drawn.
    pub(crate) fn as_rect(&self) -> Option<Aabb> {
        match self {
            Self::Rect(rect) => Some(*rect),
            Self::Polygon(points) => {
                let bounds = self.bounds();
                let is_square_edged = polygon::edges(points).all(|(a, b)| a.x == b.x || a.y == b.y);
                let area = bounds.size().as_dvec2().element_product();
                (is_square_edged && (polygon::signed_area(points).abs() - area).abs() <= area * 1e-5)
                    .then_some(bounds)
            }
            _ => None,
        }
    }

    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Point(_) => "point",
            Self::Rect(_) => "rectangle",
            Self::Polygon(_) => "polygon",
            Self::Ellipse { .. } if self.round_radius().is_some() => "circle",
            Self::Ellipse { .. } => "ellipse",
            Self::Capsule { .. } => "capsule",
            Self::Line { .. } => "polyline",
        }
    }
}

fn on_ellipse(u: Vec2, v: Vec2, angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    u * cos as f32 + v * sin as f32
}

/// A chord of angle `a` sags by about `r·a²/8`. A multiple of four puts a point on each extreme.
fn curve_steps(u: Vec2, v: Vec2) -> u32 {
    let radius = u.length().max(v.length());
    let steps = std::f32::consts::TAU / (8.0 * CURVE_ERROR_PX / radius).sqrt();
    (steps.ceil() as u32).clamp(8, 128).next_multiple_of(4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::rotation_degrees;
    use glam::vec2;

    const BOX: Aabb = Aabb::new(Vec2::ZERO, vec2(32.0, 16.0));

    #[test]
    fn a_quarter_turn_keeps_a_rectangle_exact() {
        let turned = Shape::Rect(BOX).transformed(&rotation_degrees(-270.0));
        assert_eq!(turned, Shape::Rect(Aabb::new(vec2(-16.0, 0.0), vec2(0.0, 32.0))));
        assert_eq!(Shape::Rect(BOX).transformed(&rotation_degrees(30.0)).as_rect(), None);
    }

    #[test]
    fn stretching_a_circle_makes_an_ellipse() {
        let circle = Shape::ellipse_in(Aabb::new(Vec2::ZERO, Vec2::splat(16.0)));
        assert_eq!(circle.transformed(&rotation_degrees(33.0)).noun(), "circle");
        let stretched = circle.transformed(&Affine2::from_scale(vec2(2.0, 1.0)));
        assert_eq!((stretched.noun(), stretched.bounds()), ("ellipse", BOX));
    }

    #[test]
    fn a_capsule_fills_its_box_but_not_the_corners() {
        let capsule = Shape::capsule_in(BOX);
        assert_eq!((capsule.bounds(), capsule.round_radius()), (BOX, Some(8.0)));
        assert!(!capsule.overlaps(&Aabb::new(Vec2::ZERO, Vec2::ONE)));
        assert!(capsule.overlaps(&Aabb::from_min_size(vec2(15.0, 7.0), Vec2::ONE)));
    }
}
