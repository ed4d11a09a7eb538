//! A jump as the simulation really makes it: measured on level ground, and designed by search.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::Vec2;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine;
use crate::geom::{Aabb, Bracket};
use crate::physics::LevelState;
use crate::physics::settings::{Overrides, key};
use crate::physics::{Body, CollisionLayer, Happening, Input, Keys, Kind, Settings, Support, Terrain};
use crate::source::Instance;

/// A jump or a slide that lasts longer than this is taken to be endless.
const LONGEST_S: f32 = 20.0;
const MOST_FRAMES: f32 = 20_000.0;
/// A designed jump aims this far above its height, so that it lands on a ledge of exactly that height.
const CLEARANCE_PX: f32 = 0.05;

/// With jump held throughout. A value is `None` where the body never comes down or never stops.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JumpFigures {
    pub height_px: Option<f32>,
    pub apex_time_s: Option<f32>,
    pub air_time_s: Option<f32>,
    /// Between two ledges of one height, from top speed and the last frame that can jump.
    pub widest_gap_px: Option<f32>,
    /// From top speed on the ground, with no key held.
    pub stopping_px: Option<f32>,
}

/// Where one running jump off a ledge can get the body's front foot to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct JumpRange {
    /// How far out, and how high above the ledge.
    points: Vec<Vec2>,
    /// It is known down to this far below the ledge.
    pub depth_px: f32,
}

impl JumpRange {
    pub(crate) fn of(settings: &Settings, depth_px: f32) -> Result<Self> {
        Ledge::new(settings)?.jump_off(depth_px)
    }

    /// To a ledge that is this much higher. `None` if the jump is not so high.
    pub(crate) fn widest_gap_px(&self, rise_px: f32) -> Option<f32> {
        self.points.iter().filter(|point| point.y >= rise_px).map(|point| point.x).reduce(f32::max)
    }

    pub(crate) fn height_px(&self) -> f32 {
        self.points.iter().map(|point| point.y).fold(0.0, f32::max)
    }
}

/// A floor at y = 0 that ends at x = 0, with nothing beyond or below.
struct Ledge {
    instance: Instance,
    length: f32,
}

impl Ledge {
    fn new(settings: &Settings) -> Result<Self> {
        let length =
            16.0 * settings.body_width + (2.0 * settings.run_speed).min(64.0 * settings.pixels_per_metre);
        let floor = Aabb::new(Vec2::new(-length, 0.0), Vec2::new(0.0, 4.0 * settings.body_height));
        let mut terrain = Terrain::new(vec![CollisionLayer::from_rects("floor", [(floor, Kind::Solid)])]);
        terrain.bottom = f32::INFINITY;
        let mut world = engine::world(Arc::new(terrain), *settings);
        world.add_body(Body { mass: settings.mass, ..Body::player(Vec2::ZERO, settings.body_size()) });
        Ok(Self { instance: Instance::for_measuring(world), length })
    }

    fn settings(&self) -> &Settings {
        &self.instance.world.settings
    }

    fn frames(&self) -> std::ops::Range<usize> {
        0..(LONGEST_S * self.settings().rate).min(MOST_FRAMES) as usize
    }

    fn stand_at(&mut self, x: f32, vx: f32) {
        let size = self.settings().body_size();
        let player = Body { mass: self.settings().mass, ..Body::player(Vec2::new(x, -size.y), size) };
        self.instance.put_player(
            Body { velocity: Vec2::X * vx, support: Support::Solid, ..player },
            LevelState::START,
        );
    }

    fn step(&mut self, keys: Keys) -> Result<Body> {
        self.instance.step(Input { dt: self.settings().frame_time(), keys }).copied()
    }

    /// The height, the time to the apex and the time to the landing.
    fn standing_jump(&mut self) -> Result<Option<[f32; 3]>> {
        self.stand_at(-self.length / 2.0, 0.0);
        let dt = self.settings().frame_time();
        let mut height = 0.0_f32;
        let mut apex_s = None;
        let mut rising = self.settings().jump_speed;
        for frame in self.frames() {
            let body = self.step(Keys::JUMP)?;
            height = height.max(-body.bounds().max.y);
            if body.velocity.y >= 0.0 {
                // Between two frames, so that the time moves smoothly with the settings.
                apex_s.get_or_insert((frame as f32 + rising / (rising + body.velocity.y).max(1e-6)) * dt);
            }
            rising = -body.velocity.y;
            if let Some(apex_s) = apex_s
                && (body.bounds().max.y >= 0.0 || body.happened(Happening::Landed))
            {
                return Ok((height > 0.0).then_some([height, apex_s, (frame + 1) as f32 * dt]));
            }
        }
        Ok(None)
    }

    /// Each flight is followed until the feet are this far below the ledge.
    fn jump_off(&mut self, depth_px: f32) -> Result<JumpRange> {
        let mut points = Vec::new();
        for delay in 0..=(self.settings().coyote_time.min(1.0) * self.settings().rate.min(1e3)) as usize + 2 {
            let toehold =
                2.0 * self.instance.world.surroundings().contact_margin(&self.instance.player().bounds());
            self.stand_at(-toehold, self.settings().run_speed);
            (0..delay).try_for_each(|_| self.step(Keys::RIGHT).map(drop))?;
            let has_footing = self.instance.player().is_grounded();
            let mut body = self.step(Keys::RIGHT | Keys::JUMP)?;
            if !has_footing && !body.happened(Happening::CoyoteJump) {
                break;
            }
            let mut flight = Vec::new();
            for _ in self.frames() {
                flight.push(Vec2::new(body.bounds().max.x - toehold, -body.bounds().max.y));
                body = self.step(Keys::RIGHT | Keys::JUMP)?;
                if body.velocity.y > 0.0 && body.bounds().max.y > depth_px {
                    points.append(&mut flight);
                    break;
                }
            }
        }
        Ok(JumpRange { points, depth_px })
    }

    fn stopping_distance(&mut self) -> Result<Option<f32>> {
        let from = -self.length * 0.75;
        let mut speed = self.settings().run_speed.min(self.settings().max_speed);
        let mut distance = 0.0;
        for _ in self.frames() {
            // Each frame starts from the same place, so no floor is too short.
            self.stand_at(from, speed);
            let body = self.step(Keys::NONE)?;
            speed = body.velocity.x;
            distance = distance + body.position.x - from;
            if speed.abs() < 0.01 {
                return Ok(Some(distance));
            }
        }
        Ok(None)
    }
}

/// `None` if the body never leaves the ground or never comes down.
pub(crate) fn jump_height(settings: &Settings) -> Result<Option<f32>> {
    Ok(Ledge::new(settings)?.standing_jump()?.map(|[height, ..]| height))
}

/// The least whole jump speed that rises this high, with the speed limit raised to allow it.
pub(crate) fn jump_speed_for(settings: &Settings, height_px: f32) -> Result<Option<f32>> {
    let is_enough = |speed: u32| {
        let jump_speed = speed as f32;
        let faster = Settings { jump_speed, max_speed: settings.max_speed.max(jump_speed), ..*settings };
        Ok::<_, Diagnostic>(jump_height(&faster)?.is_some_and(|height| height >= height_px))
    };
    let enough = (2.0 * (2.0 * settings.gravity * height_px).sqrt()).clamp(1.0, 1e6) as u32;
    if !is_enough(enough)? {
        return Ok(None);
    }
    Ok(Some(Bracket { fails_at: 0, works_at: enough }.bisect(is_enough)? as f32))
}

pub(crate) fn measure_jump(settings: &Settings) -> Result<JumpFigures> {
    let mut ledge = Ledge::new(settings)?;
    let Some([height, apex_s, air_s]) = ledge.standing_jump()? else {
        return Ok(JumpFigures { stopping_px: ledge.stopping_distance()?, ..JumpFigures::default() });
    };
    Ok(JumpFigures {
        height_px: Some(height),
        apex_time_s: Some(apex_s),
        air_time_s: Some(air_s),
        widest_gap_px: ledge.jump_off(0.0)?.widest_gap_px(0.0),
        stopping_px: ledge.stopping_distance()?,
    })
}

/// The gravity and jump speed that reach this height at the settings' frame rate, in as near this time as
/// the assists allow. The max speed is raised where it would cut the jump short.
pub(crate) fn design_jump(settings: &Settings, height_px: f32, apex_time_s: f32) -> Result<Overrides> {
    let impossible =
        || Diagnostic::new(Code::BadSetting, "no gravity and jump speed give that jump under these settings");
    let mut ledge = Ledge::new(&Settings { max_speed: f32::MAX, ..*settings })?;
    let mut jump = |gravity: f32, speed: f32| {
        ledge.instance.world.settings.gravity = gravity;
        ledge.instance.world.settings.jump_speed = speed;
        let is_sane = (1e-3..1e8).contains(&gravity) && speed < 1e7;
        if is_sane { ledge.standing_jump() } else { Err(impossible()) }
    };
    // Scaling both numbers scales the height and keeps the time. Their ratio sets the time.
    let has_whole_pixels = engine::of(settings.solver).profile().has_whole_pixels;
    let aim = if has_whole_pixels { height_px.ceil() } else { height_px + CLEARANCE_PX };
    let dt = settings.frame_time();
    let mut ratio_s = apex_time_s.max(2.0 * dt);
    let mut gravity = 2.0 * aim / (apex_time_s * apex_time_s);
    for _ in 0..16 {
        let [_, time_s, _] = jump(gravity, gravity * ratio_s)?.ok_or_else(impossible)?;
        ratio_s = (ratio_s * apex_time_s / time_s).max(2.0 * dt);
        gravity *= aim / jump(gravity, gravity * ratio_s)?.ok_or_else(impossible)?[0];
    }
    let gravity = if gravity >= 100.0 { gravity.round() } else { (gravity * 100.0).round() / 100.0 };
    let mut least_speed_for = |height_px: f32| {
        const STEPS: u32 = 1 << 22;
        let speed_at = |step: u32| gravity * ratio_s * (0.5 + step as f32 / STEPS as f32);
        let is_enough = |step: u32| {
            let flight = jump(gravity, speed_at(step))?;
            Ok::<_, Diagnostic>(flight.is_some_and(|[height, ..]| height >= height_px))
        };
        Bracket { fails_at: 0, works_at: STEPS }.bisect(is_enough).map(speed_at)
    };
    let mut exact = least_speed_for(aim)?;
    if has_whole_pixels {
        // Half way to the next pixel, the height is the same whatever remainder the jump begins with.
        exact = exact.midpoint(least_speed_for(aim + 1.0)?);
    }
    for speed in [10.0, 100.0].map(|steps| (exact * steps).round() / steps).into_iter().chain([exact]) {
        if jump(gravity, speed)?.is_some_and(|[height, ..]| (height - aim).abs() <= CLEARANCE_PX * 0.8) {
            let mut design = Overrides::default();
            design.parse(key::gravity, &gravity.to_string())?;
            design.parse(key::jump_speed, &speed.to_string())?;
            if speed > settings.max_speed {
                design.parse(key::max_speed, &speed.ceil().to_string())?;
            }
            return Ok(design);
        }
    }
    Err(impossible())
}

/// A running jump each way from the ground at or just under `feet`, or from mid-air where there is none.
/// Each path holds the body's boxes up to its landing.
pub(crate) fn jump_arcs(instance: &mut Instance, feet: Vec2) -> Result<Vec<Vec<Aabb>>> {
    let settings = instance.world.settings;
    let around = instance.world.surroundings();
    let size = settings.body_size();
    let box_at = |y: f32| Aabb::from_min_size(Vec2::new(feet.x - size.x / 2.0, y - size.y), size);
    let column = Aabb::new(box_at(feet.y).min, box_at(feet.y + size.y).max);
    let on_ground = around.ground_within(&column).map(|(top, _)| box_at(top));
    let Some(start) = on_ground.into_iter().chain([box_at(feet.y)]).find(|area| around.has_room_for(area))
    else {
        return Ok(Vec::new());
    };
    let level_state = instance.world.state;
    let arc = |(key, direction): (Keys, f32)| {
        let velocity = Vec2::X * direction * settings.run_speed;
        instance.put_player(
            Body { velocity, support: Support::Solid, mass: settings.mass, ..Body::player(start.min, size) },
            level_state,
        );
        let mut path = vec![start];
        for _ in 0..(3.0 * settings.rate).min(1000.0) as usize {
            let body = instance.step(Input { dt: settings.frame_time(), keys: key | Keys::JUMP })?;
            path.extend((!body.happened(Happening::Respawned)).then(|| body.bounds()));
            if body.is_grounded() || body.met_danger() {
                break;
            }
        }
        Ok(path)
    };
    [(Keys::LEFT, -1.0), (Keys::RIGHT, 1.0)].into_iter().map(arc).collect()
}
