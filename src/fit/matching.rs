//! Simulating a log's keys under given settings, and picking the log up again where the two part.

use std::sync::Arc;

use glam::Vec2;

use super::beginnings::{Beginning, beginnings, unrounded};
use super::measure::is_buried;
use super::read::GameTrace;
use super::samples::TraceOptions;
use crate::diagnostic::Result;
use crate::engine;
use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::Settings;
use crate::physics::settings::{KeysAct, Overrides, key};
use crate::sim::{Event, Start, Take};
use crate::source::Instance;
use crate::source::LoggedFrame;
use crate::source::Source;
use crate::task::Progress;

/// Only the beginning of a long log is fitted.
pub(crate) const MOST_FRAMES_FITTED: usize = 2400;
/// Errors are summed for this long past the first difference, which tells a near miss from a wide one.
const FRAMES_PAST_A_DIFFERENCE: usize = 30;
const WORST_ERROR_PX: f32 = 16.0;
/// A log is picked up only where it then matches for this long.
const FRAMES_TO_PICK_UP: usize = 12;
const FRAMES_OF_A_LEAP: usize = 4;
/// A quick choice among beginnings looks only this far.
const FRAMES_OF_A_BEGINNING: usize = 6;

/// A log, and the level that it is held against.
#[derive(Clone, Copy)]
pub(super) struct HeldLog<'a> {
    pub level: &'a Arc<Level>,
    pub trace: &'a GameTrace,
    pub options: &'a TraceOptions,
    /// Only so many of its frames are looked at.
    pub most_frames: usize,
    pub progress: &'a Progress,
}

/// A log as it reads under one set of settings.
pub(super) struct Matcher<'a> {
    log: HeldLog<'a>,
    overrides: Overrides,
    settings: Settings,
    pub samples: Vec<LoggedFrame>,
    pub epsilon_px: f32,
    pub rounding_px: f32,
}

/// A take that simulates the log, and how well.
#[derive(Clone)]
pub(super) struct Following {
    pub take: Take,
    /// Up to the first difference.
    pub matched_frames: usize,
    /// Those after each pick-up too.
    pub followed_frames: usize,
    /// Each first frame that differs, after frames that did not.
    pub partings: Vec<usize>,
    /// How many of those are the game sending the body off, as a dash or a knock-back does.
    pub leaps: usize,
    /// The mean, up to a little past the first difference.
    pub error_px: f32,
    /// The mean over the frames before the first difference.
    pub matched_error_px: f32,
}

impl<'a> HeldLog<'a> {
    /// The part of it that is fitted.
    pub(super) fn beginning(self) -> Self {
        Self { most_frames: MOST_FRAMES_FITTED.min(self.trace.sure_rows()), ..self }
    }

    pub(super) fn meets_slopes(self, overrides: &Overrides) -> bool {
        let Ok(Matcher { samples, settings, .. }) = self.under(overrides) else { return false };
        let around = engine::surroundings(&self.level.terrain, &settings);
        // The size may still be a guess, so the search is wide.
        let near = |sample: &LoggedFrame| {
            Aabb::from_min_size(sample.position, settings.body_size()).grown(settings.body_height)
        };
        samples.iter().any(|sample| around.has_slant_in(&near(sample)))
    }

    /// Settings to measure and judge by while the engine is unknown. A log that meets slopes may be of a round body on any
    /// polygons, which only Godot's model has.
    pub(super) fn for_any_engine(self, given: &Overrides) -> Result<Overrides> {
        let mut open = Overrides::default();
        open.parse(key::solver, "godot")?;
        open.parse(key::body_shape, "capsule")?;
        open.extend(given);
        Ok(if self.meets_slopes(&open) { open } else { given.clone() })
    }

    pub(super) fn under(self, overrides: &Overrides) -> Result<Matcher<'a>> {
        let mut overrides = overrides.clone();
        overrides.extend(&self.trace.known);
        // The log says where the game puts a dead body back.
        overrides.parse(key::respawn, "false")?;
        let settings = self.level.settings_with(&overrides);
        let around = engine::surroundings(&self.level.terrain, &settings);
        let samples =
            self.trace.samples(self.options, self.level.file.map.bounds(), around, self.most_frames);
        let epsilon_px = self.trace.epsilon_px(self.options, &settings);
        Ok(Matcher {
            log: self,
            overrides,
            settings,
            samples,
            epsilon_px,
            rounding_px: self.trace.rounding_px(self.options),
        })
    }
}

impl Matcher<'_> {
    pub(super) fn agrees(&self, sample: &LoggedFrame, position: Vec2) -> bool {
        let mut allowed = self.epsilon_px + 2.0 * crate::geom::ulp(position.abs().max_element());
        let trace = self.log.trace;
        if sample.line == trace.rows.last().map(|row| row.line) {
            allowed += trace.last_row_doubt as f32 * self.log.options.scale;
        }
        sample.line.is_none() || (position - sample.position).abs().max_element() <= allowed
    }

    fn unrounded(&self, corner: Vec2) -> Vec2 {
        unrounded(corner, self.rounding_px, engine::surroundings(&self.log.level.terrain, &self.settings))
    }

    fn take_from(&self, beginning: Beginning, frames: usize) -> Take {
        let samples = &self.samples[..frames.min(self.samples.len())];
        let teleport =
            |frame: usize, at: Vec2, velocity: Vec2| (frame, Event::Teleport { body: 0, at, velocity });
        let logged = (1..).zip(samples).skip(1).filter(|(_, sample)| sample.is_teleport);
        let logged = logged.map(|(frame, sample)| {
            teleport(
                frame,
                self.unrounded(sample.position),
                sample.velocity.map(Option::unwrap_or_default).into(),
            )
        });
        let placed = beginning.placed.map(|(at, velocity)| teleport(1, at, velocity));
        Take {
            overrides: self.overrides.clone(),
            start: beginning.start,
            script: samples.iter().map(|sample| sample.input).collect(),
            events: placed.into_iter().chain(logged).collect(),
        }
    }

    fn beginnings(&self) -> Result<Vec<Beginning>> {
        let level = self.log.level;
        let at = self.unrounded(self.samples[0].position);
        let from_rest = Beginning { start: Start { at: Some(at), ..Start::default() }, placed: None };
        let moved =
            self.take_from(from_rest, 1).play(&Source::model(level), |_, _| Ok(true))?.player().position - at;
        Ok(beginnings(
            &self.samples,
            moved,
            self.rounding_px,
            engine::surroundings(&level.terrain, &self.settings),
        ))
    }

    /// From whichever beginning follows the game longest.
    pub(super) fn follow(&self) -> Result<Following> {
        self.best_of(&self.beginnings()?, usize::MAX).map(|(_, following)| following)
    }

    /// From whichever beginning starts best.
    pub(super) fn follow_quickly(&self) -> Result<Following> {
        let (beginning, _) = self.best_of(&self.beginnings()?, FRAMES_OF_A_BEGINNING)?;
        self.play(beginning, usize::MAX)
    }

    fn best_of(&self, beginnings: &[Beginning], frames: usize) -> Result<(Beginning, Following)> {
        let mut best = (beginnings[0], self.play(beginnings[0], frames)?);
        for beginning in &beginnings[1..] {
            if best.1.matched_frames == frames.min(self.samples.len())
                && best.1.error_px <= self.rounding_px / 2.0 + 1e-3
            {
                break;
            }
            let following = self.play(*beginning, frames)?;
            let is_closer = following.matched_frames == best.1.matched_frames
                && following.error_px < best.1.error_px / 2.0;
            if following.matched_frames > best.1.matched_frames || is_closer {
                best = (*beginning, following);
            }
        }
        Ok(best)
    }

    fn play(&self, beginning: Beginning, frames: usize) -> Result<Following> {
        self.log.progress.advance(0)?;
        let take = self.take_from(beginning, frames);
        let mut parting = None;
        let mut error_px = 0.0;
        let mut matched_error_px = 0.0;
        let end = take.play(&Source::model(self.log.level), |simulation, _| {
            let frame = simulation.frame;
            let sample = &self.samples[frame - 1];
            let position = simulation.player().position;
            let is_imposed = if frame == 1 { beginning.placed.is_some() } else { sample.is_teleport };
            if !is_imposed && sample.line.is_some() {
                error_px += (position - sample.position).abs().element_sum().min(WORST_ERROR_PX);
                parting = parting.or((!self.agrees(sample, position)).then_some(frame));
                if parting.is_none() {
                    matched_error_px = error_px;
                }
            }
            Ok(parting.is_none_or(|first| frame < first + FRAMES_PAST_A_DIFFERENCE))
        })?;
        let matched_frames = parting.map_or(end.frame, |first| first - 1);
        Ok(Following {
            take,
            matched_frames,
            followed_frames: matched_frames,
            partings: parting.into_iter().collect(),
            leaps: 0,
            error_px: error_px / end.frame.max(1) as f32,
            matched_error_px: matched_error_px / matched_frames.max(1) as f32,
        })
    }

    /// Puts the body where the log has it, at the first frame after each difference from which the two agree again.
    pub(super) fn picked_up(&self, mut following: Following) -> Result<Following> {
        let Some(&first) = following.partings.first() else { return Ok(following) };
        let level = self.log.level;
        let simulation =
            following.take.play(&Source::model(level), |simulation, _| Ok(simulation.frame < first))?;
        let mut instance = Instance::for_trials(&Source::model(level), simulation.world().clone())?;
        let mut is_lost = true;
        following.leaps = usize::from(self.is_a_leap(first, instance.player().position));
        for frame in first..=self.samples.len() {
            self.log.progress.advance(0)?;
            let sample = &self.samples[frame - 1];
            if frame > first {
                let position = instance.step(sample.input)?.position;
                if !is_lost && !sample.is_teleport && !self.agrees(sample, position) {
                    is_lost = true;
                    following.partings.push(frame);
                    following.leaps += usize::from(self.is_a_leap(frame, position));
                }
                following.followed_frames += usize::from(!is_lost);
            }
            if sample.is_teleport {
                instance.world.teleport(
                    0,
                    self.unrounded(sample.position),
                    sample.velocity.map(Option::unwrap_or_default).into(),
                );
            }
            if is_lost && let Some((at, velocity)) = self.state_to_pick_up(frame, &mut instance)? {
                instance.world.teleport(0, at, velocity);
                following.take.events.push((frame, Event::Teleport { body: 0, at, velocity }));
                is_lost = false;
            }
        }
        following.take.events.sort_by_key(|(frame, _)| *frame);
        Ok(following)
    }

    /// Whether the game went much further than the simulation in this frame, or the other way, and then kept going in the open.
    fn is_a_leap(&self, frame: usize, simulated: Vec2) -> bool {
        let Some([before, now, next]) = frame.checked_sub(2).and_then(|at| self.samples.get(at..at + 3))
        else {
            return false;
        };
        let moved = now.position - before.position;
        let expected = simulated - before.position;
        let excess = moved - expected;
        let is_own_move =
            (moved * excess).cmpgt(Vec2::ZERO) & ((next.position - now.position) * excess).cmpgt(Vec2::ZERO);
        let is_far = excess.abs().cmpgt(Vec2::splat(self.epsilon_px.max(0.5) + self.rounding_px));
        (is_own_move & is_far).any() && !self.ends_in_a_wall(frame)
    }

    /// Such a move is how the game's engine collides, and no doing of the game's.
    fn ends_in_a_wall(&self, frame: usize) -> bool {
        let around = engine::surroundings(&self.log.level.terrain, &self.settings);
        let bounds_of =
            |sample: &LoggedFrame| Aabb::from_min_size(sample.position, self.settings.body_size());
        self.samples[frame - 1..]
            .iter()
            .take(FRAMES_OF_A_LEAP)
            .any(|sample| is_buried(bounds_of(sample), around))
    }

    /// It leaves the instance as it found it.
    fn state_to_pick_up(&self, frame: usize, instance: &mut Instance) -> Result<Option<(Vec2, Vec2)>> {
        let Some(ahead) = self.samples.get(frame..frame + FRAMES_TO_PICK_UP) else { return Ok(None) };
        let here = &self.samples[frame - 1];
        let dt = ahead[0].input.dt.max(1e-6);
        let next = (ahead[0].position - here.position) / dt;
        let fall = Vec2::Y * self.settings.gravity * dt;
        let last_vx = frame
            .checked_sub(2)
            .map_or(0.0, |last| (here.position.x - self.samples[last].position.x) / here.input.dt.max(1e-6));
        let vx = if self.settings.keys_act == KeysAct::NextFrame { next.x } else { last_vx };
        let logged = here.velocity[0].zip(here.velocity[1]).map(Vec2::from);
        let mut velocities: Vec<Vec2> = logged
            .into_iter()
            .chain([next.with_y(0.0), next - fall].map(|velocity| velocity.with_x(vx)))
            .collect();
        velocities.dedup();

        let before = *instance.player();
        let level_before = instance.world.state;
        let at = if self.rounding_px > 0.01 { self.unrounded(here.position) } else { here.position };
        let mut found = None;
        for velocity in velocities {
            instance.world.teleport(0, at, velocity);
            let mut agreed = 0;
            while agreed < ahead.len()
                && self.agrees(&ahead[agreed], instance.step(ahead[agreed].input)?.position)
            {
                agreed += 1;
            }
            instance.put_player(before, level_before);
            if agreed == ahead.len() {
                found = Some((at, velocity));
                break;
            }
        }
        Ok(found)
    }
}
