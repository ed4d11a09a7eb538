use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec2;

use super::event::{due_after, insert_after, tuning_at};
use super::{Event, Moment, Script, Simulation, Start};
use crate::diagnostic::Result;
use crate::physics::settings::Overrides;
use crate::physics::{Input, Tuning};
use crate::source::{Source, Takes};

/// All that is needed to make a run again on a source.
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
        source: &Source,
        mut after_frame: impl FnMut(&Simulation, Input) -> Result<bool>,
    ) -> Result<Simulation> {
        let mut simulation = self.simulation(source);
        simulation.foresee(&self.script);
        for input in self.script.inputs() {
            simulation.step(input)?;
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

    /// The same run where our own engines can play it: under the source's stand-in, if it has one.
    pub(crate) fn modelled(self, source: &Source) -> (Source, Self) {
        let model = Source::model(&source.level);
        let Some(stand_in) = source.stand_in() else { return (model, self) };
        let mut take = self.with_edited_settings(|overrides| overrides.clone_from(stand_in));
        take.start.at = Some(take.start.at.unwrap_or_else(|| source.spawn(&source.settings_with(stand_in))));
        (model, take)
    }

    /// What a source must take to play it.
    pub(crate) fn needs(&self) -> Takes {
        let of_the_start = if self.start.velocity == Vec2::ZERO { Takes::Keys } else { Takes::Changes };
        self.events.iter().map(|(_, event)| event.needs()).fold(of_the_start, Takes::max)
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

    pub(crate) fn insert_event(&mut self, frame: usize, event: Event) {
        insert_after(frame, event, &mut self.events);
    }

    /// The same run with these of the game's own numbers changed from this frame to the last. `None` takes a change back.
    pub(crate) fn retuned(mut self, from: usize, changes: &[(String, Option<f64>)]) -> Self {
        let mut in_force = self.tuning_at(from.saturating_sub(1));
        if from == 0 {
            in_force.clear();
        }
        self.insert_event(from, Event::Tune(self.tuning_at(from)));
        self.events.retain_mut(|(frame, event)| {
            let Event::Tune(tuning) = event else { return true };
            if *frame < from {
                return true;
            }
            for (name, value) in changes {
                tuning.remove(name);
                tuning.extend(value.map(|value| (name.clone(), value)));
            }
            std::mem::replace(&mut in_force, tuning.clone()) != *tuning
        });
        self
    }

    /// After this frame and its events.
    pub(crate) fn tuning_at(&self, frame: usize) -> Tuning {
        tuning_at(frame, &self.events)
    }

    /// With no change, at any frame, of the numbers that `is_dropped` picks. Gives the names of those that had one.
    pub(crate) fn drop_tunings(&mut self, is_dropped: impl Fn(&str) -> bool) -> Vec<String> {
        let dropped: Vec<String> = self.tuned_names().into_iter().filter(|name| is_dropped(name)).collect();
        if !dropped.is_empty() {
            let changes: Vec<_> = dropped.iter().map(|name| (name.clone(), None)).collect();
            *self = std::mem::take(self).retuned(0, &changes);
        }
        dropped
    }

    pub(crate) fn tuned_names(&self) -> BTreeSet<String> {
        let tunings = self.events.iter().filter_map(|(_, event)| match event {
            Event::Tune(tuning) => Some(tuning),
            _ => None,
        });
        tunings.flat_map(Tuning::keys).cloned().collect()
    }

    pub(crate) fn has_a_persons_input(&self) -> bool {
        self.events.iter().any(|(_, event)| matches!(event, Event::Input(_)))
    }

    /// Its first frames, with their events.
    pub(crate) fn up_to(&self, frame: usize) -> Self {
        Self {
            overrides: self.overrides.clone(),
            start: self.start,
            script: self.script.inputs().take(frame).collect(),
            events: self.events.iter().take_while(|(at, _)| *at <= frame).cloned().collect(),
        }
    }

    /// What is set after this frame and its events.
    pub(crate) fn overrides_at(&self, frame: usize) -> &Overrides {
        let latest = self.events.iter().rev().find_map(|(at, event)| match event {
            Event::Settings(overrides) if *at <= frame => Some(overrides),
            _ => None,
        });
        latest.unwrap_or(&self.overrides)
    }

    /// Only what a search begins from: the settings, the layers and the player as they are at frame 0. Nothing is
    /// left that could move the player later, or away from another start that is given.
    pub(crate) fn setup(&self, source: &Source) -> Self {
        let beginning = self.beginning(source);
        let player = beginning.player();
        let is_kept = |event: &&Event| {
            matches!(event, Event::Layer { .. } | Event::Configure { body: 0, .. } | Event::Tune(_))
        };
        let kept = due_after(0, &self.events).filter(is_kept).map(|event| (0, event.clone()));
        let mut setup = Self {
            overrides: beginning.overrides.clone(),
            start: self.start,
            script: Script::default(),
            events: kept.collect(),
        };

        let unmoved = *setup.beginning(source).player();
        if (unmoved.position, unmoved.velocity) != (player.position, player.velocity) {
            // A start is given for a body of the settings' size, and the feet stay when that is changed.
            let shift = (player.collider.size() - beginning.world.settings.body_size()) * Vec2::new(0.5, 1.0);
            setup.start = Start { at: Some(player.position + shift), velocity: player.velocity };
        }
        setup
    }

    /// At frame 0, ready for the first input.
    pub(crate) fn simulation(&self, source: &Source) -> Simulation {
        let start = Moment::starting(source, self.overrides.clone(), self.start);
        Simulation::new(start, Arc::new(self.events.clone()))
    }

    /// Frame 0, its events included.
    pub(crate) fn beginning(&self, source: &Source) -> Moment {
        Moment::starting(source, self.overrides.clone(), self.start).after_events(&self.events)
    }
}
