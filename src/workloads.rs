//! The insides that the benchmarks time. It is built only for them, and is no part of the library's interface.

use std::sync::Arc;

use crate::analysis::hunt::HuntOptions;
use crate::analysis::reach::{Reach, ReachOptions};
use crate::analysis::{self, Arena};
use crate::diagnostic::Diagnostic;
use crate::level::Level;
use crate::sim::Take;
use crate::task::Progress;
#[cfg(feature = "gui")]
pub use crate::ui::offscreen::OffscreenWindow;

/// Explores the level, through its hazards, and returns the number of states.
pub fn reach(level: &Arc<Level>) -> Result<usize, Diagnostic> {
    let options = ReachOptions { ignores_hazards: true, ..ReachOptions::default() };
    Ok(Reach::everywhere(options.arena(level.clone(), Take::default())?, options, &Progress::default())?
        .states())
}

/// Hunts the level, and returns the number of findings.
pub fn hunt(level: &Arc<Level>) -> Result<usize, Diagnostic> {
    let arena = Arena::new(level.clone(), Take::default())?;
    Ok(analysis::hunt::hunt(&arena, HuntOptions::default(), &Progress::default())?.catches.len())
}
