//! The axis-separated tile solver. With every switch at its first value it is the classic rule, bit for bit.

mod cures;
mod hits;
mod mover;
mod phases;
mod probe;
mod ramps;
mod resolved;
mod shortcut;
mod suitability;

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use mover::TileMover;

use super::cache::Cache;
use super::interface::{Engine, Profile, Props, SearchCosts, SharedStepper, Stepper};
use super::phase::{BodyFrame, Phase};
use super::plan::{Plan, Remark};
use crate::diagnostic::Result;
use crate::geom::Shape;
use crate::physics::settings::key;
use crate::physics::{
    ContactModel, GlitchKind, Input, Kinds, Motion, Operation, Piece, PlatformResponse, Settings, Terrain,
    World,
};

pub(super) struct TileEngine;
pub(super) static ENGINE: TileEngine = TileEngine;

static PROFILE: Profile = Profile {
    label: "Tile solver",
    name: "the tile solver",
    own_settings: &[
        key::tolerance,
        key::axis_order,
        key::edge_probes,
        key::sweep,
        key::speed_limit,
        key::far_edge,
        key::anchor_drift,
        key::ride_down,
        key::ride_up,
        key::platform_sweep,
    ],
    has_hidden_state: false,
    has_probes: true,
    has_fixed_step: false,
    has_whole_pixels: false,
    fidelity_px: 0.0,
    terms: &[],
    has_fixtures: false,
    last_resort: Some((
        "robust",
        "Several of the classic rule's faults act together, so no single switch mends it.",
    )),
    unmended_cause: None,
};

static CONTACT_MODEL: ContactModel = ContactModel {
    slop_px: |_| 0.0,
    tolerance_px: |settings| settings.tolerance,
    reach_in_margins: 1.0,
    sink_share: 0.0,
    moves_both_axes_at_once: false,
    is_round: |_, _| false,
    shape_of,
    support_at_rest: mover::support_under,
    platforms: PlatformResponse::Shoves,
    has_platform_switches: true,
    may_cut_into_slopes: false,
};

/// A piece that it cannot take blocks nothing, but is still touched as a hazard.
fn shape_of(piece: &Piece, wanted: Kinds) -> Option<Cow<'_, Shape>> {
    if !piece.kinds.meets(Kinds::GROUND) {
        return Some(Cow::Borrowed(&piece.shape));
    }
    let true_shape = (!wanted.meets(Kinds::GROUND)).then_some(Cow::Borrowed(&piece.shape));
    piece.tile_shape().map(Cow::Owned).or(true_shape)
}

impl Engine for TileEngine {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn contact_model(&self) -> &'static ContactModel {
        &CONTACT_MODEL
    }

    fn suits(&self, terrain: &Terrain) -> bool {
        !suitability::is_mostly_beyond_it(terrain)
    }

    fn remarks(&self, terrain: &Terrain, _: &Settings, _: &Cache) -> Result<Vec<Remark>> {
        Ok(Remark::on_each_piece(terrain, suitability::remark_on))
    }

    fn start(&self, _: &World, _: &Cache, _: Props) -> Result<SharedStepper> {
        Ok(Rc::new(RefCell::new(TileMover)))
    }

    fn search_costs(&self, _: Option<&Plan>) -> SearchCosts {
        // A state takes up to 180 bytes, so that is half a gigabyte.
        SearchCosts {
            most_states: 3_000_000,
            trials_per_spot: 120,
            most_trials: 400_000,
            most_replays: 1000,
            batch_size: 12,
        }
    }

    fn operations(&self, mut before: World, input: Input) -> Vec<(usize, Operation)> {
        let mut operations = Vec::new();
        let Ok(()) = before.step_with(&mut TileMover, input.dt, |_| input.keys, &mut operations);
        operations
    }

    fn phases(&self, frame: &BodyFrame<'_>) -> Vec<Phase> {
        phases::phases(frame)
    }

    fn cures(&self, kind: GlitchKind) -> &'static [(&'static str, &'static str)] {
        cures::for_kind(kind)
    }

    fn cause(&self, cure_key: &str, motion: &Motion, dt: f32, settings: &Settings) -> Option<String> {
        cures::cause(cure_key, motion, dt, settings)
    }
}

impl Stepper for TileMover {
    fn step(&mut self, world: &mut World, input: Input) -> Result<()> {
        let Ok(()) = world.step_with(self, input.dt, |_| input.keys, &mut ());
        Ok(())
    }
}
