//! What a game is given in a frame: a person's own events, as long as the run's keys agree with them.
//!
//! A key that has been edited is played from the run's keys alone, until both have let go of it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::controls::{Bindings, pressed};
use crate::physics::{Keys, RawInput};

#[derive(Clone, Default)]
pub(super) struct Hands {
    /// By control, the keys that the person held with it.
    recorded: BTreeMap<Box<str>, Keys>,
    /// Those of them that the game was given.
    given: BTreeMap<Box<str>, Keys>,
    edited: Keys,
    /// What the person has used on the keyboard, which is surer than any guess.
    used: Bindings,
}

/// As a `step` has it.
#[derive(Debug, Default, PartialEq, Serialize)]
pub(super) struct StepInput<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<&'a str>,
    /// Controls that an earlier event holds down.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub release: Vec<Box<str>>,
    pub keys: Vec<String>,
}

fn all_of(controls: &BTreeMap<Box<str>, Keys>) -> Keys {
    controls.values().fold(Keys::NONE, |all, keys| all | *keys)
}

fn note(controls: &mut BTreeMap<Box<str>, Keys>, raw: &RawInput) {
    if raw.keys == Keys::NONE {
        controls.remove(&raw.control);
    } else {
        controls.insert(raw.control.clone(), raw.keys);
    }
}

impl Hands {
    /// Takes up what a person has just done, and gives the keys that they then hold.
    pub(super) fn held_after(&mut self, input: &[RawInput]) -> Keys {
        for raw in input {
            note(&mut self.recorded, raw);
        }
        all_of(&self.recorded)
    }

    pub(super) fn next<'a>(
        &mut self,
        keys: Keys,
        input: &'a [RawInput],
        bindings: &Bindings,
    ) -> StepInput<'a> {
        let before = self.recorded.clone();
        let recorded = self.held_after(input);
        self.edited = self.edited | recorded.set(keys, false) | keys.set(recorded, false);

        let mut step = StepInput::default();
        for raw in input {
            let concerned = raw.keys | before.get(&raw.control).copied().unwrap_or_default();
            if !concerned.meets(self.edited) {
                note(&mut self.given, raw);
                step.events.push(&raw.event);
            }
            if raw.control.starts_with("key:") {
                self.used.extend(raw.keys.names().map(|name| (name.to_owned(), raw.control.to_string())));
            }
        }
        let let_go = self.given.extract_if(.., |_, own| !keys.holds(*own));
        step.release = let_go.map(|(control, _)| control).collect();
        let mut known = bindings.clone();
        known.extend(self.used.clone());
        step.keys = pressed(keys.set(all_of(&self.given), false), &known);
        self.edited = self.edited.set(self.edited.set(recorded | keys, false), false);
        step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The person held a pad's button in frames 1 and 2. Gives what the game gets for each of `jumps`.
    fn played(jumps: [bool; 5]) -> Vec<String> {
        let button = |event: &str, keys| vec![RawInput { event: event.into(), control: "pad".into(), keys }];
        let input = [vec![], button("press", Keys::JUMP), vec![], button("lift", Keys::NONE), vec![]];
        let bindings = Bindings::from([("jump".to_owned(), "key:Z".to_owned())]);
        let mut hands = Hands::default();
        let in_words = |(is_held, input): (bool, &Vec<RawInput>)| {
            let step = hands.next(Keys::NONE.set(Keys::JUMP, is_held), input, &bindings);
            let released = step.release.iter().map(|control| format!("release {control}"));
            step.events.concat() + &released.collect::<String>() + &step.keys.concat()
        };
        jumps.into_iter().zip(&input).map(in_words).collect()
    }

    #[test]
    fn a_persons_events_are_given_as_they_were_until_their_key_is_edited() {
        assert_eq!(played([false, true, true, false, false]), ["", "press", "", "lift", ""]);
        assert_eq!(played([false; 5]), [""; 5]);
        assert_eq!(played([false, true, false, false, false]), ["", "press", "release pad", "", ""]);
        assert_eq!(played([false, true, true, true, false]), ["", "press", "", "", "release pad"]);
        assert_eq!(played([true, true, false, false, false]), ["key:Z", "key:Z", "", "", ""]);
    }
}
