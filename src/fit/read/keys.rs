//! Whether a log has a column for each key that its body shows to have been pressed.

use super::Row;
use crate::physics::Keys;

/// A push or a slip is over sooner.
const ROWS_OF_A_RUN: usize = 6;

/// Simulating such a log would blame the game for every move that the missing key made.
pub(super) fn missing(rows: &[Row], logged: Keys) -> Keys {
    let runs = |sign: f64| {
        let goes_on = |[from, to]: &[Row; 2]| (to.position.x - from.position.x) * sign > 0.0;
        rows.windows(ROWS_OF_A_RUN).any(|run| run.array_windows().all(goes_on))
    };
    // Many games jump on up.
    let has_jump = logged.holds(Keys::JUMP) || logged.holds(Keys::UP);
    Keys::NONE
        .set(Keys::LEFT, !logged.holds(Keys::LEFT) && runs(-1.0))
        .set(Keys::RIGHT, !logged.holds(Keys::RIGHT) && runs(1.0))
        .set(Keys::JUMP, !has_jump && rows.array_windows().any(takes_off))
}

/// Whichever way y runs, a jump from rest begins fast and slows, where a fall gathers speed and a slope keeps it.
fn takes_off(rows: &[Row; 8]) -> bool {
    let y = rows.map(|row| row.position.y);
    let first = y[2] - y[1];
    let onward = |from: usize, to: usize| (y[to] - y[from]) * first.signum();
    let is_travelled = rows.iter().all(|row| !row.is_teleport);
    let is_from_rest = y[0] == y[1] && first.abs() >= 1.0;
    let slows = onward(2, 3) > 0.0 && onward(2, 3) <= first.abs() && onward(4, 7) < 0.95 * onward(1, 4);
    is_travelled && is_from_rest && slows
}
