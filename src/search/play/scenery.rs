//! What stands still in a world, and where its lifts go.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::geom::{Aabb, Shape};
use crate::live::{LiveWorld, Thing, ThingRole};
use crate::physics::{Kind, Kinds, LevelState, Surroundings};
use crate::search::arena::Arena;

/// In lengths of the body, from the spawn. No budget gets a player farther.
const FARTHEST: f32 = 2000.0;
const MOST_STOPS: usize = 32;

/// By thing, places where moving ground was seen, each a little way from the others.
#[derive(Clone, Default, PartialEq)]
pub(super) struct LiftTracks(pub BTreeMap<u32, Vec<Aabb>>);

#[derive(Default, PartialEq)]
pub(super) struct Scenery {
    pub bounds: Aabb,
    pub walls: Vec<Shape>,
    pub one_ways: Vec<Shape>,
    /// Only where the source tells no areas.
    pub hazards: Vec<Shape>,
    pub lifts: LiftTracks,
}

pub(super) fn is_ground_in(world: &LiveWorld, thing: &Thing) -> bool {
    thing.form.role == ThingRole::Ground && world.stops_the_player(thing) && !thing.form.shapes.is_empty()
}

impl LiftTracks {
    pub(super) fn note(&mut self, id: u32, bounds: Aabb, apart_px: f32) {
        let stops = self.0.entry(id).or_default();
        let is_new = stops.iter().all(|stop| stop.center().distance(bounds.center()) >= apart_px);
        if is_new && stops.len() < MOST_STOPS {
            stops.push(bounds);
        }
    }
}

impl Scenery {
    pub(super) fn of_a_world(world: &LiveWorld, lifts: LiftTracks, arena: &Arena) -> Self {
        let mut scenery = Self { bounds: arena.player().bounds(), ..Self::default() };
        let ground = world.things().filter(|thing| is_ground_in(world, thing));
        for thing in ground.filter(|thing| !lifts.0.contains_key(&thing.id)) {
            for own in &thing.form.shapes {
                let shape = thing.placed(own);
                if !own.is_endless {
                    scenery.bounds = scenery.bounds.union(&shape.bounds());
                }
                if own.one_way.is_some() { scenery.one_ways.push(shape) } else { scenery.walls.push(shape) }
            }
        }
        scenery.bounds = scenery.bounds.union(&arena.level().file.map.bounds());
        Self { lifts, ..scenery }.within_reach(arena)
    }

    pub(super) fn of_the_level(arena: &Arena) -> Self {
        let around = Surroundings { state: &LevelState::WITH_NOTHING_MOVING, ..arena.world.surroundings() };
        let bounds = arena.level().file.map.bounds().union(&arena.player().bounds());
        let mut scenery = Self { bounds, ..Self::default() }.within_reach(arena);
        around.for_each_near(&scenery.bounds.clone(), Kinds::COLLIDERS, |obstacle, shape| {
            if obstacle.kinds.meets(Kinds::WALLS) {
                scenery.walls.push(shape.clone());
            } else if obstacle.kinds.has(Kind::Hazard) {
                scenery.hazards.push(shape.clone());
            } else if obstacle.kinds.has(Kind::OneWay) || around.is_ladder_top(&obstacle.bounds) {
                scenery.one_ways.push(shape.clone());
            }
        });
        scenery
    }

    fn within_reach(mut self, arena: &Arena) -> Self {
        let body = arena.player().bounds();
        let limits = body.grown(FARTHEST * body.size().max_element());
        let bounds = self.bounds.grown(2.0 * body.size().max_element());
        self.bounds = Aabb::new(Vec2::max(bounds.min, limits.min), Vec2::min(bounds.max, limits.max));
        self
    }
}
