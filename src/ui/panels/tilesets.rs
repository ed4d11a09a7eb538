//! Every tile of a tileset with its kind, laid out as in its sheet, so that a forgotten one stands out.

use crate::ui::pane::Pane;
use std::collections::{BTreeMap, BTreeSet};

use glam::UVec2;

use egui::{
    Align2, Color32, ComboBox, FontId, Rect, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, vec2,
};

use crate::diagnostic::counted;
use crate::level::Level;
use crate::level::rules::{IdRanges, Rule, Subject, ruling_on};
use crate::map::{Flips, TileRef, Tileset};
use crate::physics::Kinds;
use crate::scene::Weight;
use crate::ui::map::property_list;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::Highlight;
use crate::ui::widgets::{capitalized, hint, icon_button, labelled, named, prose, scroll_into_view};

/// In points, for a tile of a sheet that would fit only if it were smaller.
const LEAST_SIDE: f32 = 12.0;
const UNUSED_OPACITY: f32 = 0.35;
const USUAL_SIDE: f32 = 34.0;
const LEAST_NUMBERED_SIDE: f32 = 28.0;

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
        let cells = rulings.tiles.iter().map(|(packed, ruling)| {
            (
                map.resolve(*packed),
                ruling,
                level.file.censuses[index].get(packed).copied().unwrap_or_default(),
            )
        });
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
    let selected = pass.view.selection.as_ref().and_then(|selection| selection.tile(level));
    let revealed = if selected.is_some() && pass.view.catches_up(Pane::Tiles) { selected } else { None };
    if let Some(tile) = revealed {
        pass.view.tileset = tile.tileset;
        pass.view.tile_selection = Some((tile.id, tile.id));
    }
    let mut index = pass.view.tileset.min(last);
    ui.horizontal(|ui| {
        let combo = ComboBox::from_id_salt("tileset").width(ui.available_width() - 60.0).truncate();
        labelled(combo.show_index(ui, &mut index, tilesets.len(), |at| &tilesets[at].name), "Tileset");
        for (icon, name, step) in [("−", "Smaller tiles", -1), ("+", "Larger tiles", 1)] {
            if icon_button(ui, icon, name).clicked() {
                pass.view.tile_zoom_steps = (pass.view.tile_zoom_steps + step).clamp(-1, 5);
            }
        }
    });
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
    hint(ui, "Faded: not in this map. Shift-click selects a range, and a right-click gives it a kind.");

    let sheet = SheetLayout::of(tileset, usages.keys().copied(), (ui.available_width() / USUAL_SIDE) as u32);
    let fitting = ((ui.available_width() - 10.0) / sheet.size.x as f32).clamp(LEAST_SIDE, USUAL_SIDE);
    let side = (fitting * 1.4_f32.powi(pass.view.tile_zoom_steps)).floor();
    ScrollArea::both().id_salt(index).auto_shrink(false).show_viewport(ui, |ui, seen| {
        let (all, _) =
            ui.allocate_exact_size(vec2(sheet.size.x as f32, sheet.size.y as f32) * side, Sense::hover());
        let rect_of = |place: UVec2| {
            Rect::from_min_size(all.min + vec2(place.x as f32, place.y as f32) * side, vec2(side, side))
        };
        if let Some(place) = revealed.and_then(|tile| sheet.place_of(tile.id)) {
            scroll_into_view(ui, rect_of(place).expand(side), None);
        }
        let [first, last] =
            [seen.min, seen.max].map(|corner| (glam::vec2(corner.x, corner.y) / side).as_uvec2());
        for place in
            (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| UVec2::new(column, row)))
        {
            if let Some(id) = sheet.id_at(place) {
                let tile_ref = TileRef { tileset: index, id, flips: Flips::default() };
                tile(ui, pass, rect_of(place).shrink(0.5), tile_ref, usages.get(&id).copied());
            } else if let Some(atlas) = tileset.atlas.filter(|atlas| place.cmplt(atlas.grid).all()) {
                let (texture, uv) = pass.document.textures.of(Some(atlas.art_at(place)));
                ui.painter().rect_filled(rect_of(place).shrink(0.5), 0.0, theme::CANVAS);
                ui.painter().image(
                    texture,
                    rect_of(place).shrink(0.5),
                    uv,
                    Color32::WHITE.gamma_multiply(UNUSED_OPACITY),
                );
            }
        }
    });
}

/// Where each tile is, by column and row.
struct SheetLayout {
    size: UVec2,
    /// Its tiles are numbered along its rows.
    grid: UVec2,
    /// Those that are cut out one by one, and under them all, those with no place in any sheet.
    others: BTreeMap<[u32; 2], u32>,
}

impl SheetLayout {
    fn of(tileset: &Tileset, used: impl Iterator<Item = u32>, usual_columns: u32) -> Self {
        let grid = tileset.sheet.map_or(UVec2::ZERO, |sheet| sheet.grid);
        let ids: BTreeSet<u32> =
            tileset.tiles.keys().copied().chain(used).filter(|id| *id >= grid.element_product()).collect();
        let mut layout =
            Self { size: tileset.atlas.map_or(grid, |atlas| atlas.grid), grid, others: BTreeMap::new() };
        let mut loose = Vec::new();
        for id in ids {
            match tileset.tiles.get(&id).and_then(|data| data.atlas_coords) {
                Some(place) => layout.add(place, id),
                None => loose.push(id),
            }
        }
        let columns = if layout.size.x == 0 { usual_columns.max(1) } else { layout.size.x };
        let first_row = layout.size.y;
        for (at, id) in (0..).zip(loose) {
            layout.add(UVec2::new(at % columns, first_row + at / columns), id);
        }
        layout
    }

    fn add(&mut self, place: UVec2, id: u32) {
        self.others.insert(place.to_array(), id);
        self.size = self.size.max(place + 1);
    }

    fn id_at(&self, place: UVec2) -> Option<u32> {
        let in_the_grid = place.cmplt(self.grid).all().then(|| place.y * self.grid.x + place.x);
        in_the_grid.or_else(|| self.others.get(&place.to_array()).copied())
    }

    fn place_of(&self, id: u32) -> Option<UVec2> {
        let in_the_grid =
            (id < self.grid.element_product()).then(|| UVec2::new(id % self.grid.x, id / self.grid.x));
        in_the_grid
            .or_else(|| self.others.iter().find(|(_, own)| **own == id).map(|(place, _)| UVec2::from(*place)))
    }
}

fn tile(ui: &mut Ui, pass: &mut Pass<'_>, rect: Rect, tile: TileRef, usage: Option<Usage>) {
    let level = pass.level();
    let map = &pass.level().file.map;
    let tileset = &map.tilesets[tile.tileset];
    let id = tile.id;
    let kinds = usage.map_or_else(
        || ruling_on(&level.rules, 0..level.rules.len(), &Subject::tile(map, None, tile), false).kinds,
        |usage| usage.kinds,
    );
    let kind_words = if kinds == Kinds::NONE { "no kind".to_owned() } else { kinds.words() };
    let response = ui.interact(rect, egui::Id::unique(("tile", id)), Sense::CLICK);
    let response = named(response, Role::Button, &format!("Tile {id}: {kind_words}"));

    let painter = ui.painter();
    let textures = &pass.document.textures;
    let size = tileset.size_of(id) / tileset.size_of(id).max_element() * rect.width();
    let (texture, uv) = textures.of(tileset.art(id));
    painter.rect_filled(rect, 0.0, theme::CANVAS);
    painter.image(
        texture,
        Rect::from_center_size(rect.center(), vec2(size.x, size.y)),
        uv,
        Color32::WHITE.gamma_multiply(if usage.is_some() { 1.0 } else { UNUSED_OPACITY }),
    );
    for kind in kinds.iter() {
        textures.paint_kind(painter, rect, kind, Weight::Faint);
    }
    let atlas_coords = map.tile_data(tile).and_then(|data| data.atlas_coords);
    if rect.width() >= LEAST_NUMBERED_SIDE {
        let number = atlas_coords.map_or_else(|| id.to_string(), |place| format!("{},{}", place.x, place.y));
        let number = painter.layout_no_wrap(number, FontId::proportional(10.0), Color32::WHITE);
        let label = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom() + vec2(3.0, -1.0), number.size());
        painter.rect_filled(label.expand2(vec2(2.0, 0.0)), 2.0, Color32::from_black_alpha(200));
        painter.galley(label.min, number, Color32::WHITE);
    }
    if usage.is_some_and(|usage| usage.is_unmarked) {
        painter.rect_stroke(rect, 4.0, (2.0, theme::IGNORED), StrokeKind::Inside);
    }
    let selection =
        pass.view.tile_selection.map(|(a, b)| IdRanges::between(a, b)).filter(|ids| ids.contains(id));
    if selection.is_some() {
        painter.rect(rect, 0.0, theme::ACCENT.gamma_multiply(0.3), (1.5, Color32::WHITE), StrokeKind::Inside);
    }

    if response.clicked() {
        let anchor = match pass.view.tile_selection {
            Some((anchor, _)) if ui.input(|input| input.modifiers.shift) => anchor,
            _ => id,
        };
        pass.view.tile_selection = Some((anchor, id));
    }
    if response.hovered() && usage.is_some() {
        pass.view.next_highlight = Some(Highlight::Tile { tileset: tile.tileset, id });
    }
    let rule = Rule {
        tileset: Some(tileset.name.clone()),
        ids: selection.or(Some(IdRanges::between(id, id))),
        ..Rule::default()
    };
    response.context_menu(|ui| pass.kind_menu(ui, &prose(&format!("Make {}", rule.conditions())), &rule));
    response.on_hover_ui(|ui| {
        ui.strong(prose(&capitalized(&level.tile_in_words(tile))));
        ui.label(format!(
            "{}, used {}",
            capitalized(&kind_words),
            counted(usage.map_or(0, |usage| usage.count), "time")
        ));
        if let Some(data) = map.tile_data(tile) {
            property_list(ui, &data.properties, 6);
        }
    });
}
