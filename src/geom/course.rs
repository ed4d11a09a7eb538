//! Where something that moves is at each time.

use glam::Vec2;

use super::Aabb;

/// Straight stretches between waypoints. Two waypoints at one time are a leap, which carries nothing along.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Course {
    /// In order of time, the first at 0. There is at least one.
    waypoints: Vec<Waypoint>,
    /// Otherwise it stays at its last waypoint.
    pub repeats: bool,
    /// How far into the course it is at time 0. Below 0, it waits for that long.
    pub head_start_s: f64,
    leaps_s: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Waypoint {
    pub time_s: f64,
    /// From where the thing is drawn.
    pub offset: Vec2,
}

impl Course {
    /// `None` if it takes no time, or holds a number that is not finite.
    pub(crate) fn new(waypoints: Vec<Waypoint>, repeats: bool) -> Option<Self> {
        let first = *waypoints.first()?;
        let last = *waypoints.last()?;
        let is_finite = waypoints.iter().all(|point| point.time_s.is_finite() && point.offset.is_finite());
        if !is_finite || last.time_s < 1e-3 {
            return None;
        }
        let leaps = waypoints.array_windows().filter(|[a, b]| a.time_s == b.time_s && a.offset != b.offset);
        let mut leaps_s: Vec<f64> = leaps.map(|[a, _]| a.time_s).collect();
        if repeats && first.offset.distance(last.offset) > 0.01 {
            leaps_s.push(last.time_s);
        }
        Some(Self { waypoints, repeats, head_start_s: 0.0, leaps_s })
    }

    /// Along these offsets and back, for ever.
    pub(crate) fn there_and_back(offsets: &[Vec2], speed_px_s: f64) -> Option<Self> {
        let way_back = offsets.iter().rev().skip(1);
        Self::at_a_steady_speed(offsets.iter().chain(way_back), speed_px_s)
    }

    /// Round these offsets, for ever.
    pub(crate) fn round(offsets: &[Vec2], speed_px_s: f64) -> Option<Self> {
        Self::at_a_steady_speed(offsets.iter().chain(offsets.first()), speed_px_s)
    }

    fn at_a_steady_speed<'a>(offsets: impl Iterator<Item = &'a Vec2>, speed_px_s: f64) -> Option<Self> {
        let mut waypoints: Vec<Waypoint> = Vec::new();
        let mut length_px = 0.0;
        for &offset in offsets {
            if let Some(last) = waypoints.last() {
                length_px += last.offset.as_dvec2().distance(offset.as_dvec2());
            }
            waypoints.push(Waypoint { time_s: length_px / speed_px_s, offset });
        }
        Self::new(waypoints, true)
    }

    /// The same course, taken faster or slower. `None` at a speed of 0.
    pub(crate) fn at_mean_speed(self, speed_px_s: f64) -> Option<Self> {
        let stretch = f64::from(self.length_px()) / self.duration_s() / speed_px_s;
        let waypoints =
            self.waypoints.iter().map(|point| Waypoint { time_s: point.time_s * stretch, ..*point });
        Some(Self {
            head_start_s: self.head_start_s * stretch,
            ..Self::new(waypoints.collect(), self.repeats)?
        })
    }

    pub(crate) fn shift(&mut self, by: Vec2) {
        for point in &mut self.waypoints {
            point.offset += by;
        }
    }

    pub(crate) fn duration_s(&self) -> f64 {
        self.waypoints[self.waypoints.len() - 1].time_s
    }

    /// How far into the course it is, from 0 to its duration.
    #[inline]
    pub(crate) fn phase_s(&self, time_s: f64) -> f64 {
        let duration_s = self.duration_s();
        let elapsed_s = (time_s + self.head_start_s).max(0.0);
        let laps = if self.repeats { (elapsed_s / duration_s) as u64 } else { 0 };
        (elapsed_s - laps as f64 * duration_s).clamp(0.0, duration_s)
    }

    pub(crate) fn offset_at(&self, time_s: f64) -> Vec2 {
        self.offset_at_phase(self.phase_s(time_s))
    }

    pub(crate) fn offset_at_phase(&self, phase_s: f64) -> Vec2 {
        let passed = self.waypoints.partition_point(|point| point.time_s <= phase_s);
        let before = self.waypoints[passed.max(1) - 1];
        let Some(after) = self.waypoints.get(passed) else { return before.offset };
        let share = (phase_s - before.time_s) / (after.time_s - before.time_s);
        let start = before.offset.as_dvec2();
        (start + (after.offset.as_dvec2() - start) * share).as_vec2()
    }

    pub(crate) fn leaps_between(&self, from_s: f64, to_s: f64) -> bool {
        if self.leaps_s.is_empty() {
            return false;
        }
        let from_phase_s = self.phase_s(from_s);
        let to_phase_s = self.phase_s(to_s);
        let is_passed = |leap_s: &f64| {
            if from_phase_s <= to_phase_s {
                from_phase_s < *leap_s && *leap_s <= to_phase_s
            } else {
                from_phase_s < *leap_s || *leap_s <= to_phase_s
            }
        };
        self.leaps_s.iter().any(is_passed)
    }

    pub(crate) fn offsets(&self) -> impl Iterator<Item = Vec2> {
        self.waypoints.iter().map(|point| point.offset)
    }

    /// Leaps aside.
    pub(crate) fn top_speed_px_s(&self) -> f64 {
        let stretches = self.waypoints.array_windows().filter(|[a, b]| b.time_s > a.time_s);
        stretches
            .map(|[a, b]| f64::from(a.offset.distance(b.offset)) / (b.time_s - a.time_s))
            .fold(0.0, f64::max)
    }

    pub(crate) fn has_leaps(&self) -> bool {
        !self.leaps_s.is_empty()
    }

    pub(crate) fn length_px(&self) -> f32 {
        self.waypoints.array_windows().map(|[a, b]| a.offset.distance(b.offset)).sum()
    }

    /// All that a box covers as it goes along the course.
    pub(crate) fn sweep_of(&self, bounds: &Aabb) -> Aabb {
        let offsets = Aabb::around(self.offsets()).unwrap_or_default();
        Aabb::new(bounds.min + offsets.min, bounds.max + offsets.max)
    }

    /// The same course, begun where it first comes nearest to this offset, and measured from there.
    pub(crate) fn begun_near(mut self, offset: Vec2) -> Self {
        let mut nearest = (f32::INFINITY, 0.0);
        for [a, b] in self.waypoints.array_windows() {
            let along = b.offset - a.offset;
            let share = ((offset - a.offset).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
            let distance = offset.distance(a.offset + along * share);
            if distance < nearest.0 - 1e-3 {
                nearest = (distance, a.time_s + (b.time_s - a.time_s) * f64::from(share));
            }
        }
        self.head_start_s = nearest.1;
        let origin = self.offset_at(0.0);
        for point in &mut self.waypoints {
            point.offset -= origin;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn it_goes_there_and_back_for_ever() {
        let course = Course::there_and_back(&[Vec2::ZERO, vec2(30.0, 40.0)], 25.0).unwrap();
        let offsets = [0.0, 1.0, 2.0, 3.0, 4.0, 401.0].map(|time_s| course.offset_at(time_s).x);
        assert_eq!(offsets, [0.0, 15.0, 30.0, 15.0, 0.0, 15.0]);
        assert!(!course.leaps_between(3.9, 4.1));
    }

    #[test]
    fn a_loop_that_ends_elsewhere_leaps_back() {
        let point = |time_s, x| Waypoint { time_s, offset: vec2(x, 0.0) };
        let course = Course::new(vec![point(0.0, 0.0), point(2.0, 50.0)], true).unwrap();
        assert!(course.leaps_between(1.99, 2.01));
        assert!(!course.leaps_between(1.0, 1.5));
    }

    #[test]
    fn a_course_that_goes_nowhere_is_none() {
        assert_eq!(Course::there_and_back(&[Vec2::ZERO, Vec2::ZERO], 25.0), None);
        assert_eq!(Course::there_and_back(&[Vec2::ZERO, Vec2::X], 0.0), None);
    }
}
