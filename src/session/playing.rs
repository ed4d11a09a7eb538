//! Moving through a run, and playing it on.

use crate::judge::FrameEnd;
use std::time::{Duration, Instant};

use super::Session;
use super::companions::CompanionId;
use super::playback::{Beat, Direction};
use crate::diagnostic::Result;
use crate::physics::{Input, Keys};

const MOST_FRAMES_PER_TICK: usize = 1000;
const HITCH_S: f32 = 0.25;

impl Session {
    pub(super) fn tick(&mut self, wall_s: f32, keys: Keys) -> Result<()> {
        let keys = self.usable(keys);
        if self.playback.awaits_a_key && keys != Keys::NONE {
            self.playback.play(Direction::Forwards);
        }
        if !self.playback.is_playing() {
            return Ok(());
        }
        self.playback.add_time(wall_s, keys);
        let began = Instant::now();
        for _ in 0..MOST_FRAMES_PER_TICK {
            // An engine that cannot keep up plays in slow motion.
            if self.frames.awaits_a_frame() || began.elapsed() > self.patience {
                break;
            }
            match self.playback.next_beat(self.frames.run(), &self.playhead.now, wall_s, keys) {
                Some(Beat::Seek(frame)) => self.seek(frame),
                Some(Beat::Advance(held)) => self.advance(held)?,
                Some(Beat::RealTime(input)) => return self.run_new_frame(input),
                None => return Ok(()),
            }
        }
        self.playback.forgive_the_time_owed();
        Ok(())
    }

    pub(super) fn step(&mut self, keys: Keys) -> Result<()> {
        self.playback.pause();
        self.advance(self.usable(keys))
    }

    /// With the cap raised past it, the hitch shows what the cap was there to prevent.
    pub(super) fn hitch(&mut self, keys: Keys) -> Result<()> {
        self.run_new_frame(Input { dt: HITCH_S, keys })
    }

    /// No key takes control of a game's trace, or of its recorded frames.
    fn usable(&self, keys: Keys) -> Keys {
        if self.takes_no_keys() { Keys::NONE } else { keys }
    }

    fn takes_no_keys(&self) -> bool {
        self.game_trace().is_some() || self.shows_a_recording()
    }

    /// In the past, no keys means watching the recording, and any key takes control.
    fn advance(&mut self, keys: Keys) -> Result<()> {
        if self.cursor() == self.timeline().last() || keys != Keys::NONE {
            return self.run_new_frame(Input { dt: self.now().world.settings.frame_time(), keys });
        }
        self.seek(self.cursor() + 1);
        self.check_breakpoints();
        let is_at_the_end = self.cursor() == self.timeline().last() && self.playback.looped.is_none();
        if is_at_the_end && self.playback.is_playing() {
            self.playback.pause();
        }
        Ok(())
    }

    fn run_new_frame(&mut self, input: Input) -> Result<()> {
        if self.takes_no_keys() {
            self.playback.pause();
            return Ok(());
        }
        // A new frame must go on from the settings and rules that are shown.
        self.await_replay(self.patience)?;
        if self.is_behind() {
            return Ok(());
        }
        let cursor = self.cursor();
        self.companions.hide(CompanionId::Ghost);
        if cursor < self.timeline().last() {
            self.remember("Play on from an earlier frame", None);
            let kept = self.now().overrides.clone();
            self.take_back_settings_other_than(&kept);
            self.frames.truncate(cursor);
        }
        self.playback.looped = None;
        self.origin.is_on_show = false;
        self.origin.has_unsaved_run |= input.keys != Keys::NONE;
        self.frames.push(input)?;
        if self.frames.awaits_a_frame() {
            return self.take_up_a_frame(self.patience);
        }
        self.seek(cursor + 1);
        self.check_breakpoints();
        Ok(())
    }

    /// The cursor goes on to it, unless the user has gone back meanwhile.
    pub(super) fn take_up_a_frame(&mut self, patience: Duration) -> Result<()> {
        let was_at_the_end = self.cursor() == self.timeline().last();
        if self.frames.take_up_a_frame(patience)? && was_at_the_end {
            self.seek(self.cursor() + 1);
            self.check_breakpoints();
        }
        Ok(())
    }

    /// What a breakpoint stopped on may have gone with a change to the run.
    pub(super) fn recheck_the_breakpoint(&mut self) {
        if self.playback.stopped_by.is_some() {
            let can_stop_here = self.cursor() > 0 && self.cursor() <= self.timeline().last();
            let hit = || self.breakpoint_at_the_cursor();
            self.playback.stopped_by = can_stop_here.then(hit).flatten();
        }
    }

    fn breakpoint_at_the_cursor(&self) -> Option<String> {
        let run = self.timeline();
        let frame = self.cursor();
        let facts = [frame - 1, frame].map(|frame| run.facts(frame));
        let end = |frame: usize, facts| FrameEnd { body: run.bodies(frame).get(self.selected_body()), facts };
        let begun = self.episodes().iter().filter(|episode| episode.first == frame);
        let begun: Vec<_> = begun.map(|episode| episode.glitch.kind).collect();
        self.playback.breakpoints.hit(
            end(frame - 1, facts[0].as_deref()),
            end(frame, facts[1].as_deref()),
            &begun,
        )
    }

    fn check_breakpoints(&mut self) {
        let hit = self.breakpoint_at_the_cursor();
        if let Some(reason) = hit
            && self.playback.is_playing()
        {
            self.playback.pause();
            self.playback.stopped_by = Some(reason);
        }
    }
}
