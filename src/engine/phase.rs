//! One frame of one body, told phase by phase in sentences with the real numbers.

use crate::diagnostic::ScriptLine;
use glam::{IVec2, Vec2};

use super::plan::{Plan, PlannedBody};
use crate::diagnostic::{short, short_pair};
use crate::geom::Aabb;
use crate::physics::{Body, Contact, Motion, Operation, Surroundings, VerticalMove};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Phase {
    pub name: String,
    pub sentences: Vec<String>,
    /// What to draw for it.
    pub operations: Vec<Operation>,
    /// The point worth magnifying.
    pub focus: Option<Vec2>,
    /// It acts on what the phase before it found, so the two are drawn together.
    pub follows_on: bool,
    pub probes: Vec<ProbeRow>,
    /// Nothing happened in it.
    pub is_quiet: bool,
    /// Where it leaves the body's box, if it moves that.
    pub body: Option<Aabb>,
    /// The line of the game's own code that it is, with its text if that is known.
    pub code: Option<(ScriptLine, Option<String>)>,
}

/// One corner that was tested against one layer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProbeRow {
    /// `bottom-right`.
    pub corner: String,
    pub at: Vec2,
    pub layer: usize,
    /// `None` on a layer of shapes.
    pub cell: Option<IVec2>,
    pub is_hit: bool,
}

/// What an engine is given to tell a frame from.
pub(crate) struct BodyFrame<'a> {
    pub around: Surroundings<'a>,
    /// The body as the frame left it.
    pub after: &'a Body,
    /// One for each step of the frame.
    pub motions: Vec<Motion>,
    pub operations: Vec<&'a Operation>,
    pub contacts: Vec<Contact>,
    pub plan: Option<&'a Plan>,
    /// How a sentence names the part of the level that a planned body was made from.
    pub name_of: &'a dyn Fn(&PlannedBody) -> String,
}

impl Phase {
    pub(crate) fn new(name: &str, sentences: Vec<String>) -> Self {
        Self { name: name.to_owned(), sentences, ..Self::default() }
    }

    pub(crate) fn quiet(name: &str, sentence: &str) -> Self {
        Self { is_quiet: true, ..Self::new(name, vec![sentence.to_owned()]) }
    }

    /// What the controller did, from the first operation of a step.
    pub(super) fn of_input(first: Option<&Operation>) -> Self {
        let Some(operation @ &Operation::Controlled { keys, vertical_move, before, after }) = first else {
            return Self::quiet("Input", "The keys do not move this body.");
        };
        let names: Vec<&str> = keys.names().collect();
        let held = if names.is_empty() { "nothing".to_owned() } else { names.join(" and ") };
        let deed = match vertical_move {
            VerticalMove::Jump => " It jumps.",
            VerticalMove::DropThrough => " It drops through the platform.",
            VerticalMove::Climb => " It holds the ladder.",
            VerticalMove::Dash => " It dashes.",
            VerticalMove::None => "",
        };
        let sentence = format!("Held: {held}.{deed} {}.", velocity_change(before, after));
        let is_quiet = names.is_empty() && before == after;
        Self { operations: vec![operation.clone()], is_quiet, ..Self::new("Input", vec![sentence]) }
    }
}

pub(super) fn velocity_change(before: Vec2, after: Vec2) -> String {
    let changed =
        [("vx", before.x, after.x), ("vy", before.y, after.y)].into_iter().filter(|(_, from, to)| from != to);
    let changes: Vec<String> =
        changed.map(|(name, from, to)| format!("{name} {} → {}", short(from), short(to))).collect();
    if changes.is_empty() { format!("The velocity stays {}", short_pair(after)) } else { changes.join(", ") }
}

pub(super) fn intended_sentence(from: Aabb, speed_and_time: Option<(Vec2, f32)>, by: Vec2) -> String {
    let product =
        speed_and_time.map(|(velocity, dt)| format!("{} px/s × {} s = ", short_pair(velocity), short(dt)));
    format!(
        "{}{} px, from {} to {}.",
        product.unwrap_or_default(),
        short_pair(by),
        short_pair(from.min),
        short_pair(from.min + by)
    )
}

pub(super) fn forces_sentence(acceleration: Vec2, dt: f32, before: Vec2, after: Vec2) -> String {
    format!("{} px/s² for {} s. {}.", short_pair(acceleration), short(dt), velocity_change(before, after))
}
