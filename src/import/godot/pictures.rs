//! What a node draws.

use glam::{Affine2, UVec2, Vec2};

use super::loader::Loader;
use super::node::SceneNode;
use super::poses::{Pose, is_a_control};
use super::record::{GodotRecord, StoredValue};
use super::text::as_text;
use crate::diagnostic::Result;
use crate::files::has_extension;
use crate::import::limits;
use crate::map::{Color, Geometry, Object, Picture, Text, TileArt};

const MOST_NESTED_TEXTURES: usize = 8;
/// Of a picture whose file gives no size.
const PLACEHOLDER_SIZE: UVec2 = UVec2::splat(16);

/// `None` for a texture that is generated, such as a gradient. The size is 0 where the image's is not known.
pub(super) fn texture(loader: &mut Loader<'_>, stored: StoredValue<'_>) -> Result<Option<TileArt>> {
    texture_within(loader, stored, MOST_NESTED_TEXTURES)
}

fn texture_within(
    loader: &mut Loader<'_>,
    stored: StoredValue<'_>,
    depth_left: usize,
) -> Result<Option<TileArt>> {
    if let Some(target) =
        loader.target(stored)?.filter(|target| !has_extension(&target.found.path, &["tres"]))
    {
        let image = loader
            .intake
            .image(&target.found, &target.written, UVec2::ZERO, |finding| target.locate(finding));
        return Ok(Some(TileArt { image, origin: UVec2::ZERO, size: loader.intake.images[image.0].size }));
    }
    let record = loader.resource(stored)?.record;
    let inner = ["atlas", "diffuse_texture", "frame_0/texture"].into_iter().find_map(|key| record.get(key));
    if depth_left == 0 {
        return Ok(None);
    }
    let Some(inner) = inner else { return Ok(None) };
    texture_within(loader, inner, depth_left - 1)?.map(|whole| cut(whole, &record, "region")).transpose()
}

fn cut(whole: TileArt, record: &GodotRecord, key: &str) -> Result<TileArt> {
    let region: [f32; 4] = record.get(key).map_or(Ok([0.0; 4]), StoredValue::numbers)?;
    let [x, y, width, height] = region.map(|number| (number.round() as u32).min(limits::IMAGE_SIDE));
    let size = UVec2::new(width, height);
    Ok(if size.min_element() == 0 {
        whole
    } else {
        TileArt { origin: whole.origin + UVec2::new(x, y), size, ..whole }
    })
}

/// It is placed in the world. `white` is a picture to tint, for a plain colour.
pub(super) fn picture_of(
    loader: &mut Loader<'_>,
    node: &SceneNode,
    pose: &Pose,
    white: &mut Option<TileArt>,
) -> Result<Option<Picture>> {
    let record = &node.record;
    let mut tint = pose.tint.times(record.color("self_modulate")?);
    let art = match node.type_name.as_str() {
        "Sprite2D" => sprite_art(loader, record)?,
        "AnimatedSprite2D" => first_frame(loader, record)?,
        "TextureRect" => record.get("texture").map(|stored| texture(loader, stored)).transpose()?.flatten(),
        // A shader decides the colour of one that has a material.
        "ColorRect" if record.get("material").is_none() => {
            tint = tint.times(record.color("color")?);
            Some(*white.get_or_insert_with(|| TileArt {
                image: loader.intake.swatch(Color::WHITE, 1),
                origin: UVec2::ZERO,
                size: UVec2::ONE,
            }))
        }
        _ => None,
    };
    let Some(art) = art else { return Ok(None) };
    let mut size = if art.size.min_element() == 0 { PLACEHOLDER_SIZE } else { art.size }.as_vec2();
    let mut corner = Vec2::ZERO;
    if is_a_control(node) {
        let Some(own_size) = size_of_a_control(record)? else { return Ok(None) };
        size = own_size;
    } else {
        corner = record.vec2("offset", Vec2::ZERO)?
            - if record.flag("centered", true)? { size / 2.0 } else { Vec2::ZERO };
    }
    let sign = |key: &str| record.flag(key, false).map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
    let mirror = Vec2::new(sign("flip_h")?, sign("flip_v")?);
    let node_from_picture =
        Affine2::from_translation(corner + size * (1.0 - mirror) / 2.0) * Affine2::from_scale(mirror);
    Ok(Some(Picture {
        art: Some(art),
        size,
        object_from_picture: pose.world_from_node * node_from_picture,
        tint,
    }))
}

/// `None` where a container or the window decides it.
fn size_of_a_control(record: &GodotRecord) -> Result<Option<Vec2>> {
    let corner =
        |x: &str, y: &str| Ok(Vec2::new(record.number(x, 0.0)?, record.number(y, 0.0)?)) as Result<Vec2>;
    let size = corner("offset_right", "offset_bottom")? - corner("offset_left", "offset_top")?;
    let is_laid_out = record.whole("layout_mode", 0)? == 2;
    Ok((size.min_element() > 0.0 && !is_laid_out).then_some(size))
}

fn sprite_art(loader: &mut Loader<'_>, record: &GodotRecord) -> Result<Option<TileArt>> {
    let Some(mut art) = record.get("texture").map(|stored| texture(loader, stored)).transpose()?.flatten()
    else {
        return Ok(None);
    };
    if record.flag("region_enabled", false)? {
        art = cut(art, record, "region_rect")?;
    }
    let frames = UVec2::new(record.whole("hframes", 1)?, record.whole("vframes", 1)?).max(UVec2::ONE);
    let frame = record.whole("frame", 0)?;
    let size = art.size / frames;
    let place = UVec2::new(frame % frames.x, frame / frames.x % frames.y);
    Ok(Some(TileArt { origin: art.origin + place * size, size, ..art }))
}

fn first_frame(loader: &mut Loader<'_>, record: &GodotRecord) -> Result<Option<TileArt>> {
    let Some(stored) = record.get("sprite_frames") else { return Ok(None) };
    let frames = loader.resource(stored)?.record;
    let Some(animations) = frames.get("animations") else { return Ok(None) };
    let wanted = record
        .text("autoplay")
        .filter(|name| !name.is_empty())
        .or(record.text("animation"))
        .unwrap_or("default");
    let is_wanted = |animation: &StoredValue<'_>| {
        animation.entry("name").and_then(|name| as_text(name.value)) == Some(wanted)
    };
    let animation = animations.items().find(is_wanted).or(animations.items().next());
    let first = animation.and_then(|animation| animation.entry("frames")?.items().next()?.entry("texture"));
    let first = first.filter(|first| matches!(first.value, tscn::Value::Call { .. }));
    Ok(first.map(|first| texture(loader, first)).transpose()?.flatten())
}

pub(super) fn label_of(node: &SceneNode, pose: &Pose) -> Result<Option<Object>> {
    if node.type_name != "Label" {
        return Ok(None);
    }
    let record = &node.record;
    let Some((text, size)) = record.text("text").zip(size_of_a_control(record)?) else {
        return Ok(None);
    };
    let scale = pose.world_from_node.matrix2.y_axis.length();
    let alignment = |key: &str| record.whole(key, 0).map(|choice| (choice % 3) as f32 / 2.0);
    let text = Text {
        text: text.to_owned(),
        size_px: record.number("theme_override_font_sizes/font_size", 16.0)? * scale,
        color: record.color("theme_override_colors/font_color")?,
        wraps: record.whole("autowrap_mode", 0)? != 0,
        alignment: Vec2::new(alignment("horizontal_alignment")?, alignment("vertical_alignment")?),
    };
    Ok(Some(Object {
        position: pose.world_from_node.translation,
        size: size * scale,
        geometry: Geometry::Text(text.into()),
        ..Object::default()
    }))
}
