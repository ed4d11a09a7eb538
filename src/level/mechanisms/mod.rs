//! Which tiles and objects move, throw, carry, teleport, lock or unlock, going by their properties and the user's rules.

mod arcade;
mod directory;
mod givens;
mod links;
mod locks;
mod paths;
mod surfaces;
mod suspects;
#[cfg(test)]
mod tests;
mod workings;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use self::directory::{Directory, ObjectPlace};
use self::givens::Givens;
use self::workings::Workings;
use super::MapFile;
use super::rules::{ActiveRule, Role, Ruling, Subject};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::map::PackedTile;
use crate::physics::{Kinds, Mechanism};

/// An object, or every cell of one tile, on a layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bearer {
    Tile(PackedTile),
    Object(usize),
}

pub(super) struct Mechanisms {
    /// By layer and owner.
    all_workings: BTreeMap<(usize, Bearer), Workings>,
    paths: BTreeSet<ObjectPlace>,
    /// Tiles of one layer that do the same are one thing, as the cells of a platform are.
    of_tiles: Vec<(usize, Arc<Mechanism>)>,
    made: u32,
}

impl Mechanisms {
    pub(super) fn read(file: &MapFile, rules: &[ActiveRule]) -> Result<Self> {
        let map = &file.map;
        let directory = Directory::new(file);
        let giving: Vec<(usize, &ActiveRule)> =
            rules.iter().enumerate().filter(|(_, active)| active.rule.gives_a_mechanism()).collect();
        let arcade_scale = arcade::scale_of(map);
        let mut all_workings = BTreeMap::new();
        for (index, (layer, census)) in map.layers.iter().zip(&file.censuses).enumerate() {
            let tiles = census.keys().filter_map(|packed| {
                Some((Bearer::Tile(*packed), Subject::tile(map, Some(layer), map.resolve(*packed)?)))
            });
            let objects = layer
                .objects()
                .iter()
                .enumerate()
                .map(|(at, object)| (Bearer::Object(at), Subject::object(map, layer, object)));
            for (owner, subject) in tiles.chain(objects).filter(|(_, subject)| !subject.is_text()) {
                let givens = Givens::new(subject, layer, &giving);
                let mut workings = Workings { rules: givens.rule_indices(), ..Workings::default() };
                paths::read(&givens, &directory, arcade_scale, &mut workings);
                surfaces::read(&givens, &mut workings);
                links::read(&givens, &directory, &mut workings);
                locks::read(&givens, &mut workings);
                suspects::read(&givens, &mut workings);
                if workings != Workings::default() {
                    all_workings.insert((index, owner), workings);
                }
            }
        }
        locks::pair(all_workings.values_mut().collect())?;
        let paths: BTreeSet<ObjectPlace> =
            all_workings.values().filter_map(|workings| workings.path_object).collect();
        let destinations: Vec<ObjectPlace> =
            all_workings.values().filter_map(|workings| workings.destination_object).collect();
        for (layer, object) in destinations.into_iter().chain(paths.iter().copied()) {
            if let Some(named) = all_workings.get_mut(&(layer, Bearer::Object(object))) {
                named.suspicion = None;
            }
        }
        Ok(Self { all_workings, paths, of_tiles: Vec::new(), made: 0 })
    }

    /// Adds to a ruling what its subject does, and the kind that follows from that.
    pub(super) fn amend(
        &mut self,
        layer: usize,
        owner: Bearer,
        ruling: &mut Ruling,
        rules: &[ActiveRule],
        findings: &mut Vec<Diagnostic>,
    ) {
        let is_the_users = ruling.applied.iter().any(|rule| rules[*rule].is_the_users());
        if matches!(owner, Bearer::Object(object) if self.paths.contains(&(layer, object))) && !is_the_users {
            *ruling = Ruling { is_a_path: true, ..Ruling::default() };
            return;
        }
        let Some(workings) = self.all_workings.remove(&(layer, owner)) else { return };
        let role = ruling.deciding.map(|rule| rules[rule].rule.kind);
        let is_denied = ruling.applied.iter().any(|rule| rules[*rule].rule.kind == Role::NotSolid);
        ruling.applied.extend(&workings.rules);
        if role == Some(Role::Spawn) || (is_the_users && role == Some(Role::Decoration)) {
            return;
        }
        if !is_the_users && let Some(kind) = workings.implied_kind(ruling.kinds, is_denied) {
            ruling.kinds = Kinds::from(kind);
            ruling.deciding = None;
        }
        let known = findings.len();
        let mechanism = workings.finish(ruling.kinds, is_the_users, findings);
        ruling.is_unread = findings[known..].iter().any(|finding| finding.kind == Code::UnreadMechanism);
        if mechanism != Mechanism::default() {
            ruling.mechanism = Some(self.share(layer, owner, mechanism));
        }
    }

    fn share(&mut self, layer: usize, owner: Bearer, mechanism: Mechanism) -> Arc<Mechanism> {
        let is_a_tile = matches!(owner, Bearer::Tile(_));
        let does_the_same = |(own_layer, known): &&(usize, Arc<Mechanism>)| {
            *own_layer == layer && **known == Mechanism { id: known.id, ..mechanism.clone() }
        };
        if is_a_tile && let Some((_, known)) = self.of_tiles.iter().find(does_the_same) {
            return known.clone();
        }
        let shared = Arc::new(Mechanism { id: self.made, ..mechanism });
        self.made += 1;
        if is_a_tile {
            self.of_tiles.push((layer, shared.clone()));
        }
        shared
    }
}
