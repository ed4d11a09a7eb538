//! What things that float on the map lie on, and the questions that it asks once for a project.

use egui::{Align2, Color32, Frame, Rect, Ui, UiBuilder, vec2};

use crate::ui::actions::Action;
use crate::ui::pass::Pass;

pub(super) const GROUND: Color32 = Color32::from_black_alpha(200);

/// A chosen button is as blue as a solid. The ground also takes the clicks between the buttons.
pub(super) fn on_a_ground(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.scope_builder(UiBuilder::new().sense(egui::Sense::CLICK | egui::Sense::DRAG), |ui| {
        Frame::new().fill(GROUND).corner_radius(6).inner_margin(2).show(ui, contents);
    });
}

pub(super) fn floating_card(ui: &mut Ui, map_rect: Rect, width: f32, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(width.min(map_rect.width() - 16.0), map_rect.height() - 48.0);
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

/// One answer is for all the levels of a project. A level that is not on disk has none.
pub(super) fn project_folder(pass: &Pass<'_>) -> Option<String> {
    let file = &pass.level().file;
    let settings = file
        .is_on_disk()
        .then(|| pass.session().project().path().unwrap_or_else(|| file.full_path().into()))?;
    Some(settings.parent()?.to_string_lossy().into_owned())
}

/// Other edits are not saved behind the user's back, so with those waiting the answer waits too.
pub(super) fn save_the_answer(pass: &mut Pass<'_>) {
    if pass.level().file.is_on_disk() && !pass.session().project().has_unsaved_edits() {
        pass.act(Action::SaveSettings);
    }
}
