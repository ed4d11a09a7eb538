//! What is under the pointer: its tooltip, and the menu that says what it is.

use egui::{Response, RichText, Ui};

use super::{live, mechanism_menu};
use crate::diagnostic::quoted;
use crate::geom::CellRect;
use crate::level::Level;
use crate::level::rules::{AppliesTo, IdRanges, Rule};
use crate::map::{Layer, Properties, Spot};
use crate::physics::Kinds;
use crate::session::Command;
use crate::sim::{BodySpec, Event};
use crate::ui::pass::Pass;
use crate::ui::view::{Pick, Selection};
use crate::ui::widgets::{capitalized, hint, prose};

/// There is none over decoration, or over nothing.
pub(super) fn show(response: &Response, pick: &Pick, pass: &Pass<'_>) {
    let level = pass.level();
    if let Some(facts) = &pass.session().now().world.facts {
        let Some((thing, shape)) = live::things_at(facts, pick.at).next() else { return };
        response.clone().on_hover_ui_at_pointer(|ui| {
            ui.label(prose(&format!("{}, a {}", quoted(&thing.form.node), thing.form.type_name)));
            for (name, value) in live::describe_thing(thing, Some(shape), facts) {
                hint(ui, format!("{name}: {value}"));
            }
        });
    } else if let Some(spot) = pick.that_matters(level) {
        response.clone().on_hover_ui_at_pointer(|ui| {
            let name = match spot {
                Spot::Cell { layer, cell } => level.cells_in_words(layer, CellRect::spanning(cell, cell)),
                _ => level.object_in_words(spot),
            };
            ui.horizontal(|ui| {
                pass.kind_swatch(ui, level.kinds_at(spot).iter().last());
                ui.label(prose(&format!("{}: {name}", capitalized(&kind_words(level, spot)))));
            });
            let selection = Selection::of(spot);
            if let Some(tile) = selection.tile(level) {
                hint(ui, prose(&capitalized(&level.tile_in_words(tile))));
            }
            if let Some(mechanism) = selection.ruling(level).and_then(|ruling| ruling.mechanism.as_deref()) {
                hint(ui, prose(&format!("It {}.", mechanism.deeds().join(", and "))));
            }
        });
    }
}

pub(super) fn menu(pick: &Pick, ui: &mut Ui, pass: &mut Pass<'_>) {
    let level = pass.level();
    let map = &pass.level().file.map;
    let can_have_a_rule = |spot: &&Spot| {
        level.brush_at(**spot).is_none() && !matches!(spot, Spot::Object { shape: Some(_), .. })
    };
    for &spot in pick.spots.iter().filter(can_have_a_rule) {
        let index = spot.layer();
        let layer = &map.layers[index];
        let tile = match spot {
            Spot::Layer(_) => None,
            Spot::Cell { cell, .. } => map.resolve(level.tile_at(index, cell)),
            Spot::Object { index: at, .. } => {
                let object = &layer.objects()[at];
                let some = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
                let on_objects = Rule { on: Some(AppliesTo::Objects), ..Rule::default() };
                if object.id != 0 {
                    let this_one = Rule {
                        map: Some(map.room_of(layer).map_or(level.file.name(), |room| room.name.clone())),
                        object: Some(object.id),
                        ..on_objects.clone()
                    };
                    let label = prose(&capitalized(&object.label()));
                    pass.kind_menu(ui, &format!("{label} is"), &this_one);

                    mechanism_menu::show(
                        ui,
                        pass,
                        &format!("{label} should"),
                        &this_one,
                        map.object_outline(layer, object).bounds(),
                        Some(&level.rulings[index].objects[at]),
                    );
                }
                let alike = Rule {
                    name: if object.class.is_empty() { some(&object.name) } else { None },
                    class: some(&object.class),
                    ..on_objects.clone()
                };
                if alike != on_objects {
                    pass.kind_menu(ui, &prose(&format!("All {} are", alike.conditions())), &alike);
                }
                object.tile()
            }
        };
        if let Some(tile) = tile {
            let rule = Rule {
                tileset: Some(map.tilesets[tile.tileset].name.clone()),
                ids: Some(IdRanges::between(tile.id, tile.id)),
                ..Rule::default()
            };
            pass.kind_menu(ui, &prose(&format!("{} is", capitalized(&rule.conditions()))), &rule);
            if let Spot::Cell { cell, .. } = spot {
                let on_its_layer = Rule { layer: Some(layer.name.clone()), ..rule.clone() };
                let ruling = level.rulings[index].tiles.get(&level.tile_at(index, cell));
                let title = prose(&format!("{} should", capitalized(&rule.conditions())));
                mechanism_menu::show(ui, pass, &title, &on_its_layer, layer.cell_bounds(cell), ruling);
            }
        }
        pass.kind_menu(ui, &prose(&format!("All of layer {} is", quoted(&layer.name))), &layer_rule(layer));
        ui.separator();
    }
    if ui.button("Add a body here").clicked() {
        let spec = BodySpec { controlled: false, ..BodySpec::of(pass.session().now().player()) };
        pass.send(Command::Record(Event::Add { at: pick.at - spec.collider.size() / 2.0, spec }));
    }
}

/// The conditions that pick out everything on a layer.
pub(in crate::ui) fn layer_rule(layer: &Layer) -> Rule {
    let on = if layer.tiles().is_some() { AppliesTo::Tiles } else { AppliesTo::Objects };
    Rule { on: Some(on), layer: Some(layer.name.clone()), ..Rule::default() }
}

pub(in crate::ui) fn kind_words(level: &Level, spot: Spot) -> String {
    let ruling = Selection::of(spot).ruling(level);
    let role = ruling.and_then(|ruling| ruling.deciding).map(|rule| level.rules[rule].rule.kind);
    match (level.kinds_at(spot), role) {
        _ if ruling.is_some_and(|ruling| ruling.is_a_path) => "a path".to_owned(),
        (Kinds::NONE, Some(role)) if role.kind().is_none() => role.word().to_owned(),
        (Kinds::NONE, _) if matches!(spot, Spot::Cell { .. }) && ruling.is_none() => "empty".to_owned(),
        (Kinds::NONE, _) => "decoration".to_owned(),
        (kinds, _) => kinds.words(),
    }
}

pub(in crate::ui) fn property_list(ui: &mut Ui, properties: &Properties, most: usize) {
    for (name, value) in properties.iter().take(most) {
        let value: String = value.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        ui.add(egui::Label::new(RichText::new(format!("{name} = {value}")).monospace()).truncate());
    }
    if properties.len() > most {
        hint(ui, format!("and {} more", properties.len() - most));
    }
}
