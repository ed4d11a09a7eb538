//! Holes that the body fits, and yet does not fall into.

use glam::Vec2;

use super::walls::{NEXT_TO_PX, Wall};
use super::{LintInput, MOST_FINDINGS};
use crate::diagnostic::{Code, Diagnostic, short};
use crate::finding::Finding;
use crate::geom::Aabb;
use crate::physics::Kinds;
use crate::physics::settings::key;

/// The body falls only on a frame that ends with all of it over the hole.
pub(super) fn exact_fits(survey: &LintInput<'_>) -> Vec<Finding> {
    let settings = survey.around.settings;
    let stride = settings.run_speed.min(settings.max_speed) * settings.frame_time();
    let least_spare_px =
        if survey.overrides.has_any(&[key::run_speed]) { stride.max(NEXT_TO_PX) } else { NEXT_TO_PX };
    let finding = |wall: Wall| {
        let hole = hole_after(survey, &wall, settings.body_width + least_spare_px)?;
        let width = short(hole.size().x);
        let spare_px = hole.size().x - settings.body_width;
        let message = if spare_px < NEXT_TO_PX {
            format!(
                "the hole to the right of it is {width} px wide, exactly as the body is, so the body will walk over it"
            )
        } else {
            format!(
                "the hole to the right of it is only {} px wider than the body, which runs {} px a frame and so can walk over it",
                short(spare_px),
                short(stride)
            )
        };
        Some(
            Diagnostic::new(Code::ExactFit, message).in_place(survey.name_of(&wall)).at(hole.center()).into(),
        )
    };
    survey.walls().filter_map(finding).take(MOST_FINDINGS).collect()
}

/// The mouth of a hole in a level floor, which takes the body and is less than `widest` across.
fn hole_after(survey: &LintInput<'_>, wall: &Wall, widest: f32) -> Option<Aabb> {
    let size = survey.around.settings.body_size();
    let lip = Vec2::new(wall.bounds.max.x, wall.bounds.min.y);
    let far_side = survey.at_point(lip + Vec2::new(widest - NEXT_TO_PX / 4.0, NEXT_TO_PX), Kinds::WALLS)?;
    let mouth = Aabb::from_min_size(lip, Vec2::new(far_side.bounds.min.x - lip.x, size.y / 2.0));
    if mouth.size().x < size.x - NEXT_TO_PX {
        return None;
    }
    let walk = Aabb::new(lip - size, Vec2::new(mouth.max.x + size.x, lip.y));
    let is_open = survey.around.first_overlap(&mouth.shrunk(NEXT_TO_PX), Kinds::GROUND).is_none();
    let is_in_the_level = survey.level.file.map.bounds().overlaps(&walk);
    (is_open && is_in_the_level && survey.around.has_room_for(&walk)).then_some(mouth)
}
