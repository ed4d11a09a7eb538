//! What is done to a running game besides holding its keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Keys;

/// The game's own numbers that are not as its files have them, by name.
pub(crate) type Tuning = BTreeMap<String, f64>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Directions {
    pub tuning: Tuning,
    /// For the next frame alone.
    pub input: Vec<RawInput>,
}

/// Something that a person did with the keys, the mouse, a pad or the window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawInput {
    /// In the adapter's own words.
    pub event: Arc<str>,
    /// The key, the button or the axis that it is of, such as `key:Space`. Empty for a move of the mouse.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub control: Box<str>,
    /// Those of our six that the control holds from now on.
    #[serde(default, with = "by_name", skip_serializing_if = "is_none")]
    pub keys: Keys,
}

/// What a person asks of us from the game's own window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wish {
    Mark,
    /// Or to go on.
    Pause,
    Step,
    Close,
}

/// What has come of letting a person play for a moment.
#[derive(Default)]
pub(crate) struct PersonsTurn {
    /// If a frame has run, its keys and all that they did before it.
    pub frame: Option<(Keys, Vec<RawInput>)>,
    pub wishes: Vec<Wish>,
    /// They have just pressed a key or a button.
    pub has_pressed: bool,
}

fn is_none(keys: &Keys) -> bool {
    *keys == Keys::NONE
}

mod by_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Keys;

    pub(super) fn serialize<S: Serializer>(keys: &Keys, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(keys.names())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Keys, D::Error> {
        Vec::<String>::deserialize(deserializer)?.iter().try_fold(Keys::NONE, |keys, name| {
            let key = Keys::NAMED.iter().find(|(own, _)| own == name);
            Ok(keys | key.ok_or_else(|| D::Error::custom("this is none of the six keys"))?.1)
        })
    }
}
