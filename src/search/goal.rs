//! Places to get to.

use super::arena::Arena;
use crate::live::{FrameFacts, GameEvent, Thing, ThingRole};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic, Result, quoted, short_pair, unknown_word};
use crate::engine;
use crate::geom::{Aabb, Shape};
use crate::level::rules::names::same;
use crate::level::{Level, place_of};
use crate::map::Object;
use crate::physics::{Body, Happening, Kind, Kinds, PieceSource, World};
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
    pub sign: ArrivalSign,
    /// In a running game, whatever turns out to be of this kind will do as well.
    pub stands_for: Option<Kind>,
}

/// How a game says that a goal is reached. With neither, the body must touch it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArrivalSign {
    /// Any of these nodes fires.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub areas: Vec<String>,
    /// It loads this, whatever has fired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
}

/// The area of a running game that an object of the level stands for, if that can notice the player.
fn area_behind<'a>(level: &'a Level, layer: usize, object: &Object) -> Option<&'a Thing> {
    let world = &level.file.underlay.as_ref().filter(|underlay| layer >= underlay.first_layer)?.world;
    let area = world.get(object.id.checked_sub(1)?).filter(|thing| thing.form.role == ThingRole::Area)?;
    let parts = world.player().into_iter().chain(world.things().filter(|thing| thing.is_of_the_player()));
    let mut meetings = parts.map(|part| {
        let is_sensed =
            part.form.role == ThingRole::PlayerPart && part.form.mask_bits & area.form.layer_bits != 0;
        is_sensed || area.form.mask_bits & part.form.layer_bits != 0
    });
    meetings.any(|meets| meets).then_some(area)
}

impl Goal {
    fn new(name: String, kind: Option<Kind>, shapes: Vec<Shape>) -> Self {
        Self { name, kind, shapes, casing: Vec::new(), sign: ArrivalSign::default(), stands_for: None }
    }

    pub(crate) fn point(at: Vec2) -> Self {
        Self::new(short_pair(at), None, vec![Shape::Point(at)])
    }

    /// The change to this scene, which the game made with the player there.
    pub(super) fn end_of_the_level(scene: &str, at: Vec2) -> Self {
        let name = format!("the change to {}", quoted(scene.trim_start_matches("res://")));
        let sign = ArrivalSign { areas: Vec::new(), scene: Some(scene.to_owned()) };
        Self { sign, ..Self::new(name, Some(Kind::Exit), vec![Shape::Point(at)]) }
    }

    /// Those that are named so, and in a running game whatever else does what they do.
    pub(crate) fn any(kind: Kind, level: &Level) -> Self {
        let mut any = Self::new(quoted(kind.key()), None, Vec::new());
        for goal in Self::pickups_and_exits(level).into_iter().filter(|goal| goal.kind == Some(kind)) {
            any.take_in(goal);
        }
        Self { stands_for: level.file.underlay.as_ref().map(|_| kind), ..any }
    }

    fn take_in(&mut self, other: Self) {
        self.shapes.extend(other.shapes);
        self.casing.extend(other.casing);
        self.sign.areas.extend(other.sign.areas);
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
        let objects = || {
            let layers = map.layers.iter().enumerate();
            layers.flat_map(|(at, layer)| layer.objects().iter().map(move |object| (at, object)))
        };
        let called = |word: fn(&Object) -> &str| {
            let mut goal = Self::new(String::new(), None, Vec::new());
            for (at, object) in objects().filter(|(_, own)| !word(own).is_empty() && same(word(own), name)) {
                goal.shapes.push(map.object_outline(&map.layers[at], object));
                goal.sign.areas.extend(area_behind(level, at, object).map(|area| area.form.node.clone()));
            }
            goal.encased_in(level)
        };
        let kinds = [Kind::Exit, Kind::Pickup];
        let of_kind =
            kinds.into_iter().find(|kind| same(kind.key(), name)).map(|kind| Self::any(kind, level));
        let stands_for = of_kind.as_ref().and_then(|any| any.stands_for);
        let by_name = [called(|object| &object.name), called(|object| &object.class)];
        let by_name = by_name.into_iter().filter(|goal| !goal.shapes.is_empty());
        let mut choices = by_name.chain(of_kind.filter(|any| !any.shapes.is_empty() || stands_for.is_some()));
        let goal = choices.next().ok_or_else(|| {
            let names = objects()
                .flat_map(|(_, object)| [object.name.as_str(), &object.class])
                .filter(|name| !name.is_empty());
            let triggers = Self::pickups_and_exits(level);
            let known = names.chain(triggers.iter().filter_map(|goal| Some(goal.kind?.key())));
            Diagnostic::new(Code::UnknownTarget, unknown_word("object", name, known))
                .in_file(level.file.path())
        })?;
        Ok(Self { name: destination.to_string(), stands_for, ..goal })
    }

    /// Each area of a running game that can notice the player, with the kind that its name suggests.
    pub(super) fn areas(level: &Level) -> Vec<(&Thing, Self)> {
        let mut areas = Vec::new();
        for (at, layer) in level.file.map.layers.iter().enumerate() {
            let mut kinds = vec![None; layer.objects().len()];
            for piece in level.terrain.layers.get(at).map_or(&[][..], |own| own.pieces()) {
                if let PieceSource::Object(index) = piece.source {
                    kinds[index] = [Kind::Exit, Kind::Pickup, Kind::Hazard]
                        .into_iter()
                        .find(|kind| piece.kinds.has(*kind));
                }
            }
            for (index, object) in layer.objects().iter().enumerate() {
                let Some(area) = area_behind(level, at, object) else { continue };
                let shapes = area.form.shapes.iter().map(|shape| area.placed(shape)).collect();
                let mut goal = Self::new(place_of(layer, PieceSource::Object(index)), kinds[index], shapes);
                goal.sign.areas.push(area.form.node.clone());
                areas.push((area, goal));
            }
        }
        areas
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
                        let drawn = &level.file.map.layers[index];
                        let mut goal =
                            Self::new(place_of(drawn, piece.source), Some(kind), vec![piece.shape.clone()]);
                        if let PieceSource::Object(at) = piece.source {
                            let area = area_behind(level, index, &drawn.objects()[at]);
                            goal.sign.areas.extend(area.map(|area| area.form.node.clone()));
                        }
                        goals.push((index, piece.source, goal));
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
                Some(exit) => exit.take_in(goal),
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

    /// An exit that is known only by what it will do has none.
    pub(crate) fn has_a_place(&self) -> bool {
        !self.shapes.is_empty()
    }

    pub(crate) fn has_areas_in(level: &Level) -> bool {
        !Self::areas(level).is_empty()
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Aabb> {
        self.shapes.iter().map(Shape::bounds)
    }

    /// Whether the world's last frame got there.
    pub(super) fn is_reached_in(&self, world: &World, arena: &Arena) -> bool {
        let body = &world.bodies[0];
        match world.facts.as_deref() {
            Some(facts) if self.is_told_of() => self.is_signalled_in(facts, &body.bounds(), arena),
            _ => self.is_touched_by(body, arena),
        }
    }

    /// Whether only the game can say that it is reached.
    pub(super) fn is_told_of(&self) -> bool {
        self.sign != ArrivalSign::default() || self.shapes.is_empty()
    }

    fn is_signalled_in(&self, facts: &FrameFacts, body: &Aabb, arena: &Arena) -> bool {
        let mut scenes = facts.events.iter().filter_map(|event| match event {
            GameEvent::Level { name } => Some(name),
            _ => None,
        });
        if let Some(wanted) = &self.sign.scene {
            return scenes.any(|name| name == wanted);
        }
        if self.sign.areas.is_empty() {
            let has_left = !arena.level().is_the_scene_of(facts);
            return self.stands_for == Some(Kind::Exit) && has_left && scenes.next().is_some();
        }
        // Nodes that were given no name share a path.
        let is_this_one =
            |node: &String| !node.contains('@') || self.is_met_by(&body.grown(body.size().max_element()));
        facts.entered.iter().any(|node| self.sign.areas.contains(node) && is_this_one(node))
    }

    pub(super) fn is_touched_by(&self, body: &Body, arena: &Arena) -> bool {
        if body.happened(Happening::Ended) && self.may_end_the_level() {
            // A game notices a touch a frame or two late, or early by the stride that it did not report.
            let stride_px = body.velocity.length() * arena.settings().frame_time();
            return self.is_met_by(&body.bounds().grown(stride_px + 1.0));
        }
        !arena.is_fatal_to(body) && self.is_met_by(&body.bounds())
    }

    /// A game may leave the level as the body touches it, before it reports that frame.
    fn may_end_the_level(&self) -> bool {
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
