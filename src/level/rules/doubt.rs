//! Something that a map's evidence leaves open.

use super::Rule;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Doubt {
    /// It picks out the things in doubt.
    pub about: Rule,
    /// A clause: the evidence, and what was made of it.
    pub reason: String,
    /// Little of the level depends on the answer.
    pub is_slight: bool,
}

impl Doubt {
    pub(super) fn new(about: Rule, reason: impl Into<String>) -> Self {
        Self { about, reason: reason.into(), is_slight: false }
    }
}
