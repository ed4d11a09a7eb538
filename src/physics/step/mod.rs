//! One frame, from the delta-time cap to the pairs. The engine only moves the bodies.

mod mechanisms;

use enumset::EnumSet;
use glam::Vec2;

use super::settings::{DtPolicy, KeysAct};
use super::world::teleport;
use super::{
    Body, Happening, Input, Keys, Kind, Motion, Operation, Settings, Sink, Support, Surroundings,
    VerticalMove, World, assists, controller,
};

/// Beyond this a frame's substeps grow longer than the cap, so that no frame time can hang a step.
const MOST_SUBSTEPS: f32 = 1000.0;

/// Moves the bodies through one step or substep, adding a [`Motion`] for each.
pub(crate) trait Mover {
    type Error;

    fn advance(
        &mut self,
        bodies: &mut [Body],
        around: Surroundings<'_>,
        dt: f32,
        motions: &mut Vec<Motion>,
        sink: &mut impl Sink,
    ) -> Result<(), Self::Error>;

    /// For an engine with kinematic platforms: the speed at which the body's ground takes it along in the coming step.
    fn carry_at(&mut self, _body: usize, _velocity: Vec2) {}

    /// The controller has just run, on a body that had this velocity.
    #[inline(always)]
    fn after_control(&mut self, _body: &mut Body, _before: Vec2, _made: VerticalMove, _settings: &Settings) {}
}

impl World {
    /// What the controller does as the frame begins, with nothing moved.
    pub(crate) fn control_only(&mut self, input: Input) -> Vec<(usize, Operation)> {
        struct Halt;
        impl Mover for Halt {
            type Error = ();

            fn advance(
                &mut self,
                _: &mut [Body],
                _: Surroundings<'_>,
                _: f32,
                _: &mut Vec<Motion>,
                _: &mut impl Sink,
            ) -> Result<(), ()> {
                Err(())
            }
        }

        // Otherwise the halt would come before the controller.
        self.settings.keys_act = KeysAct::SameFrame;
        let mut operations = Vec::new();
        let _halted = self.step_with(&mut Halt, input.dt, |_| input.keys, &mut operations);
        operations
    }

    pub(crate) fn step_with<M: Mover>(
        &mut self,
        mover: &mut M,
        dt: f32,
        keys_of: impl Fn(usize) -> Keys,
        sink: &mut impl Sink,
    ) -> Result<(), M::Error> {
        if self.terrain.has_mechanisms() {
            return self.step_among_mechanisms(mover, dt, keys_of, sink);
        }
        let around = Surroundings {
            terrain: &self.terrain,
            layers_off: &self.layers_off,
            settings: &self.settings,
            contact_model: self.contact_model,
            state: &self.state,
        };
        let (substeps, dt) = substeps(dt, around.settings);
        let shapes_flight = assists::shapes_flight(around.settings);
        self.motions.clear();
        if substeps == 0 {
            for body in &mut self.bodies {
                body.happenings = Happening::Skipped.into();
            }
        }
        let controls_first = around.settings.keys_act == KeysAct::SameFrame;
        let steering = Steering { around, dt, shapes_flight };
        let bottom = around.terrain.bottom;
        let has_dangers_inside = around.terrain.rooms.is_some() || around.terrain.kinds.has(Kind::Hazard);
        for substep in 0..substeps {
            for (index, body) in self.bodies.iter_mut().enumerate() {
                if substep == 0 {
                    body.happenings = EnumSet::empty();
                }
                if controls_first && body.is_moved() && body.is_controlled {
                    steering.apply(index, body, keys_of(index), mover, sink);
                }
            }
            mover.advance(&mut self.bodies, around, dt, &mut self.motions, sink)?;
            for (index, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| body.is_moved()) {
                body.gravity_share = 1.0;
                if !controls_first && body.is_controlled {
                    steering.apply_for_the_next_step(index, body, keys_of(index), mover, sink);
                }
                if body.position.y > bottom || has_dangers_inside {
                    meet_dangers(body, &around);
                }
                if substep + 1 == substeps {
                    body.force = Vec2::ZERO;
                }
            }
        }
        self.forget_pairs();
        Ok(())
    }
}

/// What the controller needs for one step.
struct Steering<'a> {
    around: Surroundings<'a>,
    dt: f32,
    shapes_flight: bool,
}

impl Steering<'_> {
    #[inline(always)]
    fn apply(
        &self,
        index: usize,
        body: &mut Body,
        keys: Keys,
        mover: &mut impl Mover,
        sink: &mut impl Sink,
    ) -> VerticalMove {
        let before = body.velocity;
        let vertical_move = controller::control(body, keys, self.dt, self.shapes_flight, &self.around);
        mover.after_control(body, before, vertical_move, self.around.settings);
        sink.note(index, || Operation::Controlled { keys, vertical_move, before, after: body.velocity });
        vertical_move
    }

    #[inline(never)]
    fn apply_for_the_next_step(
        &self,
        index: usize,
        body: &mut Body,
        keys: Keys,
        mover: &mut impl Mover,
        sink: &mut impl Sink,
    ) {
        if self.apply(index, body, keys, mover, sink) == VerticalMove::Jump {
            body.support = Support::None;
        }
    }
}

/// How many steps a frame of this length becomes, and how long each is.
pub(crate) fn substeps(dt: f32, settings: &Settings) -> (u32, f32) {
    match settings.dt_policy {
        _ if dt <= 0.0 || !dt.is_finite() => (0, 0.0),
        _ if dt <= settings.dt_cap => (1, dt),
        DtPolicy::Skip => (0, 0.0),
        DtPolicy::Clamp => (1, settings.dt_cap),
        DtPolicy::Substep => {
            let count = (dt / settings.dt_cap).ceil().clamp(2.0, MOST_SUBSTEPS);
            (count as u32, dt / count)
        }
    }
}

#[inline]
pub(crate) fn limit_speed(index: usize, body: &mut Body, settings: &Settings, sink: &mut impl Sink) {
    let before = body.velocity;
    let limit = Vec2::splat(settings.max_speed);
    if before.x.abs() <= limit.x && before.y.abs() <= limit.y {
        return;
    }
    body.velocity = before.max(-limit).min(limit);
    if body.is_sprung && before.y < 0.0 {
        body.velocity.y = before.y;
    }
    if body.velocity != before {
        body.happenings.insert(Happening::SpeedLimited);
        sink.note(index, || Operation::Limited { before, after: body.velocity });
    }
}

#[inline]
pub(crate) fn set_support(body: &mut Body, support: Support) {
    if support != Support::None && !body.is_grounded() {
        body.happenings.insert(Happening::Landed);
    }
    body.support = support;
}

#[inline(never)]
fn meet_dangers(body: &mut Body, &around: &Surroundings<'_>) {
    let danger = if body.happened(Happening::Crushed) && !body.happened(Happening::Respawned) {
        Happening::Crushed
    } else if around.terrain.has_lost(&body.bounds()) {
        Happening::FellOut
    } else if around.touches_hazard(&body.bounds()) {
        Happening::TouchedHazard
    } else {
        return;
    };
    body.happenings.insert(danger);
    if around.settings.respawn {
        body.happenings.insert(Happening::Respawned);
        teleport(body, body.start, Vec2::ZERO, around);
    }
}
