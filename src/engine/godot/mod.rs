//! Godot 4's `CharacterBody2D.move_and_slide`, for a box, a circle or a capsule against any polygons.

mod convex;
mod motion_test;
mod pieces;
mod slide;

use std::borrow::Cow;

use glam::Vec2;

use self::convex::Convex;
use self::pieces::PieceStore;
use super::cache::Cache;
use super::interface::{Profile, Term};
use super::kinematic::{BodyStep, Model, ModelledEngine, Outcome};
use crate::diagnostic::{Code, Diagnostic, Result, short};
use crate::physics::settings::{BodyShape, key};
use crate::physics::{
    Collider, ContactModel, Kinds, Motion, Piece, PlatformResponse, Settings, Sink, Support,
};

pub(super) static ENGINE: ModelledEngine<CharacterBody> = ModelledEngine::new();

pub(super) struct CharacterBody {
    pieces: PieceStore,
    /// The last body's size, whether it was round, and its shape.
    last_shape: Option<(Vec2, bool, Convex)>,
}

impl Model for CharacterBody {
    const PROFILE: &'static Profile = &Profile {
        label: "Godot",
        name: "Godot",
        own_settings: &[
            key::gravity_acts,
            key::body_shape,
            key::safe_margin,
            key::floor_snap_length,
            key::floor_max_angle,
            key::floor_constant_speed,
            key::floor_stop_on_slope,
            key::max_slides,
            key::one_way_margin,
        ],
        has_hidden_state: false,
        has_probes: true,
        has_fixed_step: true,
        has_whole_pixels: false,
        fidelity_px: 0.1,
        terms: &[
            Term::new(key::gravity, "default_gravity"),
            Term::new(key::run_speed, "SPEED"),
            Term::new(key::jump_speed, "JUMP_VELOCITY").times(-1.0),
            Term::new(key::rate, "physics_ticks_per_second"),
            Term::new(key::safe_margin, "safe_margin"),
            Term::new(key::floor_snap_length, "floor_snap_length"),
            Term::new(key::floor_max_angle, "floor_max_angle").times(std::f32::consts::PI / 180.0),
            Term::new(key::floor_constant_speed, "floor_constant_speed"),
            Term::new(key::floor_stop_on_slope, "floor_stop_on_slope"),
            Term::new(key::max_slides, "max_slides"),
            Term::new(key::one_way_margin, "one_way_collision_margin"),
        ],
        has_fixtures: false,
        last_resort: None,
        unmended_cause: None,
    };
    const CONTACT_MODEL: &'static ContactModel = &ContactModel {
        slop_px: |settings| settings.safe_margin * 1.25,
        tolerance_px: |_| 0.0,
        reach_in_margins: 3.0,
        sink_share: 0.0,
        moves_both_axes_at_once: false,
        is_round: |body, settings| {
            settings.body_shape == BodyShape::Capsule || matches!(body.collider, Collider::Circle(_))
        },
        shape_of: |piece, _| Some(Cow::Borrowed(&piece.shape)),
        support_at_rest: |_, _| Support::None,
        platforms: PlatformResponse::IsRecoveredFrom,
        has_platform_switches: false,
        may_cut_into_slopes: false,
    };
    const CURES: &'static [(&'static str, &'static str)] = &[(key::max_slides, "8")];
    const MOST_STATES: usize = 1_000_000;

    fn new(cache: &Cache) -> Result<Self> {
        Ok(Self { pieces: PieceStore::new(cache)?, last_shape: None })
    }

    fn remark_on(piece: &Piece) -> Option<Diagnostic> {
        let is_held = piece.material.dynamic && piece.kinds.meets(Kinds::GROUND);
        is_held.then(|| Diagnostic::new(Code::IgnoredDynamic, "is dynamic, but under Godot it is held still"))
    }

    fn cause(cure_key: &str, motion: &Motion, settings: &Settings) -> Option<String> {
        Some(match cure_key {
            key::max_slides => format!("The move used up its `max_slides` of {}.", settings.max_slides),
            key::dt_cap => format!(
                "One physics tick moves the body {} px, which is too far for its motion test.",
                short(motion.intended.length())
            ),
            _ => return None,
        })
    }

    fn move_body(&mut self, step: &mut BodyStep<'_, impl Sink>) -> Outcome {
        let size = step.body.collider.size();
        let is_round = (step.around.contact_model.is_round)(step.body, step.around.settings);
        self.last_shape.take_if(|(last_size, was_round, _)| (*last_size, *was_round) != (size, is_round));
        let (.., shape) = self.last_shape.get_or_insert_with(|| {
            (size, is_round, if is_round { Convex::capsule(size) } else { Convex::rectangle(size) })
        });
        slide::move_and_slide(step, shape, &mut self.pieces)
    }
}
