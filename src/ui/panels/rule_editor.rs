//! The dialog that adds or changes one rule.

use egui::{Align2, Color32, ComboBox, Context, DragValue, Grid, Id, Modal, TextEdit, Ui, vec2};

use crate::level::rules::{AppliesTo, IdRanges, Role, Rule, RuleEdit};
use crate::physics::{Choice, Side};
use crate::ui::pass::Pass;
use crate::ui::view::{Highlight, RuleDraft};
use crate::ui::widgets::{capitalized, hint, labelled, prose};
use egui::CollapsingHeader;

const FIELD_WIDTH: f32 = 220.0;

pub(in crate::ui) fn show(context: &Context, pass: &mut Pass<'_>) {
    let Some(mut draft) = pass.view.rule_draft.take() else { return };
    // At the side and with no veil, since the map shows what it would change.
    let id = Id::unique("rule");
    let area = Modal::default_area(id).anchor(Align2::RIGHT_TOP, vec2(-8.0, 32.0));
    let modal = Modal::new(id).area(area).backdrop_color(Color32::TRANSPARENT).show(context, |ui| {
        ui.set_width(340.0);
        ui.heading(if draft.origin.is_some() { "Change a rule" } else { "Add a rule" });
        hint(ui, "It matches whatever meets every condition that is filled in.");
        Grid::new("fields").num_columns(2).spacing([12.0, 5.0]).show(ui, |ui| fields(ui, pass, &mut draft));

        CollapsingHeader::new("What it does")
            .default_open(draft.rule.kind == Role::Unchanged)
            .show_unindented(ui, |ui| {
                Grid::new("mechanism")
                    .num_columns(4)
                    .spacing([8.0, 5.0])
                    .show(ui, |ui| mechanism_fields(ui, &mut draft.rule));
            });
        let says_something = draft.rule.kind != Role::Unchanged || draft.rule.gives_a_mechanism();
        let ids =
            Some(draft.ids.trim()).filter(|ids| !ids.is_empty()).map(str::parse::<IdRanges>).transpose();
        ui.separator();
        match &ids {
            Ok(ids) => {
                draft.rule.ids.clone_from(ids);
                ui.label(prose(&format!(
                    "{}: {}",
                    capitalized(draft.rule.kind.word()),
                    draft.rule.conditions()
                )))
            }
            Err(fault) => ui.colored_label(ui.visuals().error_fg_color, prose(fault)),
        };
        if ids.is_ok() && says_something {
            let edit = edit_of(&draft);
            if let Some((_, effect)) = pass.document.rule_effect.as_ref().filter(|(known, _)| *known == edit)
            {
                hint(ui, format!("{}.", capitalized(&effect.in_words())));
            }
            pass.view.next_highlight = Some(Highlight::Change(Box::new(edit)));
        }
        ui.horizontal(|ui| {
            (
                ui.add_enabled(ids.is_ok() && says_something, egui::Button::new("Apply")).clicked(),
                ui.button("Cancel").clicked(),
            )
        })
        .inner
    });
    match modal.inner {
        (true, _) => pass.edit_rules(edit_of(&draft)),
        (_, is_cancelled) if is_cancelled || modal.should_close() => {}
        _ => pass.view.rule_draft = Some(draft),
    }
}

fn edit_of(draft: &RuleDraft) -> RuleEdit {
    match &draft.origin {
        Some(origin) => RuleEdit::Replace(origin.clone(), Some(draft.rule.clone())),
        None => RuleEdit::Add(draft.rule.clone()),
    }
}

fn fields(ui: &mut Ui, pass: &Pass<'_>, RuleDraft { rule, ids, .. }: &mut RuleDraft) {
    let file = &pass.level().file;
    let or_any = |names: Vec<&String>| {
        [(None, "any".to_owned())]
            .into_iter()
            .chain(names.into_iter().map(|name| (Some(name.clone()), name.clone())))
            .collect::<Vec<_>>()
    };
    let targets = [
        (None, "anything"),
        (Some(AppliesTo::Tiles), "cells"),
        (Some(AppliesTo::Objects), "objects"),
        (Some(AppliesTo::Shapes), "objects without a tile"),
    ];

    let kinds = Role::ALL.map(|role| (role, role.word().to_owned()));
    choose(
        ui,
        "Kind",
        &mut rule.kind,
        kinds.into_iter().chain([(Role::Unchanged, "whatever it is already".to_owned())]),
    );
    choose(ui, "Applies to", &mut rule.on, targets.map(|(target, label)| (target, label.to_owned())));
    choose(ui, "Layer", &mut rule.layer, or_any(file.map.layers.iter().map(|layer| &layer.name).collect()));
    choose(
        ui,
        "Tileset",
        &mut rule.tileset,
        or_any(file.map.tilesets.iter().map(|tileset| &tileset.name).collect()),
    );
    text_row(ui, "Tile ids", ids, "such as 26-51, 60");
    for (label, field, example) in [
        ("Property", &mut rule.property, "such as solid"),
        ("Its value", &mut rule.value, "anything but false"),
        ("Class", &mut rule.class, ""),
        ("Object name", &mut rule.name, ""),
    ] {
        let mut text = field.take().unwrap_or_default();
        text_row(ui, label, &mut text, example);
        *field = Some(text).filter(|text| !text.is_empty());
    }
    shape_fields(ui, rule);
    ui.label("");
    ui.vertical(|ui| {
        ui.checkbox(&mut rule.has_shapes, "Only tiles with collision shapes");
        let mut is_local = rule.map.is_some();
        if ui.checkbox(&mut is_local, "Only in this map").changed() {
            rule.map = is_local.then(|| file.name());
        }
        if !rule.except_layers.is_empty()
            && ui.checkbox(&mut true, format!("Not on {}", rule.except_layers.join(", "))).changed()
        {
            rule.except_layers.clear();
        }
    });
    ui.end_row();
}

fn mechanism_fields(ui: &mut Ui, rule: &mut Rule) {
    let numbers = [
        [("Move x", &mut rule.move_x, 64.0, " px"), ("Move y", &mut rule.move_y, -64.0, " px")],
        [("Speed", &mut rule.speed, 50.0, " px/s"), ("Spring", &mut rule.spring, 600.0, " px/s")],
        [("Conveyor", &mut rule.conveyor, 50.0, " px/s"), ("Grip", &mut rule.grip, 0.1, "")],
    ];
    for row in numbers {
        for (label, field, usual, unit) in row {
            let mut is_given = field.is_some();
            ui.checkbox(&mut is_given, label);
            let mut number = field.unwrap_or(usual);
            let typed = DragValue::new(&mut number).range(-1e6..=1e6).speed(usual.abs() / 50.0).suffix(unit);
            labelled(ui.add_enabled(is_given, typed), &format!("{label} value"));
            *field = is_given.then_some(number);
        }
        ui.end_row();
    }
    for (label, field) in [("Is the key", &mut rule.key), ("Opens with", &mut rule.gate)] {
        let mut name = field.take().unwrap_or_default();
        let label = ui.label(label);
        ui.add(TextEdit::singleline(&mut name).desired_width(64.0)).labelled_by(label.id);
        *field = Some(name).filter(|name| !name.is_empty());
    }
    ui.end_row();
    for (label, field) in [("Path", &mut rule.path), ("Teleport", &mut rule.teleport)] {
        let Some(reference) = field.clone() else { continue };
        if ui.checkbox(&mut true, label).changed() {
            *field = None;
        }
        ui.label(prose(&reference.to_string()));
    }
}

fn shape_fields(ui: &mut Ui, rule: &mut Rule) {
    if matches!(rule.kind, Role::Solid | Role::OneWay) {
        let sides = Side::ALL.iter().map(|side| (Some(*side), side.word().to_owned()));
        choose(
            ui,
            "Lines block from",
            &mut rule.side,
            [(None, "the top if shallow, else both".to_owned())].into_iter().chain(sides),
        );
    }
    if rule.kind != Role::Slope {
        rule.heights = None;
        return;
    }
    ui.label("Heights");
    ui.horizontal(|ui| {
        let mut is_given = rule.heights.is_some();
        labelled(ui.checkbox(&mut is_given, ""), "Give heights").on_hover_text(
            "Left and right, as fractions of the tile. Without them the tile's own marks or polygon count.",
        );
        let mut heights = rule.heights.unwrap_or([0.0, 1.0]);
        for (height, side) in heights.iter_mut().zip(["left ", "right "]) {
            ui.add_enabled(is_given, DragValue::new(height).range(0.0..=1.0).speed(0.01).prefix(side));
        }
        rule.heights = is_given.then_some(heights);
    });
    ui.end_row();
}

fn choose<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (T, String)>,
) {
    let choices: Vec<_> = choices.into_iter().collect();
    let shown = choices
        .iter()
        .find(|(choice, _)| choice == value)
        .map_or("not in this map", |(_, text)| text)
        .to_owned();
    ui.label(label);
    let combo = ComboBox::from_id_salt(label).width(FIELD_WIDTH).selected_text(shown).show_ui(ui, |ui| {
        for (choice, text) in choices {
            ui.selectable_value(value, choice, text);
        }
    });
    labelled(combo.response, label);
    ui.end_row();
}

fn text_row(ui: &mut Ui, label: &str, text: &mut String, example: &str) {
    let label = ui.label(label);
    ui.add(TextEdit::singleline(text).hint_text(example).desired_width(FIELD_WIDTH - 8.0))
        .labelled_by(label.id);
    ui.end_row();
}
