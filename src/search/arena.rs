//! A level with its settings and its start, as the searches play it.

use std::sync::Arc;

use glam::Vec2;

use crate::diagnostic::{Basis, Code, Diagnostic, Result, Severity};
use crate::engine;
use crate::engine::{Engine, SearchCosts};
use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::settings::{Overrides, key};
use crate::physics::{Body, CollisionLayer, Dynamics, Happening, Input, Keys, Kinds, Settings, World};
use crate::sim::{Script, Take};
use crate::source::{GoingBack, Instance, Source};

/// Crates that were placed in mid-air get this long to come to rest.
const SETTLING_S: f32 = 2.0;

#[derive(Clone)]
pub(crate) struct Arena {
    pub source: Source,
    /// A take with no frames.
    pub setup: Take,
    /// As it begins, with the player alone in it and any props at rest.
    pub world: World,
    pub basis: Basis,
    /// Lives that the user has played from the start. A search by play begins with them.
    pub guides: Vec<Script>,
    /// A body that leaves these is flying off for ever.
    pub(super) limits: Aabb,
    pub(super) are_hazards_fatal: bool,
    pub(super) costs: SearchCosts,
}

impl Arena {
    pub(crate) fn new(source: &Source, setup: Take) -> Result<Self> {
        let level = &source.level;
        let setup = setup.setup(source);
        let mut world = setup.beginning(source).world;
        world.bodies.truncate(1);
        let settings = world.settings;
        let plan = source.plan(&settings)?;
        let costs = source.search_costs(&settings)?;
        if let Some(cause) = settings.why_frozen() {
            return Err(Diagnostic::new(Code::FramesSkipped, cause)
                .with_severity(Severity::Error)
                .in_file(level.file.path()));
        }
        if plan.as_ref().is_some_and(|plan| plan.bodies.iter().any(|body| body.is_dynamic)) {
            world.dynamics =
                settled(source, world.clone()).map_err(|error| error.in_file(level.file.path()))?;
        }
        let extents = level.terrain.layers.iter().filter_map(CollisionLayer::bounds);
        let contents = extents
            .fold(level.file.map.bounds().union(&world.bodies[0].bounds()), |all, extent| all.union(&extent));
        let rise = settings.jump_speed.min(settings.max_speed).powi(2) / (2.0 * settings.gravity.max(1e-3));
        let springs = level.terrain.mechanisms().filter_map(|(.., mechanism)| mechanism.spring_px_s);
        let spring_rise = springs.fold(0.0, f32::max).powi(2) / (2.0 * settings.gravity.max(1e-3));
        let limits = contents.grown(
            (2.0 * rise).min(512.0 * level.scale)
                + (2.0 * spring_rise).min(4096.0 * level.scale)
                + 2.0 * settings.body_size().max_element(),
        );
        let basis = Self::with_the_start(source.basis(&setup.overrides), source, &setup);
        Ok(Self {
            source: source.clone(),
            setup,
            world,
            basis,
            guides: Vec::new(),
            limits,
            are_hazards_fatal: true,
            costs,
        })
    }

    fn with_the_start(basis: Basis, source: &Source, setup: &Take) -> Basis {
        let is_given = setup.start.at.is_some() || source.level.spawn.place.is_some();
        let clause = "the level has no spawn".to_owned();
        match basis {
            Basis::Settings if !is_given => Basis::Guess(vec![clause]),
            Basis::Guess(clauses) if !is_given => Basis::Guess([clauses, vec![clause]].concat()),
            basis => basis,
        }
    }

    /// For a game in which a hazard costs health, and the player goes on.
    pub(crate) fn with_harmless_hazards(source: &Source, setup: Take) -> Result<Self> {
        let mut no_respawn = Overrides::default();
        no_respawn.parse(key::respawn, "false")?;
        Ok(Self { are_hazards_fatal: false, ..Self::new(source, setup.with(&no_respawn))? })
    }

    /// Whether it is searched by playing it, since it cannot be put from state to state.
    pub(crate) fn is_played(&self) -> bool {
        self.source.abilities().going_back == GoingBack::ByReplay
    }

    pub(crate) fn level(&self) -> &Arc<Level> {
        &self.source.level
    }

    /// Whether the last frame ended this body's route.
    pub(super) fn is_fatal_to(&self, body: &Body) -> bool {
        if self.are_hazards_fatal {
            body.met_danger()
        } else {
            [Happening::FellOut, Happening::Crushed, Happening::Ended]
                .into_iter()
                .any(|end| body.happened(end))
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.world.settings
    }

    pub(super) fn player(&self) -> Body {
        self.world.bodies[0]
    }

    /// Whether a run could plausibly begin here: in the open and on or just above ground, or at the level's own start.
    pub(super) fn is_fair_start(&self, corner: Vec2) -> bool {
        let around = self.world.surroundings();
        let bounds = Aabb::from_min_size(corner, self.settings().body_size());
        let inner = bounds.shrunk(around.contact_margin(&bounds));
        let below = Aabb::new(inner.min.with_y(inner.max.y), inner.max + Vec2::Y * bounds.size().y / 3.0);
        around.has_room_for(&bounds)
            && (corner == self.player().position || around.first_overlap(&below, Kinds::BLOCKERS).is_some())
    }

    /// The engine that its settings name. Only a model is run by it.
    pub(super) fn engine(&self) -> &'static dyn Engine {
        engine::of(self.settings().solver)
    }

    pub(crate) fn instance_for_trials(&self) -> Result<Instance> {
        Instance::for_trials(&self.source, self.world.clone())
    }

    pub(super) fn take(&self, script: Script) -> Take {
        Take { script, ..self.setup.clone() }
    }
}

/// The props once they have come to rest, with the player out of their way.
fn settled(source: &Source, mut world: World) -> Result<Dynamics> {
    let settings = world.settings;
    world.bodies[0].is_enabled = false;
    let mut instance = Instance::new(source, world);
    for _ in 0..(SETTLING_S * settings.rate).min(600.0) as usize {
        instance.step(Input { dt: settings.frame_time(), keys: Keys::NONE })?;
    }
    Ok(instance.world.dynamics)
}
