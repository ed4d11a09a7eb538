use serde::{Deserialize, Serialize};

use super::{IdRanges, Reference};
use crate::diagnostic::{quoted, short};
use crate::physics::{Kind, Side};

/// What a rule makes of the things that it matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    #[default]
    Solid,
    #[serde(alias = "one-way", alias = "oneway")]
    OneWay,
    Slope,
    Ladder,
    Hazard,
    Pickup,
    Exit,
    Trigger,
    Spawn,
    /// No later rule may make it solid, though one may make it anything else.
    NotSolid,
    Decoration,
    /// The rule only says what a thing does, and later rules say what it is.
    #[serde(skip_deserializing)]
    Unchanged,
}

impl Role {
    pub(crate) const ALL: [Self; 11] = [
        Self::Solid,
        Self::OneWay,
        Self::Slope,
        Self::Ladder,
        Self::Hazard,
        Self::Pickup,
        Self::Exit,
        Self::Trigger,
        Self::Spawn,
        Self::NotSolid,
        Self::Decoration,
    ];

    fn unchanged() -> Self {
        Self::Unchanged
    }

    fn is_unchanged(&self) -> bool {
        *self == Self::Unchanged
    }

    pub(crate) fn kind(self) -> Option<Kind> {
        Kind::ALL.get(self as usize).copied()
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Spawn => "spawn",
            Self::NotSolid => "not solid",
            Self::Unchanged => "mechanism",
            _ => self.kind().map_or("decoration", Kind::word),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AppliesTo {
    /// Cells of tile layers.
    Tiles,
    Objects,
    /// Objects that are not tile objects.
    Shapes,
}

/// It matches whatever meets every condition that it has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub(crate) struct Rule {
    #[serde(default = "Role::unchanged", skip_serializing_if = "Role::is_unchanged")]
    pub kind: Role,
    /// The map's file name, for a rule that must not reach the other maps that share the settings file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<AppliesTo>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except_layers: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tileset: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ids: Option<IdRanges>,
    /// With no `value`, the property must be there and not false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "scalar_as_text")]
    pub value: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// An object's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<u32>,
    /// Only tiles that have collision shapes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_shapes: bool,
    /// Only objects that have a name, a class or a tile.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub named: bool,
    /// Only what has no property, class or name that says more of its kind than this rule asks for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unmarked: bool,

    /// For lines: the side that they block from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// For slopes: the left and right heights as fractions of the tile.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "fractions")]
    pub heights: Option<[f32; 2]>,
    /// From here on, each stands in for the property of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_x: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_y: Option<f32>,
    /// Points are measured from where the thing is drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<Reference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spring: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conveyor: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grip: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teleport: Option<Reference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gate: Option<String>,
}

impl Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rule = Self::deserialize(deserializer)?;
        if rule.kind == Role::Unchanged && !rule.gives_a_mechanism() {
            return Err(serde::de::Error::missing_field("kind"));
        }
        Ok(rule)
    }
}

fn scalar_as_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    Ok(Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
}

fn fractions<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<[f32; 2]>, D::Error> {
    let heights = <[f32; 2]>::deserialize(deserializer)?;
    if heights.iter().all(|height| (0.0..=1.0).contains(height)) {
        Ok(Some(heights))
    } else {
        Err(serde::de::Error::custom("`heights` are fractions of the tile, from 0 to 1"))
    }
}

impl Rule {
    pub(crate) fn new(kind: Role) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Whether it picks out particular tiles or objects, and not a layer wholesale.
    pub(crate) fn is_specific(&self) -> bool {
        self.ids.is_some()
            || self.property.is_some()
            || self.value.is_some()
            || self.class.is_some()
            || self.name.is_some()
            || self.object.is_some()
    }

    /// Whether the two pick out the same things.
    pub(crate) fn has_same_conditions(&self, other: &Self) -> bool {
        let conditions = |rule: &Self| Self {
            kind: Role::default(),
            side: None,
            heights: None,
            ..rule.without_its_mechanism()
        };
        // A rule for what a thing does stands beside one for what it is.
        self.kind.is_unchanged() == other.kind.is_unchanged() && conditions(self) == conditions(other)
    }

    pub(crate) fn without_its_mechanism(&self) -> Self {
        Self {
            move_x: None,
            move_y: None,
            path: None,
            speed: None,
            spring: None,
            conveyor: None,
            grip: None,
            teleport: None,
            key: None,
            gate: None,
            ..self.clone()
        }
    }

    pub(crate) fn gives_a_mechanism(&self) -> bool {
        !self.mechanism_values().is_empty()
    }

    /// `speed = 40`, and the like.
    pub(crate) fn mechanism_values(&self) -> Vec<String> {
        let values = [
            ("move_x", self.move_x.map(short)),
            ("move_y", self.move_y.map(short)),
            ("path", self.path.as_ref().map(Reference::to_string)),
            ("speed", self.speed.map(short)),
            ("spring", self.spring.map(short)),
            ("conveyor", self.conveyor.map(short)),
            ("grip", self.grip.map(short)),
            ("teleport", self.teleport.as_ref().map(Reference::to_string)),
            ("key", self.key.as_deref().map(quoted)),
            ("gate", self.gate.as_deref().map(quoted)),
        ];
        values.into_iter().filter_map(|(name, value)| Some(format!("{name} = {}", value?))).collect()
    }

    /// What it matches, as a phrase: ``tiles with `solid` on `main` ``.
    pub(crate) fn conditions(&self) -> String {
        let noun = match self.on {
            Some(AppliesTo::Tiles) => "tiles",
            Some(AppliesTo::Shapes) => "shapes",
            Some(AppliesTo::Objects) => "objects",
            None if self.tileset.is_some() || self.has_shapes => "tiles",
            None if self.name.is_some() => "objects",
            None => "anything",
        };
        let subject = match (&self.ids, self.object) {
            (_, Some(id)) => format!("object {id}"),
            (Some(ids), _) => format!("{} {ids}", if ids.is_single() { "tile" } else { "tiles" }),
            _ if self.named => "other named and tile objects".to_owned(),
            _ if self.unmarked && !self.is_specific() => format!("unmarked {noun}"),
            _ => noun.to_owned(),
        };
        let with_value = |name: &String| {
            self.value.as_ref().map_or_else(|| name.clone(), |value| format!("{name} = {value}"))
        };
        let excepted: Vec<_> = self.except_layers.iter().map(|name| quoted(name)).collect();
        let parts = [
            Some(subject),
            self.tileset.as_ref().map(|name| format!("of {}", quoted(name))),
            self.name.as_ref().map(|name| format!("named {}", quoted(name))),
            self.class.as_ref().map(|name| format!("of class {}", quoted(name))),
            self.property.as_ref().map(|name| format!("with {}", quoted(&with_value(name)))),
            match (&self.property, &self.value) {
                (None, Some(value)) => Some(format!("of value {}", quoted(value))),
                _ => None,
            },
            self.has_shapes.then(|| "with collision shapes".to_owned()),
            self.layer.as_ref().map(|name| format!("on {}", quoted(name))),
            (!excepted.is_empty()).then(|| format!("not on {}", excepted.join(", "))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
