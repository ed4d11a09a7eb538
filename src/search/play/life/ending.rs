//! How a life ends, and what is to blame.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;

use super::{LONGEST_DELAY_S, LONGEST_FIRST_HALT_S, LONGEST_HALT_S, PlayedLife};
use crate::diagnostic::Result;
use crate::judge::LOST_S;
use crate::live::{GameEvent, ThingRole};
use crate::physics::{Happening, Input, Keys};
use crate::search::play::log::{LandmarkTouch, LifeEnding, LifeLog};

impl PlayedLife<'_> {
    /// Returns whether there is one.
    pub(super) fn note_an_ending(&mut self) -> bool {
        let body = *self.body();
        let is_put_back = body.happened(Happening::Teleported) && {
            let is_near = |at: Vec2| at.distance(body.position) < 1.0;
            self.facts().is_none()
                && (is_near(body.start) || is_near(self.arena.source.spawn(self.arena.settings())))
        };
        let longest_halt_s = if self.has_been_run { LONGEST_HALT_S } else { LONGEST_FIRST_HALT_S };
        let is_held =
            self.halted_s > longest_halt_s && self.unheeded.holds(Keys::LEFT | Keys::RIGHT | Keys::JUMP);
        if body.happened(Happening::Teleported) && !self.log.has_fallen_out {
            self.blame_a_touch();
        }
        if body.happened(Happening::FellOut) {
            self.log.has_fallen_out = true;
            self.log.ending = Some(LifeEnding::Fell);
        } else if is_held && self.has_been_run && !self.is_held_on_purpose() {
            self.log.ending = Some(LifeEnding::Stuck(self.log.last_frame_alive + 1));
        } else if self.arena.is_fatal_to(&body) || is_put_back || is_held {
            self.log.ending = Some(LifeEnding::Over);
            self.note_a_scene();
        }
        self.log.ending.is_some()
    }

    /// Whether an area, an enemy or a pause may be why the player does not move.
    fn is_held_on_purpose(&self) -> bool {
        let Some(facts) = self.facts() else { return false };
        let since = self.log.last_frame_alive.saturating_sub(self.frames_in(LONGEST_DELAY_S));
        let around = self.body().bounds().grown(2.0 * self.bearings.spacing_px);
        let mut near = facts.world.things_near(around);
        let has_met_something =
            self.log.touches.last().is_some_and(|touch| touch.frame >= since && !touch.has_vanished);
        self.log.is_paused
            || has_met_something
            || !facts.areas.is_empty()
            || facts.world.player().is_none()
            || near.any(|thing| thing.form.role == ThingRole::Actor)
    }

    fn note_a_scene(&mut self) {
        let Some(facts) = self.facts() else { return };
        let is_loaded = facts.events.iter().any(|event| matches!(event, GameEvent::Level { .. }));
        let has_a_player = facts.events.contains(&GameEvent::NewPlayer);
        if is_loaded
            && !self.arena.level().is_the_scene_of(facts)
            && !matches!(self.log.ending, Some(LifeEnding::Scene { .. }))
        {
            let name = facts.scene.to_string();
            self.log.ending = Some(LifeEnding::Scene { name, frame: self.log.frames, has_a_player });
        } else if let Some(LifeEnding::Scene { has_a_player: known, .. }) = &mut self.log.ending {
            *known |= has_a_player;
        }
    }

    /// The first that is known to kill, since a dead body may touch more. Failing that, the last that is still there.
    fn blame_a_touch(&mut self) -> Option<LandmarkTouch> {
        let since = self.log.last_frame_alive.saturating_sub(self.frames_in(LONGEST_DELAY_S));
        let is_final = matches!(self.log.ending, Some(LifeEnding::Scene { .. })) && !self.log.has_fallen_out;
        let is_an_area = |touch: &&mut LandmarkTouch| self.bearings.landmarks[touch.landmark].thing.is_some();
        let recent = self.log.touches.iter_mut().filter(|touch| touch.frame >= since).filter(is_an_area);
        let culprit = recent.filter(|touch| is_final || !touch.has_vanished).max_by_key(|touch| {
            let is_deadly = self.dangers[touch.landmark] > 0.5;
            (is_deadly.then_some(Reverse(touch.frame)), !touch.has_vanished, touch.frame)
        });
        let culprit = culprit?;
        culprit.is_blamed = true;
        Some(*culprit)
    }

    /// Whether the game may yet load a scene, or give one a player.
    pub(super) fn wants_to_see_the_end(&self) -> bool {
        let Some(facts) = self.facts() else { return false };
        match &self.log.ending {
            Some(LifeEnding::Scene { has_a_player, frame, .. }) => {
                !has_a_player && self.log.frames < frame + self.frames_in(0.5)
            }
            Some(LifeEnding::Over) => facts.world.player().is_none(),
            Some(LifeEnding::Fell) => true,
            _ => false,
        }
    }

    pub(super) fn step_past_the_end(&mut self, input: Input) -> Result<()> {
        if self.wants_to_see_the_end() && self.step(input)? {
            let is_caught =
                self.body().happened(Happening::Ended) || !self.body().happened(Happening::FellOut);
            if self.log.ending == Some(LifeEnding::Fell) && is_caught {
                self.log.ending = Some(LifeEnding::Over);
            }
            self.note_a_scene();
        }
        Ok(())
    }

    /// Sees what the game makes of the ending, and gives all that the life came to.
    pub(in crate::search::play) fn finish(mut self, watches_a_fall: bool) -> Result<LifeLog> {
        let since = self.log.last_frame_alive.saturating_sub(self.frames_in(1.0));
        let has_met_something =
            self.log.touches.last().is_some_and(|touch| touch.frame >= since && !touch.has_vanished);
        let longest_s = match self.log.ending {
            Some(LifeEnding::Fell) if watches_a_fall => LOST_S + 0.1,
            Some(LifeEnding::Fell) if !has_met_something => 0.0,
            _ => LONGEST_DELAY_S,
        };
        self.instance.skim(true);
        let input = Input { dt: self.dt(), keys: Keys::NONE };
        let batch = self.frames_in(0.25);
        for frame in 0..(longest_s / input.dt).ceil() as usize {
            if !self.wants_to_see_the_end() || self.is_called_off.load(Relaxed) {
                break;
            } else if frame % batch == 0 {
                self.instance.foresee(&[(batch, input)]);
            }
            self.step_past_the_end(input)?;
        }
        match self.log.ending {
            Some(LifeEnding::Fell) if watches_a_fall && self.facts().is_some() => {
                self.log.ending = Some(LifeEnding::Lost)
            }
            Some(LifeEnding::Over | LifeEnding::Scene { .. })
                if has_met_something || !self.log.has_fallen_out =>
            {
                self.log.fatal_touch = self.blame_a_touch()
            }
            _ => {}
        }
        Ok(self.log)
    }
}
