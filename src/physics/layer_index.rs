//! Which layers lie where. A world has layers for each of its rooms, and a step must not pay for those that are far away.

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::Kinds;
use crate::geom::Aabb;

/// Up to this many, asking each layer is as quick as looking them up.
const MOST_LAYERS_UNINDEXED: usize = 8;
const LEAST_SQUARE_PX: f32 = 512.0;
/// A layer that covers more is taken to be everywhere.
const MOST_SQUARES_A_LAYER: f64 = 4096.0;

/// A layer's place in the terrain, and what it holds.
type Entry = (usize, Kinds);

/// Every list is in the order of the layers, since that is the order in which they are probed.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerIndex {
    /// The layers that hold anything. A map has many that are only art.
    pub filled: Vec<Entry>,
    /// For each square, the layers that a small area can touch if its least corner is there.
    squares: FxHashMap<IVec2, Vec<Entry>>,
    everywhere: Vec<Entry>,
    square_px: f32,
}

impl LayerIndex {
    /// Takes what each layer holds, and a box around it.
    pub(super) fn new(layers: &[(Kinds, Aabb)]) -> Self {
        let kinds = layers.iter().map(|(kinds, _)| *kinds).enumerate();
        let filled: Vec<Entry> = kinds.filter(|(_, kinds)| *kinds != Kinds::NONE).collect();
        if filled.len() <= MOST_LAYERS_UNINDEXED {
            return Self { filled, ..Self::default() };
        }
        let extents: Vec<Aabb> = filled.iter().map(|(at, _)| layers[*at].1).collect();
        let total_px: f32 = extents.iter().map(|extent| extent.size().max_element()).sum();
        let square_px = (total_px / extents.len() as f32).max(LEAST_SQUARE_PX);
        let mut index = Self { square_px, ..Self::default() };
        for (entry, extent) in filled.iter().zip(extents) {
            index.add(*entry, extent);
        }
        index.filled = filled;
        index
    }

    fn add(&mut self, entry: Entry, extent: Aabb) {
        let first = self.square_of(extent.min - self.widest_area_px());
        let last = self.square_of(extent.max);
        if (last.as_dvec2() - first.as_dvec2() + 1.0).element_product() > MOST_SQUARES_A_LAYER {
            self.everywhere.push(entry);
            for layers in self.squares.values_mut() {
                layers.push(entry);
            }
            return;
        }
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                self.squares.entry(IVec2::new(x, y)).or_insert_with(|| self.everywhere.clone()).push(entry);
            }
        }
    }

    fn widest_area_px(&self) -> f32 {
        self.square_px / 2.0
    }

    /// The mapping never decreases, so a point between two others is in a square between theirs.
    #[inline]
    fn square_of(&self, point: Vec2) -> IVec2 {
        (point / self.square_px).as_ivec2()
    }

    /// Every layer that touches `area`, and perhaps others.
    #[inline(always)]
    pub(super) fn near(&self, area: &Aabb) -> &[Entry] {
        if self.squares.is_empty() { &self.filled } else { self.looked_up(area) }
    }

    #[inline(never)]
    fn looked_up(&self, area: &Aabb) -> &[Entry] {
        if !area.size().abs().cmple(Vec2::splat(self.widest_area_px())).all() {
            return &self.filled;
        }
        self.squares.get(&self.square_of(area.min.min(area.max))).unwrap_or(&self.everywhere)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::physics::Kind;

    fn rooms(count: usize) -> Vec<(Kinds, Aabb)> {
        let room =
            |at: usize| Aabb::from_min_size(vec2(480.0 * at as f32 - 5000.0, -100.0), vec2(480.0, 208.0));
        (0..count).map(|at| (Kind::Solid.into(), room(at))).collect()
    }

    #[test]
    fn a_body_is_asked_about_as_few_layers_in_a_long_world_as_in_a_short_one() {
        let body = Aabb::from_min_size(vec2(1000.0, 0.0), vec2(12.0, 14.0));
        let asked = [20, 2000].map(|count| LayerIndex::new(&rooms(count)).near(&body).len());
        assert_eq!(asked, [3, 3]);
    }

    #[test]
    fn every_layer_that_touches_an_area_is_listed_and_in_order() {
        let mut layers = rooms(300);
        let backdrop = Aabb::new(Vec2::splat(-1e5), Vec2::splat(1e5));
        layers.insert(150, (Kind::Hazard.into(), backdrop));
        let index = LayerIndex::new(&layers);
        assert_eq!(index.everywhere.len(), 1);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let corner = vec2(random.i32(-8000..150_000) as f32, random.i32(-1500..500) as f32);
            let area = Aabb::from_min_size(corner, vec2(random.f32(), random.f32()) * 900.0);
            let touches = |at: &usize| layers[*at].1.touches(&area);
            let listed: Vec<usize> = index.near(&area).iter().map(|(at, _)| *at).filter(touches).collect();
            assert_eq!(listed, (0..layers.len()).filter(touches).collect::<Vec<_>>());
        }
    }
}
