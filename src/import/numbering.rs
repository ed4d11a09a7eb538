//! Giving tiles the numbers that cells hold, where the editor has none or those of several maps would clash.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::map::{PackedTile, TileRef, Tileset};

const NUMBERS_PER_TILESET: u32 = 1 << 16;
const MOST_TILESETS: usize = 4000;

#[derive(Default)]
pub(super) struct Numbering {
    pub tilesets: Vec<Tileset>,
    numbers: FxHashMap<(usize, u32), u32>,
}

impl Numbering {
    /// Gives its index.
    pub(super) fn add(&mut self, tileset: Tileset) -> Result<usize> {
        let index = self.tilesets.len();
        if index == MOST_TILESETS {
            return Err(Diagnostic::new(
                Code::OverLimit,
                format!("the level uses more than {MOST_TILESETS} tilesets"),
            ));
        }
        let first_number = Some(1 + index as u32 * NUMBERS_PER_TILESET);
        self.tilesets.push(Tileset { first_number, ids_by_number: Some(Vec::new()), ..tileset });
        Ok(index)
    }

    pub(super) fn packed(&mut self, tile: TileRef) -> Result<PackedTile> {
        let ids = self.tilesets[tile.tileset].ids_by_number.get_or_insert_default();
        let number = *self.numbers.entry((tile.tileset, tile.id)).or_insert_with(|| {
            ids.push(tile.id);
            ids.len() as u32 - 1
        });
        let gid = 1 + tile.tileset as u32 * NUMBERS_PER_TILESET + number;
        let packed = if number < NUMBERS_PER_TILESET { PackedTile::new(gid, tile.flips) } else { None };
        packed.ok_or_else(|| {
            Diagnostic::new(
                Code::OverLimit,
                format!("the level uses more than {NUMBERS_PER_TILESET} tiles of one tileset"),
            )
        })
    }
}

/// An id for an object that its editor knows by a text. It stays the same as the level is edited, and is never 0.
pub(super) fn id_from(text: &str) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(text.as_bytes());
    checksum.sum().max(1)
}
