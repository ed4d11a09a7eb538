//! After which waits a move, made with no lift there, would have met one.

use glam::Vec2;

use super::timetable::{LiftPart, Timetable};
use super::timing::{Timing, WAITS};
use crate::geom::Aabb;
use crate::physics::settings::key;
use crate::physics::{Kind, Kinds};
use crate::search::arena::Arena;

/// One for each worker of a search, so that a move allocates nothing.
pub(super) struct Meetings<'a> {
    timetable: &'a Timetable,
    margin_px: f32,
    /// How far below a one-way top the engine still lifts the feet onto it.
    one_way_depth_px: f32,
    /// The waits after which the move meets nothing.
    pub clear_waits: u64,
    /// For each lift that is worth meeting, the wait that meets it soonest.
    pub boardings: Vec<Boarding>,
    /// All the moves from one state begin with the lifts in the same places.
    last_places: Option<LiftPlaces>,
}

/// Where a lift is after each open wait.
struct LiftPlaces {
    lift: u16,
    timing: Timing,
    offsets: [Vec2; WAITS],
}

#[derive(Clone, Copy)]
pub(super) struct Boarding {
    lift: u16,
    frame: usize,
    pub wait_frames: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meeting {
    None,
    InTheWay,
    /// The body lands on it, or it acts on the body.
    OfUse,
}

impl<'a> Meetings<'a> {
    pub(super) fn new(timetable: &'a Timetable, arena: &Arena) -> Self {
        let settings = arena.settings();
        let own_settings = arena.engine().profile().own_settings;
        let depths = [(key::tile_bias, settings.tile_bias), (key::one_way_margin, settings.one_way_margin)];
        let one_way_depth_px = depths
            .iter()
            .filter(|(key, _)| own_settings.contains(key))
            .map(|(_, px)| *px)
            .fold(0.0, f32::max);
        // An engine with whole pixels rounds a lift's place.
        let margin_px = arena.world.surroundings().touching_distance(&arena.player().bounds()) + 0.5;
        Self {
            timetable,
            margin_px,
            one_way_depth_px,
            clear_waits: 0,
            boardings: Vec::new(),
            last_places: None,
        }
    }

    /// Whether any lift ever comes to a body here.
    pub(super) fn is_swept(&self, body: &Aabb) -> bool {
        let mut is_swept = false;
        self.timetable.parts_near(&body.grown(self.margin_px), |_| is_swept = true);
        is_swept
    }

    /// `path` has the body after each frame of a move that began at `start`.
    pub(super) fn find(&mut self, timing: Timing, start: Aabb, path: &[Aabb]) {
        let timetable = self.timetable;
        self.clear_waits = timing.open_waits;
        self.boardings.clear();
        let covered = path.iter().fold(start, |all, body| all.union(body)).grown(self.margin_px);
        timetable.parts_near(&covered, |part| {
            if Some(part.lift) != timing.home {
                self.meet(part, timing, covered, start, path);
            }
        });
    }

    fn offsets_at_the_start(&mut self, lift: u16, timing: Timing) -> [Vec2; WAITS] {
        if let Some(known) = self.last_places.as_ref().filter(|it| it.lift == lift && it.timing == timing) {
            return known.offsets;
        }
        let timetable = self.timetable;
        let course = &timetable.lifts[usize::from(lift)].course;
        let waits = timetable.waits_of(timing);
        let mut offsets = [Vec2::ZERO; WAITS];
        for wait in timing.waits() {
            offsets[wait] = course.offset_at(timing.time_s + f64::from(waits[wait]) * timetable.dt);
        }
        self.last_places = Some(LiftPlaces { lift, timing, offsets });
        offsets
    }

    fn meet(&mut self, part: &LiftPart, timing: Timing, covered: Aabb, start: Aabb, path: &[Aabb]) {
        let timetable = self.timetable;
        let lift = &timetable.lifts[usize::from(part.lift)];
        let within_reach = covered.grown(lift.stride_px * path.len() as f32);
        let waits = timetable.waits_of(timing);
        let offsets = self.offsets_at_the_start(part.lift, timing);
        for wait in timing.waits() {
            let offset_after = |frames: usize| {
                lift.course
                    .offset_at(timing.time_s + (usize::from(waits[wait]) + frames) as f64 * timetable.dt)
            };
            let mut seen_before = start.translated(-offsets[wait]);
            if !lift.course.has_leaps()
                && !within_reach.translated(seen_before.min - start.min).touches(&part.bounds)
            {
                continue;
            }
            for (frame, body) in (1..).zip(path) {
                let seen = body.translated(-offset_after(frame));
                let contact = self.contact(part, seen_before, seen);
                if contact != Meeting::None {
                    self.clear_waits &= !(1 << wait);
                    if contact == Meeting::OfUse {
                        self.offer(Boarding { lift: part.lift, frame, wait_frames: waits[wait] });
                    }
                    break;
                }
                seen_before = seen;
            }
        }
    }

    /// Takes the body before and after a frame, as the part sees it.
    fn contact(&self, part: &LiftPart, before: Aabb, after: Aabb) -> Meeting {
        let passed = before.union(&after).grown(self.margin_px);
        if !passed.touches(&part.bounds) || !part.shape.overlaps(&passed) {
            return Meeting::None;
        }
        let is_harmless = !part.kinds.has(Kind::Hazard);
        if !part.kinds.meets(Kinds::GROUND) {
            return if is_harmless { Meeting::OfUse } else { Meeting::InTheWay };
        }
        let columns = Aabb::new(passed.min.with_y(f32::MIN), passed.max.with_y(f32::MAX));
        let top = part.shape.top_within(&columns).unwrap_or(part.bounds.min.y);
        let rise = if part.shape.as_rect().is_some() { 0.0 } else { passed.size().x };
        let comes_down: Vec2 = after.min - before.min;
        let was_above = |depth_px: f32| before.max.y <= top + rise + self.margin_px + depth_px;
        if part.kinds.meets(Kinds::WALLS) || !is_harmless {
            let is_of_use = is_harmless && (was_above(0.0) || part.kinds.meets(Kinds::ACTS_ON_TOUCH));
            return if is_of_use { Meeting::OfUse } else { Meeting::InTheWay };
        }
        let lands = was_above(self.one_way_depth_px) && comes_down.y > -self.margin_px;
        if lands { Meeting::OfUse } else { Meeting::None }
    }

    fn offer(&mut self, boarding: Boarding) {
        match self.boardings.iter_mut().find(|known| known.lift == boarding.lift) {
            Some(known) if boarding.frame < known.frame => *known = boarding,
            Some(_) => {}
            None => self.boardings.push(boarding),
        }
    }
}
