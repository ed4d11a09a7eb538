//! Enough of a run's result to tell where a replay first differs.

use flate2::Crc;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Run, Simulation, Take};
use crate::diagnostic::Result;
use crate::physics::Body;
use crate::source::Source;

const CHECK_DIGITS: &[u8; 32] = b"0123456789abcdefghijklmnopqrstuv";
/// Fifteen bits a frame. The checksum runs on, so a difference that one frame misses shows in the next.
const DIGITS_PER_FRAME: usize = 3;
const FRAMES_PER_LINE: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expected {
    frames: usize,
    /// The player's, at the end.
    pub position: Vec2,
    velocity: Vec2,
    checks: Vec<String>,
}

impl Expected {
    pub(super) fn first_difference(&self, other: &Self) -> Option<usize> {
        let own = self.checks.concat();
        let theirs = other.checks.concat();
        if own == theirs
            && (self.frames, self.position, self.velocity) == (other.frames, other.position, other.velocity)
        {
            return None;
        }
        let same_frames =
            own.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count() / DIGITS_PER_FRAME;
        Some((same_frames + 1).min(self.frames.max(other.frames)))
    }

    pub(super) fn of(source: &Source, take: &Take) -> Result<Self> {
        let mut checks = FrameChecks::default();
        let end = take.play(source, |simulation: &Simulation, _| {
            checks.add(simulation.world().bodies());
            Ok(true)
        })?;
        Ok(checks.ending_with(end.player()))
    }

    /// Of its frames up to this one.
    pub(super) fn of_a_run(run: &Run, last: usize) -> Self {
        let mut checks = FrameChecks::default();
        for frame in 1..=last {
            checks.add(run.bodies(frame));
        }
        checks.ending_with(&run.bodies(last)[0])
    }
}

#[derive(Default)]
struct FrameChecks {
    checksum: Crc,
    digits: Vec<char>,
}

impl FrameChecks {
    fn add(&mut self, bodies: &[Body]) {
        for number in
            bodies.iter().flat_map(|body| [body.position, body.velocity]).flat_map(|vector| vector.to_array())
        {
            self.checksum.update(&number.to_le_bytes());
        }
        let sum = self.checksum.sum();
        self.digits.extend(
            (0..DIGITS_PER_FRAME).map(|at| char::from(CHECK_DIGITS[(sum >> (5 * at)) as usize % 32])),
        );
    }

    fn ending_with(self, player: &Body) -> Expected {
        Expected {
            frames: self.digits.len() / DIGITS_PER_FRAME,
            position: player.position,
            velocity: player.velocity,
            checks: self
                .digits
                .chunks(DIGITS_PER_FRAME * FRAMES_PER_LINE)
                .map(|line| line.iter().collect())
                .collect(),
        }
    }
}
