//! Each change to a sketch. It holds only what differs from the files, so a change that brings a thing back is dropped.

use glam::IVec2;

use super::names::{LayerName, ObjectName};
use super::objects::at_the_start;
use super::{Brush, Paint, Sketch, cell_of};
use crate::geom::{Aabb, CellRect};
use crate::level::Level;
use crate::map::Spot;
use crate::physics::Kinds;

/// An editor may round what is typed into it.
const SAME_PLACE_PX: f32 = 0.25;

fn is_the_same_place(a: Aabb, b: Aabb) -> bool {
    a.min.abs_diff_eq(b.min, SAME_PLACE_PX) && a.max.abs_diff_eq(b.max, SAME_PLACE_PX)
}

/// Each of these gives the level's sketch with one more change.
impl Level {
    /// With no brush, they are erased.
    pub(crate) fn with_cells_painted(
        &self,
        layer: usize,
        cells: impl IntoIterator<Item = IVec2>,
        brush: Option<Brush>,
    ) -> Sketch {
        let paint = brush.map_or(Paint::Nothing, Paint::Kind);
        self.with_cells(layer, cells.into_iter().map(|cell| (cell, paint.clone())))
    }

    /// Empty cells stay behind, as they do when an editor moves a selection.
    pub(crate) fn with_cells_moved(&self, layer: usize, area: CellRect, by: IVec2) -> Sketch {
        let held = area.cells().map(|cell| (cell, self.paint_at(layer, cell)));
        let held: Vec<(IVec2, Paint)> = held.filter(|(_, paint)| *paint != Paint::Nothing).collect();
        let left = held.iter().map(|(cell, _)| (*cell, Paint::Nothing));
        self.with_cells(layer, left.chain(held.iter().map(|(cell, paint)| (*cell + by, paint.clone()))))
    }

    /// An object, one of its shapes, or a shape that the sketch added. With no bounds, it is removed.
    pub(crate) fn with_object_placed(&self, spot: Spot, bounds: Option<Aabb>) -> Sketch {
        let mut sketch = Sketch::clone(&self.sketch);
        match (self.sketched_shape_at(spot), bounds) {
            (Some(index), Some(bounds)) => sketch.shapes[index].1 = bounds,
            (Some(index), None) => drop(sketch.shapes.remove(index)),
            (None, _) => self.place_in(&mut sketch, spot, bounds),
        }
        let Some(old) = self.file.map.bounds_of(spot) else { return sketch };
        let keeps_its_size = bounds.is_none_or(|new| new.size().abs_diff_eq(old.size(), 1e-3));
        if keeps_its_size {
            for other in self.rest_of_the_instance(spot) {
                let moved = bounds
                    .zip(self.file.map.bounds_of(other))
                    .map(|(new, own)| own.translated(new.min - old.min));
                self.place_in(&mut sketch, other, moved);
            }
        }
        sketch
    }

    fn rest_of_the_instance(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        let map = &self.file.map;
        let instance =
            if matches!(spot, Spot::Object { shape: None, .. }) { map.instance_at(spot) } else { None };
        let layers = map.layers.iter().enumerate().filter(move |_| instance.is_some());
        let all = layers.flat_map(|(layer, own)| {
            (0..own.objects().len()).map(move |index| Spot::Object { layer, index, shape: None })
        });
        all.filter(move |other| *other != spot && map.instance_at(*other) == instance)
    }

    fn place_in(&self, sketch: &mut Sketch, spot: Spot, bounds: Option<Aabb>) {
        let base = &self.unsketched().file.map;
        let Some(name) = ObjectName::of(base, spot) else { return };
        let by = bounds.zip(self.file.map.bounds_of(spot)).map(|(new, old)| new.min - old.min);
        sketch.objects.retain(|other, own| {
            if other.is_a_shape_of(&name) {
                *own = own.zip(by).map(|(own, by)| own.translated(by));
            }
            !other.is_a_shape_of(&name) || by.is_some()
        });
        let is_moved_with_its_object = sketch.objects.keys().any(|other| name.is_a_shape_of(other));
        let is_as_it_was = bounds.zip(base.bounds_of(spot)).is_some_and(|(new, old)| {
            new.min.abs_diff_eq(old.min, 1e-3) && new.max.abs_diff_eq(old.max, 1e-3)
        });
        if is_as_it_was && !is_moved_with_its_object {
            sketch.objects.remove(&name);
        } else {
            sketch.objects.insert(name, bounds.map(|bounds| at_the_start(base, spot, bounds)));
        }
    }

    /// In place of the sketched shape at `spot`, if that is given.
    pub(crate) fn with_a_shape(&self, spot: Option<Spot>, brush: Brush, bounds: Aabb) -> Sketch {
        let mut sketch = Sketch::clone(&self.sketch);
        match spot.and_then(|spot| self.sketched_shape_at(spot)) {
            Some(index) => sketch.shapes[index] = (brush, bounds),
            None => sketch.shapes.push((brush, bounds)),
        }
        sketch
    }

    fn with_cells(&self, layer: usize, changes: impl Iterator<Item = (IVec2, Paint)>) -> Sketch {
        let base = self.unsketched();
        let mut sketch = Sketch::clone(&self.sketch);
        let cells = sketch.cells.entry(LayerName::of(&base.file.map, layer)).or_default();
        for (cell, paint) in changes {
            let packed = base.tile_at(layer, cell);
            let is_as_it_was = base
                .painted(layer, cell, &paint)
                .is_none_or(|painted| painted == (packed, base.form_of(layer, packed)));
            if is_as_it_was {
                cells.remove(&[cell.y, cell.x]);
            } else {
                cells.insert([cell.y, cell.x], paint);
            }
        }
        sketch.cells.retain(|_, cells| !cells.is_empty());
        sketch
    }

    /// Whether the cell collides as it would under this paint. The user may have drawn it with other art.
    fn has_the_effect_of(&self, layer: usize, cell: IVec2, paint: &Paint) -> bool {
        let Some((painted, form)) = self.painted(layer, cell, paint) else { return true };
        let packed = self.tile_at(layer, cell);
        let own = self.form_of(layer, packed);
        match paint {
            Paint::Kind(brush) if brush.kind() != crate::physics::Kind::Slope => {
                self.kinds_of_cell(layer, cell) == brush.kind().into()
            }
            // On a layer of art, only the art tells.
            _ if self.rulings[layer].forms.is_empty() => painted == packed,
            _ => {
                own.whole == form.whole
                    && own
                        .pieces
                        .iter()
                        .map(|piece| piece.tile_form)
                        .eq(form.pieces.iter().map(|piece| piece.tile_form))
            }
        }
    }
}

impl Sketch {
    /// Without what the level's files now have, or have no place for.
    pub(crate) fn less_what_is_in(&self, level: &Level) -> Self {
        let mut rest = self.clone();
        let level = level.unsketched();
        let map = &level.file.map;
        rest.cells.retain(|name, cells| {
            let Some(layer) = name.index_in(map) else { return false };
            cells.retain(|place, paint| !level.has_the_effect_of(layer, cell_of(*place), paint));
            !cells.is_empty()
        });
        rest.objects.retain(|name, bounds| {
            let in_the_file =
                name.spot_in(map).and_then(|spot| Some(at_the_start(map, spot, map.bounds_of(spot)?)));
            in_the_file.is_some_and(|old| bounds.is_none_or(|new| !is_the_same_place(old, new)))
        });
        rest.shapes.retain(|(brush, bounds)| {
            let mut is_there = false;
            for layer in &level.terrain.layers {
                layer.drawn_pieces_near(bounds, Kinds::ANY, |_, piece| {
                    let is_of_its_kind = piece.kinds.has(brush.kind())
                        || (brush.ramp_in(*bounds).is_some() && piece.kinds.meets(Kinds::WALLS));
                    is_there |= is_of_its_kind && is_the_same_place(piece.shape.bounds(), *bounds);
                });
            }
            !is_there
        });
        rest
    }
}
