//! What is held on all the pads together.

use enumset::{EnumSet, EnumSetType};

use crate::physics::Keys;

/// How far a stick must lean. Up and down need more, so that running does not also climb or drop.
const SIDEWAYS_DEAD_ZONE: f32 = 0.35;
const UPRIGHT_DEAD_ZONE: f32 = 0.6;

#[derive(Debug, EnumSetType)]
pub(in crate::ui) enum PadButton {
    Left,
    Right,
    Up,
    Down,
    Jump,
    Dash,
    Start,
    Select,
    LeftShoulder,
    RightShoulder,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::ui) struct PadReading {
    pub names: Vec<String>,
    pub buttons: EnumSet<PadButton>,
}

impl PadReading {
    /// Each is from -1 to 1, with right and down positive.
    pub(in crate::ui) fn add_stick(&mut self, x: f32, y: f32) {
        if x.abs() > SIDEWAYS_DEAD_ZONE {
            self.buttons.insert(if x < 0.0 { PadButton::Left } else { PadButton::Right });
        }
        if y.abs() > UPRIGHT_DEAD_ZONE {
            self.buttons.insert(if y < 0.0 { PadButton::Up } else { PadButton::Down });
        }
    }

    pub(super) fn keys_of(buttons: EnumSet<PadButton>) -> Keys {
        let meanings = [
            (PadButton::Left, Keys::LEFT),
            (PadButton::Right, Keys::RIGHT),
            (PadButton::Up, Keys::UP),
            (PadButton::Down, Keys::DOWN),
            (PadButton::Jump, Keys::JUMP),
            (PadButton::Dash, Keys::DASH),
        ];
        meanings.into_iter().fold(Keys::NONE, |keys, (button, key)| keys.set(key, buttons.contains(button)))
    }
}
