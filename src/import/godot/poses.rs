//! Where each node is in the world, and how it is drawn.

use glam::{Affine2, Mat2, Vec2};

use super::loader::Loader;
use super::node::SceneNode;
use super::tree::Tree;
use crate::diagnostic::{Code, Result};
use crate::import::limits;
use crate::map::Color;

/// Under everything that `z_index` can order.
const BACKDROP_Z: i32 = -10_000;

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub world_from_node: Affine2,
    pub is_visible: bool,
    /// It is on a canvas of its own, in front of the game.
    pub is_interface: bool,
    pub z_index: i32,
    pub tint: Color,
    pub parallax: Vec2,
    /// The distance at which a backdrop repeats. It is 0 on an axis where it does not.
    pub repeat: Vec2,
}

const UNPLACED: Pose = Pose {
    world_from_node: Affine2::IDENTITY,
    is_visible: true,
    is_interface: false,
    z_index: 0,
    tint: Color::WHITE,
    parallax: Vec2::ONE,
    repeat: Vec2::ZERO,
};

/// By node.
pub(super) fn poses_of(loader: &mut Loader<'_>, tree: &Tree) -> Result<Vec<Pose>> {
    let mut poses: Vec<Pose> = Vec::new();
    for node in &tree.nodes {
        let parent = node.parent.map_or(UNPLACED, |parent| poses[parent]);
        let pose = loader.tolerate(pose_of(node, parent), "the node is left where its parent is")?;
        poses.push(pose.unwrap_or(parent));
    }
    Ok(poses)
}

pub(super) fn is_a_control(node: &SceneNode) -> bool {
    const ENDINGS: [&str; 7] = ["Control", "Container", "Rect", "Label", "Panel", "Button", "Bar"];
    ENDINGS.iter().any(|ending| node.type_name.ends_with(ending))
}

fn has_a_place(node: &SceneNode) -> bool {
    const OTHERS: [&str; 5] = ["", "ParallaxLayer", "CanvasGroup", "CanvasModulate", "BackBufferCopy"];
    node.type_name.ends_with("2D")
        || node.has_tiles()
        || OTHERS.contains(&node.type_name.as_str())
        || is_a_control(node)
}

fn pose_of(node: &SceneNode, parent: Pose) -> Result<Pose> {
    let record = &node.record;
    if !has_a_place(node) {
        let is_visible = record.flag("visible", true)?;
        let is_behind = record.number("layer", 1.0)? < 0.0;
        return Ok(match node.type_name.as_str() {
            "ParallaxBackground" => Pose {
                is_visible,
                z_index: BACKDROP_Z,
                parallax: record.vec2("scroll_base_scale", Vec2::ONE)?,
                ..UNPLACED
            },
            "CanvasLayer" if is_behind => {
                Pose { is_visible, z_index: BACKDROP_Z, parallax: Vec2::ZERO, ..UNPLACED }
            }
            // A game of pixel art is often shown through one, on a canvas of its own.
            "SubViewport" => UNPLACED,
            "CanvasLayer" => Pose { is_visible, is_interface: true, ..UNPLACED },
            _ => Pose { is_interface: parent.is_interface, ..UNPLACED },
        });
    }
    let above = if record.flag("top_level", false)? { Affine2::IDENTITY } else { parent.world_from_node };
    let world_from_node = above * Affine2::from_translation(node.placement) * parent_from_node(node)?;
    if !world_from_node.to_cols_array().iter().all(|number| f64::from(number.abs()) <= limits::COORDINATE) {
        return Err(
            record.finding(Code::BadField, "with its parents, the node's position or scale is out of range")
        );
    }
    let (parallax, repeat) = match node.type_name.as_str() {
        "ParallaxLayer" => (
            parent.parallax * record.vec2("motion_scale", Vec2::ONE)?,
            record.vec2("motion_mirroring", Vec2::ZERO)?,
        ),
        "Parallax2D" => (record.vec2("scroll_scale", Vec2::ONE)?, record.vec2("repeat_size", Vec2::ZERO)?),
        _ => (parent.parallax, Vec2::ZERO),
    };
    let z_above = if record.flag("z_as_relative", true)? { parent.z_index } else { 0 };
    Ok(Pose {
        world_from_node,
        is_visible: parent.is_visible && record.flag("visible", true)?,
        is_interface: parent.is_interface,
        z_index: z_above.saturating_add(record.number("z_index", 0.0)? as i32),
        tint: parent.tint.times(record.color("modulate")?),
        parallax: parallax.clamp(Vec2::splat(-16.0), Vec2::splat(16.0)),
        repeat: if repeat == Vec2::ZERO {
            parent.repeat
        } else {
            world_from_node.transform_vector2(repeat).abs()
        },
    })
}

fn parent_from_node(node: &SceneNode) -> Result<Affine2> {
    let record = &node.record;
    let position = if is_a_control(node) {
        Vec2::new(record.number("offset_left", 0.0)?, record.number("offset_top", 0.0)?)
    } else {
        record.vec2("position", Vec2::ZERO)?
    };
    let rotation = record.number("rotation", 0.0)?;
    let scale = record.vec2("scale", Vec2::ONE)?;
    let x_axis = direction(rotation) * scale.x;
    let y_axis = direction(rotation + record.number("skew", 0.0)?).perp() * scale.y;
    Ok(Affine2::from_mat2_translation(Mat2::from_cols(x_axis + 0.0, y_axis + 0.0), position))
}

/// Godot writes a quarter turn to six digits, which would leave a turned rectangle just short of being one.
fn direction(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincos(radians.into());
    let exact = Vec2::new(cos as f32, sin as f32);
    if exact.abs().min_element() < 1e-5 { exact.round() } else { exact }
}
