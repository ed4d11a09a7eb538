//! What one leading edge meets in one layer.

use glam::{IVec2, Vec2, Vec4};

use crate::geom::{Aabb, CellRect, floors};
use crate::physics::{
    Axis, CollisionLayer, Kind, Kinds, Obstacle, Piece, Ramp, Site, Surroundings, TileForm, rounding_slack,
};

/// The leading edge on its way along one axis.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub axis: Axis,
    pub is_forward: bool,
    pub sweeps: bool,
    /// Where it starts and ends along the axis.
    pub start: f32,
    pub end: f32,
    /// The two probes across the axis. The second has had the tolerance taken off.
    pub sides: [f32; 2],
    /// The box that it belongs to, at the start.
    pub body: Aabb,
}

impl Edge {
    /// Worked out on demand, since the classic rule on whole cells never needs it.
    fn slack(&self) -> f32 {
        rounding_slack(&self.body)
    }
}

/// The nearest thing in an edge's way within one layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Hits {
    pub nearest: Option<(f32, Obstacle)>,
    pub sides: [bool; 2],
}

impl Hits {
    fn add(&mut self, edge: &Edge, face: f32, obstacle: Obstacle, sides: [bool; 2]) {
        self.sides = [self.sides[0] | sides[0], self.sides[1] | sides[1]];
        let is_better = |(best, other): (f32, Obstacle)| {
            if face == best { obstacle.support() > other.support() } else { (face < best) == edge.is_forward }
        };
        if self.nearest.is_none_or(is_better) {
            self.nearest = Some((face, obstacle));
        }
    }
}

/// How edges are tested, for one body in one step.
#[derive(Clone, Copy)]
pub(super) struct Tester<'a> {
    pub around: Surroundings<'a>,
    pub width: f32,
    /// One-way ground at or above this height is passed through.
    pub passes_down_to: f32,
    pub is_exact: bool,
    pub probes_every_cell: bool,
}

impl Tester<'_> {
    /// Returns the first and last cell of the block that it looked in.
    pub(super) fn probe_cells(
        &self,
        edge: &Edge,
        index: usize,
        layer: &CollisionLayer,
        hits: &mut Hits,
    ) -> [IVec2; 2] {
        let axis = edge.axis;
        let along = edge.axis.along();
        let across = edge.axis.across();
        let start = match (edge.sweeps, edge.is_forward) {
            (false, _) => edge.end,
            (true, true) => edge.start - edge.slack(),
            (true, false) => edge.start + edge.slack(),
        };
        let lanes = |values: Vec2| Vec4::new(values[along], values[along], values[across], values[across]);
        let coordinates = Vec4::new(edge.end, start, edge.sides[0], edge.sides[1]);
        let [last_line, start_line, sides @ ..] =
            cell_indices(coordinates, lanes(layer.offset), lanes(layer.cell_size), self.is_exact);
        let first_line = match (edge.sweeps, edge.is_forward) {
            (false, _) => last_line,
            (true, true) => last_line.min(start_line.saturating_add(1)),
            (true, false) => last_line.max(start_line.saturating_sub(1)),
        };
        let corners: [IVec2; 2] = [axis.pair(first_line, sides[0]), axis.pair(last_line, sides[1])];
        if first_line == last_line && (!self.probes_every_cell || sides[0].abs_diff(sides[1]) <= 1) {
            let kinds = [layer.cells.get(corners[0]), layer.cells.get(corners[1])];
            if kinds[0].union(kinds[1]).meets(Kinds::BLOCKERS) {
                self.probe_cell(edge, index, layer, (corners[0], kinds[0]), sides, hits);
                self.probe_cell(edge, index, layer, (corners[1], kinds[1]), sides, hits);
            }
        } else {
            *hits = self.probe_block(*edge, index, layer, corners);
        }
        corners
    }

    fn probe_cell(
        &self,
        edge: &Edge,
        index: usize,
        layer: &CollisionLayer,
        (cell, kinds): (IVec2, Kinds),
        sides: [i32; 2],
        hits: &mut Hits,
    ) {
        let along = edge.axis.along();
        let lane = cell[edge.axis.across()];
        let bounds = layer.cell_bounds(cell);
        if kinds.has(Kind::Solid) || (kinds.meets(Kinds::BLOCKERS) && self.lands_on(*edge, kinds, bounds)) {
            let face = if edge.is_forward { bounds.min[along] } else { bounds.max[along] };
            let obstacle = Obstacle { layer: index, site: Site::Cell(cell), kinds, bounds };
            hits.add(edge, face, obstacle, [sides[0] == lane, sides[1] == lane]);
        }
    }

    /// Only stored cells are visited, so even an absurd speed costs no more than the map's width.
    fn probe_block(self, edge: Edge, index: usize, layer: &CollisionLayer, corners: [IVec2; 2]) -> Hits {
        let across = edge.axis.across();
        let mut hits = Hits::default();
        let sides = corners.map(|corner| corner[across]);
        layer.cells.for_each_filled_in(CellRect::spanning(corners[0], corners[1]), |cell, kinds| {
            if self.probes_every_cell || sides.contains(&cell[across]) {
                self.probe_cell(&edge, index, layer, (cell, kinds), sides, &mut hits);
            }
        });
        hits
    }

    pub(super) fn probe_pieces(
        self,
        edge: Edge,
        index: usize,
        layer: &CollisionLayer,
        mut hits: Hits,
    ) -> Hits {
        let axis = edge.axis;
        let low = edge.start.min(edge.end);
        let high = edge.start.max(edge.end);
        let swept = Aabb::new(
            axis.pair(low, edge.sides[0].min(edge.sides[1])),
            axis.pair(high, edge.body.max[axis.across()]),
        );
        self.around.pieces_near(layer, &swept.grown(edge.slack()), Kinds::BLOCKERS, |at, piece| {
            self.probe_piece(&edge, index, at, piece, &mut hits)
        });
        hits
    }

    /// Whether one-way ground or a ladder's top stops this edge.
    fn lands_on(self, edge: Edge, kinds: Kinds, bounds: Aabb) -> bool {
        let top = bounds.min.y;
        (edge.axis, edge.is_forward) == (Axis::Y, true)
            && (edge.start <= top + edge.slack() && top <= edge.end)
            && top > self.passes_down_to + edge.slack()
            && (kinds.has(Kind::OneWay) || self.around.is_ladder_top(&bounds))
    }

    /// Where a ceiling ramp stops this edge, and which of its corners touch. Like any ramp, it is always swept.
    fn meets_ceiling(&self, edge: &Edge, ramp: Ramp) -> Option<(f32, [bool; 2])> {
        let cell = ramp.cell;
        let across = edge.axis.across();
        let slack = edge.slack();
        if edge.sides[1] < cell.min[across] || cell.max[across] <= edge.sides[0] {
            return None;
        }
        match (edge.axis, edge.is_forward) {
            (Axis::Y, true) => {
                let sides = edge.sides.map(|side| cell.min.x <= side && side < cell.max.x);
                (edge.start <= cell.min.y + slack && cell.min.y <= edge.end).then_some((cell.min.y, sides))
            }
            (Axis::Y, false) => {
                let underside = ramp.lowest_between(edge.sides[0], edge.sides[0] + self.width);
                let sides = [ramp.slope() <= 0.0, ramp.slope() >= 0.0];
                (edge.start >= cell.min.y - slack && edge.end < underside).then_some((underside, sides))
            }
            (Axis::X, _) => Some((side_of_ceiling(edge, ramp)?, [true, edge.sides[1] < cell.max.y])),
        }
    }

    fn probe_piece(&self, edge: &Edge, layer: usize, index: usize, piece: &Piece, hits: &mut Hits) {
        let along = edge.axis.along();
        let across = edge.axis.across();
        let (bounds, ramp) = match piece.tile_form {
            TileForm::Rect(rect) | TileForm::WholeCell(rect) => (rect, None),
            TileForm::Ramp(ramp) if ramp.is_ceiling => {
                if let Some((face, sides)) = self.meets_ceiling(edge, ramp) {
                    let obstacle =
                        Obstacle { layer, site: Site::Piece(index), kinds: piece.kinds, bounds: ramp.cell };
                    hits.add(edge, face, obstacle, sides);
                }
                return;
            }
            // Sideways, ramps are walked rather than probed.
            TileForm::Ramp(ramp) if edge.axis == Axis::Y => (ramp.cell, Some(ramp)),
            TileForm::Ramp(_) | TileForm::Ignored => return,
        };
        let sides = edge.sides.map(|side| bounds.min[across] <= side && side < bounds.max[across]);
        let is_abreast = bounds.min[across] <= edge.sides[1] && edge.sides[0] < bounds.max[across];
        let low = bounds.min[along];
        let high = bounds.max[along];
        let is_passed = if edge.is_forward {
            edge.start <= low + edge.slack() && low <= edge.end
        } else {
            edge.start >= high - edge.slack() && high > edge.end
        };
        let near_face = if edge.is_forward { low } else { high };
        let face = match ramp {
            Some(ramp) if edge.is_forward => {
                let surface = ramp.highest_between(edge.sides[0], edge.sides[0] + self.width);
                (is_abreast && edge.start <= high + edge.slack() && surface <= edge.end).then_some(surface)
            }
            Some(_) => (is_abreast && is_passed).then_some(high),
            None if sides == [false; 2] && !(self.probes_every_cell && is_abreast) => None,
            None if piece.kinds.meets(Kinds::WALLS) => {
                ((low <= edge.end && edge.end < high) || (edge.sweeps && is_passed)).then_some(near_face)
            }
            None => self.lands_on(*edge, piece.kinds, bounds).then_some(low),
        };
        if let Some(face) = face {
            // Only the uphill corner rests on a ramp.
            let resting = match ramp {
                Some(ramp) if edge.is_forward => Some([ramp.slope() >= 0.0, ramp.slope() <= 0.0]),
                _ => None,
            };
            hits.add(
                edge,
                face,
                Obstacle { layer, site: Site::Piece(index), kinds: piece.kinds, bounds },
                resting.unwrap_or(sides),
            );
        }
    }
}

/// Where an edge that goes sideways first meets a ceiling ramp: at its upright side, or on its slant.
fn side_of_ceiling(edge: &Edge, ramp: Ramp) -> Option<f32> {
    let cell = ramp.cell;
    let slack = edge.slack();
    let head = edge.sides[0];
    let (is_reached, is_past_its_side) = if edge.is_forward {
        (edge.start < cell.max.x && cell.min.x < edge.end, edge.start > cell.min.x + slack)
    } else {
        (edge.start > cell.min.x && edge.end < cell.max.x, edge.start < cell.max.x - slack)
    };
    let entry = edge.start.clamp(cell.min.x, cell.max.x);
    let exit = edge.end.clamp(cell.min.x, cell.max.x);
    let clearance = head - ramp.surface_at(entry);
    let is_descending = ramp.surface_at(exit) > ramp.surface_at(entry);
    // A body that is somehow inside may leave.
    let is_leaving = is_past_its_side && (!is_descending || clearance < -ramp.lip());
    if !is_reached || is_leaving || ramp.lowest_between(entry, exit) <= head + slack {
        return None;
    }
    Some(if clearance <= 0.0 { entry } else { entry + clearance / ramp.slope() })
}

/// Four at once, since that costs the processor no more than one.
#[inline(always)]
pub(super) fn cell_indices(coordinates: Vec4, origins: Vec4, sides: Vec4, is_exact: bool) -> [i32; 4] {
    let quotients = (coordinates - origins) / sides;
    if !is_exact {
        return floors(quotients, |indices| indices);
    }
    // The division can round across a grid line, which the exact rule may not allow.
    floors(quotients, |indices| {
        let is_before = coordinates.cmplt(indices * sides + origins);
        let is_after = coordinates.cmpge((indices + 1.0) * sides + origins);
        indices + Vec4::select(is_before, Vec4::NEG_ONE, Vec4::select(is_after, Vec4::ONE, Vec4::ZERO))
    })
}
