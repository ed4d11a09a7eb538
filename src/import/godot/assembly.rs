//! A scene's nodes, gathered into the layers of a map in the order that Godot draws them.

use super::mistakes::SetUp;
use glam::{Affine2, IVec2, Vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

use super::atlases::Atlases;
use super::devices;
use super::facts::Blocking;
use super::loader::Loader;
use super::pictures::{label_of, picture_of};
use super::player::PlayerNode;
use super::poses::Pose;
use super::shapes::parts_of;
use super::things::{self, DraftObject};
use super::tile_layers::TileReader;
use super::travels::travels_of;
use super::tree::{ROOT, Tree};
use crate::diagnostic::{Code, Result, Severity};
use crate::geom::Aabb;
use crate::import::limits;
use crate::map::Travel;
use crate::map::{Citation, Content, Layer, Map, Marking, Object, Picture, TileArt};

/// How far a world boundary reaches past the rest of the level.
const BOUNDARY_CELLS: f32 = 16.0;
const MOST_REPEATS: i32 = 64;

enum Drawn {
    Tiles(Layer),
    Text(Object),
    Object(DraftObject),
}

struct DrawnNode {
    node: usize,
    z_index: i32,
    drawn: Drawn,
}

pub(super) struct Assembly<'a> {
    tree: &'a Tree,
    poses: &'a [Pose],
    player: Option<PlayerNode>,
    tiles: TileReader,
    /// By node.
    travels: Vec<Option<Arc<Travel>>>,
    /// From the player's origin to the middle of its feet.
    to_the_feet: Vec2,
    drawn: Vec<DrawnNode>,
    /// For each node, the object that its picture belongs to.
    owners: Vec<Option<usize>>,
    parents_of_bodies: BTreeSet<usize>,
    white: Option<TileArt>,
    points_read: usize,
}

impl<'a> Assembly<'a> {
    pub(super) fn of(
        loader: &mut Loader<'_>,
        tree: &'a Tree,
        poses: &'a [Pose],
        player: Option<PlayerNode>,
    ) -> Result<Self> {
        // With no player to say otherwise, every layer blocks.
        let player_mask =
            player.map_or(Ok(u32::MAX), |player| tree.nodes[player.node].record.whole("collision_mask", 1));
        let player_mask = loader.tolerate(player_mask, "the default is used")?.unwrap_or(1);
        let tiles = TileReader { atlases: Atlases::default(), player_mask, cells_read: 0 };
        let player_parts = player.map(|player| parts_of(loader, tree, poses, player.node)).transpose()?;
        let player_box = player_parts.and_then(|parts| super::parameters::bounds_of(&parts));
        let mut assembly = Self {
            travels: travels_of(&mut SetUp {
                loader,
                tree,
                poses,
                player: player.map(|player| player.node),
            })?,
            to_the_feet: player_box.unwrap_or_default().bottom_center(),
            tree,
            poses,
            player,
            tiles,
            drawn: Vec::new(),
            owners: vec![None; tree.nodes.len()],
            parents_of_bodies: tree
                .nodes
                .iter()
                .filter(|node| node.is_a_body())
                .filter_map(|node| node.parent)
                .collect(),
            white: None,
            points_read: 0,
        };
        for node in tree.family(ROOT) {
            assembly.add(loader, node)?;
        }
        let blockers: Vec<(usize, Vec2)> = assembly
            .objects()
            .filter(|(_, draft)| draft.blocking == Blocking::Yes)
            .map(|(node, draft)| (node, draft.object.position))
            .collect();
        things::warn_of_scripted_sizes(loader, tree, &blockers);
        Ok(assembly)
    }

    fn objects(&self) -> impl Iterator<Item = (usize, &DraftObject)> {
        self.drawn.iter().filter_map(|drawn| match &drawn.drawn {
            Drawn::Object(draft) => Some((drawn.node, draft)),
            _ => None,
        })
    }

    fn tile_layers(&self) -> impl Iterator<Item = &Layer> {
        self.drawn.iter().filter_map(|drawn| match &drawn.drawn {
            Drawn::Tiles(layer) => Some(layer),
            _ => None,
        })
    }

    pub(super) fn one_way_margins(&self) -> Vec<(f32, Citation)> {
        const KEY: &str = "one_way_collision_margin";
        let blockers = self.objects().filter(|(_, draft)| draft.blocking == Blocking::Yes);
        let parts = blockers.flat_map(|(_, draft)| &draft.parts).filter(|part| part.one_way.is_some());
        let of_bodies =
            parts.map(|part| (part.holder.number(KEY, 1.0).unwrap_or(1.0), part.holder.citation(KEY)));
        of_bodies.chain(self.tiles.atlases.one_way_margins.iter().cloned()).collect()
    }

    fn add(&mut self, loader: &mut Loader<'_>, index: usize) -> Result<()> {
        let node = &self.tree.nodes[index];
        let pose = &self.poses[index];
        let player = self.player.filter(|player| self.tree.lineage(index).any(|above| above == player.node));
        self.owners[index] = node.parent.and_then(|parent| self.owners[parent]);
        if player.is_some_and(|player| !player.is_placed) {
            return Ok(());
        }
        // The player's own areas and bodies go where it goes, and are no part of the level.
        if node.can_collide() && player.is_none_or(|player| player.node == index) {
            self.add_collider(loader, index, player.is_some())?;
        } else if node.has_tiles() {
            let layers = self.tiles.layers(loader, self.tree, index, pose);
            if let Some(fault) = layers.as_ref().err().filter(|fault| fault.kind == Code::NotOrthogonal) {
                return Err(fault.clone());
            }
            for (z_index, layer) in loader.tolerate(layers, "its tiles are left out")?.unwrap_or_default() {
                let layer = Layer { travel: self.travels[index].clone(), ..layer };
                self.drawn.push(DrawnNode { node: index, z_index, drawn: Drawn::Tiles(layer) });
            }
        } else if pose.is_visible
            && !pose.is_interface
            && let Err(fault) = self.add_art(loader, index, player.is_some())
        {
            let code = if fault.kind == Code::MissingFile { Code::MissingImage } else { Code::BadValue };
            let warning = fault.recoded(code).with_severity(Severity::Warning);
            loader.intake.warn(warning.with_consequence("the picture is left out"));
        }
        Ok(())
    }

    fn add_collider(&mut self, loader: &mut Loader<'_>, index: usize, is_the_player: bool) -> Result<()> {
        let pose = &self.poses[index];
        let mut draft = DraftObject::at(self.tree, index, pose.world_from_node.translation);
        draft.parts = parts_of(loader, self.tree, self.poses, index)?;
        self.points_read += draft.parts.iter().map(|part| part.outline.point_count()).sum::<usize>();
        if self.points_read > limits::VALUES {
            return Err(self.tree.nodes[index].record.finding(
                Code::OverLimit,
                format!("the scene's shapes have more than {} points in all", limits::VALUES),
            ));
        }
        if is_the_player {
            things::as_player(&mut draft.object.properties);
            // It plays as the box around all of its shapes, a ray among them.
            let around =
                if draft.parts.len() > 1 { super::parameters::bounds_of(&draft.parts) } else { None };
            draft.parts.truncate(1);
            if let Some((part, around)) = draft.parts.first_mut().zip(around) {
                part.outline = super::shapes::Outline::Bounded(crate::geom::Shape::Rect(around));
            }
        } else {
            let is_in_play =
                self.tree.is_in_play_beside(index, self.player.map_or(index, |player| player.node));
            let described =
                draft.describe(loader, self.tree, index, if is_in_play { self.tiles.player_mask } else { 0 });
            loader.tolerate(described, "the node does not collide")?;
            draft.object.properties.extend(devices::properties_of(
                loader,
                self.tree,
                self.poses,
                index,
                self.to_the_feet,
            ));
            draft.travel = self.travel_of_a_collider(index);
        }
        self.owners[index] = Some(self.drawn.len());
        self.drawn.push(DrawnNode { node: index, z_index: pose.z_index, drawn: Drawn::Object(draft) });
        Ok(())
    }

    /// A scene may move a body's one shape, and leave the body where it is.
    fn travel_of_a_collider(&self, index: usize) -> Option<Arc<Travel>> {
        let children = self.tree.nodes[index].children.iter();
        let shapes: Vec<&usize> =
            children.filter(|child| self.tree.nodes[**child].type_name.starts_with("Collision")).collect();
        match shapes[..] {
            [only] => self.travels[*only].clone(),
            _ => self.travels[index].clone(),
        }
    }

    fn add_art(&mut self, loader: &mut Loader<'_>, index: usize, is_of_the_player: bool) -> Result<()> {
        let node = &self.tree.nodes[index];
        let pose = &self.poses[index];
        if let Some(text) = label_of(node, pose)?
            && !is_of_the_player
        {
            self.drawn.push(DrawnNode { node: index, z_index: pose.z_index, drawn: Drawn::Text(text) });
        }
        let Some(picture) = picture_of(loader, node, pose, &mut self.white)? else { return Ok(()) };
        if pose.parallax == Vec2::ONE
            && let Some(owner) = self.owners[index]
            && let Drawn::Object(owner) = &mut self.drawn[owner].drawn
        {
            owner.pictures.push(picture);
        } else {
            let parent_of_a_body = node.parent.filter(|parent| self.parents_of_bodies.contains(parent));
            let travel = parent_of_a_body.and_then(|parent| self.travels[parent].clone());
            let draft = DraftObject {
                pictures: vec![picture],
                travel,
                ..DraftObject::at(self.tree, index, pose.world_from_node.translation)
            };
            self.drawn.push(DrawnNode { node: index, z_index: pose.z_index, drawn: Drawn::Object(draft) });
        }
        Ok(())
    }

    pub(super) fn into_map(mut self) -> Map {
        let mut map = Map {
            tile_size: self.main_tile_size(),
            marking: Marking::Physics,
            engine_preset: Some("godot"),
            ..Map::default()
        };
        map.cover(self.extent());
        let reach = map.bounds().grown(BOUNDARY_CELLS * map.cell_size().max_element());
        self.drawn.sort_by_key(|drawn| drawn.z_index);
        for DrawnNode { node, drawn, .. } in std::mem::take(&mut self.drawn) {
            let pose = &self.poses[node];
            let object = match drawn {
                Drawn::Tiles(layer) => {
                    map.layers.push(layer);
                    continue;
                }
                Drawn::Text(text) => text,
                Drawn::Object(mut draft) => {
                    draft.pictures = draft
                        .pictures
                        .iter()
                        .flat_map(|picture| repeated(picture, pose.repeat, map.bounds()))
                        .collect();
                    draft.finished(reach)
                }
            };
            let name = self.layer_name_for(node);
            match map.layers.last_mut() {
                Some(Layer {
                    name: last_name,
                    parallax,
                    travel,
                    content: Content::Objects { objects, .. },
                    ..
                }) if last_name == name && travel.is_none() && *parallax == pose.parallax => {
                    objects.push(object)
                }
                _ => map.layers.push(Layer {
                    parallax: pose.parallax,
                    ..Layer::new(name, map.cell_size(), Content::of_objects(vec![object]))
                }),
            }
        }
        map.tilesets = self.tiles.atlases.numbering.tilesets;
        map
    }

    /// The nearest node above that only holds others, as `Coins` does.
    fn layer_name_for(&self, node: usize) -> &str {
        let holds_others = |above: &usize| {
            let above = &self.tree.nodes[*above];
            above.children.len() > 1 && above.scenes.is_empty() && !above.can_collide() && !above.has_tiles()
        };
        let holder = self.tree.lineage(node).skip(1).filter(holds_others).last();
        &self.tree.nodes[holder.unwrap_or(ROOT)].name
    }

    /// That of the layer with the most cells that collide.
    fn main_tile_size(&self) -> IVec2 {
        let tilesets = Map { tilesets: self.tiles.atlases.numbering.tilesets.clone(), ..Map::default() };
        let weight = |layer: &&Layer| {
            let census = layer.tiles().map(crate::map::census).unwrap_or_default();
            let has_shapes = |packed| {
                tilesets
                    .resolve(packed)
                    .and_then(|tile| tilesets.tile_data(tile))
                    .is_some_and(|data| !data.shapes.is_empty())
            };
            (
                census
                    .iter()
                    .filter(|(packed, _)| has_shapes(**packed))
                    .map(|(_, count)| count)
                    .sum::<usize>(),
                census.len(),
            )
        };
        let size = self.tile_layers().max_by_key(weight).map_or(Vec2::splat(16.0), |layer| layer.cell_size);
        size.round().as_ivec2().clamp(IVec2::ONE, IVec2::splat(limits::TILE_SIDE as i32))
    }

    /// Around the tiles and the shapes. Pictures count only where there is nothing else, since a sky can be vast.
    fn extent(&self) -> Aabb {
        let union = |a: Aabb, b: Aabb| a.union(&b);
        let in_play = self.tile_layers().filter(|layer| layer.parallax == Vec2::ONE);
        let of_tiles = in_play.flat_map(|layer| {
            let cells = layer.tiles().map(|grid| grid.bounds()).filter(|cells| cells.area() > 0);
            let turned = layer.objects().iter().map(|object| object.shape().bounds());
            cells.map(|cells| cells.in_pixels(layer.offset, layer.cell_size)).into_iter().chain(turned)
        });
        let of_shapes = self.objects().filter_map(|(_, draft)| draft.extent());
        let of_pictures =
            || self.objects().flat_map(|(_, draft)| &draft.pictures).map(Picture::bounds).reduce(union);
        let extent = of_tiles.chain(of_shapes).reduce(union).or_else(of_pictures).unwrap_or_default();
        let boundaries = self.objects().flat_map(|(_, draft)| draft.boundaries_near(extent.center()));
        let extent = boundaries.map(|point| Aabb::new(point, point)).fold(extent, union);
        let farthest = Vec2::splat(limits::COORDINATE as f32);
        Aabb::new(extent.min.clamp(-farthest, farthest), extent.max.clamp(-farthest, farthest))
    }
}

/// Enough copies of a backdrop to cover the level.
fn repeated(picture: &Picture, period: Vec2, level: Aabb) -> impl Iterator<Item = Picture> {
    let repeats = period.cmpge(Vec2::ONE);
    let copies_to = |edge: Vec2| {
        Vec2::select(repeats, (edge - picture.bounds().min) / period, Vec2::ZERO).floor().as_ivec2()
    };
    let most = IVec2::splat(MOST_REPEATS / if repeats.all() { 8 } else { 1 });
    let first = copies_to(level.min.min(Vec2::ZERO)).clamp(-most, IVec2::ZERO);
    let last = copies_to(level.max).clamp(IVec2::ZERO, most);
    let copies = (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
    copies.map(move |copy| Picture {
        object_from_picture: Affine2::from_translation(copy.as_vec2() * period) * picture.object_from_picture,
        ..*picture
    })
}
