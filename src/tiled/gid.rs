use std::collections::BTreeMap;

use crate::geom::Grid;

/// A cell's value as stored: a global tile id under four flag bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Gid(pub u32);

impl Gid {
    /// The fourth flag is for hexagonal maps, but can survive on others.
    const ID_MASK: u32 = 0x0FFF_FFFF;

    pub(crate) fn id(self) -> u32 {
        self.0 & Self::ID_MASK
    }

    pub(crate) fn flips(self) -> Flips {
        let bit = |bit: u32| self.0 & (1 << bit) != 0;
        Flips { horizontal: bit(31), vertical: bit(30), diagonal: bit(29) }
    }

    /// Flags on an empty cell mean nothing, so they are dropped.
    pub(super) fn normalized(raw: u32) -> Self {
        if Self(raw).id() == 0 { Self(0) } else { Self(raw) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

/// A gid decoded against the tileset table of the file that held it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TileRef {
    /// An index into the map's tilesets.
    pub tileset: usize,
    pub id: u32,
    pub flips: Flips,
}

impl TileRef {
    /// The owner is the tileset with the greatest first gid that is not above the id.
    pub(super) fn decode(gid: Gid, first_gids: impl Iterator<Item = (usize, u32)>) -> Option<Self> {
        let (tileset, first) =
            first_gids.filter(|(_, first)| *first <= gid.id()).max_by_key(|(_, first)| *first)?;
        Some(Self { tileset, id: gid.id() - first, flips: gid.flips() })
    }
}

/// How many cells hold each gid, empty cells aside.
pub(crate) fn census(grid: &Grid<Gid>) -> BTreeMap<Gid, usize> {
    // Unflipped low ids are nearly all of a real map, and an array counts them far faster than a tree.
    // Neighbours often hold the same tile, so each of four in turn has a counter of its own and need not wait for the last.
    let mut plain = vec![[0_u32; 4]; grid.values().len().min(1 << 14)];
    let mut counts = BTreeMap::new();
    let (fours, rest) = grid.values().as_chunks::<4>();
    let mut count = |gids: &[Gid]| {
        for (lane, gid) in gids.iter().enumerate() {
            match plain.get_mut(gid.0 as usize) {
                Some(counters) => counters[lane] += 1,
                None => *counts.entry(*gid).or_default() += 1,
            }
        }
    };
    for four in fours {
        // Most layers are mostly empty.
        if *four != [Gid(0); 4] {
            count(four);
        }
    }
    count(rest);
    counts.extend(
        (0..)
            .map(Gid)
            .zip(plain.iter().map(|counters| counters.iter().sum::<u32>() as usize))
            .skip(1)
            .filter(|(_, count)| *count > 0),
    );
    counts
}
