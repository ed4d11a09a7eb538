//! The usual step, taken quickly: one layer of whole cells, and nothing near but solid ones.
//!
//! This fast path returns exactly what the probes would. If it cannot be sure, the probes run. A step whose
//! operations are wanted never comes here, and a property test holds the two equal.

use glam::{IVec2, Vec2, Vec4};

use super::hits::cell_indices;
use super::resolved::Resolved;
use crate::geom::{Aabb, DenseCells, just_before};
use crate::physics::settings::{AxisOrder, EdgeProbes, FarEdge};
use crate::physics::{Axis, Kind, Kinds, Support, Surroundings, rounding_slack};

/// What is the same for every body in a step.
#[derive(Clone, Copy)]
pub(super) struct Shortcut<'a> {
    around: &'a Surroundings<'a>,
    cells: DenseCells<'a, Kinds>,
    origin: Vec2,
    cell_size: Vec2,
    has_shapes: bool,
    /// A move under this, rounding included, leaves a sweep nothing more to find.
    short_move: f32,
    pub switches: Switches,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Switches {
    order: AxisOrder,
    sweeps: bool,
    is_exact: bool,
    probes_every_cell: bool,
}

impl Switches {
    pub(super) const CLASSIC: Self =
        Self { order: AxisOrder::Independent, sweeps: false, is_exact: false, probes_every_cell: false };
    pub(super) const ROBUST: Self =
        Self { order: AxisOrder::XThenY, sweeps: true, is_exact: true, probes_every_cell: true };
}

impl<'a> Shortcut<'a> {
    /// Given a constant, the compiler drops every test of a switch from the loop.
    #[inline(always)]
    pub(super) fn with(self, switches: Switches) -> Self {
        Self { switches, ..self }
    }

    #[inline(always)]
    pub(super) fn new(around: &'a Surroundings<'a>) -> Option<Self> {
        let layer = around.only_grid()?;
        let settings = around.settings;
        Some(Self {
            around,
            cells: layer.cells.dense()?,
            origin: layer.offset,
            cell_size: layer.cell_size,
            has_shapes: around.terrain.piece_kinds.meets(Kinds::BLOCKERS),
            short_move: layer.cell_size.min_element() * 0.75,
            switches: Switches {
                order: settings.axis_order,
                sweeps: settings.sweep,
                is_exact: settings.far_edge == FarEdge::Exact,
                probes_every_cell: settings.edge_probes == EdgeProbes::EveryCell,
            },
        })
    }

    #[inline(always)]
    pub(super) fn resolve(&self, from: Vec2, size: Vec2, by: Vec2) -> Option<Resolved> {
        let is_long = || {
            by.x.abs().max(by.y.abs()) + (from.x.abs() + from.y.abs() + size.x + size.y) * 1e-6
                >= self.short_move
        };
        if (self.switches.sweeps && is_long())
            || (self.has_shapes && is_near_a_shape(self.around, from, size, by))
        {
            return None;
        }
        let order = self.switches.order;
        let (x, y);
        if order == AxisOrder::YThenX {
            y = self.travel(Axis::Y, from, size, by.y)?;
            x = self.travel(Axis::X, from.with_y(y.0), size, by.x)?;
        } else {
            x = self.travel(Axis::X, from, size, by.x)?;
            y = self.travel(
                Axis::Y,
                if order == AxisOrder::XThenY { from.with_x(x.0) } else { from },
                size,
                by.y,
            )?;
        }
        let support = if y.1 && by.y > 0.0 { Support::Solid } else { Support::None };
        Some(Resolved { position: Vec2::new(x.0, y.0), is_stopped: [x.1, y.1], support })
    }

    /// Where the box ends on this axis, and whether it was stopped.
    #[inline(always)]
    fn travel(&self, axis: Axis, from: Vec2, size: Vec2, by: f32) -> Option<(f32, bool)> {
        let settings = self.around.settings;
        let along = axis.along();
        let across = axis.across();
        let target = from[along] + by;
        let is_forward = by > 0.0;
        if by == 0.0 {
            return Some((target, false));
        }
        let lead = if is_forward { size[along] } else { 0.0 };
        let far_side = from[across] + size[across];
        let far_side =
            if self.switches.is_exact { far_side.next_down() } else { far_side - settings.tolerance };
        let lanes = |values: Vec2| Vec4::new(values[along], values[along], values[across], values[across]);
        let coordinates = Vec4::new(target + lead, target + lead, from[across], far_side);
        let [line, _, first, last] =
            cell_indices(coordinates, lanes(self.origin), lanes(self.cell_size), self.switches.is_exact);
        let kinds_in = |lane: i32| self.cells.get(axis.pair::<i32, IVec2>(line, lane));
        let mut kinds = kinds_in(first).union(kinds_in(last));
        if self.switches.probes_every_cell && first.abs_diff(last) > 1 {
            let between = Some(first + 1..last).filter(|between| (1..16).contains(&between.len()))?;
            kinds = between.fold(kinds, |kinds, lane| kinds.union(kinds_in(lane)));
        }
        if !kinds.has(Kind::Solid) {
            let may_land = axis == Axis::Y && is_forward && kinds.meets(Kinds::BLOCKERS);
            return (!may_land).then_some((target, false));
        }
        let face = (line + i32::from(!is_forward)) as f32 * self.cell_size[along] + self.origin[along];
        let stop = if is_forward && self.switches.is_exact { just_before(face, lead) } else { face - lead };
        // A body that is pushed back ends where no shape was looked for.
        let is_pushed_back = self.has_shapes && (from[along] - stop) * by.signum() > 0.5;
        (!is_pushed_back).then_some((stop, true))
    }
}

/// It looks at least as far as the probes and the ramps would.
#[inline(never)]
fn is_near_a_shape(around: &Surroundings<'_>, from: Vec2, size: Vec2, by: Vec2) -> bool {
    let path = Aabb::from_min_size(from, size).union(&Aabb::from_min_size(from + by, size));
    let near = path.grown(by.x.abs() + 1.0 + around.settings.tolerance + 2.0 * rounding_slack(&path));
    around.may_have_pieces_in(&near, Kinds::BLOCKERS)
}
