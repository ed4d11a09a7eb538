//! The other runs that are shown beside this one: the ghost of the last change, pinned runs, and comparisons.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::frames::{Frames, OldRun};
use crate::diagnostic::{Diagnostic, Result, short};
use crate::engine;
use crate::engine::switches;
use crate::judge::GlitchLog;
use crate::physics::settings::{Group, Overrides, Preset, Solver, key};
use crate::physics::{Choice, Settings};
use crate::sim::{Run, Take, Timeline};
use crate::source::Source;
use crate::task::{Derived, Progress};

pub(crate) const MOST_PINS: usize = 4;

#[derive(Clone)]
pub(super) struct Ghost {
    run: Arc<Run>,
    /// It is the user's own, beside a run of other keys.
    is_set_aside: bool,
}

/// Where the player first is elsewhere in one run than in another, and how far apart they get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Divergence {
    pub frame: usize,
    pub most_px: f32,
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
                parsed("30 Hz", key::rate, "30")?,
                parsed("60 Hz", key::rate, "60")?,
                parsed("144 Hz", key::rate, "144")?,
            ],
            Self::Solvers => {
                let under =
                    |solver: &Solver| parsed(engine::of(*solver).profile().label, key::solver, solver.word());
                Solver::ALL.iter().map(under).collect::<Result<_>>()?
            }
            // The switches alone, since the classic preset would also throw away the user's numbers.
            Self::Switches => {
                let mut classic = parsed("Classic", key::solver, "tiles")?;
                let mut robust = parsed("Robust", key::solver, "tiles")?;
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

impl Divergence {
    /// Runs at different rates are compared where both end a frame together.
    pub(crate) fn of(run: &Run, other: &Run) -> Option<Self> {
        let mut theirs = 0;
        let mut parting: Option<Self> = None;
        for frame in 0..=run.last() {
            let time_s = run.time_s(frame);
            while theirs < other.last() && other.time_s(theirs) < time_s - 1e-5 {
                theirs += 1;
            }
            let [own, other_box] = [run.bodies(frame), other.bodies(theirs)].map(|bodies| bodies[0].bounds());
            if (other.time_s(theirs) - time_s).abs() <= 1e-5 && own != other_box {
                let apart_px = own.min.distance(other_box.min).max(own.max.distance(other_box.max));
                let parting = parting.get_or_insert(Self { frame, most_px: 0.0 });
                parting.most_px = parting.most_px.max(apart_px);
            }
        }
        parting
    }

    /// `Differs from frame 12, by up to 3.5 px`.
    pub(crate) fn in_words(self) -> String {
        let most_px = if self.most_px < 1.0 { self.most_px } else { (self.most_px * 10.0).round() / 10.0 };
        format!("Differs from frame {}, by up to {} px", self.frame, short(most_px))
    }
}

#[derive(Default)]
pub(super) struct Companions {
    ghost: Option<Ghost>,
    /// From the ghost or the simulation.
    parting: Option<Divergence>,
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
        let ghost = self.ghost.as_ref().map(|ghost| {
            plain(
                CompanionId::Ghost,
                if ghost.is_set_aside { "Your run" } else { "Before the change" },
                &*ghost.run,
            )
        });
        let simulation = frames.trace().and_then(|report| report.simulation.as_deref());
        pins.chain(compared)
            .map(counted)
            .chain(ghost)
            .chain(simulation.map(|run| plain(CompanionId::Simulation, "Simulation", run)))
    }

    pub(super) fn parting(&self) -> Option<Divergence> {
        self.parting
    }

    pub(super) fn ghost(&self) -> Option<Ghost> {
        self.ghost.clone()
    }

    pub(super) fn bring_back(&mut self, ghost: Ghost) {
        self.ghost = Some(ghost);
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

    pub(super) fn pin(&mut self, frames: &Frames) {
        let run = frames.run();
        let free = (0..MOST_PINS).find(|slot| self.pins.iter().all(|pin| pin.slot != *slot));
        if !self.can_pin(run) {
            return;
        }
        let Some(slot) = free else { return };
        let label = frames.trace().map_or_else(|| format!("Pin {}", slot + 1), |report| report.trace.name());
        self.pins.push(KeptRun {
            slot,
            label,
            run: Arc::new(run.clone()),
            glitches: frames.episodes().len(),
        });
    }

    pub(super) fn name_pin(&mut self, slot: usize, name: String) {
        if let Some(pin) = self.pins.iter_mut().find(|pin| pin.slot == slot) {
            pin.label = name;
        }
    }

    pub(super) fn pinned(&self, slot: usize) -> Option<(&str, &Run)> {
        self.pins.iter().find(|pin| pin.slot == slot).map(|pin| (pin.label.as_str(), &*pin.run))
    }

    pub(super) fn hide(&mut self, id: CompanionId) {
        match id {
            CompanionId::Ghost if self.ghost.take().is_some() => self.parting = None,
            CompanionId::Pin(slot) => self.pins.retain(|pin| pin.slot != slot),
            CompanionId::Compared(_) => self.comparison = None,
            CompanionId::Ghost | CompanionId::Simulation => {}
        }
    }

    pub(super) fn run_was_replaced(&mut self, old: Run, fate: OldRun, frames: &Frames) {
        let new = frames.run();
        self.ghost = match (fate, self.ghost.take()) {
            (OldRun::Dropped, _) => None,
            (OldRun::BehindTheGhost, ghost) | (OldRun::MidEdit, ghost @ Some(_)) => ghost,
            _ => {
                (old.last() > 0).then(|| Ghost { run: Arc::new(old), is_set_aside: fate == OldRun::SetAside })
            }
        };
        self.parting = self
            .ghost
            .as_ref()
            .filter(|ghost| !ghost.is_set_aside)
            .and_then(|ghost| Divergence::of(new, &ghost.run));
        // A ghost that lies exactly under the run would show nothing.
        self.ghost.take_if(|ghost| !ghost.is_set_aside && self.parting.is_none());
        if let Some(report) = frames.trace() {
            let apart = report.simulation.as_deref().and_then(|simulation| Divergence::of(new, simulation));
            let most_px = apart.map_or(0.0, |parting| parting.most_px);
            self.parting = report.first_difference.map(|frame| Divergence { frame, most_px });
        }
    }

    pub(super) fn compare(&mut self, comparison: Option<Comparison>) {
        self.comparison = comparison;
        self.compared = Derived::default();
    }

    /// Brings the comparison up to date with the run. It waits while the run is growing or being replayed.
    pub(super) fn update_comparison(&mut self, frames: &Frames, is_growing: bool, patience: Duration) {
        let run = frames.run();
        let comparison = if frames.trace().is_some() { None } else { self.comparison };
        match comparison {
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
