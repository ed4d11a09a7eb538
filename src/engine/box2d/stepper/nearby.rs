//! Building a large level only where the player goes. A search makes a world for each batch of its states, so
//! building all of it each time would cost more than the steps do.

use std::sync::Arc;

use boxdd::{BodyBuilder, BodyId, BodyType};
use glam::{IVec2, Vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Box2dStepper, foundation};
use crate::diagnostic::Result;
use crate::engine::{FixtureShape, Plan, PlannedBody};
use crate::geom::{Aabb, CellRect};

/// With fewer shapes, building them all is quick enough.
const FEWEST_PARTS: usize = 256;
/// Shapes are built for whole squares of this side.
const SQUARE_M: f32 = 4.0;
/// Past this many squares, an area is looked up as a whole, and not remembered.
const MOST_SQUARES: u64 = 64;

/// One Box2D shape of a body that never changes.
struct StaticPart {
    body: u32,
    fixture: usize,
    geometry: FixtureShape,
}

pub(in crate::engine::box2d) struct StaticParts {
    plan: Arc<Plan>,
    parts: Vec<StaticPart>,
    index: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
}

/// What one world has built so far. The sets are only looked up, never iterated.
pub(super) struct BuiltSoFar {
    all: Arc<StaticParts>,
    squares: FxHashSet<IVec2>,
    parts: FxHashSet<usize>,
    bodies: FxHashMap<u32, BodyId>,
}

pub(super) fn never_changes(body: &PlannedBody) -> bool {
    !body.is_dynamic && body.mechanism.is_none()
}

impl StaticParts {
    pub(in crate::engine::box2d) fn new(plan: Arc<Plan>) -> Self {
        let mut parts = Vec::new();
        let mut entries = Vec::new();
        for (body, planned) in (0..).zip(&plan.bodies).filter(|(_, planned)| never_changes(planned)) {
            for (fixture, whole) in planned.fixtures.iter().enumerate() {
                for (geometry, bounds) in whole.geometry.parts().into_iter().zip(whole.geometry.part_bounds())
                {
                    let area = bounds.translated(planned.position);
                    let rectangle = Rectangle::from_corners(area.min.to_array(), area.max.to_array());
                    entries.push(GeomWithData::new(rectangle, parts.len()));
                    parts.push(StaticPart { body, fixture, geometry });
                }
            }
        }
        Self { plan, parts, index: RTree::bulk_load(entries) }
    }

    pub(in crate::engine::box2d) fn are_of(&self, plan: &Arc<Plan>) -> bool {
        Arc::ptr_eq(&self.plan, plan)
    }

    pub(in crate::engine::box2d) fn are_many(&self) -> bool {
        self.parts.len() >= FEWEST_PARTS
    }
}

impl BuiltSoFar {
    pub(super) fn new(all: Arc<StaticParts>) -> Self {
        Self { all, squares: FxHashSet::default(), parts: FxHashSet::default(), bodies: FxHashMap::default() }
    }

    /// The parts in this area that have yet to be built, in the order of the plan.
    fn take_new_in(&mut self, area: &Aabb) -> Vec<usize> {
        let squares = CellRect::touching(area, Vec2::ZERO, Vec2::splat(SQUARE_M));
        if squares.area() <= MOST_SQUARES {
            let known = self.squares.len();
            for y in squares.min.y..squares.max.y {
                self.squares.extend((squares.min.x..squares.max.x).map(|x| IVec2::new(x, y)));
            }
            if self.squares.len() == known {
                return Vec::new();
            }
        }
        let covered = squares.in_pixels(Vec2::ZERO, Vec2::splat(SQUARE_M));
        let envelope = AABB::from_corners(covered.min.to_array(), covered.max.to_array());
        let found = self.all.index.locate_in_envelope_intersecting(envelope).map(|entry| entry.data);
        let mut new: Vec<usize> = found.filter(|part| self.parts.insert(*part)).collect();
        new.sort_unstable();
        new
    }
}

impl Box2dStepper {
    /// `area` is in metres.
    pub(super) fn build_within(&mut self, area: &Aabb) -> Result<()> {
        let Some(mut built) = self.built_so_far.take() else { return Ok(()) };
        for index in built.take_new_in(area) {
            let part = &built.all.parts[index];
            let planned = &built.all.plan.bodies[part.body as usize];
            if self.makeup.layers_off.contains(&planned.layer) {
                continue;
            }
            let id = match built.bodies.get(&part.body) {
                Some(id) => *id,
                None => {
                    let definition = BodyBuilder::from(foundation()?.body_def())
                        .body_type(BodyType::Static)
                        .position(planned.position.to_array());
                    self.world.create_body(definition.build()?)?
                }
            };
            built.bodies.insert(part.body, id);
            self.add_fixture(id, part.body, &planned.fixtures[part.fixture], &part.geometry)?;
        }
        self.built_so_far = Some(built);
        Ok(())
    }
}
