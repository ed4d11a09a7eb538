//! A layer's cells to fixtures. Solid cells, ramps and tile shapes fuse into outlines, which have no seams.

use glam::{IVec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::convert::{WELD_M, convex};
use super::{FARTHEST_M, LINEAR_SLOP_M, chains};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::engine::Fixture;
use crate::engine::scale::Scale;
use crate::geom::{Aabb, CellRect, Shape, polygon};
use crate::physics::{CollisionLayer, Kind, Kinds, Piece, PieceSource, Side, Surroundings};

/// Edges that should meet can differ in their last bits. Rounding to this many steps a pixel closes the crack.
const STEPS_PER_PIXEL: f64 = 256.0;

pub(super) fn joins_outline(piece: &Piece, layer: &CollisionLayer) -> bool {
    let is_plain = match &piece.shape {
        Shape::Rect(_) => true,
        Shape::Polygon(points) => polygon::self_crossing(points).is_none(),
        _ => false,
    };
    is_plain
        && matches!(piece.source, PieceSource::Cell(_))
        && piece.kinds.meets(Kinds::WALLS)
        && !piece.kinds.meets(Kinds::CHANGING)
        && piece.material == layer.material
}

pub(super) fn shape_count(layer: &CollisionLayer, merges: bool) -> usize {
    let cells = if merges { runs(layer, |_, kinds| kinds).count() } else { layer.cells.filled().count() };
    cells + layer.pieces().len()
}

/// Each stretch of a row over which `class` gives the same kinds, other than none.
fn runs<'a>(
    layer: &'a CollisionLayer,
    class: impl Fn(IVec2, Kinds) -> Kinds + 'a,
) -> impl Iterator<Item = (Aabb, Kinds)> + 'a {
    let mut cells = layer
        .cells
        .filled()
        .map(move |(cell, kinds)| (cell, class(cell, kinds)))
        .filter(|(_, kinds)| *kinds != Kinds::NONE)
        .peekable();
    std::iter::from_fn(move || {
        let (first, kinds) = cells.next()?;
        let mut last = first;
        while let Some((cell, _)) = cells.next_if_eq(&(last + IVec2::X, kinds)) {
            last = cell;
        }
        Some((CellRect::spanning(first, last).in_pixels(layer.offset, layer.cell_size), kinds))
    })
}

pub(super) fn cell_fixtures(
    layer: &CollisionLayer,
    around: Surroundings<'_>,
    scale: Scale,
    merges: bool,
) -> Result<Vec<Fixture>> {
    check_scale(layer, scale)?;
    let corners = |bounds: Aabb| {
        bounds.corners().iter().rev().map(|corner| scale.to_metres(*corner)).collect::<Vec<_>>()
    };
    let fixture = |geometry, kinds| Fixture::new(geometry, kinds, layer.material, None);
    let only = |wanted: Kinds| move |_, kinds: Kinds| kinds.without(Kinds::ANY.without(wanted));
    let mut fixtures = Vec::new();

    if merges {
        let shapes = layer.pieces().iter().filter(|piece| joins_outline(piece, layer));
        let parts = runs(layer, only(Kind::Solid.into())).map(|(bounds, _)| bounds.corners().to_vec());
        let outlines = union(parts.chain(shapes.map(|piece| piece.shape.outline())), scale);
        fixtures.extend(
            outlines
                .into_iter()
                .filter_map(chains::closed_loop)
                .map(|chain| fixture(chain, Kind::Solid.into())),
        );
    } else {
        let solid = layer.cells.filled().filter(|(_, kinds)| kinds.has(Kind::Solid));
        fixtures.extend(
            solid.map(|(cell, _)| fixture(convex(corners(layer.cell_bounds(cell))), Kind::Solid.into())),
        );
    }
    let is_ledge = |cell, kinds: Kinds| {
        kinds.has(Kind::OneWay) || (kinds.has(Kind::Ladder) && around.is_ladder_top(&layer.cell_bounds(cell)))
    };
    for (bounds, kinds) in
        runs(layer, |cell, kinds| if is_ledge(cell, kinds) { Kind::OneWay.into() } else { Kinds::NONE })
    {
        fixtures.extend(
            chains::one_sided(&corners(bounds), true, Side::Top)
                .into_iter()
                .map(|chain| fixture(chain, kinds)),
        );
    }
    fixtures.extend(
        runs(layer, only(Kinds::ANY.without(Kinds::GROUND)))
            .map(|(bounds, kinds)| fixture(convex(corners(bounds)), kinds)),
    );
    Ok(fixtures)
}

fn check_scale(layer: &CollisionLayer, scale: Scale) -> Result<()> {
    let mut tile_shapes = layer.pieces().iter().filter(|piece| matches!(piece.source, PieceSource::Cell(_)));
    let Some(extent) = layer.extent_of(Kinds::ANY) else {
        return Ok(());
    };
    if !layer.has_cells_of(Kinds::ANY) && tile_shapes.next().is_none() {
        return Ok(());
    }
    let problem = if scale.length_in_metres(layer.cell_size.min_element()) < 2.0 * WELD_M {
        "are too small for Box2D; lower"
    } else if scale.length_in_metres(extent.magnitude()) > FARTHEST_M {
        "are too far from the origin for Box2D; raise"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(
        Code::Box2dScale,
        format!("the cells of layer {} {problem} pixels_per_metre", quoted(&layer.name)),
    ))
}

/// Outer outlines run anticlockwise and holes clockwise, so that each faces away from the solid.
fn union(parts: impl Iterator<Item = Vec<Vec2>>, scale: Scale) -> Vec<Vec<Vec2>> {
    let snapped = |mut part: Vec<Vec2>| -> Vec<[f64; 2]> {
        if polygon::signed_area(&part) < 0.0 {
            part.reverse();
        }
        part.iter()
            .map(|point| ((point.as_dvec2() * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL).to_array())
            .collect()
    };
    let parts: Vec<_> = parts.map(snapped).collect();
    let outlines = parts.simplify_shape(FillRule::NonZero).into_iter().flatten();
    // The y flip mirrors each outline, so reversing it keeps its sense.
    let in_metres = outlines.map(|outline| {
        outline
            .iter()
            .rev()
            .map(|[x, y]| scale.to_metres(Vec2::new(*x as f32, *y as f32)))
            .collect::<Vec<_>>()
    });
    in_metres
        .map(|outline| polygon::welded(&outline, LINEAR_SLOP_M * 1.5, true))
        .filter(|outline| outline.len() >= 3)
        .collect()
}
