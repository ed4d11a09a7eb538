//! Pads through gilrs, everywhere but on Linux.

use gilrs::{Axis, Button, Gilrs};

use super::reading::{PadButton, PadReading};

const BUTTONS: [(Button, PadButton); 12] = [
    (Button::South, PadButton::Jump),
    (Button::East, PadButton::Jump),
    (Button::West, PadButton::Dash),
    (Button::North, PadButton::Dash),
    (Button::DPadLeft, PadButton::Left),
    (Button::DPadRight, PadButton::Right),
    (Button::DPadUp, PadButton::Up),
    (Button::DPadDown, PadButton::Down),
    (Button::Start, PadButton::Start),
    (Button::Select, PadButton::Select),
    (Button::LeftTrigger, PadButton::LeftShoulder),
    (Button::RightTrigger, PadButton::RightShoulder),
];

pub(super) struct Devices(Gilrs);

impl Devices {
    /// `None` on a system that gilrs does not support.
    pub(super) fn new() -> Option<Self> {
        Gilrs::new().ok().map(Self)
    }

    pub(super) fn read(&mut self) -> PadReading {
        // Taking the events is what brings the pads' state up to date.
        while self.0.next_event().is_some() {}
        let mut reading = PadReading::default();
        for (_, pad) in self.0.gamepads() {
            reading
                .buttons
                .extend(BUTTONS.iter().filter(|(code, _)| pad.is_pressed(*code)).map(|(_, button)| *button));
            reading.add_stick(pad.value(Axis::LeftStickX), -pad.value(Axis::LeftStickY));
            reading.names.push(pad.name().to_owned());
        }
        reading
    }
}
