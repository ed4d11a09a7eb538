//! Presses that did nothing, and why. A change of settings can take a jump out of a run with no other sign.

use std::ops::RangeInclusive;

use super::Run;
use crate::diagnostic::{counted, short};
use crate::physics::settings::KeysAct;
use crate::physics::{Body, Happening, Keys};

/// How far to look for the ground on either side of a press in the air.
const NEAR_S: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IdlePress {
    pub key: Keys,
    pub frames: RangeInclusive<usize>,
    /// As a clause.
    pub reason: String,
}

impl IdlePress {
    pub(crate) fn in_words(&self) -> String {
        format!("The {} key did nothing: {}", self.key.names().collect::<String>(), self.reason)
    }
}

impl Run {
    /// The stretches in which this key is held, as far as they lie within `frames`.
    pub(crate) fn presses(&self, key: Keys, frames: RangeInclusive<usize>) -> Vec<RangeInclusive<usize>> {
        let mut presses: Vec<RangeInclusive<usize>> = Vec::new();
        for frame in frames.filter(|frame| *frame > 0 && self.input(*frame).keys.holds(key)) {
            match presses.last_mut().filter(|last| last.end() + 1 == frame) {
                Some(last) => *last = *last.start()..=frame,
                None => presses.push(frame..=frame),
            }
        }
        presses
    }

    /// In order. Only our own engines tell why, so there are none for a game or a log.
    pub(crate) fn idle_presses(&self) -> Vec<IdlePress> {
        if self.source().engine(self.surroundings(0).settings).is_none() {
            return Vec::new();
        }
        let mut idle = Vec::new();
        for (_, key) in Keys::NAMED {
            for frames in self.presses(key, 1..=self.last()) {
                let reason = Press { run: self, key, frames: frames.clone() }.why_idle();
                idle.extend(reason.map(|reason| IdlePress { key, frames, reason }));
            }
        }
        idle.sort_by_key(|press| *press.frames.start());
        idle
    }
}

struct Press<'a> {
    run: &'a Run,
    key: Keys,
    frames: RangeInclusive<usize>,
}

impl Press<'_> {
    fn player(&self, frame: usize) -> &Body {
        &self.run.bodies(frame)[0]
    }

    /// `None` if it did something, or may yet.
    fn why_idle(&self) -> Option<String> {
        let (first, last) = self.frames.clone().into_inner();
        let settings = self.run.surroundings(first).settings;
        let lag = usize::from(settings.keys_act == KeysAct::NextFrame);
        let buffered =
            if self.key == Keys::JUMP { (settings.jump_buffer * settings.rate).ceil() as usize } else { 0 };
        let end = last.max(first.saturating_add(buffered)).saturating_add(lag);
        if end > self.run.last() {
            return None;
        }
        let bodies = || (first..=end).map(|frame| self.player(frame));
        let any = |happening: Happening| bodies().any(|body| body.happened(happening));
        let drops = bodies().any(|body| body.dropping_from.is_some());
        let reason = match self.key {
            _ if bodies().all(|body| body.happened(Happening::Skipped)) => {
                "its frame was longer than the delta-time cap, and was skipped".to_owned()
            }
            Keys::JUMP if any(Happening::Jumped) || drops => return None,
            Keys::JUMP => self.why_no_jump(),
            Keys::DASH if any(Happening::Dashed) => return None,
            Keys::DASH if settings.dash_speed <= 0.0 => "the dash has no speed".to_owned(),
            Keys::DASH => "the dash was not ready".to_owned(),
            Keys::UP | Keys::DOWN
                if drops || any(Happening::Teleported) || bodies().any(Body::is_climbing) =>
            {
                return None;
            }
            Keys::UP | Keys::DOWN => "there was no ladder to climb".to_owned(),
            _ if any(Happening::WallSlide) || any(Happening::WallJump) => return None,
            _ if bodies().any(|body| body.position.x != self.player(first - 1).position.x) => return None,
            _ if self.run.input(first).keys.holds(Keys::LEFT | Keys::RIGHT) => {
                "left and right were both held".to_owned()
            }
            _ if any(Happening::HitWall) => "a wall was in the way".to_owned(),
            _ => return None,
        };
        Some(reason)
    }

    fn why_no_jump(&self) -> String {
        let first = *self.frames.start();
        let settings = self.run.surroundings(first).settings;
        if self.player(first - 1).is_grounded() {
            return "the body was on the ground, and did not jump".to_owned();
        }
        let near = (NEAR_S * settings.rate) as usize;
        let landing =
            (first..=(first + near).min(self.run.last())).find(|frame| self.player(*frame).is_grounded());
        let leaving = (first.saturating_sub(near)..first).rfind(|frame| self.player(*frame).is_grounded());
        let walking_off = leaving
            .filter(|left| !(left + 1..first).any(|frame| self.player(frame).happened(Happening::Jumped)));
        let early = landing.map(|frame| frame + 1 - first);
        let late = walking_off.map(|frame| first - 1 - frame);
        match (early, late) {
            (_, Some(late)) if early.is_none_or(|early| late <= early) => format!(
                "it came {} after the body had left the ground, and coyote time is {} s",
                counted(late, "frame"),
                short(settings.coyote_time)
            ),
            (Some(early), _) => format!(
                "it came {} before the body could jump, and the jump buffer is {} s",
                counted(early, "frame"),
                short(settings.jump_buffer)
            ),
            _ => "the body was in the air, with no jump left".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{drawn, take, timeline};

    fn idle(settings: &str, inputs: &str) -> Vec<(usize, String)> {
        let level = drawn(&["#.......", "####...."]);
        let run = timeline(&level, &take(&level, settings, Some([16.0, 2.0]), inputs));
        run.idle_presses().into_iter().map(|press| (*press.frames.start(), press.reason)).collect()
    }

    #[test]
    fn a_jump_that_less_gravity_takes_out_of_a_run_is_named_with_how_early_it_came() {
        let twice = "1; 1 jump; 50; 1 jump; 20";
        assert_eq!(idle("", twice), []);
        let [(frame, reason)] = &idle("gravity=900", twice)[..] else { panic!("one is idle") };
        assert_eq!(
            (*frame, reason.as_str()),
            (53, "it came 2 frames before the body could jump, and the jump buffer is 0 s")
        );
        assert_eq!(idle("gravity=900", "1; 1 jump; 52; 1 jump; 20"), [], "two frames later it works");
        assert_eq!(idle("gravity=900 jump_buffer=0.1", twice), []);
    }

    #[test]
    fn each_key_has_its_reason() {
        let reasons = idle("", "1; 2 left; 1 up; 1 dash; 33 right; 1 jump; 2");
        let expected = [
            "a wall was in the way",
            "there was no ladder",
            "the dash has no speed",
            "after the body had left the ground",
        ];
        assert_eq!(reasons.len(), expected.len(), "{reasons:?}");
        assert!(reasons.iter().zip(expected).all(|((_, reason), part)| reason.contains(part)), "{reasons:?}");
    }
}
