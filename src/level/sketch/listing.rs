//! A sketch as a list of changes that the user can make in their own editor.

use crate::diagnostic::short_size;
use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::names::{LayerName, ObjectName};
use super::objects::as_drawn;
use super::{Paint, Sketch, cell_of};
use crate::diagnostic::{quoted, short_pair};
use crate::geom::{Aabb, CellRect};
use crate::level::Level;
use crate::physics::Kinds;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SketchEntry {
    /// `erase cells (3, 4) to (6, 4) on layer main`.
    pub words: String,
    /// Where the files have it.
    pub was: Option<Aabb>,
    /// `None` for what is erased or removed.
    pub now: Option<Aabb>,
    part: SketchPart,
}

#[derive(Clone, Debug, PartialEq)]
enum SketchPart {
    Cells(LayerName, CellRect),
    Objects(Vec<ObjectName>),
    Shape(usize),
}

impl SketchEntry {
    pub(crate) fn bounds(&self) -> Aabb {
        self.now.or(self.was).unwrap_or_default()
    }
}

impl Sketch {
    pub(crate) fn without(&self, entry: &SketchEntry) -> Self {
        let mut rest = self.clone();
        match &entry.part {
            SketchPart::Cells(layer, area) => {
                if let Some(cells) = rest.cells.get_mut(layer) {
                    cells.retain(|place, _| !area.contains(cell_of(*place)));
                }
                rest.cells.retain(|_, cells| !cells.is_empty());
            }
            SketchPart::Objects(names) => rest.objects.retain(|name, _| !names.contains(name)),
            SketchPart::Shape(index) if *index < rest.shapes.len() => drop(rest.shapes.remove(*index)),
            SketchPart::Shape(_) => {}
        }
        rest
    }
}

impl Level {
    pub(crate) fn sketch_entries(&self) -> Vec<SketchEntry> {
        let Some(base) = self.under_the_sketch.as_deref() else { return Vec::new() };
        let mut entries = Vec::new();
        for (name, cells) in &self.sketch.cells {
            if let Some(layer) = name.index_in(&base.file.map) {
                entries.extend(self.entries_of_cells(name, layer, cells));
            }
        }
        entries.extend(self.entries_of_objects());
        for (index, (brush, bounds)) in self.sketch.shapes.iter().enumerate() {
            let room = self.file.map.room_around(bounds.center());
            let corner = bounds.min - room.map_or(Vec2::ZERO, |room| room.origin);
            let mut words = format!(
                "add a shape: {}, {}, with its top left at {}",
                brush.word(),
                short_size(bounds.size()),
                short_pair(corner)
            );
            words.extend(room.map(|room| format!(" in {}", quoted(&room.name))));
            entries.push(SketchEntry {
                words,
                was: None,
                now: Some(*bounds),
                part: SketchPart::Shape(index),
            });
        }
        entries
    }

    /// Neighbours that take the same words are one block.
    fn entries_of_cells(
        &self,
        name: &LayerName,
        layer: usize,
        cells: &BTreeMap<[i32; 2], Paint>,
    ) -> Vec<SketchEntry> {
        let grid = &self.file.map.layers[layer];
        let map = &self.file.map;
        let value_at = |cell| {
            map.resolve(self.tile_at(layer, cell)).filter(|tile| map.tilesets[tile.tileset].is_of_values)
        };
        let deed_at = |cell: IVec2, paint: &Paint| match paint {
            Paint::Nothing => "erase".to_owned(),
            Paint::Kind(brush) => format!("paint {} at", brush.word()),
            Paint::Tile(_) if let Some(value) = value_at(cell) => {
                format!("paint {} at", self.tile_in_words(value))
            }
            Paint::Tile(_) => match self.rulings[layer].tiles.get(&self.tile_at(layer, cell)) {
                Some(ruling) if ruling.kinds != Kinds::NONE => format!("paint {} at", ruling.kinds.words()),
                _ => "paint art at".to_owned(),
            },
        };
        let room_at = |cell: IVec2| self.file.map.room_around(grid.cell_center(cell)).map(|room| &room.name);
        let mut rows = Vec::new();
        for (cell, paint) in cells.iter().map(|(place, paint)| (cell_of(*place), paint)) {
            let words = (deed_at(cell, paint), room_at(cell));
            match rows.last_mut() {
                Some((last_words, CellRect { min, max }))
                    if *last_words == words && IVec2::new(max.x, min.y) == cell =>
                {
                    max.x += 1
                }
                _ => rows.push((words, CellRect::spanning(cell, cell))),
            }
        }
        let mut blocks: Vec<(_, CellRect)> = Vec::new();
        let mut by_lower_edge = BTreeMap::new();
        for (words, row) in rows {
            let above = by_lower_edge.remove(&[row.min.y, row.min.x, row.max.x]);
            let at = above.filter(|at: &usize| blocks[*at].0 == words).unwrap_or(blocks.len());
            match blocks.get_mut(at) {
                Some((_, block)) => block.max.y += 1,
                None => blocks.push((words, row)),
            }
            by_lower_edge.insert([row.max.y, row.min.x, row.max.x], at);
        }
        let entry = |((deed, _), area): ((String, _), CellRect)| {
            let bounds = area.in_pixels(grid.offset, grid.cell_size);
            let is_erased = cells[&[area.min.y, area.min.x]] == Paint::Nothing;
            let place = self.layer_in_words(layer, grid.cell_center(area.min));
            let has_art =
                matches!(cells[&[area.min.y, area.min.x]], Paint::Tile(_)) && value_at(area.min).is_none();
            let origin = has_art.then(|| self.origin_of(layer, cells, area)).flatten();
            let tiles = origin.map(|origin| {
                format!(", with the tiles that were at {}", self.cells_in_words(layer, origin))
            });
            SketchEntry {
                words: format!(
                    "{deed} {} on {place}{}",
                    self.cells_in_words(layer, area),
                    tiles.unwrap_or_default()
                ),
                was: is_erased.then_some(bounds),
                now: (!is_erased).then_some(bounds),
                part: SketchPart::Cells(name.clone(), area),
            }
        };
        blocks.into_iter().map(entry).collect()
    }

    /// The parts of one instance that moved together are one entry.
    fn entries_of_objects(&self) -> Vec<SketchEntry> {
        let mut entries: Vec<SketchEntry> = Vec::new();
        let mut by_deed = BTreeMap::new();
        for (name, now) in &self.sketch.objects {
            let Some((deed, entry)) = self.entry_of_an_object(name, *now) else { continue };
            let at = deed.map_or(entries.len(), |deed| *by_deed.entry(deed).or_insert(entries.len()));
            let Some(joined) = entries.get_mut(at) else {
                entries.push(entry);
                continue;
            };
            joined.was = joined.was.zip(entry.was).map(|(a, b)| a.union(&b));
            joined.now = joined.now.zip(entry.now).map(|(a, b)| a.union(&b));
            if entry.words.len() > joined.words.len() {
                joined.words = entry.words;
            }
            if let SketchPart::Objects(names) = &mut joined.part {
                names.push(name.clone());
            }
        }
        entries
    }

    /// With what it does to its instance, if it acts on all of one.
    fn entry_of_an_object(
        &self,
        name: &ObjectName,
        now: Option<Aabb>,
    ) -> Option<(Option<String>, SketchEntry)> {
        let base = self.unsketched();
        let map = &base.file.map;
        let spot = name.spot_in(map)?;
        let was = map.bounds_of(spot)?;
        let now = now.map(|bounds| as_drawn(map, spot, bounds));
        let is_resized = now.is_some_and(|now| !now.size().abs_diff_eq(was.size(), 1e-3));
        let is_whole = name.shape.is_none();
        let path = if is_whole && !is_resized { map.instance_at(spot) } else { None };
        let instance = path.map(|path| format!("node {}", quoted(path)));
        let own = base.object_in_words(spot);
        let object = instance.as_ref().unwrap_or(&own);
        let deed = match now {
            None => format!("remove {object}"),
            Some(now) if is_resized => format!("resize {object} to {}", short_size(now.size())),
            Some(now) => format!("move {object} by {}", short_pair(now.min - was.min)),
        };
        let mut words = deed.clone();
        if now.is_some()
            && is_whole
            && map.object_at(spot)?.parts.as_ref().is_some_and(|parts| parts.travel.is_some())
        {
            words += ", and with it the keys or the path that animate it";
        }
        if let Some(old) = base.editors_position_of(spot)
            && is_whole
            && *object == own
        {
            words += &format!(". {}: {}", self.file.importer.words.position, short_pair(old));
            words.extend(
                now.and(self.editors_position_of(spot))
                    .filter(|new| *new != old)
                    .map(|new| format!(" to {}", short_pair(new))),
            );
        }
        let entry = SketchEntry { words, was: Some(was), now, part: SketchPart::Objects(vec![name.clone()]) };
        Some((instance.is_some().then_some(deed), entry))
    }

    /// The cells that had these very tiles, and are now erased or painted over.
    fn origin_of(&self, layer: usize, cells: &BTreeMap<[i32; 2], Paint>, area: CellRect) -> Option<CellRect> {
        const MOST_TRIED: usize = 400;
        let base = self.unsketched();
        let has_the_tiles = |by: &IVec2| {
            area.cells().all(|cell| base.tile_at(layer, cell + *by) == self.tile_at(layer, cell))
        };
        let offsets = cells.keys().take(MOST_TRIED).map(|place| cell_of(*place) - area.min);
        offsets
            .filter(has_the_tiles)
            .min_by_key(|by| by.as_i64vec2().length_squared())
            .map(|by| area.translated(by))
    }
}
