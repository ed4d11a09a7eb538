//! A sketch as a recording holds it.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::names::{LayerName, ObjectName};
use super::{Brush, MOST_CELLS, Paint, Sketch};
use crate::geom::Aabb;
use crate::import::limits;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct WrittenSketch {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cells: Vec<WrittenCells>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<WrittenObject>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<WrittenShape>,
}

/// A stretch of one row.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCells {
    layer: LayerName,
    at: [i32; 2],
    width: u16,
    now: Paint,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenObject {
    object: ObjectName,
    bounds: Option<[f32; 4]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenShape {
    kind: Brush,
    bounds: [f32; 4],
}

fn edges_of(bounds: Aabb) -> [f32; 4] {
    [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]
}

fn between([left, top, right, bottom]: [f32; 4]) -> Aabb {
    Aabb::new(glam::vec2(left, top), glam::vec2(right, bottom))
}

impl Sketch {
    /// What is wrong with it, if it cannot be laid over a level.
    pub(super) fn fault(&self) -> Option<String> {
        let is_in_range = |number: f64| number.abs() <= limits::COORDINATE;
        let is_sound =
            |bounds: &Aabb| is_in_range(bounds.magnitude().into()) && bounds.min.cmple(bounds.max).all();
        let mut cells = self.cells.values().flat_map(|cells| cells.keys()).flatten();
        if self.cell_count() > MOST_CELLS {
            Some(format!("a sketch may change up to {MOST_CELLS} cells"))
        } else if !cells.all(|index| is_in_range(f64::from(*index) * 16.0))
            || !self.objects.values().flatten().all(is_sound)
            || !self.shapes.iter().all(|(_, bounds)| is_sound(bounds) && bounds.size().min_element() > 0.0)
        {
            Some("a cell or a shape of the sketch is out of range".to_owned())
        } else {
            None
        }
    }
}

impl Serialize for Sketch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut written = WrittenSketch::default();
        for (layer, cells) in &self.cells {
            for (&[row, column], paint) in cells {
                let goes_on = |last: &&mut WrittenCells| {
                    let end = [last.at[0] + i32::from(last.width), last.at[1]];
                    (&last.layer, &last.now, end) == (layer, paint, [column, row]) && last.width < u16::MAX
                };
                match written.cells.last_mut().filter(goes_on) {
                    Some(last) => last.width += 1,
                    None => {
                        let at = [column, row];
                        written.cells.push(WrittenCells {
                            layer: layer.clone(),
                            at,
                            width: 1,
                            now: paint.clone(),
                        });
                    }
                }
            }
        }
        for (object, bounds) in &self.objects {
            written.objects.push(WrittenObject { object: object.clone(), bounds: bounds.map(edges_of) });
        }
        for &(kind, bounds) in &self.shapes {
            written.shapes.push(WrittenShape { kind, bounds: edges_of(bounds) });
        }
        written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Sketch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = WrittenSketch::deserialize(deserializer)?;
        let mut sketch = Self::default();
        for WrittenCells { layer, at: [first, row], width, now } in written.cells {
            if width > 0 && sketch.cell_count() <= MOST_CELLS {
                let columns = first..first.saturating_add(width.into());
                sketch
                    .cells
                    .entry(layer)
                    .or_default()
                    .extend(columns.map(|column| ([row, column], now.clone())));
            }
        }
        sketch.objects =
            written.objects.into_iter().map(|edit| (edit.object, edit.bounds.map(between))).collect();
        sketch.shapes = written.shapes.into_iter().map(|shape| (shape.kind, between(shape.bounds))).collect();
        sketch.fault().map_or(Ok(sketch), |fault| Err(serde::de::Error::custom(fault)))
    }
}
