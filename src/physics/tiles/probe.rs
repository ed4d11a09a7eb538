//! One axis of a move, tested against cells, rectangles and the tops and undersides of ramps.

use glam::{IVec2, Vec2};

use super::support_from;
use crate::geom::{Aabb, CellRect, ulp};
use crate::physics::settings::{EdgeProbes, FarEdge};
use crate::physics::surroundings::rounding_slack;
use crate::physics::{Axis, Body, CollisionLayer, Kind, Kinds, Obstacle, Piece, Probe, Sink, Site, Support};
use crate::physics::{Surroundings, TileForm, Trace};

/// Ladders are here for their tops.
const BLOCKERS: Kinds = Kinds::GROUND.with(Kind::Ladder);

#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    /// The body's corner on this axis, once it is against the face.
    pub position: f32,
    pub face: f32,
    pub obstacle: Obstacle,
}

/// The leading edge on its way along one axis.
#[derive(Clone, Copy)]
struct Edge {
    axis: Axis,
    is_forward: bool,
    sweeps: bool,
    /// Where it starts and ends along the axis.
    start: f32,
    end: f32,
    /// The two probes across the axis. The second has had the tolerance taken off.
    sides: [f32; 2],
    slack: f32,
}

/// The nearest thing in an edge's way within one layer.
#[derive(Default)]
struct Hits {
    nearest: Option<(f32, Obstacle)>,
    sides: [bool; 2],
}

impl Hits {
    #[inline]
    fn add(&mut self, edge: &Edge, face: f32, obstacle: Obstacle, sides: [bool; 2]) {
        self.sides = [self.sides[0] | sides[0], self.sides[1] | sides[1]];
        let is_better = |(best, other): (f32, Obstacle)| match face == best {
            true => support_from(&obstacle) > support_from(&other),
            false => (face < best) == edge.is_forward,
        };
        if self.nearest.is_none_or(is_better) {
            self.nearest = Some((face, obstacle));
        }
    }
}

pub(super) struct Prober<'a, S> {
    pub around: Surroundings<'a>,
    pub size: Vec2,
    index: usize,
    sink: &'a mut S,
    velocity: Vec2,
    /// One-way ground at or above this height is passed through.
    passes_down_to: f32,
    is_exact: bool,
    probes_every_cell: bool,
}

impl<'a, S: Sink> Prober<'a, S> {
    #[inline]
    pub(super) fn new(index: usize, body: &Body, around: Surroundings<'a>, sink: &'a mut S) -> Self {
        Self {
            around,
            size: body.collider.size(),
            index,
            sink,
            velocity: body.velocity,
            passes_down_to: if body.is_climbing {
                f32::INFINITY
            } else {
                body.dropping_from.unwrap_or(f32::NEG_INFINITY)
            },
            is_exact: around.settings.far_edge == FarEdge::Exact,
            probes_every_cell: around.settings.edge_probes == EdgeProbes::EveryCell,
        }
    }

    pub(super) fn note(&mut self, trace: impl FnOnce() -> Trace) {
        self.sink.note(self.index, trace);
    }

    /// Moves the box at `from` along one axis towards `target`, as the settings say, and tells the sink.
    #[inline]
    pub(super) fn travel(&mut self, axis: Axis, from: Vec2, target: f32, is_forward: bool) -> Option<Stop> {
        let size = self.size;
        self.note(|| Trace::Trial {
            axis,
            bounds: Aabb::from_min_size(axis.pair(target, from[axis.across()]), size),
        });
        let stop = self.search(axis, from, target, is_forward, self.around.settings.sweep);
        if let Some(stop) = stop {
            self.note_stop(axis, from, is_forward, stop);
        }
        stop
    }

    pub(super) fn note_stop(&mut self, axis: Axis, from: Vec2, is_forward: bool, stop: Stop) {
        let (size, speed) = (self.size, self.velocity[axis.along()]);
        self.note(|| {
            let bounds = Aabb::from_min_size(axis.pair(stop.position, from[axis.across()]), size);
            Trace::Stopped { axis, is_forward, face: stop.face, bounds, speed, obstacle: stop.obstacle }
        });
    }

    /// A look up or down that is no part of the move itself, so it always sweeps and is never traced.
    pub(super) fn look(&self, from: Vec2, target_y: f32, is_down: bool) -> Option<Stop> {
        let mut silent = Prober {
            around: self.around,
            size: self.size,
            index: self.index,
            sink: &mut (),
            velocity: self.velocity,
            passes_down_to: self.passes_down_to,
            is_exact: self.is_exact,
            probes_every_cell: self.probes_every_cell,
        };
        silent.search(Axis::Y, from, target_y, is_down, true)
    }

    pub(super) fn support_at(&self, position: Vec2) -> Support {
        let reach = rounding_slack(&Aabb::from_min_size(position, self.size));
        self.look(position, position.y + reach, true)
            .map_or(Support::None, |floor| support_from(&floor.obstacle))
    }

    #[inline]
    fn search(
        &mut self,
        axis: Axis,
        from: Vec2,
        mut target: f32,
        is_forward: bool,
        sweeps: bool,
    ) -> Option<Stop> {
        let (along, across) = (axis.along(), axis.across());
        let lead = if is_forward { self.size[along] } else { 0.0 };
        let far_side = from[across] + self.size[across];
        let sides = [
            from[across],
            if self.is_exact { far_side.next_down() } else { far_side - self.around.settings.tolerance },
        ];
        let slack = rounding_slack(&Aabb::from_min_size(from, self.size));
        let mut stop: Option<Stop> = None;
        for (index, layer) in self.around.layers().filter(|(_, layer)| layer.kinds().meets(BLOCKERS)) {
            let edge = Edge {
                axis,
                is_forward,
                sweeps,
                start: from[along] + lead,
                end: target + lead,
                sides,
                slack,
            };
            let mut hits = Hits::default();
            let cells =
                layer.has_cells_of(BLOCKERS).then(|| self.probe_cells(&edge, index, layer, &mut hits));
            let (low, high) = (edge.start.min(edge.end), edge.start.max(edge.end));
            let swept =
                Aabb::new(axis.pair(low, sides[0].min(sides[1])), axis.pair(high, far_side)).grown(slack);
            layer.pieces_near(&swept, BLOCKERS, |at, piece| {
                self.probe_piece(&edge, index, at, piece, &mut hits)
            });

            let every_cell = self.probes_every_cell;
            self.note(|| {
                Trace::Probed(Probe {
                    axis,
                    is_forward,
                    layer: index,
                    points: sides.map(|side| axis.pair(edge.end, side)),
                    hits: hits.sides,
                    looked_at: cells.map_or_else(Vec::new, |cells| blocks_of(layer, axis, cells, every_cell)),
                    obstacle: hits.nearest.map(|(_, obstacle)| obstacle),
                })
            });
            if let Some((face, obstacle)) = hits.nearest
                && stop.is_none_or(|stop| {
                    stop.face != face || support_from(&obstacle) > support_from(&stop.obstacle)
                })
            {
                target = match is_forward {
                    true if self.is_exact || obstacle.kinds.has(Kind::Slope) => just_before(face, lead),
                    _ => face - lead,
                };
                stop = Some(Stop { position: target, face, obstacle });
            }
        }
        stop
    }

    /// Returns the first and last cell of the block that it looked in.
    #[inline]
    fn probe_cells(&self, edge: &Edge, index: usize, layer: &CollisionLayer, hits: &mut Hits) -> [IVec2; 2] {
        let (axis, along, across) = (edge.axis, edge.axis.along(), edge.axis.across());
        let last_line = self.cell_index(layer, along, edge.end);
        let first_line = match (edge.sweeps, edge.is_forward) {
            (false, _) => last_line,
            (true, true) => {
                last_line.min(self.cell_index(layer, along, edge.start - edge.slack).saturating_add(1))
            }
            (true, false) => {
                last_line.max(self.cell_index(layer, along, edge.start + edge.slack).saturating_sub(1))
            }
        };
        let sides = edge.sides.map(|side| self.cell_index(layer, across, side));
        let corners: [IVec2; 2] = [axis.pair(first_line, sides[0]), axis.pair(last_line, sides[1])];

        let mut test = |cell: IVec2, kinds: Kinds| {
            if kinds.meets(BLOCKERS) {
                let bounds = layer.cell_bounds(cell);
                if kinds.has(Kind::Solid) || self.lands_on(edge, kinds, &bounds) {
                    let face = if edge.is_forward { bounds.min[along] } else { bounds.max[along] };
                    let obstacle = Obstacle { layer: index, site: Site::Cell(cell), kinds, bounds };
                    hits.add(edge, face, obstacle, sides.map(|side| side == cell[across]));
                }
            }
        };
        if first_line == last_line && (!self.probes_every_cell || sides[0].abs_diff(sides[1]) <= 1) {
            corners.into_iter().for_each(|cell| test(cell, layer.cells.get(cell)));
        } else {
            // Only stored cells are visited, so even an absurd speed costs no more than the map's width.
            let block = layer.cells.filled_in(CellRect::spanning(corners[0], corners[1]));
            block
                .filter(|(cell, _)| self.probes_every_cell || sides.contains(&cell[across]))
                .for_each(|(cell, kinds)| test(cell, kinds));
        }
        corners
    }

    #[inline]
    fn cell_index(&self, layer: &CollisionLayer, axis: usize, coordinate: f32) -> i32 {
        let (origin, side) = (layer.offset[axis], layer.cell_size[axis]);
        let index = ((coordinate - origin) / side).floor() as i32;
        // The division can round across a grid line, which the exact rule may not allow.
        let line = |index: i32| index as f32 * side + origin;
        match self.is_exact {
            true if coordinate < line(index) => index.saturating_sub(1),
            true if coordinate >= line(index.saturating_add(1)) => index.saturating_add(1),
            _ => index,
        }
    }

    /// Whether one-way ground or a ladder's top stops this edge.
    fn lands_on(&self, edge: &Edge, kinds: Kinds, bounds: &Aabb) -> bool {
        let top = bounds.min.y;
        (edge.axis, edge.is_forward) == (Axis::Y, true)
            && (edge.start <= top + edge.slack && top <= edge.end)
            && top > self.passes_down_to + edge.slack
            && (kinds.has(Kind::OneWay) || self.around.is_ladder_top(bounds))
    }

    fn probe_piece(&self, edge: &Edge, layer: usize, index: usize, piece: &Piece, hits: &mut Hits) {
        let (along, across) = (edge.axis.along(), edge.axis.across());
        let (bounds, ramp) = match piece.tile_form {
            TileForm::Rect(rect) | TileForm::WholeCell(rect) => (rect, None),
            // Sideways, ramps are walked rather than probed.
            TileForm::Ramp(ramp) if edge.axis == Axis::Y => (ramp.cell, Some(ramp)),
            TileForm::Ramp(_) | TileForm::Ignored => return,
        };
        let sides = edge.sides.map(|side| bounds.min[across] <= side && side < bounds.max[across]);
        let is_abreast = bounds.min[across] <= edge.sides[1] && edge.sides[0] < bounds.max[across];
        let (low, high) = (bounds.min[along], bounds.max[along]);
        let is_passed = match edge.is_forward {
            true => edge.start <= low + edge.slack && low <= edge.end,
            false => edge.start >= high - edge.slack && high > edge.end,
        };
        let near_face = if edge.is_forward { low } else { high };
        let face = match ramp {
            Some(ramp) if edge.is_forward => {
                let surface = ramp.highest_between(edge.sides[0], edge.sides[0] + self.size.x);
                (is_abreast && edge.start <= high + edge.slack && surface <= edge.end).then_some(surface)
            }
            Some(_) => (is_abreast && is_passed).then_some(high),
            None if sides == [false; 2] && !(self.probes_every_cell && is_abreast) => None,
            None if piece.kinds.meets(Kinds::WALLS) => {
                ((low <= edge.end && edge.end < high) || (edge.sweeps && is_passed)).then_some(near_face)
            }
            None => self.lands_on(edge, piece.kinds, &bounds).then_some(low),
        };
        if let Some(face) = face {
            // Only the uphill corner rests on a ramp.
            let resting =
                ramp.filter(|_| edge.is_forward).map(|ramp| [ramp.slope() >= 0.0, ramp.slope() <= 0.0]);
            hits.add(
                edge,
                face,
                Obstacle { layer, site: Site::Piece(index), kinds: piece.kinds, bounds },
                resting.unwrap_or(sides),
            );
        }
    }
}

/// The corner of a box of this length that ends on `face`, rounded so that it never ends past it.
pub(in crate::physics) fn just_before(face: f32, length: f32) -> f32 {
    let corner = face - length;
    if corner + length > face { corner - ulp(corner).max(ulp(face)) } else { corner }
}

fn blocks_of(layer: &CollisionLayer, axis: Axis, [first, last]: [IVec2; 2], every_cell: bool) -> Vec<Aabb> {
    let block = |a: IVec2, b: IVec2| layer.cell_bounds(a).union(&layer.cell_bounds(b));
    let lane = |side: IVec2| {
        block(
            axis.pair(first[axis.along()], side[axis.across()]),
            axis.pair(last[axis.along()], side[axis.across()]),
        )
    };
    let mut blocks = if every_cell { vec![block(first, last)] } else { vec![lane(first), lane(last)] };
    blocks.dedup();
    blocks
}
