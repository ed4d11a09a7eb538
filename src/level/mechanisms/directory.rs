//! Finding the object that another names.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::level::MapFile;
use crate::level::rules::Reference;
use crate::level::rules::names::{plain, same};
use crate::map::{Layer, Map, Object};

/// A layer, and an index among its objects.
pub(super) type ObjectPlace = (usize, usize);

pub(super) struct Directory<'a> {
    file: &'a MapFile,
    /// By plain name, and by id as text. Most maps link nothing, and never need it.
    entries: OnceCell<BTreeMap<String, Vec<ObjectPlace>>>,
    names_of_lines: OnceCell<BTreeSet<String>>,
}

impl<'a> Directory<'a> {
    pub(super) fn new(file: &'a MapFile) -> Self {
        Self { file, entries: OnceCell::new(), names_of_lines: OnceCell::new() }
    }

    pub(super) fn object(&self, (layer, index): ObjectPlace) -> (&'a Layer, &'a Object) {
        let layer = &self.file.map.layers[layer];
        (layer, &layer.objects()[index])
    }

    /// Those in this room come first. Each map of a world counts ids for itself, so only a name reaches another.
    pub(super) fn find(
        &self,
        reference: &Reference,
        room: Option<usize>,
    ) -> impl Iterator<Item = ObjectPlace> {
        let key = match reference {
            Reference::Id(id) => Some(id.to_string()),
            Reference::Name(name) => Some(plain(name)),
            Reference::Point(_) | Reference::Points(_) => None,
        };
        let listed =
            key.as_ref().and_then(|key| self.entries.get_or_init(|| entries_of(&self.file.map)).get(key));
        let all = listed.into_iter().flatten().copied();
        let is_here = move |place: &ObjectPlace| self.object(*place).0.room == room;
        let is_named = move |place: &ObjectPlace| key == Some(plain(&self.object(*place).1.name));
        all.clone().filter(is_here).chain(all.filter(move |place| !is_here(place) && is_named(place)))
    }

    pub(super) fn has_a_line_named(&self, name: &str) -> bool {
        let names = self.names_of_lines.get_or_init(|| {
            let objects = self.file.map.layers.iter().flat_map(Layer::objects);
            objects.filter(|object| !object.shape().is_filled()).map(|line| plain(&line.name)).collect()
        });
        names.contains(&plain(name))
    }

    /// The room that a game calls by this name: `Some(None)` for a map that is alone, and `None` if it is not open.
    pub(super) fn room_named(&self, name: &str) -> Option<Option<usize>> {
        let stem =
            |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_it = |own: &str| same(&stem(own), &stem(name));
        let rooms = &self.file.map.rooms;
        match rooms.iter().position(|room| is_it(&room.name)) {
            Some(room) => Some(rooms[room].own_layers.as_ref().map(|_| room)),
            None => is_it(self.file.address.name.as_ref().unwrap_or(&self.file.name())).then_some(None),
        }
    }
}

fn entries_of(map: &Map) -> BTreeMap<String, Vec<ObjectPlace>> {
    let mut entries: BTreeMap<String, Vec<ObjectPlace>> = BTreeMap::new();
    for (layer, contents) in map.layers.iter().enumerate() {
        for (index, object) in contents.objects().iter().enumerate() {
            for key in [plain(&object.name), object.id.to_string()] {
                entries.entry(key).or_default().push((layer, index));
            }
        }
    }
    entries
}
