//! A route as it was planned: keys, and where each should leave the body.

use glam::Vec2;

use crate::physics::Input;
use crate::search::reach::graph::{Graph, Hit};
use crate::search::reach::lattice::Lattice;
use crate::sim::Script;

/// It ends where the keys change, and where the body lands.
#[derive(Clone, Copy)]
pub(in crate::search::reach) struct Leg {
    pub input: Input,
    pub frames: usize,
    /// The corner that the plan ends it at.
    pub end: Option<Vec2>,
}

fn add_a_frame(legs: &mut Vec<Leg>, input: Input, end: Option<Vec2>, has_just_landed: bool) {
    match legs.last_mut() {
        Some(leg) if leg.input == input && !has_just_landed => {
            *leg = Leg { input, frames: leg.frames + 1, end }
        }
        _ => legs.push(Leg { input, frames: 1, end }),
    }
}

/// As the search made the moves.
pub(in crate::search::reach) fn legs_to(hit: Hit, lattice: &Lattice, graph: &Graph) -> Vec<Leg> {
    let mut legs = Vec::new();
    let mut has_just_landed = false;
    for (made, node) in graph.moves_to(hit) {
        for (frame, input) in (1..).zip(lattice.inputs(made)) {
            let end = if frame == made.frames { node } else { None };
            add_a_frame(&mut legs, input, end.map(|node| node.position), has_just_landed);
            has_just_landed = end.is_some_and(|node| node.has_landed);
        }
    }
    legs
}

pub(super) fn script_of(legs: &[Leg]) -> Script {
    let mut script = Script::default();
    for leg in legs {
        script.push(leg.frames, leg.input);
    }
    script
}
