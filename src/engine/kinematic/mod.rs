//! What the models of other people's engines share. Each moves one body at a time, and keeps all its state in that body.

mod blocks;
mod phases;
mod step;

use std::cell::RefCell;
use std::convert::Infallible;
use std::marker::PhantomData;
use std::rc::Rc;

use glam::Vec2;

pub(super) use blocks::{Block, box_shape_of, find_blocks, remark_on_boxes};
pub(super) use step::{BodyStep, Outcome, WideState};

use super::cache::Cache;
use super::interface::{Engine, Profile, Props, SearchCosts, SharedStepper, Stepper};
use super::phase::{BodyFrame, Phase};
use super::plan::{Plan, Remark};
use crate::diagnostic::{Diagnostic, Result};
use crate::physics::carry::{Carry, as_typed, low_bits};
use crate::physics::settings::{GravityActs, key};
use crate::physics::{
    Body, ContactModel, GlitchKind, Happening, Input, Motion, Mover, Operation, Piece, Settings, Sink,
    Surroundings, Terrain, VerticalMove, World,
};

pub(super) trait Model: Sized + 'static {
    const PROFILE: &'static Profile;
    const CONTACT_MODEL: &'static ContactModel;
    /// The switches that could mend a glitch.
    const CURES: &'static [(&'static str, &'static str)];
    const MOST_STATES: usize = 2_000_000;

    fn new(cache: &Cache) -> Result<Self>;

    fn remark_on(piece: &Piece) -> Option<Diagnostic>;

    fn measured_cures(
        _kind: GlitchKind,
        _motion: &Motion,
        _dt: f32,
        _settings: &Settings,
    ) -> Vec<(&'static str, f32)> {
        Vec::new()
    }

    /// What the cure with this key shows the cause to be, where the step itself noted no fault.
    fn cause(cure_key: &str, motion: &Motion, settings: &Settings) -> Option<String>;

    fn search_key(_body: &Body) -> bool {
        false
    }

    /// Adds gravity, and moves the body.
    fn move_body(&mut self, step: &mut BodyStep<'_, impl Sink>) -> Outcome;
}

pub(super) struct ModelledEngine<M>(PhantomData<fn() -> M>);

impl<M> ModelledEngine<M> {
    pub(super) const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<M: Model> Engine for ModelledEngine<M> {
    fn profile(&self) -> &'static Profile {
        M::PROFILE
    }

    fn contact_model(&self) -> &'static ContactModel {
        M::CONTACT_MODEL
    }

    /// Only the user knows that their game is made with it.
    fn suits(&self, _: &Terrain) -> bool {
        false
    }

    fn remarks(&self, terrain: &Terrain, _: &Settings, _: &Cache) -> Result<Vec<Remark>> {
        Ok(Remark::on_each_piece(terrain, M::remark_on))
    }

    fn start(&self, _: &World, cache: &Cache, _: Props) -> Result<SharedStepper> {
        Ok(Rc::new(RefCell::new(ModelMover(M::new(cache)?))))
    }

    fn search_key(&self, body: &Body, settings: &Settings) -> u16 {
        (body.assists.phase(settings) & 0x3ff) << 1 | u16::from(M::search_key(body))
    }

    fn search_costs(&self, _: Option<&Plan>) -> SearchCosts {
        SearchCosts {
            most_states: M::MOST_STATES,
            trials_per_spot: 60,
            most_trials: 100_000,
            most_replays: 1000,
            batch_size: 48,
        }
    }

    fn operations(&self, mut before: World, input: Input) -> Vec<(usize, Operation)> {
        let mut operations = Vec::new();
        if let Ok(model) = M::new(&Cache::default()) {
            let Ok(()) = before.step_with(&mut ModelMover(model), input.dt, |_| input.keys, &mut operations);
        }
        operations
    }

    fn phases(&self, frame: &BodyFrame<'_>) -> Vec<Phase> {
        phases::phases(frame)
    }

    fn cures(&self, _: GlitchKind) -> &'static [(&'static str, &'static str)] {
        M::CURES
    }

    /// After the engine's own come shorter steps.
    fn measured_cures(
        &self,
        kind: GlitchKind,
        motion: &Motion,
        dt: f32,
        settings: &Settings,
    ) -> Vec<(&'static str, f32)> {
        let mut cures = M::measured_cures(kind, motion, dt, settings);
        // A little over, so that rounding cannot make it one step more.
        cures.extend([2.0, 4.0, 8.0].map(|steps| (key::dt_cap, (dt / steps * 1e6).ceil() / 1e6)));
        cures
    }

    fn cause(&self, cure_key: &str, motion: &Motion, _: f32, settings: &Settings) -> Option<String> {
        M::cause(cure_key, motion, settings)
    }
}

struct ModelMover<M>(M);

impl<M: Model> Mover for ModelMover<M> {
    type Error = Infallible;

    fn advance(
        &mut self,
        bodies: &mut [Body],
        around: Surroundings<'_>,
        dt: f32,
        motions: &mut Vec<Motion>,
        sink: &mut impl Sink,
    ) -> Result<(), Infallible> {
        for (index, body) in bodies.iter_mut().enumerate().filter(|(_, body)| body.is_moved()) {
            let from = body.position;
            let passes_one_ways = body.passes_one_ways();
            let mut step = BodyStep { index, body, around, dt, sink };
            let outcome = self.0.move_body(&mut step);
            step.finish(&outcome);
            motions.push(Motion {
                body: index as u32,
                from,
                size: body.collider.size(),
                intended: outcome.intended,
                to: body.position,
                fall_after_a_stop: 0.0,
                was_pushed: outcome.was_pushed,
                passes_one_ways,
            });
        }
        Ok(())
    }

    fn after_control(&mut self, body: &mut Body, before: Vec2, made: VerticalMove, settings: &Settings) {
        // Braking to a stop from the left would otherwise leave −0.
        body.velocity.x += 0.0;
        // Gravity that comes before the keys is lost to a jump, and shares in a cut.
        if settings.gravity_acts != GravityActs::Always {
            if made == VerticalMove::Jump {
                body.gravity_share = 0.0;
            } else if body.happened(Happening::JumpCut) && body.velocity.y != before.y {
                body.gravity_share *= settings.jump_cut;
            }
        }
        if let Carry::LowBits { velocity, .. } = &mut body.carry {
            for axis in (0..2).filter(|axis| body.velocity[*axis] != before[*axis]) {
                velocity[axis] = low_bits(as_typed(body.velocity[axis]));
            }
        }
    }
}

impl<M: Model> Stepper for ModelMover<M> {
    fn step(&mut self, world: &mut World, input: Input) -> Result<()> {
        let Ok(()) = world.step_with(self, input.dt, |_| input.keys, &mut ());
        Ok(())
    }
}
