//! Bodies with no shape, shapes with no body, and a scale that does not last.

use std::sync::LazyLock;

use glam::Vec2;
use regex::Regex;

use super::{SetUp, pattern};
use crate::diagnostic::{Code, Severity, quoted, short_pair};
use crate::import::godot::node::SceneNode;
use crate::import::godot::tree::ROOT;

static MAKES_A_SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)Collision(Shape|Polygon)2D|\.(shape|polygon)\s*=[^=]|shape_owner|add_?shape|add_?child|reparent",
    )
});
static USES_A_SHAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)shape|polygon|get_?child"));

fn holds_a_shape(node: &SceneNode) -> bool {
    matches!(node.type_name.as_str(), "CollisionShape2D" | "CollisionPolygon2D")
}

impl SetUp<'_, '_> {
    pub(super) fn bodies_without_shapes(&mut self, node: usize) {
        let tree = self.tree;
        let own = &tree.nodes[node];
        let children = || own.children.iter().map(|child| &tree.nodes[*child]);
        let is_filled = |child: &SceneNode| {
            child.is_lost
                || (holds_a_shape(child)
                    && ["shape", "polygon"].iter().any(|key| child.record.get(key).is_some()))
        };
        if !own.can_collide() || children().any(is_filled) {
            return;
        }
        let is_the_player = self.player == Some(node);
        // A body is often used as a mere folder of others, or is an enemy that only its areas feel.
        let is_a_folder = || {
            tree.family(node)
                .into_iter()
                .skip(1)
                .any(|below| tree.nodes[below].can_collide() || tree.nodes[below].has_tiles())
        };
        let is_plainly_meant = children().any(holds_a_shape) || (!own.is_a_free_body() && !is_a_folder());
        if !(is_the_player || is_plainly_meant) || self.is_scripted(self.around(node), &MAKES_A_SHAPE) {
            return;
        }
        let name = self.name_of(node);
        let outcome = if is_the_player {
            "collides with nothing and falls through the floor"
        } else if own.is_a_body() {
            "stops nothing"
        } else {
            "notices nothing"
        };
        let mend = match children().find(|child| holds_a_shape(child)) {
            Some(holder) => format!("give its {} a `shape`", quoted(&holder.name)),
            None => "give it a CollisionShape2D as a direct child".to_owned(),
        };
        let finding =
            self.finding(Code::NoShape, node, "", format!("{name} has no shape, so it {outcome}; {mend}"));
        self.loader.intake.warn(if is_the_player { finding.with_severity(Severity::Error) } else { finding });
    }

    pub(super) fn shapes_without_bodies(&mut self, node: usize) {
        let tree = self.tree;
        let Some(parent) = tree.nodes[node].parent else {
            return;
        };
        if !holds_a_shape(&tree.nodes[node]) {
            return;
        }
        let holder = &tree.nodes[parent];
        // A scene may be only a shape, for another to put under a body. A script may use one as a mere rectangle.
        let has_a_form = ["shape", "polygon"].iter().any(|key| tree.nodes[node].record.get(key).is_some());
        if holder.can_collide()
            || holder.type_name.is_empty()
            || !has_a_form
            || self.is_scripted(self.around(node), &USES_A_SHAPE)
        {
            return;
        }
        let mend = match tree.lineage(parent).find(|above| *above != ROOT && tree.nodes[*above].can_collide())
        {
            Some(body) => format!("make it a direct child of {}", self.name_of(body)),
            None => "put it directly under a StaticBody2D or an Area2D".to_owned(),
        };
        let message = format!(
            "the shape {} is under a {}, which is no body, so nothing collides with it; {mend}",
            self.name_of(node),
            holder.type_name
        );
        let finding = self.finding(Code::StrayShape, node, "", message);
        self.loader.intake.warn(finding);
    }

    pub(super) fn scaled_rigid_bodies(&mut self, node: usize) {
        let own = &self.tree.nodes[node];
        let scale = own.record.vec2("scale", Vec2::ONE).unwrap_or(Vec2::ONE);
        let is_frozen = own.record.flag("freeze", false).unwrap_or(false);
        if own.type_name == "RigidBody2D" && !is_frozen && (scale.abs() - 1.0).abs().max_element() > 0.05 {
            let message = format!(
                "the rigid body {} has a `scale` of {}, which Godot sets back to 1 as soon as it moves; set `scale` to (1, 1), and resize its shape and its picture",
                self.name_of(node),
                short_pair(scale)
            );
            let finding = self.finding(Code::UnsupportedScale, node, "scale", message);
            self.loader.intake.warn(finding);
        }
    }
}
