//! A log as a series of moves, each with what the body touched.

use glam::{DVec2, Vec2};

use crate::geom::Aabb;
use crate::physics::{Keys, Kinds, Surroundings};
use crate::source::LoggedFrame;

/// One frame's move, and what the body touched after it.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub(super) by: DVec2,
    pub(super) dt: f64,
    /// Those that made this move.
    pub(super) keys: Keys,
    pub(super) is_on_ground: bool,
    pub(super) is_under_ceiling: bool,
    pub(super) is_at_wall: bool,
    /// It is a teleport or a filled-in frame, or on a slope or a ladder.
    pub(super) is_unfit: bool,
}

pub(in crate::fit) struct Track {
    pub(super) strides: Vec<Stride>,
    /// How far a position may be from the truth.
    pub(super) noise_px: f64,
}

impl Track {
    /// `lag` is how many frames late the keys act. A coarse log's velocities, if it has them, say more than its positions.
    pub(in crate::fit) fn new(
        samples: &[LoggedFrame],
        lag: usize,
        rounding_px: f32,
        around: Surroundings<'_>,
    ) -> Self {
        let size = around.settings.body_size();
        let margin = rounding_px.min(0.5) + 0.15;
        let uses_velocities =
            rounding_px > 0.05 && samples.iter().all(|sample| !sample.velocity.contains(&None));
        let stride = |at: usize| {
            let sample = &samples[at];
            let dt = f64::from(sample.input.dt).max(1e-6);
            let logged = Vec2::from(sample.velocity.map(Option::unwrap_or_default)).as_dvec2() * dt;
            let inner = Aabb::from_min_size(sample.position, size).shrunk(margin);
            let touches =
                |by: Vec2, kinds| around.first_overlap(&inner.translated(by * 2.0 * margin), kinds).is_some();
            let soles = Aabb::new(inner.min.with_y(inner.max.y), inner.max + Vec2::Y * 2.0 * margin);
            let moved = sample.position.as_dvec2() - samples[at - 1].position.as_dvec2();
            Stride {
                by: if uses_velocities { logged } else { moved },
                dt,
                keys: samples[at.saturating_sub(lag)].input.keys,
                is_on_ground: moved.y >= -0.1
                    && around.ground_within(&soles).is_some_and(|(top, _)| top > soles.min.y),
                is_under_ceiling: touches(Vec2::NEG_Y, Kinds::WALLS),
                is_at_wall: touches(Vec2::X, Kinds::WALLS) || touches(Vec2::NEG_X, Kinds::WALLS),
                is_unfit: sample.is_teleport
                    || sample.line.is_none()
                    || around.has_slant_in(&inner.grown(3.0 * margin))
                    || sample.input.keys.holds(Keys::UP),
            }
        };
        let reach = samples.iter().map(|sample| sample.position.abs().max_element()).fold(0.0, f32::max);
        let noise_px = if uses_velocities { 1e-3 } else { rounding_px / 2.0 + 2.0 * crate::geom::ulp(reach) };
        Self { strides: (1..samples.len()).map(stride).collect(), noise_px: noise_px.into() }
    }
}
