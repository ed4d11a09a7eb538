//! Labels that point at the hunt's glitches and the lints' problems, from far enough away to leave the place in view.

use egui::{Align2, Color32, FontId, Pos2, Rect, StrokeKind, vec2};
use glam::Vec2;

use super::Canvas;
use crate::diagnostic::Severity;
use crate::search::hunt::Catch;
use crate::ui::checks::CheckTab;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::Lens;

const LABEL_SIZE: egui::Vec2 = vec2(17.0, 16.0);
/// From the place to the middle of its label.
pub(in crate::ui) const LABEL_OFFSET: egui::Vec2 = vec2(17.0, -27.0);
/// The radius of the ring around the place, where the line stops.
const RING: f32 = 5.0;

struct HuntPin<'a> {
    catch: &'a Catch,
    /// Of its cause.
    number: usize,
    /// `None` where a worse glitch's label is in the way.
    label: Option<Rect>,
}

pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let pins = hunt_pins(pass, canvas.lens);
    let is_any_selected = pins.first().is_some_and(|pin| pass.view.has_selected(pin.catch));
    for pin in pins.iter().rev() {
        let is_selected = pass.view.has_selected(pin.catch);
        let color = theme::cause_color(pin.number).gamma_multiply(if is_any_selected && !is_selected {
            0.6
        } else {
            1.0
        });
        canvas.painter.circle_stroke(canvas.lens.screen(pin.catch.at), RING, (1.5, color));
        let Some(label) = pin.label else { continue };
        paint_label(canvas, pin.catch.at, &pin.number.to_string(), color);
        if is_selected {
            canvas.painter.rect_stroke(label.expand(1.0), 4.0, (2.0, Color32::WHITE), StrokeKind::Outside);
        }
    }

    if pass.view.is_checking(CheckTab::Problems) {
        for (problem, is_silenced) in pass.document.problems() {
            let is_worth_a_pin = !is_silenced && problem.diagnostic.severity > Severity::Note;
            if is_worth_a_pin && let Some(at) = problem.diagnostic.at {
                canvas.painter.circle_stroke(canvas.lens.screen(at), RING, (1.5, theme::TRAPPED));
                paint_label(canvas, at, "!", theme::TRAPPED);
            }
        }
    }
}

/// Those in view: the selected one, and then the worst first.
fn hunt_pins<'a>(pass: &Pass<'a>, lens: Lens) -> Vec<HuntPin<'a>> {
    let status = pass.document.checks.hunted();
    if !pass.view.is_checking(CheckTab::Hunt) || status.progress.is_some() {
        return Vec::new();
    }
    let Some(hunt) = status.value else {
        return Vec::new();
    };
    let mut pins = Vec::new();
    for (number, cause) in (1..).zip(&hunt.causes) {
        let in_view = cause
            .catches(hunt)
            .filter(|catch| lens.rect.expand(LABEL_OFFSET.length()).contains(lens.screen(catch.at)));
        pins.extend(in_view.map(|catch| HuntPin { catch, number, label: None }));
    }
    pins.sort_by_key(|pin| !pass.view.has_selected(pin.catch));

    let mut labels: Vec<Rect> = Vec::new();
    for pin in &mut pins {
        let label = label_rect(lens, pin.catch.at);
        if !labels.iter().any(|other| other.expand(8.0).intersects(label)) {
            labels.push(label);
            pin.label = Some(label);
        }
    }
    pins
}

/// The one whose label or ring is at this point of the screen.
pub(super) fn catch_at<'a>(pass: &Pass<'a>, lens: Lens, pointer: Pos2) -> Option<&'a Catch> {
    let pins = hunt_pins(pass, lens);
    let by_label = pins.iter().find(|pin| pin.label.is_some_and(|label| label.expand(2.0).contains(pointer)));
    let by_ring = || pins.iter().find(|pin| lens.screen(pin.catch.at).distance(pointer) <= RING + 2.0);
    by_label.or_else(by_ring).map(|pin| pin.catch)
}

fn label_rect(lens: Lens, at: Vec2) -> Rect {
    Rect::from_center_size(lens.screen(at) + LABEL_OFFSET, LABEL_SIZE)
}

fn paint_label(canvas: &Canvas, at: Vec2, text: &str, color: Color32) {
    let place = canvas.lens.screen(at);
    if !canvas.lens.rect.expand(2.0 * LABEL_OFFSET.length()).contains(place) {
        return;
    }
    let label = label_rect(canvas.lens, at);
    canvas.path(
        vec![place + LABEL_OFFSET.normalized() * RING, label.left_bottom() + vec2(3.0, 0.0)],
        1.25,
        color,
    );

    canvas.painter.rect(label, 3.0, color, (1.0, theme::SHADOW), StrokeKind::Outside);
    canvas.painter.text(
        label.center(),
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(12.0),
        Color32::BLACK,
    );
}
