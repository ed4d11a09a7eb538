//! A scene's nodes, with every scene within it expanded.

use super::node::SceneNode;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;
use tscn::SectionKind;

use super::cells::layers_of;
use super::loader::Loader;
use super::record::StoredValue;
use super::text::{TextFile, as_text, items_of};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::import::limits;

pub(super) const ROOT: usize = 0;
const PROCESS_MODE_DISABLED: u32 = 4;

/// A parent comes before its children.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<SceneNode>,
    children_by_name: FxHashMap<(usize, String), usize>,
    open_scenes: Vec<PathBuf>,
    /// Of all kinds, since one that only edits a node is work too.
    headings: usize,
}

impl Tree {
    pub(super) fn of(loader: &mut Loader<'_>) -> Result<Self> {
        let scene = loader.scene.clone();
        if scene.sections[0].kind != SectionKind::GdScene {
            let message = "this is a Godot resource, not a scene; open a scene that uses it";
            return Err(Diagnostic::new(Code::WrongFileKind, message).in_file(&scene.path));
        }
        let mut tree = Self { nodes: vec![SceneNode::default()], ..Self::default() };
        tree.expand(loader, &scene, ROOT)?;
        tree.add_scene_tiles(loader)?;
        Ok(tree)
    }

    /// Gives the new node.
    pub(super) fn add_instance(
        &mut self,
        loader: &mut Loader<'_>,
        scene: &Arc<TextFile>,
        parent: usize,
        placement: Vec2,
    ) -> Result<usize> {
        let node = self.add_node(parent, String::new()).map_err(|error| error.in_file(&loader.scene.path))?;
        self.nodes[node].placement = placement;
        self.expand(loader, scene, node)?;
        Ok(node)
    }

    /// From the root, as the editor shows it.
    pub(super) fn path_of(&self, node: usize) -> String {
        let mut names: Vec<&str> = self
            .lineage(node)
            .filter(|at| *at != ROOT || node == ROOT)
            .map(|at| self.nodes[at].name.as_str())
            .collect();
        names.reverse();
        names.join("/")
    }

    /// The node, and then each one above it.
    pub(super) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |at| self.nodes[*at].parent)
    }

    /// The node and all below it, in the order that they are drawn.
    pub(super) fn family(&self, node: usize) -> Vec<usize> {
        let mut order = Vec::new();
        let mut waiting = vec![node];
        while let Some(next) = waiting.pop() {
            order.push(next);
            waiting.extend(self.nodes[next].children.iter().rev());
        }
        order
    }

    pub(super) fn follow(&self, from: usize, path: &str) -> Option<usize> {
        path.split('/').try_fold(from, |at, step| match step {
            "" | "." => Some(at),
            ".." => self.nodes[at].parent,
            name => self.children_by_name.get(&(at, name.to_owned())).copied(),
        })
    }

    fn add_node(&mut self, parent: usize, name: String) -> Result<usize> {
        let depth = self.nodes[parent].depth + 1;
        if depth > limits::NESTING {
            return Err(Diagnostic::new(
                Code::OverLimit,
                format!("nodes are nested more than {} deep", limits::NESTING),
            ));
        }
        let node = self.nodes.len();
        self.children_by_name.entry((parent, name.clone())).or_insert(node);
        self.nodes[parent].children.push(node);
        self.nodes.push(SceneNode { name, parent: Some(parent), depth, ..SceneNode::default() });
        Ok(node)
    }

    /// Makes `root` the root of this scene, and adds the rest of it below.
    fn expand(&mut self, loader: &mut Loader<'_>, scene: &Arc<TextFile>, root: usize) -> Result<()> {
        let mut headings =
            scene.sections.iter().enumerate().filter(|(_, section)| section.kind == SectionKind::Node);
        let (first, section) = headings.next().ok_or_else(|| {
            scene.finding(Code::BadField, 1, "the scene has no node, so it may be cut short")
        })?;
        if self.nodes[root].name.is_empty() {
            section.text("name").unwrap_or_default().clone_into(&mut self.nodes[root].name);
        }
        self.open_scenes.push(scene.path.clone());
        let outcome = self
            .apply(loader, scene, first, root)
            .and_then(|()| headings.try_for_each(|(index, _)| self.add_heading(loader, scene, index, root)));
        self.open_scenes.pop();
        self.connect(scene, root);
        self.nodes[root]
            .scenes
            .push(scene.path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        outcome
    }

    fn connect(&mut self, scene: &TextFile, root: usize) {
        let connections = scene.sections.iter().filter(|section| section.kind == SectionKind::Connection);
        for section in connections.filter(|section| section.text("signal") == Some("body_entered")) {
            let [from, to] = ["from", "to"].map(|end| self.follow(root, section.text(end)?));
            if let Some((from, to)) = from.zip(to) {
                self.nodes[from].listeners.push((to, section.text("method").unwrap_or_default().to_owned()));
            }
        }
    }

    /// Whether it is in the physics of the world that this other node is in.
    pub(super) fn is_in_play_beside(&self, node: usize, other: usize) -> bool {
        let world_of = |node| self.lineage(node).find(|above| self.nodes[*above].type_name == "SubViewport");
        let mode_of = |node: usize, key| self.nodes[node].record.whole(key, 0).unwrap_or(0);
        let process_mode =
            self.lineage(node).map(|above| mode_of(above, "process_mode")).find(|mode| *mode != 0);
        let is_removed = process_mode == Some(PROCESS_MODE_DISABLED) && mode_of(node, "disable_mode") == 0;
        world_of(node) == world_of(other) && !is_removed
    }

    fn add_heading(
        &mut self,
        loader: &mut Loader<'_>,
        scene: &Arc<TextFile>,
        index: usize,
        root: usize,
    ) -> Result<()> {
        let section = &scene.sections[index];
        let fault = |message: &str| scene.finding(Code::BadField, section.line, message);
        let name = section.text("name").ok_or_else(|| fault("the node has no `name`"))?;
        let parent_path = section
            .text("parent")
            .ok_or_else(|| fault("the node has no `parent`, and a scene has only one root"))?;
        let is_new =
            ["type", "instance", "instance_placeholder"].iter().any(|key| section.attribute(key).is_some());
        let parent = self.follow(root, parent_path);
        let node = match parent {
            Some(parent) if is_new => Some(
                self.add_node(parent, name.to_owned())
                    .map_err(|error| scene.finding(error.kind, section.line, error.message))?,
            ),
            Some(parent) => self.follow(parent, name),
            None => None,
        };
        let Some(node) = node else {
            let message = format!(
                "there is no node {} any more, so this is left out",
                quoted(&if parent.is_some() {
                    format!("{parent_path}/{name}")
                } else {
                    parent_path.to_owned()
                })
            );
            loader.intake.warn(scene.finding(Code::LostNode, section.line, message));
            return Ok(());
        };
        self.apply(loader, scene, index, node)
    }

    fn apply(
        &mut self,
        loader: &mut Loader<'_>,
        scene: &Arc<TextFile>,
        index: usize,
        node: usize,
    ) -> Result<()> {
        let section = &scene.sections[index];
        self.headings += 1;
        if self.headings > limits::NODES {
            let message = format!("with the scenes within it, it has more than {} nodes", limits::NODES);
            return Err(Diagnostic::new(Code::OverLimit, message).in_file(&loader.scene.path));
        }
        if let Some(value) = section.attribute("instance") {
            let stored = StoredValue { file: scene, key: "instance", value, line: section.line };
            let expanded =
                self.scene_named_by(loader, stored).and_then(|inner| self.expand(loader, &inner, node));
            self.nodes[node].is_lost |= loader.tolerate(expanded, "what it holds is left out")?.is_none();
        }
        let node = &mut self.nodes[node];
        if let Some(type_name) = section.text("type") {
            type_name.clone_into(&mut node.type_name);
        }
        let groups = section.attribute("groups").map(items_of).unwrap_or_default();
        node.groups.extend(groups.iter().filter_map(as_text).map(str::to_owned));
        node.record.lay_over(scene, index);
        Ok(())
    }

    fn scene_named_by(&self, loader: &mut Loader<'_>, stored: StoredValue<'_>) -> Result<Arc<TextFile>> {
        let target = loader.target(stored)?.ok_or_else(|| stored.expected("an ExtResource"))?;
        let scene = loader.text_file_at(&target)?;
        if let Some(first) = self.open_scenes.iter().position(|open| *open == scene.path) {
            let names = self.open_scenes[first..]
                .iter()
                .chain([&scene.path])
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy());
            let message = format!("the scene contains itself: {}", names.collect::<Vec<_>>().join(" → "));
            return Err(stored.finding(Code::SceneCycle, message));
        }
        if self.open_scenes.len() == limits::NESTING {
            return Err(stored
                .finding(Code::OverLimit, format!("scenes are nested more than {} deep", limits::NESTING)));
        }
        Ok(scene)
    }

    /// A scene tile may have tiles of its own, so the nodes that are added are looked at too.
    fn add_scene_tiles(&mut self, loader: &mut Loader<'_>) -> Result<()> {
        let mut node = 0;
        while node < self.nodes.len() {
            if self.nodes[node].has_tiles() {
                let added = self.add_scene_tiles_of(loader, node);
                // Any other fault is told when the tiles themselves are read.
                if let Some(fault) =
                    added.err().filter(|fault| matches!(fault.kind, Code::OverLimit | Code::SceneCycle))
                {
                    return Err(fault);
                }
            }
            node += 1;
        }
        Ok(())
    }

    fn add_scene_tiles_of(&mut self, loader: &mut Loader<'_>, node: usize) -> Result<()> {
        let record = self.nodes[node].record.clone();
        let Some(stored) = record.get("tile_set") else { return Ok(()) };
        let tile_set = loader.resource(stored)?.record;
        let mut collections = FxHashMap::default();
        for stored in tile_set.starting_with("sources/") {
            let source = loader
                .resource(stored)
                .ok()
                .filter(|source| source.type_name == "TileSetScenesCollectionSource");
            collections.extend(stored.key["sources/".len()..].parse::<u16>().ok().zip(source));
        }
        if collections.is_empty() {
            return Ok(());
        }
        let tile_size = tile_set.vec2("tile_size", Vec2::splat(16.0))?;
        for cell in layers_of(&self.nodes[node])?
            .into_iter()
            .filter(|layer| layer.is_enabled)
            .flat_map(|layer| layer.cells)
        {
            let key = format!("scenes/{}/scene", cell.alternative);
            let Some(stored) = collections.get(&cell.source).and_then(|source| source.record.get(&key))
            else {
                continue;
            };
            let center = (cell.at.as_vec2() + 0.5) * tile_size;
            let added = self
                .scene_named_by(loader, stored)
                .and_then(|scene| self.add_instance(loader, &scene, node, center));
            if let Some(added) = loader.tolerate(added, "its tiles are left out")? {
                self.nodes[added].name += &format!(" ({}, {})", cell.at.x, cell.at.y);
            }
        }
        Ok(())
    }
}
