//! How a game gets to frame 0.

use crate::physics::{Keys, RawInput};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entrance {
    /// Where it is started, by its own name for that, if not at the level.
    pub scene: Option<String>,
    /// Stretches of keys that are played first after each reset, such as the way through a menu.
    pub steps: Vec<(usize, Keys)>,
    /// What a person did during those, each after its frame.
    pub input: Vec<(usize, Vec<RawInput>)>,
    /// A person played it from its very start, so no player is waited for.
    pub is_by_hand: bool,
}
