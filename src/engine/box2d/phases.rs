//! Box2D's step, in sentences. Its inside is hidden, so it is told from the contacts that it left.

use glam::Vec2;

use crate::diagnostic::{counted, short, short_pair};
use crate::engine::phase::{BodyFrame, Phase, intended_sentence};
use crate::geom::Aabb;
use crate::physics::{Contact, Happening, Operation};

pub(super) fn phases(frame: &BodyFrame<'_>) -> Vec<Phase> {
    let (Some(first), Some(last)) = (frame.motions.first(), frame.motions.last()) else { return Vec::new() };
    let settings = frame.around.settings;
    let forces =
        format!("Box2D applies gravity over {}.", counted(settings.box2d_substeps as usize, "substep"));

    let from = Aabb::from_min_size(first.from, first.size);
    let by = frame.motions.iter().map(|motion| motion.intended).sum();
    let mut intended = Phase::new("Intended move", vec![intended_sentence(from, None, by)]);
    intended.operations.push(Operation::Intended { from, velocity: Vec2::ZERO, dt: 0.0, by });

    let sentences = frame.contacts.iter().map(|contact| contact_sentence(frame, contact, last.was_pushed));
    let mut contacts = Phase::new("Contacts", sentences.collect());
    contacts.focus = frame.contacts.first().map(|contact| contact.point);
    if frame.contacts.is_empty() {
        contacts = Phase::quiet("Contacts", "It touches nothing.");
    }

    let is_limited = frame.after.happened(Happening::SpeedLimited);
    let limit = if is_limited { "The speed is cut to" } else { "Both speeds are within" };
    vec![
        Phase::of_input(frame.operations.first().copied()),
        Phase::new("Forces", vec![forces]),
        intended,
        contacts,
        Phase {
            is_quiet: !is_limited,
            ..Phase::new("Speed limit", vec![format!("{limit} {} px/s.", short(settings.max_speed))])
        },
    ]
}

fn contact_sentence(frame: &BodyFrame<'_>, contact: &Contact, was_pushed: bool) -> String {
    let planned = contact.other.zip(frame.plan).and_then(|(index, plan)| plan.bodies.get(index as usize));
    let other = planned.map_or_else(|| "another body".to_owned(), frame.name_of);
    let gap = if contact.separation < 0.0 { "overlap" } else { "gap" };
    let is_lift = was_pushed && contact.normal.y < 0.0 && contact.separation < -1.0;
    let remark = if is_lift {
        " Box2D lifts a body onto a one-sided edge as soon as its centre is above it."
    } else {
        ""
    };
    format!(
        "With {other} at {}: normal {}, {gap} {} px, impulse {} N·s.{remark}",
        short_pair(contact.point),
        short_pair(contact.normal),
        short(contact.separation.abs()),
        short(contact.impulse),
    )
}
