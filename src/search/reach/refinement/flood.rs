//! The footholds in the open space that joins what a search has explored, as high as a body could possibly rise in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::geom::Aabb;
use crate::physics::{KeyRing, Kind, Kinds, LevelState, Surroundings};
use crate::search::arena::Arena;

const GATES_OPEN: LevelState = LevelState { keys: KeyRing::EVERY_KEY, ..LevelState::WITH_NOTHING_MOVING };

/// The highest row that a body may still rise to, and the point that it is at. The highest go first.
type Arrival = (Reverse<i32>, [i32; 2]);

#[derive(Clone, Copy)]
struct Flooded {
    top_row: i32,
    has_room: bool,
}

/// It goes by the body's corner, on a grid. The body is made smaller by a step of the grid, so no gap is overlooked.
pub(super) struct Flood<'a> {
    arena: &'a Arena,
    around: Surroundings<'a>,
    step_px: f32,
    /// How far a body can rise once it has begun to fall.
    rows_regained: i32,
    seen: FxHashMap<IVec2, Flooded>,
    /// Where it was stopped by its bounds.
    frontier: Vec<Arrival>,
    /// The corners of a body that stands.
    pub stands: Vec<Vec2>,
    /// The points of a body at a ladder.
    pub ladders: Vec<IVec2>,
    /// The points of a body at a wall that it could jump off.
    pub walls: Vec<IVec2>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(arena: &'a Arena, step_px: f32, regained_px: f32) -> Self {
        Self {
            arena,
            around: Surroundings { state: &GATES_OPEN, ..arena.world.surroundings() },
            step_px,
            rows_regained: (regained_px / step_px).ceil() as i32,
            seen: FxHashMap::default(),
            frontier: Vec::new(),
            stands: Vec::new(),
            ladders: Vec::new(),
            walls: Vec::new(),
        }
    }

    pub(super) fn is_blocked_at(&self, point: IVec2) -> bool {
        self.seen.get(&point).is_some_and(|flooded| !flooded.has_room)
    }

    /// Goes on within `bounds` from these corners too, each with the y that it may rise to.
    /// Returns false if that takes more points than `most_points`.
    pub(super) fn spread(
        &mut self,
        starts: impl Iterator<Item = (Vec2, f32)>,
        bounds: Aabb,
        most_points: usize,
    ) -> bool {
        let mut pending = BinaryHeap::from(std::mem::take(&mut self.frontier));
        pending.extend(starts.map(|(corner, top_y)| {
            let top_row = (top_y / self.step_px).floor() as i32;
            (Reverse(top_row), (corner / self.step_px).round().as_ivec2().to_array())
        }));
        while let Some(arrival) = pending.pop() {
            if self.seen.len() > most_points {
                return false;
            }
            let (Reverse(top_row), point) = arrival;
            let point = IVec2::from(point);
            let corner = point.as_vec2() * self.step_px;
            if !self.arena.limits.contains(corner) || !self.is_news(point, top_row) {
                continue;
            }
            if !bounds.contains(corner) {
                self.frontier.push(arrival);
                continue;
            }
            let has_room = self.seen.contains_key(&point) || self.enter(point);
            self.seen.insert(point, Flooded { top_row, has_room });
            if has_room {
                pending.extend(self.onward_from(point, top_row));
            }
        }
        true
    }

    fn is_news(&self, point: IVec2, top_row: i32) -> bool {
        self.seen.get(&point).is_none_or(|flooded| flooded.has_room && top_row < flooded.top_row)
    }

    fn onward_from(&self, point: IVec2, top_row: i32) -> impl Iterator<Item = Arrival> {
        let after_a_fall = top_row.max(point.y.saturating_sub(self.rows_regained));
        [(IVec2::X, top_row), (IVec2::NEG_X, top_row), (IVec2::NEG_Y, top_row), (IVec2::Y, after_a_fall)]
            .into_iter()
            .map(move |(by, top_row)| (point.saturating_add(by), top_row))
            .filter(|(next, top_row)| next.y >= *top_row && self.is_news(*next, *top_row))
            .map(|(next, top_row)| (Reverse(top_row), next.to_array()))
    }

    /// Notes any foothold here, and returns whether there is room.
    fn enter(&mut self, point: IVec2) -> bool {
        let corner = point.as_vec2() * self.step_px;
        let size = self.arena.settings().body_size();
        let inset_px = (0.6 * self.step_px).min(0.4 * size.min_element());
        let body = Aabb::from_min_size(corner, size).shrunk(inset_px);
        if self.around.terrain.has_lost(&body) {
            return false;
        }
        let soles = Aabb::new(body.min.with_y(body.max.y), body.max + Vec2::Y * 1.25 * self.step_px);
        let barriers =
            if self.arena.are_hazards_fatal { Kinds::WALLS.with(Kind::Hazard) } else { Kinds::WALLS };
        let mut is_blocked = false;
        let mut is_at_a_ladder = false;
        let mut floor_y = f32::INFINITY;
        self.around.for_each_near(&body.union(&soles), Kinds::COLLIDERS, |obstacle, shape| {
            if is_blocked {
                return;
            }
            let overlaps = shape.overlaps(&body);
            is_blocked = overlaps && obstacle.kinds.meets(barriers);
            is_at_a_ladder |= overlaps && obstacle.kinds.has(Kind::Ladder);
            if !overlaps && obstacle.kinds.meets(Kinds::GROUND) {
                floor_y = floor_y.min(shape.top_within(&soles).unwrap_or(f32::INFINITY));
            }
        });
        if is_blocked {
            return false;
        }
        let beside = Aabb::new(body.min - Vec2::X * self.step_px, body.max + Vec2::X * self.step_px);
        let is_at_a_wall = self.arena.settings().wall_jump_speed > 0.0
            && self.around.first_overlap(&beside, Kind::Solid.into()).is_some();
        self.ladders.extend(is_at_a_ladder.then_some(point));
        self.walls.extend(is_at_a_wall.then_some(point));
        if floor_y.is_finite() {
            let standing = Aabb::new(body.min, body.max.with_y(floor_y));
            let is_deadly = self.arena.are_hazards_fatal && self.around.touches_hazard(&standing);
            self.stands.extend((!is_deadly).then_some(corner.with_y(floor_y - size.y)));
        }
        true
    }
}
