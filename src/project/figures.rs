//! One level in a few figures, so that all of a project's can be seen at once.

use std::collections::BTreeMap;

use glam::Vec2;

use super::Opened;
use super::problems::problems_of;
use super::targets::targets_of;
use crate::diagnostic::{Basis, Result, Severity, short_pair};
use crate::finding::Finding;
use crate::finding::folded;
use crate::geom::Aabb;
use crate::import::Scope;
use crate::map::Artwork;
use crate::search::Arena;
use crate::search::hunt::{HuntOptions, hunt};
use crate::search::reach::{Goal, Ground, Reach, ReachOptions, Stand, Verdict};
use crate::task::Progress;

/// Some things of one sort, each as a place and a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Occurrences(pub Vec<(Option<Vec2>, String)>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reached {
    pub basis: Basis,
    pub targets: Occurrences,
    pub missed: Occurrences,
    /// Otherwise what was missed may yet have a route.
    pub is_exhausted: bool,
    /// What the saved settings reach and the unsaved ones do not.
    pub lost_targets: Occurrences,
    pub lost_ground: Occurrences,
    /// The middle of each stretch of ground that the body stands on, under either.
    stands: Vec<Vec2>,
}

/// What is kept of a search, to hold a later one against.
pub(crate) struct Baseline {
    ground: Ground,
    fair_goals: Vec<String>,
}

pub(crate) struct Assessor<'a> {
    pub opened: &'a Opened,
    pub scope: Scope,
    pub progress: &'a Progress,
}

impl Occurrences {
    fn of_goals<'a>(goals: impl Iterator<Item = &'a Goal>) -> Self {
        Self(goals.map(|goal| (Some(goal.bounds().center()), goal.label())).collect())
    }

    pub(crate) fn total(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn first_place(&self) -> Option<Vec2> {
        self.0.iter().find_map(|(at, _)| *at)
    }

    pub(crate) fn within(&self, area: Aabb) -> Self {
        Self(self.0.iter().filter(|(at, _)| at.is_some_and(|at| area.contains(at))).cloned().collect())
    }
}

impl Reached {
    pub(crate) fn is_broken(&self) -> bool {
        self.lost_targets.total() + self.lost_ground.total() > 0
    }

    pub(crate) fn stands_anywhere(&self) -> bool {
        !self.stands.is_empty()
    }

    /// The share of one room in a search of its world.
    pub(crate) fn within(&self, area: Aabb) -> Self {
        Self {
            basis: self.basis.clone(),
            targets: self.targets.within(area),
            missed: self.missed.within(area),
            is_exhausted: self.is_exhausted,
            lost_targets: self.lost_targets.within(area),
            lost_ground: self.lost_ground.within(area),
            stands: self.stands.iter().copied().filter(|at| area.contains(*at)).collect(),
        }
    }
}

impl Assessor<'_> {
    /// Its warnings and errors, but for those that are silenced.
    pub(crate) fn problems(&self, artwork: &Artwork) -> Result<Occurrences> {
        let silence = &self.opened.project.config().silence;
        let address = &self.opened.level.file.address;
        let mut findings = problems_of(self.opened, self.scope, artwork, self.progress)?;
        findings.retain(|Finding { diagnostic, .. }| {
            diagnostic.severity > Severity::Note
                && !silence.iter().any(|entry| entry.covers(address, diagnostic))
        });
        let diagnostics = folded(findings).into_iter().map(|finding| finding.diagnostic);
        Ok(Occurrences(diagnostics.map(|diagnostic| (diagnostic.at, diagnostic.message)).collect()))
    }

    pub(crate) fn reach(&self, before: Option<&Baseline>) -> Result<(Reached, Baseline)> {
        let level = &self.opened.level;
        let options = ReachOptions::default();
        let mut goals = Goal::pickups_and_exits(level);
        let listed = targets_of(self.opened, self.scope);
        goals.extend(listed.into_iter().filter_map(|(_, target)| Goal::of(level, &target.to).ok()));
        let arena = options.arena(&self.opened.source(), self.opened.take.clone())?;
        let reach = Reach::everywhere_for(goals, arena, options, self.progress)?;

        let missed = || reach.missed().map(|(goal, _)| goal);
        let was_reached = |goal: &&Goal| before.is_some_and(|before| before.fair_goals.contains(&goal.name));
        let lost_stands = before.map(|before| before.ground.not_in(&reach.ground)).unwrap_or_default();
        let stands = [&reach.ground.stands()[..], &lost_stands].concat();
        let ran_out = reach.goals.iter().any(|(_, verdict)| *verdict == Verdict::OutOfBudget);
        let reached = Reached {
            basis: reach.basis().clone(),
            targets: Occurrences::of_goals(reach.goals.iter().map(|(goal, _)| goal)),
            missed: Occurrences::of_goals(missed()),
            is_exhausted: reach.is_exhausted() && !ran_out,
            lost_targets: Occurrences::of_goals(missed().filter(was_reached)),
            lost_ground: self.places_by_room(&reach, &lost_stands),
            stands: stands.iter().map(|stand| stand.bounds().center() - Vec2::Y).collect(),
        };
        let fair = reach.goals.into_iter().filter(|(_, verdict)| verdict.is_fair());
        Ok((
            reached,
            Baseline { ground: reach.ground, fair_goals: fair.map(|(goal, _)| goal.name).collect() },
        ))
    }

    pub(crate) fn glitches(&self) -> Result<Occurrences> {
        let arena = Arena::new(&self.opened.source(), self.opened.take.clone())?;
        let hunted = hunt(&arena, HuntOptions::default(), self.progress)?;
        Ok(Occurrences(
            hunted.catches.into_iter().map(|catch| (Some(catch.at), catch.diagnosis.what)).collect(),
        ))
    }

    /// Neighbouring stands make one place, but never across two rooms.
    fn places_by_room(&self, reach: &Reach, stands: &[Stand]) -> Occurrences {
        let rooms = &self.opened.level.file.map.rooms;
        let above = |area: Aabb| area.center() - Vec2::Y;
        let mut by_room = BTreeMap::<Option<usize>, Vec<Stand>>::new();
        for stand in stands {
            let room = rooms.iter().position(|room| room.bounds.contains(above(stand.bounds())));
            by_room.entry(room).or_default().push(*stand);
        }
        let places = by_room.values().flat_map(|stands| reach.places(stands)).map(above);
        Occurrences(places.map(|at| (Some(at), format!("ground near {}", short_pair(at.round())))).collect())
    }
}
