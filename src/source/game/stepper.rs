//! Stepping a game. It cannot be put into a state, so going back is a reset and a replay.

use super::controls::Bindings;
use super::protocol::HeardInput;
use crate::process::locked;
use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;

use super::connection::Connection;
use super::detail::Detail;
use super::hands::Hands;
use super::pool::{Answers, Game, parting_at, unrepeatable};
use super::requests::{Placing, RunRequest, Told};
use crate::diagnostic::{Code, Diagnostic, Result, quoted, short};
use crate::engine::Stepper;
use crate::frame::{IntentGuesser, LifeWatch, SeenBody};
use crate::live::FrameFacts;
use crate::physics::{
    Body, Collider, Directions, Input, LevelState, PersonsTurn, RawInput, Tuning, Wish, World,
};

const MOST_FRAMES_AHEAD: usize = 600;

pub(super) struct GameStepper {
    game: Arc<Game>,
    wanted: Told,
    skims: bool,
    process: Option<Connection>,
    /// Whether the process has played the life and what is ahead of it, and nothing else.
    is_in_step: bool,
    life: Option<Life>,
    /// What is likely to be stepped next.
    foreseen: VecDeque<(usize, Input)>,
    /// The game's answers to the first of those.
    ahead: VecDeque<Result<Option<ToldFrame>>>,
    /// What a person has done since the last frame.
    heard: Vec<RawInput>,
}

type ToldFrame = (SeenBody, Option<Detail>);

/// Everything since the last reset.
#[derive(Clone)]
struct Life {
    placing: Placing,
    inputs: Vec<Input>,
    /// Each was given before the input of that index.
    directions: Vec<(usize, Arc<Directions>)>,
    /// As the inputs have left these.
    hands: Hands,
    tuning: Tuning,
    /// Where the last frame left the body.
    corner: Vec2,
    has_ended: bool,
    /// For a game that tells only its player's box.
    guesser: IntentGuesser,
    /// For one that tells more, with what it told last.
    watch: LifeWatch,
    facts: Option<Arc<FrameFacts>>,
}

impl GameStepper {
    pub(super) fn new(game: Arc<Game>, wanted: Told) -> Self {
        Self {
            game,
            wanted,
            skims: false,
            process: None,
            is_in_step: false,
            life: None,
            foreseen: VecDeque::new(),
            ahead: VecDeque::new(),
            heard: Vec::new(),
        }
    }

    fn fall_out_of_step(&mut self) {
        self.ahead.clear();
        self.is_in_step = false;
    }

    fn placing_at(&self, corner: Vec2) -> Placing {
        if corner == self.game.spawn { Placing::Spawn } else { Placing::At(corner) }
    }

    /// A body that has been put somewhere, or has died, begins the level again.
    fn life_for(&mut self, world: &World) -> Life {
        let player = &world.bodies[0];
        let corner = match self.life.take() {
            Some(life) if life.corner != player.position => player.position,
            Some(life) if life.has_ended => player.start,
            Some(life) => return life,
            None => player.position,
        };
        self.fall_out_of_step();
        let placing = self.placing_at(corner);
        Life {
            placing,
            inputs: Vec::new(),
            directions: Vec::new(),
            hands: Hands::default(),
            tuning: Tuning::new(),
            corner,
            has_ended: false,
            guesser: IntentGuesser::for_a_game(self.game.spawn, self.game.greeting.irregular),
            watch: self.game.life_watch(),
            facts: None,
        }
    }

    /// Brings the process to the end of the life.
    fn replay(&mut self, life: &Life) -> Result<()> {
        let request = RunRequest {
            placing: Some(life.placing),
            wanted: self.wanted,
            ..RunRequest::of(&life.inputs, &life.directions)
        };
        let answers = self.game.play(&mut self.process, &request);
        answers.failure.map_or(Ok(()), Err)?;
        let corner = answers.frames.last().map_or(life.corner, |frame| frame.corner);
        if corner != life.corner || answers.frames.len() != life.inputs.len() {
            let difference = parting_at(life.inputs.len(), life.corner, corner);
            return Err(unrepeatable(self.process.take().as_ref(), &difference));
        }
        Ok(())
    }

    /// The answers to as much as is foreseen.
    fn answers_ahead(&mut self, life: &Life) -> Result<Answers> {
        let placing = (!self.is_in_step && life.inputs.is_empty()).then_some(life.placing);
        if !self.is_in_step && placing.is_none() {
            self.replay(life)?;
        }
        let coming = self.foreseen.iter().flat_map(|(frames, input)| std::iter::repeat_n(*input, *frames));
        let coming: Vec<Input> = coming.take(MOST_FRAMES_AHEAD).collect();
        let due = life.due_now().map(|due| (0, due.clone()));
        let request = RunRequest {
            placing,
            wanted: self.wanted,
            skims: self.skims,
            hands: life.hands.clone(),
            tuning: life.tuning.clone(),
            ..RunRequest::of(&coming, due.as_slice())
        };
        Ok(self.game.play(&mut self.process, &request))
    }

    fn ask_ahead(&mut self, life: &mut Life) -> Result<()> {
        let Answers { start, start_detail, frames, details, has_ended, failure } =
            self.answers_ahead(life)?;
        if let Some(detail) = start_detail {
            life.facts = self.game.facts_at_a_start(life.placing, detail).map(Arc::new);
        }
        life.corner = start.unwrap_or(life.corner);
        self.is_in_step = self.process.is_some();
        let mut details = details.into_iter();
        self.ahead.extend(frames.into_iter().map(|frame| Ok(Some((frame, details.next())))));
        self.ahead.extend(has_ended.then_some(Ok(None)));
        self.ahead.extend(failure.map(Err));
        Ok(())
    }

    /// `None` if the body has died or left the level.
    fn next_frame(&mut self, life: &mut Life, input: Input) -> Result<Option<ToldFrame>> {
        if self.foreseen.front().is_none_or(|(_, foreseen)| *foreseen != input) {
            self.foresee(&[(1, input)]);
        }
        if self.ahead.is_empty() {
            self.ask_ahead(life)?;
        }
        match self.foreseen.front_mut() {
            Some((frames, _)) if *frames > 1 => *frames -= 1,
            _ => drop(self.foreseen.pop_front()),
        }
        self.ahead.pop_front().unwrap_or(Ok(None))
    }

    /// Makes the world as the frame left it.
    fn take_up(&mut self, mut life: Life, world: &mut World, input: Input, frame: Option<ToldFrame>) {
        if life.inputs.is_empty() {
            begin_again(world, life.corner, self.game.greeting.size);
        }
        life.has_ended = frame.is_none();
        match (frame, &life.facts) {
            (Some((seen, detail)), Some(before)) => {
                let facts = self.game.facts_after(before, detail.unwrap_or_default());
                life.watch.take_up(world, input, seen, facts);
                life.facts.clone_from(&world.facts);
            }
            (frame, _) => life.guesser.take_up(world, input, frame.map(|(seen, _)| seen)),
        }
        life.add(input, &self.game.habits.bindings);
        life.corner = world.bodies[0].position;
        self.life = Some(life);
    }

    fn refuse_a_wrong_dt(&self, dt: f32) -> Result<()> {
        let rate = self.game.greeting.rate;
        if self.game.greeting.any_dt || (dt * rate - 1.0).abs() < 1e-4 {
            return Ok(());
        }
        let message =
            format!("the game runs at a fixed {} Hz, and cannot take a frame of {dt} s", short(rate));
        Err(Diagnostic::new(Code::BadScript, message))
    }
}

/// Makes the world as a reset left the game.
fn begin_again(world: &mut World, corner: Vec2, size: Vec2) {
    world.bodies[0].collider = Collider::Box(size);
    world.teleport(0, corner, Vec2::ZERO);
    world.state = LevelState::START;
}

impl Life {
    /// Before the next input.
    fn due_now(&self) -> Option<&Arc<Directions>> {
        self.directions.last().filter(|(before, _)| *before == self.inputs.len()).map(|(_, due)| due)
    }

    /// Returns whether the world has any that the game has yet to be given.
    fn take_directions(&mut self, world: &mut World) -> bool {
        let is_news = |own: &&Arc<Directions>| {
            self.inputs.is_empty() || !own.input.is_empty() || own.tuning != self.tuning
        };
        let Some(due) = world.directions.as_ref().filter(is_news) else { return false };
        self.directions.push((self.inputs.len(), due.clone()));
        if !due.input.is_empty() {
            world.directions_mut().input.clear();
        }
        true
    }

    fn add(&mut self, input: Input, bindings: &Bindings) {
        let due = self.due_now().cloned();
        if due.is_some() || self.inputs.last().is_none_or(|last| last.keys != input.keys) {
            self.hands.next(input.keys, due.as_ref().map_or(&[], |due| &due.input), bindings);
        }
        if let Some(due) = due {
            self.tuning.clone_from(&due.tuning);
        }
        self.inputs.push(input);
    }
}

impl Stepper for GameStepper {
    fn step(&mut self, world: &mut World, input: Input) -> Result<()> {
        self.refuse_a_wrong_dt(input.dt)?;
        if let Some(other) = input.keys.others().next()
            && !self.game.greeting.can("keys")
        {
            let message = format!("this game's adapter takes only the six keys, and not {}", quoted(&other));
            return Err(Diagnostic::new(Code::BadScript, message));
        }
        let mut life = self.life_for(world);
        if life.take_directions(world) && !self.ahead.is_empty() {
            self.fall_out_of_step();
        }
        let frame = self.next_frame(&mut life, input)?;
        self.take_up(life, world, input, frame);
        Ok(())
    }

    fn let_a_person_play(&mut self, world: &mut World, dt: Option<f32>) -> Result<PersonsTurn> {
        let mut life = self.life_for(world);
        if life.inputs.is_empty() && !self.is_in_step {
            self.foreseen.clear();
            life.take_directions(world);
            self.ask_ahead(&mut life)?;
            self.ahead.pop_front().transpose()?;
            life.tuning = life.directions.pop().map(|(_, first)| first.tuning.clone()).unwrap_or_default();
        }
        let tuning = world
            .directions
            .as_ref()
            .map(|own| &own.tuning)
            .filter(|own| **own != life.tuning && dt.is_some());
        let told = match &self.process {
            Some(connection) if self.is_in_step => self.game.take_a_turn(connection, dt.is_some(), tuning)?,
            _ => None,
        };
        let Some(told) = told else {
            return Ok(PersonsTurn { wishes: vec![Wish::Close], ..PersonsTurn::default() });
        };
        life.tuning = tuning.cloned().unwrap_or(life.tuning);
        let has_pressed = told.input.iter().any(|heard| heard.actions.is_some());
        self.heard.extend(told.input.into_iter().map(HeardInput::into_raw));
        let mut turn = PersonsTurn { frame: None, wishes: told.wishes, has_pressed };
        turn.wishes.extend(told.has_ended.then_some(Wish::Close));
        match dt.zip(told.frames.into_iter().next()).zip(self.process.as_ref()) {
            Some(((dt, row), connection)) => {
                let seen = locked(&connection.motion).complete(row, dt);
                let keys = life.hands.held_after(&self.heard);
                turn.frame = Some((keys, std::mem::take(&mut self.heard)));
                self.take_up(life, world, Input { dt, keys }, Some((seen, told.details.into_iter().next())));
            }
            None => self.life = Some(life),
        }
        Ok(turn)
    }

    fn foresee(&mut self, inputs: &[(usize, Input)]) {
        if !self.ahead.is_empty() {
            self.fall_out_of_step();
        }
        self.foreseen = inputs.iter().copied().collect();
    }

    fn skim(&mut self, skims: bool) {
        self.skims = skims && self.game.greeting.can("skim");
    }

    fn player_was_replaced(&mut self, _: &Body) {
        self.life = None;
        self.fall_out_of_step();
        self.foreseen.clear();
    }

    fn save(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(self.life.clone()))
    }

    fn load(&mut self, saved: &dyn Any) -> Result<()> {
        self.life = saved.downcast_ref::<Option<Life>>().cloned().flatten();
        self.foreseen.clear();
        self.fall_out_of_step();
        Ok(())
    }

    fn saved_kb(&self) -> usize {
        1 + self.life.as_ref().map_or(0, |life| size_of_val(&life.inputs[..]) / 1000)
    }
}

impl Drop for GameStepper {
    fn drop(&mut self) {
        self.game.give_back(self.process.take());
    }
}
