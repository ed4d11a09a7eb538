//! Which kinds of shape lie where, coarsely. Most places have none, and this says so far quicker than a tree.

use glam::{UVec2, Vec2};

use super::Kinds;
use crate::geom::Aabb;

const MOST_SQUARES_A_SIDE: f32 = 1024.0;
const LEAST_SQUARE_PX: f32 = 8.0;
/// The side of a block, which a usual body and its step fit in.
const BLOCK_SQUARES: u32 = 5;
/// Past this many, a query asks the tree instead.
const MOST_SQUARES_ASKED: u32 = 64;
/// A shape that covers more is taken to be everywhere, so that many large ones cannot make the build slow.
const MOST_SQUARES_MARKED: u32 = 4096;

#[derive(Clone, Debug, Default)]
pub(super) struct Occupancy {
    extent: Aabb,
    squares_per_px: f32,
    last: UVec2,
    squares: Vec<Kinds>,
    /// For each square, all that is in the block which has it at the top left. One look settles most queries.
    blocks: Vec<Kinds>,
    everywhere: Kinds,
}

impl Occupancy {
    pub(super) fn new(shapes: impl Iterator<Item = (Aabb, Kinds)> + Clone) -> Self {
        let Some(extent) = shapes.clone().map(|(bounds, _)| bounds).reduce(|a, b| a.union(&b)) else {
            return Self::default();
        };
        let squares_per_px = 1.0 / (extent.size().max_element() / MOST_SQUARES_A_SIDE).max(LEAST_SQUARE_PX);
        let last = (extent.size() * squares_per_px).as_uvec2();
        let squares = vec![Kinds::NONE; (last + 1).element_product() as usize];
        let mut occupancy =
            Self { extent, squares_per_px, last, squares, blocks: Vec::new(), everywhere: Kinds::NONE };
        for (bounds, kinds) in shapes {
            let [from, to] = occupancy.corners_of(&bounds);
            if (to - from + 1).element_product() > MOST_SQUARES_MARKED {
                occupancy.everywhere = occupancy.everywhere.union(kinds);
                continue;
            }
            for row in (from.y..=to.y).map(|y| (y * (last.x + 1)) as usize) {
                for square in &mut occupancy.squares[row + from.x as usize..=row + to.x as usize] {
                    *square = square.union(kinds);
                }
            }
        }
        occupancy.blocks = occupancy.blocks_of_squares();
        occupancy
    }

    fn blocks_of_squares(&self) -> Vec<Kinds> {
        let mut blocks = self.squares.clone();
        // A block that runs off the right goes on in the next row, which only ever adds to it.
        for stride in [1, (self.last.x + 1) as usize] {
            for at in 0..blocks.len() {
                let block = blocks[at..].iter().step_by(stride).take(BLOCK_SQUARES as usize);
                blocks[at] = block.fold(Kinds::NONE, |all, kinds| all.union(*kinds));
            }
        }
        blocks
    }

    /// The mapping never decreases, so two boxes that touch always share a square.
    #[inline]
    fn corners_of(&self, area: &Aabb) -> [UVec2; 2] {
        let square =
            |point: Vec2| ((point - self.extent.min) * self.squares_per_px).as_uvec2().min(self.last);
        let from = square(area.min);
        [from, square(area.max).max(from)]
    }

    /// False only if no shape of these kinds touches `area`.
    #[inline]
    pub(super) fn may_have(&self, area: &Aabb, kinds: Kinds) -> bool {
        if !self.extent.touches(area) {
            return false;
        }
        let [from, to] = self.corners_of(area);
        let is_in_a_block = (to - from).max_element() < BLOCK_SQUARES;
        let block = || self.blocks[(from.y * (self.last.x + 1) + from.x) as usize];
        if is_in_a_block && !block().union(self.everywhere).meets(kinds) {
            return false;
        }
        self.has_in_squares(from, to, kinds)
    }

    #[inline(never)]
    fn has_in_squares(&self, from: UVec2, to: UVec2, kinds: Kinds) -> bool {
        if self.everywhere.meets(kinds) || (to - from + 1).element_product() > MOST_SQUARES_ASKED {
            return true;
        }
        let mut found = Kinds::NONE;
        for y in from.y..to.y + 1 {
            for x in from.x..to.x + 1 {
                found = found.union(self.squares[(y * (self.last.x + 1) + x) as usize]);
            }
        }
        found.meets(kinds)
    }
}
