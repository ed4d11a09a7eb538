//! Where the body can get to, found by playing the level with the real step function.

mod advice;
mod basis;
mod cell;
mod confirm;
mod expansion;
mod goal;
mod graph;
mod ground;
mod lattice;
mod meetings;
mod refinement;
mod repair;
mod route;
mod search;
mod slack;
mod softlock;
#[cfg(test)]
mod tests;
mod timetable;
mod timing;

use rayon::prelude::*;

pub(crate) use advice::{Advice, Approach, FinishingJump, Miss, ProvedEasing};
pub(crate) use goal::{Destination, Goal};
pub(crate) use ground::{Footing, Ground, Stand};
pub(crate) use route::{Proof, Route};
pub(crate) use slack::JumpSlack;
pub(crate) use softlock::Softlock;

use self::confirm::Confirmer;
use self::graph::{Graph, Hit};
use self::lattice::{Lattice, Move};
use self::search::Bounds;
use super::arena::Arena;
use crate::diagnostic::Code;
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::sim::Take;
use crate::source::Source;
use crate::task::Progress;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ReachOptions {
    /// At 2, cells are half as wide and the keys change twice as often.
    pub detail: f32,
    /// The most states to explore. `None` for the engine's default.
    pub budget: Option<usize>,
    pub ignores_hazards: bool,
    pub thoroughness: Thoroughness,
}

/// Which flights are told apart at the full resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thoroughness {
    /// None, so it may miss ground, and it knows no traps.
    Sketch,
    /// Those that might get to something that coarse flights did not, or all of them where that is quick.
    Usual,
    /// Only the first of those, so that a small level can test them.
    #[cfg(test)]
    Focused,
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
            Self::OutOfBudget => "no route found within the budget".to_owned(),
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
    graph: Graph,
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
        Self::explore(arena, goals, options, false, progress)
    }

    /// Explores only until the goal is touched.
    pub(crate) fn towards(
        goal: Goal,
        arena: Arena,
        options: ReachOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Self::explore(arena, vec![goal], options, true, progress)
    }

    pub(crate) fn towards_all(
        goals: Vec<Goal>,
        arena: Arena,
        options: ReachOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Self::explore(arena, goals, options, true, progress)
    }

    fn explore(
        arena: Arena,
        goals: Vec<Goal>,
        options: ReachOptions,
        ends_at_the_goals: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let (arena, game) = match arena.stand_in()? {
            Some(model) => (model, Some(arena)),
            None => (arena, None),
        };
        let (lattice, graph, mut verdicts) =
            search_for(&arena, &goals, options, ends_at_the_goals, progress)?;
        if let Some(game) = &game {
            progress.begin("Confirming routes in your game", Some(goals.len()));
            let confirmer = Confirmer { game, model: &arena, options, progress };
            let confirm =
                |(goal, verdict)| progress.advance(1).and_then(|()| confirmed(verdict, goal, &confirmer));
            verdicts = goals.par_iter().zip(verdicts).with_max_len(1).map(confirm).collect::<Result<_>>()?;
        }
        // A trap is known to be one only when every way has been tried.
        let ways_out =
            graph.first_glitch_node.and_then(|clean| ground::ways_out(&graph, clean, lattice.cell_px));
        let ground = Ground::of_nodes(
            &graph,
            ways_out.as_deref(),
            arena.settings().body_size(),
            lattice.cell_px,
            |_| true,
        );
        let softlocks = match &ways_out {
            Some(ways_out) => softlock::softlocks(&arena, &lattice, &graph, ways_out, progress)?,
            None => Vec::new(),
        };
        Ok(Self {
            ground,
            softlocks,
            goals: goals.into_iter().zip(verdicts).collect(),
            arena,
            game,
            options,
            lattice,
            graph,
        })
    }

    pub(crate) fn states(&self) -> usize {
        self.graph.nodes.len()
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.graph.is_exhausted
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
        &self.game.as_ref().filter(|_| route.proof != Proof::ModelAlone).unwrap_or(&self.arena).source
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
            all => format!("{} of {all} pickups and exits can be reached.", all - self.missed().count()),
        }
    }

    /// Whether a target was missed that an exhaustive search might get to, by a frame-perfect jump.
    pub(crate) fn may_have_missed_a_jump(&self) -> bool {
        self.graph.has_coarse_flights && self.is_exhausted() && self.missed().next().is_some()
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

    /// Uses what was explored where that will do, and otherwise searches again, looking at every frame.
    pub(crate) fn route_to(&self, goal: &Goal, progress: &Progress) -> Result<Verdict> {
        let verdict = self.route_in_what_was_searched(goal, progress)?;
        match &self.game {
            Some(game) => confirmed(
                verdict,
                goal,
                &Confirmer { game, model: &self.arena, options: self.options, progress },
            ),
            None => Ok(verdict),
        }
    }

    fn route_in_what_was_searched(&self, goal: &Goal, progress: &Progress) -> Result<Verdict> {
        let size = self.arena.settings().body_size();
        let clean = &self.graph.nodes[..self.graph.first_glitch_node.unwrap_or(self.states())];
        if let Some(node) =
            clean.iter().position(|node| goal.is_met_by(&Aabb::from_min_size(node.position, size)))
        {
            let hit = Hit { from: node as u32, made: Move::default() };
            if let Some(route) = Route::to(hit, goal, &self.arena, &self.lattice, &self.graph, progress)? {
                return Ok(Verdict::Found(route));
            }
        }
        Ok(routes_to(&self.arena, std::slice::from_ref(goal), self.options, progress)?.remove(0))
    }

    /// What this search reaches with no glitch that `other`, of the same level, does not.
    pub(crate) fn beyond(&self, other: &Self) -> Difference {
        let goals = self
            .goals
            .iter()
            .zip(&other.goals)
            .filter(|((_, own), (_, theirs))| own.is_fair() && !theirs.is_fair());
        Difference {
            stands: self.ground.not_in(&other.ground),
            goals: goals.map(|((goal, _), _)| goal.clone()).collect(),
        }
    }
}

fn confirmed(verdict: Verdict, goal: &Goal, confirmer: &Confirmer<'_>) -> Result<Verdict> {
    match verdict.route() {
        Some(route) => confirmer.confirm(route, goal).map(Verdict::Found),
        None => Ok(verdict),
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
    Ok(search_for(arena, goals, options, true, progress)?.2)
}

/// Where the body can stand, from a quick and coarse search. It goes past hazards, since in many games the player does.
pub(super) fn rough_ground(arena: &Arena, progress: &Progress) -> Result<Ground> {
    let options = ReachOptions { detail: 0.5, ignores_hazards: true, ..ReachOptions::default() };
    ground_alone(&options.arena(&arena.source, arena.setup.clone())?, options, progress)
}

/// Where the body can stand, quickly enough to follow a slider.
#[cfg(any(feature = "gui", feature = "peers", test))]
pub(crate) fn sketch(arena: &Arena, options: ReachOptions, progress: &Progress) -> Result<Vec<Stand>> {
    let options = ReachOptions { detail: 0.5, thoroughness: Thoroughness::Sketch, ..options };
    Ok(ground_alone(arena, options, progress)?.stands())
}

fn ground_alone(arena: &Arena, options: ReachOptions, progress: &Progress) -> Result<Ground> {
    let bounds = Bounds {
        most_states: options.most_states(arena) / 4,
        ends_at_the_goals: false,
        follows_glitches: false,
        finds_traps: false,
        thoroughness: options.thoroughness,
        puts_off_hazards: false,
    };
    let lattice = Lattice::new(arena, options.detail);
    let graph = search::explore(arena, &lattice, &[], bounds, progress)?;
    Ok(Ground::of_nodes(&graph, None, arena.settings().body_size(), lattice.cell_px, |_| true))
}

fn search_for(
    arena: &Arena,
    goals: &[Goal],
    options: ReachOptions,
    ends_at_the_goals: bool,
    progress: &Progress,
) -> Result<(Lattice, Graph, Vec<Verdict>)> {
    let lattice = Lattice::new(arena, options.detail);
    progress.begin("Exploring states", None);
    let bounds = Bounds {
        most_states: options.most_states(arena),
        ends_at_the_goals,
        follows_glitches: true,
        finds_traps: !ends_at_the_goals,
        thoroughness: options.thoroughness,
        puts_off_hazards: false,
    };
    let graph = search::explore(arena, &lattice, goals, bounds, progress)?;
    progress.begin("Replaying routes", Some(goals.len()));
    let verdict = |(goal, hit): (&Goal, &Option<Hit>)| {
        progress.advance(1)?;
        Ok(match hit {
            Some(hit) => Route::to(*hit, goal, arena, &lattice, &graph, progress)?
                .map_or(Verdict::OutOfBudget, Verdict::Found),
            None if graph.is_exhausted => Verdict::Exhausted,
            None => Verdict::OutOfBudget,
        })
    };
    let verdicts = goals.par_iter().zip(&graph.hits).map(verdict).collect::<Result<_>>()?;
    Ok((lattice, graph, verdicts))
}
