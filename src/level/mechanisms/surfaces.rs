//! Springs, conveyors and grip.

use super::givens::Givens;
use super::sketch::Sketch;
use crate::diagnostic::{Code, short};
use crate::level::rules::vocabulary::SPRING_WORDS;
use crate::physics::Kind;

/// What games call the speed of something that is named as a spring.
const SPRING_PROPERTIES: [&str; 12] = [
    "bval",
    "dbval",
    "launch_speed",
    "bounce_speed",
    "bounce_force",
    "spring_force",
    "jump_force",
    "jump_velocity",
    "force",
    "strength",
    "power",
    "impulse",
];
/// A smaller number is in some other unit.
const SLOWEST_SPRING_PX_S: f32 = 100.0;

pub(super) fn read(givens: &Givens<'_>, sketch: &mut Sketch) {
    let spring_px_s =
        givens.own_number("spring", |rule| rule.spring, sketch).or_else(|| customary_spring(givens, sketch));
    let conveyor_px_s =
        givens.own_number("conveyor", |rule| rule.conveyor, sketch).filter(|speed| *speed != 0.0);
    let grip = givens.own_number("grip", |rule| rule.grip, sketch).map(f32::abs).filter(|grip| *grip != 1.0);
    sketch.mechanism.spring_px_s = spring_px_s.map(f32::abs).filter(|speed| *speed > 0.0);
    sketch.mechanism.conveyor_px_s = conveyor_px_s;
    sketch.mechanism.grip = grip;
    if conveyor_px_s.or(grip).is_some() && givens.may_become_ground() {
        sketch.ground.get_or_insert(Kind::Solid);
    }
}

/// Of two, the stronger, which is what a player who presses jump gets.
fn customary_spring(givens: &Givens<'_>, sketch: &mut Sketch) -> Option<f32> {
    if givens.subject.properties.is_empty() {
        return None;
    }
    givens.name_with(SPRING_WORDS)?;
    let speeds = SPRING_PROPERTIES.iter().filter_map(|name| Some((givens.number(name)?.abs(), name)));
    let (speed, name) =
        speeds.filter(|(speed, _)| *speed >= SLOWEST_SPRING_PX_S).max_by(|a, b| a.0.total_cmp(&b.0))?;
    sketch.warn(
        Code::GuessedMechanism,
        format!("it is taken as a spring of {} px/s, going by `{name}`", short(speed)),
    );
    Some(speed)
}
