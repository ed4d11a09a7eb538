//! Searching a source by playing it, with no model of how it moves. Going back is a reset and a replay.
//!
//! It is Go-Explore with a pilot. An archive keeps the shortest way to each place, in each state of the world. An outing
//! goes back to one, and then hops from floor to floor towards whatever is new, steering by what the game reports. Going
//! back is most of the cost, so an outing goes on for as long as it keeps finding things. The map only proposes hops:
//! their odds, and the tricks that make the hard ones, are learnt by trying.

mod archive;
mod bearings;
mod campaigns;
mod drill;
mod experience;
mod explorer;
mod flight;
mod floors;
mod hops;
mod landmarks;
mod life;
mod log;
mod outing;
mod pilot;
mod planner;
mod raster;
mod relay;
mod retuning;
#[cfg(feature = "peers")]
pub(crate) mod rivals;
mod scenery;
mod style;
mod targets;
#[cfg(test)]
mod tests;
mod worth;

pub(super) use campaigns::PlayLimits;
pub(crate) use campaigns::{Coverage, PlayEnd};
pub(super) use explorer::Explorer;
pub(super) use log::{LifeEnding, LifeLog};
pub(crate) use retuning::ProvedRetuning;
pub(super) use retuning::Retuner;
pub(super) use targets::PlayedTarget;
