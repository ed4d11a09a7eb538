//! The two things that an explorer is set to do, and when each is done.

use crate::sim::Script;
use std::sync::Arc;

use glam::Vec2;

use super::archive::{KeptPlace, KeptWay};
use super::bearings::Bearings;
use super::drill::take_bearings;
use super::explorer::Explorer;
use super::log::{LifeEnding, LifeLog};
use super::outing::Outing;
use super::relay::{self, Relay};
use super::worth::{OutingKind, is_suspect};
use crate::diagnostic::{Result, counted};
use crate::search::arena::Arena;
use crate::search::goal::Goal;
use crate::task::Progress;

/// It gives up after so long with nothing new, and as long again as it took to find what it has.
const LEAST_PATIENCE_S: f32 = 150.0;
/// While a target is missed, it is so many times as patient.
const PATIENCE_FOR_A_TARGET: usize = 4;
/// Each costs the game's whole time limit.
const MOST_HANGS: usize = 1;
/// Each costs a new process.
const MOST_CRASHES: usize = 48;

pub(in crate::search) struct PlayLimits<'a> {
    /// For the search as a whole.
    pub most_frames: usize,
    /// With any, it ends once it has reached them all.
    pub goals: &'a [Goal],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayEnd {
    /// It has what it was after, or has long found nothing new.
    Done,
    OutOfBudget,
    /// By the user, or by the game's failures.
    Stopped,
}

/// How much of a level a hunt has tried.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Coverage {
    pub frames: usize,
    /// Of all the level's floor, whether a player can get there or not.
    pub floor_share: f32,
    /// The corners, seams, one-way edges and lifts on that share.
    pub edges: usize,
    pub edges_tried: usize,
}

impl Coverage {
    pub(crate) fn in_words(&self) -> String {
        format!(
            "In {} it stood on {}% of the level's floor, and tried {} of the {} corners, seams and edges there.",
            counted(self.frames, "frame"),
            (self.floor_share * 100.0).round(),
            self.edges_tried,
            self.edges,
        )
    }
}

/// It is told of each life, once the explorer has learnt from it.
pub(in crate::search) type LifeWatcher<'a> = &'a mut dyn FnMut(&Explorer, &LifeLog);

struct Campaign<'a> {
    explorer: &'a mut Explorer,
    limits: &'a PlayLimits<'a>,
    /// With any, it pokes until so many frames have been judged.
    frames_to_judge: Option<usize>,
    failures: usize,
    end: PlayEnd,
    watcher: LifeWatcher<'a>,
    progress: &'a Progress,
}

impl Explorer {
    /// `asked` are the goals that it is to look out for, beside the game's own areas.
    pub(in crate::search) fn begin(
        arena: Arena,
        asked: &[Goal],
        seed: u64,
        watcher: LifeWatcher<'_>,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("Trying the game's keys", None);
        let mut bearings = Bearings::new(&arena, asked);
        let logs = take_bearings(&arena, &mut bearings)?;
        let mut explorer = Self::new(arena, bearings, seed);
        for log in &logs {
            explorer.learn_from(None, log);
            watcher(&explorer, log);
        }
        Ok(explorer)
    }

    pub(in crate::search) fn explore(
        &mut self,
        limits: &PlayLimits<'_>,
        watcher: LifeWatcher<'_>,
        progress: &Progress,
    ) -> Result<PlayEnd> {
        let mut is_asked_for = vec![false; self.bearings.landmarks.len()];
        for at in limits.goals.iter().flat_map(|goal| self.landmarks_for(goal)) {
            is_asked_for[at] = true;
        }
        self.is_asked_for = is_asked_for.into();
        self.campaign(limits, None, watcher, progress)
    }

    /// Goes to the places where collision tends to go wrong, and tries any keys there.
    pub(in crate::search) fn poke(
        &mut self,
        frames_to_judge: usize,
        most_frames: usize,
        watcher: LifeWatcher<'_>,
        progress: &Progress,
    ) -> Result<PlayEnd> {
        self.campaign(&PlayLimits { most_frames, goals: &[] }, Some(frames_to_judge), watcher, progress)
    }

    fn campaign(
        &mut self,
        limits: &PlayLimits<'_>,
        frames_to_judge: Option<usize>,
        watcher: LifeWatcher<'_>,
        progress: &Progress,
    ) -> Result<PlayEnd> {
        let arena = self.arena.clone();
        let mut campaign = Campaign {
            explorer: self,
            limits,
            frames_to_judge,
            failures: 0,
            end: PlayEnd::Stopped,
            watcher,
            progress,
        };
        match campaign.end_if_any() {
            Some(end) => Ok(end),
            None => relay::run(&mut campaign, &arena, progress).map(|()| campaign.end),
        }
    }

    /// The middle of the feet, wherever they have stood.
    pub(in crate::search) fn feet(&self) -> impl Iterator<Item = Vec2> {
        self.ground.values().copied()
    }

    /// The shortest way to the ground that is nearest to this.
    pub(in crate::search) fn way_near(&self, at: Vec2) -> Option<Script> {
        let places = (0..self.states.len()).flat_map(|state| self.archive.on_the_ground(state));
        let cost = |place: &KeptPlace| {
            ((place.feet.distance(at) / self.bearings.spacing_px) as usize, place.way.frames)
        };
        places.map(|(_, place)| place).min_by_key(|place| cost(place)).map(|place| place.way.to_script())
    }

    /// How near two places must be to count as one.
    pub(in crate::search) fn cell_px(&self) -> f32 {
        self.bearings.spacing_px / 2.0
    }

    pub(in crate::search) fn coverage(&self) -> Coverage {
        let map = &self.states[0].hops.map;
        let stood: Vec<usize> = (0..map.points.len())
            .filter(|point| self.experience.has_stood_at(map.points[*point].feet))
            .collect();
        let edges = stood.iter().filter(|point| is_suspect(map, **point));
        Coverage {
            frames: self.frames,
            floor_share: stood.len() as f32 / map.points.len().max(1) as f32,
            edges: edges.clone().count(),
            edges_tried: edges.filter(|point| self.experience.pokes_at(map.points[**point].feet) > 0).count(),
        }
    }

    pub(in crate::search) fn has_died_at_the_bottom(&self, log: &LifeLog) -> bool {
        let lowest_y = self.feet().map(|feet| feet.y).fold(f32::MIN, f32::max);
        let is_below =
            log.visits.last().is_some_and(|visit| visit.feet.y > lowest_y + self.bearings.spacing_px);
        is_below && matches!(log.ending, Some(LifeEnding::Over | LifeEnding::Scene { .. }))
    }

    /// Whether it is past the last of the level's ground, to one side.
    pub(in crate::search) fn is_at_an_open_end(&self, footing: Vec2) -> bool {
        let floors = self.states[0].hops.map.floors.iter().map(|floor| floor.bounds);
        let all = floors.reduce(|a, b| a.union(&b)).unwrap_or_default();
        (footing.x - all.min.x).min(all.max.x - footing.x) < self.bearings.gait.length_px()
    }
}

impl Campaign<'_> {
    fn end_if_any(&self) -> Option<PlayEnd> {
        let explorer = &*self.explorer;
        if let Some(frames_left) = self.frames_to_judge {
            self.progress.begin("Trying corners, seams and edges", Some(self.limits.most_frames));
            let _ = self.progress.advance(explorer.frames);
            return (frames_left == 0 || explorer.frames >= self.limits.most_frames).then_some(PlayEnd::Done);
        }
        let goals = self.limits.goals;
        let targets = if goals.is_empty() {
            explorer.targets()
        } else {
            goals.iter().map(|goal| explorer.target_for(goal)).collect()
        };
        let touched = targets.iter().filter(|target| target.is_touched).count();
        let stage = format!("Playing: {touched} of {} reached in {} frames", targets.len(), explorer.frames);
        self.progress.begin(stage, Some(self.limits.most_frames));
        let _ = self.progress.advance(explorer.frames);

        let has_guides_left = !explorer.arena.guides.is_empty();
        let patience = explorer.frames_in(LEAST_PATIENCE_S) + explorer.last_find / 2;
        let patience = if explorer.lacks_a_target() { PATIENCE_FOR_A_TARGET * patience } else { patience };
        let may_yet_unlock = explorer.is_gathering() && !explorer.has_found_a_way_out();
        let is_stalled =
            explorer.frames > explorer.last_find + patience && !has_guides_left && !may_yet_unlock;
        if is_stalled || (!goals.is_empty() && targets.iter().all(|target| explorer.is_settled(target))) {
            Some(PlayEnd::Done)
        } else {
            (explorer.frames >= self.limits.most_frames).then_some(PlayEnd::OutOfBudget)
        }
    }
}

impl Relay for Campaign<'_> {
    fn next_outing(&mut self) -> Outing {
        let explorer = &mut *self.explorer;
        let mut outing = if let Some(script) = explorer.arena.guides.pop() {
            let way = KeptWay { frames: script.frames(), script: Arc::new(script) };
            Outing { way, is_guided: true, ..explorer.plain_outing(OutingKind::Explore) }
        } else if self.frames_to_judge.is_some() {
            explorer
                .aimed_outing(OutingKind::Poke)
                .unwrap_or_else(|| explorer.wandering_outing(OutingKind::Poke))
        } else {
            let may_be_locked = !explorer.has_found_a_way_out() && explorer.is_gathering();
            explorer.next_to_explore(may_be_locked || explorer.lacks_a_target())
        };
        let share = self.frames_to_judge.unwrap_or(self.limits.most_frames / 4);
        outing.most_new_frames = outing.most_new_frames.min(share.max(1));
        outing
    }

    fn learn_from(&mut self, outing: Outing, log: LifeLog) -> bool {
        self.explorer.learn_from(Some(&outing), &log);
        (self.watcher)(self.explorer, &log);
        if let Some(frames_left) = &mut self.frames_to_judge {
            *frames_left = frames_left.saturating_sub(log.judged);
        }
        if let Some(LifeEnding::Failed(failure)) = &log.ending {
            self.failures += if failure.kind.takes_the_time_limit() { MOST_CRASHES / MOST_HANGS } else { 1 };
        }
        let end = self.end_if_any().or((self.failures >= MOST_CRASHES).then_some(PlayEnd::Stopped));
        self.end = end.unwrap_or(PlayEnd::Stopped);
        end.is_none()
    }
}
