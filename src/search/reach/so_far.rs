//! What a search that is still going has to show.

use glam::Vec2;

use super::ground::{Ground, Stand};
use crate::search::arena::Arena;
use crate::search::goal::Goal;

#[cfg_attr(not(feature = "gui"), expect(dead_code, reason = "only the window shows it"))]
pub(crate) struct SoFar {
    pub stands: Vec<Stand>,
    pub found: Vec<Goal>,
    pub open: Vec<Goal>,
    pub body_size: Vec2,
    pub cell_px: f32,
}

impl SoFar {
    /// Each goal comes with whether it has been reached.
    pub(super) fn new(ground: &Ground, goals: impl Iterator<Item = (Goal, bool)>, arena: &Arena) -> Self {
        let (mut found, mut open) = (Vec::new(), Vec::new());
        for (goal, is_reached) in goals {
            if is_reached { found.push(goal) } else { open.push(goal) }
        }
        Self {
            stands: ground.stands(),
            found,
            open,
            body_size: arena.settings().body_size(),
            cell_px: ground.cell_px,
        }
    }
}
