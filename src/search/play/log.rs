//! What one life of a search came to.

use glam::Vec2;

use super::experience::Lesson;
use super::scenery::LiftTracks;
use crate::diagnostic::Diagnostic;
use crate::geom::Aabb;
use crate::judge::Glitch;
use crate::live::LiveWorld;
use crate::sim::Script;

#[derive(Clone, Copy)]
pub(super) struct PlaceVisit {
    pub frame: usize,
    pub feet: Vec2,
    pub is_grounded: bool,
    pub changes: u64,
}

#[derive(Clone, Copy)]
pub(super) struct LandmarkTouch {
    pub landmark: usize,
    pub frame: usize,
    pub has_vanished: bool,
    /// The life ended of it, or the player was put back.
    pub is_blamed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::search) enum LifeEnding {
    /// The game ended it, or has held the player still for too long.
    Over,
    /// It fell out of the level, and was not watched.
    Fell,
    /// It fell out of the level, and the game did nothing.
    Lost,
    /// It was in a trap from this frame on.
    Stuck(usize),
    Scene {
        name: String,
        frame: usize,
        has_a_player: bool,
    },
    Failed(Diagnostic),
}

pub(in crate::search) struct SeenGlitch {
    pub glitch: Glitch,
    pub frame: usize,
    /// That of a script's error.
    pub line: Option<usize>,
}

#[derive(Default)]
pub(in crate::search) struct LifeLog {
    pub script: Script,
    pub frames: usize,
    /// The frames with which it only went back to a place.
    pub replayed: usize,
    pub judged: usize,
    pub ending: Option<LifeEnding>,
    /// The frame in which it ended, or began to.
    pub last_frame_alive: usize,
    pub has_fallen_out: bool,
    pub is_paused: bool,
    /// The feet when they were last on the ground.
    pub last_footing: Vec2,
    pub glitches: Vec<SeenGlitch>,
    pub(super) visits: Vec<PlaceVisit>,
    pub(super) touches: Vec<LandmarkTouch>,
    pub(super) fatal_touch: Option<LandmarkTouch>,
    /// For each landmark, the frame in which the body was nearest, and the body then.
    pub(super) closest: Vec<(usize, Aabb)>,
    /// Each set of changes, with the world as it last was with those.
    pub(super) worlds: Vec<(u64, LiveWorld)>,
    pub(super) tracks: LiftTracks,
    pub(super) lessons: Vec<Lesson>,
    /// The height and the time to the top of each full jump that met no ceiling, with the speed of its run.
    pub(super) jumps: Vec<[f32; 3]>,
}

pub(super) fn gap_px(a: &Aabb, b: &Aabb) -> f32 {
    (a.min - b.max).max(b.min - a.max).max(Vec2::ZERO).length()
}
