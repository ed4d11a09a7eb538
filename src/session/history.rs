//! Undo and redo. A step holds only what a run is made from, and going back replays it.

use std::sync::Arc;

use crate::fit::{GameTrace, TraceOptions};
use crate::level::rules::Rulebook;
use crate::project::{Config, OutsideChange};
use crate::sim::Take;

const MOST_UNDO_STEPS: usize = 100;

/// Enough to bring a session back to how it was. The map is not part of it, since that belongs to the editor.
pub(super) struct UndoStep {
    pub take: Take,
    pub trace: Option<(Arc<GameTrace>, TraceOptions)>,
    /// The run's own, which for a recording are not the project's.
    pub rulebook: Rulebook,
    pub config: Config,
    pub cursor: usize,
}

#[derive(Default)]
pub(super) struct History {
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    /// What the last undo step was for. More of the same, as in a drag, joins that step.
    open_edit: Option<&'static str>,
}

impl History {
    pub(super) fn last(&self) -> Option<&UndoStep> {
        self.undo.last()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Whether this edit carries on the last undo step.
    pub(super) fn joins(&self, edit: Option<&'static str>) -> bool {
        edit.is_some() && edit == self.open_edit
    }

    pub(super) fn push(&mut self, edit: Option<&'static str>, before: UndoStep) {
        self.undo.push(before);
        self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDO_STEPS));
        self.redo.clear();
        self.open_edit = edit;
    }

    pub(super) fn end_edit(&mut self) {
        self.open_edit = None;
    }

    pub(super) fn undo(&mut self, present: UndoStep) -> Option<UndoStep> {
        let step = self.undo.pop()?;
        self.redo.push(present);
        self.end_edit();
        Some(step)
    }

    pub(super) fn redo(&mut self, present: UndoStep) -> Option<UndoStep> {
        let step = self.redo.pop()?;
        self.undo.push(present);
        self.end_edit();
        Some(step)
    }

    /// Makes it as if the change had always been there. Otherwise an undo and a save would take it back unasked.
    pub(super) fn take_up(&mut self, change: &OutsideChange<'_>, runs_follow_it: bool) {
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            step.config = change.applied_to_config(&step.config);
            if runs_follow_it {
                step.take = change.applied_to_take(std::mem::take(&mut step.take));
                step.rulebook = change.applied_to_rulebook(&step.rulebook);
            }
        }
    }
}
