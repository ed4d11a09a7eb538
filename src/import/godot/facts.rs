//! Passing on what Godot knows of a tile or a node, as properties that rules can match.

use crate::geom::Shape;
use crate::map::{Object, Properties, PropertyValue, fact};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blocking {
    Yes,
    No,
}

impl Blocking {
    /// Takes each shape with the side that it is one-way from. What all of them share goes on their owner, so that a
    /// user's rule for the owner wins over it.
    pub(super) fn describe(
        self,
        shapes: Vec<(Shape, Option<&'static str>)>,
        owner: &mut Properties,
    ) -> Vec<Object> {
        let side_property = |side: &str| (fact::ONE_WAY.to_owned(), PropertyValue::Text(side.to_owned()));
        let first_side = shapes.first().and_then(|(_, side)| *side);
        let are_alike = shapes.iter().all(|(_, side)| *side == first_side);
        if self == Self::Yes && !shapes.is_empty() {
            set(owner, fact::BLOCKS);
            if are_alike {
                owner.extend(first_side.map(side_property));
            }
        }
        let object = |(shape, side): (Shape, Option<&str>)| {
            let own_side = if self == Self::Yes && !are_alike { side } else { None };
            Object {
                properties: own_side.map(side_property).into_iter().collect(),
                ..Object::of_shape(shape)
            }
        };
        shapes.into_iter().map(object).collect()
    }
}

pub(super) fn set(properties: &mut Properties, fact: &str) {
    properties.insert(fact.to_owned(), PropertyValue::Bool(true));
}

/// Each tag counts as a class.
pub(super) fn add_tags(properties: &mut Properties, tags: impl IntoIterator<Item = String>) {
    let mut names: Vec<String> = properties.get("tag").map(|own| own.words().to_vec()).unwrap_or_default();
    for tag in tags {
        if !names.contains(&tag) {
            names.push(tag);
        }
    }
    if !names.is_empty() {
        properties.insert("tag".to_owned(), PropertyValue::Enum { names, number: None });
    }
}

/// In lower case, and with letters alone.
pub(super) fn squashed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
