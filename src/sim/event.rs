//! Everything other than keys that can change a run. Events are recorded, so a run always replays.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::physics::settings::Overrides;
use crate::physics::{Anchor, Body, Collider};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Event {
    /// Every setting that is set from here on.
    Settings(Overrides),
    /// Puts a body somewhere at rest, and makes that its start.
    Place {
        body: usize,
        at: Vec2,
    },
    Teleport {
        body: usize,
        at: Vec2,
        velocity: Vec2,
    },
    /// A force for the next frame.
    Push {
        body: usize,
        force: Vec2,
    },
    Add {
        at: Vec2,
        spec: BodySpec,
    },
    Configure {
        body: usize,
        spec: BodySpec,
    },
    Remove {
        body: usize,
    },
    /// The name finds the layer again if the map's layers have been reordered.
    Layer {
        index: usize,
        name: String,
        collides: bool,
    },
}

/// What a body is, as opposed to where it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BodySpec {
    pub collider: Collider,
    pub mass: f32,
    pub anchor: Anchor,
    pub gravity: bool,
    pub enabled: bool,
    pub trigger: bool,
    pub controlled: bool,
}

impl BodySpec {
    pub(crate) const SIDE_PX: std::ops::RangeInclusive<f32> = 0.01..=1e5;
    pub(crate) const MASS: std::ops::RangeInclusive<f32> = 1e-6..=1e9;

    pub(crate) fn of(body: &Body) -> Self {
        let Body { collider, mass, anchor, .. } = *body;
        Self {
            collider,
            mass,
            anchor,
            gravity: body.uses_gravity,
            enabled: body.is_enabled,
            trigger: body.is_trigger,
            controlled: body.is_controlled,
        }
    }

    /// A body that changes size keeps its feet where they are.
    pub(super) fn apply_to(self, body: &mut Body) {
        let shift = (body.collider.size() - self.collider.size()) * Vec2::new(0.5, 1.0);
        body.position += shift;
        body.start += shift;
        (body.collider, body.mass, body.anchor) = (self.collider, self.mass, self.anchor);
        (body.uses_gravity, body.is_enabled, body.is_trigger, body.is_controlled) =
            (self.gravity, self.enabled, self.trigger, self.controlled);
    }
}

impl Event {
    /// What is wrong with an event that was read from a file, if anything is.
    pub(super) fn fault(&self) -> Option<&'static str> {
        let is_sound = |spec: &BodySpec| {
            spec.collider.size().to_array().iter().all(|side| BodySpec::SIDE_PX.contains(side))
                && BodySpec::MASS.contains(&spec.mass)
        };
        match self {
            Self::Add { spec, .. } | Self::Configure { spec, .. } if !is_sound(spec) => {
                Some("a body's size or mass is out of range")
            }
            Self::Place { at, .. } | Self::Teleport { at, .. } | Self::Add { at, .. }
                if !super::Start::is_in_reach(*at) =>
            {
                Some("a position is out of range")
            }
            Self::Teleport { velocity: vector, .. } | Self::Push { force: vector, .. }
                if !vector.is_finite() =>
            {
                Some("a number is too large")
            }
            Self::Remove { body: 0 } => Some("the player cannot be removed"),
            _ => None,
        }
    }
}
