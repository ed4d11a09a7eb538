//! Every frame of a run, kept so that seeking only reads. It holds no running engine, so it can cross threads.
//!
//! Frame `n` holds the state after step `n` and before the events listed with `n`. Frame 0 is the start.

use super::event::tuning_at;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Event, Marker, Moment, Start, Take, marker};
use crate::frame::Frame;
use crate::level::Level;
use crate::live::{FactHistory, FrameFacts, Tracks};
use crate::physics::settings::Overrides;
use crate::physics::{
    Body, Contact, Dynamics, Input, LevelState, Motion, Operation, Pair, Prop, Ride, Settings, Surroundings,
    Tuning, World,
};
use crate::source::Source;

/// Over a day of a usual game.
const MOST_BYTES_OF_FACTS: usize = 1 << 30;

/// What changes seldom, and so is shared between frames.
#[derive(PartialEq)]
struct Stage {
    overrides: Overrides,
    settings: Settings,
    layers_off: Vec<usize>,
    /// The frame from which a replay gives the engine's hidden state again.
    hidden_since: Option<usize>,
}

#[derive(Clone)]
struct KeptFrame {
    input: Input,
    time_s: f64,
    first_body: u32,
    first_motion: u32,
    first_contact: u32,
    stage: Arc<Stage>,
}

#[derive(Clone)]
pub(crate) struct Run {
    source: Source,
    pub start: Start,
    pub(super) events: Arc<Vec<(usize, Event)>>,
    frames: Vec<KeptFrame>,
    bodies: Vec<Body>,
    motions: Vec<Motion>,
    /// On a level with mechanisms, one for each motion and one for each frame. Otherwise they are empty.
    rides: Vec<Ride>,
    states: Vec<LevelState>,
    markers: Vec<Marker>,
    contacts: Vec<Contact>,
    /// Only for each frame in which they changed.
    props: Vec<(usize, Arc<[Prop]>)>,
    /// From a game that tells them.
    facts: FactHistory,
}

impl Run {
    /// Bodies times frames: about nine hours of one body at 60 Hz, in some 500 MB at the worst.
    pub(crate) const MOST_BODY_FRAMES: usize = 2_000_000;

    /// Frame 0 alone.
    pub(crate) fn starting_as(first: &Moment, start: Start, events: Vec<(usize, Event)>) -> Self {
        let mut run = Self {
            source: first.source.clone(),
            start,
            events: Arc::new(events),
            frames: Vec::new(),
            bodies: Vec::new(),
            motions: Vec::new(),
            rides: Vec::new(),
            states: Vec::new(),
            markers: Vec::new(),
            contacts: Vec::new(),
            props: Vec::new(),
            facts: FactHistory::default(),
        };
        run.keep_frame(Input::default(), &first.world, &first.overrides, None);
        run
    }

    pub(crate) fn take(&self) -> Take {
        let script = self.frames[1..].iter().map(|frame| frame.input).collect();
        let events = self.events.iter().take_while(|(frame, _)| *frame <= self.last()).cloned().collect();
        Take { overrides: self.frames[0].stage.overrides.clone(), start: self.start, script, events }
    }

    pub(crate) fn level(&self) -> &Arc<Level> {
        &self.source.level
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// A game's facts may have to be unpacked, so the frame is only lent.
    pub(crate) fn read_frame<T>(&self, frame: usize, read: impl FnOnce(Frame<'_>) -> T) -> T {
        read(Frame {
            keys: self.input(frame).keys,
            bodies: self.bodies(frame),
            motions: self.motions(frame),
            rides: self.rides(frame),
            around: self.surroundings(frame),
            facts: self.facts(frame).as_deref(),
        })
    }

    pub(crate) fn facts(&self, frame: usize) -> Option<Arc<FrameFacts>> {
        self.facts.get(frame)
    }

    pub(crate) fn tracks(&self) -> &Tracks {
        &self.facts.tracks
    }

    /// A game's frames do not rest on the level, so they can be shown over the art of whichever scene they are in.
    pub(crate) fn show_on(&mut self, level: Arc<Level>) {
        self.source = self.source.on(level);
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
        &self.motions[self.steps_of(frame)]
    }

    pub(crate) fn rides(&self, frame: usize) -> &[Ride] {
        self.rides.get(self.steps_of(frame)).unwrap_or_default()
    }

    fn steps_of(&self, frame: usize) -> std::ops::Range<usize> {
        let end = self.frames.get(frame + 1).map_or(self.motions.len(), |next| next.first_motion as usize);
        self.frames[frame].first_motion as usize..end
    }

    fn state(&self, frame: usize) -> &LevelState {
        self.states.get(frame).unwrap_or(&LevelState::START)
    }

    /// The settings that this frame ran under, and the terrain as it left it.
    pub(crate) fn surroundings(&self, frame: usize) -> Surroundings<'_> {
        let stage = &self.frames[frame].stage;
        Surroundings {
            layers_off: &stage.layers_off,
            state: self.state(frame),
            ..self.source.surroundings(&stage.settings)
        }
    }

    pub(crate) fn markers(&self) -> &[Marker] {
        &self.markers
    }

    pub(crate) fn events(&self) -> &[(usize, Event)] {
        &self.events
    }

    pub(crate) fn events_in(&self, frames: RangeInclusive<usize>) -> &[(usize, Event)] {
        let events = &self.events[..self.events.partition_point(|(frame, _)| frame <= frames.end())];
        &events[events.partition_point(|(frame, _)| frame < frames.start())..]
    }

    /// The frames that the user has marked.
    pub(crate) fn marks(&self) -> impl Iterator<Item = usize> {
        self.events.iter().filter(|(_, event)| *event == Event::Mark).map(|(frame, _)| *frame)
    }

    /// After this frame and its events.
    pub(crate) fn tuning_at(&self, frame: usize) -> Tuning {
        tuning_at(frame, &self.events)
    }

    /// After this frame and its events.
    pub(crate) fn moment_at(&self, frame: usize) -> Moment {
        self.before_events(frame).after_events(&self.events)
    }

    /// What happened inside a frame, from running that one step again.
    pub(crate) fn operations(&self, frame: usize) -> Vec<(usize, Operation)> {
        if frame == 0 {
            return Vec::new();
        }
        let before = self.moment_at(frame - 1).world;
        let engine = self.source.engine(&before.settings);
        engine.map(|engine| engine.operations(before, self.input(frame))).unwrap_or_default()
    }

    pub(super) fn before_events(&self, frame: usize) -> Moment {
        let KeptFrame { time_s, stage, .. } = &self.frames[frame];
        let mut world = self.source.world(stage.settings);
        world.layers_off.clone_from(&stage.layers_off);
        world.bodies = self.bodies(frame).to_vec();
        world.state = *self.state(frame);
        world.facts = self.facts(frame);
        let changes = &self.props[..self.prop_changes_up_to(frame)];
        let props = changes.last().map(|(_, props)| props.clone()).unwrap_or_default();
        world.dynamics = Dynamics { props, contacts: self.contacts(frame).into() };
        Moment {
            source: self.source.clone(),
            world,
            overrides: stage.overrides.clone(),
            frame,
            time_s: *time_s,
        }
    }

    fn contacts(&self, frame: usize) -> &[Contact] {
        let end = self.frames.get(frame + 1).map_or(self.contacts.len(), |next| next.first_contact as usize);
        &self.contacts[self.frames[frame].first_contact as usize..end]
    }

    fn prop_changes_up_to(&self, frame: usize) -> usize {
        self.props.partition_point(|(changed_at, _)| *changed_at <= frame)
    }

    /// Adds the frame that has just left the world like this, and marks what began in it.
    pub(crate) fn add_frame(
        &mut self,
        input: Input,
        world: &World,
        overrides: &Overrides,
        hidden_since: Option<usize>,
        pairs_before: &[Pair],
    ) {
        let before = &self.bodies[self.frames[self.last()].first_body as usize..];
        marker::add_new(&mut self.markers, self.frames.len(), before, pairs_before, world);
        self.keep_frame(input, world, overrides, hidden_since);
    }

    /// Returns whether there were any.
    pub(super) fn drop_frames_after(&mut self, frame: usize) -> bool {
        let Some(next) = self.frames.get(frame + 1) else { return false };
        self.bodies.truncate(next.first_body as usize);
        self.motions.truncate(next.first_motion as usize);
        self.rides.truncate(next.first_motion as usize);
        self.states.truncate(frame + 1);
        self.contacts.truncate(next.first_contact as usize);
        self.frames.truncate(frame + 1);
        self.facts.drop_frames_after(frame);
        self.props.truncate(self.prop_changes_up_to(frame));
        self.markers.truncate(self.markers.partition_point(|marker| marker.frame as usize <= frame));
        true
    }

    pub(super) fn is_full(&self) -> bool {
        self.bodies.len().max(self.motions.len()) >= Self::MOST_BODY_FRAMES
            || self.facts.bytes() > MOST_BYTES_OF_FACTS
    }

    /// The latest frame from which a replay gives the last one exactly, hidden state and all.
    pub(super) fn replayable_from(&self) -> usize {
        self.replayable_from_at(self.last())
    }

    pub(super) fn replayable_from_at(&self, frame: usize) -> usize {
        self.frames[frame].stage.hidden_since.unwrap_or(frame)
    }

    fn keep_frame(
        &mut self,
        input: Input,
        world: &World,
        overrides: &Overrides,
        hidden_since: Option<usize>,
    ) {
        let is_current = |stage: &Stage| {
            stage.overrides == *overrides
                && stage.layers_off == world.layers_off
                && stage.hidden_since == hidden_since
        };
        let stage = match self.frames.last() {
            Some(last) if is_current(&last.stage) => last.stage.clone(),
            _ => Arc::new(Stage {
                overrides: overrides.clone(),
                settings: world.settings,
                layers_off: world.layers_off.clone(),
                hidden_since,
            }),
        };
        let frame = KeptFrame {
            input,
            time_s: self.frames.last().map_or(0.0, |last| last.time_s + f64::from(input.dt)),
            first_body: self.bodies.len() as u32,
            first_motion: self.motions.len() as u32,
            first_contact: self.contacts.len() as u32,
            stage,
        };
        let Dynamics { props, contacts } = &world.dynamics;
        if self.props.last().is_none_or(|(_, last)| last != props) {
            append(&mut self.props, [(self.frames.len(), props.clone())].into_iter());
        }
        if let Some(facts) = &world.facts {
            self.facts.push(facts.clone());
        }
        append(&mut self.contacts, contacts.iter().copied());
        append(&mut self.frames, [frame].into_iter());
        append(&mut self.bodies, world.bodies.iter().copied());
        append(&mut self.motions, world.motions.iter().copied());
        if world.terrain.has_mechanisms() {
            append(&mut self.rides, world.rides.iter().copied());
            append(&mut self.states, [world.state].into_iter());
        }
    }

    /// The heap that the frames hold, checkpoints aside.
    #[cfg(test)]
    pub(super) fn heap_bytes(&self) -> usize {
        fn held<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let props = self.props.iter().map(|(_, props)| size_of_val(&**props) + 32);
        held(&self.frames)
            + held(&self.bodies)
            + held(&self.motions)
            + held(&self.markers)
            + held(&self.contacts)
            + held(&self.props)
            + props.sum::<usize>()
    }
}

/// Grows by a sixteenth, since doubling would leave a long run with half its memory unused.
fn append<T>(list: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) {
    if list.capacity() - list.len() < items.len() {
        list.reserve_exact(items.len() + list.len() / 16 + 256);
    }
    list.extend(items);
}
