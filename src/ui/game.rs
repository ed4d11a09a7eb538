//! The user's own game in the window: what was typed to start it, and what has been learnt of it.

use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::{Diagnostic, Result};
use crate::finding::Finding;
use crate::level::{Level, Measured};
use crate::lint::mismatches;
use crate::project::GameRequest;
use crate::session::Session;
use crate::source::Entrance;
use crate::source::Source;
use crate::source::game::LinkedGame;
use crate::task::{Job, Progress};

/// It is never stored, so each sitting begins with no game.
pub(super) struct OwnGame {
    pub request: GameRequest,
    starting: Option<(Job<RunningGame>, Sequel)>,
    /// While it is started again, and if that fails, this is still the last that did start.
    pub running: Option<RunningGame>,
}

/// What a game is started for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sequel {
    MeasureAndReplay,
    /// The user waits to see what their edit has done.
    Replay,
    /// From after this frame, or with none, from its beginning.
    Record(Option<usize>),
}

pub(super) struct RunningGame {
    /// In the game's world.
    pub level: Arc<Level>,
    pub linked: Arc<LinkedGame>,
    pub measured: Option<Measured>,
    pub warning: Option<Diagnostic>,
    /// Where that world is not the files'.
    pub differences: Vec<Finding>,
    /// The errors that it raises with no key pressed.
    pub errors: Vec<Finding>,
}

impl OwnGame {
    /// Starts it afresh, so that the user's latest code and scenes are played.
    pub(super) fn start(
        request: GameRequest,
        entrance: Entrance,
        sequel: Sequel,
        session: &Session,
        running: Option<RunningGame>,
    ) -> Self {
        let own = GameRequest::new(request.command.clone(), request.patience, entrance);
        let is_anew = sequel == Sequel::Record(None);
        let level = if is_anew { session.level().drawn() } else { session.level() }.clone();
        let given = session.now().overrides.clone();
        let take = session.take();
        let is_tuned = !session.tuning_at(usize::MAX).is_empty();
        // A menu has no player to tell of them.
        let known = if is_anew && is_tuned { session.source().tunables().to_vec() } else { Vec::new() };
        let job = Job::spawn(move |progress| {
            let started = own.start(&level, &given, progress)?;
            let is_by_hand = own.entrance.is_by_hand;
            if is_anew {
                started.linked.game.know_of(&known);
            } else {
                started.get_ready_to_tune(&take, progress)?;
            }
            // It can take a minute, and only a Godot level keeps the result.
            let needs_measuring = !level.file.is_a_game || started.linked.game.first_facts.is_none();
            let measurement = match sequel {
                _ if is_by_hand => None,
                Sequel::MeasureAndReplay if needs_measuring => Some(started.measurement(progress)?),
                _ => started.earlier_measurement(),
            };
            Ok(RunningGame {
                linked: measurement.as_ref().map_or(&started.linked, |own| &own.linked).clone(),
                warning: measurement.as_ref().and_then(|own| own.warnings.first().cloned()),
                measured: measurement.map(|own| own.measured),
                differences: if is_by_hand { Vec::new() } else { mismatches(&started.level) },
                errors: started.linked.script_errors().map(Finding::from).collect(),
                level: started.level,
            })
        });
        Self { request, starting: Some((job, sequel)), running }
    }

    /// `Some` until it can be played.
    pub(super) fn progress(&self) -> Option<&Progress> {
        self.starting.as_ref().map(|(job, _)| job.progress())
    }

    pub(super) fn is_busy(&self) -> bool {
        self.starting.is_some()
    }

    /// Gives what to play in, once, when the game has started.
    pub(super) fn poll(&mut self) -> Option<Result<(Source, Sequel)>> {
        let result = self.starting.as_ref()?.0.wait(Duration::ZERO)?;
        let (_, sequel) = self.starting.take()?;
        Some(result.map(|started| {
            let running = self.running.insert(started);
            (Source::game(&running.level, &running.linked), sequel)
        }))
    }
}
