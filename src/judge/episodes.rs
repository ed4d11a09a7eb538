//! The glitches of a run, kept up to date as it grows and is cut.

use super::{Glitch, Judge};
use crate::sim::Run;

/// The same glitch coming back within this many frames is one episode.
const EPISODE_GAP: usize = 8;

/// One glitch, over the frames that it lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Episode {
    pub first: usize,
    pub last: usize,
    /// As it was on the first frame.
    pub glitch: Glitch,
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
            for glitch in self.judge.glitches_in(run.frame(frame)) {
                let is_same = |episode: &&mut Episode| {
                    (episode.glitch.kind, episode.glitch.motion.body) == (glitch.kind, glitch.motion.body)
                };
                match self
                    .episodes
                    .iter_mut()
                    .rev()
                    .take(64)
                    .find(is_same)
                    .filter(|episode| frame <= episode.last + EPISODE_GAP)
                {
                    Some(episode) => episode.last = frame,
                    None => self.episodes.push(Episode { first: frame, last: frame, glitch }),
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
            self.judge.glitches_in(run.frame(earlier));
        }
        self.judged_to = frame;
        self.catch_up(run);
    }
}
