//! The sketch, as a list of changes to make in the user's own editor.

use egui::{Label, ScrollArea, Sense, Sides, Ui};

use crate::diagnostic::counted;
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::view::Highlight;
use crate::ui::widgets::{capitalized, hint, icon_button, prose};

/// The copy has them all.
const MOST_LISTED: usize = 200;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let entries = &pass.document.sketch_entries;
    if !pass.can_sketch() {
        let why = if pass.session().play_stage().is_some() {
            "Stop the recording to sketch. Your game then replays it over the sketch, and you can take over again."
        } else if pass.document.game.is_some() {
            "Your game plays the level as its files have it. Stop it to sketch."
        } else {
            "These frames were recorded. Run your game to replay them over a sketch."
        };
        hint(ui, why);
        return;
    }
    if entries.is_empty() {
        hint(
            ui,
            "Drag a ledge or an object, or paint with the brush. The run follows at once, and each change is listed here in your editor's coordinates. Your files are never written.",
        );
        return pass.action_button(ui, Action::UseBrush, Some("Take the brush"), false);
    }
    let buttons = |ui: &mut Ui| {
        pass.action_button(ui, Action::ClearSketch, Some("Clear"), false);
        pass.action_button(ui, Action::CopySketch, Some("Copy"), false);
    };
    Sides::new().show(ui, |ui| ui.strong(counted(entries.len(), "change")), buttons);
    hint(ui, "Make them in your editor and save. Each leaves this list once your file has it.");
    if pass.document.game.is_some() {
        hint(
            ui,
            "Your game has no code for a sketched ladder, hazard, pickup or exit, which is only an area.",
        );
    }
    ScrollArea::vertical().id_salt("sketch").auto_shrink(false).show(ui, |ui| {
        for entry in entries.iter().take(MOST_LISTED) {
            ui.separator();
            let words = prose(&capitalized(&entry.words));
            let (line, is_taken_back) = Sides::new().shrink_left().wrap().show(
                ui,
                |ui| ui.add(Label::new(&words).sense(Sense::CLICK)),
                |ui| icon_button(ui, "⟲", &format!("Take back: {words}")).clicked(),
            );
            if line.hovered() {
                pass.view.next_highlight = Some(Highlight::Places(vec![entry.bounds()]));
            }
            if line.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                pass.view.camera.look_at(entry.bounds().center());
            }
            if is_taken_back {
                pass.view.selection = None;
                pass.sketch("Take back a sketched change", pass.level().sketch.without(entry));
            }
        }
        if entries.len() > MOST_LISTED {
            hint(ui, format!("And {} more, which Copy includes.", entries.len() - MOST_LISTED));
        }
    });
}
