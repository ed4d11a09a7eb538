//! The glitches at the cursor. Explaining one takes replays from the start, so it waits for a pause and is done in the background.

use std::time::Duration;

use crate::judge::Diagnosis;
use crate::judge::Episode;
use crate::session::Session;
use crate::task::{Derived, Progress};

#[derive(Default)]
pub(super) struct Diagnoses {
    episodes: Vec<Episode>,
    revision: u64,
    explained: Derived<(u64, Vec<Episode>), Vec<Diagnosis>>,
}

impl Diagnoses {
    pub(super) fn refresh(&mut self, session: &Session) {
        let is_paused = !session.playback.is_playing() && session.replay_progress().is_none();
        let is_here =
            |episode: &&Episode| is_paused && (episode.first..=episode.last).contains(&session.cursor());
        self.episodes = session.episodes().iter().filter(is_here).copied().collect();
        self.revision = session.revision();

        // Such work cannot be stopped, so a scrub across many glitches must not start it for each.
        self.explained.poll(Duration::ZERO);
        let key = (self.revision, self.episodes.clone());
        if self.is_busy() || self.episodes.is_empty() || self.explained.key() == Some(&key) {
            return;
        }
        self.explained.ask(key, |(_, episodes)| {
            let episodes = episodes.clone();
            let diagnose = session.diagnoser();
            move |_: &Progress| Ok(episodes.iter().map(diagnose).collect())
        });
        self.explained.poll(session.patience);
    }

    pub(super) fn is_busy(&self) -> bool {
        self.explained.progress().is_some()
    }

    /// Each with its diagnosis, once that is ready.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Episode, Option<&Diagnosis>)> {
        let is_current = |(revision, episodes): &(u64, Vec<Episode>)| {
            *revision == self.revision && *episodes == self.episodes
        };
        let ready = if !self.is_busy() && self.explained.key().is_some_and(is_current) {
            self.explained.value()
        } else {
            None
        };
        self.episodes.iter().enumerate().map(move |(index, episode)| (episode, ready.map(|all| &all[index])))
    }
}
