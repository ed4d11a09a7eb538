//! What the properties, class and name of one tile or object say that it is.

use super::names::{self, ends_in, flattened, mentions, plain, property_anywhere, unqualified};
use super::vocabulary::{self as words, names_a_hazard, names_a_pickup, names_an_exit};
use super::{AppliesTo, Role, Rule, Subject};
use crate::map::PropertyValue;

/// A longer name is a title, and may have any word in it.
const MOST_WORDS_IN_A_MARK: usize = 3;

/// The pairs of properties that give a ramp's left and right heights, in pixels up from the tile's bottom.
pub(in crate::level) const HEIGHT_PAIRS: [[&str; 2]; 4] = [
    ["lefttop", "righttop"],
    ["leftheight", "rightheight"],
    ["heightleft", "heightright"],
    ["slopeleft", "sloperight"],
];

/// Every property that marks a kind by being true.
pub(crate) fn flag_properties() -> impl Iterator<Item = &'static str> {
    [words::SOLID_PROPERTIES, words::ONE_WAY_PROPERTIES, words::LADDER_PROPERTIES, words::HAZARD_PROPERTIES]
        .into_iter()
        .flatten()
        .copied()
}

/// Whether this class, or this value of a collision property, means something.
pub(crate) fn is_marking_word(word: &str) -> bool {
    class_mark(word).is_some() || words::OPEN_VALUES.contains(&plain(word).as_str())
}

/// The order in which marks are tried. Hazards come first because they add to whatever follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Spawn(usize),
    Hazard,
    Ladder,
    /// A layer that says what it is, or that it does not collide.
    Layer,
    Slope,
    OneWay,
    NotSolid,
    Solid,
    /// An object that is only called a wall or a block.
    SolidNoun,
    Target,
    Path,
    WholeLayer,
    Rest,
}

/// A rule for each mark that the subject carries.
pub(super) fn marks_on(subject: &Subject<'_>) -> Vec<(Rank, Rule)> {
    let properties = flattened(subject.properties);
    let mut marks: Vec<(Rank, Rule)> =
        properties.iter().flat_map(|(name, value)| property_marks(subject, name, value)).collect();
    for class in subject.classes() {
        let rule = |kind| Rule { class: Some(class.to_owned()), ..Rule::new(kind) };
        if let Some((rank, kind)) = class_mark(class) {
            marks.push((rank, rule(kind)));
        } else if subject.object.is_some() && is_a_piece_of_ground(class) {
            marks.push((Rank::SolidNoun, Rule { on: Some(AppliesTo::Objects), ..rule(Role::Solid) }));
        }
    }
    let named = |kind| Rule { name: Some(subject.name.to_owned()), ..Rule::new(kind) };
    let is_a_drawn_shape = subject.object.is_some() && !subject.is_tile_object();
    let is_a_phrase = names::words(subject.name).len() > MOST_WORDS_IN_A_MARK;
    if !is_a_phrase && let Some((rank, kind)) = name_mark(subject.name) {
        marks.push((rank, named(kind)));
    } else if marks.is_empty()
        && is_a_drawn_shape
        && words::SOLID_NOUNS.contains(&plain(subject.name).as_str())
    {
        marks.push((Rank::SolidNoun, Rule { on: Some(AppliesTo::Shapes), ..named(Role::Solid) }));
    }

    let may_block = subject.object.is_none() || marks.iter().any(|(rank, _)| *rank == Rank::Solid);
    if may_block {
        for (name, value) in properties.iter() {
            if words::WEAK_ONE_WAY_PROPERTIES.contains(&unqualified(name).as_str())
                && value.as_flag() == Some(true)
            {
                let layer = subject.object.and(subject.layer).map(|layer| layer.name.clone());
                let on = subject.object.is_none().then_some(AppliesTo::Tiles);
                marks.push((
                    Rank::OneWay,
                    Rule { on, layer, property: Some(name.clone()), ..Rule::new(Role::OneWay) },
                ));
            }
        }
    }
    marks
}

pub(in crate::level) fn strongest_mark_on(subject: &Subject<'_>) -> Option<Rule> {
    marks_on(subject).into_iter().min_by_key(|(rank, _)| *rank).map(|(_, rule)| rule)
}

/// Whether the subject has a mark that comes before any that the rule names. A hazard only adds to what another mark says.
pub(super) fn is_outranked(rule: &Rule, subject: &Subject<'_>) -> bool {
    let is_named = |mark: &Rule| {
        let pairs = [(&mark.property, &rule.property), (&mark.class, &rule.class), (&mark.name, &rule.name)];
        pairs
            .iter()
            .any(|(own, wanted)| own.as_ref().zip(wanted.as_ref()).is_some_and(|(a, b)| names::same(a, b)))
    };
    let marks = marks_on(subject);
    match marks.iter().filter(|(_, mark)| is_named(mark)).map(|(rank, _)| *rank).min() {
        Some(own) => marks.iter().any(|(rank, _)| *rank < own && *rank != Rank::Hazard),
        None => !marks.is_empty(),
    }
}

/// Nez collides by the cell, whatever shapes its tile has.
pub(in crate::level) fn ignores_shapes(rule: &Rule) -> bool {
    rule.property.as_ref().is_some_and(|name| plain(name).starts_with("nez:"))
}

fn is_a_piece_of_ground(class: &str) -> bool {
    (ends_in(class, words::SOLID_NOUNS) || plain(class).ends_with("block"))
        && !mentions(class, words::OTHERS_WORDS)
        && !mentions(class, words::BACK_WORDS)
}

fn property_marks(subject: &Subject<'_>, name: &str, value: &PropertyValue) -> Vec<(Rank, Rule)> {
    let rule = |kind| Rule { property: Some(name.to_owned()), ..Rule::new(kind) };
    let with_value = |kind, value: &str| Rule { value: Some(value.to_owned()), ..rule(kind) };
    let key = unqualified(name);
    let is_in = |names: &[&str]| names.contains(&key.as_str());
    let is_on = value.as_flag() != Some(false);
    let word = plain(&value.to_string());
    let is_about_collision = is_in(words::SOLID_PROPERTIES);

    // `collision = "platform"` says more than that it collides, and so does an enum of any name.
    let is_an_enum = matches!(value, PropertyValue::Enum { .. });
    let says_what_it_is =
        is_about_collision || key == "collisiontype" || (is_an_enum && subject.object.is_none());
    let mut by_words = Vec::new();
    if says_what_it_is {
        for word in value.words().iter() {
            match class_mark(word) {
                Some((Rank::Solid, _)) if is_about_collision && !is_an_enum => {}
                Some((rank, kind)) if (Rank::Hazard..=Rank::Solid).contains(&rank) => {
                    by_words.push((rank, with_value(kind, word)))
                }
                _ if is_about_collision && words::OPEN_VALUES.contains(&plain(word).as_str()) => {
                    by_words.push((Rank::NotSolid, with_value(Role::NotSolid, word)));
                }
                _ if is_about_collision && is_an_enum && is_on => {
                    by_words.push((Rank::Solid, with_value(Role::Solid, word)))
                }
                _ => {}
            }
        }
    }
    if !by_words.is_empty() {
        return by_words;
    }

    let is_the_first_height = |[left, right]: &[&str; 2]| {
        key == *left || (key == *right && property_anywhere(subject.properties, left).is_none())
    };
    vec![match key.as_str() {
        "slope" | "isslope" | "ramp" if is_on => (Rank::Slope, rule(Role::Slope)),
        _ if HEIGHT_PAIRS.iter().any(is_the_first_height) && value.as_number().is_some() => {
            (Rank::Slope, rule(Role::Slope))
        }
        "bodytype" if matches!(word.as_str(), "static" | "dynamic" | "kinematic") => {
            (Rank::Solid, with_value(Role::Solid, &word))
        }
        _ if is_about_collision && !is_on => (Rank::NotSolid, with_value(Role::NotSolid, "false")),
        _ if is_about_collision => (Rank::Solid, rule(Role::Solid)),
        _ if is_in(words::OPEN_PROPERTIES) && value.as_flag() == Some(true) => {
            (Rank::NotSolid, with_value(Role::NotSolid, "true"))
        }
        _ if !is_on => return Vec::new(),
        _ if is_in(words::ONE_WAY_PROPERTIES) => (Rank::OneWay, rule(Role::OneWay)),
        _ if is_in(words::LADDER_PROPERTIES) => (Rank::Ladder, rule(Role::Ladder)),
        _ if is_in(words::HAZARD_PROPERTIES) => (Rank::Hazard, rule(Role::Hazard)),
        // On an object, it is as often what an enemy or a weapon deals.
        "damage" if subject.object.is_none() => {
            (Rank::Hazard, Rule { on: Some(AppliesTo::Tiles), ..rule(Role::Hazard) })
        }
        _ => return Vec::new(),
    }]
}

/// A class is a deliberate mark, where a name may be only a label, so more words count in a class.
fn class_mark(class: &str) -> Option<(Rank, Role)> {
    let word = unqualified(class);
    match word.as_str() {
        "solid" | "wall" | "collision" | "collider" | "ground" => Some((Rank::Solid, Role::Solid)),
        "platform" => Some((Rank::OneWay, Role::OneWay)),
        "lslope" | "rslope" => Some((Rank::Slope, Role::Slope)),
        _ => name_mark(class),
    }
}

fn name_mark(name: &str) -> Option<(Rank, Role)> {
    let word = unqualified(name);
    Some(match word.as_str() {
        "" => return None,
        _ if let Some(place) = words::SPAWN_NAMES.iter().position(|name| *name == word) => {
            (Rank::Spawn(place), Role::Spawn)
        }
        _ if words::names_a_spawn(name) => (Rank::Spawn(words::SPAWN_NAMES.len()), Role::Spawn),
        _ if mentions(name, words::ONE_WAY_WORDS) => (Rank::OneWay, Role::OneWay),
        _ if mentions(name, words::LADDER_WORDS) => (Rank::Ladder, Role::Ladder),
        _ if names_a_hazard(name) => (Rank::Hazard, Role::Hazard),
        _ if names_a_pickup(name) => (Rank::Target, Role::Pickup),
        _ if names_an_exit(name) => (Rank::Target, Role::Exit),
        _ if mentions(name, words::PATH_WORDS) => (Rank::Path, Role::Decoration),
        _ => return None,
    })
}

/// By its marks, or with none by having shapes.
pub(in crate::level) fn is_meant_to_collide(subject: &Subject<'_>) -> bool {
    let marks = marks_on(subject);
    let is_denied = marks.iter().any(|(rank, _)| *rank == Rank::NotSolid);
    let is_marked = marks.iter().any(|(rank, _)| (Rank::Hazard..=Rank::Solid).contains(rank));
    if is_marked { !is_denied } else { !subject.shapes().is_empty() }
}
