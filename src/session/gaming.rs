//! A run in the user's own game: going into it and out of it, and changing its numbers.

use crate::project::patch_for;
use std::sync::Arc;

use super::Session;
use super::frames::{Cursor, OldRun};
use super::history::History;
use super::naming;
use super::scenario::Scenario;
use crate::diagnostic::{Result, listed, quoted};
use crate::level::Level;
use crate::physics::{Keys, Tuning};
use crate::sim::{Event, Take};
use crate::source::{Entrance, Tunable, tunable_named};
use crate::source::{Source, Takes};

impl Session {
    /// How a game must get to frame 0 for these keys to mean the same.
    pub(crate) fn entrance(&self) -> &Entrance {
        &self.origin.entrance
    }

    /// Whether the frames are those that a file holds, with no game behind them.
    pub(crate) fn shows_a_recording(&self) -> bool {
        self.source().abilities().takes == Takes::Nothing
    }

    /// As it was last asked for.
    pub(crate) fn take(&self) -> Take {
        self.frames.scenario().take
    }

    /// The same, after this frame and its events.
    pub(crate) fn tuning_at(&self, frame: usize) -> Tuning {
        let of_a_person = if frame >= self.timeline().last() { self.person.as_ref() } else { None };
        of_a_person.map_or_else(|| self.frames.tuning_at(frame), |person| person.tuning.clone())
    }

    /// Of the numbers as they are at the end of the run.
    pub(crate) fn patch(&self) -> Result<String> {
        patch_for(&self.tuning_at(usize::MAX), self.source().tunables())
    }

    /// Only for frames that hold their own world.
    pub(crate) fn show_on(&mut self, level: Arc<Level>) {
        self.frames.show_on(level);
        self.seek(self.cursor());
    }

    pub(super) fn tune_the_game(&mut self, changes: &[(String, Option<f64>)], from: usize) -> Result<()> {
        let old_run = self.remember(&naming::of_a_tuning(changes), Some("tuning"));
        if self.playback.is_playing() && self.cursor() == self.timeline().last() {
            return self.insert_event(Event::Tune(changed(self.tuning_at(self.cursor()), changes)));
        }
        let mut scenario = self.frames.scenario();
        scenario.take = scenario.take.retuned(from, changes);
        self.start_replay(scenario, Cursor::Frame(self.cursor()), old_run)
    }

    /// A run that the source could not play is left to undo, and so is one in which no key was pressed.
    pub(super) fn play_on(&mut self, source: Source) -> Result<()> {
        let mut take = self.take();
        self.drop_outdated_tunings(&mut take, &source);
        let dt = source.settings_with(&take.overrides).frame_time();
        let is_in_step = take.script.inputs().all(|input| input.dt == dt);
        let can_be_played = take.needs() <= Takes::Keys && is_in_step;
        let has_keys =
            take.has_a_persons_input() || take.script.inputs().any(|input| input.keys != Keys::NONE);
        if has_keys && !can_be_played {
            self.remember("Play in another engine", None);
        }
        if !has_keys || !can_be_played {
            take = self.take_with_only(take.tuning_at(usize::MAX));
        }
        let is_a_games = |source: &Source| source.abilities().has_its_own_world;
        let old_run = match take.script.frames() {
            0 => OldRun::Dropped,
            _ if is_a_games(&source) && is_a_games(&self.source()) => OldRun::HeldAgainst,
            _ => OldRun::Ghost,
        };
        if let Some(entrance) = source.entrance() {
            self.origin.entrance = entrance.clone();
        }
        self.start_replay(Scenario { source, take, trace: None }, Cursor::Frame(self.cursor()), old_run)?;
        self.await_replay(self.patience)
    }

    /// With no frames, and the settings as they are now.
    pub(super) fn take_with_only(&self, tuning: Tuning) -> Take {
        let events = Vec::from_iter((!tuning.is_empty()).then_some((0, Event::Tune(tuning))));
        Take { overrides: self.now().overrides.clone(), events, ..Take::default() }
    }

    /// A number that the user has since changed in the files must not be hidden by ours.
    pub(super) fn drop_outdated_tunings(&mut self, take: &mut Take, source: &Source) {
        if source.abilities().takes != Takes::Keys {
            return;
        }
        let old = self.source();
        let gone = take.drop_tunings(|name| tunable_named(source.tunables(), name).is_err());
        let value_in =
            |source: &Source, name: &str| tunable_named(source.tunables(), name).ok().map(Tunable::value);
        let edited = take.drop_tunings(|name| {
            value_in(&old, name).is_some_and(|then| Some(then) != value_in(source, name))
        });
        for (names, lead) in
            [(gone, "Your game has no number"), (edited, "Your files have changed, and now decide")]
        {
            let names: Vec<String> = names.iter().map(|name| quoted(name)).collect();
            self.remarks.extend((!names.is_empty()).then(|| format!("{lead} {}.", listed(&names))));
        }
    }

    /// To a new run under our own engines.
    pub(super) fn leave_the_recording(&mut self) -> Result<()> {
        let source = Source::model(self.level().drawn());
        self.origin.entrance = Entrance::default();
        self.origin.has_unsaved_run = false;
        self.note.clear();
        let take = self.take_with_only(Tuning::new());
        self.start_replay(Scenario { source, take, trace: None }, Cursor::Frame(0), OldRun::Dropped)?;
        self.await_replay(self.patience)
    }

    /// Keys that were played from another beginning mean nothing from here on.
    pub(super) fn forget_earlier_runs(&mut self) {
        self.origin.has_earlier_edits = self.has_edited();
        self.history = History::default();
    }
}

pub(super) fn changed(mut tuning: Tuning, changes: &[(String, Option<f64>)]) -> Tuning {
    for (name, value) in changes {
        tuning.remove(name);
        tuning.extend(value.map(|value| (name.clone(), value)));
    }
    tuning
}
