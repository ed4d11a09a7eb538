//! Springs, conveyors and grip.

use super::givens::Givens;
use super::workings::Workings;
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

pub(super) fn read(givens: &Givens<'_>, workings: &mut Workings) {
    let spring_px_s = givens
        .own_number("spring", |rule| rule.spring, workings)
        .or_else(|| customary_spring(givens, workings));
    let conveyor_px_s =
        givens.own_number("conveyor", |rule| rule.conveyor, workings).filter(|speed| *speed != 0.0);
    let grip =
        givens.own_number("grip", |rule| rule.grip, workings).map(f32::abs).filter(|grip| *grip != 1.0);
    workings.mechanism.spring_px_s = spring_px_s.map(f32::abs).filter(|speed| *speed > 0.0);
    workings.mechanism.conveyor_px_s = conveyor_px_s;
    workings.mechanism.grip = grip;
    if conveyor_px_s.or(grip).is_some() && givens.may_become_ground() {
        workings.ground.get_or_insert(Kind::Solid);
    }
}

/// Of two, the stronger, which is what a player who presses jump gets.
fn customary_spring(givens: &Givens<'_>, workings: &mut Workings) -> Option<f32> {
    if givens.subject.properties.is_empty() {
        return None;
    }
    givens.name_with(SPRING_WORDS)?;
    let speeds = SPRING_PROPERTIES.iter().filter_map(|name| Some((givens.number(name)?.abs(), name)));
    let (speed, name) =
        speeds.filter(|(speed, _)| *speed >= SLOWEST_SPRING_PX_S).max_by(|a, b| a.0.total_cmp(&b.0))?;
    workings.warn(
        Code::GuessedMechanism,
        format!("it is taken as a spring of {} px/s, going by `{name}`", short(speed)),
    );
    Some(speed)
}
