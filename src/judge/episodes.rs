//! The glitches of a run, kept up to date as it grows and is cut.

use glam::Vec2;

use super::{Glitch, Judge};
use crate::physics::GlitchKind;
use crate::sim::Run;

/// The same glitch coming back within this many frames is one episode.
pub(crate) const EPISODE_GAP: usize = 8;

/// One glitch, over the frames that it lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Episode {
    pub first: usize,
    pub last: usize,
    /// As it was on the first frame.
    pub glitch: Glitch,
    /// Where the body was after the last.
    ended_at: Vec2,
}

impl Episode {
    fn goes_on_with(&self, glitch: &Glitch, frame: usize) -> bool {
        // A body that has come free and is inside something else has had a second accident.
        let is_an_accident = matches!(glitch.kind, GlitchKind::Embed | GlitchKind::Tunnel | GlitchKind::Pop);
        let apart = (glitch.motion.to - self.ended_at).abs();
        let is_along_one_face = apart.min_element() <= 1.0 && apart.cmplt(2.0 * glitch.motion.size).all();
        let is_in_one_place = is_along_one_face || apart.cmplt(glitch.motion.size / 2.0).all();
        let gap = if is_an_accident && !is_in_one_place { 1 } else { EPISODE_GAP };
        frame <= self.last + gap
    }
}

pub(crate) struct GlitchLog {
    /// In order of first frame.
    episodes: Vec<Episode>,
    judge: Judge,
    judged_to: usize,
}

impl GlitchLog {
    pub(crate) fn of(run: &Run) -> Self {
        let mut log = Self { episodes: Vec::new(), judge: Judge::of(run.source()), judged_to: 0 };
        log.catch_up(run);
        log
    }

    pub(crate) fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    pub(crate) fn catch_up(&mut self, run: &Run) {
        for frame in self.judged_to + 1..=run.last() {
            for glitch in run.read_frame(frame, |frame| self.judge.glitches_in(frame)) {
                let is_same = |episode: &&mut Episode| {
                    (episode.glitch.kind, episode.glitch.motion.body) == (glitch.kind, glitch.motion.body)
                };
                let latest = self.episodes.iter_mut().rev().take(64).find(is_same);
                let ended_at = glitch.motion.to;
                match latest.filter(|episode| episode.goes_on_with(&glitch, frame)) {
                    Some(episode) => *episode = Episode { last: frame, ended_at, ..*episode },
                    None => self.episodes.push(Episode { first: frame, last: frame, glitch, ended_at }),
                }
            }
        }
        self.judged_to = run.last();
    }

    /// Judges again whatever follows this frame.
    pub(crate) fn redo_after(&mut self, run: &Run, frame: usize) {
        let mut frame = frame.min(self.judged_to).min(run.last());
        // An episode that spans the cut is judged again from its start.
        while let Some(cut) =
            self.episodes.iter().find(|episode| episode.first <= frame && frame < episode.last)
        {
            frame = cut.first - 1;
        }
        self.episodes.retain(|episode| episode.first <= frame);
        self.judge = Judge::of(run.source());
        for earlier in frame.saturating_sub(Judge::WARM_UP_FRAMES) + 1..=frame {
            run.read_frame(earlier, |frame| self.judge.glitches_in(frame));
        }
        self.judged_to = frame;
        self.catch_up(run);
    }
}
