//! What any source tells of one frame. What was seen is kept apart from what is inferred.

mod intent;
mod lives;

use glam::Vec2;

pub(crate) use intent::{IntentGuesser, keep_time};
pub(crate) use lives::LifeWatch;

use crate::live::FrameFacts;
use crate::physics::{Body, Keys, Motion, Ride, Surroundings, World};

/// One frame, as a model, a game or a log has left it.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub keys: Keys,
    pub bodies: &'a [Body],
    /// One for each step of each body.
    pub motions: &'a [Motion],
    /// One for each motion, on a level with mechanisms.
    pub rides: &'a [Ride],
    pub around: Surroundings<'a>,
    /// From a game that tells them. They then hold in place of the terrain.
    pub facts: Option<&'a FrameFacts>,
}

impl<'a> Frame<'a> {
    /// The frame that the world has just run with these keys.
    #[inline]
    pub(crate) fn last_of(world: &'a World, keys: Keys) -> Self {
        Self {
            keys,
            bodies: world.bodies(),
            motions: &world.motions,
            rides: &world.rides,
            around: world.surroundings(),
            facts: world.facts.as_deref(),
        }
    }
}

/// The player after one frame, as a source that does not tell its steps reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SeenBody {
    pub corner: Vec2,
    pub velocity: Vec2,
    /// What it goes on at. It differs from `velocity` only where that had to be worked out from positions.
    pub onward_velocity: Vec2,
    pub is_grounded: bool,
    /// For a body that crouches or grows.
    pub size: Option<Vec2>,
    pub passage: Passage,
}

/// How a body came to be where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    Travelled,
    Teleported,
    /// The source does not say.
    Unknown,
}
