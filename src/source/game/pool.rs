//! A game on one level, and its processes. Each is lent to one run at a time, so there is one for each busy thread.

use std::sync::Mutex;

use glam::Vec2;

use super::connection::Connection;
use super::launch::Launch;
use super::protocol::{self, Complaint, Greeting};
use crate::diagnostic::{Code, Diagnostic, Result, short_pair};
use crate::frame::SeenBody;
use crate::physics::{Input, Keys};
use crate::process::locked;

/// A game may take this many times as long to start as to answer.
const PATIENCE_OF_A_START: u32 = 2;

pub(crate) struct Game {
    launch: Launch,
    pub greeting: Greeting,
    /// The body's corner where the game itself begins.
    pub spawn: Vec2,
    /// Otherwise something outlives a reset, and each run takes a new process.
    pub resets_exactly: bool,
    idle: Mutex<Vec<Connection>>,
}

/// What the game answered to some stretches of input.
#[derive(Default)]
pub(super) struct Answers {
    /// Where a reset put the body.
    pub start: Option<Vec2>,
    pub frames: Vec<SeenBody>,
    /// After the frames, the body died or left the level.
    pub has_ended: bool,
    /// After the frames, the game went wrong.
    pub failure: Option<Diagnostic>,
}

/// Some stretches of input, with a reset before them if there is a placing.
pub(super) struct RunRequest {
    pub placing: Option<Placing>,
    pub stretches: Vec<(usize, Input)>,
}

/// Where a reset puts the body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placing {
    Spawn,
    At(Vec2),
}

impl Game {
    /// Starts it, and finds out whether it plays the same twice.
    pub(crate) fn start(launch: Launch) -> Result<Self> {
        let (connection, greeting) = greeted(&launch)?;
        let mut game =
            Self { launch, greeting, spawn: Vec2::ZERO, resets_exactly: true, idle: Mutex::default() };
        let mut process = Some(connection);
        let first = game.probe(&mut process, [Keys::RIGHT, Keys::LEFT])?;
        game.spawn = first.start.unwrap_or_default();
        game.probe(&mut process, [Keys::LEFT, Keys::RIGHT])?;
        if first.difference_from(&game.probe(&mut process, [Keys::RIGHT, Keys::LEFT])?).is_none() {
            game.give_back(process);
            return Ok(game);
        }

        game.resets_exactly = false;
        let afresh = game.probe(&mut process, [Keys::RIGHT, Keys::LEFT])?;
        match first.difference_from(&afresh) {
            None => Ok(game),
            Some(difference) => Err(unrepeatable(process.as_ref(), &difference)),
        }
    }

    /// The same game, with a new process for each run.
    pub(crate) fn afresh(&self) -> Self {
        Self {
            launch: self.launch.clone(),
            greeting: self.greeting.clone(),
            spawn: self.spawn,
            resets_exactly: false,
            idle: Mutex::default(),
        }
    }

    pub(crate) fn label(&self) -> &str {
        &self.launch.label
    }

    /// A share of some work that is small enough, if each run of it takes a new process.
    pub(crate) fn affordable(&self, runs: usize) -> usize {
        if self.resets_exactly { runs } else { runs.div_ceil(8) }
    }

    /// It ends in mid-jump with keys held, which a poor reset carries into the next.
    fn probe(&self, process: &mut Option<Connection>, [there, back]: [Keys; 2]) -> Result<Answers> {
        let plan = [
            (0.3, Keys::NONE),
            (0.4, there),
            (0.3, there | Keys::JUMP),
            (0.5, back),
            (0.1, back | Keys::JUMP),
        ];
        let rate = self.greeting.rate;
        let stretches =
            plan.map(|(seconds, keys)| ((seconds * rate).ceil() as usize, Input { dt: 1.0 / rate, keys }));
        let answers =
            self.play(process, &RunRequest { placing: Some(Placing::Spawn), stretches: stretches.into() });
        match answers.failure {
            // The user's own keys may not crash it, and if they do, that is told with them.
            Some(failure) if failure.kind != Code::GameCrashed || answers.start.is_none() => Err(failure),
            _ => Ok(answers),
        }
    }

    pub(super) fn give_back(&self, process: Option<Connection>) {
        locked(&self.idle).extend(process.filter(|_| self.resets_exactly));
    }

    pub(super) fn play(&self, process: &mut Option<Connection>, run: &RunRequest) -> Answers {
        match self.ask(process, std::slice::from_ref(run)) {
            Ok(()) => self.hear(process, run),
            Err(failure) => Answers { failure: Some(failure), ..Answers::default() },
        }
    }

    /// Sends all the requests ahead of their replies. A process is found if need be.
    pub(super) fn ask(&self, process: &mut Option<Connection>, runs: &[RunRequest]) -> Result<()> {
        let is_spent = !self.resets_exactly && runs.iter().any(|run| run.placing.is_some());
        let held = process.take().filter(|_| !is_spent).or_else(|| locked(&self.idle).pop());
        let connection = match held {
            Some(connection) => connection,
            None => greeted(&self.launch)?.0,
        };
        connection.send(runs.iter().flat_map(RunRequest::requests).collect());
        *process = Some(connection);
        Ok(())
    }

    /// The answers to the earliest run that has been asked and not heard. A process that fails is dropped.
    pub(super) fn hear(&self, process: &mut Option<Connection>, run: &RunRequest) -> Answers {
        let mut answers = Answers::default();
        let failure =
            process.as_ref().and_then(|connection| self.read_replies(connection, run, &mut answers).err());
        if failure.is_some() {
            *process = None;
        }
        // What a game makes of steps after its end is its own affair.
        answers.failure = failure.filter(|_| !answers.has_ended);
        answers
    }

    fn read_replies(&self, connection: &Connection, run: &RunRequest, answers: &mut Answers) -> Result<()> {
        let complain = |(code, deed): Complaint| connection.failure(code, &deed);
        if run.placing.is_some() {
            let reply = connection.receive("`reset`", self.launch.patience)?;
            answers.start = Some(protocol::placing(&reply).map_err(complain)?);
        }
        for (asked, _) in &run.stretches {
            let reply = connection.receive("`step`", self.launch.patience)?;
            if !answers.has_ended {
                let (frames, has_ended) = protocol::frames(&reply, *asked).map_err(complain)?;
                answers.frames.extend(frames);
                answers.has_ended = has_ended;
            }
        }
        Ok(())
    }
}

impl RunRequest {
    fn requests(&self) -> impl Iterator<Item = String> {
        let reset = self.placing.map(|placing| match placing {
            Placing::Spawn => protocol::reset(None),
            Placing::At(corner) => protocol::reset(Some(corner)),
        });
        reset.into_iter().chain(self.stretches.iter().map(|(frames, input)| protocol::step(*frames, *input)))
    }
}

fn greeted(launch: &Launch) -> Result<(Connection, Greeting)> {
    let connection = Connection::open(launch)?;
    connection.send(protocol::hello(&launch.level.0, launch.level.1.as_deref()));
    // No key has been pressed yet, so a game that ends now has not crashed, but failed to start.
    let as_unstarted = |error: Diagnostic| {
        if error.kind == Code::GameCrashed { error.recoded(Code::GameUnstarted) } else { error }
    };
    let reply = connection.receive("`hello`", launch.patience * PATIENCE_OF_A_START).map_err(as_unstarted)?;
    let greeting = protocol::greeting(&reply).map_err(|(code, deed)| connection.failure(code, &deed))?;
    Ok((connection, greeting))
}

pub(super) fn unrepeatable(process: Option<&Connection>, difference: &str) -> Diagnostic {
    let deed = format!(
        "does not replay the same: with the same keys, {difference}. Seed its random numbers and its clock at each reset"
    );
    match process {
        Some(connection) => connection.failure(Code::GameUnrepeatable, &deed),
        None => Diagnostic::new(Code::GameUnrepeatable, format!("the game {deed}")),
    }
}

pub(super) fn parting_at(frame: usize, first: Vec2, second: Vec2) -> String {
    format!(
        "the body was at {} after frame {frame}, and the next time at {}",
        short_pair(first),
        short_pair(second)
    )
}

impl Answers {
    /// As a phrase. Velocities are left out, since a position shows whatever matters of them.
    fn difference_from(&self, other: &Self) -> Option<String> {
        let corners = |answers: &Self| -> Vec<Vec2> {
            answers.start.into_iter().chain(answers.frames.iter().map(|frame| frame.corner)).collect()
        };
        let [own, theirs] = [self, other].map(corners);
        match (0..own.len().min(theirs.len())).find(|frame| own[*frame] != theirs[*frame]) {
            Some(frame) => Some(parting_at(frame, own[frame], theirs[frame])),
            None if own.len() == theirs.len() => None,
            None => Some(format!(
                "one run ended after {} frames and the next after {}",
                self.frames.len(),
                other.frames.len()
            )),
        }
    }
}
