//! The map's layers, and the overlays with their legend.

use egui::{Align, Checkbox, Label, Layout, RichText, Sense, Ui};

use crate::diagnostic::{Code, counted};
use crate::level::rules::RuleEdit;
use crate::map::Content;
use crate::physics::{Kind, Kinds};
use crate::session::Command;
use crate::sim::Event;
use crate::ui::map::{layer_rule, paint_sample};
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::widgets::{capitalized, hint, labelled, section};
use crate::ui::{theme, widgets};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.horizontal(|ui| {
        hint(ui, "Visible");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| hint(ui, "Collides"));
    });
    // The front layer is at the top, as in an editor.
    let layer_rows = |ui: &mut Ui, pass: &mut Pass<'_>, indices: std::ops::Range<usize>| {
        for index in indices.rev() {
            ui.horizontal(|ui| layer_row(ui, pass, index));
        }
    };
    let map = &pass.level().file.map;
    let rooms: Vec<_> =
        map.rooms.iter().filter_map(|room| Some((&room.name, room.own_layers.clone()?))).collect();
    if rooms.is_empty() {
        layer_rows(ui, pass, 0..map.layers.len());
    }
    for (name, indices) in rooms {
        egui::CollapsingHeader::new(name)
            .id_salt(indices.start)
            .show_unindented(ui, |ui| layer_rows(ui, pass, indices));
    }
    section(ui, "Collision");
    kind_legend(ui, pass);
    section(ui, "Overlays");

    let overlays: Vec<Overlay> =
        Overlay::ALL.iter().copied().filter(|overlay| overlay.applies_to(pass.engine())).collect();
    let (usual, more) = overlays.split_at(2);
    overlay_rows(ui, pass, usual);
    egui::CollapsingHeader::new("More overlays").show_unindented(ui, |ui| overlay_rows(ui, pass, more));
}

fn overlay_rows(ui: &mut Ui, pass: &mut Pass<'_>, overlays: &[Overlay]) {
    for &overlay in overlays {
        ui.horizontal(|ui| {
            if ui
                .checkbox(&mut pass.preferences.shows(overlay), overlay.label())
                .on_hover_text(overlay.help())
                .changed()
            {
                pass.preferences.toggle(overlay);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| paint_sample(overlay, ui));
        });
    }
}

fn layer_row(ui: &mut Ui, pass: &mut Pass<'_>, index: usize) {
    let level = pass.level();
    let layer = &level.file.map.layers[index];
    let mut is_visible = pass.view.shows_layer(level, index);
    if labelled(ui.add(Checkbox::without_text(&mut is_visible)), &format!("Show {}", layer.name)).changed() {
        pass.view.toggle_layer(level, index);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let can_collide = !matches!(layer.content, Content::Image(_));
        let has_colliders = level.terrain.layers[index].kinds().meets(Kinds::COLLIDERS);
        let mut collides = has_colliders && pass.session().now().world.is_layer_enabled(index);
        let checkbox = labelled(
            ui.add_visible(can_collide, Checkbox::without_text(&mut collides)),
            &format!("{} collides", layer.name),
        );
        let help = if has_colliders {
            "Switches this layer's colliders on or off, from this frame on."
        } else {
            "Adds a rule that makes this whole layer solid."
        };
        if checkbox.on_hover_text(help).changed() {
            if has_colliders {
                pass.send(Command::Record(Event::Layer { index, name: layer.name.clone(), collides }))
            } else {
                pass.edit_rules(RuleEdit::Add(layer_rule(layer)))
            }
        }
        ui.label(RichText::new(layer.type_name()).small().weak());
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let name = RichText::new(if layer.name.is_empty() { "(unnamed)" } else { &layer.name });
            let response = ui.add(
                Label::new(if is_visible { name } else { name.weak() }).truncate().sense(Sense::click()),
            );
            if can_collide {
                response.context_menu(|ui| pass.kind_menu(ui, "All of this layer is", &layer_rule(layer)));
            }
            response.on_hover_ui(|ui| {
                ui.strong([&layer.groups[..], std::slice::from_ref(&layer.name)].concat().join(" / "));
                if can_collide {
                    let cells: usize = level.file.censuses[index].values().sum();
                    ui.label(if layer.tiles().is_some() {
                        counted(cells, "cell")
                    } else {
                        counted(layer.objects().len(), "object")
                    });
                    hint(ui, "Right-click to say what it is.");
                }
                crate::ui::map::property_list(ui, &layer.properties);
            });
        });
    });
}

/// Only the kinds that this level has.
fn kind_legend(ui: &mut Ui, pass: &Pass<'_>) {
    let present = pass.level().terrain.kinds;
    let has_ignored =
        pass.document.problems().any(|(problem, _)| problem.diagnostic.kind == Code::IgnoredShape);
    let entries: Vec<Option<Kind>> = present.iter().map(Some).chain(has_ignored.then_some(None)).collect();
    for row in entries.chunks(2) {
        ui.horizontal(|ui| {
            for entry in row {
                match entry {
                    Some(kind) => pass.kind_swatch(ui, Some(*kind)),
                    None => {
                        let rect = widgets::swatch_ground(ui).shrink(2.0);
                        ui.painter().extend(egui::Shape::dashed_line(
                            &[rect.left_bottom(), rect.right_top()],
                            (1.5, theme::IGNORED),
                            4.0,
                            3.0,
                        ));
                    }
                }
                widgets::fixed_label(
                    ui,
                    62.0,
                    RichText::new(capitalized(entry.map_or("ignored", Kind::word))).small(),
                );
            }
        });
    }
}
