//! Samples to frames, so that a trace is played and judged like any run.

use glam::Vec2;

use super::GameTrace;
use super::samples::Sample;
use crate::geom::Aabb;
use crate::judge::Judge;
use crate::physics::settings::JumpOn;
use crate::physics::{Body, Happening, Keys, Kinds, Motion, Support, Surroundings};
use crate::physics::{KeyRing, LevelState, Presence, Ride};
use crate::sim::{Moment, Run, Start};

/// With no model to say what is usual, a game may rest or sink this far without a glitch.
const UNMODELLED_BLUR_PX: f32 = 1.0;
/// A drop through a one-way platform may come this long after down was held.
const DROP_S: f32 = 0.5;

/// `agreed` is the simulation of a recognised engine, with whether each of its steps is the game's too.
pub(super) fn frames(
    samples: &[Sample],
    mut stage: Moment,
    rounding_px: f32,
    trace: &GameTrace,
    agreed: Option<(&Run, &[bool])>,
) -> Run {
    let has_keys = trace.has_keys;
    let unevenness = if trace.has_no_clock() { unevenness(samples, rounding_px) } else { 0.0 };
    let blur_px =
        if has_keys && agreed.is_none() { rounding_px.max(UNMODELLED_BLUR_PX) } else { rounding_px };
    if agreed.is_none() {
        // The game may jump again for as long as the key is held, and under a low ceiling that would look like jitter.
        stage.world.settings.jump_on = JumpOn::Hold;
    }
    let mut since_down_s = f32::INFINITY;
    let start = Start { at: Some(samples[0].position), ..Start::default() };
    stage.world.teleport(0, samples[0].position, Vec2::ZERO);
    let mut run = Run::starting_as(&stage, start, Vec::new());
    run.logged_blur_px = Some(blur_px);
    for (at, sample) in samples.iter().enumerate() {
        let before = *stage.player();
        let pairs_before = stage.world.pairs().to_vec();
        let simulated = agreed.filter(|(_, agrees)| agrees.get(at) == Some(&true)).map(|(run, _)| run);
        let level_before = stage.world.state;
        stage.world.state = match agreed {
            Some((run, _)) if at < run.last() => *run.surroundings(at + 1).state,
            _ => level_before.later_by(sample.input.dt),
        };
        let around = stage.world.surroundings();
        let moved = if sample.is_teleport { Vec2::ZERO } else { sample.position - before.position };
        let velocity =
            [0, 1].map(|axis| sample.velocity[axis].unwrap_or(moved[axis] / sample.input.dt.max(1e-6)));
        let mut body = Body {
            position: sample.position,
            velocity: velocity.into(),
            happenings: Default::default(),
            ..before
        };
        if is_supported(&body, blur_px, around) {
            body.support = Support::Solid;
            if !before.is_grounded() && at > 0 {
                body.happenings.insert(Happening::Landed);
            }
        } else {
            body.support = Support::None;
        }
        if sample.is_teleport {
            body.happenings.insert(Happening::Respawned);
        }

        let is_travelled = at > 0 && !sample.is_teleport && samples[at - 1].line.is_some();
        let origin = if is_travelled { before.position } else { sample.position };
        let ride = logged_ride(origin, level_before, sample.input.dt, simulated.map(|run| run.rides(at + 1)));
        let from = if is_travelled { origin + ride.carried } else { origin };
        since_down_s = if sample.input.keys.holds(Keys::DOWN) { 0.0 } else { since_down_s + sample.input.dt };
        let intended = match simulated {
            _ if !is_travelled || !has_keys => sample.position - from,
            // While the two match, the simulation knows better than any guess whether this move was as meant.
            Some(run) => thwarted_intent(run, at + 1).unwrap_or(sample.position - from),
            None => likely_intent(
                samples,
                at,
                before.is_grounded(),
                blur_px.max(UNMODELLED_BLUR_PX),
                unevenness,
                around,
            ),
        };
        let passes_one_ways = match simulated {
            Some(run) => run.motions(at + 1).iter().any(|motion| motion.passes_one_ways),
            None => !has_keys || since_down_s < DROP_S,
        };
        // With no keys, a turn or a leap may be the player's doing, so only embeds and tunnels can be told.
        let was_pushed = !has_keys;
        let is_near_a_mechanism =
            around.may_have_pieces_in(&body.bounds().grown(body.collider.size().y), Kinds::MECHANISMS);
        let was_pushed = was_pushed || is_near_a_mechanism;
        let from =
            if is_through_a_teleport(&before, sample.position, around) { sample.position } else { from };
        let motion = Motion {
            body: 0,
            from,
            size: body.collider.size(),
            intended,
            to: sample.position,
            fall_after_a_stop: 0.0,
            was_pushed,
            passes_one_ways,
        };
        stage.world.motions = sample.line.map(|_| motion).into_iter().collect();
        stage.world.rides = sample.line.map(|_| ride).into_iter().collect();
        stage.world.bodies_mut()[0] = body;

        run.add_frame(sample.input, &stage.world, &stage.overrides, None, &pairs_before);
    }
    run
}

/// A log does not say where its platforms were, so it is judged with none. While the simulation agrees, that gives the carry.
fn logged_ride(from: Vec2, level: LevelState, dt: f32, simulated: Option<&[Ride]>) -> Ride {
    let carried = simulated.unwrap_or_default().iter().map(|ride| ride.carried + ride.pushed).sum();
    // Nor does it say which keys were taken, so no gate is held against it.
    let unknown = LevelState { presence: Presence::None, keys: KeyRing::EVERY_KEY, ..level };
    Ride { carried, ..Ride::idle(unknown, dt, from) }
}

/// Whether the body was by a teleport, and is now where that leads.
fn is_through_a_teleport(before: &Body, corner: Vec2, around: Surroundings<'_>) -> bool {
    let size = before.collider.size();
    let arrival = Aabb::from_min_size(corner, size).grown(size.max_element());
    let mut is_through = false;
    around.for_each_near(&before.bounds().grown(size.max_element()), Kinds::ACTS_ON_TOUCH, |obstacle, _| {
        let teleport = around.mechanism_of(&obstacle).and_then(|mechanism| mechanism.teleport);
        is_through |= teleport.is_some_and(|teleport| arrival.contains(teleport.feet));
    });
    is_through
}

/// The share by which one frame may be longer than the next, as the strides of a steady run show it.
fn unevenness(samples: &[Sample], rounding_px: f32) -> f32 {
    let excess = |[first, second, third]: &[Sample; 3]| {
        let strides =
            [second.position.x - first.position.x, third.position.x - second.position.x].map(f32::abs);
        let shorter = strides[0].min(strides[1]);
        let is_steady =
            first.input.keys == third.input.keys && third.input.keys != Keys::NONE && shorter > 0.5;
        is_steady.then(|| ((strides[0] - strides[1]).abs() - 2.0 * rounding_px).max(0.0) / shorter)
    };
    let mut excesses: Vec<f32> = samples.array_windows().filter_map(excess).collect();
    excesses.sort_by(f32::total_cmp);
    // Acceleration and walls account for a few. The rarest lengths differ by more than the usual ones.
    excesses.get(excesses.len() * 3 / 4).map_or(0.0, |usual| 2.5 * usual)
}

/// What the simulation meant to do in this frame, if it snagged or popped.
fn thwarted_intent(run: &Run, frame: usize) -> Option<Vec2> {
    let glitches = Judge::default().recorded_frame(run, frame);
    glitches.iter().find(|glitch| glitch.axis.is_some()).map(|glitch| glitch.motion.intended)
}

fn is_supported(body: &Body, blur_px: f32, around: Surroundings<'_>) -> bool {
    let bounds = body.bounds();
    let margin = around.contact_margin(&bounds) + blur_px;
    let soles = Aabb::new(Vec2::new(bounds.min.x, bounds.max.y - margin), bounds.max + Vec2::Y * margin);
    around.first_overlap(&soles, Kinds::BLOCKERS).is_some()
}

/// A log does not say what the game meant to do. This is the move that it made, unless neither the keys nor the moves before
/// and after it could explain that. A dash or a knock-back lasts, and a pop or a snag does not.
fn likely_intent(
    samples: &[Sample],
    at: usize,
    was_grounded: bool,
    blur_px: f32,
    unevenness: f32,
    around: Surroundings<'_>,
) -> Vec2 {
    let settings = around.settings;
    let dt = samples[at].input.dt;
    let moved = samples[at].position - samples[at - 1].position;
    // At this frame's length.
    let move_into = |at: usize| {
        let before = samples.get(at.checked_sub(1)?)?;
        let sample = samples.get(at).filter(|sample| !sample.is_teleport)?;
        Some((sample.position - before.position) * dt / sample.input.dt.max(1e-6))
    };
    let last = move_into(at - 1).unwrap_or(moved);
    let next = move_into(at + 1).unwrap_or(moved);
    // Keys may act late, and a press may be kept for a landing.
    let was_held = |key: Keys, frames: usize| {
        samples[at.saturating_sub(frames)..=at].iter().any(|sample| sample.input.keys.holds(key))
    };
    let by_key =
        |key: Keys, frames: usize, speed: f32| if was_held(key, frames) { 1.1 * speed * dt } else { 0.0 };
    let fall = settings.gravity.abs() * settings.fall_gravity.max(1.0) * dt * dt;
    let rise = by_key(Keys::JUMP, (0.2 / dt.max(1e-3)) as usize + 1, settings.jump_speed).max(by_key(
        Keys::UP,
        1,
        settings.climb_speed,
    ));
    // The jump speed is only a guess, so no take-off is too fast.
    let is_taking_off = (was_grounded || last.y.abs() < blur_px) && was_held(Keys::JUMP, 1);
    let rise = if is_taking_off { f32::INFINITY } else { rise };
    let least = last
        .min(next - Vec2::Y * 2.0 * fall)
        .min(Vec2::new(-by_key(Keys::LEFT, 1, settings.run_speed), -rise));
    let most = (last + Vec2::Y * 2.0 * fall)
        .max(next)
        .max(Vec2::new(by_key(Keys::RIGHT, 1, settings.run_speed), 2.0 * fall));
    // Some games keep a fall's speed while they stand, and leave a ledge at it.
    let most = if last.y.abs() < blur_px { most.with_y(f32::INFINITY) } else { most };
    let slack = Vec2::new(settings.corner_correction, 0.0)
        + blur_px / 2.0
        + unevenness * least.abs().max(most.abs()).min(moved.abs());
    let is_explained = moved.cmpge(least - slack) & moved.cmple(most + slack);
    let mut intent = Vec2::select(is_explained, moved, last.max(least).min(most));

    // A body that was running, with the key still down, meant to go on.
    let (key, other) = if last.x > 0.0 { (Keys::RIGHT, Keys::LEFT) } else { (Keys::LEFT, Keys::RIGHT) };
    let is_held = samples[at.saturating_sub(2)..=at]
        .iter()
        .all(|sample| sample.input.keys.holds(key) && !sample.input.keys.holds(other));
    let stride = last.x.abs().min(settings.run_speed * dt);
    let progress = moved.x * last.x.signum();
    let is_thrown_back = progress < 0.0 && next.x * last.x.signum() < 0.0;
    if is_held
        && is_explained.x
        && !is_thrown_back
        && stride - progress > 1.5 * blur_px + unevenness * stride
        && dt <= settings.dt_cap
    {
        intent.x = stride.copysign(last.x);
    }
    intent
}
