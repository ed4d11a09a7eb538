//! Entities and their fields.

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2};
use serde_json::Value;

use super::schema::{EntityData, EntityDefinition, FieldData};
use crate::diagnostic::{Code, Diagnostic, Result, quoted, short_pair};
use crate::import::limits;
use crate::import::numbering::id_from;
use crate::map::{Color, ImageId, Object, Parts, Picture, Properties, PropertyValue, TileArt};

const MOST_REPEATS: f32 = 256.0;

/// The grid that a point field counts its cells on, in the world.
#[derive(Clone, Copy)]
pub(super) struct PointGrid {
    pub origin: Vec2,
    pub cell_px: f32,
}

pub(super) struct EntitySite<'a> {
    pub grid: PointGrid,
    pub level_name: &'a str,
    pub is_in_a_world: bool,
}

/// `image` is that of its tile.
pub(super) fn object_of(
    entity: &EntityData,
    definition: Option<&EntityDefinition>,
    image: Option<ImageId>,
    site: &EntitySite<'_>,
) -> Result<Object> {
    let usual_size =
        definition.map_or(Vec2::ZERO, |definition| Vec2::new(definition.width, definition.height));
    let size = Vec2::new(entity.width.unwrap_or(usual_size.x), entity.height.unwrap_or(usual_size.y));
    let pivot = Vec2::from(entity.pivot);
    let corner = Vec2::from(entity.px) - pivot * size;
    let mut label = format!("entity {}", quoted(&entity.identifier));
    if !corner.abs().max(size.abs()).cmple(Vec2::splat(limits::COORDINATE as f32)).all()
        || !corner.is_finite()
        || size.min_element() < 0.0
    {
        return Err(Diagnostic::new(
            Code::BadField,
            format!("the position or the size of {label} is out of range"),
        ));
    }
    if site.is_in_a_world {
        label += &format!(" of {}", quoted(site.level_name));
    }
    let mut properties = properties_of(&entity.field_instances, site.grid);
    if let Some(tags) = definition.map(|definition| &definition.tags).filter(|tags| !tags.is_empty()) {
        properties
            .entry("tag".to_owned())
            .or_insert(PropertyValue::Enum { names: tags.clone(), number: None });
    }
    let art = entity.tile.as_ref().map(|tile| {
        let [x, y, width, height] = tile.src_rect.unwrap_or([tile.x, tile.y, tile.w, tile.h]).map(u32::from);
        (UVec2::new(x, y), UVec2::new(width, height).max(UVec2::ONE))
    });
    let art = image.zip(art).map(|(image, (origin, size))| TileArt { image, origin, size });
    let mode = definition.and_then(|definition| definition.tile_render_mode.as_deref());
    let pictures = art.map(|art| pictures_of(art, mode, size, pivot)).unwrap_or_default();
    // A pivot on the far edge of its cell still belongs to that cell.
    let own_cell = ((Vec2::from(entity.px) - pivot.floor()) / site.grid.cell_px).floor();
    let handle = (own_cell + 0.5) * site.grid.cell_px - corner;
    let by_place = || format!("{} {} {}", site.level_name, entity.identifier, short_pair(corner));
    Ok(Object {
        id: id_from(&entity.iid.clone().unwrap_or_else(by_place)),
        class: entity.identifier.clone(),
        position: site.grid.origin + corner,
        size,
        properties,
        parts: Some(Arc::new(Parts { label, pictures, handle: Some(handle), pivot, ..Parts::default() })),
        ..Object::default()
    })
}

fn pictures_of(art: TileArt, mode: Option<&str>, entity_size: Vec2, pivot: Vec2) -> Vec<Picture> {
    let own_size = art.size.as_vec2();
    let picture = |corner: Vec2, size: Vec2| Picture {
        art: Some(art),
        size,
        object_from_picture: Affine2::from_translation(corner),
        tint: Color::WHITE,
    };
    let copies = (entity_size / own_size).round().max(Vec2::ONE);
    let size = match mode {
        Some("Repeat") if copies.element_product() <= MOST_REPEATS => {
            let size = entity_size / copies;
            let places =
                (0..copies.y as u32).flat_map(|y| (0..copies.x as u32).map(move |x| UVec2::new(x, y)));
            return places.map(|place| picture(place.as_vec2() * size, size)).collect();
        }
        None | Some("FitInside") => own_size * (entity_size / own_size).min_element(),
        Some("FullSizeUncropped" | "FullSizeCropped" | "Crop") => own_size,
        Some(_) => entity_size,
    };
    vec![picture((entity_size - size) * pivot, size)]
}

pub(super) fn properties_of(fields: &[FieldData], grid: PointGrid) -> Properties {
    let property = |field: &FieldData| {
        Some((field.identifier.clone(), from_field(&field.value, field.field_type.contains("Enum"), grid)?))
    };
    fields.iter().filter_map(property).collect()
}

/// A point becomes the middle of its cell, as `x` and `y`, and a reference the id of its entity.
fn from_field(value: &Value, is_an_enum: bool, grid: PointGrid) -> Option<PropertyValue> {
    if let Some((column, row)) = value["cx"].as_f64().zip(value["cy"].as_f64()) {
        let point = grid.origin.as_dvec2() + (glam::dvec2(column, row) + 0.5) * f64::from(grid.cell_px);
        let members = [("x", point.x), ("y", point.y)]
            .map(|(name, number)| (name.to_owned(), PropertyValue::Number(number)));
        return Some(PropertyValue::Class(members.into()));
    }
    if let Some(iid) = value["entityIid"].as_str() {
        return Some(PropertyValue::Number(id_from(iid).into()));
    }
    match value {
        Value::String(name) if is_an_enum => {
            Some(PropertyValue::Enum { names: vec![name.clone()], number: None })
        }
        Value::Array(items) => Some(PropertyValue::List(
            items.iter().filter_map(|item| from_field(item, is_an_enum, grid)).collect(),
        )),
        _ => from_json(value),
    }
}

pub(super) fn from_json(value: &Value) -> Option<PropertyValue> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => PropertyValue::Bool(*flag),
        Value::Number(number) => PropertyValue::Number(number.as_f64()?),
        Value::String(text) => PropertyValue::Text(text.clone()),
        Value::Array(items) => PropertyValue::List(items.iter().filter_map(from_json).collect()),
        Value::Object(members) => PropertyValue::Class(
            members.iter().filter_map(|(name, value)| Some((name.clone(), from_json(value)?))).collect(),
        ),
    })
}
