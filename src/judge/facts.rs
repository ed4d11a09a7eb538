//! Judging a game that tells its world and its contacts. Only real shapes overlap, and only a contact is a wall.

use glam::Vec2;

use super::Glitch;
use crate::geom::{Aabb, convex};
use crate::live::{FrameFacts, LiveWorld, PlayerMove, Thing, ThingRole};
use crate::physics::{Axis, Body, GlitchKind, Happening, Keys, Motion};

/// Engines rest a body a fraction of a pixel inside what it touches. This is for a body of 32 px or less.
const RESTING_DEPTH_PX: f32 = 1.0;
/// A body that the engine itself moves sinks in on impact by this share of its size, and is then eased out.
const IMPACT_SHARE: f32 = 0.5;
/// No level means a step so low to stop anyone.
const HIGHEST_LIP_PX: f32 = 2.0;
/// A game may lift the body onto a step in the frame after it met it.
const FRAMES_OF_A_STOP: u8 = 3;
const FRAMES_OF_A_HOP: u8 = 3;
/// How far ground that is walked down may drop for each pixel.
const DOWNHILL: std::ops::RangeInclusive<f32> = 0.09..=1.05;
const JITTER_TURNS: u8 = 6;

/// What the game's facts show of a glitch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Witness {
    pub thing: Option<u32>,
    pub at: Vec2,
    /// The depth, the height of a lip, or the gap to the floor.
    pub size_px: f32,
}

/// The move that left the player inside a wall, or took it through one, or keeps shoving it.
pub(super) fn move_behind<'a>(glitch: &Glitch, facts: &'a FrameFacts) -> Option<&'a PlayerMove> {
    let player = facts.world.player()?;
    let outlines = outlines_of(player);
    let depth_at = |origin: Vec2| {
        deepest(&facts.world, &outlines, origin - player.origin(), Vec2::ZERO)
            .map_or(0.0, |wall| wall.size_px)
    };
    let leads_inside = |told: &&PlayerMove| {
        told.position
            .is_some_and(|[from, to]| depth_at(from) <= RESTING_DEPTH_PX && depth_at(to) > RESTING_DEPTH_PX)
    };
    let untested = facts.moves.iter().filter(|told| !told.is_tested() && told.position.is_some());
    let longest = untested.max_by(|a, b| a.displacement().length().total_cmp(&b.displacement().length()));
    let whole_px = facts.player_move()?.length();
    match glitch.kind {
        GlitchKind::Embed => facts.moves.iter().rfind(leads_inside),
        GlitchKind::Tunnel | GlitchKind::Jitter => {
            longest.filter(|told| told.displacement().length() >= whole_px / 2.0)
        }
        _ => None,
    }
}

#[derive(Clone, Default)]
pub(super) struct FactMemory {
    /// A body that is put inside something is pushed out, and that is no glitch.
    has_been_clear: bool,
    was_grounded: bool,
    frames_stopped: u8,
    /// Since it left a slope that it was running down.
    frames_hopping: u8,
    keys: Keys,
    last_move: Vec2,
    turns: u8,
}

struct SeenStep<'a> {
    facts: &'a FrameFacts,
    motion: &'a Motion,
    body: &'a Body,
    /// The player's shapes, where the frame left them.
    outlines: Vec<Vec<Vec2>>,
    moved: Vec2,
    /// What lengths that are chosen for a small body are multiplied by.
    scale: f32,
}

impl FactMemory {
    pub(super) fn glitches_in(
        &mut self,
        facts: &FrameFacts,
        motion: &Motion,
        body: &Body,
        keys: Keys,
    ) -> Vec<Glitch> {
        let glitch = |(kind, axis, witness)| Glitch {
            kind,
            motion: *motion,
            axis,
            obstacle: None,
            witness: Some(witness),
            is_a_platforms_doing: false,
        };
        let mut found = Vec::new();
        if !facts.errors.is_empty() {
            let witness = Witness { thing: None, at: body.bounds().center(), size_px: 0.0 };
            found.push((GlitchKind::ScriptError, None, witness));
        }
        let is_played = !facts.is_idle && facts.ending.is_none();
        let player = if is_played { facts.world.player() } else { None };
        let step = player.zip(facts.player_move()).map(|(player, moved)| {
            let scale = (motion.size.max_element() / 32.0).max(1.0);
            SeenStep { facts, motion, body, outlines: outlines_of(player), moved, scale }
        });
        match step {
            Some(step) if body.happened(Happening::Teleported) => {
                // A marker is often a little too low, but no game means to put its player half inside a wall.
                let is_deep = |wall: &Witness| wall.size_px > motion.size.max_element() / 2.0;
                let embed = if self.has_been_clear { step.embed().filter(is_deep) } else { None };
                found.extend(embed.map(|wall| (GlitchKind::Embed, None, wall)));
                *self = Self { has_been_clear: embed.is_some(), ..Self::default() };
            }
            Some(step) => found.extend(self.faults_of(&step, keys)),
            None => *self = Self::default(),
        }
        found.into_iter().map(glitch).collect()
    }

    fn faults_of(&mut self, step: &SeenStep<'_>, keys: Keys) -> Vec<(GlitchKind, Option<Axis>, Witness)> {
        let embed = step.embed();
        let was_clear = self.has_been_clear || step.began_clear();
        self.has_been_clear = was_clear || embed.is_none();

        let lip = step.lip();
        self.frames_stopped = if lip.is_some() { self.frames_stopped.saturating_add(1) } else { 0 };
        let has_lost_its_speed = self.last_move.x.abs() > 0.5 * step.scale && step.body.velocity.x == 0.0;
        let is_felt = |lip: &Witness| {
            self.frames_stopped >= FRAMES_OF_A_STOP || (lip.size_px == 0.0 && has_lost_its_speed)
        };

        let gap = if keys.holds(Keys::JUMP) { None } else { step.gap_above_a_slope() };
        let is_hopping = gap.is_some() && (self.was_grounded || self.frames_hopping > 0);
        self.frames_hopping = if is_hopping { self.frames_hopping.saturating_add(1) } else { 0 };

        let turn =
            if keys == self.keys && !keys.holds(Keys::JUMP) { step.turn_from(self.last_move) } else { None };
        self.turns = if turn.is_some() { self.turns.saturating_add(1) } else { 0 };

        let faults = [
            (GlitchKind::Embed, None, if was_clear { embed } else { None }),
            (GlitchKind::Tunnel, None, if was_clear && embed.is_none() { step.tunnel() } else { None }),
            (GlitchKind::Snag, Some(Axis::X), lip.filter(is_felt)),
            (GlitchKind::Snag, Some(Axis::Y), step.seam_in_a_wall()),
            (
                GlitchKind::LostFloor,
                Some(Axis::Y),
                if self.frames_hopping >= FRAMES_OF_A_HOP { gap } else { None },
            ),
            (
                GlitchKind::Jitter,
                turn.map(|turn| turn.0),
                if self.turns >= JITTER_TURNS { turn.map(|turn| turn.1) } else { None },
            ),
        ];
        self.was_grounded = step.body.is_grounded();
        self.keys = keys;
        self.last_move = step.moved;
        faults.into_iter().filter_map(|(kind, axis, witness)| Some((kind, axis, witness?))).collect()
    }
}

/// A round body can hang on the corner of a ledge, a little below its top. That is no step up from a floor.
fn has_a_floor(body: Aabb, mut ground: impl Iterator<Item = Vec<Vec2>>, within_px: f32) -> bool {
    let is_under_the_soles = |(top, _): (f32, f32)| (-0.2..=within_px).contains(&(top - body.max.y));
    let across = [body.min.x + 0.01, body.center().x, body.max.x - 0.01];
    ground.any(|outline| across.iter().filter_map(|x| convex::top_at(&outline, *x)).any(is_under_the_soles))
}

fn outlines_of(player: &Thing) -> Vec<Vec<Vec2>> {
    let solid = player.form.shapes.iter().filter(|shape| !shape.is_a_leg);
    solid.map(|shape| player.placed(shape).outline()).collect()
}

/// The ground that stops the player from every side. Enemies and crates shove, and are shoved.
fn walls_near(world: &LiveWorld, area: Aabb) -> impl Iterator<Item = (&Thing, Vec<Vec2>)> {
    ground_near(world, area)
        .filter(|(_, _, is_one_way)| !is_one_way)
        .map(|(thing, outline, _)| (thing, outline))
}

fn ground_near(world: &LiveWorld, area: Aabb) -> impl Iterator<Item = (&Thing, Vec<Vec2>, bool)> {
    let is_ground = |thing: &&Thing| thing.form.role == ThingRole::Ground && world.stops_the_player(thing);
    world.things_near(area).filter(is_ground).flat_map(move |thing| {
        thing.shapes_near(area).map(move |(shape, placed)| (thing, placed.outline(), shape.one_way.is_some()))
    })
}

/// The wall that these outlines go deepest into, when they are moved by `offset` and swept along `by`.
fn deepest(world: &LiveWorld, outlines: &[Vec<Vec2>], offset: Vec2, by: Vec2) -> Option<Witness> {
    let mut deepest: Option<Witness> = None;
    for outline in outlines {
        let outline: Vec<Vec2> = outline.iter().map(|point| *point + offset).collect();
        let bounds = Aabb::around(outline.iter().copied())?;
        for (thing, wall) in walls_near(world, bounds.union(&bounds.translated(by))) {
            let size_px = convex::depth_along(&outline, by, &wall);
            if size_px > deepest.map_or(0.0, |known| known.size_px) {
                let wall = Aabb::around(wall)?;
                let at = (bounds.center() + by / 2.0).clamp(wall.min, wall.max);
                deepest = Some(Witness { thing: Some(thing.id), at, size_px });
            }
        }
    }
    deepest
}

impl SeenStep<'_> {
    fn resting_depth_px(&self) -> f32 {
        let is_rigid = self.facts.world.player().is_some_and(Thing::is_rigid);
        if is_rigid { IMPACT_SHARE * self.motion.size.min_element() } else { RESTING_DEPTH_PX * self.scale }
    }

    /// The engine hears of a platform's move after it has moved the player, and pushes that out in the next frame.
    fn travel_of(&self, id: u32, at: Vec2) -> f32 {
        let Some((before, after)) = self.facts.world_before.get(id).zip(self.facts.world.get(id)) else {
            return f32::INFINITY;
        };
        if before.form != after.form {
            return f32::INFINITY;
        }
        let local = after.world_from_thing.inverse().transform_point2(at);
        before.world_from_thing.transform_point2(local).distance(at)
    }

    fn embed(&self) -> Option<Witness> {
        let witness = deepest(&self.facts.world, &self.outlines, Vec2::ZERO, Vec2::ZERO)?;
        let has_grown = self.facts.world_before.player()?.form != self.facts.world.player()?.form;
        let allowed_px = self.resting_depth_px() + 2.0 * self.travel_of(witness.thing?, witness.at);
        (witness.size_px > allowed_px && !has_grown).then_some(witness)
    }

    fn began_clear(&self) -> bool {
        let depth = deepest(&self.facts.world_before, &self.outlines, -self.moved, Vec2::ZERO);
        depth.is_none_or(|witness| witness.size_px <= self.resting_depth_px())
    }

    /// The straight way and both L-shaped ones must each be barred, and the engine must not have slid the body round.
    fn tunnel(&self) -> Option<Witness> {
        if self.moved.abs().cmplt(self.motion.size).all() || !self.began_clear() {
            return None;
        }
        let by_the_engine: Vec2 = self.facts.slides.iter().map(|slide| slide.to - slide.from).sum();
        if !self.facts.contacts.is_empty() && by_the_engine.distance(self.moved) < self.resting_depth_px() {
            return None;
        }
        let barred = |from: Vec2, by: Vec2| {
            let witness = deepest(&self.facts.world, &self.outlines, from - self.moved, by)?;
            let is_still = self.travel_of(witness.thing?, witness.at) == 0.0;
            (is_still && witness.size_px > self.motion.size.min_element() / 2.0).then_some(witness)
        };
        let by_way_of = |first: Vec2| barred(Vec2::ZERO, first).or_else(|| barred(first, self.moved - first));
        by_way_of(self.moved * Vec2::X)?;
        by_way_of(self.moved * Vec2::Y)?;
        barred(Vec2::ZERO, self.moved)
    }

    /// A contact that has stopped a run dead, with what a slight lift would have cleared. A seam has no height.
    fn lip(&self) -> Option<Witness> {
        let asked = self.motion.intended.x;
        let direction = asked.signum();
        let is_stopped = asked.abs() > 0.01 && self.moved.x * direction < asked.abs() / 4.0;
        if !is_stopped || !self.body.is_grounded() {
            return None;
        }
        let world = &self.facts.world;
        let mut walls = self.facts.contacts.iter().filter(|contact| contact.normal.x * direction < -0.7);
        let is_ground = |id: Option<u32>| {
            id.and_then(|id| world.get(id)).is_some_and(|thing| thing.form.role == ThingRole::Ground)
        };
        let wall = walls.clone().next()?;
        if !walls.all(|wall| is_ground(wall.thing)) {
            return None;
        }
        let soles_y = self.body.bounds().max.y;
        let highest_px = HIGHEST_LIP_PX * self.scale;
        let ahead = Vec2::X * direction * 2.0 * highest_px;
        let clears = |lift_px: f32| {
            deepest(world, &self.outlines, Vec2::NEG_Y * lift_px, ahead).is_none_or(|wall| wall.size_px < 0.1)
        };
        // A one-way side stops a body too, and is in nobody's way to the test above.
        if soles_y - wall.at.y > highest_px + 0.2 || !clears(highest_px + 0.1) {
            return None;
        }
        let reach = self.body.bounds().union(&self.body.bounds().translated(ahead));
        let ground = ground_near(world, reach.grown(highest_px)).map(|(_, outline, _)| outline);
        if !has_a_floor(self.body.bounds(), ground, highest_px) {
            return None;
        }
        let tops = ground_near(world, reach.grown(0.2))
            .filter_map(|(_, outline, _)| convex::top_at(&outline, wall.at.x + direction * 0.25));
        let height_px = tops
            .map(|(top, _)| soles_y - top)
            .filter(|height| *height <= highest_px + 0.2)
            .fold(0.0, f32::max);
        // The body rests a little above the floor, and lips are drawn in coarser steps than that.
        Some(Witness { thing: wall.thing, at: wall.at, size_px: ((height_px + 0.05) * 4.0).round() / 4.0 })
    }

    /// A contact that has stopped a jump or a fall, beside a wall that goes straight on.
    fn seam_in_a_wall(&self) -> Option<Witness> {
        let asked = Vec2::Y * self.motion.intended.y;
        let is_stopped = asked.y.abs() > self.scale && self.body.velocity.y == 0.0;
        if !is_stopped {
            return None;
        }
        let mut contacts = self.facts.contacts.iter();
        // A round body that glances off a corner has a slanted contact.
        let seam = contacts.find(|contact| contact.normal.y * asked.y.signum() < -0.95)?;
        let world = &self.facts.world;
        let way = self.body.bounds().union(&self.body.bounds().translated(asked)).shrunk(0.05);
        let is_in_the_way = |thing: &Thing| {
            world.stops_the_player(thing) && thing.shapes_near(way).any(|(_, shape)| shape.overlaps(&way))
        };
        let has_a_wall = |side: Vec2| {
            let ahead = Vec2::Y * asked.y.signum() * self.motion.size.y;
            [Vec2::ZERO, ahead]
                .iter()
                .all(|along| deepest(world, &self.outlines, side + *along, Vec2::ZERO).is_some())
        };
        let is_a_seam =
            !world.things_near(way).any(is_in_the_way) && [Vec2::X, Vec2::NEG_X].into_iter().any(has_a_wall);
        let is_of_the_ground = world.get(seam.thing?)?.form.role == ThingRole::Ground;
        (is_a_seam && is_of_the_ground).then_some(Witness { thing: seam.thing, at: seam.at, size_px: 0.0 })
    }

    /// In the air, just above ground that goes down the way that it runs.
    fn gap_above_a_slope(&self) -> Option<Witness> {
        let direction = self.moved.x.signum();
        let is_running = self.moved.x.abs() > 0.3 * self.scale && self.motion.intended.y >= 0.0;
        if self.body.is_grounded() || !is_running || self.facts.slides.is_empty() {
            return None;
        }
        let bounds = self.body.bounds();
        let reach_px = bounds.size().x * DOWNHILL.end() + 4.0 * self.moved.x.abs();
        let below = Aabb::new(bounds.min.with_y(bounds.center().y), bounds.max + Vec2::Y * reach_px);
        let slope_under = |x: f32| {
            let tops = ground_near(&self.facts.world, below)
                .filter_map(|(thing, outline, _)| Some((thing.id, convex::top_at(&outline, x)?)));
            let (id, (top, slope)) =
                tops.filter(|(_, (top, _))| *top >= below.min.y).min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
            (top <= below.max.y && DOWNHILL.contains(&(slope * direction))).then_some((id, top, slope))
        };
        let heel_x = bounds.center().x - direction * bounds.size().x * 0.45;
        let (_, heel_top, slope) = slope_under(heel_x)?;
        let (id, top, _) = slope_under(bounds.center().x)?;
        // Two slopes with a drop between them are a ledge.
        let is_one_slope = (top - heel_top - slope * (bounds.center().x - heel_x)).abs() < self.scale;
        let size_px = (heel_top - bounds.max.y).max(0.0);
        let is_just_above = size_px <= self.moved.x.abs() * slope.abs() * f32::from(FRAMES_OF_A_HOP + 1);
        (is_one_slope && is_just_above).then_some(Witness {
            thing: Some(id),
            at: Vec2::new(bounds.center().x, top),
            size_px,
        })
    }

    /// Straight back from the last frame's move, against ground that stands still.
    fn turn_from(&self, last_move: Vec2) -> Option<(Axis, Witness)> {
        let least_px = 0.5 * self.scale;
        let axis = [Axis::X, Axis::Y].into_iter().find(|axis| {
            let [last, now] = [last_move, self.moved].map(|moved| moved[axis.along()]);
            last * now < 0.0 && last.abs().min(now.abs()) > least_px
        })?;
        let around = self.body.bounds().grown(self.moved.length() + self.scale);
        let mut near = self
            .facts
            .world
            .things_near(around)
            .filter(|thing| self.facts.world.stops_the_player(thing))
            .peekable();
        let thing = Some(near.peek()?.id);
        let is_still = near.all(|thing| {
            thing.form.role == ThingRole::Ground && self.travel_of(thing.id, around.center()) == 0.0
        });
        is_still.then_some((
            axis,
            Witness { thing, at: around.center(), size_px: self.moved[axis.along()].abs() },
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_that_hangs_on_a_corner_has_no_floor() {
        let block =
            |x: f32, y: f32| Aabb::from_min_size(Vec2::new(x, y), Vec2::splat(16.0)).corners().to_vec();
        let body = Aabb::from_min_size(Vec2::new(-10.37, -10.11), Vec2::splat(12.0));
        assert!(!has_a_floor(body, [block(0.0, 0.0), block(-16.0, 16.0)].into_iter(), 3.0));
        assert!(has_a_floor(body, [block(0.0, 0.0), block(-16.0, 2.0)].into_iter(), 3.0));
    }
}
