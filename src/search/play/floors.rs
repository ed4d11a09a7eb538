//! The floors of a world, and footholds along them. They only say where to aim: the game says what is so.

use std::ops::Range;

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::raster::{RasterGrid, ShapeRaster};
use super::scenery::Scenery;
use crate::geom::Aabb;

/// The drop from one column to the next, in cells, that is still a slope.
const STEEPEST: f32 = 1.6;

#[derive(Clone, Copy)]
pub(super) struct FloorPoint {
    /// The middle of the feet.
    pub feet: Vec2,
    pub floor: usize,
    pub is_one_way: bool,
    /// A shape begins, ends or bends here.
    pub is_at_a_seam: bool,
}

pub(super) struct FloorRun {
    /// From left to right. For a lift, they are the middle of its top at each place that it was seen.
    pub points: Range<usize>,
    pub bounds: Aabb,
    /// Its thing, and half its width.
    pub lift: Option<(u32, f32)>,
}

pub(super) struct FloorMap {
    pub size: Vec2,
    pub points: Vec<FloorPoint>,
    pub floors: Vec<FloorRun>,
    pub walls: ShapeRaster,
    pub one_ways: ShapeRaster,
    pub hazards: ShapeRaster,
    cell_px: f32,
    /// The points that stay where they are, from left to right.
    by_x: Vec<usize>,
}

/// The top of a shape in one column, and whether that is one-way.
type ColumnTop = (i32, f32, bool);

/// Between two points of a floor.
pub(super) fn spacing_px(size: Vec2) -> f32 {
    size.x.max(size.y / 2.0)
}

impl FloorMap {
    pub(super) fn new(scenery: &Scenery, size: Vec2) -> Self {
        let grid = RasterGrid::over(scenery.bounds, (size.min_element() / 4.0).floor().max(1.0));
        let mut map = Self {
            size,
            points: Vec::new(),
            floors: Vec::new(),
            walls: ShapeRaster::new(grid, &scenery.walls),
            one_ways: ShapeRaster::new(grid, &scenery.one_ways),
            hazards: ShapeRaster::new(grid, &scenery.hazards),
            cell_px: grid.cell_px,
            by_x: Vec::new(),
        };
        let spacing_px = map.spacing_px();
        let key = |at: Vec2| (at / spacing_px).round().as_ivec2();
        let shapes = scenery.walls.iter().chain(&scenery.one_ways);
        let corners: FxHashSet<_> = shapes.flat_map(|shape| shape.outline()).map(key).collect();
        let stride = (spacing_px / grid.cell_px).round().max(1.0) as i32;
        let first_column = (grid.origin.x / grid.cell_px).round() as i32;
        for run in map.runs_of(map.tops_in(scenery, grid)) {
            let ends = [run[0].0, run[run.len() - 1].0];
            let is_kept = |top: &&ColumnTop| ends.contains(&top.0) || (top.0 + first_column) % stride == 0;
            let floor = map.floors.len();
            let points = run.iter().filter(is_kept).map(|(column, y, is_one_way)| {
                let feet = Vec2::new(grid.middle_of(*column), *y);
                FloorPoint {
                    feet,
                    floor,
                    is_one_way: *is_one_way,
                    is_at_a_seam: corners.contains(&key(feet)),
                }
            });
            map.add_a_floor(points.collect(), None);
        }
        map.by_x = (0..map.points.len()).collect();
        map.by_x.sort_by(|a, b| map.points[*a].feet.x.total_cmp(&map.points[*b].feet.x));
        for (id, stops) in &scenery.lifts.0 {
            let floor = map.floors.len();
            let points = stops.iter().map(|stop| FloorPoint {
                feet: stop.center().with_y(stop.min.y),
                floor,
                is_one_way: false,
                is_at_a_seam: true,
            });
            map.add_a_floor(points.collect(), Some((*id, stops[0].size().x / 2.0)));
        }
        map
    }

    /// Those that the body has room on, by column and then from the top down.
    fn tops_in(&self, scenery: &Scenery, grid: RasterGrid) -> Vec<ColumnTop> {
        let mut tops = Vec::new();
        for (shapes, is_one_way) in [(&scenery.walls, false), (&scenery.one_ways, true)] {
            for shape in shapes {
                grid.for_each_span(shape, |column, [top, _]| {
                    let feet = Vec2::new(grid.middle_of(column), top);
                    let shins = Aabb::new(
                        feet - Vec2::new(0.4 * grid.cell_px, self.size.y / 2.0),
                        feet - Vec2::Y * 0.6 * grid.cell_px,
                    );
                    if top > grid.origin.y && self.is_clear(feet, feet) && !self.walls.meets(&shins) {
                        tops.push((column, top, is_one_way));
                    }
                });
            }
        }
        tops.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        tops.dedup_by(|lower, upper| lower.0 == upper.0 && lower.1 - upper.1 <= STEEPEST * grid.cell_px);
        tops
    }

    fn runs_of(&self, tops: Vec<ColumnTop>) -> Vec<Vec<ColumnTop>> {
        let mut ended = Vec::new();
        let mut open: Vec<Vec<ColumnTop>> = Vec::new();
        for column in tops.chunk_by(|a, b| a.0 == b.0) {
            let mut earlier = std::mem::take(&mut open);
            for top in column {
                let goes_on = |run: &Vec<ColumnTop>| {
                    let last = run[run.len() - 1];
                    last.0 + 1 == top.0 && (last.1 - top.1).abs() <= STEEPEST * self.cell_px
                };
                let mut run = earlier.iter().position(goes_on).map_or_else(Vec::new, |at| earlier.remove(at));
                run.push(*top);
                open.push(run);
            }
            ended.append(&mut earlier);
        }
        ended.append(&mut open);
        ended
    }

    fn add_a_floor(&mut self, points: Vec<FloorPoint>, lift: Option<(u32, f32)>) {
        let bounds = Aabb::around(points.iter().map(|point| point.feet)).unwrap_or_default();
        let first = self.points.len();
        self.points.extend(points);
        self.floors.push(FloorRun { points: first..self.points.len(), bounds, lift });
    }

    pub(super) fn spacing_px(&self) -> f32 {
        spacing_px(self.size)
    }

    pub(super) fn floor_of(&self, point: usize) -> &FloorRun {
        &self.floors[self.points[point].floor]
    }

    pub(super) fn body_at(&self, feet: Vec2) -> Aabb {
        Aabb::from_min_size(feet - self.size * Vec2::new(0.5, 1.0), self.size)
    }

    /// The part of the body that is sure to need room, on a slope too, from one place to another along an axis.
    pub(super) fn core_between(&self, from: Vec2, to: Vec2) -> Aabb {
        let raised_px = (0.4 * self.size.x).max(self.cell_px).min(0.5 * self.size.y);
        let min = from.min(to) - self.size * Vec2::new(0.35, 0.9);
        Aabb::new(min, from.max(to) + Vec2::new(0.35 * self.size.x, -raised_px))
    }

    pub(super) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self.walls.meets(&self.core_between(from, to))
    }

    /// The points that stay where they are, within this far to either side.
    pub(super) fn points_around(&self, x: f32, within_px: f32) -> impl Iterator<Item = usize> {
        let first = self.by_x.partition_point(|point| self.points[*point].feet.x < x - within_px);
        self.by_x[first..]
            .iter()
            .copied()
            .take_while(move |point| self.points[*point].feet.x <= x + within_px)
    }

    /// On a slope, a box stands on its corner.
    pub(super) fn is_level_with(&self, feet_y: f32, floor_y: f32) -> bool {
        let slack_px = 2.0 * self.cell_px;
        (-slack_px..=0.6 * self.size.x + slack_px).contains(&(floor_y - feet_y))
    }

    pub(super) fn point_under(&self, feet: Vec2) -> Option<usize> {
        let offset = |point: &usize| (self.points[*point].feet - feet).abs();
        let is_under = |point: &usize| {
            let slope_px = offset(point).x.min(self.spacing_px() / 2.0)
                * f32::from(self.floor_of(*point).bounds.size().y > 0.0);
            let y = self.points[*point].feet.y;
            self.is_level_with(feet.y, y - slope_px)
                || self.is_level_with(feet.y, y + slope_px)
                || self.is_level_with(feet.y, y)
        };
        let distance = |point: &usize| offset(point).x + 3.0 * offset(point).y;
        let near = self.points_around(feet.x, 0.8 * self.spacing_px());
        near.filter(is_under).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn is_only_a_lifts_place(&self, feet: Vec2) -> bool {
        let mut lifts =
            self.floors.iter().rev().map_while(|floor| Some(floor.bounds.grown(floor.lift?.1 + self.size.x)));
        lifts.any(|track| track.contains(feet)) && self.point_under(feet).is_none()
    }

    /// Which way the floor ends here, or 0. One that is a single point ends both ways, and gives `preferred`.
    pub(super) fn end_at(&self, point: usize, preferred: f32) -> f32 {
        let points = &self.floor_of(point).points;
        match (point == points.start, point + 1 == points.end) {
            _ if self.floor_of(point).lift.is_some() => preferred,
            (true, true) => preferred,
            (true, false) => -1.0,
            (false, true) => 1.0,
            (false, false) => 0.0,
        }
    }
}
