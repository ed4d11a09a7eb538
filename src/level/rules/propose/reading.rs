//! Choosing among a map's claims to be the ground, and the rules and doubts that follow from the choice.

use std::collections::BTreeSet;

use super::claim::{
    self, BARELY, Claim, LAST_RESORT, MOST_TRIED, OUTRIGHT, UNLIKELY, UNNAMED, bit, cover_where,
};
use super::job::LayerJob;
use super::layer_survey::{LayerSurvey, Surveyed};
use super::playtest::{LEDGES, Playtest, Sights};
use super::ranked::{self, Ranked};
use super::sections::{Cover, Sections};
use super::tracing::weights_as_they_lie;
use super::{Proposal, by_name, by_values, oddities};
use crate::level::rules::marks::Rank;
use crate::level::rules::names::{mentions, same};
use crate::level::rules::vocabulary::LEDGE_WORDS;
use crate::level::rules::{Doubt, Role, Rule};

/// A choice is in doubt if another comes within this of it.
const SAFE_MARGIN: f32 = 1.5;
const FEW_TILES: usize = 3;

struct Reading<'a> {
    claims: Vec<Claim<'a>>,
    /// By claim: its weight, once it is known how they lie on each other.
    weights: Vec<f32>,
    sections: Sections,
    playtest: Playtest,
    solid: Cover,
}

pub(super) fn propose(surveys: &[LayerSurvey<'_>]) -> Proposal {
    let Some(first) = surveys.first() else { return Proposal::default() };
    let has_values = first.map.tilesets.iter().any(|tileset| tileset.is_of_values);
    let mut ranked = Ranked::new();
    let mut claims = Vec::new();
    let mut roles = Vec::new();
    for survey in surveys {
        let is_art = has_values
            && survey.things.iter().all(|thing| thing.packed.is_some() || thing.subject.class.is_empty());
        let speaks_for_its_art = matches!(survey.job, LayerJob::Hazard | LayerJob::Ladder | LayerJob::OneWay)
            && !survey.is_of_values()
            && !survey.layer.name.ends_with(" art");
        let verdict = if !is_art || speaks_for_its_art { by_name::verdict_on(survey, surveys) } else { None };
        ranked.extend(verdict.map(|(rank, kind, why)| (rank, survey.rule(kind), why.to_owned())));
        roles.push(verdict.map(|(_, kind, _)| kind));
        claims.extend(claim::of_marks(survey, surveys));
        let own = match survey.is_tiles() {
            _ if survey.is_of_values() => by_values::claims_of(survey, &mut ranked),
            true => claim::of_tiles(survey, surveys).into_iter().collect(),
            false => claim::of_objects(survey),
        };
        let is_only_art = is_art && !survey.is_of_values();
        let weighed = |claim: &Claim<'_>| match claim.weight {
            weight if !is_only_art => weight,
            weight if weight > 0.0 && !survey.layer.name.ends_with(" art") => UNLIKELY,
            weight => LAST_RESORT + weight / 8.0,
        };
        claims.extend(own.into_iter().map(|claim| Claim { weight: weighed(&claim), ..claim }));
    }
    // Of equals, the upper layer is the likelier.
    claims.reverse();
    claims.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut reading = Reading::new(surveys, &roles, claims);
    reading.choose();
    reading.into_proposal(surveys, ranked)
}

impl<'a> Reading<'a> {
    fn new(surveys: &'a [LayerSurvey<'a>], roles: &[Option<Role>], claims: Vec<Claim<'a>>) -> Self {
        let sights = Sights::of(surveys, roles);
        let mut sections = Sections::of(&surveys[0], &sights.places());
        for (survey, role) in surveys.iter().zip(roles) {
            let is_part_of = |thing: &Surveyed<'_>, claim: &Claim<'_>| {
                let is_free = thing.role.is_none_or(|role| role == Role::Solid || claim.is_a_mark());
                std::ptr::eq(claim.survey, survey) && is_free && claim.rule.matches(&thing.subject)
            };
            sections.lay(survey, |thing| {
                let cover = cover_where(&claims, |_, claim| is_part_of(thing, claim));
                let is_a_ledge = matches!(thing.role.or(*role), Some(Role::OneWay | Role::Slope));
                if cover == 0 && is_a_ledge && !survey.is_backdrop { LEDGES } else { cover }
            });
        }
        let weights = weights_as_they_lie(&claims, &sections);
        let plausible = cover_where(&claims, |at, _| weights[at] >= UNNAMED - BARELY);
        let playtest = Playtest::new(&sections, &sights, plausible);
        let solid = cover_where(&claims, |at, _| weights[at] > 0.0);
        Self { claims, weights, sections, playtest, solid }
    }

    fn merit_of(&self, solid: Cover) -> f32 {
        let taken = self.weights.iter().enumerate().filter(|(at, _)| solid & bit(*at) != 0);
        taken.map(|(_, weight)| weight).sum::<f32>() + self.playtest.merit_of(solid)
    }

    /// The best of the readings that differ in this claim: it alone is changed, or it changes places with another.
    fn best_without(&self, at: usize) -> (f32, Cover) {
        let is_solid = |at: usize| self.solid & bit(at) != 0;
        // What the author says outright stands, however the level then plays.
        let outright = cover_where(&self.claims, |at, _| self.weights[at] >= OUTRIGHT);
        let partners =
            (0..self.claims.len().min(MOST_TRIED)).filter(|other| is_solid(*other) != is_solid(at));
        let others = [0].into_iter().chain(partners.map(bit)).map(|partner| self.solid ^ bit(at) ^ partner);
        let merits =
            others.filter(|solid| solid & outright == outright).map(|solid| (self.merit_of(solid), solid));
        merits.rev().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::MIN, self.solid))
    }

    fn choose(&mut self) {
        loop {
            let others = (0..self.claims.len().min(MOST_TRIED)).map(|at| self.best_without(at));
            match others.rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((merit, solid)) if merit > self.merit_of(self.solid) => self.solid = solid,
                _ => return,
            }
        }
    }

    fn is_taken(&self, at: usize) -> bool {
        if at < MOST_TRIED { self.solid & bit(at) != 0 } else { self.weights[at] > 0.0 }
    }

    /// Whether so much of the ground hangs on this claim that it is worth a question.
    fn matters(&self, at: usize) -> bool {
        self.sections.area_of(bit(at), self.solid & !bit(at)) * 50 > self.sections.area_of(self.solid, 0)
    }

    /// The ground beside it, if it is named as platforms and that is not.
    fn terrain_beside_platforms(&self, at: usize) -> Option<Cover> {
        let is_named = |claim: &Claim<'_>| {
            let mut names = claim.rule.value.iter().chain([&claim.survey.layer.name]);
            names.any(|name| mentions(name, LEDGE_WORDS))
        };
        let claim = &self.claims[at];
        let terrain = self.solid & cover_where(&self.claims, |_, other| !is_named(other));
        let is_said_to_be_solid = claim.is_a_mark() || claim.survey.job == LayerJob::Flagged;
        (is_named(claim) && !is_said_to_be_solid && terrain != 0).then_some(terrain)
    }

    /// Strips in mid-air that are named as platforms, beside other ground, are probably one-way.
    fn is_of_ledges(&self, at: usize) -> bool {
        self.terrain_beside_platforms(at).is_some_and(|terrain| self.sections.is_in_mid_air(bit(at), terrain))
    }

    /// Why the choice about this claim may be wrong.
    fn doubt_about(&self, at: usize) -> Option<Doubt> {
        let claim = &self.claims[at];
        let is_close = self.merit_of(self.solid) - self.best_without(at).0 < SAFE_MARGIN;
        let remark = if self.is_taken(at) {
            self.against_taking(at, is_close)
        } else {
            self.against_leaving(at, is_close)
        };
        let is_overruled = claim.is_a_mark() && claim.rule.property.is_some() && !self.is_taken(at);
        let is_slight = remark.is_none() || !self.matters(at);
        let remark =
            remark.or(is_overruled.then(|| "are taken not to collide, for all their mark".to_owned()))?;
        let reason = format!("{} {remark}", claim.topic().conditions());
        (!is_slight || is_overruled || self.is_taken(at)).then(|| Doubt {
            about: claim.topic(),
            reason,
            is_slight,
        })
    }

    fn against_taking(&self, at: usize, is_close: bool) -> Option<String> {
        let claim = &self.claims[at];
        let objection = if claim.weight < OUTRIGHT { self.playtest.objection_to(bit(at)) } else { None };
        // With several kinds of tile on its one layer, a game may tell them apart in its code.
        let is_of_one_sort = claim.rule.is_specific() || claim.survey.things.len() <= FEW_TILES;
        let is_unrivalled = self.claims.len() == 1 || self.playtest.holds_the_spawn(bit(at));
        let is_plain = self.solid == bit(at) && is_of_one_sort && is_unrivalled;
        Some(match objection {
            Some(objection) => format!("are taken as solid, though they {objection}"),
            None if self.is_of_ledges(at) && claim.survey.is_of_thin_shapes() => return None,
            None if self.is_of_ledges(at) => "are strips in mid-air, and are taken as one-way".to_owned(),
            None if self.terrain_beside_platforms(at).is_some() => {
                "are taken as solid, though beside other ground platforms are often one-way".to_owned()
            }
            None if claim.survey.job == LayerJob::Obstacles && !claim.is_a_mark() && !is_plain => {
                "are taken as solid, though obstacles are as often dangers".to_owned()
            }
            None if is_close || (self.weights[at] <= 0.0 && !is_plain) => {
                "are taken as solid, on little evidence".to_owned()
            }
            None => return None,
        })
    }

    fn against_leaving(&self, at: usize, is_close: bool) -> Option<String> {
        // Objects of class `platform` are one-way then.
        if self.claims[at].is_a_mark()
            && self.claims[at].rule.class.is_some()
            && !self.claims[at].survey.is_tiles()
        {
            return None;
        }
        // Where the ground itself has no name, any other layer that has none may be ground too.
        let is_ground_unnamed =
            self.solid & cover_where(&self.claims, |other, _| self.weights[other] > 0.0) == 0;
        let is_a_rival = is_close || (is_ground_unnamed && self.weights[at] >= UNNAMED);
        match self.playtest.objection_to(bit(at)) {
            Some(objection) => (self.weights[at] > 0.0)
                .then(|| format!("are taken not to collide, since they would {objection}")),
            None => is_a_rival.then(|| "are taken not to collide, though they may be ground".to_owned()),
        }
    }

    fn reason_for(&self, at: usize) -> String {
        let claim = &self.claims[at];
        match self.is_taken(at) {
            true if claim.weight > 0.0 => claim.why.clone(),
            true if self.weights[at] > 0.0 => "Its shapes trace the tiles.".to_owned(),
            true => "Nothing else gives the level enough ground to play on.".to_owned(),
            false => match self.playtest.objection_to(bit(at)) {
                Some(objection) if self.weights[at] > 0.0 => format!("It would {objection}."),
                _ => "Another layer is the collision, so this is only its art.".to_owned(),
            },
        }
    }

    fn into_proposal(self, surveys: &[LayerSurvey<'_>], mut ranked: Ranked) -> Proposal {
        let mut proposal = Proposal::default();
        let has_a_stopgap = self.solid & cover_where(&self.claims, |at, _| self.weights[at] <= 0.0) != 0;
        // From the lowest layer up, as the map has them.
        let mut order: Vec<usize> = (0..self.claims.len()).collect();
        order.sort_by_key(|at| (surveys.element_offset(self.claims[*at].survey), std::cmp::Reverse(*at)));
        for (at, claim) in order.into_iter().map(|at| (at, &self.claims[at])) {
            proposal.doubts.extend(self.doubt_about(at));
            if has_a_stopgap && self.weights[at] <= 0.0 && !claim.is_a_mark() {
                proposal.stopgaps.push(claim.topic());
            }
            if self.is_taken(at) && self.is_of_ledges(at) {
                let why = "They are strips in mid-air, named as platforms, beside other ground.";
                ranked.push((claim.rank, Rule { kind: Role::OneWay, ..claim.rule.clone() }, why.to_owned()));
            } else if self.is_taken(at) {
                self.add_ground(at, &mut ranked);
                proposal.doubts.extend(oddities::doubts_within(claim));
            } else if claim.is_a_mark() && claim.survey.is_tiles() {
                ranked.push(self.rule_of(at));
            } else if claim.weight > 0.0 && claim.survey.is_tiles() {
                let rule = Rule { kind: Role::NotSolid, has_shapes: false, ..claim.topic() };
                ranked.push((Rank::Layer, rule, self.reason_for(at)));
            }
        }
        let is_in_play = |survey: &LayerSurvey<'_>| {
            let is_its_own = |at: &usize| std::ptr::eq(self.claims[*at].survey, survey);
            !survey.is_backdrop || (0..self.claims.len()).filter(is_its_own).any(|at| self.is_taken(at))
        };
        let is_claimed = |rule: &Rule| {
            ranked.iter().any(|(_, taken, _)| {
                taken.kind == Role::Solid && taken.class.is_some() && taken.has_same_conditions(rule)
            })
        };
        let marks = ranked::of_other_marks(surveys, is_in_play, is_claimed);
        ranked.extend(marks);
        proposal.doubts.sort_by_key(|doubt| doubt.is_slight);
        Proposal { rules: ranked::in_order(ranked), ..proposal }
    }

    /// A mark's is for every layer but those where it is left out.
    fn rule_of(&self, at: usize) -> (Rank, Rule, String) {
        let claim = &self.claims[at];
        let alike =
            self.claims.iter().enumerate().filter(|(_, other)| claim.is_a_mark() && other.rule == claim.rule);
        let (taken, left_out): (Vec<_>, Vec<_>) = alike.partition(|(other, _)| self.is_taken(*other));
        let is_apart = |name: &&String| !taken.iter().any(|(_, other)| same(&other.survey.layer.name, name));
        let names: BTreeSet<&String> =
            left_out.iter().map(|(_, other)| &other.survey.layer.name).filter(is_apart).collect();
        let mut why = self.reason_for(taken.first().map_or(at, |(first, _)| *first));
        if !names.is_empty() {
            why += " Layers that are only art are left out.";
        }
        (claim.rank, Rule { except_layers: names.into_iter().cloned().collect(), ..claim.rule.clone() }, why)
    }

    fn add_ground(&self, at: usize, ranked: &mut Ranked) {
        let claim = &self.claims[at];
        ranked.push(self.rule_of(at));
        if claim.is_a_mark() {
            ranked.extend(ranked::of_ramps(claim.survey));
        } else {
            let why = "It is named as a gate, which a game opens and shuts, among walls that have no names.";
            ranked.extend(
                oddities::gates_on(claim.survey).into_iter().map(|rule| (Rank::Path, rule, why.to_owned())),
            );
        }
    }
}
