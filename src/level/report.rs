//! What a level holds, and what an engine makes of it.

use std::collections::BTreeMap;

use super::build::kinds_by_tile;
use super::rules::{Role, Ruling};
use super::{Level, place_of};
use crate::diagnostic::{Diagnostic, counted, quoted, short};
use crate::engine;
use crate::engine::{PlannedBody, Remark};
use crate::geom::{Aabb, Grid};
use crate::map::{Layer, Marking};
use crate::physics::settings::Setting;
use crate::physics::{Kind, Kinds, Pair, PieceSource, Settings, TileForm};

/// One colliding cell or shape, before any merging or splitting.
pub(crate) struct ColliderEntry {
    pub layer: usize,
    pub source: PieceSource,
    pub kinds: Kinds,
    pub bounds: Aabb,
    pub shape: &'static str,
}

impl Level {
    /// How many grid positions are of each kind, once each however many layers of that grid cover them.
    pub(crate) fn cell_counts(&self) -> BTreeMap<Kind, usize> {
        let mut counts: BTreeMap<Kind, usize> = Kind::ALL.map(|kind| (kind, 0)).into();
        let map = &self.file.map;
        let mut grids: Vec<(&Layer, Grid<Kinds>)> = Vec::new();
        for (layer, rulings) in map.layers.iter().zip(&self.rulings) {
            let kinds: BTreeMap<_, _> =
                rulings.tiles.iter().map(|(packed, ruling)| (*packed, self.counted_kinds(ruling))).collect();
            let tiles = if kinds.values().any(|kinds| *kinds != Kinds::NONE) { layer.tiles() } else { None };
            grids.extend(tiles.map(|tiles| (layer, kinds_by_tile(tiles, &kinds))));
        }
        let is_stated = map.marking != Marking::Convention;
        let share_a_grid = |a: &Layer, b: &Layer| {
            (a.cell_size, a.room) == (b.cell_size, b.room) && (a.offset == b.offset || !is_stated)
        };
        for (index, (layer, grid)) in grids.iter().enumerate() {
            let earlier: Vec<_> =
                grids[..index].iter().filter(|(other, _)| share_a_grid(layer, other)).collect();
            let all: Vec<_> =
                grids.iter().filter(|(other, _)| is_stated && share_a_grid(layer, other)).collect();
            let mut added = [0; Kind::ALL.len()];
            for (cell, kinds) in grid.filled() {
                let mut new = earlier.iter().fold(kinds, |new, (_, grid)| new.without(grid.get(cell)));
                if all.iter().any(|(_, grid)| grid.get(cell).has(Kind::Solid)) {
                    new = new.without(Kind::OneWay.into());
                }
                for kind in new.iter() {
                    added[kind as usize] += 1;
                }
            }
            for (count, added) in counts.values_mut().zip(added) {
                *count += added;
            }
        }
        counts
    }

    /// To an engine with polygons, a cell that blocks is solid whatever its outline.
    fn counted_kinds(&self, ruling: &Ruling) -> Kinds {
        let is_ruled_solid = ruling.deciding.is_some_and(|rule| self.rules[rule].rule.kind == Role::Solid);
        if self.file.map.marking == Marking::Physics && is_ruled_solid && ruling.kinds.has(Kind::Slope) {
            ruling.kinds.without(Kind::Slope.into()).with(Kind::Solid)
        } else {
            ruling.kinds
        }
    }

    pub(crate) fn colliders(&self, wanted: Kinds) -> impl Iterator<Item = ColliderEntry> {
        let entries = self.terrain.layers.iter().enumerate().flat_map(|(layer, contents)| {
            let cells = contents.cells.filled().map(move |(cell, kinds)| ColliderEntry {
                layer,
                source: PieceSource::Cell(cell),
                kinds,
                bounds: contents.cell_bounds(cell),
                shape: "cell",
            });
            cells.chain(contents.pieces().iter().map(move |piece| {
                let (bounds, shape) = match piece.tile_form {
                    TileForm::Ramp(ramp) if piece.shape == ramp.shape() => (ramp.cell, "ramp"),
                    _ => (piece.shape.bounds(), piece.shape.noun()),
                };
                ColliderEntry { layer, source: piece.source, kinds: piece.kinds, bounds, shape }
            }))
        });
        entries.filter(move |entry| entry.kinds.meets(wanted))
    }

    /// Everything there is to say about the level under these settings, the most serious first.
    pub(crate) fn all_diagnostics(&self, settings: &Settings) -> Vec<Diagnostic> {
        let mut all = self.diagnostics_of_the_files(settings, &[]);
        all.extend(self.start(settings).1);
        all.extend(engine::of(settings.solver).caveat(settings));
        match engine::of(settings.solver).remarks(&self.terrain, settings, &self.engine_cache) {
            Ok(remarks) => all.extend(self.located(remarks)),
            Err(error) => all.push(error),
        }
        all.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
        all.into_iter().map(|diagnostic| diagnostic.in_file(self.file.path())).collect()
    }

    /// What was said as it was read, less the notes about moves that have since been set or are otherwise known.
    pub(crate) fn diagnostics_of_the_files(
        &self,
        settings: &Settings,
        known_moves: &[&str],
    ) -> Vec<Diagnostic> {
        let is_set = |key: &str| Setting::named(key).is_ok_and(|setting| setting.number_in(settings) > 0.0);
        let is_outdated = |diagnostic: &&Diagnostic| {
            diagnostic
                .unread_move
                .is_some_and(|unread| is_set(unread.setting()) || known_moves.contains(&unread.setting()))
        };
        let current = self.diagnostics.iter().filter(|diagnostic| !is_outdated(diagnostic));
        current.map(|diagnostic| diagnostic.clone().in_file(self.file.path())).collect()
    }

    /// Points each remark at its object. Cells that share a remark are told once, at the first of them.
    fn located(&self, remarks: Vec<Remark>) -> Vec<Diagnostic> {
        let mut located: Vec<(Diagnostic, usize)> = Vec::new();
        let mut told: BTreeMap<(usize, String), usize> = BTreeMap::new();
        for Remark { layer, piece, diagnostic: remark } in remarks {
            let piece = &self.terrain.layers[layer].pieces()[piece];
            let slot = match piece.source {
                PieceSource::Cell(_) => *told.entry((layer, remark.message.clone())).or_insert(located.len()),
                PieceSource::Object(_) => located.len(),
            };
            match located.get_mut(slot) {
                Some((_, others)) => *others += 1,
                None => located.push((
                    remark
                        .in_place(place_of(&self.file.map.layers[layer], piece.source))
                        .at(piece.shape.bounds().center()),
                    0,
                )),
            }
        }
        let with_count = |(remark, others): (Diagnostic, usize)| match others {
            0 => remark,
            _ => Diagnostic {
                message: format!("{} (and {} like it)", remark.message, counted(others, "other shape")),
                ..remark
            },
        };
        located.into_iter().map(with_count).collect()
    }

    /// What `body` overlaps in this pair, if it is in the pair.
    pub(crate) fn other_in(&self, pair: Pair, body: usize) -> Option<String> {
        match pair {
            Pair::Bodies(a, b) if a == body || b == body => {
                Some(if a + b == body { "the player".to_owned() } else { format!("body {}", a + b - body) })
            }
            Pair::Trigger { body: toucher, layer, shape } if toucher == body => {
                let piece = &self.terrain.layers[layer].pieces()[shape];
                Some(format!(
                    "the {} at {}",
                    piece.kinds.words(),
                    place_of(&self.file.map.layers[layer], piece.source)
                ))
            }
            _ => None,
        }
    }

    /// The object or the layer of cells that a Box2D body was made from.
    pub(crate) fn name_of(&self, body: &PlannedBody) -> String {
        let layer = &self.file.map.layers[body.layer];
        body.object.map_or_else(
            || format!("the cells of layer {}", quoted(&layer.name)),
            |index| place_of(layer, PieceSource::Object(index)),
        )
    }

    /// Why unset lengths and speeds are not the plain defaults, if they are not.
    pub(crate) fn scale_note(&self) -> Option<String> {
        let cause = match self.spawn.size {
            Some(size) if size.y / 32.0 == self.scale => format!("{} px tall player", short(size.y)),
            _ => format!("{} px tiles", self.file.map.tile_size.y),
        };
        (self.scale != 1.0).then(|| {
            format!("Unset lengths and speeds are scaled ×{} for this level's {cause}.", short(self.scale))
        })
    }
}
