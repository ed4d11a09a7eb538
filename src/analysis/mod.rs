//! Reading runs and levels: glitches and their causes, jumps, traces, lints, reachability and the glitch hunt.

mod arena;
mod csv;
mod cure;
mod finding;
mod folding;
pub(crate) mod game;
mod glitch_log;
pub(crate) mod hunt;
mod judge;
pub(crate) mod jump;
pub(crate) mod lint;
mod phases;
pub(crate) mod reach;
pub(crate) mod span;
#[cfg(test)]
mod tests;
pub(crate) mod trace;

pub(crate) use arena::Arena;
pub(crate) use csv::{write_csv, write_csv_of};
pub(crate) use cure::{Diagnosis, diagnose};
pub(crate) use finding::Finding;
pub(crate) use folding::{folded, without_floods};
pub(crate) use glitch_log::{Episode, GlitchLog};
pub(crate) use judge::{Glitch, Judge};
pub(crate) use phases::phases;
