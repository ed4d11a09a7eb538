//! From what was touched to the level's pickups and exits, each with a route that a replay has confirmed.

use super::log::gap_px;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::archive::KeptWay;
use super::explorer::{Departure, Explorer};
use super::landmarks::TouchEffect;
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::physics::Kind;
use crate::search::goal::{ArrivalSign, Goal};
use crate::search::route::Route;
use crate::task::Progress;

pub(in crate::search) struct PlayedTarget {
    pub goal: Goal,
    /// The body when it was nearest, and what it was nearest to.
    pub closest: Option<(Aabb, Aabb)>,
    /// Touching any of these reaches it.
    pub(super) landmarks: Vec<usize>,
    /// Unless it takes this.
    departure: Option<KeptWay>,
    pub is_touched: bool,
}

impl Explorer {
    /// Those that lead on, and not to the end of the game or back to its start.
    fn ways_out(&self, effects: &[TouchEffect]) -> impl Iterator<Item = &Departure> {
        self.departures.iter().filter(move |departure| {
            let is_a_death = self.experience.scenes_after_a_fall.contains(&departure.scene);
            let leads_on = match departure.by.map(|at| effects[at]) {
                Some(effect) => matches!(effect, TouchEffect::Exit | TouchEffect::Pickup),
                None => departure.has_a_player,
            };
            leads_on && !is_a_death
        })
    }

    pub(super) fn has_found_a_way_out(&self) -> bool {
        self.ways_out(&self.experience.effects_of(&self.bearings.landmarks)).next().is_some()
    }

    /// One that is stamped on goes as a coin does, but has a harmful area right beside it in the tree and in the world.
    fn is_part_of_an_enemy(&self, at: usize, effects: &[TouchEffect]) -> bool {
        let landmarks = &self.bearings.landmarks;
        let parent_of = |at: usize| Some(landmarks[at].goal.sign.areas.first()?.rsplit_once('/')?.0);
        let is_harmful = |other: usize| {
            effects[other] == TouchEffect::Hazard || landmarks[other].goal.kind == Some(Kind::Hazard)
        };
        let is_beside = |other: usize| {
            !landmarks[other].is_vast
                && landmarks[other].bounds.grown(self.bearings.spacing_px).touches(&landmarks[at].bounds)
        };
        (0..landmarks.len())
            .any(|other| is_beside(other) && is_harmful(other) && parent_of(other) == parent_of(at))
    }

    fn target_of(&self, goal: Goal, landmarks: Vec<usize>) -> PlayedTarget {
        let gap = |at: &usize| gap_px(&self.closest[*at], &self.bearings.landmarks[*at].bounds);
        let nearest = landmarks.iter().copied().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        PlayedTarget {
            goal,
            closest: nearest.map(|at| (self.closest[at], self.bearings.landmarks[at].bounds)),
            is_touched: landmarks.iter().any(|at| self.experience.touches[*at].touches > 0),
            landmarks,
            departure: None,
        }
    }

    /// The areas that are pickups or exits by what they do, or failing that by their names, and those that nothing is known of.
    pub(in crate::search) fn targets(&self) -> Vec<PlayedTarget> {
        let landmarks = &self.bearings.landmarks;
        let effects = self.experience.effects_of(landmarks);
        let mut targets = Vec::new();
        for (at, landmark) in landmarks.iter().enumerate().filter(|(_, landmark)| landmark.thing.is_some()) {
            let is_untouched = self.experience.touches[at].touches == 0;
            let kind = match (effects[at], landmark.goal.kind) {
                (TouchEffect::Pickup, Some(Kind::Exit)) => Kind::Exit,
                (TouchEffect::Pickup, None) if self.is_part_of_an_enemy(at, &effects) => continue,
                (TouchEffect::Pickup, _) => Kind::Pickup,
                (TouchEffect::Exit, _) => Kind::Exit,
                (TouchEffect::Hazard, _) => continue,
                (_, Some(kind @ (Kind::Pickup | Kind::Exit))) => kind,
                (TouchEffect::Unknown, None) if is_untouched && !landmark.moves && !landmark.is_vast => {
                    Kind::Trigger
                }
                _ => continue,
            };
            let mut goal = landmark.goal.clone();
            goal.kind = Some(kind);
            targets.push(self.target_of(goal, vec![at]));
        }
        for departure in self.ways_out(&effects) {
            let is_its_exit = |target: &&mut PlayedTarget| {
                target.goal.kind == Some(Kind::Exit) && target.landmarks.first() == departure.by.as_ref()
            };
            let sign = ArrivalSign { areas: Vec::new(), scene: Some(departure.scene.clone()) };
            if departure.by.is_some()
                && let Some(exit) = targets.iter_mut().find(is_its_exit)
            {
                exit.goal.sign = sign;
                exit.departure = Some(departure.way.clone());
            } else if targets.iter().all(|target| target.goal.sign != sign) {
                let end = self.target_of(Goal::end_of_the_level(&departure.scene, departure.at), Vec::new());
                targets.push(PlayedTarget {
                    departure: Some(departure.way.clone()),
                    is_touched: true,
                    ..end
                });
            }
        }
        targets
    }

    /// An area of unknown use counts while it may be the exit.
    pub(super) fn lacks_a_target(&self) -> bool {
        let counts = |kind: Option<Kind>| kind != Some(Kind::Trigger) || !self.has_found_a_way_out();
        let mut landmarks = self.bearings.landmarks.iter().zip(&self.experience.touches);
        landmarks.any(|(landmark, tally)| landmark.thing.is_none() && tally.touches == 0)
            || self.targets().iter().any(|target| !target.is_touched && counts(target.goal.kind))
    }

    pub(super) fn landmarks_for(&self, goal: &Goal) -> Vec<usize> {
        let is_its_own = |own: &Goal| match own.sign.areas.first() {
            Some(node) => {
                goal.sign.areas.contains(node)
                    && (!node.contains('@') || goal.is_met_by(&own.bounds().grown(1.0)))
            }
            None => own == goal,
        };
        let landmarks = &self.bearings.landmarks;
        (0..landmarks.len()).filter(|at| is_its_own(&landmarks[*at].goal)).collect()
    }

    /// A goal that stands for a kind becomes one of that kind that has been reached.
    pub(in crate::search) fn target_for(&self, goal: &Goal) -> PlayedTarget {
        let own = self.target_of(goal.clone(), self.landmarks_for(goal));
        if goal.stands_for.is_none() && goal.kind != Some(Kind::Exit) {
            return own;
        }
        let will_do = |target: &PlayedTarget| match goal.stands_for {
            Some(kind) => target.goal.kind == Some(kind),
            None => target.landmarks == own.landmarks,
        };
        let reached = self.targets().into_iter().filter(|target| target.is_touched && will_do(target));
        let best =
            reached.min_by_key(|target| target.departure.as_ref().map_or(usize::MAX, |way| way.frames));
        match best {
            Some(best) => best,
            // It fired, and killed.
            None if goal.stands_for.is_some() => PlayedTarget { is_touched: false, ..own },
            None => own,
        }
    }

    /// Whether more play could tell nothing of it. An exit that has fired may still be locked.
    pub(super) fn is_settled(&self, target: &PlayedTarget) -> bool {
        let is_an_open_exit = |at: &usize| {
            let landmark = &self.bearings.landmarks[*at];
            landmark.thing.is_none()
                || landmark.effect(&self.experience.touches[*at], &self.experience.scenes_after_a_fall)
                    == TouchEffect::Exit
        };
        let is_an_exit = target.goal.kind == Some(Kind::Exit);
        target.is_touched
            && (!is_an_exit || target.departure.is_some() || target.landmarks.iter().any(is_an_open_exit))
    }

    /// Each life that got there, with the frames that it took.
    fn ways_to(&self, target: &PlayedTarget) -> Vec<(Option<usize>, KeptWay)> {
        if let Some(way) = &target.departure {
            return vec![(None, way.clone())];
        }
        if !target.is_touched {
            return Vec::new();
        }
        let lives = self.lives.iter().enumerate();
        let ways = lives.filter_map(|(number, life)| {
            let frames = *target.landmarks.iter().filter_map(|at| life.touches.get(at)).min()?;
            Some((Some(number), KeptWay { frames, ..life.way.clone() }))
        });
        let mut ways: Vec<_> = ways.collect();
        ways.sort_by_key(|(_, way)| way.frames);
        ways
    }

    /// Many are confirmed by one replay, so a route may be a little longer than the shortest. Once the user has
    /// stopped the search, none is judged: each was played from the start as it was found.
    pub(in crate::search) fn routes_to(
        &self,
        targets: &[PlayedTarget],
        progress: &Progress,
    ) -> Result<Vec<Option<Route>>> {
        let ways: Vec<_> = targets.iter().map(|target| self.ways_to(target)).collect();
        if progress.must_wrap_up() {
            let unjudged = |(target, ways): (&PlayedTarget, &Vec<(_, KeptWay)>)| {
                let take = self.arena.take(ways.first()?.1.to_script());
                Some(Route { take, end: target.goal.bounds().center().round(), glitch: None })
            };
            return Ok(targets.iter().zip(&ways).map(unjudged).collect());
        }
        let mut routes: Vec<Option<Route>> = vec![None; targets.len()];
        let mut replays = shared_replays(&ways);
        for round in 1..=2 {
            progress.begin("Replaying routes", Some(replays.len()));
            let replay = |(way, members): &(KeptWay, Vec<usize>)| {
                progress.advance(1)?;
                let goals: Vec<&Goal> = members.iter().map(|at| &targets[*at].goal).collect();
                Route::each_along(&self.arena, &way.to_script(), &goals)
            };
            let found: Vec<Vec<Option<Route>>> =
                replays.par_iter().with_max_len(1).map(replay).collect::<Result<_>>()?;
            for (at, route) in
                replays.iter().flat_map(|(_, members)| members).zip(found.into_iter().flatten())
            {
                if routes[*at].is_none() || route.as_ref().is_some_and(|route| route.glitch.is_none()) {
                    routes[*at] = route;
                }
            }
            // Another life may have got there with no glitch.
            let is_open =
                |at: &usize| round == 1 && routes[*at].as_ref().is_none_or(|route| route.glitch.is_some());
            let others = |at: usize| {
                let frames = routes[at].as_ref().map(|route| route.take.script.frames());
                let mut others = ways[at].clone();
                others.dedup_by_key(|(_, way)| way.frames);
                others
                    .into_iter()
                    .filter(move |(_, way)| Some(way.frames) != frames)
                    .take(2)
                    .map(move |(_, way)| (way, vec![at]))
            };
            replays = (0..targets.len()).filter(is_open).flat_map(others).collect();
        }
        Ok(routes)
    }
}

/// Few lives that between them get to every target, each with its targets.
fn shared_replays(ways: &[Vec<(Option<usize>, KeptWay)>]) -> Vec<(KeptWay, Vec<usize>)> {
    let mut replays = Vec::new();
    let mut by_life: BTreeMap<usize, Vec<(usize, &KeptWay)>> = BTreeMap::new();
    for (target, ways) in ways.iter().enumerate() {
        let shortest = ways.first().map_or(0, |(_, way)| way.frames);
        for (life, way) in ways.iter().take_while(|(_, way)| way.frames <= 2 * shortest) {
            match life {
                Some(life) => by_life.entry(*life).or_default().push((target, way)),
                None => replays.push((way.clone(), vec![target])),
            }
        }
    }
    let frames = |members: &[(usize, &KeptWay)]| members.iter().map(|(_, way)| way.frames).max().unwrap_or(0);
    while let Some(best) = by_life.values().min_by_key(|members| frames(members) / members.len()).cloned() {
        replays.push((
            KeptWay { frames: frames(&best), ..best[0].1.clone() },
            best.iter().map(|(target, _)| *target).collect(),
        ));
        by_life.retain(|_, members| {
            members.retain(|(target, _)| best.iter().all(|(taken, _)| taken != target));
            !members.is_empty()
        });
    }
    replays
}
