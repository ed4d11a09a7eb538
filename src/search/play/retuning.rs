//! The smallest change to one of a game's own numbers that gets to a target.
//!
//! How much it takes is found by putting the player down near the target. Only a search from the start confirms it.

use glam::Vec2;
use rayon::prelude::*;

use super::campaigns::PlayLimits;
use super::drill::{Feats, feats_of};
use super::explorer::Explorer;
use super::hops::{Gait, HopEnd};
use super::planner::HopPlanner;
use crate::diagnostic::{Result, short};
use crate::geom::Bracket;
use crate::search::arena::Arena;
use crate::search::goal::Goal;
use crate::search::route::Route;
use crate::sim::{Start, Take};
use crate::source::{Tunable, TunableKind};
use crate::task::Progress;

/// In hundredths.
const STEPS: [u8; 16] = [0, 2, 4, 6, 8, 10, 13, 16, 20, 25, 30, 40, 50, 65, 80, 100];
/// The steps that are tried first, to see whether a number helps at all.
const FIRST_STEPS: [u32; 2] = [9, 15];
const TRIAL_S: f32 = 25.0;
const LEAST_GAIN: f32 = 1.03;
const MOST_NUMBERS_TRIED: usize = 40;
const MOST_HELPERS: usize = 3;

/// With the route that a replay has followed to the target under it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProvedRetuning {
    pub name: String,
    pub old: f64,
    pub new: f64,
    pub route: Route,
}

/// A number that takes the player higher or farther.
struct Helper {
    tunable: Tunable,
    must_grow: bool,
    /// What a quarter more of it does to the jump, the time in the air and the run.
    gains: [f32; 3],
}

pub(in crate::search) struct Retuner<'a> {
    explorer: &'a Explorer,
    progress: &'a Progress,
    helpers: Vec<Helper>,
    frames_left: usize,
    pub ran_out_of_budget: bool,
}

impl ProvedRetuning {
    /// `JUMP_SPEED = 330, 10% more than 300`.
    pub(crate) fn in_words(&self) -> String {
        let share = (self.new / self.old - 1.0) * 100.0;
        let way = if share > 0.0 { "more" } else { "less" };
        format!(
            "{} = {}, {}% {way} than {}",
            self.name,
            self.new,
            short(share.abs().round() as f32),
            self.old
        )
    }
}

fn changed(tunable: &Tunable, must_grow: bool, hundredths: u8) -> f64 {
    let factor = 1.0 + f64::from(hundredths) / 100.0;
    let value = if must_grow { tunable.value() * factor } else { tunable.value() / factor };
    match (tunable.told.is_whole, must_grow == (value > 0.0)) {
        (true, true) => value.ceil(),
        (true, false) => value.floor(),
        (false, _) => format!("{value:.2e}").parse().unwrap_or(value),
    }
}

impl<'a> Retuner<'a> {
    pub(in crate::search) fn new(
        explorer: &'a Explorer,
        most_frames: usize,
        progress: &'a Progress,
    ) -> Result<Self> {
        let mut retuner = Self {
            explorer,
            progress,
            helpers: Vec::new(),
            frames_left: most_frames,
            ran_out_of_budget: false,
        };
        let is_a_candidate = |own: &&Tunable| own.value() != 0.0 && own.told.kind != TunableKind::Property;
        let candidates: Vec<&Tunable> =
            explorer.arena.source.tunables().iter().filter(is_a_candidate).take(MOST_NUMBERS_TRIED).collect();
        if candidates.is_empty() {
            return Ok(retuner);
        }
        let Some(feet) = retuner.roomiest_place() else {
            return Ok(retuner);
        };
        progress.begin("Trying each of the game's numbers", Some(candidates.len()));
        let feats_under = |change: Option<(&Tunable, f64)>| {
            let (feats, log) = feats_of(&retuner.arena_under(change, Some(feet))?, &explorer.bearings, 1.0)?;
            Result::<_>::Ok((feats, log.frames))
        };
        let (plain, _): (Feats, usize) = feats_under(None)?;
        let helper_of = |tunable: &&Tunable| {
            progress.advance(1)?;
            let (feats, frames) = feats_under(Some((tunable, changed(tunable, true, 25))))?;
            let ratio = |figure: fn(&Feats) -> f32| figure(&feats).max(1e-3) / figure(&plain).max(1e-3);
            let gains = [
                ratio(|feats| feats.double_jump_px),
                ratio(|feats| feats.rise_s),
                ratio(|feats| feats.run_px_s),
            ];
            let must_grow = gains[0] * gains[2] > 1.0;
            let gains = gains.map(|gain| if must_grow { gain } else { 1.0 / gain });
            Ok((Helper { tunable: (*tunable).clone(), must_grow, gains }, frames))
        };
        let tried: Vec<(Helper, usize)> = candidates.par_iter().map(helper_of).collect::<Result<_>>()?;
        retuner.spend(tried.iter().map(|(_, frames)| frames).sum());
        retuner.helpers = tried
            .into_iter()
            .map(|(helper, _)| helper)
            .filter(|helper| helper.gains[0].max(helper.gains[2]) > LEAST_GAIN)
            .collect();
        // The project's gravity is that of everything else too, so the player's own numbers come first.
        retuner
            .helpers
            .sort_by_key(|helper| (helper.tunable.told.kind == TunableKind::Setting, !helper.must_grow));
        Ok(retuner)
    }

    /// Somewhere that it has stood, with room to jump and to run to the right.
    fn roomiest_place(&self) -> Option<Vec2> {
        let map = &self.explorer.states[0].hops.map;
        let gait = self.explorer.bearings.gait;
        let room_of = |point: &usize| {
            let feet = map.points[*point].feet;
            let is_open = |jumps: &usize| map.is_clear(feet, feet - Vec2::Y * *jumps as f32 * gait.jump_px);
            let is_sheltered =
                map.one_ways.meets(&map.core_between(feet, feet - Vec2::Y * 2.0 * gait.jump_px));
            let runway = (map.floor_of(*point).bounds.max.x - feet.x) / gait.run_px_s;
            let reach = map.body_at(feet).grown(gait.jump_px);
            let is_alone = self
                .explorer
                .bearings
                .landmarks
                .iter()
                .all(|landmark| landmark.is_vast || !landmark.bounds.touches(&reach));
            (is_alone, (1..=3).take_while(is_open).count(), !is_sheltered, (4.0 * runway.min(1.0)) as usize)
        };
        let points = self.explorer.feet().filter_map(|feet| map.point_under(feet));
        points.max_by_key(room_of).map(|point| map.points[point].feet)
    }

    fn arena_under(&self, change: Option<(&Tunable, f64)>, feet: Option<Vec2>) -> Result<Arena> {
        let arena = &self.explorer.arena;
        let changes = Vec::from_iter(change.map(|(tunable, value)| (tunable.name().to_owned(), Some(value))));
        let corner = feet.map(|feet| feet - arena.player().bounds().size() * Vec2::new(0.5, 1.0) - Vec2::Y);
        let start = corner.map_or(arena.setup.start, |at| Start { at: Some(at), ..Start::default() });
        Arena::new(&arena.source, Take { start, ..arena.setup.clone() }.retuned(0, &changes))
    }

    fn spend(&mut self, frames: usize) {
        self.frames_left = self.frames_left.saturating_sub(frames);
    }

    /// The last ground that it has stood on along the likeliest way there, or else the nearest.
    fn last_stop_before(&self, goal: &Goal) -> Option<Vec2> {
        let explorer = self.explorer;
        let hops = &explorer.states[0].hops;
        let landmarks = explorer.landmarks_for(goal);
        let dangers = vec![0.0; explorer.bearings.landmarks.len()];
        let planner = HopPlanner {
            hops,
            experience: &explorer.experience,
            changes: 0,
            dangers: &dangers,
            spent_s: 0.0,
        };
        let starts = explorer.feet().filter_map(|feet| Some((hops.map.point_under(feet)?, 0.0)));
        let is_wanted = |end| f32::from(matches!(end, HopEnd::Landmark(at) if landmarks.contains(&at)));
        let plan = planner.best(starts, is_wanted, 1.0, &mut explorer.random.clone());
        let distance = |feet: &Vec2| feet.distance(goal.bounds().center());
        let nearest = || explorer.feet().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let feet = plan.map(|plan| hops.map.points[plan.start].feet).or_else(nearest)?;
        // Away from the edge, and with a run-up.
        let floor = hops.map.floor_of(hops.map.point_under(feet)?);
        let inner = floor
            .points
            .clone()
            .map(|point| hops.map.points[point].feet)
            .filter(|other| other.distance(feet) <= 1.1 * hops.map.spacing_px());
        inner
            .filter(|other| explorer.experience.has_stood_at(*other))
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// A search under the change, with all that this one knows but its ways.
    fn search(
        &mut self,
        goal: &Goal,
        helper: usize,
        step: u32,
        feet: Option<Vec2>,
        most_frames: usize,
    ) -> Result<Option<Explorer>> {
        if self.frames_left == 0 || self.progress.must_wrap_up() {
            self.ran_out_of_budget = true;
            return Ok(None);
        }
        let Helper { tunable, must_grow, gains } = &self.helpers[helper];
        let value = changed(tunable, *must_grow, STEPS[step as usize]);
        let quarters = ((value / tunable.value()).max(tunable.value() / value) as f32 - 1.0) * 4.0;
        let [jump, air, run] = gains.map(|gain| {
            1.0 + (gain - 1.0)
                * if tunable.told.is_whole && tunable.value().abs() < 4.0 { 1.0 } else { quarters }
        });
        let old = &*self.explorer.bearings;
        let gait = Gait {
            jump_px: old.gait.jump_px * jump.max(1.0),
            air_s: old.gait.air_s * air.max(1.0),
            run_px_s: old.gait.run_px_s * run.max(1.0),
        };
        let mut bearings = old.clone();
        bearings.gait = gait;
        let mut explorer =
            Explorer::new(self.arena_under(Some((tunable, value)), feet)?, bearings, step.into());
        explorer.experience = self.explorer.experience.clone();
        explorer.experience.forget_the_hops();
        let limits = PlayLimits { most_frames, goals: std::slice::from_ref(goal) };
        explorer.explore(&limits, &mut |_, _| {}, &self.progress.of_a_part())?;
        self.spend(explorer.frames);
        Ok(explorer.target_for(goal).is_touched.then_some(explorer))
    }

    pub(in crate::search) fn change_for(&mut self, goal: &Goal) -> Result<Option<ProvedRetuning>> {
        let Some(feet) = self.last_stop_before(goal) else { return Ok(None) };
        let trial_frames = self.explorer.frames_in(TRIAL_S);
        let mut proposals = Vec::new();
        for helper in 0..self.helpers.len().min(MOST_HELPERS) {
            let mut works = |step: u32| {
                self.search(goal, helper, step, Some(feet), trial_frames).map(|found| found.is_some())
            };
            let mut fails_at = 0;
            for works_at in FIRST_STEPS {
                if works(works_at)? {
                    proposals.push((Bracket { fails_at, works_at }.bisect(&mut works)?, helper));
                    break;
                }
                fails_at = works_at;
            }
        }
        proposals.sort_unstable();
        let last_step = STEPS.len() as u32 - 1;
        let tries = proposals
            .into_iter()
            .flat_map(|(step, helper)| [(step, helper), ((step + 2).min(last_step), helper)]);
        for (step, helper) in tries {
            let most_frames = self.frames_left.min(self.explorer.last_find + 4 * trial_frames);
            let Some(explorer) = self.search(goal, helper, step, None, most_frames)? else { continue };
            let route =
                explorer.routes_to(&[explorer.target_for(goal)], &self.progress.of_a_part())?.pop().flatten();
            if let Some(route) = route.filter(|route| route.glitch.is_none()) {
                let Helper { tunable, must_grow, .. } = &self.helpers[helper];
                let new = changed(tunable, *must_grow, STEPS[step as usize]);
                return Ok(Some(ProvedRetuning {
                    name: tunable.name().to_owned(),
                    old: tunable.value(),
                    new,
                    route,
                }));
            }
        }
        Ok(None)
    }
}
