//! The bodies and fixtures that an engine makes of a terrain, in metres with y up.

use std::sync::Arc;

use glam::Vec2;
use serde::Serialize;

use super::scale::Scale;
use crate::diagnostic::Diagnostic;
use crate::geom::{Aabb, Shape};
use crate::physics::{Kind, Kinds, Material, Mechanism, Piece, Terrain};

/// One-sided edges share this filter group. A body joins it to drop or climb through them.
pub(crate) const ONE_WAY_GROUP: i32 = -1;

#[derive(Debug)]
pub(crate) struct Plan {
    pub scale: Scale,
    pub merges_cells: bool,
    pub bodies: Vec<PlannedBody>,
    pub remarks: Vec<Remark>,
}

/// One object, or all the cells of one layer.
#[derive(Debug)]
pub(crate) struct PlannedBody {
    pub layer: usize,
    pub object: Option<usize>,
    pub is_dynamic: bool,
    /// Set if it moves or opens.
    pub mechanism: Option<Arc<Mechanism>>,
    pub position: Vec2,
    pub fixtures: Vec<Fixture>,
}

#[derive(Clone, Debug)]
pub(crate) struct Fixture {
    /// Relative to its body.
    pub geometry: FixtureShape,
    pub kinds: Kinds,
    pub material: Material,
    /// The piece that it was made from; `None` for cells.
    pub piece: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FixtureShape {
    /// A polygon that is a rectangle. Its vertices are the truth, and the rest describes them.
    Box {
        center: Vec2,
        half_size: Vec2,
        angle: f32,
        vertices: Vec<Vec2>,
    },
    /// Convex and anticlockwise.
    Polygon {
        vertices: Vec<Vec2>,
    },
    Circle {
        center: Vec2,
        radius: f32,
    },
    Capsule {
        center1: Vec2,
        center2: Vec2,
        radius: f32,
    },
    /// It blocks from the right of its direction. An open chain's first and last points are ghosts.
    Chain {
        points: Vec<Vec2>,
        #[serde(rename = "loop")]
        is_loop: bool,
    },
}

/// A split, an approximation or a refusal.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    pub layer: usize,
    pub piece: usize,
    pub diagnostic: Diagnostic,
}

impl PlannedBody {
    pub(crate) fn is_kinematic(&self) -> bool {
        self.mechanism.as_ref().is_some_and(|mechanism| mechanism.course.is_some())
    }
}

impl Fixture {
    pub(crate) fn is_sensor(&self) -> bool {
        self.material.sensor
    }

    pub(crate) fn group(&self) -> i32 {
        if self.kinds.has(Kind::OneWay) { ONE_WAY_GROUP } else { 0 }
    }

    pub(super) fn new(
        geometry: FixtureShape,
        kinds: Kinds,
        material: Material,
        piece: Option<usize>,
    ) -> Self {
        Self {
            geometry,
            kinds,
            material: Material { sensor: !kinds.meets(Kinds::GROUND), ..material },
            piece,
        }
    }
}

impl FixtureShape {
    /// The geometry as a shape in its own space, less any ghost vertices.
    pub(crate) fn shape(&self) -> Shape {
        match self {
            Self::Box { vertices, .. } | Self::Polygon { vertices } => Shape::Polygon(vertices.clone()),
            Self::Circle { center, radius } => {
                Shape::Ellipse { center: *center, u: Vec2::X * *radius, v: Vec2::Y * *radius }
            }
            Self::Capsule { center1, center2, radius } => {
                let u = (*center2 - *center1).normalize_or(Vec2::X) * *radius;
                Shape::Capsule { a: *center1, b: *center2, u, v: u.perp() }
            }
            Self::Chain { points, is_loop: true } => Shape::Line { points: points.clone(), closed: true },
            Self::Chain { points, is_loop: false } => {
                Shape::Line { points: points[1..points.len() - 1].to_vec(), closed: false }
            }
        }
    }

    /// The bounds of each Box2D shape that it makes: one, or one for each of a chain's segments.
    pub(super) fn part_bounds(&self) -> Vec<Aabb> {
        match self {
            Self::Chain { .. } => {
                self.segments().iter().map(|[_, a, b, _]| Aabb::new(a.min(*b), a.max(*b))).collect()
            }
            _ => vec![self.shape().bounds()],
        }
    }

    /// Each Box2D shape that it makes, as a geometry of its own.
    pub(super) fn parts(&self) -> Vec<Self> {
        let chain_of = |segment: [Vec2; 4]| Self::Chain { points: segment.to_vec(), is_loop: false };
        match self {
            Self::Chain { .. } => self.segments().into_iter().map(chain_of).collect(),
            _ => vec![self.clone()],
        }
    }

    /// A chain's segments, each between its two ghosts.
    pub(super) fn segments(&self) -> Vec<[Vec2; 4]> {
        let Self::Chain { points, is_loop } = self else { return Vec::new() };
        let count = if *is_loop { points.len() } else { points.len() - 3 };
        (0..count).map(|first| std::array::from_fn(|at| points[(first + at) % points.len()])).collect()
    }

    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Box { .. } => "box",
            Self::Polygon { .. } => "polygon",
            Self::Circle { .. } => "circle",
            Self::Capsule { .. } => "capsule",
            Self::Chain { is_loop: true, .. } => "chain loop",
            Self::Chain { .. } => "chain",
        }
    }
}

impl Remark {
    pub(super) fn on_each_piece(terrain: &Terrain, remark_on: fn(&Piece) -> Option<Diagnostic>) -> Vec<Self> {
        let mut remarks = Vec::new();
        for (layer, contents) in terrain.layers.iter().enumerate() {
            for (index, piece) in contents.pieces().iter().enumerate() {
                remarks.extend(remark_on(piece).map(|diagnostic| Self { layer, piece: index, diagnostic }));
            }
        }
        remarks
    }
}
