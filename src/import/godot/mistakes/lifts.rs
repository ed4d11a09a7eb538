//! Platforms that are drawn moving and carry nobody.

use std::sync::Arc;

use glam::Vec2;

use super::SetUp;
use crate::diagnostic::Code;
use crate::map::Travel;

/// A static body that only goes up and down pushes its rider along.
const LEAST_SIDEWAYS_PX: f32 = 8.0;

/// Those that Godot leaves behind are held still. `is_its_own` says, by node, whether it is moved itself and not by a node above it.
pub(in crate::import::godot) fn hold_back_what_carries_nobody(
    set_up: &mut SetUp<'_, '_>,
    travels: &mut [Option<Arc<Travel>>],
    is_its_own: &[bool],
) {
    let tree = set_up.tree;
    let mask = set_up
        .player
        .map_or(u32::MAX, |player| tree.nodes[player].record.whole("collision_mask", 1).unwrap_or(1));
    for (node, own) in tree.nodes.iter().enumerate() {
        let Some(Travel::Known(course) | Travel::Guessed(course, _)) = travels[node].as_deref() else {
            continue;
        };
        let is_in_the_way = own.record.whole("collision_layer", 1).unwrap_or(1) & mask != 0;
        let is_of_a_body = tree.lineage(node).skip(1).any(|above| tree.nodes[above].is_a_free_body());
        let name = set_up.name_of(node);
        let finding = match own.type_name.as_str() {
            _ if !is_in_the_way || is_of_a_body => continue,
            "AnimatableBody2D"
                if !is_its_own[node] && own.record.flag("sync_to_physics", true).unwrap_or(true) =>
            {
                let mover = tree.lineage(node).find(|above| is_its_own[*above]).unwrap_or(node);
                let message = format!(
                    "{name} is moved by {} above it, so with `sync_to_physics` on, its picture goes and its collision stays behind; set `sync_to_physics` to false, or move it by a RemoteTransform2D",
                    set_up.name_of(mover)
                );
                set_up.finding(Code::LiftLeavesCollision, node, "sync_to_physics", message)
            }
            "StaticBody2D"
                if course.sweep_of(&Default::default()).size().x >= LEAST_SIDEWAYS_PX
                    && own
                        .record
                        .vec2("constant_linear_velocity", Vec2::ZERO)
                        .is_ok_and(|speed| speed == Vec2::ZERO) =>
            {
                let message = format!(
                    "{name} is a StaticBody2D that moves sideways, so it slides out from under whoever stands on it; change its type to AnimatableBody2D"
                );
                set_up.finding(Code::StaticLift, node, "", message)
            }
            _ => continue,
        };
        set_up.loader.intake.warn(finding);
        for below in tree.family(node) {
            travels[below] = Some(Arc::new(Travel::Still));
        }
    }
}
