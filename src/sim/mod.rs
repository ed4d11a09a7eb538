//! Running a level: input scripts, one frame's step, the timeline and recordings.

mod event;
mod marker;
mod recording;
mod retime;
mod rig;
mod run;
mod script;
mod simulation;
mod take;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use event::{BodySpec, Event};
pub(crate) use marker::{Marker, MarkerKind};
pub(crate) use recording::{EXTENSION, Recording};
pub(crate) use rig::Rig;
pub(crate) use run::Run;
pub(crate) use script::{Input, Script};
pub(crate) use simulation::{Moment, Simulation};
pub(crate) use take::{Start, Take};
pub(crate) use timeline::Timeline;
