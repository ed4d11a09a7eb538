//! A game's things at one frame. A copy shares all that has not changed, so a run can keep one for every frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Affine2;

use super::{Thing, ThingRole};
use crate::geom::Aabb;

/// Things are made in the order of a level's tree, so those with neighbouring ids are often near each other too.
const IDS_A_GROUP: u32 = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LiveWorld {
    /// It is apart from the rest, which in most frames stay as they are.
    player: Option<Thing>,
    groups: Arc<BTreeMap<u32, Arc<ThingGroup>>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct ThingGroup {
    /// In order of id.
    things: Vec<Arc<Thing>>,
    bounds: Aabb,
}

impl LiveWorld {
    pub(crate) fn player(&self) -> Option<&Thing> {
        self.player.as_ref()
    }

    pub(crate) fn get(&self, id: u32) -> Option<&Thing> {
        self.player().filter(|player| player.id == id).or_else(|| {
            let group = self.groups.get(&(id / IDS_A_GROUP))?;
            group.things.iter().map(Arc::as_ref).find(|thing| thing.id == id)
        })
    }

    /// All but the player, in order of id.
    pub(crate) fn things(&self) -> impl Iterator<Item = &Thing> {
        self.groups.values().flat_map(|group| &group.things).map(Arc::as_ref)
    }

    pub(crate) fn things_near(&self, area: Aabb) -> impl Iterator<Item = &Thing> {
        let groups = self.groups.values().filter(move |group| group.bounds.touches(&area));
        groups
            .flat_map(|group| &group.things)
            .map(Arc::as_ref)
            .filter(move |thing| thing.bounds.touches(&area))
    }

    pub(crate) fn stops_the_player(&self, thing: &Thing) -> bool {
        self.player().is_some_and(|player| player.is_stopped_by(thing))
    }

    /// In place of any that has its id.
    pub(crate) fn put(&mut self, thing: Thing) {
        self.remove(thing.id);
        if thing.form.role == ThingRole::Player {
            self.player = Some(thing);
            return;
        }
        let group = Arc::make_mut(Arc::make_mut(&mut self.groups).entry(thing.id / IDS_A_GROUP).or_default());
        let place = group.things.partition_point(|other| other.id < thing.id);
        group.things.insert(place, Arc::new(thing));
        group.bounds =
            group.things.iter().map(|thing| thing.bounds).reduce(|a, b| a.union(&b)).unwrap_or_default();
    }

    /// Moves the thing that has this id, if any has.
    pub(crate) fn place(&mut self, id: u32, world_from_thing: Affine2) {
        if let Some(form) = self.get(id).map(|thing| thing.form.clone()) {
            self.put(Thing::new(id, form, world_from_thing));
        }
    }

    pub(crate) fn remove(&mut self, id: u32) {
        if self.player.take_if(|player| player.id == id).is_some() || self.get(id).is_none() {
            return;
        }
        let groups = Arc::make_mut(&mut self.groups);
        let group = Arc::make_mut(groups.entry(id / IDS_A_GROUP).or_default());
        group.things.retain(|thing| thing.id != id);
        if group.things.is_empty() {
            groups.remove(&(id / IDS_A_GROUP));
        }
    }

    /// Those of its things that `other` lacks or has otherwise. Only the groups that the two do not share are looked at.
    pub(crate) fn unlike_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Thing> {
        let is_shared =
            |key: &u32, group| other.groups.get(key).is_some_and(|theirs| Arc::ptr_eq(theirs, group));
        let groups = (!Arc::ptr_eq(&self.groups, &other.groups)).then(|| self.groups.iter());
        let own_groups = groups.into_iter().flatten().filter(move |(key, group)| !is_shared(key, group));
        let things = own_groups.flat_map(|(_, group)| &group.things).map(Arc::as_ref);
        things
            .chain(self.player())
            .filter(|thing| other.get(thing.id).is_none_or(|theirs| !theirs.is_as(thing)))
    }
}
