//! What is known of a game from having tried it.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use super::controls::Bindings;
use crate::live::ScriptFault;

/// It holds for as long as the game is not edited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Habits {
    /// Otherwise something outlives a reset, and each run takes a new process.
    pub resets_exactly: bool,
    /// Otherwise its world is asked for again at each reset.
    pub has_one_start: bool,
    pub bindings: Bindings,
    pub is_jump_a_guess: bool,
    /// How long it takes to heed the keys. A player is put somewhere only after that.
    pub wait_frames: usize,
    /// A key that goes down in the first frame after a reset does nothing.
    pub loses_its_first_keys: bool,
    /// The ground that moves with no key pressed.
    pub moving: Vec<String>,
    /// The errors that it raises with no key pressed.
    pub errors: Vec<ScriptFault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Solidity {
    Solid,
    OneWay,
    Area,
}

/// By family of things.
pub(crate) type Sorts = BTreeMap<String, Solidity>;
