//! Learning about the user's own game by playing it: how it moves, and whether it has the walls that the map has.

mod arc;
mod attempt;
mod chart;
mod experiments;
mod faces;
mod jumping;
mod measuring;

pub(crate) use faces::mismatch_behind;
pub(crate) use jumping::JumpTrials;
pub(crate) use measuring::{Measurement, measure};
