//! Which of a project's scenes are levels.

use std::path::Path;

use super::cells::layers_of;
use super::clues::{likeliest, spawn_marker};
use super::facts::squashed;
use super::loader::Loader;
use super::node::SceneNode;
use super::poses::is_a_control;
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
    Result::as_ref(&settings).map_err(Clone::clone)?;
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
    let main_scene = main_scene_of(files, path);
    levels.sort_by(|a, b| files::natural_order(&a.name, &b.name));
    levels.sort_by_key(|level| Some(&level.address.file) != main_scene.as_ref());
    Ok(levels)
}

/// `None` unless `path` is a project's own file, and names one.
pub(crate) fn main_scene_of(files: &dyn Files, path: &Path) -> Option<std::path::PathBuf> {
    if !path.ends_with(project::FILE_NAME) {
        return None;
    }
    let root = path.parent()?;
    let settings = ProjectSettings::read(files, path);
    let written = Result::as_ref(&settings).ok()?.text("application/run/main_scene")?;
    match written.strip_prefix("res://") {
        Some(below_the_root) => Some(root.join(below_the_root)),
        None => UidIndex::of(files, root).0.get(written).cloned(),
    }
}

fn holds_a_level(files: &dyn Files, path: &Path) -> Result<bool> {
    let mut loader = Loader::new(files, path)?;
    let tree = Tree::of(&mut loader)?;
    Ok(is_a_level(&mut loader, &tree) || has_lost_its_ground(&mut loader, &tree))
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
                && !is_a_control(&tree.nodes[ROOT])
                && (cells >= FEWEST_CELLS || shapes >= FEWEST_BODIES)
        }
    }
}

/// Whether a scene with too little ground shows other signs of being a level. It is then listed, so that it fails a check.
fn has_lost_its_ground(loader: &mut Loader<'_>, tree: &Tree) -> bool {
    let root = &tree.nodes[ROOT];
    let player = likeliest(loader, tree, ROOT).map(|(node, _)| node);
    let is_flat = !tree.nodes.iter().any(|node| node.type_name.ends_with("3D"));
    if player == Some(ROOT)
        || root.can_collide()
        || is_a_control(root)
        || root.type_name == "CanvasLayer"
        || !is_flat
    {
        return false;
    }
    // What could not be read may have been anything, the ground included.
    let is_of_the_player = |node: usize| tree.lineage(node).any(|above| Some(above) == player);
    let is_lost = |node: usize| tree.nodes[node].is_lost && !is_of_the_player(node);
    if (0..tree.nodes.len()).any(is_lost) {
        return true;
    }
    let layers = tree.nodes.iter().filter(|node| node.has_tiles()).flat_map(layers_of).flatten();
    let cells: usize = layers.map(|layer| layer.cells.len()).sum();
    let is_named_as_one = is_named_as_a_level(loader);
    match player {
        Some(_) => {
            cells > 0 || is_named_as_one || tree.nodes.iter().any(|node| node.type_name == "StaticBody2D")
        }
        None => cells >= FEWEST_CELLS && (is_named_as_one || spawn_marker(tree).is_some()),
    }
}

/// As `level_2.tscn` and `levels/cave.tscn` are. A `base_level.tscn` is only what those inherit from.
fn is_named_as_a_level(loader: &Loader<'_>) -> bool {
    let path = files::absolute(&loader.scene.path).with_extension("");
    let mut names = path.iter().rev().map(|part| squashed(&part.to_string_lossy()));
    let own = names.next().unwrap_or_default();
    let folder = names.next().unwrap_or_default();
    let is_a_template = own.contains("base") || own.contains("template");
    let is_numbered = path.to_string_lossy().ends_with(|c: char| c.is_ascii_digit());
    !is_a_template && (folder == "levels" || (own == "level" && is_numbered))
}

/// At most: those of layers whose `TileSet` has any physics.
fn colliding_cells(loader: &mut Loader<'_>, node: &SceneNode) -> Result<usize> {
    let count = layers_of(node)?.iter().filter(|layer| layer.collides).map(|layer| layer.cells.len()).sum();
    if count == 0 {
        return Ok(0);
    }
    let Some(stored) = node.record.get("tile_set") else { return Ok(0) };
    let has_physics = !loader.resource(stored)?.record.starting_with("physics_layer_").is_empty();
    Ok(if has_physics { count } else { 0 })
}
