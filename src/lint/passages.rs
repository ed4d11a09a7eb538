//! Where the body does not fit, or does not land.

use glam::Vec2;

use super::walls::{NEXT_TO_PX, Wall};
use super::{LintInput, tally};
use crate::diagnostic::{Code, Diagnostic, short};
use crate::finding::Finding;
use crate::geom::Aabb;
use crate::physics::{Kinds, PieceSource};
use crate::physics::{LevelState, Surroundings};

/// A gap under this share of the body does not look like a way through.
const LEAST_SHARE: f32 = 0.6;
/// A gap is followed for this many half-bodies each way, to see whether it opens out.
const MOST_STEPS: usize = 64;

/// Looks straight down from a spawn that the map marks. One that the body can steer away from is no pit.
pub(super) fn spawn_over_pit(survey: &LintInput<'_>) -> Vec<Finding> {
    let level = survey.level;
    let around = Surroundings { state: &LevelState::START, ..survey.around };
    let body = level.player(around.settings, None).bounds();
    let has_ground = around.layers().any(|(_, layer)| layer.kinds().meets(Kinds::GROUND));
    if !has_ground || !around.has_room_for(&body) || around.settings.gravity <= 0.0 {
        return Vec::new();
    }
    let Some(place) = level.spawn.place.clone() else {
        return Vec::new();
    };
    let inner = body.shrunk(around.contact_margin(&body));
    let column = |bottom: f32| Aabb::new(inner.min, inner.max.with_y(bottom.max(inner.max.y)));
    let below = Aabb::new(inner.min.with_y(inner.max.y), column(around.terrain.bottom).max);
    let landing = around.ground_within(&below).map(|(top, _)| top);
    let is_on_ladder = around.first_overlap(&below, crate::physics::Kind::Ladder.into()).is_some();
    let message = match landing {
        _ if around.touches_hazard(&column(landing.unwrap_or(around.terrain.bottom))) => {
            "the body starts on a hazard, or falls onto one"
        }
        None if !is_on_ladder && !around.may_have_pieces_in(&below, Kinds::MOVING) => {
            "there is no ground under the spawn, so the body falls out of the level"
        }
        _ => return Vec::new(),
    };
    vec![Diagnostic::new(Code::SpawnOverPit, message).in_place(place).at(body.center()).into()]
}

/// A gap between two solids that is open at both ends, and nearly but not quite takes the body.
pub(super) fn narrow_gaps(survey: &LintInput<'_>) -> Vec<Finding> {
    let size = survey.around.settings.body_size();
    // Between whole cells, nothing is narrower than a cell.
    let may_pinch = |wall: &Wall, axis: usize| {
        let cell_size = survey.level.terrain.layers[wall.layer].cell_size;
        matches!(wall.source, PieceSource::Object(_))
            || cell_size[axis] < size[axis]
            || wall.bounds.size() != cell_size
    };
    let gaps = survey.walls().flat_map(|wall| {
        [0, 1].map(|axis| {
            Some((wall, axis, may_pinch(&wall, axis).then(|| passage_after(survey, &wall, axis))??))
        })
    });
    let is_the_same = |a: &(Wall, usize, Aabb), b: &(Wall, usize, Aabb)| a.1 == b.1 && a.2.overlaps(&b.2);
    let finding = |((wall, axis, gap), _): ((Wall, usize, Aabb), usize)| {
        let word = ["wide", "high"][axis];
        let message = format!(
            "the gap {} it is {} px {word}, and the body needs {}",
            ["to the right of", "under"][axis],
            short(gap.size()[axis]),
            short(size[axis])
        );
        Diagnostic::new(Code::NarrowGap, message).in_place(survey.name_of(&wall)).at(gap.center()).into()
    };
    tally(gaps.flatten(), is_the_same).into_iter().map(finding).collect()
}

/// The passage that runs along this wall's far face, from mouth to mouth.
fn passage_after(survey: &LintInput<'_>, wall: &Wall, axis: usize) -> Option<Aabb> {
    let size = survey.around.settings.body_size();
    let across = 1 - axis;
    let face = wall.bounds.max[axis];
    let strip = |from: f32, to: f32, along: [f32; 2]| {
        let mut min = Vec2::splat(from);
        let mut max = Vec2::splat(to);
        [min[across], max[across]] = along;
        Aabb::new(min, max)
    };
    if survey.is_wall(wall.point_at(axis, face + NEXT_TO_PX)) {
        return None;
    }
    let span = [wall.bounds.min[across] + NEXT_TO_PX, wall.bounds.max[across] - NEXT_TO_PX];
    let opposite = survey
        .around
        .first_overlap(&strip(face + NEXT_TO_PX, face + size[axis] - NEXT_TO_PX, span), Kinds::WALLS)?;
    let other_face = opposite.bounds.min[axis];
    if other_face - face < LEAST_SHARE * size[axis] || opposite.kinds.has(crate::physics::Kind::Slope) {
        return None;
    }
    let middle = span[0].max(opposite.bounds.min[across]).midpoint(span[1].min(opposite.bounds.max[across]));
    let mouth = |sign: f32| {
        for step in 0..MOST_STEPS {
            let at = middle + sign * step as f32 * size[across] / 2.0;
            let along = [at - size[across] / 2.0, at + size[across] / 2.0];
            let is_closed = survey.around.first_overlap(
                &strip(face + NEXT_TO_PX, other_face - NEXT_TO_PX, [at - NEXT_TO_PX, at + NEXT_TO_PX]),
                Kinds::WALLS,
            );
            let has_room = |along: [f32; 2]| {
                let rooms = [
                    strip(face, face + size[axis], along),
                    strip(other_face - size[axis], other_face, along),
                ];
                rooms.iter().any(|room| {
                    survey.around.has_room_for(room) && survey.level.file.map.bounds().overlaps(room)
                })
            };
            // A room that is hardly larger than the body can lie between two steps, right against what closes it.
            if let Some(end) = is_closed {
                let face = if sign > 0.0 { end.bounds.min[across] } else { end.bounds.max[across] };
                let at = face - sign * size[across] / 2.0;
                return has_room([at - size[across] / 2.0, at + size[across] / 2.0]).then_some(at);
            }
            if has_room(along) {
                return Some(at);
            }
        }
        None
    };
    let passage = strip(face, other_face, [mouth(-1.0)?, mouth(1.0)?]);
    (!survey.around.touches_hazard(&passage)).then_some(passage)
}
