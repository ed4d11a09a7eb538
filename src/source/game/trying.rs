//! The first runs of a game, which find its keys and test its reset.

use super::connection::Connection;
use super::controls::{ControlPlan, ControlTrials};
use super::pool::{Answers, Game, parting_at, unrepeatable};
use super::requests::{Placing, RunRequest, Told};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::live::{FrameFacts, ThingRole};
use crate::physics::{Input, Keys};
use std::time::Duration;

const REAL_WAIT: Duration = Duration::from_millis(120);

impl Game {
    /// Fills in its habits. Gives its very first run, which has no key pressed and is the game as it really begins.
    pub(super) fn try_out(&mut self, process: &mut Option<Connection>) -> Result<Answers> {
        let still = [(1.6, Keys::NONE)];
        let idle = self.probe(process, &still)?;
        if self.greeting.can("keys") {
            self.find_the_keys(process)?;
        }
        // Each ends in mid-jump with keys held, which a poor reset carries into the next.
        let wait_s = 0.3 + self.habits.wait_frames as f32 / self.greeting.rate;
        let [rightwards, leftwards] =
            [[Keys::RIGHT, Keys::LEFT], [Keys::LEFT, Keys::RIGHT]].map(|[there, back]| {
                [
                    (wait_s, Keys::NONE),
                    (0.4, there),
                    (0.3, there | Keys::JUMP),
                    (0.5, back),
                    (0.1, back | Keys::JUMP),
                ]
            });
        let runs = [self.probe(process, &rightwards)?, self.probe(process, &leftwards)?];
        let again = self.probe(process, &still)?;
        self.habits.has_one_start = idle.start_detail == again.start_detail;
        if idle
            .difference_from(&again)
            .or(runs[0].difference_from(&self.probe_slowly(process, &rightwards)?))
            .is_some()
        {
            self.habits.resets_exactly = false;
            self.habits.has_one_start = false;
            if let Some(difference) =
                self.probe(process, &rightwards)?.difference_from(&self.probe_slowly(process, &rightwards)?)
            {
                return Err(unrepeatable(process.as_ref(), &difference));
            }
        }
        self.note_what_happens_unasked(idle.clone());
        self.habits.loses_its_first_keys =
            self.habits.wait_frames == 0 && self.loses_its_first_keys(process, &idle)?;
        let is_unchanged = |run: &Answers| {
            run.failure.is_none() && run.frames.iter().zip(&idle.frames).all(|(a, b)| a.corner == b.corner)
        };
        let is_deaf = self.habits.bindings.is_empty() && runs.iter().all(is_unchanged);
        if is_deaf { Err(self.unmoved()) } else { Ok(idle) }
    }

    /// With a wait in real time before its second jump, which a game that reads a real clock takes for time in the game.
    fn probe_slowly(&self, process: &mut Option<Connection>, plan: &[(f32, Keys)]) -> Result<Answers> {
        let (first, rest) = plan.split_at(plan.len() - 2);
        let mut answers = self.probe(process, first)?;
        if answers.failure.is_none() && !answers.has_ended {
            std::thread::sleep(REAL_WAIT);
            let request = RunRequest { stretches: self.stretches_of(rest), ..RunRequest::default() };
            answers.frames.extend(self.play(process, &request).unless_it_failed()?.frames);
        }
        Ok(answers)
    }

    /// Whether a key that is held from the very first frame does nothing, though it works a frame later.
    fn loses_its_first_keys(&self, process: &mut Option<Connection>, idle: &Answers) -> Result<bool> {
        let mut moves_after = |wait_s: f32| -> Result<bool> {
            let run = self.probe(process, &[(wait_s, Keys::NONE), (1.0, Keys::RIGHT)])?;
            Ok(run.frames.iter().zip(&idle.frames).any(|(a, b)| a.corner != b.corner))
        };
        Ok(!moves_after(0.0)? && moves_after(0.5 / self.greeting.rate)?)
    }

    fn stretches_of(&self, plan: &[(f32, Keys)]) -> Vec<(usize, Input)> {
        let rate = self.greeting.rate;
        let held = plan.iter().filter(|(seconds, _)| *seconds > 0.0);
        held.map(|(seconds, keys)| ((seconds * rate).ceil() as usize, Input { dt: 1.0 / rate, keys: *keys }))
            .collect()
    }

    fn find_the_keys(&mut self, process: &mut Option<Connection>) -> Result<()> {
        let rate = self.greeting.rate;
        let mut play = |plan: ControlPlan<'_>| {
            let mut stretches = Vec::new();
            for (seconds, held) in plan.iter().filter(|(seconds, _)| *seconds > 0.0) {
                let keys = held.iter().try_fold(Keys::NONE, |keys, name| keys.with_other(name));
                stretches.push((
                    (seconds * rate).ceil() as usize,
                    Input { dt: 1.0 / rate, keys: keys.unwrap_or_default() },
                ));
            }
            let answers = self.play(
                process,
                &RunRequest {
                    placing: Some(Placing::Spawn),
                    stretches,
                    wanted: Told::PlayersBox,
                    ..RunRequest::default()
                },
            );
            answers.unless_it_failed().map(|answers| answers.frames)
        };
        let mut trials =
            ControlTrials { controls: &self.greeting.controls, chosen: &self.greeting.keys, play: &mut play };
        let found = trials.find()?;
        self.habits.bindings = found.bindings;
        self.habits.is_jump_a_guess = found.is_jump_a_guess;
        self.habits.wait_frames = (found.wait_s * rate) as usize;
        Ok(())
    }

    /// Keys, each held for so many seconds, from the spawn.
    pub(super) fn probe(&self, process: &mut Option<Connection>, plan: &[(f32, Keys)]) -> Result<Answers> {
        self.run_from(process, Placing::Spawn, plan)
    }

    pub(super) fn run_from(
        &self,
        process: &mut Option<Connection>,
        placing: Placing,
        plan: &[(f32, Keys)],
    ) -> Result<Answers> {
        let request = RunRequest {
            placing: Some(placing),
            stretches: self.stretches_of(plan),
            ..RunRequest::default()
        };
        self.play(process, &request).unless_it_failed()
    }

    fn note_what_happens_unasked(&mut self, idle: Answers) {
        let Some(start) = idle.start_detail else { return };
        let mut facts = start.after(&FrameFacts::default());
        let first = facts.world.clone();
        for detail in idle.details {
            facts = detail.after(&facts);
            for error in &facts.errors {
                if !self.habits.errors.iter().any(|known| known.is_on_the_line_of(error)) {
                    self.habits.errors.push(error.clone());
                }
            }
        }
        let ground = facts.world.things().filter(|thing| thing.form.role == ThingRole::Ground);
        let moving = ground.filter(|now| {
            first.get(now.id).is_some_and(|then| then.world_from_thing != now.world_from_thing)
        });
        self.habits.moving = moving.map(|thing| thing.form.node.clone()).collect();
    }

    fn unmoved(&self) -> Diagnostic {
        let mut message = "no key moves the player in your game".to_owned();
        match self.errors().next() {
            Some(error) => message += &format!(", where {}", error.diagnostic().message),
            None if self.greeting.can("start") => {
                message += "; name the player or get past a menu, with --player, --start or the window's Play my own game";
            }
            None => {
                message += "; check which body and which keys its adapter uses, or play it with no adapter, by --live"
            }
        }
        if !self.greeting.about.is_empty() {
            message += &format!(". It says: {}", quoted(&self.greeting.about));
        }
        Diagnostic::new(
            Code::GameUnmoved,
            [message].into_iter().chain(self.limits()).collect::<Vec<_>>().join(". "),
        )
    }
}

impl Answers {
    /// Our keys may crash a game that the user's do not. If theirs do, that is told with them.
    fn unless_it_failed(self) -> Result<Self> {
        match &self.failure {
            Some(failure) if failure.kind != Code::GameCrashed || self.start.is_none() => {
                Err(failure.clone())
            }
            _ => Ok(self),
        }
    }

    /// As a phrase. Velocities are left out, since a position shows whatever matters of them.
    fn difference_from(&self, other: &Self) -> Option<String> {
        let corners = |answers: &Self| -> Vec<_> {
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
