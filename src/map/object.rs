use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::Travel;
use super::{Citation, Color, Properties, TileArt, TileRef};
use crate::diagnostic::quoted;
use crate::geom::{Aabb, Shape, rotation_degrees};

/// An object on a layer, or one of a tile's collision shapes, with its template applied.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Object {
    /// 0 in files from before objects had ids.
    pub id: u32,
    pub name: String,
    pub class: String,
    pub position: Vec2,
    pub size: Vec2,
    /// Degrees clockwise about `position`.
    pub rotation: f32,
    pub opacity: f32,
    pub visible: bool,
    pub geometry: Geometry,
    pub properties: Properties,
    pub parts: Option<Arc<Parts>>,
}

/// What an object has of its own, where the editor does not make it from a tile. It is all measured from its position.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Parts {
    /// How its editor names it, such as ``node `Coins/Coin2` ``.
    pub label: String,
    /// Its path in its scene, if it is a node of one.
    pub node: Option<String>,
    pub shapes: Vec<Object>,
    /// Back to front.
    pub pictures: Vec<Picture>,
    pub travel: Option<Arc<Travel>>,
    /// The point of it that goes to the places which its fields name. `None` for its middle.
    pub handle: Option<Vec2>,
    /// Where it is written, and where each of its shapes is, if the reading knows.
    pub heading: Option<Citation>,
    pub shape_headings: Vec<Citation>,
    /// The path of the small instanced scene that it is part of, which its editor moves as one.
    pub instance: Option<String>,
    /// The point that its editor gives as its position, as a share of its size.
    pub pivot: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Picture {
    /// `None` where it is not known.
    pub art: Option<TileArt>,
    /// The rectangle from the origin to here is what `object_from_picture` places.
    pub size: Vec2,
    pub object_from_picture: Affine2,
    pub tint: Color,
}

impl Picture {
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::new(Vec2::ZERO, self.size).transformed(&self.object_from_picture)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Geometry {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Arc<[Vec2]>),
    Polyline(Arc<[Vec2]>),
    Text(Arc<Text>),
    /// For a shape that a size and a rotation cannot describe.
    Exact(Arc<Shape>),
    /// `None` when the tile belongs to no tileset.
    Tile(Option<TileRef>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text {
    pub text: String,
    pub size_px: f32,
    pub color: Color,
    pub wraps: bool,
    /// Where the text sits in its box: 0, ½ or 1 on each axis.
    pub alignment: Vec2,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            position: Vec2::ZERO,
            size: Vec2::ZERO,
            rotation: 0.0,
            opacity: 1.0,
            visible: true,
            geometry: Geometry::Rectangle,
            properties: Properties::new(),
            parts: None,
        }
    }
}

impl Object {
    pub(crate) fn of_shape(shape: Shape) -> Self {
        Self { size: shape.bounds().size(), geometry: Geometry::Exact(Arc::new(shape)), ..Self::default() }
    }

    pub(crate) fn own_shapes(&self) -> &[Self] {
        self.parts.as_ref().map_or(&[], |parts| &parts.shapes)
    }

    pub(crate) fn pictures(&self) -> &[Picture] {
        self.parts.as_ref().map_or(&[], |parts| &parts.pictures)
    }

    pub(crate) fn has_art(&self) -> bool {
        self.tile().is_some() || !self.pictures().is_empty()
    }

    pub(crate) fn tile(&self) -> Option<TileRef> {
        match self.geometry {
            Geometry::Tile(tile) => tile,
            _ => None,
        }
    }

    pub(crate) fn parent_from_object(&self) -> Affine2 {
        Affine2::from_translation(self.position) * rotation_degrees(self.rotation)
    }

    /// The drawn shape, in the space of its layer or tile. For a tile object see `Map::object_outline`.
    pub(crate) fn shape(&self) -> Shape {
        let bounds = Aabb::new(self.size.min(Vec2::ZERO), self.size.max(Vec2::ZERO));
        let local = match &self.geometry {
            Geometry::Polygon(points) => Shape::Polygon(points.to_vec()),
            Geometry::Polyline(points) => Shape::polyline(points),
            Geometry::Point => Shape::Point(Vec2::ZERO),
            Geometry::Exact(shape) => Shape::clone(shape),
            // An editor shows these as a marker, but they have no area.
            _ if self.size == Vec2::ZERO => Shape::Point(Vec2::ZERO),
            Geometry::Ellipse => Shape::ellipse_in(bounds),
            Geometry::Capsule => Shape::capsule_in(bounds),
            Geometry::Tile(_) => Shape::Rect(bounds.translated(Vec2::NEG_Y * self.size.y)),
            Geometry::Rectangle | Geometry::Text(_) => Shape::Rect(bounds),
        };
        local.transformed(&self.parent_from_object())
    }

    /// How a message names it: ``object 12 `door` ``.
    pub(crate) fn label(&self) -> String {
        if let Some(parts) = &self.parts {
            return parts.label.clone();
        }
        let id = if self.id == 0 { String::new() } else { format!(" {}", self.id) };
        match [&self.name, &self.class].into_iter().find(|name| !name.is_empty()) {
            Some(name) => format!("object{id} {}", quoted(name)),
            None => format!("object{id}"),
        }
    }
}
