//! The other runs that are shown beside this one: the ghost of the last change, pinned runs, and comparisons.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::frames::{Frames, OldRun};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine;
use crate::engine::switches;
use crate::judge::GlitchLog;
use crate::physics::settings::{Group, Overrides, Preset, SETTINGS, Solver};
use crate::physics::{Choice, Settings};
use crate::sim::{Run, Take, Timeline};
use crate::source::Source;
use crate::task::{Derived, Progress};

pub(crate) const MOST_PINS: usize = 4;

struct Ghost {
    pub run: Arc<Run>,
    pub first_difference: usize,
}

/// A run that is kept as it is.
struct KeptRun {
    /// Which of the four it is, so that its colour stays when another goes.
    pub slot: usize,
    pub label: String,
    pub run: Arc<Run>,
    pub glitches: usize,
}

/// The same keys at the same times under other settings. It follows every change to the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Rates,
    Switches,
    Solvers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CompanionId {
    Ghost,
    /// The simulation of a trace's keys.
    Simulation,
    Pin(usize),
    Compared(usize),
}

pub(crate) struct Companion<'a> {
    pub id: CompanionId,
    pub label: &'a str,
    pub run: &'a Run,
    /// Where that has been counted.
    pub glitches: Option<usize>,
}

impl Comparison {
    fn variants(self) -> Result<Vec<(&'static str, Overrides)>> {
        let parsed = |label, key, value| {
            let mut overrides = Overrides::default();
            overrides.parse(key, value).map(|()| (label, overrides))
        };
        Ok(match self {
            Self::Rates => vec![
                parsed("30 Hz", "rate", "30")?,
                parsed("60 Hz", "rate", "60")?,
                parsed("144 Hz", "rate", "144")?,
            ],
            Self::Solvers => {
                let under =
                    |solver: &Solver| parsed(engine::of(*solver).profile().label, "solver", solver.word());
                Solver::ALL.iter().map(under).collect::<Result<_>>()?
            }
            // The switches alone, since the classic preset would also throw away the user's numbers.
            Self::Switches => {
                let mut classic = parsed("Classic", "solver", "tiles")?;
                let mut robust = parsed("Robust", "solver", "tiles")?;
                for switch in switches(Solver::Tiles).filter(|switch| switch.group == Group::Switches) {
                    classic.1.set(switch, Some(switch.get(&Settings::default())));
                }
                robust.1.extend(&classic.1);
                robust.1.extend(&Preset::named("robust")?.overrides());
                vec![classic, robust]
            }
        })
    }

    fn play(self, model: &Source, take: &Take, progress: &Progress) -> Result<Vec<KeptRun>> {
        let play = |(slot, (label, overrides)): (usize, &(&str, Overrides))| {
            let mut take = take.clone().with(overrides);
            if self == Self::Rates {
                let settings = model.settings_with(&take.overrides);
                take = take.retimed(settings.frame_time(), settings.dt_cap);
            }
            let (timeline, outcome) = Timeline::new(model, &take, progress);
            outcome?;
            let glitches = GlitchLog::of(&timeline).episodes().len();
            Ok(KeptRun { slot, label: (*label).to_owned(), run: Arc::new(timeline.into_run()), glitches })
        };
        self.variants()?.par_iter().enumerate().map(play).collect()
    }
}

/// The first frame of `run` in which the player is not where it is in `other`. Runs at different rates are
/// compared where both end a frame together.
pub(crate) fn first_difference(run: &Run, other: &Run) -> Option<usize> {
    let mut theirs = 0;
    (0..=run.last()).find(|frame| {
        let time_s = run.time_s(*frame);
        while theirs < other.last() && other.time_s(theirs) < time_s - 1e-5 {
            theirs += 1;
        }
        (other.time_s(theirs) - time_s).abs() <= 1e-5
            && run.bodies(*frame)[0].bounds() != other.bodies(theirs)[0].bounds()
    })
}

#[derive(Default)]
pub(super) struct Companions {
    ghost: Option<Ghost>,
    pins: Vec<KeptRun>,
    comparison: Option<Comparison>,
    /// By comparison, revision and length of the run.
    compared: Derived<(Comparison, u64, usize), Vec<KeptRun>>,
}

impl Companions {
    /// Back to front.
    pub(super) fn iter<'a>(&'a self, frames: &'a Frames) -> impl Iterator<Item = Companion<'a>> {
        let pins = self.pins.iter().map(|pin| (CompanionId::Pin(pin.slot), pin));
        let compared =
            self.compared.value().into_iter().flatten().map(|kept| (CompanionId::Compared(kept.slot), kept));
        let counted = |(id, kept): (_, &'a KeptRun)| Companion {
            id,
            label: &kept.label,
            run: &kept.run,
            glitches: Some(kept.glitches),
        };
        let plain = |id, label, run| Companion { id, label, run, glitches: None };
        let ghost =
            self.ghost.as_ref().map(|ghost| plain(CompanionId::Ghost, "Before the change", &*ghost.run));
        let simulation = frames.trace().and_then(|report| report.simulation.as_deref());
        pins.chain(compared)
            .map(counted)
            .chain(ghost)
            .chain(simulation.map(|run| plain(CompanionId::Simulation, "Simulation", run)))
    }

    pub(super) fn first_difference_from_ghost(&self) -> Option<usize> {
        self.ghost.as_ref().map(|ghost| ghost.first_difference)
    }

    pub(super) fn comparison(&self) -> Option<Comparison> {
        self.comparison
    }

    pub(super) fn comparison_fault(&self) -> Option<&Diagnostic> {
        self.compared.error()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.compared.progress().is_some()
    }

    pub(super) fn can_pin(&self, run: &Run) -> bool {
        self.pins.len() < MOST_PINS && run.last() > 0
    }

    pub(super) fn pin(&mut self, frames: &Frames, settings: &Settings) {
        let run = frames.run();
        let free = (0..MOST_PINS).find(|slot| self.pins.iter().all(|pin| pin.slot != *slot));
        let Some(slot) = free.filter(|_| self.can_pin(run)) else { return };

        // Pins are told apart by what was changed since the last, or failing that, from the defaults.
        let before = self
            .pins
            .last()
            .map_or(&run.level().defaults, |pin| pin.run.surroundings(pin.run.last()).settings);
        let changed = SETTINGS.iter().filter(|setting| setting.get(settings) != setting.get(before));
        let changes: Vec<String> = changed
            .take(2)
            .map(|setting| format!("{} {}", setting.label.to_lowercase(), setting.get(settings)))
            .collect();
        let label = match frames.trace() {
            Some(report) => report.trace.name(),
            None if changes.is_empty() => format!("Pin {}", slot + 1),
            None => format!("Pin {}: {}", slot + 1, changes.join(", ")),
        };
        self.pins.push(KeptRun {
            slot,
            label,
            run: Arc::new(run.clone()),
            glitches: frames.episodes().len(),
        });
    }

    pub(super) fn hide(&mut self, id: CompanionId) {
        match id {
            CompanionId::Ghost => self.ghost = None,
            CompanionId::Pin(slot) => self.pins.retain(|pin| pin.slot != slot),
            CompanionId::Compared(_) => self.comparison = None,
            CompanionId::Simulation => {}
        }
    }

    pub(super) fn run_was_replaced(&mut self, old: Run, fate: OldRun, new: &Run) {
        let earlier = match (fate, self.ghost.take()) {
            (OldRun::Dropped, _) => None,
            (OldRun::MidEdit, Some(ghost)) => Some(ghost.run),
            _ => (old.last() > 0).then(|| Arc::new(old)),
        };
        // A ghost that lies exactly under the run would show nothing.
        self.ghost =
            earlier.and_then(|run| Some(Ghost { first_difference: first_difference(new, &run)?, run }));
    }

    pub(super) fn compare(&mut self, comparison: Option<Comparison>) {
        self.comparison = comparison;
        self.compared = Derived::default();
    }

    /// Brings the comparison up to date with the run. It waits while the run is growing or being replayed.
    pub(super) fn update_comparison(&mut self, frames: &Frames, is_growing: bool, patience: Duration) {
        let run = frames.run();
        match self.comparison.filter(|_| frames.trace().is_none()) {
            None => self.compared = Derived::default(),
            Some(_) if is_growing || frames.awaited().is_some() => {}
            Some(comparison) => self.compared.ask((comparison, frames.revision(), run.last()), |_| {
                let (model, take) = run.take().modelled(run.source());
                move |progress: &Progress| comparison.play(&model, &take, progress)
            }),
        }
        self.compared.poll(patience);
    }
}
