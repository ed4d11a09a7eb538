//! All of a level's collision layers together.

use std::collections::BTreeMap;

use glam::Vec2;
use rstar::primitives::Rectangle;
use rstar::{AABB, RTree};

use super::layer_index::LayerIndex;
use super::{CollisionLayer, Kinds, Mechanism, NamedKey, Piece, PieceId};
use crate::geom::Aabb;

/// A mechanism with all of its pieces, as they were drawn.
pub(crate) struct Device<'a> {
    pub layer: usize,
    /// The first of them.
    pub piece: &'a Piece,
    pub mechanism: &'a Mechanism,
    pub bounds: Aabb,
}

/// The collision layers of a level, in the order they are probed.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(crate) layers: Vec<CollisionLayer>,
    /// A body whose top is below this has fallen out of the level.
    pub(crate) bottom: f32,
    /// In a world, a body that is in none of these has left it.
    pub(crate) rooms: Option<RTree<Rectangle<[f32; 2]>>>,
    pub(super) index: LayerIndex,
    /// The layers whose cells can stop a move.
    pub(super) grids: Vec<usize>,
    /// Every layer, those with the largest cells first.
    pub(super) by_cell_size: Vec<usize>,
    pub(crate) kinds: Kinds,
    pub(crate) piece_kinds: Kinds,
}

impl Terrain {
    /// A terrain that ends below its lowest row or shape.
    pub fn new(layers: Vec<CollisionLayer>) -> Self {
        let rows = layers.iter().filter(|layer| layer.cells.bounds().area() > 0);
        let rows = rows.map(|layer| layer.cells.bounds().in_pixels(layer.offset, layer.cell_size));
        let colliding = layers
            .iter()
            .flat_map(CollisionLayer::pieces)
            .filter(|piece| piece.kinds.meets(Kinds::COLLIDERS));
        let shapes = colliding.map(|piece| piece.shape.bounds());
        let bottom = rows.chain(shapes).map(|extent| extent.max.y).reduce(f32::max).unwrap_or(f32::INFINITY);
        let kinds = layers.iter().fold(Kinds::NONE, |all, layer| all.union(layer.kinds()));
        let piece_kinds = layers.iter().fold(Kinds::NONE, |all, layer| all.union(layer.piece_kinds));
        let grids = (0..layers.len()).filter(|at| layers[*at].has_cells_of(Kinds::BLOCKERS)).collect();
        let cell_px = |at: &usize| layers[*at].cell_size.max_element();
        let mut by_cell_size: Vec<usize> = (0..layers.len()).collect();
        by_cell_size.sort_by(|a, b| cell_px(b).total_cmp(&cell_px(a)));
        let index = LayerIndex::new(&layers);
        Self { layers, bottom, rooms: None, index, grids, by_cell_size, kinds, piece_kinds }
    }

    /// With no rooms, nothing changes.
    pub(crate) fn confine_to(&mut self, rooms: impl Iterator<Item = Aabb>, headroom_px: f32) {
        let area = |room: Aabb| {
            Rectangle::from_corners((room.min - Vec2::Y * headroom_px).to_array(), room.max.to_array())
        };
        let areas: Vec<_> = rooms.map(area).collect();
        self.rooms = (!areas.is_empty()).then(|| RTree::bulk_load(areas));
    }

    /// Whether a body here has fallen out of the level, or left every room of a world.
    #[inline]
    pub(crate) fn has_lost(&self, body: &Aabb) -> bool {
        let is_outside = |rooms: &RTree<_>| {
            let envelope = AABB::from_corners(body.min.to_array(), body.max.to_array());
            rooms.locate_in_envelope_intersecting(envelope).next().is_none()
        };
        body.min.y > self.bottom || self.rooms.as_ref().is_some_and(is_outside)
    }

    pub(crate) fn piece(&self, id: PieceId) -> &Piece {
        &self.layers[id.layer as usize].pieces()[id.index as usize]
    }

    pub(crate) fn has_mechanisms(&self) -> bool {
        self.kinds.meets(Kinds::MECHANISMS)
    }

    /// Each piece that has a mechanism, as it was drawn.
    pub(crate) fn mechanisms(&self) -> impl Iterator<Item = (PieceId, &Piece, &Mechanism)> {
        let layers =
            (0..).zip(&self.layers).filter(|(_, contents)| contents.has_pieces_of(Kinds::MECHANISMS));
        layers.flat_map(|(layer, contents)| {
            let pieces = (0..).zip(contents.pieces());
            pieces.filter_map(move |(index, piece)| {
                Some((PieceId { layer, index }, piece, piece.mechanism.as_deref()?))
            })
        })
    }

    /// Each mechanism, once, in the order they were made.
    pub(crate) fn devices(&self) -> Vec<Device<'_>> {
        let mut devices: BTreeMap<u32, Device<'_>> = BTreeMap::new();
        for (id, piece, mechanism) in self.mechanisms() {
            let bounds = piece.shape.bounds();
            let device = devices.entry(mechanism.id).or_insert(Device {
                layer: id.layer as usize,
                piece,
                mechanism,
                bounds,
            });
            device.bounds = device.bounds.union(&bounds);
        }
        devices.into_values().collect()
    }

    /// Each key that can be taken, once.
    pub(crate) fn keys(&self) -> Vec<&NamedKey> {
        let mut keys: Vec<&NamedKey> =
            self.mechanisms().filter_map(|(.., mechanism)| mechanism.key.as_ref()).collect();
        keys.sort_by_key(|key| key.bit);
        keys.dedup_by_key(|key| key.bit);
        keys
    }

    /// Its layers. A layer's index here is what switches it on and off.
    pub fn layers(&self) -> &[CollisionLayer] {
        &self.layers
    }
}
