//! A terrain to the bodies that Box2D is given.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{CONTACT_MODEL, chains, convert, merge};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::plan::Remark;
use crate::engine::scale::Scale;
use crate::engine::{Fixture, Plan, PlannedBody};
use crate::geom::Shape;
use crate::physics::{
    CollisionLayer, Kind, Kinds, LevelState, Piece, PieceSource, Settings, Side, Surroundings, Terrain,
};

/// Box2D takes about a kilobyte for each.
const MOST_SHAPES: usize = 500_000;

impl Plan {
    pub(super) fn new(terrain: &Terrain, settings: &Settings) -> Result<Self> {
        super::stepper::foundation()?;
        let scale = Scale { pixels_per_metre: settings.pixels_per_metre };
        let mut plan =
            Self { scale, merges_cells: settings.merge_cells, bodies: Vec::new(), remarks: Vec::new() };
        let around = Surroundings {
            terrain,
            layers_off: &[],
            settings,
            contact_model: &CONTACT_MODEL,
            state: &LevelState::START,
        };
        let shapes: usize =
            terrain.layers.iter().map(|layer| merge::shape_count(layer, settings.merge_cells)).sum();
        if shapes > MOST_SHAPES {
            let message = format!(
                "this level would make {shapes} Box2D shapes, and the limit is {MOST_SHAPES}; use solver=tiles"
            );
            return Err(Diagnostic::new(Code::OverLimit, message));
        }
        for (index, layer) in around.layers() {
            plan.add_layer(index, layer, around)?;
        }
        plan.bodies.retain(|body| !body.fixtures.is_empty());
        chains::join_ghosts(&mut plan.bodies);
        Ok(plan)
    }

    pub(super) fn fits(&self, settings: &Settings) -> bool {
        (self.scale.pixels_per_metre, self.merges_cells) == (settings.pixels_per_metre, settings.merge_cells)
    }

    fn add_layer(&mut self, index: usize, layer: &CollisionLayer, around: Surroundings<'_>) -> Result<()> {
        let merges = self.merges_cells;
        let is_merged = |piece: &Piece| merges && merge::joins_outline(piece, layer);
        let fixtures = merge::cell_fixtures(layer, around, self.scale, merges)?;
        let cells = self.bodies.len();
        let mut bodies_of_tiles = BTreeMap::new();
        self.bodies.push(PlannedBody {
            layer: index,
            object: None,
            is_dynamic: false,
            mechanism: None,
            position: Vec2::ZERO,
            fixtures,
        });

        for (at, piece) in layer.pieces().iter().enumerate().filter(|(_, piece)| !is_merged(piece)) {
            let mechanism = if piece.kinds.meets(Kinds::CHANGING) { piece.mechanism.clone() } else { None };
            let body = match piece.source {
                PieceSource::Cell(_) => match &mechanism {
                    None => cells,
                    Some(shared) => *bodies_of_tiles.entry(shared.id).or_insert_with(|| {
                        self.bodies.push(PlannedBody {
                            layer: index,
                            object: None,
                            is_dynamic: false,
                            mechanism: mechanism.clone(),
                            position: Vec2::ZERO,
                            fixtures: Vec::new(),
                        });
                        self.bodies.len() - 1
                    }),
                },
                PieceSource::Object(object) => {
                    if self.bodies.last().is_none_or(|body| body.object != Some(object)) {
                        let is_dynamic = piece.material.dynamic
                            && mechanism.is_none()
                            && piece.shape.is_filled()
                            && piece.kinds.meets(Kinds::WALLS);
                        let position = self.scale.to_metres(piece.shape.bounds().center());
                        self.bodies.push(PlannedBody {
                            layer: index,
                            object: Some(object),
                            is_dynamic,
                            mechanism,
                            position,
                            fixtures: Vec::new(),
                        });
                    }
                    self.bodies.len() - 1
                }
            };
            let (fixtures, remark) = self.piece_fixtures(at, piece, &self.bodies[body], around);
            self.bodies[body].fixtures.extend(fixtures);
            self.remarks.extend(remark.map(|diagnostic| Remark { layer: index, piece: at, diagnostic }));
        }
        Ok(())
    }

    fn piece_fixtures(
        &self,
        at: usize,
        piece: &Piece,
        body: &PlannedBody,
        around: Surroundings<'_>,
    ) -> (Vec<Fixture>, Option<Diagnostic>) {
        let space = convert::BodySpace { scale: self.scale, origin: body.position };
        let (geometries, mut remark) = convert::piece_geometry(piece, space, body.is_dynamic);
        let mut fixtures: Vec<_> = geometries
            .into_iter()
            .map(|geometry| Fixture::new(geometry, piece.kinds, piece.material, Some(at)))
            .collect();
        let bounds = piece.shape.bounds();
        if piece.kinds.has(Kind::Ladder) && !fixtures.is_empty() && around.is_ladder_top(&bounds) {
            let top = chains::one_sided(&space.points(&Shape::Rect(bounds).outline()), true, Side::Top);
            fixtures.extend(
                top.into_iter()
                    .map(|chain| Fixture::new(chain, Kind::OneWay.into(), piece.material, Some(at))),
            );
        }
        if piece.material.dynamic
            && !body.is_dynamic
            && body.mechanism.is_none()
            && remark.is_none()
            && piece.kinds.meets(Kinds::GROUND)
        {
            let message = "is marked dynamic, but lines, one-way shapes and cells have no mass in Box2D, so it is static";
            remark = Some(Diagnostic::new(Code::Box2dStatic, message));
        }
        (fixtures, remark)
    }
}
