//! Wall-clock time to frames. The frame time is a setting, so how fast the window draws changes no result.

use crate::judge::Breakpoints;
use crate::physics::{Input, Keys};
use crate::sim::{Moment, Run};

/// After a stall, no more than this much time is caught up.
const LONGEST_CATCH_UP_S: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forwards,
    Backwards,
}

/// One frame's worth of playback.
pub(super) enum Beat {
    Seek(usize),
    Advance(Keys),
    /// It takes up all the time that was owed.
    RealTime(Input),
}

pub(crate) struct Playback {
    /// `None` while paused.
    pub direction: Option<Direction>,
    /// It is paused, and a movement key will start it. So a run has no idle frames before its first key.
    pub awaits_a_key: bool,
    pub speed: f32,
    /// Each new frame takes as long as the window really took to draw.
    pub uses_real_time: bool,
    pub looped: Option<(usize, usize)>,
    pub breakpoints: Breakpoints,
    /// Why a breakpoint last paused it.
    pub stopped_by: Option<String>,
    owed_s: f32,
    /// Keys seen since the last frame, so that a tap between two slow frames is not lost.
    tapped: Keys,
}

impl Playback {
    pub(super) fn new(awaits_a_key: bool) -> Self {
        Self {
            direction: None,
            awaits_a_key,
            speed: 1.0,
            uses_real_time: false,
            looped: None,
            breakpoints: Breakpoints::default(),
            stopped_by: None,
            owed_s: 0.0,
            tapped: Keys::NONE,
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.direction.is_some()
    }

    pub(super) fn play(&mut self, direction: Direction) {
        self.pause();
        self.direction = Some(direction);
    }

    pub(super) fn await_a_key(&mut self) {
        self.pause();
        self.awaits_a_key = true;
    }

    pub(super) fn pause(&mut self) {
        self.awaits_a_key = false;
        self.direction = None;
        self.stopped_by = None;
        self.forgive_the_time_owed();
        self.tapped = Keys::NONE;
    }

    /// The window has drawn, this long after it last did.
    pub(super) fn add_time(&mut self, wall_s: f32, keys: Keys) {
        self.owed_s += wall_s.min(LONGEST_CATCH_UP_S) * self.speed;
        self.tapped = self.tapped | keys;
    }

    pub(super) fn forgive_the_time_owed(&mut self) {
        self.owed_s = 0.0;
    }

    /// The next thing that the time owed pays for. `keys` are those that are down now.
    pub(super) fn next_beat(&mut self, run: &Run, now: &Moment, wall_s: f32, keys: Keys) -> Option<Beat> {
        let direction = self.direction?;
        let cursor = now.frame;
        let held = self.tapped;
        let is_new = direction == Direction::Forwards && (cursor == run.last() || held != Keys::NONE);
        if is_new && self.uses_real_time && self.looped.is_none() {
            self.forgive_the_time_owed();
            self.tapped = Keys::NONE;
            return Some(Beat::RealTime(Input { dt: (wall_s * self.speed).max(1e-6), keys: held }));
        }

        let dt = match direction {
            _ if is_new => now.world.settings.frame_time(),
            Direction::Forwards => run.input(cursor + 1).dt.min(1.0),
            Direction::Backwards => run.input(cursor).dt.min(1.0),
        };
        if self.owed_s < dt {
            return None;
        }
        self.owed_s -= dt;
        // A key that is still down shows up again in the next tick, or in this one's next frame.
        self.tapped = if self.owed_s >= dt { keys } else { Keys::NONE };

        match (direction, self.looped) {
            (Direction::Forwards, Some((first, last)))
                if held == Keys::NONE && !(first..last).contains(&cursor) =>
            {
                Some(Beat::Seek(first))
            }
            (Direction::Forwards, _) => Some(Beat::Advance(held)),
            (Direction::Backwards, Some((first, last))) if !(first + 1..=last).contains(&cursor) => {
                Some(Beat::Seek(last))
            }
            (Direction::Backwards, _) if cursor > 0 => Some(Beat::Seek(cursor - 1)),
            (Direction::Backwards, _) => {
                self.pause();
                None
            }
        }
    }
}
