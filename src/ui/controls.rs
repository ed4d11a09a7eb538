//! The list of controls.

use egui::{Context, Id, Modal};

use super::actions::Action;

/// Returns whether it stays open.
pub(super) fn show(context: &Context) -> bool {
    const POINTER_AND_MOVEMENT: &[(&str, &str)] = &[
        ("Arrows or WASD", "Run and climb. WASD goes by place"),
        ("Space", "Jump"),
        ("X or J", "Dash, once it has a speed"),
        ("Down + Space", "Drop through a one-way platform"),
        ("Click or drag the map", "Place the selected body"),
        ("Click a body", "Select it"),
        ("Click the trail", "Go to that frame, while paused"),
        ("Click a fixture", "Inspect it, under Box2D"),
        ("Right-click the map", "Say what a tile or object is, or does"),
        ("Wheel", "Zoom the map or the timeline"),
        ("Middle or right drag", "Pan the map or the timeline"),
        ("Drag in a key's lane", "Press or release it there"),
        ("Shift + drag the ruler", "Loop those frames"),
        ("Drag over a plot", "Measure time, distance and height"),
        ("Wheel on a plot's numbers", "Zoom its values"),
        ("Gamepad stick or D-pad", "Run and climb"),
        ("Gamepad A or B", "Jump"),
        ("Gamepad X or Y", "Dash"),
        ("Gamepad Start, Select", "Play or pause, restart"),
        ("Gamepad shoulders", "Step back and on"),
    ];
    let modal = Modal::new(Id::unique("keys")).show(context, |ui| {
        ui.heading(Action::ShowKeys.label());
        ui.add_space(6.0);
        let shortcuts = Action::ALL
            .iter()
            .filter(|action| action.shortcut().is_some())
            .map(|action| (action.shortcut_text(context), action.label()));
        let columns = [
            POINTER_AND_MOVEMENT
                .iter()
                .map(|(input, meaning)| ((*input).to_owned(), *meaning))
                .collect::<Vec<_>>(),
            shortcuts.collect(),
        ];
        ui.spacing_mut().interact_size.y = 14.0;
        let list = egui::ScrollArea::vertical()
            .max_height(context.content_rect().height() - 110.0)
            .min_scrolled_height(context.content_rect().height() - 110.0);
        list.show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (index, rows) in columns.iter().enumerate() {
                    egui::Grid::new(index).spacing([14.0, 2.0]).show(ui, |ui| {
                        for (input, meaning) in rows {
                            if index == 0 {
                                ui.strong(input);
                            } else {
                                // On a key cap, since a bare full stop is easy to miss.
                                let cap = egui::RichText::new(format!(" {input} ")).monospace().strong();
                                ui.label(cap.background_color(ui.visuals().widgets.inactive.bg_fill));
                            }
                            ui.label(meaning.trim_end_matches('…'));
                            ui.end_row();
                        }
                    });
                    ui.add_space(18.0);
                }
            })
        });
        ui.button("Close").clicked() || ui.input(|input| input.key_pressed(egui::Key::F1))
    });
    !(modal.should_close() || modal.inner)
}
