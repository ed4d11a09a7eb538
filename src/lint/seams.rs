//! Objects that miss their neighbour by a pixel or two, where the body walks.

use glam::Vec2;

use super::walls::{NEXT_TO_PX, Wall};
use super::{LintInput, tally};
use crate::diagnostic::{Code, Diagnostic, Severity, short};
use crate::finding::Finding;
use crate::geom::{Aabb, Shape};
use crate::physics::{Kind, PieceSource};

/// At 16 px tiles. Anything larger was meant.
const WIDEST_MISS_PX: f32 = 2.0;

pub(super) fn lips_and_cracks(survey: &LintInput<'_>) -> Vec<Finding> {
    let objects = survey.walls().filter(|wall| matches!(wall.source, PieceSource::Object(_)));
    let seams = objects.flat_map(|wall| [-1.0, 1.0].map(|side| seam_beside(survey, &wall, side))).flatten();
    let reach = 2.0 * widest_miss(survey);
    let is_the_same =
        |a: &Diagnostic, b: &Diagnostic| a.at.zip(b.at).is_some_and(|(a, b)| a.distance(b) <= reach);
    tally(seams, is_the_same).into_iter().map(|(seam, _)| seam.into()).collect()
}

fn widest_miss(survey: &LintInput<'_>) -> f32 {
    WIDEST_MISS_PX * survey.level.scale.clamp(0.5, 2.0)
}

/// What is wrong at one top corner. `side` is −1 for the left and 1 for the right.
fn seam_beside(survey: &LintInput<'_>, wall: &Wall, side: f32) -> Option<Diagnostic> {
    let around = survey.around;
    let bounds = wall.bounds;
    let widest = widest_miss(survey) + NEXT_TO_PX;
    let corner = Vec2::new(if side < 0.0 { bounds.min.x } else { bounds.max.x }, bounds.min.y);
    let least = around.glitch_margin(&bounds).max(NEXT_TO_PX);
    let mut best: Option<(f32, f32, Aabb)> = None;
    around.for_each_near(&Aabb::new(corner, corner).grown(widest), Kind::Solid.into(), |other, shape| {
        let (near, far) = if side < 0.0 {
            (other.bounds.max.x, other.bounds.min.x)
        } else {
            (other.bounds.min.x, other.bounds.max.x)
        };
        let crack = ((near - corner.x) * side).max(0.0);
        let lip = (other.bounds.min.y - corner.y).abs();
        let goes_on = (far - corner.x) * side > widest && crack <= widest && lip <= widest;
        if goes_on && matches!(shape, Shape::Rect(_)) && best.is_none_or(|(c, l, _)| crack + lip < c + l) {
            best = Some((crack, lip, other.bounds));
        }
    });
    let (crack, lip, other) = best.filter(|(crack, lip, _)| crack.max(*lip) > least)?;
    let size = around.settings.body_size();
    let standing =
        Aabb::from_min_size(Vec2::new(corner.x - size.x / 2.0, corner.y.min(other.min.y) - size.y), size);
    let in_crack = Vec2::new(corner.x + side * crack / 2.0, corner.y.max(other.min.y) + NEXT_TO_PX);
    let is_lip = lip > least;
    if !around.has_room_for(&standing) || (!is_lip && survey.is_wall(in_crack)) {
        return None;
    }
    let message = if is_lip {
        format!("its top misses its neighbour's by {} px, which leaves a lip that stops a run", short(lip))
    } else {
        format!("it stops {} px short of its neighbour, which leaves a crack in the floor", short(crack))
    };
    // Many engines round such a miss away.
    let miss_px = if is_lip { lip } else { crack };
    let severity = if miss_px < 1.0 { Severity::Note } else { Severity::Warning };
    // Of two objects, the one to blame is the one that is off the grid.
    let cell = survey.level.file.map.cell_size();
    let miss = |rect: &Aabb, x: f32| {
        let at = Vec2::new(x, rect.min.y);
        (at - (at / cell).round() * cell).abs()[usize::from(lip > least)]
    };
    (miss(&bounds, corner.x) >= miss(&other, corner.x + side * crack)).then(|| {
        Diagnostic::new(Code::OffGrid, message)
            .with_severity(severity)
            .in_place(survey.name_of(wall))
            .at(corner)
    })
}
