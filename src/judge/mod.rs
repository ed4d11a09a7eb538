//! The glitch judge. It is not the solver: it sees only where a box was, meant to go and ended, and what is solid.

mod breakpoint;
mod csv;
pub(crate) mod cure;
mod dead_end;
mod depth;
mod diagnosis;
mod episodes;
mod facts;
mod game_cure;
mod ride;
mod step;
#[cfg(test)]
mod tests;
mod witnessed;

pub(crate) use breakpoint::{Breakpoints, FrameEnd, Quantity, Relation, VariableWatch};
pub(crate) use csv::{Aside, ExtraColumns, write_csv, write_csv_of};
pub(crate) use cure::diagnose;
pub(crate) use dead_end::{DeadEnd, LOST_S, could_be_a_trap, escape_attempt};
pub(crate) use diagnosis::{Cure, Diagnosis};
pub(crate) use episodes::{EPISODE_GAP, Episode, GlitchLog};
pub(crate) use witnessed::diagnosis_of;

use std::sync::Arc;

use facts::{FactMemory, Witness};
use ride::JudgedRide;
use step::{BodyHistory, JITTER_GAP, JITTER_TURNS, JudgedStep};

use crate::frame::Frame;
use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::{Axis, Body, GlitchKind, Keys, Motion, Obstacle, Ride, Surroundings};
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Glitch {
    pub kind: GlitchKind,
    pub motion: Motion,
    pub axis: Option<Axis>,
    /// What the body is in, went through or caught on.
    pub obstacle: Option<Obstacle>,
    /// In its place, for a game that tells its facts.
    pub witness: Option<Witness>,
    /// It came of a carry or a push, and not of the body's own move.
    pub is_a_platforms_doing: bool,
}

/// Only jitter needs memory, and only of the last few steps.
#[derive(Clone)]
pub(crate) struct Judge {
    memories: Vec<BodyHistory>,
    of_facts: FactMemory,
    /// How far a position may be from the truth, as in a log that was rounded.
    blur_px: f32,
    /// Set for a source with a world of its own, which alone knows where the level's unread mechanisms are.
    only_a_reading: Option<Arc<Level>>,
}

impl Judge {
    /// How many earlier frames a new judge must see to agree with one that has seen them all.
    pub(crate) const WARM_UP_FRAMES: usize = (JITTER_TURNS as usize + 2) * (JITTER_GAP as usize + 1);

    pub(crate) fn of(source: &Source) -> Self {
        let abilities = source.abilities();
        Self {
            memories: Vec::new(),
            of_facts: FactMemory::default(),
            blur_px: abilities.blur_px,
            only_a_reading: abilities.has_its_own_world.then(|| source.level.clone()),
        }
    }

    /// The glitches in the source's next frame.
    pub(crate) fn glitches_in(&mut self, frame: Frame<'_>) -> Vec<Glitch> {
        let Frame { keys, bodies, motions, rides, around, facts } = frame;
        if let Some((facts, motion)) = facts.zip(motions.first()) {
            return self.of_facts.glitches_in(facts, motion, &bodies[0], keys);
        }
        self.memories.resize(bodies.len(), BodyHistory::default());
        let mut glitches = Vec::new();
        for (at, motion) in motions.iter().enumerate() {
            let body = &bodies[motion.body as usize];
            match rides.get(at) {
                Some(ride) => self.step_among_mechanisms(motion, ride, body, keys, around, &mut glitches),
                None => self.step(motion, body, keys, around, self.blur_px, &mut glitches),
            }
        }
        if let Some(level) = &self.only_a_reading {
            glitches.retain(|glitch| !glitch.obstacle.is_some_and(|obstacle| level.is_unread(&obstacle)));
        }
        glitches
    }

    #[inline(never)]
    fn step_among_mechanisms(
        &mut self,
        motion: &Motion,
        ride: &Ride,
        body: &Body,
        keys: Keys,
        around: Surroundings<'_>,
        glitches: &mut Vec<Glitch>,
    ) {
        if ride.is_crushed {
            return;
        }
        let state = ride.after();
        let around = Surroundings { state: &state, ..around };
        let both_ends =
            Aabb::from_min_size(ride.from, motion.size).union(&Aabb::from_min_size(motion.to, motion.size));
        if !around.may_have_movers_in(&both_ends.grown(around.touching_distance(&both_ends))) {
            return self.step(motion, body, keys, around, self.blur_px, glitches);
        }
        let judged = JudgedRide::new(motion, ride, around, self.blur_px);
        if let Some((kind, obstacle)) = judged.fault() {
            return glitches.push(Glitch {
                kind,
                motion: *motion,
                axis: None,
                obstacle: Some(obstacle),
                witness: None,
                is_a_platforms_doing: true,
            });
        }
        let leeway_px = judged.leeway_px();
        let motion = Motion { was_pushed: motion.was_pushed || leeway_px > 0.0, ..*motion };
        self.step(&motion, body, keys, around, self.blur_px + leeway_px, glitches);
    }

    #[inline(always)]
    fn step(
        &mut self,
        motion: &Motion,
        body: &Body,
        keys: Keys,
        around: Surroundings<'_>,
        blur_px: f32,
        glitches: &mut Vec<Glitch>,
    ) {
        let memory = &mut self.memories[motion.body as usize];
        let step = JudgedStep::new(motion, body, around, blur_px);
        let mut flag = |kind, axis, obstacle| {
            glitches.push(Glitch {
                kind,
                motion: *motion,
                axis,
                obstacle,
                witness: None,
                is_a_platforms_doing: false,
            })
        };
        if let Some(solid) = step.embedded() {
            flag(GlitchKind::Embed, None, Some(solid));
        }
        if let Some(solid) = step.tunnelled().or(step.fell_through(memory)) {
            flag(GlitchKind::Tunnel, None, Some(solid));
        }
        for axis in [Axis::X, Axis::Y] {
            let is_jittering = step.jitters(memory, keys, axis);
            let found = [
                (GlitchKind::Snag, step.snagged(axis)),
                (GlitchKind::Pop, step.popped(axis)),
                (GlitchKind::Jitter, is_jittering),
            ];
            for (kind, _) in found.iter().filter(|(_, is_found)| *is_found) {
                flag(*kind, Some(axis), step.touched(axis));
            }
        }
        memory.remember(keys, motion);
    }
}
