use enumset::{EnumSet, EnumSetType, enum_set};

use super::other_keys::OtherKeys;

#[derive(Debug, EnumSetType)]
enum Key {
    Left,
    Right,
    Up,
    Down,
    Jump,
    Dash,
}

/// The keys held during a frame.
///
/// ```
/// use tileprobe::Keys;
/// assert!((Keys::RIGHT | Keys::JUMP).holds(Keys::JUMP));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keys(EnumSet<Key>, OtherKeys);

impl Keys {
    /// No key.
    pub const NONE: Self = Self(EnumSet::empty(), OtherKeys::NONE);
    /// Run left.
    pub const LEFT: Self = Self(enum_set!(Key::Left), OtherKeys::NONE);
    /// Run right.
    pub const RIGHT: Self = Self(enum_set!(Key::Right), OtherKeys::NONE);
    /// Climb up.
    pub const UP: Self = Self(enum_set!(Key::Up), OtherKeys::NONE);
    /// Climb down, or with jump, drop through a one-way platform.
    pub const DOWN: Self = Self(enum_set!(Key::Down), OtherKeys::NONE);
    /// Jump.
    pub const JUMP: Self = Self(enum_set!(Key::Jump), OtherKeys::NONE);

    /// Dash, where `dash_speed` is above 0.
    pub const DASH: Self = Self(enum_set!(Key::Dash), OtherKeys::NONE);

    pub(crate) const NAMED: [(&str, Self); 6] = [
        ("left", Self::LEFT),
        ("right", Self::RIGHT),
        ("up", Self::UP),
        ("down", Self::DOWN),
        ("jump", Self::JUMP),
        ("dash", Self::DASH),
    ];

    /// Whether all of `keys` are held.
    #[inline]
    pub fn holds(self, keys: Self) -> bool {
        self.0.is_superset(keys.0)
    }

    pub(crate) fn set(self, keys: Self, held: bool) -> Self {
        Self(if held { self.0 | keys.0 } else { self.0 - keys.0 }, self.1)
    }

    /// Whether any of the six is in both.
    pub(crate) fn meets(self, other: Self) -> bool {
        !self.0.is_disjoint(other.0)
    }

    /// With one of a game's own, such as `action:grab` or `key:Enter`. `None` once too many sets of those are in use.
    pub(crate) fn with_other(self, name: &str) -> Option<Self> {
        let names = self.others().chain([name.to_owned()]).collect();
        Some(Self(self.0, OtherKeys::of(names)?))
    }

    pub(crate) fn without_others(self) -> Self {
        Self(self.0, OtherKeys::NONE)
    }

    /// In order of name. Our own engines heed none of them.
    pub(crate) fn others(self) -> impl Iterator<Item = String> {
        self.1.names().as_ref().clone().into_iter()
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMED.into_iter().filter(move |(_, key)| self.holds(*key)).map(|(name, _)| name)
    }
}

impl std::ops::BitOr for Keys {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, if self.1 == OtherKeys::NONE { other.1 } else { self.1 })
    }
}

/// What one frame is given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Input {
    pub dt: f32,
    pub keys: Keys,
}
