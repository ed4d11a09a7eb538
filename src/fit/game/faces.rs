//! Asking the game, by a gentle push, whether it has a wall where the map has one.

use glam::Vec2;

use super::attempt::Attempt;
use crate::diagnostic::{Code, Diagnostic, Result, short_pair};
use crate::geom::Aabb;
use crate::judge::Glitch;
use crate::level::Level;
use crate::physics::{Axis, GlitchKind, Keys, Kinds, Obstacle, Surroundings};
use crate::source::Source;
use crate::source::game::Push;

/// A body that gets this far into a solid has not been stopped by it.
const DEPTH_PX: f32 = 2.5;
const GAP_PX: f32 = 0.75;

/// Pushes the game's body against each free face of this solid, near this point.
fn push_against(game: &Source, obstacle: &Obstacle, near: Vec2, around: Surroundings<'_>) -> Result<Push> {
    let size = around.settings.body_size();
    let solid = obstacle.bounds;
    let near = near.clamp(
        solid.min + (solid.size() / 2.0).min(size / 2.0),
        solid.max - (solid.size() / 2.0).min(size / 2.0),
    );
    let corner = near - size / 2.0;
    // From the side it begins high, since it falls as it pushes.
    let high = corner.y.min(solid.max.y - size.y - GAP_PX);
    let pushes = [
        (corner.with_y(solid.min.y - size.y - GAP_PX), Keys::NONE),
        (Vec2::new(solid.min.x - size.x - GAP_PX, high), Keys::RIGHT),
        (Vec2::new(solid.max.x + GAP_PX, high), Keys::LEFT),
    ];
    let is_one_way = !obstacle.kinds.meets(Kinds::WALLS);
    let mut verdict = Push::Inconclusive;
    for (start, keys) in pushes.into_iter().take(if is_one_way { 1 } else { 3 }) {
        if !around.has_room_for(&Aabb::from_min_size(start, size)) {
            continue;
        }
        let attempt = Attempt::play(game, start, &[(0.3, keys)])?;
        if let Some(entry) = attempt.bodies().position(|body| is_inside(obstacle, &body.bounds(), around)) {
            if goes_on_after(entry, &attempt, direction_of(keys)) {
                verdict = Push::WentIn;
            }
        } else if attempt.frames.len() > 4 && !is_beside_another(obstacle, start, keys, around) {
            return Ok(Push::Stopped);
        }
    }
    Ok(verdict)
}

fn direction_of(push: Keys) -> Vec2 {
    match push {
        Keys::RIGHT => Vec2::X,
        Keys::LEFT => Vec2::NEG_X,
        _ => Vec2::Y,
    }
}

/// Many games let the corners of the box into a slope, so there only the middle counts.
fn is_inside(obstacle: &Obstacle, body: &Aabb, around: Surroundings<'_>) -> bool {
    let core = body.shrunk(DEPTH_PX);
    let middle = Aabb::new(body.center(), body.center()).grown(GAP_PX);
    let mut is_inside = false;
    around.for_each_near(&core, obstacle.kinds, |other, shape| {
        let part = if shape.as_rect().is_some() { &core } else { &middle };
        is_inside |= (other.layer, other.site) == (obstacle.layer, obstacle.site) && shape.overlaps(part);
    });
    is_inside
}

/// A body that nothing stops keeps its pace. One that an enemy has shoved into a wall that is there does not.
fn goes_on_after(entry: usize, attempt: &Attempt, direction: Vec2) -> bool {
    let moves = attempt.moves();
    let stride_in = moves[entry].dot(direction);
    stride_in > 0.0 && moves.get(entry + 1).is_some_and(|next| next.dot(direction) >= stride_in / 2.0)
}

/// Whether a neighbour of the solid could have stopped this push in its stead.
fn is_beside_another(obstacle: &Obstacle, start: Vec2, keys: Keys, around: Surroundings<'_>) -> bool {
    let direction = direction_of(keys);
    let pushed =
        Aabb::from_min_size(start + direction * 2.0 * GAP_PX, around.settings.body_size()).shrunk(0.1);
    let mut has_another = false;
    // Cells of one layer are there or missing together.
    around.for_each_near(&pushed, Kinds::WALLS, |other, shape| {
        has_another |= other.layer != obstacle.layer && shape.overlaps(&pushed)
    });
    has_another
}

fn missing_in_the_game(level: &Level, obstacle: &Obstacle, at: Vec2) -> Diagnostic {
    let message = format!(
        "the body goes straight into {}, so the game has nothing there",
        obstacle.describe(&level.terrain)
    );
    Diagnostic::new(Code::MissingInGame, message).in_file(level.file.path()).at(at)
}

fn missing_in_the_map(level: &Level, axis: Axis, at: Vec2) -> Diagnostic {
    let deed = if axis == Axis::X { "a wall stops the body" } else { "the body stands on a floor" };
    let message = format!("in the game {deed} at {}, where the map has none", short_pair(at.round()));
    Diagnostic::new(Code::MissingInMap, message).in_file(level.file.path()).at(at)
}

/// What looks like a glitch against the map may be right against the game's own walls. If so, says how they differ.
pub(crate) fn mismatch_behind(game: &Source, glitch: &Glitch) -> Result<Option<Diagnostic>> {
    let level = &game.level;
    let settings = game.settings_with(&Default::default());
    let around = game.surroundings(&settings);
    let body = Aabb::from_min_size(glitch.motion.to, glitch.motion.size);
    match (glitch.kind, glitch.axis, glitch.obstacle) {
        (GlitchKind::Embed | GlitchKind::Tunnel, _, Some(obstacle)) => {
            let at = body.center().clamp(obstacle.bounds.min, obstacle.bounds.max);
            let is_missing = push_against(game, &obstacle, at, around)? == Push::WentIn;
            Ok(is_missing.then(|| missing_in_the_game(level, &obstacle, at)))
        }
        (GlitchKind::Snag, Some(Axis::X), _) => {
            // A seam cannot catch a body that is off the floor.
            let direction = glitch.motion.intended.x.signum();
            let start = body.min + Vec2::new(-direction * GAP_PX, -0.6 * body.size().y);
            let attempt = Attempt::play(
                game,
                start,
                &[(0.15, if direction > 0.0 { Keys::RIGHT } else { Keys::LEFT })],
            )?;
            let is_stopped = attempt.bodies().all(|other| (other.position.x - body.min.x) * direction < 0.25);
            let face = body.center() + Vec2::X * direction * body.size().x / 2.0;
            Ok(is_stopped.then(|| missing_in_the_map(level, Axis::X, face)))
        }
        _ => Ok(None),
    }
}
