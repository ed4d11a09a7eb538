//! What a search knows of a level before it sets out, and how it tells one state of the world from another.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::floors::spacing_px;
use super::hops::Gait;
use super::landmarks::{Landmark, MOST_OF_A_RARE_SORT, landmarks_of, sort_of};
use super::scenery::{LiftTracks, is_ground_in};
use crate::live::{LiveWorld, Thing};
use crate::physics::Keys;
use crate::search::arena::Arena;
use crate::search::goal::Goal;

#[derive(Clone)]
pub(super) struct Bearings {
    pub landmarks: Arc<[Landmark]>,
    pub gait: Gait,
    /// The game's own, but for those that pause it or end the life.
    pub actions: Vec<Keys>,
    /// As it begins, from a source that tells it.
    pub world: Option<LiveWorld>,
    /// The ground that moves unasked.
    pub lifts: LiftTracks,
    pub spacing_px: f32,
    /// By thing, the bit that stands for a change of it. Ground of a common sort shares one.
    bits: BTreeMap<u32, u64>,
    ground_nodes: BTreeSet<String>,
}

fn bit_for(name: impl std::hash::Hash) -> u64 {
    1 << (FxBuildHasher.hash_one(name) % 64)
}

/// Whether it is gone, or can no longer be met.
pub(super) fn has_vanished(before: &Thing, now: Option<&Thing>) -> bool {
    let bits = |thing: &Thing| [thing.form.layer_bits, thing.form.mask_bits];
    now.is_none_or(|now| {
        now.form.shapes.is_empty()
            || bits(before).into_iter().zip(bits(now)).any(|(old, new)| old != 0 && new == 0)
    })
}

impl Bearings {
    /// With a guess at the gait, and no action or lift yet.
    pub(super) fn new(arena: &Arena, asked: &[Goal]) -> Self {
        let body = arena.player().bounds();
        let length_px = body.size().max_element();
        let landmarks = landmarks_of(arena.level(), asked, body);
        let world = arena.level().file.underlay.as_ref().map(|underlay| underlay.world.clone());
        let ground: Vec<&Thing> = world
            .iter()
            .flat_map(|world| world.things().filter(|thing| is_ground_in(world, thing)))
            .collect();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for thing in &ground {
            *counts.entry(sort_of(thing)).or_default() += 1;
        }
        let of_ground = ground.iter().map(|thing| {
            let sort = sort_of(thing);
            (thing.id, if counts[&sort] <= MOST_OF_A_RARE_SORT { bit_for(thing.id) } else { bit_for(sort) })
        });
        let rare = landmarks.iter().filter(|landmark| landmark.is_rare && !landmark.moves);
        let of_areas = rare.filter_map(|landmark| landmark.thing).map(|id| (id, bit_for(id)));
        Self {
            gait: Gait { jump_px: 3.0 * length_px, air_s: 0.7, run_px_s: 8.0 * length_px },
            actions: Vec::new(),
            lifts: LiftTracks::default(),
            spacing_px: spacing_px(body.size()),
            bits: of_ground.chain(of_areas).collect(),
            ground_nodes: ground.iter().map(|thing| thing.form.node.clone()).collect(),
            landmarks: landmarks.into(),
            world,
        }
    }

    /// A bit for each key that is taken, each door that has opened, and the like. The ground that has moved is noted in `tracks`.
    pub(super) fn changes_in(&self, now: &LiveWorld, tracks: &mut LiftTracks) -> u64 {
        let Some(first) = &self.world else { return 0 };
        let mut changes = 0;
        for before in first.unlike_in(now) {
            let Some(bit) = self.bits.get(&before.id) else { continue };
            let after = now.get(before.id);
            let moved = after
                .filter(|after| after.bounds.center().distance(before.bounds.center()) >= self.spacing_px);
            if let Some(after) = moved
                && is_ground_in(first, before)
            {
                tracks.note(before.id, before.bounds, 1.5 * self.spacing_px);
                tracks.note(before.id, after.bounds, 1.5 * self.spacing_px);
            }
            if !self.lifts.0.contains_key(&before.id) && (moved.is_some() || has_vanished(before, after)) {
                changes |= bit;
            }
        }
        for thing in now.unlike_in(first).filter(|thing| is_ground_in(now, thing)) {
            let was_ground = first.get(thing.id).is_some_and(|before| is_ground_in(first, before));
            if !was_ground {
                let is_a_tile = self.ground_nodes.contains(&thing.form.node);
                changes |= if is_a_tile { bit_for(&thing.form.node) } else { bit_for(sort_of(thing)) };
            }
        }
        let masks = [first, now].map(|world| world.player().map(|player| player.form.mask_bits));
        if masks[0] != masks[1] && masks[1].is_some() {
            changes |= bit_for(masks[1]);
        }
        changes
    }
}
