//! A run as it stands after one frame.

use super::event::{Event, due_after};
use super::start::Start;
use crate::physics::settings::Overrides;
use crate::physics::{Body, Dynamics, World};
use crate::source::Source;

/// All that can be seen of it. An engine may hide more, so it takes a [`Simulation`](super::Simulation) to go on.
#[derive(Clone)]
pub(crate) struct Moment {
    pub source: Source,
    /// Body 0 is the player.
    pub world: World,
    pub overrides: Overrides,
    /// How many frames have run.
    pub frame: usize,
    pub time_s: f64,
}

impl Moment {
    /// Frame 0, before any event.
    pub(crate) fn starting(source: &Source, overrides: Overrides, start: Start) -> Self {
        let settings = source.settings_with(&overrides);
        let mut world = source.world(settings);
        world.add_body(Body { velocity: start.velocity, ..source.player(&settings, start.at) });
        Self { source: source.clone(), world, overrides, frame: 0, time_s: 0.0 }
    }

    pub(crate) fn player(&self) -> &Body {
        &self.world.bodies[0]
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        event.apply(&self.source, &mut self.world, &mut self.overrides);
    }

    /// The same bodies on another level, less whatever pointed into the old one.
    pub(crate) fn move_to(&mut self, source: Source) {
        let level = &source.level;
        self.world.terrain = level.terrain.clone();
        self.world.layers_off.retain(|layer| *layer < level.terrain.layers.len());
        self.world.dynamics = Dynamics::default();
        // A game's world is the one thing that does not rest on the level.
        self.world.facts = source.first_facts().map(|first| self.world.facts.take().unwrap_or(first));
        self.world.rides.clear();
        self.world.forget_pairs();
        self.source = source;
    }

    /// With those of the run's events that come after this frame.
    pub(super) fn after_events(mut self, events: &[(usize, Event)]) -> Self {
        for event in due_after(self.frame, events) {
            self.apply(event);
        }
        self
    }
}
