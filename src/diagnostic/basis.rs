//! What an answer about movement rests on.

use serde::Serialize;
use serde::ser::SerializeMap;

/// It travels with the answer, and decides whether that may be stated as fact or fail a check.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Basis {
    /// The user's running game did it.
    Game,
    /// A model, under an engine and numbers that the user chose, or that were measured and then followed the game.
    Settings,
    /// A model, with what was assumed for it as clauses.
    Guess(Vec<String>),
}

impl Basis {
    pub(crate) fn of_a_model(assumptions: Vec<String>) -> Self {
        if assumptions.is_empty() { Self::Settings } else { Self::Guess(assumptions) }
    }

    pub(crate) fn is_a_guess(&self) -> bool {
        matches!(self, Self::Guess(_))
    }

    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Settings => "settings",
            Self::Guess(_) => "guess",
        }
    }

    /// The claim as it may be stated.
    pub(crate) fn hedged(&self, claim: &str) -> String {
        match self {
            Self::Guess(_) if claim.starts_with(char::is_uppercase) => format!("Likely: {claim}"),
            Self::Guess(_) => format!("likely: {claim}"),
            Self::Game | Self::Settings => claim.to_owned(),
        }
    }

    /// What follows `Basis: `.
    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::Game => "your game itself.".to_owned(),
            Self::Settings => "a model, under settings that you chose or that follow your game.".to_owned(),
            Self::Guess(assumptions) => {
                let assumptions = assumptions.join("; ");
                format!("a guess, since {assumptions}. To be sure, set those or try it in your own game.")
            }
        }
    }

    pub(crate) fn write_into<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("basis", self.key())?;
        match self {
            Self::Guess(assumptions) => map.serialize_entry("assumptions", assumptions),
            Self::Game | Self::Settings => Ok(()),
        }
    }
}

/// As fields to flatten into an answer.
impl Serialize for Basis {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.write_into(&mut map)?;
        map.end()
    }
}
