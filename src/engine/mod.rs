//! The engines, behind one interface. [`Engine`] describes one, and its [`Stepper`] runs it.

pub(crate) mod box2d;
mod bump;
mod cache;
mod godot;
mod interface;
mod kinematic;
mod phase;
mod phaser;
mod pixel;
mod plan;
mod scale;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;
mod usage;

use std::sync::Arc;

pub(crate) use cache::Cache;
pub(crate) use interface::{Engine, Profile, Props, SearchCosts, SharedStepper, Stepper};
pub(crate) use phase::{BodyFrame, Phase, ProbeRow};
pub(crate) use plan::{Fixture, FixtureShape, Plan, PlannedBody, Remark};
pub(crate) use usage::{switches, uses, why_unused};

use crate::physics::settings::{Solver, registered_engines};
use crate::physics::{Choice, Dynamics, LevelState, Settings, Surroundings, Terrain, World};

macro_rules! declare_the_lookup {
    ($($variant:ident = $word:literal in $folder:ident,)+) => {
        /// The engine that a value of the `solver` setting names.
        pub(crate) fn of(solver: Solver) -> &'static dyn Engine {
            match solver { $(Solver::$variant => &$folder::ENGINE,)+ }
        }
    };
}
registered_engines!(declare_the_lookup);

/// The engine for a level when nobody has chosen one.
pub(crate) fn default_for(terrain: &Terrain) -> Solver {
    Solver::ALL.iter().copied().find(|solver| of(*solver).suits(terrain)).unwrap_or(Solver::ALL[0])
}

/// A world with no bodies, for the engine that the settings name.
pub(crate) fn world(terrain: Arc<Terrain>, settings: Settings) -> World {
    World::empty(terrain, settings, of(settings.solver).contact_model())
}

/// The terrain as it begins, with every layer on, as the engine that the settings name meets it.
pub(crate) fn surroundings<'a>(terrain: &'a Terrain, settings: &'a Settings) -> Surroundings<'a> {
    Surroundings {
        terrain,
        layers_off: &[],
        settings,
        contact_model: of(settings.solver).contact_model(),
        state: &LevelState::START,
    }
}

/// Whether props and hidden state outlast this change of settings.
pub(crate) fn carries_on(old: &Settings, new: &Settings) -> bool {
    old.solver == new.solver && of(new.solver).carries_on(old, new)
}

/// Changes the settings of a world that has begun, the choice of engine included.
pub(crate) fn retune(world: &mut World, settings: Settings) {
    if !carries_on(&world.settings, &settings) {
        world.dynamics = Dynamics::default();
    }
    world.contact_model = of(settings.solver).contact_model();
    world.settings = settings;
}
