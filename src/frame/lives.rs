//! A frame of a game that tells its facts: what the player did, and whether that ended a life.

use std::sync::Arc;

use glam::Vec2;

use super::SeenBody;
use super::intent::moved_as;
use crate::diagnostic::{quoted, short, short_pair};
use crate::live::{FrameFacts, GameEvent};
use crate::physics::{Happening, Input, Keys, Motion, World};

/// A death or a door takes its time, with a fade or a tune.
const LONGEST_DELAY_S: f32 = 3.0;
const AT_ONCE_S: f32 = 0.1;
/// A level may rebuild its player, and that is no death.
const SHORTEST_ABSENCE_S: f32 = 0.1;
/// In lengths of the body. No dash goes so far in a frame.
const LONGEST_STRIDE: f32 = 8.0;
/// A normal is of a wall or a ceiling where it is within about 45° of one.
const FACING: f32 = 0.7;

#[derive(Clone)]
pub(crate) struct LifeWatch {
    /// Where the game itself last began the player.
    spawn: Vec2,
    /// The scene that the world's terrain is of, if that is sure.
    level: Option<Arc<str>>,
    time_s: f32,
    last_area: Option<(String, f32)>,
    last_idle_s: f32,
    absent_s: f32,
    /// Its ending has been told, and the next life has not begun.
    is_between_lives: bool,
}

impl LifeWatch {
    pub(crate) fn new(spawn: Vec2, level: Option<&str>) -> Self {
        Self {
            spawn,
            level: level.map(Arc::from),
            time_s: 0.0,
            last_area: None,
            last_idle_s: f32::NEG_INFINITY,
            absent_s: 0.0,
            // A person begins at a menu, where no life has ended.
            is_between_lives: level.is_none(),
        }
    }

    /// Makes the world as the frame left it.
    pub(crate) fn take_up(&mut self, world: &mut World, input: Input, seen: SeenBody, mut facts: FrameFacts) {
        self.note(&facts, input.dt);
        let before = world.bodies[0];
        let mut body = moved_as(before, Some(seen), input.keys);
        let size = body.collider.size();
        let moved = facts.player_move();
        let is_fallen = self.level.as_ref() == Some(&facts.scene) && world.terrain.has_lost(&before.bounds());
        let is_back =
            [self.spawn, before.start].iter().any(|start| start.distance(body.position) < size.max_element());
        let is_put_elsewhere = match moved {
            Some(moved) => {
                let by_the_engine =
                    facts.slides.iter().map(|slide| slide.to - slide.from).reduce(|a, b| a + b);
                let own_move = moved - by_the_engine.unwrap_or(seen.velocity * input.dt);
                self.is_a_teleport(own_move / size, &facts, is_back || is_fallen, input.keys)
            }
            None => before.position.distance(body.position) > size.max_element(),
        };
        let put_back = (is_put_elsewhere && (is_back || is_fallen || moved.is_none()))
            .then(|| format!("the game put the player at {}", short_pair(body.position.round())));
        facts.ending = self.ending(&facts, put_back);
        if facts.events.contains(&GameEvent::NewPlayer) {
            self.spawn = body.position;
        }

        let faces = |way: Vec2| facts.contacts.iter().any(|contact| contact.normal.dot(way) > FACING + 0.02);
        for (has_happened, happening) in [
            (is_put_elsewhere, Happening::Teleported),
            (facts.ending.is_some(), Happening::Ended),
            (is_fallen && !is_put_elsewhere, Happening::FellOut),
            (faces(Vec2::X) || faces(Vec2::NEG_X), Happening::HitWall),
            (faces(Vec2::Y), Happening::HitCeiling),
        ] {
            if has_happened {
                body.happenings.insert(happening);
            }
        }
        let from = if is_put_elsewhere { body.position } else { body.position - moved.unwrap_or_default() };
        let asked = facts.slides.iter().map(|slide| slide.asked).reduce(|a, b| a + b);
        world.bodies_mut()[0] = body;
        world.motions.clear();
        world.motions.push(Motion {
            body: 0,
            from,
            size,
            intended: asked.unwrap_or(before.velocity * input.dt),
            to: body.position,
            fall_after_a_stop: 0.0,
            was_pushed: false,
            passes_one_ways: false,
        });
        world.rides.clear();
        world.facts = Some(Arc::new(facts));
    }

    fn note(&mut self, facts: &FrameFacts, dt: f32) {
        self.time_s += dt;
        if let Some(area) = facts.entered.last() {
            self.last_area = Some((area.clone(), self.time_s));
        }
        if facts.is_idle {
            self.last_idle_s = self.time_s;
        }
        self.absent_s = if facts.world.player().is_some() { 0.0 } else { self.absent_s + dt };
    }

    fn recent_area(&self) -> Option<(&str, f32)> {
        let (area, at_s) = self.last_area.as_ref()?;
        let ago_s = self.time_s - at_s;
        (ago_s <= LONGEST_DELAY_S).then_some((area, ago_s))
    }

    /// A script's own move of over the body's size is one if the game had a reason for it. Any other is for the judge.
    fn is_a_teleport(&self, in_lengths: Vec2, facts: &FrameFacts, is_due: bool, keys: Keys) -> bool {
        let lengths = in_lengths.abs().max_element();
        let was_just_idle = self.time_s - self.last_idle_s < SHORTEST_ABSENCE_S;
        let ahead = if in_lengths.x > 0.0 { Keys::RIGHT } else { Keys::LEFT };
        let is_a_dash = keys.holds(ahead) && in_lengths.y.abs() < 0.25;
        // A coin that was taken on the way is no reason for a dash.
        let is_an_areas_doing = match self.recent_area() {
            Some((_, ago_s)) if ago_s < AT_ONCE_S => true,
            Some(_) => !is_a_dash,
            None => !is_a_dash && !facts.areas.is_empty(),
        };
        lengths > LONGEST_STRIDE || (lengths > 1.0 && (is_due || was_just_idle || is_an_areas_doing))
    }

    fn ending(&mut self, facts: &FrameFacts, put_back: Option<String>) -> Option<String> {
        let is_final = |event: &&GameEvent| matches!(event, GameEvent::Level { .. } | GameEvent::Quit);
        let removal = (self.absent_s >= SHORTEST_ABSENCE_S).then(|| GameEvent::NoPlayer.in_words());
        let deed = facts.events.iter().find(is_final).map(GameEvent::in_words).or(removal).or(put_back);
        let is_told = std::mem::replace(&mut self.is_between_lives, deed.is_some());
        self.is_between_lives |= is_told && facts.is_idle;
        if is_told {
            return None;
        }
        let deed = deed?;
        let ending = match self.recent_area() {
            Some((area, ago_s)) if ago_s < AT_ONCE_S => format!("{deed} as {} fired", quoted(area)),
            Some((area, ago_s)) => {
                format!("{deed}, {} s after {} fired", short((ago_s * 10.0).round() / 10.0), quoted(area))
            }
            None => deed,
        };
        self.last_area = None;
        Some(ending)
    }
}
