//! Shapes on a grid, so that whether a box meets any of them is known at once.

use glam::{IVec2, Vec2};

use crate::geom::{Aabb, Shape};

#[derive(Clone, Copy)]
pub(super) struct RasterGrid {
    pub origin: Vec2,
    pub cell_px: f32,
    pub size: IVec2,
}

pub(super) struct ShapeRaster {
    grid: RasterGrid,
    /// For each corner of a cell, how many filled cells are above it and to its left. Empty if none is filled.
    sums: Vec<u32>,
}

impl RasterGrid {
    const MOST_CELLS: f32 = 3e6;

    /// Grids of one cell size line up, whatever their bounds.
    pub(super) fn over(bounds: Aabb, finest_px: f32) -> Self {
        let cell_px = finest_px.max((bounds.size().element_product() / Self::MOST_CELLS).sqrt().floor());
        let origin = (bounds.min / cell_px).floor() * cell_px;
        Self { origin, cell_px, size: ((bounds.max - origin) / cell_px).ceil().as_ivec2() }
    }

    /// The corner of a cell that is nearest to the point.
    fn corner_near(&self, at: Vec2) -> IVec2 {
        ((at - self.origin) / self.cell_px).round().as_ivec2().clamp(IVec2::ZERO, self.size)
    }

    pub(super) fn middle_of(&self, column: i32) -> f32 {
        self.origin.x + (column as f32 + 0.5) * self.cell_px
    }

    /// Visits each column whose middle the shape crosses, with the top and the bottom of each part of it there.
    pub(super) fn for_each_span(&self, shape: &Shape, mut visit: impl FnMut(i32, [f32; 2])) {
        let bounds = shape.bounds();
        let edges = shape.edges();
        let mut ys = Vec::new();
        for column in self.corner_near(bounds.min).x..self.corner_near(bounds.max).x {
            let x = self.middle_of(column);
            let crossing = edges.iter().filter(|(a, b)| (a.x <= x) != (b.x <= x));
            ys.clear();
            ys.extend(crossing.map(|(a, b)| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)));
            ys.sort_by(f32::total_cmp);
            for span in ys.chunks(if shape.is_filled() { 2 } else { 1 }) {
                visit(column, [span[0], span[span.len() - 1]]);
            }
        }
    }
}

impl ShapeRaster {
    pub(super) fn new(grid: RasterGrid, shapes: &[Shape]) -> Self {
        if shapes.is_empty() {
            return Self { grid, sums: Vec::new() };
        }
        let width = grid.size.x as usize + 1;
        let mut sums = vec![0; width * (grid.size.y as usize + 1)];
        let mut fill = |column: i32, span: [f32; 2]| {
            let [top, bottom] = span.map(|y| grid.corner_near(Vec2::new(0.0, y)).y);
            for row in top..bottom.max(top + 1).min(grid.size.y) {
                sums[(row as usize + 1) * width + column as usize + 1] = 1;
            }
        };
        for shape in shapes {
            grid.for_each_span(shape, &mut fill);
            // An upright line, or a wall that is thinner than a cell, crosses the middle of no column.
            let is_thin = !shape.is_filled() || shape.bounds().size().x < grid.cell_px;
            let edges = if is_thin { shape.edges() } else { Vec::new() };
            for (a, b) in edges.into_iter().filter(|(a, b)| (a.x - b.x).abs() < grid.cell_px) {
                let column = ((a.x - grid.origin.x) / grid.cell_px).floor() as i32;
                if (0..grid.size.x).contains(&column) {
                    fill(column, [a.y.min(b.y), a.y.max(b.y)]);
                }
            }
        }
        for at in (width..sums.len()).filter(|at| at % width > 0) {
            sums[at] += sums[at - 1] + sums[at - width] - sums[at - width - 1];
        }
        Self { grid, sums }
    }

    /// It goes by the middles of the cells.
    pub(super) fn meets(&self, area: &Aabb) -> bool {
        if self.sums.is_empty() {
            return false;
        }
        let min = self.grid.corner_near(area.min);
        let max = self.grid.corner_near(area.max).max(min + 1).min(self.grid.size);
        let sum = |x: i32, y: i32| self.sums[y as usize * (self.grid.size.x as usize + 1) + x as usize];
        sum(max.x, max.y) + sum(min.x, min.y) > sum(min.x, max.y) + sum(max.x, min.y)
    }
}
