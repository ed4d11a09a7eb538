//! What is under the pointer: its tooltip, and the menu that says what it is.

use egui::{RichText, Ui};

use super::mechanism_menu;
use crate::diagnostic::quoted;
use crate::level::Level;
use crate::level::rules::{AppliesTo, IdRanges, Rule, Ruling};
use crate::map::{Layer, Properties, TileRef};
use crate::physics::Kinds;
use crate::session::Command;
use crate::sim::{BodySpec, Event};
use crate::ui::pass::Pass;
use crate::ui::view::{Pick, Picked};
use crate::ui::widgets::{capitalized, hint, prose};

pub(super) fn show(pick: &Pick, ui: &mut Ui, pass: &Pass<'_>) {
    let level = pass.level();
    let map = &pass.level().file.map;
    let cell = (pick.at / map.cell_size()).floor().as_ivec2();
    ui.label(
        RichText::new(format!("Cell ({}, {}) at ({:.1}, {:.1}) px", cell.x, cell.y, pick.at.x, pick.at.y))
            .strong(),
    );
    if let Some(facts) = &pass.session().now().world.facts {
        if !super::live::describe_what_is_at(ui, pick.at, facts) {
            ui.weak("The game has no collision here");
        }
        return;
    }
    if pick.things.is_empty() {
        ui.weak("Empty");
    }
    for &(index, thing) in &pick.things {
        let layer = &map.layers[index];
        let rulings = &level.rulings[index];
        let (ruling, identity, properties) = match thing {
            Picked::Tile(own_cell, packed) => {
                let tile = map.resolve(packed);
                let has_its_own_number =
                    tile.is_none_or(|tile| map.tilesets[tile.tileset].ids_by_number.is_none());
                let number =
                    if has_its_own_number { format!("gid {}, ", packed.number()) } else { String::new() };
                let place = if own_cell == cell {
                    String::new()
                } else {
                    format!(", its cell ({}, {})", own_cell.x, own_cell.y)
                };
                (
                    rulings.tiles.get(&packed),
                    format!("{number}{}{place}", tile_name(level, tile)),
                    tile.and_then(|tile| map.tile_data(tile)).map(|data| &data.properties),
                )
            }
            Picked::Object(at) => {
                let object = &layer.objects()[at];
                let form = if object.tile().is_some() {
                    tile_name(level, object.tile())
                } else {
                    object.shape().noun().to_owned()
                };
                (rulings.objects.get(at), format!("{}, {form}", object.label()), Some(&object.properties))
            }
        };
        ui.separator();
        ui.horizontal(|ui| {
            pass.kind_swatch(ui, ruling.and_then(|ruling| ruling.kinds.iter().last()));
            ui.label(prose(&format!(
                "{} on layer {}",
                capitalized(&kind_words(level, ruling)),
                quoted(&layer.name)
            )));
        });
        if let Some(mechanism) = ruling.and_then(|ruling| ruling.mechanism.as_deref()) {
            ui.label(prose(&format!("It {}.", mechanism.deeds().join(", and "))));
        }
        ui.weak(prose(&identity));
        if let Some(properties) = properties {
            property_list(ui, properties);
        }
    }
}

pub(super) fn menu(pick: &Pick, ui: &mut Ui, pass: &mut Pass<'_>) {
    let level = pass.level();
    let map = &pass.level().file.map;
    for &(index, thing) in &pick.things {
        let layer = &map.layers[index];
        let tile = match thing {
            Picked::Tile(_, packed) => map.resolve(packed),
            Picked::Object(at) => {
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
                    name: some(&object.name).filter(|_| object.class.is_empty()),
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
            if let Picked::Tile(cell, packed) = thing {
                let on_its_layer = Rule { layer: Some(layer.name.clone()), ..rule.clone() };
                let ruling = level.rulings[index].tiles.get(&packed);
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

fn tile_name(level: &Level, tile: Option<TileRef>) -> String {
    let Some(tile) = tile else { return "in no tileset".to_owned() };
    let flips = [(tile.flips.diagonal, "D"), (tile.flips.horizontal, "H"), (tile.flips.vertical, "V")];
    let flips: Vec<&str> = flips.iter().filter(|(is_set, _)| *is_set).map(|(_, letter)| *letter).collect();
    let flipped = if flips.is_empty() { String::new() } else { format!(", flipped {}", flips.join("+")) };
    if level.file.map.tilesets[tile.tileset].is_of_values {
        let name =
            level.file.map.tile_data(tile).map(|data| data.name.as_str()).filter(|name| !name.is_empty());
        return format!(
            "value {}{}",
            tile.id,
            name.map(|name| format!(", {}", quoted(name))).unwrap_or_default()
        );
    }
    format!("tile {} of {}{flipped}", tile.id, quoted(&level.file.map.tilesets[tile.tileset].name))
}

fn kind_words(level: &Level, ruling: Option<&Ruling>) -> String {
    match ruling {
        Some(Ruling { is_a_path: true, .. }) => "a path".to_owned(),
        Some(ruling) if ruling.kinds != Kinds::NONE => ruling.kinds.words(),
        Some(Ruling { deciding: Some(rule), .. }) if level.rules[*rule].rule.kind.kind().is_none() => {
            level.rules[*rule].rule.kind.word().to_owned()
        }
        _ => "decoration".to_owned(),
    }
}

pub(in crate::ui) fn property_list(ui: &mut Ui, properties: &Properties) {
    const MOST: usize = 6;
    for (name, value) in properties.iter().take(MOST) {
        let value: String = value.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        ui.add(egui::Label::new(RichText::new(format!("{name} = {value}")).monospace()).truncate());
    }
    if properties.len() > MOST {
        hint(ui, format!("and {} more", properties.len() - MOST));
    }
}
