//! What a running game tells of itself: its physics world, and what happened in each frame. Nothing here is inferred.

mod change;
mod facts;
mod history;
mod moves;
pub(crate) mod packing;
#[cfg(test)]
mod tests;
mod thing;
mod tracks;
mod world;

pub(crate) use change::FactsChange;
pub(crate) use facts::{Cast, CastHit, FrameFacts, GameEvent, ScriptFault, SeenContact, SeenSlide, Variable};
pub(crate) use history::FactHistory;
pub(crate) use moves::{MovedBy, PlayerMove};
pub(crate) use thing::{Thing, ThingForm, ThingRole, ThingShape};
pub(crate) use tracks::{Tracks, ValueTrack};
pub(crate) use world::LiveWorld;
