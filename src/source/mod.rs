//! Where frames come from: a model, the user's running game, a recording of that, or a log. Code that plays or reads frames asks a source
//! what it can do, and never which of those it is.

mod entrance;
pub(crate) mod game;
mod instance;
mod log;
mod model;
mod origin;
mod recorded;
mod tunable;

use std::sync::Arc;

use glam::Vec2;

pub(crate) use entrance::Entrance;
pub(crate) use instance::{Instance, Snapshot};
pub(crate) use log::{KnownStep, Log, LoggedFrame};
pub(crate) use origin::{Abilities, GoingBack, Takes};
pub(crate) use recorded::{FrameBlock, RecordedGame, StoredFrame};
pub(crate) use tunable::{ToldTunable, Tunable, TunableKind, WrittenNumber, decimal_of, tunable_named};

use self::game::LinkedGame;
use self::origin::FrameOrigin;
use crate::diagnostic::{Basis, Diagnostic, Result, ScriptLine};
use crate::engine::{Engine, Plan, SearchCosts};
use crate::level::Level;
use crate::level::rules::Rulebook;
use crate::live::FrameFacts;
use crate::physics::settings::Overrides;
use crate::physics::{Body, LevelState, Settings, Surroundings, World};

/// A level, and whatever gives frames on it. It equals only its own clones.
#[derive(Clone)]
pub(crate) struct Source {
    pub level: Arc<Level>,
    origin: Arc<dyn FrameOrigin>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.level, &other.level) && Arc::ptr_eq(&self.origin, &other.origin)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.level.file.full_name())
    }
}

impl Source {
    /// The level under whichever of our engines the settings name.
    pub(crate) fn model(level: &Arc<Level>) -> Self {
        Self { level: level.clone(), origin: model::origin() }
    }

    pub(crate) fn game(level: &Arc<Level>, game: &Arc<LinkedGame>) -> Self {
        Self { level: level.clone(), origin: game.clone() }
    }

    pub(crate) fn recorded(level: &Arc<Level>, game: &Arc<RecordedGame>) -> Self {
        Self { level: level.clone(), origin: game.clone() }
    }

    pub(crate) fn log(level: &Arc<Level>, log: Log) -> Self {
        Self { level: level.clone(), origin: Arc::new(log) }
    }

    /// The same model, game or log, on a level that has been edited.
    pub(crate) fn on(&self, level: Arc<Level>) -> Self {
        Self { level, origin: self.origin.clone() }
    }

    pub(crate) fn under_the_rules(&self, rulebook: Rulebook) -> Result<Self> {
        if rulebook == self.level.rulebook {
            return Ok(self.clone());
        }
        Ok(self.on(Arc::new(self.level.with_rulebook(rulebook)?)))
    }

    /// Whether it plays its level's sketch. A game that has been put [`Self::on`] another must first be started again.
    pub(crate) fn is_settled(&self) -> bool {
        self.origin.sketch().is_none_or(|sketch| *sketch == self.level.sketch)
    }

    pub(crate) fn settled(&self) -> Result<Self> {
        let other = if self.is_settled() { None } else { self.origin.under_the_sketch_of(&self.level)? };
        Ok(other.map_or_else(|| self.clone(), |(level, origin)| Self { level, origin }))
    }

    pub(crate) fn abilities(&self) -> Abilities {
        self.origin.abilities()
    }

    /// The engine of ours that makes its frames, and so can tell their phases and mend their glitches.
    pub(crate) fn engine(&self, settings: &Settings) -> Option<&'static dyn Engine> {
        self.origin.engine(settings)
    }

    /// Where it owns its settings, those under which our engines come nearest to it. They are its stand-in wherever
    /// playing it would be too slow, or a setting must be changed.
    pub(crate) fn stand_in(&self) -> Option<&Overrides> {
        self.origin.stand_in()
    }

    pub(crate) fn is_followed_by_its_stand_in(&self) -> bool {
        self.origin.is_followed_by_its_stand_in()
    }

    /// What its frames rest on, under the user's own settings.
    pub(crate) fn basis(&self, chosen: &Overrides) -> Basis {
        if self.abilities().has_its_own_world { Basis::Game } else { self.basis_of_a_model(chosen) }
    }

    /// The same for its stand-in, if it has one.
    pub(crate) fn basis_of_a_model(&self, chosen: &Overrides) -> Basis {
        Basis::of_a_model(self.origin.assumptions(&self.level, chosen))
    }

    /// The same, with nothing that an earlier run could have left behind.
    pub(crate) fn afresh(&self) -> Self {
        Self {
            level: self.level.clone(),
            origin: self.origin.afresh().unwrap_or_else(|| self.origin.clone()),
        }
    }

    /// The same in a window of its own, where a person can play it. `None` unless it can have one.
    pub(crate) fn with_a_window(&self) -> Option<Self> {
        Some(Self { level: self.level.clone(), origin: self.origin.with_a_window()? })
    }

    pub(crate) fn settings_with(&self, overrides: &Overrides) -> Settings {
        self.origin.settings_with(&self.level, overrides)
    }

    /// Settings that our own engines can run: those, or its stand-in's.
    pub(crate) fn model_settings_with(&self, overrides: &Overrides) -> Settings {
        self.level.settings_with(self.stand_in().unwrap_or(overrides))
    }

    /// The player's top-left corner where a run begins unless it is told otherwise.
    pub(crate) fn spawn(&self, settings: &Settings) -> Vec2 {
        self.origin.spawn(&self.level, settings)
    }

    /// The player as the settings describe it, at `corner` or else at the spawn.
    pub(crate) fn player(&self, settings: &Settings, corner: Option<Vec2>) -> Body {
        self.level.player(settings, Some(corner.unwrap_or_else(|| self.spawn(settings))))
    }

    /// With no bodies yet.
    pub(crate) fn world(&self, settings: Settings) -> World {
        let mut world =
            World::empty(self.level.terrain.clone(), settings, self.origin.contact_model(&settings));
        world.facts = self.first_facts();
        world
    }

    /// How it gets to frame 0, if it is a game.
    pub(crate) fn entrance(&self) -> Option<&Entrance> {
        self.origin.entrance()
    }

    /// Its own numbers, which an [`Event::Tune`](crate::sim::Event::Tune) can change.
    pub(crate) fn tunables(&self) -> &[Tunable] {
        self.origin.tunables()
    }

    /// What it heeds beside the six keys, as an input script names them.
    pub(crate) fn other_controls(&self) -> Vec<String> {
        self.origin.other_controls()
    }

    /// Says that another run from the start is likely soon. It changes no result.
    pub(crate) fn get_ready(&self) {
        self.origin.get_ready();
    }

    /// What it says of frame 0, if it tells its world and its contacts.
    pub(crate) fn first_facts(&self) -> Option<Arc<FrameFacts>> {
        self.origin.first_facts()
    }

    /// A line of the game's code, as it was when the game began.
    pub(crate) fn text_of(&self, place: &ScriptLine) -> Option<&str> {
        self.origin.text_of(place).map(str::trim)
    }

    /// The terrain as it begins, with every layer on, as its bodies meet it.
    pub(crate) fn surroundings<'a>(&'a self, settings: &'a Settings) -> Surroundings<'a> {
        Surroundings {
            terrain: &self.level.terrain,
            layers_off: &[],
            settings,
            contact_model: self.origin.contact_model(settings),
            state: &LevelState::START,
        }
    }

    /// Changes the settings of a world that has begun.
    pub(crate) fn retune(&self, world: &mut World, settings: Settings) {
        crate::engine::retune(world, settings);
        world.contact_model = self.origin.contact_model(&settings);
    }

    /// The bodies that its engine makes of the level, if it makes any.
    pub(crate) fn plan(&self, settings: &Settings) -> Result<Option<Arc<Plan>>> {
        self.engine(settings).map_or(Ok(None), |_| self.level.plan(settings))
    }

    pub(crate) fn search_costs(&self, settings: &Settings) -> Result<SearchCosts> {
        self.origin.search_costs(&self.level, settings)
    }

    /// Everything there is to say about the level as this plays it, the most serious first.
    pub(crate) fn diagnostics(&self, settings: &Settings) -> Vec<Diagnostic> {
        self.origin.diagnostics(&self.level, settings)
    }
}
