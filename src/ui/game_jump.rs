//! The jump designer's work where the game is the engine.

use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::fit::game::JumpTrials;
use crate::jump::JumpFigures;
use crate::physics::Tuning;
use crate::session::{Command, Session};
use crate::sim::Take;
use crate::source::Source;
use crate::task::{Derived, Job, Progress};

#[derive(Default)]
pub(super) struct GameJump {
    trials: Option<(Source, Arc<JumpTrials>)>,
    /// Under the numbers in its files, and under the tuning.
    pub figures: Derived<Tuning, [JumpFigures; 2]>,
    /// A height in pixels and a time to the apex, until the game has given them.
    pub wish: Option<[f32; 2]>,
    designing: Option<Job<Tuning>>,
    pub refusal: Option<Diagnostic>,
}

impl GameJump {
    pub(super) fn progress(&self) -> Option<&Progress> {
        self.designing.as_ref().map(Job::progress)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.designing.is_some() || self.figures.progress().is_some()
    }

    pub(super) fn wish_for(&mut self, wish: [f32; 2]) {
        self.wish = Some(wish);
        self.designing = None;
        self.refusal = None;
    }

    /// Each trial is a run of the game, so nothing is begun during a drag.
    pub(super) fn ask(&mut self, session: &Session) {
        let source = session.source();
        if session.is_behind() || source.tunables().is_empty() {
            return;
        }
        if self.trials.as_ref().is_none_or(|(known, _)| *known != source) {
            let trials = Arc::new(JumpTrials::new(source.clone(), opening_of(session)));
            *self = Self { trials: Some((source, trials)), wish: self.wish, ..Self::default() };
        }
        let Some((_, trials)) = self.trials.clone() else { return };
        let tuning = session.tuning_at(usize::MAX);
        match self.wish {
            Some(_) if self.designing.is_some() => {}
            Some(wish) => {
                self.designing = Some(Job::spawn(move |progress| trials.design(&tuning, wish, progress)))
            }
            None => self.figures.ask(tuning.clone(), |_| {
                move |_: &Progress| Ok([trials.measure(&Tuning::new())?, trials.measure(&tuning)?])
            }),
        }
    }

    /// Gives what to do, once a design has been found.
    pub(super) fn poll(&mut self, from: usize) -> Option<Command> {
        self.figures.poll(Duration::ZERO);
        let outcome = self.designing.as_ref()?.wait(Duration::ZERO)?;
        self.designing = None;
        self.wish = None;
        let changes = outcome.map_err(|refusal| self.refusal = Some(refusal)).ok()?;
        Some(Command::Tune {
            changes: changes.into_iter().map(|(name, value)| (name, Some(value))).collect(),
            from,
        })
    }
}

/// The frames before the game had a player.
fn opening_of(session: &Session) -> Take {
    let run = session.timeline();
    let has_a_player = |frame: &usize| run.facts(*frame).is_none_or(|facts| facts.world.player().is_some());
    Take { start: Default::default(), ..run.take().up_to((0..=run.last()).find(has_a_player).unwrap_or(0)) }
}
