//! Ground that an engine's own body cannot run on: a lip between two tiles, and a slope that it hops down.

use glam::Vec2;

use super::{LintInput, and_more, tally};
use crate::diagnostic::{Code, Diagnostic, short, short_pair};
use crate::finding::Finding;
use crate::geom::{Aabb, polygon};
use crate::level::place_of;
use crate::map::{Marking, StatedSetting};
use crate::physics::settings::{BodyShape, key};
use crate::physics::{Kinds, Obstacle, PieceSource};

/// Godot keeps a body this far off the floor, so it rides over less. Over a pixel, a step was drawn on purpose.
const LIP_PX: std::ops::Range<f32> = 0.1..1.0;
/// A shorter slope is over before a hop shows.
const FEWEST_FRAMES_OF_A_SLOPE: f32 = 6.0;

/// An edge that faces up, from left to right.
struct TopEdge {
    layer: usize,
    source: PieceSource,
    ends: [Vec2; 2],
}

fn top_edges<'a>(survey: &'a LintInput<'_>) -> impl Iterator<Item = TopEdge> + 'a {
    let has_physics = survey.level.file.map.marking == Marking::Physics;
    let layers = has_physics.then(|| survey.around.layers()).into_iter().flatten();
    let pieces =
        layers.flat_map(|(layer, contents)| contents.pieces().iter().map(move |piece| (layer, piece)));
    let still = pieces.filter(|(_, piece)| {
        piece.kinds.meets(Kinds::GROUND) && !piece.kinds.meets(Kinds::CHANGING) && !piece.material.dynamic
    });
    still.filter(|(_, piece)| piece.shape.is_filled() && piece.shape.round_radius().is_none()).flat_map(
        |(layer, piece)| {
            let mut outline = piece.shape.outline();
            if polygon::signed_area(&outline) < 0.0 {
                outline.reverse();
            }
            let tops: Vec<_> = polygon::edges(&outline).filter(|(a, b)| a.x < b.x).collect();
            tops.into_iter().map(move |(a, b)| TopEdge { layer, source: piece.source, ends: [a, b] })
        },
    )
}

impl LintInput<'_> {
    fn has_room_above(&self, feet: Vec2, clearance_px: f32) -> bool {
        let size = self.around.settings.body_size();
        self.around
            .has_room_for(&Aabb::from_min_size(feet - Vec2::new(size.x / 2.0, size.y + clearance_px), size))
    }

    /// The highest ground within a pixel of this point.
    fn ground_beside(&self, point: Vec2) -> Option<(f32, Obstacle)> {
        let column = Aabb::new(point, point)
            .grown(0.01)
            .union(&Aabb::new(point - Vec2::Y * 1.5, point + Vec2::Y * 1.5));
        self.around.ground_within(&column)
    }
}

pub(super) fn lips_between_tiles(survey: &LintInput<'_>) -> Vec<Finding> {
    let is_a_box = survey.around.settings.body_shape != BodyShape::Capsule
        && survey.level.diagnostics.iter().all(|said| said.kind != Code::RoughPlayer);
    let level_tops = top_edges(survey).filter(|edge| {
        is_a_box
            && matches!(edge.source, PieceSource::Cell(_))
            && (edge.ends[0].y - edge.ends[1].y).abs() < 1.0
    });
    let lips = level_tops.flat_map(|edge| {
        [(edge.ends[0], -1.0), (edge.ends[1], 1.0)].map(|(corner, side)| {
            let (top, other) = survey.ground_beside(corner + Vec2::X * side * 0.25)?;
            let is_level = survey
                .ground_beside(corner + Vec2::X * side * 2.25)
                .is_some_and(|(farther, _)| (farther - top).abs() < 0.2);
            let lip_px = ((top - corner.y).abs() * 100.0).round() / 100.0;
            (is_level && LIP_PX.contains(&lip_px) && survey.has_room_above(corner, 1.5)).then_some((
                edge.layer,
                edge.source,
                other,
                corner,
                lip_px,
            ))
        })
    });
    let finding = |((layer, source, other, corner, lip_px), count): (
        (usize, PieceSource, Obstacle, Vec2, f32),
        usize,
    )| {
        let layers = &survey.level.file.map.layers;
        let neighbour = place_of(&layers[other.layer], other.source(&survey.level.terrain));
        let message = format!(
            "its polygon's top misses that of {neighbour} by {} px at {}, and a box that runs into such a lip stops dead; level the two{}",
            short(lip_px),
            short_pair(corner.round()),
            and_more(count)
        );
        Diagnostic::new(Code::TileLip, message).in_place(place_of(&layers[layer], source)).at(corner).into()
    };
    tally(lips.flatten(), |a, b| a.4 == b.4).into_iter().map(finding).collect()
}

pub(super) fn slopes_that_outrun_the_snap(survey: &LintInput<'_>) -> Vec<Finding> {
    let settings = survey.around.settings;
    let stated = &survey.level.file.map.stated_settings;
    let citation_of =
        |key| stated.iter().rfind(|own: &&StatedSetting| own.key == key).map(|own| &own.citation);
    // A script may snap it in a way of its own, or slow it on slopes.
    let is_read = survey
        .level
        .diagnostics
        .iter()
        .all(|said| said.kind != Code::UnreadMovement && said.kind != Code::RoughPlayer);
    if !is_read {
        return Vec::new();
    }
    let Some(speed) = citation_of(key::run_speed) else { return Vec::new() };
    let stride_px = settings.run_speed * settings.frame_time();
    let drop_of = |edge: &TopEdge| {
        let along = (edge.ends[1] - edge.ends[0]).abs();
        let slope = along.y / along.x;
        let is_walked = slope.atan().to_degrees() <= settings.floor_max_angle + 0.5
            && along.x >= FEWEST_FRAMES_OF_A_SLOPE * stride_px;
        let middle = edge.ends[0].midpoint(edge.ends[1]);
        (is_walked && survey.has_room_above(middle, settings.body_width * slope + 1.0))
            .then_some(stride_px * slope)
    };
    let drops = top_edges(survey).filter_map(|edge| Some((drop_of(&edge)?, edge)));
    let Some((drop_px, edge)) = drops
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|(drop_px, _)| *drop_px > settings.floor_snap_length + 0.25)
    else {
        return Vec::new();
    };
    let message = format!(
        "at {} px/s ({speed}) this slope drops {} px a frame, which is more than the player's `floor_snap_length` of {}, so it hops down and `is_on_floor()` is false; set `floor_snap_length` to {}",
        short(settings.run_speed),
        short((drop_px * 10.0).round() / 10.0),
        short(settings.floor_snap_length),
        short((2.0 * drop_px).ceil())
    );
    let place = place_of(&survey.level.file.map.layers[edge.layer], edge.source);
    vec![
        Diagnostic::new(Code::ShortSnap, message)
            .in_place(place)
            .at(edge.ends[0].midpoint(edge.ends[1]))
            .into(),
    ]
}
