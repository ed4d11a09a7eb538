//! The level's lifts, as a search must know them: where they can be, and which waits are worth trying.
//! A lift here is anything that moves and that the body can meet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use glam::Vec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::timing::{LiftPosition, Timing, WAITS};
use crate::geom::{Aabb, Course, Shape};
use crate::physics::{Body, KeyRing, Kinds, LevelState, Presence, Surroundings, ground_under};
use crate::search::arena::Arena;

const LONGEST_WAIT_S: f64 = 240.0;
const MOST_STAGES: f64 = 1024.0;
/// A rider may leave after each this many cells of the lift's travel.
const STAGE_CELLS: f32 = 3.0;
/// A flight between lifts that keep in step is told apart by this many parts of the lap.
const FLIGHT_STAGES: f64 = 4.0;
/// A state holds a lift's number in sixteen bits. Any more are there, and are not waited for.
const MOST_LIFTS: usize = u16::MAX as usize - 1;

pub(super) struct Lift {
    id: u32,
    pub course: Course,
    /// The farthest that it goes in one frame.
    pub stride_px: f32,
    drawn: Aabb,
    sweep: Aabb,
    stages: f64,
    /// In frames. It is empty unless they would bring a neighbour round to other places.
    laps: Vec<u16>,
    has_a_neighbour_in_step: bool,
    is_ground: bool,
}

/// One piece of a lift, as it was drawn.
pub(super) struct LiftPart {
    pub lift: u16,
    pub shape: Shape,
    pub bounds: Aabb,
    pub kinds: Kinds,
}

pub(super) struct Timetable {
    pub lifts: Vec<Lift>,
    by_id: BTreeMap<u32, u16>,
    sweeps: RTree<GeomWithData<Rectangle<[f32; 2]>, LiftPart>>,
    /// In frames, for a rest on the ground.
    ground_waits: Vec<u16>,
    pub dt: f64,
}

impl Timetable {
    pub(super) fn new(arena: &Arena, cell_px: f32) -> Self {
        let settings = arena.settings();
        let dt = f64::from(settings.frame_time());
        let around = arena.world.surroundings();
        let mut lifts: Vec<Lift> = Vec::new();
        let mut by_id = BTreeMap::new();
        let mut parts = Vec::new();
        for (id, piece, mechanism) in around.terrain.mechanisms() {
            let is_met = piece.kinds.meets(Kinds::COLLIDERS.union(Kinds::ACTS_ON_TOUCH))
                && arena.world.is_layer_enabled(id.layer as usize);
            if !is_met || lifts.len() >= MOST_LIFTS {
                continue;
            }
            let Some(course) = mechanism.course.as_ref() else {
                continue;
            };
            let Some(shape) = (around.contact_model.shape_of)(piece, piece.kinds) else { continue };
            let bounds = shape.bounds();
            let sweep = course.sweep_of(&bounds);
            let lift = *by_id.entry(mechanism.id).or_insert_with(|| {
                lifts.push(Lift::new(mechanism.id, course, bounds, cell_px, dt));
                lifts.len() as u16 - 1
            });
            let own = &mut lifts[usize::from(lift)];
            own.drawn = own.drawn.union(&bounds);
            own.is_ground |= piece.kinds.meets(Kinds::GROUND);
            own.sweep = own.sweep.union(&sweep);
            let part = LiftPart { lift, shape: shape.into_owned(), bounds, kinds: piece.kinds };
            parts.push(GeomWithData::new(
                Rectangle::from_corners(sweep.min.to_array(), sweep.max.to_array()),
                part,
            ));
        }
        let longest_s = lifts.iter().map(|lift| lift.course.duration_s()).fold(0.0, f64::max);
        let mut timetable = Self {
            lifts,
            by_id,
            sweeps: RTree::bulk_load(parts),
            ground_waits: spread_over(longest_s, dt),
            dt,
        };
        let air_time_s =
            2.0 * settings.jump_speed / settings.gravity.abs().max(1.0) * (1.0 + settings.air_jumps);
        timetable.find_neighbours(
            settings.run_speed * air_time_s
                + settings.dash_speed * settings.dash_time
                + settings.body_size().max_element(),
        );
        timetable
    }

    fn find_neighbours(&mut self, jump_px: f32) {
        for index in 0..self.lifts.len() {
            let period_s = self.lifts[index].course.duration_s();
            let mut has_one_in_step = false;
            let mut has_one_out_of_step = false;
            self.parts_near(&self.lifts[index].sweep.grown(jump_px), |part| {
                if usize::from(part.lift) != index {
                    let ratio = period_s / self.lifts[usize::from(part.lift)].course.duration_s();
                    let comes_round_after = |laps: f64| (ratio * laps - (ratio * laps).round()).abs() < 0.002;
                    has_one_in_step |= [1.0, 2.0, 3.0].into_iter().any(comes_round_after);
                    has_one_out_of_step |= !comes_round_after(1.0);
                }
            });
            let lift = &mut self.lifts[index];
            lift.has_a_neighbour_in_step = has_one_in_step;
            if has_one_out_of_step && lift.course.repeats {
                let laps_s = (0..WAITS)
                    .map(|laps| laps as f64 * period_s)
                    .take_while(|wait_s| *wait_s <= LONGEST_WAIT_S);
                lift.laps = laps_s
                    .map_while(|wait_s| u16::try_from((wait_s / self.dt).round() as u64).ok())
                    .collect();
            }
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.lifts.is_empty()
    }

    /// Those that ever touch `area`.
    pub(super) fn parts_near<'a>(&'a self, area: &Aabb, mut visit: impl FnMut(&'a LiftPart)) {
        let envelope = AABB::from_corners(area.min.to_array(), area.max.to_array());
        let _: ControlFlow<()> = self.sweeps.locate_in_envelope_intersecting_int(envelope, |entry| {
            visit(&entry.data);
            ControlFlow::Continue(())
        });
    }

    /// Where those lifts go that can be stood on, and that were not ridden through all their stages.
    pub(super) fn sweeps_not_ridden(&self, positions: impl Iterator<Item = LiftPosition>) -> Vec<Aabb> {
        let mut stages = vec![BTreeSet::new(); self.lifts.len()];
        for by_lift in positions.filter(|by_lift| by_lift.is_riding) {
            if let Some(lift) = by_lift.lift {
                stages[usize::from(lift)].insert(by_lift.stage);
            }
        }
        let lifts = self.lifts.iter().zip(stages);
        let unridden = lifts.filter(|(lift, ridden)| lift.is_ground && (ridden.len() as f64) < lift.stages);
        unridden.map(|(lift, _)| lift.sweep).collect()
    }

    /// In frames, by the bits of [`Timing::open_waits`].
    pub(super) fn waits_of(&self, timing: Timing) -> &[u16] {
        timing.home.map_or(&self.ground_waits, |home| &self.lifts[usize::from(home)].laps)
    }

    /// In frames.
    pub(super) fn shortest_wait(&self, timing: Timing) -> u16 {
        if timing.is_open() { self.waits_of(timing)[timing.open_waits.trailing_zeros() as usize] } else { 0 }
    }

    pub(super) fn after_waiting(&self, timing: Timing, frames: u16) -> Timing {
        Timing::settled(timing.time_s + f64::from(frames) * self.dt)
    }

    /// For a rest on this lift. `None` if no wait there would change anything.
    pub(super) fn at_rest_on(&self, lift: u16, time_s: f64) -> Option<Timing> {
        let count = self.lifts[usize::from(lift)].laps.len();
        (count > 1).then(|| Timing { time_s, open_waits: u64::MAX >> (WAITS - count), home: Some(lift) })
    }

    /// A lift whose place is still open is left out.
    #[inline]
    pub(super) fn level_for(&self, timing: Timing, keys: KeyRing) -> LevelState {
        let presence = match timing.home {
            Some(home) => Presence::Only(self.lifts[usize::from(home)].id),
            None if timing.is_open() => Presence::None,
            None => Presence::All,
        };
        LevelState { time_s: timing.time_s, keys, presence }
    }

    /// `earlier` is that of the state that the move began from.
    pub(super) fn position_of(
        &self,
        body: &Body,
        around: Surroundings<'_>,
        earlier: LiftPosition,
    ) -> LiftPosition {
        if around.state.presence == Presence::None {
            return LiftPosition::default();
        }
        let time_s = around.state.time_s;
        if body.is_grounded() {
            let ridden = ground_under(body, around)
                .and_then(|ground| self.by_id.get(&around.mechanism_of(&ground)?.id));
            return match ridden {
                Some(lift) => self.lifts[usize::from(*lift)].riding(*lift, time_s),
                // Some engines still call a body grounded as it leaves a lift's end, or when it has sunk into one.
                None => {
                    LiftPosition { is_riding: !has_fixed_ground(body, around), ..LiftPosition::default() }
                }
            };
        }
        earlier
            .lift
            .and_then(|lift| self.lifts[usize::from(lift)].flying_from(lift, &body.bounds(), time_s))
            .unwrap_or_default()
    }
}

impl Lift {
    fn new(id: u32, course: &Course, drawn: Aabb, cell_px: f32, dt: f64) -> Self {
        let by_length = f64::from(course.length_px() / (STAGE_CELLS * cell_px));
        // An even count puts a stage's start at the far end of a trip there and back.
        let stages =
            2.0 * (by_length.min(course.duration_s() / dt / 2.0).min(MOST_STAGES) / 2.0).ceil().max(2.0);
        Self {
            id,
            course: course.clone(),
            stride_px: (course.top_speed_px_s() * dt) as f32,
            drawn,
            sweep: course.sweep_of(&drawn),
            stages,
            laps: Vec::new(),
            has_a_neighbour_in_step: false,
            is_ground: false,
        }
    }

    fn share_of_its_lap(&self, time_s: f64) -> f64 {
        self.course.phase_s(time_s) / self.course.duration_s()
    }

    fn riding(&self, lift: u16, time_s: f64) -> LiftPosition {
        let stage = (self.share_of_its_lap(time_s) * self.stages) as u16;
        LiftPosition { lift: Some(lift), is_riding: true, stage, offset: self.course.offset_at(time_s) }
    }

    /// `None` once it no longer matters where the lift is.
    fn flying_from(&self, lift: u16, body: &Aabb, time_s: f64) -> Option<LiftPosition> {
        let width_px = self.drawn.size().x + body.size().x;
        let goes_sideways = self.sweep.size().x > self.drawn.size().x + width_px;
        let may_land_on_it_again =
            body.max.x > self.sweep.min.x && body.min.x < self.sweep.max.x && body.max.y < self.sweep.max.y;
        let stage = if self.has_a_neighbour_in_step {
            self.share_of_its_lap(time_s) * FLIGHT_STAGES
        } else if goes_sideways && may_land_on_it_again {
            f64::from((self.drawn.min.x + self.course.offset_at(time_s).x - self.sweep.min.x) / width_px)
        } else {
            return None;
        };
        Some(LiftPosition { lift: Some(lift), is_riding: false, stage: stage as u16, offset: Vec2::ZERO })
    }
}

fn has_fixed_ground(body: &Body, around: Surroundings<'_>) -> bool {
    let near = body.bounds().grown(1.0);
    let mut has_some = false;
    around.for_each_near(&near, Kinds::BLOCKERS, |obstacle, shape| {
        let is_a_wall = shape.as_rect().is_some_and(|rect| rect.min.y < near.center().y);
        has_some |= !obstacle.kinds.meets(Kinds::MOVING) && !is_a_wall && shape.overlaps(&near);
    });
    has_some
}

/// They are uneven, so that no shorter period meets them all at one phase.
fn spread_over(period_s: f64, dt: f64) -> Vec<u16> {
    let golden_share = |index: usize| (index as f64 * 0.618_034).fract();
    let frames = (period_s.min(LONGEST_WAIT_S) / dt).min(u16::MAX.into());
    (0..WAITS).map(|index| ((index as f64 + golden_share(index)) / WAITS as f64 * frames) as u16).collect()
}
