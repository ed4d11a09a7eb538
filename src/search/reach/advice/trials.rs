//! Searching the level again under each easing, and narrowing each to the least that works.

use super::easing::{Easing, ProvedEasing};
use crate::diagnostic::Result;
use crate::jump::jump_height;
use crate::physics::Kind;
use crate::search::Arena;
use crate::search::reach::lattice::Lattice;
use crate::search::reach::search::{self, Bounds};
use crate::search::reach::{Goal, ReachOptions, Route};
use crate::task::Progress;

/// At 16 px tiles, in pixels: ten tiles.
const MOST_EXTRA_JUMP: u16 = 160;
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

/// One kind of easing, by how much of it there is.
struct Dial {
    base: Easing,
    turn: fn(Easing, f32) -> Easing,
    px_a_notch: f32,
    notches: u16,
    brackets: Vec<Bracket>,
}

/// The least notch that reaches a goal is above `fails_at`, and at most `works_at`.
struct Bracket {
    goal: usize,
    fails_at: u16,
    works_at: u16,
    proof: ProvedEasing,
}

impl Dial {
    fn at(&self, notch: u16) -> Easing {
        (self.turn)(self.base, f32::from(notch) * self.px_a_notch)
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
        let mut dials = Vec::new();
        if has_hazards {
            dials.push(Dial {
                base: through_hazards,
                turn: |base, _| base,
                px_a_notch: 0.0,
                notches: 1,
                brackets: Vec::new(),
            });
        }
        dials.extend(self.dials(Easing::default()));
        let mut unreached: Vec<usize> = (0..goals.len()).collect();
        self.turn_fully(&mut dials, goals, &unreached)?;
        if has_hazards {
            unreached.retain(|goal| {
                !dials.iter().flat_map(|dial| &dial.brackets).any(|found| found.goal == *goal)
            });
            let mut joined = self.dials(through_hazards);
            self.turn_fully(&mut joined, goals, &unreached)?;
            dials.extend(joined);
        }
        self.narrow(&mut dials, goals)?;

        let mut easings = vec![Vec::new(); goals.len()];
        for bracket in dials.into_iter().flat_map(|dial| dial.brackets) {
            easings[bracket.goal].push(bracket.proof);
        }
        let size = |proved: &ProvedEasing| proved.size(self.arena.settings(), self.jump_px);
        for easings in &mut easings {
            easings.sort_by(|a, b| size(a).total_cmp(&size(b)));
        }
        Ok(easings)
    }

    /// The air jump comes last, since its search costs the most.
    fn dials(&self, base: Easing) -> Vec<Dial> {
        let settings = self.arena.settings();
        let scale = self.arena.level().scale;
        let px_a_notch = scale.round().max(1.0);
        let dial = |turn, most_px: f32| Dial {
            base,
            turn,
            px_a_notch,
            notches: (most_px / px_a_notch) as u16,
            brackets: Vec::new(),
        };
        vec![
            dial(|base, px| Easing { extra_jump_px: px, ..base }, f32::from(MOST_EXTRA_JUMP) * scale),
            dial(|base, px| Easing { narrower_px: px, ..base }, settings.body_width / 2.0),
            dial(|base, px| Easing { shorter_px: px, ..base }, settings.body_height / 2.0),
            dial(|base, _| Easing { air_jump: true, ..base }, px_a_notch),
        ]
    }

    /// Gives each dial a bracket for each of the wanted goals that it reaches at its utmost.
    fn turn_fully(&mut self, dials: &mut [Dial], goals: &[Goal], wanted: &[usize]) -> Result<()> {
        let targets: Vec<&Goal> = wanted.iter().map(|goal| &goals[*goal]).collect();
        for dial in dials.iter_mut().filter(|dial| dial.notches > 0 && !wanted.is_empty()) {
            if self.is_spent() {
                break;
            }
            for (goal, outcome) in wanted.iter().zip(self.attempt(dial.at(dial.notches), &targets)?) {
                if let Some(proof) = outcome {
                    dial.brackets.push(Bracket { goal: *goal, fails_at: 0, works_at: dial.notches, proof });
                }
            }
        }
        Ok(())
    }

    /// Halves the widest bracket again and again, so that a budget that runs out leaves all of them near.
    fn narrow(&mut self, dials: &mut [Dial], goals: &[Goal]) -> Result<()> {
        loop {
            let brackets = dials
                .iter()
                .enumerate()
                .flat_map(|(at, dial)| dial.brackets.iter().map(move |bracket| (at, bracket)));
            let width = |bracket: &Bracket| bracket.works_at - bracket.fails_at;
            let widest =
                brackets.filter(|(_, bracket)| width(bracket) > 1).max_by_key(|(_, bracket)| width(bracket));
            let Some((at, widest)) = widest else { return Ok(()) };
            if self.is_spent() {
                return Ok(());
            }
            let notch = widest.fails_at.midpoint(widest.works_at);
            let easing = dials[at].at(notch);
            let holds_the_notch =
                |bracket: &&mut Bracket| bracket.fails_at < notch && notch < bracket.works_at;
            let open: Vec<&mut Bracket> = dials[at].brackets.iter_mut().filter(holds_the_notch).collect();
            let targets: Vec<&Goal> = open.iter().map(|bracket| &goals[bracket.goal]).collect();
            for (bracket, outcome) in open.into_iter().zip(self.attempt(easing, &targets)?) {
                match outcome {
                    Some(proof) => {
                        bracket.works_at = notch;
                        bracket.proof = proof;
                    }
                    None => bracket.fails_at = notch,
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
        let bounds = Bounds {
            most_states: options.most_states(&arena) / BUDGET_SHARE_OF_ONE,
            ends_at_the_goals: true,
            follows_glitches: false,
            finds_traps: false,
            thoroughness: options.thoroughness,
            puts_off_hazards: easing.through_hazards,
        };
        let goals: Vec<Goal> = goals.iter().copied().cloned().collect();
        let graph = search::explore(&arena, &lattice, &goals, bounds, self.progress)?;
        self.states_left = self.states_left.saturating_sub(graph.nodes.len());
        self.ran_out_of_budget |= graph.nodes.len() > bounds.most_states;

        let mut proofs = Vec::new();
        for (goal, hit) in goals.iter().zip(&graph.hits) {
            let route = match hit {
                Some(hit) => Route::to(*hit, goal, &arena, &lattice, &graph, self.progress)?,
                None => None,
            };
            let fair = route.filter(|route| route.glitch.is_none());
            let proof =
                fair.map(|route| ProvedEasing::new(easing, settings.clone(), route, &arena)).transpose()?;
            // A route that is let through hazards and touches none proves only that the search is coarse.
            proofs.push(proof.filter(|proof| !easing.through_hazards || !proof.hazards.is_empty()));
        }
        Ok(proofs)
    }
}
