//! Which trials a hunt plays. A source that is slow to play has its stand-in say where to look.

use glam::Vec2;

use super::trial::Trial;
use super::{HuntOptions, hunt, lifts};
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::physics::Kinds;
use crate::physics::settings::Overrides;
use crate::search::arena::Arena;
use crate::search::reach;
use crate::task::Progress;

const MOST_TRIALS_OF_A_STAND_IN: usize = 20_000;

pub(super) struct TrialPlan<'a> {
    arena: &'a Arena,
    seed: u64,
    /// The body's corner wherever it can stand.
    spots: Vec<Vec2>,
    /// Those by a wall, a ledge or a slope. Where trials are cheap, there are none.
    likely_spots: Vec<Vec2>,
    /// What makes the stand-in glitch.
    suspects: Vec<Trial>,
}

impl<'a> TrialPlan<'a> {
    pub(super) fn new(arena: &'a Arena, seed: u64, progress: &Progress) -> Result<Self> {
        let Some(model) = stand_in_with_the_same_frames(arena)? else {
            let spots = spots_in(arena, progress)?;
            return Ok(Self { arena, seed, spots, likely_spots: Vec::new(), suspects: Vec::new() });
        };
        let spots = spots_in(&model, progress)?;
        let trials = usual_trials(&model, spots.len()).min(MOST_TRIALS_OF_A_STAND_IN);
        let caught = hunt(&model, HuntOptions { seed, trials: Some(trials) }, progress)?.catches;
        let suspects = caught.iter().filter_map(|catch| {
            // The game may be a frame or two later.
            let tail = std::iter::repeat_n(catch.take.script.inputs().last()?, 4);
            let inputs = catch.take.script.inputs().chain(tail).collect();
            Some(Trial { start: catch.take.start.at?, inputs })
        });
        let likely_spots = spots.iter().copied().filter(|corner| is_by_an_edge(&model, *corner)).collect();
        Ok(Self { arena, seed, suspects: suspects.collect(), spots, likely_spots })
    }

    /// In proportion to the ground that the body can reach.
    pub(super) fn usual_trials(&self) -> usize {
        usual_trials(self.arena, self.spots.len())
    }

    /// At most every other trial is a suspect, so that a faulty stand-in cannot use them all up.
    pub(super) fn trial(&self, number: usize) -> Trial {
        if number % 2 == 1
            && let Some(suspect) = self.suspects.get(number / 2)
        {
            return suspect.clone();
        }
        let is_aimed = !number.is_multiple_of(3) && !self.likely_spots.is_empty();
        let spots = if is_aimed { &self.likely_spots } else { &self.spots };
        // A prime stride spreads even a few trials over all the spots.
        let spot = spots[(number as u64 * 1_000_003 % spots.len() as u64) as usize];
        Trial::random(self.arena, spot, self.seed, number)
    }
}

fn stand_in_with_the_same_frames(arena: &Arena) -> Result<Option<Arena>> {
    let Some(model) = arena.stand_in()? else { return Ok(None) };
    let mut same_frames = Overrides::default();
    same_frames.parse("dt_cap", &arena.settings().dt_cap.to_string())?;
    Arena::new(&model.source, model.setup.with(&same_frames)).map(Some)
}

fn usual_trials(arena: &Arena, spots: usize) -> usize {
    (spots.max(32) * arena.costs.trials_per_spot).min(arena.costs.most_trials)
}

fn spots_in(arena: &Arena, progress: &Progress) -> Result<Vec<Vec2>> {
    progress.begin("Finding the ground", None);
    let ground = reach::rough_ground(arena, progress)?;
    let corners = ground.feet().map(|feet| feet - arena.settings().body_size() * Vec2::new(0.5, 1.0));
    let mut spots: Vec<Vec2> = corners.filter(|corner| arena.is_fair_start(*corner)).collect();
    spots.push(arena.player().position);
    spots.extend(lifts::spots_on_lifts(arena));
    Ok(spots)
}

fn is_by_an_edge(arena: &Arena, corner: Vec2) -> bool {
    let around = arena.world.surroundings();
    let size = arena.settings().body_size();
    let body = Aabb::from_min_size(corner, size);
    let near = Aabb::new(body.min - 2.0 * size, body.max + Vec2::new(2.0 * size.x, -1.0));
    let has_no_floor = |side: f32| {
        let beside = body.translated(Vec2::new(side * 2.0 * size.x, 2.0));
        around.first_overlap(&beside, Kinds::GROUND).is_none()
    };
    around.first_overlap(&near, Kinds::GROUND).is_some() || has_no_floor(1.0) || has_no_floor(-1.0)
}
