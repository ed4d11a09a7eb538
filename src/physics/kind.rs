use enumset::EnumSetType;
use serde::{Deserialize, Serialize};

/// What a cell or a shape is to a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumSetType)]
#[enumset(no_ops, no_super_impls)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Blocks from every side.
    Solid,
    /// Stops only a falling body whose feet were at or above it.
    OneWay,
    /// A ramp.
    Slope,
    /// Can be climbed. Its top is one-way.
    Ladder,
    /// Sends the body back to its start.
    Hazard,
    /// A trigger to collect.
    Pickup,
    /// A trigger that ends the level.
    Exit,
    /// Any other area that is reported and never blocks.
    Trigger,
}

impl Kind {
    pub(crate) const ALL: [Self; 8] = [
        Self::Solid,
        Self::OneWay,
        Self::Slope,
        Self::Ladder,
        Self::Hazard,
        Self::Pickup,
        Self::Exit,
        Self::Trigger,
    ];

    /// Its name in files and output.
    pub(crate) fn key(self) -> &'static str {
        ["solid", "one_way", "slope", "ladder", "hazard", "pickup", "exit", "trigger"][self as usize]
    }

    /// Its name in a sentence.
    pub(crate) fn word(self) -> &'static str {
        if self == Self::OneWay { "one-way" } else { self.key() }
    }
}

/// A set of kinds, since a tile can be solid and a hazard at once. Further bits say what its mechanism does, so that a
/// look-up for one ends at once wherever there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u16);

impl Kinds {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ANY: Self = Self(u16::MAX);
    /// What a body cannot be inside.
    pub(crate) const WALLS: Self = Self::NONE.with(Kind::Solid).with(Kind::Slope);
    /// What a body can stand on, ladder tops aside.
    pub(crate) const GROUND: Self = Self::WALLS.with(Kind::OneWay);
    /// What can stop a move. Ladders are here for their tops.
    pub(crate) const BLOCKERS: Self = Self::GROUND.with(Kind::Ladder);
    pub(crate) const COLLIDERS: Self = Self::BLOCKERS.with(Kind::Hazard);
    /// What reach looks for, which stays where it is drawn.
    pub(crate) const TARGETS: Self = Self::NONE.with(Kind::Pickup).with(Kind::Exit);
    pub(crate) const TRIGGERS: Self = Self::TARGETS.with(Kind::Trigger);

    pub(crate) const MOVING: Self = Self::after_the_kinds(0);
    /// It is gone once its key is taken.
    pub(crate) const GATE: Self = Self::after_the_kinds(1);
    /// A conveyor, or ground with a grip of its own.
    pub(crate) const SURFACE: Self = Self::after_the_kinds(2);
    /// A spring, a teleport or a key.
    pub(crate) const ACTS_ON_TOUCH: Self = Self::after_the_kinds(3);
    /// What is not always where it was drawn.
    pub(crate) const CHANGING: Self = Self::MOVING.union(Self::GATE);
    pub(crate) const MECHANISMS: Self = Self::CHANGING.union(Self::SURFACE).union(Self::ACTS_ON_TOUCH);

    const fn after_the_kinds(index: usize) -> Self {
        Self::bit(Kind::ALL.len() + index)
    }

    /// The constants above are worked out as the crate compiles, so one too many stops the build.
    #[inline]
    const fn bit(index: usize) -> Self {
        assert!(index < u16::BITS as usize, "`Kinds` is full");
        Self(1 << index)
    }

    #[inline]
    pub(crate) const fn with(self, kind: Kind) -> Self {
        self.union(Self::bit(kind as usize))
    }

    #[inline]
    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub(crate) fn has(self, kind: Kind) -> bool {
        self.meets(kind.into())
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |kind| self.has(*kind))
    }

    /// `solid and hazard`.
    pub(crate) fn words(self) -> String {
        self.iter().map(Kind::word).collect::<Vec<_>>().join(" and ")
    }
}

impl From<Kind> for Kinds {
    #[inline]
    fn from(kind: Kind) -> Self {
        Self::NONE.with(kind)
    }
}
