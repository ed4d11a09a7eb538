//! A row for each level.

use egui::{
    Align, Button, Color32, Label, Layout, Rect, RichText, Role, ScrollArea, Sense, TextEdit, Ui, UiBuilder,
    vec2,
};

use super::cells::{HEADINGS, TableCell, Tone, cells_of};
use super::rows::LevelRow;
use super::{LevelList, thumbnail};
use crate::diagnostic::counted;
use crate::import::{ListedLevel, Scope};
use crate::ui::pass::{Pass, Request};
use crate::ui::theme;
use crate::ui::visit::Visit;
use crate::ui::widgets::{self, capitalized, hint, labelled, named, prose};

const ROW_HEIGHT: f32 = thumbnail::SIZE.y + 8.0;
/// The shares of the width beside the thumbnail: the name's, and then each figure's.
const SHARES: [f32; 5] = [0.29, 0.13, 0.21, 0.12, 0.25];

pub(in crate::ui) fn show(ui: &mut Ui, list: &mut LevelList, pass: &mut Pass<'_>) {
    let has_edits = pass.session().project().has_unsaved_edits();
    heading(ui, list);
    let is_a_guess = |row: &LevelRow| row.reached.as_ref().is_some_and(|own| own.value.basis.is_a_guess());
    if pass.shows_a_game() {
        hint(ui, "These figures are a model's, not your game's. To search a level in your game, open it.");
    } else if list.rows.all.iter().any(is_a_guess) {
        hint(
            ui,
            "Targets and glitches are a guess, from the files and a model. To be sure, open a level and run your game.",
        );
    }
    if !pass.shows_a_game() {
        verdict(ui, list, has_edits);
    }
    let wanted = list.search.trim().to_lowercase();
    let is_listed = |index: &usize| {
        let is_wanted = list.catalogue().levels[*index].name.to_lowercase().contains(&wanted);
        is_wanted && (!list.shows_only_the_broken || !has_edits || list.rows.all[*index].is_broken())
    };
    let listed: Vec<usize> = (0..list.rows.all.len()).filter(is_listed).collect();
    let width = ui.available_width() - ui.spacing().scroll.allocated_width();
    column_headings(ui, width);
    if listed.is_empty() {
        ui.weak("No level matches.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, listed.len(), |ui, range| {
        for &index in &listed[range] {
            let visit = ui.push_id(index, |ui| row(ui, list, index, width, has_edits)).inner;
            pass.requests.extend(visit.map(Request::Visit));
        }
    });
}

fn heading(ui: &mut Ui, list: &mut LevelList) {
    let source = crate::files::absolute(&list.catalogue().source);
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .button("Refresh")
                .on_hover_text("Looks for levels that are new. Saved files are taken up by themselves.")
                .clicked()
            {
                list.rows.look_again();
            }
            labelled(
                ui.add(TextEdit::singleline(&mut list.search).hint_text("Search").desired_width(160.0)),
                "Search the levels",
            );
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = source.file_name().unwrap_or_default().to_string_lossy();
                let title = format!("{} in {name}", counted(list.count(), "level"));
                ui.add(Label::new(RichText::new(title).heading()).truncate());
            });
        });
    });
    for remark in &list.catalogue().remarks {
        hint(ui, prose(&remark.to_string()));
    }
}

/// Whether the unsaved changes break anything, and how far the work is.
fn verdict(ui: &mut Ui, list: &mut LevelList, has_edits: bool) {
    let rows = &list.rows;
    let levels = || rows.all.iter().zip(&rows.catalogue.levels);
    let is_counted = |level: &ListedLevel| level.scope != Scope::World;
    let broken_rooms = levels().filter(|(row, level)| row.is_broken() && is_counted(level)).count();
    let broken =
        if broken_rooms > 0 { broken_rooms } else { levels().filter(|(row, _)| row.is_broken()).count() };
    let is_pending =
        |row: &LevelRow| row.fault.is_none() && row.reached.as_ref().is_none_or(|reached| reached.is_stale);
    let is_searched = rows.is_settled() || !rows.all.iter().any(is_pending);
    let unopened = rows.all.iter().filter(|row| row.fault.is_some()).count();
    let (text, tone) = match (has_edits, broken, is_searched) {
        (false, ..) => {
            ("Change a setting, and this table shows which levels that breaks.".to_owned(), Tone::Quiet)
        }
        (true, 0, false) => ("Looking for what your unsaved changes break…".to_owned(), Tone::Quiet),
        (true, 0, true) if unopened > 0 => (
            format!(
                "Your unsaved changes break no level that was searched. {} could not be.",
                counted(unopened, "level")
            ),
            Tone::Warning,
        ),
        (true, 0, true) => ("Your unsaved changes break no level.".to_owned(), Tone::Good),
        (true, _, false) => {
            (format!("Your unsaved changes break {} so far.", counted(broken, "level")), Tone::Bad)
        }
        (true, _, true) => (format!("Your unsaved changes break {}.", counted(broken, "level")), Tone::Bad),
    };
    let status = rows.progress().map(|progress| progress.status());
    let color = color_of(ui, tone);
    widgets::card(ui, (tone != Tone::Quiet).then_some(color), |ui| {
        ui.set_height(26.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(status) = status {
                ui.allocate_ui_with_layout(vec2(150.0, 24.0), Layout::top_down(Align::Min), |ui| {
                    widgets::progress(ui, status)
                });
            }
            if has_edits && (broken > 0 || list.shows_only_the_broken) {
                ui.checkbox(&mut list.shows_only_the_broken, "Only those");
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(text).color(color)).truncate())
            });
        });
    });
}

fn color_of(ui: &Ui, tone: Tone) -> Color32 {
    let visuals = ui.visuals();
    match tone {
        Tone::Quiet => visuals.weak_text_color(),
        Tone::Good if visuals.dark_mode => theme::STANDING,
        Tone::Good => Color32::from_rgb(20, 125, 60),
        Tone::Warning => visuals.warn_fg_color,
        Tone::Bad => visuals.error_fg_color,
    }
}

/// The name's, and then each figure's.
fn columns_in(row: Rect) -> [Rect; 5] {
    let mut left = row.left() + thumbnail::SIZE.x + 14.0;
    let width = row.right() - left;
    SHARES.map(|share| {
        let column = Rect::from_x_y_ranges(left..=left + share * width - 4.0, row.y_range());
        left += share * width;
        column
    })
}

fn within(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

fn column_headings(ui: &mut Ui, width: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, 30.0), Sense::hover());
    let [name, figures @ ..] = columns_in(rect);
    within(ui, name).strong("Level");
    for (column, (title, help)) in figures.into_iter().zip(HEADINGS) {
        let column = column.with_min_x(column.left() + ui.spacing().button_padding.x);
        within(ui, column).add(Label::new(RichText::new(title).strong()).wrap()).on_hover_text(help);
    }
    ui.painter().hline(rect.x_range(), rect.bottom(), ui.visuals().widgets.noninteractive.bg_stroke);
}

fn row(ui: &mut Ui, list: &LevelList, index: usize, width: f32, has_edits: bool) -> Option<Visit> {
    let level = &list.catalogue().levels[index];
    let row = &list.rows.all[index];
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::CLICK);
    let response = named(response, Role::Button, &format!("Open {}", level.name));
    if list.current == Some(index) {
        ui.painter().rect_filled(rect, 4.0, theme::ACCENT.gamma_multiply(0.16));
    } else if response.contains_pointer() {
        ui.painter().rect_filled(rect, 4.0, ui.visuals().faint_bg_color);
    }
    paint_thumbnail(ui, rect, row);
    let [name, figures @ ..] = columns_in(rect);
    name_cell(ui, name, level);
    let mut visit =
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked().then(|| Visit::to(index));
    if let Some(fault) = &row.fault {
        let text = RichText::new(prose(&capitalized(&fault.message)))
            .color(theme::severity_color(ui.visuals(), fault.severity));
        within(ui, figures[0].union(figures[3])).add(Label::new(text).truncate());
        return visit;
    }
    let is_settled = list.rows.is_settled();
    for (at, (column, cell)) in figures.into_iter().zip(cells_of(row, level.scope, has_edits)).enumerate() {
        let mut ui = within(ui, column);
        match cell {
            Some(cell) => {
                visit =
                    figure_cell(&mut ui, &cell, &format!("{} of {}", HEADINGS[at].0, level.name)).or(visit)
            }
            None => {
                let is_awaited = !is_settled && (has_edits || at + 1 < HEADINGS.len());
                ui.add_space(ui.spacing().button_padding.x);
                ui.weak(if is_awaited { "…" } else { "–" });
            }
        }
    }
    visit
}

fn paint_thumbnail(ui: &Ui, rect: Rect, row: &LevelRow) {
    let frame = Rect::from_min_size(rect.min + vec2(4.0, 4.0), thumbnail::SIZE.to_array().into());
    ui.painter().rect_filled(frame, 3.0, theme::CANVAS);
    if let Some(texture) = &row.thumbnail {
        let size = texture.size_vec2() * (frame.size() / texture.size_vec2()).min_elem();
        let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(texture.id(), Rect::from_center_size(frame.center(), size), whole, Color32::WHITE);
    }
}

/// Its own name, over the file or the folder that it is in.
fn name_cell(ui: &mut Ui, column: Rect, level: &ListedLevel) {
    let (holder, name) = level.name.rsplit_once(['#', '/']).unwrap_or(("", &level.name));
    let details = [
        (level.scope == Scope::World).then_some("The whole world"),
        Some(holder).filter(|holder| !holder.is_empty()),
    ];
    let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let height = if details.is_empty() { 16.0 } else { 30.0 };
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(column.shrink2(vec2(0.0, (ROW_HEIGHT - height) / 2.0))));
    ui.add(Label::new(RichText::new(name).strong()).truncate());
    if !details.is_empty() {
        ui.add(Label::new(RichText::new(details).small().weak()).truncate());
    }
}

fn figure_cell(ui: &mut Ui, cell: &TableCell, name: &str) -> Option<Visit> {
    let color = color_of(ui, cell.tone).gamma_multiply(if cell.is_stale { 0.35 } else { 1.0 });
    let button = Button::new(RichText::new(&cell.text).color(color)).frame_when_inactive(false).wrap();
    let mut response = named(ui.add(button), Role::Button, &format!("{name}: {}", cell.text));
    if !cell.tip.is_empty() {
        response = response.on_hover_text(&cell.tip);
    }
    response.clicked().then_some(cell.visit)
}
