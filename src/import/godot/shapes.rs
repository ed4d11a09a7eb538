//! The collision shapes of a body or an area.

use super::drawn_shapes::as_godot_collides;
use super::node::SceneNode;
use glam::{Affine2, Vec2};

use super::loader::{Loader, Resource};
use super::poses::Pose;
use super::record::GodotRecord;
use super::tree::Tree;
use crate::diagnostic::{Code, Result, quoted};
use crate::geom::{Aabb, Shape, polygon};
use crate::import::limits;

#[derive(Clone)]
pub(super) enum Outline {
    Bounded(Shape),
    /// All that is behind a line. The normal points out of it.
    HalfPlane {
        point: Vec2,
        normal: Vec2,
    },
}

/// It is measured from its body's position, along the world's axes.
#[derive(Clone)]
pub(super) struct BodyPart {
    pub outline: Outline,
    /// The side that it blocks from, if only one.
    pub one_way: Option<&'static str>,
    pub is_a_ray: bool,
    /// The node that holds it, and the resource that gives its form if there is one.
    pub name: String,
    pub holder: GodotRecord,
    pub resource: Option<GodotRecord>,
}

pub(super) fn parts_of(
    loader: &mut Loader<'_>,
    tree: &Tree,
    poses: &[Pose],
    body: usize,
) -> Result<Vec<BodyPart>> {
    let mut parts = Vec::new();
    for &child in &tree.nodes[body].children {
        let mut body_from_child = poses[child].world_from_node;
        body_from_child.translation -= poses[body].world_from_node.translation;
        let node = &tree.nodes[child];
        if matches!(node.type_name.as_str(), "CollisionShape2D" | "CollisionPolygon2D") {
            let path = || tree.path_of(child);
            let read = parts_in(loader, node, [body_from_child, poses[child].world_from_node], &path);
            parts.extend(loader.tolerate(read, "the shape is left out")?.unwrap_or_default());
        }
    }
    Ok(parts)
}

fn parts_in(
    loader: &mut Loader<'_>,
    node: &SceneNode,
    [body_from_holder, world_from_holder]: [Affine2; 2],
    path: &dyn Fn() -> String,
) -> Result<Vec<BodyPart>> {
    let holder = &node.record;
    if holder.flag("disabled", false)? {
        return Ok(Vec::new());
    }
    let resource = holder.get("shape").map(|stored| loader.resource(stored)).transpose()?;
    let outlines = match &resource {
        Some(resource) => outlines_of(resource)?,
        None => polygon_of(holder)?.into_iter().map(Outline::Bounded).collect(),
    };
    let downwards = body_from_holder.transform_vector2(holder.vec2("one_way_collision_direction", Vec2::Y)?);
    let one_way = holder.flag("one_way_collision", false)?.then(|| side_facing(-downwards));
    let mut parts = Vec::new();
    for outline in outlines {
        let outline = match outline {
            Outline::Bounded(drawn) => {
                let (shape, mistake) =
                    as_godot_collides(drawn, node, resource.as_ref(), world_from_holder, path);
                if let Some(mistake) = mistake {
                    loader.intake.warn(mistake);
                }
                let Some(shape) = shape else { continue };
                Outline::Bounded(shape)
            }
            endless => endless,
        };
        let outline = outline.transformed(&body_from_holder);
        if matches!(&outline, Outline::Bounded(shape) if f64::from(shape.bounds().magnitude()) > limits::COORDINATE)
        {
            return Err(holder.finding(Code::BadField, "at this scale the shape is out of range"));
        }
        parts.push(BodyPart {
            outline,
            one_way,
            is_a_ray: resource.as_ref().is_some_and(|own| own.type_name == "SeparationRayShape2D"),
            name: node.name.clone(),
            holder: holder.clone(),
            resource: resource.as_ref().map(|resource| resource.record.clone()),
        });
    }
    Ok(parts)
}

pub(super) fn side_facing(direction: Vec2) -> &'static str {
    match (direction.x.abs() > 1.01 * direction.y.abs(), direction.x > 0.0, direction.y > 0.0) {
        (true, true, _) => "right",
        (true, false, _) => "left",
        (false, _, true) => "bottom",
        (false, _, false) => "top",
    }
}

fn polygon_of(holder: &GodotRecord) -> Result<Option<Shape>> {
    let points = holder.points("polygon")?;
    let is_hollow = holder.whole("build_mode", 0)? == 1;
    Ok(match points.len() {
        2.. if is_hollow => Some(Shape::Line { closed: points.len() > 2, points }),
        3.. => Some(filled(points)),
        _ => None,
    })
}

/// A rectangle, however it was drawn, is one to the engines that know nothing else.
pub(super) fn filled(points: Vec<Vec2>) -> Shape {
    let shape = Shape::Polygon(points);
    shape.as_rect().map_or(shape, Shape::Rect)
}

fn outlines_of(Resource { type_name, record }: &Resource) -> Result<Vec<Outline>> {
    let centred = |size: Vec2| Aabb::new(-size.abs() / 2.0, size.abs() / 2.0);
    let line = |a: Vec2, b: Vec2| Shape::Line { points: vec![a, b], closed: false };
    let diameter = 2.0 * record.number("radius", 10.0)?;
    let shapes = match type_name.as_str() {
        "RectangleShape2D" => vec![Shape::Rect(centred(record.vec2("size", Vec2::splat(20.0))?))],
        "CircleShape2D" => vec![Shape::ellipse_in(centred(Vec2::splat(diameter)))],
        "CapsuleShape2D" => {
            // Godot sets the radius first, and then a height that is too small for it takes some of that back.
            let height = record.number("height", diameter.max(30.0))?;
            vec![Shape::capsule_in(centred(Vec2::new(diameter.min(height), height)))]
        }
        "SegmentShape2D" => vec![line(record.vec2("a", Vec2::ZERO)?, record.vec2("b", Vec2::Y * 10.0)?)],
        "SeparationRayShape2D" => vec![line(Vec2::ZERO, Vec2::Y * record.number("length", 20.0)?)],
        "ConvexPolygonShape2D" => {
            Some(record.points("points")?).filter(|points| points.len() > 2).map(filled).into_iter().collect()
        }
        "ConcavePolygonShape2D" => {
            record.points("segments")?.as_chunks().0.iter().map(|[a, b]| line(*a, *b)).collect()
        }
        "WorldBoundaryShape2D" => {
            let normal = record.vec2("normal", Vec2::NEG_Y)?.normalize_or(Vec2::NEG_Y);
            return Ok(vec![Outline::HalfPlane { point: normal * record.number("distance", 0.0)?, normal }]);
        }
        _ => {
            return Err(record
                .finding(Code::BadField, format!("{} is not one of Godot's 2D shapes", quoted(type_name))));
        }
    };
    Ok(shapes.into_iter().map(Outline::Bounded).collect())
}

impl Outline {
    pub(super) fn point_count(&self) -> usize {
        match self {
            Self::Bounded(Shape::Polygon(points) | Shape::Line { points, .. }) => points.len(),
            _ => 4,
        }
    }

    fn transformed(&self, map: &Affine2) -> Self {
        match self {
            Self::Bounded(shape) => Self::Bounded(shape.transformed(map)),
            Self::HalfPlane { point, normal } => {
                let across = map.transform_vector2(normal.perp()).perp().normalize_or(Vec2::NEG_Y);
                let is_outwards = across.dot(map.transform_vector2(*normal)) >= 0.0;
                Self::HalfPlane {
                    point: map.transform_point2(*point),
                    normal: if is_outwards { across } else { -across },
                }
            }
        }
    }

    /// A half-plane is cut down to what lies within `area`. `None` if nothing does.
    pub(super) fn within(&self, area: Aabb) -> Option<Shape> {
        let (point, normal) = match self {
            Self::Bounded(shape) => return Some(shape.clone()),
            Self::HalfPlane { point, normal } => (*point, *normal),
        };
        let height = |corner: Vec2| normal.dot(corner - point);
        let mut kept = Vec::new();
        for (a, b) in polygon::edges(&area.corners()) {
            if height(a) <= 0.0 {
                kept.push(a);
            }
            if (height(a) <= 0.0) != (height(b) <= 0.0) {
                // Along the edge from the line's own point, so that a level line stays exactly level.
                let along = (b - a).normalize_or_zero().abs();
                let start = Vec2::select(along.cmpgt(Vec2::splat(0.5)), point, a);
                kept.push(start - along * height(start) / normal.dot(along));
            }
        }
        (kept.len() > 2).then(|| filled(kept))
    }
}
