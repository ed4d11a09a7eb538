//! Which of a game's keys run and jump, found by trying them. Their names and places only say which to try first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use serde::Deserialize;

use crate::diagnostic::Result;
use crate::frame::SeenBody;
use crate::physics::Keys;

/// For each of our six keys that the game has, what is pressed for it: `key:Space` or `action:jump`.
pub(super) type Bindings = BTreeMap<String, String>;

/// A game may hold its player still for a title card or a countdown.
const WAITS_S: [f32; 3] = [0.0, 3.0, 10.0];
const LONGEST_FALL_S: f32 = 2.0;
const LEAST_MOVE_PX: f32 = 1.5;
const MOST_TRIED: usize = 32;
const FRAMES_OF_A_REST: usize = 8;

/// For each key: the words that its action may have, and the keys that it is usually on, the likeliest first.
const USUAL: [(&str, &[&str], &[&str]); 6] = [
    ("right", &["right"], &["Right", "D"]),
    ("left", &["left"], &["Left", "A", "Q"]),
    ("jump", &["jump"], &["Space", "Z", "X", "C", "Up", "W", "K", "J"]),
    ("dash", &["dash", "roll", "dodge"], &["Shift"]),
    ("up", &["up", "climb"], &["Up", "W"]),
    ("down", &["down", "crouch", "drop", "duck"], &["Down", "S"]),
];

/// A key with the actions that it is bound to, or an action that has no key.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Control {
    name: String,
    #[serde(default)]
    actions: Vec<String>,
}

/// Stretches of a length in seconds, with the controls that are held.
pub(super) type ControlPlan<'a> = &'a [(f32, &'a [&'a str])];

pub(super) struct ControlTrials<'a> {
    pub controls: &'a [Control],
    /// By the user.
    pub chosen: &'a Bindings,
    /// From a reset at the spawn. A run that fails gives the frames before that.
    pub play: &'a mut dyn FnMut(ControlPlan<'_>) -> Result<Vec<SeenBody>>,
}

#[derive(Default)]
pub(super) struct FoundControls {
    pub bindings: Bindings,
    /// No key lifted the player, so the likeliest was taken.
    pub is_jump_a_guess: bool,
    /// How long the game takes to heed them.
    pub wait_s: f32,
}

/// What is pressed for a key before anything has been tried, as in a menu.
pub(super) fn usual_bindings() -> Bindings {
    USUAL.iter().map(|(key, _, places)| ((*key).to_owned(), format!("key:{}", places[0]))).collect()
}

/// By the names of the actions and the usual places alone.
pub(super) fn likeliest_bindings(controls: &[Control]) -> Bindings {
    let likeliest = |key: &str| {
        let control = controls.iter().max_by_key(|control| control.likelihood(key))?;
        (control.likelihood(key) > 0).then(|| (key.to_owned(), control.name.clone()))
    };
    USUAL.iter().filter_map(|(key, ..)| likeliest(key)).collect()
}

/// Which of our six a control stands for while it holds these actions. It only names the lanes of a person's play.
pub(super) fn keys_meant_by(control: &str, actions: &[String]) -> Keys {
    let is_own = |action: &&String| !action.starts_with("ui_");
    let is_named = |words: &[&str]| {
        let last_word =
            |action: &String| action.rsplit(['_', ' ', '-']).next().unwrap_or_default().to_lowercase();
        let has_a_word = |action: &String| {
            words.iter().any(|word| last_word(action) == *word || action.to_lowercase().starts_with(word))
        };
        actions.iter().filter(is_own).any(has_a_word)
    };
    let has_no_own = !actions.iter().any(|action| is_own(&action));
    let is_built_in = |key: &str| actions.iter().any(|action| action.strip_prefix("ui_") == Some(key));
    let is_the_jump = |key: &str| {
        key == "jump" && (control == "key:Space" || (control.starts_with("pad") && is_built_in("accept")))
    };
    let is_a_usual_direction = |key: &str, places: &[&str]| {
        let is_there = places.iter().take(2).any(|place| control.strip_prefix("key:") == Some(place));
        actions.is_empty() && is_there && !["jump", "dash"].contains(&key)
    };
    let meant = USUAL.iter().filter(|(key, words, places)| {
        is_named(words)
            || is_a_usual_direction(key, places)
            || (has_no_own && (is_built_in(key) || is_the_jump(key)))
    });
    let named = meant.filter_map(|(key, ..)| Keys::NAMED.iter().find(|(name, _)| name == key));
    named.fold(Keys::NONE, |keys, (_, key)| keys | *key)
}

/// Those that hold an action which no bound one, and no earlier one, does. A key with no action is its own.
pub(super) fn others_among(controls: &[Control], bindings: &Bindings) -> Vec<String> {
    let (bound, unbound): (Vec<&Control>, Vec<&Control>) =
        controls.iter().partition(|control| bindings.values().any(|name| *name == control.name));
    let mut known: BTreeSet<&String> = bound.iter().flat_map(|control| &control.actions).collect();
    let mut others = Vec::new();
    for control in unbound {
        let is_for_menus = |action: &&String| {
            action.strip_prefix("ui_").is_some_and(|rest| USUAL.iter().any(|(key, ..)| *key == rest))
        };
        let mut actions = control.actions.iter().filter(|action| !is_for_menus(action));
        if control.actions.is_empty() || actions.any(|action| !known.contains(action)) {
            known.extend(&control.actions);
            others.push(control.name.clone());
        }
    }
    others
}

pub(super) fn pressed(keys: Keys, bindings: &Bindings) -> Vec<String> {
    let mut controls: Vec<String> = keys.names().filter_map(|name| bindings.get(name).cloned()).collect();
    controls.extend(keys.others());
    controls.sort();
    controls.dedup();
    controls
}

impl Control {
    /// 0 where nothing speaks for it.
    fn likelihood(&self, key: &str) -> usize {
        let Some((_, words, places)) = USUAL.iter().find(|(own, ..)| *own == key) else { return 0 };
        let has_a_word = |action: &&String| words.iter().any(|word| action.to_lowercase().contains(word));
        let is_own = |action: &&String| !action.starts_with("ui_");
        let is_named = self.actions.iter().filter(is_own).any(|action| has_a_word(&action));
        let place = places.iter().position(|place| self.name.strip_prefix("key:") == Some(place));
        let by_place = place.map_or(0, |place| 10 - place);
        let is_the_games = self.actions.is_empty() || self.actions.iter().any(|action| is_own(&action));
        40 * usize::from(is_named) + by_place + 20 * usize::from(by_place > 0 && is_the_games)
    }
}

impl ControlTrials<'_> {
    /// There are none if nothing moves the player.
    pub(super) fn find(&mut self) -> Result<FoundControls> {
        for wait_s in WAITS_S {
            let idle = (self.play)(&[(wait_s + LONGEST_FALL_S, &[])])?;
            let frame_s = (wait_s + LONGEST_FALL_S) / idle.len().max(1) as f32;
            let landing = landing_in(idle.get((wait_s / frame_s) as usize..).unwrap_or_default());
            let lead_s = wait_s + landing.map_or(0.0, |frames| frames as f32 * frame_s) + 0.1;
            let mut found = self.that_move(lead_s)?;
            if !found.is_empty() {
                found.extend(self.chosen.clone());
                let has_a_jump = found.contains_key("jump");
                self.add_the_rest(&mut found, lead_s)?;
                return Ok(FoundControls {
                    is_jump_a_guess: !has_a_jump && found.contains_key("jump"),
                    bindings: found,
                    wait_s: wait_s.max(frames_held_in_the_air(&idle) as f32 * frame_s),
                });
            }
        }
        Ok(FoundControls::default())
    }

    fn candidates(&self, key: &str, taken: &Bindings) -> Vec<String> {
        if let Some(chosen) = self.chosen.get(key) {
            return vec![chosen.clone()];
        }
        let is_free =
            |control: &&Control| taken.values().chain(self.chosen.values()).all(|name| *name != control.name);
        let mut free: Vec<&Control> = self.controls.iter().filter(is_free).collect();
        let runs_on_letters = taken.get("right").is_some_and(|right| right == "key:D");
        free.sort_by_key(|control| {
            let is_beside_them = matches!((key, control.name.as_str()), ("up", "key:W") | ("down", "key:S"));
            // Enough to put the letter before the arrow, and not before an action's name.
            Reverse(control.likelihood(key) + 2 * usize::from(runs_on_letters && is_beside_them))
        });
        free.into_iter().take(MOST_TRIED).map(|control| control.name.clone()).collect()
    }

    /// The first control that, held after `lead` and with `along`, changes the path as `is_wanted` says.
    fn first_that(
        &mut self,
        candidates: Vec<String>,
        lead: ControlPlan<'_>,
        along: &[&str],
        is_wanted: impl Fn(&[Vec2]) -> bool,
    ) -> Result<Option<String>> {
        let mut path_with = |held: &[&str]| (self.play)(&[lead, &[(0.4, held), (0.2, along)]].concat());
        let without = path_with(along)?;
        for control in candidates {
            let with = path_with(&[along, &[&control]].concat())?;
            let offsets: Vec<Vec2> =
                with.iter().zip(&without).map(|(a, b)| feet_of(a) - feet_of(b)).collect();
            if is_wanted(&offsets) {
                return Ok(Some(control));
            }
        }
        Ok(None)
    }

    fn that_move(&mut self, lead_s: f32) -> Result<Bindings> {
        let mut found = Bindings::new();
        // A wall may be in the way of either, until the other has led away from it.
        for (key, other, sign) in [("right", "left", 1.0), ("left", "right", -1.0), ("right", "left", 1.0)] {
            let away: Vec<&str> = found.get(other).map(String::as_str).into_iter().collect();
            if found.contains_key(key) || (key == "right" && away.is_empty() && !found.is_empty()) {
                continue;
            }
            // A game may not turn until it has stopped.
            let away_s = if away.is_empty() { 0.0 } else { 0.1 };
            let lead = [(lead_s, &[][..]), (away_s, &away), (away_s / 2.0, &[])];
            let runs = |offsets: &[Vec2]| {
                let gains = offsets.array_windows().filter(|[a, b]| (b.x - a.x) * sign > 0.0).count();
                gains >= 3 && offsets.iter().any(|offset| offset.x * sign > LEAST_MOVE_PX)
            };
            let control = self.first_that(self.candidates(key, &found), &lead, &[], runs)?;
            found.extend(control.map(|control| (key.to_owned(), control)));
        }
        let rises = |offsets: &[Vec2]| offsets.iter().any(|offset| offset.y < -2.0 * LEAST_MOVE_PX);
        let jump = self.first_that(self.candidates("jump", &found), &[(lead_s, &[])], &[], rises)?;
        found.extend(jump.map(|control| ("jump".to_owned(), control)));
        Ok(found)
    }

    /// These do something only in some places, or once they are earned, so a name or a usual key must do.
    fn add_the_rest(&mut self, found: &mut Bindings, lead_s: f32) -> Result<()> {
        for key in ["jump", "up", "down", "dash"] {
            let likeliest = self.candidates(key, found).into_iter().next();
            let is_likely =
                |name: &String| self.controls.iter().any(|own| own.name == *name && own.likelihood(key) > 0);
            if let Some(control) = likeliest.filter(is_likely) {
                found.entry(key.to_owned()).or_insert(control);
            }
        }
        if let Some(right) = found.get("right").cloned()
            && !found.contains_key("dash")
        {
            let darts = |offsets: &[Vec2]| {
                offsets.iter().any(|offset| offset.x > 8.0 * LEAST_MOVE_PX && offset.y.abs() < LEAST_MOVE_PX)
            };
            let lead = [(lead_s, &[][..]), (0.05, &[right.as_str()][..])];
            let dash = self.first_that(self.candidates("dash", found), &lead, &[&right], darts)?;
            found.extend(dash.map(|control| ("dash".to_owned(), control)));
        }
        Ok(())
    }
}

/// A body that bounces lands when it has come to rest. One on a lift never does, and lands when it first touches it.
fn landing_in(idle: &[SeenBody]) -> Option<usize> {
    let is_a_rest = |frames: &[SeenBody]| {
        let is_level = |frame: &SeenBody| (frame.corner.y - frames[0].corner.y).abs() < LEAST_MOVE_PX;
        frames[0].is_grounded && frames.iter().all(is_level)
    };
    let rest = idle.windows(FRAMES_OF_A_REST).position(is_a_rest);
    rest.or_else(|| idle.iter().position(|frame| frame.is_grounded))
}

/// As during a countdown, after which it lands.
fn frames_held_in_the_air(idle: &[SeenBody]) -> usize {
    let is_free = |frame: &SeenBody| frame.is_grounded || frame.corner != idle[0].corner;
    idle.iter().position(is_free).filter(|frames| *frames > 3).map_or(0, |frames| frames + 1)
}

/// They stay where they are as it crouches.
fn feet_of(frame: &SeenBody) -> Vec2 {
    frame.corner + frame.size.unwrap_or_default() * Vec2::new(0.5, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn up_and_down_are_taken_to_be_beside_the_keys_that_run() {
        let control = |key: &str| Control { name: format!("key:{key}"), actions: Vec::new() };
        let controls = ["Up", "Down", "W", "S", "Space"].map(control);
        for (right, up, down) in [("key:Right", "key:Up", "key:Down"), ("key:D", "key:W", "key:S")] {
            let mut found = Bindings::from([("right".to_owned(), right.to_owned())]);
            let mut play = |_: ControlPlan<'_>| Ok(Vec::new());
            let mut trials = ControlTrials { controls: &controls, chosen: &Bindings::new(), play: &mut play };
            trials.add_the_rest(&mut found, 0.0).expect("nothing fails");
            assert_eq!([&found["up"], &found["down"]], [up, down]);
        }
    }
}
