//! One subject's properties, under the rules that stand in for them.

use std::cell::OnceCell;

use glam::Vec2;

use super::workings::Workings;
use crate::diagnostic::{Code, quoted};
use crate::geom::Aabb;
use crate::level::rules::names::{NameWords, property_anywhere};
use crate::level::rules::vocabulary::{CREATURE_WORDS, OTHERS_WORDS};
use crate::level::rules::{ActiveRule, Rule, Subject};
use crate::map::{Layer, Marking, PropertyValue};

/// No speed or distance is larger, so that no step can go past what a float holds.
pub(super) const LARGEST: f32 = 1e6;

pub(super) struct Givens<'a> {
    pub subject: Subject<'a>,
    pub layer: &'a Layer,
    rules: Vec<(usize, &'a ActiveRule)>,
    /// Its classes, and then its name.
    names: OnceCell<Vec<(&'a str, NameWords)>>,
    layer_name: OnceCell<NameWords>,
}

impl<'a> Givens<'a> {
    /// `giving` holds each rule that gives a mechanism, with its index.
    pub(super) fn new(subject: Subject<'a>, layer: &'a Layer, giving: &[(usize, &'a ActiveRule)]) -> Self {
        let matching =
            giving.iter().filter(|(_, active)| active.reaches(&subject) && active.rule.matches(&subject));
        let rules = matching.copied().collect();
        Self { subject, layer, rules, names: OnceCell::new(), layer_name: OnceCell::new() }
    }

    pub(super) fn rule_indices(&self) -> Vec<usize> {
        self.rules.iter().map(|(index, _)| *index).collect()
    }

    /// From the first rule that has it.
    pub(super) fn ruled<T>(&self, field: impl Fn(&'a Rule) -> Option<T>) -> Option<T> {
        self.rules.iter().find_map(|(_, active)| field(&active.rule))
    }

    pub(super) fn property(&self, name: &str) -> Option<&'a PropertyValue> {
        property_anywhere(self.subject.properties, name)
    }

    /// `None` if it is missing or is no number.
    pub(super) fn number(&self, name: &str) -> Option<f32> {
        Some(self.property(name)?.as_number()? as f32).filter(|number| number.abs() <= LARGEST)
    }

    /// For one of our own names, where a value that cannot be used is a slip.
    pub(super) fn own_number(
        &self,
        name: &str,
        field: impl Fn(&'a Rule) -> Option<f32>,
        workings: &mut Workings,
    ) -> Option<f32> {
        let value = self
            .ruled(field)
            .map(|number| PropertyValue::Number(number.into()))
            .or_else(|| self.property(name).cloned())?;
        let number = value.as_number().map(|number| number as f32).filter(|number| number.abs() <= LARGEST);
        if number.is_none() && value.as_flag() != Some(false) {
            let message = format!(
                "`{name}` should be a number within ±{LARGEST}, not {}, so it is not used",
                quoted(&value.to_string())
            );
            workings.warn(Code::UnreadMechanism, message);
        }
        number
    }

    /// Its name or a class that has one of these words.
    pub(super) fn name_with(&self, words: &[&str]) -> Option<&'a str> {
        let names = self.names.get_or_init(|| {
            let names = self.subject.classes().chain([self.subject.name]);
            names.map(|name| (name, NameWords::of(name))).collect()
        });
        names.iter().find(|(_, own)| own.mention(words)).map(|(name, _)| *name)
    }

    pub(super) fn is_on_a_layer_with(&self, words: &[&str]) -> bool {
        self.layer_name.get_or_init(|| NameWords::of(&self.layer.name)).mention(words)
    }

    /// By its own names or its layer's.
    pub(super) fn is_called(&self, words: &[&str]) -> bool {
        self.name_with(words).is_some() || self.is_on_a_layer_with(words)
    }

    pub(super) fn is_a_creature(&self) -> bool {
        self.is_called(OTHERS_WORDS) || self.is_called(CREATURE_WORDS)
    }

    /// Where the engine's own files say what blocks, only the user can add to that.
    pub(super) fn may_become_ground(&self) -> bool {
        self.subject.map.marking != Marking::Physics || !self.rules.is_empty()
    }

    /// `None` for a tile.
    pub(super) fn bounds(&self) -> Option<Aabb> {
        Some(self.subject.map.object_outline(self.layer, self.subject.object?).bounds())
    }

    /// What a rule's point is measured from: the room that the rule is for.
    pub(super) fn origin_of_rules(&self) -> Vec2 {
        let room = self.rules.iter().find_map(|(_, active)| active.room);
        room.map_or(Vec2::ZERO, |room| self.subject.map.rooms[room].origin)
    }
}
