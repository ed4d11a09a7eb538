use std::collections::BTreeMap;

use glam::{Mat2, Vec2};

use crate::geom::Grid;

/// What a cell holds: a tile's number in the map, under four bits of flags. Each tileset takes a range of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PackedTile(pub u32);

impl PackedTile {
    pub(crate) const EMPTY: Self = Self(0);
    /// The three highest bits are flips, and the fourth is not used.
    const NUMBER_MASK: u32 = 0x0FFF_FFFF;

    pub(crate) fn number(self) -> u32 {
        self.0 & Self::NUMBER_MASK
    }

    pub(crate) fn flips(self) -> Flips {
        let bit = |bit: u32| self.0 & (1 << bit) != 0;
        Flips { horizontal: bit(31), vertical: bit(30), diagonal: bit(29) }
    }

    /// `None` for a number that does not fit.
    pub(crate) fn new(number: u32, flips: Flips) -> Option<Self> {
        let flags = u32::from(flips.horizontal) << 31
            | u32::from(flips.vertical) << 30
            | u32::from(flips.diagonal) << 29;
        (number <= Self::NUMBER_MASK).then_some(Self(number | flags))
    }

    /// Flags on an empty cell mean nothing, so they are dropped.
    pub(crate) fn from_bits(bits: u32) -> Self {
        if Self(bits).number() == 0 { Self::EMPTY } else { Self(bits) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

impl Flips {
    /// The diagonal comes first.
    pub(crate) fn matrix(self) -> Mat2 {
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        let mirror = Mat2::from_diagonal(Vec2::new(sign(self.horizontal), sign(self.vertical)));
        if self.diagonal { mirror * Mat2::from_cols(Vec2::Y, Vec2::X) } else { mirror }
    }

    /// These flips, made after `first`.
    pub(crate) fn after(self, first: Self) -> Self {
        let (horizontal, vertical) = if self.diagonal {
            (first.vertical, first.horizontal)
        } else {
            (first.horizontal, first.vertical)
        };
        Self {
            horizontal: horizontal != self.horizontal,
            vertical: vertical != self.vertical,
            diagonal: first.diagonal != self.diagonal,
        }
    }
}

/// A tile of one of the map's tilesets, as it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TileRef {
    /// An index into the map's tilesets.
    pub tileset: usize,
    pub id: u32,
    pub flips: Flips,
}

impl TileRef {
    /// The owner is the tileset with the greatest first number that is not above the tile's.
    pub(crate) fn decode(
        packed: PackedTile,
        first_numbers: impl Iterator<Item = (usize, u32)>,
    ) -> Option<Self> {
        let (tileset, first) =
            first_numbers.filter(|(_, first)| *first <= packed.number()).max_by_key(|(_, first)| *first)?;
        Some(Self { tileset, id: packed.number() - first, flips: packed.flips() })
    }
}

/// How many cells hold each tile, empty cells aside.
pub(crate) fn census(grid: &Grid<PackedTile>) -> BTreeMap<PackedTile, usize> {
    // Unflipped low ids are nearly all of a real map, and an array counts them far faster than a tree.
    // Neighbours often hold the same tile, so each of four in turn has a counter of its own and need not wait for the last.
    let mut plain = vec![[0_u32; 4]; grid.values().len().min(1 << 14)];
    let mut counts = BTreeMap::new();
    let (fours, rest) = grid.values().as_chunks::<4>();
    let mut count = |packed_tiles: &[PackedTile]| {
        for (lane, packed) in packed_tiles.iter().enumerate() {
            match plain.get_mut(packed.0 as usize) {
                Some(counters) => counters[lane] += 1,
                None => *counts.entry(*packed).or_default() += 1,
            }
        }
    };
    for four in fours {
        // Most layers are mostly empty.
        if *four != [PackedTile::EMPTY; 4] {
            count(four);
        }
    }
    count(rest);
    counts.extend(
        (0..)
            .map(PackedTile)
            .zip(plain.iter().map(|counters| counters.iter().sum::<u32>() as usize))
            .skip(1)
            .filter(|(_, count)| *count > 0),
    );
    counts
}
