//! What is said of a glitch.

use crate::diagnostic::{Code, Diagnostic, ScriptLine};
use crate::physics::settings::Overrides;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnosis {
    /// What happened, and at which cell.
    pub what: String,
    pub cause: String,
    /// The likeliest first.
    pub cures: Vec<Cure>,
    /// The line of the game's own code that is behind it.
    pub script: Option<ScriptLine>,
}

impl Diagnosis {
    pub(crate) fn of(what: String, cause: String) -> Self {
        Self { what, cause, cures: Vec::new(), script: None }
    }

    /// What happened and why, under this code.
    pub(crate) fn diagnostic(&self, code: Code) -> Diagnostic {
        let message = format!("{} {}", self.what, self.cause);
        Diagnostic { script: self.script.clone().map(Box::new), ..Diagnostic::new(code, message.trim_end()) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cure {
    /// `axis_order = x-then-y`.
    pub label: String,
    pub overrides: Overrides,
    /// In their place, for a game: one of its own numbers.
    pub tuning: Option<(String, f64)>,
}
