//! What a game may add to a frame's row, as `docs/protocol.md` gives it, and how that changes what is known.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use serde::Deserialize;

use crate::geom::{Aabb, Shape};
use crate::live::{
    Cast, CastHit, FrameFacts, GameEvent, LiveWorld, PlayerMove, ScriptFault, SeenContact, SeenSlide, Thing,
    ThingForm, ThingRole, ThingShape, Variable,
};

/// A half-plane is kept as a square, which reaches this far along its edge each way.
const HALF_PLANE_REACH_PX: f32 = 131_072.0;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Detail {
    /// Each is new, or has changed in more than its place.
    things: Vec<ToldThing>,
    moved: Vec<(u32, Affine2)>,
    gone: Vec<u32>,
    slides: Vec<SeenSlide>,
    moves: Vec<PlayerMove>,
    contacts: Vec<SeenContact>,
    casts: Vec<ToldCast>,
    entered: Vec<String>,
    left: Vec<String>,
    variables: serde_json::Map<String, serde_json::Value>,
    pub events: Vec<GameEvent>,
    pub errors: Vec<ScriptFault>,
    idle: bool,
}

fn first_bit() -> u32 {
    1
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct ToldThing {
    id: u32,
    node: String,
    #[serde(default, rename = "type")]
    type_name: String,
    role: ThingRole,
    #[serde(default = "first_bit")]
    layer: u32,
    #[serde(default = "first_bit")]
    mask: u32,
    #[serde(default)]
    at: Affine2,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    passes: Vec<u32>,
    /// It is given where the game's own code decides whether things like it stop the player.
    family: Option<String>,
    shapes: Vec<ToldShape>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct ToldShape {
    #[serde(flatten)]
    figure: ToldFigure,
    #[serde(default)]
    at: Affine2,
    #[serde(default)]
    one_way: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ToldFigure {
    Rect(Vec2),
    Circle(f32),
    Capsule(Vec2),
    Polygon(Vec<Vec2>),
    Segments(Vec<Vec2>),
    HalfPlane([f32; 3]),
    Ray(f32),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct ToldCast {
    node: String,
    at: Affine2,
    to: Vec2,
    shape: Option<ToldShape>,
    hit: Option<CastHit>,
}

impl ToldShape {
    fn shapes(&self) -> Vec<ThingShape> {
        let centred = |size: Vec2| Aabb::new(-size.abs() / 2.0, size.abs() / 2.0);
        let segment = |ends: &[Vec2]| Shape::Line { points: ends.to_vec(), closed: false };
        let figures = match &self.figure {
            ToldFigure::Rect(size) => vec![Shape::Rect(centred(*size))],
            ToldFigure::Circle(radius) => vec![Shape::ellipse_in(centred(Vec2::splat(2.0 * radius)))],
            ToldFigure::Capsule(size) => vec![Shape::capsule_in(centred(*size))],
            ToldFigure::Polygon(points) if points.len() < 3 => Vec::new(),
            ToldFigure::Polygon(points) => vec![Shape::Polygon(points.clone())],
            ToldFigure::Segments(ends) => ends.chunks_exact(2).map(segment).collect(),
            ToldFigure::Ray(length) => vec![segment(&[Vec2::ZERO, Vec2::Y * *length])],
            ToldFigure::HalfPlane([x, y, distance]) => {
                let normal = Vec2::new(*x, *y).normalize_or(Vec2::NEG_Y);
                let along = normal.perp() * HALF_PLANE_REACH_PX;
                let ends = [normal * *distance - along, normal * *distance + along];
                let behind = ends.map(|end| end - normal * HALF_PLANE_REACH_PX);
                vec![Shape::Polygon(vec![ends[0], ends[1], behind[1], behind[0]])]
            }
        };
        let placed = figures.into_iter().map(|figure| figure.transformed(&self.at));
        let shape = |shape: Shape| ThingShape {
            bounds: shape.bounds(),
            shape,
            one_way: self.one_way.then(|| self.at.transform_vector2(Vec2::Y)),
            is_a_leg: matches!(self.figure, ToldFigure::Ray(_)),
            is_endless: matches!(self.figure, ToldFigure::HalfPlane(_)),
        };
        placed.map(shape).filter(|shape| shape.bounds.size().is_finite()).collect()
    }
}

impl ToldThing {
    fn into_thing(self) -> Thing {
        let form = ThingForm {
            shapes: self.shapes.iter().flat_map(ToldShape::shapes).collect(),
            node: self.node,
            type_name: self.type_name,
            role: self.role,
            layer_bits: self.layer,
            mask_bits: self.mask,
            tags: self.tags,
            passes: self.passes,
        };
        Thing::new(self.id, Arc::new(form), self.at)
    }
}

impl ToldCast {
    fn into_cast(self) -> Cast {
        let shape =
            self.shape.and_then(|told| told.shapes().pop()).map(|own| own.shape.transformed(&self.at));
        Cast { node: self.node, from: self.at.translation, to: self.to, shape, hit: self.hit }
    }
}

impl Detail {
    /// Only what is made, changed and removed, so that all else stays where it began.
    pub(super) fn build_on(self, world: &mut LiveWorld) {
        for id in self.gone {
            world.remove(id);
        }
        for thing in self.things {
            world.put(thing.into_thing());
        }
    }

    pub(super) fn families(&self) -> impl Iterator<Item = (u32, String)> {
        self.things.iter().filter_map(|thing| Some((thing.id, thing.family.clone()?)))
    }

    fn scene_entered(&self) -> Option<&str> {
        self.events.iter().rev().find_map(|event| match event {
            GameEvent::Level { name } => Some(name.as_str()),
            _ => None,
        })
    }

    /// The facts of the frame that follows `before`.
    pub(super) fn after(mut self, before: &FrameFacts) -> FrameFacts {
        let mut facts = FrameFacts {
            world: before.world.clone(),
            world_before: before.world.clone(),
            scene: self.scene_entered().map_or_else(|| before.scene.clone(), Arc::from),
            areas: before.areas.clone(),
            variables: before.variables.clone(),
            slides: std::mem::take(&mut self.slides),
            moves: std::mem::take(&mut self.moves),
            contacts: std::mem::take(&mut self.contacts),
            casts: self.casts.drain(..).map(ToldCast::into_cast).collect(),
            entered: std::mem::take(&mut self.entered),
            events: std::mem::take(&mut self.events),
            errors: std::mem::take(&mut self.errors),
            is_idle: self.idle,
            ending: None,
        };
        if facts.events.iter().any(|event| matches!(event, GameEvent::NoPlayer | GameEvent::NewPlayer)) {
            facts.areas = Arc::default();
            facts.variables = Arc::default();
        }
        if !facts.entered.is_empty() || !self.left.is_empty() {
            let areas = Arc::make_mut(&mut facts.areas);
            // One that two parts of the player are in is listed twice, and is left twice.
            areas.extend(facts.entered.iter().cloned());
            for left in &self.left {
                if let Some(at) = areas.iter().position(|area| area == left) {
                    areas.remove(at);
                }
            }
        }
        for (name, value) in std::mem::take(&mut self.variables) {
            let value =
                Variable::deserialize(&value).unwrap_or_else(|_| Variable::Text(value.to_string().into()));
            facts.set_variable(name.into(), value);
        }
        let moved = std::mem::take(&mut self.moved);
        self.build_on(&mut facts.world);
        for (id, world_from_thing) in moved {
            facts.world.place(id, world_from_thing);
        }
        facts
    }
}
