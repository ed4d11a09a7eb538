//! A Box2D world that was built from a plan.

mod nearby;
mod platforms;
mod step;

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use boxdd::{
    BodyBuilder, BodyId, BodyType, ChainSegment, Filter, Foundation, MassData, MotionLocks, ShapeDef,
    ShapeId, SurfaceMaterial, WorldBuilder,
};
use glam::{BVec2, Vec2};

use self::nearby::BuiltSoFar;
pub(super) use self::nearby::StaticParts;
use super::FARTHEST_M;
use super::convert::{WELD_M, body_geometry};
use super::seams::SeamGuard;
use crate::diagnostic::{Code, Diagnostic, Result, short};
use crate::engine::interface::Stepper;
use crate::engine::plan::ONE_WAY_GROUP;
use crate::engine::{Fixture, FixtureShape, Plan};
use crate::physics::settings::BodyShape;
use crate::physics::{Body, Collider, Dynamics, Input, Material, Prop, Settings, World};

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
    /// How fast its ground takes it along in this step. The body's own velocity leaves that out.
    carried_at: Vec2,
}

/// Everything hidden in a stepper.
struct HiddenState {
    snapshot: boxdd::Snapshot,
    twins: Vec<Option<Twin>>,
    dynamics: Dynamics,
}

pub(crate) struct Box2dStepper {
    plan: Arc<Plan>,
    makeup: Makeup,
    world: boxdd::World,
    twins: Vec<Option<Twin>>,
    props: Vec<BodyId>,
    /// The bodies that move or open, each with its place in the plan.
    mechanisms: Vec<(BodyId, u32)>,
    /// For each of the level's shapes, its planned body and whether it is one-way. Only looked up, never iterated.
    owners: HashMap<ShapeId, (u32, bool)>,
    seams: SeamGuard,
    dynamics: Dynamics,
    /// Set if the level is built as the bodies move through it.
    built_so_far: Option<BuiltSoFar>,
}

fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::Box2dFailed, format!("Box2D refused: {error}"))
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

impl Stepper for Box2dStepper {
    fn step(&mut self, world: &mut World, input: Input) -> Result<()> {
        world.step_with(self, input.dt, |_| input.keys, &mut ())?;
        world.dynamics.clone_from(&self.dynamics);
        Ok(())
    }

    fn fits(&self, world: &World) -> bool {
        self.plan.fits(&world.settings) && self.makeup == Makeup::of(world)
    }

    fn player_was_replaced(&mut self, player: &Body) {
        if let Some(twin) = &mut self.twins[0] {
            twin.is_held = BVec2::new(false, player.is_grounded());
            twin.is_on_plane = player.is_grounded();
        }
    }

    fn save(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(HiddenState {
            snapshot: self.world.snapshot()?,
            twins: self.twins.clone(),
            dynamics: self.dynamics.clone(),
        }))
    }

    /// Outside a search, no body or shape is made or destroyed during a stepper's life, so every id survives this.
    fn load(&mut self, saved: &dyn Any) -> Result<()> {
        let saved: &HiddenState =
            saved.downcast_ref().ok_or_else(|| failure("the snapshot is another engine's"))?;
        self.world.restore(&saved.snapshot)?;
        self.twins.clone_from(&saved.twins);
        self.dynamics = saved.dynamics.clone();
        Ok(())
    }

    fn saved_kb(&self) -> usize {
        100 + self.owners.len() + self.twins.len()
    }
}

impl Box2dStepper {
    /// Builds the level, with its dynamic bodies as the world has them, and then the world's bodies.
    /// What is in `put_off` is built only when a body comes near it.
    pub(super) fn new(plan: Arc<Plan>, world: &World, put_off: Option<Arc<StaticParts>>) -> Result<Self> {
        let props = &world.dynamics.props;
        let foundation = foundation()?;
        let mut native = foundation.create_world(WorldBuilder::from(foundation.world_def()).build()?)?;
        let seams = SeamGuard::install(&mut native)?;
        let makeup = Makeup::of(world);
        let dynamics = Dynamics::default();
        let mut stepper = Self {
            plan: plan.clone(),
            makeup,
            world: native,
            twins: Vec::new(),
            props: Vec::new(),
            mechanisms: Vec::new(),
            owners: HashMap::new(),
            seams,
            dynamics,
            built_so_far: put_off.map(BuiltSoFar::new),
        };

        let mut placed = Vec::new();
        for (index, planned) in
            (0..).zip(&plan.bodies).filter(|(_, planned)| world.is_layer_enabled(planned.layer))
        {
            if stepper.built_so_far.is_some() && nearby::never_changes(planned) {
                continue;
            }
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
            let body_type = match (planned.is_dynamic, planned.is_kinematic()) {
                (true, _) => BodyType::Dynamic,
                (false, true) => BodyType::Kinematic,
                (false, false) => BodyType::Static,
            };
            let definition = BodyBuilder::from(foundation.body_def())
                .body_type(body_type)
                .position(prop.position.to_array())
                .angle(libm::atan2f(prop.rotation.y, prop.rotation.x))
                .linear_velocity(prop.velocity.to_array())
                .angular_velocity(prop.spin);
            let id = stepper.world.create_body(definition.build()?)?;
            for fixture in &planned.fixtures {
                stepper.add_fixture(id, index, fixture, &fixture.geometry)?;
            }
            if planned.mechanism.is_some() {
                stepper.mechanisms.push((id, index));
            }
            if planned.is_dynamic {
                stepper.props.push(id);
                placed.push(prop);
            }
        }
        stepper.dynamics.props = placed.into();
        for body in &world.bodies {
            let twin =
                body.is_moved().then(|| stepper.add_twin(foundation, body, &world.settings)).transpose()?;
            stepper.twins.push(twin);
        }
        Ok(stepper)
    }

    /// `geometry` is the fixture's, or a part of it.
    fn add_fixture(
        &mut self,
        id: BodyId,
        index: u32,
        fixture: &Fixture,
        geometry: &FixtureShape,
    ) -> Result<()> {
        let shapes = self.attach(id, geometry, &fixture.material, fixture.group())?;
        let planned = &self.plan.bodies[index as usize];
        let is_static = !planned.is_dynamic && !planned.is_kinematic();
        if is_static && (planned.object.is_some() || self.plan.merges_cells) {
            let bounds = geometry.part_bounds().into_iter().map(|part| part.translated(planned.position));
            self.seams.lock().objects.extend(shapes.iter().copied().zip(bounds));
        }
        let is_one_way = fixture.group() == ONE_WAY_GROUP;
        self.owners.extend(shapes.into_iter().map(|shape| (shape, (index, is_one_way))));
        Ok(())
    }

    /// Makes the level's dynamic bodies static.
    pub(super) fn hold_props(&mut self) -> Result<()> {
        for id in std::mem::take(&mut self.props) {
            self.world.body(id)?.set_body_type(BodyType::Static)?;
        }
        Ok(())
    }

    fn add_twin(&mut self, foundation: &Foundation, body: &Body, settings: &Settings) -> Result<Twin> {
        let scale = self.plan.scale;
        let size_m = scale.to_metres(body.collider.size()).abs();
        if size_m.min_element() < 2.0 * WELD_M || size_m.max_element() > FARTHEST_M / 16.0 {
            let size = format!("{}×{} m", short(size_m.x), short(size_m.y));
            return Err(Diagnostic::new(
                Code::Box2dScale,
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
            carried_at: Vec2::ZERO,
        })
    }

    fn attach(
        &mut self,
        id: BodyId,
        geometry: &FixtureShape,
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
            FixtureShape::Box { vertices, .. } | FixtureShape::Polygon { vertices } => {
                body.create_polygon_from_points(&shape, vertices.iter().map(Vec2::to_array), 0.0)?
            }
            FixtureShape::Circle { center, radius } => {
                body.create_circle(&shape, &boxdd::Circle::new(center.to_array(), *radius)?)?
            }
            FixtureShape::Capsule { center1, center2, radius } => {
                body.create_capsule_between(&shape, center1.to_array(), center2.to_array(), *radius)?
            }
            // Segment by segment, because `b2CreateChain` refuses an outline that touches itself at a corner.
            FixtureShape::Chain { .. } => {
                let segment = |points: [Vec2; 4]| {
                    let [before, a, b, after] = points.map(|point| point.to_array());
                    Ok(body.create_chain_segment(&shape, &ChainSegment::new(before, a, b, after)?)?)
                };
                return geometry.segments().into_iter().map(segment).collect();
            }
        }])
    }
}
