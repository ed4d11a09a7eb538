use glam::Vec2;

use super::checks::CheckTab;

/// Where a click in the table of levels leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Visit {
    pub level: usize,
    pub tab: Option<CheckTab>,
    pub at: Option<Vec2>,
}

impl Visit {
    pub(super) fn to(level: usize) -> Self {
        Self { level, tab: None, at: None }
    }
}
