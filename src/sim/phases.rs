//! A frame in phases: the cap, then the engine's own, then the overlaps.

use super::game_phases::phases_of;
use super::{Moment, Run};
use crate::diagnostic::short_pair;
use crate::diagnostic::{counted, short};
use crate::engine::{BodyFrame, Phase};
use crate::geom::Aabb;
use crate::physics::{Body, Happening, Operation, substeps};
use crate::physics::{Drawing, Obstacle, PieceId, Ride, Site, Surroundings, Telling};
use glam::Vec2;

/// `operations` are those of the frame that `now` ends.
pub(crate) fn phases(run: &Run, now: &Moment, operations: &[(usize, Operation)], body: usize) -> Vec<Phase> {
    let frame = now.frame;
    let Some(after) = run.bodies(frame).get(body).filter(|body| frame > 0 && body.is_moved()) else {
        return Vec::new();
    };
    if let Some(facts) = &now.world.facts {
        return phases_of(run.source(), facts, after.bounds());
    }
    let around = run.surroundings(frame);
    let dt = run.input(frame).dt;
    let Some(engine) = run.source().engine(around.settings) else {
        return vec![as_reported(run, frame, after), overlaps(now, after, body)];
    };
    let (step_count, step_dt) = substeps(dt, around.settings);
    let too_long =
        format!("The frame took {} s, more than the cap of {} s", short(dt), short(around.settings.dt_cap));
    if step_count == 0 {
        let sentence = format!("{too_long}, so it is skipped: no keys are read and nothing moves.");
        return vec![Phase::new("Cap", vec![sentence])];
    }

    let mut phases = Vec::new();
    if step_dt != dt {
        let sentence = format!(
            "{too_long}, so it runs as {} of {} s.",
            counted(step_count as usize, "step"),
            short(step_dt)
        );
        phases.push(Phase::new("Cap", vec![sentence]));
    }

    let rides =
        run.motions(frame).iter().zip(run.rides(frame)).filter(|(motion, _)| motion.body as usize == body);
    for (motion, ride) in rides {
        phases.extend(carry(ride, motion.size, around));
        phases.extend(push(ride, motion.size, around));
    }
    let plan = run.level().plan(around.settings).ok().flatten();
    let mut inside = engine.phases(&BodyFrame {
        around,
        after,
        motions: run.motions(frame).iter().filter(|motion| motion.body as usize == body).copied().collect(),
        operations: operations
            .iter()
            .filter(|(index, _)| *index == body)
            .map(|(_, operation)| operation)
            .collect(),
        contacts: now
            .world
            .dynamics
            .contacts
            .iter()
            .filter(|contact| contact.body as usize == body)
            .copied()
            .collect(),
        plan: plan.as_deref(),
        name_of: &|planned| run.level().name_of(planned),
    });
    let assists: Vec<_> = after.assists_fired().collect();
    if let Some(input) = inside.first_mut()
        && !assists.is_empty()
    {
        input.sentences.push(format!("Assisted by {}.", assists.join(" and ")));
    }
    phases.append(&mut inside);
    phases.extend(result(run, frame, body));
    phases.push(overlaps(now, after, body));
    phases
}

/// The phases before it only work the move out, so this is where the box gets to its new place.
fn result(run: &Run, frame: usize, body: usize) -> Option<Phase> {
    let mut motions = run.motions(frame).iter().filter(|motion| motion.body as usize == body);
    let first = motions.next()?;
    let end = motions.next_back().unwrap_or(first).to;
    let velocity = short_pair(run.bodies(frame)[body].velocity);
    let sentence = if end == first.from {
        format!("The box stays at {}, with a velocity of {velocity}.", short_pair(end))
    } else {
        format!(
            "The box moves {} px to {}, with a velocity of {velocity}.",
            short_pair(end - first.from),
            short_pair(end)
        )
    };
    Some(Phase { body: Some(Aabb::from_min_size(end, first.size)), ..Phase::new("Result", vec![sentence]) })
}

/// For a source that tells where the body went, and not how.
fn as_reported(run: &Run, frame: usize, body: &Body) -> Phase {
    let sentence = if body.happened(Happening::Ended) {
        "It says that the body died or left the level. The next frame begins the level again.".to_owned()
    } else {
        let moved = run.motions(frame).first().map_or(Vec2::ZERO, |motion| motion.to - motion.from);
        format!(
            "It moves the body {} px to {}, at a velocity of {} px/s, {}. How it did so cannot be seen from outside.",
            short_pair(moved),
            short_pair(body.position),
            short_pair(body.velocity),
            if body.is_grounded() { "on the ground" } else { "in the air" }
        )
    };
    Phase::new("Your game", vec![sentence])
}

fn carry(ride: &Ride, size: Vec2, around: Surroundings<'_>) -> Option<Phase> {
    let ground = ride.ground.map(|ground| described(ground, ride, around));
    let sentence = match ground {
        Some(_) if ride.ground_velocity == Vec2::ZERO => return None,
        Some(ground) => format!(
            "It stands on {ground}, which moves at {} px/s and carries it {} px.",
            short_pair(ride.ground_velocity),
            short_pair(ride.carried)
        ),
        None if ride.carried == Vec2::ZERO => return None,
        None => {
            format!("The speed that it kept from its last ground carries it {} px.", short_pair(ride.carried))
        }
    };
    Some(shift_phase("Carry", sentence, Aabb::from_min_size(ride.from, size), ride.carried))
}

fn push(ride: &Ride, size: Vec2, around: Surroundings<'_>) -> Option<Phase> {
    let pusher = described(ride.pusher?, ride, around);
    let mut sentence = format!("It is in the way of {pusher}");
    if ride.pushed != Vec2::ZERO {
        sentence += &format!(", which pushes it {} px", short_pair(ride.pushed));
    }
    sentence += if ride.is_crushed { ". A wall leaves it no room." } else { "." };
    Some(shift_phase("Push", sentence, Aabb::from_min_size(ride.from + ride.carried, size), ride.pushed))
}

fn shift_phase(name: &str, sentence: String, from: Aabb, by: Vec2) -> Phase {
    let drawings = vec![Drawing::Cast { from, by }, Drawing::Placed(from.translated(by))];
    let telling = Telling { phase: name.to_owned(), sentence: sentence.clone(), drawings, is_a_fault: false };
    Phase {
        operations: vec![Operation::Told(telling)],
        focus: Some(from.bottom_center() + by),
        ..Phase::new(name, vec![sentence])
    }
}

/// Where the step left it.
fn described(id: PieceId, ride: &Ride, around: Surroundings<'_>) -> String {
    let drawn = around.terrain.piece(id);
    let offset = drawn.course().map_or(Vec2::ZERO, |course| course.offset_at(ride.after().time_s));
    let bounds = drawn.shape.bounds().translated(offset);
    Obstacle { layer: id.layer as usize, site: Site::Piece(id.index as usize), kinds: drawn.kinds, bounds }
        .describe(around.terrain)
}

fn overlaps(now: &Moment, after: &Body, body: usize) -> Phase {
    const OUTCOMES: [(Happening, &str); 7] = [
        (Happening::Sprung, "A spring throws it up."),
        (Happening::TookKey, "It takes a key."),
        (Happening::Teleported, "It goes through a teleport."),
        (Happening::Crushed, "It is crushed."),
        (Happening::TouchedHazard, "It touched a hazard."),
        (Happening::FellOut, "It is below the map."),
        (Happening::Respawned, "It goes back to its start."),
    ];
    let others = now.world.pairs().iter().filter_map(|pair| now.source.level.other_in(*pair, body));
    let mut sentences: Vec<String> = others.map(|other| format!("It overlaps {other}.")).collect();
    for (outcome, sentence) in OUTCOMES {
        if after.happened(outcome) {
            sentences.push(sentence.to_owned());
        }
    }
    if sentences.is_empty() {
        return Phase::quiet("Triggers", "It touches no other body and no trigger.");
    }
    Phase::new("Triggers", sentences)
}
