//! Logs of a game that moves its body with a loop of its own, one axis at a time.

use glam::DVec2;

use super::recognising::{HALL, TOUR};
use super::{codes, held_against};
use crate::finding::Finding;
use crate::fit::{TraceOptions, TraceReport};
use crate::physics::Keys;
use crate::testing::{drawn, take};

const SIZE: DVec2 = DVec2::new(12.0, 15.0);
const TILE_PX: f64 = 16.0;

#[derive(Clone, Copy, Default)]
struct Game {
    /// It moves by the mean of a frame's two speeds, which no model does.
    is_verlet: bool,
    /// Positions are cut to whole pixels, with no remainder.
    is_truncating: bool,
    has_uneven_frames: bool,
    hides_its_clock: bool,
    dashes_at: Option<usize>,
}

fn is_in_a_wall(corner: DVec2) -> bool {
    let first = (corner / TILE_PX).floor().as_uvec2();
    let end = ((corner + SIZE) / TILE_PX).ceil().as_uvec2();
    (first.y..end.y).any(|row| HALL[row as usize][first.x as usize..end.x as usize].contains('#'))
}

impl Game {
    /// Whether a wall stopped it.
    fn move_on(self, axis: usize, corner: &mut DVec2, by: f64) -> bool {
        corner[axis] += by;
        if self.is_truncating {
            corner[axis] = if (0.0..1.0).contains(&by) { corner[axis].ceil() } else { corner[axis].floor() };
        }
        let is_stopped = is_in_a_wall(*corner);
        if is_stopped && by > 0.0 {
            corner[axis] = ((corner[axis] + SIZE[axis]) / TILE_PX).floor() * TILE_PX - SIZE[axis];
        } else if is_stopped {
            corner[axis] = (corner[axis] / TILE_PX).ceil() * TILE_PX;
        }
        is_stopped
    }

    fn log(self) -> String {
        let script = take(&drawn(&HALL), "", None, &[TOUR, TOUR].join("; ")).script;
        let mut random = fastrand::Rng::with_seed(1);
        let mut corner = DVec2::new(40.0, 129.0);
        let mut vy = 0.0;
        let mut may_jump = false;
        let mut log = format!("{},x,y,left,right,jump\n", if self.hides_its_clock { "unread" } else { "dt" });
        for (frame, input) in (1..).zip(script.inputs()) {
            let uneven_dt = [0.016, 0.017, 0.017, 0.018, 0.021][random.usize(..5)];
            let dt = if self.has_uneven_frames { uneven_dt } else { 1.0 / 60.0 };
            let [left, right, jump] =
                [Keys::LEFT, Keys::RIGHT, Keys::JUMP].map(|key| u8::from(input.keys.holds(key)));
            let is_dashing = self.dashes_at.is_some_and(|first| (first..first + 6).contains(&frame));
            let vx = (f64::from(right) - f64::from(left)) * if is_dashing { 400.0 } else { 120.0 };
            let vy_before = if jump == 1 && may_jump { -380.0 } else { vy };
            vy = vy_before + 1100.0 * dt;
            self.move_on(0, &mut corner, vx * dt);
            let mean_vy = if self.is_verlet { vy.midpoint(vy_before) } else { vy };
            let is_stopped = self.move_on(1, &mut corner, mean_vy * dt);
            may_jump = is_stopped && vy > 0.0 && jump == 0;
            vy = if is_stopped { 0.0 } else { vy };
            log +=
                &format!("{dt},{:.3},{:.3},{left},{right},{jump}\n", corner.x, corner.y).replace(".000", "");
        }
        log
    }

    fn compared(self) -> (TraceReport, Vec<Finding>) {
        let (report, _, findings) = held_against(&drawn(&HALL), "", &self.log(), TraceOptions::default());
        (report, findings)
    }
}

#[test]
fn a_loop_that_no_model_has_is_given_no_engine_and_no_glitch() {
    let plain = Game::default();
    for (name, game) in [
        ("verlet", Game { is_verlet: true, ..plain }),
        ("truncating", Game { is_truncating: true, ..plain }),
        ("no clock", Game { has_uneven_frames: true, hides_its_clock: true, ..plain }),
    ] {
        let (report, findings) = game.compared();
        let fit = report.fit.unwrap();
        assert!(!fit.is_recognised && fit.rivals.is_empty(), "{name}: {fit:?}");
        let codes: Vec<&str> = codes(&findings).into_iter().map(|(code, _)| code).collect();
        assert_eq!(codes, ["divergence"], "{name}");
    }
}

#[test]
fn frame_times_in_whole_milliseconds_are_tried_as_exact() {
    let (report, _) = Game { has_uneven_frames: true, ..Game::default() }.compared();
    assert!(report.epsilon_px < 0.05, "{}", report.epsilon_px);
    let fit = report.fit.unwrap();
    assert!(fit.is_whole && !fit.is_rough, "{fit:?}");
    assert!(fit.settings.to_string().contains("gravity=1100"), "{fit:?}");
}

#[test]
fn a_dash_is_reported_and_is_taken_for_no_acceleration() {
    let (report, findings) = Game { dashes_at: Some(95), ..Game::default() }.compared();
    assert_eq!(codes(&findings).last(), Some(&("divergence", 95)));
    let fit = report.fit.unwrap();
    assert!(
        fit.is_recognised && !fit.settings.has_any(&["ground_acceleration", "air_acceleration"]),
        "{fit:?}"
    );
}
