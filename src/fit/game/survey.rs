//! Testing our reading of the level against the game, by dropping the body down it and walking along its floors.

use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::attempt::Attempt;
use super::chart::{GroundChart, some_of};
use super::faces::{DEPTH_PX, game_has, missing_in_the_game, missing_in_the_map};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::finding::Finding;
use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::{Axis, Body, Keys, Kind, Kinds, LevelState, Obstacle, Surroundings};
use crate::source::Source;
use crate::source::game::LinkedGame;
use crate::task::Progress;

const MOST_DROPS: usize = 600;
const MOST_FLOORS: usize = 120;
const LONGEST_S: f32 = 5.0;
/// A body that has not moved for this long has been stopped.
const STILL_S: f32 = 0.15;

pub(crate) struct LevelSurvey {
    /// Places that touch are one finding.
    pub findings: Vec<Finding>,
    pub drops: usize,
    pub walks: usize,
    /// Whether every column and floor was tried.
    pub is_complete: bool,
}

impl LevelSurvey {
    pub(crate) fn in_words(&self) -> String {
        let outcome = match self.findings.len() {
            0 => "The game has the walls and floors that the map has".to_owned(),
            count => format!("The game and the map differ in {}", counted(count, "place")),
        };
        let share = if self.is_complete { "" } else { ", which sample the level" };
        format!(
            "{outcome}, going by {} and {}{share}.",
            counted(self.drops, "drop"),
            counted(self.walks, "walk")
        )
    }
}

/// The game's speeds must have been measured.
pub(crate) fn survey(
    level: &Arc<Level>,
    linked: &Arc<LinkedGame>,
    progress: &Progress,
) -> Result<LevelSurvey> {
    let game = &Source::game(level, linked);
    let settings = game.settings_with(&Default::default());
    let around = Surroundings { state: &LevelState::WITH_NOTHING_MOVING, ..game.surroundings(&settings) };
    let chart = GroundChart::of(level, around);

    let fall_s = |depth_px: f32| {
        let at_the_limit_s =
            if settings.max_fall_speed > 0.0 { depth_px / settings.max_fall_speed } else { 0.0 };
        (2.0 * depth_px / settings.gravity.max(1.0)).sqrt() + at_the_limit_s
    };
    let drops = some_of(&chart.shafts, linked.game.affordable(MOST_DROPS));
    let mut plans: Vec<(Vec2, f32, Keys)> =
        drops.map(|shaft| (shaft.top, fall_s(shaft.depth_px), Keys::NONE)).collect();
    let drops = plans.len();
    for floor in some_of(&chart.floors, linked.game.affordable(MOST_FLOORS)) {
        let walk_s = (floor.length_px() + level.file.map.cell_size().x) / settings.run_speed.max(1.0);
        let [left, right] = floor.ends();
        plans.extend([(left, walk_s, Keys::RIGHT), (right, walk_s, Keys::LEFT)]);
    }

    progress.begin("Comparing the level with the game", Some(plans.len()));
    let probe = |&(start, seconds, keys): &(Vec2, f32, Keys)| {
        progress.advance(1)?;
        let attempt = Attempt::play(game, start, &[(seconds.min(LONGEST_S) + 2.0 * STILL_S + 0.1, keys)])?;
        mismatch_in(game, &attempt, keys, around)
    };
    let mismatches = plans.par_iter().with_max_len(1).map(probe).collect::<Result<Vec<_>>>()?;
    let walks = plans.len() - drops;
    Ok(LevelSurvey {
        findings: joined(mismatches.into_iter().flatten(), 1.6 * level.file.map.cell_size().max_element()),
        drops,
        walks,
        is_complete: drops == chart.shafts.len() && walks == 2 * chart.floors.len(),
    })
}

/// The first place where the body did not do as the map would have it.
fn mismatch_in(
    game: &Source,
    attempt: &Attempt,
    keys: Keys,
    around: Surroundings<'_>,
) -> Result<Option<Diagnostic>> {
    let level = &game.level;
    let still_frames = (STILL_S * around.settings.rate).ceil() as usize + 1;
    let bodies: Vec<&Body> = attempt.bodies().collect();
    for (frame, body) in bodies.iter().enumerate().skip(1) {
        let bounds = body.bounds();
        if around.may_have_pieces_in(&bounds.grown(bounds.size().max_element()), Kinds::MECHANISMS) {
            return Ok(None);
        }
        if let Some(obstacle) = entered(&bodies[frame - 1].bounds(), &bounds, around) {
            let at = bounds.center().clamp(obstacle.bounds.min, obstacle.bounds.max);
            // A fast fall may go through a floor that is there, and that is for a hunt to report.
            let is_missing = game_has(game, &obstacle, at, around)? == Some(false);
            return Ok(is_missing.then(|| missing_in_the_game(level, &obstacle, at)));
        }
        let Some(earlier) = frame.checked_sub(still_frames).map(|first| &bodies[first..frame]) else {
            continue;
        };
        let is_still = |axis: usize| {
            earlier.iter().all(|other| (other.position[axis] - body.position[axis]).abs() < 0.05)
        };
        let has_nothing = |toward: Vec2, kinds: Kinds| {
            let reach = bounds.union(&bounds.translated(toward * DEPTH_PX));
            let mut has_one = false;
            // Crates too, wherever the map draws them.
            around.for_each_near(&reach, kinds, |obstacle, _| has_one |= obstacle.bounds.touches(&reach));
            !has_one && !around.touches_hazard(&reach)
        };
        if is_still(1)
            && earlier.iter().all(|other| other.position.x == body.position.x)
            && has_nothing(Vec2::Y, Kinds::BLOCKERS)
        {
            return Ok(Some(missing_in_the_map(level, Axis::Y, bounds.bottom_center())));
        }
        let ahead = if keys == Keys::RIGHT { Vec2::X } else { Vec2::NEG_X };
        let face = Aabb::new(bounds.min + Vec2::Y, bounds.max - Vec2::Y).translated(ahead * DEPTH_PX);
        if keys != Keys::NONE && is_still(0) && around.first_overlap(&face, Kinds::WALLS).is_none() {
            return Ok(Some(missing_in_the_map(
                level,
                Axis::X,
                bounds.center() + ahead * bounds.size().x / 2.0,
            )));
        }
    }
    Ok(None)
}

/// A wall that the body is well inside, or a one-way top that it has come down through.
fn entered(before: &Aabb, after: &Aabb, around: Surroundings<'_>) -> Option<Obstacle> {
    let inset = DEPTH_PX.max(0.2 * after.size().min_element());
    if around.has_slant_in(&after.grown(inset)) {
        return None;
    }
    let soles = |body: &Aabb| Aabb::new(body.min.with_y(body.max.y - 2.0 * inset), body.max).shrunk(inset);
    let passed = soles(before).union(&soles(after));
    let crossed = || {
        let platform = around.first_overlap(&passed.grown(0.01), Kind::OneWay.into());
        platform.filter(|platform| after.max.y > before.max.y && passed.min.y <= platform.bounds.min.y)
    };
    around.first_overlap(&after.shrunk(inset), Kinds::WALLS).or_else(crossed)
}

/// Those of one kind that follow each other within this distance become one finding.
fn joined(mismatches: impl Iterator<Item = Diagnostic>, gap_px: f32) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for mismatch in mismatches {
        let is_near = |other: &Diagnostic| {
            other.kind == mismatch.kind
                && other.at.zip(mismatch.at).is_some_and(|(a, b)| a.distance(b) <= gap_px)
        };
        let touching =
            findings.iter_mut().find(|known| is_near(&known.diagnostic) || known.repeats.iter().any(is_near));
        match touching {
            Some(known) => known.repeats.push(mismatch),
            None => findings.push(Finding { remedy: mismatch.kind.remedy(""), ..mismatch.into() }),
        }
    }
    findings
}
