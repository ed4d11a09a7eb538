//! The art of whichever scene a game has gone on to.

use crate::judge::Episode;
use std::path::{Component, Path};
use std::sync::Arc;

use super::godot::godot_project_of;
use crate::diagnostic::Result;
use crate::files::{self, RememberingDisk};
use crate::import::LevelAddress;
use crate::level::{Level, MapFile};
use crate::live::{FrameFacts, LiveWorld};
use crate::sim::Run;

/// A level may wait a few frames before it builds itself.
const BUILDING_FRAMES: usize = 6;

/// `scene` is the game's name for it, which may be that of `opened` itself. `None` if it cannot be read.
pub(super) fn level_of_a_scene(opened: &Arc<Level>, scene: &str) -> Option<Arc<Level>> {
    let name = Path::new(scene.strip_prefix("res://")?);
    // A recording may name any file.
    if !name.components().all(|part| matches!(part, Component::Normal(_))) {
        return None;
    }
    let path = godot_project_of(&opened.file)?.join(name);
    if files::absolute(&path) == files::absolute(opened.file.path()) {
        return Some(opened.clone());
    }
    let file = MapFile::load(&RememberingDisk::default(), LevelAddress::of(path)).ok()?;
    Level::new(Arc::new(file), opened.rulebook.clone()).ok().map(Arc::new)
}

/// Empty if the game never has a player there.
pub(super) fn world_as_it_began(frames: impl Iterator<Item = Arc<FrameFacts>>, scene: &str) -> LiveWorld {
    let mut frames = frames.peekable();
    // A game that names its scenes is never in one with no name, and an hour need not be searched for that.
    if scene.is_empty() && frames.peek().is_some_and(|first| !first.scene.is_empty()) {
        return LiveWorld::default();
    }
    let in_it = frames.skip_while(|facts| *facts.scene != *scene).take_while(|facts| *facts.scene == *scene);
    let played = in_it.filter(|facts| facts.world.player().is_some()).take(BUILDING_FRAMES);
    played.last().map(|facts| facts.world.clone()).unwrap_or_default()
}

/// The scene that the game is in at this frame, as it began, once it has been built and has a player. The work of reading it is left to the closure.
pub(crate) fn level_of_the_scene_at(
    run: &Run,
    frame: usize,
) -> Option<impl FnOnce() -> Result<Option<Arc<Level>>> + use<>> {
    let track = &run.tracks().scene;
    let (scene, since) = track.at(frame)?;
    let is_in_it = |frame: &usize| track.at(*frame).is_some_and(|(_, own)| own == since);
    let built = (since..=run.last().min(since + BUILDING_FRAMES)).rfind(is_in_it)?;
    if built == run.last() && built < since + BUILDING_FRAMES && frame > 0 {
        return None;
    }
    let has_a_player = |world: &LiveWorld| world.player().is_some();
    let world = [built, frame]
        .into_iter()
        .filter_map(|frame| Some(run.facts(frame)?.world.clone()))
        .find(has_a_player)?;
    let scene = scene.clone();
    let shown = run.level().drawn().clone();
    Some(move || {
        let Some(drawn) = level_of_a_scene(&shown, &scene) else { return Ok(None) };
        drawn.in_world(&scene, &world, &[]).map(|level| Some(Arc::new(level)))
    })
}

/// The first glitch, or else the first marker, or else the first frame that has a player.
pub(crate) fn frame_worth_seeing(run: &Run, episodes: &[Episode]) -> usize {
    let has_a_player = |frame: &usize| run.facts(*frame).is_none_or(|facts| facts.world.player().is_some());
    let first_glitch = episodes.first().map(|episode| episode.first);
    first_glitch.or_else(|| run.marks().next()).or_else(|| (0..=run.last()).find(has_a_player)).unwrap_or(0)
}
