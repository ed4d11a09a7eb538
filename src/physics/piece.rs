//! Colliders that are not whole cells.

use std::sync::Arc;

use glam::{Affine2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::choice::choices;
use super::{Kind, Kinds, Mechanism};
use crate::geom::Stretches;
use crate::geom::{Aabb, Course, Shape};

/// tan 60°. A steeper edge is a wall, not ground.
pub(crate) const STEEPEST_GROUND: f32 = 1.7321;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    /// The true shape, which Box2D and overlap tests use.
    pub shape: Shape,
    /// Set for a long line.
    pub stretches: Option<Arc<Stretches>>,
    pub kinds: Kinds,
    pub tile_form: TileForm,
    /// The side from which a one-way piece blocks.
    pub side: Side,
    pub material: Material,
    pub source: PieceSource,
    pub mechanism: Option<Arc<Mechanism>>,
}

/// Which piece of a terrain it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PieceId {
    pub layer: u32,
    pub index: u32,
}

/// What the tile solver takes a piece to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TileForm {
    /// A box, or with no height, a level line.
    Rect(Aabb),
    Ramp(Ramp),
    /// The shape is beyond it, but the tile collides for another reason, so its whole cell stands in.
    WholeCell(Aabb),
    Ignored,
}

/// Where on its layer a piece came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceSource {
    Cell(IVec2),
    /// An index into the layer's objects.
    Object(usize),
}

choices! {
    /// The side of a line that a body cannot come through.
    Side { Top = "top", Bottom = "bottom", Left = "left", Right = "right", Both = "both" }
}

/// A cell with a left and a right height, in pixels up from its bottom or, for a ceiling, down from its top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ramp {
    pub cell: Aabb,
    pub left: f32,
    pub right: f32,
    pub is_ceiling: bool,
}

/// How Box2D treats a piece.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    /// In kilograms a square metre.
    pub density: f32,
    pub category_bits: u32,
    pub mask_bits: u32,
    pub sensor: bool,
    pub dynamic: bool,
}

impl Material {
    /// The category of the player and of every other added body.
    pub(crate) const BODY_BIT: u32 = 1;
}

impl Default for Material {
    /// Box2D's own friction, restitution and density.
    fn default() -> Self {
        let category_bits = Self::BODY_BIT << 1;
        Self {
            friction: 0.6,
            restitution: 0.0,
            density: 1.0,
            category_bits,
            mask_bits: u32::MAX,
            sensor: false,
            dynamic: false,
        }
    }
}

impl Piece {
    /// Works out what the tile solver can make of the shape. A shallow open line is one-way unless `side` says otherwise.
    pub(crate) fn new(
        shape: Shape,
        mut kinds: Kinds,
        side: Option<Side>,
        material: Material,
        source: PieceSource,
    ) -> Self {
        let is_shallow =
            || shape.edges().iter().all(|(a, b)| (b.y - a.y).abs() <= (b.x - a.x).abs() * STEEPEST_GROUND);
        if material.sensor && kinds.meets(Kinds::GROUND) {
            kinds = Some(kinds.without(Kinds::GROUND))
                .filter(|rest| *rest != Kinds::NONE)
                .unwrap_or(Kind::Trigger.into());
        } else if matches!(shape, Shape::Line { .. }) && kinds.meets(Kinds::GROUND) {
            let by_nature = || kinds.has(Kind::OneWay) || (shape.is_open_line() && is_shallow());
            let is_one_way = side.map_or_else(by_nature, |side| side != Side::Both);
            kinds = kinds.without(Kinds::GROUND).with(if is_one_way { Kind::OneWay } else { Kind::Solid });
        }
        let side = side.filter(|side| *side != Side::Both).unwrap_or(Side::Top);
        let bounds = shape.bounds();
        let is_level_line = shape.is_open_line() && bounds.size().y == 0.0 && kinds.has(Kind::OneWay);
        let faces_up = side == Side::Top || !kinds.has(Kind::OneWay);
        let rect = if faces_up { shape.as_rect().or(is_level_line.then_some(bounds)) } else { None };
        Self {
            stretches: Stretches::of(&shape).map(Arc::new),
            shape,
            kinds,
            tile_form: rect.map_or(TileForm::Ignored, TileForm::Rect),
            side,
            material,
            source,
            mechanism: None,
        }
    }

    pub(crate) fn ramp(ramp: Ramp, kinds: Kinds, material: Material, source: PieceSource) -> Self {
        Self {
            shape: ramp.shape(),
            stretches: None,
            kinds,
            tile_form: TileForm::Ramp(ramp),
            side: Side::Top,
            material,
            source,
            mechanism: None,
        }
    }

    /// Whether it would block, if the tile solver could take it.
    pub(crate) fn is_ignored_by_tiles(&self) -> bool {
        self.tile_form == TileForm::Ignored && self.kinds.meets(Kinds::GROUND)
    }

    pub(crate) fn tile_shape(&self) -> Option<Shape> {
        match self.tile_form {
            TileForm::Rect(rect) | TileForm::WholeCell(rect) => Some(Shape::Rect(rect)),
            TileForm::Ramp(ramp) => Some(ramp.shape()),
            TileForm::Ignored => None,
        }
    }

    /// Covers both the true shape and its tile form, wherever they go.
    pub(crate) fn reach(&self) -> Aabb {
        let drawn = match self.tile_form {
            TileForm::WholeCell(cell) | TileForm::Ramp(Ramp { cell, .. }) => cell.union(&self.shape.bounds()),
            TileForm::Rect(_) | TileForm::Ignored => self.shape.bounds(),
        };
        // An engine with whole pixels rounds the offset.
        self.course().map_or(drawn, |course| course.sweep_of(&drawn).grown(0.5))
    }

    pub(crate) fn course(&self) -> Option<&Course> {
        self.mechanism.as_ref()?.course.as_ref()
    }

    /// A copy that stands still elsewhere. It keeps its kinds, and has no mechanism.
    pub(crate) fn translated(&self, by: Vec2) -> Self {
        let tile_form = match self.tile_form {
            TileForm::Rect(rect) => TileForm::Rect(rect.translated(by)),
            TileForm::WholeCell(cell) => TileForm::WholeCell(cell.translated(by)),
            TileForm::Ramp(ramp) => TileForm::Ramp(Ramp { cell: ramp.cell.translated(by), ..ramp }),
            TileForm::Ignored => TileForm::Ignored,
        };
        let shape = match self.shape {
            Shape::Rect(rect) => Shape::Rect(rect.translated(by)),
            _ => self.shape.transformed(&Affine2::from_translation(by)),
        };
        Self { shape, tile_form, stretches: None, mechanism: None, ..*self }
    }
}

impl Ramp {
    pub(crate) fn floor(cell: Aabb, left: f32, right: f32) -> Self {
        Self { cell, left, right, is_ceiling: false }
    }

    /// The y of its slanted surface, with `x` held within the cell.
    pub(crate) fn surface_at(&self, x: f32) -> f32 {
        let along = ((x - self.cell.min.x) / self.cell.size().x).clamp(0.0, 1.0);
        let height = self.left * (1.0 - along) + self.right * along;
        if self.is_ceiling { self.cell.min.y + height } else { self.cell.max.y - height }
    }

    pub(crate) fn highest_between(&self, a: f32, b: f32) -> f32 {
        self.surface_at(a).min(self.surface_at(b))
    }

    pub(crate) fn lowest_between(&self, a: f32, b: f32) -> f32 {
        self.surface_at(a).max(self.surface_at(b))
    }

    /// How far the surface drops for each pixel to the right.
    pub(crate) fn slope(&self) -> f32 {
        let drop = if self.is_ceiling { self.right - self.left } else { self.left - self.right };
        drop / self.cell.size().x
    }

    /// The step that a body takes in its stride, since hand-made ramps often miss each other by a pixel.
    pub(crate) fn lip(&self) -> f32 {
        self.cell.size().y / 16.0
    }

    pub(crate) fn shape(&self) -> Shape {
        let [top_left, top_right, bottom_right, bottom_left] = self.cell.corners();
        let mut corners = if self.is_ceiling {
            vec![top_left + Vec2::Y * self.left, top_left, top_right, top_right + Vec2::Y * self.right]
        } else {
            vec![
                bottom_left,
                bottom_left - Vec2::Y * self.left,
                bottom_right - Vec2::Y * self.right,
                bottom_right,
            ]
        };
        corners.dedup();
        Shape::Polygon(corners)
    }
}
