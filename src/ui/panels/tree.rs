//! The level as a tree that can be searched, with what is shown of it and what collides.

use egui::{Align2, Button, Checkbox, Rect, RichText, ScrollArea, Sense, TextEdit, Ui, UiBuilder, vec2};

use crate::level::rules::RuleEdit;
use crate::map::{Content, Spot};
use crate::physics::Kinds;
use crate::scene::Weight;
use crate::session::Command;
use crate::sim::Event;
use crate::ui::map::layer_rule;
use crate::ui::outline::{OutlineRow, RowContent, answers};
use crate::ui::pane::Pane;
use crate::ui::pass::Pass;
use crate::ui::view::{Highlight, Selection, View};
use crate::ui::widgets::{hint, labelled, named, scroll_into_view};

const ROW: f32 = 19.0;
const INDENT: f32 = 12.0;
const SWITCH: f32 = 40.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let rows = &pass.document.outline;
    ui.horizontal(|ui| {
        let search = TextEdit::singleline(&mut pass.view.tree_search).hint_text("Find a layer or an object");
        labelled(
            ui.add(search.desired_width(ui.available_width() - 2.0 * SWITCH - 20.0)),
            "Find in the level",
        );
        let font = egui::TextStyle::Small.resolve(ui.style());
        for (title, column) in [("Shown", 1.5), ("Solid", 0.5)] {
            let at = ui.max_rect().right_center() - vec2(column * SWITCH + 6.0, 0.0);
            ui.painter().text(at, Align2::CENTER_CENTER, title, font.clone(), ui.visuals().weak_text_color());
        }
    });
    let selected = pass.view.selection.as_ref().and_then(|selection| row_of(rows, selection));
    let revealed = if selected.is_some() && pass.view.catches_up(Pane::Level) { selected } else { None };
    for holder in std::iter::successors(revealed.and_then(|row| rows[row].parent), |row| rows[*row].parent) {
        if !is_open(rows, holder, pass.view) {
            toggle(pass.view, &rows[holder]);
        }
    }
    let listed = listed_rows(rows, pass.view);
    if listed.is_empty() {
        hint(ui, "Nothing has that name.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("tree").auto_shrink(false);
    area.scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysVisible).show_rows(
        ui,
        ROW,
        listed.len(),
        |ui, seen| {
            if let Some(line) = listed.iter().position(|row| Some(*row) == revealed) {
                let top = ui.max_rect().min + vec2(0.0, (line as f32 - seen.start as f32) * ROW);
                scroll_into_view(ui, Rect::from_min_size(top, vec2(1.0, ROW)), None);
            }
            for &at in &listed[seen] {
                let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
                row(
                    &mut ui.new_child(UiBuilder::new().id_salt(at).max_rect(rect)),
                    pass,
                    at,
                    selected == Some(at),
                );
            }
        },
    );
}

/// Cells are shown by their layer, and one of an object's shapes by its object if it has no row.
fn row_of(rows: &[OutlineRow], selection: &Selection) -> Option<usize> {
    let is_its_own = |row: &OutlineRow| match (&row.content, selection) {
        (RowContent::Layers(layers), Selection::Layer(layer) | Selection::Cells { layer, .. }) => {
            layers.contains(layer)
        }
        (RowContent::Thing(own), _) => own == selection,
        _ => false,
    };
    rows.iter().position(is_its_own).or_else(|| match *selection {
        Selection::Object(Spot::Object { layer, index, shape: Some(_) }) => {
            row_of(rows, &Selection::Object(Spot::Object { layer, index, shape: None }))
        }
        _ => None,
    })
}

fn is_open(rows: &[OutlineRow], at: usize, view: &View) -> bool {
    (rows[at].content == RowContent::Group) != view.toggled_rows.contains(&rows[at].id)
}

fn toggle(view: &mut View, row: &OutlineRow) {
    if !view.toggled_rows.remove(&row.id) {
        view.toggled_rows.insert(row.id);
    }
}

/// A search lists what it finds, under all that holds it.
fn listed_rows(rows: &[OutlineRow], view: &View) -> Vec<usize> {
    let search = view.tree_search.trim().to_lowercase();
    if search.is_empty() {
        let next = |at: &usize| Some(if is_open(rows, *at, view) { at + 1 } else { rows[*at].end });
        let is_a_row = |at: &usize| *at < rows.len();
        return std::iter::successors(Some(0).filter(is_a_row), |at| next(at).filter(is_a_row)).collect();
    }
    let mut is_listed = vec![false; rows.len()];
    for (at, row) in rows.iter().enumerate().rev() {
        is_listed[at] |= answers(&row.words, &search);
        if let Some(parent) = row.parent {
            is_listed[parent] |= is_listed[at];
        }
    }
    (0..rows.len()).filter(|at| is_listed[*at]).collect()
}

fn row(ui: &mut Ui, pass: &mut Pass<'_>, at: usize, is_selected: bool) {
    let level = pass.level();
    let rows = &pass.document.outline;
    let OutlineRow { label, aside, depth, end, content, .. } = &rows[at];
    let line = ui.max_rect();
    let (fold, rest) = line
        .with_min_x(line.min.x + INDENT * *depth as f32)
        .split_left_right_at_x(line.min.x + INDENT * *depth as f32 + 14.0);
    if *end > at + 1 && pass.view.tree_search.trim().is_empty() {
        let is_open = is_open(rows, at, pass.view);
        let response = ui.interact(fold, ui.next_auto_id().with("fold"), Sense::CLICK);
        let icon = response.clone().with_new_rect(Rect::from_center_size(fold.center(), vec2(11.0, 11.0)));
        egui::collapsing_header::paint_default_icon(ui, f32::from(is_open), &icon);
        if named(
            response,
            egui::Role::Button,
            &format!("{} {label}", if is_open { "Fold" } else { "Unfold" }),
        )
        .clicked()
        {
            toggle(pass.view, &rows[at]);
        }
    }
    let (selection, kinds, is_faint) = match content {
        RowContent::Room | RowContent::Group => (None, Kinds::NONE, false),
        RowContent::Layers(layers) => {
            let is_shown = layers.iter().any(|layer| pass.view.shows_layer(level, *layer));
            (Some(Selection::Layer(layers[0])), Kinds::NONE, !is_shown)
        }
        RowContent::Thing(selection) => {
            let kinds = selection.spot(level).map_or(Kinds::NONE, |spot| level.kinds_at(spot));
            (Some(selection.clone()), kinds, !selection.is_in(level))
        }
    };
    let (name_area, switches) = rest.split_left_right_at_x(
        line.max.x - if matches!(content, RowContent::Layers(_)) { 2.0 * SWITCH } else { SWITCH },
    );
    let text = RichText::new(label);
    let button = Button::selectable(
        is_selected,
        (if is_faint && !is_selected { text.weak() } else { text }, egui::Atom::grow()),
    )
    .truncate();
    let button =
        if aside.is_empty() { button } else { button.right_text(RichText::new(aside).small().weak()) };
    let response = ui.put(name_area, button);
    if let Some(kind) = kinds.iter().last() {
        let swatch = Rect::from_center_size(switches.center(), vec2(14.0, 12.0));
        pass.document.textures.paint_kind(ui.painter(), swatch, kind, Weight::Bold);
    }
    if let Some(bounds) = selection
        .as_ref()
        .filter(|own| response.hovered() && own.is_in(level))
        .and_then(|own| own.bounds(level))
    {
        pass.view.next_highlight = Some(Highlight::Places(vec![bounds]));
    }
    if response.clicked() {
        match selection {
            Some(selection) => pass.go_to(selection),
            None => toggle(pass.view, &rows[at]),
        }
    }
    if let RowContent::Layers(layers) = content {
        let (eye, solid) = switches.split_left_right_at_fraction(0.5);
        visibility_switch(ui, pass, eye, label, layers);
        let first = &level.file.map.layers[layers[0]];
        if !matches!(first.content, Content::Image(_)) && !pass.shows_a_game() {
            collision_switch(ui, pass, solid, label, layers);
            response.context_menu(|ui| pass.kind_menu(ui, "All of this layer is", &layer_rule(first)));
        }
    }
}

fn switch(ui: &mut Ui, cell: Rect, name: &str, mut is_on: bool) -> egui::Response {
    labelled(
        ui.put(Rect::from_center_size(cell.center(), vec2(16.0, ROW)), Checkbox::without_text(&mut is_on)),
        name,
    )
}

fn visibility_switch(ui: &mut Ui, pass: &mut Pass<'_>, cell: Rect, label: &str, layers: &[usize]) {
    let level = pass.level();
    let is_shown = layers.iter().any(|layer| pass.view.shows_layer(level, *layer));
    if switch(ui, cell, &format!("Show {label}"), is_shown).changed() {
        for &layer in layers {
            if pass.view.shows_layer(level, layer) == is_shown {
                pass.view.toggle_layer(level, layer);
            }
        }
    }
}

fn collision_switch(ui: &mut Ui, pass: &mut Pass<'_>, cell: Rect, label: &str, layers: &[usize]) {
    let level = pass.level();
    let has_colliders = |layer: &usize| level.terrain.layers[*layer].kinds().meets(Kinds::COLLIDERS);
    let colliding: Vec<usize> = layers.iter().copied().filter(has_colliders).collect();
    let collides = colliding.iter().any(|layer| pass.session().now().world.is_layer_enabled(*layer));
    let help = if colliding.is_empty() {
        "Adds a rule that makes this whole layer solid."
    } else {
        "Switches this layer's colliders on or off, from this frame on."
    };
    if !switch(ui, cell, &format!("{label} collides"), collides).on_hover_text(help).changed() {
        return;
    }
    if colliding.is_empty() {
        pass.edit_rules(RuleEdit::Add(layer_rule(&level.file.map.layers[layers[0]])));
    }
    for index in colliding {
        let name = level.file.map.layers[index].name.clone();
        pass.send(Command::Record(Event::Layer { index, name, collides: !collides }));
    }
}
