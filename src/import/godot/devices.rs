//! What a body or an area does to a player who touches it, as properties that are read like any editor's.

use glam::Vec2;

use super::loader::Loader;
use super::numbers::ScriptNumbers;
use super::poses::Pose;
use super::tree::Tree;
use crate::map::{Properties, PropertyValue};

/// `to_the_feet` is from the player's origin to the middle of its feet.
pub(super) fn properties_of(
    loader: &mut Loader<'_>,
    tree: &Tree,
    poses: &[Pose],
    node: usize,
    to_the_feet: Vec2,
) -> Properties {
    let record = &tree.nodes[node].record;
    let mut properties = Properties::new();
    let number = |value: f32| PropertyValue::Number(value.into());
    let conveyed = record.vec2("constant_linear_velocity", Vec2::ZERO).unwrap_or_default();
    if conveyed.x != 0.0 {
        properties.insert("conveyor".to_owned(), number(conveyed.x));
    }
    let launch_speed = loader.script_fact(record, "launch speed", |loader| {
        let numbers = ScriptNumbers::of_node(loader, record);
        numbers.lines().find_map(|line| numbers.value_of(line.split_once(".velocity.y = ")?.1, 0.0))
    });
    if let Some(speed) = launch_speed {
        properties.insert("launch_speed".to_owned(), number(speed));
    }
    for stored in record.starting_with("") {
        let is_a_node_path = matches!(stored.value, tscn::Value::Call { name, .. } if name == "NodePath");
        let Some(target) = record
            .text(stored.key)
            .filter(|path| is_a_node_path && !path.is_empty())
            .and_then(|path| tree.follow(node, path))
        else {
            continue;
        };
        let feet = poses[target].world_from_node.translation + to_the_feet;
        let point = [("x".to_owned(), number(feet.x)), ("y".to_owned(), number(feet.y))];
        properties.insert(
            stored.key.trim_start_matches("metadata/").to_owned(),
            PropertyValue::Class(point.into()),
        );
    }
    properties
}
