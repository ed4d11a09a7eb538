//! Where a moving box first touches a rectangle. The order of each sum is bump's, since ties turn on the last bit.

use glam::DVec2;

use crate::engine::kinematic::Block;

/// What bump takes for no distance at all.
const DELTA: f64 = 1e-10;
/// The side of the buckets in which it looks for rectangles.
const BUCKET_PX: f64 = 64.0;

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub block: Block,
    pub corner: DVec2,
    pub size: DVec2,
}

pub(super) struct Touch {
    pub position: DVec2,
    pub normal: DVec2,
    /// Of the way to the goal.
    pub share: f64,
    pub was_overlapping: bool,
    order: f64,
}

impl Rectangle {
    pub(super) fn of(block: Block) -> Self {
        let [corner, far] = block.wide_corners();
        Self { block, corner, size: far - corner }
    }

    fn shares_a_bucket_with(&self, low: DVec2, high: DVec2) -> bool {
        let first = |corner: DVec2| (corner / BUCKET_PX).floor();
        let end = |corner: DVec2| (corner / BUCKET_PX).ceil();
        first(self.corner).cmplt(end(high)).all() && first(low).cmplt(end(self.corner + self.size)).all()
    }
}

/// Stretches each rectangle over the neighbours that are flush with it, as if they had been added as one.
pub(super) fn hide_seams(rectangles: &mut Vec<Rectangle>) {
    let cells = rectangles.clone();
    rectangles.clear();
    for (cell, along) in cells.iter().flat_map(|cell| [(cell, 0), (cell, 1)]) {
        let across = 1 - along;
        let is_in_line = |other: &&Rectangle| {
            other.block.is_one_way == cell.block.is_one_way
                && other.corner[across] == cell.corner[across]
                && other.size[across] == cell.size[across]
        };
        let starting_at = |at: f64| {
            cells.iter().filter(is_in_line).find(|other| other.corner[along] == at && other.size[along] > 0.0)
        };
        let follows_another = cells
            .iter()
            .filter(is_in_line)
            .any(|other| other.corner[along] + other.size[along] == cell.corner[along]);
        if follows_another {
            continue;
        }
        let mut run = *cell;
        while let Some(next) = starting_at(run.corner[along] + run.size[along]) {
            run.size[along] += next.size[along];
        }
        rectangles.push(run);
    }
    // A run that lies within a longer one would bring back the seam at its ends.
    let runs = rectangles.clone();
    let is_within = |inner: &Rectangle, outer: &Rectangle| {
        inner.size != outer.size
            && inner.corner.cmpge(outer.corner).all()
            && (inner.corner + inner.size).cmple(outer.corner + outer.size).all()
    };
    rectangles.retain(|run| !runs.iter().any(|other| is_within(run, other)));
}

/// Of equals, the rectangle whose middle is nearest the body's.
pub(super) fn first_touch(
    rectangles: &[Rectangle],
    position: DVec2,
    size: DVec2,
    goal: DVec2,
) -> Option<(usize, Touch)> {
    let low = position.min(goal);
    let high = low + ((position + size).max(goal + size) - low);
    let touches = rectangles.iter().enumerate().filter_map(|(index, rectangle)| {
        let touch = touch(rectangle, position, size, goal - position)?;
        rectangle.shares_a_bucket_with(low, high).then_some((index, touch))
    });
    let distance = |index: usize| {
        let rectangle = &rectangles[index];
        (position - rectangle.corner + (size - rectangle.size) / 2.0).length_squared()
    };
    touches.min_by(|(a, first), (b, second)| {
        if first.order == second.order {
            distance(*a).total_cmp(&distance(*b))
        } else {
            first.order.total_cmp(&second.order)
        }
    })
}

fn touch(rectangle: &Rectangle, position: DVec2, size: DVec2, by: DVec2) -> Option<Touch> {
    // The rectangle grown by the body, as seen from the body's corner.
    let low = rectangle.corner - position - size;
    let high = low + (size + rectangle.size);
    let was_overlapping = (-low).cmpgt(DVec2::splat(DELTA)).all() && high.cmpgt(DVec2::splat(DELTA)).all();
    if !was_overlapping {
        let (entry, exit, normal) = clipped(low, high, by, f64::INFINITY)?;
        let is_a_hit = entry < 1.0
            && (entry - exit).abs() >= DELTA
            && (entry + DELTA > 0.0 || (entry == 0.0 && exit > 0.0));
        return is_a_hit.then(|| Touch {
            position: position + by * entry,
            normal,
            share: entry,
            was_overlapping,
            order: entry,
        });
    }

    let nearest = DVec2::select(low.abs().cmplt(high.abs()), low, high);
    let order = -size.min(nearest.abs()).element_product();
    if by == DVec2::ZERO {
        let push = if nearest.x.abs() < nearest.y.abs() { nearest.with_y(0.0) } else { nearest.with_x(0.0) };
        return Some(Touch {
            position: position + push,
            normal: push.normalize_or_zero(),
            share: 0.0,
            was_overlapping,
            order,
        });
    }
    let (entry, _, normal) = clipped(low, high, by, 1.0)?;
    Some(Touch { position: position + by * entry, normal, share: entry, was_overlapping, order })
}

/// When the line from the origin along `by` enters and leaves the box, and the normal of the side that it enters by.
fn clipped(low: DVec2, high: DVec2, by: DVec2, latest: f64) -> Option<(f64, f64, DVec2)> {
    let mut entry = f64::NEG_INFINITY;
    let mut exit = latest;
    let mut normal = DVec2::ZERO;
    let sides = [
        (DVec2::NEG_X, -by.x, -low.x),
        (DVec2::X, by.x, high.x),
        (DVec2::NEG_Y, -by.y, -low.y),
        (DVec2::Y, by.y, high.y),
    ];
    for (side, outward, room) in sides {
        let when = room / outward;
        if (outward == 0.0 && room <= 0.0)
            || (outward < 0.0 && when > exit)
            || (outward > 0.0 && when < entry)
        {
            return None;
        }
        if outward < 0.0 && when > entry {
            entry = when;
            normal = side;
        } else if outward > 0.0 && when < exit {
            exit = when;
        }
    }
    Some((entry, exit, normal))
}
