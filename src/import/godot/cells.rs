//! The cells of a `TileMapLayer` or a `TileMap`.

use base64::Engine;
use glam::IVec2;
use tscn::Value;

use super::node::SceneNode;
use super::record::StoredValue;
use super::text::items_of;
use crate::diagnostic::{Code, Result, quoted};
use crate::import::limits;
use crate::map::{Color, Flips};

const CELL_BYTES: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct MapCell {
    pub at: IVec2,
    pub source: u16,
    pub atlas: [u16; 2],
    pub alternative: u16,
    pub flips: Flips,
}

pub(super) struct CellLayer {
    /// Empty for a node that is one layer.
    pub name: String,
    pub is_enabled: bool,
    pub collides: bool,
    pub z_index: i32,
    pub tint: Color,
    pub cells: Vec<MapCell>,
}

pub(super) fn layers_of(node: &SceneNode) -> Result<Vec<CellLayer>> {
    let record = &node.record;
    if node.type_name == "TileMapLayer" {
        let cells = record.get("tile_map_data").map_or(Ok(Vec::new()), from_bytes)?;
        let is_enabled = record.flag("enabled", true)?;
        return Ok(vec![CellLayer {
            name: String::new(),
            is_enabled,
            collides: is_enabled && record.flag("collision_enabled", true)?,
            z_index: 0,
            tint: Color::WHITE,
            cells,
        }]);
    }
    let number_of = |stored: &StoredValue<'_>| {
        stored.key.strip_prefix("layer_")?.strip_suffix("/tile_data")?.parse::<u32>().ok()
    };
    let mut numbered: Vec<_> = record
        .starting_with("layer_")
        .into_iter()
        .filter_map(|stored| Some((number_of(&stored)?, stored)))
        .collect();
    numbered.sort_by_key(|(number, _)| *number);
    if let Some(format) =
        record.get("format").filter(|format| *format.value != Value::Num(2.0) && !numbered.is_empty())
    {
        return Err(format.finding(
            Code::BadTileData,
            "this TileMap's cells are in an older format; open the scene in Godot 4, and save it again",
        ));
    }
    let layer = |(number, stored): &(u32, StoredValue<'_>)| {
        let key = |name: &str| format!("layer_{number}/{name}");
        let is_enabled = record.flag(&key("enabled"), true)?;
        let own_name = record.text(&key("name")).filter(|name| !name.is_empty()).map(str::to_owned);
        Ok(CellLayer {
            name: own_name.unwrap_or_else(|| {
                if *number == 0 { String::new() } else { format!("{} {number}", node.name) }
            }),
            is_enabled,
            collides: is_enabled,
            z_index: record.number(&key("z_index"), 0.0)? as i32,
            tint: record.color(&key("modulate"))?,
            cells: from_integers(*stored)?,
        })
    };
    numbered.iter().map(layer).collect()
}

fn from_bytes(stored: StoredValue<'_>) -> Result<Vec<MapCell>> {
    let fault = |cause: &str| stored.finding(Code::BadTileData, format!("{} {cause}", quoted(stored.key)));
    let bytes = match arguments(stored, "PackedByteArray")? {
        [Value::Str(text)] => base64::engine::general_purpose::STANDARD
            .decode(text)
            .map_err(|error| fault(&format!("is not base64: {error}")))?,
        numbers => numbers
            .iter()
            .map(|number| whole(number).and_then(|whole| u8::try_from(whole).ok()))
            .collect::<Option<_>>()
            .ok_or_else(|| fault("holds something that is not a byte"))?,
    };
    match &bytes[..] {
        [] => Ok(Vec::new()),
        [0, 0, cells @ ..] => decode(stored, cells),
        _ => Err(fault("does not begin with version 0, which is the only one that is known")),
    }
}

fn from_integers(stored: StoredValue<'_>) -> Result<Vec<MapCell>> {
    let mut bytes = Vec::new();
    for number in arguments(stored, "PackedInt32Array")? {
        let integer = whole(number).and_then(|whole| i32::try_from(whole).ok());
        bytes.extend(integer.ok_or_else(|| stored.expected("made of 32-bit whole numbers"))?.to_le_bytes());
    }
    decode(stored, &bytes)
}

fn arguments<'a>(stored: StoredValue<'a>, constructor: &str) -> Result<&'a [Value]> {
    match stored.value {
        Value::Call { name, .. } if name == constructor => Ok(items_of(stored.value)),
        _ => Err(stored.expected(&format!("a {constructor}"))),
    }
}

fn whole(value: &Value) -> Option<i64> {
    match *value {
        Value::Num(number) if number.fract() == 0.0 => Some(number as i64),
        _ => None,
    }
}

fn decode(stored: StoredValue<'_>, bytes: &[u8]) -> Result<Vec<MapCell>> {
    let (cells, rest) = bytes.as_chunks::<CELL_BYTES>();
    if !rest.is_empty() {
        let message = format!(
            "{} ends within a cell: it has {} whole cells and {} bytes more",
            quoted(stored.key),
            cells.len(),
            rest.len()
        );
        return Err(stored.finding(Code::BadTileData, message));
    }
    if cells.len() > limits::LISTED_CELLS {
        return Err(
            stored.finding(Code::OverLimit, format!("a layer may have up to {} cells", limits::LISTED_CELLS))
        );
    }
    let cell = |bytes: &[u8; CELL_BYTES]| {
        let [x, y, source, column, row, alternative] =
            std::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]));
        MapCell {
            at: IVec2::new(x.cast_signed().into(), y.cast_signed().into()),
            source,
            atlas: [column, row],
            alternative: alternative & 0x0FFF,
            flips: Flips {
                horizontal: alternative & 0x1000 != 0,
                vertical: alternative & 0x2000 != 0,
                diagonal: alternative & 0x4000 != 0,
            },
        }
    };
    Ok(cells.iter().map(cell).collect())
}
