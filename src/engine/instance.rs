//! A world and the engine that runs it. Every frame in the program is stepped here, and every rewind made here.

use std::any::Any;
use std::sync::Arc;

use super::cache::Cache;
use super::interface::{ComingRun, Props, SharedStepper};
use crate::diagnostic::Result;
use crate::physics::settings::Solver;
use crate::physics::{Body, Input, LevelState, World};

pub(crate) struct Instance {
    pub world: World,
    cache: Arc<Cache>,
    props: Props,
    /// Started when first needed, and again whenever it no longer fits the world.
    running: Option<Running>,
}

#[derive(Clone)]
struct Running {
    stepper: SharedStepper,
    solver: Solver,
    frames: usize,
}

impl Running {
    #[cold]
    fn start(world: &World, cache: &Cache, props: Props) -> Result<Self> {
        let solver = world.settings.solver;
        let stepper = super::of(solver).start(world, cache, props)?;
        Ok(Self { stepper, solver, frames: 0 })
    }
}

/// A point that an instance can go back to exactly.
pub(crate) struct Snapshot {
    world: World,
    hidden: Option<(Running, Box<dyn Any>)>,
}

impl Instance {
    /// `cache` is that of the world's terrain.
    pub(crate) fn new(world: World, cache: Arc<Cache>) -> Self {
        Self { world, cache, props: Props::Free, running: None }
    }

    /// For a search or a measurement, which puts the player from state to state. Props stay where the world has them.
    pub(crate) fn for_trials(world: World, cache: Arc<Cache>) -> Result<Self> {
        let mut instance = Self { world, cache, props: Props::Held, running: None };
        instance.running = Some(Running::start(&instance.world, &instance.cache, Props::Held)?);
        Ok(instance)
    }

    pub(crate) fn player(&self) -> &Body {
        &self.world.bodies[0]
    }

    /// Hidden state is not put back, so what is found from here must be confirmed by a replay from the start.
    pub(crate) fn put_player(&mut self, player: Body, state: LevelState) {
        self.world.state = state;
        self.world.bodies[0] = player;
        if let Some(running) = &self.running {
            running.stepper.borrow_mut().player_was_replaced(&player);
        }
    }

    /// Runs one frame, and returns the player.
    #[inline(always)]
    pub(crate) fn step(&mut self, input: Input) -> Result<&Body> {
        let fits = |running: &Running| {
            running.solver == self.world.settings.solver && running.stepper.borrow().fits(&self.world)
        };
        let running = match &mut self.running {
            Some(running) if fits(running) => running,
            slot => slot.insert(Running::start(&self.world, &self.cache, self.props)?),
        };
        running.frames += 1;
        let outcome = running.stepper.borrow_mut().step(&mut self.world, input);
        if let Err(error) = outcome {
            self.reset();
            return Err(error);
        }
        Ok(self.player())
    }

    /// Says which inputs will be stepped next. It changes no result.
    pub(crate) fn foresee(&mut self, inputs: &[(usize, Input)]) {
        if let Some(stepper) = self.outside_stepper() {
            stepper.borrow_mut().foresee(inputs);
        }
    }

    /// Says which runs will be played next, each after [`Self::put_player`]. It changes no result.
    pub(crate) fn foresee_runs(&mut self, runs: &[ComingRun<'_>]) {
        if let Some(stepper) = self.outside_stepper() {
            stepper.borrow_mut().foresee_runs(runs);
        }
    }

    fn outside_stepper(&mut self) -> Option<&SharedStepper> {
        if !super::of(self.world.settings.solver).profile().runs_outside {
            return None;
        }
        if self.running.is_none() {
            // The first step reports an engine that cannot start.
            self.running = Running::start(&self.world, &self.cache, self.props).ok();
        }
        self.running.as_ref().map(|running| &running.stepper)
    }

    /// Forgets all hidden state. The next frame follows from the world alone.
    pub(crate) fn reset(&mut self) {
        self.running = None;
    }

    /// How many frames the hidden state goes back; `None` if there is none.
    pub(crate) fn hidden_frames(&self) -> Option<usize> {
        let running = self.running.as_ref()?;
        super::of(running.solver).profile().has_hidden_state.then_some(running.frames)
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot> {
        let hidden = match &self.running {
            Some(running) => Some((running.clone(), running.stepper.borrow().save()?)),
            None => None,
        };
        Ok(Snapshot { world: self.world.clone(), hidden })
    }

    /// About how much memory a snapshot takes.
    pub(crate) fn snapshot_kb(&self) -> usize {
        self.running.as_ref().map_or(1, |running| running.stepper.borrow().saved_kb())
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.world.clone_from(&snapshot.world);
        self.running = None;
        if let Some((running, saved)) = &snapshot.hidden {
            running.stepper.borrow_mut().load(saved.as_ref())?;
            self.running = Some(running.clone());
        }
        Ok(())
    }
}
