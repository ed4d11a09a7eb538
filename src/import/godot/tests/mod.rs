mod bad_input;
mod bodies;
mod player;
mod tiles;
mod travels;

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::level::Level;
use crate::testing::{files, level_among};

const HEADER: &str = "[gd_scene format=3]\n";
const SQUARE: &str = "[sub_resource type=\"RectangleShape2D\" id=\"square\"]\n";
const ROOT_NODE: &str = "[node name=\"Level\" type=\"Node2D\"]\n";

/// The first of the files is opened. There is a `project.godot` unless one is given.
fn opened(texts: &[(&str, &str)]) -> Result<Arc<Level>> {
    let all = [&[("project.godot", "config_version=5\n")], texts].concat();
    level_among(&files(&all), texts[0].0)
}

fn scene(resources: &str, nodes: &str) -> String {
    format!("{HEADER}{resources}{SQUARE}{ROOT_NODE}{nodes}")
}

fn level_of(resources: &str, nodes: &str) -> Arc<Level> {
    opened(&[("a.tscn", &scene(resources, nodes))]).unwrap()
}

/// A node with a 20×20 shape.
fn square(name: &str, type_name: &str, parent: &str, properties: &str) -> String {
    let path = format!("{parent}/{name}");
    format!(
        "[node name=\"{name}\" type=\"{type_name}\" parent=\"{parent}\"]\n{properties}\n\
         [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"{path}\"]\nshape = SubResource(\"square\")\n"
    )
}

/// A scene whose root has a 20×20 shape.
fn piece(resources: &str, name: &str, type_name: &str, properties: &str) -> String {
    format!(
        "{HEADER}{resources}{SQUARE}[node name=\"{name}\" type=\"{type_name}\"]\n{properties}\n\
         [node name=\"Shape\" type=\"CollisionShape2D\" parent=\".\"]\nshape = SubResource(\"square\")\n"
    )
}

fn external(id: &str, path: &str) -> String {
    format!("[ext_resource type=\"Resource\" path=\"{path}\" id=\"{id}\"]\n")
}
