//! What experiments in the user's game have shown of how it moves.

use serde::{Deserialize, Serialize};

use crate::physics::settings::{Overrides, key};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measured {
    /// The engine and the settings that come nearest to the game.
    pub model: Overrides,
    /// Those that the game has told, or that an experiment pins down. No other is called measured.
    pub pinned: Overrides,
    /// Whether the model followed the game through every experiment.
    pub is_followed: bool,
    /// What was found, and how far it can be trusted.
    pub sentences: Vec<String>,
}

impl Measured {
    /// Measuring a game finds these, whatever its scripts were read to say.
    pub(crate) const MOVES: [&str; 2] = [key::air_jumps, key::dash_speed];
    pub(crate) const UNFOLLOWED: &str = "the model does not move quite as your game does";

    /// What takes the place of our guesses.
    pub(crate) fn settings(&self) -> &Overrides {
        if self.is_followed { &self.model } else { &self.pinned }
    }
}
