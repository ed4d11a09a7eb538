//! Each physics property that a level sets and the model leaves out. Any answer about that level is then a guess.
//!
//! Those that are in neither table are modelled, or bear only on rigid bodies, which the model does not move.

use glam::Vec2;
use tscn::Value;

use super::loader::Loader;
use super::record::StoredValue;
use super::shapes::BodyPart;
use super::tree::Tree;
use crate::diagnostic::{Code, Diagnostic, Severity, quoted};
use crate::map::Citation;

#[derive(Clone, Copy)]
enum Usual {
    Number(f64),
    Flag(bool),
    Pair(Vec2),
}

/// Whose it is, where `Player` is the player alone; its key; its default; what it does; and whether that changes ordinary play.
const OF_NODES: [(&str, &str, Usual, &str, bool); 15] = [
    (
        "Player",
        "motion_mode",
        Usual::Number(0.0),
        "makes it float, so that `is_on_floor()` is never true",
        true,
    ),
    (
        "Player",
        "up_direction",
        Usual::Pair(Vec2::NEG_Y),
        "makes something else than the ground its floor",
        true,
    ),
    ("Player", "slide_on_ceiling", Usual::Flag(true), "stops it dead under a sloping roof", false),
    ("Player", "floor_block_on_wall", Usual::Flag(true), "lets it walk on steep slopes", false),
    (
        "Player",
        "platform_floor_layers",
        Usual::Number(u32::MAX as f64),
        "keeps some platforms from carrying it",
        false,
    ),
    ("Player", "platform_wall_layers", Usual::Number(0.0), "lets moving walls carry it", false),
    ("Area2D", "gravity_space_override", Usual::Number(0.0), "changes the gravity within it", true),
    ("Area2D", "linear_damp_space_override", Usual::Number(0.0), "slows a rigid body within it", false),
    ("StaticBody2D", "constant_angular_velocity", Usual::Number(0.0), "turns whatever stands on it", false),
    (
        "AnimatableBody2D",
        "constant_angular_velocity",
        Usual::Number(0.0),
        "turns whatever stands on it",
        false,
    ),
    (
        "StaticBody2D",
        "collision_priority",
        Usual::Number(1.0),
        "changes which way a body is pushed out",
        false,
    ),
    (
        "AnimatableBody2D",
        "collision_priority",
        Usual::Number(1.0),
        "changes which way a body is pushed out",
        false,
    ),
    ("TileMapLayer", "use_kinematic_bodies", Usual::Flag(false), "lets its tiles carry a body", false),
    ("TileMap", "collision_animatable", Usual::Flag(false), "lets its tiles carry a body", false),
    (
        "CollisionShape2D",
        "one_way_collision_direction",
        Usual::Pair(Vec2::Y),
        "is taken as the nearest of the four sides",
        false,
    ),
];

/// Each with the ways to write its default, and what it does.
const OF_THE_PROJECT: [(&str, &[&str], &str); 2] = [
    ("physics/2d/default_gravity_vector", &["Vector2(0, 1)"], "turns or scales what `get_gravity()` gives"),
    (
        "physics/2d/physics_engine",
        &["DEFAULT", "GodotPhysics2D"],
        "puts another engine in place of Godot's own",
    ),
];

impl Usual {
    fn is(self, stored: StoredValue<'_>) -> bool {
        match (self, stored.value) {
            (Self::Number(usual), Value::Num(number)) => *number == usual,
            (Self::Flag(usual), Value::Ident(word)) => word.parse() == Ok(usual),
            (Self::Pair(usual), _) => {
                stored.numbers().is_ok_and(|pair| Vec2::from(pair).abs_diff_eq(usual, 1e-4))
            }
            _ => false,
        }
    }
}

fn left_out(what: String, effect: &str) -> String {
    format!("{what} {effect}, and the model leaves that out")
}

pub(super) fn warn_of_properties(loader: &mut Loader<'_>, tree: &Tree, player: Option<usize>) {
    for (node, own) in tree.nodes.iter().enumerate() {
        let kind = if player == Some(node) { "Player" } else { &own.type_name };
        for (_, key, usual, effect, is_grave) in OF_NODES.iter().filter(|(whose, ..)| *whose == kind) {
            let Some(stored) = own.record.get(key).filter(|stored| !usual.is(*stored)) else { continue };
            let message = left_out(format!("the `{key}` of {}", quoted(&tree.path_of(node))), effect);
            let severity = if *is_grave { Severity::Warning } else { Severity::Note };
            loader.intake.warn(stored.finding(Code::UnmodelledPhysics, message).with_severity(severity));
        }
    }
    for (key, usual, effect) in OF_THE_PROJECT {
        if loader.project().text(key).is_some_and(|text| !usual.contains(&text)) {
            let Citation { file, line, name } = loader.project().citation(key);
            let finding =
                Diagnostic::new(Code::UnmodelledPhysics, left_out(format!("the project's `{name}`"), effect));
            loader.intake.warn(finding.in_file(&file).on_line(line.unwrap_or(1)));
        }
    }
}

pub(super) fn warn_of_a_ray(loader: &mut Loader<'_>, player_parts: &[BodyPart]) {
    for part in player_parts.iter().filter(|part| part.is_a_ray) {
        let message = left_out(format!("the player's ray {}", quoted(&part.name)), "lifts it up steps");
        loader.intake.warn(part.holder.finding(Code::UnmodelledPhysics, message));
    }
}

/// The model has one margin for all one-way pieces.
pub(super) fn warn_of_margins(loader: &mut Loader<'_>, margins: &[(f32, Citation)], commonest: f32) {
    let Some((margin, Citation { file, line, name })) =
        margins.iter().max_by(|a, b| (a.0 - commonest).abs().total_cmp(&(b.0 - commonest).abs()))
    else {
        return;
    };
    if *margin != commonest {
        let message = format!(
            "this `{name}` is {margin}, and the model gives every one-way shape the commonest, which is {commonest}"
        );
        let severity = if (margin - commonest).abs() > 2.0 { Severity::Warning } else { Severity::Note };
        let finding = Diagnostic::new(Code::UnmodelledPhysics, message).with_severity(severity).in_file(file);
        loader.intake.warn(line.map_or(finding.clone(), |line| finding.on_line(line)));
    }
}
