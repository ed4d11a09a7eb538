//! The colliders of one tile or object.

use glam::{Affine2, Vec2};

use super::slope;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::geom::{Shape, polygon};
use crate::level::mechanisms::Mechanisms;
use crate::level::ramp::as_ramp;
use crate::level::rules::marks::ignores_shapes;
use crate::level::rules::{ActiveRule, Category, Rule, RuleIndex, Ruling, Subject, ruling_on};
use crate::physics::{Kind, Kinds, Material, Piece, PieceSource, Side, TileForm};

/// Where a subject is.
pub(super) struct Placement {
    /// From its tile's own space, which its collision shapes are drawn in.
    pub from_tile: Affine2,
    /// What it covers when it has no collision shapes: its cell, its picture, or the object's own shape.
    pub outline: Shape,
    pub source: PieceSource,
}

pub(super) struct Maker<'a> {
    pub rules: &'a [ActiveRule],
    pub index: &'a RuleIndex,
    pub mechanisms: &'a mut Mechanisms,
    pub layer: usize,
    pub layer_material: Material,
    /// What is wrong with the subject. The caller says where that is.
    pub faults: Vec<Diagnostic>,
}

impl Maker<'_> {
    /// Adds to the ruling any rules that the tile's shapes match by their own marks.
    pub(super) fn pieces(
        &mut self,
        subject: &Subject<'_>,
        ruling: &mut Ruling,
        place: &Placement,
    ) -> Vec<Piece> {
        let rule = ruling.deciding.map(|index| &self.rules[index].rule);
        if rule.is_some_and(|rule| rule.kind.kind().is_none()) {
            return Vec::new();
        }
        let material = if ruling.kinds == Kinds::NONE {
            self.layer_material
        } else {
            self.material(subject, self.layer_material)
        };
        let mut kinds = ruling.kinds;
        if kinds.has(Kind::Slope) {
            if let Some(ramp) = self.marked_ramp(subject, rule, kinds, material, place) {
                return vec![ramp];
            }
            if subject.tile.is_some() && subject.shapes().is_empty() {
                let message = "is marked as a slope but gives no heights (`slope = \"0_1\"`, `LeftTop` and `RightTop`, or a polygon), so it is solid";
                self.faults.push(Diagnostic::new(Code::BadSlope, message));
            }
            kinds = kinds.without(Kind::Slope.into()).with(Kind::Solid);
        }

        let mut pieces = Vec::new();
        let shapes = if rule.is_some_and(ignores_shapes) { &[] } else { subject.shapes() };
        for drawn in shapes {
            let part = subject.shape(drawn);
            let own = ruling_on(self.rules, self.index.candidates(&part), &part, true);
            let is_marked = own.kinds.meets(Kinds::COLLIDERS) && !own.kinds.has(Kind::Slope);
            let kinds = if is_marked { own.kinds } else { kinds };
            let shape = drawn.shape().transformed(&place.from_tile);
            if kinds != Kinds::NONE && !matches!(shape, Shape::Point(_)) && self.has_extent(&shape) {
                if is_marked {
                    ruling.applied.extend(&own.applied);
                }
                let material = self.material(&subject.shape(drawn), material);
                let own_side =
                    if is_marked { own.deciding.and_then(|index| self.rules[index].rule.side) } else { None };
                let side = own_side.or(rule.and_then(|rule| rule.side));
                let piece = Piece::new(shape, kinds, side, material, place.source);
                pieces.push(with_tile_form(
                    piece,
                    place,
                    rule.is_some_and(|rule| !rule.has_shapes) && !is_marked,
                ));
            }
        }
        if !pieces.is_empty() || kinds == Kinds::NONE {
            return pieces;
        }
        if matches!(place.outline, Shape::Point(_)) && kinds.meets(Kinds::COLLIDERS) {
            self.faults.push(Diagnostic::new(
                Code::PointCollider,
                "is a point, which is a position and makes no collider",
            ));
        } else if let Some(line) = floor_of_no_height(subject, &place.outline)
            && kinds.meets(Kinds::GROUND)
        {
            let message = "this rectangle has no height, so it is taken as a line";
            self.faults.push(Diagnostic::new(Code::DegenerateShape, message).with_severity(Severity::Note));
            let side = rule.and_then(|rule| rule.side).or(kinds.has(Kind::Solid).then_some(Side::Both));
            pieces.push(Piece::new(line, kinds, side, material, place.source));
        } else if self.has_extent(&place.outline) {
            pieces.push(Piece::new(
                place.outline.clone(),
                kinds,
                rule.and_then(|rule| rule.side),
                material,
                place.source,
            ));
        }
        pieces
    }

    fn marked_ramp(
        &self,
        subject: &Subject<'_>,
        rule: Option<&Rule>,
        kinds: Kinds,
        material: Material,
        place: &Placement,
    ) -> Option<Piece> {
        let tile_size = subject.tile.map(|tile| subject.map.tilesets[tile.tileset].size_of(tile.id));
        let bounds = place.outline.bounds();
        let heights = rule
            .and_then(|rule| rule.heights)
            .or_else(|| slope::marked_heights(subject, tile_size.unwrap_or(bounds.size())));
        let heights = heights.filter(|heights| *heights != [0.0; 2])?;
        let (from_unit, flips) = match (place.source, subject.tile) {
            // A tile object's placement already holds its flips and its rotation.
            (PieceSource::Object(_), Some(_)) => {
                (place.from_tile * Affine2::from_scale(tile_size?), Default::default())
            }
            (_, tile) => {
                let cell = place.outline.as_rect()?;
                (
                    Affine2::from_translation(cell.min) * Affine2::from_scale(cell.size()),
                    tile.map(|tile| tile.flips).unwrap_or_default(),
                )
            }
        };
        let shape = slope::unit_outline(heights, flips).transformed(&from_unit);
        Some(match as_ramp(&shape, bounds, false) {
            Some(ramp) => Piece::ramp(ramp, kinds, material, place.source),
            None => {
                let kinds = kinds.without(Kind::Slope.into()).with(Kind::Solid);
                with_tile_form(Piece::new(shape, kinds, None, material, place.source), place, true)
            }
        })
    }

    fn material(&mut self, subject: &Subject<'_>, base: Material) -> Material {
        let mut faults = Vec::new();
        let material = Category::from_properties(subject.properties, &mut faults).over(base);
        self.faults.extend(faults.into_iter().map(|fault| Diagnostic::new(Code::BadProperty, fault)));
        material
    }

    fn has_extent(&mut self, shape: &Shape) -> bool {
        let size = shape.bounds().size();
        let has_extent = size.is_finite()
            && match shape {
                Shape::Point(_) => true,
                Shape::Line { .. } => size != Vec2::ZERO,
                Shape::Polygon(points) => {
                    polygon::edges(points).any(|(a, b)| polygon::turn(points[0], a, b) != 0.0)
                }
                _ => size.min_element() > 0.0,
            };
        if !has_extent {
            let measure = if shape.is_filled() { "area" } else { "length" };
            let message =
                format!("this {} is degenerate: it has no {measure}, so it makes no collider", shape.noun());
            self.faults.push(Diagnostic::new(Code::DegenerateShape, message));
        }
        has_extent
    }
}

/// Physics engines take a long rectangle of no height as an edge. A short one is a slip of the mouse.
fn floor_of_no_height(subject: &Subject<'_>, outline: &Shape) -> Option<Shape> {
    let rect = outline.as_rect()?;
    let is_long = rect.size().x > 4.0 * subject.map.cell_size().x;
    (rect.size().y == 0.0 && is_long).then(|| Shape::polyline(&[rect.min, rect.max]))
}

/// Finds a form that the tile solver can take for one of a cell's shapes: a ramp, or failing that the whole
/// cell, where the tile collides for some reason other than its shapes.
fn with_tile_form(mut piece: Piece, place: &Placement, collides_anyway: bool) -> Piece {
    let (PieceSource::Cell(_), Some(cell), true) =
        (place.source, place.outline.as_rect(), piece.is_ignored_by_tiles())
    else {
        return piece;
    };
    let ramp = if piece.kinds.has(Kind::Solid) { as_ramp(&piece.shape, cell, true) } else { None };
    match ramp {
        Some(ramp) => {
            piece.kinds = piece.kinds.without(Kind::Solid.into()).with(Kind::Slope);
            piece.tile_form = TileForm::Ramp(ramp);
        }
        None if collides_anyway => piece.tile_form = TileForm::WholeCell(cell),
        None => {}
    }
    piece
}

/// A copy of a piece that was made at the origin, for a cell elsewhere.
pub(super) fn moved(piece: &Piece, by: Vec2, source: PieceSource) -> Piece {
    Piece { source, mechanism: piece.mechanism.clone(), ..piece.translated(by) }
}
