//! The settings that the project and its player give.

use super::loader::Loader;
use super::movement::{ScriptedMovement, stated};
use super::node::SceneNode;
use super::numbers::ScriptNumbers;
use super::shapes::{BodyPart, Outline};
use super::tree::Tree;
use crate::diagnostic::{Code, Result, quoted, short};
use crate::geom::{Aabb, Shape};
use crate::map::{Citation, StatedSetting};

const GRAVITY: &str = "physics/2d/default_gravity";
pub(super) const RATE: &str = "physics/common/physics_ticks_per_second";

/// A later one wins.
pub(super) fn read(
    loader: &mut Loader<'_>,
    tree: &Tree,
    player: Option<(usize, &[BodyPart])>,
) -> Result<Vec<StatedSetting>> {
    let mut settings = Vec::new();
    let mut from_the_project = |key: &'static str, name: &str, default: f32| {
        let value = loader.project().number(name, default);
        let value = loader.tolerate(value, "the default is used")?.unwrap_or(default);
        let citation = loader.project().citation(name);
        let file =
            if citation.file.as_os_str().is_empty() { loader.scene.path.clone() } else { citation.file };
        settings.push(stated(key, value, Citation { file, ..citation }));
        Ok(value) as Result<f32>
    };
    let gravity = from_the_project("gravity", GRAVITY, 980.0)?;
    let rate_hz = from_the_project("rate", RATE, 60.0)?;
    let Some((player, parts)) = player else { return Ok(settings) };
    let node = &tree.nodes[player];
    settings.extend(body_of(loader, node, parts));
    let of_the_floor = floor_parameters(node);
    settings.extend(loader.tolerate(of_the_floor, "the defaults are used")?.unwrap_or_default());
    let movement = loader.script_fact(&node.record, "movement", |loader| {
        let numbers = ScriptNumbers::of_player(loader, tree, player, gravity);
        ScriptedMovement::read(loader, &numbers, gravity, rate_hz)
    });
    let has_a_script = movement.has_a_script;
    let scripted = movement.into_settings(loader);
    let unread: Vec<&str> = ["run_speed", "jump_speed"]
        .into_iter()
        .filter(|key| scripted.iter().all(|setting| setting.key != *key))
        .collect();
    if !unread.is_empty() {
        let cause = if has_a_script {
            "no plain number in the player's script has a telling name"
        } else {
            "the player's script is missing"
        };
        let message = format!("{cause}, so a default stands in for {}", unread.join(" and "));
        loader.intake.warn(node.record.finding(Code::UnreadMovement, message));
    }
    settings.extend(scripted);
    Ok(settings)
}

pub(super) fn bounds_of(parts: &[BodyPart]) -> Option<Aabb> {
    let bounds = parts.iter().filter_map(|part| match &part.outline {
        Outline::Bounded(shape) => Some(shape.bounds()),
        Outline::HalfPlane { .. } => None,
    });
    bounds.reduce(|a, b| a.union(&b))
}

fn body_of(loader: &mut Loader<'_>, node: &SceneNode, parts: &[BodyPart]) -> Vec<StatedSetting> {
    let Some((first, size)) = parts.first().zip(bounds_of(parts).map(|bounds| bounds.size())) else {
        return Vec::new();
    };
    let only_shape = match parts {
        [BodyPart { outline: Outline::Bounded(shape), .. }] => Some(shape),
        _ => None,
    };
    let is_round = only_shape.and_then(Shape::round_radius).is_some();
    let mut departures = Vec::new();
    if !is_round && only_shape.and_then(Shape::as_rect).is_none() {
        departures.push(format!(
            "its shape is taken as the {}×{} px box around it",
            short(size.x),
            short(size.y)
        ));
    }
    if node.type_name != "CharacterBody2D" {
        departures.push(format!("it is a {}, and is moved as a CharacterBody2D", node.type_name));
    }
    if !departures.is_empty() {
        let message = format!(
            "the player {} is only roughly modelled: {}",
            quoted(&node.name),
            departures.join(", and ")
        );
        loader.intake.warn(node.record.finding(Code::RoughPlayer, message));
    }
    let cited = |keys: [&str; 3]| {
        let in_the_resource =
            first.resource.as_ref().and_then(|resource| keys.iter().find_map(|key| resource.get(key)));
        in_the_resource
            .or(first.holder.get("polygon"))
            .map_or_else(|| first.holder.citation("shape"), |stored| stored.citation())
    };
    let mut settings = vec![
        stated("body_width", size.x, cited(["size", "radius", "points"])),
        stated("body_height", size.y, cited(["size", "height", "radius"])),
    ];
    settings.extend(is_round.then(|| stated("body_shape", "capsule", first.holder.citation("shape"))));
    settings
}

fn floor_parameters(node: &SceneNode) -> Result<Vec<StatedSetting>> {
    let record = &node.record;
    let mut settings = Vec::new();
    for key in ["safe_margin", "floor_snap_length", "max_slides"] {
        settings.extend(
            record
                .get(key)
                .map(|stored| stored.number().map(|value| stated(key, value, stored.citation())))
                .transpose()?,
        );
    }
    for key in ["floor_constant_speed", "floor_stop_on_slope"] {
        settings.extend(
            record
                .get(key)
                .map(|stored| record.flag(key, false).map(|value| stated(key, value, stored.citation())))
                .transpose()?,
        );
    }
    if let Some(stored) = record.get("platform_on_leave") {
        let choice =
            ["always", "unless-falling", "never"].get(record.whole("platform_on_leave", 0)? as usize);
        settings.extend(choice.map(|choice| stated("keep_platform_speed", choice, stored.citation())));
    }
    if let Some(stored) = record.get("floor_max_angle") {
        settings.push(stated(
            "floor_max_angle",
            short(stored.number()?.to_degrees().min(90.0)),
            stored.citation(),
        ));
    }
    Ok(settings)
}

/// The engine has one margin for all one-way pieces, so it is given the commonest.
pub(super) fn one_way_margin(mut margins: Vec<(f32, Citation)>) -> Option<StatedSetting> {
    margins.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (margin, citation) = margins.chunk_by(|a, b| a.0 == b.0).max_by_key(|alike| alike.len())?.first()?;
    citation.line.map(|_| stated("one_way_margin", margin, citation.clone()))
}
