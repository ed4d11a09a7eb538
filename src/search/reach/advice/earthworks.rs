//! Which cells to fill or clear, so that a body might get to a goal. It is a rough plan, which a search must then prove.
//!
//! The plan goes from foothold to foothold on the map's grid, each time up, across and down, and the one with the fewest
//! changed cells wins.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{IVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Result;
use crate::geom::{Aabb, CellRect};
use crate::jump::JumpRange;
use crate::physics::{Kind, Kinds, LevelState, PieceSource, Surroundings};
use crate::search::Arena;
use crate::task::Progress;

pub(super) const MOST_CHANGES: usize = 12;
const MOST_FOOTHOLDS: usize = 20_000;
/// In cells, however far the body can jump or fall.
const LONGEST_HOP: i32 = 12;

/// A cell of the map's grid, by column and row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Earthwork {
    Fill([i32; 2]),
    Clear([i32; 2]),
}

#[derive(Clone, Copy, Default)]
struct CellFacts {
    is_in_the_way: bool,
    /// Something other than a cell is in the way, or it is outside the level.
    is_fixed: bool,
    is_a_floor: bool,
}

/// The body fills the cells upwards and to the right of its foothold.
pub(super) struct Planner<'a> {
    arena: &'a Arena,
    around: Surroundings<'a>,
    cell_px: Vec2,
    body_cells: IVec2,
    /// For each rise from the lowest, the most columns that a hop covers.
    hops: Vec<(i32, i32)>,
    facts: FxHashMap<IVec2, CellFacts>,
    /// What a search has shown to be of no use.
    pub banned: BTreeSet<Earthwork>,
}

/// The cost in changes and then in hops, and where it leads.
type Entry = Reverse<(usize, usize, [i32; 2])>;

impl<'a> Planner<'a> {
    pub(super) fn new(arena: &'a Arena, banned: BTreeSet<Earthwork>) -> Result<Self> {
        let cell_px = arena.level().file.map.cell_size();
        let size = arena.settings().body_size();
        let range = JumpRange::of(arena.settings(), LONGEST_HOP as f32 * cell_px.y)?;
        // A hop is kept a little short, since the plan knows nothing of ceilings or of a run-up.
        let columns = |rise: i32| {
            Some((range.widest_gap_px(rise as f32 * cell_px.y + 1.0)? * 0.8 / cell_px.x) as i32 + 1)
        };
        let hops =
            (-LONGEST_HOP..=LONGEST_HOP).filter_map(|rise| Some((rise, columns(rise)?.min(LONGEST_HOP))));
        Ok(Self {
            arena,
            around: Surroundings { state: &LevelState::WITH_NOTHING_MOVING, ..arena.world.surroundings() },
            cell_px,
            body_cells: (size / cell_px - 0.01).ceil().as_ivec2().clamp(IVec2::ONE, IVec2::splat(8)),
            hops: hops.collect(),
            facts: FxHashMap::default(),
            banned,
        })
    }

    /// `feet` are where the body can stand already.
    pub(super) fn plan(
        &mut self,
        feet: &[Vec2],
        goal: Aabb,
        progress: &Progress,
    ) -> Result<Option<Vec<Earthwork>>> {
        let half_body = Vec2::new((self.body_cells.x - 1) as f32 / 2.0, 0.25) * self.cell_px;
        let starts: FxHashSet<IVec2> =
            feet.iter().map(|feet| ((*feet - half_body) / self.cell_px).floor().as_ivec2()).collect();
        let target = CellRect::touching(&goal.shrunk(0.01), Vec2::ZERO, self.cell_px);
        let mut best: FxHashMap<IVec2, Vec<Earthwork>> =
            starts.iter().map(|start| (*start, Vec::new())).collect();
        let mut pending: BinaryHeap<Entry> =
            starts.iter().map(|start| Reverse((0, 0, start.to_array()))).collect();
        let mut done = FxHashSet::default();
        let mut found: Option<Vec<Earthwork>> = None;
        while let Some(Reverse((cost, hops, from))) = pending.pop() {
            let from = IVec2::from(from);
            let most = found.as_ref().map_or(MOST_CHANGES, |works| works.len() - 1);
            if cost > most || done.len() > MOST_FOOTHOLDS {
                break;
            }
            if !done.insert(from) {
                continue;
            }
            progress.advance(0)?;
            let so_far = best[&from].clone();
            for (to, needs_a_floor) in self.hops_from(from, target) {
                let known =
                    if needs_a_floor { best.get(&to).map(Vec::len) } else { found.as_ref().map(Vec::len) };
                let most = known.map_or(most, |known| most.min(known.saturating_sub(1)));
                if most < cost.max(1) {
                    continue;
                }
                // With no change, the search would have got there itself.
                let works =
                    self.works_for(from, to, needs_a_floor, &so_far, most).filter(|works| !works.is_empty());
                match works {
                    Some(works) if needs_a_floor => {
                        pending.push(Reverse((works.len(), hops + 1, to.to_array())));
                        best.insert(to, works);
                    }
                    Some(works) => found = Some(works),
                    None => {}
                }
            }
        }
        Ok(found)
    }

    /// Each with whether the body must stand there. At the goal it need not.
    fn hops_from(&self, from: IVec2, target: CellRect) -> Vec<(IVec2, bool)> {
        let mut hops = Vec::new();
        for &(rise, columns) in &self.hops {
            for to in (-columns..=columns).map(|across| from + IVec2::new(across, -rise)) {
                if self.body_at(to).intersection(&target).area() > 0 {
                    hops.push((to, false));
                }
                if to.x != from.x || rise < 0 {
                    hops.push((to, true));
                }
            }
        }
        hops
    }

    fn body_at(&self, foothold: IVec2) -> CellRect {
        CellRect::spanning(foothold, foothold + (self.body_cells - 1) * IVec2::new(1, -1))
    }

    /// `so_far` and what this hop adds to it, if that is no more than `most`.
    fn works_for(
        &mut self,
        from: IVec2,
        to: IVec2,
        needs_a_floor: bool,
        so_far: &[Earthwork],
        most: usize,
    ) -> Option<Vec<Earthwork>> {
        let mut works = so_far.to_vec();
        let mut add = |work: Earthwork, banned: &BTreeSet<Earthwork>| {
            if !works.contains(&work) {
                works.push(work);
            }
            (works.len() <= most && !banned.contains(&work)).then_some(())
        };
        if needs_a_floor {
            let under = to + IVec2::Y;
            let floor = self.facts_of(under);
            if so_far.contains(&Earthwork::Clear(under.to_array())) || (floor.is_fixed && !floor.is_a_floor) {
                return None;
            } else if !floor.is_a_floor {
                add(Earthwork::Fill(under.to_array()), &self.banned)?;
            }
        }
        let top = from.y.min(to.y);
        let corners = [to, to.with_y(top), from.with_y(top), from];
        let start = self.body_at(from);
        for leg in corners.windows(2) {
            for cell in self
                .body_at(leg[0])
                .union(&self.body_at(leg[1]))
                .cells()
                .filter(|cell| !start.contains(*cell))
            {
                let facts = self.facts_of(cell);
                if facts.is_fixed || so_far.contains(&Earthwork::Fill(cell.to_array())) {
                    return None;
                } else if facts.is_in_the_way {
                    add(Earthwork::Clear(cell.to_array()), &self.banned)?;
                }
            }
        }
        Some(works)
    }

    fn facts_of(&mut self, cell: IVec2) -> CellFacts {
        if let Some(facts) = self.facts.get(&cell) {
            return *facts;
        }
        let area = Aabb::from_min_size(cell.as_vec2() * self.cell_px, self.cell_px)
            .shrunk(self.cell_px.min_element() / 8.0);
        let level = self.arena.level();
        let barriers =
            if self.arena.are_hazards_fatal { Kinds::WALLS.with(Kind::Hazard) } else { Kinds::WALLS };
        let bounds = level.file.map.bounds();
        let is_beside_the_map = area.max.x < bounds.min.x || area.min.x > bounds.max.x;
        let mut facts = CellFacts {
            is_fixed: is_beside_the_map || level.terrain.has_lost(&area),
            ..CellFacts::default()
        };
        self.around.for_each_near(&area, Kinds::COLLIDERS, |obstacle, shape| {
            if shape.overlaps(&area) {
                let is_in_the_way = obstacle.kinds.meets(barriers);
                facts.is_in_the_way |= is_in_the_way;
                facts.is_fixed |=
                    is_in_the_way && matches!(obstacle.source(&level.terrain), PieceSource::Object(_));
                facts.is_a_floor |=
                    obstacle.kinds.meets(Kinds::BLOCKERS) && !obstacle.kinds.has(Kind::Hazard);
            }
        });
        self.facts.insert(cell, facts);
        facts
    }
}
