//! One seeded burst of play, from somewhere that the body can stand.

use fastrand::Rng;
use glam::Vec2;

use super::lifts;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::geom::Aabb;
use crate::judge::Glitch;
use crate::judge::Judge;
use crate::judge::cure::switch_that_mends;
use crate::judge::{DeadEnd, LOST_S, escape_attempt};
use crate::physics::Body;
use crate::physics::LevelState;
use crate::physics::{GlitchKind, Input, Keys, Kinds};
use crate::search::arena::Arena;
use crate::sim::{Script, Start, Take};
use crate::source::Instance;

/// Long enough for a run-up, a jump and a long fall.
pub(super) const LENGTH_S: f32 = 2.0;
const MOST_FRAMES: usize = 600;
const SHOVE_S: f32 = 0.1;
/// No game that is being played takes longer over a frame, whatever its cap.
const LONGEST_FRAME_S: f32 = 1.0;

#[derive(Clone)]
pub(super) struct Trial {
    pub start: Vec2,
    pub inputs: Vec<Input>,
}

/// What a glitch is grouped by.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signature {
    pub kind: GlitchKind,
    pub at: Vec2,
    /// The switch that mends its step.
    pub cause: Option<&'static str>,
    /// A script's line raises the same error wherever the player is.
    pub line: Option<usize>,
}

impl Signature {
    /// `line` is that of the frame's error, if it has one.
    pub(super) fn is_of(&self, glitch: &Glitch, line: Option<usize>, near_px: f32) -> bool {
        let is_there = match self.line {
            Some(own) => line == Some(own),
            None => place_of(glitch).distance(self.at) <= near_px,
        };
        glitch.kind == self.kind && is_there
    }
}

pub(super) struct Sighting {
    /// It took frames longer than usual.
    pub is_slow: bool,
    pub frames: usize,
    pub trial: usize,
    pub signature: Signature,
}

pub(super) fn place_of(glitch: &Glitch) -> Vec2 {
    if let Some(witness) = glitch.witness {
        return witness.at;
    }
    let body = Aabb::from_min_size(glitch.motion.to, glitch.motion.size);
    glitch.obstacle.map_or(body.center(), |solid| body.center().clamp(solid.bounds.min, solid.bounds.max))
}

impl Trial {
    /// Trial `number` of this seed is the same whichever thread makes it.
    pub(super) fn random(arena: &Arena, standing: Vec2, seed: u64, number: usize) -> Self {
        let mut random = Rng::with_seed(
            Rng::with_seed(seed).u64(..) ^ (number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15),
        );
        let settings = arena.settings();
        let size = arena.settings().body_size();
        let nudged = standing
            + Vec2::new(
                (random.f32() - 0.5) * size.x,
                if random.bool() { 0.0 } else { -random.f32() * size.y / 4.0 },
            );
        let is_free = |corner: &Vec2| {
            arena
                .world
                .surroundings()
                .first_overlap(&Aabb::from_min_size(*corner, size), Kinds::WALLS)
                .is_none()
        };
        let start =
            Some(nudged).filter(|corner| is_free(corner) && arena.is_fair_start(*corner)).unwrap_or(standing);

        let usual = settings.frame_time();
        let has_fixed_step =
            arena.source.engine(settings).is_some_and(|engine| engine.profile().has_fixed_step);
        let longest = if has_fixed_step { usual } else { settings.dt_cap.min(LONGEST_FRAME_S).max(usual) };
        // Whole milliseconds make a script that is easy to read.
        let slow = (((usual + (longest - usual) * random.f32()) * 1e3).ceil() / 1e3).clamp(usual, longest);
        let (dt, has_hitches) = match random.u8(..8) {
            0..4 => (usual, false),
            4 => (usual, true),
            5 => (longest, false),
            _ => (slow, false),
        };
        let onwards = if random.bool() { [Keys::RIGHT, Keys::LEFT] } else { [Keys::LEFT, Keys::RIGHT] };
        let mut inputs = Vec::new();
        let frames = ((LENGTH_S / dt) as usize).clamp(4, MOST_FRAMES);
        while inputs.len() < frames {
            let steering = [onwards[0], onwards[0], onwards[0], onwards[1], Keys::NONE][random.usize(..5)];
            let action = match random.u8(..16) {
                0..7 => Keys::JUMP,
                10 if settings.dash_speed > 0.0 => Keys::DASH,
                7 => Keys::UP,
                8 => Keys::DOWN,
                9 => Keys::DOWN | Keys::JUMP,
                _ => Keys::NONE,
            };
            let keys = steering | action;
            inputs.extend(std::iter::repeat_n(Input { dt, keys }, 1 + random.usize(..frames.div_ceil(4))));
            inputs.extend((has_hitches && random.bool()).then_some(Input { dt: longest, keys }));
        }
        inputs.truncate(frames);
        let period_s = lifts::period_near_s(arena, Aabb::from_min_size(start, size));
        if period_s > 0.0 {
            let wait_frames = ((random.f32() * period_s / dt) as usize).min(4 * MOST_FRAMES);
            inputs.splice(..0, std::iter::repeat_n(Input { dt, keys: Keys::NONE }, wait_frames));
        }
        Self { start, inputs }
    }

    pub(super) fn from_the_start(arena: &Arena, script: &Script, frames: usize) -> Self {
        Self { start: arena.player().position, inputs: script.inputs().take(frames).collect() }
    }

    /// With what shows that a dead end of this code is one.
    pub(super) fn to_the_end(&self, code: Code, arena: &Arena) -> Self {
        let dt = arena.settings().frame_time();
        let tail = match code {
            Code::Stuck => escape_attempt(dt),
            Code::OutOfLevel => {
                Script::of_keys([(((LOST_S + LENGTH_S) / dt) as usize, Keys::NONE)].into_iter(), dt)
            }
            _ => Script::default(),
        };
        Self { start: self.start, inputs: self.inputs.iter().copied().chain(tail.inputs()).collect() }
    }

    /// Gives the dead end that it comes to, if any, and the body before each of its own frames.
    pub(super) fn play_to_a_dead_end(
        &self,
        code: Code,
        arena: &Arena,
    ) -> Result<(Option<DeadEnd>, Vec<Body>)> {
        let take = self.to_the_end(code, arena).take(arena);
        let mut bodies = vec![Body { position: self.start, ..arena.player() }];
        let mut last_facts = None;
        take.play(&arena.source, |simulation, _| {
            bodies.push(*simulation.player());
            last_facts.clone_from(&simulation.world().facts);
            Ok(true)
        })?;
        let dead_end = DeadEnd::of(&take.script, &bodies[1..], last_facts.as_deref());
        bodies.truncate(self.inputs.len());
        Ok((dead_end, bodies))
    }

    pub(super) fn take(&self, arena: &Arena) -> Take {
        let is_the_games_own = arena.is_played() && self.start == arena.player().position;
        let start = if is_the_games_own {
            arena.setup.start
        } else {
            Start { at: Some(self.start), ..Start::default() }
        };
        Take { start, ..arena.take(self.inputs.iter().copied().collect()) }
    }

    /// With nothing left over from an earlier trial. Gives the first glitch that `counts`, and the body before each frame up to that.
    pub(super) fn play_to_a_glitch(
        &self,
        arena: &Arena,
        counts: impl Fn(&Glitch, Option<usize>) -> bool,
    ) -> Result<(Option<Glitch>, Vec<Body>)> {
        let mut judge = Judge::of(&arena.source);
        let mut bodies = vec![Body { position: self.start, ..arena.player() }];
        let mut first = None;
        let end = self.take(arena).play(&arena.source, |simulation, input| {
            let frame = simulation.last_frame(input.keys);
            let line = frame.facts.and_then(|facts| facts.errors.first()?.line);
            first = judge
                .glitches_in(frame)
                .into_iter()
                .find(|glitch| glitch.motion.body == 0 && counts(glitch, line));
            bodies.push(*simulation.player());
            Ok(first.is_none() && !simulation.player().met_danger())
        })?;
        bodies.truncate(end.frame);
        Ok((first, bodies))
    }

    /// The same for the source's own failure. It is asked for a frame at a time, so that the frame which fails is known.
    pub(super) fn play_to_a_failure(&self, arena: &Arena) -> (Option<Diagnostic>, Vec<Body>) {
        let mut simulation = self.take(arena).simulation(&arena.source);
        let mut bodies = Vec::new();
        for input in &self.inputs {
            bodies.push(*simulation.player());
            if let Err(failure) = simulation.step(*input) {
                return (Some(failure), bodies);
            }
            if simulation.player().met_danger() {
                break;
            }
        }
        (None, bodies)
    }

    /// Whether the source glitches as soon as the body is put at the start, which is then inside something such as an enemy.
    pub(super) fn begins_crowded(&self, arena: &Arena) -> Result<bool> {
        if !arena.source.abilities().has_its_own_world || self.start == arena.player().position {
            return Ok(false);
        }
        let idle = Input { dt: arena.settings().frame_time(), keys: Keys::NONE };
        let inputs = vec![idle; (SHOVE_S / idle.dt).ceil() as usize];
        match (Self { start: self.start, inputs }).play_to_a_glitch(arena, |_, _| true) {
            // That is what a hunt for failures is after.
            Err(error) if error.kind.is_a_games_failure() => Ok(false),
            played => Ok(played?.0.is_some_and(|glitch| glitch.kind != GlitchKind::ScriptError)),
        }
    }

    /// Its first glitch, as that of trial `number`.
    pub(super) fn sighting(
        &self,
        number: usize,
        arena: &Arena,
        instance: &mut Instance,
    ) -> Result<Option<Sighting>> {
        let usual_dt = arena.settings().frame_time();
        Ok(self.play(arena, instance)?.map(|(signature, frames)| Sighting {
            is_slow: self.inputs[..frames].iter().any(|input| input.dt != usual_dt),
            frames,
            trial: number,
            signature,
        }))
    }

    /// Its first glitch, and on which frame. A hazard or a fall ends it.
    pub(super) fn play(&self, arena: &Arena, instance: &mut Instance) -> Result<Option<(Signature, usize)>> {
        instance.put_player(Body { start: self.start, ..arena.player() }, LevelState::START);
        instance.world.teleport(0, self.start, Vec2::ZERO);
        let mut judge = Judge::of(&arena.source);
        for (frame, input) in (1..).zip(&self.inputs) {
            let before = *instance.player();
            let level_before = instance.world.state;
            let is_over = instance.step(*input)?.met_danger();
            if let Some(glitch) = judge.glitches_in(instance.last_frame(input.keys)).first() {
                let mut world = instance.world.clone();
                world.bodies_mut()[0] = before;
                world.state = level_before;
                let cause = switch_that_mends(&arena.source, &world, *input, glitch);
                return Ok(Some((
                    Signature { kind: glitch.kind, at: place_of(glitch), cause, line: None },
                    frame,
                )));
            } else if is_over {
                break;
            }
        }
        Ok(None)
    }
}
