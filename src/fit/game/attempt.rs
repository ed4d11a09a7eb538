//! One short run in the game, from a reset.

use glam::Vec2;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::physics::{Body, Happening, Input, Keys};
use crate::sim::{Script, Start, Take};
use crate::source::Source;

/// A game may take so long to start its player or to change its state. After that it is dead, or in a cutscene.
const MOST_IDLE_FRAMES: usize = 3;

/// Keys, each held for so many seconds, and for at least a frame.
pub(super) type KeyPlan<'a> = &'a [(f32, Keys)];

pub(super) struct Attempt {
    pub start: Vec2,
    /// Each frame's keys and the body after it, until the body died or was sent somewhere else.
    pub frames: Vec<(Keys, Body)>,
    /// It ends the frames too.
    pub crash: Option<Diagnostic>,
}

impl Attempt {
    pub(super) fn play(game: &Source, start: Vec2, plan: KeyPlan<'_>) -> Result<Self> {
        let settings = game.settings_with(&Default::default());
        let mut script = Script::default();
        for (seconds, keys) in plan {
            let frames = (seconds * settings.rate).round().max(1.0) as usize;
            script.push(frames, Input { dt: settings.frame_time(), keys: *keys });
        }
        let take = Take { start: Start { at: Some(start), ..Start::default() }, script, ..Take::default() };
        let mut frames = Vec::new();
        let mut idle_frames = 0;
        let played = take.play(game, |simulation, input| {
            let body = *simulation.player();
            let is_idle = simulation.world().facts.as_ref().is_some_and(|facts| facts.is_idle);
            // Many a player's script does not move a body that stands with no key held.
            let is_resting = body.is_grounded() && input.keys == Keys::NONE;
            idle_frames = if is_idle && !is_resting { idle_frames + 1 } else { 0 };
            if idle_frames > MOST_IDLE_FRAMES {
                frames.truncate(frames.len() - MOST_IDLE_FRAMES);
                return Ok(false);
            }
            let goes_on = !body.met_danger() && !body.happened(Happening::Teleported);
            frames.extend(goes_on.then_some((input.keys, body)));
            Ok(goes_on)
        });
        match played {
            Err(error) if error.kind != Code::GameCrashed => Err(error),
            played => Ok(Self { start, frames, crash: played.err() }),
        }
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.frames.iter().map(|(_, body)| body)
    }

    /// The move in each frame.
    pub(super) fn moves(&self) -> Vec<Vec2> {
        let corners: Vec<Vec2> =
            [self.start].into_iter().chain(self.bodies().map(|body| body.position)).collect();
        corners.array_windows().map(|[from, to]| *to - *from).collect()
    }
}
