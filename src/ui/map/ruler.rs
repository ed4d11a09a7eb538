//! A distance in pixels and in tiles, and held against the present jump.

use glam::Vec2;

use super::Canvas;
use crate::diagnostic::short;
use crate::ui::pass::Pass;
use crate::ui::theme;

pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let Some([from, to]) = pass.view.ruler else { return };
    let corner = Vec2::new(to.x, from.y);
    let tile = pass.level().file.map.cell_size();
    canvas.dashed(from, corner, theme::ARC);
    canvas.dashed(corner, to, theme::ARC);
    canvas.path([from, to].map(|end| canvas.lens.screen(end)).to_vec(), 2.0, theme::ARC);
    for end in [from, to] {
        canvas.dot(end, 3.5, theme::ARC);
    }
    let by = to - from;
    if by.x != 0.0 {
        let offset = egui::vec2(0.0, if by.y > 0.0 { -12.0 } else { 12.0 });
        canvas.tag(from.midpoint(corner), offset, &length(by.x, tile.x), theme::ARC);
    }
    if by.y != 0.0 {
        canvas.tag(
            corner.midpoint(to),
            egui::vec2(52.0_f32.copysign(by.x), 0.0),
            &length(by.y, tile.y),
            theme::ARC,
        );
    }
}

fn length(px: f32, tile_px: f32) -> String {
    let tiles = (px.abs() / tile_px * 100.0).round() / 100.0;
    format!("{} px, {} {}", short(px.abs()), short(tiles), if tiles == 1.0 { "tile" } else { "tiles" })
}

/// The first end is taken for the edge that the body jumps from, and the second for the one that it lands on.
pub(super) fn verdict(pass: &Pass<'_>) -> Option<String> {
    let [from, to] = pass.view.ruler?;
    let is_measured =
        pass.document.game.as_ref().and_then(|game| game.running.as_ref()?.measured.as_ref()).is_some();
    // The model's jump is then not the game's.
    if pass.shows_a_game() && !(is_measured && pass.session().tuning_at(usize::MAX).is_empty()) {
        return None;
    }
    let lab = &pass.document.jump.range;
    if lab.progress().is_some() {
        return None;
    }
    let range = lab.value()?;
    let gap_px = (to.x - from.x).abs();
    let rise_px = from.y - to.y;
    let tenths = |px: f32| short((px * 10.0).round() / 10.0);
    let outcome = match range.widest_gap_px(rise_px) {
        _ if -rise_px > range.depth_px => return None,
        None => format!("is {} px too low", tenths(rise_px - range.height_px())),
        Some(widest_px) if widest_px < gap_px => format!("falls {} px short", tenths(gap_px - widest_px)),
        Some(widest_px) if rise_px > 0.0 => {
            format!(
                "makes it, by {} px across and {} px up",
                tenths(widest_px - gap_px),
                tenths(range.height_px() - rise_px)
            )
        }
        Some(widest_px) => format!("makes it, by {} px", tenths(widest_px - gap_px)),
    };
    let whose =
        if pass.document.game.is_some() { "in the model of your game" } else { "with nothing in the way" };
    Some(format!("One running jump {outcome}, {whose}"))
}
