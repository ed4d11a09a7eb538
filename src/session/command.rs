use crate::level::sketch::Sketch;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{CompanionId, Comparison, Direction};
use crate::fit::{GameTrace, TraceOptions};
use crate::judge::Breakpoints;
use crate::physics::Keys;
use crate::physics::settings::{Overrides, Setting, Value};
use crate::project::Edit;
use crate::sim::{Event, Script, Take};
use crate::source::Source;

/// `None` goes back to the default.
pub(crate) type SettingChange = (&'static Setting, Option<Value>);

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
    /// While paused, for the whole run; while playing, from the cursor on. `None` goes back to the default.
    Set(&'static Setting, Option<Value>),
    /// Changes with the same `drag` join into one undo step.
    SetSeveral {
        changes: Overrides,
        drag: Option<&'static str>,
    },
    /// An engine or a feel, under its name in the history.
    Choose {
        name: String,
        changes: Vec<SettingChange>,
    },
    ResetSettings,
    /// A game's own numbers, from this frame on, or while playing, from the cursor on. `None` goes back to its files.
    Tune {
        changes: Vec<(String, Option<f64>)>,
        from: usize,
    },
    /// Puts a marker on the frame at the cursor, or takes it off.
    Mark,
    /// Happens at the cursor.
    Record(Event),
    SetKey {
        frames: RangeInclusive<usize>,
        key: Keys,
        is_held: bool,
    },
    /// In place of all the run's keys.
    SetScript(Script),
    /// In place of the level's sketch. Those of one drag are one undo step, with the name of the last.
    Sketch {
        sketch: Arc<Sketch>,
        name: String,
    },
    /// Runs the same inputs again with these settings in force throughout.
    ReplayWith(Overrides),
    /// To the project, and for rules, to the run as well.
    Edit(Edit),
    /// Puts another run on the timeline, such as a route.
    Show {
        take: Take,
        cursor: usize,
        note: String,
    },
    /// Puts a game's trace on the timeline, or brings the one that is there up to date.
    ShowTrace(Arc<GameTrace>, TraceOptions),
    CloseTrace,
    /// Plays the same keys in another source.
    PlayOn(Source),
    Pin,
    NamePin(usize, String),
    /// To its keys, settings, rules and sketch.
    ReturnToPin(usize),
    Hide(CompanionId),
    Compare(Option<Comparison>),
    /// A drag has ended, so the next edit is an undo step of its own.
    EndEdit,
    Undo,
    Redo,
    /// Undoes or redoes until this many changes are done.
    GoToChange(usize),
}

impl Command {
    /// Whether it must wait for a replay that is under way, since it builds on the frames.
    pub(super) fn needs_the_frames(&self) -> bool {
        use Command::*;
        matches!(self, Play(_) | Step(_) | Hitch(_) | Restart { .. } | Record(_) | Mark | Pin)
    }
}
