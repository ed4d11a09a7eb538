//! Where the map says that a body can fall and walk.

use glam::Vec2;

use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::{Kinds, Surroundings};

/// On a larger map only some columns are charted.
const MOST_COLUMNS: usize = 1500;
const MOST_ROWS: usize = 1500;
/// A body is put down this far above the ground, which no engine takes for an overlap.
pub(super) const CLEARANCE_PX: f32 = 0.5;

/// A stretch of one column that the body fits in.
#[derive(Clone, Copy)]
pub(super) struct Shaft {
    /// The body's corner at the top.
    pub top: Vec2,
    pub depth_px: f32,
    /// Whether it ends on level ground that stands still, and is safe.
    pub has_a_plain_floor: bool,
}

/// Shafts side by side, with their floors at one height.
pub(super) struct Floor {
    pub shafts: Vec<Shaft>,
}

pub(super) struct GroundChart {
    pub shafts: Vec<Shaft>,
    pub floors: Vec<Floor>,
}

impl Shaft {
    /// The corner of a body that is about to stand at the bottom.
    pub(super) fn foot(&self) -> Vec2 {
        self.top + Vec2::Y * (self.depth_px - CLEARANCE_PX).max(0.0)
    }
}

impl Floor {
    pub(super) fn ends(&self) -> [Vec2; 2] {
        [self.shafts[0].foot(), self.shafts[self.shafts.len() - 1].foot()]
    }

    pub(super) fn length_px(&self) -> f32 {
        let [left, right] = self.ends();
        right.x - left.x
    }
}

impl GroundChart {
    pub(super) fn of(level: &Level, around: Surroundings<'_>) -> Self {
        let bounds = level.file.map.bounds();
        let size = around.settings.body_size();
        let cell = level.file.map.cell_size();
        let most = Vec2::new(MOST_COLUMNS as f32, MOST_ROWS as f32);
        let step = cell * (bounds.size() / cell / most).ceil().max(Vec2::ONE);

        let mut shafts = Vec::new();
        let mut floors: Vec<Floor> = Vec::new();
        let mut first_open_floor = 0;
        for column in 0..(bounds.size().x / step.x) as usize {
            let x = bounds.min.x + column as f32 * step.x + (cell.x - size.x) / 2.0;
            let column = shafts_at(x, bounds, step.y, around);
            let mut open = floors.split_off(first_open_floor);
            let mut continued = Vec::new();
            for shaft in column.iter().filter(|shaft| shaft.has_a_plain_floor) {
                let beside = open.iter().position(|floor| (floor.ends()[1].y - shaft.foot().y).abs() < 0.1);
                let mut floor = beside.map_or(Floor { shafts: Vec::new() }, |at| open.remove(at));
                floor.shafts.push(*shaft);
                continued.push(floor);
            }
            floors.append(&mut open);
            first_open_floor = floors.len();
            floors.append(&mut continued);
            shafts.extend(column);
        }
        Self { shafts, floors }
    }
}

/// From the top of the map down.
fn shafts_at(x: f32, bounds: Aabb, step_px: f32, around: Surroundings<'_>) -> Vec<Shaft> {
    let size = around.settings.body_size();
    let rows = (0..(bounds.size().y / step_px) as usize)
        .map(|row| bounds.min.y + row as f32 * step_px + CLEARANCE_PX);
    let mut shafts = Vec::new();
    let mut charted_to = f32::MIN;
    for y in rows {
        let body = Aabb::from_min_size(Vec2::new(x, y), size);
        if y < charted_to
            || around.first_overlap(&body, Kinds::GROUND).is_some()
            || around.terrain.has_lost(&body)
        {
            continue;
        }
        let below = Aabb::new(body.min.with_y(body.max.y), body.max.with_y(bounds.max.y.max(body.max.y)));
        let ground = around.ground_within(&below.shrunk(0.01)).map(|(top, _)| top);
        charted_to = ground.unwrap_or(below.max.y);
        let depth_px = charted_to - body.max.y;
        let near_its_foot = body.translated(Vec2::Y * depth_px).grown(size.x / 4.0);
        let is_plain = !around.has_slant_in(&near_its_foot)
            && !around.touches_hazard(&near_its_foot)
            && !around.may_have_pieces_in(&near_its_foot, Kinds::MECHANISMS);
        shafts.push(Shaft { top: body.min, depth_px, has_a_plain_floor: ground.is_some() && is_plain });
    }
    shafts
}
