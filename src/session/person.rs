//! Following a game that a person plays in its own window. The playback here and the game there stop and go together.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

use super::gaming::changed;
use super::{Command, CompanionId, Direction, Session};
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::physics::{Keys, Pair, Tuning};
use crate::project::{self, RecorderNews, RecorderOrder, RecorderPlan};
use crate::source::Source;
use crate::task::Job;

/// A game that gets this far ahead of us waits.
const MOST_NEWS_UNREAD: usize = 4096;
const LONGEST_CLOSING: Duration = Duration::from_secs(3);

pub(super) struct PersonsPlay {
    /// The recorder ends once these are gone.
    lines: Option<(Sender<RecorderOrder>, Receiver<RecorderNews>)>,
    recorder: Job<()>,
    path: PathBuf,
    /// In force from the next frame.
    pub tuning: Tuning,
    stage: PlayStage,
    last_pairs: Vec<Pair>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayStage {
    /// The game plays the frames up to this one by itself.
    CatchingUp(usize),
    AwaitingAKey,
    Running,
    Paused,
}

impl PersonsPlay {
    fn order(&self, order: RecorderOrder) {
        if let Some((orders, _)) = &self.lines {
            // A recorder that has ended says why by its result.
            let _ = orders.send(order);
        }
    }

    fn run(&mut self, goes_on: bool) {
        if !matches!(self.stage, PlayStage::CatchingUp(_)) {
            self.order(RecorderOrder::Run(goes_on));
            self.stage = if goes_on { PlayStage::Running } else { PlayStage::Paused };
        }
    }
}

impl Drop for PersonsPlay {
    /// So that its file is whole, even if the program ends next.
    fn drop(&mut self) {
        self.lines = None;
        self.recorder.wait(LONGEST_CLOSING);
    }
}

impl Session {
    /// `None` unless a person is playing.
    pub(crate) fn play_stage(&self) -> Option<PlayStage> {
        self.person.as_ref().map(|person| person.stage)
    }

    /// The file that was opened, or that a person's play went into.
    pub(crate) fn recording_path(&self) -> Option<&Path> {
        self.origin.recording_path.as_deref()
    }

    /// The person takes over after frame `from`, or with none, begins a run of their own.
    pub(crate) fn let_a_person_play(&mut self, source: Source, from: Option<usize>, path: PathBuf) {
        let mut take = self.take();
        self.drop_outdated_tunings(&mut take, &source);
        let past = match from {
            Some(0) => take.setup(&source),
            Some(frame) => take.up_to(frame),
            None => self.take_with_only(take.tuning_at(usize::MAX)),
        };
        match from {
            Some(_) => drop(self.remember("Take over in the game", None)),
            None => self.forget_earlier_runs(),
        }
        self.put_off.clear();
        self.note.clear();
        self.companions.hide(CompanionId::Ghost);
        self.frames.begin_anew(&source, &past);
        self.origin.entrance = source.entrance().cloned().unwrap_or_default();
        self.origin.has_unsaved_run = false;
        self.playback.looped = None;
        self.playback.play(Direction::Forwards);
        self.seek(0);

        let last = past.script.frames();
        let tuning = past.tuning_at(last);
        let breakpoints = self.playback.breakpoints.clone();
        let plan = RecorderPlan { source, past, outputs: self.outputs(), path: path.clone(), breakpoints };
        let (orders, ordered) = channel();
        let (teller, news) = sync_channel(MOST_NEWS_UNREAD);
        // Sending fails only once nobody listens, and then the orders have been hung up too.
        let recorder =
            Job::spawn(move |_| project::record(plan, &ordered, &mut |news| drop(teller.send(news))));
        self.person = Some(PersonsPlay {
            lines: Some((orders, news)),
            recorder,
            path,
            tuning,
            stage: if last == 0 { PlayStage::Running } else { PlayStage::CatchingUp(last) },
            last_pairs: Vec::new(),
        });
    }

    /// The frames that are on their way are still taken up.
    pub(crate) fn end_the_persons_play(&mut self) {
        if let Some((orders, _)) = self.person.as_mut().and_then(|person| person.lines.as_mut()) {
            *orders = channel().0;
        }
    }

    /// Returns once the file is whole.
    pub(crate) fn hang_up_on_the_person(&mut self) {
        self.person = None;
    }

    /// Gives the command back if there is more to do for it here.
    pub(super) fn pass_on_to_the_game(&mut self, command: Command) -> Result<Option<Command>> {
        let cursor = self.cursor();
        let last = self.timeline().last();
        let Some(person) = &mut self.person else { return Ok(Some(command)) };
        match &command {
            Command::Tick { wall_s, .. } => {
                let is_rewinding = self.playback.direction == Some(Direction::Backwards);
                return Ok(is_rewinding.then_some(Command::Tick { wall_s: *wall_s, keys: Keys::NONE }));
            }
            Command::Play(Direction::Forwards) => {
                person.run(true);
                self.seek(last);
            }
            Command::Play(Direction::Backwards) | Command::Pause | Command::Seek(_) => person.run(false),
            Command::Step(_) if cursor < last => return Ok(Some(Command::Seek(cursor + 1))),
            Command::Step(_) => {
                person.run(false);
                person.order(RecorderOrder::Step);
                return Ok(Some(Command::Pause));
            }
            Command::Mark => {
                person.order(RecorderOrder::Mark(cursor));
                return Ok(None);
            }
            Command::Tune { changes, .. } => {
                person.tuning = changed(person.tuning.clone(), changes);
                person.order(RecorderOrder::Tune(person.tuning.clone()));
                return Ok(None);
            }
            Command::SetBreakpoints(breakpoints) => person.order(RecorderOrder::Watch(breakpoints.clone())),
            Command::Select(_)
            | Command::Pin
            | Command::NamePin(..)
            | Command::Hide(_)
            | Command::EndEdit => {}
            _ => {
                person.run(false);
                let message = "Your game is being recorded. Stop that first, and take over again afterwards.";
                return Err(Diagnostic::new(Code::ReadOnlyTrace, message));
            }
        }
        Ok(Some(command))
    }

    /// Takes up what has been played since this was last called.
    pub(crate) fn follow_the_person(&mut self) -> Result<()> {
        let Some(mut person) = self.person.take() else { return Ok(()) };
        let was_at_the_end = self.cursor() == self.timeline().last();
        let old_last = self.timeline().last();
        let began = Instant::now();
        let mut outcome = Ok(());
        let mut has_ended = false;
        while outcome.is_ok() && began.elapsed() <= self.patience {
            match person.lines.as_ref().map(|(_, news)| news.try_recv()) {
                Some(Ok(news)) => outcome = self.take_up_news(news, &mut person),
                Some(Err(std::sync::mpsc::TryRecvError::Empty)) => break,
                _ => {
                    has_ended = true;
                    break;
                }
            }
        }
        let stopped_by = self.playback.stopped_by.take();
        let is_following = was_at_the_end || person.stage == PlayStage::Running;
        if is_following && self.timeline().last() > old_last {
            self.seek(usize::MAX);
        }
        self.playback.stopped_by = stopped_by;
        if !has_ended && outcome.is_ok() {
            self.person = Some(person);
            return Ok(());
        }
        person.lines = None;
        let recorded = person.recorder.wait(LONGEST_CLOSING).unwrap_or(Ok(()));
        self.after_a_persons_play(&person.path);
        outcome.and(recorded)
    }

    fn take_up_news(&mut self, news: RecorderNews, person: &mut PersonsPlay) -> Result<()> {
        match news {
            RecorderNews::Event(frame, event) => self.frames.note(frame, event),
            RecorderNews::Frame(input, world, _) => {
                self.frames.add_played(input, &world, &person.last_pairs)?;
                person.last_pairs = world.pairs().to_vec();
            }
            RecorderNews::Paused(reason) => {
                person.stage = PlayStage::Paused;
                self.playback.pause();
                self.playback.stopped_by = reason;
            }
            RecorderNews::Resumed => {
                person.stage = PlayStage::Running;
                self.playback.play(Direction::Forwards);
            }
            RecorderNews::CaughtUp => {
                person.stage = PlayStage::AwaitingAKey;
                self.playback.pause();
            }
        }
        Ok(())
    }

    fn after_a_persons_play(&mut self, path: &Path) {
        self.playback.pause();
        let frames = self.timeline().last();
        if frames == 0 {
            return;
        }
        self.origin.recording_path = Some(path.to_owned());
        self.origin.saved_sketch = self.level().sketch.clone();
        let glitches = counted(self.episodes().len(), "glitch");
        self.remarks.push(format!(
            "Recorded {} with {glitches}, in {}.",
            counted(frames, "frame"),
            path.display()
        ));
        self.source().get_ready();
    }
}
