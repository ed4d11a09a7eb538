//! Python Arcade's platforms. Each moves by `change_x` or `change_y` every frame, and turns at its boundaries.
//! Those numbers are in the game's pixels, with y up, and the game draws the map at a scale that only its code knows.

use glam::Vec2;

use super::givens::Givens;
use crate::diagnostic::short;
use crate::geom::{Aabb, Course};
use crate::level::rules::Subject;
use crate::map::{Map, Travel};

const FRAMES_A_SECOND: f32 = 60.0;
/// The likeliest first.
const SCALES: [f32; 9] = [1.0, 0.5, 2.0, 0.25, 0.4, 0.75, 3.0, 4.0, 0.125];

/// One axis of a patrol, with y up.
struct Patrol {
    direction: Vec2,
    change: f32,
    boundaries: Option<[f32; 2]>,
    /// The thing's own two edges, in the map's pixels.
    edges: [f32; 2],
}

impl Patrol {
    fn all_of(givens: &Givens<'_>) -> Vec<Self> {
        let [across, up] =
            ["change_x", "change_y"].map(|name| givens.number(name).filter(|change| *change != 0.0));
        let Some(Aabb { min, max }) = across.or(up).and_then(|_| givens.bounds()) else { return Vec::new() };
        let room = givens.subject.map.bounds_around(givens.layer);
        let boundaries = |[low, high]: [&str; 2]| Some([givens.number(low)?, givens.number(high)?]);
        let across = across.map(|change| Self {
            direction: Vec2::X,
            change,
            boundaries: boundaries(["boundary_left", "boundary_right"]),
            edges: [min.x - room.min.x, max.x - room.min.x],
        });
        let up = up.map(|change| Self {
            direction: Vec2::NEG_Y,
            change,
            boundaries: boundaries(["boundary_bottom", "boundary_top"]),
            edges: [room.max.y - max.y, room.max.y - min.y],
        });
        across.into_iter().chain(up).collect()
    }

    /// How far it can go back and on from where it is drawn, if that is between its boundaries.
    fn room_at(&self, scale: f32) -> Option<[f32; 2]> {
        let [low, high] = self.boundaries?;
        let room = [self.edges[0] - low / scale, high / scale - self.edges[1]];
        room.iter().all(|px| *px > -1.0).then(|| room.map(|px| px.max(0.0)))
    }
}

/// The likeliest at which the most things begin between their boundaries.
pub(super) fn scale_of(map: &Map) -> f32 {
    let objects = map.layers.iter().flat_map(|layer| {
        layer.objects().iter().map(move |object| Givens::new(Subject::object(map, layer, object), layer, &[]))
    });
    let patrols: Vec<Patrol> = objects.flat_map(|givens| Patrol::all_of(&givens)).collect();
    let misfits = |scale: &f32| patrols.iter().filter(|patrol| patrol.room_at(*scale).is_none()).count();
    SCALES.into_iter().min_by_key(misfits).unwrap_or(1.0)
}

pub(super) fn travel_of(givens: &Givens<'_>, scale: f32) -> Option<Travel> {
    let unread = |cause: &str| Some(Travel::Unread(cause.to_owned()));
    let patrols = Patrol::all_of(givens);
    let patrol = match &patrols[..] {
        [] => return None,
        [patrol] if patrol.boundaries.is_none() => return unread("it has no pair of boundaries to turn at"),
        [patrol] => patrol,
        _ => return unread("it has both `change_x` and `change_y`"),
    };
    let Some([back, on]) = patrol.room_at(scale) else { return unread("it is drawn outside its boundaries") };
    let turns = if patrol.change > 0.0 { [0.0, on, -back] } else { [0.0, -back, on] };
    let speed_px_s = patrol.change.abs() * FRAMES_A_SECOND / scale;
    let Some(course) = Course::round(&turns.map(|px| patrol.direction * px), speed_px_s.into()) else {
        return unread("its boundaries leave it no room");
    };
    let assumed = format!(
        "its boundaries fit a game that draws the map at ×{}, so it is taken to move at {} px/s of the map",
        short(scale),
        short(speed_px_s)
    );
    Some(Travel::Guessed(course, assumed))
}
