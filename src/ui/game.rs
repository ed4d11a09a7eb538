//! The user's own game in the window: what was typed to start it, and what has been learnt of it.

use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::Result;
use crate::fit::game::{LevelSurvey, Measurement, measure, survey};
use crate::level::{Level, LinkedGame};
use crate::physics::settings::Overrides;
use crate::project::GameRequest;
use crate::task::{Derived, Job, Progress};

/// It is never stored, so each sitting begins with no game.
pub(super) struct OwnGame {
    pub request: GameRequest,
    starting: Option<Job<Measurement>>,
    pub measurement: Option<Measurement>,
    /// Of the level at this address in memory.
    pub surveyed: Derived<usize, LevelSurvey>,
}

impl OwnGame {
    /// Starts it afresh, so that the user's latest code and scenes are played.
    pub(super) fn start(request: &GameRequest, level: Arc<Level>, given: Overrides) -> Self {
        let request = GameRequest::new(request.command.clone(), request.patience);
        let own = request.clone();
        let starting = Job::spawn(move |progress| measure(&own.link(&level, &given, progress)?, progress));
        Self { request, starting: Some(starting), measurement: None, surveyed: Derived::default() }
    }

    /// `Some` until it can be played.
    pub(super) fn progress(&self) -> Option<&Progress> {
        self.starting.as_ref().map(Job::progress)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.starting.is_some() || self.surveyed.progress().is_some()
    }

    /// Gives the level to play on, once, when the game has started.
    pub(super) fn poll(&mut self, level: &Arc<Level>) -> Result<Option<Arc<Level>>> {
        if let Some(linked) = level.game.as_ref().filter(|_| self.starting.is_none()) {
            let linked = linked.clone();
            self.surveyed
                .ask(Arc::as_ptr(level).addr(), |_| move |progress: &Progress| survey(&linked, progress));
            self.surveyed.poll(Duration::ZERO);
        }
        let Some(result) = self.starting.as_ref().and_then(|job| job.wait(Duration::ZERO)) else {
            return Ok(None);
        };
        self.starting = None;
        let measured = self.measurement.insert(result?);
        // The rules may have been edited meanwhile.
        let linked =
            measured.level.game.clone().map(|linked| LinkedGame { plain: level.without_game(), ..linked });
        Ok(linked.map(|linked| Arc::new(linked.level())))
    }
}
