//! Steps a Box2D world that was built from a plan, and reads the bodies back in pixels.

use std::collections::HashMap;
use std::sync::Arc;

use boxdd::{
    BodyBuilder, BodyId, BodyType, ChainSegment, Filter, Foundation, MassData, MotionLocks, ShapeDef,
    ShapeId, SurfaceMaterial, WorldBuilder,
};
use glam::{Affine2, BVec2, Mat2, Vec2};

use super::convert::{WELD_M, body_geometry};
use super::footing;
use super::seams::SeamGuard;
use super::{FARTHEST_M, Geometry, LINEAR_SLOP_M, ONE_WAY_GROUP, Plan, PlannedBody, Scale};
use crate::diagnostic::{Diagnostic, Result, short};
use crate::geom::Aabb;
use crate::physics::settings::BodyShape;
use crate::physics::world::{Solver, limit_speed, set_support};
use crate::physics::{
    Body, Collider, Happening, Material, Motion, Settings, Sink, Support, Surroundings, World,
};

/// Box2D's own top speed. It also keeps absurd speeds from overflowing inside it.
const FASTEST_M_S: f32 = 400.0;
const LONGEST_STEP_S: f32 = 30.0;
/// cos 60°, less a little: a contact whose normal is at least this upright is ground.
const GROUND_NORMAL: f32 = 0.499;

/// What Box2D adds to a frame's state. It is enough to draw the frame, but not to continue from it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Box2dState {
    pub props: Arc<[Prop]>,
    pub contacts: Arc<[Contact]>,
}

/// A dynamic body of the level, in metres with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prop {
    /// An index into the plan's bodies.
    pub planned: u32,
    pub position: Vec2,
    /// Cosine and sine.
    pub rotation: Vec2,
    pub velocity: Vec2,
    pub spin: f32,
    pub is_awake: bool,
}

/// A point at which something touches one of the world's bodies, in pixels with y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub body: u32,
    /// The planned body that it touches, or `None` for another of the world's bodies.
    pub other: Option<u32>,
    pub point: Vec2,
    /// Points at the body.
    pub normal: Vec2,
    /// Negative for an overlap.
    pub separation: f32,
    /// In newton seconds, over the whole step.
    pub impulse: f32,
}

impl Prop {
    pub(crate) fn world_from_body(&self) -> Affine2 {
        Affine2::from_mat2_translation(Mat2::from_cols(self.rotation, self.rotation.perp()), self.position)
    }
}

/// What a Box2D world is built from. When any of it changes, the world is built again.
#[derive(Clone, PartialEq)]
struct Makeup {
    bodies: Vec<(Collider, f32, bool)>,
    layers_off: Vec<usize>,
    shape: BodyShape,
    friction: f32,
}

impl Makeup {
    fn of(world: &World) -> Self {
        Self {
            bodies: world.bodies.iter().map(|body| (body.collider, body.mass, body.is_moved())).collect(),
            layers_off: world.layers_off.clone(),
            shape: world.settings.body_shape,
            friction: world.settings.body_friction,
        }
    }
}

/// Box2D's side of one of the world's bodies.
#[derive(Clone, Copy)]
struct Twin {
    id: BodyId,
    shape: ShapeId,
    /// The position last read back. If the body is elsewhere, it was teleported.
    position: Vec2,
    passes_one_way: bool,
    /// The axes on which a contact held it in the last step.
    is_held: BVec2,
    /// Its ground had the same slope in the last two steps, and so is no corner or curve.
    is_on_plane: bool,
}

/// Everything hidden in a solver, to go back to. It fits only the solver that made it.
pub(crate) struct Checkpoint {
    snapshot: boxdd::Snapshot,
    twins: Vec<Option<Twin>>,
    state: Box2dState,
}

pub(crate) struct Box2dSolver {
    plan: Arc<Plan>,
    makeup: Makeup,
    world: boxdd::World,
    twins: Vec<Option<Twin>>,
    props: Vec<BodyId>,
    /// For each of the level's shapes, its planned body and whether it is one-way. Only looked up, never iterated.
    owners: HashMap<ShapeId, (u32, bool)>,
    seams: SeamGuard,
    state: Box2dState,
}

fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("box2d-failed", format!("Box2D refused: {error}"))
}

/// Every call into Box2D needs this to have run, even one that only checks a polygon.
pub(super) fn foundation() -> Result<&'static Foundation> {
    Foundation::initialize_default().map_err(failure)
}

impl From<boxdd::Error> for Diagnostic {
    fn from(error: boxdd::Error) -> Self {
        failure(error)
    }
}

fn vector(native: boxdd::Vec2) -> Vec2 {
    Vec2::new(native.x, native.y)
}

impl Box2dSolver {
    /// Builds the level, with its dynamic bodies as `props` has them, and then the world's bodies.
    pub(crate) fn new(plan: Arc<Plan>, world: &World, props: &[Prop]) -> Result<Self> {
        let foundation = foundation()?;
        let mut native = foundation.create_world(WorldBuilder::from(foundation.world_def()).build()?)?;
        let seams = SeamGuard::install(&mut native)?;
        let (makeup, state) = (Makeup::of(world), Box2dState::default());
        let mut solver = Self {
            plan: plan.clone(),
            makeup,
            world: native,
            twins: Vec::new(),
            props: Vec::new(),
            owners: HashMap::new(),
            seams,
            state,
        };

        let mut placed = Vec::new();
        for (index, planned) in
            (0..).zip(&plan.bodies).filter(|(_, planned)| world.is_layer_enabled(planned.layer))
        {
            let at_rest = Prop {
                planned: index,
                position: planned.position,
                rotation: Vec2::X,
                velocity: Vec2::ZERO,
                spin: 0.0,
                is_awake: true,
            };
            let prop = props
                .iter()
                .find(|prop| planned.is_dynamic && prop.planned == index)
                .copied()
                .unwrap_or(at_rest);
            let definition = BodyBuilder::from(foundation.body_def())
                .body_type(if planned.is_dynamic { BodyType::Dynamic } else { BodyType::Static })
                .position(prop.position.to_array())
                .angle(libm::atan2f(prop.rotation.y, prop.rotation.x))
                .linear_velocity(prop.velocity.to_array())
                .angular_velocity(prop.spin);
            let id = solver.world.create_body(definition.build()?)?;
            for fixture in &planned.fixtures {
                let shapes = solver.attach(id, &fixture.geometry, &fixture.material, fixture.group())?;
                if !planned.is_dynamic && (planned.object.is_some() || plan.merges_cells) {
                    let bounds = fixture
                        .geometry
                        .part_bounds()
                        .into_iter()
                        .map(|part| part.translated(planned.position));
                    solver.seams.lock().objects.extend(shapes.iter().copied().zip(bounds));
                }
                solver.owners.extend(
                    shapes.into_iter().map(|shape| (shape, (index, fixture.group() == ONE_WAY_GROUP))),
                );
            }
            if planned.is_dynamic {
                solver.props.push(id);
                placed.push(prop);
            }
        }
        solver.state.props = placed.into();
        for body in &world.bodies {
            let twin =
                body.is_moved().then(|| solver.add_twin(foundation, body, &world.settings)).transpose()?;
            solver.twins.push(twin);
        }
        Ok(solver)
    }

    pub(crate) fn fits(&self, world: &World) -> bool {
        self.plan.fits(&world.settings) && self.makeup == Makeup::of(world)
    }

    pub(crate) fn state(&self) -> &Box2dState {
        &self.state
    }

    pub(crate) fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Checkpoint {
            snapshot: self.world.snapshot()?,
            twins: self.twins.clone(),
            state: self.state.clone(),
        })
    }

    /// No body or shape is made or destroyed during a solver's life, so every id survives this.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.world.restore(&checkpoint.snapshot)?;
        self.twins.clone_from(&checkpoint.twins);
        self.state = checkpoint.state.clone();
        Ok(())
    }

    fn add_twin(&mut self, foundation: &Foundation, body: &Body, settings: &Settings) -> Result<Twin> {
        let scale = self.plan.scale;
        let size_m = scale.to_metres(body.collider.size()).abs();
        if size_m.min_element() < 2.0 * WELD_M || size_m.max_element() > FARTHEST_M / 16.0 {
            let size = format!("{}×{} m", short(size_m.x), short(size_m.y));
            return Err(Diagnostic::error(
                "box2d-scale",
                format!("a body of {size} is beyond Box2D; change its size or pixels_per_metre"),
            ));
        }
        let (geometry, material) = body_geometry(body, settings, scale);
        let center =
            scale.to_metres(body.bounds().center()).clamp(Vec2::splat(-FARTHEST_M), Vec2::splat(FARTHEST_M));
        let definition = BodyBuilder::from(foundation.body_def())
            .body_type(BodyType::Dynamic)
            .position(center.to_array())
            .motion_locks(MotionLocks::new(false, false, true))
            // A recycled contact skips pre-solve, so a body that had caught on a seam would stay caught.
            .enable_contact_recycling(false)
            .enable_sleep(false);
        let id = self.world.create_body(definition.build()?)?;
        let shape = self.attach(id, &geometry, &material, 0)?[0];
        // The lock only cancels spin afterwards. With any inertia left, contacts would still act as if the body could tip.
        self.world.body(id)?.set_mass_data(MassData::new(body.mass, [0.0; 2].into(), 0.0)?)?;
        Ok(Twin {
            id,
            shape,
            position: body.position,
            passes_one_way: false,
            is_held: BVec2::new(false, body.is_grounded()),
            is_on_plane: false,
        })
    }

    fn attach(
        &mut self,
        id: BodyId,
        geometry: &Geometry,
        material: &Material,
        group_index: i32,
    ) -> Result<Vec<ShapeId>> {
        let filter = Filter {
            category_bits: material.category_bits.into(),
            mask_bits: material.mask_bits.into(),
            group_index,
        };
        let surface = SurfaceMaterial::new()
            .with_friction(material.friction)?
            .with_restitution(material.restitution)?;
        let shape = ShapeDef::builder()
            .material(surface)
            .density(material.density)
            .filter(filter)
            .sensor(material.sensor)
            .enable_pre_solve_events(material.category_bits == Material::BODY_BIT)
            .build()?;
        let mut body = self.world.body(id)?;
        Ok(vec![match geometry {
            Geometry::Box { vertices, .. } | Geometry::Polygon { vertices } => {
                body.create_polygon_from_points(&shape, vertices.iter().map(Vec2::to_array), 0.0)?
            }
            Geometry::Circle { center, radius } => {
                body.create_circle(&shape, &boxdd::Circle::new(center.to_array(), *radius)?)?
            }
            Geometry::Capsule { center1, center2, radius } => {
                body.create_capsule_between(&shape, center1.to_array(), center2.to_array(), *radius)?
            }
            // Segment by segment, because `b2CreateChain` refuses an outline that touches itself at a corner.
            Geometry::Chain { .. } => {
                let segment = |points: [Vec2; 4]| {
                    let [before, a, b, after] = points.map(|point| point.to_array());
                    Ok(body.create_chain_segment(&shape, &ChainSegment::new(before, a, b, after)?)?)
                };
                return geometry.segments().into_iter().map(segment).collect();
            }
        }])
    }

    /// Hands the controller's result to Box2D, and returns the body's acceleration in free flight.
    fn drive(&mut self, twin: &mut Twin, body: &mut Body, dt: f32, around: Surroundings<'_>) -> Result<Vec2> {
        let (scale, settings, gravity) = (self.plan.scale, around.settings, around.settings.gravity);
        let passes_one_way = body.is_climbing || body.dropping_from.is_some();
        if std::mem::replace(&mut twin.passes_one_way, passes_one_way) != passes_one_way {
            let group_index = if passes_one_way { ONE_WAY_GROUP } else { 0 };
            self.world.shape(twin.shape)?.set_filter(Filter {
                category_bits: Material::BODY_BIT.into(),
                mask_bits: u32::MAX.into(),
                group_index,
            })?;
        }
        let force = body.force
            + if footing::is_walking(body) {
                footing::follow_ground(body, twin.is_on_plane, dt, around)
            } else {
                Vec2::ZERO
            };

        let mut native = self.world.body(twin.id)?;
        let center = scale.to_metres(body.bounds().center());
        if center.abs().max_element() > FARTHEST_M {
            return Err(Diagnostic::error(
                "box2d-scale",
                format!(
                    "a body is more than {} km from the origin, which is beyond Box2D",
                    FARTHEST_M / 1000.0
                ),
            ));
        }
        let half = scale.to_metres(body.collider.size() / 2.0).abs();
        let is_guarded = BVec2::splat(settings.seam_guard);
        self.seams
            .lock()
            .bodies
            .insert(twin.shape, (Aabb::new(center - half, center + half), twin.is_held & is_guarded));
        if twin.position != body.position {
            native.set_position_and_rotation(center.to_array(), 0.0)?;
        }
        native.set_gravity_scale(f32::from(body.feels_gravity()))?;
        native.set_linear_velocity(
            scale
                .to_metres(body.velocity)
                .clamp(Vec2::splat(-FASTEST_M_S), Vec2::splat(FASTEST_M_S))
                .to_array(),
        )?;
        native.apply_force_to_center(scale.to_metres(force).to_array(), true)?;
        Ok(force / body.mass + Vec2::Y * gravity * f32::from(body.feels_gravity()))
    }

    /// Reads a body back, and returns whether something that can push it touched it.
    fn read(
        &mut self,
        index: usize,
        twin: &mut Twin,
        body: &mut Body,
        dt: f32,
        around: Surroundings<'_>,
        contacts: &mut Vec<Contact>,
    ) -> Result<bool> {
        let scale = self.plan.scale;
        let (start, was_walking, wanted_vx) =
            (body.bounds().center(), footing::is_walking(body), body.velocity.x);
        let native = self.world.body(twin.id)?;
        let center = native.position()?;
        body.position = scale.to_pixels(Vec2::new(center.x, center.y)) - body.collider.size() / 2.0;
        body.velocity = scale.to_pixels(vector(native.linear_velocity()?));
        (twin.position, twin.is_held) = (body.position, BVec2::FALSE);

        let slop = scale.length_in_pixels(LINEAR_SLOP_M);
        let (mut support, mut was_pushed) = (Support::None, false);
        let mut ground: Option<Contact> = None;
        for touch in native.contact_data()? {
            // Box2D's normal points from shape A to shape B, and either may be ours.
            let is_a = touch.shape_id_a == twin.shape;
            let owner = self.owners.get(if is_a { &touch.shape_id_b } else { &touch.shape_id_a }).copied();
            let is_one_way = owner.is_some_and(|(_, is_one_way)| is_one_way);
            let normal = Scale::flipped(vector(touch.manifold.normal)) * if is_a { -1.0 } else { 1.0 };
            for point in touch.manifold.points() {
                let contact = Contact {
                    body: index as u32,
                    other: owner.map(|(planned, _)| planned),
                    point: start
                        + scale.to_pixels(vector(if is_a { point.anchor_a } else { point.anchor_b })),
                    normal,
                    separation: scale.length_in_pixels(point.separation),
                    impulse: point.total_normal_impulse,
                };
                contacts.push(contact);
                was_pushed |= contact.separation < -slop / 2.0;
                let is_resting =
                    contact.separation <= slop && body.velocity.dot(normal).abs() * dt <= slop / 16.0;
                if contact.impulse <= 0.0 && !is_resting {
                    continue;
                }
                let is_lively =
                    |body: &PlannedBody| body.is_dynamic || body.fixtures[0].material.restitution > 0.0;
                let is_deflected = normal.abs().min_element() > 0.01;
                twin.is_held |= normal.abs().cmpgt(Vec2::splat(0.95));
                was_pushed |= (is_one_way && -normal.y < GROUND_NORMAL)
                    || is_deflected
                    || owner.is_none_or(|(planned, _)| is_lively(&self.plan.bodies[planned as usize]));
                if -normal.y >= GROUND_NORMAL {
                    support = support.max(if is_one_way { Support::OneWay } else { Support::Solid });
                    // Of two grounds, follow the one that rises ahead.
                    ground = ground
                        .filter(|best| best.normal.x * body.velocity.x <= normal.x * body.velocity.x)
                        .or(Some(contact));
                } else if contact.impulse > 0.0 {
                    body.happenings.add(if normal.y >= GROUND_NORMAL {
                        Happening::HitCeiling
                    } else {
                        Happening::HitWall
                    });
                }
            }
        }
        let slope_before = body.ground_slope;
        body.ground_slope = ground
            .map(|ground| -ground.normal.x / ground.normal.y)
            .filter(|slope| slope.abs() > 0.01)
            .unwrap_or(0.0);
        twin.is_on_plane = (body.ground_slope - slope_before).abs() < 0.01;
        if was_walking && support == Support::None {
            support = footing::support_after_a_stride(body, slope_before != 0.0, around);
        }
        if body.is_controlled
            && (body.ground_slope != 0.0 || slope_before != 0.0)
            && !body.happened(Happening::HitWall)
        {
            // A slope turns some of a fall into sideways speed, which would slide the body down it.
            body.velocity.x = wanted_vx;
        }
        twin.is_held.y |= support != Support::None;
        set_support(body, support);
        if let Some(level) = body.dropping_from {
            // A one-sided edge lets go of a body once its centre is through, so that is how far it must pass.
            let size = body.collider.size();
            if support == Support::Solid
                || body.bounds().center().y > level + size.x * slope_before.abs() + slop
            {
                body.dropping_from = None;
            } else {
                body.ground_slope = slope_before;
            }
        }
        Ok(was_pushed)
    }

    fn read_props(&mut self, bottom_m: f32) -> Result<()> {
        let mut props = self.state.props.to_vec();
        for (prop, id) in props.iter_mut().zip(&self.props) {
            let mut native = self.world.body(*id)?;
            let (position, rotation) = (native.position()?, native.rotation()?);
            prop.position = Vec2::new(position.x, position.y);
            prop.rotation = Vec2::new(rotation.cosine(), rotation.sine());
            (prop.velocity, prop.spin) = (vector(native.linear_velocity()?), native.angular_velocity()?);
            prop.is_awake = native.is_awake()?;
            if prop.is_awake && (prop.position.y < bottom_m || prop.position.abs().max_element() > FARTHEST_M)
            {
                native.disable()?;
            }
        }
        // While everything sleeps, frames share one list.
        if *self.state.props != *props {
            self.state.props = props.into();
        }
        Ok(())
    }
}

impl Solver for Box2dSolver {
    type Error = Diagnostic;

    fn advance(
        &mut self,
        bodies: &mut [Body],
        around: Surroundings<'_>,
        dt: f32,
        motions: &mut Vec<Motion>,
        sink: &mut impl Sink,
    ) -> Result<()> {
        if dt > LONGEST_STEP_S {
            return Err(Diagnostic::error(
                "box2d-scale",
                format!("a step of {dt} s is too long for Box2D; lower dt_cap"),
            ));
        }
        let (settings, scale) = (around.settings, self.plan.scale);
        let substeps = settings.box2d_substeps.max(1.0);
        let mut twins = self.twins.clone();
        let first_motion = motions.len();
        self.world.set_gravity(scale.to_metres(Vec2::Y * settings.gravity).to_array())?;
        for (index, (twin, body)) in twins.iter_mut().zip(bodies.iter_mut()).enumerate() {
            let Some(twin) = twin else { continue };
            let acceleration = self.drive(twin, body, dt, around)?;
            // Each substep adds its share of the acceleration before it moves.
            let velocity = body.velocity + acceleration * dt * (substeps + 1.0) / (2.0 * substeps);
            let (from, intended) = (body.position, velocity * dt);
            motions.push(Motion {
                body: index as u32,
                from,
                size: body.collider.size(),
                intended,
                to: from,
                was_pushed: false,
            });
        }
        drop(self.world.step(dt, substeps as i32)?);

        let mut contacts = Vec::new();
        for motion in &mut motions[first_motion..] {
            let index = motion.body as usize;
            let (Some(twin), body) = (&mut twins[index], &mut bodies[index]) else { continue };
            motion.was_pushed = self.read(index, twin, body, dt, around, &mut contacts)?;
            motion.to = body.position;
            limit_speed(index, body, settings, sink);
        }
        self.twins = twins;
        if *self.state.contacts != *contacts {
            self.state.contacts = contacts.into();
        }
        // Well below the map, a fallen crate is switched off rather than left to fall for ever.
        self.read_props(scale.to_metres(Vec2::Y * around.terrain.bottom).y - 50.0)
    }
}
