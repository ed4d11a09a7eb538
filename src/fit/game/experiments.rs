//! The experiments that show how a game moves, and what each shows by itself.

use super::arc::WholeArc;
use glam::Vec2;

use super::attempt::{Attempt, KeyPlan};
use super::chart::{Floor, GroundChart, Shaft};
use crate::diagnostic::{Diagnostic, Result};
use crate::geom::{Aabb, Bracket};
use crate::physics::{Keys, Kinds, Surroundings};
use crate::source::Source;
use crate::task::Progress;

/// Each experiment on the ground begins with this long to come to rest.
const SETTLING_S: f32 = 0.25;
const FRAMES_AT_A_TOP_SPEED: usize = 4;
const MOST_AIR_JUMPS_TRIED: usize = 3;
const LONGEST_FORGIVENESS_S: f32 = 0.3;
/// A floor that is longer than this many cells is no better, and nor is a ceiling that is higher.
const AMPLE_CELLS: Vec2 = Vec2::new(12.0, 7.0);

const NOTHING: Keys = Keys::NONE;

/// What the experiments showed directly, whatever the engine.
#[derive(Default)]
pub(super) struct Observations {
    /// Each with how many of its first frames were spent coming to rest. The most telling come first.
    pub attempts: Vec<(Attempt, usize)>,
    pub top_speed: f32,
    /// Otherwise the body was still gathering speed when its run ended.
    pub has_held_its_top_speed: bool,
    pub jump_height_px: f32,
    pub arc: Option<WholeArc>,
    pub air_jumps: usize,
    pub coyote_s: f32,
    /// The fall or the search ended while a jump still worked.
    pub may_have_more_coyote_time: bool,
    /// A speed and a time.
    pub dash: Option<(f32, f32)>,
    pub crash: Option<Diagnostic>,
}

struct Laboratory<'a> {
    game: &'a Source,
    around: Surroundings<'a>,
    progress: &'a Progress,
    dt: f32,
    found: Observations,
}

pub(super) fn observe(game: &Source, around: Surroundings<'_>, progress: &Progress) -> Result<Observations> {
    let level = &game.level;
    let chart = GroundChart::of(level, around);
    let spawn = game.spawn(around.settings);
    let mut floors: Vec<&Floor> = chart.floors.iter().collect();
    let cell = level.file.map.cell_size();
    let room = |floor: &Floor| {
        let extent = Vec2::new(floor.length_px(), highest_middle(floor).depth_px) / cell;
        (extent / AMPLE_CELLS).min(Vec2::ONE).element_product()
    };
    // The top of a level's outer wall is roomy too, but the player never goes there.
    let distance = |floor: &Floor| highest_middle(floor).foot().distance(spawn);
    let worth = |floor: &Floor| room(floor) / (1.0 + distance(floor) / (30.0 * cell.x));
    floors.sort_by(|a, b| worth(b).total_cmp(&worth(a)));

    let mut lab = Laboratory {
        game,
        around,
        progress,
        dt: around.settings.frame_time(),
        found: Observations::default(),
    };
    // A game that begins with a countdown is waited for only where the body is put somewhere.
    let mut middle = spawn + Vec2::NEG_Y * 0.25;
    for floor in floors.iter().take(5) {
        if lab.is_undisturbed(highest_middle(floor).foot())? {
            middle = highest_middle(floor).foot();
            break;
        }
    }
    lab.run_and_stop(middle)?;
    lab.jump(middle)?;
    lab.jump_in_the_air(middle)?;
    lab.step_off_a_ledge(&floors)?;
    lab.meet_a_wall(&floors)?;
    lab.fall(&chart.shafts)?;
    lab.wander(spawn)?;
    lab.dash(middle)?;
    Ok(lab.found)
}

/// The shaft with the most headroom in the middle half of a floor.
fn highest_middle(floor: &Floor) -> &Shaft {
    let count = floor.shafts.len();
    let rank = |at: &usize| (floor.shafts[*at].depth_px as i64, std::cmp::Reverse(at.abs_diff(count / 2)));
    &floor.shafts[(count / 4..count - count / 4).max_by_key(rank).unwrap_or(0)]
}

/// Whether the body began to rise, or rose faster, in the frames of a press that starts at this one.
fn takes_off(moves: &[Vec2], frame: usize) -> bool {
    let before = frame.checked_sub(1).and_then(|last| moves.get(last)).map_or(0.0, |moved| moved.y);
    moves.iter().skip(frame).take(3).any(|moved| moved.y < before.min(0.0) - 1.01)
}

impl Laboratory<'_> {
    fn frames_in(&self, seconds: f32) -> usize {
        (seconds / self.dt).round().max(1.0) as usize
    }

    /// From rest on the ground. Gives the moves after it has settled.
    fn attempt(&mut self, start: Vec2, plan: KeyPlan<'_>, is_kept: bool) -> Result<Vec<Vec2>> {
        self.progress.advance(1)?;
        let mut attempt = Attempt::play(self.game, start, &[&[(SETTLING_S, NOTHING)], plan].concat())?;
        let settling = self.frames_in(SETTLING_S);
        let moves = attempt.moves().into_iter().skip(settling).collect();
        self.found.crash = self.found.crash.take().or(attempt.crash.take());
        self.found.attempts.extend(is_kept.then_some((attempt, settling)));
        Ok(moves)
    }

    /// Whether the game has this floor too, with no enemy on its way.
    fn is_undisturbed(&mut self, start: Vec2) -> Result<bool> {
        let moves = self.attempt(start, &[(1.5, NOTHING)], false)?;
        Ok(moves.len() == self.frames_in(1.5) && moves.iter().sum::<Vec2>().length() < 1.5)
    }

    fn run_and_stop(&mut self, start: Vec2) -> Result<()> {
        for [there, back] in [[Keys::RIGHT, Keys::LEFT], [Keys::LEFT, Keys::RIGHT]] {
            let moves =
                self.attempt(start, &[(0.6, there), (0.5, NOTHING), (0.4, back), (0.3, there)], true)?;
            let top_speed = moves.iter().map(|moved| moved.x.abs() / self.dt).fold(0.0, f32::max);
            let is_at_the_top = |moved: &&Vec2| moved.x.abs() / self.dt > top_speed * 0.998;
            let is_held = moves.iter().filter(is_at_the_top).count() >= FRAMES_AT_A_TOP_SPEED;
            if top_speed > self.found.top_speed * 1.002 {
                self.found.has_held_its_top_speed = is_held;
            }
            self.found.top_speed = self.found.top_speed.max(top_speed);
        }
        Ok(())
    }

    fn jump(&mut self, start: Vec2) -> Result<()> {
        let held = self.attempt(start, &[(1.3, Keys::JUMP), (0.2, NOTHING)], true)?;
        let heights = held.iter().scan(0.0, |height, moved| {
            *height -= moved.y;
            Some(*height)
        });
        self.found.arc = WholeArc::of(&held, self.dt);
        self.found.jump_height_px = heights.fold(0.0, f32::max);
        self.attempt(start, &[(0.05, Keys::JUMP), (0.9, NOTHING)], true)?;
        let steered =
            [(0.2, Keys::RIGHT), (0.25, Keys::RIGHT | Keys::JUMP), (0.15, Keys::JUMP), (0.5, Keys::LEFT)];
        self.attempt(start, &steered, true)?;

        let Some(top) = held.iter().position(|moved| moved.y > 0.0) else { return Ok(()) };
        let flight_s = (top + held[top..].iter().take_while(|moved| moved.y > 0.0).count()) as f32 * self.dt;
        for early_s in [0.04, 0.09, 0.14] {
            let rise_s = top as f32 * self.dt;
            let plan =
                [(rise_s, Keys::JUMP), (flight_s - rise_s - early_s, NOTHING), (early_s + 0.1, Keys::JUMP)];
            self.attempt(start, &plan, true)?;
        }
        Ok(())
    }

    fn jump_in_the_air(&mut self, start: Vec2) -> Result<()> {
        let press = [(0.18, Keys::JUMP), (0.07, NOTHING)];
        let moves = self.attempt(start, &press.repeat(MOST_AIR_JUMPS_TRIED + 1), true)?;
        let period = self.frames_in(press[0].0) + self.frames_in(press[1].0);
        let is_airborne = |frame: usize| moves.iter().take(frame).map(|moved| moved.y).sum::<f32>() < -2.0;
        let works = |press: &usize| is_airborne(press * period) && takes_off(&moves, press * period);
        self.found.air_jumps = (1..=MOST_AIR_JUMPS_TRIED).take_while(works).count();
        Ok(())
    }

    /// Each end of a floor, with the key that leads off it, and the place just beyond it.
    fn ends_of(&self, floors: &[&Floor]) -> Vec<(Vec2, Keys, Aabb)> {
        let size = self.around.settings.body_size();
        let step_px = self.game.level.file.map.cell_size().x.max(size.x);
        let end = |floor: &Floor, side: usize, key: Keys, sign: f32| {
            let last = floor.ends()[side];
            let run_up = last - Vec2::X * sign * floor.length_px().min(2.0 * step_px);
            (run_up, key, Aabb::from_min_size(last + Vec2::X * sign * step_px, size))
        };
        floors
            .iter()
            .flat_map(|floor| [end(floor, 1, Keys::RIGHT, 1.0), end(floor, 0, Keys::LEFT, -1.0)])
            .collect()
    }

    fn step_off_a_ledge(&mut self, floors: &[&Floor]) -> Result<()> {
        let has_a_drop = |beyond: &Aabb| {
            let fall = beyond.union(&beyond.translated(Vec2::new(0.0, 3.0 * beyond.size().y)));
            self.around.first_overlap(&fall, Kinds::COLLIDERS).is_none()
        };
        let Some((start, key, _)) = self.ends_of(floors).into_iter().find(|(.., beyond)| has_a_drop(beyond))
        else {
            return Ok(());
        };
        let moves = self.attempt(start, &[(1.2, key)], true)?;
        let falling = moves.array_windows().position(|[a, b, c]| a.y >= 0.0 && b.y > 0.0 && c.y > b.y);
        if self.found.air_jumps != 0 {
            return Ok(());
        }
        let Some(last_on_the_ground) = falling else { return Ok(()) };

        // The latest press that still jumps, in frames after the first of the fall.
        let presses = Bracket { works_at: 0, fails_at: self.frames_in(LONGEST_FORGIVENESS_S) as u32 };
        let mut was_refused = false;
        let works_at = presses.bisect(|late| {
            let run = last_on_the_ground + 1 + late as usize;
            let moves = self.attempt(start, &[(run as f32 * self.dt, key), (0.1, key | Keys::JUMP)], true)?;
            let is_falling = moves.get(run - 1).is_some_and(|moved| moved.y > 0.0);
            let jumps = is_falling && takes_off(&moves, run);
            was_refused |= is_falling && !jumps;
            Ok::<_, Diagnostic>(jumps)
        })?;
        // A frame or two is only the order in which the game does things.
        self.found.coyote_s = if works_at > 2 { (works_at as f32 + 1.5) * self.dt } else { 0.0 };
        self.found.may_have_more_coyote_time = self.found.coyote_s > 0.0 && !was_refused;
        Ok(())
    }

    fn meet_a_wall(&mut self, floors: &[&Floor]) -> Result<()> {
        let is_walled = |beyond: &Aabb| self.around.first_overlap(beyond, Kinds::WALLS).is_some();
        let Some((start, key, _)) = self.ends_of(floors).into_iter().find(|(.., beyond)| is_walled(beyond))
        else {
            return Ok(());
        };
        self.attempt(start, &[(0.7, key), (0.4, key | Keys::JUMP), (0.6, key)], true).map(drop)
    }

    fn fall(&mut self, shafts: &[Shaft]) -> Result<()> {
        let ample_px = 25.0 * self.game.level.file.map.cell_size().y;
        let floored = shafts.iter().filter(|shaft| shaft.has_a_plain_floor);
        let Some(deepest) = floored.max_by(|a, b| a.depth_px.total_cmp(&b.depth_px)) else { return Ok(()) };
        let start = deepest.foot() - Vec2::Y * deepest.depth_px.min(ample_px) * 0.95;
        let mut attempt = Attempt::play(self.game, start, &[(1.1, NOTHING)])?;
        // Godot's `get_gravity` gives nothing in a body's first frame.
        if attempt.bodies().next().is_some_and(|body| body.position == start && body.velocity == Vec2::ZERO) {
            attempt.frames.remove(0);
        }
        self.found.attempts.push((attempt, 0));
        Ok(())
    }

    /// Corners and ceilings are where engines differ.
    fn wander(&mut self, spawn: Vec2) -> Result<()> {
        for key in [Keys::RIGHT, Keys::LEFT] {
            let bounds =
                [(0.4, key), (0.3, key | Keys::JUMP), (0.55, key), (0.1, key | Keys::JUMP), (0.45, key)];
            self.attempt(spawn, &bounds.repeat(2), true)?;
        }
        Ok(())
    }

    fn dash(&mut self, start: Vec2) -> Result<()> {
        let moves = self.attempt(start, &[(0.05, Keys::RIGHT), (0.5, Keys::RIGHT | Keys::DASH)], false)?;
        let speeds = moves
            .iter()
            .map(|moved| moved.x / self.dt)
            .filter(|speed| *speed > 1.3 * self.found.top_speed + 1.0);
        let speeds: Vec<f32> = speeds.collect();
        let fastest = speeds.iter().copied().reduce(f32::max);
        self.found.dash =
            fastest.map(|speed| (speed.round(), speeds.len() as f32 / self.around.settings.rate));
        Ok(())
    }
}
