//! Where the body can get to, found by playing the level with the real step function.

mod advice;
mod basis;
mod cell;
mod expansion;
mod exploration;
mod goal;
mod graph;
mod ground;
mod lattice;
mod meetings;
mod mender;
mod refinement;
mod route;
mod search;
mod slack;
mod softlock;
mod targets;
#[cfg(test)]
mod tests;
mod timetable;
mod timing;

pub(crate) use advice::{Advice, Approach, FinishingJump, GroundChange, Miss, ProvedEasing};
#[cfg(feature = "gui")]
pub(crate) use exploration::SoFar;
pub(crate) use exploration::{Exploration, Extent};
pub(crate) use goal::{Destination, Goal};
pub(crate) use ground::{Footing, Ground, Stand};
pub(crate) use route::{Proof, Route};
pub(crate) use slack::JumpSlack;
pub(crate) use softlock::Softlock;

use std::collections::BTreeSet;

use self::graph::Graph;
use self::lattice::Lattice;
use self::search::{Bounds, Flights};
use self::targets::Targets;
use super::arena::Arena;
use crate::diagnostic::Code;
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::sim::Take;
use crate::source::Source;
use crate::task::Progress;

const ROUGH_DETAIL: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ReachOptions {
    /// At 2, cells are half as wide and the keys change twice as often.
    pub detail: f32,
    /// The most states for each search, of which a verdict takes one or two. `None` for the engine's default.
    pub budget: Option<usize>,
    pub ignores_hazards: bool,
    pub thoroughness: Thoroughness,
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
        Self { detail: 1.0, budget: None, ignores_hazards: false, thoroughness: Thoroughness::Usual }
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
            Self::Found(Route { glitch, proof, .. }) => {
                let found = match proof {
                    Proof::OwnEngine => "found",
                    Proof::UsersGame => "confirmed in your game",
                    Proof::UsersGameAfterRepair => "confirmed in your game, after a repair",
                    Proof::ModelAlone => "only in the model: your game did not follow the route",
                };
                match glitch {
                    Some((kind, frame)) => {
                        format!("{found}, but only through a glitch ({} at frame {frame})", kind.key())
                    }
                    None => found.to_owned(),
                }
            }
            Self::Exhausted => "no route: the search was exhausted at this resolution".to_owned(),
            Self::OutOfBudget => "the search ran out of budget, so there may be a route".to_owned(),
        }
    }
}

pub(crate) struct Reach {
    /// What was searched. For the user's own game, that is its model.
    pub arena: Arena,
    pub game: Option<Arena>,
    pub ground: Ground,
    pub goals: Vec<(Goal, Verdict)>,
    pub softlocks: Vec<Softlock>,
    options: ReachOptions,
    lattice: Lattice,
    /// That of the search whose traps these are.
    graph: Graph,
    /// Of all its searches.
    states: usize,
    is_exhausted: bool,
}

impl Reach {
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
        Exploration::begin(goals, arena, options, Extent::Everywhere, progress)?.finish(progress)
    }

    /// Explores only until every goal is touched.
    pub(crate) fn towards(
        goals: Vec<Goal>,
        arena: Arena,
        options: ReachOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Exploration::begin(goals, arena, options, Extent::UpToTheGoals, progress)?.finish(progress)
    }

    pub(crate) fn states(&self) -> usize {
        self.states
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The width of a cell in pixels, and the frames between changes of key.
    pub(crate) fn resolution(&self) -> (f32, usize) {
        (self.lattice.cell_px, self.lattice.stride.into())
    }

    /// The goals that have no fair route.
    pub(crate) fn missed(&self) -> impl Iterator<Item = &(Goal, Verdict)> {
        self.goals.iter().filter(|(_, verdict)| !verdict.is_fair())
    }

    /// The goals with a fair route that the user's game did not follow.
    pub(crate) fn only_in_the_model(&self) -> impl Iterator<Item = &(Goal, Verdict)> {
        let is_unconfirmed =
            |verdict: &Verdict| verdict.route().is_some_and(|route| route.proof == Proof::ModelAlone);
        self.goals.iter().filter(move |(_, verdict)| verdict.is_fair() && is_unconfirmed(verdict))
    }

    /// What a route of this search was proved in.
    pub(crate) fn source_of(&self, route: &Route) -> &Source {
        match &self.game {
            Some(game) if route.proof != Proof::ModelAlone => &game.source,
            _ => &self.arena.source,
        }
    }

    /// How much earlier or later each jump could be pressed. It is not tried in the user's game.
    pub(crate) fn slack_of(
        &self,
        route: &Route,
        goal: &Goal,
        progress: &Progress,
    ) -> Result<Option<Vec<JumpSlack>>> {
        self.game.is_none().then(|| slack::slack_of(route, goal, &self.arena, progress)).transpose()
    }

    pub(crate) fn score_in_words(&self) -> String {
        match self.goals.len() {
            0 => "The level has no pickups or exits that are known, so only its ground was explored."
                .to_owned(),
            all if self.game.is_some() => {
                let only_in_the_model = self.only_in_the_model().count();
                let confirmed = all - self.missed().count() - only_in_the_model;
                format!(
                    "Of {all} pickups and exits, {confirmed} confirmed in your game, and {only_in_the_model} only in the model."
                )
            }
            all => {
                let likely = if self.basis().is_a_guess() { "likely " } else { "" };
                format!("{} of {all} pickups and exits can {likely}be reached.", all - self.missed().count())
            }
        }
    }

    /// What the search could not take into account, as sentences.
    pub(crate) fn blind_spots(&self) -> Vec<String> {
        let level = self.arena.level();
        let unread = level
            .diagnostics
            .iter()
            .filter(|finding| matches!(finding.kind, Code::UnreadMechanism | Code::BrokenLink));
        let mut sentences: Vec<String> = unread
            .map(|finding| format!("The search does not know what this does in your game: {finding}."))
            .collect();
        if self.game.is_some() {
            sentences.push("Only routes are tried in your game. What is out of reach, and each trap, is so in its model.".to_owned());
        }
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
        ground::places(stands, 16.0 * self.lattice.cell_px)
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
