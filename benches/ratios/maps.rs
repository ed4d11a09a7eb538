//! Levels of any size, which look the same near their top left.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::Outcome;

/// The side of the walled room, in cells.
const ROOM: usize = 64;

/// A border, and every fifth row a run of platforms with gaps and the odd step.
pub(crate) fn is_solid(x: usize, y: usize, side: usize) -> bool {
    let shifted = x + y / 5 * 7;
    let is_border = x == 0 || y == 0 || x + 1 == side || y + 1 == side;
    is_border || (y % 5 == 4 && shifted % 16 < 11) || (y % 5 == 3 && shifted % 32 == 5)
}

/// Three full CSV layers. With `has_room`, the spawn is shut in a room of the same size on every map.
pub(crate) fn write(folder: &Path, side: usize, has_room: bool) -> Outcome<PathBuf> {
    std::fs::copy("assets/demo/terrain.png", folder.join("terrain.png"))?;
    let mut text = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="terrain" tilewidth="16" tileheight="16" tilecount="240" columns="16"><image source="terrain.png" width="256" height="240"/></tileset>
"#
    );
    let is_room_wall = |x: usize, y: usize| has_room && (ROOM..ROOM + 8).contains(&x.max(y));
    for (name, id) in ["back", "collision", "front"].into_iter().zip(1..) {
        writeln!(
            text,
            r#"<layer id="{id}" name="{name}" width="{side}" height="{side}"><data encoding="csv">"#
        )?;
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let noise = (x * 31 + y * 17 + x * y) % 23;
            let gid = match id {
                1 => 20 + noise,
                2 if is_solid(x, y, side) || is_room_wall(x, y) => 1 + noise % 12,
                3 if noise == 0 => 44,
                _ => 0,
            };
            let ending = if x + 1 < side {
                ","
            } else if y + 1 < side {
                ",\n"
            } else {
                "\n"
            };
            write!(text, "{gid}{ending}")?;
        }
        text += "</data></layer>\n";
    }
    text += r#"<objectgroup id="4" name="things"><object id="1" name="player" x="34" y="50" width="12" height="14"/></objectgroup></map>"#;
    let path = folder.join(format!("{side}-{has_room}.tmx"));
    std::fs::write(&path, text)?;
    Ok(path)
}
