//! One body or area of a running game.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

use crate::geom::{Aabb, Shape};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Thing {
    pub id: u32,
    pub form: Arc<ThingForm>,
    pub world_from_thing: Affine2,
    pub bounds: Aabb,
}

/// All of a thing but where it is.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ThingForm {
    /// Its path in the game's tree.
    pub node: String,
    /// The engine's own word, such as `StaticBody2D`.
    pub type_name: String,
    pub role: ThingRole,
    pub layer_bits: u32,
    pub mask_bits: u32,
    /// The names of its scene, its script and its groups.
    pub tags: Vec<String>,
    /// The things that it goes through, whatever their layers.
    pub passes: Vec<u32>,
    /// Those that are switched on.
    pub shapes: Vec<ThingShape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ThingRole {
    /// Nothing pushes it, though the game may move it.
    Ground,
    /// A free body with a script of its own, as an enemy is.
    Actor,
    /// A free body that only physics moves.
    Prop,
    Area,
    Player,
    /// Such as a hurtbox.
    PlayerPart,
}

/// It is convex or a single segment, in its thing's space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ThingShape {
    pub shape: Shape,
    pub bounds: Aabb,
    /// The way that a body must be going to be stopped by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_way: Option<Vec2>,
    /// It lifts its body off the ground, and is meant to reach into it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_a_leg: bool,
    /// It stands for a half-plane.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_endless: bool,
}

impl ThingRole {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Actor => "actor",
            Self::Prop => "prop",
            Self::Area => "area",
            Self::Player => "player",
            Self::PlayerPart => "part of the player",
        }
    }
}

impl Thing {
    pub(crate) fn new(id: u32, form: Arc<ThingForm>, world_from_thing: Affine2) -> Self {
        let local = form.shapes.iter().map(|shape| shape.bounds).reduce(|a, b| a.union(&b));
        let bounds = local.unwrap_or_default().transformed(&world_from_thing);
        Self { id, form, world_from_thing, bounds }
    }

    pub(crate) fn has_the_form_of(&self, other: &Self) -> bool {
        // A layer of tiles has thousands of shapes, and nearly always the very same ones.
        Arc::ptr_eq(&self.form, &other.form) || self.form == other.form
    }

    pub(super) fn is_as(&self, other: &Self) -> bool {
        self.world_from_thing == other.world_from_thing && self.has_the_form_of(other)
    }

    pub(crate) fn origin(&self) -> Vec2 {
        self.world_from_thing.translation
    }

    /// Those that may touch `area`, each with its place in the world.
    pub(crate) fn shapes_near(&self, area: Aabb) -> impl Iterator<Item = (&ThingShape, Shape)> {
        let is_near =
            move |shape: &&ThingShape| shape.bounds.transformed(&self.world_from_thing).touches(&area);
        self.form.shapes.iter().filter(is_near).map(|shape| (shape, self.placed(shape)))
    }

    pub(crate) fn placed(&self, shape: &ThingShape) -> Shape {
        shape.shape.transformed(&self.world_from_thing)
    }

    /// As a level names its object.
    pub(crate) fn label(&self) -> String {
        format!("node {}", crate::diagnostic::quoted(&self.form.node))
    }

    /// The engine moves it, and not its script.
    pub(crate) fn is_rigid(&self) -> bool {
        self.form.type_name.starts_with("Rigid")
    }

    pub(crate) fn is_of_the_player(&self) -> bool {
        matches!(self.form.role, ThingRole::Player | ThingRole::PlayerPart)
    }

    pub(crate) fn is_stopped_by(&self, other: &Self) -> bool {
        let is_a_body = matches!(other.form.role, ThingRole::Ground | ThingRole::Actor | ThingRole::Prop);
        is_a_body && self.form.mask_bits & other.form.layer_bits != 0 && !self.form.passes.contains(&other.id)
    }
}
