//! One thing in a map.

use glam::{IVec2, Vec2};

use super::{Map, Object, Travel};
use crate::geom::{Aabb, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    Layer(usize),
    Cell {
        layer: usize,
        cell: IVec2,
    },
    Object {
        layer: usize,
        index: usize,
        /// One of the several that it has of its own.
        shape: Option<usize>,
    },
}

impl Spot {
    pub(crate) fn layer(self) -> usize {
        let (Self::Layer(layer) | Self::Cell { layer, .. } | Self::Object { layer, .. }) = self;
        layer
    }
}

impl Map {
    pub(crate) fn object_at(&self, spot: Spot) -> Option<&Object> {
        let Spot::Object { layer, index, .. } = spot else { return None };
        self.layers.get(layer)?.objects().get(index)
    }

    /// In the world. `None` for a layer, and for what is not there.
    pub(crate) fn outline_of(&self, spot: Spot) -> Option<Shape> {
        let layer = self.layers.get(spot.layer())?;
        match spot {
            Spot::Layer(_) => None,
            Spot::Cell { cell, .. } => Some(Shape::Rect(layer.cell_bounds(cell))),
            Spot::Object { shape: None, .. } => Some(self.object_outline(layer, self.object_at(spot)?)),
            Spot::Object { shape: Some(shape), .. } => {
                let object = self.object_at(spot)?;
                Some(
                    object
                        .own_shapes()
                        .get(shape)?
                        .shape()
                        .transformed(&self.world_from_shapes(layer, object)),
                )
            }
        }
    }

    pub(crate) fn instance_at(&self, spot: Spot) -> Option<&str> {
        self.object_at(spot)?.parts.as_ref()?.instance.as_deref()
    }

    /// How far from where it is drawn its travel begins.
    pub(crate) fn start_of_travel(&self, spot: Spot) -> Vec2 {
        match self.object_at(spot).and_then(|object| object.parts.as_ref()?.travel.as_deref()) {
            Some(Travel::Known(course) | Travel::Guessed(course, _)) => course.offset_at(0.0),
            _ => Vec2::ZERO,
        }
    }

    pub(crate) fn bounds_of(&self, spot: Spot) -> Option<Aabb> {
        self.outline_of(spot).map(|outline| outline.bounds())
    }
}
