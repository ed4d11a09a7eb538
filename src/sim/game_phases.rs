//! A real game's frame in phases: each line, tween, animation or platform that changed the player.

use glam::Vec2;

use crate::diagnostic::{short, short_pair};
use crate::engine::Phase;
use crate::geom::Aabb;
use crate::live::{FrameFacts, MovedBy, PlayerMove};
use crate::physics::{Drawing, Operation, Telling};
use crate::source::Source;

/// `end` is the player's box after the frame.
pub(super) fn phases_of(source: &Source, facts: &FrameFacts, end: Aabb) -> Vec<Phase> {
    let whole_move: Vec2 = facts.moves.iter().map(PlayerMove::displacement).sum();
    let mut bounds = end.translated(-whole_move);
    let mut phases = Vec::new();
    for told in &facts.moves {
        phases.push(phase_of(source, told, bounds));
        bounds = bounds.translated(told.displacement());
    }
    phases
}

fn phase_of(source: &Source, told: &PlayerMove, from: Aabb) -> Phase {
    let name = match told.by {
        MovedBy::Line | MovedBy::Slide => told.mover_in_words(),
        _ => format!("By {}", told.mover_in_words()),
    };
    let changes = [("position", told.position), ("velocity", told.velocity)];
    let sentences =
        changes.into_iter().filter_map(|(name, change)| Some(change_in_words(name, change?))).collect();
    let code = told.lines.first().map(|line| (line.clone(), source.text_of(line).map(str::to_owned)));
    let mut phase = Phase { code, ..Phase::new(&name, sentences) };
    if told.position.is_some() {
        let by = told.displacement();
        let drawings = vec![Drawing::Cast { from, by }, Drawing::Placed(from.translated(by))];
        let telling = Telling { phase: name, sentence: String::new(), drawings, is_a_fault: false };
        phase.operations = vec![Operation::Told(telling)];
        phase.body = Some(from.translated(by));
    }
    phase
}

/// `velocity.y 0 → -340`, or both numbers if both have changed.
fn change_in_words(name: &str, [before, after]: [Vec2; 2]) -> String {
    if before.y == after.y {
        format!("{name}.x {} → {}", short(before.x), short(after.x))
    } else if before.x == after.x {
        format!("{name}.y {} → {}", short(before.y), short(after.y))
    } else {
        format!("{name} {} → {}", short_pair(before), short_pair(after))
    }
}
