//! Bodies in a terrain.

use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::{
    Body, ContactModel, Directions, Dynamics, LevelState, Motion, Pair, Ride, Settings, Support,
    Surroundings, Terrain, pairs,
};
use crate::live::FrameFacts;

/// Bodies in a terrain, moved by the tile solver. A step is a pure function of this value, the keys and `dt`.
///
/// ```
/// use tileprobe::{Body, CollisionLayer, Keys, Settings, Terrain, Vec2, World};
///
/// let room = CollisionLayer::from_rows("room", Vec2::splat(16.0), &["....", "....", "####"]);
/// let mut world = World::new(Terrain::new(vec![room]), Settings::default());
/// let player = world.add_body(Body::player(Vec2::ZERO, Vec2::new(12.0, 14.0)));
/// for _ in 0..30 {
///     world.step(1.0 / 60.0, Keys::RIGHT);
/// }
/// assert!(world.bodies()[player].is_grounded());
/// assert_eq!(world.bodies()[player].position.y, 18.0);
/// ```
#[derive(Clone, Debug)]
pub struct World {
    /// These may be changed between steps. `solver` must stay on tiles.
    pub settings: Settings,
    pub(crate) terrain: Arc<Terrain>,
    pub(crate) contact_model: &'static ContactModel,
    /// Sorted.
    pub(crate) layers_off: Vec<usize>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) motions: Vec<Motion>,
    /// One for each motion, on a level with mechanisms.
    pub(crate) rides: Vec<Ride>,
    pub(crate) state: LevelState,
    pub(crate) dynamics: Dynamics,
    /// What a running game said of the last frame.
    pub(crate) facts: Option<Arc<FrameFacts>>,
    /// What is to be done to such a game.
    pub(crate) directions: Option<Arc<Directions>>,
    /// Found when first asked for, so a game that never asks never pays.
    pairs: OnceLock<Vec<Pair>>,
}

impl World {
    pub(crate) fn empty(
        terrain: Arc<Terrain>,
        settings: Settings,
        contact_model: &'static ContactModel,
    ) -> Self {
        Self {
            settings,
            terrain,
            contact_model,
            layers_off: Vec::new(),
            bodies: Vec::new(),
            motions: Vec::new(),
            rides: Vec::new(),
            state: LevelState::START,
            dynamics: Dynamics::default(),
            facts: None,
            directions: None,
            pairs: OnceLock::new(),
        }
    }

    /// The terrain that it was made with.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Its bodies, in the order they were added.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Its bodies, to push or change.
    pub fn bodies_mut(&mut self) -> &mut [Body] {
        self.forget_pairs();
        &mut self.bodies
    }

    /// Adds a body and returns its index. One that starts flush on a floor is grounded.
    pub fn add_body(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        let index = self.bodies.len() - 1;
        self.teleport(index, body.position, body.velocity);
        index
    }

    /// Removes a body, if there is one at this index. Later bodies move down by one.
    pub fn remove_body(&mut self, index: usize) -> Option<Body> {
        self.forget_pairs();
        (index < self.bodies.len()).then(|| self.bodies.remove(index))
    }

    /// Puts a body somewhere else without travelling there.
    pub fn teleport(&mut self, index: usize, position: Vec2, velocity: Vec2) {
        self.forget_pairs();
        let around = Surroundings {
            terrain: &self.terrain,
            layers_off: &self.layers_off,
            settings: &self.settings,
            contact_model: self.contact_model,
            state: &self.state,
        };
        if let Some(body) = self.bodies.get_mut(index) {
            teleport(body, position, velocity, around);
        }
    }

    /// Switches a collision layer on or off.
    pub fn set_layer_enabled(&mut self, layer: usize, is_enabled: bool) {
        self.forget_pairs();
        match (self.layers_off.binary_search(&layer), is_enabled) {
            (Ok(at), true) => {
                self.layers_off.remove(at);
            }
            (Err(at), false) => self.layers_off.insert(at, layer),
            _ => {}
        }
    }

    /// Whether a collision layer is on.
    pub fn is_layer_enabled(&self, layer: usize) -> bool {
        !self.layers_off.contains(&layer)
    }

    /// What overlaps now, in sorted order.
    pub fn pairs(&self) -> &[Pair] {
        // The terrain has a game's things only where they began, and the game tells what it has touched.
        if self.facts.is_some() {
            return &[];
        }
        self.pairs.get_or_init(|| pairs::find(&self.bodies, self.surroundings()))
    }

    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            terrain: &self.terrain,
            layers_off: &self.layers_off,
            settings: &self.settings,
            contact_model: self.contact_model,
            state: &self.state,
        }
    }

    pub(crate) fn directions_mut(&mut self) -> &mut Directions {
        Arc::make_mut(self.directions.get_or_insert_default())
    }

    pub(crate) fn forget_pairs(&mut self) {
        self.pairs.take();
    }
}

pub(super) fn teleport(body: &mut Body, position: Vec2, velocity: Vec2, around: Surroundings<'_>) {
    *body = Body {
        position,
        velocity,
        ground_slope: 0.0,
        is_climbing: false,
        dropping_from: None,
        assists: Default::default(),
        carry: Default::default(),
        drift_px_s: 0.0,
        is_sprung: false,
        ..*body
    };
    body.dash.refill();
    body.support =
        if velocity.y < 0.0 { Support::None } else { (around.contact_model.support_at_rest)(body, around) };
}
