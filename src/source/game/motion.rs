//! The velocity and the footing of a body whose game tells only where it is.

use glam::Vec2;

use crate::frame::{Passage, SeenBody};

/// A whole-pixel body hangs at the top of its jump, but for no longer than this.
const LONGEST_HANG_S: f32 = 0.25;

/// A frame as the game gave it.
pub(super) struct ToldRow {
    pub corner: Vec2,
    pub velocity: Option<Vec2>,
    pub is_grounded: Option<bool>,
    pub size: Option<Vec2>,
}

#[derive(Default)]
pub(super) struct MotionGuesser {
    corner: Vec2,
    stride: Vec2,
    was_rising: bool,
    level_s: f32,
}

impl MotionGuesser {
    pub(super) fn from(corner: Vec2) -> Self {
        Self { corner, ..Self::default() }
    }

    pub(super) fn complete(&mut self, row: ToldRow, dt: f32) -> SeenBody {
        let stride = row.corner - std::mem::replace(&mut self.corner, row.corner);
        // A body that is put somewhere has not gone there at any speed.
        let longest = row.size.unwrap_or(Vec2::INFINITY).max(2.0 * self.stride.abs());
        if stride.abs().cmple(longest).all() {
            self.stride = stride;
        }
        if stride.y.abs() < 0.01 {
            self.level_s += dt;
        } else {
            self.level_s = 0.0;
            self.was_rising = stride.y < 0.0;
        }
        let rests = self.level_s > if self.was_rising { LONGEST_HANG_S } else { 0.0 };
        let velocity = row.velocity.unwrap_or(self.stride / dt);
        SeenBody {
            corner: row.corner,
            velocity,
            onward_velocity: velocity,
            is_grounded: row.is_grounded.unwrap_or(rests),
            size: row.size,
            passage: Passage::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_of_a_jump_is_no_floor_and_a_respawn_has_no_speed() {
        let mut guesser = MotionGuesser::from(Vec2::ZERO);
        let seen = [0.0, -3.0, -3.0, 0.0, 0.0, 500.0].map(|y| {
            let size = Some(Vec2::splat(16.0));
            let row = ToldRow { corner: Vec2::Y * y, velocity: None, is_grounded: None, size };
            let body = guesser.complete(row, 0.125);
            (body.velocity.y, body.is_grounded)
        });
        assert_eq!(
            seen,
            [(0.0, true), (-24.0, false), (0.0, false), (24.0, false), (0.0, true), (0.0, false)]
        );
    }
}
