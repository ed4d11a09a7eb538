//! Pushing a body out of each tile and static body in turn.

use glam::{DVec2, IVec2, Vec2};

use crate::diagnostic::{short, short_pair};
use crate::engine::kinematic::{Block, BodyStep, Outcome, WideState};
use crate::physics::carry::as_typed;
use crate::physics::{Axis, Drawing, Sink, Support};

/// What a static body allows beyond the step's own length, where a tile allows `tileBias`.
const OVERLAP_BIAS_PX: f64 = 4.0;

pub(super) struct Separation<'a, 'b, S> {
    step: &'a mut BodyStep<'b, S>,
    state: WideState,
    start: DVec2,
    /// The step's move, which stays as it was whatever the pushes do.
    delta: DVec2,
    outcome: Outcome,
    /// `tileBias` has let the body through, which explains any overlap that is left.
    has_passed_the_bias: bool,
}

/// For each axis, whether the block has a face on its low side and on its high side.
type Faces = [[bool; 2]; 2];

impl<'a, 'b, S: Sink> Separation<'a, 'b, S> {
    pub(super) fn run(mut state: WideState, blocks: &[Block], step: &'a mut BodyStep<'b, S>) -> Outcome {
        let start = state.position;
        state.position += state.intended;
        let delta = state.position - start;
        let moved = state.bounds_at(state.position);
        step.tell(|| {
            let sentence = format!("Both axes move at once, with no sweep, to {}.", short_pair(moved.min));
            ("Move".to_owned(), sentence, vec![Drawing::Trial { axis: Axis::Y, bounds: moved }])
        });
        let outcome = Outcome { intended: state.intended.as_vec2(), ..Outcome::default() };
        let mut separation = Self { step, state, start, delta, outcome, has_passed_the_bias: false };
        let listed_at = state.position;
        for block in blocks {
            if separation.overlaps(block) && separation.was_listed(block, listed_at) {
                separation.separate(block, blocks);
            }
        }

        if separation.step.sink.is_listening() && !separation.has_passed_the_bias {
            separation.tell_of_what_is_left(blocks);
        }

        let Self { step, mut state, outcome, .. } = separation;
        // The game object is moved by the difference, and the next step starts from it.
        state.position = start + (state.position - start);
        state.store_in(step.body);
        outcome
    }

    fn tell_of_what_is_left(&mut self, blocks: &[Block]) {
        for block in blocks.iter().filter(|block| !block.is_one_way) {
            let faces = self.faces(block, blocks);
            let all_faces = self
                .faces(block, &blocks.iter().copied().filter(|other| !other.is_one_way).collect::<Vec<_>>());
            if self.overlaps(block) && faces != all_faces {
                self.tell(block, true, || {
                    "A one-way tile beside it hides its face, so nothing pushes the body out.".to_owned()
                });
            } else if self.overlaps(block) {
                self.tell(block, true, || {
                    "Each tile is tried once, from the top row down, and it is still inside this one."
                        .to_owned()
                });
            }
        }
        let soles = self.state.bounds_at(self.state.position + DVec2::Y * 0.01);
        if self.outcome.support != Support::None
            && !blocks.iter().any(|block| block.obstacle.bounds.overlaps(&soles))
        {
            let sentence = "One tile stopped its fall before another pushed it off sideways, so it is `blocked.down` on nothing.";
            self.step.tell_fault(|| ("Separate".to_owned(), sentence.to_owned(), Vec::new()));
        }
    }

    /// The tiles are listed once, from a cell before the body up to its far side, before any push.
    fn was_listed(&self, block: &Block, position: DVec2) -> bool {
        let [low, high] = block.wide_corners();
        let size = high - low;
        block.cell.is_none()
            || (high.cmpgt(position - size).all() && low.cmplt(position + self.state.size).all())
    }

    fn overlaps(&self, block: &Block) -> bool {
        let [low, high] = block.wide_corners();
        self.state.position.cmplt(high).all() && (self.state.position + self.state.size).cmpgt(low).all()
    }

    fn faces(&self, block: &Block, blocks: &[Block]) -> Faces {
        let Some(cell) = block.cell else { return [[true; 2]; 2] };
        let are_apart =
            |other: &Block| self.step.around.settings.one_way_layer && other.is_one_way != block.is_one_way;
        let is_open = |step: IVec2| {
            let is_there = |other: &Block| {
                other.cell == Some(cell + step) && other.obstacle.layer == block.obstacle.layer
            };
            !blocks.iter().any(|other| is_there(other) && !are_apart(other))
        };
        [[IVec2::NEG_X, IVec2::X], [IVec2::NEG_Y, IVec2::Y]].map(|sides| sides.map(is_open))
    }

    fn separate(&mut self, block: &Block, blocks: &[Block]) {
        let [low, high] = block.wide_corners();
        let were_the_feet_above = self.start.y + self.state.size.y <= low.y + 1e-6;
        if block.is_one_way && self.step.around.settings.one_way_callback && !were_the_feet_above {
            return self.tell(block, false, || {
                "The callback passes over it, since the feet began below its top.".to_owned()
            });
        }
        let faces = self.faces(block, blocks);
        let has_faces = faces.map(|sides| sides.contains(&true));
        let near_side =
            (self.state.position - high).abs().min((self.state.position + self.state.size - low).abs());
        let is_x_first = match block.cell {
            None => false,
            Some(_) if self.delta.x != 0.0 && self.delta.y != 0.0 && has_faces == [true; 2] => {
                near_side.x < near_side.y
            }
            Some(_) => self.delta.x.abs() >= self.delta.y.abs(),
        };
        let order = if is_x_first { [Axis::X, Axis::Y] } else { [Axis::Y, Axis::X] };
        let mut was_pushed = false;
        for axis in order {
            if was_pushed && !self.overlaps(block) {
                break;
            }
            was_pushed |= self.push(block, faces, axis);
        }
        if !was_pushed && !self.has_passed_the_bias {
            self.tell(block, false, || "No face of it that the body is moving against stops it.".to_owned());
        }
    }

    /// Whether it pushed.
    fn push(&mut self, block: &Block, faces: Faces, axis: Axis) -> bool {
        let along = axis.along();
        let delta = self.delta[along];
        let is_forward = delta > 0.0;
        let stops_things = !block.is_one_way || (axis == Axis::Y && is_forward);
        if delta == 0.0 || !faces[along][usize::from(!is_forward)] || !stops_things {
            return false;
        }
        let [low, high] = block.wide_corners();
        let position = self.state.position[along];
        let depth =
            if is_forward { position + self.state.size[along] - low[along] } else { position - high[along] };
        let name = axis.name();
        let overlap = || short(depth.abs() as f32);
        let bias = as_typed(self.step.around.settings.tile_bias);
        if block.cell.is_some() && depth.abs() > bias {
            let is_a_fault = depth.abs() <= delta.abs() + 1e-6;
            self.has_passed_the_bias |= is_a_fault;
            self.tell(block, is_a_fault, || {
                format!(
                    "On {name}, the overlap of {} px is more than `tileBias` {bias}, so it is ignored.",
                    overlap()
                )
            });
            return false;
        }
        if block.cell.is_none() && depth.abs() > delta.abs() + OVERLAP_BIAS_PX {
            self.tell(block, false, || format!("On {name}, the overlap of {} px is more than the step and `overlapBias`, so it is ignored.", overlap()));
            return false;
        }

        self.state.position[along] -= depth;
        self.state.velocity[along] = 0.0;
        match (axis, is_forward) {
            (Axis::X, _) => self.outcome.hit_a_wall = true,
            (Axis::Y, false) => self.outcome.hit_a_ceiling = true,
            (Axis::Y, true) => self.outcome.support = self.outcome.support.max(block.obstacle.support()),
        }
        self.tell_of_the_push(block, axis, depth);
        true
    }

    fn tell_of_the_push(&mut self, block: &Block, axis: Axis, depth: f64) {
        let placed = self.state.bounds_at(self.state.position);
        let terrain = self.step.around.terrain;
        let bias = self.step.around.settings.tile_bias;
        let stride = self.delta[axis.along()].abs();
        let is_a_fault = depth.abs() > stride + 0.01;
        let told = || {
            let name = axis.name();
            let overlap = short(depth.abs() as f32);
            let reason = match (is_a_fault, block.is_one_way) {
                (false, _) => String::new(),
                (true, true) => format!(
                    " A one-way tile does not remember where the feet were, so it lifts any falling body within `tileBias` {}.",
                    short(bias)
                ),
                (true, false) => format!(
                    " That is more than the {} px that it moved on {name}, but within `tileBias` {}.",
                    short(stride as f32),
                    short(bias)
                ),
            };
            let sentence = format!(
                "It overlaps {} by {overlap} px on {name}: {name} = {}, v{name} → 0.{reason}",
                block.obstacle.describe(terrain),
                short(placed.min[axis.along()]),
            );
            let direction: Vec2 = axis.pair(-depth.signum() as f32, 0.0);
            let at = placed.center().clamp(block.obstacle.bounds.min, block.obstacle.bounds.max);
            let tested = Drawing::Tested { bounds: block.obstacle.bounds, is_hit: true };
            (
                "Separate".to_owned(),
                sentence,
                vec![tested, Drawing::Placed(placed), Drawing::Normal { at, direction }],
            )
        };
        if is_a_fault { self.step.tell_fault(told) } else { self.step.tell(told) }
    }

    fn tell(&mut self, block: &Block, is_a_fault: bool, sentence: impl FnOnce() -> String) {
        let terrain = self.step.around.terrain;
        let told = || {
            let sentence = format!("It overlaps {}. {}", block.obstacle.describe(terrain), sentence());
            (
                "Separate".to_owned(),
                sentence,
                vec![Drawing::Tested { bounds: block.obstacle.bounds, is_hit: false }],
            )
        };
        if is_a_fault { self.step.tell_fault(told) } else { self.step.tell(told) }
    }
}
