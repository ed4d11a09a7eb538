//! Moving, resizing and removing the objects of a map.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::geom::{Aabb, Shape};
use crate::map::{Content, Geometry, Map, Object, Spot};

/// What takes the one box to the other. An axis on which the first has no extent is only moved along.
fn fitting(from: Aabb, to: Aabb) -> Affine2 {
    let keeps_its_size =
        from.size().cmple(Vec2::ZERO) | (to.size() - from.size()).abs().cmplt(Vec2::splat(1e-3));
    let scale = Vec2::select(keeps_its_size, Vec2::ONE, to.size() / from.size());
    Affine2::from_scale_angle_translation(scale, 0.0, to.min - from.min * scale)
}

pub(super) fn at_the_start(map: &Map, spot: Spot, drawn: Aabb) -> Aabb {
    drawn.translated(map.start_of_travel(spot))
}

pub(super) fn as_drawn(map: &Map, spot: Spot, at_the_start: Aabb) -> Aabb {
    at_the_start.translated(-map.start_of_travel(spot))
}

/// With no `bounds` it is removed, and a blank keeps its index.
pub(super) fn place(map: &mut Map, spot: Spot, bounds: Option<Aabb>) -> Option<()> {
    let Spot::Object { layer, index, shape } = spot else { return None };
    let old = map.object_at(spot)?;
    let outline = map.outline_of(spot)?;
    let new_from_old = bounds.map(|bounds| fitting(outline.bounds(), bounds));
    let new = match (shape, new_from_old) {
        (None, None) => blank_for(old),
        (None, Some(new_from_old)) => {
            let offset = map.layers[layer].offset;
            let position = new_from_old.transform_point2(old.position + offset) - offset;
            let scale = Vec2::new(new_from_old.x_axis.x, new_from_old.y_axis.y);
            Object { position, ..scaled(old, scale) }
        }
        (Some(shape), new_from_old) => {
            let shapes_from_world = map.world_from_shapes(&map.layers[layer], old).inverse();
            let placed =
                new_from_old.map(|new_from_old| outline.transformed(&(shapes_from_world * new_from_old)));
            with_a_shape(old, shape, placed.unwrap_or(Shape::Point(Vec2::ZERO)))
        }
    };
    if let Content::Objects { objects, .. } = &mut map.layers[layer].content {
        objects[index] = new;
    }
    Some(())
}

pub(super) fn is_blank(object: &Object) -> bool {
    *object == blank_for(object)
}

fn blank_for(object: &Object) -> Object {
    let Object { id, position, .. } = *object;
    Object { id, position, visible: false, opacity: 0.0, geometry: Geometry::Point, ..Object::default() }
}

fn reshaped(old: &Object, shape: Shape) -> Object {
    Object { properties: old.properties.clone(), ..Object::of_shape(shape) }
}

fn with_a_shape(old: &Object, index: usize, shape: Shape) -> Object {
    let mut new = old.clone();
    if let Some(parts) = &mut new.parts {
        Arc::make_mut(parts).shapes[index] = reshaped(&old.own_shapes()[index], shape);
    }
    let has_none_left = new.own_shapes().iter().all(|own| matches!(own.shape(), Shape::Point(_)));
    if has_none_left { blank_for(old) } else { new }
}

/// About its position. One that is turned keeps its size, since a skew cannot be drawn in any editor.
fn scaled(old: &Object, scale: Vec2) -> Object {
    let mut new = old.clone();
    if scale == Vec2::ONE || old.rotation != 0.0 {
        return new;
    }
    let scaling = Affine2::from_scale(scale);
    new.size *= scale;
    match &mut new.geometry {
        Geometry::Polygon(points) | Geometry::Polyline(points) => {
            *points = points.iter().map(|point| *point * scale).collect();
        }
        Geometry::Exact(shape) => *shape = Arc::new(shape.transformed(&scaling)),
        _ => {}
    }
    if let Some(parts) = new.parts.as_mut().map(Arc::make_mut) {
        for shape in &mut parts.shapes {
            *shape = reshaped(shape, shape.shape().transformed(&scaling));
        }
        for picture in &mut parts.pictures {
            picture.object_from_picture = scaling * picture.object_from_picture;
        }
        parts.handle = parts.handle.map(|handle| handle * scale);
    }
    new
}
