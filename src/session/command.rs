use std::ops::RangeInclusive;

use super::{Breakpoints, Direction};
use crate::level::rules::Rulebook;
use crate::physics::Keys;
use crate::physics::settings::{Overrides, Setting, Value};
use crate::sim::Event;

/// Everything that can be asked of a session.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Play(Direction),
    Pause,
    /// The window has drawn, this long after it last did.
    Tick {
        wall_s: f32,
        keys: Keys,
    },
    /// One frame on, with these keys held.
    Step(Keys),
    /// One frame that takes far too long.
    Hitch(Keys),
    Seek(usize),
    SetSpeed(f32),
    UseRealTime(bool),
    /// The first and last frame to play over and over.
    Loop(Option<(usize, usize)>),
    SetBreakpoints(Breakpoints),
    Select(usize),
    Restart {
        at_spawn: bool,
    },
    /// From the cursor on. `None` goes back to the default.
    Set(&'static Setting, Option<Value>),
    /// Happens at the cursor.
    Record(Event),
    SetKey {
        frames: RangeInclusive<usize>,
        key: Keys,
        is_held: bool,
    },
    /// Runs the same inputs again with these settings in force throughout.
    ReplayWith(Overrides),
    SetRulebook(Rulebook),
    /// A drag has ended, so the next edit is an undo step of its own.
    EndEdit,
    Undo,
    Redo,
}
