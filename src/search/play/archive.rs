//! The shortest way that is known to each place, in each state of the world.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;

use crate::sim::Script;

/// The first frames of a life. The ways along one life share its script.
#[derive(Clone, Default)]
pub(super) struct KeptWay {
    pub script: Arc<Script>,
    pub frames: usize,
}

/// The state of the world, whether the body is in the air, and the cell.
pub(super) type PlaceKey = (usize, bool, [i32; 2]);

pub(super) struct KeptPlace {
    pub way: KeptWay,
    pub feet: Vec2,
    times_chosen: u32,
    /// How often a life has ended just after it.
    strikes: u32,
}

pub(super) struct WayArchive {
    cell_px: f32,
    places: BTreeMap<PlaceKey, KeptPlace>,
}

impl KeptWay {
    pub(super) fn to_script(&self) -> Script {
        self.script.inputs().take(self.frames).collect()
    }
}

impl WayArchive {
    const MOST_STRIKES: u32 = 2;

    pub(super) fn new(cell_px: f32) -> Self {
        Self { cell_px, places: BTreeMap::new() }
    }

    fn cell_of(&self, feet: Vec2, is_grounded: bool) -> [i32; 2] {
        (feet / (self.cell_px * if is_grounded { 1.0 } else { 2.0 })).floor().as_ivec2().to_array()
    }

    pub(super) fn offer(&mut self, state: usize, feet: Vec2, is_grounded: bool, way: KeptWay) {
        let key = (state, !is_grounded, self.cell_of(feet, is_grounded));
        let known = self.places.get(&key);
        if known.is_none_or(|known| way.frames < known.way.frames || known.strikes >= Self::MOST_STRIKES) {
            let times_chosen = known.map_or(0, |known| known.times_chosen);
            self.places.insert(key, KeptPlace { way, feet, times_chosen, strikes: 0 });
        }
    }

    pub(super) fn strike(&mut self, key: PlaceKey, frames: usize) {
        if let Some(place) = self.places.get_mut(&key).filter(|place| place.way.frames == frames) {
            place.strikes += 1;
        }
    }

    pub(super) fn on_the_ground(&self, state: usize) -> impl Iterator<Item = (PlaceKey, &KeptPlace)> {
        let places = self.places.range((state, false, [i32::MIN; 2])..(state, true, [i32::MIN; 2]));
        places.filter(|(_, place)| place.strikes < Self::MOST_STRIKES).map(|(key, place)| (*key, place))
    }

    /// The less often a place has been chosen, the likelier it is. `favour` multiplies that.
    pub(super) fn least_explored(
        &self,
        random: &mut Rng,
        favour: impl Fn(&PlaceKey, &KeptPlace) -> f32,
    ) -> Option<PlaceKey> {
        let weight = |(key, place): (&PlaceKey, &KeptPlace)| {
            favour(key, place) / (1.0 + (place.times_chosen + 4 * place.strikes) as f32).powi(2)
        };
        let mut left = random.f32() * self.places.iter().map(weight).sum::<f32>();
        let chosen = self.places.iter().find(|entry| {
            left -= weight(*entry);
            left <= 0.0
        });
        chosen.or(self.places.last_key_value()).map(|(key, _)| *key)
    }

    pub(super) fn choose(&mut self, key: PlaceKey) -> KeptWay {
        self.places.get_mut(&key).map_or_else(KeptWay::default, |place| {
            place.times_chosen += 1;
            place.way.clone()
        })
    }
}
