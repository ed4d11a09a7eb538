//! What the search found, on the map: ground that can be reached, targets and routes.

use egui::{Color32, Rect, vec2};
use glam::Vec2;

use super::Canvas;
use crate::search::reach::{Approach, Footing, Goal, Miss, SoFar, Stand, Verdict};
use crate::ui::checks::CheckTab;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::prose;

const NEAR_IN_BODIES: f32 = 8.0;
/// In points. Shorter stretches of lost ground, such as the steps of a slope, would be hidden by their labels.
const NARROWEST_NAMED: f32 = 24.0;

pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    if pass.view.is_checking(CheckTab::Reach) {
        paint_reach(canvas, pass);
    }
}

fn paint_reach(canvas: &Canvas, pass: &Pass<'_>) {
    if let Some(so_far) = pass.document.checks.so_far() {
        return paint_so_far(canvas, so_far);
    }
    let status = pass.document.checks.explored();
    let Some(explored) = status.value else { return };
    let preview = pass.document.checks.previewed();
    // While a new search runs, the old one is shown faded.
    let strength = if status.progress.is_some() && preview.is_none() { 0.4 } else { 1.0 };
    let size = explored.reach.arena.settings().body_size();
    let shading = Shading { cell_px: explored.reach.resolution().0, body_height: size.y, strength };
    let shade = |stand: &Stand, color: Color32| shading.paint(canvas, stand, color);
    if let Some(preview) = preview {
        for stand in preview {
            shade(stand, theme::STANDING);
        }
        return;
    }
    for stand in &explored.stands {
        shade(
            stand,
            match stand.footing {
                Footing::Free => theme::STANDING,
                Footing::Trapped => theme::TRAPPED,
                Footing::NeedsGlitch => theme::BY_GLITCH,
            },
        );
    }
    for (change, color) in explored.changes.iter().flatten().zip([theme::GLITCH, theme::GAINED]) {
        for stand in &change.stands {
            shade(stand, color);
        }
        for goal in &change.goals {
            canvas.ring(goal.bounds().center(), 13.0, color);
        }
    }
    // Hazards are red too.
    let lost = explored.changes.iter().flat_map(|[lost, _]| &lost.stands).map(Stand::bounds);
    for ground in
        lost.filter(|ground| canvas.sees(ground) && ground.size().x * canvas.lens.zoom >= NARROWEST_NAMED)
    {
        canvas.tag(ground.bottom_center(), vec2(0.0, 11.0), "Lost", theme::GLITCH);
    }
    for trap in explored.traps.iter().filter(|trap| canvas.sees(trap)) {
        canvas.tag(trap.bottom_center(), vec2(0.0, 11.0), "No way back", theme::TRAPPED);
    }
    for softlock in explored.reach.softlocks.iter().filter(|softlock| canvas.sees(&softlock.area)) {
        canvas.tag(
            softlock.area.bottom_center(),
            vec2(0.0, 11.0),
            &prose(&format!("Softlock {}", softlock.condition())),
            theme::TRAPPED,
        );
    }
    if let Some(advice) = pass.document.checks.advised().value {
        paint_misses(canvas, &advice.misses);
    }
    for (goal, verdict) in &explored.reach.goals {
        let (glyph, color) = match verdict {
            Verdict::Found(_) if verdict.is_fair() => ("✔", theme::STANDING),
            Verdict::Found(_) => ("!", theme::BY_GLITCH),
            Verdict::Exhausted => ("✖", theme::GLITCH),
            Verdict::OutOfBudget | Verdict::Unreached { .. } => ("?", theme::TRAPPED),
        };
        mark(canvas, goal, glyph, color.gamma_multiply(strength));
    }
    let routed = pass.document.checks.routed().value;
    if let Some(routed) = routed.filter(|routed| !routed.is_on_the_timeline(pass.session())) {
        let points: Vec<_> = routed.path.iter().map(|center| canvas.lens.screen(*center)).collect();
        canvas.dashed_path(&points, 2.0, theme::STANDING);
    }
    for jump in routed.into_iter().flat_map(|routed| &routed.jumps) {
        let text =
            format!("{}{} frames", jump.earlier + jump.later, if jump.is_open_ended { "+" } else { "" });
        canvas.tag(
            jump.at + size * Vec2::new(0.5, 1.0),
            vec2(0.0, 11.0),
            &text,
            if jump.earlier + jump.later < 3 { theme::TRAPPED } else { theme::BODY },
        );
    }
}

fn paint_so_far(canvas: &Canvas, so_far: &SoFar) {
    let shading = Shading { cell_px: so_far.cell_px, body_height: so_far.body_size.y, strength: 1.0 };
    for stand in so_far.stands.iter().filter(|stand| stand.footing != Footing::NeedsGlitch) {
        shading.paint(canvas, stand, theme::STANDING);
    }
    for goal in &so_far.found {
        mark(canvas, goal, "✔", theme::STANDING);
    }
    for goal in &so_far.open {
        mark(canvas, goal, "?", theme::TRAPPED);
    }
}

struct Shading {
    cell_px: f32,
    body_height: f32,
    strength: f32,
}

impl Shading {
    fn paint(&self, canvas: &Canvas, stand: &Stand, color: Color32) {
        let room = stand.bounds().grown(self.cell_px);
        if !canvas.sees(&room.grown(self.body_height)) {
            return;
        }
        let rect = canvas.lens.screen_rect(room);
        let floor = canvas.lens.screen(stand.bounds().min).y;
        let height = (self.body_height * canvas.lens.zoom / 3.0).clamp(4.0, 10.0);
        let band = Rect::from_x_y_ranges(rect.x_range(), floor - height..=floor);
        let shadow = theme::SHADOW.gamma_multiply(self.strength);
        canvas.painter.hline(band.x_range(), band.min.y - 0.5, (1.0, shadow));
        canvas.painter.rect_filled(band, 0.0, color.gamma_multiply(0.85 * self.strength));
    }
}

fn mark(canvas: &Canvas, goal: &Goal, glyph: &str, color: Color32) {
    if canvas.sees(&goal.bounds()) {
        let center = canvas.lens.screen(goal.bounds().center());
        canvas.painter.circle(center, 7.0, color, (1.0, theme::SHADOW));
        let font = egui::FontId::proportional(11.0);
        canvas.painter.text(center, egui::Align2::CENTER_CENTER, glyph, font, Color32::BLACK);
    }
}

/// The body at its closest to each, and the hazards that the smallest change goes through.
fn paint_misses(canvas: &Canvas, misses: &[Miss]) {
    let mut hazards = Vec::new();
    for miss in misses {
        let Some(Approach { body, gap }) = miss.closest else { continue };
        let target = miss.goal.bounds();
        // From afar, the line would cross the map and tell nothing.
        if gap.length() < NEAR_IN_BODIES * body.size().y && canvas.sees(&body.union(&target)) {
            canvas.frame(body, 1.0, theme::GLITCH);
            canvas.dashed(body.center(), target.center(), theme::GLITCH);
        }
        for hazard in miss.easings.first().into_iter().flat_map(|proved| &proved.hazards) {
            if !hazards.contains(hazard) {
                hazards.push(*hazard);
            }
        }
    }
    for hazard in hazards.iter().filter(|hazard| canvas.sees(hazard)) {
        canvas.frame(*hazard, 2.0, theme::TRAPPED);
        canvas.tag(hazard.bottom_center(), vec2(0.0, 11.0), "In the way", theme::TRAPPED);
    }
}
