//! Where a layer, a cell or an entity is written.

use super::layers::editors_name_of;
use crate::files::{self, Files};
use crate::import::lines::{items_under, line_of, members_of, nth_number, value_under};
use crate::import::numbering::id_from;
use crate::import::{FilePlace, LevelAddress};
use crate::map::{Map, Spot};

pub(super) fn locate(files: &dyn Files, address: &LevelAddress, map: &Map, spot: Spot) -> Option<FilePlace> {
    let text = files.read_text(&address.file, &mut Vec::new()).ok()?;
    let room = map.bounds_of(spot).and_then(|bounds| map.room_around(bounds.center())).or(map.rooms.first());
    let name = room.map(|room| &room.name).or(address.name.as_ref());
    let worlds = items_under(&text, "worlds");
    let levels: Vec<&str> =
        [&*text].into_iter().chain(worlds).flat_map(|world| items_under(world, "levels")).collect();
    let named = levels.iter().find(|level| value_under::<String>(level, "identifier").as_ref() == name);
    let only = if levels.len() == 1 { levels.first() } else { None };
    let level = *named.or(only)?;
    let origin = room.map_or(glam::Vec2::ZERO, |room| room.origin);
    let Some(written) = value_under::<String>(level, "externalRelPath") else {
        let line = part_of(level, origin, map, spot).map(|part| line_of(&text, part));
        return Some(FilePlace { file: address.file.clone(), line });
    };
    let file = files::find(files, &address.file, &written).path;
    let text = files.read_text(&file, &mut Vec::new()).ok()?;
    Some(FilePlace { line: part_of(&text, origin, map, spot).map(|part| line_of(&text, part)), file })
}

fn part_of<'a>(level: &'a str, origin: glam::Vec2, map: &Map, spot: Spot) -> Option<&'a str> {
    let own = &map.layers[spot.layer()];
    let is_it =
        |layer: &&str| value_under::<String>(layer, "__identifier").as_deref() == Some(editors_name_of(own));
    let layer = items_under(level, "layerInstances").into_iter().find(is_it)?;
    let within = match spot {
        Spot::Layer(_) => None,
        Spot::Cell { cell, .. } => {
            let local = cell - own.cell_at(origin + own.cell_size / 2.0);
            let columns: i64 = value_under(layer, "__cWid")?;
            let index = usize::try_from(i64::from(local.y) * columns + i64::from(local.x)).ok();
            index.and_then(|index| nth_number(members_of(layer).get("intGridCsv")?, index))
        }
        Spot::Object { .. } => {
            let id = map.object_at(spot)?.id;
            let is_it =
                |entity: &&str| value_under::<String>(entity, "iid").is_some_and(|iid| id_from(&iid) == id);
            items_under(layer, "entityInstances").into_iter().find(is_it)
        }
    };
    Some(within.unwrap_or(layer))
}
