//! Where the body can get to: over a model's states, or by playing a game.

mod advice;
mod approach;
mod by_play;
mod cell;
mod expansion;
mod exploration;
mod graph;
mod ground;
mod lattice;
mod meetings;
mod mender;
mod refinement;
mod replayer;
mod search;
mod slack;
mod so_far;
mod softlock;
mod targets;
#[cfg(test)]
mod tests;
mod timetable;
mod timing;

pub(crate) use super::goal::{ArrivalSign, Destination, Goal};
pub(crate) use super::play::ProvedRetuning;
pub(crate) use super::route::Route;
pub(crate) use advice::{Advice, FinishingJump, GroundChange, Miss, ProvedEasing};
pub(crate) use approach::Approach;
pub(crate) use ground::{Footing, Ground, Stand};
pub(crate) use slack::JumpSlack;
pub(crate) use so_far::SoFar;
pub(crate) use softlock::Softlock;

use std::collections::BTreeSet;

use self::by_play::PlaySearch;
use self::exploration::StateSearch;
use self::lattice::Lattice;
use self::mender::Mender;
use self::search::{Bounds, Flights};
use self::targets::Targets;
use super::arena::Arena;
use super::play::PlayEnd;
use crate::diagnostic::{Basis, Code, Result, counted, short};
use crate::geom::Aabb;
use crate::physics::Kind;
use crate::sim::Take;
use crate::source::Source;
use crate::task::Progress;

const ROUGH_DETAIL: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ReachOptions {
    /// At 2, cells are half as wide and the keys change twice as often.
    pub detail: f32,
    /// The most states for each search, of which a verdict takes one or two. In a game, the most frames. `None` for
    /// the source's default.
    pub budget: Option<usize>,
    pub ignores_hazards: bool,
    pub thoroughness: Thoroughness,
    /// Only a search by play has a use for it.
    pub seed: u64,
}

/// When every flight is tried at the full resolution. Both reach the same targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thoroughness {
    /// Before a target is called missed, and where it is quick.
    Usual,
    /// Always, for the sake of ground that holds no target.
    Exhaustive,
}

impl Default for ReachOptions {
    fn default() -> Self {
        Self { detail: 1.0, budget: None, ignores_hazards: false, thoroughness: Thoroughness::Usual, seed: 0 }
    }
}

impl ReachOptions {
    pub(crate) fn arena(&self, source: &Source, setup: Take) -> Result<Arena> {
        if self.ignores_hazards {
            Arena::with_harmless_hazards(source, setup)
        } else {
            Arena::new(source, setup)
        }
    }

    fn most_states(&self, arena: &Arena) -> usize {
        self.budget.unwrap_or(arena.costs.most_states)
    }

    fn first_flights(&self, lattice: &Lattice) -> Flights {
        let is_refined = self.thoroughness == Thoroughness::Usual && lattice.gains_by_a_coarse_pass();
        if is_refined { Flights::Refined } else { Flights::Fine }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    Found(Route),
    /// Every state at this resolution was tried.
    Exhausted,
    /// The search stopped first, or no replay confirmed what it found.
    OutOfBudget,
    /// Play never shows that there is no way. Nothing is closest to an exit that has no place.
    Unreached {
        frames: usize,
        closest: Option<Approach>,
    },
}

impl Verdict {
    pub(crate) fn route(&self) -> Option<&Route> {
        if let Self::Found(route) = self { Some(route) } else { None }
    }

    /// Found, and with no glitch on the way.
    pub(crate) fn is_fair(&self) -> bool {
        self.route().is_some_and(|route| route.glitch.is_none())
    }

    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::Found(Route { glitch: None, .. }) => "found".to_owned(),
            Self::Found(Route { glitch: Some((kind, frame)), .. }) => {
                format!("found, but only through a glitch ({} at frame {frame})", kind.key())
            }
            Self::Unreached { frames, closest } => {
                let closest = closest.map(|closest| format!("; the closest was {}", closest.in_words()));
                format!("not reached in {} of play{}", counted(*frames, "frame"), closest.unwrap_or_default())
            }
            Self::Exhausted => "no route: the search was exhausted at this resolution".to_owned(),
            Self::OutOfBudget => "the search ran out of budget, so there may be a route".to_owned(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// All the ground, with its traps.
    Everywhere,
    UpToTheGoals,
}

pub(crate) struct ReachRequest<'a> {
    pub goals: Vec<Goal>,
    pub arena: Arena,
    pub options: ReachOptions,
    pub extent: Extent,
    /// It is given what a long search has found, as that goes on.
    pub show: Option<&'a dyn Fn(SoFar)>,
}

pub(crate) struct Reach {
    pub arena: Arena,
    pub ground: Ground,
    pub goals: Vec<(Goal, Verdict)>,
    pub softlocks: Vec<Softlock>,
    options: ReachOptions,
    method: SearchMethod,
}

enum SearchMethod {
    OverStates(Box<StateSearch>),
    ByPlay(Box<PlaySearch>),
}

impl Reach {
    pub(crate) fn new(request: ReachRequest<'_>, progress: &Progress) -> Result<Self> {
        if request.arena.is_played() {
            by_play::by_play(request, progress)
        } else {
            exploration::over_the_states(request, progress)
        }
    }

    /// Explores all of it, with a verdict on each pickup and exit.
    pub(crate) fn everywhere(arena: Arena, options: ReachOptions, progress: &Progress) -> Result<Self> {
        Self::everywhere_for(Goal::pickups_and_exits(arena.level()), arena, options, progress)
    }

    pub(crate) fn everywhere_for(
        goals: Vec<Goal>,
        arena: Arena,
        options: ReachOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Self::new(ReachRequest { goals, arena, options, extent: Extent::Everywhere, show: None }, progress)
    }

    /// Explores only until every goal is touched.
    pub(crate) fn towards(
        goals: Vec<Goal>,
        arena: Arena,
        options: ReachOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Self::new(ReachRequest { goals, arena, options, extent: Extent::UpToTheGoals, show: None }, progress)
    }

    /// In a game, the frames that it played.
    pub(crate) fn states(&self) -> usize {
        match &self.method {
            SearchMethod::OverStates(search) => search.states,
            SearchMethod::ByPlay(search) => search.explorer.frames,
        }
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        matches!(&self.method, SearchMethod::OverStates(search) if search.is_exhausted)
    }

    /// `None` under a model.
    pub(crate) fn end_of_play(&self) -> Option<PlayEnd> {
        if let SearchMethod::ByPlay(search) = &self.method { Some(search.end) } else { None }
    }

    /// The width of a cell in pixels, and the frames between changes of key.
    pub(crate) fn resolution(&self) -> (f32, usize) {
        match &self.method {
            SearchMethod::OverStates(search) => (self.ground.cell_px, search.lattice.stride.into()),
            SearchMethod::ByPlay(_) => (self.ground.cell_px, 1),
        }
    }

    pub(crate) fn basis(&self) -> &Basis {
        &self.arena.basis
    }

    /// As far as its basis lets it be stated.
    pub(crate) fn words_for(&self, verdict: &Verdict) -> String {
        match verdict {
            Verdict::Found(Route { glitch: None, .. }) if self.arena.is_played() => {
                "confirmed in your game".to_owned()
            }
            Verdict::Found(Route { glitch: Some((kind, frame)), .. }) if self.arena.is_played() => {
                format!(
                    "reached in your game, but each route that was tried has a glitch ({} at frame {frame})",
                    kind.key()
                )
            }
            Verdict::OutOfBudget => verdict.in_words(),
            _ => self.basis().hedged(&verdict.in_words()),
        }
    }

    /// The goals that have no fair route.
    pub(crate) fn missed(&self) -> impl Iterator<Item = &(Goal, Verdict)> {
        self.goals.iter().filter(|(_, verdict)| !verdict.is_fair())
    }

    /// Uses what was explored where that will do, and otherwise searches again.
    pub(crate) fn route_to(&self, goal: &Goal, progress: &Progress) -> Result<Verdict> {
        if let Some((_, verdict)) = self.goals.iter().find(|(known, _)| known == goal) {
            return Ok(verdict.clone());
        }
        let mut arena = self.arena.clone();
        match &self.method {
            SearchMethod::OverStates(search) => {
                if let Some(route) =
                    search.route_past(goal, Mender::within(&arena, self.options, progress))?
                {
                    return Ok(Verdict::Found(route));
                }
            }
            SearchMethod::ByPlay(search) => {
                arena.guides = Vec::from_iter(search.explorer.way_near(goal.bounds().center()))
            }
        }
        Ok(routes_to(&arena, std::slice::from_ref(goal), self.options, progress)?.remove(0))
    }

    /// How much earlier or later each jump could be pressed. It is not tried in the user's game.
    pub(crate) fn slack_of(
        &self,
        route: &Route,
        goal: &Goal,
        progress: &Progress,
    ) -> Result<Option<Vec<JumpSlack>>> {
        (!self.arena.is_played()).then(|| slack::slack_of(route, goal, &self.arena, progress)).transpose()
    }

    /// How the search ended, and after how much.
    pub(crate) fn effort_in_words(&self) -> String {
        let frames = counted(self.states(), "frame");
        match self.end_of_play() {
            Some(PlayEnd::Done) => {
                format!("Your game played {frames}, until nothing new had come for a long time.")
            }
            Some(PlayEnd::OutOfBudget) => {
                format!("Your game played {frames}, which is the budget. More may find more.")
            }
            Some(PlayEnd::Stopped) => format!("Your game played {frames} before the search was stopped."),
            None => format!(
                "{} after {}, at {} px and {} a move.",
                if self.is_exhausted() { "The search was exhausted" } else { "The search ran out of budget" },
                counted(self.states(), "state"),
                short(self.resolution().0),
                counted(self.resolution().1, "frame"),
            ),
        }
    }

    pub(crate) fn score_in_words(&self) -> String {
        let unknown = self.goals.iter().filter(|(goal, _)| goal.kind == Some(Kind::Trigger)).count();
        let reached = self.goals.len() - self.missed().count();
        let score = match self.goals.len() - unknown {
            0 => "The level has no pickups or exits that are known, so only its ground was explored."
                .to_owned(),
            all if self.arena.is_played() => {
                format!("{reached} of {all} pickups and exits are confirmed in your game.")
            }
            all => {
                let likely = if self.basis().is_a_guess() { "likely " } else { "" };
                format!("{reached} of {all} pickups and exits can {likely}be reached.")
            }
        };
        match unknown {
            0 => score,
            _ => format!(
                "{score} It did not get to {}, whose use is not known.",
                counted(unknown, "other area")
            ),
        }
    }

    /// What the search could not take into account, as sentences.
    pub(crate) fn blind_spots(&self) -> Vec<String> {
        if self.arena.is_played() {
            return Vec::new();
        }
        let level = self.arena.level();
        let unread = level
            .diagnostics
            .iter()
            .filter(|finding| matches!(finding.kind, Code::UnreadMechanism | Code::BrokenLink));
        let mut sentences: Vec<String> = unread
            .map(|finding| format!("The search does not know what this does in your game: {finding}."))
            .collect();
        if level.terrain.keys().len() > lattice::MOST_KEYS_TOLD_APART {
            sentences.push("With so many keys, not every order of taking them was tried.".to_owned());
        }
        sentences
    }

    /// Places that the body can enter and never leave.
    pub(crate) fn traps(&self) -> Vec<Aabb> {
        self.places(self.ground.stands().iter().filter(|stand| stand.footing == Footing::Trapped))
    }

    pub(crate) fn places<'a>(&self, stands: impl IntoIterator<Item = &'a Stand>) -> Vec<Aabb> {
        ground::places(stands, 16.0 * self.ground.cell_px)
    }

    /// What this search reaches with no glitch that `other`, of the same level, does not.
    pub(crate) fn beyond(&self, other: &Self) -> Difference {
        // A sketch may have added, moved or removed some, and those are neither lost nor gained.
        let key = |goal: &Goal| goal.bounds().min.to_array().map(f32::to_bits);
        let missed: BTreeSet<_> = other.missed().map(|(goal, _)| (&goal.name, key(goal))).collect();
        let goals = self
            .goals
            .iter()
            .filter(|(goal, own)| own.is_fair() && missed.contains(&(&goal.name, key(goal))));
        Difference {
            stands: self.ground.not_in(&other.ground),
            goals: goals.map(|(goal, _)| goal.clone()).collect(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Difference {
    pub stands: Vec<Stand>,
    pub goals: Vec<Goal>,
}

/// A verdict on each goal, from a search that ends as soon as it has touched them all.
pub(crate) fn routes_to(
    arena: &Arena,
    goals: &[Goal],
    options: ReachOptions,
    progress: &Progress,
) -> Result<Vec<Verdict>> {
    let reach = Reach::towards(goals.to_vec(), arena.clone(), options, progress)?;
    Ok(reach.goals.into_iter().map(|(_, verdict)| verdict).collect())
}

/// Where the body can stand, from a quick and coarse search. It goes past hazards, since in many games the player does.
pub(super) fn rough_ground(arena: &Arena, progress: &Progress) -> Result<Ground> {
    let options = ReachOptions { detail: ROUGH_DETAIL, ignores_hazards: true, ..ReachOptions::default() };
    let arena = options.arena(&arena.source, arena.setup.clone())?;
    let lattice = Lattice::new(&arena, options.detail);
    ground_alone(&arena, &lattice, options.first_flights(&lattice), options, progress)
}

/// Where the body can stand, quickly enough to follow a slider.
#[cfg(any(feature = "gui", feature = "peers", test))]
pub(crate) fn preview(arena: &Arena, options: ReachOptions, progress: &Progress) -> Result<Vec<Stand>> {
    Ok(ground_alone(arena, &Lattice::new(arena, ROUGH_DETAIL), Flights::Coarse, options, progress)?.stands())
}

fn ground_alone(
    arena: &Arena,
    lattice: &Lattice,
    flights: Flights,
    options: ReachOptions,
    progress: &Progress,
) -> Result<Ground> {
    let bounds = Bounds {
        ends_at_the_targets: false,
        ..Bounds::up_to_the_targets(flights, options.most_states(arena) / 4)
    };
    let graph = search::explore(arena, lattice, &Targets::only(Vec::new()), bounds, progress)?;
    Ok(Ground::of_nodes(&graph, None, arena.settings().body_size(), lattice.cell_px, |_| true))
}
