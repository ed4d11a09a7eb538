//! The sheet on which what collides is confirmed: each layer, value and class with its picture and its kind, lit on the map.

use egui::{Align, Color32, ComboBox, Label, Layout, Mesh, Rect, RichText, ScrollArea, Sense, Ui, vec2};

use super::Canvas;
use super::card::{floating_card, on_a_ground, project_folder, save_the_answer};
use crate::diagnostic::Severity;
use crate::level::rules::{Role, Rule, RuleEdit, matched};
use crate::level::{Matter, rules_that_state};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::Confirming;
use crate::ui::widgets::{capitalized, hint, labelled, prose};

const WIDTH: f32 = 372.0;
const ROW_HEIGHT: f32 = 30.0;
const PICTURE_SIDE: f32 = 20.0;
const PICTURES_WIDTH: f32 = 3.0 * (PICTURE_SIDE + 1.0);
const KIND_WIDTH: f32 = 104.0;
const FOOTER_HEIGHT: f32 = 56.0;
const MOST_CELLS_LIT: usize = 40_000;

fn kind_of(sheet: &Confirming, at: usize) -> Role {
    sheet.changed.get(&at).copied().unwrap_or(sheet.matters[at].rule.kind)
}

fn word_for(kind: Role) -> String {
    if kind == Role::Decoration { "No collision".to_owned() } else { capitalized(kind.word()) }
}

/// Says so on the map for as long as it is a guess, and the user has not put it off.
pub(super) fn offer(ui: &mut Ui, pass: &mut Pass<'_>) {
    let is_put_off =
        project_folder(pass).is_none_or(|folder| pass.preferences.put_off_guesses.contains(&folder));
    let is_offered = !is_put_off && pass.view.confirming.is_none() && !pass.is_being_pictured;
    if !is_offered || !pass.level().is_to_be_confirmed() {
        return;
    }
    let Some(guess) = pass.level().guess() else {
        return;
    };
    let is_due = guess.severity > Severity::Note && !pass.view.has_offered_to_confirm;
    let mut is_asked_for = false;
    on_a_ground(ui, |ui| {
        let button = ui.button(RichText::new("Collision is a guess: confirm…").color(theme::TRAPPED));
        is_asked_for = button.on_hover_text(prose(&capitalized(&guess.message))).clicked();
    });
    if is_due || is_asked_for {
        pass.view.has_offered_to_confirm = true;
        pass.confirm_collision();
    }
}

/// All that collides is lit in its kind's colour. With the pointer on a row, that one alone is.
pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    if pass.is_being_pictured {
        return;
    }
    let Some(sheet) = pass.view.confirming.as_ref() else { return };
    canvas.painter.rect_filled(
        canvas.lens.rect,
        0.0,
        Color32::from_black_alpha(if sheet.hovered.is_some() { 150 } else { 60 }),
    );
    for (at, matter) in sheet.matters.iter().enumerate() {
        let of_its_kind = kind_of(sheet, at).kind().map(theme::kind_color);
        let color = match sheet.hovered {
            Some(hovered) => (hovered == at).then_some(theme::HIGHLIGHT),
            None => of_its_kind,
        };
        if let Some(color) = color {
            light(canvas, pass, matter, color);
        }
    }
}

fn light(canvas: &Canvas, pass: &Pass<'_>, matter: &Matter, color: Color32) {
    let map = &pass.drawn_level().unsketched().file.map;
    let mut layers: Vec<usize> = matter.tiles.iter().map(|(layer, _)| *layer).collect();
    layers.dedup();
    let mut mesh = Mesh::default();
    for (index, layer) in layers.into_iter().filter_map(|index| Some((index, map.layers.get(index)?))) {
        let seen = layer
            .tiles()
            .into_iter()
            .flat_map(|grid| grid.filled_in(layer.cells_touching(&canvas.lens.area())));
        for (cell, _) in
            seen.take(MOST_CELLS_LIT).filter(|(_, packed)| matter.tiles.contains(&(index, *packed)))
        {
            mesh.add_colored_rect(
                canvas.lens.screen_rect(layer.cell_bounds(cell)),
                color.gamma_multiply(0.6),
            );
        }
    }
    canvas.painter.add(mesh);
    for (layer, index) in &matter.objects {
        let Some(layer) = map.layers.get(*layer) else { continue };
        let Some(outline) = layer.objects().get(*index).map(|object| map.object_outline(layer, object))
        else {
            continue;
        };
        if let Some(rect) = outline.as_rect() {
            canvas.fill(rect, color.gamma_multiply(0.5));
        }
        canvas.outline(&outline, 2.0, color);
    }
}

/// Returns whether it is open.
pub(super) fn show(ui: &mut Ui, map_rect: Rect, pass: &mut Pass<'_>) -> bool {
    let Some(mut sheet) = pass.view.confirming.take_if(|_| !pass.is_being_pictured) else { return false };
    // The things on it may lie anywhere.
    if !std::mem::replace(&mut sheet.has_been_shown, true) {
        pass.view.camera.fit_map(WIDTH + 16.0);
    }
    let mut is_closed = false;
    floating_card(ui, map_rect, WIDTH, |ui| {
        ui.strong("What collides in your game?");
        rows(ui, pass, &mut sheet);
        let pointed_at = sheet.hovered.map(|at| &sheet.matters[at]);
        let told = pointed_at.or_else(|| sheet.matters.iter().find(|matter| matter.is_in_doubt));
        let remark = told.map_or("Point at a row to see it on the map.", |matter| &matter.remark);
        let remark = prose(&capitalized(remark.trim_end_matches('.'))) + ".";
        ui.allocate_ui(vec2(ui.available_width(), 26.0), |ui| {
            ui.set_min_height(26.0);
            hint(ui, remark);
        });
        is_closed = ui.horizontal(|ui| buttons(ui, pass, &sheet)).inner;
    });
    pass.view.confirming = if is_closed { None } else { Some(sheet) };
    true
}

/// Returns whether one was clicked.
fn buttons(ui: &mut Ui, pass: &mut Pass<'_>, sheet: &Confirming) -> bool {
    let is_confirmed = ui.button("Confirm").clicked();
    if is_confirmed {
        pass.edit_rules(RuleEdit::AddAll(rules_that_state(&sheet.matters, &sheet.changed)));
        save_the_answer(pass);
    }
    let is_put_off = ui.button("Not now").on_hover_text("It stays under Rules.").clicked();
    if is_put_off {
        let folder = project_folder(pass);
        pass.preferences.put_off_guesses.extend(folder);
    }
    ui.label(RichText::new("It is saved as rules, for all the project's levels.").small().weak());
    is_confirmed || is_put_off
}

fn rows(ui: &mut Ui, pass: &Pass<'_>, sheet: &mut Confirming) {
    sheet.hovered = None;
    let area =
        ScrollArea::vertical().max_height((ui.available_height() - FOOTER_HEIGHT - 12.0).max(ROW_HEIGHT));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW_HEIGHT, sheet.matters.len(), |ui, shown| {
            for at in shown {
                let size = vec2(ui.available_width(), ROW_HEIGHT);
                let row = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_size(size);
                    ui.push_id(at, |ui| row(ui, pass, sheet, at));
                });
                if ui.rect_contains_pointer(row.response.rect) {
                    sheet.hovered = Some(at);
                }
            }
        });
    });
}

fn row(ui: &mut Ui, pass: &Pass<'_>, sheet: &mut Confirming, at: usize) {
    let matter = &sheet.matters[at];
    pictures(ui, pass, matter);
    let title = title_of(&matter.rule);
    let width = ui.available_width() - KIND_WIDTH - 24.0;
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::top_down(Align::Min), |ui| {
        ui.set_min_width(width);
        let color = if matter.is_in_doubt { theme::TRAPPED } else { ui.visuals().text_color() };
        ui.add(Label::new(RichText::new(&title).color(color)).truncate());
        let count = matched(matter.cells, matter.objects.len());
        let count = if matter.is_in_doubt { format!("{count}, in doubt") } else { count };
        ui.add(Label::new(RichText::new(count).small().weak()).truncate());
    });
    let mut kind = kind_of(sheet, at);
    // A slope needs its heights, which a rule of its own can give.
    let is_offered =
        |role: &Role| *role != Role::NotSolid && (*role != Role::Slope || matter.rule.kind == Role::Slope);
    let menu = ComboBox::from_id_salt("kind").width(KIND_WIDTH).height(320.0).selected_text(word_for(kind));
    let menu = menu.show_ui(ui, |ui| {
        for role in Role::ALL.into_iter().filter(is_offered) {
            ui.horizontal(|ui| {
                pass.kind_swatch(ui, role.kind());
                ui.selectable_value(&mut kind, role, word_for(role));
            });
        }
    });
    labelled(menu.response, &format!("Kind of {title}"));
    if kind != kind_of(sheet, at) {
        sheet.changed.insert(at, kind);
    }
}

/// Its layer, and what tells it from the rest of that.
fn title_of(rule: &Rule) -> String {
    let with_value =
        |name: &String| rule.value.as_ref().map_or_else(|| name.clone(), |value| format!("{name} = {value}"));
    let details = [
        rule.property.as_ref().map(with_value).or_else(|| rule.value.clone()),
        rule.class.clone(),
        rule.name.clone(),
        rule.ids.as_ref().map(|ids| format!("tiles {ids}")),
        rule.object.map(|id| format!("object {id}")),
        rule.has_shapes.then(|| "with shapes".to_owned()),
    ];
    let parts: Vec<String> = rule.layer.clone().into_iter().chain(details.into_iter().flatten()).collect();
    parts.join(" · ")
}

/// Objects that have no tile are shown as an outline.
fn pictures(ui: &mut Ui, pass: &Pass<'_>, matter: &Matter) {
    let (area, _) = ui.allocate_exact_size(vec2(PICTURES_WIDTH, PICTURE_SIDE), Sense::hover());
    let frame_at = |at: usize| {
        Rect::from_min_size(
            area.min + vec2(at as f32 * (PICTURE_SIDE + 1.0), 0.0),
            egui::Vec2::splat(PICTURE_SIDE),
        )
    };
    let map = &pass.level().file.map;
    let painter = ui.painter();
    if matter.pictures.is_empty() {
        painter.rect_filled(frame_at(0), 2.0, theme::CANVAS);
        painter.rect_stroke(frame_at(0).shrink(5.0), 0.0, (1.0, Color32::GRAY), egui::StrokeKind::Inside);
    }
    for (at, tile) in matter.pictures.iter().enumerate() {
        let Some(tileset) = map.tilesets.get(tile.tileset) else { continue };
        let size = tileset.size_of(tile.id) / tileset.size_of(tile.id).max_element() * PICTURE_SIDE;
        let (texture, uv) = pass.document.textures.of(tileset.art(tile.id));
        painter.rect_filled(frame_at(at), 2.0, theme::CANVAS);
        painter.image(
            texture,
            Rect::from_center_size(frame_at(at).center(), vec2(size.x, size.y)),
            uv,
            Color32::WHITE,
        );
    }
}
