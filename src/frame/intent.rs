//! What a body meant to do, inferred from where a game or a log says that it went.
//!
//! Neither tells that, and a game has enemies, springs and doors that we know nothing of. So a move is
//! taken to be as meant, unless it has the very marks of a fault against the map's walls.

use enumset::EnumSet;
use glam::Vec2;

use super::{Passage, SeenBody};
use crate::geom::Aabb;
use crate::physics::{
    Body, Collider, Happening, Input, KeyRing, Keys, Kinds, LevelState, Motion, Presence, Ride, Support,
    Surroundings, World, set_support,
};

/// A drop through a one-way platform may come this long after down was held.
const DROP_S: f32 = 0.5;
/// In lengths of the body. A leap that is longer than the first is the game's own doing unless it began at a wall, and
/// one that is longer than the second is so in any case.
const LEAPS: [f32; 2] = [1.5, 8.0];
/// Games lift a body onto a step, or nudge it round a corner, by up to this share of its size.
const NUDGE_SHARE: f32 = 0.5;
const SEAM_PX: f32 = 0.3;

/// It remembers only the last few frames.
#[derive(Clone, Default)]
pub(crate) struct IntentGuesser {
    /// Such a body may slip past the end of a one-way platform that is under its box.
    is_irregular: bool,
    /// Where the game may put the body back, beside where this run began.
    spawn: Option<Vec2>,
    last_speed: Vec2,
    keys: Keys,
    frames_with_these_keys: usize,
    drop_left_s: f32,
}

/// One frame's move.
struct SeenMove<'a> {
    around: Surroundings<'a>,
    start: Aabb,
    end: Aabb,
    /// Had it gone on as in the frame before.
    expected: Vec2,
    /// As far as its reported velocities account for.
    own: Aabb,
}

/// The game does not say where its platforms are, or which of its gates are open.
fn unknown_state(world: &World) -> LevelState {
    LevelState { presence: Presence::None, keys: KeyRing::EVERY_KEY, ..world.state }
}

/// Runs the level's own clock through a frame that a body began at `from`.
pub(crate) fn keep_time(world: &mut World, dt: f32, from: Vec2) {
    let ride = world.terrain.has_mechanisms().then(|| Ride::idle(unknown_state(world), dt, from));
    world.rides.clear();
    world.rides.extend(ride);
    world.state = world.state.later_by(dt);
}

impl IntentGuesser {
    pub(crate) fn for_a_game(spawn: Vec2, is_irregular: bool) -> Self {
        Self { is_irregular, spawn: Some(spawn), ..Self::default() }
    }

    /// Makes the world as the frame left it. `seen` is `None` where the game says that the body has died or left.
    pub(crate) fn take_up(&mut self, world: &mut World, input: Input, seen: Option<SeenBody>) {
        self.frames_with_these_keys =
            if input.keys == self.keys { self.frames_with_these_keys + 1 } else { 0 };
        self.keys = input.keys;
        self.drop_left_s = if input.keys.holds(Keys::DOWN) { DROP_S } else { self.drop_left_s - input.dt };

        let unknown = unknown_state(world);
        let around = Surroundings { state: &unknown, ..world.surroundings() };
        let before = world.bodies[0];
        let mut body = moved_as(before, seen, input.keys);
        let motion = self.motion(&before, &mut body, input, seen, around);
        if around.terrain.has_lost(&body.bounds()) {
            body.happenings.insert(Happening::FellOut);
        }
        self.last_speed = (motion.to - motion.from) / input.dt.max(1e-6);

        world.bodies_mut()[0] = body;
        world.motions.clear();
        world.motions.push(motion);
        keep_time(world, input.dt, motion.from);
    }

    fn motion(
        &self,
        before: &Body,
        body: &mut Body,
        input: Input,
        reported: Option<SeenBody>,
        around: Surroundings<'_>,
    ) -> Motion {
        let size = body.collider.size();
        // A body that crouches keeps its feet where they are.
        let from = before.position + (before.collider.size() - size) * Vec2::new(0.5, 1.0);
        let reach = |velocity: Vec2| velocity * input.dt * 1.5;
        let seen = SeenMove {
            around,
            start: Aabb::from_min_size(from, size),
            end: body.bounds(),
            expected: self.last_speed * input.dt,
            own: Aabb::around([
                Vec2::ZERO,
                reach(before.velocity),
                reach(reported.map_or(body.velocity, |reported| reported.onward_velocity)),
                reach(self.last_speed),
            ])
            .unwrap_or_default(),
        };
        let mut motion = Motion {
            body: 0,
            from,
            size,
            intended: body.position - from,
            to: body.position,
            fall_after_a_stop: 0.0,
            // Then no turn is taken for jitter.
            was_pushed: input.keys.holds(Keys::JUMP),
            passes_one_ways: self.drop_left_s > 0.0 || self.is_irregular,
        };

        let is_back_at_the_start =
            self.spawn.iter().chain([&before.start]).any(|start| start.distance(body.position) < 1.0);
        let is_a_teleport = match reported.map_or(Passage::Unknown, |reported| reported.passage) {
            Passage::Teleported => true,
            Passage::Travelled => seen.is_through_a_teleporter(),
            Passage::Unknown => seen.looks_like_a_teleport(is_back_at_the_start),
        };
        if is_a_teleport {
            body.happenings.insert(Happening::Teleported);
            return Motion { from: motion.to, intended: Vec2::ZERO, ..motion };
        }
        // No velocity before it or after it shows how fast such a jump was.
        let is_a_cut_jump =
            || before.is_grounded() && input.keys.holds(Keys::JUMP) && seen.rose_to_a_ceiling();
        if around.may_have_pieces_in(&seen.end.grown(size.y), Kinds::MECHANISMS)
            || size != before.collider.size()
        {
            motion.was_pushed = true;
        } else if seen.is_a_pop() && !is_a_cut_jump() {
            motion.was_pushed = false;
            motion.intended = seen.expected;
        } else if let Some(axis) = self.axis_of_a_snag(&seen, body) {
            // On the other axis it may have begun to move in this very frame.
            motion.was_pushed = false;
            motion.intended[axis] = seen.expected[axis];
        }
        motion
    }

    /// That of a dead stop just where two flush solids meet. The judge sees whether anything was in the way.
    fn axis_of_a_snag(&self, seen: &SeenMove<'_>, body: &Body) -> Option<usize> {
        let has_stopped = |axis: usize| seen.expected[axis].abs() > 0.75 && seen.moved()[axis].abs() < 0.1;
        let is_running_on = self.keys.holds(if seen.expected.x > 0.0 { Keys::RIGHT } else { Keys::LEFT });
        let Aabb { min, max } = seen.end;
        let front_x = if seen.expected.x > 0.0 { max.x } else { min.x };
        let at_a_floors_seam = || seen.has_a_seam_at(Vec2::new(front_x, max.y + 1.0), Vec2::X);
        let at_a_walls_seam =
            || [min.x - 1.0, max.x + 1.0].iter().any(|x| seen.has_a_seam_at(Vec2::new(*x, max.y), Vec2::Y));
        let is_caught = [
            has_stopped(0) && is_running_on && self.frames_with_these_keys > 2 && at_a_floors_seam(),
            has_stopped(1) && seen.expected.y > 0.0 && at_a_walls_seam(),
        ];
        is_caught.into_iter().position(|is_caught| is_caught && body.is_grounded())
    }
}

pub(super) fn moved_as(before: Body, frame: Option<SeenBody>, keys: Keys) -> Body {
    let Some(frame) = frame else { return Body { happenings: Happening::Ended.into(), ..before } };
    let mut body = Body {
        position: frame.corner,
        velocity: frame.velocity,
        collider: frame
            .size
            .filter(|size| !size.abs_diff_eq(before.collider.size(), 0.01))
            .map_or(before.collider, Collider::Box),
        happenings: EnumSet::empty(),
        ..before
    };
    set_support(&mut body, if frame.is_grounded { Support::Solid } else { Support::None });
    if keys.holds(Keys::JUMP) && before.velocity.y >= 0.0 && frame.velocity.y < 0.0 {
        body.happenings.insert(Happening::Jumped);
    }
    body
}

impl SeenMove<'_> {
    fn moved(&self) -> Vec2 {
        self.end.min - self.start.min
    }

    /// How much of the move no velocity accounts for, in lengths of the body.
    fn excess(&self) -> f32 {
        let unexplained = self.moved() - self.moved().clamp(self.own.min, self.own.max);
        (unexplained / self.end.size()).abs().max_element()
    }

    /// Whether going on as before would have taken it into a wall.
    fn met_a_wall(&self) -> bool {
        let ahead = self.start.translated(self.expected).shrunk(0.25);
        self.around.first_overlap(&ahead, Kinds::WALLS).is_some()
    }

    fn rose_to_a_ceiling(&self) -> bool {
        let a_pixel_higher = self.end.translated(Vec2::NEG_Y).shrunk(0.25);
        self.moved().y < 0.0 && self.around.first_overlap(&a_pixel_higher, Kinds::WALLS).is_some()
    }

    /// Whether the body was by one of the level's teleporters, and is now where that leads.
    fn is_through_a_teleporter(&self) -> bool {
        let reach = self.end.size().max_element();
        let mut is_through = false;
        self.around.for_each_near(&self.start.grown(reach), Kinds::ACTS_ON_TOUCH, |obstacle, _| {
            let teleport = self.around.mechanism_of(&obstacle).and_then(|mechanism| mechanism.teleport);
            is_through |= teleport.is_some_and(|teleport| self.end.grown(reach).contains(teleport.feet));
        });
        is_through
    }

    fn looks_like_a_teleport(&self, is_back_at_the_start: bool) -> bool {
        let near = self.start.grown(self.start.size().max_element() + self.expected.length());
        let has_a_reason = || {
            is_back_at_the_start
                || self.around.touches_hazard(&near)
                || self.around.first_overlap(&near, Kinds::ACTS_ON_TOUCH.union(Kinds::TRIGGERS)).is_some()
        };
        let excess = self.excess();
        excess > LEAPS[1]
            || (excess > NUDGE_SHARE && has_a_reason())
            || (excess > LEAPS[0] && !self.met_a_wall())
    }

    fn is_a_pop(&self) -> bool {
        self.excess() > NUDGE_SHARE && self.met_a_wall()
    }

    /// Whether one solid ends at this point, and another begins, along this direction.
    fn has_a_seam_at(&self, point: Vec2, direction: Vec2) -> bool {
        let solid_at =
            |point: Vec2| self.around.first_overlap(&Aabb::new(point, point).grown(0.01), Kinds::WALLS);
        match [point - direction * SEAM_PX, point + direction * SEAM_PX].map(solid_at) {
            [Some(first), Some(second)] => first != second,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::{CollisionLayer, Settings, Terrain};

    #[test]
    fn setting_off_from_a_landing_beside_a_wall_is_as_meant() {
        let room = CollisionLayer::from_rows("room", Vec2::splat(16.0), &["..#", "..#", "###"]);
        let mut world = World::new(Terrain::new(vec![room]), Settings::default());
        world.add_body(Body::player(Vec2::new(18.0, 13.5), Vec2::new(12.0, 14.0)));
        let mut guesser = IntentGuesser::default();
        for x in [18.0, 20.0] {
            let frame = SeenBody {
                corner: Vec2::new(x, 18.0),
                velocity: Vec2::X * 120.0,
                onward_velocity: Vec2::X * 120.0,
                is_grounded: true,
                passage: Passage::Unknown,
                size: None,
            };
            guesser.take_up(&mut world, Input { dt: 1.0 / 60.0, keys: Keys::RIGHT }, Some(frame));
        }
        assert_eq!(world.motions[0].intended.x, 2.0);
    }
}
