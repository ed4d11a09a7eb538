//! Where a game's replay first parts from its recording, and in what.

use glam::Vec2;

use super::Run;
use crate::diagnostic::{quoted, short_pair};
use crate::live::{FrameFacts, Variable};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RunParting {
    pub frame: usize,
    /// As a clause.
    pub what: String,
    /// Where the player's own path first differs, if it ever does.
    pub of_the_path: Option<usize>,
}

/// With every digit, where three would show no difference.
fn now_and_then(now: Vec2, then: Vec2) -> [String; 2] {
    if short_pair(now) == short_pair(then) {
        [now, then].map(|pair| format!("({}, {})", pair.x, pair.y))
    } else {
        [now, then].map(short_pair)
    }
}

impl RunParting {
    /// `None` if the replay is the same in every bit, as far as the recording goes.
    pub(crate) fn of(recorded: &Run, replay: &Run) -> Option<Self> {
        let shared = 1..=recorded.last().min(replay.last());
        let is_shorter = replay.last() < recorded.last();
        let of_the_path = shared.clone().find(|frame| of_the_player(recorded, replay, *frame).is_some());
        let of_the_path = of_the_path.or(is_shorter.then_some(replay.last() + 1));
        let difference_in = |frame: usize| {
            let facts = recorded.facts(frame).zip(replay.facts(frame));
            let what = of_the_player(recorded, replay, frame)
                .or_else(|| facts.and_then(|(then, now)| of_the_facts(&then, &now)));
            Some((frame, what?))
        };
        let ending = is_shorter.then(|| (replay.last() + 1, "the game has ended".to_owned()));
        let (frame, what) = shared.into_iter().find_map(difference_in).or(ending)?;
        Some(Self { frame, what, of_the_path })
    }

    /// As a clause.
    pub(crate) fn in_words(&self) -> String {
        let of_the_path = match self.of_the_path {
            None => "; the player's own path is the same throughout".to_owned(),
            Some(frame) if frame > self.frame => format!("; the player's path parts at frame {frame}"),
            Some(_) => String::new(),
        };
        format!(
            "the replay parts from the recording at frame {}, where {}{of_the_path}",
            self.frame, self.what
        )
    }
}

fn of_the_player(recorded: &Run, replay: &Run, frame: usize) -> Option<String> {
    let [then, now] = [recorded, replay].map(|run| &run.bodies(frame)[0]);
    if now.position != then.position {
        let [now, then] = now_and_then(now.position, then.position);
        Some(format!("the player is at {now} and was at {then}"))
    } else if now.velocity != then.velocity {
        let [now, then] = now_and_then(now.velocity, then.velocity);
        Some(format!("the player's velocity is {now} and was {then}"))
    } else {
        None
    }
}

fn of_the_facts(then: &FrameFacts, now: &FrameFacts) -> Option<String> {
    if now.scene != then.scene {
        return Some(format!("the game is in {} and was in {}", quoted(&now.scene), quoted(&then.scene)));
    }
    if let Some(area) = now.entered.iter().find(|area| !then.entered.contains(area)) {
        return Some(format!("{} fires, and did not", quoted(area)));
    }
    if let Some(area) = then.entered.iter().find(|area| !now.entered.contains(area)) {
        return Some(format!("{} does not fire, and did", quoted(area)));
    }
    of_the_things(then, now).or_else(|| of_the_variables(then, now))
}

fn of_the_things(then: &FrameFacts, now: &FrameFacts) -> Option<String> {
    // The worlds were the same a frame ago, so only what has changed in either can differ.
    let changed = [then, now].into_iter().flat_map(|facts| {
        facts.world.unlike_in(&facts.world_before).chain(facts.world_before.unlike_in(&facts.world))
    });
    changed.into_iter().find_map(|thing| match (then.world.get(thing.id), now.world.get(thing.id)) {
        (None, None) => None,
        (Some(old), None) => Some(format!("{} is gone, and was not", quoted(&old.form.node))),
        (None, Some(new)) => Some(format!("{} is there, and was not", quoted(&new.form.node))),
        (Some(old), Some(new)) if !new.has_the_form_of(old) => {
            Some(format!("{} has other shapes or layers", quoted(&new.form.node)))
        }
        (Some(old), Some(new)) if new.origin() != old.origin() => {
            let [now, then] = now_and_then(new.origin(), old.origin());
            Some(format!("{} is at {now} and was at {then}", quoted(&new.form.node)))
        }
        (Some(old), Some(new)) => (new.world_from_thing != old.world_from_thing)
            .then(|| format!("{} is turned otherwise", quoted(&new.form.node))),
    })
}

fn of_the_variables(then: &FrameFacts, now: &FrameFacts) -> Option<String> {
    let exactly = |value: &Variable| match value {
        Variable::Number(number) => number.to_string(),
        _ => quoted(&value.to_string()),
    };
    // One that only one of them has has come or gone with an edit.
    then.variables.iter().find_map(|(name, old)| {
        let new = now.variable(name).filter(|new| *new != old)?;
        Some(format!("the player's {} is {} and was {}", quoted(name), exactly(new), exactly(old)))
    })
}
