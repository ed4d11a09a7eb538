//! The user's own game in the window: what was typed to start it, and what has been learnt of it.

use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::Result;
use crate::fit::game::{LevelSurvey, Measurement, measure, survey};
use crate::level::Level;
use crate::physics::settings::Overrides;
use crate::project::GameRequest;
use crate::source::Source;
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
        let starting =
            Job::spawn(move |progress| measure(&level, &own.link(&level, &given, progress)?, progress));
        Self { request, starting: Some(starting), measurement: None, surveyed: Derived::default() }
    }

    /// `Some` until it can be played.
    pub(super) fn progress(&self) -> Option<&Progress> {
        self.starting.as_ref().map(Job::progress)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.starting.is_some() || self.surveyed.progress().is_some()
    }

    /// Gives what to play in, once, when the game has started.
    pub(super) fn poll(&mut self, level: &Arc<Level>) -> Result<Option<Source>> {
        if let Some(measurement) = &self.measurement {
            self.surveyed.ask(Arc::as_ptr(level).addr(), |_| {
                let level = level.clone();
                let linked = measurement.linked.clone();
                move |progress: &Progress| survey(&level, &linked, progress)
            });
            self.surveyed.poll(Duration::ZERO);
        }
        let Some(result) = self.starting.as_ref().and_then(|job| job.wait(Duration::ZERO)) else {
            return Ok(None);
        };
        self.starting = None;
        let measurement = self.measurement.insert(result?);
        Ok(Some(Source::game(level, &measurement.linked)))
    }
}
