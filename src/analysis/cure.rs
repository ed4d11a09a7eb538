//! Why a glitch happened and what mends it, found by experiment: a cure is offered only once a replay has shown that it works.

use super::{Episode, Glitch, GlitchKind, Judge};
use crate::diagnostic::{short, short_pair};
use crate::geom::Aabb;
use crate::physics::settings::{Overrides, Preset, Setting, Solver};
use crate::physics::{Axis, Keys, Kinds, Settings, World};
use crate::sim::{Input, Run, Simulation, Take};

/// A cure must keep this many frames after the glitch clear of it, and not merely put it off.
const FRAMES_AFTER: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnosis {
    /// What happened, and at which cell.
    pub what: String,
    pub cause: String,
    /// The likeliest first.
    pub cures: Vec<Cure>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cure {
    /// `axis_order = x-then-y`.
    pub label: String,
    pub overrides: Overrides,
}

pub(crate) fn diagnose(run: &Run, episodes: &[Episode], episode: &Episode) -> Diagnosis {
    let root = root_of(episodes, episode);
    let settings = *run.surroundings(root.first).settings;
    let take = run.take();
    let works =
        |cure: &Cure| mends_the_step(run, root, cure) && mends_the_run(run, &take, root, episode, cure);
    let mut cures: Vec<Cure> = candidates(root.glitch.kind, &settings).into_iter().filter(works).collect();
    if cures.is_empty() && settings.solver == Solver::Tiles {
        let robust = Preset::named("robust")
            .map(|preset| Cure { label: "the robust preset".to_owned(), overrides: preset.overrides() });
        cures.extend(robust.ok().filter(works));
    }
    let mut cause = cause(run, root, cures.first());
    if root != episode {
        cause = format!("It follows from the {} at frame {}. {cause}", root.glitch.kind.key(), root.first);
    }
    Diagnosis { what: what_happened(run, &episode.glitch), cause, cures }
}

/// A body that is inside a wall goes on to pop out of it. The glitch to explain is the one that began it.
fn root_of<'a>(episodes: &'a [Episode], mut episode: &'a Episode) -> &'a Episode {
    let leads_to = |earlier: &Episode, later: &Episode| {
        earlier.glitch.motion.body == later.glitch.motion.body
            && earlier.first < later.first
            && later.first <= earlier.last + 1
    };
    while let Some(earlier) = episodes.iter().find(|earlier| leads_to(earlier, episode)) {
        episode = earlier;
    }
    episode
}

fn candidates(kind: GlitchKind, settings: &Settings) -> Vec<Cure> {
    let changes: &[(&str, &str)] = match (settings.solver, kind) {
        (Solver::Box2d, _) => &[
            ("merge_cells", "true"),
            ("seam_guard", "true"),
            ("body_shape", "capsule"),
            ("box2d_substeps", "16"),
            ("dt_policy", "substep"),
        ],
        (_, GlitchKind::Tunnel) => &[
            ("anchor_drift", "false"),
            ("speed_limit", "before-move"),
            ("sweep", "true"),
            ("dt_policy", "substep"),
            ("edge_probes", "every-cell"),
            ("axis_order", "x-then-y"),
        ],
        _ => &[
            ("anchor_drift", "false"),
            ("far_edge", "exact"),
            ("edge_probes", "every-cell"),
            ("axis_order", "x-then-y"),
            ("sweep", "true"),
            ("speed_limit", "before-move"),
            ("dt_policy", "substep"),
        ],
    };
    let cure = |(key, value): &(&str, &str)| {
        let mut overrides = Overrides::default();
        overrides.parse(key, value).ok()?;
        (overrides.applied_to(*settings) != *settings)
            .then(|| Cure { label: format!("{key} = {value}"), overrides })
    };
    changes.iter().filter_map(cure).collect()
}

fn glitches_of(
    judge: &mut Judge,
    simulation: &Simulation,
    keys: Keys,
    body: u32,
) -> impl Iterator<Item = Glitch> + use<> {
    judge.last_frame(&simulation.world, keys).into_iter().filter(move |glitch| glitch.motion.body == body)
}

/// The key of the first switch under which this one step of the tile solver has no glitch.
pub(super) fn switch_that_mends(before: &World, input: Input, kind: GlitchKind) -> Option<&'static str> {
    let mends = |cure: &Cure| {
        let mut world = before.clone();
        world.settings = cure.overrides.applied_to(world.settings);
        world.step(input.dt, input.keys);
        Judge::default().last_frame(&world, input.keys).is_empty()
    };
    let cure = (before.settings.solver == Solver::Tiles)
        .then(|| candidates(kind, &before.settings).into_iter().find(mends))??;
    cure.overrides.iter().next().map(|(setting, _)| setting.key)
}

/// Runs the bad step again from the very same state. This tells a true cure from one that only sends the run elsewhere.
fn mends_the_step(run: &Run, root: &Episode, cure: &Cure) -> bool {
    let (mut simulation, input) = (run.state_at(root.first - 1), run.input(root.first));
    if simulation.world.settings.solver == Solver::Box2d {
        // Its hidden state cannot be carried into a world that is built differently, so the whole replay must decide.
        return true;
    }
    simulation.world.settings = cure.overrides.applied_to(simulation.world.settings);
    simulation.step(input, &mut ()).is_ok()
        && glitches_of(&mut Judge::default(), &simulation, input.keys, root.glitch.motion.body)
            .next()
            .is_none()
}

fn mends_the_run(run: &Run, take: &Take, root: &Episode, episode: &Episode, cure: &Cure) -> bool {
    let (mut judge, mut is_clear) = (Judge::default(), true);
    let replay = take.clone().with(&cure.overrides).play(run.level(), |simulation, input| {
        if simulation.frame + Judge::WARM_UP_FRAMES >= root.first {
            let is_the_same = |glitch: Glitch| [root.glitch.kind, episode.glitch.kind].contains(&glitch.kind);
            let has_come_back =
                glitches_of(&mut judge, simulation, input.keys, root.glitch.motion.body).any(is_the_same);
            is_clear = !has_come_back || simulation.frame < root.first;
        }
        Ok(is_clear && simulation.frame < episode.last + FRAMES_AFTER)
    });
    replay.is_ok() && is_clear
}

pub(super) fn what_happened(run: &Run, glitch: &Glitch) -> String {
    let Glitch { motion, .. } = glitch;
    let place = glitch.obstacle.map(|obstacle| obstacle.describe(&run.level().terrain));
    let at =
        place.as_ref().map_or_else(|| format!("at {}", short_pair(motion.to)), |place| format!("at {place}"));
    let axis = glitch.axis.unwrap_or(Axis::X);
    let (name, intended, moved) =
        (axis.name(), short(motion.intended[axis.along()]), short((motion.to - motion.from)[axis.along()]));
    let place = place.unwrap_or_default();
    match glitch.kind {
        GlitchKind::Embed => format!("The body ended inside {place}."),
        GlitchKind::Tunnel => format!(
            "The body went {} px in one step, straight through {place}.",
            short(motion.to.distance(motion.from))
        ),
        GlitchKind::Snag => format!("The body was stopped on {name} with no face in its way, {at}."),
        GlitchKind::Pop => format!("The body meant to move {intended} px on {name} and moved {moved}, {at}."),
        GlitchKind::Jitter => {
            format!("The body goes back and forth on {name} while the keys stay the same, {at}.")
        }
    }
}

/// The cause is that of the first switch that was seen to mend it.
fn cause(run: &Run, root: &Episode, cure: Option<&Cure>) -> String {
    let (around, motion) = (run.surroundings(root.first), root.glitch.motion);
    let (settings, dt) = (around.settings, short(run.input(root.first).dt));
    let start = Aabb::from_min_size(motion.from, motion.size);
    let switch =
        cure.filter(|cure| cure.overrides.iter().count() == 1).and_then(|cure| cure.overrides.iter().next());
    match switch.map(|(setting, _): (&Setting, _)| setting.key) {
        Some("anchor_drift") => "The box's corner is written back as the anchor's position, so the body drifts up and left each frame.".to_owned(),
        Some("axis_order") => format!(
            "Each axis is probed from where the frame began. Neither the x move of {} nor the y move of {} meets the corner alone, but together they enter it.",
            short(motion.intended.x), short(motion.intended.y),
        ),
        Some("edge_probes") => format!(
            "Only the two corners of the leading edge are probed, and this solid fits between those of a {}×{} body.",
            short(motion.size.x), short(motion.size.y),
        ),
        Some("sweep") => format!("Only the destination is probed, and a move of {} px in {dt} s reaches past the face that should have stopped it.", short(motion.intended.abs().max_element())),
        Some("speed_limit") => format!("The speed is limited only after the move, so this frame of {dt} s ran faster than the limit of {} px/s.", short(settings.max_speed)),
        Some("dt_policy") => format!("A frame of {dt} s is too long to take in one step."),
        Some("far_edge") if settings.tolerance == 0.0 => "With no tolerance, a probe on a grid line counts as being in the next cell, so what the body rests against becomes a wall.".to_owned(),
        Some("far_edge") => format!(
            "At {} px from the origin, f32 steps by {} and the tolerance of {} is lost to rounding. The probe lands on the grid line, which belongs to the next cell.",
            short(start.magnitude()), crate::geom::ulp(start.magnitude()), settings.tolerance,
        ),
        Some("merge_cells") => "Each cell is a box of its own, and the body caught on the seam between two.".to_owned(),
        Some("seam_guard") => "Two shapes meet flush here, and the body caught on the corner of the second.".to_owned(),
        Some("body_shape") => "A box has sharp corners, which catch where two shapes meet. A capsule slides over.".to_owned(),
        Some(_) => "Box2D's contacts are soft, and too few substeps let the body sink in before it is pushed back.".to_owned(),
        None if cure.is_some() => "Several of the classic rule's faults act together, so no single switch mends it.".to_owned(),
        None if settings.solver == Solver::Box2d && root.first > 1 && run.events().iter().all(|(frame, _)| frame + 1 != root.first) => {
            "Box2D's contacts are soft, and no switch mended this in a replay.".to_owned()
        }
        None if around.first_overlap(&start.shrunk(around.glitch_margin(&start)), Kinds::WALLS).is_some() => {
            "The body was already inside when the step began: it was placed there, it grew, or the solid appeared around it.".to_owned()
        }
        None => "No switch mended it in a replay.".to_owned(),
    }
}
