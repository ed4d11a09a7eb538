//! The tile solver's step, in sentences.

use glam::Vec2;

use crate::diagnostic::{short, short_pair};
use crate::engine::phase::{BodyFrame, Phase, ProbeRow, forces_sentence, intended_sentence, velocity_change};
use crate::physics::settings::KeysAct;
use crate::physics::{Axis, Kind, Operation, Probe, Surroundings, Terrain};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Forces,
    SpeedLimit,
    IntendedMove,
    Probes(Axis),
    Correction(Axis),
}

pub(super) fn phases(frame: &BodyFrame<'_>) -> Vec<Phase> {
    let starts_step = |before: &Operation, next: &Operation| match next {
        Operation::Controlled { .. } => true,
        Operation::Accelerated { .. } => !matches!(before, Operation::Controlled { .. }),
        _ => false,
    };
    let step_count = frame.motions.len();
    // With keys that act a frame late, the controller's operation ends a step and does not begin one.
    let is_late = frame.around.settings.keys_act == KeysAct::NextFrame;
    let starts_step = |before: &Operation, next: &Operation| {
        if is_late { matches!(next, Operation::Accelerated { .. }) } else { starts_step(before, next) }
    };
    let mut phases = Vec::new();
    for (number, step) in (1..).zip(frame.operations.chunk_by(|before, next| !starts_step(before, next))) {
        for mut phase in phases_of_step(step, frame.around) {
            if step_count > 1 {
                phase.name += &format!(" {number}/{step_count}");
            }
            phases.push(phase);
        }
    }
    phases
}

/// A phase in which nothing happened says so.
fn phases_of_step(operations: &[&Operation], around: Surroundings<'_>) -> Vec<Phase> {
    let is_late = around.settings.keys_act == KeysAct::NextFrame;
    let mut phases = Vec::new();
    for part in parts_in_order(operations) {
        let mut phase = Phase::new(&part.name(), Vec::new());
        phase.follows_on = matches!(part, Part::Correction(_));
        for (at, &operation) in
            operations.iter().enumerate().filter(|(_, operation)| Part::of(operation) == Some(part))
        {
            let (sentence, focus) = told(operation, &operations[..at], around);
            phase.sentences.extend(sentence);
            phase.focus = focus.or(phase.focus);
            phase.operations.push(operation.clone());
            if let Operation::Probed(probe) = operation {
                phase.probes.extend(rows_of(probe, around.terrain));
            }
        }
        if phase.sentences.is_empty() && phase.probes.is_empty() {
            phase.is_quiet = true;
            phase.sentences.push(match part {
                Part::SpeedLimit => {
                    format!("Both speeds are within {} px/s.", short(around.settings.max_speed))
                }
                Part::Probes(_) if phase.operations.is_empty() => {
                    "There is no move on this axis, so it is not probed.".to_owned()
                }
                Part::Probes(_) => "The probes meet nothing.".to_owned(),
                _ => "Nothing is in the way.".to_owned(),
            });
        }
        phases.push(phase);
    }
    if is_late {
        phases.push(Phase::of_input(operations.last().copied()));
    } else {
        phases.insert(0, Phase::of_input(operations.first().copied()));
    }
    phases
}

fn parts_in_order(operations: &[&Operation]) -> Vec<Part> {
    let first_of = |wanted: Part| operations.iter().position(|operation| Part::of(operation) == Some(wanted));
    let is_before = |earlier, later| first_of(earlier).zip(first_of(later)).is_some_and(|(a, b)| a < b);
    let is_y_first = is_before(Part::Probes(Axis::Y), Part::Probes(Axis::X));

    let mut parts = vec![Part::Forces, Part::IntendedMove];
    for axis in if is_y_first { [Axis::Y, Axis::X] } else { [Axis::X, Axis::Y] } {
        parts.extend([Part::Probes(axis), Part::Correction(axis)]);
    }
    let limit_at = if is_before(Part::SpeedLimit, Part::IntendedMove) { 1 } else { parts.len() };
    parts.insert(limit_at, Part::SpeedLimit);
    parts
}

impl Part {
    fn of(operation: &Operation) -> Option<Self> {
        Some(match *operation {
            Operation::Controlled { .. } | Operation::Told(_) => return None,
            Operation::Accelerated { .. } => Self::Forces,
            Operation::Limited { .. } => Self::SpeedLimit,
            Operation::Intended { .. } => Self::IntendedMove,
            Operation::Trial { axis, .. } | Operation::Probed(Probe { axis, .. }) => Self::Probes(axis),
            Operation::Stopped { axis, .. } => Self::Correction(axis),
            Operation::Followed { by, .. } if by < 0.0 => Self::Correction(Axis::X),
            Operation::Followed { .. } | Operation::Drifted { .. } => Self::Correction(Axis::Y),
        })
    }

    fn name(self) -> String {
        match self {
            Self::Forces => "Forces".to_owned(),
            Self::SpeedLimit => "Speed limit".to_owned(),
            Self::IntendedMove => "Intended move".to_owned(),
            Self::Probes(axis) => format!("{} probes", axis.name().to_uppercase()),
            Self::Correction(axis) => format!("{} correction", axis.name().to_uppercase()),
        }
    }
}

/// The probe of the two that a sentence speaks of.
fn telling_side(probe: &Probe) -> usize {
    usize::from(probe.hits != [true, false])
}

/// A sentence, and the point worth magnifying.
fn told(
    operation: &Operation,
    earlier: &[&Operation],
    around: Surroundings<'_>,
) -> (Option<String>, Option<Vec2>) {
    let sentence = match *operation {
        Operation::Controlled { .. } | Operation::Trial { .. } | Operation::Told(_) => return (None, None),
        Operation::Probed(ref probe) => {
            return (None, Some(probe.points[telling_side(probe)]));
        }
        Operation::Stopped { axis, is_forward, face, bounds, speed, obstacle } => {
            let last_hit = earlier.iter().rev().find_map(|operation| match operation {
                Operation::Probed(probe) if probe.obstacle.is_some() => Some(probe),
                _ => None,
            });
            let probe =
                last_hit.filter(|probe| probe.obstacle == Some(obstacle) && !obstacle.kinds.has(Kind::Slope));
            let opening = match probe {
                Some(probe) => format!(
                    "The {} probe {} {}",
                    corner(probe, telling_side(probe)),
                    short_pair(probe.points[telling_side(probe)]),
                    relation(probe, telling_side(probe))
                ),
                None => "It is stopped by".to_owned(),
            };
            let name = axis.name();
            let length = bounds.size()[axis.along()];
            let sum =
                if is_forward { format!("{} − {} = ", short(face), short(length)) } else { String::new() };
            let result =
                format!("{name} = {sum}{}, v{name} {} → 0", short(bounds.min[axis.along()]), short(speed));
            let sentence = format!("{opening} {}: {result}.", obstacle.describe(around.terrain));
            let near = probe.map_or(bounds.max, |probe| probe.points[telling_side(probe)]);
            return (Some(sentence), Some(axis.pair(face, near[axis.across()])));
        }
        Operation::Accelerated { acceleration, dt, before, after } => {
            forces_sentence(acceleration, dt, before, after)
        }
        Operation::Intended { from, velocity, dt, by } => intended_sentence(from, Some((velocity, dt)), by),
        Operation::Followed { by, bounds } => {
            let deed = if by < 0.0 { "The ramp lifts it" } else { "To stay on the ramp it is lowered" };
            format!("{deed} {} px, to y = {}.", short(by.abs()), short(bounds.min.y))
        }
        Operation::Limited { before, after } => {
            format!("Over {} px/s. {}.", short(around.settings.max_speed), velocity_change(before, after))
        }
        Operation::Drifted { by } => {
            format!("The corner is written back as the anchor, which moves the box by {}.", short_pair(by))
        }
    };
    (Some(sentence), None)
}

fn corner(probe: &Probe, side: usize) -> String {
    let [is_right, is_bottom]: [bool; 2] = probe.axis.pair(probe.is_forward, side == 1);
    format!("{}-{}", if is_bottom { "bottom" } else { "top" }, if is_right { "right" } else { "left" })
}

fn relation(probe: &Probe, side: usize) -> &'static str {
    match probe.obstacle {
        Some(obstacle) if obstacle.bounds.contains(probe.points[side]) => "is in",
        _ if probe.hits[side] => "has passed",
        _ => "misses, but the edge between the probes meets",
    }
}

/// None for a layer of shapes that the probes are nowhere near.
fn rows_of(probe: &Probe, terrain: &Terrain) -> Vec<ProbeRow> {
    if probe.looked_at.is_empty() && probe.obstacle.is_none() {
        return Vec::new();
    }
    let row = |side: usize| ProbeRow {
        corner: corner(probe, side),
        at: probe.points[side],
        layer: probe.layer,
        cell: probe.cell_of(probe.points[side], &terrain.layers[probe.layer]),
        is_hit: probe.hits[side],
    };
    vec![row(0), row(1)]
}
