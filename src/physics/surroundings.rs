//! Questions about the terrain that engines, the controller and the judge ask.

use std::borrow::Cow;

use glam::{IVec2, Vec2};

use super::Presence;
use super::{
    Body, CollisionLayer, Kind, Kinds, LevelState, Mechanism, Piece, PieceId, PieceSource, Ramp, Settings,
    Support, Terrain, TileForm,
};
use crate::diagnostic::{quoted, short_pair};
use crate::geom::{Aabb, Shape, ulp};

/// How an engine's bodies meet the terrain. The controller and the judge ask this, and never which engine runs.
#[derive(Debug)]
pub(crate) struct ContactModel {
    /// The overlap or gap at which a body comes to rest.
    pub slop_px: fn(&Settings) -> f32,
    /// How far a body is allowed into a solid on purpose.
    pub tolerance_px: fn(&Settings) -> f32,
    /// How far away a solid can still act on a body. At 1, only by touching it.
    pub reach_in_margins: f32,
    /// The share of its smaller side by which a body may enter a solid, to be pushed out over the next steps.
    pub sink_share: f32,
    /// Then an impact on one axis also cuts the move on the other short.
    pub moves_both_axes_at_once: bool,
    pub is_round: fn(&Body, &Settings) -> bool,
    /// The shape that a piece has for a question about these kinds; `None` if it is not there, or has moved.
    pub shape_of: fn(&Piece, Kinds) -> Option<Cow<'_, Shape>>,
    /// What is under a body that has been put somewhere.
    pub support_at_rest: fn(&Body, Surroundings<'_>) -> Support,
    pub platforms: PlatformResponse,
    /// It heeds `ride_down`, `ride_up` and `platform_sweep`.
    pub has_platform_switches: bool,
    /// Many games carry one point of the body along a slope, and let the corners of its box go into the ground.
    pub may_cut_into_slopes: bool,
}

/// How a moving platform moves a body under an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlatformResponse {
    /// It carries and pushes the body before the engine's step, to which it then stands still.
    Shoves,
    /// The same, and it is always on a whole pixel.
    ShovesByWholePixels,
    /// It carries the body, and the engine's own recovery does the pushing.
    IsRecoveredFrom,
    /// It is a body of the engine's, and moves during the step.
    IsKinematic,
}

impl PlatformResponse {
    pub(crate) fn shoves(self) -> bool {
        matches!(self, Self::Shoves | Self::ShovesByWholePixels)
    }
}

/// The terrain as it is for one step: which layers are on, where its platforms are, and under which settings.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub terrain: &'a Terrain,
    /// Sorted.
    pub layers_off: &'a [usize],
    pub settings: &'a Settings,
    pub contact_model: &'static ContactModel,
    pub state: &'a LevelState,
}

/// One cell or piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Obstacle {
    pub layer: usize,
    pub site: Site,
    pub kinds: Kinds,
    pub bounds: Aabb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Cell(IVec2),
    Piece(usize),
}

impl Obstacle {
    pub(crate) fn piece_id(&self) -> Option<PieceId> {
        match self.site {
            Site::Cell(_) => None,
            Site::Piece(index) => Some(PieceId { layer: self.layer as u32, index: index as u32 }),
        }
    }

    pub(crate) fn source(&self, terrain: &Terrain) -> PieceSource {
        match self.site {
            Site::Cell(cell) => PieceSource::Cell(cell),
            Site::Piece(index) => terrain.layers[self.layer].pieces()[index].source,
        }
    }

    /// What it is to a body that stands on it.
    #[inline]
    pub(crate) fn support(&self) -> Support {
        if self.kinds.meets(Kinds::WALLS) { Support::Solid } else { Support::OneWay }
    }

    /// ``cell (8, 15), solid on layer `main` ``.
    pub(crate) fn describe(&self, terrain: &Terrain) -> String {
        let layer = &terrain.layers[self.layer];
        let cell = |cell: IVec2| format!("cell ({}, {})", cell.x, cell.y);
        let place = match self.site {
            Site::Cell(at) => cell(at),
            Site::Piece(index) => match &layer.pieces()[index] {
                Piece { source: PieceSource::Cell(at), .. } => cell(*at),
                piece => format!("the {} at {}", piece.shape.noun(), short_pair(self.bounds.min)),
            },
        };
        let moving = if self.kinds.meets(Kinds::MOVING) { "moving " } else { "" };
        format!("{place}, {moving}{} on layer {}", self.kinds.words(), quoted(&layer.name))
    }
}

/// How far apart two edges may be and still count as one, given that `y − h + h` need not be `y`.
#[inline]
pub(crate) fn rounding_slack(area: &Aabb) -> f32 {
    2.0 * ulp(area.magnitude())
}

impl<'a> Surroundings<'a> {
    #[inline(always)]
    fn is_on(self, layer: usize) -> bool {
        self.layers_off.is_empty() || self.layers_off.binary_search(&layer).is_err()
    }

    #[inline]
    pub(crate) fn layers(self) -> impl Iterator<Item = (usize, &'a CollisionLayer)> {
        self.terrain.layers.iter().enumerate().filter(move |(index, _)| self.is_on(*index))
    }

    /// The layers that are on and hold any of these kinds. A step asks [`Self::layers_near`], since a world has many.
    #[inline(always)]
    pub(crate) fn layers_with(self, kinds: Kinds) -> impl Iterator<Item = (usize, &'a CollisionLayer)> {
        self.layers_among(&self.terrain.index.filled, kinds)
    }

    /// The same in the same order, less some that do not touch `area`.
    #[inline(always)]
    pub(crate) fn layers_near(
        self,
        area: &Aabb,
        kinds: Kinds,
    ) -> impl Iterator<Item = (usize, &'a CollisionLayer)> + use<'a> {
        self.layers_among(self.terrain.index.near(area), kinds)
    }

    #[inline(always)]
    fn layers_among(
        self,
        listed: &'a [(usize, Kinds)],
        kinds: Kinds,
    ) -> impl Iterator<Item = (usize, &'a CollisionLayer)> {
        let wanted = listed.iter().filter(move |(index, held)| held.meets(kinds) && self.is_on(*index));
        wanted.map(move |(index, _)| (*index, &self.terrain.layers[*index]))
    }

    /// The layer whose cells can stop a move, if just one such is on.
    #[inline(always)]
    pub(crate) fn only_grid(self) -> Option<&'a CollisionLayer> {
        let mut grids = self.terrain.grids.iter().filter(|index| self.is_on(**index));
        let first = grids.next()?;
        grids.next().is_none().then(|| &self.terrain.layers[*first])
    }

    /// The longest side of a cell on any layer that is on, or 0.
    pub(crate) fn largest_cell_px(self) -> f32 {
        let largest = self.terrain.by_cell_size.iter().find(|index| self.is_on(**index));
        largest.map_or(0.0, |index| self.terrain.layers[*index].cell_size.max_element())
    }

    /// The gap or overlap within which a body counts as just touching.
    pub(crate) fn contact_margin(self, area: &Aabb) -> f32 {
        (self.contact_model.slop_px)(self.settings).max(0.01) + rounding_slack(area)
    }

    /// How far away a surface may be, and still be what a body rests against.
    pub(crate) fn touching_distance(self, area: &Aabb) -> f32 {
        self.contact_margin(area) * self.contact_model.reach_in_margins
    }

    /// How wrong a step may be before it is a glitch.
    pub(crate) fn glitch_margin(self, area: &Aabb) -> f32 {
        let tolerance = (self.contact_model.tolerance_px)(self.settings);
        self.contact_margin(area).max(tolerance + rounding_slack(area))
    }

    pub(crate) fn mechanism_of(self, obstacle: &Obstacle) -> Option<&'a Mechanism> {
        self.terrain.piece(obstacle.piece_id()?).mechanism.as_deref()
    }

    /// How far it is from where it was drawn.
    pub(crate) fn offset_of(self, mechanism: &Mechanism) -> Vec2 {
        let Some(course) = &mechanism.course else { return Vec2::ZERO };
        let offset = course.offset_at(self.state.time_s);
        if self.contact_model.platforms == PlatformResponse::ShovesByWholePixels {
            offset.round()
        } else {
            offset
        }
    }

    /// The piece where it is now, or `None` if it is gone.
    pub(crate) fn placed<'piece>(self, drawn: &'piece Piece) -> Option<Cow<'piece, Piece>> {
        match drawn.mechanism.as_deref() {
            Some(mechanism) if !mechanism.is_present(self.state) => None,
            Some(mechanism) if mechanism.course.is_some() => {
                Some(Cow::Owned(drawn.translated(self.offset_of(mechanism))))
            }
            _ => Some(Cow::Borrowed(drawn)),
        }
    }

    /// Visits, where they are now, the layer's pieces of these kinds that may touch `area`.
    #[inline]
    pub(crate) fn pieces_near(
        self,
        layer: &CollisionLayer,
        area: &Aabb,
        kinds: Kinds,
        mut visit: impl FnMut(usize, &Piece),
    ) {
        layer.drawn_pieces_near(area, kinds, |index, drawn| {
            if !drawn.kinds.meets(Kinds::CHANGING) {
                visit(index, drawn);
            } else if let Some(piece) = self.placed(drawn).filter(|piece| piece.reach().touches(area)) {
                visit(index, &piece);
            }
        });
    }

    /// Visits the ramps that can be walked up, and so no ceiling.
    #[inline]
    pub(crate) fn ramps_near(self, layer: &CollisionLayer, area: &Aabb, mut visit: impl FnMut(usize, Ramp)) {
        self.pieces_near(layer, area, Kind::Slope.into(), |index, piece| {
            if let TileForm::Ramp(ramp) = piece.tile_form
                && !ramp.is_ceiling
            {
                visit(index, ramp);
            }
        });
    }

    /// False only if nothing that moves ever touches `area`.
    #[inline]
    pub(crate) fn may_have_movers_in(self, area: &Aabb) -> bool {
        self.state.presence != Presence::None && self.may_have_pieces_in(area, Kinds::MOVING)
    }

    /// False only if no piece of these kinds ever touches `area`.
    #[inline]
    pub(crate) fn may_have_pieces_in(self, area: &Aabb, kinds: Kinds) -> bool {
        self.layers_near(area, kinds).any(|(_, layer)| layer.may_have_pieces_in(area, kinds))
    }

    /// Visits everything of these kinds that may touch `area`, in the shape that the engine gives it. Of a long line, it gives a part.
    #[inline]
    pub(crate) fn for_each_near(self, area: &Aabb, kinds: Kinds, mut visit: impl FnMut(Obstacle, &Shape)) {
        for (index, layer) in self.layers_near(area, kinds) {
            if layer.has_cells_of(kinds) {
                layer.cells.for_each_filled_in(layer.cells_touching(area), |cell, found| {
                    if found.meets(kinds) {
                        let bounds = layer.cell_bounds(cell);
                        visit(
                            Obstacle { layer: index, site: Site::Cell(cell), kinds: found, bounds },
                            &Shape::Rect(bounds),
                        );
                    }
                });
            }
            self.pieces_near(layer, area, kinds, |at, piece| {
                let Some(shape) = (self.contact_model.shape_of)(piece, kinds) else { return };
                let obstacle =
                    |bounds| Obstacle { layer: index, site: Site::Piece(at), kinds: piece.kinds, bounds };
                match (&shape, &piece.stretches) {
                    (Cow::Borrowed(_), Some(stretches)) => {
                        if let Some(near) = stretches.near(area) {
                            visit(obstacle(stretches.bounds), &near);
                        }
                    }
                    _ => visit(obstacle(shape.bounds()), &shape),
                }
            });
        }
    }

    pub(crate) fn first_overlap(self, area: &Aabb, kinds: Kinds) -> Option<Obstacle> {
        let mut found = None;
        self.for_each_near(area, kinds, |obstacle, shape| {
            if found.is_none() && shape.overlaps(area) {
                found = Some(obstacle);
            }
        });
        found
    }

    /// Whether a body could be here, touching walls but in none.
    pub(crate) fn has_room_for(self, bounds: &Aabb) -> bool {
        self.first_overlap(&bounds.shrunk(self.contact_margin(bounds)), Kinds::WALLS).is_none()
    }

    /// The highest ground within `area`, and what it is.
    pub(crate) fn ground_within(self, area: &Aabb) -> Option<(f32, Obstacle)> {
        let mut highest: Option<(f32, Obstacle)> = None;
        self.for_each_near(area, Kinds::GROUND, |obstacle, shape| {
            if let Some(top) =
                shape.top_within(area).filter(|top| highest.is_none_or(|(best, _)| *top < best))
            {
                highest = Some((top, obstacle));
            }
        });
        highest
    }

    /// Whether a ramp or any slanted edge of the ground reaches into `area`.
    pub(crate) fn has_slant_in(self, area: &Aabb) -> bool {
        let mut has_slant = false;
        self.for_each_near(area, Kinds::GROUND, |obstacle, shape| {
            let is_slanted = |&(a, b): &(Vec2, Vec2)| a.x != b.x && a.y != b.y && area.is_crossed_by(a, b);
            let is_ramp = obstacle.kinds.has(Kind::Slope) && obstacle.bounds.touches(area);
            has_slant |=
                is_ramp || (!matches!(shape, Shape::Rect(_)) && shape.edges().iter().any(is_slanted));
        });
        has_slant
    }

    /// A hazard that blocks can never be overlapped, so for those touching is enough.
    pub(crate) fn touches_hazard(self, area: &Aabb) -> bool {
        let margin = self.contact_margin(area);
        let inner = area.shrunk(margin);
        let outer = area.grown(margin);
        let mut touches = false;
        self.for_each_near(&outer, Kind::Hazard.into(), |obstacle, shape| {
            touches |= shape.overlaps(if obstacle.kinds.meets(Kinds::GROUND) { &outer } else { &inner });
        });
        touches
    }

    /// The top of the highest ladder part that reaches into `area`.
    pub(crate) fn ladder_top_in(self, area: &Aabb) -> Option<f32> {
        let mut top: Option<f32> = None;
        self.for_each_near(area, Kind::Ladder.into(), |obstacle, shape| {
            if shape.overlaps(area) {
                top = Some(top.map_or(obstacle.bounds.min.y, |top| top.min(obstacle.bounds.min.y)));
            }
        });
        top
    }

    /// Whether no more ladder follows above this part. A gap of under two pixels is sloppy drawing, not an end.
    pub(crate) fn is_ladder_top(self, part: &Aabb) -> bool {
        let above = Aabb::new(part.min - Vec2::Y * 2.0, Vec2::new(part.max.x, part.min.y));
        self.ladder_top_in(&above.shrunk(self.contact_margin(part))).is_none()
    }
}
