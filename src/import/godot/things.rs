//! A body, an area or a picture, as an object.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::facts::{self, Blocking, add_tags, squashed};
use super::loader::Loader;
use super::shapes::{BodyPart, Outline};
use super::tree::{ROOT, Tree};
use crate::diagnostic::{Code, Result, counted, quoted};
use crate::geom::{Aabb, Shape};
use crate::import::numbering::id_from;
use crate::map::Travel;
use crate::map::{Citation, Geometry, Object, Parts, Picture, Properties, PropertyValue, fact};

/// These say how a node is drawn or run, and nothing of what it is.
const ENGINE_PREFIXES: [&str; 8] =
    ["z_", "metadata/_", "unique_name", "process_", "texture_", "visible", "rotation", "editor_"];
/// A node with such a name is known by its parent's.
const PLAIN_NAMES: [&str; 12] = [
    "aread",
    "area",
    "hitbox",
    "hurtbox",
    "hitarea",
    "collision",
    "collider",
    "body",
    "staticbodyd",
    "animatablebodyd",
    "characterbodyd",
    "rigidbodyd",
];
/// An instanced scene with more is a piece of level, whose things are moved one by one.
const MOST_NODES_OF_A_PROP: usize = 16;
const SIZE_VARIABLES: [&str; 6] = ["width", "height", "length", "size", "one_way", "tiles"];

fn is_as_small_as_a_prop(tree: &Tree, root: usize) -> bool {
    let mut nodes = vec![root];
    for at in 0..=MOST_NODES_OF_A_PROP {
        let Some(&node) = nodes.get(at) else { return true };
        nodes.extend(tree.nodes[node].children.iter().take(MOST_NODES_OF_A_PROP));
    }
    false
}

/// An object while the extent of the level is not yet known.
pub(super) struct DraftObject {
    pub object: Object,
    pub path: String,
    pub heading: Option<Citation>,
    pub instance: Option<String>,
    pub parts: Vec<BodyPart>,
    /// In the world.
    pub pictures: Vec<Picture>,
    pub blocking: Blocking,
    pub travel: Option<Arc<Travel>>,
}

impl DraftObject {
    /// With no shape and no picture yet.
    pub(super) fn at(tree: &Tree, node: usize, position: Vec2) -> Self {
        let path = tree.path_of(node);
        let small = tree.lineage(node).take_while(|root| *root != ROOT && is_as_small_as_a_prop(tree, *root));
        let instance = small.filter(|root| !tree.nodes[*root].scenes.is_empty()).last();
        let object =
            Object { id: id_from(&path), name: tree.nodes[node].name.clone(), position, ..Object::default() };
        Self {
            object,
            path,
            heading: tree.nodes[node].record.heading(&tree.nodes[node].name),
            instance: instance.map(|root| tree.path_of(root)),
            parts: Vec::new(),
            pictures: Vec::new(),
            blocking: Blocking::No,
            travel: None,
        }
    }

    /// Gives it the classes and the properties of a node that can collide.
    pub(super) fn describe(
        &mut self,
        loader: &mut Loader<'_>,
        tree: &Tree,
        index: usize,
        player_mask: u32,
    ) -> Result<()> {
        let node = &tree.nodes[index];
        let has_a_plain_name = PLAIN_NAMES.contains(&squashed(&node.name).as_str());
        let owner = node
            .parent
            .filter(|parent| *parent != ROOT && has_a_plain_name)
            .map(|parent| &tree.nodes[parent]);
        let mut classes = Vec::new();
        for known in [Some(node), owner].into_iter().flatten() {
            if index != ROOT {
                classes.extend(known.scenes.iter().rev().cloned());
            }
            classes.extend(loader.script_name(&known.record));
            classes.extend(known.groups.iter().cloned());
        }
        classes
            .extend(owner.map(|owner| owner.name.trim_end_matches(|c: char| !c.is_alphabetic()).to_owned()));
        self.object.class = classes.first().unwrap_or(&node.type_name).clone();
        let bits = node.record.whole("collision_layer", 1)?;
        let properties = &mut self.object.properties;
        for record in [owner, Some(node)].into_iter().flatten().map(|known| &known.record) {
            let own = record
                .starting_with("")
                .into_iter()
                .filter(|stored| !ENGINE_PREFIXES.iter().any(|prefix| stored.key.starts_with(prefix)));
            // The words that Box2D's materials go by mean other things here.
            let own = own.filter(|stored| {
                !matches!(stored.key, "friction" | "density" | "static" | "dynamic" | "sensor")
            });
            properties.extend(own.filter_map(|stored| {
                Some((stored.key.trim_start_matches("metadata/").to_owned(), stored.as_property()?))
            }));
        }
        add_tags(
            properties,
            classes
                .into_iter()
                .filter(|class| *class != self.object.class)
                .chain(loader.project().layer_names(bits)),
        );
        if !node.is_a_body() {
            facts::set(properties, fact::AREA);
        } else if bits & player_mask != 0 {
            self.blocking = Blocking::Yes;
        }
        let is_frozen = node.record.flag("freeze", false)?;
        if node.is_a_free_body() && !is_frozen && node.record.get("script").is_some() {
            facts::set(properties, fact::ACTOR);
        } else if node.type_name == "RigidBody2D" && !is_frozen {
            properties.insert("dynamic".to_owned(), PropertyValue::Bool(true));
        }
        Ok(())
    }

    /// What is bounded of its shapes, in the world.
    pub(super) fn extent(&self) -> Option<Aabb> {
        super::parameters::bounds_of(&self.parts).map(|bounds| bounds.translated(self.object.position))
    }

    /// The nearest point to `middle` on each line that bounds a half-plane.
    pub(super) fn boundaries_near(&self, middle: Vec2) -> impl Iterator<Item = Vec2> {
        self.parts.iter().filter_map(move |part| match part.outline {
            Outline::HalfPlane { point, normal } => {
                Some(middle - normal * normal.dot(middle - self.object.position - point))
            }
            Outline::Bounded(_) => None,
        })
    }

    /// Half-planes end at the edge of `reach`.
    pub(super) fn finished(self, reach: Aabb) -> Object {
        let Self { mut object, path, heading, instance, parts, mut pictures, blocking, travel } = self;
        let local_reach = reach.translated(-object.position);
        let shape_of = |part: &BodyPart| {
            Some(((part.outline.within(local_reach)?, part.one_way), part.holder.heading(&part.name)?))
        };
        let (shapes, shape_headings) = parts.iter().filter_map(shape_of).unzip();
        let shapes = blocking.describe(shapes, &mut object.properties);
        for picture in &mut pictures {
            picture.object_from_picture =
                Affine2::from_translation(-object.position) * picture.object_from_picture;
        }
        let around = |areas: Vec<Aabb>| areas.into_iter().reduce(|a, b| a.union(&b)).map(Shape::Rect);
        let outline = match &shapes[..] {
            [only] => Some(only.shape()),
            [] => around(pictures.iter().map(Picture::bounds).collect()),
            _ => around(shapes.iter().map(|shape| shape.shape().bounds()).collect()),
        };
        if let Some(outline) = outline {
            object.size = outline.bounds().size();
            object.geometry = Geometry::Exact(Arc::new(outline));
        }
        let label = format!("node {}", quoted(&path));
        let parts = Parts {
            label,
            node: Some(path),
            shapes,
            pictures,
            travel,
            heading,
            shape_headings,
            instance,
            ..Parts::default()
        };
        Object { parts: Some(Arc::new(parts)), ..object }
    }
}

/// Warns of bodies whose scene has a variable for their size, since the shape that is stored is then only a stand-in.
pub(super) fn warn_of_scripted_sizes(loader: &mut Loader<'_>, tree: &Tree, blockers: &[(usize, Vec2)]) {
    let mut by_variable = std::collections::BTreeMap::<(String, &str), Vec<(usize, Vec2)>>::new();
    for &(body, position) in blockers {
        for node in tree.lineage(body).take(2).filter(|node| *node != ROOT) {
            let record = &tree.nodes[node].record;
            if let Some((script, variable)) = loader
                .script_name(record)
                .zip(SIZE_VARIABLES.into_iter().find(|key| record.get(key).is_some()))
            {
                by_variable.entry((script, variable)).or_default().push((node, position));
            }
        }
    }
    for ((script, variable), nodes) in by_variable {
        let (first, position) = nodes[0];
        let message = format!(
            "the script {} gives `{variable}` its meaning, and no script is run, so the collider is the one that the scene stores ({})",
            quoted(&script),
            counted(nodes.len(), "node"),
        );
        loader.intake.warn(tree.nodes[first].record.finding(Code::ScriptedCollision, message).at(position));
    }
}

pub(super) fn as_player(properties: &mut Properties) {
    properties.clear();
    facts::set(properties, fact::PLAYER);
}
