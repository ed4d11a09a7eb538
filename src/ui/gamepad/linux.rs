//! Pads through the kernel's event devices, which need no system library.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use evdev::{AbsoluteAxisCode, Device, KeyCode};

use super::reading::{PadButton, PadReading};
use crate::files::{Disk, Files};

const FOLDER: &str = "/dev/input";
const LOOK_AGAIN: Duration = Duration::from_secs(1);

const BUTTONS: [(KeyCode, PadButton); 13] = [
    (KeyCode::BTN_SOUTH, PadButton::Jump),
    (KeyCode::BTN_EAST, PadButton::Jump),
    // A pad with no driver of its own reports a joystick's buttons.
    (KeyCode::BTN_TRIGGER, PadButton::Jump),
    (KeyCode::BTN_WEST, PadButton::Dash),
    (KeyCode::BTN_NORTH, PadButton::Dash),
    (KeyCode::BTN_DPAD_LEFT, PadButton::Left),
    (KeyCode::BTN_DPAD_RIGHT, PadButton::Right),
    (KeyCode::BTN_DPAD_UP, PadButton::Up),
    (KeyCode::BTN_DPAD_DOWN, PadButton::Down),
    (KeyCode::BTN_START, PadButton::Start),
    (KeyCode::BTN_SELECT, PadButton::Select),
    (KeyCode::BTN_TL, PadButton::LeftShoulder),
    (KeyCode::BTN_TR, PadButton::RightShoulder),
];

pub(super) struct Devices {
    pads: BTreeMap<PathBuf, Device>,
    /// Closing a device takes the kernel a while, so one that is no pad is opened only once.
    others: BTreeSet<PathBuf>,
    looked_at: Option<Instant>,
}

impl Devices {
    pub(super) fn new() -> Option<Self> {
        Some(Self { pads: BTreeMap::new(), others: BTreeSet::new(), looked_at: None })
    }

    pub(super) fn read(&mut self) -> PadReading {
        if self.looked_at.is_none_or(|time| time.elapsed() >= LOOK_AGAIN) {
            self.look_for_pads();
        }
        let mut reading = PadReading::default();
        // An error means that it was unplugged.
        self.pads.retain(|_, pad| add(pad, &mut reading).is_ok());
        reading
    }

    fn look_for_pads(&mut self) {
        self.looked_at = Some(Instant::now());
        let names = Disk.list(FOLDER.as_ref()).into_iter().filter(|name| name.starts_with("event"));
        let paths: BTreeSet<PathBuf> = names.map(|name| PathBuf::from(FOLDER).join(name)).collect();
        self.others.retain(|path| paths.contains(path));
        for path in paths {
            if self.pads.contains_key(&path) || self.others.contains(&path) {
                continue;
            }
            // One that cannot be opened is tried again, since permission comes a moment after the device.
            let Ok(device) = Device::open(&path) else { continue };
            let has = |button| device.supported_keys().is_some_and(|keys| keys.contains(button));
            if has(KeyCode::BTN_SOUTH) || has(KeyCode::BTN_TRIGGER) {
                self.pads.insert(path, device);
            } else {
                self.others.insert(path);
            }
        }
    }
}

fn add(pad: &Device, reading: &mut PadReading) -> io::Result<()> {
    let held = pad.get_key_state()?;
    reading
        .buttons
        .extend(BUTTONS.iter().filter(|(code, _)| held.contains(*code)).map(|(_, button)| *button));
    let axes = pad.get_abs_state()?;
    let lean = |axis: AbsoluteAxisCode| {
        let state = axes[usize::from(axis.0)];
        let half_travel = (state.maximum as f32 - state.minimum as f32) / 2.0;
        if half_travel > 0.0 { (state.value as f32 - state.minimum as f32) / half_travel - 1.0 } else { 0.0 }
    };
    reading.add_stick(lean(AbsoluteAxisCode::ABS_X), lean(AbsoluteAxisCode::ABS_Y));
    reading.add_stick(lean(AbsoluteAxisCode::ABS_HAT0X), lean(AbsoluteAxisCode::ABS_HAT0Y));
    reading.names.push(pad.name().unwrap_or("A gamepad").to_owned());
    Ok(())
}
