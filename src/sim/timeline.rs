//! A run with every frame kept, so that seeking only reads.
//!
//! Frame `n` holds the state after step `n` and before the events listed with `n`. Frame 0 is the start.

use std::sync::Arc;

use super::{Event, Input, Marker, Simulation, Start, Take, marker};
use crate::diagnostic::{Diagnostic, Result};
use crate::level::Level;
use crate::physics::box2d::{Box2dState, Checkpoint};
use crate::physics::settings::{Overrides, Solver};
use crate::physics::{Body, Motion, Settings, Surroundings, TileSolver, Trace, World};

/// Bodies times frames: about nine hours of one body at 60 Hz, in some 500 MB at the worst.
const MOST_BODY_FRAMES: usize = 2_000_000;
/// When there are more Box2D checkpoints than this, every other one goes.
const MOST_CHECKPOINTS: usize = 24;
/// A snapshot holds the whole level, so a large one gets fewer: this many shapes in all.
const CHECKPOINTED_SHAPES: usize = 12_000;
const FIRST_CHECKPOINT_GAP: usize = 128;

/// What changes seldom, and so is shared between frames.
#[derive(PartialEq)]
struct Stage {
    overrides: Overrides,
    settings: Settings,
    layers_off: Vec<usize>,
    /// The frame after which the Box2D world in use was built.
    box2d_built_after: Option<usize>,
}

struct Frame {
    input: Input,
    time_s: f64,
    first_body: u32,
    first_motion: u32,
    stage: Arc<Stage>,
    box2d: Box2dState,
}

pub(crate) struct Timeline {
    start: Start,
    events: Vec<(usize, Event)>,
    frames: Vec<Frame>,
    bodies: Vec<Body>,
    motions: Vec<Motion>,
    markers: Vec<Marker>,
    /// At the last frame, unless `is_live_stale`.
    live: Simulation,
    is_live_stale: bool,
    /// For the live Box2D world, by frame.
    checkpoints: Vec<(usize, Checkpoint)>,
    checkpoint_gap: usize,
}

impl Timeline {
    /// Plays the take. If a step fails, the timeline ends there and the cause comes back with it.
    pub(crate) fn new(level: Arc<Level>, take: &Take) -> (Self, Result<()>) {
        let mut timeline = Self {
            start: take.start,
            events: take.events.clone(),
            frames: Vec::new(),
            bodies: Vec::new(),
            motions: Vec::new(),
            markers: Vec::new(),
            live: Simulation::new(level, take.overrides.clone(), take.start),
            is_live_stale: false,
            checkpoints: Vec::new(),
            checkpoint_gap: FIRST_CHECKPOINT_GAP,
        };
        timeline.keep_frame(Input::default());
        let outcome = take.script.inputs().try_for_each(|input| timeline.push(input));
        (timeline, outcome)
    }

    pub(crate) fn take(&self) -> Take {
        let script = self.frames[1..].iter().map(|frame| frame.input).collect();
        let events = self.events.iter().take_while(|(frame, _)| *frame <= self.last()).cloned().collect();
        Take { overrides: self.frames[0].stage.overrides.clone(), start: self.start, script, events }
    }

    pub(crate) fn level(&self) -> &Arc<Level> {
        &self.live.level
    }

    /// The number of the last frame.
    pub(crate) fn last(&self) -> usize {
        self.frames.len() - 1
    }

    pub(crate) fn input(&self, frame: usize) -> Input {
        self.frames[frame].input
    }

    pub(crate) fn time_s(&self, frame: usize) -> f64 {
        self.frames[frame].time_s
    }

    /// The frame that ends nearest to this time.
    pub(crate) fn frame_near(&self, time_s: f64) -> usize {
        let after = self.frames.partition_point(|frame| frame.time_s < time_s).min(self.last());
        let before = after.saturating_sub(1);
        if time_s - self.time_s(before) < self.time_s(after) - time_s { before } else { after }
    }

    pub(crate) fn bodies(&self, frame: usize) -> &[Body] {
        let end = self.frames.get(frame + 1).map_or(self.bodies.len(), |next| next.first_body as usize);
        &self.bodies[self.frames[frame].first_body as usize..end]
    }

    pub(crate) fn motions(&self, frame: usize) -> &[Motion] {
        let end = self.frames.get(frame + 1).map_or(self.motions.len(), |next| next.first_motion as usize);
        &self.motions[self.frames[frame].first_motion as usize..end]
    }

    /// The terrain and settings that this frame ran under.
    pub(crate) fn surroundings(&self, frame: usize) -> Surroundings<'_> {
        let stage = &self.frames[frame].stage;
        Surroundings {
            terrain: &self.level().terrain,
            layers_off: &stage.layers_off,
            settings: &stage.settings,
        }
    }

    pub(crate) fn markers(&self) -> &[Marker] {
        &self.markers
    }

    pub(crate) fn events(&self) -> &[(usize, Event)] {
        &self.events
    }

    /// The state after this frame and its events. Under Box2D it is for looking at, not for stepping on from.
    pub(crate) fn state_at(&self, frame: usize) -> Simulation {
        let mut simulation = self.before_events(frame);
        simulation.apply_due(&self.events);
        simulation.world.find_pairs();
        simulation
    }

    /// What happened inside a frame, from running that one step again. Of a Box2D frame only the
    /// controller's part can be had that way; its contacts are recorded instead.
    pub(crate) fn trace(&self, frame: usize) -> Vec<(usize, Trace)> {
        let Some(before) = frame.checked_sub(1) else { return Vec::new() };
        let (mut world, input, mut traces) = (self.state_at(before).world, self.input(frame), Vec::new());
        let Ok(()) = world.step_with(&mut TileSolver, input.dt, input.keys, &mut traces);
        if world.settings.solver == Solver::Box2d {
            traces.truncate(
                traces.iter().take_while(|(_, trace)| matches!(trace, Trace::Controlled { .. })).count(),
            );
        }
        traces
    }

    /// Runs one more frame.
    pub(crate) fn push(&mut self, input: Input) -> Result<()> {
        if self.bodies.len().max(self.motions.len()) >= MOST_BODY_FRAMES {
            return Err(Diagnostic::error(
                "over-limit",
                "the timeline is full; save the recording and restart",
            ));
        }
        self.revive()?;
        let pairs_before = self.live.world.pairs().to_vec();
        self.step_live(input)?;
        let before = &self.bodies[self.frames[self.last()].first_body as usize..];
        marker::add_new(&mut self.markers, self.frames.len(), before, &pairs_before, &self.live.world);
        self.keep_frame(input);
        Ok(())
    }

    /// Drops every frame after this one, and their events.
    pub(crate) fn truncate(&mut self, frame: usize) {
        self.events.retain(|(at, _)| *at <= frame);
        self.drop_frames_after(frame);
    }

    /// Adds an event after a frame. Later frames are run again with the same keys.
    pub(crate) fn insert_event(&mut self, frame: usize, event: Event) -> Result<()> {
        let at = self.events.partition_point(|(at, _)| *at <= frame);
        // While a slider or a body is dragged, only the last value matters.
        let supersedes = |(last_frame, last): &(usize, Event)| {
            *last_frame == frame
                && match (last, &event) {
                    (Event::Settings(_), Event::Settings(_)) => true,
                    (Event::Place { body: a, .. }, Event::Place { body: b, .. }) => a == b,
                    _ => false,
                }
        };
        let replaced = self.events[..at].last().is_some_and(supersedes);
        self.events.splice(at - usize::from(replaced)..at, [(frame, event)]);
        self.rerun_after(frame, |_, input| input)
    }

    /// Runs the frames after this one again, with each frame's input as `edit` gives it.
    pub(crate) fn rerun_after(&mut self, frame: usize, edit: impl Fn(usize, Input) -> Input) -> Result<()> {
        let inputs: Vec<Input> = (frame + 1..=self.last()).map(|at| edit(at, self.input(at))).collect();
        self.drop_frames_after(frame);
        inputs.into_iter().try_for_each(|input| self.push(input))
    }

    fn drop_frames_after(&mut self, frame: usize) {
        let Some(next) = self.frames.get(frame + 1) else { return };
        self.bodies.truncate(next.first_body as usize);
        self.motions.truncate(next.first_motion as usize);
        self.frames.truncate(frame + 1);
        self.markers.truncate(self.markers.partition_point(|marker| marker.frame as usize <= frame));
        self.checkpoints.retain(|(at, _)| *at <= frame);
        self.is_live_stale = true;
    }

    fn before_events(&self, frame: usize) -> Simulation {
        let Frame { time_s, stage, box2d, .. } = &self.frames[frame];
        let mut world = World::new(self.level().terrain.clone(), stage.settings);
        world.layers_off.clone_from(&stage.layers_off);
        world.bodies = self.bodies(frame).to_vec();
        let (level, overrides) = (self.level().clone(), stage.overrides.clone());
        Simulation {
            level,
            world,
            overrides,
            frame,
            time_s: *time_s,
            box2d_state: box2d.clone(),
            box2d: None,
        }
    }

    /// Brings the live simulation to the last frame. Box2D has hidden state, so it is never rewound by
    /// writing positions back: it goes to a checkpoint, or is built again, and replays from there.
    fn revive(&mut self) -> Result<()> {
        if !self.is_live_stale {
            return Ok(());
        }
        let built_after = self.frames[self.last()].stage.box2d_built_after;
        let same_world = self.live.box2d.take().filter(|(_, frame)| Some(*frame) == built_after);
        if let Some(((mut solver, built_after), (frame, checkpoint))) =
            same_world.zip(self.checkpoints.last())
        {
            solver.restore(checkpoint)?;
            self.live = Simulation { box2d: Some((solver, built_after)), ..self.before_events(*frame) };
        } else {
            self.checkpoints.clear();
            self.live = self.before_events(built_after.unwrap_or(self.last()));
        }
        if self.live.frame > 0 {
            self.live.world.find_pairs();
        }
        while self.live.frame < self.last() {
            self.step_live(self.input(self.live.frame + 1))?;
        }
        self.is_live_stale = false;
        Ok(())
    }

    fn step_live(&mut self, input: Input) -> Result<()> {
        self.live.apply_due(&self.events);
        self.live.step(input, &mut ()).inspect_err(|_| self.is_live_stale = true)?;
        let Some((solver, built_after)) = &self.live.box2d else { return Ok(()) };
        let frame = self.live.frame;
        if *built_after + 1 == frame {
            self.checkpoints.clear();
            self.checkpoint_gap = FIRST_CHECKPOINT_GAP;
        }
        if frame.is_multiple_of(self.checkpoint_gap) {
            self.checkpoints.push((frame, solver.checkpoint()?));
            if self.checkpoints.len()
                > (CHECKPOINTED_SHAPES / solver.shape_count()).clamp(1, MOST_CHECKPOINTS)
            {
                self.checkpoint_gap *= 2;
                self.checkpoints.retain(|(at, _)| at.is_multiple_of(self.checkpoint_gap));
            }
        }
        Ok(())
    }

    fn keep_frame(&mut self, input: Input) {
        let live = &self.live;
        let box2d_built_after = live.box2d.as_ref().map(|(_, frame)| *frame);
        let is_current = |stage: &&Arc<Stage>| {
            (&stage.overrides, &stage.layers_off, stage.box2d_built_after)
                == (&live.overrides, &live.world.layers_off, box2d_built_after)
        };
        let stage =
            self.frames.last().map(|frame| &frame.stage).filter(is_current).cloned().unwrap_or_else(|| {
                let (overrides, layers_off) = (live.overrides.clone(), live.world.layers_off.clone());
                Arc::new(Stage { overrides, settings: live.world.settings, layers_off, box2d_built_after })
            });
        let (first_body, first_motion) = (self.bodies.len() as u32, self.motions.len() as u32);
        let frame = Frame {
            input,
            time_s: live.time_s,
            first_body,
            first_motion,
            stage,
            box2d: live.box2d_state.clone(),
        };
        append(&mut self.frames, [frame].into_iter());
        append(&mut self.bodies, live.world.bodies.iter().copied());
        append(&mut self.motions, live.world.motions.iter().copied());
    }

    /// The heap that the frames hold, Box2D's checkpoints aside.
    #[cfg(test)]
    pub(super) fn heap_bytes(&self) -> usize {
        fn held<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        fn unshared<T>(before: &Arc<[T]>, now: &Arc<[T]>) -> usize {
            if Arc::ptr_eq(before, now) { 0 } else { size_of_val(&**now) + 32 }
        }
        let box2d = self.frames.windows(2).map(|pair| {
            unshared(&pair[0].box2d.contacts, &pair[1].box2d.contacts)
                + unshared(&pair[0].box2d.props, &pair[1].box2d.props)
        });
        held(&self.frames)
            + held(&self.bodies)
            + held(&self.motions)
            + held(&self.markers)
            + box2d.sum::<usize>()
    }
}

/// Grows by a sixteenth, since doubling would leave a long run with half its memory unused.
fn append<T>(list: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) {
    if list.capacity() - list.len() < items.len() {
        list.reserve_exact(items.len() + list.len() / 16 + 256);
    }
    list.extend(items);
}
