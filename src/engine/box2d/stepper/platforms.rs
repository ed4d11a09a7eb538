//! Platforms as kinematic bodies, and gates as static ones that are switched off.

use glam::Vec2;

use super::Box2dStepper;
use crate::diagnostic::Result;
use crate::engine::box2d::{FARTHEST_M, FASTEST_M_S};
use crate::physics::Shift;

impl Box2dStepper {
    /// Puts each where its course has it, with the velocity that takes it to where the step ends. So none can drift.
    pub(super) fn drive_mechanisms(&mut self, shift: &Shift<'_>) -> Result<()> {
        let scale = self.plan.scale;
        for &(id, planned) in &self.mechanisms {
            let planned = &self.plan.bodies[planned as usize];
            let Some(mechanism) = &planned.mechanism else { continue };
            let position = planned.position + scale.to_metres(shift.before.offset_of(mechanism));
            let is_present =
                mechanism.is_present(shift.before.state) && position.abs().max_element() < FARTHEST_M;
            let mut native = self.world.body(id)?;
            match (native.is_enabled()?, is_present) {
                (true, false) => native.disable()?,
                (false, true) => native.enable()?,
                _ => {}
            }
            if is_present && planned.is_kinematic() {
                let velocity = scale.to_metres(shift.travel_of(mechanism) / shift.dt);
                native.set_position_and_rotation(position.to_array(), 0.0)?;
                native.set_linear_velocity(velocity.clamp_length_max(FASTEST_M_S).to_array())?;
            }
        }
        Ok(())
    }

    /// In pixels a second.
    pub(super) fn velocity_of(&self, planned: u32, shift: &Shift<'_>) -> Vec2 {
        let mechanism = self.plan.bodies[planned as usize].mechanism.as_deref();
        mechanism.map_or(Vec2::ZERO, |mechanism| shift.travel_of(mechanism) / shift.dt)
    }
}
