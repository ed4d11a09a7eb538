//! One short run in the game, from a reset.

use glam::Vec2;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::physics::{Body, Happening, Input, Keys};
use crate::sim::{Script, Start, Take};
use crate::source::Source;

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
        let played = take.play(game, |simulation, input| {
            let body = *simulation.player();
            // A game may take a frame or two to start its player, but after that an idle one is dead or in a cutscene.
            let is_idle =
                simulation.frame > 3 && simulation.world().facts.as_ref().is_some_and(|facts| facts.is_idle);
            let goes_on = !body.met_danger() && !body.happened(Happening::Teleported) && !is_idle;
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
