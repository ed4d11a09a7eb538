//! Why a target was not reached: how near the body came, and the smallest changes that get it there.

mod earthworks;
mod easing;
mod regrading;
#[cfg(test)]
mod tests;
mod trials;

pub(crate) use easing::ProvedEasing;
pub(crate) use regrading::GroundChange;

use self::easing::Easing;
use self::regrading::Regrading;
use self::trials::Trials;
use super::approach::{self, Approach};
use super::graph::Graph;
use super::{Goal, Reach, SearchMethod, Verdict};
use crate::diagnostic::{Result, short};
use crate::physics::Kind;
use crate::physics::settings::{Overrides, key};
use crate::search::play::{Explorer, ProvedRetuning, Retuner};
use crate::task::Progress;

/// The settings that decide how far a body gets.
const MOVEMENT_KEYS: [&str; 4] = [key::gravity, key::jump_speed, key::run_speed, key::air_jumps];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Advice {
    pub misses: Vec<Miss>,
    /// Only while nobody has set how the body moves.
    pub finishing_jump: Option<FinishingJump>,
    /// Then a smaller change may exist, or one where none was found.
    pub ran_out_of_budget: bool,
}

/// A target that has no fair route.
#[derive(Debug, PartialEq)]
pub(crate) struct Miss {
    pub goal: Goal,
    /// `None` for an exit that has no place.
    pub closest: Option<Approach>,
    /// The least of each kind that works, the smallest first.
    pub easings: Vec<ProvedEasing>,
    pub ground: Option<GroundChange>,
    /// In place of those, for a game.
    pub retuning: Option<ProvedRetuning>,
}

/// The least jump that reaches an exit or, where that is not what is missing, every target that a jump can reach.
#[derive(Debug, PartialEq)]
pub(crate) struct FinishingJump {
    pub height_px: f32,
    pub settings: Overrides,
    pub reached: usize,
    pub targets: usize,
    pub reaches_an_exit: bool,
}

impl FinishingJump {
    pub(crate) fn in_words(&self) -> String {
        let outcome = match (self.reached == self.targets, self.reaches_an_exit) {
            (true, _) => "completes the level".to_owned(),
            (false, true) => format!("reaches the exit, and {} of {} targets", self.reached, self.targets),
            (false, false) => format!("reaches {} of {} targets", self.reached, self.targets),
        };
        format!("a jump of {} px {outcome}", short(self.height_px.round()))
    }
}

impl Reach {
    /// Whether the movement is ours and not the game's.
    pub(crate) fn has_default_movement(&self) -> bool {
        !self.arena.is_played()
            && !self.arena.setup.overrides.has_any(&MOVEMENT_KEYS)
            && !self.arena.level().stated.has_any(&[key::jump_speed])
    }

    pub(crate) fn advice(&self, progress: &Progress) -> Result<Advice> {
        match &self.method {
            _ if self.missed().next().is_none() => Ok(Advice::default()),
            SearchMethod::OverStates(search) => self.advice_under_a_model(&search.graph, progress),
            SearchMethod::ByPlay(search) => self.advice_from_the_game(&search.explorer, progress),
        }
    }

    /// Exits come first, and then what the player came nearest to.
    fn advice_from_the_game(&self, explorer: &Explorer, progress: &Progress) -> Result<Advice> {
        let miss_of = |(goal, verdict): &(Goal, Verdict)| {
            let closest = if let Verdict::Unreached { closest, .. } = verdict { *closest } else { None };
            Miss { goal: goal.clone(), closest, easings: Vec::new(), ground: None, retuning: None }
        };
        let mut misses: Vec<Miss> = self.missed().map(miss_of).collect();
        let mut open: Vec<&mut Miss> = misses.iter_mut().filter(|miss| miss.closest.is_some()).collect();
        open.sort_by_key(|miss| {
            (miss.goal.kind != Some(Kind::Exit), miss.closest.map(|closest| closest.gap.length() as u32))
        });
        let mut ran_out_of_budget = progress.must_wrap_up();
        if !open.is_empty() && !ran_out_of_budget {
            let mut retuner = Retuner::new(explorer, self.options.most_states(&self.arena) / 4, progress)?;
            progress.begin("Looking for what would help", Some(open.len()));
            for miss in open {
                miss.retuning = retuner.change_for(&miss.goal)?;
                progress.advance(1)?;
            }
            ran_out_of_budget = retuner.ran_out_of_budget;
        }
        Ok(Advice { misses, finishing_jump: None, ran_out_of_budget })
    }

    /// A search that was cut short proves nothing out of reach, so no change is tried after one.
    fn advice_under_a_model(&self, graph: &Graph, progress: &Progress) -> Result<Advice> {
        let goals: Vec<Goal> = self.missed().map(|(goal, _)| goal.clone()).collect();
        progress.begin("Looking for what would help", None);
        let mut trials = Trials::new(&self.arena, self.options, progress)?;
        let easings = if graph.first_glitch_node.is_some() {
            trials.least_easings(&goals)?
        } else {
            trials.give_up();
            vec![Vec::new(); goals.len()]
        };
        let approaches = approach::closest(graph, self.arena.settings().body_size(), &goals);
        let mut misses: Vec<Miss> = (goals.into_iter().zip(approaches).zip(easings))
            .map(|((goal, closest), easings)| Miss {
                goal,
                closest: Some(closest),
                easings,
                ground: None,
                retuning: None,
            })
            .collect();
        let mut regrading = Regrading::new(self, progress);
        if graph.first_glitch_node.is_some() {
            progress.begin("Looking for a change of ground", None);
            for miss in &mut misses {
                miss.ground = regrading.change_for(&miss.goal)?;
            }
        }
        let finishing_jump = match finishing_easing(&misses) {
            Some(easing) if self.has_default_movement() => self.with_jump(easing, &mut trials)?,
            _ => None,
        };
        Ok(Advice {
            misses,
            finishing_jump,
            ran_out_of_budget: trials.ran_out_of_budget || regrading.ran_out_of_budget,
        })
    }

    fn with_jump(&self, easing: Easing, trials: &mut Trials<'_>) -> Result<Option<FinishingJump>> {
        let goals: Vec<&Goal> = self.goals.iter().map(|(goal, _)| goal).collect();
        let outcomes = trials.attempt(easing, &goals)?;
        let Some(proved) = outcomes.iter().flatten().next() else { return Ok(None) };
        let is_exit_reached =
            |(goal, outcome): (&&Goal, &Option<_>)| goal.kind == Some(Kind::Exit) && outcome.is_some();
        Ok(Some(FinishingJump {
            height_px: trials.jump_px + easing.extra_jump_px,
            settings: proved.settings.clone(),
            reached: outcomes.iter().flatten().count(),
            targets: goals.len(),
            reaches_an_exit: goals.iter().zip(&outcomes).any(is_exit_reached),
        }))
    }
}

fn finishing_easing(misses: &[Miss]) -> Option<Easing> {
    let jump_for = |miss: &Miss| miss.easings.iter().map(|proved| proved.easing).find(Easing::is_only_a_jump);
    let by_height = |a: &Easing, b: &Easing| a.extra_jump_px.total_cmp(&b.extra_jump_px);
    let exits = misses.iter().filter(|miss| miss.goal.kind == Some(Kind::Exit));
    let to_an_exit = exits.filter_map(jump_for).min_by(by_height);
    to_an_exit.or_else(|| misses.iter().filter_map(jump_for).max_by(by_height))
}

impl Miss {
    pub(crate) fn has_a_remedy(&self) -> bool {
        !self.easings.is_empty() || self.ground.is_some() || self.retuning.is_some()
    }

    /// For a miss with none.
    pub(crate) fn nothing_helps_in(reach: &Reach) -> &'static str {
        match (reach.arena.is_played(), reach.arena.source.tunables().is_empty()) {
            (false, _) => {
                "nothing that was tried reaches it, so it may lie behind something that only your code does, such as a switch or a wall that breaks"
            }
            (true, false) => {
                "no change of a number that was tried got there; if you can, record that and search again from the recording"
            }
            (true, true) => "if you can get there, record that and search again from the recording",
        }
    }
}
