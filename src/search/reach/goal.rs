//! Places to get to.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic, Result, quoted, short_pair, unknown_word};
use crate::engine;
use crate::geom::{Aabb, Shape};
use crate::level::rules::names::same;
use crate::level::{Level, place_of};
use crate::map::Object;
use crate::physics::{Kind, Kinds, PieceSource};
use crate::sim::Start;

/// At 16 px tiles, a body this near a solid touches it. Box2D rests a body a little way off.
const TOUCH_PX: f32 = 0.25;

/// Somewhere to get to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a point such as [120, 48], or the name of an object")]
pub(crate) enum Destination {
    Point(Vec2),
    /// An object's name or class, or a kind of trigger.
    Named(String),
}

impl std::fmt::Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&match self {
            Self::Point(at) => short_pair(*at),
            Self::Named(name) => quoted(name),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Goal {
    /// How a message names it.
    pub name: String,
    /// For a pickup or an exit.
    pub kind: Option<Kind>,
    /// Touching any one will do.
    shapes: Vec<Shape>,
    /// The solids that hold it, as a brick holds a coin, each grown so that touching it is an overlap.
    casing: Vec<Aabb>,
}

impl Goal {
    pub(crate) fn point(at: Vec2) -> Self {
        Self { name: short_pair(at), kind: None, shapes: vec![Shape::Point(at)], casing: Vec::new() }
    }

    /// A name is tried against the names of objects, then their classes, and then the kinds of trigger.
    pub(crate) fn of(level: &Level, destination: &Destination) -> Result<Self> {
        let name = match destination {
            Destination::Point(at) if Start::is_in_reach(*at) => return Ok(Self::point(*at)),
            Destination::Point(_) => {
                return Err(Diagnostic::new(
                    Code::UnknownTarget,
                    format!("a point must be within ±{:e} px", Start::FARTHEST_PX),
                ));
            }
            Destination::Named(name) => name,
        };
        let map = &level.file.map;
        let objects =
            || map.layers.iter().flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)));
        let called = |word: fn(&Object) -> &str| -> Vec<Shape> {
            let matching =
                objects().filter(|(_, object)| !word(object).is_empty() && same(word(object), name));
            matching.map(|(layer, object)| map.object_outline(layer, object)).collect()
        };
        let triggers = Self::pickups_and_exits(level);
        let of_kind = triggers.iter().filter(|goal| goal.kind.is_some_and(|kind| same(kind.key(), name)));
        let choices = [
            called(|object| &object.name),
            called(|object| &object.class),
            of_kind.flat_map(|goal| goal.shapes.clone()).collect(),
        ];
        let shapes = choices.into_iter().find(|shapes| !shapes.is_empty()).ok_or_else(|| {
            let names = objects()
                .flat_map(|(_, object)| [object.name.as_str(), &object.class])
                .filter(|name| !name.is_empty());
            let known = names.chain(triggers.iter().filter_map(|goal| Some(goal.kind?.key())));
            Diagnostic::new(Code::UnknownTarget, unknown_word("object", name, known))
                .in_file(level.file.path())
        })?;
        Ok(Self { name: destination.to_string(), kind: None, shapes, casing: Vec::new() }.encased_in(level))
    }

    pub(crate) fn pickups_and_exits(level: &Level) -> Vec<Self> {
        let mut goals: Vec<(usize, PieceSource, Self)> = Vec::new();
        for (index, layer) in level.terrain.layers.iter().enumerate() {
            for piece in layer.pieces().iter().filter(|piece| piece.kinds.meets(Kinds::TRIGGERS)) {
                let Some(kind) = [Kind::Exit, Kind::Pickup].into_iter().find(|kind| piece.kinds.has(*kind))
                else {
                    continue;
                };
                match goals.last_mut().filter(|(layer, source, _)| (*layer, *source) == (index, piece.source))
                {
                    Some((.., goal)) => goal.shapes.push(piece.shape.clone()),
                    None => {
                        let name = place_of(&level.file.map.layers[index], piece.source);
                        goals.push((
                            index,
                            piece.source,
                            Self {
                                name,
                                kind: Some(kind),
                                shapes: vec![piece.shape.clone()],
                                casing: Vec::new(),
                            },
                        ));
                    }
                }
            }
        }
        goals.into_iter().map(|(.., goal)| goal.encased_in(level)).collect()
    }

    /// Exits that touch, as the cells of one door do, are one.
    pub(crate) fn exits(level: &Level) -> Vec<Self> {
        let mut exits: Vec<Self> = Vec::new();
        for goal in Self::pickups_and_exits(level).into_iter().filter(|goal| goal.kind == Some(Kind::Exit)) {
            match exits.iter_mut().find(|exit| exit.bounds().touches(&goal.bounds())) {
                Some(exit) => {
                    exit.shapes.extend(goal.shapes);
                    exit.casing.extend(goal.casing);
                }
                None => exits.push(goal),
            }
        }
        exits
    }

    fn encased_in(mut self, level: &Level) -> Self {
        let around = engine::surroundings(&level.terrain, &level.defaults);
        let touch_px = TOUCH_PX * level.scale;
        for shape in &self.shapes {
            let inner = shape.bounds().shrunk(touch_px);
            let is_in_a_wall = |point: Vec2| {
                around.first_overlap(&Aabb::new(point, point).grown(touch_px / 8.0), Kinds::WALLS).is_some()
            };
            if !is_in_a_wall(inner.center()) || !inner.corners().into_iter().all(is_in_a_wall) {
                continue;
            }
            let reach = inner.grown(touch_px / 8.0);
            around.for_each_near(&reach, Kinds::WALLS, |solid, shape| {
                if shape.overlaps(&reach) && shape.as_rect().is_some() {
                    self.casing.push(solid.bounds.grown(touch_px));
                }
            });
        }
        self
    }

    /// ``pickup at (40, 96), layer `things`, object 7 `gem` ``.
    pub(crate) fn label(&self) -> String {
        match self.kind {
            Some(_) => format!("{}, {}", self.short_label(), self.name),
            None => self.name.clone(),
        }
    }

    /// `pickup at (40, 96)`.
    pub(crate) fn short_label(&self) -> String {
        let with_its_place = |kind: Kind| format!("{} at {}", kind.key(), short_pair(self.bounds().center()));
        self.kind.map_or_else(|| self.name.clone(), with_its_place)
    }

    /// A body outside this does not meet it.
    pub(super) fn extent(&self) -> Aabb {
        self.casing.iter().fold(self.bounds(), |all, solid| all.union(solid))
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.shapes.iter().map(Shape::bounds).reduce(|a, b| a.union(&b)).unwrap_or_default()
    }

    /// A game may leave the level as the body touches it, before it reports that frame.
    pub(super) fn may_end_the_level(&self) -> bool {
        self.kind != Some(Kind::Pickup) && !matches!(self.shapes[..], [Shape::Point(_)])
    }

    pub(crate) fn is_met_by(&self, body: &Aabb) -> bool {
        let is_met = |shape: &Shape| match shape {
            Shape::Point(at) => body.contains(*at),
            _ => shape.overlaps(body),
        };
        self.shapes.iter().any(is_met) || self.casing.iter().any(|solid| solid.overlaps(body))
    }
}
