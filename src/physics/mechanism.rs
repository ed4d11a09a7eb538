//! What a piece does beyond blocking, and the state of the level that follows from that.

use glam::Vec2;

use super::Kinds;
use crate::diagnostic::{quoted, short, short_pair};
use crate::geom::Course;

/// All the pieces of one object, or of one tile on one layer, share one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mechanism {
    /// No other in the level has the same.
    pub id: u32,
    pub course: Option<Course>,
    pub spring_px_s: Option<f32>,
    pub conveyor_px_s: Option<f32>,
    pub grip: Option<f32>,
    pub teleport: Option<Teleport>,
    /// The key that touching it takes.
    pub key: Option<NamedKey>,
    /// The key that opens it or, on a teleport, unlocks it.
    pub gate: Option<NamedKey>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Teleport {
    /// Where the middle of the body's feet goes.
    pub feet: Vec2,
    /// It is a door, which a body may walk past.
    pub needs_up: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedKey {
    pub name: String,
    pub bit: KeyRing,
}

/// The keys that have been taken, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct KeyRing(u32);

impl KeyRing {
    pub(crate) const MOST_KEYS: usize = u32::BITS as usize;
    pub(crate) const EVERY_KEY: Self = Self(u32::MAX);

    /// `None` past [`Self::MOST_KEYS`].
    pub(crate) fn only(index: usize) -> Option<Self> {
        (index < Self::MOST_KEYS).then(|| Self(1 << index))
    }

    pub(crate) fn holds(self, key: &NamedKey) -> bool {
        self.0 & key.bit.0 != 0
    }

    pub(crate) fn with(self, key: &NamedKey) -> Self {
        Self(self.0 | key.bit.0)
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn count(self) -> u32 {
        self.0.count_ones()
    }
}

/// Which of the things that move are there. A search leaves out those whose timing it has yet to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Presence {
    #[default]
    All,
    /// The mechanism with this id.
    Only(u32),
    None,
}

/// All that can change about a level as it is played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LevelState {
    /// A frame that is skipped or clamped holds this back too.
    pub time_s: f64,
    pub keys: KeyRing,
    pub presence: Presence,
}

impl LevelState {
    pub(crate) const START: Self = Self { time_s: 0.0, keys: KeyRing(0), presence: Presence::All };
    pub(crate) const WITH_NOTHING_MOVING: Self = Self { presence: Presence::None, ..Self::START };

    pub(crate) fn later_by(self, dt: f32) -> Self {
        Self { time_s: self.time_s + f64::from(dt), ..self }
    }
}

impl Mechanism {
    /// The bits that its pieces have beside their kinds.
    pub(crate) fn kinds(&self) -> Kinds {
        let acts_on_touch = self.spring_px_s.is_some() || self.teleport.is_some() || self.key.is_some();
        let bits = [
            (self.course.is_some(), Kinds::MOVING),
            (self.gate.is_some() && self.teleport.is_none(), Kinds::GATE),
            (self.conveyor_px_s.is_some() || self.grip.is_some(), Kinds::SURFACE),
            (acts_on_touch, Kinds::ACTS_ON_TOUCH),
        ];
        bits.into_iter().filter(|(is_set, _)| *is_set).fold(Kinds::NONE, |all, (_, bit)| all.union(bit))
    }

    pub(crate) fn is_present(&self, state: &LevelState) -> bool {
        let is_open = self.teleport.is_none() && self.gate.as_ref().is_some_and(|key| state.keys.holds(key));
        let is_left_out = match state.presence {
            Presence::All => false,
            Presence::Only(id) => self.course.is_some() && id != self.id,
            Presence::None => self.course.is_some(),
        };
        !is_open && !is_left_out
    }

    /// A phrase for each thing that it does.
    pub(crate) fn deeds(&self) -> Vec<String> {
        let course = self.course.as_ref().map(|course| {
            let how_often = if course.repeats { "every" } else { "once, in" };
            format!(
                "travels {} px {how_often} {} s",
                course.length_px().round(),
                short(course.duration_s() as f32)
            )
        });
        let teleport = self.teleport.map(|Teleport { feet, needs_up }| {
            format!("leads to {}{}", short_pair(feet), if needs_up { " when up is pressed" } else { "" })
        });
        let phrases = [
            course,
            self.spring_px_s.map(|speed| format!("springs at {} px/s", short(speed))),
            self.conveyor_px_s.map(|speed| format!("conveys at {} px/s", short(speed))),
            self.grip.map(|grip| format!("has a grip of {}", short(grip))),
            teleport,
            self.key.as_ref().map(|key| format!("is the key {}", quoted(&key.name))),
            self.gate.as_ref().map(|key| format!("opens with the key {}", quoted(&key.name))),
        ];
        phrases.into_iter().flatten().collect()
    }
}
