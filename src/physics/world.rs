//! One frame, from the delta-time cap to the pairs. The engine only moves the bodies.

use std::sync::{Arc, OnceLock};

use enumset::EnumSet;
use glam::Vec2;

use super::settings::{DtPolicy, KeysAct};
use super::{
    Body, ContactModel, Dynamics, Happening, Input, Keys, Kind, Motion, Operation, Pair, Settings, Sink,
    Support, Surroundings, Terrain, VerticalMove, assists, controller, pairs,
};

/// Beyond this a frame's substeps grow longer than the cap, so that no frame time can hang a step.
const MOST_SUBSTEPS: f32 = 1000.0;

/// Moves the bodies through one step or substep, adding a [`Motion`] for each.
pub(crate) trait Mover {
    type Error;

    fn advance(
        &mut self,
        bodies: &mut [Body],
        around: Surroundings<'_>,
        dt: f32,
        motions: &mut Vec<Motion>,
        sink: &mut impl Sink,
    ) -> Result<(), Self::Error>;

    /// The controller has just run, on a body that had this velocity.
    #[inline(always)]
    fn after_control(&mut self, _body: &mut Body, _before: Vec2, _made: VerticalMove, _settings: &Settings) {}
}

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
    pub(crate) dynamics: Dynamics,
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
            dynamics: Dynamics::default(),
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
        self.pairs.get_or_init(|| pairs::find(&self.bodies, self.surroundings()))
    }

    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            terrain: &self.terrain,
            layers_off: &self.layers_off,
            settings: &self.settings,
            contact_model: self.contact_model,
        }
    }

    pub(crate) fn forget_pairs(&mut self) {
        self.pairs.take();
    }

    /// What the controller does as the frame begins, with nothing moved.
    pub(crate) fn control_only(&mut self, input: Input) -> Vec<(usize, Operation)> {
        struct Halt;
        impl Mover for Halt {
            type Error = ();

            fn advance(
                &mut self,
                _: &mut [Body],
                _: Surroundings<'_>,
                _: f32,
                _: &mut Vec<Motion>,
                _: &mut impl Sink,
            ) -> Result<(), ()> {
                Err(())
            }
        }

        // Otherwise the halt would come before the controller.
        self.settings.keys_act = KeysAct::SameFrame;
        let mut operations = Vec::new();
        let _halted = self.step_with(&mut Halt, input.dt, |_| input.keys, &mut operations);
        operations
    }

    pub(crate) fn step_with<M: Mover>(
        &mut self,
        mover: &mut M,
        dt: f32,
        keys_of: impl Fn(usize) -> Keys,
        sink: &mut impl Sink,
    ) -> Result<(), M::Error> {
        let around = Surroundings {
            terrain: &self.terrain,
            layers_off: &self.layers_off,
            settings: &self.settings,
            contact_model: self.contact_model,
        };
        let (substeps, dt) = substeps(dt, around.settings);
        let shapes_flight = assists::shapes_flight(around.settings);
        self.motions.clear();
        if substeps == 0 {
            for body in &mut self.bodies {
                body.happenings = Happening::Skipped.into();
            }
        }
        let controls_first = around.settings.keys_act == KeysAct::SameFrame;
        let steering = Steering { around, dt, shapes_flight };
        for substep in 0..substeps {
            for (index, body) in self.bodies.iter_mut().enumerate() {
                if substep == 0 {
                    body.happenings = EnumSet::empty();
                }
                if controls_first && body.is_moved() && body.is_controlled {
                    steering.apply(index, body, keys_of(index), mover, sink);
                }
            }
            mover.advance(&mut self.bodies, around, dt, &mut self.motions, sink)?;
            for (index, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| body.is_moved()) {
                body.gravity_share = 1.0;
                if !controls_first && body.is_controlled {
                    steering.apply_for_the_next_step(index, body, keys_of(index), mover, sink);
                }
                if body.position.y > around.terrain.bottom
                    || around.terrain.rooms.is_some()
                    || around.terrain.kinds.has(Kind::Hazard)
                {
                    meet_dangers(body, &around);
                }
                if substep + 1 == substeps {
                    body.force = Vec2::ZERO;
                }
            }
        }
        self.forget_pairs();
        Ok(())
    }
}

/// What the controller needs for one step.
struct Steering<'a> {
    around: Surroundings<'a>,
    dt: f32,
    shapes_flight: bool,
}

impl Steering<'_> {
    #[inline(always)]
    fn apply(
        &self,
        index: usize,
        body: &mut Body,
        keys: Keys,
        mover: &mut impl Mover,
        sink: &mut impl Sink,
    ) -> VerticalMove {
        let before = body.velocity;
        let vertical_move = controller::control(body, keys, self.dt, self.shapes_flight, &self.around);
        mover.after_control(body, before, vertical_move, self.around.settings);
        sink.note(index, || Operation::Controlled { keys, vertical_move, before, after: body.velocity });
        vertical_move
    }

    #[inline(never)]
    fn apply_for_the_next_step(
        &self,
        index: usize,
        body: &mut Body,
        keys: Keys,
        mover: &mut impl Mover,
        sink: &mut impl Sink,
    ) {
        if self.apply(index, body, keys, mover, sink) == VerticalMove::Jump {
            body.support = Support::None;
        }
    }
}

/// How many steps a frame of this length becomes, and how long each is.
pub(crate) fn substeps(dt: f32, settings: &Settings) -> (u32, f32) {
    match settings.dt_policy {
        _ if dt <= 0.0 || !dt.is_finite() => (0, 0.0),
        _ if dt <= settings.dt_cap => (1, dt),
        DtPolicy::Skip => (0, 0.0),
        DtPolicy::Clamp => (1, settings.dt_cap),
        DtPolicy::Substep => {
            let count = (dt / settings.dt_cap).ceil().clamp(2.0, MOST_SUBSTEPS);
            (count as u32, dt / count)
        }
    }
}

#[inline]
pub(crate) fn limit_speed(index: usize, body: &mut Body, settings: &Settings, sink: &mut impl Sink) {
    let before = body.velocity;
    let limit = Vec2::splat(settings.max_speed);
    if before.x.abs() <= limit.x && before.y.abs() <= limit.y {
        return;
    }
    body.velocity = before.max(-limit).min(limit);
    if body.velocity != before {
        body.happenings.insert(Happening::SpeedLimited);
        sink.note(index, || Operation::Limited { before, after: body.velocity });
    }
}

#[inline]
pub(crate) fn set_support(body: &mut Body, support: Support) {
    if support != Support::None && !body.is_grounded() {
        body.happenings.insert(Happening::Landed);
    }
    body.support = support;
}

#[inline(never)]
fn meet_dangers(body: &mut Body, &around: &Surroundings<'_>) {
    let danger = if around.terrain.has_lost(&body.bounds()) {
        Happening::FellOut
    } else if around.touches_hazard(&body.bounds()) {
        Happening::TouchedHazard
    } else {
        return;
    };
    body.happenings.insert(danger);
    if around.settings.respawn {
        body.happenings.insert(Happening::Respawned);
        teleport(body, body.start, Vec2::ZERO, around);
    }
}

fn teleport(body: &mut Body, position: Vec2, velocity: Vec2, around: Surroundings<'_>) {
    *body = Body {
        position,
        velocity,
        ground_slope: 0.0,
        is_climbing: false,
        dropping_from: None,
        assists: Default::default(),
        carry: Default::default(),
        ..*body
    };
    body.support =
        if velocity.y < 0.0 { Support::None } else { (around.contact_model.support_at_rest)(body, around) };
}
