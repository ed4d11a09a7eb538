//! Teleports, and doors that name another.

use glam::Vec2;

use super::directory::Directory;
use super::givens::{Givens, LARGEST};
use super::workings::Workings;
use crate::diagnostic::{Code, quoted};
use crate::level::rules::Reference;
use crate::level::rules::names::{flattened, plain};
use crate::level::rules::vocabulary::{DOOR_WORDS, TELEPORT_WORDS};
use crate::map::{Marking, PropertyValue};
use crate::physics::Teleport;

/// What games call the property that names the other end.
const LINK_PROPERTIES: [&str; 12] = [
    "to",
    "link",
    "linkedto",
    "destination",
    "dest",
    "target",
    "targetdoor",
    "entityref",
    "teleport",
    "teleportto",
    "warpto",
    "exit",
];
const LEVEL_PROPERTIES: [&str; 5] = ["level", "map", "room", "target_level", "target_map"];

pub(super) fn read(givens: &Givens<'_>, directory: &Directory<'_>, workings: &mut Workings) {
    let ruled = givens.ruled(|rule| rule.teleport.clone()).map(|reference| match reference {
        Reference::Point(feet) => Reference::Point(feet + givens.origin_of_rules()),
        named => named,
    });
    let is_ruled = ruled.is_some();
    let stated = ruled.or_else(|| Reference::in_property(givens.property("teleport")?));
    let is_instant = givens.property("instant").and_then(PropertyValue::as_flag) == Some(true);
    let needs_up = stated.is_none() && !is_instant && givens.name_with(&["door", "doorway"]).is_some();
    let Some(reference) = stated.or_else(|| customary_link(givens)) else { return };
    let level = LEVEL_PROPERTIES
        .iter()
        .find_map(|name| givens.property(name)?.words().first())
        .filter(|name| !name.is_empty() && !is_ruled);
    let room = match level.map(|name| (name, directory.room_named(name))) {
        Some((name, None)) => return leave(format!("it leads to the level {}", quoted(name)), workings),
        Some((_, Some(room))) => room,
        None => givens.layer.room,
    };
    match feet_at(&reference, room, givens, directory, workings) {
  Some(feet) => workings.mechanism.teleport = Some(Teleport { feet, needs_up }),
  // LDtk keeps its references whole, so one that finds nothing is to a level that is not open.
  None if matches!(reference, Reference::Id(_)) && givens.subject.map.marking == Marking::Values && !is_ruled => leave("it leads to another level".to_owned(), workings),
  None => workings.warn(Code::BrokenLink, format!("it leads to {reference}, which is not in this level; if that is in another, open the world that holds both")),
 }
}

fn leave(cause: String, workings: &mut Workings) {
    workings.leaves_the_level = true;
    workings.warn(Code::LinkLeavesLevel, format!("{cause}, so here it is an exit"));
}

fn customary_link(givens: &Givens<'_>) -> Option<Reference> {
    if givens.subject.properties.is_empty() {
        return None;
    }
    givens.name_with(DOOR_WORDS).or_else(|| givens.name_with(TELEPORT_WORDS))?;
    let is_a_link = |name: &str| name.split('.').any(|part| LINK_PROPERTIES.contains(&plain(part).as_str()));
    // A point is a class, whose members would be taken one by one.
    let whole = givens.subject.properties.iter().map(|(name, value)| (name.clone(), value));
    let mut links = whole.chain(flattened(givens.subject.properties)).filter(|(name, _)| is_a_link(name));
    links.find_map(|(_, value)| Reference::in_property(value))
}

fn feet_at(
    reference: &Reference,
    room: Option<usize>,
    givens: &Givens<'_>,
    directory: &Directory<'_>,
    workings: &mut Workings,
) -> Option<Vec2> {
    if let Reference::Point(feet) = reference {
        return feet.abs().cmple(Vec2::splat(1000.0 * LARGEST)).all().then_some(*feet);
    }
    let is_another =
        |place: &_| givens.subject.object.is_none_or(|own| !std::ptr::eq(own, directory.object(*place).1));
    let place = directory.find(reference, room).find(is_another)?;
    let (layer, object) = directory.object(place);
    workings.destination_object = Some(place);
    Some(givens.subject.map.object_outline(layer, object).bounds().bottom_center())
}
