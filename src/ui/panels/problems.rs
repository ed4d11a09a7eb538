//! Warnings and notes about the level. A click goes to the place.

use egui::{RichText, Sense, Ui};

use crate::ui::state::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, card, hint, prose};

const MOST_SHOWN: usize = 300;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let problems = &pass.document.problems;
    if problems.is_empty() {
        hint(ui, "Nothing to report about this level.");
    }
    for (index, problem) in problems.iter().take(MOST_SHOWN).enumerate() {
        let response = card(ui, None, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(
                RichText::new(capitalized(&problem.severity.to_string()))
                    .small()
                    .color(theme::severity_color(ui.visuals(), problem.severity)),
            );
            let file = problem
                .file
                .as_deref()
                .and_then(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
            hint(ui, prose(&file.into_iter().chain(problem.place.clone()).collect::<Vec<_>>().join(": ")));
            ui.label(prose(&capitalized(&problem.message)));
        });
        if let Some(at) = problem.at
            && ui
                .interact(response.response.rect, ui.scope_id().with(index), Sense::CLICK)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked()
        {
            pass.view.camera.look_at(at);
            pass.view.pin = Some(at);
        }
    }
    if problems.len() > MOST_SHOWN {
        hint(ui, format!("And {} more, which “tileprobe info” lists.", problems.len() - MOST_SHOWN));
    }
}
