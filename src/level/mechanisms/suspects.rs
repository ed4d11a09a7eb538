//! What looks like a mechanism, going by its name or its properties.

use super::givens::Givens;
use super::workings::Workings;
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::level::rules::names::unqualified;
use crate::level::rules::vocabulary::{
    CONVEYOR_WORDS, LEDGE_WORDS, MOVER_WORDS, SPRING_WORDS, TELEPORT_WORDS,
};
use crate::map::Marking;

const NAMES: [(&[&str], &str, &str); 4] = [
    (MOVER_WORDS, "something that moves", "where it goes"),
    (SPRING_WORDS, "a spring", "how hard it throws"),
    (CONVEYOR_WORDS, "a conveyor", "how fast it runs"),
    (TELEPORT_WORDS, "a teleport", "where it leads"),
];
/// On a platform, each of these says that it moves.
const MOVING_PROPERTIES: [&str; 14] = [
    "speed",
    "velocity",
    "velocityx",
    "velocityy",
    "vx",
    "vy",
    "speedx",
    "speedy",
    "moving",
    "ismoving",
    "distance",
    "range",
    "offneg",
    "offpos",
];

pub(super) fn read(givens: &Givens<'_>, workings: &mut Workings) {
    let subject = &givens.subject;
    let is_only_a_picture = subject.map.marking == Marking::Physics && subject.shapes().is_empty();
    if is_only_a_picture
        || workings.leaves_the_level
        || workings.is_known_to_be_still
        || !workings.findings.is_empty()
    {
        return;
    }
    let by_name = NAMES.iter().find_map(|(words, noun, unknown)| {
        Some(format!(
            "{} is the name of {noun}, but nothing says {unknown}",
            quoted(givens.name_with(words)?)
        ))
    });
    let by_layer = || {
        givens
            .is_on_a_layer_with(MOVER_WORDS)
            .then(|| "its layer is named for things that move, but nothing says where it goes".to_owned())
    };
    let by_property = || {
        givens.name_with(LEDGE_WORDS)?;
        let mut properties = subject.properties.iter().filter(|(_, value)| value.as_flag() != Some(false));
        let (name, _) =
            properties.find(|(name, _)| MOVING_PROPERTIES.contains(&unqualified(name).as_str()))?;
        Some(format!("it is a platform with {}, but nothing says where it goes", quoted(name)))
    };
    let evidence = by_name.or_else(by_layer).or_else(by_property).filter(|_| !givens.is_a_creature());
    workings.suspicion = evidence.map(|evidence| Diagnostic::new(Code::UnreadMechanism, evidence));
}
