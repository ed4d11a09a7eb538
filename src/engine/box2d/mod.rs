//! Real Box2D. A [`Plan`] says exactly which bodies a terrain makes; the stepper and the export both read it.

mod chains;
mod convert;
mod footing;
mod merge;
mod phases;
mod planning;
mod seams;
mod stepper;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use convert::body_geometry;

use self::stepper::{Box2dStepper, StaticParts};
use super::cache::Cache;
use super::interface::{Engine, Profile, Props, SearchCosts, SharedStepper};
use super::phase::{BodyFrame, Phase};
use super::plan::{Plan, Remark};
use crate::diagnostic::{Code, Diagnostic, Result, short};
use crate::geom::Shape;
use crate::physics::settings::{BodyShape, key};
use crate::physics::{
    Collider, ContactModel, GlitchKind, Input, Kinds, Material, Motion, Operation, Piece, PlatformResponse,
    Settings, Terrain, World,
};

/// Box2D's `B2_LINEAR_SLOP`: the overlap that it tolerates, and the smallest detail that it can hold.
const LINEAR_SLOP_M: f32 = 0.005;
/// Box2D asserts that nothing is past 100 km. The rest is room for one step.
const FARTHEST_M: f32 = 80_000.0;

/// Box2D's own top speed. It also keeps absurd speeds from overflowing inside it.
const FASTEST_M_S: f32 = 400.0;

/// Of a larger level, a batch of a search builds only the part that it is in.
const MOST_FIXTURES_A_BATCH: usize = 400;

pub(super) struct Box2dEngine;
pub(super) static ENGINE: Box2dEngine = Box2dEngine;

static PROFILE: Profile = Profile {
    label: "Box2D",
    name: "Box2D",
    own_settings: &[
        key::pixels_per_metre,
        key::body_shape,
        key::merge_cells,
        key::seam_guard,
        key::body_friction,
        key::box2d_substeps,
    ],
    has_hidden_state: true,
    has_probes: false,
    has_fixed_step: false,
    has_whole_pixels: false,
    fidelity_px: 0.0,
    terms: &[],
    has_fixtures: true,
    last_resort: None,
    unmended_cause: Some("Box2D's contacts are soft, and no switch mended this in a replay."),
};

static CONTACT_MODEL: ContactModel = ContactModel {
    slop_px: |settings| LINEAR_SLOP_M * settings.pixels_per_metre,
    tolerance_px: |_| 0.0,
    // It makes a contact four slops early.
    reach_in_margins: 5.0,
    // It sweeps only a longer move. That allowance also keeps a round body's corners clear.
    sink_share: 0.25,
    moves_both_axes_at_once: true,
    is_round: |body, settings| {
        settings.body_shape == BodyShape::Capsule || matches!(body.collider, Collider::Circle(_))
    },
    shape_of,
    support_at_rest: footing::support_at_rest,
    platforms: PlatformResponse::IsKinematic,
    has_platform_switches: false,
    may_cut_into_slopes: false,
};

/// A dynamic piece is wherever it has been pushed.
fn shape_of(piece: &Piece, _: Kinds) -> Option<Cow<'_, Shape>> {
    let is_masked_out =
        piece.kinds.meets(Kinds::GROUND) && piece.material.mask_bits & Material::BODY_BIT == 0;
    (!piece.material.dynamic && !is_masked_out).then_some(Cow::Borrowed(&piece.shape))
}

/// The same plan is given back for as long as it fits the settings, whichever engine they name.
pub(crate) fn plan(terrain: &Terrain, settings: &Settings, cache: &Cache) -> Result<Arc<Plan>> {
    cache.get_or_build(|plan: &Plan| plan.fits(settings), || Plan::new(terrain, settings))
}

impl Engine for Box2dEngine {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn contact_model(&self) -> &'static ContactModel {
        &CONTACT_MODEL
    }

    fn plan(&self, terrain: &Terrain, settings: &Settings, cache: &Cache) -> Result<Option<Arc<Plan>>> {
        plan(terrain, settings, cache).map(Some)
    }

    fn remarks(&self, terrain: &Terrain, settings: &Settings, cache: &Cache) -> Result<Vec<Remark>> {
        Ok(plan(terrain, settings, cache)?.remarks.clone())
    }

    fn caveat(&self, settings: &Settings) -> Option<Diagnostic> {
        let running_jump = glam::Vec2::new(settings.run_speed, settings.jump_speed)
            .min(glam::Vec2::splat(settings.max_speed));
        let limit = FASTEST_M_S * settings.pixels_per_metre;
        (running_jump.length() > limit).then(|| {
            let message = format!(
                "Box2D holds every body to {FASTEST_M_S} m/s, which at pixels_per_metre={} is {} px/s, and a running jump asks for {}",
                short(settings.pixels_per_metre),
                short(limit),
                running_jump.length().round(),
            );
            Diagnostic::new(Code::Box2dSpeedLimit, message).in_place("settings")
        })
    }

    fn start(&self, world: &World, cache: &Cache, props: Props) -> Result<SharedStepper> {
        let plan = plan(&world.terrain, &world.settings, cache)?;
        let parts = || {
            cache.get_or_build(
                |parts: &StaticParts| parts.are_of(&plan),
                || Ok(StaticParts::new(plan.clone())),
            )
        };
        let put_off = (props == Props::Held).then(parts).transpose()?.filter(|parts| parts.are_many());
        let mut stepper = Box2dStepper::new(plan, world, put_off)?;
        if props == Props::Held {
            stepper.hold_props()?;
        }
        Ok(Rc::new(RefCell::new(stepper)))
    }

    fn carries_on(&self, old: &Settings, new: &Settings) -> bool {
        old.pixels_per_metre == new.pixels_per_metre && old.merge_cells == new.merge_cells
    }

    fn search_costs(&self, plan: Option<&Plan>) -> SearchCosts {
        let fixtures: usize = plan.iter().flat_map(|plan| &plan.bodies).map(|body| body.fixtures.len()).sum();
        // Each replay and each batch builds a world, which takes longer the more fixtures it has.
        SearchCosts {
            most_states: 600_000,
            trials_per_spot: 8,
            most_trials: 20_000,
            most_replays: 100,
            batch_size: 48 + fixtures.min(MOST_FIXTURES_A_BATCH) / 8,
        }
    }

    /// Only the controller's part can be had again. Box2D's contacts are recorded instead.
    fn operations(&self, mut before: World, input: Input) -> Vec<(usize, Operation)> {
        before.control_only(input)
    }

    fn phases(&self, frame: &BodyFrame<'_>) -> Vec<Phase> {
        phases::phases(frame)
    }

    fn cures(&self, _: GlitchKind) -> &'static [(&'static str, &'static str)] {
        &[
            (key::merge_cells, "true"),
            (key::seam_guard, "true"),
            (key::body_shape, "capsule"),
            (key::box2d_substeps, "16"),
            (key::dt_policy, "substep"),
        ]
    }

    fn cause(&self, cure_key: &str, _: &Motion, _: f32, _: &Settings) -> Option<String> {
        let cause = match cure_key {
            key::merge_cells => "Each cell is a box of its own, and the body caught on the seam between two.",
            key::seam_guard => "Two shapes meet flush here, and the body caught on the corner of the second.",
            key::body_shape => {
                "A box has sharp corners, which catch where two shapes meet. A capsule slides over."
            }
            key::box2d_substeps => {
                "Box2D's contacts are soft, and too few substeps let the body sink in before it is \
                 pushed back."
            }
            _ => return None,
        };
        Some(cause.to_owned())
    }
}
