//! Which tiles are ground nearly wherever they are used, by a mark of their own or by what lies over them.

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::LintInput;
use crate::map::{Layer, PackedTile, TileRef};
use crate::physics::{Kind, Kinds, Obstacle};

/// A tile that is ground in this share of its uses is meant as ground.
const USUAL_SHARE: f32 = 0.75;
const FEWEST_USES_AS_GROUND: usize = 3;

#[derive(Default)]
struct Uses {
    all: usize,
    /// It is counted only until the tile is ruled out.
    open: usize,
}

impl Uses {
    fn are_mostly_ground(&self) -> bool {
        let ground = self.all - self.open;
        ground >= FEWEST_USES_AS_GROUND && ground as f32 >= USUAL_SHARE * self.all as f32
    }
}

/// By tileset and id.
#[derive(Default)]
pub(super) struct UsualGround(FxHashMap<(usize, u32), Uses>);

impl UsualGround {
    /// `unmarked` gives, by layer, the tiles that have no collider of their own.
    pub(super) fn of(survey: &LintInput<'_>, unmarked: Vec<(usize, FxHashSet<PackedTile>)>) -> Self {
        let level = survey.level;
        let solid = level.rulings.iter().enumerate().flat_map(|(index, verdicts)| {
            let tiles = verdicts.tiles.iter().filter(|(_, verdict)| verdict.kinds.has(Kind::Solid));
            tiles.map(move |(packed, _)| (index, *packed))
        });
        let others = unmarked.iter().flat_map(|(index, tiles)| tiles.iter().map(|packed| (*index, *packed)));
        let mut usual = Self::default();
        for (index, packed) in solid.chain(others) {
            if let Some(tile) = level.file.map.resolve(packed) {
                usual.uses_of(tile).all += level.file.censuses[index][&packed];
            }
        }
        for (index, tiles) in unmarked {
            usual.count_open_uses(survey, &level.file.map.layers[index], tiles);
        }
        usual
    }

    pub(super) fn has(&self, tile: TileRef) -> bool {
        self.0.get(&(tile.tileset, tile.id)).is_some_and(Uses::are_mostly_ground)
    }

    fn uses_of(&mut self, tile: TileRef) -> &mut Uses {
        self.0.entry((tile.tileset, tile.id)).or_default()
    }

    /// A backdrop's tiles are all ruled out early, and the rest of it is not looked at.
    fn count_open_uses(
        &mut self,
        survey: &LintInput<'_>,
        layer: &Layer,
        mut undecided: FxHashSet<PackedTile>,
    ) {
        for (cell, packed) in layer.tiles().into_iter().flat_map(|grid| grid.filled()) {
            if undecided.is_empty() || !survey.goes_on() {
                return;
            }
            let is_ground =
                || survey.collider_in(layer, cell).is_some_and(|it| it.kinds.meets(Kinds::GROUND));
            if !undecided.contains(&packed) || is_ground() {
                continue;
            }
            let Some(tile) = survey.level.file.map.resolve(packed) else { continue };
            let uses = self.uses_of(tile);
            uses.open += 1;
            if !uses.are_mostly_ground() {
                undecided.remove(&packed);
            }
        }
    }
}

impl LintInput<'_> {
    /// On any layer.
    pub(super) fn collider_in(&self, layer: &Layer, cell: IVec2) -> Option<Obstacle> {
        let bounds = layer.cell_bounds(cell);
        self.around.first_overlap(&bounds.shrunk(bounds.size().min_element() / 8.0), Kinds::COLLIDERS)
    }
}
