//! Phaser 3's Arcade physics: move, and then push the body out of whatever it overlaps.

mod separate;

use self::separate::Separation;
use super::cache::Cache;
use super::interface::{Profile, Term};
use super::kinematic::{
    Block, BodyStep, Model, ModelledEngine, Outcome, box_shape_of, find_blocks, remark_on_boxes,
};
use crate::diagnostic::{Diagnostic, Result, short};
use crate::physics::settings::key;
use crate::physics::{ContactModel, GlitchKind, Motion, Piece, PlatformResponse, Settings, Sink, Support};

pub(super) static ENGINE: ModelledEngine<Arcade> = ModelledEngine::new();

pub(super) struct Arcade {
    blocks: Vec<Block>,
}

impl Model for Arcade {
    const PROFILE: &'static Profile = &Profile {
        label: "Phaser",
        name: "Phaser",
        own_settings: &[key::gravity_acts, key::tile_bias, key::one_way_callback, key::one_way_layer],
        has_hidden_state: false,
        has_probes: true,
        has_fixed_step: true,
        has_whole_pixels: false,
        fidelity_px: 0.0,
        terms: &[
            Term::new(key::gravity, "gravityY"),
            Term::new(key::run_speed, "velocityX"),
            Term::new(key::jump_speed, "jumpVelocityY").times(-1.0),
            Term::new(key::max_speed, "maxVelocity"),
            Term::new(key::rate, "fps"),
            Term::new(key::tile_bias, "tileBias"),
        ],
        has_fixtures: false,
        last_resort: None,
        unmended_cause: None,
    };
    const CONTACT_MODEL: &'static ContactModel = &ContactModel {
        slop_px: |_| 0.0,
        tolerance_px: |_| 0.0,
        reach_in_margins: 1.0,
        sink_share: 0.0,
        moves_both_axes_at_once: false,
        is_round: |_, _| false,
        shape_of: box_shape_of,
        support_at_rest: |_, _| Support::None,
        platforms: PlatformResponse::Shoves,
        has_platform_switches: false,
        may_cut_into_slopes: false,
    };
    const CURES: &'static [(&'static str, &'static str)] =
        &[(key::one_way_callback, "true"), (key::one_way_layer, "true")];

    fn new(_: &Cache) -> Result<Self> {
        Ok(Self { blocks: Vec::new() })
    }

    fn remark_on(piece: &Piece) -> Option<Diagnostic> {
        remark_on_boxes(piece, "Arcade")
    }

    fn measured_cures(_: GlitchKind, motion: &Motion, _: f32, _: &Settings) -> Vec<(&'static str, f32)> {
        let stride_px = motion.intended.abs().max_element().ceil() as u32;
        vec![(key::tile_bias, stride_px.max(16).next_power_of_two() as f32)]
    }

    fn cause(cure_key: &str, motion: &Motion, settings: &Settings) -> Option<String> {
        let stride = short(motion.intended.abs().max_element());
        Some(match cure_key {
            key::one_way_layer => "A tile has no face where another touches it, even a one-way tile, so nothing there pushed the body out.".to_owned(),
            key::tile_bias => format!("A step of {stride} px is more than `tileBias` {}.", short(settings.tile_bias)),
            key::dt_cap => format!("Arcade does not sweep: it looks only at the tiles that the body overlaps after a step, and this one was {stride} px."),
            _ => return None,
        })
    }

    fn move_body(&mut self, step: &mut BodyStep<'_, impl Sink>) -> Outcome {
        let state = step.accelerate_wide();
        let moved = state.bounds_at(state.position + state.intended);
        // Far enough for every candidate's neighbours, which decide its faces.
        let cell_px = step.around.largest_cell_px();
        find_blocks(step.around, step.body, &moved.grown(2.0 * cell_px), &mut self.blocks);
        self.blocks.sort_by_key(|block| (block.obstacle.layer, block.cell.map(|cell| (cell.y, cell.x))));
        Separation::run(state, &self.blocks, step)
    }
}
