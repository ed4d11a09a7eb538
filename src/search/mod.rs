//! Playing a level to find where the body can get to, and where it glitches.

mod arena;
mod goal;
mod guides;
pub(crate) mod hunt;
mod play;
pub(crate) mod reach;
mod route;

pub(crate) use arena::Arena;
pub(crate) use guides::lives_in;
pub(crate) use play::PlayEnd;
#[cfg(feature = "peers")]
pub(crate) use play::rivals;
