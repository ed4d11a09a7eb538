//! How deep a glitch leaves the body.

use glam::Vec2;

use super::Glitch;
use crate::geom::{Aabb, Shape, convex, polygon};
use crate::physics::{GlitchKind, Kinds};
use crate::sim::Run;

impl Glitch {
    /// The shortest way out of the thing that it names. `None` for a glitch that leaves the body in nothing.
    pub(crate) fn depth_px(&self, run: &Run, frame: usize) -> Option<f32> {
        if !matches!(self.kind, GlitchKind::Embed | GlitchKind::Sink) {
            return None;
        }
        if let Some(witness) = self.witness {
            return Some(witness.size_px);
        }
        let obstacle = self.obstacle?;
        let around = run.surroundings(frame);
        let bounds = Aabb::from_min_size(self.motion.to, self.motion.size);
        let body = run.bodies(frame).get(self.motion.body as usize)?;
        let is_round = (around.contact_model.is_round)(body, around.settings);
        let outline = if is_round { Shape::capsule_in(bounds) } else { Shape::Rect(bounds) }.outline();
        let mut depth_px = None;
        around.for_each_near(&obstacle.bounds, Kinds::COLLIDERS, |other, shape| {
            if (other.layer, other.site) == (obstacle.layer, obstacle.site) && shape.is_filled() {
                // A platform may have moved on since it was judged.
                let by = obstacle.bounds.min - other.bounds.min;
                let wall: Vec<Vec2> = shape.outline().into_iter().map(|point| point + by).collect();
                depth_px =
                    polygon::is_convex(&wall).then(|| convex::depth_along(&outline, Vec2::ZERO, &wall));
            }
        });
        depth_px.filter(|depth_px| *depth_px > 0.0)
    }
}
