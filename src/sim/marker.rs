//! The moments worth jumping to on a timeline.

use crate::physics::{Body, Happening, Pair, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkerKind {
    Landing,
    Wall,
    Ceiling,
    Trigger,
    Hazard,
    Skipped,
    SpeedLimit,
    Assist,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marker {
    pub frame: u32,
    pub body: u16,
    pub kind: MarkerKind,
}

/// Marks what began in this frame. Something that goes on, such as leaning on a wall, is marked once.
pub(super) fn add_new(
    markers: &mut Vec<Marker>,
    frame: usize,
    before: &[Body],
    pairs_before: &[Pair],
    world: &World,
) {
    const LASTING: [(Happening, MarkerKind); 12] = [
        (Happening::Landed, MarkerKind::Landing),
        (Happening::HitWall, MarkerKind::Wall),
        (Happening::HitCeiling, MarkerKind::Ceiling),
        (Happening::TouchedHazard, MarkerKind::Hazard),
        (Happening::FellOut, MarkerKind::Hazard),
        (Happening::Crushed, MarkerKind::Hazard),
        (Happening::Ended, MarkerKind::Hazard),
        (Happening::Sprung, MarkerKind::Trigger),
        (Happening::Teleported, MarkerKind::Trigger),
        (Happening::TookKey, MarkerKind::Trigger),
        (Happening::Dashed, MarkerKind::Assist),
        (Happening::SpeedLimited, MarkerKind::SpeedLimit),
    ];
    let mut mark = |body: usize, kind| markers.push(Marker { frame: frame as u32, body: body as u16, kind });
    for (index, body) in world.bodies().iter().enumerate() {
        let began = |happening| {
            body.happened(happening) && !before.get(index).is_some_and(|body| body.happened(happening))
        };
        for (_, kind) in LASTING.iter().filter(|(happening, _)| began(*happening)) {
            mark(index, *kind);
        }
        if Happening::ASSISTS.iter().any(|(assist, _)| began(*assist)) {
            mark(index, MarkerKind::Assist);
        }
        if body.happened(Happening::Skipped) {
            mark(index, MarkerKind::Skipped);
        }
    }
    if let Some(facts) = &world.facts {
        if !facts.entered.is_empty() {
            mark(0, MarkerKind::Trigger);
        }
        return;
    }
    for pair in world.pairs().iter().filter(|pair| pairs_before.binary_search(pair).is_err()) {
        match *pair {
            Pair::Trigger { body, .. } => mark(body, MarkerKind::Trigger),
            Pair::Bodies(a, b) if world.bodies()[a].is_trigger != world.bodies()[b].is_trigger => {
                mark(if world.bodies()[a].is_trigger { b } else { a }, MarkerKind::Trigger);
            }
            Pair::Bodies(..) => {}
        }
    }
}
