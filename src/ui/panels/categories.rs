//! Each layer's Box2D values.

use egui::{CollapsingHeader, DragValue, Ui};

use crate::level::rules::{Category, RuleEdit};
use crate::physics::{CollisionLayer, Kinds};
use crate::ui::pass::Pass;
use crate::ui::widgets::{fixed_label, hint, labelled, section};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    section(ui, "Box2D categories");
    hint(ui, "One for each layer. An object's own properties win over these.");
    for (index, layer) in
        pass.level().terrain.layers.iter().enumerate().filter(|(_, layer)| layer.kinds() != Kinds::NONE)
    {
        CollapsingHeader::new(&layer.name).id_salt(index).show(ui, |ui| category(ui, pass, layer));
    }
}

fn category(ui: &mut Ui, pass: &mut Pass<'_>, layer: &CollisionLayer) {
    let old = pass.level().rulebook.categories.get(&layer.name).copied().unwrap_or_default();
    let mut shown = layer.material;
    let mut new = Category::default();
    let mut row = |label: &str, widget: DragValue<'_>| {
        let widget = widget.update_while_editing(false);
        ui.horizontal(|ui| {
            fixed_label(ui, 88.0, label);
            labelled(ui.add(widget), &format!("{label} of {}", layer.name)).changed()
        })
        .inner
    };
    let amounts = [
        ("Friction", &mut shown.friction, &mut new.friction),
        ("Restitution", &mut shown.restitution, &mut new.restitution),
        ("Density", &mut shown.density, &mut new.density),
    ];
    for (label, value, set) in amounts {
        if row(
            label,
            DragValue::new(value).range(0.0..=1e6).speed(0.01).suffix(if label == "Density" {
                " kg/m²"
            } else {
                ""
            }),
        ) {
            *set = Some(*value);
        }
    }
    for (label, value, set) in [
        ("Category bits", &mut shown.category_bits, &mut new.category_bits),
        ("Mask bits", &mut shown.mask_bits, &mut new.mask_bits),
    ] {
        if row(label, DragValue::new(value).hexadecimal(8, false, true).speed(0.0).prefix("0x")) {
            *set = Some(*value);
        }
    }
    ui.horizontal(|ui| {
        for (label, value, set) in [
            ("Sensor", &mut shown.sensor, &mut new.sensor),
            ("Dynamic", &mut shown.dynamic, &mut new.dynamic),
        ] {
            if ui.checkbox(value, label).changed() {
                *set = Some(*value);
            }
        }
    });
    if old != Category::default() && ui.button("Reset to the map's values").clicked() {
        pass.edit_rules(RuleEdit::ResetCategory(layer.name.clone()));
    } else if new != Category::default() {
        pass.edit_rules(RuleEdit::SetInCategory(layer.name.clone(), new));
    }
}
