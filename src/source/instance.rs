//! A world and the source that runs it. Every frame in the program is stepped here, and every rewind made here.

use std::any::Any;
use std::sync::Arc;

use super::origin::FrameOrigin;
use super::{GoingBack, Source, model};
use crate::diagnostic::Result;
use crate::engine::{Cache, Props, SharedStepper};
use crate::frame::Frame;
use crate::physics::settings::Solver;
use crate::physics::{Body, Input, Keys, LevelState, PersonsTurn, World};

pub(crate) struct Instance {
    pub world: World,
    origin: Arc<dyn FrameOrigin>,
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
    fn start(origin: &dyn FrameOrigin, world: &World, cache: &Cache, props: Props) -> Result<Self> {
        let solver = world.settings.solver;
        let stepper = origin.start(world, cache, props)?;
        Ok(Self { stepper, solver, frames: 0 })
    }
}

/// A point that an instance can go back to exactly.
pub(crate) struct Snapshot {
    world: World,
    hidden: Option<(Running, Box<dyn Any>)>,
}

impl Instance {
    /// `world` is on the source's level.
    pub(crate) fn new(source: &Source, world: World) -> Self {
        let cache = source.level.engine_cache.clone();
        Self { world, origin: source.origin.clone(), cache, props: Props::Free, running: None }
    }

    /// For a search or a measurement, which puts the player from state to state. Props stay where the world has them.
    pub(crate) fn for_trials(source: &Source, world: World) -> Result<Self> {
        let mut instance = Self { props: Props::Held, ..Self::new(source, world) };
        instance.running =
            Some(Running::start(&*instance.origin, &instance.world, &instance.cache, Props::Held)?);
        Ok(instance)
    }

    /// The same for a world that is of no level, under our own engines.
    pub(crate) fn for_measuring(world: World) -> Self {
        Self { world, origin: model::origin(), cache: Arc::default(), props: Props::Held, running: None }
    }

    pub(crate) fn player(&self) -> &Body {
        &self.world.bodies[0]
    }

    /// The frame that has just been run with these keys.
    pub(crate) fn last_frame(&self, keys: Keys) -> Frame<'_> {
        Frame::last_of(&self.world, keys)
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
            slot => slot.insert(Running::start(&*self.origin, &self.world, &self.cache, self.props)?),
        };
        running.frames += 1;
        let outcome = running.stepper.borrow_mut().step(&mut self.world, input);
        if let Err(error) = outcome {
            self.reset();
            return Err(error);
        }
        Ok(self.player())
    }

    /// See [`Stepper::let_a_person_play`](crate::engine::Stepper::let_a_person_play).
    pub(crate) fn let_a_person_play(&mut self, dt: Option<f32>) -> Result<PersonsTurn> {
        let running = match &mut self.running {
            Some(running) => running,
            slot => slot.insert(Running::start(&*self.origin, &self.world, &self.cache, self.props)?),
        };
        let turn = running.stepper.borrow_mut().let_a_person_play(&mut self.world, dt)?;
        running.frames += usize::from(turn.frame.is_some());
        Ok(turn)
    }

    /// Says which inputs will be stepped next. It changes no result.
    pub(crate) fn foresee(&mut self, inputs: &[(usize, Input)]) {
        if let Some(stepper) = self.outside_stepper() {
            stepper.borrow_mut().foresee(inputs);
        }
    }

    /// See [`Stepper::skim`](crate::engine::Stepper::skim).
    pub(crate) fn skim(&mut self, skims: bool) {
        if let Some(stepper) = self.outside_stepper() {
            stepper.borrow_mut().skim(skims);
        }
    }

    fn outside_stepper(&mut self) -> Option<&SharedStepper> {
        if self.origin.abilities().going_back == GoingBack::Quickly {
            return None;
        }
        if self.running.is_none() {
            // The first step reports a source that cannot start.
            self.running = Running::start(&*self.origin, &self.world, &self.cache, self.props).ok();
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
        let engine = self.origin.engine(&self.world.settings);
        engine.is_none_or(|engine| engine.profile().has_hidden_state).then_some(running.frames)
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
