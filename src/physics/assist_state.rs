//! The timers and counts behind the assists.

use super::Settings;

/// What the assists remember from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Assists {
    pub(super) coyote: Countdown,
    pub(super) buffer: Countdown,
    pub(super) hold: Countdown,
    pub(super) steering_lock: Countdown,
    pub(super) air_jumps_used: u8,
    /// It is on its way up from a jump that has not been cut.
    pub(super) is_jumping: bool,
}

impl Assists {
    pub(crate) fn has_coyote_time(&self, dt: f32) -> bool {
        self.coyote.covers(dt)
    }

    /// How much longer holding the key would keep the jump's speed up.
    pub(crate) fn hold_left_s(&self) -> f32 {
        if self.is_jumping { self.hold.0 } else { 0.0 }
    }

    pub(crate) fn air_jumps_used(&self) -> u8 {
        self.air_jumps_used
    }

    /// Whether a rise is that of a first jump which has not been cut short.
    pub(crate) fn is_full_jump(&self, settings: &Settings) -> bool {
        self.air_jumps_used == 0 && (self.is_jumping || !settings.has_variable_jump())
    }

    /// What a search must tell apart: two bodies with different phases have different moves.
    pub(crate) fn phase(&self, settings: &Settings) -> u16 {
        let flags = [
            self.is_jumping && settings.has_variable_jump(),
            self.is_jumping && self.hold.0 > settings.jump_hold_time / 2.0,
            self.steering_lock.0 > 0.0,
        ];
        flags.into_iter().fold(u16::from(self.air_jumps_used), |phase, flag| phase << 1 | u16::from(flag))
    }
}

/// Seconds left. It covers the whole steps that fit in it, so 0.1 s is exactly six frames at 60 Hz.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Countdown(pub f32);

impl Countdown {
    fn covers(self, dt: f32) -> bool {
        self.0 >= dt * 0.999
    }

    /// Spends one step, and returns whether that was still covered.
    pub(super) fn tick(&mut self, dt: f32) -> bool {
        let covers = self.covers(dt);
        self.0 = if covers { self.0 - dt } else { 0.0 };
        covers
    }
}

/// What a dash remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dash {
    pub(super) left: Countdown,
    pub(super) is_under_way: bool,
    pub used_in_the_air: u8,
    pub was_held: bool,
    pub faces_left: bool,
}

impl Dash {
    /// How long it has yet to run, if it is under way.
    pub(crate) fn left_s(&self) -> Option<f32> {
        self.is_under_way.then_some(self.left.0)
    }

    pub(super) fn refill(&mut self) {
        *self = Self { was_held: self.was_held, faces_left: self.faces_left, ..Self::default() };
    }
}
