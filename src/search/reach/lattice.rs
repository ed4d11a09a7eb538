//! The resolution of a search: which moves are tried from a state, and which states count as one.

use glam::Vec2;

use super::cell::{Cell, Grain, Packer};
use super::timetable::Timetable;
use super::timing::{LiftPosition, Timing};
use crate::diagnostic::Result;
use crate::engine::Engine;
use crate::geom::Aabb;
use crate::judge::Judge;
use crate::physics::settings::{Controller, KeysAct};
use crate::physics::{Body, Happening, Input, Keys, Kind, Settings, Support, World};
use crate::physics::{KeyRing, Kinds, LevelState, Surroundings, wall_to_jump_off};
use crate::search::arena::Arena;
use crate::source::Instance;

/// At a detail of 1, the keys may change this often.
const STRIDE_S: f32 = 1.0 / 15.0;
/// A move that has not left its cell by then never will.
const LONGEST_MOVE_S: f32 = 1.5;

/// A coarse cell is this many cells wide.
const COARSE_CELLS: f32 = 3.0;
/// With more keys than this, only how many the body holds tells two states apart. Each order would multiply them.
pub(super) const MOST_KEYS_TOLD_APART: usize = 3;
/// A body that has not come to rest by then is not going to.
const LONGEST_SETTLING_S: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct State {
    pub body: Body,
    /// One more frame on would be too late to jump.
    pub is_at_edge: bool,
    pub launch: u32,
    pub keys: KeyRing,
    pub timing: Timing,
    pub by_lift: LiftPosition,
    pub grain: Grain,
}

impl State {
    /// At the world's own time.
    pub(super) fn of(world: &World) -> Self {
        let LevelState { time_s, keys, .. } = world.state;
        Self {
            body: world.bodies[0],
            is_at_edge: false,
            launch: 0,
            keys,
            timing: Timing::settled(time_s),
            by_lift: LiftPosition::default(),
            grain: Grain::Fine,
        }
    }

    /// Whether a jump from here would be one from the ground or from a ladder.
    pub(super) fn has_footing(&self, settings: &Settings) -> bool {
        self.body.is_grounded()
            || self.body.is_climbing()
            || self.body.assists.has_coyote_time(settings.frame_time())
    }
}

/// Keys held for some frames.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Move {
    pub keys: Keys,
    pub frames: u16,
    /// The least that the body must have waited where it last rested, for this move to go as it did.
    pub wait_frames: u16,
    pub ends_at_rest: bool,
}

pub(super) struct MoveResult {
    pub made: Move,
    /// `None` if it died, flew off or got nowhere.
    pub end: Option<State>,
    pub has_glitch: bool,
    pub enters_a_hazard: bool,
}

pub(super) struct Lattice {
    engine: &'static dyn Engine,
    settings: Settings,
    pub cell_px: f32,
    speed_step: Vec2,
    pub stride: u16,
    longest_move: u16,
    pub timetable: Timetable,
    tells_keys_apart: bool,
    /// Whether a key gives the whole running speed, whatever the speed was.
    turns_at_once: bool,
}

impl Lattice {
    /// At twice the detail, cells are half as wide and keys change twice as often.
    pub(super) fn new(arena: &Arena, detail: f32) -> Self {
        let settings = *arena.settings();
        let scale = arena.level().scale;
        let stride = (settings.rate * STRIDE_S / detail).round().clamp(1.0, 1000.0);
        let cell_px = (4.0 * scale)
            .min(settings.body_size().min_element() / 2.0)
            .min(settings.run_speed * STRIDE_S * 0.6)
            .max(scale);
        let fall_step = (settings.gravity.abs() * stride / settings.rate)
            .max(settings.jump_speed.min(settings.max_speed) / 12.0 / detail);
        Self {
            engine: arena.engine(),
            settings,
            cell_px: cell_px / detail,
            timetable: Timetable::new(arena, cell_px / detail),
            tells_keys_apart: arena.level().terrain.keys().len() <= MOST_KEYS_TOLD_APART,
            turns_at_once: settings.controller != Controller::Classic
                && settings.ground_acceleration == 0.0
                && !arena.level().terrain.kinds.meets(Kinds::SURFACE),
            speed_step: Vec2::new(settings.run_speed / 2.0, fall_step).max(Vec2::splat(1e-3)),
            stride: stride as u16,
            longest_move: (settings.rate * LONGEST_MOVE_S).clamp(stride, 10_000.0) as u16,
        }
    }

    /// Whether flights have so many states that it pays to begin coarsely, and can be told how far they might go.
    pub(super) fn gains_by_a_coarse_pass(&self) -> bool {
        let settings = &self.settings;
        let has_many_flights = self.keeps_speed()
            || settings.has_variable_jump()
            || settings.air_jumps > 0.0
            || !self.timetable.is_empty();
        let has_a_range = settings.controller != Controller::Classic && settings.gravity > 0.0;
        has_many_flights && has_a_range && !self.engine.profile().has_hidden_state
    }

    fn keeps_speed(&self) -> bool {
        let settings = &self.settings;
        settings.controller != Controller::Classic
            && (settings.air_acceleration > 0.0 || settings.wall_jump_speed > 0.0)
    }

    #[inline]
    pub(super) fn is_coarse(&self, state: &State) -> bool {
        state.grain == Grain::Coarse && !state.has_footing(&self.settings)
    }

    #[inline]
    fn class_of_its_run(&self, body: &Body) -> i8 {
        (body.velocity.x / self.speed_step.x).round() as i8
    }

    /// A move that ended here would be taken for a faster body's, and so a body that brakes slowly would never stop.
    /// One that turns at once needs no stop to go back.
    #[inline]
    fn is_still_braking(&self, from: &Body, last: &Body, body: &Body) -> bool {
        let is_slowing = body.velocity.x.abs() < last.velocity.x.abs();
        let is_on_the_ground = from.is_grounded() && body.is_grounded();
        !self.turns_at_once
            && is_slowing
            && is_on_the_ground
            && !is_at_rest(body)
            && self.class_of_its_run(body) == self.class_of_its_run(from)
    }

    /// The size of its cell, and the classes of its speeds.
    #[inline]
    fn fine_measures(&self, state: &State) -> (Vec2, [i8; 2]) {
        let body = &state.body;
        // Where a jump begins matters more than where it passes.
        let width = match (state.is_at_edge, body.is_grounded()) {
            (true, _) => self.cell_px / 8.0,
            (false, true) if state.by_lift.is_riding => self.cell_px * 2.0,
            (false, true) => self.cell_px / 2.0,
            (false, false) => self.cell_px,
        };
        let vx = if body.is_grounded() && is_at_rest(body) {
            i8::MIN
        } else if state.by_lift.is_riding && self.turns_at_once && !self.keeps_speed() {
            // A lift has each of its states at every stage of its trip.
            0
        } else if body.is_grounded() || self.keeps_speed() {
            self.class_of_its_run(body)
        } else {
            0
        };
        // Rounded down, so that a body that has topped out is never taken for one that still rises.
        let vy = (body.velocity.y / self.speed_step.y).floor() as i8;
        (Vec2::new(width, self.cell_px), [vx, vy])
    }

    #[inline]
    fn coarse_measures(&self, body: &Body) -> (Vec2, [i8; 2]) {
        let width = COARSE_CELLS * self.cell_px;
        let vx =
            if self.keeps_speed() { (body.velocity.x / (2.0 * self.speed_step.x)).round() as i8 } else { 0 };
        let vy = if body.velocity.y < 0.0 {
            let rise_px = body.position.y - self.apex(body);
            (-1.0 - rise_px / (2.0 * width)) as i8
        } else {
            (body.velocity.y / (6.0 * self.speed_step.y).max(self.settings.jump_speed / 2.0)) as i8
        };
        (Vec2::splat(width), [vx, vy])
    }

    pub(super) fn cell(&self, state: &State) -> Cell {
        let body = &state.body;
        let (size, [vx, vy]) =
            if self.is_coarse(state) { self.coarse_measures(body) } else { self.fine_measures(state) };
        let is_shared = state.grain == Grain::Fine || state.has_footing(&self.settings);
        let condition = Packer::default()
            .field(if is_shared { 0 } else { state.grain.code() }, 3)
            .field((vx as u8).into(), 8)
            .field((vy as u8).into(), 8)
            .field(self.engine.search_key(body, &self.settings).into(), 11)
            .flag(self.can_take_off(body))
            .flag(body.is_climbing())
            .flag(body.dropping_from.is_some())
            .flag(body.was_jump_held)
            .flag(state.is_at_edge)
            .flag(state.by_lift.is_riding)
            .flag(body.is_sprung)
            .flag(body.is_in_a_teleport)
            .flag(body.drift_px_s < 0.0)
            .flag(body.drift_px_s > 0.0)
            .field(body.dash.used_in_the_air.into(), 8)
            .field(if self.tells_keys_apart { state.keys.bits() } else { state.keys.count() }, 6);
        Cell {
            position: ((body.position - state.by_lift.offset) / size).floor().as_ivec2().to_array(),
            condition: condition.word(),
            lift: state.by_lift.key(),
            launch: state.launch,
        }
    }

    /// The y that a rising body will get to.
    pub(super) fn apex(&self, body: &Body) -> f32 {
        let speed = -body.velocity.y;
        if speed > 0.0 && self.settings.gravity > 0.0 && !body.is_climbing() {
            body.position.y - speed * speed / (2.0 * self.settings.gravity)
                + speed * self.settings.frame_time() / 2.0
        } else {
            f32::INFINITY
        }
    }

    /// Whether this body's apex is so much higher than `best` that its cell is worth exploring again. A full jump from
    /// the ground decides which ledges can be reached, so there a little counts. Cut and mid-air jumps come in every height.
    pub(super) fn beats(&self, body: &Body, best: f32) -> bool {
        let is_full_jump =
            self.settings.controller != Controller::Classic && body.assists.is_full_jump(&self.settings);
        self.apex(body) < best - self.cell_px * if is_full_jump { 1.0 / 16.0 } else { 2.0 }
    }

    /// Whether a body is as well placed as another in its coarse cell was, so that it has the same ways out.
    pub(super) fn keeps_up_with(&self, body: &Body, position: Vec2, apex: f32) -> bool {
        let slack_px = self.cell_px / 2.0;
        let is_as_high = self.apex(body).min(body.position.y) <= apex.min(position.y) + slack_px;
        let ahead_px = body.position.x - position.x;
        is_as_high && (ahead_px.abs() <= slack_px || ahead_px * body.velocity.x > 0.0)
    }

    fn can_take_off(&self, body: &Body) -> bool {
        body.is_grounded() || body.assists.has_coyote_time(self.settings.frame_time())
    }

    /// False only if a press would do nothing.
    fn may_jump_in_the_air(&self, body: &Body, world: &World) -> bool {
        let settings = &self.settings;

        // Otherwise the body or the wall moves before the press is answered.
        let is_judged_here = settings.keys_act == KeysAct::SameFrame && self.timetable.is_empty();
        let may_be_at_a_wall = || !is_judged_here || wall_to_jump_off(body, &world.surroundings()).is_some();
        settings.controller == Controller::Classic
            || settings.air_jumps > 0.0
            || (settings.wall_jump_speed > 0.0 && may_be_at_a_wall())
    }

    /// The keys worth trying from here.
    pub(super) fn choices(&self, body: &Body, world: &World) -> impl Iterator<Item = Keys> + use<> {
        let settings = &self.settings;

        let may_press = !body.was_jump_held
            && (self.can_take_off(body) || body.is_climbing() || self.may_jump_in_the_air(body, world));
        let may_hold = body.was_jump_held && settings.has_variable_jump() && body.velocity.y < 0.0;
        let is_at_ladder =
            world.surroundings().first_overlap(&body.bounds().grown(1.0), Kind::Ladder.into()).is_some();
        let steering = [Keys::RIGHT, Keys::LEFT, Keys::NONE];
        let jumps = steering.map(|keys| (keys | Keys::JUMP, may_press || may_hold));
        let others = [
            (Keys::UP, is_at_ladder || is_at_a_door(body, world)),
            (Keys::DOWN, is_at_ladder),
            (Keys::DOWN | Keys::JUMP, may_press && body.support == Support::OneWay),
            (Keys::RIGHT | Keys::DASH, body.can_dash(settings)),
            (Keys::LEFT | Keys::DASH, body.can_dash(settings)),
        ];
        steering
            .into_iter()
            .chain(jumps.into_iter().chain(others).filter(|(_, applies)| *applies).map(|(keys, _)| keys))
    }

    /// Where holding jump does nothing, it is only tapped, so that the next move may press it again.
    pub(super) fn inputs(&self, made: Move) -> impl Iterator<Item = Input> + use<> {
        let dt = self.settings.frame_time();
        let later =
            if self.settings.has_variable_jump() { made.keys } else { made.keys.set(Keys::JUMP, false) };
        let later = later.set(Keys::DASH, false);
        (0..made.frames).map(move |frame| Input { dt, keys: if frame == 0 { made.keys } else { later } })
    }

    /// Holds `keys` for a stride, or until the body lands, tops out or comes to an edge. `path` gets its box after each frame.
    pub(super) fn make_move(
        &self,
        arena: &Arena,
        instance: &mut Instance,
        judge: &mut Judge,
        from: &State,
        keys: Keys,
        path: &mut Vec<Aabb>,
    ) -> Result<MoveResult> {
        let home = self.cell(&State { is_at_edge: false, launch: 0, ..*from });
        let mut last = from.body;
        let mut last_level = instance.world.state;
        let mut has_glitch = false;
        let mut enters_a_hazard = false;
        let mut end = None;
        path.clear();
        for input in self.inputs(Move { keys, frames: self.longest_move, ..Move::default() }) {
            let body = *instance.step(input)?;
            let is_idle_press = path.is_empty()
                && keys.holds(Keys::JUMP)
                && !keys.holds(Keys::DOWN)
                && !last.was_jump_held
                && !body.happened(Happening::Jumped);
            if is_idle_press || arena.is_fatal_to(&body) || !arena.limits.contains(body.position) {
                break;
            }
            let is_dashing = body.dash.left_s().is_some();
            if !path.is_empty()
                && !is_dashing
                && self.can_take_off(&last)
                && !self.can_take_off(&body)
                && body.velocity.y >= 0.0
            {
                let around = Surroundings { state: &last_level, ..instance.world.surroundings() };
                end = Some(State { is_at_edge: true, ..self.following(from, last, around) });
                break;
            }
            has_glitch |= judge
                .glitches_in(instance.last_frame(input.keys))
                .iter()
                .any(|glitch| glitch.kind.opens_ways());
            enters_a_hazard |=
                body.happened(Happening::TouchedHazard) && !last.happened(Happening::TouchedHazard);
            path.push(body.bounds());
            let is_turning_point = body.happened(Happening::Landed)
                || body.happened(Happening::Teleported)
                || (last.velocity.y < 0.0 && body.velocity.y >= 0.0);
            let is_due = path.len() >= self.stride.into()
                && !is_dashing
                && !self.is_still_braking(&from.body, &last, &body);
            let is_waiting_on_a_lift = from.by_lift.is_riding && keys == Keys::NONE;
            if is_turning_point || is_due || is_waiting_on_a_lift {
                let state = self.following(from, body, instance.world.surroundings());
                let has_moved_on = is_turning_point || is_due || state.by_lift.stage != from.by_lift.stage;
                if has_moved_on && self.cell(&state) != home {
                    end = Some(state);
                    break;
                }
            }
            if is_due
                && !is_waiting_on_a_lift
                && (body.position, body.velocity) == (last.position, last.velocity)
            {
                break;
            }
            last = body;
            last_level = instance.world.state;
        }
        Ok(MoveResult {
            made: Move { keys, frames: path.len() as u16, ..Move::default() },
            end,
            has_glitch,
            enters_a_hazard,
        })
    }

    #[inline(always)]
    fn following(&self, from: &State, body: Body, around: Surroundings<'_>) -> State {
        let by_lift = if self.timetable.is_empty() {
            LiftPosition::default()
        } else {
            self.timetable.position_of(&body, around, from.by_lift)
        };
        State {
            body,
            is_at_edge: false,
            launch: 0,
            keys: around.state.keys,
            timing: Timing { time_s: around.state.time_s, ..from.timing },
            by_lift,
            grain: from.grain,
        }
    }

    /// Lets go of the keys until the body stands still, on the ground or on a lift. `None` if it comes to harm first.
    pub(super) fn come_to_rest(
        &self,
        arena: &Arena,
        instance: &mut Instance,
        from: &State,
    ) -> Result<Option<(State, u16)>> {
        let input = Input { dt: self.settings.frame_time(), keys: Keys::NONE };
        let mut last = *from;
        for frames in 1..(LONGEST_SETTLING_S * self.settings.rate).min(10_000.0) as u16 {
            let body = *instance.step(input)?;
            if arena.is_fatal_to(&body) || body.happened(Happening::Sprung) {
                break;
            }
            let state = self.following(from, body, instance.world.surroundings());
            let moved = (body.position - state.by_lift.offset) - (last.body.position - last.by_lift.offset);
            let slack_px = 1e-4 + if state.by_lift.is_riding { 0.01 } else { 0.0 };
            if body.is_grounded()
                && last.body.is_grounded()
                && body.velocity.x.abs() < 1e-4
                && moved.length() < slack_px
            {
                return Ok(Some((state, frames)));
            }
            last = state;
        }
        Ok(None)
    }

    /// Whether a body at rest on a lift is still on it, and unharmed, a whole lap later.
    pub(super) fn lasts_a_lap(
        &self,
        arena: &Arena,
        instance: &mut Instance,
        rest: &State,
        lap_frames: u16,
    ) -> Result<bool> {
        for input in self.inputs(Move { frames: lap_frames, ..Move::default() }) {
            if arena.is_fatal_to(instance.step(input)?) {
                return Ok(false);
            }
        }
        Ok(instance.player().position.distance(rest.body.position) < self.cell_px)
    }
}

fn is_at_a_door(body: &Body, world: &World) -> bool {
    let around = world.surroundings();
    let mut is_at_one = false;
    around.for_each_near(&body.bounds().grown(1.0), Kinds::ACTS_ON_TOUCH, |obstacle, _| {
        is_at_one |= around
            .mechanism_of(&obstacle)
            .and_then(|mechanism| mechanism.teleport)
            .is_some_and(|teleport| teleport.needs_up);
    });
    is_at_one
}

/// Friction would carry it less than a pixel or so further.
pub(super) fn is_at_rest(body: &Body) -> bool {
    body.is_grounded() && body.velocity.x.abs() < body.collider.size().x / 4.0
}
