//! Cutting a trial down to the least that still shows its glitch or its failure.

use crate::judge::Glitch;
use crate::task::Progress;
use glam::Vec2;

use super::trial::{Signature, Trial};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::physics::{Body, Input, Keys};
use crate::search::arena::Arena;

/// A replay of a game counts as one more for each so many frames.
const FRAMES_A_REPLAY: usize = 240;
/// The steps before these are what led to the place.
const MOST_STEPS_VARIED: usize = 24;

pub(super) struct Shrinker<'a> {
    arena: &'a Arena,
    progress: &'a Progress,
    wanted: Wanted,
    replays_left: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Glitch(Signature),
    Failure(Code),
    /// With the feet when they were last on the ground.
    DeadEnd(Code, Vec2),
}

impl Wanted {
    pub(super) fn code(self) -> Code {
        match self {
            Self::Glitch(signature) => signature.kind.code(),
            Self::Failure(code) | Self::DeadEnd(code, _) => code,
        }
    }
}

/// A trial that ends on the frame that shows what is wanted.
pub(super) struct Shown {
    pub trial: Trial,
    pub failure: Option<Diagnostic>,
    /// The body before each frame.
    bodies: Vec<Body>,
}

impl Trial {
    fn steps(&self) -> Vec<(usize, Input)> {
        self.inputs.chunk_by(|a, b| a == b).map(|step| (step.len(), step[0])).collect()
    }

    /// Smaller is simpler.
    fn weight(&self, usual_dt: f32) -> impl Ord + use<> {
        let steps = self.steps();
        let keys: usize =
            steps.iter().map(|(_, input)| input.keys.names().count() + input.keys.others().count()).sum();
        let digits = format!("{}{}", self.start.x, self.start.y).len();
        (self.inputs.iter().any(|input| input.dt != usual_dt), steps.len(), keys, self.inputs.len(), digits)
    }
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(arena: &'a Arena, wanted: Wanted, progress: &'a Progress) -> Self {
        let replays_left = match wanted {
            Wanted::Failure(code) if code.takes_the_time_limit() => 0,
            _ => arena.costs.most_replays,
        };
        Self { arena, progress, wanted, replays_left }
    }

    /// `None` if a replay from the start does not show it at all. The trial must not begin crowded.
    pub(super) fn shrink(&mut self, trial: Trial) -> Result<Option<Shown>> {
        let Some(mut best) = self.replay(trial)? else { return Ok(None) };
        while let Some(simpler) = self.simpler_than(&best)? {
            best = simpler;
        }
        Ok(Some(best))
    }

    fn simpler_than(&mut self, best: &Shown) -> Result<Option<Shown>> {
        let usual_dt = self.arena.settings().frame_time();
        for candidate in self.variations(&best.trial, &best.bodies) {
            if self.replays_left == 0 || self.progress.must_wrap_up() {
                break;
            }
            let Some(shown) = self.replay(candidate)? else { continue };
            if shown.trial.weight(usual_dt) >= best.trial.weight(usual_dt) {
                continue;
            }
            if shown.trial.start == best.trial.start || !shown.trial.begins_crowded(self.arena)? {
                return Ok(Some(shown));
            }
        }
        Ok(None)
    }

    pub(super) fn replay(&mut self, mut trial: Trial) -> Result<Option<Shown>> {
        let arena = self.arena;
        let frames =
            if arena.is_played() { trial.to_the_end(self.wanted.code(), arena).inputs.len() } else { 0 };
        self.replays_left = self.replays_left.saturating_sub(1 + frames / FRAMES_A_REPLAY);
        let is_from_the_spawn = arena.is_played() && trial.start == arena.player().position;
        if !is_from_the_spawn && !arena.is_fair_start(trial.start) {
            return Ok(None);
        }
        let (is_wanted, failure, bodies) = match self.wanted {
            Wanted::Glitch(wanted) => {
                let is_it = |glitch: &Glitch, line| wanted.is_of(glitch, line, super::near_px(arena));
                // The way there may pass others in a game. A model's trial begins at the place.
                let counts = |glitch: &Glitch, line| !arena.is_played() || is_it(glitch, line);
                let (glitch, bodies) = match trial.play_to_a_glitch(arena, counts) {
                    Err(error) if error.kind == Code::GameCrashed => return Ok(None),
                    played => played?,
                };
                (glitch.is_some_and(|glitch| arena.is_played() || is_it(&glitch, None)), None, bodies)
            }
            Wanted::DeadEnd(code, _) => {
                let (dead_end, bodies) = match trial.play_to_a_dead_end(code, arena) {
                    Err(error) if error.kind == Code::GameCrashed => return Ok(None),
                    played => played?,
                };
                // It must show the way in.
                let start = trial.start + arena.settings().body_size() / 2.0;
                let dead_end = dead_end
                    .filter(|end| end.code() == code && (is_from_the_spawn || !end.area().contains(start)));
                (dead_end.is_some(), dead_end.map(|end| end.diagnostic()), bodies)
            }
            Wanted::Failure(code) => {
                let (failure, bodies) = trial.play_to_a_failure(self.arena);
                (failure.as_ref().is_some_and(|failure| failure.kind == code), failure, bodies)
            }
        };
        trial.inputs.truncate(bodies.len());
        Ok(is_wanted.then_some(Shown { trial, failure, bodies }))
    }

    /// The boldest cuts come first. A start stays somewhere that the body has stood.
    fn variations(&self, trial: &Trial, bodies: &[Body]) -> Vec<Trial> {
        let steps = trial.steps();
        let usual_dt = self.arena.settings().frame_time();
        // A little is added at the end, since a change may put the glitch off by a few frames.
        let of_steps = |steps: Vec<(usize, Input)>| {
            let tail = steps.last().map(|(_, input)| (4, *input));
            let inputs =
                steps.into_iter().chain(tail).flat_map(|(frames, input)| std::iter::repeat_n(input, frames));
            Trial { start: trial.start, inputs: inputs.collect() }
        };
        let at_one_rate = |trial: &Trial, dt: f32| {
            let inputs = trial.take(self.arena).retimed(dt, f32::MAX).script;
            Trial { start: trial.start, ..of_steps(inputs.inputs().map(|input| (1, input)).collect()) }
        };
        // The last few frames on the ground, and then ever earlier ones.
        let stood: Vec<usize> =
            (1..bodies.len()).rev().filter(|frame| bodies[*frame].is_grounded()).collect();
        let later = [0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 60, 120, 240].into_iter();
        let later =
            later.filter(|back| *back <= 30 || self.arena.is_played()).filter_map(|back| stood.get(back));
        let mut all: Vec<Trial> = later
            .map(|frame| Trial { start: bodies[*frame].position, inputs: trial.inputs[*frame..].to_vec() })
            .collect();
        let slowest = steps.iter().map(|(_, input)| input.dt).fold(0.0, f32::max);
        if slowest != usual_dt {
            // Hitches may come down to none, or to one steady rate.
            let steady = [usual_dt, slowest]
                .map(|dt| all.iter().chain([trial]).map(|trial| at_one_rate(trial, dt)).collect::<Vec<_>>());
            all = [&steady[0][..], &all, &steady[1]].concat();
        }
        let unvaried = if self.arena.is_played() { steps.len().saturating_sub(MOST_STEPS_VARIED) } else { 0 };
        for (at, &(frames, input)) in steps.iter().enumerate().skip(unvaried) {
            let with = |step: (usize, Input)| of_steps([&steps[..at], &[step], &steps[at + 1..]].concat());
            let neighbours =
                [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| Some(steps.get(other)?.1));
            let fewer_keys = Keys::NAMED
                .into_iter()
                .filter(|(_, key)| input.keys.holds(*key))
                .map(|(_, key)| Input { keys: input.keys.set(key, false), ..input });
            let six_keys =
                input.keys.others().next().map(|_| Input { keys: input.keys.without_others(), ..input });
            let fewer_keys = fewer_keys.chain(six_keys);
            all.push(with((0, input)));
            all.extend(neighbours.chain(fewer_keys).map(|input| with((frames, input))));
            all.extend((frames > 1 && at + 1 < steps.len()).then(|| with((frames / 2, input))));
        }
        if self.arena.is_played() && trial.start == self.arena.player().position {
            return all;
        }
        let rounded = [1.0, 2.0, 10.0, 100.0].map(|steps: f32| (trial.start * steps).round() / steps);
        all.extend(
            rounded
                .into_iter()
                .filter(|start: &Vec2| *start != trial.start)
                .map(|start| Trial { start, ..of_steps(steps.clone()) }),
        );
        all
    }
}
