//! The user's own game in the window: what was typed to start it, and what has been learnt of it.

use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::Result;
use crate::finding::Finding;
use crate::fit::game::Measurement;
use crate::level::Level;
use crate::lint::mismatches;
use crate::physics::settings::Overrides;
use crate::project::GameRequest;
use crate::source::Source;
use crate::task::{Job, Progress};

/// It is never stored, so each sitting begins with no game.
pub(super) struct OwnGame {
    pub request: GameRequest,
    starting: Option<Job<RunningGame>>,
    pub running: Option<RunningGame>,
}

pub(super) struct RunningGame {
    /// In the game's world.
    pub level: Arc<Level>,
    pub measurement: Measurement,
    /// Where that world is not the files'.
    pub differences: Vec<Finding>,
    /// The errors that it raises with no key pressed.
    pub errors: Vec<Finding>,
}

impl OwnGame {
    /// Starts it afresh, so that the user's latest code and scenes are played.
    pub(super) fn start(request: &GameRequest, level: Arc<Level>, given: Overrides) -> Self {
        let request = GameRequest::new(request.command.clone(), request.patience, request.entrance.clone());
        let own = request.clone();
        let starting = Job::spawn(move |progress| {
            let started = own.start(&level, &given, progress)?;
            Ok(RunningGame {
                measurement: started.measurement(progress)?,
                differences: mismatches(&started.level),
                errors: started.linked.script_errors().map(Finding::from).collect(),
                level: started.level,
            })
        });
        Self { request, starting: Some(starting), running: None }
    }

    /// `Some` until it can be played.
    pub(super) fn progress(&self) -> Option<&Progress> {
        self.starting.as_ref().map(Job::progress)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.starting.is_some()
    }

    /// Gives what to play in, once, when the game has started.
    pub(super) fn poll(&mut self) -> Result<Option<Source>> {
        let Some(result) = self.starting.as_ref().and_then(|job| job.wait(Duration::ZERO)) else {
            return Ok(None);
        };
        self.starting = None;
        let running = self.running.insert(result?);
        Ok(Some(Source::game(&running.level, &running.measurement.linked)))
    }
}
