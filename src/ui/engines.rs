//! The engines as a game developer would choose among them.

use crate::engine;
use crate::level::Level;
use crate::physics::settings::{Group, Overrides, Preset, Setting, Solver, Value, key};
use crate::physics::{Choice, Settings};
use crate::session::Command;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct EngineChoice {
    pub label: &'static str,
    pub help: &'static str,
    solver: Solver,
    preset: Option<&'static str>,
}

/// Ours comes in two sorts, which its switches tell apart.
fn own_solver() -> Solver {
    Settings::default().solver
}

impl EngineChoice {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let classic = Self {
            label: "Classic tile solver",
            help: "Hand-written tile collision as tutorials teach it, with its well-known faults.",
            solver: own_solver(),
            preset: None,
        };
        let robust = Self {
            label: "Robust tile solver",
            help: "Hand-written tile collision that moves one axis at a time, and sweeps.",
            solver: own_solver(),
            preset: Some("robust"),
        };
        let of = |solver: &Solver| {
            let preset = Preset::named(solver.word()).ok();
            Self {
                label: engine::of(*solver).profile().label,
                help: preset.map_or("A dynamic body in the real physics engine.", |preset| preset.help),
                solver: *solver,
                preset: preset.map(|preset| preset.name),
            }
        };
        [classic, robust]
            .into_iter()
            .chain(Solver::ALL.iter().filter(|solver| **solver != own_solver()).map(of))
    }

    /// `None` for a tile solver with some of its faults mended.
    pub(super) fn of(settings: &Settings) -> Option<Self> {
        let mut of_its_solver = Self::all().filter(|choice| choice.solver == settings.solver);
        let has_its_switches = |choice: &Self| {
            let own = choice.values().applied_to(*settings);
            engine::switches(own_solver()).all(|switch| switch.get(&own) == switch.get(settings))
        };
        of_its_solver.find(|choice| choice.solver != own_solver() || has_its_switches(choice))
    }

    fn values(self) -> Overrides {
        let mut values = Overrides::default();
        if self.solver == own_solver() {
            for switch in engine::switches(own_solver()).filter(|switch| switch.group == Group::Switches) {
                values.set(switch, Some(switch.get(&Settings::default())));
            }
        }
        if let Some(preset) = self.preset.and_then(|name| Preset::named(name).ok()) {
            values.extend(&preset.overrides());
        }
        values.parse(key::solver, self.solver.word()).expect("a solver's own word names it");
        values
    }

    /// What the last engine brought goes with it. What the user has set since stays.
    pub(super) fn command(self, level: &Level, now: &Settings) -> Command {
        let plain = Settings::scaled(level.scale);
        let brought = Self::of(now).map(Self::values).unwrap_or_default();
        let mut new = Overrides::default();
        for (setting, _) in brought.iter().filter(|(setting, value)| setting.get(now) == *value) {
            new.set(setting, Some(setting.get(&plain)));
        }
        new.extend(&self.values());
        let change = |(setting, value): (&'static Setting, Value)| {
            let is_needed = setting.key == key::solver || value != setting.get(&level.defaults);
            (setting, is_needed.then_some(value))
        };
        Command::Choose { name: format!("Choose {}", self.label), changes: new.iter().map(change).collect() }
    }
}
