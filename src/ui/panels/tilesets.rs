//! Every tile of a tileset with its kind, so that a forgotten one stands out.

use std::collections::BTreeMap;

use egui::{
    Align2, Color32, ComboBox, FontId, Rect, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, vec2,
};

use crate::diagnostic::counted;
use crate::level::Level;
use crate::level::rules::{IdRanges, Rule, Subject, ruling_on};
use crate::map::{Flips, TileRef};
use crate::physics::Kinds;
use crate::scene::Weight;
use crate::ui::map::property_list;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::Highlight;
use crate::ui::widgets::{capitalized, hint, labelled, named, prose};

const SIDE: f32 = 33.0;

/// How a tile is used in this map.
#[derive(Clone, Copy, Default)]
struct Usage {
    count: usize,
    kinds: Kinds,
    /// It is on a layer that collides, and yet it is nothing.
    is_unmarked: bool,
}

fn usages(level: &Level, tileset: usize) -> BTreeMap<u32, Usage> {
    let map = &level.file.map;
    let mut usages = BTreeMap::<u32, Usage>::new();
    for (index, (layer, rulings)) in map.layers.iter().zip(&level.rulings).enumerate() {
        let is_ground = layer.tiles().is_some() && level.terrain.layers[index].kinds().meets(Kinds::GROUND);
        let cells = rulings
            .tiles
            .iter()
            .map(|(packed, ruling)| (map.resolve(*packed), ruling, level.file.censuses[index][packed]));
        let objects =
            layer.objects().iter().zip(&rulings.objects).map(|(object, ruling)| (object.tile(), ruling, 1));
        for (tile, ruling, count) in cells.chain(objects) {
            let Some(tile) = tile.filter(|tile| tile.tileset == tileset) else { continue };
            let usage = usages.entry(tile.id).or_default();
            usage.count += count;
            usage.kinds = usage.kinds.union(ruling.kinds);
            usage.is_unmarked |= is_ground && ruling.applied.is_empty();
        }
    }
    usages
}

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let level = pass.level();
    let tilesets = &pass.level().file.map.tilesets;
    let Some(last) = tilesets.len().checked_sub(1) else {
        hint(ui, "This map has no tileset.");
        return;
    };
    let mut index = pass.view.tileset.min(last);
    let combo = ComboBox::from_id_salt("tileset").width(ui.available_width() - 8.0).truncate();
    labelled(combo.show_index(ui, &mut index, tilesets.len(), |at| &tilesets[at].name), "Tileset");
    if std::mem::replace(&mut pass.view.tileset, index) != index {
        pass.view.tile_selection = None;
    }
    let tileset = &tilesets[index];
    let usages = usages(level, index);
    let unmarked = usages.values().filter(|usage| usage.is_unmarked).count();
    if unmarked > 0 {
        let text = format!("Ringed: {} with no kind, on a layer that collides.", counted(unmarked, "tile"));
        ui.label(RichText::new(text).small().color(ui.visuals().warn_fg_color));
    }
    hint(
        ui,
        "Faded tiles are not in this map. Shift-click selects a range of ids, and a right-click says what they are.",
    );

    // A sheet whose image is missing still has the tiles that the map uses.
    let sheet_count = tileset.sheet.map_or(0, |sheet| sheet.grid.element_product());
    let others: std::collections::BTreeSet<u32> =
        tileset.tiles.keys().chain(usages.keys()).copied().filter(|id| *id >= sheet_count).collect();
    let others: Vec<u32> = others.into_iter().collect();
    let columns = ((ui.available_width() - 8.0) / (SIDE + 2.0)).max(1.0) as usize;
    let count = sheet_count as usize + others.len();
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    ScrollArea::vertical().id_salt(index).auto_shrink(false).show_rows(
        ui,
        SIDE,
        count.div_ceil(columns),
        |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    for at in row * columns..count.min((row + 1) * columns) {
                        let id = at.checked_sub(sheet_count as usize).map_or(at as u32, |at| others[at]);
                        tile(
                            ui,
                            pass,
                            TileRef { tileset: index, id, flips: Flips::default() },
                            usages.get(&id).copied(),
                        );
                    }
                });
            }
        },
    );
}

fn tile(ui: &mut Ui, pass: &mut Pass<'_>, tile: TileRef, usage: Option<Usage>) {
    let level = pass.level();
    let map = &pass.level().file.map;
    let tileset = &map.tilesets[tile.tileset];
    let id = tile.id;
    let kinds = usage.map_or_else(
        || ruling_on(&level.rules, 0..level.rules.len(), &Subject::tile(map, None, tile), false).kinds,
        |usage| usage.kinds,
    );
    let kind_words = if kinds == Kinds::NONE { "no kind".to_owned() } else { kinds.words() };
    let (rect, response) = ui.allocate_exact_size(vec2(SIDE, SIDE), Sense::CLICK);
    let response = named(response, Role::Button, &format!("Tile {id}: {kind_words}"));

    let painter = ui.painter();
    let textures = &pass.document.textures;
    let size = tileset.size_of(id) / tileset.size_of(id).max_element() * SIDE;
    let (texture, uv) = textures.of(tileset.art(id));
    painter.rect_filled(rect, 0.0, theme::CANVAS);
    painter.image(
        texture,
        Rect::from_center_size(rect.center(), vec2(size.x, size.y)),
        uv,
        Color32::WHITE.gamma_multiply(if usage.is_some() { 1.0 } else { 0.35 }),
    );
    for kind in kinds.iter() {
        textures.paint_kind(painter, rect, kind, Weight::Faint);
    }
    let number = painter.layout_no_wrap(id.to_string(), FontId::proportional(10.0), Color32::WHITE);
    let label = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom() + vec2(3.0, -1.0), number.size());
    painter.rect_filled(label.expand2(vec2(2.0, 0.0)), 2.0, Color32::from_black_alpha(200));
    painter.galley(label.min, number, Color32::WHITE);
    if usage.is_some_and(|usage| usage.is_unmarked) {
        painter.rect_stroke(rect, 4.0, (2.0, theme::IGNORED), StrokeKind::Inside);
    }
    let selection =
        pass.view.tile_selection.map(|(a, b)| IdRanges::between(a, b)).filter(|ids| ids.contains(id));
    if selection.is_some() {
        painter.rect(rect, 0.0, theme::ACCENT.gamma_multiply(0.3), (1.5, Color32::WHITE), StrokeKind::Inside);
    }

    if response.clicked() {
        let anchor = pass
            .view
            .tile_selection
            .filter(|_| ui.input(|input| input.modifiers.shift))
            .map_or(id, |(anchor, _)| anchor);
        pass.view.tile_selection = Some((anchor, id));
    }
    if response.hovered() && usage.is_some() {
        pass.view.highlight = Some(Highlight::Tile { tileset: tile.tileset, id });
    }
    let rule = Rule {
        tileset: Some(tileset.name.clone()),
        ids: selection.or(Some(IdRanges::between(id, id))),
        ..Rule::default()
    };
    response.context_menu(|ui| pass.kind_menu(ui, &prose(&format!("Make {}", rule.conditions())), &rule));
    response.on_hover_ui(|ui| {
        ui.strong(format!("Tile {id}"));
        ui.label(format!(
            "{}, used {}",
            capitalized(&kind_words),
            counted(usage.map_or(0, |usage| usage.count), "time")
        ));
        if let Some(data) = map.tile_data(tile) {
            property_list(ui, &data.properties);
        }
    });
}
