//! Which of a project's scenes are levels.

use std::path::Path;

use super::cells::layers_of;
use super::clues::likeliest;
use super::loader::Loader;
use super::node::SceneNode;
use super::project::{self, Contents, ProjectSettings, UidIndex};
use super::tree::{ROOT, Tree};
use crate::diagnostic::Result;
use crate::files::{self, Files, has_extension};
use crate::import::ListedLevel;

/// With no player in it, a scene needs this much ground. A platform or a crate has less.
const FEWEST_CELLS: usize = 20;
const FEWEST_BODIES: usize = 4;

pub(super) fn list(files: &dyn Files, path: &Path) -> Result<Vec<ListedLevel>> {
    if !has_extension(path, &["godot"]) {
        return Ok(holds_a_level(files, path)?.then(|| ListedLevel::of(path)).into_iter().collect());
    }
    let settings = ProjectSettings::read(files, path);
    let settings = Result::as_ref(&settings).map_err(Clone::clone)?;
    let root = path.parent().unwrap_or(Path::new(""));
    let contents = Contents::of(files, root);
    let scenes =
        contents.with_extension(&["tscn"]).filter(|scene| !project::is_set_aside(files, root, scene));
    // One that cannot be read may well be a level, and opening it says what is wrong.
    let levels = scenes.filter(|scene| holds_a_level(files, scene).unwrap_or(true));
    let mut levels: Vec<_> = levels
        .map(|scene| ListedLevel {
            name: files::relative_to(scene, &root.join(".")),
            ..ListedLevel::of(scene)
        })
        .collect();
    let main_scene = settings.text("application/run/main_scene").and_then(|written| {
        match written.strip_prefix("res://") {
            Some(below_the_root) => Some(root.join(below_the_root)),
            None => UidIndex::of(files, root).0.get(written).cloned(),
        }
    });
    levels.sort_by(|a, b| files::natural_order(&a.name, &b.name));
    levels.sort_by_key(|level| Some(&level.address.file) != main_scene.as_ref());
    Ok(levels)
}

fn holds_a_level(files: &dyn Files, path: &Path) -> Result<bool> {
    let mut loader = Loader::new(files, path)?;
    let tree = Tree::of(&mut loader)?;
    Ok(is_a_level(&mut loader, &tree))
}

pub(super) fn is_a_level(loader: &mut Loader<'_>, tree: &Tree) -> bool {
    let player = likeliest(loader, tree, ROOT).map(|(node, _)| node);
    if player == Some(ROOT) {
        return false;
    }
    let mut cells = 0;
    for node in tree.nodes.iter().filter(|node| node.has_tiles()) {
        match colliding_cells(loader, node) {
            Ok(count) => cells += count,
            Err(_) => return true,
        }
    }
    let is_ground = |node: &&SceneNode| node.is_a_body() && !node.is_a_free_body();
    let shapes_of = |node: &SceneNode| {
        node.children.iter().filter(|child| tree.nodes[**child].type_name.starts_with("Collision")).count()
    };
    let shapes: usize = tree.nodes.iter().filter(is_ground).map(shapes_of).sum();
    match player {
        Some(_) => cells + shapes > 0,
        None => {
            !tree.nodes[ROOT].can_collide()
                && !super::poses::is_a_control(&tree.nodes[ROOT])
                && (cells >= FEWEST_CELLS || shapes >= FEWEST_BODIES)
        }
    }
}

/// At most: those of layers whose `TileSet` has any physics.
fn colliding_cells(loader: &mut Loader<'_>, node: &SceneNode) -> Result<usize> {
    let count = layers_of(node)?.iter().filter(|layer| layer.collides).map(|layer| layer.cells.len()).sum();
    let Some(stored) = node.record.get("tile_set").filter(|_| count > 0) else { return Ok(0) };
    let has_physics = !loader.resource(stored)?.record.starting_with("physics_layer_").is_empty();
    Ok(if has_physics { count } else { 0 })
}
