//! One track of an animation: its keys, and its value between them.

use glam::DVec2;

use super::record::GodotRecord;
use crate::diagnostic::Result;

/// A key that the next follows this soon only puts a node in its place.
const SHORTEST_STRETCH_S: f64 = 0.002;

#[derive(Clone, Copy, PartialEq)]
enum Blend {
    Hold,
    Linear,
    Cubic,
}

#[derive(Clone, Copy)]
struct Keyframe {
    time_s: f64,
    /// A number is in both parts.
    value: DVec2,
    easing: f64,
}

pub(super) struct Keyframes {
    /// In order of time. There is at least one.
    keys: Vec<Keyframe>,
    blend: Blend,
    /// The length of an animation whose last key leads on to its first.
    wraps_at_s: Option<f64>,
}

impl Keyframes {
    /// `None` if it has no keys. `track` is the start of its properties' names.
    pub(super) fn of(animation: &GodotRecord, track: &str, loops_at_s: Option<f64>) -> Result<Option<Self>> {
        let Some(stored) = animation.get(&format!("{track}/keys")) else { return Ok(None) };
        let items = |name: &str| stored.entry(name).into_iter().flat_map(|list| list.items());
        let mut keys = Vec::new();
        for ((time, value), easing) in items("times").zip(items("values")).zip(items("transitions")) {
            let value = value.number().map(|number| [number; 2]).or_else(|_| value.numbers())?;
            keys.push(Keyframe {
                time_s: time.number()?.into(),
                value: value.map(f64::from).into(),
                easing: easing.number()?.into(),
            });
        }
        keys.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        if matches!(keys[..], [first, second, ..] if second.time_s - first.time_s < SHORTEST_STRETCH_S) {
            keys[0].value = keys[1].value;
        }
        let is_discrete = stored.entry("update").is_some_and(|update| update.number() == Ok(1.0));
        let blend = match animation.whole(&format!("{track}/interp"), 1)? {
            _ if is_discrete => Blend::Hold,
            0 => Blend::Hold,
            2 | 4 => Blend::Cubic,
            _ => Blend::Linear,
        };
        let wraps = animation.flag(&format!("{track}/loop_wrap"), true)?;
        Ok((!keys.is_empty()).then_some(Self {
            keys,
            blend,
            wraps_at_s: if wraps { loops_at_s } else { None },
        }))
    }

    pub(super) fn ever_changes(&self) -> bool {
        self.keys.iter().any(|key| key.value != self.keys[0].value)
    }

    pub(super) fn times_s(&self) -> impl Iterator<Item = f64> {
        self.keys.iter().map(|key| key.time_s)
    }

    /// Whether straight lines between its keys are all there is to it.
    pub(super) fn is_straight(&self) -> bool {
        self.blend != Blend::Cubic && self.keys.iter().all(|key| key.easing == 1.0)
    }

    pub(super) fn leaps(&self) -> bool {
        self.blend == Blend::Hold
    }

    pub(super) fn value_at(&self, time_s: f64) -> DVec2 {
        let passed = self.keys.partition_point(|key| key.time_s <= time_s) as isize;
        let from = self.key(passed - 1);
        let to = self.key(passed);
        let length_s = to.time_s - from.time_s;
        if length_s <= 0.0 || self.blend == Blend::Hold {
            return from.value;
        }
        let share = eased((time_s - from.time_s) / length_s, from.easing);
        if self.blend == Blend::Linear {
            return from.value.lerp(to.value, share);
        }
        through([self.key(passed - 2), from, to, self.key(passed + 1)], from.time_s + share * length_s)
    }

    /// Past either end, a key of the lap before or after, or else the nearest.
    fn key(&self, index: isize) -> Keyframe {
        let count = self.keys.len() as isize;
        let Some(length_s) = self.wraps_at_s else { return self.keys[index.clamp(0, count - 1) as usize] };
        let key = self.keys[index.rem_euclid(count) as usize];
        Keyframe { time_s: key.time_s + length_s * index.div_euclid(count) as f64, ..key }
    }
}

/// Above 1 it eases in, below 1 out, and below 0 both.
fn eased(share: f64, easing: f64) -> f64 {
    match easing {
        1.0 => share,
        0.0 => 0.0,
        1.0.. => libm::pow(share, easing),
        0.0.. => 1.0 - libm::pow(1.0 - share, 1.0 / easing),
        _ if share < 0.5 => libm::pow(2.0 * share, -easing) / 2.0,
        _ => 1.0 - libm::pow(2.0 - 2.0 * share, -easing) / 2.0,
    }
}

/// The Catmull-Rom spline through four keys, by Barry and Goldman's pyramid.
fn through([a, b, c, d]: [Keyframe; 4], time_s: f64) -> DVec2 {
    let between = |from: DVec2, from_s: f64, to: DVec2, to_s: f64| {
        if from_s == to_s { from } else { from.lerp(to, (time_s - from_s) / (to_s - from_s)) }
    };
    let [first, second, third] =
        [(a, b), (b, c), (c, d)].map(|(from, to)| between(from.value, from.time_s, to.value, to.time_s));
    let early = between(first, a.time_s, second, c.time_s);
    let late = between(second, b.time_s, third, d.time_s);
    between(early, b.time_s, late, c.time_s)
}
