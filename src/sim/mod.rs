//! Running a level: input scripts, one frame's step, the timeline and recordings.

mod continuation;
mod event;
mod expected;
mod game_phases;
mod kept_frames;
mod marker;
mod moment;
mod parting;
mod phases;
mod played;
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

pub(crate) use kept_frames::FramePacker;
pub(crate) use marker::{Marker, MarkerKind};
pub(crate) use moment::Moment;
pub(crate) use parting::RunParting;
pub(crate) use phases::phases;
pub(crate) use played::PlayedInGame;
pub(crate) use presses::IdlePress;
pub(crate) use recording::{EXTENSION, Recording};
pub(crate) use run::Run;
pub(crate) use script::Script;
pub(crate) use simulation::{Checkpoint, Simulation};
pub(crate) use start::Start;
pub(crate) use take::Take;
pub(crate) use timeline::Timeline;
