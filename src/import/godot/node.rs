//! One node of a scene.

use glam::Vec2;

use super::record::GodotRecord;

#[derive(Default)]
pub(super) struct SceneNode {
    pub name: String,
    /// Empty for an instance of a scene that could not be read.
    pub type_name: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub record: GodotRecord,
    /// The scenes that it is the root of, without their folders and extensions. The outermost is last.
    pub scenes: Vec<String>,
    pub groups: Vec<String>,
    /// Each node that a scene connects its `body_entered` to, with the method.
    pub listeners: Vec<(usize, String)>,
    /// Where it is put besides its own position, as a scene tile is.
    pub placement: Vec2,
    pub depth: usize,
    /// It is an instance of a scene that could not be read.
    pub is_lost: bool,
}

impl SceneNode {
    pub(super) fn is_a_free_body(&self) -> bool {
        matches!(self.type_name.as_str(), "CharacterBody2D" | "RigidBody2D")
    }

    pub(super) fn is_a_body(&self) -> bool {
        self.is_a_free_body()
            || matches!(self.type_name.as_str(), "StaticBody2D" | "AnimatableBody2D" | "PhysicalBone2D")
    }

    pub(super) fn can_collide(&self) -> bool {
        self.is_a_body() || self.type_name == "Area2D"
    }

    pub(super) fn has_tiles(&self) -> bool {
        matches!(self.type_name.as_str(), "TileMap" | "TileMapLayer")
    }
}
