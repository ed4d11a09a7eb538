//! Running a level: input scripts, one frame's step, the timeline and recordings.

mod continuation;
mod event;
mod game_phases;
mod marker;
mod moment;
mod phases;
mod presses;
mod recording;
mod retime;
mod run;
mod script;
mod simulation;
pub(crate) mod span;
mod start;
mod take;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use event::{BodySpec, Event};

pub(crate) use marker::{Marker, MarkerKind};
pub(crate) use moment::Moment;
pub(crate) use phases::phases;
pub(crate) use presses::IdlePress;
pub(crate) use recording::{EXTENSION, Recording};
pub(crate) use run::Run;
pub(crate) use script::Script;
pub(crate) use simulation::{Checkpoint, Simulation};
pub(crate) use start::Start;
pub(crate) use take::Take;
pub(crate) use timeline::Timeline;
