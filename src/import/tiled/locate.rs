//! Where a layer, a cell or an object is written.

use super::raw::{self, Field};
use crate::files::Files;
use crate::import::lines::{items_under, line_of, members_of, nth_number, value_under};
use crate::import::{FilePlace, LevelAddress};
use crate::map::{Map, Spot};

/// What is looked for in the file of one map.
struct Sought<'a> {
    layer: &'a str,
    /// How many layers of that name come before it.
    namesakes: usize,
    object_id: Option<u32>,
    /// Counted in reading order.
    cell: Option<usize>,
}

pub(super) fn locate(files: &dyn Files, address: &LevelAddress, map: &Map, spot: Spot) -> Option<FilePlace> {
    let layer = &map.layers[spot.layer()];
    let file = map.room_of(layer).and_then(|room| room.file.as_ref()).unwrap_or(&address.file);
    let earlier = map.layers[..spot.layer()].iter();
    let cell = match (spot, layer.tiles().map(|grid| grid.bounds())) {
        (Spot::Cell { cell, .. }, Some(bounds)) if bounds.contains(cell) && !map.is_infinite => {
            usize::try_from(i64::from(cell.y) * i64::from(bounds.size().x) + i64::from(cell.x)).ok()
        }
        _ => None,
    };
    let wanted = Sought {
        layer: &layer.name,
        namesakes: earlier.filter(|other| (other.room, &other.name) == (layer.room, &layer.name)).count(),
        object_id: map.object_at(spot).map(|object| object.id),
        cell,
    };
    let text = files.read_text(file, &mut Vec::new()).ok()?;
    let line =
        if text.trim_start().starts_with('{') { in_json(&text, &wanted) } else { in_lines(&text, &wanted) };
    Some(FilePlace { file: file.clone(), line })
}

fn in_json(text: &str, wanted: &Sought<'_>) -> Option<usize> {
    fn leaves_of(parent: &str) -> Vec<&str> {
        let layers = items_under(parent, "layers").into_iter();
        let is_a_group = |layer: &str| members_of(layer).contains_key("layers");
        layers.flat_map(|layer| if is_a_group(layer) { leaves_of(layer) } else { vec![layer] }).collect()
    }
    let is_named_so = |layer: &&str| value_under::<String>(layer, "name").unwrap_or_default() == wanted.layer;
    let layer = leaves_of(text).into_iter().filter(is_named_so).nth(wanted.namesakes)?;
    let object = wanted.object_id.and_then(|id| {
        items_under(layer, "objects").into_iter().find(|object| value_under(object, "id") == Some(id))
    });
    let cell = wanted.cell.and_then(|index| nth_number(members_of(layer).get("data")?, index));
    Some(line_of(text, object.or(cell).unwrap_or(layer)))
}

/// For the formats whose reader keeps each table's line.
fn in_lines(text: &str, wanted: &Sought<'_>) -> Option<usize> {
    let file = raw::parse(text).ok()?;
    let mut found = Vec::new();
    gather_lines(&Field::root(&file), wanted, &mut found);
    let [layer_line, object_line] = *found.get(wanted.namesakes)?;
    let cell_line = || {
        let start: usize = text.split_inclusive('\n').take(layer_line? - 1).map(str::len).sum();
        let layer = text[start..].split("</layer>").next()?;
        let (_, data) = layer.split_once("<data")?;
        let list = data.split_once('>')?.1.split('<').next()?;
        Some(line_of(text, nth_number(list, wanted.cell?)?))
    };
    object_line.or_else(cell_line).or(layer_line)
}

/// For each layer of the name, its line and that of the object.
fn gather_lines(parent: &Field<'_>, wanted: &Sought<'_>, found: &mut Vec<[Option<usize>; 2]>) {
    let layers = parent.get("layers");
    for layer in layers.tables().unwrap_or_default() {
        if layer.get("layers").is_present() {
            gather_lines(&layer, wanted, found);
        } else if layer.get("name").text().is_ok_and(|name| name == wanted.layer) {
            let objects = layer.get("objects");
            let is_it = |object: &Field<'_>| {
                object.get("id").uint().is_ok_and(|id| id.is_some() && id == wanted.object_id)
            };
            let object = objects.tables().unwrap_or_default().into_iter().find(is_it);
            found.push([layer.line(), object.and_then(|object| object.line())]);
        }
    }
}
