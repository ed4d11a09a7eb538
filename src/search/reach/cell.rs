//! The key by which states count as one.

/// States in one cell count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub position: [i32; 2],
    /// Its speeds and flags, as a [`Packer`] packed them.
    pub condition: u64,
    /// Where a lift matters, which one and where it is. Otherwise 0.
    pub lift: u32,
    /// For a jump whose keys have not changed since it began at an edge or at rest, the state that it began
    /// from. Those jumps go farthest and straightest, so nothing else may stand in for them.
    pub launch: u32,
}

/// How finely the states of a flight are told apart. On the ground they always are finely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grain {
    Coarse,
    Fine,
    /// Fine for as long as it might get to a place that is in doubt. Each round has new doubts, and so its own cells.
    FineNearDoubts(u8),
}

impl Grain {
    pub(super) const MOST_ROUNDS: u8 = 5;

    pub(super) fn code(self) -> u32 {
        match self {
            Self::Fine => 0,
            Self::Coarse => 1,
            Self::FineNearDoubts(round) => 2 + u32::from(round),
        }
    }
}

/// Fields side by side in one word. Two states must never share a cell because a field was too wide for its place.
#[derive(Clone, Copy, Default)]
pub(super) struct Packer {
    word: u64,
    bits_used: u32,
}

impl Packer {
    #[inline(always)]
    pub(super) fn field(self, value: u32, bits: u32) -> Self {
        assert!(self.bits_used + bits <= u64::BITS, "the cell key is full");
        assert!(u64::from(value) >> bits == 0, "a field of the cell key is too wide");
        Self { word: self.word << bits | u64::from(value), bits_used: self.bits_used + bits }
    }

    #[inline(always)]
    pub(super) fn flag(self, is_set: bool) -> Self {
        self.field(is_set.into(), 1)
    }

    pub(super) fn word(self) -> u64 {
        self.word
    }
}

#[cfg(test)]
mod tests {
    use super::Packer;

    #[test]
    #[should_panic(expected = "the cell key is full")]
    fn a_field_too_many_is_refused() {
        Packer::default().field(1, 32).field(1, 32).flag(true);
    }

    #[test]
    #[should_panic(expected = "too wide")]
    fn a_value_too_wide_is_refused() {
        Packer::default().field(4, 2);
    }
}
