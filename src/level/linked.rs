//! A level that the user's own game plays.

use std::sync::Arc;

use super::Level;
use crate::engine::Cache;
use crate::engine::game::Game;
use crate::physics::Settings;
use crate::physics::settings::{Overrides, Solver};

#[derive(Clone)]
pub(crate) struct LinkedGame {
    pub game: Arc<Game>,
    /// The same level, for our own engines.
    pub plain: Arc<Level>,
    /// The engine and the settings that come nearest to the game. They are its model.
    pub measured: Overrides,
    /// What a hunt may try, on a game whose frames can be of any length.
    pub longest_frame_s: f32,
}

impl LinkedGame {
    /// The game owns them all, so nothing that the user sets has a say.
    pub(super) fn settings(&self) -> Settings {
        let model = self.plain.settings_with(&self.measured);
        let longest_s = if self.game.greeting.any_dt { self.longest_frame_s } else { 0.0 };
        Settings { solver: Solver::Game, dt_cap: longest_s.max(model.frame_time()), ..model }
    }

    pub(crate) fn level(self) -> Level {
        let plain = &self.plain;
        Level {
            file: plain.file.clone(),
            rulebook: plain.rulebook.clone(),
            recorded_proposals: plain.recorded_proposals.clone(),
            rules: plain.rules.clone(),
            terrain: plain.terrain.clone(),
            rulings: plain.rulings.clone(),
            doubts: plain.doubts.clone(),
            spawn: plain.spawn.clone(),
            scale: plain.scale,
            defaults: plain.defaults,
            stated: plain.stated.clone(),
            diagnostics: plain.diagnostics.clone(),
            engine_cache: Arc::new(Cache::holding(self.game.clone())),
            game: Some(self),
        }
    }
}

impl Level {
    /// With the other's game, if it has one.
    pub(super) fn linked_as(self, other: &Self) -> Self {
        match &other.game {
            Some(linked) => LinkedGame { plain: Arc::new(self), ..linked.clone() }.level(),
            None => self,
        }
    }

    pub(crate) fn without_game(self: &Arc<Self>) -> Arc<Self> {
        self.game.as_ref().map_or(self, |linked| &linked.plain).clone()
    }

    /// Settings that our own engines can run: these, or for a game, its model's.
    pub(crate) fn modelled(&self, settings: Settings) -> Settings {
        self.game.as_ref().map_or(settings, |linked| linked.plain.settings_with(&linked.measured))
    }
}
