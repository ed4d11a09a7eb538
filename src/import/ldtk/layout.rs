//! Where each level lies in its world.

use std::collections::BTreeSet;

use glam::{I64Vec2, IVec2, Vec2};

use super::schema::{LevelData, WorldLayout};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted};
use crate::geom::Aabb;
use crate::import::limits;
use crate::import::overlaps::overlapping_pairs;

/// Between one depth and the next. It is too far to jump, and keeps the usual grids in step.
const GAP_PX: i64 = 768;
const MOST_NAMED: usize = 6;

pub(super) fn bounds_of(level: &LevelData, origin: IVec2) -> Aabb {
    Aabb::from_min_size(origin.as_vec2(), Vec2::new(level.px_wid as f32, level.px_hei as f32))
}

/// Each level's top-left corner, and a note for each depth that had to be moved.
pub(super) fn arrange(
    levels: &[LevelData],
    layout: Option<WorldLayout>,
) -> Result<(Vec<IVec2>, Vec<Diagnostic>)> {
    if levels.len() > limits::ROOMS {
        let message = format!("a world may have up to {} levels; open one with --level", limits::ROOMS);
        return Err(Diagnostic::new(Code::OverLimit, message));
    }
    let size_of = |level: &LevelData| I64Vec2::new(level.px_wid.into(), level.px_hei.into());
    let mut next = I64Vec2::ZERO;
    let mut origins = Vec::new();
    for level in levels {
        origins.push(match layout {
            Some(WorldLayout::Free | WorldLayout::GridVania) => {
                I64Vec2::new(level.world_x.into(), level.world_y.into())
            }
            _ => next,
        });
        next += size_of(level)
            * if layout == Some(WorldLayout::LinearVertical) { I64Vec2::Y } else { I64Vec2::X };
    }
    let notes = move_depths_apart(levels, &mut origins);
    for (level, origin) in levels.iter().zip(&origins) {
        if origin.abs().max((*origin + size_of(level)).abs()).max_element() as f64 > limits::COORDINATE {
            let message = format!("it reaches more than {} px from the origin", limits::COORDINATE);
            return Err(Diagnostic::new(Code::OverLimit, message).in_level(&level.identifier));
        }
    }
    Ok((origins.into_iter().map(I64Vec2::as_ivec2).collect(), notes))
}

/// Levels at different depths are different places, so a depth that lies over another is laid out beside it.
fn move_depths_apart(levels: &[LevelData], origins: &mut [I64Vec2]) -> Vec<Diagnostic> {
    let areas: Vec<Aabb> =
        levels.iter().zip(&*origins).map(|(level, origin)| bounds_of(level, origin.as_ivec2())).collect();
    let rank = |at: usize| (levels[at].world_depth.unsigned_abs(), levels[at].world_depth);
    let mut clashes = std::collections::BTreeMap::<_, BTreeSet<(usize, usize)>>::new();
    for (a, b) in overlapping_pairs(&areas).filter(|(a, b)| rank(*a) != rank(*b)) {
        let (moved, kept) = if rank(a) > rank(b) { (a, b) } else { (b, a) };
        let pairs = clashes.entry(rank(moved)).or_default();
        if pairs.len() < MOST_NAMED {
            pairs.insert((moved, kept));
        }
    }
    let right_of = |at: usize, origins: &[I64Vec2]| origins[at].x + i64::from(levels[at].px_wid);
    let mut right = (0..levels.len()).map(|at| right_of(at, origins)).max().unwrap_or(0);
    let mut notes = Vec::new();
    for ((_, depth), pairs) in clashes {
        let members: Vec<usize> = (0..levels.len()).filter(|at| levels[*at].world_depth == depth).collect();
        let left = members.iter().map(|at| origins[*at].x).min().unwrap_or(0);
        let shift = ((right - left) / GAP_PX + 2) * GAP_PX;
        for at in &members {
            origins[*at].x += shift;
            right = right.max(right_of(*at, origins));
        }
        let name = |at: usize| quoted(&levels[at].identifier);
        let pairs: Vec<String> =
            pairs.iter().map(|(moved, kept)| format!("{} over {}", name(*moved), name(*kept))).collect();
        let message = format!(
            "rooms at depth {depth} overlap others ({}), so that depth is laid out {shift} px to the right",
            pairs.join(", ")
        );
        let first = members[0];
        notes.push(
            Diagnostic::new(Code::RoomsOverlap, message).with_severity(Severity::Note).at(bounds_of(
                &levels[first],
                origins[first].as_ivec2(),
            )
            .center()),
        );
    }
    notes
}
