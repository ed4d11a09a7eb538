//! What came of checking one level or recording.

use crate::diagnostic::counted;
use crate::finding::Finding;

#[derive(Default)]
pub(super) struct Outcome {
    pub findings: Vec<Finding>,
    pub undone: Vec<Undone>,
    pub silenced: usize,
}

impl From<Vec<Finding>> for Outcome {
    fn from(findings: Vec<Finding>) -> Self {
        Self { findings, ..Self::default() }
    }
}

/// What a check did not do, so that a pass is not taken for more than it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Undone {
    NotChecked,
    NoExit,
    OutOfBudget,
    OnlyGuessed,
    NeedsGame,
}

impl Undone {
    pub(crate) fn in_words(self, count: usize) -> String {
        let (noun, cause) = match self {
            Self::NotChecked => ("file", "not checked"),
            Self::NoExit => ("level", "with no exit or target to search for"),
            Self::OutOfBudget => ("search", "that ran out of budget"),
            Self::OnlyGuessed => ("route", "only guessed at"),
            Self::NeedsGame => ("recording", "not played for want of the game"),
        };
        format!("{} {cause}", counted(count, noun))
    }
}
