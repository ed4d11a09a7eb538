//! What a search explored.

use std::collections::VecDeque;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::lattice::Move;
use crate::physics::KeyRing;

/// A state that was explored, and the move from its parent. Node 0 is the start.
pub(super) struct SearchNode {
    pub parent: u32,
    pub made: Move,
    pub cell: u32,
    pub position: Vec2,
    /// On ground that stays where it is.
    pub is_standing: bool,
    pub has_landed: bool,
    pub keys: KeyRing,
}

/// The move that first touched a goal.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub from: u32,
    pub made: Move,
}

impl Hit {
    /// With no move beyond the node.
    pub(super) fn at(node: usize) -> Self {
        Self { from: node as u32, made: Move::default() }
    }
}

/// The best that has been explored from a cell.
#[derive(Clone, Copy)]
pub(super) struct CellRecord {
    pub number: u32,
    /// The last that was explored from it.
    pub node: u32,
    pub apex: f32,
    pub freedom: u8,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<SearchNode>,
    pub cells: FxHashMap<Cell, CellRecord>,
    /// Moves with no glitch, from cell to cell.
    pub edges: Vec<[u32; 2]>,
    pub exit_cells: Vec<u32>,
    /// For each goal.
    pub hits: Vec<Option<Hit>>,
    /// Nodes from this one on were got to through a glitch. `None` until every other has been explored.
    pub first_glitch_node: Option<usize>,
    pub is_exhausted: bool,
}

impl Graph {
    /// Those that take no glitch to get to.
    pub(super) fn clean_nodes(&self) -> &[SearchNode] {
        &self.nodes[..self.first_glitch_node.unwrap_or(self.nodes.len())]
    }

    pub(super) fn took_a_glitch(&self, node: u32) -> bool {
        node as usize >= self.clean_nodes().len()
    }

    /// Routes need no more, and the rest is most of its memory.
    pub(super) fn keep_only_the_nodes(&mut self) {
        self.cells = FxHashMap::default();
        self.edges = Vec::new();
    }

    /// The moves from the start to this hit, waits included, each with the node that it ends at but for the last.
    pub(super) fn moves_to(&self, hit: Hit) -> Vec<(Move, Option<&SearchNode>)> {
        let chain = std::iter::successors(Some(hit.from), |node| Some(self.nodes[*node as usize].parent))
            .take_while(|node| *node > 0);
        let earlier = chain.map(|node| &self.nodes[node as usize]).map(|node| (node.made, Some(node)));
        let mut moves = Vec::new();
        // A wait is settled some moves after the rest at which it is made.
        let mut wait_frames = 0;
        for (made, end) in [(hit.made, None)].into_iter().chain(earlier) {
            if made.ends_at_rest {
                moves.push((Move { frames: std::mem::take(&mut wait_frames), ..Move::default() }, end));
            }
            wait_frames = wait_frames.max(made.wait_frames);
            moves.push((made, end));
        }
        moves.reverse();
        moves
    }

    /// For each cell, the fewest moves from it to one of these, or `u32::MAX` if there is no way.
    pub(super) fn moves_left(&self, ends: impl IntoIterator<Item = u32>) -> Vec<u32> {
        // The edges into each cell, as a linked list.
        let mut last_into = vec![u32::MAX; self.cells.len()];
        let mut earlier = Vec::with_capacity(self.edges.len());
        for (edge, [_, to]) in (0..).zip(&self.edges) {
            earlier.push(std::mem::replace(&mut last_into[*to as usize], edge));
        }
        let mut left = vec![u32::MAX; self.cells.len()];
        let mut queue: VecDeque<u32> =
            ends.into_iter().filter(|end| std::mem::take(&mut left[*end as usize]) > 0).collect();
        while let Some(cell) = queue.pop_front() {
            let mut edge = last_into[cell as usize];
            while let Some([from, _]) = self.edges.get(edge as usize) {
                if left[*from as usize] == u32::MAX {
                    left[*from as usize] = left[cell as usize] + 1;
                    queue.push_back(*from);
                }
                edge = earlier[edge as usize];
            }
        }
        left
    }
}
