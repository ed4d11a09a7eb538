//! When a state is, and how much of that is still open.
//!
//! A body that can stand still can wait for as long as it likes. So a state does not have one time, but a set of
//! waits that it could have made where it last rested. Each lift that it passes rules some out, and boarding one
//! settles which it was. Far from any lift the set stays whole, and time adds no states.

/// How many different waits are tried at a rest.
pub(super) const WAITS: usize = u64::BITS as usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timing {
    /// If it did not wait at all.
    pub time_s: f64,
    /// A bit for each wait that is still open. With none, the time is settled.
    pub open_waits: u64,
    /// The lift that it rested on, whose whole laps the waits then are.
    pub home: Option<u16>,
}

impl Timing {
    pub(super) const MOST_FREEDOM: u8 = 4;

    pub(super) fn settled(time_s: f64) -> Self {
        Self { time_s, open_waits: 0, home: None }
    }

    pub(super) fn at_rest(time_s: f64) -> Self {
        Self { time_s, open_waits: u64::MAX, home: None }
    }

    pub(super) fn is_open(self) -> bool {
        self.open_waits != 0
    }

    /// Of two states in one cell, the freer can do more.
    #[inline]
    pub(super) fn freedom(self) -> u8 {
        if self.open_waits == u64::MAX && self.home.is_none() {
            return Self::MOST_FREEDOM;
        }
        match self.open_waits.count_ones() {
            0 => 0,
            1..8 => 1,
            8..32 => 2,
            _ => 3,
        }
    }

    /// The shortest first.
    pub(super) fn waits(self) -> impl Iterator<Item = usize> {
        (0..WAITS).filter(move |wait| self.open_waits >> wait & 1 == 1)
    }
}

/// The lift that a state rides or has jumped from, where that tells it from others in its place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LiftPosition {
    pub lift: Option<u16>,
    pub is_riding: bool,
    /// Which part of its course the lift is in.
    pub stage: u16,
    /// How far a ridden lift is from where it was drawn.
    pub offset: glam::Vec2,
}

impl LiftPosition {
    #[inline]
    pub(super) fn key(self) -> u32 {
        self.lift.map_or(0, |lift| (u32::from(lift) + 1) << 16 | u32::from(self.stage))
    }
}
