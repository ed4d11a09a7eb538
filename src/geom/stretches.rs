//! Finding the part of a long line that is near a place, at a cost that does not grow with the line.

use glam::Vec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{Aabb, Shape};

const EDGES_A_STRETCH: usize = 8;
/// A shorter line is quicker to go through than to look up.
const FEWEST_POINTS: usize = 32;

/// An index of one line. Each stretch has the number of its first point.
#[derive(Debug)]
pub(crate) struct Stretches {
    /// A closed line's first point comes again at the end.
    points: Vec<Vec2>,
    index: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
    pub bounds: Aabb,
}

impl PartialEq for Stretches {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl Stretches {
    /// `None` for anything but a long line.
    pub(crate) fn of(shape: &Shape) -> Option<Self> {
        let Shape::Line { points, closed } = shape else { return None };
        if points.len() < FEWEST_POINTS {
            return None;
        }
        let mut points = points.clone();
        points.extend(closed.then_some(points[0]));
        let stretch = |first: usize| {
            let area = Aabb::around(points[first..].iter().take(EDGES_A_STRETCH + 1).copied())?;
            Some(GeomWithData::new(Rectangle::from_corners(area.min.to_array(), area.max.to_array()), first))
        };
        let stretches = (0..points.len() - 1).step_by(EDGES_A_STRETCH).filter_map(stretch);
        let index = RTree::bulk_load(stretches.collect());
        Some(Self { points, index, bounds: shape.bounds() })
    }

    /// A part of the line with every edge that touches `area`. `None` if none can.
    pub(crate) fn near(&self, area: &Aabb) -> Option<Shape> {
        let envelope = AABB::from_corners(area.min.to_array(), area.max.to_array());
        let firsts = self.index.locate_in_envelope_intersecting(envelope).map(|stretch| [stretch.data; 2]);
        let [first, last] = firsts.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let end = (last + EDGES_A_STRETCH + 1).min(self.points.len());
        Some(Shape::Line { points: self.points[first..end].to_vec(), closed: false })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn the_near_part_answers_as_the_whole_line_does(count in 32_usize..90, closed: bool, x in -70.0_f32..70.0, y in -70.0_f32..70.0) {
            let point = |at: usize| Vec2::from_angle(at as f32 / count as f32 * 5.5) * (50.0 + (at % 3) as f32 * 4.0);
            let whole = Shape::Line { points: (0..count).map(point).collect(), closed };
            let area = Aabb::from_min_size(Vec2::new(x, y), Vec2::new(12.0, 14.0));
            let near = Stretches::of(&whole).unwrap().near(&area);
            prop_assert_eq!(near.as_ref().is_some_and(|near| near.overlaps(&area)), whole.overlaps(&area));
            prop_assert_eq!(near.and_then(|near| near.top_within(&area)), whole.top_within(&area));
        }
    }
}
