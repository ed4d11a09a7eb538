//! Everything other than keys that can change a run. Events are recorded, so a run always replays.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Start;
use crate::physics::settings::Overrides;
use crate::physics::{Anchor, Body, Collider, RawInput, Settings, Tuning, World};
use crate::source::{GoingBack, Source, Takes};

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
    /// All of a game's own numbers that are changed from here on.
    Tune(Tuning),
    /// What a person did in a game's window before the next frame.
    Input(Vec<RawInput>),
    /// The user has marked this frame.
    Mark,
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
        body.collider = self.collider;
        body.mass = self.mass;
        body.anchor = self.anchor;
        body.uses_gravity = self.gravity;
        body.is_enabled = self.enabled;
        body.is_trigger = self.trigger;
        body.is_controlled = self.controlled;
    }
}

/// Those of a run's ordered events that come after this frame.
pub(super) fn due_after(frame: usize, events: &[(usize, Event)]) -> impl Iterator<Item = &Event> {
    let first = events.partition_point(|(at, _)| *at < frame);
    events[first..].iter().take_while(move |(at, _)| *at == frame).map(|(_, event)| event)
}

/// What is in force after this frame and its events.
pub(super) fn tuning_at(frame: usize, events: &[(usize, Event)]) -> Tuning {
    let so_far = &events[..events.partition_point(|(at, _)| *at <= frame)];
    let latest = so_far.iter().rev().find_map(|(_, event)| match event {
        Event::Tune(tuning) => Some(tuning.clone()),
        _ => None,
    });
    latest.unwrap_or_default()
}

/// Adds an event to those that come after this frame.
pub(super) fn insert_after(frame: usize, event: Event, events: &mut Vec<(usize, Event)>) {
    let at = events.partition_point(|(at, _)| *at <= frame);
    // While a slider or a body is dragged, only the last value matters.
    let supersedes = |(last_frame, last): &(usize, Event)| {
        *last_frame == frame
            && match (last, &event) {
                (Event::Settings(_), Event::Settings(_)) | (Event::Tune(_), Event::Tune(_)) => true,
                (Event::Mark, Event::Mark) => true,
                (Event::Place { body: a, .. }, Event::Place { body: b, .. }) => a == b,
                _ => false,
            }
    };
    let replaced = events[..at].last().is_some_and(supersedes);
    events.splice(at - usize::from(replaced)..at, [(frame, event)]);
}

fn change_settings(source: &Source, world: &mut World, new: Settings) {
    let is_resized = world.settings.body_size() != new.body_size();
    let player = &mut world.bodies[0];
    let collider = if is_resized { Collider::Box(new.body_size()) } else { player.collider };
    BodySpec { collider, mass: new.mass, anchor: new.anchor, ..BodySpec::of(player) }.apply_to(player);
    source.retune(world, new);
}

impl Event {
    /// An event for a body or layer that is not there does nothing.
    pub(super) fn apply(&self, source: &Source, world: &mut World, in_force: &mut Overrides) {
        world.forget_pairs();
        match *self {
            Self::Settings(ref overrides) => {
                change_settings(source, world, source.settings_with(overrides));
                in_force.clone_from(overrides);
            }
            Self::Place { body, at } => {
                world.teleport(body, at, Vec2::ZERO);
                if let Some(body) = world.bodies.get_mut(body) {
                    body.start = at;
                }
            }
            Self::Teleport { body, at, velocity } => world.teleport(body, at, velocity),
            Self::Push { body, force } => {
                if let Some(body) = world.bodies.get_mut(body) {
                    body.force += force;
                }
            }
            Self::Add { at, spec } => {
                let mut body = Body::new(at, spec.collider);
                spec.apply_to(&mut body);
                world.add_body(body);
            }
            Self::Configure { body, spec } => {
                if let Some(body) = world.bodies.get_mut(body) {
                    spec.apply_to(body);
                }
            }
            Self::Tune(ref tuning) => world.directions_mut().tuning.clone_from(tuning),
            Self::Input(ref input) if source.abilities().going_back == GoingBack::ByReplay => {
                world.directions_mut().input.extend_from_slice(input)
            }
            Self::Remove { body: 0 } | Self::Input(_) | Self::Mark => {}
            Self::Remove { body } => {
                world.remove_body(body);
            }
            Self::Layer { index, ref name, collides } => {
                let layers = world.terrain().layers();
                let is_in_place = layers.get(index).is_some_and(|layer| layer.name() == name);
                let found = if is_in_place {
                    Some(index)
                } else {
                    layers.iter().position(|layer| layer.name() == name)
                };
                if let Some(index) = found {
                    world.set_layer_enabled(index, collides);
                }
            }
        }
    }

    /// What a source must take to play it. One that owns its settings passes over a change of ours.
    pub(crate) fn needs(&self) -> Takes {
        match self {
            Self::Settings(_) | Self::Place { body: 0, .. } | Self::Tune(_) | Self::Input(_) => Takes::Keys,
            Self::Mark => Takes::Nothing,
            _ => Takes::Changes,
        }
    }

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
                if !Start::is_in_reach(*at) =>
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
