//! One frame of one body, told phase by phase in sentences with the real numbers.

use glam::Vec2;

use crate::diagnostic::{counted, quoted, short, short_pair};
use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::box2d::Contact;
use crate::physics::settings::Solver;
use crate::physics::{Action, Axis, Happening, Kind, Probe, Trace, substeps};
use crate::sim::{Run, Simulation};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Phase {
    pub name: String,
    pub sentences: Vec<String>,
    /// What to draw for it.
    pub traces: Vec<Trace>,
    /// The point worth magnifying.
    pub focus: Option<Vec2>,
}

impl Phase {
    fn new(name: &str, sentences: Vec<String>) -> Self {
        Self { name: name.to_owned(), sentences, traces: Vec::new(), focus: None }
    }
}

/// `state` is the state at the frame, and `traces` are that frame's.
pub(crate) fn phases(run: &Run, state: &Simulation, traces: &[(usize, Trace)], body: usize) -> Vec<Phase> {
    let frame = state.frame;
    let Some(after) = run.bodies(frame).get(body).filter(|body| frame > 0 && body.is_moved()) else {
        return Vec::new();
    };
    let (settings, dt) = (run.surroundings(frame).settings, run.input(frame).dt);
    let (count, step_dt) = substeps(dt, settings);
    let too_long =
        format!("The frame took {} s, more than the cap of {} s", short(dt), short(settings.dt_cap));
    if count == 0 {
        return vec![Phase::new(
            "Cap",
            vec![format!("{too_long}, so it is skipped: no keys are read and nothing moves.")],
        )];
    }
    let mut phases = Vec::new();
    if step_dt != dt {
        phases.push(Phase::new(
            "Cap",
            vec![format!(
                "{too_long}, so it runs as {} of {} s.",
                counted(count as usize, "step"),
                short(step_dt)
            )],
        ));
    }
    let own: Vec<&Trace> =
        traces.iter().filter(|(index, _)| *index == body).map(|(_, trace)| trace).collect();
    if settings.solver == Solver::Box2d {
        phases.extend(step_phases(run.level(), &own, settings.max_speed).into_iter().take(1));
        phases.extend(box2d_phases(run, state, body));
    } else {
        let starts_step = |before: &Trace, next: &Trace| {
            matches!(next, Trace::Controlled { .. })
                || (matches!(next, Trace::Accelerated { .. }) && !matches!(before, Trace::Controlled { .. }))
        };
        for (number, step) in (1..).zip(own.chunk_by(|before, next| !starts_step(before, next))) {
            let numbered = |phase: Phase| {
                if count > 1 {
                    Phase { name: format!("{} {number}/{count}", phase.name), ..phase }
                } else {
                    phase
                }
            };
            phases.extend(step_phases(run.level(), step, settings.max_speed).into_iter().map(numbered));
        }
    }

    let assists: Vec<_> = after.assists_fired().collect();
    if let Some(input) =
        phases.iter_mut().find(|phase| phase.name.starts_with("Input")).filter(|_| !assists.is_empty())
    {
        input.sentences.push(format!("Assisted by {}.", assists.join(" and ")));
    }
    let mut pairs: Vec<String> = state
        .world
        .pairs()
        .iter()
        .filter_map(|pair| Some(format!("It overlaps {}.", run.level().other_in(*pair, body)?)))
        .collect();
    let dangers = [
        (Happening::TouchedHazard, "It touched a hazard."),
        (Happening::FellOut, "It is below the map."),
        (Happening::Respawned, "It goes back to its start."),
    ];
    pairs.extend(
        dangers
            .iter()
            .filter(|(danger, _)| after.happened(*danger))
            .map(|(_, sentence)| (*sentence).to_owned()),
    );
    phases.push(Phase::new(
        "Pairs",
        if pairs.is_empty() { vec!["It overlaps no other body and no trigger.".to_owned()] } else { pairs },
    ));
    phases
}

/// The phases of one step, in the order they ran. A phase in which nothing happened says so.
fn step_phases(level: &Level, traces: &[&Trace], max_speed: f32) -> Vec<Phase> {
    let mut phases: Vec<Phase> = Vec::new();
    let mut phase_of = |name: &str| match phases.iter().position(|phase| phase.name == name) {
        Some(at) => at,
        None => {
            phases.push(Phase::new(name, Vec::new()));
            phases.len() - 1
        }
    };
    let names = |axis: Axis| {
        if axis == Axis::X { ["X probes", "X correction"] } else { ["Y probes", "Y correction"] }
    };
    let y_is_first = traces
        .iter()
        .find_map(|trace| if let Trace::Trial { axis, .. } = trace { Some(*axis) } else { None })
        == Some(Axis::Y)
        && traces.iter().any(|trace| matches!(trace, Trace::Trial { axis: Axis::X, .. }));
    let is_limited_first = traces
        .iter()
        .take_while(|trace| !matches!(trace, Trace::Intended { .. }))
        .any(|trace| matches!(trace, Trace::Limited { .. }));
    let axes = if y_is_first { [Axis::Y, Axis::X] } else { [Axis::X, Axis::Y] };
    let opening =
        ["Input", "Forces", if is_limited_first { "Speed limit" } else { "Forces" }, "Intended move"];
    for name in opening.into_iter().chain(axes.into_iter().flat_map(names)).chain(["Speed limit"]) {
        phase_of(name);
    }

    let mut told = Vec::new();
    let mut last_probe = None;
    for trace in traces {
        let (name, sentence, focus) = match **trace {
            Trace::Controlled { keys, action, before, after } => {
                let held =
                    Some(keys.names().collect::<Vec<_>>().join(" and ")).filter(|names| !names.is_empty());
                let deed = match action {
                    Action::Jump => " It jumps.",
                    Action::DropThrough => " It drops through the platform.",
                    Action::Climb => " It holds the ladder.",
                    Action::None => "",
                };
                (
                    "Input",
                    Some(format!(
                        "Held: {}.{deed} {}.",
                        held.as_deref().unwrap_or("nothing"),
                        velocity_change(before, after)
                    )),
                    None,
                )
            }
            Trace::Accelerated { acceleration, dt, before, after } => (
                "Forces",
                Some(format!(
                    "{} px/s² for {} s. {}.",
                    short_pair(acceleration),
                    short(dt),
                    velocity_change(before, after)
                )),
                None,
            ),
            Trace::Intended { from, velocity, dt, by } => {
                ("Intended move", Some(intended_sentence(from, Some((velocity, dt)), by)), None)
            }
            Trace::Trial { axis, .. } => (names(axis)[0], None, None),
            Trace::Probed(ref probe) => {
                let side = usize::from(probe.hits != [true, false]);
                last_probe = probe.obstacle.map(|_| (probe, side)).or(last_probe);
                (names(probe.axis)[0], probe_sentence(level, probe), Some(probe.points[side]))
            }
            Trace::Stopped { axis, is_forward, face, bounds, speed, obstacle } => {
                let (name, length) = (axis.name(), bounds.size()[axis.along()]);
                let sum = if is_forward {
                    format!("{} − {} = ", short(face), short(length))
                } else {
                    String::new()
                };
                let probe = last_probe.filter(|(probe, _)| {
                    probe.obstacle == Some(obstacle) && !obstacle.kinds.has(Kind::Slope)
                });
                let opening = probe.map_or_else(
                    || "It is stopped by".to_owned(),
                    |(probe, side)| format!("The {} {}", corner(probe, side), relation(probe, side)),
                );
                let result = format!(
                    "{name} = {sum}{}, v{name} {} → 0",
                    short(bounds.min[axis.along()]),
                    short(speed)
                );
                let focus = probe.map_or(bounds.max, |(probe, side)| probe.points[side]);
                (
                    names(axis)[1],
                    Some(format!("{opening} {}: {result}.", obstacle.describe(&level.terrain))),
                    Some(axis.pair(face, focus[axis.across()])),
                )
            }
            Trace::Followed { by, bounds } => {
                let deed = if by < 0.0 { "The ramp lifts it" } else { "To stay on the ramp it is lowered" };
                (
                    if by < 0.0 { "X correction" } else { "Y correction" },
                    Some(format!("{deed} {} px, to y = {}.", short(by.abs()), short(bounds.min.y))),
                    None,
                )
            }
            Trace::Limited { before, after } => (
                "Speed limit",
                Some(format!("Over {} px/s. {}.", short(max_speed), velocity_change(before, after))),
                None,
            ),
            Trace::Drifted { by } => (
                "Y correction",
                Some(format!(
                    "The corner is written back as the anchor, which moves the box by {}.",
                    short_pair(by)
                )),
                None,
            ),
        };
        told.push((phase_of(name), sentence, focus, (*trace).clone()));
    }
    for (at, sentence, focus, trace) in told {
        let phase = &mut phases[at];
        phase.sentences.extend(sentence);
        phase.focus = focus.or(phase.focus);
        phase.traces.push(trace);
    }
    for phase in phases.iter_mut().filter(|phase| phase.sentences.is_empty()) {
        phase.sentences.push(match (phase.name.as_str(), phase.traces.is_empty()) {
            ("Input", _) => "The keys do not move this body.".to_owned(),
            ("Speed limit", _) => format!("Both speeds are within {} px/s.", short(max_speed)),
            ("X probes" | "Y probes", true) => {
                "There is no move on this axis, so it is not probed.".to_owned()
            }
            ("X probes" | "Y probes", false) => "The probes meet nothing.".to_owned(),
            _ => "Nothing is in the way.".to_owned(),
        });
    }
    phases
}

fn velocity_change(before: Vec2, after: Vec2) -> String {
    let changed =
        [("vx", before.x, after.x), ("vy", before.y, after.y)].into_iter().filter(|(_, from, to)| from != to);
    let changes: Vec<String> =
        changed.map(|(name, from, to)| format!("{name} {} → {}", short(from), short(to))).collect();
    if changes.is_empty() { format!("The velocity stays {}", short_pair(after)) } else { changes.join(", ") }
}

fn intended_sentence(from: Aabb, speed_and_time: Option<(Vec2, f32)>, by: Vec2) -> String {
    let product =
        speed_and_time.map(|(velocity, dt)| format!("{} px/s × {} s = ", short_pair(velocity), short(dt)));
    format!(
        "{}{} px, from {} to {}.",
        product.unwrap_or_default(),
        short_pair(by),
        short_pair(from.min),
        short_pair(from.min + by)
    )
}

/// `bottom-right probe (143.999, 244.2)`.
fn corner(probe: &Probe, side: usize) -> String {
    let [is_right, is_bottom]: [bool; 2] = probe.axis.pair(probe.is_forward, side == 1);
    format!(
        "{}-{} probe {}",
        if is_bottom { "bottom" } else { "top" },
        if is_right { "right" } else { "left" },
        short_pair(probe.points[side])
    )
}

fn relation(probe: &Probe, side: usize) -> &'static str {
    match probe.obstacle {
        Some(obstacle) if obstacle.bounds.contains(probe.points[side]) => "is in",
        _ if probe.hits[side] => "has passed",
        _ => "misses, but the edge between the probes meets",
    }
}

/// Nothing for a layer of shapes that the probes are nowhere near.
fn probe_sentence(level: &Level, probe: &Probe) -> Option<String> {
    let layer = &level.terrain.layers[probe.layer];
    if probe.looked_at.is_empty() && probe.obstacle.is_none() {
        return None;
    }
    let told = |side: usize| {
        let cell = layer.cells_touching(&Aabb::new(probe.points[side], probe.points[side])).min;
        let place = if probe.looked_at.is_empty() {
            String::new()
        } else {
            format!(", cell ({}, {})", cell.x, cell.y)
        };
        format!(
            "{}{place}: {}",
            corner(probe, side).replace(" probe", ""),
            if probe.hits[side] { "hit" } else { "miss" }
        )
    };
    Some(format!("On layer {}:\n{}\n{}", quoted(&layer.name), told(0), told(1)))
}

fn box2d_phases(run: &Run, state: &Simulation, body: usize) -> Vec<Phase> {
    let motions: Vec<_> =
        run.motions(state.frame).iter().filter(|motion| motion.body as usize == body).collect();
    let (Some(first), Some(last)) = (motions.first(), motions.last()) else { return Vec::new() };
    let (from, by) =
        (Aabb::from_min_size(first.from, first.size), motions.iter().map(|motion| motion.intended).sum());
    let (after, settings) = (&run.bodies(state.frame)[body], run.surroundings(state.frame).settings);
    let plan = run.level().plan(settings).ok();
    let contacts: Vec<&Contact> =
        state.box2d_state.contacts.iter().filter(|contact| contact.body as usize == body).collect();
    let told = |contact: &&Contact| {
        let planned =
            contact.other.zip(plan.as_ref()).and_then(|(index, plan)| plan.bodies.get(index as usize));
        let other = planned.map_or_else(|| "another body".to_owned(), |planned| run.level().name_of(planned));
        let gap = if contact.separation < 0.0 { "overlap" } else { "gap" };
        let is_lift = last.was_pushed && contact.normal.y < 0.0 && contact.separation < -1.0;
        format!(
            "With {other} at {}: normal {}, {gap} {} px, impulse {} N·s.{}",
            short_pair(contact.point),
            short_pair(contact.normal),
            short(contact.separation.abs()),
            short(contact.impulse),
            if is_lift {
                " Box2D lifts a body onto a one-sided edge as soon as its centre is above it."
            } else {
                ""
            },
        )
    };
    let limit = if after.happened(Happening::SpeedLimited) {
        "The speed is cut to"
    } else {
        "Both speeds are within"
    };
    vec![
        Phase::new(
            "Forces",
            vec![format!(
                "Box2D applies gravity over {}.",
                counted(settings.box2d_substeps as usize, "substep")
            )],
        ),
        Phase {
            traces: vec![Trace::Intended { from, velocity: Vec2::ZERO, dt: 0.0, by }],
            ..Phase::new("Intended move", vec![intended_sentence(from, None, by)])
        },
        Phase {
            focus: contacts.first().map(|contact| contact.point),
            ..Phase::new(
                "Contacts",
                if contacts.is_empty() {
                    vec!["It touches nothing.".to_owned()]
                } else {
                    contacts.iter().map(told).collect()
                },
            )
        },
        Phase::new(
            "Result",
            vec![format!(
                "It moved {} px to {}, with velocity {}.",
                short_pair(last.to - first.from),
                short_pair(last.to),
                short_pair(after.velocity)
            )],
        ),
        Phase::new("Speed limit", vec![format!("{limit} {} px/s.", short(settings.max_speed))]),
    ]
}
