//! Runs that the game lets go on, though nothing can come of them.

use crate::diagnostic::{Code, Diagnostic, short, short_pair};
use crate::geom::Aabb;
use crate::live::FrameFacts;
use crate::physics::{Body, Happening, Keys};
use crate::sim::Script;

/// A body that has fallen out of the level for so long is never coming back.
pub(crate) const LOST_S: f32 = 10.0;
/// In lengths of the body. A player who has more room than this is not stuck, but in a room.
const LARGEST_TRAP: f32 = 6.0;
const LEAST_MOVE_PX: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DeadEnd {
    /// With where it left the level.
    Lost(Aabb),
    /// With all that it still covers, and its own size.
    Stuck(Aabb, glam::Vec2),
}

/// What a player would try: to each side, running and jumping, jumping again in the air and off walls, and dashing.
pub(crate) fn escape_attempt(dt: f32) -> Script {
    let mut steps = Vec::new();
    for side in [Keys::RIGHT, Keys::LEFT, Keys::RIGHT | Keys::UP, Keys::LEFT | Keys::UP] {
        steps.extend([(0.3, side), (0.5, side | Keys::JUMP), (0.4, side)]);
        steps.extend([(0.3, side | Keys::JUMP), (0.05, side)].repeat(4));
        steps.extend([(0.1, side | Keys::DASH), (0.2, Keys::DOWN), (0.1, Keys::DOWN | Keys::JUMP)]);
    }
    Script::of_keys(steps.into_iter().map(|(seconds, keys)| ((seconds / dt).ceil() as usize, keys)), dt)
}

pub(crate) fn could_be_a_trap(covered: &Aabb, body: &Body) -> bool {
    covered.size().max_element() <= LARGEST_TRAP * body.bounds().size().max_element()
}

impl DeadEnd {
    /// `bodies` are the player after each frame of the script. It is stuck only if that ends with [`escape_attempt`].
    /// A game whose physics is not running in the last frame has paused, as at a game over, and so has dealt with it.
    pub(crate) fn of(script: &Script, bodies: &[Body], last: Option<&FrameFacts>) -> Option<Self> {
        if last.is_some_and(|facts| facts.is_idle) {
            return None;
        }
        let dt = script.stretches().last()?.1.dt;
        let last = |frames: usize| {
            let tail = &bodies[bodies.len().checked_sub(frames)?..];
            tail.iter().all(|body| !body.happened(Happening::Ended)).then_some(tail)
        };
        let has_fallen = |body: &&Body| body.happened(Happening::FellOut);
        if last((LOST_S / dt) as usize).is_some_and(|tail| tail.iter().all(|body| has_fallen(&body))) {
            return bodies.iter().rev().take_while(has_fallen).last().map(|body| Self::Lost(body.bounds()));
        }
        let attempt = escape_attempt(dt);
        let earlier = script.frames().checked_sub(attempt.frames())?;
        let has_tried = bodies.len() == script.frames() && script.inputs().skip(earlier).eq(attempt.inputs());
        if !has_tried {
            return None;
        }
        let tail = last(attempt.frames())?;
        let covered = tail.iter().map(Body::bounds).reduce(|a, b| a.union(&b))?;
        could_be_a_trap(&covered, &tail[0]).then(|| Self::Stuck(covered, tail[0].bounds().size()))
    }

    pub(crate) fn code(self) -> Code {
        match self {
            Self::Lost(_) => Code::OutOfLevel,
            Self::Stuck(..) => Code::Stuck,
        }
    }

    pub(crate) fn area(self) -> Aabb {
        let (Self::Lost(area) | Self::Stuck(area, _)) = self;
        area
    }

    pub(crate) fn diagnostic(self) -> Diagnostic {
        let at = short_pair(self.area().center().round());
        let message = match self {
            Self::Lost(_) => format!(
                "The player fell out of the level at {at}, and {} s later the game had neither ended its life nor put it back.",
                short(LOST_S)
            ),
            Self::Stuck(covered, size) if (covered.size() - size).max_element() < LEAST_MOVE_PX => {
                format!("The player is stuck at {at}: no key moves it, and the game does not end its life.")
            }
            Self::Stuck(covered, _) => format!(
                "The player is stuck in {}×{} px at {at}: no running, jumping or dashing got it out, and the game does not end its life.",
                short(covered.size().x.round()),
                short(covered.size().y.round()),
            ),
        };
        Diagnostic::new(self.code(), message).at(self.area().center())
    }
}
