//! What stops the player, where only the game's own code decides that: it is dropped on a thing, and walked into it.

use super::habits::{Solidity, Sorts};
use std::collections::BTreeMap;

use glam::Vec2;

use super::connection::Connection;
use super::pool::{Answers, Game};
use super::requests::Placing;
use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::live::{FrameFacts, LiveWorld, Thing, ThingRole};
use crate::physics::Keys;

const MOST_FAMILIES: usize = 40;
const SAMPLES_TRIED: usize = 3;
const TRIAL_S: f32 = 0.4;
const FRAMES_AT_REST: usize = 6;
const FRAMES_OF_A_PUSH: usize = 5;
/// Whole pixels and an engine's margin both fit within this.
const SLACK_PX: f32 = 1.6;

/// What came of moving the game's player against something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Push {
    Stopped,
    WentIn,
    Inconclusive,
}

struct Sorter<'a> {
    game: &'a Game,
    process: Option<Connection>,
    /// All that the first runs met, where it was first seen.
    world: LiveWorld,
    families: BTreeMap<u32, String>,
}

impl Game {
    pub(crate) fn sort_what_is_in_doubt(&self) -> Result<Sorts> {
        let mut sorter =
            Sorter { game: self, process: None, world: LiveWorld::default(), families: BTreeMap::new() };
        sorter.look_around()?;
        let mut members: BTreeMap<String, Vec<Thing>> = BTreeMap::new();
        for (id, family) in &sorter.families {
            members.entry(family.clone()).or_default().extend(sorter.world.get(*id).cloned());
        }
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by_key(|(_, things)| std::cmp::Reverse(things.len()));
        let mut sorts = Sorts::new();
        for (family, mut things) in members.into_iter().take(MOST_FAMILIES) {
            // The trials know a thing only by its bounds.
            things.retain(
                |thing| matches!(&thing.form.shapes[..], [only] if thing.placed(only).as_rect().is_some()),
            );
            things.sort_by_key(|thing| thing.bounds.center().distance(self.spawn) as i64);
            sorts.extend(sorter.solidity_of(&things)?.map(|solidity| (family, solidity)));
        }
        self.give_back(sorter.process);
        Ok(sorts)
    }
}

impl Sorter<'_> {
    fn look_around(&mut self) -> Result<()> {
        let wait_s = 1.0 + self.game.habits.wait_frames as f32 / self.game.greeting.rate;
        let mut facts = FrameFacts::default();
        let told = self.game.run_from(&mut self.process, Placing::Spawn, &[(wait_s, Keys::NONE)])?;
        let start = self.game.first_facts.iter().flat_map(|first| first.world.things());
        for thing in start {
            self.world.put(thing.clone());
        }
        self.families.clone_from(&self.game.first_families);
        for detail in told.details {
            self.families.extend(detail.families());
            facts = detail.after(&facts);
            let new: Vec<Thing> =
                facts.world.things().filter(|own| self.world.get(own.id).is_none()).cloned().collect();
            for thing in new {
                self.world.put(thing);
            }
        }
        Ok(())
    }

    /// Whether anything else that may be ground is there.
    fn is_crowded(&self, area: Aabb, is_left_out: impl Fn(&Thing) -> bool) -> bool {
        let may_stop =
            |thing: &&Thing| thing.form.role != ThingRole::Area || self.families.contains_key(&thing.id);
        let mut others = self.world.things_near(area).filter(may_stop).filter(|thing| !is_left_out(thing));
        others.any(|thing| thing.shapes_near(area).any(|(_, shape)| shape.overlaps(&area)))
    }

    fn solidity_of(&mut self, things: &[Thing]) -> Result<Option<Solidity>> {
        let bears = self.first_verdict(things, Self::bears)?;
        let bars = self.first_verdict(things, Self::bars)?;
        Ok(match (bears, bars) {
            (Push::Stopped, Push::WentIn) => Some(Solidity::OneWay),
            (Push::WentIn, _) | (Push::Inconclusive, Push::WentIn) => Some(Solidity::Area),
            (Push::Stopped, _) | (Push::Inconclusive, Push::Stopped) => Some(Solidity::Solid),
            (Push::Inconclusive, Push::Inconclusive) => None,
        })
    }

    fn first_verdict(
        &mut self,
        things: &[Thing],
        trial: fn(&mut Self, &Thing, &mut usize) -> Result<Push>,
    ) -> Result<Push> {
        let mut runs = 0;
        for thing in things {
            let verdict = trial(self, thing, &mut runs)?;
            if verdict != Push::Inconclusive || runs >= SAMPLES_TRIED {
                return Ok(verdict);
            }
        }
        Ok(Push::Inconclusive)
    }

    /// The body in each frame, from the top left corner of the thing as that then was. It ends where either is gone.
    fn play(&mut self, corner: Vec2, keys: Keys, thing: &Thing) -> Result<Vec<Aabb>> {
        let size = self.game.greeting.size;
        let Answers { frames, details, .. } =
            self.game.run_from(&mut self.process, Placing::At(corner), &[(TRIAL_S, keys)])?;
        let mut facts = FrameFacts::default();
        facts.world.put(thing.clone());
        let mut bodies = Vec::new();
        let mut idle_frames = 0;
        for (frame, detail) in frames.iter().zip(details) {
            facts = detail.after(&facts);
            // A body at rest may go a frame without a test.
            idle_frames = if facts.is_idle { idle_frames + 1 } else { 0 };
            let is_played = idle_frames <= FRAMES_AT_REST && facts.events.is_empty();
            if !is_played {
                break;
            }
            let Some(now) = facts.world.get(thing.id) else { break };
            bodies.push(Aabb::from_min_size(frame.corner - now.bounds.min, frame.size.unwrap_or(size)));
        }
        Ok(bodies)
    }

    fn bears(&mut self, thing: &Thing, runs: &mut usize) -> Result<Push> {
        let size = self.game.greeting.size;
        let corner =
            Vec2::new(thing.bounds.center().x - size.x / 2.0, thing.bounds.min.y - size.y - 2.0).round();
        let fall = Aabb::from_min_size(corner, size + Vec2::Y * 2.0 * SLACK_PX).shrunk(0.1);
        let is_alike = |other: &Thing| {
            self.families.get(&other.id) == self.families.get(&thing.id)
                && other.bounds.min.y >= thing.bounds.min.y
        };
        if self.is_crowded(fall, is_alike) {
            return Ok(Push::Inconclusive);
        }
        *runs += 1;
        let bodies = self.play(corner, Keys::NONE, thing)?;
        // The game may keep its player's place somewhere that its adapter cannot change.
        if bodies.first().is_some_and(|first| (first.min + thing.bounds.min).distance(corner) > size.y) {
            return Ok(Push::Inconclusive);
        }
        let is_whole = bodies.len() as f32 >= TRIAL_S * self.game.greeting.rate;
        let rests =
            is_whole && bodies.iter().rev().take(FRAMES_AT_REST).all(|body| body.max.y.abs() <= SLACK_PX);
        let is_over_it = |body: &&Aabb| body.max.x > 0.0 && body.min.x < thing.bounds.size().x;
        let has_sunk =
            bodies.iter().take_while(is_over_it).filter(|body| body.max.y > 2.0 * SLACK_PX).count() >= 2;
        Ok(match (rests, has_sunk) {
            (true, _) => Push::Stopped,
            (false, true) => Push::WentIn,
            (false, false) => Push::Inconclusive,
        })
    }

    fn bars(&mut self, thing: &Thing, runs: &mut usize) -> Result<Push> {
        let size = self.game.greeting.size;
        let feet_y = thing.bounds.min.y + thing.bounds.size().y.min(size.y) * 0.75;
        let sides = [(thing.bounds.min.x - size.x, Keys::RIGHT), (thing.bounds.max.x, Keys::LEFT)];
        let starts = sides.map(|(x, keys)| (Vec2::new(x, feet_y - size.y), keys));
        let has_room = |(corner, _): &(Vec2, Keys)| {
            !self.is_crowded(Aabb::from_min_size(*corner, size).shrunk(0.1), |_| false)
        };
        let Some((corner, keys)) = starts.into_iter().find(has_room) else { return Ok(Push::Inconclusive) };
        *runs += 1;
        let bodies = self.play(corner, keys, thing)?;
        // A game's own arithmetic may let a body a pixel or two into a wall.
        let margin = (thing.bounds.size() / 3.0).min(Vec2::new(2.0, 1.0) * SLACK_PX);
        let core = Aabb::new(margin, thing.bounds.size() - margin);
        let is_beside = |body: &&Aabb| body.max.y > core.min.y && body.min.y < core.max.y;
        let beside = bodies.iter().take_while(is_beside);
        let frames_inside = beside.clone().filter(|body| body.touches(&core)).count();
        // An enemy may walk off, or end the life, and that is no wall.
        let face = Aabb::new(Vec2::ZERO, thing.bounds.size()).grown(2.0 * SLACK_PX);
        let is_whole = bodies.len() as f32 >= TRIAL_S * self.game.greeting.rate;
        let has_tried = is_whole && beside.filter(|body| body.touches(&face)).count() >= FRAMES_OF_A_PUSH;
        Ok(match frames_inside {
            2.. => Push::WentIn,
            _ if has_tried => Push::Stopped,
            _ => Push::Inconclusive,
        })
    }
}
