//! Every frame of a run, kept so that seeking only reads. It holds no Box2D world, so it can cross threads.
//!
//! Frame `n` holds the state after step `n` and before the events listed with `n`. Frame 0 is the start.

use std::sync::Arc;

use super::{Event, Input, Marker, Simulation, Start, Take, marker};
use crate::level::Level;
use crate::physics::box2d::Box2dState;
use crate::physics::settings::{Overrides, Solver};
use crate::physics::{Body, Motion, Pair, Settings, Surroundings, TileSolver, Trace, World};

/// What changes seldom, and so is shared between frames.
#[derive(PartialEq)]
struct Stage {
    overrides: Overrides,
    settings: Settings,
    layers_off: Vec<usize>,
    /// The frame after which the Box2D world in use was built.
    box2d_built_after: Option<usize>,
}

#[derive(Clone)]
struct Frame {
    input: Input,
    time_s: f64,
    first_body: u32,
    first_motion: u32,
    stage: Arc<Stage>,
    box2d: Box2dState,
}

#[derive(Clone)]
pub(crate) struct Run {
    level: Arc<Level>,
    pub start: Start,
    pub(super) events: Vec<(usize, Event)>,
    frames: Vec<Frame>,
    bodies: Vec<Body>,
    motions: Vec<Motion>,
    markers: Vec<Marker>,
    /// Set when a game logged these frames and no solver ran them: how far its rounding may have moved a position.
    pub logged_blur_px: Option<f32>,
}

impl Run {
    /// Bodies times frames: about nine hours of one body at 60 Hz, in some 500 MB at the worst.
    pub(crate) const MOST_BODY_FRAMES: usize = 2_000_000;

    /// Frame 0 alone.
    pub(crate) fn starting_as(live: &Simulation, start: Start, events: Vec<(usize, Event)>) -> Self {
        let mut run = Self {
            level: live.level.clone(),
            start,
            events,
            frames: Vec::new(),
            bodies: Vec::new(),
            motions: Vec::new(),
            markers: Vec::new(),
            logged_blur_px: None,
        };
        run.keep_frame(Input::default(), live);
        run
    }

    pub(crate) fn take(&self) -> Take {
        let script = self.frames[1..].iter().map(|frame| frame.input).collect();
        let events = self.events.iter().take_while(|(frame, _)| *frame <= self.last()).cloned().collect();
        Take { overrides: self.frames[0].stage.overrides.clone(), start: self.start, script, events }
    }

    pub(crate) fn level(&self) -> &Arc<Level> {
        &self.level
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
        simulation
    }

    /// What happened inside a frame, from running that one step again. Of a Box2D frame only the
    /// controller's part can be had that way; its contacts are recorded instead.
    pub(crate) fn trace(&self, frame: usize) -> Vec<(usize, Trace)> {
        let Some(before) = frame.checked_sub(1).filter(|_| self.logged_blur_px.is_none()) else {
            return Vec::new();
        };
        let (mut world, input, mut traces) = (self.state_at(before).world, self.input(frame), Vec::new());
        let Ok(()) = world.step_with(&mut TileSolver, input.dt, |_| input.keys, &mut traces);
        if world.settings.solver == Solver::Box2d {
            traces.truncate(
                traces.iter().take_while(|(_, trace)| matches!(trace, Trace::Controlled { .. })).count(),
            );
        }
        traces
    }

    pub(super) fn before_events(&self, frame: usize) -> Simulation {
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

    /// Adds the frame that `live` has just run, and marks what began in it.
    pub(crate) fn add_frame(&mut self, input: Input, live: &Simulation, pairs_before: &[Pair]) {
        let before = &self.bodies[self.frames[self.last()].first_body as usize..];
        marker::add_new(&mut self.markers, self.frames.len(), before, pairs_before, &live.world);
        self.keep_frame(input, live);
    }

    /// Returns whether there were any.
    pub(super) fn drop_frames_after(&mut self, frame: usize) -> bool {
        let Some(next) = self.frames.get(frame + 1) else { return false };
        self.bodies.truncate(next.first_body as usize);
        self.motions.truncate(next.first_motion as usize);
        self.frames.truncate(frame + 1);
        self.markers.truncate(self.markers.partition_point(|marker| marker.frame as usize <= frame));
        true
    }

    pub(super) fn is_full(&self) -> bool {
        self.bodies.len().max(self.motions.len()) >= Self::MOST_BODY_FRAMES
    }

    /// The frame after which the Box2D world of the last frame was built.
    pub(super) fn box2d_built_after(&self) -> Option<usize> {
        self.frames[self.last()].stage.box2d_built_after
    }

    fn keep_frame(&mut self, input: Input, live: &Simulation) {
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
