//! Gathering glitches by place and cause. A fault that runs along a whole floor is one finding.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::trial::{Sighting, Signature};
use crate::geom::Aabb;

const MOST_GROUPS: usize = 1000;
/// With hidden state a trial may not replay, so a group keeps some spares.
const KEPT_PER_GROUP: usize = 3;

pub(super) struct SamePlace {
    area: Aabb,
    pub times: usize,
    /// The most ordinary and shortest first. It is never empty.
    pub best: Vec<Sighting>,
}

pub(super) struct Groups {
    near_px: f32,
    pub all: Vec<SamePlace>,
    pub has_overflowed: bool,
}

impl Groups {
    pub(super) fn new(near_px: f32) -> Self {
        Self { near_px, all: Vec::new(), has_overflowed: false }
    }

    /// Those met at the usual frame rate, and most often, come first, with some of each kind. Returns whether any were dropped.
    pub(super) fn keep_the_likeliest(&mut self, most: usize) -> bool {
        self.all.sort_by_key(|group| (group.best[0].is_slow, Reverse(group.times), group.best[0].trial));
        let mut counts = BTreeMap::new();
        let rank_in_its_kind = |group: SamePlace| {
            let rank: &mut usize = counts.entry(group.best[0].signature.kind).or_default();
            *rank += 1;
            (*rank, group)
        };
        let mut ranked: Vec<_> = std::mem::take(&mut self.all).into_iter().map(rank_in_its_kind).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        self.all = ranked.into_iter().map(|(_, group)| group).collect();
        let has_more = self.all.len() > most;
        self.all.truncate(most);
        has_more
    }

    pub(super) fn add(&mut self, sighting: Sighting) {
        let Signature { kind, at, cause, line } = sighting.signature;
        let mut group = SamePlace { area: Aabb::new(at, at), times: 1, best: vec![sighting] };
        let thickest = self.near_px;
        // A group is a line along a floor or a wall, or else it would swallow all that lies between the two.
        let joins = |other: &SamePlace, area: &Aabb| {
            let theirs = other.best[0].signature;
            let is_in_line = other.area.grown(thickest).touches(area)
                && other.area.union(area).size().min_element() <= thickest;
            (theirs.kind, theirs.cause, theirs.line) == (kind, cause, line) && (is_in_line || line.is_some())
        };
        while let Some(at) = self.all.iter().position(|other| joins(other, &group.area)) {
            let other = self.all.swap_remove(at);
            group.area = group.area.union(&other.area);
            group.times += other.times;
            group.best.extend(other.best);
        }
        group.best.sort_by_key(|sighting| (sighting.is_slow, sighting.frames, sighting.trial));
        group.best.truncate(KEPT_PER_GROUP);
        if self.all.len() < MOST_GROUPS { self.all.push(group) } else { self.has_overflowed = true }
    }
}
