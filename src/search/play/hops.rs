//! The moves that might lead from one floor to another, and how hard each looks.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2};
use smallvec::SmallVec;

use super::floors::{FloorMap, FloorRun};
use super::landmarks::Landmark;
use crate::geom::Aabb;

/// In jumps. Beyond 1, it takes a move that a plain jump is not, such as a wall jump.
const GRADES: [f32; 5] = [0.75, 1.05, 1.5, 2.3, 7.0];
const WIDEST: f32 = 2.3;
const DEEPEST_DROP: f32 = 12.0;
const MOST_HOPS_FROM_A_POINT: usize = 20;
const ARC_SAMPLES: usize = 10;

/// A plain, full jump at a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gait {
    pub jump_px: f32,
    /// Up, and down to the same height.
    pub air_s: f32,
    pub run_px_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum HopKind {
    /// On a lift, a ride.
    Walk,
    /// Its grade, and whether its height is what makes it hard.
    Leap(usize, bool),
    DropThrough,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HopEnd {
    Point(usize),
    Landmark(usize),
}

#[derive(Clone)]
pub(super) struct Hop {
    pub from: usize,
    pub to: HopEnd,
    /// Where the feet are to get to.
    pub aim: Vec2,
    pub kind: HopKind,
    /// The column in which it goes up or down past its own floor or the other.
    pub via_x: Option<f32>,
    pub rise_px: f32,
    /// Its width, in jumps.
    pub stretch: f32,
    pub seconds: f32,
    /// The landmarks on its way.
    pub crossed: SmallVec<[usize; 2]>,
    pub crosses_a_hazard: bool,
    /// It stays the same when the map is made again.
    pub key: [IVec2; 2],
}

pub(super) struct HopMap {
    pub map: Arc<FloorMap>,
    pub gait: Gait,
    landmarks: Arc<[Landmark]>,
    /// From each point. Only those that a plan comes to are worked out.
    hops: Vec<OnceLock<Vec<Hop>>>,
}

impl Gait {
    pub(super) fn length_px(self) -> f32 {
        self.run_px_s * self.air_s
    }

    /// Of a jump that lands so much higher than it began.
    pub(super) fn flight_s(self, higher_px: f32) -> f32 {
        self.air_s / 2.0 * (1.0 + (1.0 - higher_px / self.jump_px).max(0.0).sqrt())
    }
}

impl HopKind {
    pub(super) fn is_hard(self) -> bool {
        matches!(self, Self::Leap(2.., _) | Self::DropThrough)
    }
}

impl HopMap {
    pub(super) fn new(map: Arc<FloorMap>, gait: Gait, landmarks: Arc<[Landmark]>) -> Self {
        Self { hops: vec![OnceLock::new(); map.points.len()], map, gait, landmarks }
    }

    pub(super) fn from(&self, point: usize) -> &[Hop] {
        self.hops[point].get_or_init(|| self.work_out(point))
    }

    fn work_out(&self, from: usize) -> Vec<Hop> {
        let map = &self.map;
        let feet = map.points[from].feet;
        let across_px = WIDEST * self.gait.length_px() + 2.0 * map.size.x;
        let range = Aabb::new(
            feet - Vec2::new(across_px, GRADES[4] * self.gait.jump_px + map.size.y),
            feet + Vec2::new(across_px, DEEPEST_DROP * self.gait.jump_px),
        );
        let near: Vec<usize> = (0..self.landmarks.len())
            .filter(|at| !self.landmarks[*at].moves && self.landmarks[*at].bounds.touches(&range))
            .collect();
        let own = map.floor_of(from);
        let mut leaps = Vec::new();
        for floor in
            map.floors.iter().filter(|floor| floor.points != own.points && floor.bounds.touches(&range))
        {
            leaps.extend(self.leaps_to(floor, from, &near));
        }
        leaps.sort_by(|a, b| self.difficulty_of(a).total_cmp(&self.difficulty_of(b)));
        leaps.truncate(MOST_HOPS_FROM_A_POINT);

        let on_this_floor =
            |offset: isize| from.checked_add_signed(offset).filter(|to| own.points.contains(to));
        let walks = [-1, 1].into_iter().filter_map(on_this_floor).map(|to| self.walk(from, to, &near));
        // Over whatever is in the way.
        let far = (0.7 * self.gait.length_px() / map.spacing_px()).max(3.0) as isize;
        let strides: &[isize] = if own.lift.is_some() { &[] } else { &[-far, -2, 2, far] };
        let skips = strides.iter().copied().filter_map(on_this_floor);
        let skips = skips.filter_map(|to| self.leap(from, HopEnd::Point(to), map.points[to].feet, &near));
        let lunges = near.iter().filter_map(|landmark| self.lunge(from, *landmark, &near));
        walks.chain(skips).chain(leaps).chain(lunges).collect()
    }

    fn difficulty_of(&self, hop: &Hop) -> f32 {
        hop.stretch.max(hop.rise_px / self.gait.jump_px)
    }

    /// To its nearest point that has a clear way, and to one further on if something is in the way of that.
    fn leaps_to(&self, floor: &FloorRun, from: usize, near: &[usize]) -> Vec<Hop> {
        let map = &self.map;
        let feet = map.points[from].feet;
        let outside = feet + Vec2::X * map.end_at(from, 0.0) * map.size.x;
        let weights = Vec2::new(1.0, if floor.lift.is_some() { 1.0 } else { 0.01 });
        let distance = |point: &usize| ((map.points[*point].feet - outside) * weights).length();
        let Some(nearest) = floor.points.clone().min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            return Vec::new();
        };
        let leap = |to: usize| {
            let hop = self.leap(from, HopEnd::Point(to), map.points[to].feet, near)?;
            let is_the_best_place =
                map.end_at(from, 1.0) != 0.0 || (hop.aim.x - feet.x).abs() < 2.5 * map.spacing_px();
            (is_the_best_place || !matches!(hop.kind, HopKind::Leap(2.., _))).then_some(hop)
        };
        let mut choices = [nearest, floor.points.start, floor.points.end - 1];
        choices.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let Some((to, first)) = choices.into_iter().find_map(|to| Some((to, leap(to)?))) else {
            return Vec::new();
        };
        let onward = if first.aim.x < feet.x { -2 } else { 2 };
        let is_in_doubt = first.crosses_a_hazard || !first.crossed.is_empty();
        let further = to.checked_add_signed(onward).filter(|next| is_in_doubt && floor.points.contains(next));
        [Some(first), further.and_then(leap)].into_iter().flatten().collect()
    }

    fn hop(&self, from: usize, to: HopEnd, aim: Vec2, arch_px: f32, near: &[usize]) -> Hop {
        let feet = self.map.points[from].feet;
        let samples = if arch_px > 0.0 { ARC_SAMPLES } else { 2 };
        let bodies: SmallVec<[Aabb; ARC_SAMPLES]> = (1..=samples)
            .map(|sample| {
                let share = sample as f32 / samples as f32;
                self.map.body_at(feet.lerp(aim, share) - Vec2::Y * 4.0 * share * (1.0 - share) * arch_px)
            })
            .collect();
        let is_crossed = |at: &usize| {
            let landmark = &self.landmarks[*at];
            let meets = |body: &Aabb| landmark.bounds.touches(body) && landmark.goal.is_met_by(body);
            to != HopEnd::Landmark(*at) && bodies.iter().any(meets)
        };
        Hop {
            from,
            to,
            aim,
            kind: HopKind::Walk,
            via_x: None,
            rise_px: 0.0,
            stretch: 0.0,
            seconds: feet.distance(aim) / self.gait.run_px_s,
            crossed: near.iter().copied().filter(is_crossed).collect(),
            crosses_a_hazard: bodies.iter().any(|body| self.map.hazards.meets(body)),
            key: [feet, aim].map(|at| at.round().as_ivec2()),
        }
    }

    fn walk(&self, from: usize, to: usize, near: &[usize]) -> Hop {
        self.hop(from, HopEnd::Point(to), self.map.points[to].feet, 0.0, near)
    }

    fn lunge(&self, from: usize, at: usize, near: &[usize]) -> Option<Hop> {
        let size = self.map.size;
        let feet = self.map.points[from].feet;
        let touching_from = |part: Aabb| {
            let inner = part.shrunk(0.25 * size.min_element());
            feet.clamp(inner.min, inner.max + Vec2::Y * 0.8 * size.y)
        };
        let aims = self.landmarks[at].goal.parts().map(touching_from);
        let aim = aims.min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))?;
        let to = HopEnd::Landmark(at);
        if aim.y == feet.y && (aim.x - feet.x).abs() <= self.map.spacing_px() {
            return Some(self.hop(from, to, aim, 0.0, near));
        }
        // What is in a wall may be touched from beneath, or through it.
        let beneath = aim + Vec2::Y * 0.3 * size.y;
        let hop = self.leap(from, to, aim, near).or_else(|| self.leap(from, to, beneath, near))?;
        let is_the_best_place =
            self.map.end_at(from, 1.0) != 0.0 || (aim.x - feet.x).abs() < 2.0 * self.map.spacing_px();
        (is_the_best_place || hop.stretch <= GRADES[0]).then_some(hop)
    }

    fn leap(&self, from: usize, to: HopEnd, aim: Vec2, near: &[usize]) -> Option<Hop> {
        let map = &self.map;
        let feet = map.points[from].feet;
        let half_width = |point: usize| map.floor_of(point).lift.map_or(0.0, |(_, half)| half);
        let leeway_px =
            map.size.x + half_width(from) + if let HopEnd::Point(to) = to { half_width(to) } else { 0.0 };
        let flight_s = self.gait.flight_s(feet.y - aim.y);
        let stretch = ((aim.x - feet.x).abs() - 0.7 * leeway_px).max(0.0) / (self.gait.run_px_s * flight_s);
        if stretch > WIDEST {
            return None;
        }
        let (via_x, top_y, drops_through) = self.clear_way(from, to, aim)?;
        let rise_px = feet.y - top_y;
        let height = rise_px / self.gait.jump_px;
        // It is harder to go out round a ledge and back.
        let difficulty = stretch.max(height * if via_x.is_some() { 1.15 } else { 1.0 });
        let grade = GRADES
            .iter()
            .position(|grade| difficulty <= *grade)
            .filter(|grade| *grade < 4 || stretch < 1.2)?;
        let kind = if drops_through { HopKind::DropThrough } else { HopKind::Leap(grade, height > stretch) };
        let wait_s = if leeway_px > map.size.x { 2.0 } else { 0.1 };
        let arch_px = if drops_through { 0.0 } else { 0.7 * self.gait.jump_px };
        let seconds = flight_s * difficulty.max(1.0) + wait_s;
        Some(Hop { kind, via_x, rise_px, stretch, seconds, ..self.hop(from, to, aim, arch_px, near) })
    }

    /// Across, up or down, across and down. Gives the column if that is not its own, the height, and whether it falls through its floor.
    fn clear_way(&self, from: usize, to: HopEnd, aim: Vec2) -> Option<(Option<f32>, f32, bool)> {
        let map = &self.map;
        let feet = map.points[from].feet;
        let lands_early = |x: f32, from_y: f32, to_y: f32| {
            let fall = Aabb::new(Vec2::new(x, from_y), Vec2::new(x, to_y - 0.3 * map.size.y));
            fall.size().y > 0.0 && map.one_ways.meets(&fall)
        };
        let is_clear = |x: f32, y: f32| {
            let corners = [feet, feet.with_x(x), Vec2::new(x, y), aim.with_y(y), aim];
            let is_caught = lands_early(x, feet.y - 1.0, y) || lands_early(aim.x, y - 1.0, aim.y);
            !is_caught && corners.array_windows().all(|[a, b]| map.is_clear(*a, *b))
        };
        let level_y = feet.y.min(aim.y);
        let heights = [0.5, 0.95].map(|share| feet.y - share * self.gait.jump_px);
        let mut tops = [level_y].into_iter().chain(heights.into_iter().filter(|y| *y < level_y));
        if let Some(top_y) = tops.find(|y| is_clear(feet.x, *y)) {
            return Some((None, top_y, false));
        }
        let is_beneath = aim.y > feet.y && (aim.x - feet.x).abs() <= 1.5 * map.spacing_px();
        if is_beneath && map.points[from].is_one_way && map.is_clear(feet, aim) {
            return Some((None, feet.y, true));
        }
        let outside = |point: usize, towards: f32| {
            let side = map.end_at(point, towards);
            (side != 0.0 && map.floor_of(point).lift.is_none())
                .then(|| map.points[point].feet.x + side * 0.8 * map.size.x)
        };
        let via_x = match to {
            _ if aim.y > feet.y => outside(from, (aim.x - feet.x).signum()),
            HopEnd::Point(to) => outside(to, (feet.x - aim.x).signum()),
            HopEnd::Landmark(_) => None,
        };
        let is_near =
            |x: &f32| (x - feet.x).abs().max((x - aim.x).abs()) < 0.5 * self.gait.length_px() + map.size.x;
        via_x.filter(|x| is_near(x) && is_clear(*x, aim.y)).map(|x| (Some(x), level_y, false))
    }
}
