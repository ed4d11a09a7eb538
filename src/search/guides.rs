//! The user's own play, as ways into a level.

use crate::live::GameEvent;
use crate::physics::{Happening, Input};
use crate::sim::{Run, Script};

/// A life that is shorter than this leads nowhere.
const SHORTEST_S: f32 = 1.0;

/// The keys of each of the run's lives that begins in this scene. A game that names no scenes has only the one.
pub(crate) fn lives_in(run: &Run, scene: Option<&str>) -> Vec<Script> {
    let mut lives: Vec<Vec<Input>> = Vec::new();
    let mut is_alive = false;
    for frame in 0..run.last() {
        let facts = run.facts(frame);
        let is_in_the_scene = facts.as_ref().zip(scene).is_none_or(|(facts, scene)| &*facts.scene == scene);
        let has_a_player = facts.as_ref().is_none_or(|facts| facts.world.player().is_some());
        let has_ended = match &facts {
            Some(facts) => facts.events.iter().any(|event| matches!(event, GameEvent::Level { .. })),
            None => run.bodies(frame)[0].happened(Happening::Ended),
        };
        is_alive &= !has_ended && is_in_the_scene;
        if !is_alive && is_in_the_scene && has_a_player {
            lives.push(Vec::new());
            is_alive = true;
        }
        if is_alive && let Some(life) = lives.last_mut() {
            life.push(run.input(frame + 1));
        }
    }
    lives.retain(|life| life.iter().map(|input| input.dt).sum::<f32>() >= SHORTEST_S);
    lives.into_iter().map(Script::from_iter).collect()
}
