use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{counted, quoted, short_pair};
use crate::map::PropertyValue;

/// Where a path runs or a teleport leads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected an object's id or name, a point such as [120, 48], or a list of points"
)]
pub(crate) enum Reference {
    Id(u32),
    Name(String),
    Point(Vec2),
    Points(Vec<Vec2>),
}

impl Reference {
    /// `None` for a reference that is unset, as an editor saves one, or a value that is no reference.
    pub(crate) fn in_property(value: &PropertyValue) -> Option<Self> {
        let point_in = |value: &PropertyValue| {
            let PropertyValue::Class(members) = value else { return None };
            let coordinate = |axis: &str| Some(members.get(axis)?.as_number()? as f32);
            Some(Vec2::new(coordinate("x")?, coordinate("y")?))
        };
        match value {
            PropertyValue::Number(id) => (*id >= 1.0 && id.fract() == 0.0).then_some(Self::Id(*id as u32)),
            PropertyValue::Text(name) => {
                (!name.trim().is_empty()).then(|| Self::Name(name.trim().to_owned()))
            }
            PropertyValue::Enum { names, .. } => names.first().cloned().map(Self::Name),
            PropertyValue::Class(_) => point_in(value).map(Self::Point),
            PropertyValue::List(items) if !items.is_empty() => {
                items.iter().map(point_in).collect::<Option<_>>().map(Self::Points)
            }
            PropertyValue::List(_) | PropertyValue::Bool(_) => None,
        }
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&match self {
            Self::Id(id) => format!("object {id}"),
            Self::Name(name) => quoted(name),
            Self::Point(at) => short_pair(*at),
            Self::Points(points) => counted(points.len(), "point"),
        })
    }
}
