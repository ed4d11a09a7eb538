//! The art of whichever scene a game has gone on to.

use crate::judge::Episode;
use std::path::Path;

use rayon::prelude::*;
use std::sync::Arc;

use super::catalogue::Catalogue;
use super::home::{GameEngine, GameHome, is_within};
use crate::diagnostic::Result;
use crate::files::{self, RememberingDisk};
use crate::import::LevelAddress;
use crate::level::{Level, MapFile, MapLesson};
use crate::live::{FrameFacts, LiveWorld};
use crate::sim::Run;
use crate::source::Entrance;

/// A level may wait a few frames before it builds itself.
const BUILDING_FRAMES: usize = 6;
const MOST_LEVELS_TRIED: usize = 200;
/// In thousandths of the world's ground.
const LEAST_MERIT: u32 = 600;

/// `scene` is the game's name for it, which may be that of `opened` itself. `None` if it cannot be read.
pub(super) fn level_of_a_scene(
    opened: &Arc<Level>,
    entrance: &Entrance,
    scene: &str,
    world: &LiveWorld,
) -> Option<Arc<Level>> {
    let home = GameHome::around(&opened.file, None, entrance.scene.as_deref())?;
    if home.engine != GameEngine::Godot {
        // A game that was started by a command of the user's own was told its level.
        return entrance.scene.as_ref().map(|_| level_under(world, opened, &home));
    }
    let name = Path::new(scene.strip_prefix("res://")?);
    // A recording may name any file.
    is_within(name).then(|| level_at(LevelAddress::of(home.folder.join(name)), opened))?
}

fn level_at(address: LevelAddress, opened: &Arc<Level>) -> Option<Arc<Level>> {
    if files::absolute(&address.file) == files::absolute(opened.file.path())
        && address.name == opened.file.address.name
    {
        return Some(opened.clone());
    }
    let file = MapFile::load(&RememberingDisk::default(), address).ok()?;
    Level::new(Arc::new(file), opened.rulebook.clone()).ok().map(Arc::new)
}

fn levels_of(home: &GameHome) -> impl Iterator<Item = LevelAddress> {
    let levels =
        Catalogue::of(&RememberingDisk::default(), &home.folder).into_iter().flat_map(|own| own.levels);
    let is_a_tools = |address: &LevelAddress| address.file.iter().any(|part| part == "node_modules");
    levels.map(|level| level.address).filter(move |address| !is_a_tools(address)).take(MOST_LEVELS_TRIED)
}

/// Of all the game's level files, the one that has most of this world's ground. Where none has, there is no art.
fn level_under(world: &LiveWorld, opened: &Arc<Level>, home: &GameHome) -> Arc<Level> {
    let lesson_of = |level: &Arc<Level>| (MapLesson::of(level, world).share_explained * 1000.0) as u32;
    if lesson_of(opened) == 1000 {
        return opened.clone();
    }
    let addresses: Vec<LevelAddress> = levels_of(home).collect();
    let levels = addresses.into_par_iter().filter_map(|address| level_at(address, opened));
    let rated: Vec<(u32, Arc<Level>)> = levels.map(|level| (lesson_of(&level), level)).collect();
    let best =
        rated.into_iter().rev().max_by_key(|(merit, _)| *merit).filter(|(merit, _)| *merit >= LEAST_MERIT);
    let blank =
        || Level::new(Arc::new(MapFile::of_a_game(home.folder.join(&home.entry))), opened.rulebook.clone());
    best.map(|(_, level)| level).or_else(|| blank().ok().map(Arc::new)).unwrap_or_else(|| opened.clone())
}

/// For a game that tells no world. A level that the user opened is taken at their word.
pub(super) fn level_loaded_by(opened: &Arc<Level>, entrance: &Entrance, loaded: &[String]) -> Arc<Level> {
    let home = if opened.file.is_a_game {
        GameHome::around(&opened.file, None, entrance.scene.as_deref())
    } else {
        None
    };
    // Tiled's export for LÖVE is beside its source.
    let is_loaded = |address: &LevelAddress| {
        loaded.iter().any(|name| Path::new(name).file_stem() == address.file.file_stem())
    };
    let found = home
        .and_then(|home| levels_of(&home).filter(is_loaded).find_map(|address| level_at(address, opened)));
    found.unwrap_or_else(|| opened.clone())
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
    let entrance = run.source().entrance().cloned().unwrap_or_default();
    Some(move || {
        let Some(drawn) = level_of_a_scene(&shown, &entrance, &scene, &world) else { return Ok(None) };
        drawn.in_world(&scene, &world, &[]).map(|level| Some(Arc::new(level)))
    })
}

/// The first glitch, or else the first marker, or else the first frame that has a player.
pub(crate) fn frame_worth_seeing(run: &Run, episodes: &[Episode]) -> usize {
    let has_a_player = |frame: &usize| run.facts(*frame).is_none_or(|facts| facts.world.player().is_some());
    let first_glitch = episodes.first().map(|episode| episode.first);
    first_glitch.or_else(|| run.marks().next()).or_else(|| (0..=run.last()).find(has_a_player)).unwrap_or(0)
}
