use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Event, Input, Script, Simulation};
use crate::diagnostic::Result;
use crate::level::Level;
use crate::physics::settings::Overrides;

/// How the player begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Start {
    /// Its top-left corner; `None` for the level's spawn.
    pub at: Option<Vec2>,
    pub velocity: Vec2,
}

impl Start {
    pub(crate) const FARTHEST_PX: f32 = 1e9;

    pub(crate) fn is_in_reach(at: Vec2) -> bool {
        at.abs().cmple(Vec2::splat(Self::FARTHEST_PX)).all()
    }
}

/// All that is needed to make a run again on a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Take {
    pub overrides: Overrides,
    pub start: Start,
    pub script: Script,
    /// Each happens after the frame that it is listed with, 0 being the start. They are in order.
    pub events: Vec<(usize, Event)>,
}

impl Take {
    /// Runs it without keeping anything, calling `after_frame` as it goes. That returns whether to go on.
    pub(crate) fn play(
        &self,
        level: &Arc<Level>,
        mut after_frame: impl FnMut(&Simulation, Input) -> Result<bool>,
    ) -> Result<Simulation> {
        let mut simulation = Simulation::new(level.clone(), self.overrides.clone(), self.start);
        for input in self.script.inputs() {
            simulation.apply_due(&self.events);
            simulation.step(input, &mut ())?;
            if !after_frame(&simulation, input)? {
                break;
            }
        }
        Ok(simulation)
    }

    /// The same run with these settings in force from first to last.
    pub(crate) fn with(self, forced: &Overrides) -> Self {
        self.with_edited_settings(|overrides| overrides.extend(forced))
    }

    /// Edits the settings at the start, and at every recorded change.
    pub(crate) fn with_edited_settings(mut self, edit: impl Fn(&mut Overrides)) -> Self {
        edit(&mut self.overrides);
        for (_, event) in &mut self.events {
            if let Event::Settings(overrides) = event {
                edit(overrides);
            }
        }
        self
    }

    /// What is set after this frame and its events.
    pub(crate) fn overrides_at(&self, frame: usize) -> &Overrides {
        let latest = self.events.iter().rev().find_map(|(at, event)| match event {
            Event::Settings(overrides) if *at <= frame => Some(overrides),
            _ => None,
        });
        latest.unwrap_or(&self.overrides)
    }

    /// The state at frame 0, its events included.
    pub(crate) fn beginning(&self, level: &Arc<Level>) -> Simulation {
        let mut simulation = Simulation::new(level.clone(), self.overrides.clone(), self.start);
        simulation.apply_due(&self.events);
        simulation
    }
}
