//! Columns through a map, that tell for each cell which claims cover it. A few say as much as the whole of a vast map would.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::layer_survey::{LayerSurvey, Surveyed};
use crate::geom::{CellRect, Shape};
use crate::map::PackedTile;

const MOST_COLUMNS: i64 = 96;
const MOST_ROWS: i32 = 384;

/// A bit for each claim.
pub(super) type Cover = u32;

pub(super) struct Sections {
    cell_size: Vec2,
    rows: Range<i32>,
    xs: Vec<i32>,
    /// By `xs`, each from the top down.
    pub columns: Vec<Vec<Cover>>,
}

impl Sections {
    /// They pass through each of `places`, and keep to the height of the first.
    pub(super) fn of(survey: &LayerSurvey<'_>, places: &[Vec2]) -> Self {
        let cell_size = survey.map.cell_size();
        let area =
            CellRect::touching(&survey.map.bounds_around(survey.layer).shrunk(0.25), Vec2::ZERO, cell_size);
        let cell_at = |place: &Vec2| (place / cell_size).floor().as_ivec2();
        let width = i64::from(area.max.x) - i64::from(area.min.x);
        let mut xs: BTreeSet<i32> =
            (area.min.x..area.max.x).step_by((width / MOST_COLUMNS + 1) as usize).collect();
        xs.extend(places.iter().map(cell_at).filter(|cell| area.contains(*cell)).map(|cell| cell.x));
        let wanted_bottom =
            places.first().map_or(area.max.y, |place| cell_at(place).y.saturating_add(MOST_ROWS / 2));
        let top = wanted_bottom.min(area.max.y).saturating_sub(MOST_ROWS).max(area.min.y);
        let rows = top..area.max.y.min(top.saturating_add(MOST_ROWS));
        Self { cell_size, columns: vec![vec![0; rows.len()]; xs.len()], rows, xs: xs.into_iter().collect() }
    }

    /// `cover_of` gives the claims that a thing is part of.
    pub(super) fn lay(&mut self, survey: &LayerSurvey<'_>, cover_of: impl Fn(&Surveyed<'_>) -> Cover) {
        let mut by_tile: FxHashMap<PackedTile, Cover> = FxHashMap::default();
        for (thing, cover) in
            survey.things.iter().map(|thing| (thing, cover_of(thing))).filter(|(_, cover)| *cover != 0)
        {
            by_tile.extend(thing.packed.map(|packed| (packed, cover)));
            if let Some(shape) = thing.outline() {
                self.lay_shape(&shape, cover);
            }
        }
        if by_tile.is_empty() {
            return;
        }
        let Some(grid) = survey.layer.tiles() else { return };
        for (x, column) in self.xs.iter().zip(&mut self.columns) {
            for (y, cell) in self.rows.clone().zip(column) {
                let middle = (IVec2::new(*x, y).as_vec2() + 0.5) * self.cell_size;
                *cell |= by_tile.get(&grid.get(survey.layer.cell_at(middle))).copied().unwrap_or_default();
            }
        }
    }

    fn lay_shape(&mut self, shape: &Shape, cover: Cover) {
        let bounds = shape.bounds();
        let middle_of = |x: i32| (x as f32 + 0.5) * self.cell_size.x;
        let first = self.xs.partition_point(|x| middle_of(*x) < bounds.min.x);
        let edges = shape.edges();
        let crossed = self.xs.iter().zip(&mut self.columns).skip(first);
        for (x, column) in
            crossed.map(|(x, column)| (middle_of(*x), column)).take_while(|(x, _)| *x < bounds.max.x)
        {
            let crossing = edges.iter().filter(|(a, b)| (a.x <= x) != (b.x <= x));
            let mut ys: Vec<f32> =
                crossing.map(|(a, b)| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)).collect();
            ys.sort_by(f32::total_cmp);
            for span in ys.chunks(if shape.is_open_line() { 1 } else { 2 }) {
                let row_at = |y: f32| (y / self.cell_size.y).round() - self.rows.start as f32;
                let top = row_at(span[0]);
                let end = row_at(span[span.len() - 1]).max(top + 1.0);
                for cell in column.iter_mut().take(end as usize).skip(top as usize) {
                    *cell |= cover;
                }
            }
        }
    }

    /// The column that a place is in, and its row.
    pub(super) fn through(&self, place: Vec2) -> Option<(&[Cover], usize)> {
        let cell = (place / self.cell_size).floor().as_ivec2();
        let column = &self.columns[self.xs.binary_search(&cell.x).ok()?];
        self.rows.contains(&cell.y).then(|| (column.as_slice(), (cell.y - self.rows.start) as usize))
    }

    /// Each cell of `cover` that has none of it above: its column and its row. Nobody stands on the outside of a roof.
    fn tops(&self, cover: Cover) -> impl Iterator<Item = (&[Cover], usize)> {
        self.columns.iter().flat_map(move |column| {
            let rows = (0..column.len()).filter(move |row| is_a_top(column, *row, cover));
            rows.map(move |row| (column.as_slice(), row))
        })
    }

    /// The share of the tops of `art` that a top of `tracer` runs along. Grass may be drawn a cell above that.
    pub(super) fn share_traced(&self, art: Cover, tracer: Cover) -> f32 {
        let (mut traced, mut within, mut all) = (0.0, 0.0, 0.0);
        for (column, row) in self.tops(art) {
            all += 1.0;
            if [row, row + 1].into_iter().any(|near| is_a_top(column, near, tracer)) {
                traced += 1.0;
            } else if column[row] & tracer != 0 {
                within += 1.0;
            }
        }
        // Stones that are drawn within hollow ground need no tracing. But a room's outline holds every top, and traces none.
        traced / (all - f32::min(within, 2.0 * traced)).max(1.0)
    }

    /// Whether nearly all of it is one cell thick, with open air beneath.
    pub(super) fn is_in_mid_air(&self, own: Cover, ground: Cover) -> bool {
        let is_open = |cell: &Cover| cell & (own | ground) == 0;
        let afloat = self.tops(own).filter(|(column, row)| column.get(row + 1).is_some_and(is_open)).count();
        afloat > 0 && afloat * 10 >= self.area_of(own, 0) * 7
    }

    /// How many cells it covers that `others` do not.
    pub(super) fn area_of(&self, own: Cover, others: Cover) -> usize {
        self.columns.iter().flatten().filter(|cell| *cell & own != 0 && *cell & others == 0).count()
    }
}

fn is_a_top(column: &[Cover], row: usize, cover: Cover) -> bool {
    let is_open_above = if row == 0 { column.len() <= 2 } else { column[row - 1] & cover == 0 };
    column.get(row).is_some_and(|cell| cell & cover != 0) && is_open_above
}
