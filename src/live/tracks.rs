//! The player's variables, its areas and the scene through a whole run, so that a plot need unpack no frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FrameFacts, Variable};

/// A value, kept only at each frame where it changes.
#[derive(Clone)]
pub(crate) struct ValueTrack<T>(Vec<(u32, T)>);

#[derive(Clone, Default)]
pub(crate) struct Tracks {
    /// A pair is two, as `aim.x` and `aim.y`. Where a variable is gone or is no number, it is NaN.
    numbers: BTreeMap<String, ValueTrack<f32>>,
    /// The variables that are no numbers. Where one is gone, it is empty.
    words: BTreeMap<String, ValueTrack<Arc<str>>>,
    /// The last part of each one's path.
    pub areas: ValueTrack<Arc<str>>,
    pub scene: ValueTrack<Arc<str>>,
}

impl<T> Default for ValueTrack<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> ValueTrack<T> {
    /// The value at this frame, and the frame since which it has been so.
    pub(crate) fn at(&self, frame: usize) -> Option<(&T, usize)> {
        let (since, value) = self.0[..self.count_up_to(frame)].last()?;
        Some((value, *since as usize))
    }

    fn count_up_to(&self, frame: usize) -> usize {
        self.0.partition_point(|(since, _)| *since as usize <= frame)
    }

    fn set(&mut self, frame: usize, value: T) {
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((frame as u32, value));
        }
    }

    fn drop_frames_after(&mut self, frame: usize) {
        self.0.truncate(self.count_up_to(frame));
    }
}

impl Variable {
    /// Each with its track's name. There are none for what is no number.
    pub(crate) fn numbers(&self, name: &str) -> Vec<(String, f32)> {
        match self {
            Self::Number(number) => vec![(name.to_owned(), *number as f32)],
            Self::Pair(pair) => vec![(format!("{name}.x"), pair.x), (format!("{name}.y"), pair.y)],
            Self::Nothing | Self::Flag(_) | Self::Text(_) => Vec::new(),
        }
    }
}

impl Tracks {
    pub(crate) fn number(&self, name: &str, frame: usize) -> Option<f32> {
        let (number, _) = self.numbers.get(name)?.at(frame)?;
        Some(*number).filter(|number| number.is_finite())
    }

    pub(crate) fn words(&self, name: &str) -> Option<&ValueTrack<Arc<str>>> {
        self.words.get(name)
    }

    pub(super) fn add(&mut self, frame: usize, before: Option<&FrameFacts>, facts: &FrameFacts) {
        let names = facts.areas_touched().into_iter().filter_map(|area| area.rsplit('/').next());
        self.areas.set(frame, Vec::from_iter(names).join(", ").into());
        self.scene.set(frame, facts.scene.clone());
        let old: &[_] = before.map_or(&[], |before| &before.variables);
        let is_in =
            |list: &[(Arc<str>, Variable)], at: usize, own: &(Arc<str>, Variable)| list.get(at) == Some(own);
        for (_, (name, value)) in
            old.iter().enumerate().filter(|(at, own)| !is_in(&facts.variables, *at, own))
        {
            let is_of_one_kind =
                |new: &Variable| std::mem::discriminant(new) == std::mem::discriminant(value);
            if !facts.variable(name).is_some_and(is_of_one_kind) {
                self.end(frame, name, value);
            }
        }
        for (_, (name, value)) in facts.variables.iter().enumerate().filter(|(at, own)| !is_in(old, *at, own))
        {
            let numbers = value.numbers(name);
            if numbers.is_empty() {
                self.words.entry(name.to_string()).or_default().set(frame, value.to_string().into());
            }
            for (name, number) in numbers {
                self.numbers.entry(name).or_default().set(frame, number);
            }
        }
    }

    fn end(&mut self, frame: usize, name: &str, last_value: &Variable) {
        for (name, _) in last_value.numbers(name) {
            self.numbers.entry(name).or_default().set(frame, f32::NAN);
        }
        if let Some(track) = self.words.get_mut(name) {
            track.set(frame, Arc::default());
        }
    }

    pub(super) fn drop_frames_after(&mut self, frame: usize) {
        for track in self.numbers.values_mut() {
            track.drop_frames_after(frame);
        }
        for track in self.words.values_mut().chain([&mut self.areas, &mut self.scene]) {
            track.drop_frames_after(frame);
        }
    }
}
