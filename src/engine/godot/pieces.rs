//! The terrain as convex pieces. Like a TileMapLayer, it joins the tiles of each chunk and then cuts them up.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use rustc_hash::FxHashMap;

use super::convex::Convex;
use crate::diagnostic::Result;
use crate::engine::cache::Cache;
use crate::geom::{Aabb, CellRect, Shape, polygon};
use crate::physics::{CollisionLayer, Kind, Kinds, LevelState, Piece, PieceSource, Side, Surroundings};

/// Godot's `physics_quadrant_size`.
const CHUNK_CELLS: i32 = 16;

#[derive(Clone)]
pub(super) struct StaticPiece {
    pub convex: Convex,
    /// For a one-way piece, the direction in which it pushes.
    pub one_way: Option<Vec2>,
    pub layer: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PieceOrigin {
    Chunk(IVec2),
    Object(usize),
}

/// It is only looked up, never iterated.
type Cut = FxHashMap<(usize, PieceOrigin), Arc<[StaticPiece]>>;

/// Pieces are cut when a body first comes near, and shared by every thread.
pub(super) struct PieceStore {
    shared: Arc<Mutex<Cut>>,
    own: Cut,
    /// The moving pieces of the last look-up, where they were then.
    moved: Vec<StaticPiece>,
}

impl PieceStore {
    pub(super) fn new(cache: &Cache) -> Result<Self> {
        Ok(Self {
            shared: cache.get_or_build(|_| true, || Ok(Mutex::default()))?,
            own: Cut::default(),
            moved: Vec::new(),
        })
    }

    /// Those whose bounds touch `area`.
    pub(super) fn near(&mut self, around: Surroundings<'_>, area: &Aabb) -> Vec<&StaticPiece> {
        let mut origins = Vec::new();
        for (index, layer) in around.layers_near(area, Kinds::BLOCKERS) {
            let mut add = |origin| {
                if !origins.contains(&(index, origin)) {
                    origins.push((index, origin));
                }
            };
            let chunk_of = |cell: IVec2| PieceOrigin::Chunk(cell.div_euclid(IVec2::splat(CHUNK_CELLS)));
            layer.cells.for_each_filled_in(layer.cells_touching(area), |cell, _| add(chunk_of(cell)));
            around.pieces_near(layer, area, Kinds::BLOCKERS, |at, piece| match piece.source {
                PieceSource::Cell(cell) if is_joined(piece) => add(chunk_of(cell)),
                _ => add(PieceOrigin::Object(at)),
            });
        }
        for key in &origins {
            self.own.entry(*key).or_insert_with(|| {
                let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
                shared
                    .entry(*key)
                    .or_insert_with(|| {
                        cut(
                            Surroundings { layers_off: &[], state: &LevelState::START, ..around },
                            key.0,
                            key.1,
                        )
                        .into()
                    })
                    .clone()
            });
        }
        self.moved.clear();
        origins.retain(|key| {
            let (layer, PieceOrigin::Object(at)) = *key else { return true };
            let drawn = &around.terrain.layers[layer].pieces()[at];
            let Some(mechanism) = drawn.mechanism.as_deref().filter(|mechanism| mechanism.course.is_some())
            else {
                return true;
            };
            let offset = around.offset_of(mechanism);
            let moved =
                |piece: &StaticPiece| StaticPiece { convex: piece.convex.translated(offset), ..*piece };
            self.moved.extend(self.own[key].iter().map(moved));
            false
        });
        let pieces = origins.iter().flat_map(|key| self.own[key].iter()).chain(&self.moved);
        pieces.filter(|piece| piece.convex.bounds.touches(area)).collect()
    }
}

fn is_joined(piece: &Piece) -> bool {
    piece.kinds.meets(Kinds::WALLS)
        && !piece.kinds.meets(Kinds::CHANGING)
        && matches!(piece.shape, Shape::Rect(_) | Shape::Polygon(_))
}

fn cut(around: Surroundings<'_>, index: usize, origin: PieceOrigin) -> Vec<StaticPiece> {
    let layer = &around.terrain.layers[index];
    let piece = |convex, one_way| StaticPiece { convex, one_way, layer: index };
    match origin {
        PieceOrigin::Chunk(chunk) => {
            let cells = CellRect { min: chunk * CHUNK_CELLS, max: (chunk + 1) * CHUNK_CELLS };
            let solids = joined(&solid_outlines(layer, cells)).into_iter().map(|convex| piece(convex, None));
            solids
                .chain(
                    one_way_rows(around, layer, cells)
                        .into_iter()
                        .map(|row| piece(Convex::new(row.corners().into(), 0.0), Some(Vec2::NEG_Y))),
                )
                .collect()
        }
        PieceOrigin::Object(at) => {
            let object = &layer.pieces()[at];
            let bounds = object.shape.bounds();
            if !object.kinds.meets(Kinds::GROUND) && !around.is_ladder_top(&bounds) {
                return Vec::new();
            }
            let one_way = (!object.kinds.meets(Kinds::WALLS)).then_some(match object.side {
                Side::Bottom => Vec2::Y,
                Side::Left => Vec2::NEG_X,
                Side::Right => Vec2::X,
                _ => Vec2::NEG_Y,
            });
            convex_parts(&object.shape).into_iter().map(|convex| piece(convex, one_way)).collect()
        }
    }
}

fn convex_parts(shape: &Shape) -> Vec<Convex> {
    match (shape, shape.round_radius()) {
        (Shape::Point(_), _) => Vec::new(),
        (Shape::Line { .. }, _) => {
            shape.edges().into_iter().map(|(a, b)| Convex::new(vec![a, b], 0.0)).collect()
        }
        (Shape::Ellipse { center, .. }, Some(radius)) => vec![Convex::new(vec![*center], radius)],
        (Shape::Capsule { a, b, .. }, Some(radius)) => vec![Convex::new(vec![*a, *b], radius)],
        _ => polygon::convex_pieces(&shape.outline(), usize::MAX)
            .into_iter()
            .map(|corners| Convex::new(corners, 0.0))
            .collect(),
    }
}

fn solid_outlines(layer: &CollisionLayer, cells: CellRect) -> Vec<Vec<Vec2>> {
    let whole = layer.cells.filled_in(cells).filter(|(_, kinds)| kinds.meets(Kinds::WALLS));
    let mut outlines: Vec<Vec<Vec2>> =
        whole.map(|(cell, _)| layer.cell_bounds(cell).corners().into()).collect();
    let reach = cells.in_pixels(layer.offset, layer.cell_size);
    layer.drawn_pieces_near(&reach.grown(reach.size().max_element()), Kinds::WALLS, |_, piece| {
        if is_joined(piece) && matches!(piece.source, PieceSource::Cell(cell) if cells.contains(cell)) {
            let mut outline = piece.shape.outline();
            if polygon::signed_area(&outline) < 0.0 {
                outline.reverse();
            }
            outlines.push(outline);
        }
    });
    outlines
}

fn joined(outlines: &[Vec<Vec2>]) -> Vec<Convex> {
    // Edges that should meet can differ in their last bits.
    let snapped = |point: &Vec2| ((point.as_dvec2() * 256.0).round() / 256.0).to_array();
    let outlines: Vec<Vec<[f64; 2]>> =
        outlines.iter().map(|outline| outline.iter().map(snapped).collect()).collect();
    let mut pieces = Vec::new();
    for rings in outlines.simplify_shape(FillRule::NonZero) {
        let points =
            |ring: &Vec<[f64; 2]>| ring.iter().map(|[x, y]| Vec2::new(*x as f32, *y as f32)).collect();
        let rings: Vec<Vec<Vec2>> = rings.iter().map(points).collect();
        pieces.extend(
            polygon::convex_pieces_with_holes(&rings, usize::MAX)
                .into_iter()
                .map(|corners| Convex::new(corners, 0.0)),
        );
    }
    pieces
}

/// One-way tiles are joined only along a row.
fn one_way_rows(around: Surroundings<'_>, layer: &CollisionLayer, cells: CellRect) -> Vec<Aabb> {
    let mut rows: Vec<Aabb> = Vec::new();
    for (cell, kinds) in layer.cells.filled_in(cells).filter(|(_, kinds)| !kinds.meets(Kinds::WALLS)) {
        let bounds = layer.cell_bounds(cell);
        let is_a_ladder_top = kinds.has(Kind::Ladder) && around.is_ladder_top(&bounds);
        if !kinds.has(Kind::OneWay) && !is_a_ladder_top {
            continue;
        }
        match rows.last_mut().filter(|row| row.max == bounds.max.with_x(bounds.min.x)) {
            Some(row) => *row = row.union(&bounds),
            None => rows.push(bounds),
        }
    }
    rows
}
