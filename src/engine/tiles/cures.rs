//! The classic rule's faults, each with the switch that mends it.

use crate::diagnostic::short;
use crate::geom::{Aabb, ulp};
use crate::physics::settings::key;
use crate::physics::{GlitchKind, Motion, Settings};

pub(super) fn for_kind(kind: GlitchKind) -> &'static [(&'static str, &'static str)] {
    match kind {
        GlitchKind::LeftBehind => &[(key::ride_down, "true")],
        GlitchKind::Sink => &[(key::ride_up, "true")],
        GlitchKind::Tunnel => &[
            (key::platform_sweep, "true"),
            (key::crush, "true"),
            (key::ride_up, "true"),
            (key::anchor_drift, "false"),
            (key::speed_limit, "before-move"),
            (key::sweep, "true"),
            (key::dt_policy, "substep"),
            (key::edge_probes, "every-cell"),
            (key::axis_order, "x-then-y"),
        ],
        _ => &[
            (key::crush, "true"),
            (key::ride_up, "true"),
            (key::platform_sweep, "true"),
            (key::anchor_drift, "false"),
            (key::far_edge, "exact"),
            (key::edge_probes, "every-cell"),
            (key::axis_order, "x-then-y"),
            (key::sweep, "true"),
            (key::speed_limit, "before-move"),
            (key::dt_policy, "substep"),
        ],
    }
}

pub(super) fn cause(cure_key: &str, motion: &Motion, dt: f32, settings: &Settings) -> Option<String> {
    let from_origin_px = Aabb::from_min_size(motion.from, motion.size).magnitude();
    Some(match cure_key {
        key::anchor_drift => {
            "The box's corner is written back as the anchor's position, so the body drifts up and left \
            each frame."
                .to_owned()
        }
        key::ride_down => "A falling lift does not take its rider along, and gravity is too slow to keep up with it.".to_owned(),
        key::ride_up => "A rising lift moves without moving what stands on it, so the feet begin their own move inside it.".to_owned(),
        key::crush => "A platform pushes the body clear of itself without asking whether there is room.".to_owned(),
        key::platform_sweep => "A platform pushes only what it overlaps once it has moved, and this one's move is longer than it and the body together.".to_owned(),
        key::axis_order => format!(
            "Each axis is probed from where the frame began. Neither the x move of {} nor the y move of {} \
             meets the corner alone, but together they enter it.",
            short(motion.intended.x),
            short(motion.intended.y),
        ),
        key::edge_probes => format!(
            "Only the two corners of the leading edge are probed, and this solid fits between those of a \
             {}×{} body.",
            short(motion.size.x),
            short(motion.size.y),
        ),
        key::sweep => format!(
            "Only the destination is probed, and a move of {} px in {} s reaches past the face that should \
             have stopped it.",
            short(motion.intended.abs().max_element()),
            short(dt)
        ),
        key::speed_limit => format!(
            "The speed is limited only after the move, so this frame of {} s ran faster than the limit \
             of {} px/s.",
            short(dt),
            short(settings.max_speed)
        ),
        key::far_edge if settings.tolerance == 0.0 => {
            "With no tolerance, a probe on a grid line counts as being in the \
            next cell, so what the body rests against becomes a wall."
                .to_owned()
        }
        key::far_edge => format!(
            "At {} px from the origin, f32 steps by {} and the tolerance of {} is lost to rounding. The probe \
             lands on the grid line, which belongs to the next cell.",
            short(from_origin_px),
            ulp(from_origin_px),
            settings.tolerance,
        ),
        _ => return None,
    })
}
