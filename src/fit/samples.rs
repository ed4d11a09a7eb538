//! A trace in the map's terms: one sample a frame, with the body's top-left corner in pixels and y down.

use glam::{DVec2, Vec2};

use super::read::{GameTrace, Row};
use crate::engine;
use crate::geom::Aabb;
use crate::physics::{Anchor, Input, Keys, Kind, Settings, Surroundings};
use crate::sim::Start;
use crate::source::LoggedFrame;

/// Under this, two `f32` programs that do the same sums in another order would be told apart.
const LEAST_EPSILON_PX: f32 = 0.01;

pub(super) const USUAL_RATES: [f32; 12] =
    [60.0, 30.0, 120.0, 144.0, 50.0, 240.0, 100.0, 75.0, 90.0, 165.0, 25.0, 20.0];

/// How a log's numbers relate to the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TraceOptions {
    /// The point of the body that is logged.
    pub point: Anchor,
    /// If not, the point under which an engine follows the log is taken.
    pub is_point_given: bool,
    /// Map pixels for each of the log's units.
    pub scale: f32,
    pub y_up: bool,
    /// The map pixel that the log calls (0, 0). By default the top left, or with `y_up` the bottom left.
    pub origin: Option<Vec2>,
    /// By default, as much as the log is rounded by.
    pub epsilon_px: Option<f32>,
    /// The logged frame times are the very ones that the game used, however few their digits.
    pub is_dt_exact: bool,
}

impl Default for TraceOptions {
    fn default() -> Self {
        Self {
            point: Anchor::TopLeft,
            is_point_given: false,
            scale: 1.0,
            y_up: false,
            origin: None,
            epsilon_px: None,
            is_dt_exact: false,
        }
    }
}

impl TraceOptions {
    fn pixels_per_unit(&self) -> DVec2 {
        DVec2::new(1.0, if self.y_up { -1.0 } else { 1.0 }) * f64::from(self.scale)
    }

    pub(super) fn corner(&self, row: &Row, map: Aabb, size: Vec2) -> Vec2 {
        let origin = self.origin.unwrap_or(Vec2::new(0.0, if self.y_up { map.max.y } else { 0.0 }));
        let point = row.position * self.pixels_per_unit() + origin.as_dvec2();
        let reach = Vec2::splat(Start::FARTHEST_PX);
        (point - (size * self.point.fraction()).as_dvec2()).as_vec2().clamp(-reach, reach)
    }
}

impl GameTrace {
    /// By default it covers the rounding of the first row and of the one in hand, and what rounded frame times do.
    pub(super) fn epsilon_px(&self, options: &TraceOptions, settings: &Settings) -> f32 {
        let has_one_dt = self.rows.iter().all(|row| row.dt_s == self.rows[0].dt_s);
        let error_s = if self.steady_dt(settings).is_some() {
            0.0
        } else if self.rows.iter().all(|row| row.dt_s.is_none()) {
            self.time_step_s * 3.0
        } else if has_one_dt || options.is_dt_exact {
            0.0
        } else {
            // Errors in frame times add up like a random walk, until a floor or a wall resets them.
            self.dt_step_s * (self.rows.len() as f64).sqrt() / 2.0
        };
        let from_timing = error_s as f32 * settings.jump_speed.max(settings.run_speed);
        let least_px = LEAST_EPSILON_PX.max(engine::of(settings.solver).profile().fidelity_px);
        options.epsilon_px.unwrap_or((1.5 * self.rounding_px(options) + from_timing).max(least_px))
    }

    /// Whether the frame time is only the `rate` setting's word.
    pub(super) fn has_no_clock(&self) -> bool {
        self.rows.iter().all(|row| row.dt_s.is_none() && row.time_s.is_none())
    }

    /// How many rows can be fitted to. One that may have lost digits would bend the numbers.
    pub(super) fn sure_rows(&self) -> usize {
        if self.last_row_doubt > 0.0 { (self.rows.len() - 1).max(1) } else { self.rows.len() }
    }

    pub(super) fn rounding_px(&self, options: &TraceOptions) -> f32 {
        self.position_step as f32 * options.scale
    }

    pub(super) fn samples(
        &self,
        options: &TraceOptions,
        map: Aabb,
        around: Surroundings<'_>,
        most_rows: usize,
    ) -> Vec<LoggedFrame> {
        let settings = around.settings;
        let steady_dt = self.steady_dt(around.settings);
        let has_ladders = around.layers().any(|(_, layer)| layer.kinds().has(Kind::Ladder));
        let jumps_on_up = self.may_jump_on_up && !has_ladders;
        let mut samples: Vec<LoggedFrame> = Vec::with_capacity(self.rows.len().min(most_rows));
        for (at, row) in self.rows.iter().enumerate().take(most_rows) {
            let before = &self.rows[at.saturating_sub(1)];
            let frames = (row.frame - before.frame).max(1);
            let elapsed_s = match (row.time_s, before.time_s) {
                (Some(now), Some(then)) if at > 0 => Some((now - then) / frames as f64),
                _ => None,
            };
            let dt = match (row.dt_s, steady_dt) {
                (Some(logged), Some(steady)) if !is_within(logged, steady, self.dt_step_s) && at > 0 => {
                    logged as f32
                }
                (_, Some(steady)) => steady,
                (logged, None) => logged.or(elapsed_s).map_or(settings.frame_time(), |dt| dt as f32),
            };
            let keys =
                if jumps_on_up { row.keys.set(Keys::JUMP, row.keys.holds(Keys::UP)) } else { row.keys };
            let mut sample = LoggedFrame {
                line: Some(row.line),
                input: Input { dt, keys },
                position: options.corner(row, map, settings.body_size()),
                velocity: [0, 1].map(|axis| {
                    row.velocity[axis].map(|speed| (speed * options.pixels_per_unit()[axis]) as f32)
                }),
                is_teleport: row.is_teleport,
                known: None,
            };
            if let Some(&last) = samples.last() {
                sample.is_teleport |= is_respawn(&samples, &sample, around);
                let between = |step: i64| {
                    last.position.lerp(
                        sample.position,
                        if sample.is_teleport { 0.0 } else { step as f32 / frames as f32 },
                    )
                };
                samples.extend((1..frames).map(|step| LoggedFrame {
                    line: None,
                    position: between(step),
                    is_teleport: false,
                    ..sample
                }));
            }
            samples.push(sample);
        }
        samples
    }

    /// The exact frame time of a game that runs at a steady rate and logs it rounded: 0.017 means 1/60.
    fn steady_dt(&self, settings: &Settings) -> Option<f32> {
        let mut candidates = [settings.rate].into_iter().chain(USUAL_RATES).map(|rate| 1.0 / rate);
        let first = &self.rows[0];
        let logged = || self.rows.iter().filter_map(|row| row.dt_s);
        if logged().next().is_some() {
            // Where frame times differ from row to row, they are the game's real ones.
            let is_usual = |dt: &f32| {
                logged().filter(|logged| is_within(*logged, *dt, self.dt_step_s)).count() * 10
                    >= logged().count() * 9
            };
            return candidates.find(is_usual);
        }
        let is_on_time = |row: &Row, dt: f32| {
            let due_s = (row.frame - first.frame) as f64 * f64::from(dt);
            // A clock that is kept in an `f32` drifts a little.
            row.time_s
                .zip(first.time_s)
                .is_none_or(|(now, then)| (now - then - due_s).abs() <= self.time_step_s + due_s * 1e-4)
        };
        candidates.find(|dt| self.rows.iter().all(|row| is_on_time(row, *dt)))
    }
}

/// Whether `logged` is `exact`, rounded or cut to this step. One digit is too few to tell.
fn is_within(logged: f64, exact: f32, step: f64) -> bool {
    logged as f32 == exact || ((logged - f64::from(exact)).abs() < step && logged >= 5.0 * step)
}

/// A long leap from beside a hazard, or from below the map, is a death whether or not the log says so.
fn is_respawn(earlier: &[LoggedFrame], sample: &LoggedFrame, around: Surroundings<'_>) -> bool {
    let [.., before, last] = earlier else { return false };
    let size = around.settings.body_size();
    let settings = around.settings;
    let per_frame =
        (last.position - before.position).abs().max_element() * sample.input.dt / last.input.dt.max(1e-6);
    let stride = per_frame + settings.run_speed.max(settings.jump_speed) * sample.input.dt;
    let near = Aabb::from_min_size(last.position, size).grown(stride);
    (sample.position - last.position).abs().max_element() > stride
        && (near.max.y - size.y > around.terrain.bottom || around.touches_hazard(&near))
}
