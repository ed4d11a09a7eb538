//! Reading a run: finding its glitches, naming their causes, and telling one frame step by step.

mod cure;
mod glitch_log;
mod judge;
mod phases;
#[cfg(test)]
mod tests;

pub(crate) use cure::{Diagnosis, diagnose};
pub(crate) use glitch_log::{Episode, GlitchLog};
pub(crate) use judge::{Glitch, GlitchKind, Judge};
pub(crate) use phases::{Phase, phases};
