//! One step: hand the bodies to Box2D, and read them back in pixels.

use boxdd::Filter;
use glam::{BVec2, Vec2};

use super::{Box2dStepper, Twin};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::PlannedBody;
use crate::engine::box2d::{FARTHEST_M, FASTEST_M_S, LINEAR_SLOP_M, footing};
use crate::engine::plan::ONE_WAY_GROUP;
use crate::engine::scale::Scale;
use crate::geom::Aabb;
use crate::physics::{
    Body, Contact, Happening, Material, Motion, Mover, Shift, Sink, Support, Surroundings, limit_speed,
    set_support,
};

const LONGEST_STEP_S: f32 = 30.0;
/// cos 60°, less a little: a contact whose normal is at least this upright is ground.
const GROUND_NORMAL: f32 = 0.499;

fn vector(native: boxdd::Vec2) -> Vec2 {
    Vec2::new(native.x, native.y)
}

impl Box2dStepper {
    /// Hands the controller's result to Box2D, and returns the body's acceleration in free flight.
    fn drive(&mut self, twin: &mut Twin, body: &mut Body, dt: f32, around: Surroundings<'_>) -> Result<Vec2> {
        let scale = self.plan.scale;
        let settings = around.settings;
        let gravity = around.settings.gravity;
        let passes_one_way = body.passes_one_ways();
        if std::mem::replace(&mut twin.passes_one_way, passes_one_way) != passes_one_way {
            let group_index = if passes_one_way { ONE_WAY_GROUP } else { 0 };
            self.world.shape(twin.shape)?.set_filter(Filter {
                category_bits: Material::BODY_BIT.into(),
                mask_bits: u32::MAX.into(),
                group_index,
            })?;
        }
        let force = body.force
            + if footing::is_walking(body) {
                footing::follow_ground(body, twin.is_on_plane, dt, around)
            } else {
                Vec2::ZERO
            };

        let mut native = self.world.body(twin.id)?;
        let center = scale.to_metres(body.bounds().center());
        if center.abs().max_element() > FARTHEST_M {
            return Err(Diagnostic::new(
                Code::Box2dScale,
                format!(
                    "a body is more than {} km from the origin, which is beyond Box2D",
                    FARTHEST_M / 1000.0
                ),
            ));
        }
        let half = scale.to_metres(body.collider.size() / 2.0).abs();
        // A body that is neither rising nor falling is as good as held, whether or not it has a contact yet.
        let is_level = scale.length_in_metres(body.velocity.y.abs() * dt) < LINEAR_SLOP_M;
        // A wall that held it in the last step may have ended since.
        let is_held_by_a_wall =
            twin.is_held.x && (body.velocity.x == 0.0 || footing::is_beside_a_wall(body, around));
        let is_held =
            BVec2::new(is_held_by_a_wall, twin.is_held.y || is_level) & BVec2::splat(settings.seam_guard);
        self.seams.lock().bodies.insert(twin.shape, (Aabb::new(center - half, center + half), is_held));
        if twin.position != body.position {
            native.set_position_and_rotation(center.to_array(), 0.0)?;
        }
        native.set_gravity_scale(body.gravity_factor())?;
        native.set_linear_velocity(
            scale
                .to_metres(body.velocity + twin.carried_at)
                .clamp(Vec2::splat(-FASTEST_M_S), Vec2::splat(FASTEST_M_S))
                .to_array(),
        )?;
        native.apply_force_to_center(scale.to_metres(force).to_array(), true)?;
        Ok(force / body.mass + Vec2::Y * gravity * body.gravity_factor())
    }

    /// Reads a body back, and returns whether something that can push it touched it.
    fn read(
        &mut self,
        index: usize,
        twin: &mut Twin,
        body: &mut Body,
        shift: &Shift<'_>,
        contacts: &mut Vec<Contact>,
    ) -> Result<bool> {
        let dt = shift.dt;
        let around = shift.after;
        let scale = self.plan.scale;
        let start = body.bounds().center();
        let was_walking = footing::is_walking(body);
        let wanted_vx = body.velocity.x;
        // A body sinks into what it lands on by at most one step's fall. Any deeper, and it came from below.
        let deepest_landing = if body.is_grounded() { f32::INFINITY } else { body.velocity.y.max(0.0) * dt };
        let native = self.world.body(twin.id)?;
        let center = native.position()?;
        body.position = scale.to_pixels(Vec2::new(center.x, center.y)) - body.collider.size() / 2.0;
        body.velocity = scale.to_pixels(vector(native.linear_velocity()?));
        let true_velocity = body.velocity;
        body.velocity -= std::mem::take(&mut twin.carried_at);
        twin.position = body.position;
        twin.is_held = BVec2::FALSE;

        let slop = scale.length_in_pixels(LINEAR_SLOP_M);
        let mut support = Support::None;
        let mut was_pushed = false;
        let mut ground: Option<Contact> = None;
        let touches = match native.contact_data() {
            // Where two corners coincide exactly, Box2D gives no normal, and the bindings then give no contact at all.
            Err(boxdd::Error::InvalidNativeOutput { .. }) => return Ok(true),
            touches => touches?,
        };
        for touch in touches {
            // Box2D's normal points from shape A to shape B, and either may be ours.
            let is_a = touch.shape_id_a == twin.shape;
            let owner = self.owners.get(if is_a { &touch.shape_id_b } else { &touch.shape_id_a }).copied();
            let is_one_way = owner.is_some_and(|(_, is_one_way)| is_one_way);
            let normal = Scale::flipped(vector(touch.manifold.normal)) * if is_a { -1.0 } else { 1.0 };
            let its_velocity = owner.map_or(Vec2::ZERO, |(planned, _)| self.velocity_of(planned, shift));
            for point in touch.manifold.points() {
                let contact = Contact {
                    body: index as u32,
                    other: owner.map(|(planned, _)| planned),
                    point: start
                        + scale.to_pixels(vector(if is_a { point.anchor_a } else { point.anchor_b })),
                    normal,
                    separation: scale.length_in_pixels(point.separation),
                    impulse: point.total_normal_impulse,
                };
                contacts.push(contact);
                was_pushed |= contact.separation < -slop / 2.0;
                let is_resting = contact.separation <= slop
                    && (true_velocity - its_velocity).dot(normal).abs() * dt <= slop / 16.0;
                if contact.impulse <= 0.0 && !is_resting {
                    continue;
                }
                let is_lively = |body: &PlannedBody| {
                    body.is_dynamic || body.is_kinematic() || body.fixtures[0].material.restitution > 0.0
                };
                let is_deflected = normal.abs().min_element() > 0.01;
                twin.is_held |= normal.abs().cmpgt(Vec2::splat(0.95));
                was_pushed |= (is_one_way && -normal.y < GROUND_NORMAL)
                    || is_deflected
                    || owner.is_none_or(|(planned, _)| is_lively(&self.plan.bodies[planned as usize]));
                if is_one_way
                    && -contact.separation > deepest_landing + its_velocity.y.abs() * dt + 2.0 * slop
                {
                    continue;
                }
                if -normal.y >= GROUND_NORMAL {
                    support = support.max(if is_one_way { Support::OneWay } else { Support::Solid });
                    if its_velocity.y != 0.0 {
                        body.velocity.y = true_velocity.y - its_velocity.y;
                    }
                    // Of two grounds, follow the one that rises ahead.
                    ground = ground
                        .filter(|best| best.normal.x * body.velocity.x <= normal.x * body.velocity.x)
                        .or(Some(contact));
                } else if contact.impulse > 0.0 {
                    body.happenings.insert(if normal.y >= GROUND_NORMAL {
                        Happening::HitCeiling
                    } else {
                        Happening::HitWall
                    });
                }
            }
        }
        let slope_before = body.ground_slope;
        body.ground_slope = ground
            .map(|ground| -ground.normal.x / ground.normal.y)
            .filter(|slope| slope.abs() > 0.01)
            .unwrap_or(0.0);
        twin.is_on_plane = (body.ground_slope - slope_before).abs() < 0.01;
        if was_walking && support == Support::None {
            support = footing::support_after_a_stride(body, slope_before != 0.0, around);
        }
        if body.is_controlled
            && (body.ground_slope != 0.0 || slope_before != 0.0)
            && !body.happened(Happening::HitWall)
        {
            // A slope turns some of a fall into sideways speed, which would slide the body down it.
            body.velocity.x = wanted_vx;
        }
        twin.is_held.y |= support != Support::None;
        set_support(body, support);
        if let Some(level) = body.dropping_from {
            // A one-sided edge lets go of a body once its centre is through, so that is how far it must pass.
            let size = body.collider.size();
            if support == Support::Solid
                || body.bounds().center().y > level + size.x * slope_before.abs() + slop
            {
                body.dropping_from = None;
            } else {
                body.ground_slope = slope_before;
            }
        }
        Ok(was_pushed)
    }

    fn read_props(&mut self, bottom_m: f32) -> Result<()> {
        let mut props = self.dynamics.props.to_vec();
        for (prop, id) in props.iter_mut().zip(&self.props) {
            let mut native = self.world.body(*id)?;
            let position = native.position()?;
            let rotation = native.rotation()?;
            prop.position = Vec2::new(position.x, position.y);
            prop.rotation = Vec2::new(rotation.cosine(), rotation.sine());
            prop.velocity = vector(native.linear_velocity()?);
            prop.spin = native.angular_velocity()?;
            prop.is_awake = native.is_awake()?;
            if prop.is_awake && (prop.position.y < bottom_m || prop.position.abs().max_element() > FARTHEST_M)
            {
                native.disable()?;
            }
        }
        // While everything sleeps, frames share one list.
        if *self.dynamics.props != *props {
            self.dynamics.props = props.into();
        }
        Ok(())
    }
}

impl Mover for Box2dStepper {
    type Error = Diagnostic;

    fn carry_at(&mut self, body: usize, velocity: Vec2) {
        if let Some(twin) = &mut self.twins[body] {
            twin.carried_at = velocity;
        }
    }

    fn advance(
        &mut self,
        bodies: &mut [Body],
        around: Surroundings<'_>,
        dt: f32,
        motions: &mut Vec<Motion>,
        sink: &mut impl Sink,
    ) -> Result<()> {
        if dt > LONGEST_STEP_S {
            return Err(Diagnostic::new(
                Code::Box2dScale,
                format!("a step of {dt} s is too long for Box2D; lower dt_cap"),
            ));
        }
        let settings = around.settings;
        let scale = self.plan.scale;
        let substeps = settings.box2d_substeps.max(1.0);
        let mut twins = self.twins.clone();
        let first_motion = motions.len();
        self.world.set_gravity(scale.to_metres(Vec2::Y * settings.gravity).to_array())?;
        for (index, (twin, body)) in twins.iter_mut().zip(bodies.iter_mut()).enumerate() {
            let Some(twin) = twin else { continue };
            let acceleration = self.drive(twin, body, dt, around)?;
            // Each substep adds its share of the acceleration before it moves.
            let gain = acceleration * dt * (substeps + 1.0) / (2.0 * substeps);
            let velocity = body.velocity + gain;
            let from = body.position;
            let intended = velocity * dt;
            // A contact can turn the body in any direction, and a platform can add to its speed.
            let reach_px =
                (intended.length() + twin.carried_at.length() * dt) * 2.0 + body.collider.size().length();
            let center_m = scale.to_metres(body.bounds().center());
            self.build_within(&Aabb::new(center_m, center_m).grown(reach_px / scale.pixels_per_metre))?;
            motions.push(Motion {
                body: index as u32,
                from,
                size: body.collider.size(),
                intended,
                to: from,
                fall_after_a_stop: (gain.y * dt).max(0.0),
                was_pushed: false,
                passes_one_ways: body.passes_one_ways(),
            });
        }
        let later = around.state.later_by(dt);
        let shift = Shift { before: around, after: Surroundings { state: &later, ..around }, dt };
        self.drive_mechanisms(&shift)?;
        drop(self.world.step(dt, substeps as i32)?);

        let mut contacts = Vec::new();
        for motion in &mut motions[first_motion..] {
            let index = motion.body as usize;
            let (Some(twin), body) = (&mut twins[index], &mut bodies[index]) else { continue };
            motion.was_pushed = self.read(index, twin, body, &shift, &mut contacts)?;
            motion.to = body.position;
            limit_speed(index, body, settings, sink);
        }
        self.twins = twins;
        if *self.dynamics.contacts != *contacts {
            self.dynamics.contacts = contacts.into();
        }
        // Well below the map, a fallen crate is switched off rather than left to fall for ever.
        self.read_props(scale.to_metres(Vec2::Y * around.terrain.bottom).y - 50.0)
    }
}
