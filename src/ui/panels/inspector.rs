//! What is selected: its kind and geometry, what decided them, and where it is written.

use crate::level::Level;
use egui::{Button, ComboBox, Label, RichText, Ui};
use glam::IVec2;

use super::body::{self, vector_row};
use super::fixture;
use crate::diagnostic::{counted, quoted, short_pair, short_size};
use crate::geom::{Aabb, CellRect};
use crate::level::sketch::Brush;
use crate::map::{Citation, Spot, fact};
use crate::sim::Start;
use crate::ui::actions::Action;
use crate::ui::map::{describe_thing, kind_words, property_list};
use crate::ui::pane::Pane;
use crate::ui::pass::{Pass, Request};
use crate::ui::view::Selection;
use crate::ui::widgets::{FACT_NAME_WIDTH, capitalized, facts, fixed_label, hint, labelled, prose, section};

const MOST_PROPERTIES: usize = 200;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let level = level_of(pass);
    let Some(selection) = pass.view.selection.clone() else {
        hint(
            ui,
            "Click a cell, an object or the body to inspect it. Drag a ledge or an object to see what moving it would do.",
        );
        if ui.button("Inspect the player").clicked() {
            pass.view.set_selection(Selection::Body);
        }
        return fixture::show(ui, pass);
    };
    match &selection {
        Selection::Body => return body::show(ui, pass),
        Selection::Layer(layer) => layer_facts(ui, pass, *layer),
        Selection::Cells { layer, area } => cell_facts(ui, pass, &selection, *layer, *area),
        Selection::Object(spot) => object_facts(ui, pass, *spot),
        Selection::Thing(label) => thing_facts(ui, pass, label),
    }
    let Some(spot) = selection.spot(level) else { return };
    if !matches!(selection, Selection::Thing(_)) {
        decision(ui, pass, &selection, spot);
    }
    file_link(ui, pass);
    match selection {
        _ if !pass.can_sketch() => {}
        Selection::Cells { layer, area } => cell_controls(ui, pass, layer, area, spot),
        Selection::Object(_) => object_controls(ui, pass, spot),
        _ => {}
    }
    let map = &level.file.map;
    let of_its_tile = selection.tile(level).and_then(|tile| map.tile_data(tile)).map(|data| &data.properties);
    let own = match spot {
        Spot::Layer(layer) => Some(&map.layers[layer].properties),
        _ => map.object_at(spot).map(|object| &object.properties),
    };
    for (title, properties) in [("Properties", own), ("Its tile's properties", of_its_tile)] {
        // The reader's own marks are told as the kind and its reason.
        let mut properties = properties.cloned().unwrap_or_default();
        properties.retain(|name, _| !name.starts_with(fact::PREFIX));
        if !properties.is_empty() {
            section(ui, title);
            property_list(ui, &properties, MOST_PROPERTIES);
        }
    }
    fixture::show(ui, pass);
}

fn level_of<'a>(pass: &Pass<'a>) -> &'a Level {
    let level = pass.session().level();
    pass.view.selection.as_ref().map_or(level, |selection| selection.level_in(level))
}

fn title(ui: &mut Ui, pass: &Pass<'_>, spot: Spot, words: &str) {
    ui.horizontal(|ui| {
        pass.kind_swatch(ui, level_of(pass).kinds_at(spot).iter().last());
        ui.add(Label::new(RichText::new(prose(&capitalized(words))).strong()).wrap());
    });
}

fn layer_facts(ui: &mut Ui, pass: &Pass<'_>, index: usize) {
    let level = level_of(pass);
    let layer = &level.file.map.layers[index];
    title(ui, pass, Spot::Layer(index), &format!("layer {}", quoted(level.layer_name(index))));
    let contents = match layer.tiles() {
        Some(_) => {
            let cells = counted(level.unsketched().file.censuses[index].values().sum(), "cell");
            format!("{cells} of {}", short_size(layer.cell_size))
        }
        None => counted(layer.objects().len(), "object"),
    };
    facts(
        ui,
        [
            ("Kind", kind_words(level, Spot::Layer(index))),
            ("Holds", contents),
            ("Offset", short_pair(layer.offset)),
        ],
    );
}

fn cell_facts(ui: &mut Ui, pass: &Pass<'_>, selection: &Selection, layer: usize, area: CellRect) {
    let level = level_of(pass);
    let (Some(spot), Some(bounds)) = (selection.spot(level), selection.bounds(level)) else { return };
    title(ui, pass, spot, &level.cells_in_words(layer, area));
    let mut rows =
        vec![("Kind", kind_words(level, spot)), ("On", level.layer_in_words(layer, bounds.center()))];
    let tile_name = if area.area() == 1 { "Tile" } else { "First tile" };
    rows.extend(selection.tile(level).map(|tile| (tile_name, level.tile_in_words(tile))));
    rows.extend([("Size", short_size(bounds.size())), ("On the map", short_pair(bounds.min))]);
    if area.area() == 1 {
        level.terrain.layers[layer].drawn_pieces_near(&bounds, crate::physics::Kinds::ANY, |_, piece| {
            if piece.source == crate::physics::PieceSource::Cell(area.min) {
                rows.push((
                    "Collider",
                    format!("{}, {}", piece.shape.noun(), short_size(piece.shape.bounds().size())),
                ));
            }
        });
    }
    facts(ui, rows.into_iter().map(|(name, value)| (name, prose(&value))));
}

fn object_facts(ui: &mut Ui, pass: &Pass<'_>, spot: Spot) {
    let level = level_of(pass);
    let map = &level.file.map;
    let (Some(object), Some(outline)) = (map.object_at(spot), map.outline_of(spot)) else { return };
    let is_sketched = level.is_the_sketchs_layer(spot.layer());
    title(ui, pass, spot, &level.object_in_words(spot));
    let mut rows = vec![("Kind", kind_words(level, spot))];
    rows.extend((!object.class.is_empty() && !is_sketched).then(|| ("Class", object.class.clone())));
    rows.extend(
        (!is_sketched).then(|| ("On", level.layer_in_words(spot.layer(), outline.bounds().center()))),
    );
    rows.extend(object.tile().map(|tile| ("Tile", level.tile_in_words(tile))));
    rows.push(("Shape", format!("{}, {}", outline.noun(), short_size(outline.bounds().size()))));
    rows.push(("On the map", short_pair(outline.bounds().min)));
    facts(ui, rows.into_iter().map(|(name, value)| (name, prose(&value))));
}

fn thing_facts(ui: &mut Ui, pass: &Pass<'_>, label: &str) {
    let Some(frame) = pass.session().now().world.facts.as_deref() else { return };
    ui.add(Label::new(RichText::new(prose(&capitalized(label))).strong()).wrap());
    // A layer of tiles is many bodies with one name.
    let mut things: Vec<_> =
        frame.world.things().chain(frame.world.player()).filter(|thing| thing.label() == label).collect();
    things.dedup_by_key(|thing| thing.id);
    let Some(first) = things.first() else {
        hint(ui, "Your game does not have it in this frame.");
        return;
    };
    let bounds = things.iter().fold(first.bounds, |all, thing| all.union(&thing.bounds));
    let shapes: Vec<_> = things.iter().flat_map(|thing| &thing.form.shapes).collect();
    let only_shape = if let [only] = shapes[..] { Some(only) } else { None };
    let mut rows = vec![("Type", first.form.type_name.clone()), ("Size", short_size(bounds.size()))];
    rows.extend((things.len() == 1).then(|| ("Position", short_pair(first.origin()))));
    rows.extend(only_shape.is_none().then(|| ("Holds", counted(shapes.len(), "shape"))));
    rows.extend(describe_thing(first, only_shape, frame));
    rows.extend((!first.form.tags.is_empty()).then(|| ("Groups", first.form.tags.join(", "))));
    facts(ui, rows);
}

/// The rule or the node that made it what it is.
fn decision(ui: &mut Ui, pass: &mut Pass<'_>, selection: &Selection, spot: Spot) {
    let level = level_of(pass);
    if level.brush_at(spot).is_some() {
        return facts(ui, [("Why", "You sketched it.".to_owned())]);
    }
    let Some(ruling) = selection.ruling(level) else { return };
    if let Some(mechanism) = ruling.mechanism.as_deref() {
        facts(ui, [("Behaviour", prose(&mechanism.deeds().join(", and ")))]);
    }
    let Some(active) = ruling.deciding.map(|rule| &level.rules[rule]) else {
        return facts(ui, [("Why", "No rule matches it.".to_owned())]);
    };
    facts(ui, [("Why", prose(&active.why))]);
    ui.horizontal_top(|ui| {
        fixed_label(ui, FACT_NAME_WIDTH, "");
        if ui.link("Show its rule").on_hover_text(prose(&capitalized(&active.rule.conditions()))).clicked() {
            pass.view.reveal(Pane::Rules);
        }
    });
    let object = level.file.map.object_at(spot).and_then(|object| object.parts.as_deref());
    let headings = object.map_or(&[][..], |parts| &parts.shape_headings);
    if let (Spot::Object { shape: None, .. }, [Citation { name, .. }]) = (spot, headings) {
        facts(ui, [("Shape node", name.clone())]);
    }
}

fn file_link(ui: &mut Ui, pass: &mut Pass<'_>) {
    let located = &pass.document.located;
    if located.progress().is_some() {
        return;
    }
    let Some(Some(place)) = located.value() else {
        return;
    };
    let name = place.file.file_name().unwrap_or_default().to_string_lossy();
    let words = place.line.map_or_else(|| name.to_string(), |line| format!("{name}, line {line}"));
    ui.horizontal_top(|ui| {
        fixed_label(ui, FACT_NAME_WIDTH, RichText::new("Written in").weak());
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        if !level_of(pass).file.is_on_disk() {
            ui.label(words);
        } else if ui
            .link(words)
            .on_hover_text(format!("Open {} in your editor", place.file.display()))
            .clicked()
        {
            pass.requests.push(Request::Edit(place.clone()));
        }
    });
}

fn brush_choice(ui: &mut Ui, pass: &Pass<'_>, now: Option<Brush>) -> Option<Brush> {
    let combo = ComboBox::from_id_salt("kind").selected_text("Make it…").height(400.0);
    let combo = combo.show_ui(ui, |ui| pass.brush_list(ui, now));
    labelled(combo.response, "Make it");
    combo.inner.flatten()
}

fn cell_controls(ui: &mut Ui, pass: &mut Pass<'_>, layer: usize, area: CellRect, first: Spot) {
    let level = level_of(pass);
    section(ui, "Sketch a change");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let ways = [
            ("←", "left", IVec2::NEG_X),
            ("↑", "up", IVec2::NEG_Y),
            ("↓", "down", IVec2::Y),
            ("→", "right", IVec2::X),
        ];
        for (arrow, way, by) in ways {
            let name = format!("Move one cell {way}");
            if labelled(ui.add(Button::new(arrow).min_size(egui::vec2(24.0, 0.0))), &name)
                .on_hover_text(&name)
                .clicked()
            {
                pass.sketch("Move cells", level.with_cells_moved(layer, area, by));
                pass.view.selection = Some(Selection::Cells { layer, area: area.translated(by) });
            }
        }
        ui.add_space(4.0);
        if let Some(brush) = brush_choice(ui, pass, level.brush_at(first)) {
            // Of a ledge's box, only what is there changes its kind.
            let is_filled = |cell: &IVec2| level.matters_at(Spot::Cell { layer, cell: *cell });
            let is_all_empty = !area.cells().any(|cell| is_filled(&cell));
            let cells = area.cells().filter(|cell| is_all_empty || is_filled(cell));
            pass.sketch(
                format!("Make cells {}", brush.word()),
                level.with_cells_painted(layer, cells, Some(brush)),
            );
        }
        pass.action_button(ui, Action::Delete, Some("Erase"), false);
    });
}

fn object_controls(ui: &mut Ui, pass: &mut Pass<'_>, spot: Spot) {
    let level = level_of(pass);
    let Some(old) = level.file.map.bounds_of(spot) else { return };
    section(ui, "Sketch a change");
    let from = level.editors_position_of(spot).unwrap_or_default();
    let is_the_editors = matches!(spot, Spot::Object { shape: None, .. }) && level.brush_at(spot).is_none();
    let name = if is_the_editors { level.file.importer.words.position } else { "Top left" };
    let mut to = from;
    let mut size = old.size();
    if vector_row(ui, name, &mut to, -Start::FARTHEST_PX..=Start::FARTHEST_PX, "px") {
        pass.place_object("Move", level, spot, Some(old.translated(to - from)));
    }
    if size.max_element() > 0.0 && vector_row(ui, "Size", &mut size, 1.0..=Start::FARTHEST_PX, "px") {
        pass.place_object("Resize", level, spot, Some(Aabb::from_min_size(old.min, size)));
    }
    ui.horizontal(|ui| {
        if let Some(now) = level.brush_at(spot)
            && let Some(brush) = brush_choice(ui, pass, Some(now))
        {
            pass.sketch(format!("Make a shape {}", brush.word()), level.with_a_shape(Some(spot), brush, old));
        }
        if !level.is_the_spawn(spot) {
            pass.action_button(ui, Action::Delete, Some("Remove"), false);
        }
    });
}
