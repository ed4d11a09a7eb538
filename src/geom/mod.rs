//! Boxes, grids and shapes, in pixels with y pointing down.

mod aabb;
mod bracket;
pub(crate) mod convex;
mod course;
mod grid;
pub(crate) mod polygon;
mod shape;
mod stretches;

pub use aabb::Aabb;
pub(crate) use bracket::Bracket;
pub(crate) use course::{Course, Waypoint};
pub(crate) use grid::{CellRect, DenseCells, Grid, Patch};
pub(crate) use shape::Shape;
pub(crate) use stretches::Stretches;

use glam::{Affine2, Mat2, Vec2, Vec4};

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
    let sin = sin as f32;
    let cos = cos as f32;
    Affine2::from_mat2(Mat2::from_cols(Vec2::new(cos, sin), Vec2::new(-sin, cos)))
}

/// `floor() as i32` on four values, after `adjust` has had the floors. Plain x86-64 has no instruction for a floor,
/// and the cast checks each value for overflow; this checks once, and adds.
#[inline(always)]
pub(crate) fn floors(values: Vec4, adjust: impl FnOnce(Vec4) -> Vec4) -> [i32; 4] {
    /// Adding 1.5 × 2²³ rounds a number of up to 2²² to a whole one, which is then the low bits of the sum.
    const SHIFT: f32 = 12_582_912.0;
    if !values.abs().cmplt(Vec4::splat(4_000_000.0)).all() {
        std::hint::cold_path();
        return adjust(values.floor()).as_ivec4().to_array();
    }
    let nearest = (values + SHIFT) - SHIFT;
    let sums = adjust(nearest - Vec4::select(nearest.cmpgt(values), Vec4::ONE, Vec4::ZERO)) + SHIFT;
    let low_bits = |sum: f32| sum.to_bits().wrapping_sub(SHIFT.to_bits()) as i32;
    [low_bits(sums.x), low_bits(sums.y), low_bits(sums.z), low_bits(sums.w)]
}

/// The gap between `value` and the next `f32` away from zero.
#[inline]
pub(crate) fn ulp(value: f32) -> f32 {
    value.abs().next_up() - value.abs()
}

/// The corner of a box of this length that ends on `face`, rounded so that it never ends past it.
#[inline]
pub(crate) fn just_before(face: f32, length: f32) -> f32 {
    let corner = face - length;
    if corner + length > face { corner - ulp(corner).max(ulp(face)) } else { corner }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floors_agree_with_a_floor_and_a_cast() {
        for value in [
            0.0,
            -0.0,
            -1e-40,
            0.5,
            1.5,
            -1.0,
            0.999_999_94,
            3_999_999.8,
            -3_999_999.8,
            4_194_304.0,
            -3e9,
            f32::INFINITY,
            f32::NAN,
        ] {
            assert_eq!(
                floors(Vec4::new(value, 7.5, -7.5, 0.0), |floors| floors),
                [value.floor() as i32, 7, -8, 0]
            );
        }
    }
}
