//! A person plays their game in its own window, and each frame is judged, written down and passed on as it comes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::output::Outputs;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{self, Disk};
use crate::judge::{Breakpoints, EPISODE_GAP, FrameEnd, Glitch, Judge};
use crate::physics::{GlitchKind, Input, PersonsTurn, Tuning, Wish, World};
use crate::sim::{Event, FramePacker, Recording, Simulation, Take};
use crate::source::Source;

/// A crash loses no more than this, and the frame that was under way.
const BETWEEN_WRITES: Duration = Duration::from_millis(900);
/// While it stands still, the game takes its window's events this often.
const BETWEEN_LOOKS: Duration = Duration::from_millis(15);

pub(crate) enum RecorderOrder {
    Run(bool),
    /// One frame, while it stands still.
    Step,
    Mark(usize),
    Tune(Tuning),
    Watch(Breakpoints),
}

pub(crate) enum RecorderNews {
    /// It happened after this frame.
    Event(usize, Event),
    /// With the glitches that begin in it.
    Frame(Input, Box<World>, Vec<Glitch>),
    /// From its own window, or by the breakpoint that is named.
    Paused(Option<String>),
    Resumed,
    /// The earlier frames have been played, and it waits for a key.
    CaughtUp,
}

pub(crate) struct RecorderPlan {
    pub source: Source,
    /// What is played before the person takes over.
    pub past: Take,
    pub outputs: Outputs,
    pub path: PathBuf,
    pub breakpoints: Breakpoints,
}

/// A recording that is whole after each write but for its last brackets.
struct GrowingFile {
    file: File,
    path: PathBuf,
    packer: FramePacker,
    has_a_line: bool,
    written_at: Instant,
}

impl GrowingFile {
    fn begin(plan: &RecorderPlan) -> Result<Self> {
        let path = &plan.path;
        Recording::refuse_if_newer(&Disk, path)?;
        let start = Recording::text_before_the_frames(&plan.source, &plan.past, &files::folder_of(path));
        plan.outputs.write(path, start.as_bytes())?;
        let file = File::options().append(true).open(path).map_err(|error| unwritten(path, &error))?;
        Ok(Self {
            file,
            path: path.clone(),
            packer: FramePacker::default(),
            has_a_line: false,
            written_at: Instant::now(),
        })
    }

    fn add(&mut self, source: &Source, input: Input, world: &World) {
        self.packer.add(
            source,
            input,
            &world.bodies()[0],
            world.motions.first(),
            world.state.time_s,
            world.facts.clone(),
        );
    }

    fn write(&mut self, end: &str) -> Result<()> {
        let comma = if self.has_a_line { "," } else { "" };
        let line = self.packer.take_a_line().map(|line| format!("{comma}\n    \"{line}\""));
        self.has_a_line |= line.is_some();
        self.written_at = Instant::now();
        self.file
            .write_all((line.unwrap_or_default() + end).as_bytes())
            .map_err(|error| unwritten(&self.path, &error))
    }
}

fn unwritten(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(Code::UnwritableFile, format!("cannot write the recording: {error}")).in_file(path)
}

#[derive(Clone, Copy, PartialEq)]
enum RecorderState {
    Running,
    Paused,
    /// A run that has been taken over goes on with the first key, so that the hands are in place.
    AwaitingAKey,
    Ended,
}

struct Recorder<'a> {
    source: Source,
    simulation: Simulation,
    file: GrowingFile,
    judge: Judge,
    /// By kind, the last frame that had one.
    last_glitches: BTreeMap<GlitchKind, usize>,
    breakpoints: Breakpoints,
    /// As the last frame had it, and as the next is to.
    tuning: Tuning,
    next_tuning: Tuning,
    state: RecorderState,
    steps_owed: usize,
    tell: &'a mut dyn FnMut(RecorderNews),
}

/// It goes on until the game is closed or `orders` is hung up. Whatever goes wrong, the file keeps the frames before that.
pub(crate) fn record(
    mut plan: RecorderPlan,
    orders: &Receiver<RecorderOrder>,
    tell: &mut dyn FnMut(RecorderNews),
) -> Result<()> {
    let no_window =
        || Diagnostic::new(Code::BadOption, "a game that --game starts cannot be recorded; give --live");
    let source = plan.source.with_a_window().ok_or_else(no_window)?;
    let last = plan.past.script.frames();
    if last == 0 {
        plan.past = plan.past.setup(&source);
    }
    let mut simulation = plan.past.simulation(&source);
    let first = simulation.world().clone();
    if last == 0 {
        // A game that cannot open its window must not cost the user an earlier recording of that name.
        simulation.let_a_person_play(false, &plan.past.tuning_at(0))?;
    }
    let mut recorder = Recorder {
        simulation,
        file: GrowingFile::begin(&plan)?,
        judge: Judge::of(&source),
        last_glitches: BTreeMap::new(),
        breakpoints: Breakpoints::default(),
        tuning: if last == 0 { Tuning::new() } else { plan.past.tuning_at(last - 1) },
        next_tuning: plan.past.tuning_at(last),
        state: if last == 0 { RecorderState::Running } else { RecorderState::AwaitingAKey },
        steps_owed: 0,
        tell,
        source,
    };
    recorder.file.add(&recorder.source, Input::default(), &first);
    let outcome = recorder.catch_up(&plan.past, orders).and_then(|()| {
        recorder.breakpoints = plan.breakpoints;
        recorder.play(orders)
    });
    recorder.file.write(Recording::END_OF_THE_FRAMES).and(outcome)
}

impl Recorder<'_> {
    fn catch_up(&mut self, past: &Take, orders: &Receiver<RecorderOrder>) -> Result<()> {
        self.simulation.foresee(&past.script);
        let mut events = past.events.iter().peekable();
        let frames_a_second = self.simulation.world().settings.rate.max(1.0) as usize;
        for input in past.script.inputs() {
            while let Some((frame, event)) = events.next_if(|(frame, _)| *frame <= self.simulation.frame) {
                self.note(*frame, event.clone());
            }
            let before = self.simulation.world().clone();
            self.simulation.step(input)?;
            self.take_up_a_frame(input, &before);
            if self.simulation.frame.is_multiple_of(frames_a_second) {
                self.file.write("")?;
                self.obey(orders, Duration::ZERO);
            }
            if self.state == RecorderState::Ended {
                return Ok(());
            }
        }
        if self.state == RecorderState::AwaitingAKey {
            (self.tell)(RecorderNews::CaughtUp);
        }
        Ok(())
    }

    fn play(&mut self, orders: &Receiver<RecorderOrder>) -> Result<()> {
        while self.state != RecorderState::Ended {
            let runs_a_frame = self.state == RecorderState::Running || self.steps_owed > 0;
            let before = self.simulation.world().clone();
            let frame = self.simulation.frame;
            let PersonsTurn { frame: played, wishes, has_pressed } =
                self.simulation.let_a_person_play(runs_a_frame, &self.next_tuning)?;
            if let Some((keys, input)) = played {
                self.steps_owed = self.steps_owed.saturating_sub(1);
                if self.tuning != self.next_tuning {
                    self.tuning.clone_from(&self.next_tuning);
                    self.note(frame, Event::Tune(self.tuning.clone()));
                }
                if !input.is_empty() {
                    self.note(frame, Event::Input(input));
                }
                self.take_up_a_frame(Input { dt: before.settings.frame_time(), keys }, &before);
            }
            if self.state == RecorderState::AwaitingAKey && has_pressed && wishes.is_empty() {
                self.grant(Wish::Pause);
            }
            for wish in wishes {
                self.grant(wish);
            }
            if self.file.written_at.elapsed() >= BETWEEN_WRITES {
                self.file.write("")?;
            }
            self.obey(orders, if runs_a_frame { Duration::ZERO } else { BETWEEN_LOOKS });
        }
        Ok(())
    }

    fn note(&mut self, frame: usize, event: Event) {
        self.file.packer.note(frame, event.clone());
        (self.tell)(RecorderNews::Event(frame, event));
    }

    fn take_up_a_frame(&mut self, input: Input, before: &World) {
        let frame = self.simulation.frame;
        let world = self.simulation.world();
        let mut begun = self.judge.glitches_in(self.simulation.last_frame(input.keys));
        begun.retain(|glitch| {
            self.last_glitches.insert(glitch.kind, frame).is_none_or(|last| last + EPISODE_GAP < frame)
        });
        let kinds: Vec<GlitchKind> = begun.iter().map(|glitch| glitch.kind).collect();
        let [before, after] = [before, world]
            .map(|world| FrameEnd { body: world.bodies().first(), facts: world.facts.as_deref() });
        let hit = self.breakpoints.hit(before, after, &kinds);

        self.file.add(&self.source, input, world);
        (self.tell)(RecorderNews::Frame(input, Box::new(world.clone()), begun));
        if hit.is_some() && self.state == RecorderState::Running {
            self.state = RecorderState::Paused;
            (self.tell)(RecorderNews::Paused(hit));
        }
    }

    fn grant(&mut self, wish: Wish) {
        match (wish, self.state) {
            (_, RecorderState::Ended) => {}
            (Wish::Close, _) => self.state = RecorderState::Ended,
            (Wish::Mark, _) => self.note(self.simulation.frame, Event::Mark),
            (Wish::Pause | Wish::Step, RecorderState::Running) => {
                self.state = RecorderState::Paused;
                (self.tell)(RecorderNews::Paused(None));
            }
            (Wish::Pause, _) => {
                self.state = RecorderState::Running;
                (self.tell)(RecorderNews::Resumed);
            }
            (Wish::Step, _) => {
                self.state = RecorderState::Paused;
                self.steps_owed += 1;
            }
        }
    }

    /// Waits this long for the first.
    fn obey(&mut self, orders: &Receiver<RecorderOrder>, mut patience: Duration) {
        while self.state != RecorderState::Ended {
            match orders.recv_timeout(std::mem::take(&mut patience)) {
                Ok(RecorderOrder::Run(true)) => self.state = RecorderState::Running,
                Ok(RecorderOrder::Run(false)) => self.state = RecorderState::Paused,
                Ok(RecorderOrder::Step) => self.steps_owed += 1,
                Ok(RecorderOrder::Mark(frame)) => self.note(frame, Event::Mark),
                Ok(RecorderOrder::Tune(tuning)) => self.next_tuning = tuning,
                Ok(RecorderOrder::Watch(breakpoints)) => self.breakpoints = breakpoints,
                Err(RecvTimeoutError::Disconnected) => self.state = RecorderState::Ended,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
    }
}
