//! Collision layers that are not where, or not as, they seem.

use glam::Vec2;

use super::LintInput;
use crate::diagnostic::{Code, Diagnostic, Severity, quoted, short_pair};
use crate::finding::Finding;
use crate::level::rules::names::mentions;
use crate::map::Marking;
use crate::physics::Kinds;

/// A layer that is named for collision is usually hidden on purpose.
const COLLISION_WORDS: &[&str] =
    &["collision*", "collider*", "collide*", "physics", "hitbox*", "meta", "mask"];

pub(super) fn odd_collision_layers(survey: &LintInput<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    for (layer, colliders) in survey.level.file.map.layers.iter().zip(&survey.level.terrain.layers) {
        let Some(extent) = colliders.extent_of(Kinds::GROUND) else { continue };
        let mut add = |severity, code, message: String| {
            found.push(
                Diagnostic::new(code, message)
                    .with_severity(severity)
                    .in_place(format!("layer {}", quoted(&layer.name)))
                    .at(extent.center())
                    .into(),
            );
        };
        let map = &survey.level.file.map;
        // Plain values are not meant to be seen, and lie where their level does.
        let is_drawn = map.marking == Marking::Convention;
        let offset = layer.offset - map.room_of(layer).map_or(Vec2::ZERO, |room| room.origin);
        if is_drawn && (!layer.visible || layer.opacity == 0.0) {
            let is_meant = layer.tiles().is_none() || mentions(&layer.name, COLLISION_WORDS);
            let message =
                "the layer is hidden and still collides; a game that skips hidden layers has none of it";
            add(
                if is_meant { Severity::Note } else { Severity::Warning },
                Code::HiddenCollision,
                message.to_owned(),
            );
        }
        if is_drawn && offset != Vec2::ZERO {
            let message = format!(
                "the layer collides and is offset by {} px, which many engines apply only to the picture",
                short_pair(offset)
            );
            add(Severity::Warning, Code::CollisionOffset, message);
        }
        if layer.parallax != Vec2::ONE {
            let message = format!(
                "the layer collides and has a parallax factor of {}, so its picture slides off its colliders",
                short_pair(layer.parallax)
            );
            add(Severity::Warning, Code::CollisionParallax, message);
        }
    }
    found
}
