//! A `Curve2D`, as straight stretches.

use glam::Vec2;

use super::record::GodotRecord;
use crate::diagnostic::Result;

const STRETCHES_IN_A_BEND: usize = 24;

pub(super) struct Curve {
    /// Each point, after its distance along the curve. There are at least two.
    points: Vec<(f32, Vec2)>,
}

impl Curve {
    /// `None` if it has no length.
    pub(super) fn of(resource: &GodotRecord) -> Result<Option<Self>> {
        let Some(stored) = resource.get("_data").and_then(|data| data.entry("points")) else {
            return Ok(None);
        };
        let written = stored.points()?;
        // Each point follows its two handles, which are measured from it.
        let triples: &[[Vec2; 3]] = written.as_chunks().0;
        let mut points: Vec<(f32, Vec2)> =
            triples.first().map(|[.., first]| (0.0, *first)).into_iter().collect();
        for [[_, leaving, from], [arriving, _, to]] in triples.array_windows() {
            let stretches =
                if *leaving == Vec2::ZERO && *arriving == Vec2::ZERO { 1 } else { STRETCHES_IN_A_BEND };
            for stretch in 1..=stretches {
                let point =
                    bezier([*from, from + leaving, to + arriving, *to], stretch as f32 / stretches as f32);
                let (distance, last) = points[points.len() - 1];
                points.push((distance + last.distance(point), point));
            }
        }
        Ok(points.last().is_some_and(|(length, _)| *length > 0.0).then_some(Self { points }))
    }

    pub(super) fn length(&self) -> f32 {
        self.points[self.points.len() - 1].0
    }

    pub(super) fn is_closed(&self) -> bool {
        self.point_at(0.0).distance(self.point_at(self.length())) < 1.0
    }

    /// Whether something that turns to face along it ever turns.
    pub(super) fn only_runs_right(&self) -> bool {
        self.points.array_windows().all(|[(_, a), (_, b)]| (b.y - a.y).abs() <= (b.x - a.x) * 0.01)
    }

    pub(super) fn distances(&self) -> impl Iterator<Item = f32> {
        self.points.iter().map(|(distance, _)| *distance)
    }

    /// It stops at either end.
    pub(super) fn point_at(&self, distance: f32) -> Vec2 {
        let next = self.points.partition_point(|(own, _)| *own <= distance).clamp(1, self.points.len() - 1);
        let (from_distance, from) = self.points[next - 1];
        let (to_distance, to) = self.points[next];
        from.lerp(to, ((distance - from_distance) / (to_distance - from_distance).max(1e-6)).clamp(0.0, 1.0))
    }
}

fn bezier([a, b, c, d]: [Vec2; 4], share: f32) -> Vec2 {
    let [first, second, third] = [(a, b), (b, c), (c, d)].map(|(from, to)| from.lerp(to, share));
    first.lerp(second, share).lerp(second.lerp(third, share), share)
}
