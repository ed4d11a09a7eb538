//! A grid that stores only the rows it was given, so far-apart chunks cost what the chunks cost.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec4};

use super::Aabb;

/// A half-open range of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl CellRect {
    /// Larger than any grid, yet far enough from the ends of `i32` to do sums with.
    pub(crate) const EVERYTHING: Self = Self { min: IVec2::splat(-(1 << 29)), max: IVec2::splat(1 << 29) };

    /// The cells from `a` to `b`, both included, in either order.
    #[inline]
    pub(crate) fn spanning(a: IVec2, b: IVec2) -> Self {
        Self { min: a.min(b), max: a.max(b).saturating_add(IVec2::ONE) }
    }

    /// Every cell that `area` touches on a grid that starts at `origin`.
    #[inline]
    pub(crate) fn touching(area: &Aabb, origin: Vec2, cell_size: Vec2) -> Self {
        let cells = (Vec4::from((area.min, area.max)) - Vec4::from((origin, origin)))
            / Vec4::from((cell_size, cell_size));
        let [left, top, right, bottom] = super::floors(cells, |floors| floors);
        Self::spanning(IVec2::new(left, top), IVec2::new(right, bottom)).intersection(&Self::EVERYTHING)
    }

    #[inline]
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        self.min.cmple(cell).all() && cell.cmplt(self.max).all()
    }

    #[inline]
    pub(crate) fn size(&self) -> IVec2 {
        self.max - self.min
    }

    /// In reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    pub(crate) fn translated(&self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn area(&self) -> u64 {
        self.size().x as u64 * self.size().y as u64
    }

    #[inline]
    pub(crate) fn in_pixels(&self, origin: Vec2, cell_size: Vec2) -> Aabb {
        Aabb::new(self.min.as_vec2() * cell_size + origin, self.max.as_vec2() * cell_size + origin)
    }
}

/// A rectangle of values, row by row: a finite layer, or one chunk of an infinite one.
pub(crate) struct Patch<T> {
    pub origin: IVec2,
    pub width: usize,
    pub values: Vec<T>,
}

/// A run of stored cells in one row.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Span {
    row: i32,
    first_col: i32,
    len: usize,
    start: usize,
}

impl Span {
    fn end_col(&self) -> i32 {
        self.first_col + self.len as i32
    }
}

/// Values on cells. A cell that is not stored reads as `T::default()`, which means empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Grid<T> {
    bounds: CellRect,
    /// Sorted by row, then column. They do not overlap.
    spans: Vec<Span>,
    /// Shared with every changed copy, so that a change costs the same on a grid of any size.
    values: Arc<Vec<T>>,
    /// Those of changed cells. They are counted on from the end of `values`.
    changed: Vec<T>,
    /// Every cell in `bounds` is stored, so a look-up needs no search.
    is_dense: bool,
}

/// A grid that stores every cell in its bounds.
#[derive(Clone, Copy)]
pub(crate) struct DenseCells<'a, T> {
    first: IVec2,
    size: UVec2,
    values: &'a [T],
}

impl<T: Copy + Default> DenseCells<'_, T> {
    #[inline(always)]
    pub(crate) fn get(&self, cell: IVec2) -> T {
        // Taken as unsigned, a cell before the first is far past the last.
        let local = cell.wrapping_sub(self.first).as_uvec2();
        let index = u64::from(local.y) * u64::from(self.size.x) + u64::from(local.x);
        if local.x < self.size.x && index < self.values.len() as u64 {
            self.values[index as usize]
        } else {
            T::default()
        }
    }
}

impl<T: Copy + Default + PartialEq> Grid<T> {
    /// Where patches overlap, the later one wins.
    pub(crate) fn from_patches(mut patches: Vec<Patch<T>>) -> Self {
        patches.retain(|patch| patch.width > 0 && !patch.values.is_empty());
        let spans = merged_spans(&patches);
        let bounds = spans
            .iter()
            .map(|span| {
                CellRect::spanning(
                    IVec2::new(span.first_col, span.row),
                    IVec2::new(span.end_col() - 1, span.row),
                )
            })
            .reduce(|a, b| a.union(&b))
            .unwrap_or_default();
        let stored = spans.last().map_or(0, |span| span.start + span.len);
        let grid = Self { bounds, spans, is_dense: stored as u64 == bounds.area(), ..Self::default() };
        if let [only] = patches.as_mut_slice() {
            return Self { values: Arc::new(std::mem::take(&mut only.values)), ..grid };
        }
        let mut all = vec![T::default(); stored];
        for patch in &patches {
            for (row, values) in (patch.origin.y..).zip(patch.values.chunks(patch.width)) {
                if let Some(start) = grid.index_of(IVec2::new(patch.origin.x, row)) {
                    all[start..start + values.len()].copy_from_slice(values);
                }
            }
        }
        Self { values: Arc::new(all), ..grid }
    }

    /// A copy with these cells changed. They are in reading order, and none is there twice.
    pub(crate) fn with(&self, changes: &[(IVec2, T)]) -> Self {
        /// Up to this many cells, a whole copy takes no time, and it stays quick to look into.
        const MOST_COPIED: usize = 1 << 18;
        let indices: Option<Vec<usize>> = changes.iter().map(|(cell, _)| self.index_of(*cell)).collect();
        match indices {
            _ if changes.is_empty() => self.clone(),
            Some(indices) if self.values.len() <= MOST_COPIED && self.changed.is_empty() => {
                let mut values = Vec::clone(&self.values);
                for (index, (_, value)) in indices.into_iter().zip(changes) {
                    values[index] = *value;
                }
                Self { values: Arc::new(values), ..self.clone() }
            }
            _ => self.with_spans_split_for(changes),
        }
    }

    fn with_spans_split_for(&self, changes: &[(IVec2, T)]) -> Self {
        let mut spans: Vec<Span> = Vec::new();
        let mut changed = self.changed.clone();
        let mut old = self.spans.iter().copied();
        let mut next = old.next();
        for &(cell, value) in changes {
            while let Some(span) = next.filter(|span| (span.row, span.end_col()) <= (cell.y, cell.x)) {
                spans.push(span);
                next = old.next();
            }
            if let Some(span) = next.filter(|span| span.row == cell.y && span.first_col <= cell.x) {
                let before = (cell.x - span.first_col) as usize;
                spans.extend((before > 0).then_some(Span { len: before, ..span }));
                let len = span.len - before - 1;
                let after = Span { first_col: cell.x + 1, len, start: span.start + before + 1, ..span };
                next = if len > 0 { Some(after) } else { old.next() };
            }
            let start = self.values.len() + changed.len();
            changed.push(value);
            match spans.last_mut() {
                Some(last)
                    if last.start >= self.values.len()
                        && (last.row, last.end_col(), last.start + last.len) == (cell.y, cell.x, start) =>
                {
                    last.len += 1
                }
                _ => spans.push(Span { row: cell.y, first_col: cell.x, len: 1, start }),
            }
        }
        spans.extend(next.into_iter().chain(old));
        let areas = changes.iter().map(|(cell, _)| CellRect::spanning(*cell, *cell));
        let areas = areas.chain((self.bounds.area() > 0).then_some(self.bounds));
        let bounds = areas.reduce(|a, b| a.union(&b)).unwrap_or_default();
        Self { bounds, spans, values: self.values.clone(), changed, is_dense: false }
    }

    #[inline]
    fn stored(&self, start: usize, len: usize) -> &[T] {
        match start.checked_sub(self.values.len()) {
            None => &self.values[start..start + len],
            Some(start) => &self.changed[start..start + len],
        }
    }

    /// Of two values for one cell, the later wins.
    pub(crate) fn from_cells(cells: &[(IVec2, T)]) -> Self {
        /// A dense grid is quicker to look into, and worth this many empty cells for each full one.
        const MOST_SLACK: u64 = 32;
        let bounds = cells
            .iter()
            .map(|(cell, _)| CellRect::spanning(*cell, *cell))
            .reduce(|a, b| a.union(&b))
            .unwrap_or_default();
        if bounds.area() > MOST_SLACK * (cells.len() as u64 + 1024) {
            let patch = |(cell, value): &(IVec2, T)| Patch { origin: *cell, width: 1, values: vec![*value] };
            return Self::from_patches(cells.iter().map(patch).collect());
        }
        let width = bounds.size().x as usize;
        let mut values = vec![T::default(); bounds.area() as usize];
        for (cell, value) in cells {
            let local = *cell - bounds.min;
            values[local.y as usize * width + local.x as usize] = *value;
        }
        Self::from_patches(vec![Patch { origin: bounds.min, width, values }])
    }

    pub(crate) fn bounds(&self) -> CellRect {
        self.bounds
    }

    /// As they were before any change.
    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    /// `None` for a grid of scattered chunks.
    #[inline]
    pub(crate) fn dense(&self) -> Option<DenseCells<'_, T>> {
        self.is_dense.then(|| DenseCells {
            first: self.bounds.min,
            size: self.bounds.size().as_uvec2(),
            values: &self.values,
        })
    }

    #[inline]
    pub(crate) fn get(&self, cell: IVec2) -> T {
        match self.dense() {
            Some(cells) => cells.get(cell),
            None => self.index_of(cell).map_or_else(T::default, |index| self.stored(index, 1)[0]),
        }
    }

    fn index_of(&self, cell: IVec2) -> Option<usize> {
        let after = self.spans.partition_point(|span| (span.row, span.first_col) <= (cell.y, cell.x));
        let span = self.spans[..after].last()?;
        (span.row == cell.y && cell.x < span.end_col())
            .then(|| span.start + (cell.x - span.first_col) as usize)
    }

    /// The stored runs inside `area`, in reading order, each with its first cell.
    #[inline]
    pub(crate) fn runs_in(&self, area: CellRect) -> impl DoubleEndedIterator<Item = (IVec2, &[T])> {
        let area = area.intersection(&self.bounds);
        let first_at = |row: i32| {
            if self.is_dense {
                ((row - self.bounds.min.y) as usize).min(self.spans.len())
            } else {
                self.spans.partition_point(|span| span.row < row)
            }
        };
        self.spans[first_at(area.min.y)..first_at(area.max.y)].iter().filter_map(move |span| {
            let from = span.first_col.max(area.min.x);
            let to = span.end_col().min(area.max.x);
            (from < to).then(|| {
                let start = span.start + (from - span.first_col) as usize;
                (IVec2::new(from, span.row), self.stored(start, (to - from) as usize))
            })
        })
    }

    /// The cells inside `area` that are not empty, in reading order.
    #[inline]
    pub(crate) fn filled_in(&self, area: CellRect) -> impl DoubleEndedIterator<Item = (IVec2, T)> {
        self.runs_in(area).flat_map(|(first, values)| {
            let cells = values.iter().enumerate().filter(|(_, value)| **value != T::default());
            cells.map(move |(step, value)| (first + IVec2::new(step as i32, 0), *value))
        })
    }

    /// As [`Self::filled_in`], but far quicker for the few cells around a body.
    #[inline]
    pub(crate) fn for_each_filled_in(&self, area: CellRect, mut visit: impl FnMut(IVec2, T)) {
        let Some(cells) = self.dense() else {
            return {
                for (cell, value) in self.filled_in(area) {
                    visit(cell, value);
                }
            };
        };
        let area = area.intersection(&self.bounds);
        for y in area.min.y..area.max.y {
            for cell in (area.min.x..area.max.x).map(|x| IVec2::new(x, y)) {
                let value = cells.get(cell);
                if value != T::default() {
                    visit(cell, value);
                }
            }
        }
    }

    pub(crate) fn filled(&self) -> impl DoubleEndedIterator<Item = (IVec2, T)> {
        self.filled_in(self.bounds)
    }

    /// How many cells a walk over `area` would visit.
    pub(crate) fn stored_in(&self, area: CellRect) -> usize {
        self.runs_in(area).map(|(_, values)| values.len()).sum()
    }

    pub(crate) fn map<U>(&self, mut convert: impl FnMut(T) -> U) -> Grid<U> {
        Grid {
            bounds: self.bounds,
            spans: self.spans.clone(),
            values: Arc::new(self.values.iter().copied().map(&mut convert).collect()),
            changed: self.changed.iter().copied().map(convert).collect(),
            is_dense: self.is_dense,
        }
    }
}

fn merged_spans<T>(patches: &[Patch<T>]) -> Vec<Span> {
    let mut rows: Vec<Span> = patches
        .iter()
        .flat_map(|patch| {
            let rows = (patch.origin.y..).take(patch.values.len() / patch.width);
            rows.map(|row| Span { row, first_col: patch.origin.x, len: patch.width, start: 0 })
        })
        .collect();
    rows.sort_unstable_by_key(|span| (span.row, span.first_col));
    let mut spans: Vec<Span> = Vec::new();
    for next in rows {
        match spans.last_mut() {
            Some(last) if last.row == next.row && next.first_col <= last.end_col() => {
                last.len = last.len.max((next.end_col() - last.first_col) as usize);
            }
            last => {
                let start = last.map_or(0, |last| last.start + last.len);
                spans.push(Span { start, ..next });
            }
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::ivec2;

    fn square(origin: IVec2, value: u8) -> Patch<u8> {
        Patch { origin, width: 2, values: vec![value; 4] }
    }

    #[test]
    fn distant_patches_store_only_their_own_cells() {
        let grid = Grid::from_patches(vec![square(ivec2(-1_000_000, 0), 1), square(ivec2(0, 1_000_000), 2)]);
        assert_eq!(grid.values().len(), 8);
        assert_eq!(grid.get(ivec2(-999_999, 1)), 1);
        assert_eq!(grid.get(ivec2(1, 1_000_001)), 2);
        assert_eq!(grid.get(ivec2(0, 1)), 0);
        assert_eq!(grid.filled_in(CellRect::EVERYTHING).count(), 8);
    }

    #[test]
    fn the_later_of_two_overlapping_patches_wins() {
        let grid = Grid::from_patches(vec![square(ivec2(0, 0), 1), square(ivec2(1, 0), 2)]);
        assert_eq!(grid.values(), [1, 2, 2, 1, 2, 2]);
    }

    #[test]
    fn a_changed_copy_reads_as_a_grid_made_with_the_changes() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let mut grid = Grid::from_patches(vec![square(ivec2(0, 0), 1), square(ivec2(round % 5, 1), 2)]);
            let mut all: Vec<(IVec2, u8)> = grid.filled().collect();
            for _ in 0..2 {
                let near = CellRect::spanning(IVec2::splat(-(round % 2)), ivec2(round % 7, 1)).cells();
                let changes: Vec<_> =
                    near.map(|cell| (cell, random.u8(..6))).filter(|(_, value)| *value < 3).collect();
                grid = grid.with(&changes);
                all.extend(changes);
            }
            let expected = Grid::from_cells(&all);
            assert!(grid.filled().eq(expected.filled()), "{round}");
            assert!(expected.bounds().cells().all(|cell| grid.get(cell) == expected.get(cell)), "{round}");
        }
    }

    #[test]
    fn a_change_to_a_large_grid_copies_none_of_it() {
        let grid =
            Grid::from_patches(vec![Patch { origin: IVec2::ZERO, width: 1024, values: vec![1_u8; 1 << 20] }]);
        let changed = grid.with(&[(ivec2(5, 7), 2)]);
        assert!(Arc::ptr_eq(&grid.values, &changed.values));
        assert_eq!([4, 5, 6].map(|x| changed.get(ivec2(x, 7))), [1, 2, 1]);
    }

    #[test]
    fn an_area_outside_the_grid_holds_nothing() {
        let grid = Grid::from_patches(vec![square(ivec2(0, 0), 1)]);
        for corner in [ivec2(0, 9), ivec2(0, -9), ivec2(9, 0), ivec2(-9, 0)] {
            assert_eq!(grid.stored_in(CellRect::spanning(corner, corner + 1)), 0);
        }
    }
}
