use crate::map::Geometry;
use crate::map::PropertyValue;
use crate::map::{Layer, Map, Object, Properties, TileRef};

static NO_PROPERTIES: Properties = Properties::new();

/// A thing that rules are asked about: a tile on a layer, an object, or one of a tile's shapes.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub map: &'a Map,
    /// `None` for a tile seen in its tileset.
    pub layer: Option<&'a Layer>,
    pub tile: Option<TileRef>,
    pub object: Option<&'a Object>,
    pub name: &'a str,
    pub class: &'a str,
    pub properties: &'a Properties,
}

impl<'a> Subject<'a> {
    pub(crate) fn tile(map: &'a Map, layer: Option<&'a Layer>, tile: TileRef) -> Self {
        let data = map.tile_data(tile);
        let (class, properties) = data.map_or(("", &NO_PROPERTIES), |data| (&data.class, &data.properties));
        let name = data.map_or("", |data| &data.name);
        Self { map, layer, tile: Some(tile), object: None, name, class, properties }
    }

    pub(crate) fn object(map: &'a Map, layer: &'a Layer, object: &'a Object) -> Self {
        let Object { name, class, properties, .. } = object;
        Self { map, layer: Some(layer), tile: object.tile(), object: Some(object), name, class, properties }
    }

    /// One of this subject's collision shapes, which may have marks of its own.
    pub(crate) fn shape(self, shape: &'a Object) -> Self {
        Self { tile: None, name: &shape.name, class: &shape.class, properties: &shape.properties, ..self }
    }

    pub(crate) fn shapes(&self) -> &'a [Object] {
        match (self.tile, self.object) {
            (Some(tile), _) => self.map.tile_data(tile).map_or(&[], |data| &data.shapes),
            (None, Some(object)) => object.own_shapes(),
            (None, None) => &[],
        }
    }

    /// For a cell of a layer of plain values.
    pub(crate) fn value(&self) -> Option<u32> {
        self.tile.filter(|tile| self.map.tilesets[tile.tileset].is_of_values).map(|tile| tile.id)
    }

    /// Many games put the same word in a property.
    pub(crate) fn classes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let properties = self.properties;
        let values = ["type", "tag", "class", "name"]
            .into_iter()
            .filter_map(move |key| super::names::property(properties, key));
        let from_properties = values.flat_map(PropertyValue::words).map(String::as_str);
        [self.class].into_iter().chain(from_properties).filter(|class| !class.is_empty())
    }

    pub(crate) fn is_tile_object(&self) -> bool {
        self.object.is_some_and(|object| matches!(object.geometry, Geometry::Tile(_)))
    }

    pub(crate) fn is_text(&self) -> bool {
        self.object.is_some_and(|object| matches!(object.geometry, Geometry::Text(_)))
    }
}
