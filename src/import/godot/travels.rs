//! How each node moves: by an animation, along a path, with a node above it, or as a `RemoteTransform2D` says.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::animations;
use super::followers::PathFollower;
use super::loader::Loader;
use super::mistakes::{SetUp, hold_back_what_carries_nobody};
use super::numbers::ScriptNumbers;
use super::tree::{ROOT, Tree};
use crate::diagnostic::{Result, quoted};
use crate::map::Travel;

/// The physics server learns of a move this many ticks after an animation has made it.
const LAG_TICKS: f64 = 1.0;

static MOVES_ITSELF: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s+(self\.)?((global_)?(position|rotation)\w*(\.[xy])?\s*[+-]?=[^=]|(move_and_collide|move_and_slide|translate|rotate)\()|tween_property\(.*(position|rotation|progress)"#).expect("a test uses it")
});

/// By node.
pub(super) fn travels_of(set_up: &mut SetUp<'_, '_>) -> Result<Vec<Option<Arc<Travel>>>> {
    let (tree, poses) = (set_up.tree, set_up.poses);
    let loader = &mut *set_up.loader;
    let rate_hz = loader.project().number(super::parameters::RATE, 60.0).unwrap_or(60.0);
    let mut own: Vec<Option<Travel>> = vec![None; tree.nodes.len()];
    for player in nodes_of_type(tree, "AnimationPlayer").filter(|player| !poses[*player].is_interface) {
        let travels = animations::travels_by(loader, tree, poses, player);
        for (node, travel) in loader.tolerate(travels, "its animations are left out")?.unwrap_or_default() {
            own[node] = Some(travel);
        }
    }
    for node in nodes_of_type(tree, "PathFollow2D") {
        let follower = PathFollower::at(loader, tree, poses, node);
        let Some(follower) = loader.tolerate(follower, "its path is left out")?.flatten() else { continue };
        // A scene that has both usually animates an open path, and runs round a closed one.
        if own[node].is_none() || follower.curve.is_closed() {
            own[node] = follower.scripted_travel(loader, tree, node, rate_hz).or(own[node].take());
        }
        own[node].get_or_insert_with(|| {
            Travel::Unread("only a script knows how it goes along its path".to_owned())
        });
    }
    for (node, travel) in own.iter_mut().enumerate() {
        match travel {
            Some(Travel::Known(course) | Travel::Guessed(course, _)) => {
                course.head_start_s -= LAG_TICKS / f64::from(rate_hz)
            }
            Some(Travel::Unread(_) | Travel::Still) => {}
            None => *travel = moved_by_its_script(loader, tree, node),
        }
    }
    let inherited = with_those_above(tree, &own);
    for remote in nodes_of_type(tree, "RemoteTransform2D") {
        let target = tree.nodes[remote].record.text("remote_path").and_then(|path| tree.follow(remote, path));
        if let Some((target, travel)) = target.zip(inherited[remote].as_deref()) {
            let apart = poses[remote].world_from_node.translation - poses[target].world_from_node.translation;
            let mut travel = travel.clone();
            if let Travel::Known(course) | Travel::Guessed(course, _) = &mut travel {
                course.shift(apart);
            }
            own[target] = Some(travel);
        }
    }
    let mut travels = with_those_above(tree, &own);
    hold_back_what_carries_nobody(set_up, &mut travels, &Vec::from_iter(own.iter().map(Option::is_some)));
    Ok(travels)
}

fn nodes_of_type(tree: &Tree, type_name: &str) -> impl Iterator<Item = usize> {
    (0..tree.nodes.len()).filter(move |node| tree.nodes[*node].type_name == type_name)
}

fn moved_by_its_script(loader: &mut Loader<'_>, tree: &Tree, node: usize) -> Option<Travel> {
    let own = &tree.nodes[node];
    let holds_a_body = own.is_a_body() || own.children.iter().any(|child| tree.nodes[*child].is_a_body());
    if !holds_a_body || node == ROOT || own.type_name == "RigidBody2D" {
        return None;
    }
    let script = loader.script_name(&own.record)?;
    let moves = loader.script_fact(&own.record, "moves itself", |loader| {
        ScriptNumbers::of_node(loader, &own.record).lines().any(|line| MOVES_ITSELF.is_match(line))
    });
    moves.then(|| Travel::Unread(format!("the script {} moves it, and no script is run", quoted(&script))))
}

fn with_those_above(tree: &Tree, own: &[Option<Travel>]) -> Vec<Option<Arc<Travel>>> {
    let mut all: Vec<Option<Arc<Travel>>> = Vec::new();
    for (node, travel) in tree.nodes.iter().zip(own) {
        let above = node.parent.and_then(|parent| all[parent].clone());
        all.push(match (travel, above) {
            (Some(_), Some(_)) => {
                Some(Arc::new(Travel::Unread("both it and a node above it move".to_owned())))
            }
            (Some(travel), None) => Some(Arc::new(travel.clone())),
            (None, above) => above,
        });
    }
    all
}
