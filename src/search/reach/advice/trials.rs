//! Searching the level again under each easing, and narrowing each to the least that works.

use super::easing::{Easing, ProvedEasing};
use crate::diagnostic::Result;
use crate::geom::Bracket;
use crate::jump::jump_height;
use crate::physics::Kind;
use crate::search::Arena;
use crate::search::reach::lattice::Lattice;
use crate::search::reach::mender::Mender;
use crate::search::reach::search::{self, Bounds};
use crate::search::reach::targets::Targets;
use crate::search::reach::{Goal, ReachOptions};
use crate::task::Progress;

/// At 16 px tiles, in pixels: ten tiles.
const MOST_EXTRA_JUMP_PX: f32 = 160.0;
/// The shares of a search's budget that all the trials may use, and that any one may.
const BUDGET_SHARE_IN_ALL: usize = 2;
const BUDGET_SHARE_OF_ONE: usize = 6;

pub(super) struct Trials<'a> {
    arena: &'a Arena,
    options: ReachOptions,
    progress: &'a Progress,
    /// How high the body jumps as it is.
    pub jump_px: f32,
    states_left: usize,
    pub ran_out_of_budget: bool,
}

/// One kind of easing, in steps from none of it to the most that is tried.
struct EasingRange {
    base: Easing,
    with_px: fn(Easing, f32) -> Easing,
    step_px: f32,
    steps: u32,
    reached: Vec<ReachedGoal>,
}

/// The bracket holds the fewest steps that reach the goal.
struct ReachedGoal {
    goal: usize,
    bracket: Bracket,
    proof: ProvedEasing,
}

impl EasingRange {
    fn at(&self, step: u32) -> Easing {
        (self.with_px)(self.base, step as f32 * self.step_px)
    }
}

impl<'a> Trials<'a> {
    pub(super) fn new(arena: &'a Arena, options: ReachOptions, progress: &'a Progress) -> Result<Self> {
        Ok(Self {
            arena,
            options,
            progress,
            jump_px: jump_height(arena.settings())?.unwrap_or(0.0),
            states_left: options.most_states(arena) / BUDGET_SHARE_IN_ALL,
            ran_out_of_budget: false,
        })
    }

    pub(super) fn give_up(&mut self) {
        self.ran_out_of_budget = true;
    }

    /// For each goal. Hazards are joined to another change only for a goal that no single change reaches.
    pub(super) fn least_easings(&mut self, goals: &[Goal]) -> Result<Vec<Vec<ProvedEasing>>> {
        let has_hazards = self.arena.level().terrain.kinds.has(Kind::Hazard) && !self.options.ignores_hazards;
        let through_hazards = Easing { through_hazards: true, ..Easing::default() };
        let mut ranges = Vec::new();
        if has_hazards {
            ranges.push(EasingRange {
                base: through_hazards,
                with_px: |base, _| base,
                step_px: 0.0,
                steps: 1,
                reached: Vec::new(),
            });
        }
        ranges.extend(self.ranges(Easing::default()));
        let mut unreached: Vec<usize> = (0..goals.len()).collect();
        self.try_the_most(&mut ranges, goals, &unreached)?;
        if has_hazards {
            unreached.retain(|goal| {
                !ranges.iter().flat_map(|range| &range.reached).any(|found| found.goal == *goal)
            });
            let mut joined = self.ranges(through_hazards);
            self.try_the_most(&mut joined, goals, &unreached)?;
            ranges.extend(joined);
        }
        self.narrow(&mut ranges, goals)?;

        let mut easings = vec![Vec::new(); goals.len()];
        for reached in ranges.into_iter().flat_map(|range| range.reached) {
            easings[reached.goal].push(reached.proof);
        }
        let size = |proved: &ProvedEasing| proved.size(self.arena.settings(), self.jump_px);
        for easings in &mut easings {
            easings.sort_by(|a, b| size(a).total_cmp(&size(b)));
        }
        Ok(easings)
    }

    /// The air jump comes last, since its search costs the most.
    fn ranges(&self, base: Easing) -> Vec<EasingRange> {
        let settings = self.arena.settings();
        let scale = self.arena.level().scale;
        let step_px = scale.round().max(1.0);
        let range = |with_px, most_px: f32| EasingRange {
            base,
            with_px,
            step_px,
            steps: (most_px / step_px) as u32,
            reached: Vec::new(),
        };
        vec![
            range(|base, px| Easing { extra_jump_px: px, ..base }, MOST_EXTRA_JUMP_PX * scale),
            range(|base, px| Easing { narrower_px: px, ..base }, settings.body_width / 2.0),
            range(|base, px| Easing { shorter_px: px, ..base }, settings.body_height / 2.0),
            range(|base, _| Easing { air_jump: true, ..base }, step_px),
        ]
    }

    /// Gives each range a bracket for each of the wanted goals that it reaches at its utmost.
    fn try_the_most(&mut self, ranges: &mut [EasingRange], goals: &[Goal], wanted: &[usize]) -> Result<()> {
        let targets: Vec<&Goal> = wanted.iter().map(|goal| &goals[*goal]).collect();
        for range in ranges.iter_mut().filter(|range| range.steps > 0 && !wanted.is_empty()) {
            if self.is_spent() {
                break;
            }
            for (goal, outcome) in wanted.iter().zip(self.attempt(range.at(range.steps), &targets)?) {
                if let Some(proof) = outcome {
                    let bracket = Bracket { fails_at: 0, works_at: range.steps };
                    range.reached.push(ReachedGoal { goal: *goal, bracket, proof });
                }
            }
        }
        Ok(())
    }

    /// Halves the widest bracket again and again, so that a budget that runs out leaves all of them near.
    fn narrow(&mut self, ranges: &mut [EasingRange], goals: &[Goal]) -> Result<()> {
        loop {
            let brackets = ranges
                .iter()
                .enumerate()
                .flat_map(|(at, range)| range.reached.iter().map(move |reached| (at, reached.bracket)));
            let Some((at, widest)) = brackets.max_by_key(|(_, bracket)| bracket.width()) else {
                return Ok(());
            };
            let Some(step) = widest.middle() else { return Ok(()) };
            if self.is_spent() {
                return Ok(());
            }
            let easing = ranges[at].at(step);
            let open: Vec<&mut ReachedGoal> =
                ranges[at].reached.iter_mut().filter(|reached| reached.bracket.holds(step)).collect();
            let targets: Vec<&Goal> = open.iter().map(|reached| &goals[reached.goal]).collect();
            for (reached, outcome) in open.into_iter().zip(self.attempt(easing, &targets)?) {
                reached.bracket.narrow(step, outcome.is_some());
                if let Some(proof) = outcome {
                    reached.proof = proof;
                }
            }
        }
    }

    fn is_spent(&mut self) -> bool {
        self.ran_out_of_budget |= self.states_left == 0;
        self.states_left == 0
    }

    /// For each goal, the proof that the easing reaches it with no glitch, if one was found.
    pub(super) fn attempt(&mut self, easing: Easing, goals: &[&Goal]) -> Result<Vec<Option<ProvedEasing>>> {
        let Some(settings) = easing.settings(self.arena.settings(), self.jump_px)? else {
            return Ok(vec![None; goals.len()]);
        };
        let options = ReachOptions {
            ignores_hazards: self.options.ignores_hazards || easing.through_hazards,
            ..self.options
        };
        let arena = options.arena(&self.arena.source, self.arena.setup.clone().with(&settings))?;
        let lattice = Lattice::new(&arena, options.detail);
        let most_states = options.most_states(&arena) / BUDGET_SHARE_OF_ONE;
        let bounds = Bounds {
            puts_off_hazards: easing.through_hazards,
            ..Bounds::up_to_the_targets(options.first_flights(&lattice), most_states)
        };
        let targets = Targets::only(goals.iter().copied().cloned().collect());
        let graph = search::explore(&arena, &lattice, &targets, bounds, self.progress)?;
        self.states_left = self.states_left.saturating_sub(graph.nodes.len());
        self.ran_out_of_budget |= graph.nodes.len() > bounds.most_states;

        let mender = Mender::within(&arena, options, self.progress);
        let mut proofs = Vec::new();
        for route in mender.routes_to(&targets.all, &graph.hits, &lattice, &graph)? {
            let fair = route.filter(|route| route.glitch.is_none());
            let proof =
                fair.map(|route| ProvedEasing::new(easing, settings.clone(), route, &arena)).transpose()?;
            // A route that is let through hazards and touches none proves only that the search is coarse.
            proofs.push(proof.filter(|proof| !easing.through_hazards || !proof.hazards.is_empty()));
        }
        Ok(proofs)
    }
}
