//! One body that can be put anywhere and stepped, under either solver. Searches and measurements use it.
//!
//! Under the tile solver that is exact. Box2D keeps some of its last contacts when a body is put elsewhere,
//! so what a rig finds there must be confirmed by a replay from the start.

use std::sync::Arc;

use super::Input;
use crate::diagnostic::Result;
use crate::physics::box2d::{Box2dSolver, Plan, Prop};
use crate::physics::{Body, TileSolver, World};

pub(crate) struct Rig {
    pub world: World,
    box2d: Option<Box2dSolver>,
}

impl Rig {
    /// With a plan it runs Box2D, and holds the level's dynamic bodies still where `props` has them.
    pub(crate) fn new(world: World, plan: Option<Arc<Plan>>, props: &[Prop]) -> Result<Self> {
        let box2d = plan.map(|plan| Box2dSolver::new(plan, &world, props)?.with_props_held()).transpose()?;
        Ok(Self { world, box2d })
    }

    pub(crate) fn body(&self) -> &Body {
        &self.world.bodies[0]
    }

    pub(crate) fn put(&mut self, body: Body) {
        self.world.bodies[0] = body;
        self.box2d.iter_mut().for_each(|solver| solver.take_over(0, &body));
    }

    #[inline]
    pub(crate) fn step(&mut self, input: Input) -> Result<&Body> {
        match &mut self.box2d {
            Some(solver) => self.world.step_with(solver, input.dt, |_| input.keys, &mut ())?,
            None => {
                let Ok(()) = self.world.step_with(&mut TileSolver, input.dt, |_| input.keys, &mut ());
            }
        }
        Ok(self.body())
    }
}
