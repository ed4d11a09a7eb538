//! Playing a level to find where the body can get to, and where it glitches.

mod arena;
pub(crate) mod hunt;
pub(crate) mod reach;

pub(crate) use arena::Arena;
