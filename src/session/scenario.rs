//! Everything that a run's frames follow from.

use std::sync::Arc;

use crate::fit::{GameTrace, TraceOptions};
use crate::physics::settings::Overrides;
use crate::sim::Take;
use crate::source::Source;

#[derive(Clone, PartialEq)]
pub(crate) struct Scenario {
    pub source: Source,
    pub take: Take,
    /// A game's trace to show in place of the take, which then gives only its last settings.
    pub trace: Option<(Arc<GameTrace>, TraceOptions)>,
}

impl Scenario {
    /// What is set after this frame.
    pub(super) fn overrides_at(&self, frame: usize) -> &Overrides {
        self.take.overrides_at(if self.trace.is_some() { usize::MAX } else { frame })
    }
}
