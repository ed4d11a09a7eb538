//! Gravity and the jump from a whole rise, which a game's rounding to whole pixels does not spoil as it does single frames.

use glam::{DMat3, DVec3, Vec2};

const FEWEST_FRAMES: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(super) struct WholeArc {
    pub height_px: f32,
    pub gravity: f32,
    /// That which gives the height under that gravity.
    pub jump_speed: f32,
}

impl WholeArc {
    /// `moves` are those of a held jump, from rest.
    pub(super) fn of(moves: &[Vec2], dt: f32) -> Option<Self> {
        let flight = moves.iter().skip_while(|moved| moved.y >= 0.0);
        let mut heights = vec![0.0];
        for moved in flight.take_while(|moved| moved.y <= 0.0) {
            heights.push(heights[heights.len() - 1] - f64::from(moved.y));
        }
        let height_px = heights[heights.len() - 1];
        // A whole-pixel body hangs at the top, which is no part of the curve.
        heights.truncate(heights.iter().position(|height| *height == height_px)? + 1);
        if heights.len() <= FEWEST_FRAMES {
            return None;
        }
        let terms = |frame: usize| DVec3::new(1.0, frame as f64, -((frame * frame) as f64) / 2.0);
        let outer = |own: DVec3| DMat3::from_cols(own * own.x, own * own.y, own * own.z);
        let normal = (0..heights.len()).fold(DMat3::ZERO, |sum, frame| sum + outer(terms(frame)));
        let sums: DVec3 = heights.iter().enumerate().map(|(frame, height)| terms(frame) * *height).sum();
        let curve = normal.try_inverse()? * sums;
        // A body that flies while jump is held, or that a ceiling stops, draws no arc.
        let misses =
            heights.iter().enumerate().map(|(frame, height)| (curve.dot(terms(frame)) - height).abs());
        let speed_left = curve.y - curve.z * (heights.len() - 1) as f64;
        if misses.fold(0.0, f64::max) > 1.5 + height_px / 10.0 || speed_left > curve.y / 2.0 {
            return None;
        }
        let gravity = curve.z as f32 / (dt * dt);
        let height_px = height_px as f32;
        let jump_speed = (2.0 * gravity * height_px).sqrt() + gravity * dt / 2.0;
        (gravity > 0.0).then_some(Self {
            height_px,
            gravity: gravity.round(),
            jump_speed: jump_speed.round(),
        })
    }

    /// Whether these give it too, to a twentieth of its height and a pixel.
    pub(super) fn is_given_by(&self, gravity: f32, jump_speed: f32, dt: f32) -> bool {
        let height_px = jump_speed * jump_speed / (2.0 * gravity);
        let slack_px = self.height_px / 20.0 + 1.0 + jump_speed * dt / 2.0;
        (height_px - self.height_px).abs() <= slack_px && (gravity / self.gravity - 1.0).abs() < 0.25
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_climb_is_no_arc() {
        let moves: Vec<Vec2> = (0..90).map(|frame| Vec2::Y * (-20.0 + 0.001 * frame as f32)).collect();
        assert!(WholeArc::of(&moves, 1.0 / 60.0).is_none());
    }

    #[test]
    fn a_body_that_drops_its_fractions_has_its_true_gravity() {
        let moves: Vec<Vec2> = (1..70).map(|frame| Vec2::Y * (-6.0 + 0.2 * frame as f32).floor()).collect();
        let arc = WholeArc::of(&moves, 1.0 / 60.0).unwrap();
        assert!((arc.gravity - 720.0).abs() < 25.0, "{arc:?}");
        assert!(arc.is_given_by(arc.gravity, arc.jump_speed, 1.0 / 60.0));
        assert!(!arc.is_given_by(3600.0, 360.0, 1.0 / 60.0));
    }
}
