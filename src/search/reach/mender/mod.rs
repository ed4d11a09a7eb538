//! Getting a model to follow a planned route. A replay drifts from the plan under an engine with hidden state, and
//! after a wait of whole laps of a lift.

mod attempts;
mod legs;
mod retiming;

use rayon::prelude::*;

pub(super) use self::legs::legs_to;

use self::attempts::{Attempts, PlayedLegs};
use self::legs::{Leg, script_of};
use super::graph::{Graph, Hit};
use super::lattice::Lattice;
use super::replayer::Replayer;
use super::search::{self, Bounds};
use super::targets::Targets;
use super::{Goal, ReachOptions, Route};
use crate::diagnostic::Result;
use crate::physics::{Input, Keys};
use crate::search::arena::Arena;
use crate::sim::{Start, Take};
use crate::task::Progress;

/// The last keys are held this much longer, since a route that drifts may arrive late.
const SPARE_FRAMES: usize = 12;
/// For each plan.
const MOST_ATTEMPTS: usize = 1000;
const MOST_NEW_PLANS: usize = 4;
const MOST_RESTS_TRIED: usize = 3;
const REST_S: f32 = 0.5;
/// At 16 px tiles, a body that is further than this from its plan has strayed.
const TOLERANCE_PX: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Mender<'a> {
    pub arena: &'a Arena,
    pub options: ReachOptions,
    pub progress: &'a Progress,
}

impl<'a> Mender<'a> {
    pub(super) fn within(arena: &'a Arena, options: ReachOptions, progress: &'a Progress) -> Self {
        Self { arena, options, progress }
    }

    /// For each goal that the search hit, unless no replay gets there.
    pub(super) fn routes_to(
        &self,
        goals: &[Goal],
        hits: &[Option<Hit>],
        lattice: &Lattice,
        graph: &Graph,
    ) -> Result<Vec<Option<Route>>> {
        let plan_for = |at: usize| Some((at, legs_to(hits[at]?, lattice, graph)));
        let mut plans: Vec<(usize, Vec<Leg>)> =
            (0..goals.len()).into_par_iter().filter_map(plan_for).collect();
        // Those that begin alike then follow one another.
        let order = |leg: &Leg| (leg.input.keys, leg.frames);
        plans.sort_by(|(_, a), (_, b)| a.iter().map(order).cmp(b.iter().map(order)));
        let follow = |replayer: &mut Replayer<'_>, (at, plan): (usize, Vec<Leg>)| {
            self.progress.advance(1)?;
            let route = match replayer.confirm(script_of(&plan), &goals[at])? {
                None => self.route_along(plan, &goals[at])?,
                route => route,
            };
            Ok((at, route))
        };
        let followed = plans.into_par_iter().map_init(|| Replayer::new(self.arena), follow);
        let mut routes = vec![None; goals.len()];
        for (at, route) in followed.collect::<Result<Vec<_>>>()? {
            routes[at] = route;
        }
        Ok(routes)
    }

    /// The plan itself if a replay of it reaches the goal, or else a mended one that does.
    pub(super) fn route_along(&self, plan: Vec<Leg>, goal: &Goal) -> Result<Option<Route>> {
        if let Some(route) = self.replayed(&plan, goal)? {
            return Ok(Some(route));
        }
        self.mended(plan, goal)?.map_or(Ok(None), |legs| self.replayed(&legs, goal))
    }

    fn replayed(&self, legs: &[Leg], goal: &Goal) -> Result<Option<Route>> {
        Route::confirmed(self.arena, &script_of(legs), goal)
    }

    /// Where no small change mends a plan, the rest is planned again from the last place that the body got to.
    fn mended(&self, mut plan: Vec<Leg>, goal: &Goal) -> Result<Option<Vec<Leg>>> {
        let mut attempts = Attempts::new(self.arena, goal, self.progress)?;
        let mut done: Vec<Leg> = Vec::new();
        for new_plans in 0..=MOST_NEW_PLANS {
            if let Some(last) = plan.last_mut() {
                last.frames += SPARE_FRAMES;
            }
            let mut legs = [&done[..], &[self.wait(0.0)], &plan].concat();
            if retiming::retime(&mut legs, &mut attempts, self.tolerance_px(), MOST_ATTEMPTS)? {
                return Ok(Some(legs));
            }
            if new_plans == MOST_NEW_PLANS {
                break;
            }
            let Some((to_a_rest, rest)) = self.last_rest_on(&legs, &mut attempts)? else { break };
            let Some(onward) = self.plan_from(&rest, goal)? else { break };
            done = to_a_rest;
            plan = onward;
        }
        Ok(None)
    }

    /// The legs up to a standstill at the last ground that the body gets to as planned.
    fn last_rest_on(
        &self,
        legs: &[Leg],
        attempts: &mut Attempts<'_>,
    ) -> Result<Option<(Vec<Leg>, PlayedLegs)>> {
        let drifts_px: Vec<Option<f32>> = attempts.play(legs, 0)?.drifts_px(legs).collect();
        let is_a_stop = |at: &usize| {
            let is_as_planned = drifts_px[*at].is_some_and(|px| px <= 4.0 * self.tolerance_px());
            is_as_planned && legs[*at].end.is_some_and(|corner| self.arena.is_fair_start(corner))
        };
        for stop in (0..legs.len()).rev().filter(is_a_stop).take(MOST_RESTS_TRIED) {
            let mut to_a_rest: Vec<Leg> = legs[..=stop].iter().map(|leg| Leg { end: None, ..*leg }).collect();
            to_a_rest.push(self.wait(REST_S));
            let attempt = attempts.play(&to_a_rest, 0)?;
            let has_lived = attempt.corners.len() == to_a_rest.iter().map(|leg| leg.frames).sum::<usize>();
            if has_lived && matches!(attempt.corners[..], [.., before, last] if before.distance(last) < 0.01)
            {
                return Ok(Some((to_a_rest, attempt)));
            }
        }
        Ok(None)
    }

    fn plan_from(&self, rest: &PlayedLegs, goal: &Goal) -> Result<Option<Vec<Leg>>> {
        let start = Start { at: rest.corners.last().copied(), ..Start::default() };
        let mut arena = self.options.arena(&self.arena.source, Take { start, ..self.arena.setup.clone() })?;
        arena.world.state = rest.level_at_the_end;
        let lattice = Lattice::new(&arena, self.options.detail);
        let flights = ReachOptions::default().first_flights(&lattice);
        let bounds = Bounds::up_to_the_targets(flights, self.options.most_states(&arena));
        let targets = Targets::only(vec![goal.clone()]);
        let graph = search::explore(&arena, &lattice, &targets, bounds, &self.progress.of_a_part())?;
        Ok(graph.hits[0].map(|hit| legs_to(hit, &lattice, &graph)))
    }

    fn wait(&self, seconds: f32) -> Leg {
        let input = Input { dt: self.arena.settings().frame_time(), keys: Keys::NONE };
        Leg { input, frames: (seconds / input.dt).round() as usize, end: None }
    }

    fn tolerance_px(&self) -> f32 {
        TOLERANCE_PX * self.arena.level().scale
    }
}
