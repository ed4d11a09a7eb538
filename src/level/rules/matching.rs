//! Whether a rule picks a thing out.

use super::marks::is_outranked;
use super::names::{property, same};
use super::{AppliesTo, Role, Rule, Subject};
use crate::map::{Marking, PropertyValue};

impl Rule {
    pub(crate) fn matches(&self, subject: &Subject<'_>) -> bool {
        let is_on_target = match self.on {
            None => true,
            Some(AppliesTo::Tiles) => subject.object.is_none(),
            Some(AppliesTo::Objects) => subject.object.is_some(),
            Some(AppliesTo::Shapes) => subject.object.is_some() && !subject.is_tile_object(),
        };
        let is_on = |name: &String| subject.layer.is_some_and(|layer| same(&layer.name, name));
        let tileset = subject.tile.map(|tile| subject.map.tilesets[tile.tileset].name.as_str());
        is_on_target
            && self.layer.as_ref().is_none_or(is_on)
            && !self.except_layers.iter().any(is_on)
            && self.tileset.as_ref().is_none_or(|name| tileset.is_some_and(|tileset| same(tileset, name)))
            && self.ids.as_ref().is_none_or(|ids| subject.tile.is_some_and(|tile| ids.contains(tile.id)))
            && self
                .object
                .map_or(!subject.is_text(), |id| subject.object.is_some_and(|object| object.id == id))
            && self.name.as_ref().is_none_or(|name| same(subject.name, name))
            && self.class.as_ref().is_none_or(|name| subject.classes().any(|class| same(class, name)))
            && self.property.as_ref().is_none_or(|name| {
                property(subject.properties, name).is_some_and(|value| self.accepts(value))
            })
            && self.accepts_the_value_of(subject)
            && (!self.has_shapes || !subject.shapes().is_empty())
            && (!self.named
                || subject.is_tile_object()
                || !subject.name.is_empty()
                || subject.classes().next().is_some())
            && (!self.unmarked || !is_outranked(self, subject))
    }

    /// With no property to belong to, `value` is the number or the name of a plain value.
    fn accepts_the_value_of(&self, subject: &Subject<'_>) -> bool {
        if self.property.is_some() {
            return true;
        }
        let Some(wanted) = self.value.as_ref() else { return true };
        match subject.value() {
            Some(number) => *wanted == number.to_string() || same(subject.name, wanted),
            None => subject.map.marking == Marking::Convention,
        }
    }

    fn accepts(&self, value: &PropertyValue) -> bool {
        match self.value.as_deref() {
            // A height of 0 is still a height.
            None => {
                value.as_flag() != Some(false) || (self.kind == Role::Slope && value.as_number().is_some())
            }
            Some(flag @ ("true" | "false")) => value.as_flag() == Some(flag == "true"),
            Some(wanted) => {
                let is_its_number = matches!(value, PropertyValue::Enum { number: Some(number), .. } if number.to_string() == wanted);
                is_its_number
                    || same(&value.to_string(), wanted)
                    || value.words().iter().any(|word| same(word, wanted))
            }
        }
    }

    /// Whether it matches, and no mark of the thing's own says more than it does.
    pub(crate) fn speaks_for(&self, subject: &Subject<'_>) -> bool {
        self.matches(subject) && (subject.value().is_some() || !is_outranked(self, subject))
    }
}
