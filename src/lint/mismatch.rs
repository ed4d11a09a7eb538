//! Where the ground of the running game is not that of its files.

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use crate::diagnostic::{Code, Diagnostic, counted, short, short_pair};
use crate::engine;
use crate::finding::Finding;
use crate::geom::{Aabb, Shape, polygon};
use crate::level::{Level, place_of};
use crate::live::ThingRole;
use crate::map::fact;
use crate::physics::{Kinds, LevelState, PieceSource, Surroundings};

/// Curves are compared as short edges, and an engine merges tiles with slivers between them.
const THINNEST_PX: f64 = 0.5;

type Contour = Vec<[f64; 2]>;

/// Empty unless the level has a game's world.
pub(crate) fn mismatches(level: &Level) -> Vec<Finding> {
    if level.file.is_a_game {
        return Vec::new();
    }
    let Some(underlay) = level.file.underlay.as_ref() else {
        return Vec::new();
    };
    let drawn = &*underlay.drawn;
    // Each side ends its half-planes where it likes.
    let area = level.file.map.bounds();
    let is_an_actor = |(layer, at): (usize, usize)| {
        level.file.map.layers[layer].objects()[at].properties.contains_key(fact::ACTOR)
    };
    let game = ground_of(level, &area, is_an_actor);
    // The files may take for ground what the game moves about.
    let is_free_in_the_game =
        |object| underlay.things_drawn.get(&object).is_some_and(|thing| thing.form.role != ThingRole::Ground);
    let files = ground_of(drawn, &area, is_free_in_the_game);
    let extra = |own: &Vec<Contour>, other: &Vec<Contour>, owner: &Level, code: Code| -> Vec<Finding> {
        let pieces = own.overlay(other, OverlayRule::Difference, FillRule::NonZero);
        let bounds = pieces.iter().filter_map(|piece| bounds_if_thick(piece));
        let findings = bounds.filter_map(|bounds| finding_at(bounds, owner, code));
        findings
            .map(|said| Finding { remedy: code.remedy(""), ..said.in_file(drawn.file.path()).into() })
            .collect()
    };
    [extra(&game, &files, level, Code::MissingInMap), extra(&files, &game, drawn, Code::MissingInGame)]
        .concat()
}

pub(crate) fn comparison_in_words(level: &Level, differences: &[Finding]) -> String {
    match (&level.file.underlay, differences.iter().map(|finding| 1 + finding.repeats.len()).sum()) {
        (None, _) => "The game does not tell its world, so that was not compared with the map.".to_owned(),
        _ if level.file.is_a_game => {
            "No level file of the game lies under its world, so no art is shown.".to_owned()
        }
        (Some(_), 0) => "The game has just the ground that its files show.".to_owned(),
        (Some(_), count) => format!("The game and its files differ in {}.", counted(count, "place")),
    }
}

fn at_the_start(level: &Level) -> Surroundings<'_> {
    let mut around = engine::surroundings(&level.terrain, &level.defaults);
    around.state = &LevelState::WITH_NOTHING_MOVING;
    around
}

/// What stands still and stops the player, each outline in the same sense. `is_left_out` takes a layer and an object.
fn ground_of(level: &Level, area: &Aabb, is_left_out: impl Fn((usize, usize)) -> bool) -> Vec<Contour> {
    let mut contours: Vec<Contour> = Vec::new();
    for (layer, contents) in level.terrain.layers.iter().enumerate() {
        let is_free = |source: PieceSource| match source {
            PieceSource::Object(at) => is_left_out((layer, at)),
            PieceSource::Cell(_) => false,
        };
        let cells = contents.cells.filled().filter(|(_, kinds)| kinds.meets(Kinds::GROUND));
        let pieces = contents.pieces().iter().filter(|piece| {
            let is_still =
                !piece.kinds.meets(Kinds::MOVING) && !piece.material.dynamic && !is_free(piece.source);
            is_still && piece.kinds.meets(Kinds::GROUND) && piece.shape.is_filled()
        });
        let cells = cells.map(|(cell, _)| Shape::Rect(contents.cell_bounds(cell)).outline());
        for mut outline in cells.chain(pieces.map(|piece| piece.shape.outline())) {
            if polygon::signed_area(&outline) < 0.0 {
                outline.reverse();
            }
            contours.push(outline.iter().map(|point| point.as_dvec2().to_array()).collect());
        }
    }
    let frame: Contour = area.corners().iter().map(|corner| corner.as_dvec2().to_array()).collect();
    contours.overlay(&frame, OverlayRule::Intersect, FillRule::NonZero).into_iter().flatten().collect()
}

/// Of an outline with its holes.
fn bounds_if_thick(piece: &[Contour]) -> Option<Aabb> {
    let rings: Vec<Vec<Vec2>> = piece
        .iter()
        .map(|ring| ring.iter().map(|[x, y]| Vec2::new(*x as f32, *y as f32)).collect())
        .collect();
    let area: f64 = rings.iter().map(|ring| polygon::signed_area(ring)).sum();
    let perimeter: f32 = rings.iter().flat_map(|ring| polygon::edges(ring)).map(|(a, b)| a.distance(b)).sum();
    let is_thick = 2.0 * area.abs() / f64::from(perimeter) > THINNEST_PX;
    is_thick.then(|| Aabb::around(rings[0].iter().copied())).flatten()
}

fn finding_at(bounds: Aabb, owner: &Level, code: Code) -> Option<Diagnostic> {
    let mut largest = None;
    at_the_start(owner).for_each_near(&bounds, Kinds::GROUND, |obstacle, _| {
        let shared =
            (obstacle.bounds.max.min(bounds.max) - obstacle.bounds.min.max(bounds.min)).max(Vec2::ZERO);
        let share = shared.element_product() / obstacle.bounds.size().element_product().max(1e-3);
        if largest.is_none_or(|(most, _)| share > most) {
            largest = Some((share, obstacle));
        }
    });
    let (_, obstacle) = largest?;
    let side = if code == Code::MissingInMap {
        "the game has ground that the files do not show"
    } else {
        "the files show ground that the game does not have"
    };
    let [width, height] = bounds.size().round().to_array().map(short);
    let message = format!("{side}, within {width}×{height} px from {}", short_pair(bounds.min.round()));
    let place = place_of(&owner.file.map.layers[obstacle.layer], obstacle.source(&owner.terrain));
    Some(Diagnostic::new(code, message).in_place(place).at(bounds.center()))
}
