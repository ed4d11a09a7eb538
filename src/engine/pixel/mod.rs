//! Actors that stand on whole pixels, move one at a time, and keep the rest of a move for later.

mod class;

use glam::Vec2;

use self::class::{Class, PixelProbe};
use super::cache::Cache;
use super::interface::{Profile, Term};
use super::kinematic::{
    Block, BodyStep, Model, ModelledEngine, Outcome, box_shape_of, find_blocks, remark_on_boxes,
};
use crate::diagnostic::{Diagnostic, Result, counted, short};
use crate::geom::Aabb;
use crate::physics::carry::Carry;
use crate::physics::settings::key;
use crate::physics::{
    Axis, Body, ContactModel, Drawing, Motion, Piece, PlatformResponse, Settings, Sink, Support, Surroundings,
};

pub(super) static ENGINE: ModelledEngine<Actors> = ModelledEngine::new();

pub(super) struct Actors {
    blocks: Vec<Block>,
}

struct Actor {
    position: Vec2,
    remainder: Vec2,
    is_passing: bool,
}

impl Model for Actors {
    const PROFILE: &'static Profile = &Profile {
        label: "Whole pixels",
        name: "the whole-pixel model",
        own_settings: &[key::gravity_acts, key::stop_when_blocked, key::round_to_even, key::passing_flag],
        has_hidden_state: false,
        has_probes: true,
        has_fixed_step: false,
        has_whole_pixels: true,
        fidelity_px: 0.0,
        terms: &[
            Term::new(key::gravity, "gravity"),
            Term::new(key::run_speed, "run_speed"),
            Term::new(key::jump_speed, "jump_speed"),
        ],
        has_fixtures: false,
        last_resort: None,
        unmended_cause: None,
    };
    const CONTACT_MODEL: &'static ContactModel = &ContactModel {
        slop_px: |_| 0.0,
        tolerance_px: |settings| (settings.body_size() - settings.body_size().round()).abs().max_element(),
        reach_in_margins: 1.0,
        sink_share: 0.0,
        moves_both_axes_at_once: false,
        is_round: |_, _| false,
        shape_of: box_shape_of,
        support_at_rest,
        platforms: PlatformResponse::ShovesByWholePixels,
        has_platform_switches: false,
        may_cut_into_slopes: false,
    };
    const CURES: &'static [(&'static str, &'static str)] =
        &[(key::passing_flag, "false"), (key::round_to_even, "true"), (key::stop_when_blocked, "true")];

    fn new(_: &Cache) -> Result<Self> {
        Ok(Self { blocks: Vec::new() })
    }

    fn remark_on(piece: &Piece) -> Option<Diagnostic> {
        remark_on_boxes(piece, "a whole-pixel actor")
    }

    fn cause(cure_key: &str, _: &Motion, _: &Settings) -> Option<String> {
        let cause = "One flag says that the actor is passing through a one-way tile, so while it touches one, no other stops it.";
        (cure_key == key::passing_flag).then(|| cause.to_owned())
    }

    fn search_key(body: &Body) -> bool {
        matches!(body.carry, Carry::Remainder { is_passing: true, .. })
    }

    fn move_body(&mut self, step: &mut BodyStep<'_, impl Sink>) -> Outcome {
        let by = step.accelerate();
        let (remainder, is_passing) = match step.body.carry {
            Carry::Remainder { pixels, is_passing } => (pixels, is_passing),
            _ => (Vec2::ZERO, false),
        };
        let mut actor = Actor { position: step.body.position.round(), remainder, is_passing };
        let was_pushed = actor.position != step.body.position;
        let bounds = step.body.bounds();
        find_blocks(
            step.around,
            step.body,
            &bounds.union(&bounds.translated(by)).grown(3.0),
            &mut self.blocks,
        );
        let probe = PixelProbe::new(&self.blocks, step.body, step.around.settings);

        let (x_steps, hit_a_wall) = actor.travel(Axis::X, by.x, &probe, step);
        let (y_steps, is_blocked) = actor.travel(Axis::Y, by.y, &probe, step);
        if !is_blocked && probe.class_at(actor.position) != Class::OneWay {
            // A drop may end while the body is still inside the tile.
            actor.is_passing = step.body.passes_one_ways();
        }
        if is_blocked && step.around.settings.stop_when_blocked {
            step.body.velocity.y = 0.0;
        }
        let support = probe.support_at(actor.position, actor.is_passing);
        step.tell(|| {
            let sentence = format!(
                "The box one pixel lower is {}.",
                if support == Support::None {
                    "not stopped: it is in the air"
                } else {
                    "stopped: it is on the ground"
                }
            );
            ("Ground test".to_owned(), sentence, probe.drawings_at(actor.position + Vec2::Y))
        });
        step.body.position = actor.position;
        step.body.carry = Carry::Remainder { pixels: actor.remainder, is_passing: actor.is_passing };
        let hit_a_ceiling = is_blocked && y_steps < 0.0;
        Outcome { intended: Vec2::new(x_steps, y_steps), support, hit_a_wall, hit_a_ceiling, was_pushed }
    }
}

impl Actor {
    /// How many pixels it meant to go, and whether it was blocked.
    fn travel(
        &mut self,
        axis: Axis,
        by: f32,
        probe: &PixelProbe<'_>,
        step: &mut BodyStep<'_, impl Sink>,
    ) -> (f32, bool) {
        let along = axis.along();
        let before = self.remainder[along];
        let pixels = if step.around.settings.round_to_even {
            (before + by).round_ties_even()
        } else {
            (before + by).round()
        };
        self.remainder[along] = before + by - pixels;
        let one: Vec2 = axis.pair(pixels.signum(), 0.0);
        let phase = || format!("Move {}", axis.name().to_uppercase());
        if by == 0.0 && pixels != 0.0 {
            let sentence = || {
                format!(
                    "It does not move, but a remainder of {before} rounds to a whole step, and leaves the same the other way."
                )
            };
            step.tell_fault(|| (phase(), sentence(), Vec::new()));
        }
        let mut taken = 0.0;
        while taken < pixels.abs() {
            let next = self.position + one;
            let class = probe.class_at(next);
            let is_falling = one.y > 0.0;
            self.is_passing |= class == Class::OneWay && !is_falling;
            if class == Class::Solid
                || (is_falling && probe.support_at(self.position, self.is_passing) != Support::None)
            {
                if class == Class::OneWay && !probe.has_a_top_under(self.position) {
                    let sentence = "It is inside a one-way tile with its passing flag off, so the tile holds it up there.";
                    step.tell_fault(|| (phase(), sentence.to_owned(), probe.drawings_at(next)));
                }
                break;
            }
            if is_falling && probe.has_a_top_under(self.position) {
                let sentence = "Its feet are on a one-way tile, but it is still flagged as passing through another, so it goes on.";
                step.tell_fault(|| (phase(), sentence.to_owned(), probe.drawings_at(next)));
            }
            self.position = next;
            taken += 1.0;
        }
        let is_blocked = taken < pixels.abs();
        step.tell(|| {
            let sum = format!(
                "{} px and a remainder of {} make {}, and leave {}.",
                short(by),
                short(before),
                counted(pixels.abs() as usize, "step"),
                short(self.remainder[along])
            );
            let end = if is_blocked { format!(" It is blocked after {taken}.") } else { String::new() };
            let mut drawings = if pixels == 0.0 {
                Vec::new()
            } else {
                probe.drawings_at(if is_blocked { self.position + one } else { self.position })
            };
            drawings.push(Drawing::Trial { axis, bounds: Aabb::from_min_size(self.position, probe.size) });
            (phase(), format!("{sum}{end} {} = {}.", axis.name(), self.position[along]), drawings)
        });
        (pixels, is_blocked)
    }
}

fn support_at_rest(body: &Body, around: Surroundings<'_>) -> Support {
    let mut blocks = Vec::new();
    find_blocks(around, body, &body.bounds().grown(3.0), &mut blocks);
    PixelProbe::new(&blocks, body, around.settings).support_at(body.position.round(), false)
}
