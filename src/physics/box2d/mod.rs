//! Real Box2D. A [`Plan`] says exactly which bodies a terrain makes; the solver and the export both read it.

mod chains;
mod convert;
mod footing;
mod merge;
mod plan;
mod scale;
mod seams;
mod solver;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use convert::body_geometry;
pub(crate) use plan::{Fixture, Geometry, ONE_WAY_GROUP, Plan, PlannedBody};
pub(crate) use scale::Scale;
pub(crate) use solver::{Box2dSolver, Checkpoint};
pub(crate) use state::{Box2dState, Contact, Prop};

/// Box2D's `B2_LINEAR_SLOP`: the overlap that it tolerates, and the smallest detail that it can hold.
pub(crate) const LINEAR_SLOP_M: f32 = 0.005;
/// Box2D asserts that nothing is past 100 km. The rest is room for one step.
const FARTHEST_M: f32 = 80_000.0;
