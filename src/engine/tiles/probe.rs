//! One axis of a move, through every layer in turn.

use glam::{IVec2, Vec2};

use super::hits::{Edge, Hits, Tester};
use crate::geom::{Aabb, just_before};
use crate::physics::settings::{EdgeProbes, FarEdge};
use crate::physics::{
    Axis, Body, CollisionLayer, Kind, Kinds, Obstacle, Operation, Probe, Sink, Support, Surroundings,
    rounding_slack,
};

const EVERYWHERE: Aabb = Aabb { min: Vec2::MIN, max: Vec2::MAX };

#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    /// The body's corner on this axis, once it is against the face.
    pub position: f32,
    pub face: f32,
    pub obstacle: Obstacle,
}

pub(super) struct Prober<'a, S> {
    pub around: Surroundings<'a>,
    pub size: Vec2,
    index: usize,
    sink: &'a mut S,
    velocity: Vec2,
    tester: Tester<'a>,
}

impl<'a, S: Sink> Prober<'a, S> {
    pub(super) fn new(index: usize, body: &Body, around: Surroundings<'a>, sink: &'a mut S) -> Self {
        Self {
            around,
            size: body.collider.size(),
            index,
            sink,
            velocity: body.velocity,
            tester: Tester {
                around,
                width: body.collider.size().x,
                passes_down_to: if body.is_climbing {
                    f32::INFINITY
                } else {
                    body.dropping_from.unwrap_or(f32::NEG_INFINITY)
                },
                is_exact: around.settings.far_edge == FarEdge::Exact,
                probes_every_cell: around.settings.edge_probes == EdgeProbes::EveryCell,
            },
        }
    }

    pub(super) fn note(&mut self, operation: impl FnOnce() -> Operation) {
        self.sink.note(self.index, operation);
    }

    /// Moves the box at `from` along one axis towards `target`, as the settings say, and tells the sink.
    pub(super) fn travel(&mut self, axis: Axis, from: Vec2, target: f32, is_forward: bool) -> Option<Stop> {
        let size = self.size;
        self.note(|| Operation::Trial {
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
        let size = self.size;
        let speed = self.velocity[axis.along()];
        self.note(|| {
            let bounds = Aabb::from_min_size(axis.pair(stop.position, from[axis.across()]), size);
            Operation::Stopped { axis, is_forward, face: stop.face, bounds, speed, obstacle: stop.obstacle }
        });
    }

    /// A look up or down that is no part of the move itself, so it always sweeps and is never reported.
    pub(super) fn look(&self, from: Vec2, target_y: f32, is_down: bool) -> Option<Stop> {
        let mut silent = Prober {
            around: self.around,
            size: self.size,
            index: self.index,
            sink: &mut (),
            velocity: self.velocity,
            tester: self.tester,
        };
        silent.search(Axis::Y, from, target_y, is_down, true)
    }

    pub(super) fn support_at(&self, position: Vec2) -> Support {
        let reach = rounding_slack(&Aabb::from_min_size(position, self.size));
        self.look(position, position.y + reach, true).map_or(Support::None, |floor| floor.obstacle.support())
    }

    fn search(
        &mut self,
        axis: Axis,
        from: Vec2,
        mut target: f32,
        is_forward: bool,
        sweeps: bool,
    ) -> Option<Stop> {
        let along = axis.along();
        let across = axis.across();
        let lead = if is_forward { self.size[along] } else { 0.0 };
        let far_side = from[across] + self.size[across];
        let sides = [
            from[across],
            if self.tester.is_exact {
                far_side.next_down()
            } else {
                far_side - self.around.settings.tolerance
            },
        ];
        let body = Aabb::from_min_size(from, self.size);
        let mut stop: Option<Stop> = None;
        let around = self.around;
        let is_listening = self.sink.is_listening();
        // The phases show a probe of every layer.
        let layers_up_to = |target: f32| {
            let ends = Aabb::new(axis.pair(target, sides[1]), axis.pair(target + lead, sides[1]));
            let passed = body.union(&ends);
            let area = if is_listening { EVERYWHERE } else { passed.grown(rounding_slack(&passed)) };
            around.layers_near(&area, Kinds::BLOCKERS)
        };
        let mut layers = layers_up_to(target);
        let mut first_unprobed = 0;
        while let Some((index, layer)) = layers.find(|(index, _)| *index >= first_unprobed) {
            first_unprobed = index + 1;
            let edge =
                Edge { axis, is_forward, sweeps, start: from[along] + lead, end: target + lead, sides, body };
            let mut hits = Hits::default();
            let mut cells = None;
            if layer.has_cells_of(Kinds::BLOCKERS) {
                cells = Some(self.tester.probe_cells(&edge, index, layer, &mut hits));
            }
            if layer.has_pieces_of(Kinds::BLOCKERS) {
                hits = self.tester.probe_pieces(edge, index, layer, hits);
            }

            let every_cell = self.tester.probes_every_cell;
            self.note(|| {
                Operation::Probed(Probe {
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
                && stop.is_none_or(|stop| stop.face != face || obstacle.support() > stop.obstacle.support())
            {
                target = if is_forward && (self.tester.is_exact || obstacle.kinds.has(Kind::Slope)) {
                    just_before(face, lead)
                } else {
                    face - lead
                };
                stop = Some(Stop { position: target, face, obstacle });
                // A body that was inside something is sent back, perhaps to where other layers are.
                layers = layers_up_to(target);
            }
        }
        stop
    }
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
