//! What the platforms did to one body in one step.

use glam::Vec2;

use super::{LevelState, PieceId};

/// On a level with mechanisms there is one for each [`Motion`](super::Motion), which begins where this leaves the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ride {
    /// The level as the step began.
    pub before: LevelState,
    pub dt: f32,
    /// The body's corner as the step began.
    pub from: Vec2,
    /// What it stood on, if that has a mechanism.
    pub ground: Option<PieceId>,
    /// That ground's speed, a conveyor's included.
    pub ground_velocity: Vec2,
    pub carried: Vec2,
    pub pusher: Option<PieceId>,
    pub pushed: Vec2,
    pub is_crushed: bool,
    /// It jumped or climbed, and so did not mean to stay on its ground.
    pub takes_off: bool,
}

impl Ride {
    /// One in which nothing happens.
    pub(crate) fn idle(before: LevelState, dt: f32, from: Vec2) -> Self {
        Self {
            before,
            dt,
            from,
            ground: None,
            ground_velocity: Vec2::ZERO,
            carried: Vec2::ZERO,
            pusher: None,
            pushed: Vec2::ZERO,
            is_crushed: false,
            takes_off: false,
        }
    }

    /// The level as the body's own move met it.
    pub(crate) fn after(&self) -> LevelState {
        self.before.later_by(self.dt)
    }
}
