//! Packs a stretch of frames into few bytes, and loses no bit.
//!
//! From frame to frame nearly all that changes is numbers, and each goes on much as it did. So the numbers are taken
//! out, and kept as their differences from a forecast. Both those and what is left are so alike that gzip does the rest.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use glam::Vec2;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// More than the largest world that a game may tell.
const MOST_UNPACKED_BYTES: u64 = 256 << 20;

/// What a number is of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NumberSeries {
    Body,
    Thing,
    Slide,
    MovePosition,
    MoveVelocity,
    Contact,
    Depth,
    Cast,
    Hit,
    Variable,
}

/// A series, which of its kind, and which number of that.
type NumberSlot = (NumberSeries, usize, usize);

pub(crate) struct NumberVisitor<'a>(&'a mut dyn FnMut(NumberSlot, &mut f32));

/// The order of the visits and their slots are part of the format of a recording. Neither may depend on a number.
pub(crate) trait Numbers {
    fn visit(&mut self, visitor: &mut NumberVisitor<'_>);
}

impl NumberVisitor<'_> {
    pub(crate) fn number(&mut self, slot: NumberSlot, number: &mut f32) {
        self.0(slot, number);
    }

    pub(crate) fn pairs<'a>(
        &mut self,
        series: NumberSeries,
        which: usize,
        pairs: impl IntoIterator<Item = &'a mut Vec2>,
    ) {
        for (at, Vec2 { x, y }) in pairs.into_iter().enumerate() {
            self.number((series, which, 2 * at), x);
            self.number((series, which, 2 * at + 1), y);
        }
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn visit(&mut self, visitor: &mut NumberVisitor<'_>) {
        for item in self {
            item.visit(visitor);
        }
    }
}

#[derive(Default)]
struct Forecast {
    /// The latest first.
    past: Option<[f64; 3]>,
    /// Whichever of the ways came nearest the last time.
    way: usize,
}

impl Forecast {
    /// As the bits of a number that stays, goes on at its speed, or goes on at its acceleration.
    fn ways(&self) -> [u32; 3] {
        let [last, second, third] = self.past.unwrap_or_default();
        let ways = [last, 2.0 * last - second, 3.0 * (last - second) + third].map(|number| number as f32);
        // The bits of what is not a number differ from one processor to another.
        ways.map(|number| if number.is_finite() { number.to_bits() } else { 0 })
    }

    fn bits(&self) -> u32 {
        self.ways()[self.way]
    }

    fn learn(&mut self, number: f32) {
        let misses = self.ways().map(|bits| number.to_bits().abs_diff(bits));
        self.way = (0..misses.len()).min_by_key(|way| misses[*way]).unwrap_or_default();
        let [last, second, _] = self.past.unwrap_or([number.into(); 3]);
        self.past = Some([number.into(), last, second]);
    }
}

pub(crate) fn pack<T: Serialize + Numbers>(value: T) -> Vec<u8> {
    pack_as(value, |json| json.into())
}

/// `edit` may change the texts in its JSON.
pub(crate) fn pack_as<T: Serialize + Numbers>(mut value: T, edit: impl Fn(&str) -> Vec<u8>) -> Vec<u8> {
    let mut forecasts = FxHashMap::<NumberSlot, Forecast>::default();
    let mut misses: Vec<i32> = Vec::new();
    value.visit(&mut NumberVisitor(&mut |slot, number| {
        let forecast = forecasts.entry(slot).or_default();
        misses.push(number.to_bits().wrapping_sub(forecast.bits()).cast_signed());
        forecast.learn(std::mem::take(number));
    }));
    let json = serde_json::to_string(&(value, misses)).expect("frames hold nothing that JSON cannot");
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(&edit(&json)).and_then(|()| packer.finish()).expect("memory can be written")
}

/// Fails with the cause.
pub(crate) fn unpack<T: DeserializeOwned + Numbers>(bytes: &[u8]) -> Result<T, String> {
    let mut json = Vec::new();
    GzDecoder::new(bytes)
        .take(MOST_UNPACKED_BYTES)
        .read_to_end(&mut json)
        .map_err(|error| error.to_string())?;
    let (mut value, misses): (T, Vec<i32>) =
        serde_json::from_slice(&json).map_err(|error| error.to_string())?;
    let mut forecasts = FxHashMap::<NumberSlot, Forecast>::default();
    let mut misses = misses.into_iter();
    let mut is_sound = true;
    value.visit(&mut NumberVisitor(&mut |slot, number| {
        let forecast = forecasts.entry(slot).or_default();
        let miss = misses.next();
        *number = f32::from_bits(forecast.bits().wrapping_add_signed(miss.unwrap_or_default()));
        is_sound &= miss.is_some();
        forecast.learn(*number);
    }));
    if is_sound && misses.next().is_none() {
        Ok(value)
    } else {
        Err("its numbers are not those of its frames".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    impl Numbers for f32 {
        fn visit(&mut self, visitor: &mut NumberVisitor<'_>) {
            visitor.number((NumberSeries::Body, 0, 0), self);
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn every_bit_comes_back(bits in prop::collection::vec(any::<u32>(), 0..40)) {
            let numbers: Vec<f32> = bits.into_iter().map(f32::from_bits).collect();
            let back: Vec<f32> = unpack(&pack(numbers.clone())).unwrap();
            prop_assert!(back.iter().map(|number| number.to_bits()).eq(numbers.iter().map(|number| number.to_bits())));
        }
    }

    #[test]
    fn a_fall_takes_under_a_byte_a_frame() {
        let fall: Vec<f32> = (0..600).map(|frame| 100.3 + 0.136 * (frame * frame) as f32).collect();
        assert!(pack(fall).len() < 600);
    }
}
