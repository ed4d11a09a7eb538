//! A level whose collision is that of a running game, laid over the art of its files.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::map_file::Underlay;
use super::rules::propose;
use super::{Level, MapFile};
use crate::diagnostic::{Code, Result, quoted};
use crate::geom::{Aabb, Shape, convex};
use crate::live::{FrameFacts, LiveWorld, Thing, ThingRole};
use crate::map::{Content, Geometry, Layer, Map, Marking, Object, Parts, PropertyValue, Travel, fact};

/// A half-plane is cut off this far beyond all else.
const MARGIN_PX: f32 = 256.0;

/// How the files name the node: without the scene's root.
fn label_in_the_files(thing: &Thing) -> String {
    let below_the_root = thing.form.node.split_once('/').map_or(".", |(_, rest)| rest);
    format!("node {}", quoted(below_the_root))
}

impl Level {
    /// As its files and its sketch have it, with no game's world.
    pub(crate) fn drawn(self: &Arc<Self>) -> &Arc<Self> {
        self.file.underlay.as_ref().map_or(self, |underlay| &underlay.drawn)
    }

    /// Whether the game is in the scene that this is of.
    pub(crate) fn is_the_scene_of(&self, facts: &FrameFacts) -> bool {
        self.file.underlay.as_ref().is_some_and(|underlay| underlay.scene == facts.scene)
    }

    /// The same world over another reading of the files.
    pub(super) fn in_the_world_of(self: &Arc<Self>, underlay: &Underlay) -> Result<Self> {
        self.in_world(&underlay.scene, &underlay.world, &underlay.moving)
    }

    /// `moving` are the nodes that were seen to move.
    pub(crate) fn in_world(
        self: &Arc<Self>,
        scene: &str,
        world: &LiveWorld,
        moving: &[String],
    ) -> Result<Self> {
        let drawn = self.drawn();
        let mut map = drawn.file.map.clone();
        let first_layer = map.layers.len();
        let things: Vec<&Thing> = world.things().chain(world.player()).collect();
        let reach = extent_of(&things).unwrap_or(map.bounds());
        let twins = twins_of(&things, &drawn.file.map);
        let mut objects: BTreeMap<&str, Vec<Object>> = BTreeMap::new();
        for thing in things.iter().filter(|thing| thing.form.role != ThingRole::PlayerPart) {
            let twin = twins.get(&thing.id).map(|(layer, at)| &drawn.file.map.layers[*layer].objects()[*at]);
            let is_moving = moving.contains(&thing.form.node);
            let object = object_of(thing, twin, world, reach.grown(MARGIN_PX), is_moving);
            objects.entry(layer_name_of(thing.form.role)).or_default().extend(object);
        }
        let cell_size = map.cell_size();
        let layers = objects
            .into_iter()
            .map(|(name, objects)| Layer::new(name, cell_size, Content::of_objects(objects)));
        let live = Map {
            layers: layers.collect(),
            marking: Marking::Physics,
            tile_size: map.tile_size,
            ..Map::default()
        };
        let censuses = vec![BTreeMap::new(); live.layers.len()];
        let proposal = propose(&live, &censuses);

        let things_drawn: BTreeMap<_, _> =
            twins.into_iter().filter_map(|(id, place)| Some((place, world.get(id)?.clone()))).collect();
        put_the_art_in_place(&mut map, &things_drawn);
        map.layers.extend(live.layers);
        map.marking = Marking::Physics;
        let is_blank = map.layers[..first_layer].iter().all(|layer| layer.tiles().is_none());
        map.cover(if is_blank { reach } else { reach.union(&map.bounds()) });

        let mut diagnostics = drawn.file.diagnostics.clone();
        diagnostics
            .retain(|said| !matches!(said.kind, Code::ScriptedCollision | Code::NoPlayer | Code::NeedsGame));
        let file = MapFile {
            map,
            diagnostics,
            censuses: [drawn.file.censuses.clone(), censuses].concat(),
            proposal,
            underlay: Some(Underlay {
                drawn: drawn.clone(),
                scene: if world.player().is_some() { scene.into() } else { Arc::default() },
                first_layer,
                things_drawn,
                world: world.clone(),
                moving: moving.to_vec(),
                taught: Default::default(),
            }),
            address: drawn.file.address.clone(),
            sources: drawn.file.sources.clone(),
            measured: None,
            bundle: None,
            ..*drawn.file
        };
        let mut level = Self::new(Arc::new(file), drawn.rulebook.clone())?;
        level.spawn.object = drawn.spawn.object;
        level.sketch = drawn.sketch.clone();
        Ok(level)
    }
}

fn layer_name_of(role: ThingRole) -> &'static str {
    match role {
        ThingRole::Ground => "Static bodies",
        ThingRole::Actor | ThingRole::Prop => "Free bodies",
        ThingRole::Area => "Areas",
        ThingRole::Player | ThingRole::PlayerPart => "The player",
    }
}

fn extent_of(things: &[&Thing]) -> Option<Aabb> {
    let bounded = things.iter().flat_map(|thing| {
        let shapes = thing.form.shapes.iter().filter(|shape| !shape.is_endless);
        shapes.map(|shape| shape.bounds.transformed(&thing.world_from_thing))
    });
    bounded.reduce(|a, b| a.union(&b))
}

/// By thing, the layer and the object that the files have for its node.
fn twins_of(things: &[&Thing], map: &Map) -> BTreeMap<u32, (usize, usize)> {
    let mut places = BTreeMap::new();
    for (layer, contents) in map.layers.iter().enumerate() {
        let objects = contents.objects().iter().enumerate().filter(|(_, object)| object.parts.is_some());
        places.extend(objects.map(|(at, object)| (object.label(), (layer, at))));
    }
    things.iter().filter_map(|thing| Some((thing.id, *places.get(&label_in_the_files(thing))?))).collect()
}

/// A body that the game has moved takes its pictures along, and one that the game has removed shows none.
fn put_the_art_in_place(map: &mut Map, things_drawn: &BTreeMap<(usize, usize), Thing>) {
    for (layer, contents) in map.layers.iter_mut().enumerate() {
        let Content::Objects { objects, .. } = &mut contents.content else { continue };
        for (at, object) in objects.iter_mut().enumerate() {
            match things_drawn.get(&(layer, at)) {
                Some(thing) => object.position = thing.origin(),
                None => object.visible &= object.own_shapes().is_empty(),
            }
        }
    }
}

/// The side from which it stops a body that goes this way.
fn side_against(way: Vec2) -> &'static str {
    match (way.y.abs() >= way.x.abs(), way.y > 0.0, way.x > 0.0) {
        (true, true, _) => "top",
        (true, false, _) => "bottom",
        (false, _, true) => "left",
        (false, _, false) => "right",
    }
}

/// `twin` gives what only the files know: the node's own properties, and the course of its animation.
fn object_of(
    thing: &Thing,
    twin: Option<&Object>,
    world: &LiveWorld,
    reach: Aabb,
    is_moving: bool,
) -> Option<Object> {
    let form = &thing.form;
    let blocks = world.stops_the_player(thing);
    let position = thing.origin();
    let mut shapes = Vec::new();
    for own in &form.shapes {
        let mut shape = thing.placed(own);
        if own.is_endless {
            shape = Shape::Polygon(convex::clipped(&shape.outline(), &reach));
        }
        let shape = shape.as_rect().map_or(shape, Shape::Rect);
        let mut object = Object::of_shape(shape.transformed(&Affine2::from_translation(-position)));
        if blocks && let Some(way) = own.one_way {
            let side = side_against(thing.world_from_thing.transform_vector2(way));
            object.properties.insert(fact::ONE_WAY.to_owned(), PropertyValue::Text(side.to_owned()));
        }
        shapes.push(object);
    }
    let bounds = shapes.iter().map(|shape| shape.shape().bounds()).reduce(|a, b| a.union(&b))?;

    let mut properties = twin.map(|twin| twin.properties.clone()).unwrap_or_default();
    properties.retain(|name, _| !name.starts_with(fact::PREFIX));
    if twin.is_none() && !form.tags.is_empty() {
        properties.insert("tag".to_owned(), PropertyValue::Enum { names: form.tags.clone(), number: None });
    }
    for (holds, name) in [
        (blocks, fact::BLOCKS),
        (form.role == ThingRole::Area, fact::AREA),
        (form.role == ThingRole::Actor, fact::ACTOR),
        (form.role == ThingRole::Prop, "dynamic"),
        (form.role == ThingRole::Player, fact::PLAYER),
    ] {
        properties.extend(holds.then(|| (name.to_owned(), PropertyValue::Bool(true))));
    }
    // What all its shapes share goes on it, so that a user's rule for it wins over that.
    let side_of = |shape: &Object| shape.properties.get(fact::ONE_WAY).cloned();
    if let Some(side) =
        side_of(&shapes[0]).filter(|first| shapes.iter().all(|shape| side_of(shape).as_ref() == Some(first)))
    {
        properties.insert(fact::ONE_WAY.to_owned(), side);
        for shape in &mut shapes {
            shape.properties.clear();
        }
    }

    let unread = (is_moving && blocks)
        .then(|| Arc::new(Travel::Unread("only its script knows where it goes".to_owned())));
    let travel = twin.and_then(|twin| twin.parts.as_ref()?.travel.clone()).or(unread);
    let outline = if let [only] = &shapes[..] { only.shape() } else { Shape::Rect(bounds) };
    Some(Object {
        id: thing.id + 1,
        name: form.node.rsplit('/').next().unwrap_or_default().to_owned(),
        class: twin.map(|twin| &twin.class).or(form.tags.first()).unwrap_or(&form.type_name).clone(),
        position,
        size: bounds.size(),
        geometry: Geometry::Exact(Arc::new(outline)),
        properties,
        parts: Some(Arc::new(Parts { label: thing.label(), shapes, travel, ..Parts::default() })),
        ..Object::default()
    })
}
