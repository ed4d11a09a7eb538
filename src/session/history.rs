//! Undo and redo. A step holds only what a run is made from, and going back replays it.

use std::sync::Arc;

use super::companions::Ghost;
use crate::fit::{GameTrace, TraceOptions};
use crate::level::Level;
use crate::level::rules::Rulebook;
use crate::level::sketch::Sketch;
use crate::project::{Config, OutsideChange};
use crate::sim::Take;
use crate::source::Source;

const MOST_UNDO_STEPS: usize = 100;

/// Enough to bring a session back to how it was. The map is not part of it, since that belongs to the editor.
pub(super) struct UndoStep {
    pub take: Take,
    pub trace: Option<(Arc<GameTrace>, TraceOptions)>,
    /// The run's own, which for a recording are not the project's.
    pub rulebook: Rulebook,
    pub sketch: Arc<Sketch>,
    /// A game's run may be on show over another scene by the time that this is undone.
    pub sketched_scene: Option<Arc<Level>>,
    /// Set where the frames were those that a file holds.
    pub recorded: Option<Source>,
    pub config: Config,
    pub cursor: usize,
    /// Kept only where another run took the place of this one, since it holds every frame.
    pub ghost: Option<Ghost>,
}

#[derive(Default)]
pub(crate) struct History {
    /// Each with the name of the change that came after it.
    undo: Vec<(String, UndoStep)>,
    /// Each with the name of the change that led to it. The next comes last.
    redo: Vec<(String, UndoStep)>,
    /// What the last undo step was for. More of the same, as in a drag, joins that step.
    open_edit: Option<&'static str>,
}

impl History {
    /// The oldest first.
    pub(crate) fn done(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.undo.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn done_count(&self) -> usize {
        self.undo.len()
    }

    /// The next to be done again first.
    pub(crate) fn undone(&self) -> impl Iterator<Item = &str> {
        self.redo.iter().rev().map(|(name, _)| name.as_str())
    }

    /// The latest first.
    pub(super) fn steps(&self) -> impl Iterator<Item = &UndoStep> {
        self.undo.iter().rev().map(|(_, step)| step)
    }

    /// Returns whether this edit carries on the last step, which then takes its name.
    pub(super) fn join(&mut self, name: &str, edit: Option<&'static str>) -> bool {
        let joins = edit.is_some() && edit == self.open_edit;
        if joins && let Some((old, _)) = self.undo.last_mut() {
            name.clone_into(old);
        }
        joins
    }

    pub(super) fn push(&mut self, name: &str, edit: Option<&'static str>, before: UndoStep) {
        self.undo.push((name.to_owned(), before));
        self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDO_STEPS));
        self.redo.clear();
        self.open_edit = edit;
    }

    pub(super) fn end_edit(&mut self) {
        self.open_edit = None;
    }

    /// Undoes or redoes until this many changes are done. `None` if it is there already, or cannot get there.
    pub(super) fn go_to(&mut self, done: usize, mut present: UndoStep) -> Option<UndoStep> {
        let start = self.undo.len();
        if done == start || done > start + self.redo.len() {
            return None;
        }
        self.end_edit();
        let (from, to) =
            if done < start { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        for _ in 0..done.abs_diff(start) {
            let (name, step) = from.pop()?;
            to.push((name, std::mem::replace(&mut present, step)));
        }
        Some(present)
    }

    /// Makes it as if the change had always been there. Otherwise an undo and a save would take it back unasked.
    pub(super) fn take_up(&mut self, change: &OutsideChange<'_>, runs_follow_it: bool) {
        for (_, step) in self.undo.iter_mut().chain(&mut self.redo) {
            step.config = change.applied_to_config(&step.config);
            if runs_follow_it {
                step.take = change.applied_to_take(std::mem::take(&mut step.take));
                step.rulebook = change.applied_to_rulebook(&step.rulebook);
            }
        }
    }

    /// So that no undo brings back to the sketch what the files now have.
    pub(super) fn take_up_the_files_of(&mut self, level: &Level) {
        for (_, step) in self.undo.iter_mut().chain(&mut self.redo) {
            step.sketch = Arc::new(step.sketch.less_what_is_in(level));
        }
    }
}
