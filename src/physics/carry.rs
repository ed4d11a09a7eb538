//! What an engine carries from step to step beyond a body's position and velocity. It is part of the body, so that
//! going back to a frame is exact.

use glam::{DVec2, Vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Carry {
    #[default]
    Nothing,
    /// The bits of an `f64` position and velocity that an `f32` does not hold.
    LowBits { position: [i32; 2], velocity: [i32; 2] },
    /// The part of a pixel that has not been moved yet, and whether one-way tiles are being passed.
    Remainder { pixels: Vec2, is_passing: bool },
    /// The middle of the body, which its corner does not give to the last bit, and the normal of its floor.
    Middle { at: Vec2, floor_normal: Vec2 },
}

pub(crate) fn low_bits(wide: f64) -> i32 {
    let difference = wide.to_bits().wrapping_sub(f64::from(wide as f32).to_bits()) as i64;
    i32::try_from(difference).unwrap_or(0)
}

pub(crate) fn with_low_bits(narrow: Vec2, bits: [i32; 2]) -> DVec2 {
    let joined = |narrow: f32, bits: i32| {
        let bits = if narrow.is_normal() { i64::from(bits) } else { 0 };
        f64::from_bits(f64::from(narrow).to_bits().wrapping_add_signed(bits))
    };
    DVec2::new(joined(narrow.x, bits[0]), joined(narrow.y, bits[1]))
}

/// The `f64` that a person who typed this number would have had: 12.3, and not 12.300000190734863.
#[inline]
pub(crate) fn as_typed(number: f32) -> f64 {
    let is_whole = number as i32 as f32 == number;
    if is_whole { number.into() } else { with_fewest_decimals(number) }
}

fn with_fewest_decimals(number: f32) -> f64 {
    let wide = f64::from(number);
    let mut decimals =
        [1.0, 10.0, 100.0, 1e3, 1e4, 1e5].into_iter().map(|scale| (wide * scale).round() / scale);
    decimals.find(|decimal| *decimal as f32 == number).unwrap_or(wide)
}

/// The same for a frame time, which is usually one over a whole rate.
pub(crate) fn wide_frame_time(dt: f32) -> f64 {
    let rate = (1.0 / dt).round();
    if 1.0 / rate == dt { 1.0 / f64::from(rate) } else { as_typed(dt) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_f64_survives_as_an_f32_and_its_low_bits() {
        for wide in [0.0, 189.333_333_333_333_34, -1e-14, 16.000_000_000_000_004, -15.999_999_999_999_998] {
            assert_eq!(with_low_bits(Vec2::splat(wide as f32), [low_bits(wide); 2]).x, wide);
        }
        assert_eq!((as_typed(12.3), wide_frame_time(1.0 / 60.0)), (12.3, 1.0 / 60.0));
    }
}
