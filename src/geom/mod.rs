//! Boxes, grids and shapes, in pixels with y pointing down.

mod aabb;
mod grid;
pub(crate) mod polygon;
mod shape;

pub use aabb::Aabb;
pub(crate) use grid::{CellRect, Grid, Patch};
pub(crate) use shape::Shape;

use glam::{Affine2, Mat2, Vec2};

/// A clockwise turn on screen. Quarter turns are exact, so a turned rectangle stays a rectangle, and the
/// rest use `libm`, so the bits do not depend on the platform.
pub(crate) fn rotation_degrees(degrees: f32) -> Affine2 {
    let turn = f64::from(degrees).rem_euclid(360.0);
    let (sin, cos) = match turn {
        0.0 => (0.0, 1.0),
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        270.0 => (-1.0, 0.0),
        _ => libm::sincos(turn.to_radians()),
    };
    let (sin, cos) = (sin as f32, cos as f32);
    Affine2::from_mat2(Mat2::from_cols(Vec2::new(cos, sin), Vec2::new(-sin, cos)))
}

/// The gap between `value` and the next `f32` away from zero.
pub(crate) fn ulp(value: f32) -> f32 {
    value.abs().next_up() - value.abs()
}
