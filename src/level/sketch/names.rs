//! Names for a map's things that still hold once its editor has saved it again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::level::Level;
use crate::map::{Flips, Layer, Map, PackedTile, Spot};

fn is_zero(number: &usize) -> bool {
    *number == 0
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerName {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    room: Option<String>,
    name: String,
    /// How many layers of the same sort, room and name come before it.
    #[serde(default, skip_serializing_if = "is_zero")]
    nth: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ObjectName {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    room: Option<String>,
    id: u32,
    /// How many objects of that room and id come before it. In old maps, every id is 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    nth: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TileName {
    tileset: Arc<str>,
    id: u32,
    #[serde(default, skip_serializing_if = "is_unflipped")]
    flips: Flips,
}

fn is_unflipped(flips: &Flips) -> bool {
    *flips == Flips::default()
}

fn room_name<'a>(map: &'a Map, layer: &Layer) -> Option<&'a String> {
    map.room_of(layer).map(|room| &room.name)
}

impl LayerName {
    /// Of a layer of tiles.
    pub(super) fn of(map: &Map, index: usize) -> Self {
        let layer = &map.layers[index];
        let first = Self { room: room_name(map, layer).cloned(), name: layer.name.clone(), nth: 0 };
        Self { nth: first.namesakes_in(map).take_while(|other| *other < index).count(), ..first }
    }

    pub(super) fn index_in(&self, map: &Map) -> Option<usize> {
        self.namesakes_in(map).nth(self.nth)
    }

    fn namesakes_in(&self, map: &Map) -> impl Iterator<Item = usize> {
        (0..map.layers.len()).filter(move |index| {
            let layer = &map.layers[*index];
            layer.tiles().is_some() && layer.name == self.name && room_name(map, layer) == self.room.as_ref()
        })
    }
}

impl ObjectName {
    pub(super) fn of(map: &Map, spot: Spot) -> Option<Self> {
        let Spot::Object { layer, index, shape } = spot else { return None };
        let id = map.object_at(spot)?.id;
        let first = Self { room: room_name(map, &map.layers[layer]).cloned(), id, nth: 0, shape };
        let nth = first.namesakes_in(map).position(|other| other == (layer, index))?;
        Some(Self { nth, ..first })
    }

    pub(super) fn spot_in(&self, map: &Map) -> Option<Spot> {
        let (layer, index) = self.namesakes_in(map).nth(self.nth)?;
        let spot = Spot::Object { layer, index, shape: self.shape };
        map.outline_of(spot).map(|_| spot)
    }

    pub(super) fn is_a_shape_of(&self, whole: &Self) -> bool {
        self.shape.is_some() && Self { shape: None, ..self.clone() } == *whole
    }

    /// Each as its layer and its index there.
    fn namesakes_in(&self, map: &Map) -> impl Iterator<Item = (usize, usize)> {
        let layers = map.layers.iter().enumerate();
        let of_the_room = layers.filter(|(_, layer)| room_name(map, layer) == self.room.as_ref());
        of_the_room.flat_map(move |(at, layer)| {
            let objects = layer.objects().iter().enumerate();
            objects.filter(move |(_, object)| object.id == self.id).map(move |(index, _)| (at, index))
        })
    }
}

impl TileName {
    pub(super) fn of(map: &Map, packed: PackedTile) -> Option<Self> {
        let tile = map.resolve(packed)?;
        Some(Self {
            tileset: map.tilesets[tile.tileset].name.as_str().into(),
            id: tile.id,
            flips: tile.flips,
        })
    }

    /// Among those that the files have on this layer.
    pub(super) fn packed_in(&self, level: &Level, layer: usize) -> Option<PackedTile> {
        let map = &level.file.map;
        let is_it = |packed: &PackedTile| {
            map.resolve(*packed).is_some_and(|tile| {
                (tile.id, tile.flips) == (self.id, self.flips)
                    && map.tilesets[tile.tileset].name == *self.tileset
            })
        };
        level.file.censuses[layer].keys().copied().find(is_it)
    }
}
