//! A level's rooms, groups, layers and objects as one tree, the front layer first, as its editor lists them.

use crate::diagnostic::short_pair;
use std::collections::{BTreeMap, BTreeSet};

use egui::Id;

use super::view::Selection;
use super::widgets::{capitalized, prose};
use crate::level::Level;
use crate::map::{Marking, Object, Spot};

pub(super) struct OutlineRow {
    /// It outlasts a reload.
    pub id: Id,
    pub label: String,
    /// What tells it from its namesakes.
    pub aside: String,
    /// In lower case, with all that a search should find it by.
    pub words: String,
    pub depth: usize,
    pub parent: Option<usize>,
    /// The row after the last of those that it holds.
    pub end: usize,
    pub content: RowContent,
}

#[derive(Clone, PartialEq)]
pub(super) enum RowContent {
    Room,
    Group,
    /// The map's layers that are one in the editor.
    Layers(Vec<usize>),
    Thing(Selection),
}

#[derive(Default)]
struct Branch {
    label: String,
    is_a_room: bool,
    layers: Vec<usize>,
    children: Vec<Branch>,
    child_named: BTreeMap<String, usize>,
}

impl Branch {
    fn child(&mut self, label: &str, joins_a_namesake: bool) -> &mut Self {
        let known = if joins_a_namesake { self.child_named.get(label).copied() } else { None };
        let at = known.unwrap_or(self.children.len());
        if known.is_none() {
            self.children.push(Self { label: label.to_owned(), ..Self::default() });
            self.child_named.extend(joins_a_namesake.then(|| (label.to_owned(), at)));
        }
        &mut self.children[at]
    }
}

pub(super) fn outline_of(level: &Level) -> Vec<OutlineRow> {
    let map = &level.file.map;
    let mut root = Branch::default();
    for room in map.rooms.iter().filter(|room| room.own_layers.is_some()) {
        root.child(&room.name, true).is_a_room = true;
    }
    for (index, layer) in map.layers.iter().enumerate().rev() {
        let mut branch = &mut root;
        for name in map.room_of(layer).map(|room| &room.name).into_iter().chain(&layer.groups) {
            branch = branch.child(name, true);
        }
        // Tiled's layers are the map's. Other editors' are cut into several, by their sort or their place in front.
        branch.child(level.layer_name(index), map.marking != Marking::Convention).layers.push(index);
    }
    let mut rows = Vec::new();
    for branch in &root.children {
        add_branch(&mut rows, level, branch, None);
    }
    rows
}

fn add_row(
    rows: &mut Vec<OutlineRow>,
    parent: Option<usize>,
    label: String,
    more: &str,
    content: RowContent,
) -> usize {
    let depth = parent.map_or(0, |parent| rows[parent].depth + 1);
    let words = format!("{label} {more}").to_lowercase();
    let id = parent.map_or(Id::NULL, |parent| rows[parent].id).with(&label);
    rows.push(OutlineRow {
        id,
        aside: String::new(),
        label,
        words,
        depth,
        parent,
        end: rows.len() + 1,
        content,
    });
    rows.len() - 1
}

fn add_branch(rows: &mut Vec<OutlineRow>, level: &Level, branch: &Branch, parent: Option<usize>) {
    let content = if branch.is_a_room {
        RowContent::Room
    } else if branch.layers.is_empty() {
        RowContent::Group
    } else {
        RowContent::Layers(branch.layers.clone())
    };
    let label = if branch.label.is_empty() { "(unnamed)" } else { &branch.label };
    let at = add_row(rows, parent, label.to_owned(), "", content);
    for child in &branch.children {
        add_branch(rows, level, child, Some(at));
    }
    let map = &level.file.map;
    let spots = branch.layers.iter().rev().flat_map(|&layer| {
        (0..map.layers[layer].objects().len()).map(move |index| Spot::Object { layer, index, shape: None })
    });
    // LDtk's rooms share their layers, so there the rooms come under each.
    let has_shared_layers = map.rooms.len() > 1 && map.rooms.iter().all(|room| room.own_layers.is_none());
    let mut by_room: BTreeMap<Option<&str>, Vec<Spot>> = BTreeMap::new();
    for spot in spots {
        let room = has_shared_layers.then(|| map.room_around(map.bounds_of(spot)?.center())).flatten();
        by_room.entry(room.map(|room| room.name.as_str())).or_default().push(spot);
    }
    for (room, spots) in by_room {
        let holder = room.map_or(at, |name| add_row(rows, Some(at), name.to_owned(), "", RowContent::Room));
        add_objects(rows, level, &spots, holder);
        rows[holder].end = rows.len();
    }
    rows[at].end = rows.len();
}

fn label_of(object: &Object, instance: Option<&str>) -> String {
    let name = [&object.name, &object.class].into_iter().find(|name| !name.is_empty());
    match (name, instance.and_then(|path| path.rsplit('/').next())) {
        (Some(name), Some(instance)) if instance != name => format!("{instance}/{name}"),
        (Some(name), _) => name.clone(),
        (None, _) => prose(&capitalized(&object.label())),
    }
}

fn add_objects(rows: &mut Vec<OutlineRow>, level: &Level, spots: &[Spot], parent: usize) {
    let map = &level.file.map;
    let mut first_named = BTreeMap::new();
    // A running game makes many bodies of one layer of tiles.
    let mut nodes_of_the_game = BTreeSet::new();
    let place_of =
        |spot| level.editors_position_of(spot).map(|at| short_pair(at.round())).unwrap_or_default();
    for &spot in spots {
        let (Spot::Object { layer, index, .. }, Some(object)) = (spot, map.object_at(spot)) else { continue };
        let is_of_the_game =
            level.file.underlay.as_ref().is_some_and(|underlay| layer >= underlay.first_layer);
        let selection =
            if is_of_the_game { Selection::Thing(object.label()) } else { Selection::Object(spot) };
        if is_of_the_game && !nodes_of_the_game.insert(object.label()) {
            continue;
        }
        let label = label_of(object, map.instance_at(spot));
        let more = format!("{} {} {}", object.label(), object.class, level.kinds_at(spot).words());
        let at = add_row(rows, Some(parent), label.clone(), &more, RowContent::Thing(selection));
        let (first, first_spot) = *first_named.entry(label).or_insert((at, spot));
        if first != at {
            rows[first].aside = place_of(first_spot);
            rows[at].aside = place_of(spot);
        }
        if let Some(parts) = object.parts.as_ref().filter(|parts| parts.shape_headings.len() > 1) {
            for (shape, heading) in parts.shape_headings.iter().enumerate() {
                let content =
                    RowContent::Thing(Selection::Object(Spot::Object { layer, index, shape: Some(shape) }));
                add_row(rows, Some(at), heading.name.clone(), "", content);
            }
        }
        rows[at].end = rows.len();
    }
}

/// Whether `text`, which is in lower case, has every word of the search.
pub(super) fn answers(text: &str, search: &str) -> bool {
    search.split_whitespace().all(|word| text.contains(word))
}
