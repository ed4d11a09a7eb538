//! Layers against masks, and why two things do or do not collide.

use egui::{ComboBox, Grid, RichText, ScrollArea, Ui};

use crate::map::{FilterRow, FilterTable};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{fixed_label, hint, prose};

const MOST_ROWS: usize = 60;
const NAME_WIDTH: f32 = 120.0;

fn title_of(row: &FilterRow) -> String {
    if row.count > 1 { format!("{} ×{}", row.name, row.count) } else { row.name.clone() }
}

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let table = &pass.level().file.map.filters;
    if table.rows.len() < 2 {
        return;
    }
    ui.collapsing("Layers and masks", |ui| {
        hint(ui, "As the scene's files have them. Choose two to see why they do or do not collide.");
        let pair = &mut pass.view.compared_filters;
        let chosen = [0, 1].map(|side| {
            let mut at = pair[side].unwrap_or(side).min(table.rows.len() - 1);
            let label = ["First", "Second"][side];
            let menu = ComboBox::from_label(label).width(ui.available_width() - 64.0).truncate();
            menu.show_index(ui, &mut at, table.rows.len(), |at| title_of(&table.rows[at]));
            pair[side] = Some(at);
            &table.rows[at]
        });
        for (collides, sentence) in table.verdicts(chosen[0], chosen[1]) {
            ui.label(RichText::new(prose(&sentence)).color(if collides {
                ui.visuals().text_color()
            } else {
                theme::TRAPPED
            }));
        }
        ui.add_space(4.0);
        ScrollArea::horizontal().show(ui, |ui| matrix(ui, table));
        hint(ui, "L: it is on that layer. M: its mask has that layer.");
    });
}

fn matrix(ui: &mut Ui, table: &FilterTable) {
    let used = table.rows.iter().fold(0, |bits, row| bits | row.layer_bits | row.mask_bits);
    Grid::new("layers and masks").striped(true).min_col_width(32.0).show(ui, |ui| {
        ui.label("");
        for number in FilterTable::numbers_in(used) {
            ui.strong(table.names.get(&number).cloned().unwrap_or_else(|| number.to_string()))
                .on_hover_text(format!("Layer {number}"));
        }
        ui.end_row();
        for row in table.rows.iter().take(MOST_ROWS) {
            fixed_label(ui, NAME_WIDTH, title_of(row));
            for number in FilterTable::numbers_in(used) {
                let letter = |bits: u32, letter| if bits & (1 << (number - 1)) != 0 { letter } else { " " };
                ui.monospace([letter(row.layer_bits, "L"), letter(row.mask_bits, "M")].concat());
            }
            ui.end_row();
        }
    });
}
