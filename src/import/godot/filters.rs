//! The layers and the mask of each kind of thing in a scene.

use super::loader::Loader;
use super::tree::Tree;
use crate::map::{FilterRole, FilterRow, FilterTable};

pub(super) struct NodeFilter {
    node: usize,
    role: FilterRole,
    layer_bits: u32,
    mask_bits: u32,
}

pub(super) fn of(loader: &mut Loader<'_>, tree: &Tree, player: Option<usize>) -> Vec<NodeFilter> {
    let mut filters = Vec::new();
    for (node, own) in tree.nodes.iter().enumerate() {
        let bits = |key: &str| own.record.whole(key, 1).unwrap_or(1);
        let role = match own.type_name.as_str() {
            _ if player == Some(node) => FilterRole::Player,
            "Area2D" => FilterRole::Area,
            _ if own.is_a_free_body() => FilterRole::FreeBody,
            _ => FilterRole::Ground,
        };
        if own.can_collide() {
            filters.push(NodeFilter {
                node,
                role,
                layer_bits: bits("collision_layer"),
                mask_bits: bits("collision_mask"),
            });
        }
        // A fault in its tile set is told when the tiles are read.
        let stored = if own.has_tiles() { own.record.get("tile_set") } else { None };
        let tile_set = stored.and_then(|stored| loader.resource(stored).ok());
        for tile_set in tile_set.iter().map(|own| &own.record) {
            let layers = tile_set
                .starting_with("physics_layer_")
                .into_iter()
                .filter(|stored| stored.key.ends_with("/collision_layer"));
            filters.extend(layers.filter_map(|stored| {
                Some(NodeFilter { node, role, layer_bits: tile_set.whole(stored.key, 1).ok()?, mask_bits: 0 })
            }));
        }
    }
    filters
}

pub(super) fn ground_in(filters: &[NodeFilter]) -> impl Iterator<Item = (usize, u32)> {
    filters.iter().filter(|own| own.role == FilterRole::Ground).map(|own| (own.node, own.layer_bits))
}

pub(super) fn table_of(loader: &Loader<'_>, tree: &Tree, filters: Vec<NodeFilter>) -> FilterTable {
    let rows = filters.into_iter().map(|NodeFilter { node, role, layer_bits, mask_bits }| FilterRow {
        name: tree.path_of(node),
        role,
        layer_bits,
        mask_bits,
        count: 1,
    });
    let names =
        (1..=32).filter_map(|number| Some((number, loader.project().name_of_layer(number)?.to_owned())));
    FilterTable::new(rows, names.collect())
}
