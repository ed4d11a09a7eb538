//! The question that a map in doubt is asked once: its readings are drawn on it, and one click saves one as rules.

use std::collections::BTreeMap;

use egui::{Align2, Button, Color32, Frame, Mesh, Rect, RichText, Ui, UiBuilder, vec2};

use super::Canvas;
use crate::diagnostic::Severity;
use crate::level::rules::{Doubt, Reading, Role, Rule, RuleEdit, Subject};
use crate::map::Map;
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, color_sample, hint, prose};

const COLORS: [Color32; 4] = [theme::GAINED, theme::TRAPPED, theme::BY_GLITCH, theme::STANDING];
const WIDTH: f32 = 330.0;
const MOST_CELLS_MARKED: usize = 40_000;

/// A doubt that is only a note is asked when the user asks for it.
fn open_doubt<'a>(pass: &Pass<'a>) -> Option<&'a Doubt> {
    let doubts = &pass.level().doubts;
    let question = &pass.view.question;
    let asked_for = doubts.iter().find(|doubt| Some(&doubt.message) == question.asked_for.as_ref());
    let is_silenced = |doubt: &Doubt| {
        let silence = &pass.session().project().config().silence;
        silence.iter().any(|entry| entry.covers(&pass.level().file.address, &doubt.diagnostic()))
    };
    let is_due =
        |doubt: &&Doubt| doubt.severity > Severity::Note && !question.is_put_off && !is_silenced(doubt);
    asked_for.or_else(|| doubts.iter().find(is_due)).filter(|_| !pass.is_being_pictured)
}

/// With the pointer on a reading, that one alone. Otherwise each thing has the colour of the first reading in which it collides.
pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let Some(doubt) = open_doubt(pass) else { return };
    let map = &pass.level().file.map;
    canvas.painter.rect_filled(canvas.lens.rect, 0.0, Color32::from_black_alpha(90));
    for (at, (reading, color)) in doubt.readings.iter().zip(COLORS).enumerate().rev() {
        match pass.view.question.hovered {
            Some(hovered) if hovered != at => {}
            hovered => paint_reading(canvas, map, reading, color, hovered.is_some()),
        }
    }
}

/// What collides is filled. What is taken away is blacked out, if `shows_removals`.
fn paint_reading(canvas: &Canvas, map: &Map, reading: &Reading, color: Color32, shows_removals: bool) {
    let fill_of = |subject: &Subject<'_>| {
        let is_an_exception = reading.exceptions.iter().any(|rule| rule.matches(subject));
        match reading.rules.iter().find(|rule| !is_an_exception && rule.matches(subject))?.kind {
            Role::Decoration => shows_removals.then_some(Color32::from_black_alpha(200)),
            _ => Some(color.gamma_multiply(0.7)),
        }
    };
    for layer in &map.layers {
        let is_about_it = |rule: &Rule| rule.layer.as_ref().is_none_or(|name| *name == layer.name);
        if !reading.rules.iter().any(is_about_it) {
            continue;
        }
        let seen = layer.cells_touching(&canvas.lens.area());
        let mut fills = BTreeMap::new();
        let mut mesh = Mesh::default();
        for (cell, packed) in
            layer.tiles().into_iter().flat_map(|grid| grid.filled_in(seen)).take(MOST_CELLS_MARKED)
        {
            let fill = fills
                .entry(packed)
                .or_insert_with(|| fill_of(&Subject::tile(map, Some(layer), map.resolve(packed)?)));
            if let Some(fill) = fill {
                mesh.add_colored_rect(canvas.lens.screen_rect(layer.cell_bounds(cell)), *fill);
            }
        }
        canvas.painter.add(mesh);
        for object in layer.objects() {
            let Some(fill) = fill_of(&Subject::object(map, layer, object)) else { continue };
            let outline = map.object_outline(layer, object);
            if let Some(rect) = outline.as_rect() {
                canvas.fill(rect, fill);
            }
            canvas.outline(&outline, 2.0, color);
        }
    }
}

/// Returns whether there is one to ask.
pub(super) fn show(ui: &mut Ui, map_rect: Rect, pass: &mut Pass<'_>) -> bool {
    pass.view.question.hovered = None;
    let Some(doubt) = open_doubt(pass) else { return false };
    // The things in doubt may lie anywhere.
    if !std::mem::replace(&mut pass.view.question.has_been_shown, true) {
        pass.act(Action::Fit);
    }
    floating_card(ui, map_rect, |ui| card(ui, pass, doubt));
    true
}

pub(super) fn floating_card(ui: &mut Ui, map_rect: Rect, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(WIDTH.min(map_rect.width() - 16.0), map_rect.height() - 48.0);
    let area = Align2::RIGHT_TOP.anchor_size(map_rect.right_top() + vec2(-10.0, 40.0), size);
    let mut child = ui.new_child(UiBuilder::new().max_rect(area));
    // It takes the clicks on it, which would otherwise go to the tool.
    child.scope_builder(UiBuilder::new().sense(egui::Sense::click_and_drag()), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui);
        });
    });
}

fn card(ui: &mut Ui, pass: &mut Pass<'_>, doubt: &Doubt) {
    ui.strong("Which is true in your game?");
    hint(ui, prose(&capitalized(&doubt.message)) + ".");
    for (at, (reading, color)) in doubt.readings.iter().zip(COLORS).enumerate() {
        let row = ui.horizontal(|ui| {
            color_sample(ui, color);
            ui.add(Button::new(prose(&reading.label)).wrap())
        });
        if row.inner.hovered() {
            pass.view.question.hovered = Some(at);
        }
        if row.inner.clicked() {
            answer(pass, reading);
        }
    }
    ui.horizontal(|ui| {
        if ui.small_button("Not now").clicked() {
            pass.view.question.is_put_off = true;
            pass.view.question.asked_for = None;
        }
        ui.label(RichText::new("The answer is saved as rules.").small().weak());
    });
}

fn answer(pass: &mut Pass<'_>, reading: &Reading) {
    pass.view.question.asked_for = None;
    pass.edit_rules(RuleEdit::AddAll(reading.as_rules()));
    save_the_answer(pass);
}

/// Other edits are not saved behind the user's back, so with those waiting the answer waits too.
pub(super) fn save_the_answer(pass: &mut Pass<'_>) {
    if pass.level().file.is_on_disk() && !pass.session().project().has_unsaved_edits() {
        pass.act(Action::SaveSettings);
    }
}
