//! Which node is the player, in the level or else in the project.

use std::path::{Path, PathBuf};

use glam::Vec2;

use super::clues::{likeliest, names_the_player, spawn_marker};
use super::level_scenes::is_a_level;
use super::loader::Loader;
use super::poses::poses_of;
use super::project::{self, Contents};
use super::tree::{ROOT, Tree};
use crate::diagnostic::Result;
use crate::files::{Files, remembered};

#[derive(Clone, Copy)]
pub(super) struct PlayerNode {
    pub node: usize,
    /// Otherwise it was brought in from the project for its body alone, and the level does not say where it starts.
    pub is_placed: bool,
}

/// A player from the project is added to the tree.
pub(super) fn find_or_add(loader: &mut Loader<'_>, tree: &mut Tree) -> Result<Option<PlayerNode>> {
    if let Some((node, _)) = likeliest(loader, tree, ROOT) {
        return Ok(Some(PlayerNode { node, is_placed: true }));
    }
    let Some(path) =
        loader.is_root_known.then(|| scene_in_the_project(loader.intake.files, &loader.root)).flatten()
    else {
        return Ok(None);
    };
    let marker = spawn_marker(tree);
    let poses = poses_of(loader, tree)?;
    let added = loader.text_file(&path).and_then(|scene| tree.add_instance(loader, &scene, ROOT, Vec2::ZERO));
    let Some(added) = loader.tolerate(added, "the player is left out")? else { return Ok(None) };
    if let Some(marker) = marker {
        let in_the_root =
            poses[ROOT].world_from_node.inverse().transform_point2(poses[marker].world_from_node.translation);
        let own_position = tree.nodes[added].record.vec2("position", Vec2::ZERO).unwrap_or_default();
        tree.nodes[added].placement =
            if in_the_root.is_finite() { in_the_root - own_position } else { Vec2::ZERO };
    }
    Ok(likeliest(loader, tree, added).map(|(node, _)| PlayerNode { node, is_placed: marker.is_some() }))
}

struct PlayerScene(Option<PathBuf>);

fn scene_in_the_project(files: &dyn Files, root: &Path) -> Option<PathBuf> {
    let search = || {
        let contents = Contents::of(files, root);
        let scenes =
            contents.with_extension(&["tscn"]).filter(|path| !project::is_set_aside(files, root, path));
        let (named, others): (Vec<_>, Vec<_>) = scenes
            .partition(|path| names_the_player(&path.file_stem().unwrap_or_default().to_string_lossy()));
        let has_a_character = |path: &&PathBuf| {
            files.read_text(path, &mut Vec::new()).is_ok_and(|text| text.contains("type=\"CharacterBody2D\""))
        };
        best_of(files, named).or_else(|| best_of(files, others.into_iter().filter(has_a_character).collect()))
    };
    remembered(files, root, || PlayerScene(search())).0.clone()
}

fn best_of(files: &dyn Files, scenes: Vec<&PathBuf>) -> Option<PathBuf> {
    let evidence_in = |path: &Path| {
        let mut loader = Loader::new(files, path).ok()?;
        let tree = Tree::of(&mut loader).ok()?;
        let (node, evidence) = likeliest(&mut loader, &tree, ROOT)?;
        // A menu may show the player too, but not at its root or just below.
        let is_all_of_it =
            node == ROOT || (tree.nodes[node].parent == Some(ROOT) && tree.nodes[node].scenes.is_empty());
        (is_all_of_it && !is_a_level(&mut loader, &tree)).then_some(evidence)
    };
    let best = scenes
        .into_iter()
        .filter_map(|path| Some((std::cmp::Reverse(evidence_in(path)?), path.file_name()?.len(), path)))
        .min();
    best.map(|(.., path)| path.clone())
}
