//! A frame on a level with mechanisms. In each step the platforms move first, then the keys act and the engine moves the
//! bodies, and last come the things that they touch.

use enumset::EnumSet;
use glam::Vec2;

use super::{Mover, Steering, meet_dangers, substeps};
use crate::physics::settings::{Controller, KeepPlatformSpeed, KeysAct};
use crate::physics::world::teleport;
use crate::physics::{
    Body, Happening, Keys, Kinds, PlatformResponse, Ride, Settings, Shift, Sink, Surroundings, World,
    assists, touching,
};

/// A run that starts and stops at once is taken to need one frame at this rate, so that a grip has something to multiply.
const INSTANT_HZ: f32 = 60.0;

impl World {
    #[inline(never)]
    pub(super) fn step_among_mechanisms<M: Mover>(
        &mut self,
        mover: &mut M,
        dt: f32,
        keys_of: impl Fn(usize) -> Keys,
        sink: &mut impl Sink,
    ) -> Result<(), M::Error> {
        let (substeps, dt) = substeps(dt, &self.settings);
        self.motions.clear();
        self.rides.clear();
        for body in &mut self.bodies {
            body.happenings = if substeps == 0 { Happening::Skipped.into() } else { EnumSet::empty() };
        }
        for _ in 0..substeps {
            self.substep(mover, dt, &keys_of, sink)?;
        }
        for body in self.bodies.iter_mut().filter(|body| substeps > 0 && body.is_moved()) {
            body.force = Vec2::ZERO;
        }
        self.forget_pairs();
        Ok(())
    }

    fn substep<M: Mover>(
        &mut self,
        mover: &mut M,
        dt: f32,
        keys_of: &impl Fn(usize) -> Keys,
        sink: &mut impl Sink,
    ) -> Result<(), M::Error> {
        let later = self.state.later_by(dt);
        let before = Surroundings {
            terrain: &self.terrain,
            layers_off: &self.layers_off,
            settings: &self.settings,
            contact_model: self.contact_model,
            state: &self.state,
        };
        let after = Surroundings { state: &later, ..before };
        let shift = Shift { before, after, dt };
        let is_kinematic = self.contact_model.platforms == PlatformResponse::IsKinematic;
        let as_the_engine_begins = if is_kinematic { before } else { after };
        let controls_first = self.settings.keys_act == KeysAct::SameFrame;
        let shapes_flight = assists::shapes_flight(&self.settings);

        let first = self.rides.len();
        for (index, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| body.is_moved()) {
            let mut ride = shift.apply_to(body);
            if is_kinematic {
                mover.carry_at(index, ride.carried / dt);
            }
            if controls_first && body.is_controlled {
                with_grip(body, &ride, as_the_engine_begins, |body, around| {
                    Steering { around, dt, shapes_flight }.apply(index, body, keys_of(index), mover, sink);
                });
            }
            ride.takes_off = body.velocity.y < 0.0 || body.passes_one_ways();
            self.rides.push(ride);
        }

        mover.advance(&mut self.bodies, as_the_engine_begins, dt, &mut self.motions, sink)?;

        let mut ring = later.keys;
        for (motion, ride) in self.motions[first..].iter_mut().zip(&self.rides[first..]) {
            let index = motion.body as usize;
            let body = &mut self.bodies[index];
            if is_kinematic {
                motion.from += ride.carried;
            }
            body.gravity_share = 1.0;
            body.is_sprung &= body.velocity.y < 0.0;
            if !body.is_grounded() && !body.is_climbing {
                keep_the_grounds_speed(body, ride, after);
            }
            if after.terrain.kinds.meets(Kinds::ACTS_ON_TOUCH)
                && let Some(corner) = touching::touch(body, keys_of(index), &mut ring, after)
            {
                teleport(body, corner, Vec2::ZERO, after);
                body.happenings.insert(Happening::Teleported);
            }
            if !controls_first && body.is_controlled {
                let was_grounded = body.is_grounded();
                with_grip(body, ride, after, |body, around| {
                    Steering { around, dt, shapes_flight }.apply_for_the_next_step(
                        index,
                        body,
                        keys_of(index),
                        mover,
                        sink,
                    );
                });
                if was_grounded && !body.is_grounded() {
                    keep_the_grounds_speed(body, ride, after);
                }
            }
            meet_dangers(body, &after);
        }
        self.state = later;
        self.state.keys = ring;
        Ok(())
    }
}

/// Runs the controller with its acceleration and braking multiplied by the ground's grip.
fn with_grip(
    body: &mut Body,
    ride: &Ride,
    around: Surroundings<'_>,
    steer: impl FnOnce(&mut Body, Surroundings<'_>),
) {
    let grip = ride.ground.and_then(|ground| around.terrain.piece(ground).mechanism.as_ref()?.grip);
    let Some(grip) = grip else { return steer(body, around) };
    let settings = around.settings;
    if settings.controller == Controller::Classic {
        let before = body.velocity.x;
        steer(body, around);
        body.velocity.x = before + (body.velocity.x - before) * grip.min(1.0);
        return;
    }
    let acceleration = match settings.ground_acceleration {
        0.0 => settings.run_speed * INSTANT_HZ,
        acceleration => acceleration,
    };
    // At 0 these would mean "at once".
    let scaled = |rate: f32| (rate * grip).max(f32::MIN_POSITIVE);
    let on_this_ground = Settings {
        ground_acceleration: scaled(acceleration),
        ground_braking: if settings.ground_braking > 0.0 { scaled(settings.ground_braking) } else { 0.0 },
        friction: (1.0 - (1.0 - settings.friction) * grip).max(0.0),
        ..*settings
    };
    steer(body, Surroundings { settings: &on_this_ground, ..around });
}

/// For a body that has just left its ground.
fn keep_the_grounds_speed(body: &mut Body, ride: &Ride, around: Surroundings<'_>) {
    let is_godot = around.contact_model.platforms == PlatformResponse::IsRecoveredFrom;
    let velocity = ride.ground_velocity;
    let kept = match around.settings.keep_platform_speed {
        _ if velocity == Vec2::ZERO => return,
        KeepPlatformSpeed::Never => return,
        KeepPlatformSpeed::AsTheEngine if !is_godot => return,
        KeepPlatformSpeed::AsTheEngine | KeepPlatformSpeed::Always => velocity,
        KeepPlatformSpeed::UnlessFalling => velocity.with_y(velocity.y.min(0.0)),
    };
    body.velocity.y += kept.y;
    // Godot adds it to the velocity, where the controller may at once write over it.
    if is_godot {
        body.velocity.x += kept.x;
    } else {
        body.drift_px_s = kept.x;
    }
}
