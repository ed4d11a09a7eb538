//! What a running game tells of itself: its physics world, and what happened in each frame. Nothing here is inferred.

mod facts;
mod moves;
mod thing;
mod world;

pub(crate) use facts::{Cast, CastHit, FrameFacts, GameEvent, ScriptFault, SeenContact, SeenSlide, Variable};
pub(crate) use moves::{MovedBy, PlayerMove};
pub(crate) use thing::{Thing, ThingForm, ThingRole, ThingShape};
pub(crate) use world::LiveWorld;
