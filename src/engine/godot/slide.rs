//! `move_and_slide` in grounded mode: a few motion tests, each going on with what the last one left.

use glam::Vec2;

use super::convex::{Convex, EPSILON};
use super::motion_test::{Collision, MotionTest, TestResult};
use super::pieces::{PieceStore, StaticPiece};
use crate::diagnostic::{quoted, short, short_pair};
use crate::engine::kinematic::{BodyStep, Outcome};
use crate::geom::Aabb;
use crate::physics::carry::Carry;
use crate::physics::{Drawing, Sink, Support};

const UP: Vec2 = Vec2::NEG_Y;
/// In radians.
const ANGLE_SLACK: f32 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Floor,
    Wall,
    Ceiling,
}

struct Slide<'a, 'b, S> {
    step: &'a mut BodyStep<'b, S>,
    test: MotionTest<'a>,
    /// The middle of the body.
    at: Vec2,
    velocity: Vec2,
    was_on_floor: bool,
    is_rising: bool,
    /// A normal that is at least this upright is a floor's.
    least_floor_normal: f32,
    floor_normal: Vec2,
    outcome: Outcome,
}

pub(super) fn move_and_slide(
    step: &mut BodyStep<'_, impl Sink>,
    shape: &Convex,
    store: &mut PieceStore,
) -> Outcome {
    let motion = step.accelerate();
    let settings = step.around.settings;
    let size = step.body.collider.size();
    let (at, floor_normal) = match step.body.carry {
        Carry::Middle { at, floor_normal } if at - size / 2.0 == step.body.position => (at, floor_normal),
        _ => (step.body.position + size / 2.0, UP),
    };

    // A recovery may move it by half its size, and a slide by the whole motion in any direction.
    let reach =
        motion.length() + settings.floor_snap_length + 2.0 * settings.safe_margin + size.min_element() / 2.0;
    let mut pieces: Vec<&StaticPiece> = store.near(step.around, &step.body.bounds().grown(reach));
    pieces.retain(|piece| piece.one_way.is_none() || !step.body.passes_one_ways());

    let mut slide = Slide {
        test: MotionTest {
            shape,
            pieces: &pieces,
            margin: settings.safe_margin,
            one_way_margin: settings.one_way_margin,
        },
        at,
        velocity: step.body.velocity,
        was_on_floor: step.body.is_grounded() && !step.body.passes_one_ways(),
        is_rising: step.body.velocity.y < 0.0,
        least_floor_normal: libm::cosf(settings.floor_max_angle.to_radians() + ANGLE_SLACK),
        floor_normal,
        outcome: Outcome { intended: motion, ..Outcome::default() },
        step,
    };
    slide.run(motion);
    let Slide { step, at, velocity, floor_normal, outcome, .. } = slide;
    step.body.position = at - size / 2.0;
    step.body.velocity = velocity + Vec2::ZERO;
    step.body.carry = Carry::Middle { at, floor_normal };
    outcome
}

fn slid(vector: Vec2, normal: Vec2) -> Vec2 {
    vector - normal * vector.dot(normal)
}

fn is_nothing(vector: Vec2) -> bool {
    vector.abs().max_element() < EPSILON
}

impl<'a, S: Sink> Slide<'a, '_, S> {
    fn is_on_floor(&self) -> bool {
        self.outcome.support != Support::None
    }

    fn surface(&self, normal: Vec2) -> Surface {
        match normal.dot(UP) {
            upright if upright >= self.least_floor_normal => Surface::Floor,
            upright if -upright >= self.least_floor_normal => Surface::Ceiling,
            _ => Surface::Wall,
        }
    }

    fn run(&mut self, mut motion: Vec2) {
        let settings = self.step.around.settings;
        let sideways = motion.x;
        let old_floor_normal = self.floor_normal;
        let mut may_slide_on_floor = !settings.floor_stop_on_slope;
        let mut may_keep_speed = may_slide_on_floor;
        let mut last_travel = Vec2::ZERO;
        let mut first_normal = None;
        for number in 1..=settings.max_slides as usize {
            let from = self.at;
            let mut result = self.test.run(from, motion);
            if !may_slide_on_floor {
                self.cancel_sliding(&mut result, motion);
            }
            self.at += result.travel;
            // Within `one_way_collision_margin`, a one-way piece lifts even a body that is rising through it.
            self.outcome.was_pushed |= result.recovery.y < -self.test.margin
                && self.test.pieces.iter().any(|piece| piece.one_way.is_some());
            self.tell_of(&result, from, motion, || format!("Motion test {number}"));
            if let Some(collision) = result.collision {
                self.meet(&collision);
                first_normal.get_or_insert(collision.normal);
                let keeps_speed = settings.floor_constant_speed
                    && may_keep_speed
                    && self.was_on_floor
                    && motion.dot(collision.normal) < 0.0;
                let speed_left =
                    keeps_speed.then(|| sideways.abs() - result.travel.x.abs() - last_travel.x.abs());
                motion = self.go_on(&result, collision.normal, sideways, may_slide_on_floor, speed_left);
                last_travel = result.travel;
            } else if settings.floor_constant_speed && number == 1 && self.floor_below().is_some() {
                self.at = from;
                motion = slid(motion, old_floor_normal).normalize_or_zero() * sideways.abs();
                may_slide_on_floor = true;
            } else {
                break;
            }
            may_keep_speed = !may_slide_on_floor;
            may_slide_on_floor = true;
            if is_nothing(motion) {
                break;
            }
        }
        self.snap_to_the_floor(false);
        self.settle_the_velocity(sideways, first_normal);
    }

    /// Drops a recovery that is across the motion, so that a body does not creep down a slope.
    fn cancel_sliding(&self, result: &mut TestResult<'_>, motion: Vec2) {
        let uncertainty =
            result.collision.map_or(0.0, |_| motion.length() * (result.unsafe_share - result.safe));
        let allowed = self.test.margin + 0.001 + uncertainty;
        let heading = if motion.length() > EPSILON { motion.normalize() } else { Vec2::ZERO };
        let along = heading * result.travel.dot(heading);
        if result.collision.is_none_or(|collision| collision.depth <= allowed)
            && result.travel.distance(along) < allowed
        {
            result.travel = along;
            result.remainder = motion - along;
        }
    }

    fn meet(&mut self, collision: &Collision<'_>) {
        match self.surface(collision.normal) {
            Surface::Floor => self.stand_on(collision),
            Surface::Wall => self.outcome.hit_a_wall = true,
            Surface::Ceiling => self.outcome.hit_a_ceiling = true,
        }
        let is_slanted = collision.normal.abs().min_element() > 0.01;
        self.outcome.was_pushed |= is_slanted || collision.piece.one_way.is_some();
    }

    fn stand_on(&mut self, collision: &Collision<'_>) {
        let support = if collision.piece.one_way.is_some() { Support::OneWay } else { Support::Solid };
        self.outcome.support = self.outcome.support.max(support);
        self.floor_normal = collision.normal;
    }

    /// The motion for the next test. `speed_left` is set where `floor_constant_speed` may apply.
    fn go_on(
        &mut self,
        result: &TestResult<'_>,
        normal: Vec2,
        sideways: f32,
        may_slide_on_floor: bool,
        speed_left: Option<f32>,
    ) -> Vec2 {
        let Outcome { hit_a_wall, hit_a_ceiling, .. } = self.outcome;
        let is_falling_straight = (self.velocity.normalize_or_zero() + UP).length() < 0.01;
        if self.is_on_floor() && self.step.around.settings.floor_stop_on_slope && is_falling_straight {
            self.stop(result.travel);
            return Vec2::ZERO;
        }
        if is_nothing(result.remainder) {
            return Vec2::ZERO;
        }
        if hit_a_wall && sideways * normal.x <= 0.0 {
            return if self.is_on_floor() {
                result.remainder
            } else if self.was_on_floor && !self.is_rising {
                self.stop(result.travel);
                self.snap_to_the_floor(true);
                self.tell_of_hanging();
                Vec2::ZERO
            } else {
                slid(result.remainder.with_x(0.0), normal)
            };
        }
        if let Some(length) = speed_left
            && self.is_on_floor()
            && !hit_a_wall
            && !hit_a_ceiling
        {
            return slid(result.remainder, normal).normalize_or_zero() * length;
        }
        if self.is_on_floor() && !may_slide_on_floor {
            return result.remainder;
        }
        let motion = Some(slid(result.remainder, normal)).filter(|motion| motion.dot(self.velocity) > 0.0);
        if hit_a_ceiling {
            self.velocity =
                if self.is_rising { slid(self.velocity, normal) } else { self.velocity.with_x(0.0) };
        }
        motion.unwrap_or_default()
    }

    fn stop(&mut self, travel: Vec2) {
        if travel.length() <= self.test.margin + EPSILON {
            self.at -= travel;
        }
        self.velocity = Vec2::ZERO;
    }

    fn test_downwards(&self) -> Option<(TestResult<'a>, Vec2)> {
        let down = -UP * self.step.around.settings.floor_snap_length.max(self.test.margin);
        (self.was_on_floor && !self.is_on_floor() && !self.is_rising)
            .then(|| (self.test.run(self.at, down), down))
    }

    fn floor_below(&self) -> Option<Collision<'a>> {
        self.test_downwards()?
            .0
            .collision
            .filter(|collision| self.surface(collision.normal) == Surface::Floor)
    }

    fn snap_to_the_floor(&mut self, takes_a_wall: bool) {
        let Some((result, down)) = self.test_downwards() else { return };
        self.tell_of(&result, self.at, down, || "Floor snap".to_owned());
        let Some(collision) = result.collision else { return };
        let surface = self.surface(collision.normal);
        if surface == Surface::Floor || (takes_a_wall && surface == Surface::Wall) {
            self.stand_on(&collision);
            if result.travel.length() > self.test.margin {
                self.at.y += result.travel.y;
                self.outcome.was_pushed = true;
            }
        }
    }

    fn settle_the_velocity(&mut self, sideways: f32, first_normal: Option<Vec2>) {
        let is_on_wall_only = self.outcome.hit_a_wall && !self.outcome.hit_a_ceiling && !self.is_on_floor();
        if let Some(normal) = first_normal.filter(|normal| is_on_wall_only && sideways * normal.x < 0.0) {
            let along_the_wall = slid(self.velocity, normal).x;
            self.velocity.x = if along_the_wall * sideways < 0.0 { 0.0 } else { along_the_wall };
        }
        if self.is_on_floor() && !self.is_rising {
            self.velocity.y = 0.0;
        }
        let flags = [
            (self.is_on_floor(), "is_on_floor"),
            (self.outcome.hit_a_wall, "is_on_wall"),
            (self.outcome.hit_a_ceiling, "is_on_ceiling"),
        ];
        let placed = self.bounds_at(self.at);
        let velocity = self.velocity;
        self.step.tell(|| {
            let flags: Vec<String> =
                flags.iter().map(|(is_set, name)| format!("`{name}` {is_set}")).collect();
            let sentence = format!(
                "It ends at {}, with velocity {}. {}.",
                short_pair(placed.min),
                short_pair(velocity),
                flags.join(", ")
            );
            ("Floor, wall and ceiling".to_owned(), sentence, vec![Drawing::Placed(placed)])
        });
    }

    /// After `floor_block_on_wall` has ended the move.
    fn tell_of_hanging(&mut self) {
        let has_a_floor = self.is_on_floor() && self.surface(self.floor_normal) == Surface::Floor;
        let fall_px = self.outcome.intended.y;
        if has_a_floor || fall_px <= self.test.margin {
            return;
        }
        let placed = self.bounds_at(self.at);
        self.step.tell_fault(|| {
            let sentence = format!(
                "It was on the floor and has met a wall, so `floor_block_on_wall` ends the move. Its fall of {} px is dropped, with no floor under it.",
                short(fall_px)
            );
            ("Wall".to_owned(), sentence, vec![Drawing::Placed(placed)])
        });
    }

    fn bounds_at(&self, at: Vec2) -> Aabb {
        self.test.shape.bounds.translated(at)
    }

    fn tell_of(&mut self, result: &TestResult<'_>, from: Vec2, motion: Vec2, phase: impl Fn() -> String) {
        if !self.step.sink.is_listening() {
            return;
        }
        let mut drawings = vec![Drawing::Cast { from: self.bounds_at(from), by: motion }];
        let mut sentence = format!("Motion {}.", short_pair(motion));
        if result.recovery != Vec2::ZERO {
            sentence += &format!(" The margin pushes it by {}.", short_pair(result.recovery));
        }
        sentence += &match result.collision {
            None => " It meets nothing.".to_owned(),
            Some(Collision { piece, point, normal, .. }) => {
                drawings.extend([
                    Drawing::Normal { at: point, direction: normal },
                    Drawing::Point { at: point, is_hit: true },
                ]);
                format!(
                    " After {} of it, a {} on layer {} at {}, with normal {}. {} is left.",
                    short(result.safe),
                    ["floor", "wall", "ceiling"][self.surface(normal) as usize],
                    quoted(&self.step.around.terrain.layers[piece.layer].name),
                    short_pair(point),
                    short_pair(normal),
                    short_pair(result.remainder),
                )
            }
        };
        self.step.tell(|| (phase(), sentence, drawings));
        let is_left_behind =
            |collision: &Collision<'_>| result.safe < 1.0 && motion.dot(collision.normal) > EPSILON;
        if let Some(Collision { piece, normal, .. }) = result.collision.filter(is_left_behind) {
            let sentence = format!(
                "The cast stopped on a corner, where the least push is along {}. So it counts as `{}`, and the slide drops the rest of the move away from that face.",
                short_pair(normal),
                ["is_on_floor", "is_on_wall", "is_on_ceiling"][self.surface(normal) as usize],
            );
            self.step.tell_fault(|| {
                (phase(), sentence, vec![Drawing::Tested { bounds: piece.convex.bounds, is_hit: true }])
            });
        }
        if let Some((piece, push)) = result.overshot {
            let sentence = format!(
                "The cast met a one-way piece, but with a motion of {} px its least push is {} and not upward, so it does not count.",
                short(motion.length()),
                short_pair(push),
            );
            self.step.tell_fault(|| {
                (phase(), sentence, vec![Drawing::Tested { bounds: piece.convex.bounds, is_hit: false }])
            });
        }
    }
}
