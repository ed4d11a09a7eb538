//! Where each pane is docked.

use std::collections::BTreeSet;

use egui::{Id, Vec2};
use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};

use crate::ui::pane::Pane;

/// In points. With these, the map has over half of a 1280×800 window.
const SIDE_WIDTH: f32 = 314.0;
const TIMELINE_HEIGHT: f32 = 242.0;
/// However small the window gets, the map keeps this share of it each way.
const LEAST_MAP_SHARE: f32 = 0.5;
const ENLARGED_SHARE: f32 = 0.68;

#[derive(Default)]
pub(in crate::ui) struct DockLayout {
    /// `None` until the room that it has is known.
    tree: Option<Tree<Pane>>,
    size: Option<Vec2>,
    /// As it was before the timeline was enlarged.
    usual: Option<Tree<Pane>>,
}

impl DockLayout {
    /// One that cannot be read, or that lacks a pane, gives way to the usual one.
    pub(in crate::ui) fn restored(stored: &serde_json::Value) -> Self {
        let is_whole = |tree: &Tree<Pane>| {
            let is_docked = |pane: Pane| lineage(tree, pane).last().is_some_and(|top| tree.is_root(*top));
            Pane::panels().chain([Pane::Map]).all(is_docked)
        };
        Self { tree: serde_json::from_value(stored.clone()).ok().filter(is_whole), ..Self::default() }
    }

    pub(in crate::ui) fn stored(&self) -> serde_json::Value {
        serde_json::to_value(self.usual.as_ref().or(self.tree.as_ref())).unwrap_or_default()
    }

    /// A window that is resized gives the change to the map, as an editor's does.
    pub(super) fn fitted_to(&mut self, size: Vec2) -> &mut Tree<Pane> {
        let tree = self.tree.get_or_insert_with(|| usual_tree(size));
        if let Some(old) = self.size.replace(size).filter(|old| *old != size) {
            resize_around(tree, Pane::Map, |direction, own_px, all_px| {
                let gain_px = along(direction, size - old);
                (own_px + gain_px).max(LEAST_MAP_SHARE * (all_px + gain_px)) / (all_px + gain_px)
            });
        }
        tree
    }

    /// A pane that is dropped as a new column takes its room from the map, and not from the other panes.
    pub(super) fn make_room_after_a_drop(&mut self) {
        if let (Some(tree), Some(size)) = (&mut self.tree, self.size)
            && let Some(root) = tree.root()
        {
            share_out_the_width(tree, root, size.x);
        }
    }

    pub(in crate::ui) fn reveal(&mut self, pane: Pane) {
        let Some(tree) = &mut self.tree else { return };
        for tile in lineage(tree, pane) {
            tree.set_visible(tile, true);
        }
        tree.make_active(|_, tile| *tile == Tile::Pane(pane));
    }

    pub(in crate::ui) fn enlarge_the_timeline(&mut self, is_enlarged: bool) {
        let Some(tree) = &mut self.tree else { return };
        if is_enlarged && self.usual.is_none() {
            self.usual = Some(tree.clone());
            resize_around(tree, Pane::Timeline, |direction, own_px, all_px| match direction {
                LinearDir::Vertical => ENLARGED_SHARE,
                LinearDir::Horizontal => own_px / all_px,
            });
        } else if let Some(usual) = self.usual.take_if(|_| !is_enlarged) {
            // Only the sizes go back, since tabs may have been changed meanwhile.
            for (id, tile) in tree.tiles.iter_mut() {
                if let (Tile::Container(Container::Linear(now)), Some(Container::Linear(before))) =
                    (tile, usual.tiles.get_container(*id))
                {
                    now.shares = before.shares.clone();
                }
            }
        }
    }

    /// Those that are in view.
    pub(in crate::ui) fn shown(&self) -> BTreeSet<Pane> {
        let Some(tree) = &self.tree else { return BTreeSet::new() };
        tree.active_tiles().iter().filter_map(|tile| tree.tiles.get_pane(tile).copied()).collect()
    }

    /// For each group that is collapsed, the pane that was in front.
    pub(in crate::ui) fn collapsed(&self) -> Vec<Pane> {
        let Some(tree) = &self.tree else { return Vec::new() };
        let in_front = |(id, tile): (&TileId, &Tile<Pane>)| match tile {
            Tile::Container(Container::Tabs(tabs)) if !tree.is_visible(*id) => {
                tree.tiles.get_pane(&tabs.active?).copied()
            }
            _ => None,
        };
        let mut panes: Vec<Pane> = tree.tiles.iter().filter_map(in_front).collect();
        panes.sort();
        panes
    }
}

fn usual_tree(size: Vec2) -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let [map, below, upper, lower] =
        [&[Pane::Map][..], &Pane::BELOW, &Pane::UPPER, &Pane::LOWER].map(|panes| {
            let panes = panes.iter().map(|pane| tiles.insert_pane(*pane)).collect();
            tiles.insert_tab_tile(panes)
        });
    let share_left_by = |taken_px: f32, all_px: f32| (1.0 - taken_px / all_px).clamp(LEAST_MAP_SHARE, 1.0);
    let mut split =
        |direction, pair, share| tiles.insert_container(Linear::new_binary(direction, pair, share));
    let middle = split(LinearDir::Vertical, [map, below], share_left_by(TIMELINE_HEIGHT, size.y));
    let side = split(LinearDir::Vertical, [upper, lower], 0.5);
    let root = split(LinearDir::Horizontal, [middle, side], share_left_by(SIDE_WIDTH, size.x));
    if let Some(history) = tiles.find_pane(&Pane::History) {
        tiles.set_visible(history, false);
    }
    Tree::new(Id::unique("dock"), root, tiles)
}

/// Its tile, and each container around that.
fn lineage(tree: &Tree<Pane>, pane: Pane) -> Vec<TileId> {
    let tiles = std::iter::successors(tree.tiles.find_pane(&pane), |tile| tree.tiles.parent_of(*tile));
    // A stored tree may have a circle in it.
    tiles.take(tree.tiles.len()).collect()
}

fn shown_children(tree: &Tree<Pane>, tile: TileId) -> Vec<TileId> {
    let children = tree.tiles.get_container(tile).into_iter().flat_map(Container::children);
    children.copied().filter(|child| tree.is_visible(*child)).collect()
}

/// At which nothing in a panel is cut off.
fn width_needed(tree: &Tree<Pane>, tile: TileId) -> f32 {
    let widths = shown_children(tree, tile).into_iter().map(|child| width_needed(tree, child));
    match tree.tiles.get_container(tile) {
        Some(Container::Linear(split)) if split.dir == LinearDir::Horizontal => widths.sum(),
        _ => widths.fold(SIDE_WIDTH, f32::max),
    }
}

fn share_out_the_width(tree: &mut Tree<Pane>, tile: TileId, width: f32) {
    let around_the_map = lineage(tree, Pane::Map);
    let children = shown_children(tree, tile);
    // A column that the user has widened stays so.
    let kept = |child: TileId| if around_the_map.contains(&child) { None } else { tree.tiles.rect(child) };
    let widened = |child: TileId| kept(child).map_or(0.0, |rect| rect.width().min(width / 3.0));
    let needed: Vec<f32> =
        children.iter().map(|child| width_needed(tree, *child).max(widened(*child))).collect();
    let spare = (width - needed.iter().sum::<f32>()).max(0.0);
    for (child, needed) in children.into_iter().zip(needed) {
        let mut own = width;
        if let Some(Tile::Container(Container::Linear(split))) = tree.tiles.get_mut(tile)
            && split.dir == LinearDir::Horizontal
        {
            own = if around_the_map.contains(&child) { needed + spare } else { needed };
            split.shares[child] = own / width;
        }
        share_out_the_width(tree, child, own);
    }
}

fn along(direction: LinearDir, size: Vec2) -> f32 {
    if direction == LinearDir::Horizontal { size.x } else { size.y }
}

/// `share_of` is given the length of the side that holds the pane and that of the whole split, and gives its new share.
fn resize_around(tree: &mut Tree<Pane>, pane: Pane, share_of: impl Fn(LinearDir, f32, f32) -> f32) {
    for pair in lineage(tree, pane).windows(2) {
        let (Some(own), Some(all)) = (tree.tiles.rect(pair[0]), tree.tiles.rect(pair[1])) else { continue };
        let Some(Container::Linear(split)) = tree.tiles.get_container(pair[1]) else { continue };
        let others =
            split.children.iter().filter(|child| **child != pair[0] && tree.is_visible_in_layout(**child));
        let of_others: f32 = others.map(|child| split.shares[*child]).sum();
        let share = share_of(split.dir, along(split.dir, own.size()), along(split.dir, all.size()));
        if let Some(Tile::Container(Container::Linear(split))) = tree.tiles.get_mut(pair[1])
            && of_others > 0.0
            && (0.01..0.99).contains(&share)
        {
            split.shares[pair[0]] = of_others * share / (1.0 - share);
        }
    }
}
