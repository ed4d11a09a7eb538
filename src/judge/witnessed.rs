//! What a game's own facts say of a glitch, in words.

use glam::Vec2;

use super::facts::{Witness, move_behind};
use super::{Diagnosis, Glitch};
use crate::diagnostic::{escaped, quoted, short, short_pair};
use crate::live::{FrameFacts, PlayerMove, ScriptFault, Thing};
use crate::physics::{Axis, GlitchKind, Settings};

fn tenths(length_px: f32) -> String {
    short((length_px * 10.0).round() / 10.0)
}

pub(crate) fn diagnosis_of(
    glitch: &Glitch,
    witness: Witness,
    facts: &FrameFacts,
    settings: &Settings,
) -> Diagnosis {
    let thing = witness.thing.and_then(|id| facts.world.get(id).or(facts.world_before.get(id)));
    let node = quoted(thing.map_or("", |thing| &thing.form.node));
    let at = short_pair(witness.at.round());
    let size = tenths(witness.size_px);
    let stride = glitch.motion.to - glitch.motion.from;
    let culprit = move_behind(glitch, facts).filter(|told| !told.is_tested());
    let mover = |way: &str| match culprit {
        Some(told) => untested_move(told, way, thing, facts),
        None => mover_of(facts, witness),
    };
    let (what, cause) = match glitch.kind {
        GlitchKind::ScriptError => {
            let error = facts.errors.first().map(|error| ScriptFault::diagnostic(error).message);
            (format!("{}.", error.unwrap_or_default()), String::new())
        }
        GlitchKind::Snag if glitch.axis == Some(Axis::Y) => (
            format!("The player stopped dead at a seam in a wall, on {node} at {at}."),
            "The engine took the edge between two shapes for a floor or a ceiling. Make each wall one body, or a layer of tiles.".to_owned(),
        ),
        GlitchKind::Snag if witness.size_px == 0.0 => (
            format!("The player stopped dead at a seam in {node}, at {at}."),
            "The engine took the edge between two level shapes for a wall. Make them one shape, or round the player's feet.".to_owned(),
        ),
        GlitchKind::Snag => (
            format!("The player stopped dead at a lip of {} px on {node}, at {at}.", short(witness.size_px)),
            "The engine takes a step for a wall, however low. Level the two shapes, or round the player's feet.".to_owned(),
        ),
        GlitchKind::LostFloor => (
            format!("The player lost the floor while running down {node}, at {at}, so `is_on_floor()` is false."),
            format!(
                "It goes {} px a frame, so the slope drops away by more than its `floor_snap_length` of {} px.",
                tenths(stride.x.abs()),
                short(settings.floor_snap_length),
            ),
        ),
        GlitchKind::Tunnel => (
            format!("The player went {} px in one frame, straight through {node} at {at}.", tenths(stride.length())),
            mover("through"),
        ),
        GlitchKind::Jitter => (
            format!(
                "The player goes {size} px back and forth on {} against {node}, at {at}, while the keys stay the same.",
                glitch.axis.unwrap_or(Axis::X).name()
            ),
            mover("against"),
        ),
        _ => (format!("The player ended {size} px inside {node}, at {at}."), mover("into")),
    };
    let error = if glitch.kind == GlitchKind::ScriptError { facts.errors.first() } else { None };
    let of_an_error = error.and_then(|error| error.diagnostic().script).map(|line| *line);
    let script = of_an_error.or_else(|| culprit?.line().cloned());
    Diagnosis { script, ..Diagnosis::of(what, cause) }
}

fn untested_move(told: &PlayerMove, way: &str, wall: Option<&Thing>, facts: &FrameFacts) -> String {
    let name = wall.and_then(|thing| thing.form.node.rsplit('/').next()).unwrap_or("a wall");
    // With no engine, every move is a line's, and the game's own lines test it.
    let is_by_hand = facts.world.player().is_some_and(|player| player.form.type_name == "Rect");
    let sequel =
        if is_by_hand { "No later line moved it back." } else { "Nothing tests such a move for walls." };
    format!(
        "It was moved {} px {way} {} by {}. {sequel}",
        tenths(told.displacement().length()),
        escaped(name, &[]),
        told.mover_in_words()
    )
}

fn mover_of(facts: &FrameFacts, witness: Witness) -> String {
    let by_the_engine: Vec2 = facts.slides.iter().map(|slide| slide.to - slide.from).sum();
    let otherwise = facts.player_move().unwrap_or_default() - by_the_engine;
    if facts.moves.is_empty() && !facts.slides.is_empty() && otherwise.length() > 0.1 {
        return format!(
            "It was moved by {} outside the engine's own move, and nothing tests such a move for walls.",
            short_pair((otherwise * 10.0).round() / 10.0)
        );
    }
    let is_moving = |id: u32| facts.world.get(id) != facts.world_before.get(id);
    let presser = facts.contacts.iter().find(|contact| contact.thing.is_some_and(is_moving));
    match presser {
        Some(contact) => format!("{} moves, and left it no room.", quoted(&contact.with)),
        None if witness.thing.is_some_and(is_moving) => "That moved into it.".to_owned(),
        None if facts.world.player().is_some_and(Thing::is_rigid) => format!(
            "It is a rigid body that went {} px in that frame, and the engine looks for its contacts only where each step ends.",
            tenths(facts.player_move().unwrap_or_default().length())
        ),
        None if facts.slides.is_empty() => "The game does not tell what moved it.".to_owned(),
        None => "The engine's own move left it there, having found no way out.".to_owned(),
    }
}
