//! The list of controls, in groups.

use egui::{RichText, Ui};

use crate::ui::actions::Action;
use crate::ui::widgets::section;

const GESTURES: [(&str, &[(&str, &str)]); 4] = [
    (
        "Moving",
        &[
            ("Arrows, WASD", "Run and climb"),
            ("Space", "Jump"),
            ("X or J", "Dash, once it has a speed"),
            ("Down + Space", "Drop through a one-way platform"),
        ],
    ),
    (
        "On the map",
        &[
            ("Click", "Select. Again for what is behind"),
            ("Drag", "Move a ledge or an object"),
            ("Shift + drag", "Select or fill a rectangle of cells"),
            ("Ctrl + drag", "Snap to pixels, not to cells"),
            ("Right-click", "Make a rule"),
            ("Wheel", "Zoom"),
            ("Right drag", "Pan. So does the middle button"),
        ],
    ),
    (
        "On the timeline and sliders",
        &[
            ("Drag a press", "Move it, or stretch it by its end"),
            ("Click a lane", "Press or release the key there"),
            ("Shift + drag", "On the ruler, loop those frames"),
            ("Drag a plot", "Measure time, distance and height"),
            ("Shift + slider", "Drag it ten times finer"),
        ],
    ),
    (
        "Gamepad",
        &[
            ("Stick, D-pad", "Run and climb"),
            ("A or B", "Jump"),
            ("X or Y", "Dash"),
            ("Start, Select", "Play or pause, restart"),
            ("Shoulders", "Step back and on"),
        ],
    ),
];
const COLUMN_WIDTH: f32 = 320.0;

pub(super) fn show(ui: &mut Ui) {
    let gestures = GESTURES.iter().map(|(title, rows)| {
        (*title, rows.iter().map(|(input, meaning)| ((*input).to_owned(), *meaning)).collect::<Vec<_>>())
    });
    let shortcuts = Action::GROUPS.iter().map(|(title, actions)| {
        let bound = actions.iter().filter(|action| action.shortcut().is_some());
        (*title, bound.map(|action| (action.shortcut_text(ui.ctx()), action.label())).collect())
    });
    let groups: Vec<_> = gestures.chain(shortcuts).filter(|(_, rows)| !rows.is_empty()).collect();
    let lines: usize = groups.iter().map(|(_, rows)| rows.len() + 2).sum();
    ui.spacing_mut().interact_size.y = 14.0;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let count = ((ui.available_width() / COLUMN_WIDTH) as usize).max(1);
        ui.columns(count, |columns| {
            let mut line = 0;
            for (title, rows) in &groups {
                let ui = &mut columns[(line + rows.len() / 2) * count / lines];
                line += rows.len() + 2;
                section(ui, title);
                egui::Grid::new(title).min_col_width(112.0).spacing([8.0, 2.0]).show(ui, |ui| {
                    for (input, meaning) in rows {
                        // On a key cap, since a bare full stop is easy to miss.
                        let cap = RichText::new(format!(" {input} ")).monospace().strong();
                        ui.label(cap.background_color(ui.visuals().widgets.inactive.bg_fill));
                        ui.label(meaning.trim_end_matches('…'));
                        ui.end_row();
                    }
                });
            }
        });
    });
}
