//! The outline and the name of each room of a world.

use egui::{Color32, vec2};
use glam::Vec2;

use super::canvas::Canvas;
use crate::map::Map;

const OUTLINE: Color32 = Color32::from_rgba_premultiplied(130, 130, 130, 130);
/// About what a letter of a tag takes.
const LETTER_WIDTH: f32 = 5.8;

pub(super) fn paint(canvas: &Canvas, map: &Map) {
    for room in map.rooms.iter().filter(|room| canvas.sees(&room.bounds)) {
        canvas.frame(room.bounds, 1.0, OUTLINE);
        let width = LETTER_WIDTH * room.name.chars().count() as f32 + 14.0;
        if room.bounds.size().x * canvas.lens.zoom >= width {
            let top = Vec2::new(room.bounds.center().x, room.bounds.min.y);
            canvas.tag(top, vec2(0.0, 11.0), &room.name, Color32::from_gray(225));
        }
    }
}
