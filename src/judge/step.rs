//! The ways in which one body's own move can be wrong.

use glam::Vec2;

use crate::geom::{Aabb, Shape};
use crate::physics::settings::JumpOn;
use crate::physics::{
    Axis, Body, Keys, Kind, Kinds, Motion, Obstacle, STEEPEST_GROUND, Side, Site, Surroundings,
    rounding_slack,
};

/// Jitter is this many turns of direction, each within `JITTER_GAP` steps of the last.
pub(super) const JITTER_TURNS: u8 = 4;
pub(super) const JITTER_GAP: u8 = 6;
/// The box that fits inside a circle is this share of its width short on each side.
const ROUND_CORNER_SHARE: f32 = 0.15;

/// One body's recent turns of direction on one axis.
#[derive(Clone, Copy, Default)]
struct Turns {
    direction: f32,
    count: u8,
    steps_since: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BodyHistory {
    keys: Keys,
    position: Vec2,
    turns: [Turns; 2],
    /// A one-way top that the feet have crossed from above, and are not yet clearly under.
    sinking_into: Option<Obstacle>,
}

impl BodyHistory {
    pub(super) fn remember(&mut self, keys: Keys, motion: &Motion) {
        self.keys = keys;
        self.position = motion.to;
    }
}

pub(super) struct JudgedStep<'a> {
    motion: &'a Motion,
    around: Surroundings<'a>,
    margin: f32,
    /// How far away a solid can still act.
    reach: f32,
    moved: Vec2,
    start: Aabb,
    end: Aabb,
    /// The boxes less the margin. Nothing solid may reach into these.
    start_core: Aabb,
    end_core: Aabb,
    moves_both_axes_at_once: bool,
    is_round: bool,
}

impl<'a> JudgedStep<'a> {
    pub(super) fn new(motion: &'a Motion, body: &Body, around: Surroundings<'a>, blur_px: f32) -> Self {
        let start = Aabb::from_min_size(motion.from, motion.size);
        let end = Aabb::from_min_size(motion.to, motion.size);
        let model = around.contact_model;
        let margin = around.glitch_margin(&start.union(&end)) + blur_px;
        let is_round = (model.is_round)(body, around.settings);
        let inset = margin
            + motion.size.min_element()
                * model.sink_share.max(if is_round { ROUND_CORNER_SHARE } else { 0.0 });
        let start_core = start.shrunk(inset);
        let end_core = end.shrunk(inset);
        Self {
            motion,
            around,
            margin,
            reach: model.reach_in_margins * margin,
            moved: motion.to - motion.from,
            start,
            end,
            start_core,
            end_core,
            moves_both_axes_at_once: model.moves_both_axes_at_once,
            is_round,
        }
    }

    pub(super) fn embedded(&self) -> Option<Obstacle> {
        if self.around.contact_model.may_cut_into_slopes && self.is_on_a_slant() {
            let middle = self.end.center();
            let radius = self.margin.min(self.end_core.size().min_element() / 2.0);
            return self.around.first_overlap(&Aabb::new(middle, middle).grown(radius), Kinds::WALLS);
        }
        self.around.first_overlap(&self.end_core, Kinds::WALLS)
    }

    /// The straight path, both L-shaped ones and the way up or down a slant must each cross a solid that neither end is in.
    pub(super) fn tunnelled(&self) -> Option<Obstacle> {
        // Getting past anything takes a move of at least the body's own size.
        if self.moved.abs().cmplt(self.start_core.size()).all() {
            return None;
        }
        let crossed = |from: Aabb, by: Vec2| {
            let mut found = None;
            self.around.for_each_near(&from.union(&from.translated(by)), Kinds::WALLS, |solid, shape| {
                let is_swept =
                    |&(a, b): &(Vec2, Vec2)| Shape::Polygon(vec![a, b, b - by, a - by]).overlaps(&from);
                if found.is_none()
                    && !shape.overlaps(&self.start_core)
                    && !shape.overlaps(&self.end_core)
                    && shape.edges().iter().any(is_swept)
                {
                    found = Some(solid);
                }
            });
            found
        };
        let by_way_of = |first: Vec2| {
            crossed(self.start_core, first)
                .or_else(|| crossed(self.start_core.translated(first), self.moved - first))
        };
        let solid = crossed(self.start_core, self.moved)?;
        by_way_of(self.moved * Vec2::X)?;
        by_way_of(self.moved * Vec2::Y)?;
        if let Some(ground) = self.ground_after_the_stride() {
            let climb = Vec2::new(self.moved.x, ground - self.start.max.y);
            by_way_of(climb)?;
            let risen = self.start_core.translated(climb * Vec2::Y);
            crossed(self.start_core, climb * Vec2::Y)
                .or_else(|| crossed(risen, climb * Vec2::X))
                .or_else(|| crossed(self.start_core.translated(climb), self.moved - climb))?;
        }
        // A fast walk over a hill, or a slide down one, follows none of the three paths.
        let is_shallow = self.motion.intended.y.abs() < self.motion.intended.x.abs();
        let is_walk = (is_shallow || self.motion.was_pushed) && self.is_near_slant();
        (!is_walk).then_some(solid)
    }

    /// A slow fall takes several steps to be told from rounding, so a crossing is remembered.
    pub(super) fn fell_through(&self, memory: &mut BodyHistory) -> Option<Obstacle> {
        if memory.position != self.motion.from {
            memory.sinking_into = None;
        }
        let earlier = memory.sinking_into.take();
        if self.moved.y < 0.0 || self.motion.passes_one_ways || !self.around.terrain.kinds.has(Kind::OneWay) {
            return None;
        }
        let is_over = |core: &Aabb, top: &Aabb| core.min.x < top.max.x && top.min.x < core.max.x;
        let platform = earlier
            .or_else(|| self.top_crossed())
            .filter(|top| is_over(&self.end_core, &top.bounds) || earlier.is_none())?;
        let is_through = self.end_core.max.y > platform.bounds.min.y;
        memory.sinking_into = (!is_through).then_some(platform);
        is_through.then_some(platform)
    }

    /// A level one-way top that lies under the body at both ends of the step, and that its feet went below.
    fn top_crossed(&self) -> Option<Obstacle> {
        let slack = rounding_slack(&self.start);
        let mut under_the_start = None;
        let mut under_the_end = None;
        self.around.for_each_near(&self.start.union(&self.end), Kind::OneWay.into(), |platform, shape| {
            let top = platform.bounds.min.y;
            let is_level = shape.as_rect().is_some() || platform.bounds.size().y == 0.0;
            let faces_up = match platform.site {
                Site::Cell(_) => true,
                Site::Piece(index) => {
                    self.around.terrain.layers[platform.layer].pieces()[index].side == Side::Top
                }
            };
            if !is_level || !faces_up || self.start.max.y > top + slack || self.end.max.y <= top + slack {
                return;
            }
            for (core, under) in
                [(self.start_core, &mut under_the_start), (self.end_core, &mut under_the_end)]
            {
                if core.min.x < platform.bounds.max.x && platform.bounds.min.x < core.max.x {
                    *under = under.or(Some(platform));
                }
            }
        });
        let (start, end) = under_the_start.zip(under_the_end)?;
        (start.bounds.min.y == end.bounds.min.y && !self.is_round).then_some(end)
    }

    /// Where a slant would have taken the feet, had the body only moved sideways.
    fn ground_after_the_stride(&self) -> Option<f32> {
        let ahead = self.start_core.translated(self.moved * Vec2::X);
        let rise = self.moved.x.abs() * STEEPEST_GROUND + self.margin;
        let soles =
            Aabb::new(ahead.min.with_y(self.start.max.y - rise), ahead.max.with_y(self.start.max.y + rise));
        let (ground, _) = self.around.ground_within(&soles)?;
        if !self.is_near_slant() {
            return None;
        }
        Some(ground)
    }

    pub(super) fn snagged(&self, axis: Axis) -> bool {
        let intended = self.motion.intended[axis.along()];
        let progress = self.moved[axis.along()] * intended.signum();
        // Where a hit on the other axis also cuts the move short, only a dead stop counts.
        let is_stopped = progress < intended.abs() - self.margin
            && (!self.moves_both_axes_at_once || progress < self.margin.min(intended.abs() / 4.0));
        let other = if axis == Axis::X { Axis::Y } else { Axis::X };
        let is_cut_by_impact = || {
            self.moves_both_axes_at_once
                && self.moved[other.along()].abs() < self.motion.intended[other.along()].abs() / 2.0
                && self.is_fast(other)
        };
        intended != 0.0
            && is_stopped
            && !self.has_face_ahead(axis)
            && !self.is_explained()
            && !is_cut_by_impact()
    }

    /// An engine that lets a body sink in looks for a time of impact only on a move of about that depth.
    fn is_fast(&self, axis: Axis) -> bool {
        self.motion.intended[axis.along()].abs()
            > self.motion.size.min_element() * self.around.contact_model.sink_share / 2.0
    }

    pub(super) fn popped(&self, axis: Axis) -> bool {
        let intended = self.motion.intended[axis.along()];
        let moved = self.moved[axis.along()];
        let is_head_bump = axis == Axis::Y && intended < 0.0 && moved > 0.0 && self.has_face_ahead(axis);
        let farthest = intended.max(0.0) + if is_head_bump { self.motion.fall_after_a_stop } else { 0.0 };
        (moved < intended.min(0.0) - self.reach || moved > farthest + self.reach) && !self.is_explained()
    }

    pub(super) fn jitters(&self, memory: &mut BodyHistory, keys: Keys, axis: Axis) -> bool {
        let turns = &mut memory.turns[axis.along()];
        let is_bouncing =
            axis == Axis::Y && keys.holds(Keys::JUMP) && self.around.settings.jump_on == JumpOn::Hold;
        if is_bouncing
            || memory.keys != keys
            || memory.position != self.motion.from
            || turns.steps_since >= JITTER_GAP
        {
            *turns = Turns::default();
        }
        turns.steps_since += 1;
        let moved = self.moved[axis.along()];
        if moved.abs() <= self.margin {
            return false;
        }
        let is_turn = std::mem::replace(&mut turns.direction, moved.signum()) == -moved.signum()
            && !self.is_explained();
        if is_turn || turns.count == 0 {
            turns.steps_since = 0;
        }
        turns.count = turns.count.saturating_add(is_turn.into());
        is_turn && turns.count >= JITTER_TURNS
    }

    /// A thin slab at the leading face. Solvers differ on which end of the move they take the other axis from, so it covers both.
    fn slab_ahead(&self, axis: Axis) -> Aabb {
        let along = axis.along();
        let across = axis.across();
        let mut face =
            if self.motion.intended[along] > 0.0 { self.end.max[along] } else { self.end.min[along] };
        // A body that met a ceiling has begun to fall away from it.
        if axis == Axis::Y && self.motion.intended.y < 0.0 {
            face -= self.moved.y.clamp(0.0, self.motion.fall_after_a_stop);
        }
        // Such an engine rests a body up to its slop inside a surface, which is then no face in the way of a move along it.
        let (inset, depth) = if !self.moves_both_axes_at_once {
            (0.0, self.reach)
        } else if axis == Axis::X && self.moved.y.abs() <= self.margin {
            (self.margin, self.reach)
        } else {
            (-self.reach, self.reach)
        };
        let both = self.start.union(&self.end);
        Aabb::new(
            axis.pair(face - depth, both.min[across] + inset),
            axis.pair(face + depth, both.max[across] - inset),
        )
    }

    fn has_face_ahead(&self, axis: Axis) -> bool {
        let is_falling = axis == Axis::Y && self.motion.intended.y > 0.0;
        let kinds = if is_falling { Kinds::BLOCKERS } else { Kinds::WALLS };
        self.around.first_overlap(&self.slab_ahead(axis), kinds).is_some()
    }

    fn is_explained(&self) -> bool {
        self.motion.was_pushed || self.is_near_slant()
    }

    fn is_on_a_slant(&self) -> bool {
        self.around.has_slant_in(&self.end.grown(self.reach))
    }

    /// Whether anything that the body brushed could have turned it aside.
    fn is_near_slant(&self) -> bool {
        let reach = self.start.union(&self.end).grown(self.reach);
        self.around.has_slant_in(&reach)
            || (self.is_round && self.around.first_overlap(&reach, Kinds::GROUND).is_some())
    }

    /// The solid to blame for a snag or a pop: one that the body started in, or else one at its leading corners.
    pub(super) fn touched(&self, axis: Axis) -> Option<Obstacle> {
        let slab = self.slab_ahead(axis);
        let ahead = Vec2::from(axis.pair::<f32, [f32; 2]>(
            self.motion.intended[axis.along()].signum() * slab.size()[axis.along()],
            0.0,
        ));
        let started_in = self.around.first_overlap(&self.start_core, Kinds::WALLS);
        started_in.or_else(|| {
            self.around.first_overlap(&slab.translated(ahead * 2.0).grown(self.margin * 1.25), Kinds::WALLS)
        })
    }
}
