//! A game on one level, and its processes. Each is lent to one run at a time, so there is one for each busy thread.

use super::motion::MotionGuesser;
use crate::level::Level;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec2;

use super::connection::Connection;
use super::controls::{likeliest_bindings, others_among, usual_bindings};
use super::detail::Detail;
use super::habits::Habits;
use super::launch::Launch;
use super::protocol::{self, Complaint, Greeting, ResetRequest, SteppedFrames, WantedDetail};
use super::requests::{Placing, RunRequest, Told, opening_steps};
use crate::diagnostic::{Code, Diagnostic, Result, ScriptLine, short_pair};
use crate::frame::{LifeWatch, SeenBody};
use crate::live::{FrameFacts, LiveWorld, ScriptFault};
use crate::physics::Keys;
use crate::process::locked;
use crate::source::entrance::Entrance;
use crate::source::tunable::{ToldTunable, Tunable};

/// A game may take this many times as long to start as to answer.
const PATIENCE_OF_A_START: u32 = 2;

/// A level may wait a frame or two before it builds itself.
const BUILDING_S: f32 = 0.1;

pub(crate) struct Game {
    pub(super) launch: Launch,
    pub greeting: Greeting,
    /// The body's corner where the game itself begins.
    pub spawn: Vec2,
    pub habits: Habits,
    /// Frame 0, from a game that tells its world.
    pub first_facts: Option<Arc<FrameFacts>>,
    /// That world, with what its scripts make and remove in the first few frames.
    pub built_world: Option<LiveWorld>,
    /// By id, the families of its first things.
    pub(super) first_families: BTreeMap<u32, String>,
    /// Its copies share them.
    tunables: Arc<OnceLock<Vec<Tunable>>>,
    idle: Mutex<Vec<Connection>>,
    /// A new process that is starting already, where each run takes one and a person waits for it.
    spare: Mutex<Option<Connection>>,
}

/// What the game answered to some stretches of input.
#[derive(Clone, Default)]
pub(super) struct Answers {
    /// Where a reset put the body.
    pub start: Option<Vec2>,
    pub start_detail: Option<Detail>,
    pub frames: Vec<SeenBody>,
    /// One for each frame, or none.
    pub details: Vec<Detail>,
    /// After the frames, the body died or left the level.
    pub has_ended: bool,
    /// After the frames, the game went wrong.
    pub failure: Option<Diagnostic>,
}

/// A game's first process, which has said no more than hello.
pub(crate) struct Greeted {
    pub(super) launch: Launch,
    pub(super) connection: Connection,
    pub(super) greeting: Greeting,
}

impl Greeted {
    pub(crate) fn by(launch: Launch) -> Result<Self> {
        let connection = hailed(&launch)?;
        let greeting = greeting_of(&connection, &launch)?;
        Ok(Self { launch, connection, greeting })
    }

    /// Raised as the level was loaded.
    pub(crate) fn errors(&self) -> &[ScriptFault] {
        &self.greeting.errors
    }
}

impl Game {
    /// Unless its habits are known, it is tried out.
    pub(crate) fn start(first: Greeted, habits: Option<Habits>) -> Result<Self> {
        let Greeted { launch, connection, greeting } = first;
        if launch.entrance.is_by_hand && !greeting.can("play") {
            return Err(Diagnostic::new(
                Code::BadOption,
                "this game's adapter cannot replay a person's own play",
            ));
        }
        if !launch.entrance.steps.is_empty() && !greeting.can("start") {
            return Err(Diagnostic::new(Code::BadOption, "this game's adapter cannot play a --start"));
        }
        if launch.sketched_scene.is_some() && !greeting.can("sketch") {
            let message = "your game plays the level as its files have it; clear the sketch first";
            return Err(Diagnostic::new(Code::BadOption, message));
        }
        let mut game = Self {
            habits: Habits { resets_exactly: !greeting.one_life, ..Habits::default() },
            launch,
            greeting,
            spawn: Vec2::ZERO,
            first_facts: None,
            built_world: None,
            first_families: BTreeMap::new(),
            tunables: Arc::default(),
            idle: Mutex::default(),
            spare: Mutex::default(),
        };
        game.learn_of(game.greeting.tunables.clone());
        let mut process = Some(connection);
        let first = match habits {
            _ if game.entrance().is_by_hand => {
                let first = game.probe(&mut process, &[])?;
                // Nothing can be tried from a menu, so no reset is trusted and the keys go by their names.
                let bindings = likeliest_bindings(&game.greeting.controls);
                game.habits = Habits { bindings, ..Habits::default() };
                first
            }
            Some(habits) => {
                let first = game.probe(&mut process, &[(BUILDING_S, Keys::NONE)])?;
                game.habits = habits;
                first
            }
            None => game.try_out(&mut process)?,
        };
        game.begin_as(first);
        game.give_back(process);
        Ok(game)
    }

    fn begin_as(&mut self, first: Answers) {
        self.spawn = first.start.unwrap_or_default();
        if !self.greeting.can("world") {
            return;
        }
        let Some(start) = first.start_detail else { return };
        self.first_families = start.families().collect();
        let facts =
            start.after(&FrameFacts { scene: self.greeting.level.as_str().into(), ..FrameFacts::default() });
        let mut world = facts.world.clone();
        for detail in first.details.into_iter().take((BUILDING_S * self.greeting.rate) as usize) {
            detail.build_on(&mut world);
        }
        if let Some(player) = facts.world.player() {
            world.put(player.clone());
        }
        self.built_world = Some(world);
        self.first_facts = Some(Arc::new(facts));
    }

    /// The same game, with a new process for each run.
    pub(crate) fn afresh(&self) -> Self {
        Self {
            launch: self.launch.clone(),
            greeting: self.greeting.clone(),
            spawn: self.spawn,
            habits: Habits { resets_exactly: false, ..self.habits.clone() },
            first_facts: self.first_facts.clone(),
            built_world: None,
            first_families: BTreeMap::new(),
            tunables: self.tunables.clone(),
            idle: Mutex::default(),
            spare: Mutex::default(),
        }
    }

    /// It is started again, since its first frame is then another.
    pub(super) fn under_the_sketch_of(&self, level: &Level) -> Result<Self> {
        let greeted = Greeted::by(self.launch.clone().under_the_sketch_of(level)?)?;
        let game = Self::start(greeted, Some(self.habits.clone()))?;
        game.know_of(self.tunables());
        Ok(game)
    }

    /// The same, in a window of its own.
    pub(super) fn with_a_window(&self) -> Option<Self> {
        let mut game = self.afresh();
        game.launch.arguments = game.launch.arguments_with_a_window.take()?;
        game.launch.environment.push(("TILEPROBE_WINDOW", "1".into()));
        Some(game)
    }

    /// Those that it raises with no key pressed.
    pub(crate) fn errors(&self) -> impl Iterator<Item = &ScriptFault> {
        let is_new =
            |error: &&ScriptFault| !self.greeting.errors.iter().any(|told| told.is_on_the_line_of(error));
        self.greeting.errors.iter().chain(self.habits.errors.iter().filter(is_new))
    }

    /// What cannot be done with it, as sentences.
    pub(crate) fn limits(&self) -> impl Iterator<Item = String> {
        let lost = "It loses a key that is pressed in the first frame after a reset, so begin each script with `1;`.";
        let told = self.launch.limits.iter().chain(&self.greeting.limits).cloned();
        told.chain(self.habits.loses_its_first_keys.then(|| lost.to_owned()))
    }

    /// Such as `the player is Level/Player, left is A, jump is Space`.
    pub(crate) fn about(&self) -> String {
        let bound = Keys::NAMED.iter().filter_map(|(key, _)| {
            let control = self.habits.bindings.get(*key)?;
            let control = control.strip_prefix("key:").unwrap_or(control);
            Some(if *key == "jump" && self.habits.is_jump_a_guess {
                format!("jump may be {control}, though no key lifted the player")
            } else {
                format!("{key} is {control}")
            })
        });
        let about = Some(self.greeting.about.clone()).filter(|about| !about.is_empty());
        let bindings = &self.habits.bindings;
        let lacking = ["left", "right", "jump"]
            .into_iter()
            .filter(|key| !bindings.is_empty() && !bindings.contains_key(*key));
        let lacking = lacking.map(|key| format!("no key was found for {key}"));
        about.into_iter().chain(bound).chain(lacking).collect::<Vec<_>>().join(", ")
    }

    /// One for each thing that its keys do beside our six.
    pub(super) fn other_controls(&self) -> Vec<String> {
        others_among(&self.greeting.controls, &self.habits.bindings)
    }

    pub(crate) fn text_of(&self, place: &ScriptLine) -> Option<&str> {
        self.launch.scripts.get(&place.file)?.lines().nth(place.line?.checked_sub(1)?)
    }

    pub(crate) fn script_files(&self) -> impl Iterator<Item = PathBuf> {
        let in_the_project = |name: &String| Some(self.launch.project.as_ref()?.join(name));
        self.launch.scripts.keys().filter_map(in_the_project)
    }

    pub(crate) fn entrance(&self) -> &Entrance {
        &self.launch.entrance
    }

    /// Empty until a run with no change of them has met the player.
    pub(crate) fn tunables(&self) -> &[Tunable] {
        self.tunables.get().map_or(&[], Vec::as_slice)
    }

    /// As another start of it has found them, in the same files.
    pub(crate) fn know_of(&self, tunables: &[Tunable]) {
        if !tunables.is_empty() {
            self.tunables.get_or_init(|| tunables.to_vec());
        }
    }

    pub(super) fn learn_of(&self, told: Option<Vec<ToldTunable>>) {
        if let Some((told, locate)) = told.zip(self.launch.locator.as_ref()) {
            self.tunables.get_or_init(|| locate(told));
        }
    }

    /// The facts of frame 0, from what a reset told.
    pub(super) fn facts_at_a_start(&self, placing: Placing, detail: Detail) -> Option<FrameFacts> {
        let first = self.first_facts.as_ref()?;
        let known = if self.telling(placing) == Some(WantedDetail::All) {
            LiveWorld::default()
        } else {
            first.world.clone()
        };
        Some(detail.after(&FrameFacts { world: known, scene: first.scene.clone(), ..FrameFacts::default() }))
    }

    pub(super) fn facts_after(&self, before: &FrameFacts, detail: Detail) -> FrameFacts {
        let mut facts = detail.after(before);
        // Those are told once, and would hide every other finding.
        facts.errors.retain(|error| !self.errors().any(|known| known.is_on_the_line_of(error)));
        facts
    }

    pub(super) fn life_watch(&self) -> LifeWatch {
        // A person's play goes from scene to scene, and its level is whichever is on show.
        LifeWatch::new(self.spawn, (!self.entrance().is_by_hand).then_some(&self.greeting.level))
    }

    fn wait_frames(&self, placing: Placing) -> usize {
        if placing == Placing::Spawn { 0 } else { self.habits.wait_frames }
    }

    fn telling(&self, placing: Placing) -> Option<WantedDetail> {
        let is_known =
            self.first_facts.is_some() && self.habits.has_one_start && self.wait_frames(placing) == 0;
        self.greeting.can("world").then_some(if is_known { WantedDetail::Changes } else { WantedDetail::All })
    }

    fn requests(&self, run: &RunRequest) -> Result<String> {
        let reset = run.placing.map(|placing| ResetRequest {
            at: if let Placing::At(corner) = placing { Some(corner) } else { None },
            wait: self.wait_frames(placing),
            detail: if run.wanted == Told::PlayersBox { None } else { self.telling(placing) },
            moves: run.wanted == Told::FactsAndMoves && self.greeting.can("moves"),
            ..ResetRequest::default()
        });
        run.lines(reset, self.greeting.can("keys").then_some(&self.habits.bindings), self.tunables())
    }

    pub(crate) fn label(&self) -> &str {
        &self.launch.label
    }

    /// A share of some work that is small enough, if each run of it takes a new process.
    pub(crate) fn affordable(&self, runs: usize) -> usize {
        let runs = runs >> self.launch.slowness;
        if self.habits.resets_exactly { runs } else { runs.div_ceil(8) }
    }

    pub(super) fn give_back(&self, process: Option<Connection>) {
        if self.habits.resets_exactly {
            locked(&self.idle).extend(process);
        }
    }

    pub(super) fn play(&self, process: &mut Option<Connection>, run: &RunRequest) -> Answers {
        match self.ask(process, run) {
            Ok(()) => self.hear(process, run),
            Err(failure) => Answers { failure: Some(failure), ..Answers::default() },
        }
    }

    /// Sends all the requests ahead of their replies. A process is found if need be.
    fn ask(&self, process: &mut Option<Connection>, run: &RunRequest) -> Result<()> {
        let lines = self.requests(run)?;
        let is_spent = !self.habits.resets_exactly && run.placing.is_some();
        if is_spent {
            *process = None;
        }
        let held = process.take().or_else(|| locked(&self.idle).pop());
        let connection = match held {
            Some(connection) => connection,
            None => self.new_process()?,
        };
        connection.send(lines);
        *process = Some(connection);
        Ok(())
    }

    fn new_process(&self) -> Result<Connection> {
        let connection = locked(&self.spare).take().map_or_else(|| hailed(&self.launch), Ok)?;
        greeting_of(&connection, &self.launch)?;
        Ok(connection)
    }

    /// Has a process start now for the next run, if that would need a new one.
    pub(crate) fn get_ready(&self) {
        let mut spare = locked(&self.spare);
        if !self.habits.resets_exactly && spare.is_none() {
            // The next run reports a game that cannot start.
            *spare = hailed(&self.launch).ok();
        }
    }

    /// A process that fails is dropped.
    fn hear(&self, process: &mut Option<Connection>, run: &RunRequest) -> Answers {
        let mut answers = Answers::default();
        let failure =
            process.as_ref().and_then(|connection| self.read_replies(connection, run, &mut answers).err());
        if failure.is_some() {
            *process = None;
        }
        // What a game makes of steps after its end is its own affair.
        answers.failure = if answers.has_ended { None } else { failure };
        answers
    }

    fn read_replies(&self, connection: &Connection, run: &RunRequest, answers: &mut Answers) -> Result<()> {
        let complain = |(code, deed): Complaint| connection.failure(code, &deed);
        if run.placing.is_some() {
            let reply = connection.receive("`reset`", self.launch.patience)?;
            let (start, detail) = protocol::placing(&reply).map_err(complain)?;
            *locked(&connection.motion) = MotionGuesser::from(start);
            answers.start = Some(start);
            answers.start_detail = detail;
        }
        for (asked, input) in &run.stretches {
            let reply = connection.receive("`step`", self.launch.patience)?;
            if !answers.has_ended {
                let SteppedFrames { frames, details, has_ended, tunables, .. } =
                    protocol::frames(&reply, *asked).map_err(complain)?;
                self.learn_of(tunables);
                let mut motion = locked(&connection.motion);
                answers.frames.extend(frames.into_iter().map(|row| motion.complete(row, input.dt)));
                answers.details.extend(details);
                answers.has_ended = has_ended;
            }
        }
        Ok(())
    }
}

/// A new process, which has been sent `hello`.
fn hailed(launch: &Launch) -> Result<Connection> {
    let connection = Connection::open(launch)?;
    connection.send(protocol::hello(launch, opening_steps(&launch.entrance, &usual_bindings())));
    Ok(connection)
}

fn greeting_of(connection: &Connection, launch: &Launch) -> Result<Greeting> {
    // No key has been pressed yet, so a game that ends now has not crashed, but failed to start.
    let as_unstarted = |error: Diagnostic| {
        if error.kind == Code::GameCrashed { error.recoded(Code::GameUnstarted) } else { error }
    };
    let reply = connection.receive("`hello`", launch.patience * PATIENCE_OF_A_START).map_err(as_unstarted)?;
    let mut greeting = protocol::greeting(&reply).map_err(|(code, deed)| connection.failure(code, &deed))?;
    greeting.keys.extend(launch.chosen_keys.clone());
    if launch.hides_its_world {
        greeting.disown("world");
    }
    Ok(greeting)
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
