//! Taking a route from the model into the user's own game.

use glam::Vec2;

use super::goal::Goal;
use super::repair::{self, Attempt, Leg};
use super::route::{Proof, Route, attempt};
use super::{ReachOptions, routes_to};
use crate::diagnostic::{Code, Result};
use crate::physics::{Happening, Input, Keys};
use crate::search::arena::Arena;
use crate::sim::{Start, Take};
use crate::task::Progress;

/// The game may need a moment to find its floor, or have an enemy in the way.
const WAITS_S: [f32; 5] = [0.05, 0.4, 0.8, 1.4, 2.2];
const MOST_NEW_PLANS: usize = 4;
const REST_S: f32 = 0.5;
/// At 16 px tiles, a body that is further than this from its plan has strayed.
const TOLERANCE_PX: f32 = 3.0;

pub(super) struct Confirmer<'a> {
    pub game: &'a Arena,
    pub model: &'a Arena,
    pub options: ReachOptions,
    pub progress: &'a Progress,
}

impl Confirmer<'_> {
    /// The route as the game follows it, or else the model's own, marked as such.
    pub(super) fn confirm(&self, route: &Route, goal: &Goal) -> Result<Route> {
        let planned: Vec<Input> = route.take.script.inputs().collect();
        let mut in_the_game = None;
        if let Some(inputs) = self.inputs_that_work(route, goal)? {
            in_the_game = Route::confirmed(self.game, inputs.into_iter().collect(), goal)?;
        }
        let Some(followed) = in_the_game else {
            return Ok(Route { proof: Proof::ModelAlone, ..route.clone() });
        };
        let is_as_planned =
            followed.take.script.inputs().zip(planned).all(|(played, planned)| played == planned);
        Ok(Route {
            proof: if is_as_planned { Proof::UsersGame } else { Proof::UsersGameAfterRepair },
            ..followed
        })
    }

    /// Where no small change mends a route, the rest is planned again from the last place that the game got to.
    fn inputs_that_work(&self, route: &Route, goal: &Goal) -> Result<Option<Vec<Input>>> {
        let mut done: Vec<Input> = Vec::new();
        let mut legs = self.legs_of(&route.take)?;
        for _ in 0..=MOST_NEW_PLANS {
            if let Some(rest) = self.mended(&done, &legs, goal)? {
                return Ok(Some([done, rest].concat()));
            }
            let Some((followed, corner)) = self.last_rest_on_the_way(&done, &legs, goal)? else { break };
            done.extend(followed);
            let setup =
                Take { start: Start { at: Some(corner), ..Start::default() }, ..self.model.setup.clone() };
            let from_there = self.options.arena(&self.model.source, setup)?;
            let verdicts =
                routes_to(&from_there, std::slice::from_ref(goal), self.options, &self.progress.of_a_part())?;
            let Some(plan) = verdicts[0].route() else { break };
            legs = self.legs_of(&plan.take)?;
        }
        Ok(None)
    }

    /// What to press after `done`.
    fn mended(&self, done: &[Input], legs: &[Leg], goal: &Goal) -> Result<Option<Vec<Input>>> {
        let play = |inputs: &[Input]| self.play(done, inputs, goal);
        for wait_s in [0.0].into_iter().chain(WAITS_S) {
            let inputs = repair::inputs_of(&repair::with_spare_frames([&[self.wait(wait_s)], legs].concat()));
            if play(&inputs)?.reaches_the_goal {
                return Ok(Some(inputs));
            }
        }
        let settled = [&[self.wait(WAITS_S[0])], legs].concat();
        repair::repaired(settled, self.tolerance_px(), self.game.costs.most_replays / 2, play)
    }

    /// The keys up to a standstill at the last landing before the game strays, and where that leaves the body.
    fn last_rest_on_the_way(
        &self,
        done: &[Input],
        legs: &[Leg],
        goal: &Goal,
    ) -> Result<Option<(Vec<Input>, Vec2)>> {
        let corners = self.play(done, &repair::inputs_of(legs), goal)?.corners;
        let mut frames = 0;
        let mut stops = Vec::new();
        for (index, leg) in legs.iter().enumerate() {
            frames += leg.frames;
            let Some((corner, planned)) = corners.get(frames - 1).zip(leg.end) else { break };
            if corner.distance(planned) > 4.0 * self.tolerance_px() {
                break;
            }
            stops.extend(self.model.is_fair_start(planned).then_some(index + 1));
        }
        for stop in stops.into_iter().rev().take(3) {
            let inputs = repair::inputs_of(&[&legs[..stop], &[self.wait(REST_S)]].concat());
            let corners = self.play(done, &inputs, goal)?.corners;
            if let [.., before, last] = corners[..]
                && corners.len() == inputs.len()
                && before == last
            {
                return Ok(Some((inputs, last)));
            }
        }
        Ok(None)
    }

    /// The corners are those after `done`. A crash on the way is for a hunt to report.
    fn play(&self, done: &[Input], inputs: &[Input], goal: &Goal) -> Result<Attempt> {
        self.progress.advance(0)?;
        let mut played = match attempt(self.game, &[done, inputs].concat(), goal) {
            Err(error) if error.kind == Code::GameCrashed => {
                Attempt { corners: Vec::new(), reaches_the_goal: false }
            }
            played => played?,
        };
        played.corners.drain(..done.len().min(played.corners.len()));
        Ok(played)
    }

    /// A leg ends where the keys change, and where the body lands.
    fn legs_of(&self, take: &Take) -> Result<Vec<Leg>> {
        let mut legs: Vec<Leg> = Vec::new();
        let mut has_just_landed = false;
        take.play(&self.model.source, |simulation, input| {
            let end = Some(simulation.player().position);
            match legs.last_mut().filter(|leg| leg.first == input && !has_just_landed) {
                Some(leg) => *leg = Leg { frames: leg.frames + 1, end, ..*leg },
                None => legs.push(Leg { first: input, later: input, frames: 1, end }),
            }
            has_just_landed = simulation.player().happened(Happening::Landed);
            Ok(true)
        })?;
        Ok(legs)
    }

    fn wait(&self, seconds: f32) -> Leg {
        let input = Input { dt: self.game.settings().frame_time(), keys: Keys::NONE };
        Leg { first: input, later: input, frames: (seconds / input.dt).round() as usize, end: None }
    }

    fn tolerance_px(&self) -> f32 {
        TOLERANCE_PX * self.game.level().scale
    }
}
